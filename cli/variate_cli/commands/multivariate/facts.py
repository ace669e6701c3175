"""`stats` for every matrix or vector law, and the Wishart's `cf` and `fit`."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from typer import Argument, Option

import variate
from variate_cli.commands.multivariate.grid import Answers, LawGrid, saved_settings
from variate_cli.commands.multivariate.matrix_stream import (
    MatricesArgument,
    Variable,
    blamed_on,
    with_progress,
)
from variate_cli.commands.multivariate.options import GridParameters, LawParameters, read_law
from variate_cli.commands.summary_options import quantiles_option
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import Sweep
from variate_cli.output.results import Record, Report, Section, Table, axis_names, matrix_table


def stats(
    family: str,
    parameters: GridParameters,
    reading: ReadOptions,
    quantiles: Annotated[
        Sweep | None, quantiles_option("Give the exact quantiles of each variance and sd instead.")
    ] = None,
) -> Report:
    """The mean, the mode, the variance of each entry, and the entropy.

    A matrix law adds its expected log determinant, and a vector law its covariance. A moment that
    diverges is inf. What is undefined is shown as -, and is null in JSON. A number may be a list
    (5,10) or a range (5:20:5).

    Example: variate {family} stats {parameters}
    """
    grid = LawGrid(family, parameters, reading)
    if quantiles is not None:
        return _quantiles(grid, quantiles)
    found = grid.answer(lambda law: _report(law.stats()._asdict(), law.labels, _origin(law)))
    return _of_several(found) if grid.varying else found.answers[0]


def _origin(law: Any, parameters: Record | None = None) -> Record:
    """The law, as `--from` reads it back. The parameters stand apart, as a mean may be one."""
    return {"distribution": law.name, "parameters": parameters or saved_settings(law)}


def _quantiles(grid: LawGrid, levels: Sweep) -> Report:
    from variate_cli.output.draws_summary import summary_report
    from variate_cli.output.draws_view import described

    found = grid.answer(lambda law: law.quantiles(levels))
    law = found.first_law
    fields = {} if grid.varying else law.stats()._asdict()
    fields |= {"labels": law.labels, **_origin(law, grid.fields(law))}
    title = f"Exact quantiles: {described(law, grid.varying)}"
    return summary_report(fields, found.rows(["variable"]), title, ok=found.ok)


def _of_several(found: Answers) -> Report:
    """The reports of a grid of laws, as one."""
    reports = list(zip(found.cells, found.answers, strict=True))
    model = next(report for report in found.answers if report)
    empty = dict.fromkeys(model.document)

    def records() -> list[Record]:
        each = [report and list(report.records()) for report in found.answers]
        return found._replace(answers=each).rows(["quantity", "row", "column"])

    def view() -> Iterator[Section]:
        for cell, report in reports:
            place = ", ".join(f"{name} = {value:.15g}" for name, value in cell.items())
            yield f"At {place}:" if report else f"At {place}, there is no such law."
            yield from report.view() if report else ()

    documents = [{**cell, **(report.document if report else empty)} for cell, report in reports]
    return Report(documents, records=records, view=view, ok=found.ok)


def cf(
    family: str,
    theta: Annotated[str, Argument(metavar="THETA", help="A symmetric or Hermitian matrix.")],
    parameters: LawParameters,
    reading: ReadOptions,
) -> Report:
    """The characteristic function, E exp(i tr(THETA W)).

    For the central law it is det(I - 2i THETA scale)^(-df/2), on the continuous branch.

    Example: variate wishart cf '0.1,0;0,0.2' {parameters}
    """
    from variate_cli.input.shapes.matrix import read_matrix

    law = read_law(family, parameters, reading)
    matrix = read_matrix(theta, reading, allow_complex=True)
    value = law.cf(matrix.aligned(law.labels, "the scale").values)
    return Report({"real": value.real, "imag": value.imag})


def fit(
    family: str,
    reading: ReadOptions,
    source: MatricesArgument = "-",
    df: Annotated[
        float | None, Option("--df", metavar="X", help="Degrees of freedom. Default: estimated.")
    ] = None,
    complex: Annotated[
        bool, Option("--complex", help="Fit the complex law. Complex matrices imply it.")
    ] = False,
    variable: Variable = None,
) -> Report:
    """Maximum likelihood estimates of the scale and, unless it is given, of df.

    Save them as JSON, and --from takes the fitted law from that file.

    Example: variate {family} sample --df 6 --dim 2 -n 500 --seed 1 | variate {family} fit
    """
    from variate_cli.input.shapes.draws import read_matrices

    matrices = read_matrices(source, reading, variable=variable, allow_complex=True)
    with with_progress(matrices) as blocks, blamed_on(matrices.name):
        estimate = getattr(variate, family).fit(blocks, df, complex=complex, labels=matrices.labels)
    return _report(estimate._asdict(), matrices.labels, {"distribution": family})


def _report(facts: Record, labels: Sequence[str] | None, origin: Record) -> Report:
    """Numbers, vectors and matrices. As CSV or JSONL, each number and each entry has a row."""
    numbers, vectors, matrices = (
        {name: value for name, value in facts.items() if getattr(value, "ndim", 0) == axes}
        for axes in range(3)
    )

    def records() -> Iterator[Record]:
        for name, vector in vectors.items():
            for row, value in zip(axis_names(labels, len(vector)), vector.tolist(), strict=True):
                yield {"quantity": name, "row": row, "column": None, "value": value}
        for name, matrix in matrices.items():
            names = axis_names(labels, len(matrix))
            for row, values in zip(names, matrix.tolist(), strict=True):
                for column, value in zip(names, values, strict=True):
                    yield {"quantity": name, "row": row, "column": column, "value": value}
        for name, value in numbers.items():
            yield {"quantity": name, "row": None, "column": None, "value": value}

    def view() -> Iterator[Section]:
        if columns := [vector.tolist() for vector in vectors.values()]:
            names = axis_names(labels, len(columns[0]))
            yield Table(["", *vectors], list(zip(names, *columns, strict=True)))
        yield from (matrix_table(name, matrix, labels) for name, matrix in matrices.items())
        yield Table([], list(numbers.items()))

    return Report({**facts, "labels": labels, **origin}, records=records, view=view)
