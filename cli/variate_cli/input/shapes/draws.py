"""A stream of matrices: draws in a table or an array, or one matrix in any form."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import align, are_automatic
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Labels, check_distinct, count_numbers
from variate_cli.input.formats import read_argument
from variate_cli.input.formats.json_stack import unpack_triangles
from variate_cli.input.frame import Frame, Heading, peeked
from variate_cli.input.numerals import value_of
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.block import array_block
from variate_cli.input.shapes.borders import read_block
from variate_cli.input.shapes.entries import gather, names_entries, read_entries
from variate_cli.input.shapes.matrix import as_matrix
from variate_cli.input.source import Purpose
from variate_cli.input.table import InputTable


class Matrices:
    """Yields blocks of shape (n, dim, dim), once, as they arrive. Every entry is finite."""

    def __init__(self, name: str, labels: Labels | None, blocks: Iterator[Array]) -> None:
        first = next(filter(len, blocks), None)
        if first is None:
            raise InputError(f"{name} holds no matrices")
        self.name = name
        self.labels = labels
        self.dim = first.shape[1]
        self._blocks = chain([first], blocks)
        check_distinct(name, labels or ())
        if labels and len(labels) != self.dim:
            raise InputError(f"{name} has {len(labels)} labels for {self.dim} rows")

    def __iter__(self) -> Iterator[Array]:
        count = 0
        for block in filter(len, self._blocks):
            if (dim := block.shape[1]) != self.dim:
                raise InputError(
                    f"{self.name}: matrix {count + 1:,} is {dim}×{dim}, "
                    f"but the first is {self.dim}×{self.dim}"
                )
            count += len(block)
            yield block

    def aligned(self, labels: Sequence[str] | None, name: str) -> "Matrices":
        """In the order of the `labels` of the input called `name`."""
        order = align(self.labels, self.name, labels, name)
        if order is None:
            return self
        blocks = (block.take(order, axis=1).take(order, axis=2) for block in self)
        return Matrices(self.name, tuple(labels or ()), blocks)

    def collect(self) -> Array:
        return np.concatenate(list(self))


def read_matrices(source: str, options: ReadOptions, threads: int | None = None) -> Matrices:
    first, frames = peeked(read_argument(source, options, Purpose(square=True, streamed=True)))
    name = first.heading.name
    if first.array is not None:
        return Matrices(name, tuple(first.heading.columns) or None, _stacked(first.heading, frames))
    if names_entries(first):
        return Matrices(name, *read_entries(frames, threads))
    if dim := _dimension_of_flat_rows(first):
        table = InputTable(frames)
        positions = np.arange(len(table.columns))[-dim * dim :].reshape(dim, dim)
        return Matrices(name, None, gather(table, positions, threads))
    block = read_block(frames)
    rows, columns = block.shape
    dim = min(rows, columns)
    if 1 < dim < max(rows, columns) and max(rows, columns) % dim == 0:
        # R's write.csv puts the matrices of an array side by side, and its print one below another.
        values = block.rectangle()
        draws = (values.T if dim == rows else values).reshape(-1, dim, dim)
        if _are_symmetric(draws):
            labels = block.row_labels if dim == rows else block.column_labels
            labels = None if are_automatic(labels or ["1"]) else labels
            return Matrices(name, labels, iter([np.ascontiguousarray(draws)]))
    matrix = as_matrix(block)
    return Matrices(name, matrix.labels, iter([matrix.values[None]]))


def _dimension_of_flat_rows(first: Frame) -> int:
    """p, if each of the first rows is a symmetric matrix of p² numbers, perhaps behind a label."""
    rows = [row for row in first.head if count_numbers(row.cells) and not row.commented]
    width = rows[-1].filled if rows else 0
    dim = math.isqrt(width)
    if dim < 2 or width - dim * dim > 1 or len(rows) in (1, dim * dim, dim * dim + 1):
        return 0
    last = [row.cells[width - dim * dim : width] for row in rows[-8:] if row.filled == width]
    values = np.array([list(map(value_of, cells)) for cells in last]).reshape(-1, dim, dim)
    return dim if len(last) == len(rows[-8:]) and _are_symmetric(values) else 0


def _stacked(heading: Heading, frames: Iterator[Frame]) -> Iterator[Array]:
    """Blocks of matrices from shape (n, p, p), R's (p, p, n), one matrix, or --triangle's rows."""
    limits.check_dimension(heading.name, min(heading.shape or (1,)))
    arrays, count = (frame.array for frame in frames if frame.array is not None), 0
    for block in _in_order_of_draws(filter(len, arrays)):
        matrices = _square(heading, block)
        if not np.isfinite(matrices).all():
            draw = int(np.isfinite(matrices).all(axis=(1, 2)).argmin())
            place = heading._replace(name=f"{heading.name}, draw {count + draw + 1}")
            # This raises the error that names the entry.
            array_block(place, matrices[draw]).square()
        count += len(matrices)
        yield matrices


def _in_order_of_draws(blocks: Iterator[Array]) -> Iterator[Array]:
    """The blocks, with the draws on the first axis.

    R's shape (p, p, n) is known by having just p items, and by symmetry in its first two axes.
    """
    held = list(islice(blocks, 1))
    for first in held[:1]:
        dim, square = first.shape[1], first.shape[1:] == (first.shape[1],) * 2
        if square and _are_symmetric(first[:1]):
            break
        while sum(map(len, held)) <= dim and (more := next(blocks, None)) is not None:
            held.append(more)
        if sum(map(len, held)) == dim and len({block.shape[1:] for block in held}) == 1:
            draws = np.concatenate(held).reshape(dim, dim, -1).transpose(2, 0, 1)
            if _are_symmetric(draws) or (first.ndim == 2 and not _is_triangular(dim)):
                held = [np.ascontiguousarray(draws)]
    return chain(held, blocks)


def _square(heading: Heading, block: Array) -> Array:
    if block.ndim == 2 and len(heading.shape or ()) == 2 and _is_triangular(block.shape[1]):
        block = unpack_triangles(block)
    if block.ndim != 3 or block.shape[1] != block.shape[2]:
        shape = heading.shape or f"(n, {block.shape[1]}, {block.shape[2]})"
        raise InputError(f"{heading.name} has the shape {shape}, but (n, p, p) is needed")
    limits.check_dimension(heading.name, block.shape[1])
    return block


def _is_triangular(count: int) -> bool:
    return math.isqrt(8 * count + 1) ** 2 == 8 * count + 1


def _are_symmetric(matrices: Array) -> bool:
    with np.errstate(all="ignore"):
        return np.allclose(matrices, matrices.transpose(0, 2, 1), atol=0)
