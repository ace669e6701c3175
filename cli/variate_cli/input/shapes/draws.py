"""A stream of matrices: draws in a table or an array, or one matrix in any form."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import align, are_automatic
from variate._support.triangular import packed_positions
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import check_distinct
from variate_cli.input.formats import read_argument
from variate_cli.input.frame import peeked
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.shapes.block import array_block
from variate_cli.input.shapes.entries import are_symmetric, as_stack
from variate_cli.input.shapes.matrix import as_matrix, square_block
from variate_cli.input.source import Heading


class Matrices:
    """Yields blocks of shape (n, dim, dim), once, as they arrive. Every entry is finite."""

    def __init__(self, name: str, labels: Sequence[str] | None, blocks: Iterator[Array]) -> None:
        if (first := next(blocks, None)) is None:
            raise InputError(f"{name} holds no matrices")
        self.name, self.labels, self.dim = name, tuple(labels or ()) or None, first.shape[1]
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


def read_matrices(source: str, options: ReadOptions, threads: int | None = None) -> Matrices:
    purpose = Purpose(square=True, streamed=True)
    first, frames = peeked(as_stack(read_argument(source, options, purpose), threads))
    heading = first.heading
    if first.array is not None:
        limits.check_dimension(heading.name, min(heading.shape, default=1))
        arrays = (frame.array for frame in frames if frame.array is not None and len(frame))
        stack = _checked(heading, _draws_first(arrays) if heading.keyed else arrays)
        return Matrices(heading.name, heading.columns, stack)
    block = square_block(frames)
    rows, (short, long) = len(block.rows), sorted(block.shape)
    # From R, the matrices come side by side or one below another, or each is one column.
    dims = [short] if long % short == 0 else []
    dims += [math.isqrt(rows)] if math.isqrt(rows) ** 2 == rows == short else []
    for dim in dims if 1 < short < long else ():
        values = block.rectangle()
        if are_symmetric(draws := (values.T if rows == short else values).reshape(-1, dim, dim)):
            labels = block.row_labels if rows == short else block.column_labels
            named = len(labels) == dim and not are_automatic(labels)
            return Matrices(heading.name, labels if named else None, iter([draws.copy()]))
    matrix = as_matrix(block)
    return Matrices(heading.name, matrix.labels, iter([matrix.values[None]]))


def _checked(heading: Heading, blocks: Iterator[Array]) -> Iterator[Array]:
    """Finite matrices of one size, from blocks of whole ones or of --triangle's rows."""
    name, count, dim = heading.name, 0, 0
    for block in blocks:
        if block.ndim == len(heading.shape) == 2 and _is_triangular(block.shape[1]):
            block = block.take(packed_positions(math.isqrt(2 * block.shape[1])), axis=1)
        if block.ndim != 3 or (size := block.shape[1]) != block.shape[2]:
            shape = heading.shape or f"(n, {block.shape[1]}, {block.shape[2]})"
            raise InputError(f"{name} has the shape {shape}, but (n, p, p) is needed")
        limits.check_dimension(name, dim := dim or size)
        if size != dim:
            raise InputError(f"{name}: matrix {count + 1:,} is {size}×{size}, not {dim}×{dim}")
        if not np.isfinite(block).all():
            draw = int(np.isfinite(block).all(axis=(1, 2)).argmin())
            place = heading._replace(name=f"{name}, draw {count + draw + 1}", columns=())
            array_block(place, block[draw]).square()  # This raises the error that names the entry.
        count += len(block)
        yield block


def _draws_first(blocks: Iterator[Array]) -> Iterator[Array]:
    """R's shape (p, p, n) is known by its p items, and by symmetry in its first two axes."""
    held = list(islice(blocks, 1))
    dim = held[0].shape[1] if held else 0
    if held and not (held[0].shape[1:] == (dim, dim) and are_symmetric(held[0][:1])):
        while sum(map(len, held)) <= dim and (more := next(blocks, None)) is not None:
            held.append(more)
        if sum(map(len, held)) == dim and len({block.shape[1:] for block in held}) == 1:
            draws = np.concatenate(held).reshape(dim, dim, -1).transpose(2, 0, 1)
            if are_symmetric(draws) or (held[0].ndim == 2 and not _is_triangular(dim)):
                held = [np.ascontiguousarray(draws)]
    return chain(held, blocks)


def _is_triangular(count: int) -> bool:
    return math.isqrt(8 * count + 1) ** 2 == 8 * count + 1
