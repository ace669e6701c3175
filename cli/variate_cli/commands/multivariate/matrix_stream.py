"""The MATRICES argument: read, matched with the law by name, and named in errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import progress

if TYPE_CHECKING:
    from variate.multivariate.base import MultivariateLaw
    from variate_cli.input.shapes.draws import Matrices

MatricesArgument = Annotated[
    str,
    Argument(
        metavar="[MATRICES]",
        show_default=False,
        help="One matrix, or draws as CSV, JSON, JSONL or npy. Default: standard input.",
    ),
]


def read_beside(
    law: "MultivariateLaw", source: str, reading: ReadOptions, threads: int | None = None
) -> "Matrices":
    """The matrices, with their variables in the law's order."""
    from variate_cli.input.shapes.draws import read_matrices

    matrices = read_matrices(source, reading, threads).aligned(law.labels, "the scale")
    if matrices.dim != law.dim:
        own = "the scale is" if hasattr(law, "scale") else "--dim asks for"
        raise InputError(
            f"{matrices.name} holds {matrices.dim} x {matrices.dim} matrices, "
            f"but {own} {law.dim} x {law.dim}"
        )
    return matrices


@contextmanager
def with_progress(matrices: "Matrices") -> Iterator[Iterator[Array]]:
    """The blocks, with a progress bar if reading them takes long."""
    with progress("matrices", None) as advance:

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
    except InputError as fault:
        if fault.index is None:
            raise
        raise InputError(f"{name}, {noun} {start + fault.index + 1:,}: {fault.reason}") from None
