"""A stream of matrices: draws as CSV, JSON, JSONL or npy, or one matrix in any form."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import align
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.formats.draws_json import json_draws, unpack_triangles
from variate_cli.input.labels import Labels
from variate_cli.input.layout.block import array_block
from variate_cli.input.layout.forms import names_entries, open_argument, read_block
from variate_cli.input.layout.literal import is_bracketed
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.matrix import as_matrix
from variate_cli.input.source import Source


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
    opened = open_argument(source, options)
    if opened.kind == "npy":
        return Matrices(opened.name, None, _npy_blocks(opened))
    if opened.kind != "workbook" and is_bracketed(opened.opening):
        if stream := json_draws(opened):
            return Matrices(opened.name, *stream)
    elif opened.kind == "text" and names_entries(opened):
        from variate_cli.input.table import read_table
        from variate_cli.input.tables.draws_table import DrawsTable

        draws = DrawsTable(read_table(opened))
        return Matrices(opened.name, draws.labels, draws.blocks(threads))
    block = read_block(opened, square=True)
    if block.shape[0] > block.shape[1] + 1:
        block = block._replace(hint='if each row is a draw, name the columns "W[1,1]","W[1,2]",…')
    matrix = as_matrix(block)
    return Matrices(matrix.name, matrix.labels, iter([matrix.values[None]]))


def _npy_blocks(source: Source) -> Iterator[Array]:
    """Shape (n, p, p), one matrix, or the rows that --triangle writes."""
    from variate_cli.input.formats.npy import NpyFile

    name, file = source.name, NpyFile(source)
    *_, rows, columns = (0, 0, *file.shape)
    dim = math.isqrt(2 * columns)
    triangles = len(file.shape) == 2 and dim * (dim + 1) // 2 == columns
    if not (triangles or (rows == columns and len(file.shape) in (2, 3))):
        raise InputError(f"{name} has the shape {file.shape}, but (n, p, p) is needed")
    limits.check_dimension(name, columns if rows == columns else dim)
    blocks = file.blocks()
    if len(file.shape) == 2 and rows == columns:
        values = array_block(name, file.whole(), file.precision).square()
        with np.errstate(all="ignore"):
            triangles = triangles and not np.allclose(values, values.T, atol=0)
        blocks = iter([values if triangles else values[None]])
    count = 0
    for block in blocks:
        matrices = unpack_triangles(block) if triangles else block
        if not np.isfinite(matrices).all():
            draw = int(np.isfinite(matrices).all(axis=(1, 2)).argmin())
            array_block(f"{name}, draw {count + draw + 1}", matrices[draw], file.precision).square()
        count += len(block)
        yield matrices
