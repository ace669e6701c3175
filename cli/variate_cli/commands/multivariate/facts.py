"""`stats` for every matrix or vector law, and the Wishart's `cf` and `fit`."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from typer import Argument, Option

import variate
from variate_cli.commands.multivariate.matrix_stream import (
    MatricesArgument,
    blamed_on,
    with_progress,
)
from variate_cli.commands.multivariate.options import LawParameters, read_law
from variate_cli.input.options import ReadOptions
from variate_cli.output.results import Record, Report, Section, Table, axis_names, matrix_table


def stats(family: str, parameters: LawParameters, reading: ReadOptions) -> Report:
    """The mean, the mode, the variance of each entry, and the entropy.

    A matrix law adds its expected log determinant, and a vector law its covariance. What does not
    exist for these parameters is shown as undefined, and is null in JSON.

    Example: variate {family} stats {parameters}
    """
    law = read_law(family, parameters, reading)
    return _report(law.stats()._asdict(), law.labels)


def cf(
    family: str,
    theta: Annotated[str, Argument(metavar="THETA", help="A symmetric matrix.")],
    parameters: LawParameters,
    reading: ReadOptions,
) -> Report:
    """The characteristic function, E exp(i tr(THETA W)).

    For the central law it is det(I - 2i THETA scale)^(-df/2), on the continuous branch.

    Example: variate wishart cf '0.1,0;0,0.2' {parameters}
    """
    from variate_cli.input.shapes.matrix import read_matrix

    law = read_law(family, parameters, reading)
    value = law.cf(read_matrix(theta, reading).aligned(law.labels, "the scale").values)
    return Report({"real": value.real, "imag": value.imag})


def fit(
    family: str,
    reading: ReadOptions,
    source: MatricesArgument = "-",
    df: Annotated[
        float | None, Option("--df", metavar="X", help="Degrees of freedom. Default: estimated.")
    ] = None,
) -> Report:
    """Maximum likelihood estimates of the scale and, unless it is given, of df.

    Example: variate {family} sample --df 6 --dim 2 -n 500 --seed 1 | variate {family} fit
    """
    from variate_cli.input.shapes.draws import read_matrices

    matrices = read_matrices(source, reading)
    with with_progress(matrices) as blocks, blamed_on(matrices.name):
        estimate = getattr(variate, family).fit(blocks, df, labels=matrices.labels)
    return _report(estimate._asdict(), matrices.labels)


def _report(facts: Record, labels: Sequence[str] | None) -> Report:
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

    return Report({**facts, "labels": labels}, records=records, view=view)
