"""A stream of matrices: draws in a table or an array, or one matrix in any form."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import align, are_automatic
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import check_distinct
from variate_cli.input.formats import read_argument
from variate_cli.input.formats.json_matrices import unpacked
from variate_cli.input.frame import Frame, peeked
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.shapes.block import Block, array_block, real_unless_allowed
from variate_cli.input.shapes.entries import as_stack, look_like_draws
from variate_cli.input.shapes.matrix import as_matrix, square_block
from variate_cli.input.shapes.stacked import find_stack
from variate_cli.input.source import EmptyInput, Heading


class Matrices:
    """Yields blocks of shape (n, dim, dim), once, as they arrive."""

    def __init__(self, name: str, labels: Sequence[str] | None, blocks: Iterator[Array]) -> None:
        if (first := next(blocks, None)) is None:
            raise EmptyInput(f"{name} holds no matrices")
        self.name, self.labels, self.dim = name, tuple(labels or ()) or None, first.shape[1]
        self.is_complex = np.iscomplexobj(first)
        self._blocks = chain([first], blocks)
        check_distinct(name, labels or ())
        if labels and len(labels) != self.dim:
            raise InputError(f"{name} has {len(labels)} labels for {self.dim} rows")

    def __iter__(self) -> Iterator[Array]:
        return self._blocks

    def aligned(self, labels: Sequence[str] | None, name: str) -> "Matrices":
        """In the order of the `labels` of the input called `name`."""
        if (order := align(self.labels, self.name, labels, name)) is None:
            return self
        return Matrices(self.name, labels, (block.take(order, 1).take(order, 2) for block in self))

    def collect(self) -> Array:
        return np.concatenate(list(self))


def read_matrices(
    source: str,
    options: ReadOptions,
    threads: int | None = None,
    *,
    variable: str | None = None,
    allow_complex: bool = False,
    allow_non_finite: bool = False,
    are_factors: bool = False,
) -> Matrices:
    """`variable` names the matrix to take from a table that holds several.

    With `allow_non_finite`, infinities are passed on, and a missing value is passed on as NaN.
    If the matrices `are_factors`, a lone triangle has zeros above it, and not its mirror image.
    """
    purpose = Purpose(
        square=True,
        streamed=True,
        complex=allow_complex,
        non_finite=allow_non_finite,
        factors=are_factors,
        variable=variable,
    )
    first, frames = peeked(as_stack(read_argument(source, options, purpose), threads))
    heading = first.heading
    if first.array is None:
        labels, blocks = _from_cells(frames)
    else:
        limits.check_dimension(heading.name, min(heading.shape, default=1))
        arrays = (frame.array for frame in frames if frame.array is not None and len(frame))
        labels = heading.columns
        blocks = _checked(heading, _draws_first(arrays) if heading.keyed else arrays)
    return Matrices(heading.name, labels, (real_unless_allowed(heading, b) for b in blocks))


def _from_cells(frames: Iterator[Frame]) -> tuple[Sequence[str], Iterator[Array]]:
    """The labels and the blocks."""
    stack, frames = find_stack(frames)
    if stack:
        return stack.labels, stack.matrices(frames)
    block = square_block(frames)
    if several := _several_matrices(block):
        return several[0], iter([several[1]])
    matrix = as_matrix(block)
    return matrix.labels or (), iter([matrix.values[None]])


def _several_matrices(block: Block) -> tuple[Sequence[str], Array] | None:
    """From R, the matrices come side by side or one below another, or each is one column."""
    short, long = sorted(block.shape)
    if not 1 < short < long:
        return None
    is_wide = len(block.rows) == short
    dims = [short] if long % short == 0 else []
    if is_wide and math.isqrt(short) ** 2 == short:
        dims.append(math.isqrt(short))
    non_finite = block.heading.purpose.non_finite
    for dim in dims:
        values = block.rectangle(non_finite, non_finite)
        if is_wide:  # R keeps a matrix column by column.
            draws = values.T.reshape(-1, dim, dim).transpose(0, 2, 1)
        else:
            draws = values.reshape(-1, dim, dim)
        if look_like_draws(draws):
            labels = block.row_labels if is_wide else block.column_labels
            are_names = len(labels) == dim and not are_automatic(labels)
            return labels if are_names else (), draws.copy()
    return None


def _checked(heading: Heading, blocks: Iterator[Array]) -> Iterator[Array]:
    """Matrices of one size, from blocks of whole ones or of --triangle's rows."""
    name, count, dim = heading.name, 0, 0
    for block in blocks:
        if block.ndim == len(heading.shape) == 2 and _is_triangular(block.shape[1]):
            block = unpacked(block, heading.purpose.factors)
        if block.ndim != 3 or block.shape[1] != block.shape[2]:
            shape = heading.shape or f"(n, {block.shape[1]}, {block.shape[2]})"
            raise InputError(f"{name} has the shape {shape}, but (n, p, p) is needed")
        size = block.shape[1]
        dim = dim or size
        limits.check_dimension(name, dim)
        if size != dim:
            raise InputError(f"{name}: matrix {count + 1:,} is {size}×{size}, not {dim}×{dim}")
        if not (heading.purpose.non_finite or np.isfinite(block).all()):
            draw = int(np.isfinite(block).all(axis=(1, 2)).argmin())
            place = heading._replace(name=f"{name}, draw {count + draw + 1}", columns=())
            array_block(place, block[draw]).square()  # This raises the error that names the entry.
        count += len(block)
        yield block


def _draws_first(blocks: Iterator[Array]) -> Iterator[Array]:
    """R's shape (p, p, n) is known by its p items, and by symmetry in its first two axes."""
    first = next(blocks, None)
    if first is None:
        return blocks
    held, dim = [first], first.shape[1]
    if first.shape[1:] == (dim, dim) and look_like_draws(first[:1]):
        return chain(held, blocks)
    while sum(map(len, held)) <= dim and (more := list(islice(blocks, 1))):
        held += more
    has_dim_items = sum(map(len, held)) == dim and len({block.shape[1:] for block in held}) == 1
    if has_dim_items:
        draws = np.concatenate(held).reshape(dim, dim, -1).transpose(2, 0, 1)
        is_one_matrix = first.ndim == 2 and not _is_triangular(dim)
        if is_one_matrix or look_like_draws(draws):
            held = [np.ascontiguousarray(draws)]
    return chain(held, blocks)


def _is_triangular(count: int) -> bool:
    """Whether this many numbers fill a triangle: 1, 3, 6, 10, …"""
    return math.isqrt(8 * count + 1) ** 2 == 8 * count + 1
