"""Matrices or rows of data for a law: read, matched with the law by name, and named in errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from variate._support.arrays import Array
from variate._support.progress import tracked
from variate._support.wording import counted
from variate.errors import InputError, NoSolutionError
from variate_cli.commands.multivariate.options import can_be_complex
from variate_cli.input.options import ReadOptions

if TYPE_CHECKING:
    from variate.multivariate.base import MultivariateLaw
    from variate_cli.commands.data_sets import PointBlocks, PointOptions
    from variate_cli.input.shapes.draws import Matrices

MatricesArgument = Annotated[
    str,
    Argument(
        metavar="[MATRICES]",
        show_default=False,
        help="One matrix, or draws as CSV, JSON, JSONL or npy. Default: standard input.",
    ),
]
Variable = Annotated[
    str | None,
    Option(metavar="NAME", help="Which matrix to take from draws that hold several, as Sigma."),
]


def read_beside(
    law: "MultivariateLaw",
    source: str,
    reading: ReadOptions,
    threads: int | None = None,
    variable: str | None = None,
) -> "Matrices":
    """The matrices, with their variables in the law's order."""
    from variate_cli.input.shapes.draws import read_matrices

    matrices = read_matrices(
        source,
        reading,
        threads,
        variable=variable,
        allow_complex=can_be_complex(type(law)),
    ).aligned(law.labels, "the scale")
    if matrices.dim != law.dim:
        own = "the scale is" if hasattr(law, "scale") else "--dim asks for"
        raise InputError(
            f"{matrices.name} holds {matrices.dim} x {matrices.dim} matrices, "
            f"but {own} {law.dim} x {law.dim}"
        )
    return matrices


def rows_beside(
    law: "MultivariateLaw", source: str, reading: ReadOptions, choice: "PointOptions"
) -> tuple[str, Iterator[Array]]:
    """The name of a data table, and its blocks of rows with the variables in the law's order."""
    points = choice.read(source, reading, law.dim, any_value=False)
    return points.name, blocks_for(law, points)


def blocks_for(law: "MultivariateLaw", points: "PointBlocks") -> Iterator[Array]:
    from variate._support.labels import align

    order = align(points.labels, points.name, law.labels, "the law")
    if len(points.labels) != law.dim:
        remedy = "choose them with --columns" if len(points.labels) > law.dim else "each needs one"
        raise InputError(
            f"{points.name} has {counted(len(points.labels), 'column')} of numbers, but the "
            f"law has {counted(law.dim, 'variable')}; {remedy}"
        )
    return (block.take(order, axis=1) if order else block for block in points.blocks)


@contextmanager
def with_progress(matrices: "Matrices") -> Iterator[Iterator[Array]]:
    """The blocks, with a progress bar if reading them takes long."""
    with tracked("matrices", None) as advance:

        def blocks() -> Iterator[Array]:
            for block in matrices:
                yield block
                advance(len(block))

        yield blocks()


@contextmanager
def blamed_on(name: str, noun: str = "matrix", start: int = 0) -> Iterator[None]:
    """Name the file in an error about one of its draws, of which `start` came before these."""
    try:
        yield
    except (InputError, NoSolutionError) as fault:
        if fault.index is None:
            raise
        raise type(fault)(f"{name}, {noun} {start + fault.index + 1:,}: {fault.reason}") from None
