"""`validate matrix`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from variate.errors import NoSolutionError
from variate_cli.framework.options import file_option
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.results import Record, Section, Table, Validation, matrix_table

if TYPE_CHECKING:
    from variate_cli.input.shapes.matrix import Matrix

LARGEST_SHOWN = 12  # A bigger matrix would bury the verdict.


def matrix(
    source: Annotated[str, Argument(metavar="M", help="A file, - or '2,0.5;0.5,1'.")],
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

    It must be square, finite, symmetric and positive definite. Definiteness is judged on the
    correlation matrix, so units do not matter. The exit status is 1 if the matrix as given fails,
    with or without --repair.

    Example: variate validate matrix examples/data/eustock_covariance.csv --df 5
    """
    from variate.validate.matrix import validate_matrix
    from variate_cli.input.shapes.matrix import read_matrix

    given = read_matrix(source, reading)
    checks, eigenvalues = validate_matrix(
        given.values,
        df,
        labels=given.labels,
        allow_singular=allow_singular,
        max_condition=max_condition,
        rounding=given.rounding,
    )
    for check in [check for check in checks if not check.ok][-1:]:
        note(f"{given.name}: {check.detail}")
    fields = {"matrix": given.values, "labels": given.labels, "eigenvalues": eigenvalues}
    repaired = _repair(given, repair, allow_singular) if repair else None

    def details() -> Iterator[Section]:
        if len(given.values) <= LARGEST_SHOWN:
            yield matrix_table("As read", given.values, given.labels)
        if eigenvalues is not None and len(eigenvalues) <= LARGEST_SHOWN:
            yield Table([], [eigenvalues.tolist()], "Eigenvalues")
        elif eigenvalues is not None:
            yield Table(["smallest", "largest"], [eigenvalues[[0, -1]].tolist()], "Eigenvalues")
        if repaired:
            yield _describe_repair(repaired)

    result = Validation(
        given.name, checks, fields | ({"repair": repaired} if repair else {}), details
    )
    result.aside = repair == "-"
    return result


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
