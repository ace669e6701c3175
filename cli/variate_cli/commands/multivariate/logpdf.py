"""`logpdf`, for every matrix or vector law."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from variate._support.arrays import Array
from variate_cli.commands.data_sets import PointOptions
from variate_cli.commands.multivariate.matrix_stream import (
    MatricesArgument,
    Variable,
    blamed_on,
    read_beside,
    rows_beside,
)
from variate_cli.commands.multivariate.options import DensityParameters, read_law
from variate_cli.framework.options import Threads
from variate_cli.input.options import ReadOptions
from variate_cli.output.results import Converted, RowBlock, Rows

if TYPE_CHECKING:
    from variate.multivariate.base import MultivariateLaw


def of_matrices(
    family: str,
    parameters: DensityParameters,
    reading: ReadOptions,
    source: MatricesArgument = "-",
    variable: Variable = None,
    threads: Threads = None,
) -> Rows:
    """The log density at each matrix.

    A matrix outside the law's support, such as one that is not positive definite, gives -inf, and
    the stream goes on. Labelled matrices are matched with a labelled scale by name.

    Example: variate {family} sample {parameters} -n 3 --seed 1 |
      variate {family} logpdf {parameters}
    """
    law = read_law(family, parameters, reading)
    matrices = read_beside(law, source, reading, threads, variable=variable)
    return _rows(law, matrices, matrices.name, "matrix", threads)


def of_vectors(
    family: str,
    parameters: DensityParameters,
    choice: PointOptions,
    reading: ReadOptions,
    source: Annotated[
        str,
        Argument(
            metavar="[DATA]",
            show_default=False,
            help="A data table, or one point such as 1,2. Default: standard input.",
        ),
    ] = "-",
    threads: Threads = None,
) -> Rows:
    """The log density at each row of a data table.

    Named columns are matched with a labelled matrix by name.

    Example: variate {family} sample {parameters} -n 3 --seed 1 |
      variate {family} logpdf {parameters}
    """
    law = read_law(family, parameters, reading)
    name, blocks = rows_beside(law, source, reading, choice)
    return _rows(law, blocks, name, "row", threads)


def _rows(
    law: "MultivariateLaw", blocks: Iterable[Array], name: str, noun: str, threads: int | None
) -> Rows:
    from variate_cli.output.numbers import Numbers

    def each_block(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        start = 0
        for block in blocks:
            with blamed_on(name, noun, start):
                values = law.logpdf(block, threads=threads)
            yield convert(Numbers(values))
            start += len(block)

    return Rows(["logpdf"], each_block, bare=each_block)
