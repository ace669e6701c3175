"""`validate matrix`."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from variate._support.progress import tracked
from variate.errors import InputError, NoSolutionError
from variate.validate.verdict import Check
from variate_cli.framework.options import file_option
from variate_cli.input.options import ReadOptions
from variate_cli.output.combined import CombinedValidation
from variate_cli.output.console import note
from variate_cli.output.results import Record, Section, Table, Validation, matrix_table

if TYPE_CHECKING:
    from variate.validate.matrix import MatrixVerdict
    from variate_cli.input.shapes.matrix import Matrix

LARGEST_SHOWN = 12  # A bigger matrix would bury the verdict.


def matrix(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[M]...",
            show_default=False,
            help="Files, or a matrix such as '2,0.5;0.5,1'. Default: standard input.",
        ),
    ] = None,
    *,
    reading: ReadOptions,
    df: Annotated[
        float | None,
        Option("--df", metavar="X", help="Also check these degrees of freedom against the size."),
    ] = None,
    allow_singular: Annotated[
        bool,
        Option("--allow-singular", help="Accept a semidefinite matrix, or a whole df up to p - 1."),
    ] = False,
    max_condition: Annotated[
        float | None,
        Option(metavar="K", help="Fail if the correlation matrix's condition number is above K."),
    ] = None,
    repair: Annotated[
        str | None,
        file_option("--repair", help="Write the nearest valid matrix: .csv, .json or .npy."),
    ] = None,
) -> Validation:
    """Say whether a matrix can be a scale matrix, and why not.

    It must be square, finite, symmetric (Hermitian, if it is complex) and positive definite.
    Definiteness is judged on the correlation matrix, so units do not matter. The exit status is 1
    if the matrix as given fails, with or without --repair. Several files get one report.

    Example: variate validate matrix examples/data/eustock_covariance.csv --df 5
    """
    from variate.validate.matrix import validate_matrix

    def judged(given: "Matrix") -> "MatrixVerdict":
        return validate_matrix(
            given.values,
            df,
            labels=given.labels,
            allow_singular=allow_singular,
            max_condition=max_condition,
            rounding=given.rounding,
        )

    sources = sources or ["-"]
    if len(sources) > 1:
        if repair:
            raise InputError(f"--repair takes one matrix, not {len(sources)}; run it on each")
        return _of_several(sources, reading, judged)
    given = _read(sources[0], reading)
    verdict = judged(given)
    if not verdict:
        note(f"{given.name}: {verdict.failures[-1].detail}")
    repaired = _repair(given, repair, allow_singular) if repair else None
    fields = _fields(given, verdict) | ({"repair": repaired} if repair else {})
    result = Validation(
        given.name, verdict.checks, fields, lambda: _details(given, verdict, repaired)
    )
    result.aside = repair == "-"
    return result


def _read(source: str, reading: ReadOptions) -> "Matrix":
    from variate_cli.input.shapes.matrix import read_matrix

    return read_matrix(source, reading, allow_complex=True)


def _of_several(
    sources: list[str], reading: ReadOptions, judged: Callable[["Matrix"], "MatrixVerdict"]
) -> Validation:
    """A file that cannot be read fails a check of its own, so that the others are still judged."""
    parts, has_unreadable = [], False
    with tracked("files", len(sources)) as advance:
        for source in sources:
            try:
                given = _read(source, reading)
            except InputError as fault:
                parts.append(Validation(source, [Check("readable", False, str(fault))]))
                has_unreadable = True
            else:
                verdict = judged(given)
                parts.append(Validation(given.name, verdict.checks, _fields(given, verdict)))
            advance(1)
    return CombinedValidation(parts, has_unreadable)


def _fields(given: "Matrix", verdict: "MatrixVerdict") -> dict[str, Any]:
    return {"matrix": given.values, "labels": given.labels, "eigenvalues": verdict.eigenvalues}


def _details(
    given: "Matrix", verdict: "MatrixVerdict", repaired: Record | None
) -> Iterator[Section]:
    eigenvalues, is_small = verdict.eigenvalues, len(given.values) <= LARGEST_SHOWN
    if is_small:
        yield matrix_table("As read", given.values, given.labels)
    if eigenvalues is not None and is_small:
        yield Table([], [eigenvalues.tolist()], "Eigenvalues")
    elif eigenvalues is not None:
        yield Table(["smallest", "largest"], [eigenvalues[[0, -1]].tolist()], "Eigenvalues")
    if repaired:
        yield _describe_repair(repaired)


def _repair(given: "Matrix", path: str, allow_singular: bool) -> Record | None:
    from variate.scale import entry_name
    from variate.validate.repair import nearest_valid
    from variate_cli.output.matrix_file import matrix_extension, save_matrix

    matrix_extension(path)  # Refuse an unusable name before the work.
    try:
        repair = nearest_valid(given.values, labels=given.labels, allow_singular=allow_singular)
    except NoSolutionError as obstacle:
        note(f"{path} was not written: {obstacle}")
        return None
    save_matrix(path, repair.matrix, given.labels)
    return {
        "file": path,
        "distance": repair.distance,
        "largest_change": repair.largest_change,
        "entry": entry_name(*repair.entry, given.labels),
    }


def _describe_repair(repair: Record) -> str:
    if repair["distance"] == 0:
        return f"Wrote the matrix to {repair['file']} as it is: it needs no repair."
    return (
        f"Wrote the nearest valid matrix to {repair['file']}. The correlations moved by "
        f"{repair['distance']:.4g} in the Frobenius norm, and most, by "
        f"{repair['largest_change']:.4g}, at {repair['entry']}."
    )
