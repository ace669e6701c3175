"""`logpdf`, `stats`, `cf` and `fit`, for the Wishart and inverse Wishart laws."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

from typer import Argument

import variate
from variate_cli.commands.multivariate.matrix_stream import (
    MatricesArgument,
    blamed_on,
    read_beside,
    with_progress,
)
from variate_cli.commands.multivariate.options import Df, OptionalDf, ScaleOptions
from variate_cli.framework.options import Threads
from variate_cli.input.options import ReadOptions
from variate_cli.output.results import (
    Converted,
    Record,
    Report,
    RowBlock,
    Rows,
    Section,
    Table,
    axis_names,
    matrix_table,
)


def logpdf(
    family: str,
    df: Df,
    scale: ScaleOptions,
    reading: ReadOptions,
    source: MatricesArgument = "-",
    threads: Threads = None,
) -> Rows:
    """The log density at each matrix.

    A matrix that is not positive definite gives -inf, and the stream goes on. Labelled matrices
    are matched with a labelled scale by name.

    Example: variate {family} logpdf '9,2;2,4' --df 5 --scale '2,0.5;0.5,1'
    """
    from variate.multivariate.density import Density
    from variate_cli.output.numbers import Numbers

    law_scale, matrices = read_beside(scale, source, reading, threads)
    density = Density(df, law_scale, inverse=family == "invwishart")

    def each_block(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        start = 0
        with blamed_on(matrices):
            for block in matrices:
                yield convert(Numbers(density(block, start, threads)))
                start += len(block)

    return Rows(["logpdf"], each_block, bare=each_block)


def stats(family: str, df: Df, scale: ScaleOptions, reading: ReadOptions) -> Report:
    """Mean, mode, variance of each entry, entropy and expected log determinant.

    What does not exist at this df is shown as undefined, and is null in JSON.

    Example: variate {family} stats --df 7 --scale '2,0.5;0.5,1'
    """
    law_scale = scale.read(reading)
    return _report(getattr(variate, family).stats(df, law_scale)._asdict(), law_scale.labels)


def cf(
    theta: Annotated[str, Argument(metavar="THETA", help="A symmetric matrix.")],
    df: Df,
    scale: ScaleOptions,
    reading: ReadOptions,
) -> Report:
    """The characteristic function, E exp(i tr(THETA W)).

    It is det(I - 2i THETA scale)^(-df/2), on the continuous branch.

    Example: variate wishart cf '0.1,0;0,0.2' --df 5 --scale '2,0.5;0.5,1'
    """
    from variate.multivariate.characteristic import wishart_cf
    from variate_cli.input.shapes.matrix import read_matrix

    law_scale = scale.read(reading)
    argument = read_matrix(theta, reading).aligned(law_scale.labels, "the scale")
    value = wishart_cf(argument.values, df, law_scale, name=argument.name)
    return Report({"real": value.real, "imag": value.imag})


def fit(
    family: str, reading: ReadOptions, source: MatricesArgument = "-", df: OptionalDf = None
) -> Report:
    """Maximum likelihood estimates of the scale and, unless it is given, of df.

    Example: variate {family} sample --df 6 --dim 2 -n 500 --seed 1 | variate {family} fit
    """
    from variate_cli.input.shapes.draws import read_matrices

    matrices = read_matrices(source, reading)
    with with_progress(matrices) as blocks, blamed_on(matrices):
        estimate = getattr(variate, family).fit(blocks, df, labels=matrices.labels)
    return _report(estimate._asdict(), matrices.labels)


def _report(facts: Record, labels: Sequence[str] | None) -> Report:
    """Numbers and matrices. As CSV or JSONL, each number and each entry has a row."""
    matrices = {name: value for name, value in facts.items() if getattr(value, "ndim", 0)}
    numbers = [(name, value) for name, value in facts.items() if name not in matrices]

    def records() -> Iterator[Record]:
        for name, matrix in matrices.items():
            names = axis_names(labels, len(matrix))
            for row, values in zip(names, matrix.tolist(), strict=True):
                for column, value in zip(names, values, strict=True):
                    yield {"quantity": name, "row": row, "column": column, "value": value}
        for name, value in numbers:
            yield {"quantity": name, "row": None, "column": None, "value": value}

    def view() -> Iterator[Section]:
        yield from (matrix_table(name, matrix, labels) for name, matrix in matrices.items())
        yield Table([], numbers)

    return Report({**facts, "labels": labels}, records=records, view=view)
