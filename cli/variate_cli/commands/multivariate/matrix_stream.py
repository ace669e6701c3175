"""The MATRICES argument: read, matched with the scale by name, and named in errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.commands.multivariate.options import ScaleOptions
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import progress

if TYPE_CHECKING:
    from variate.scale import Scale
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
    options: ScaleOptions, source: str, reading: ReadOptions, threads: int | None = None
) -> tuple["Scale", "Matrices"]:
    """The scale, and the matrices with their variables in its order."""
    from variate_cli.input.shapes.draws import read_matrices

    scale = options.read(reading)
    matrices = read_matrices(source, reading, threads).aligned(scale.labels, "the scale")
    if matrices.dim != scale.dim:
        raise InputError(
            f"{matrices.name} holds {matrices.dim} x {matrices.dim} matrices, "
            f"but the scale is {scale.dim} x {scale.dim}"
        )
    return scale.with_labels(scale.labels or matrices.labels), matrices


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
def blamed_on(matrices: "Matrices") -> Iterator[None]:
    """Put the file's name before an error about one of its matrices."""
    from variate.multivariate.standardise import MatrixError

    try:
        yield
    except MatrixError as fault:
        raise InputError(f"{matrices.name}, {fault}") from None
