"""Matrices as the rows of a table: under names such as W[1,2] or CmdStan's W.1.2, or unnamed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, takewhile

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.parallel import ordered_map
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import has_number
from variate_cli.input.frame import Frame, TypedFrame, peeked
from variate_cli.input.numerals import value_of
from variate_cli.input.table import InputTable, numbered

# A column's name that ends in two equal indices, as W[a,a] does, or in CmdStan's .1.1.
DIAGONAL_ENTRY = r"(?m)(^|,)[A-Za-z]\w*(\[(.{1,300}),\3\]|\.1\.1\.?(,|$))"


def as_stack(frames: Iterator[Frame], threads: int | None = 1) -> Iterator[Frame]:
    """If each row is a matrix, frames of those, whose columns are the labels. Others pass on."""
    first, frames = peeked(frames)
    if first.array is None and _names_entries(first):
        table = InputTable(frames)
        labels, positions = _named_entries(table)
    elif first.array is None and first.heading.purpose.streamed and (dim := _flat_dimension(first)):
        table = InputTable(frames)
        first_entry = len(table.columns) > dim * dim  # A label may stand before it.
        labels, positions = [], first_entry + np.arange(dim * dim).reshape(dim, dim)
    else:
        return frames
    distinct, order = np.unique(positions.ravel(), return_inverse=True)
    heading, used = table.heading._replace(columns=labels), distinct.tolist()

    def matrices(frame: Frame) -> Frame:
        frame.refuse(np.isinf(values := frame.block(used)), used)
        return TypedFrame(heading, np.take(values, order, axis=1).reshape(-1, *positions.shape))

    return ordered_map(matrices, table.frames(), threads)


def are_symmetric(matrices: Array) -> bool:
    with np.errstate(all="ignore"):
        return np.allclose(matrices, matrices.transpose(0, 2, 1), atol=0)


def _names_entries(first: Frame) -> bool:
    """Whether a name above the first numbers is like W[1,1] or W.1.1."""
    rows = (row.cells for row in (() if first.heading.keyed else first.uncommented_head))
    above = list(takewhile(lambda cells: not has_number(cells), rows))
    above = above[-1:] if first.heading.spaced else above  # Stata's title is "symmetric C[3,3]".
    text = "\n".join(",".join(cells[:10_000]) for cells in (first.heading.columns, *above))
    return bool(re.search(DIAGONAL_ENTRY, text))


def _flat_dimension(first: Frame) -> int:
    """p, if each of the first rows is a symmetric matrix of p² numbers, perhaps behind a label."""
    rows = [row for row in first.uncommented_head if has_number(row.cells)]
    width = rows[-1].filled if rows else 0
    dim = math.isqrt(width)
    if dim < 2 or width - dim * dim > 1 or len(rows) in (1, dim * dim, dim * dim + 1):
        return 0
    last = [row.cells[width - dim * dim : width] for row in rows[-8:] if row.filled == width]
    values = np.reshape(list(map(value_of, chain(*last))), (-1, dim, dim))
    return dim if len(last) == len(rows[-8:]) and are_symmetric(values) else 0


def _named_entries(table: InputTable) -> tuple[list[str], Indices]:
    """The labels, and the column of each entry. One triangle is enough."""
    variables: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for position, column in enumerate(table.columns):
        variable, _, index = column.partition("[")
        if not index and (dotted := re.fullmatch(r"([^.]+)\.(\d+)\.(\d+)\.?", column)):
            variable, index = dotted[1], f"{dotted[2]},{dotted[3]}]"
        entry = "," in index and index.endswith("]")
        if entry and variables[variable].setdefault(index[:-1], position) != position:
            raise InputError(f"{table.name}: the column {column} appears twice")
    square = {name: ends for name, entries in variables.items() if (ends := _diagonal(entries))}
    if len(square) != 1:
        needed = "the columns of one matrix are needed, such as W[1,1], W[1,2], …"
        raise InputError(f"{table.name}: {needed}, but it has {listed([*square] or table.columns)}")
    ((variable, labels),) = square.items()
    limits.check_dimension(table.name, dim := len(labels))
    entries, keys = variables[variable], numbered(dim) if {*labels} == {*numbered(dim)} else labels
    if len(entries) in (dim * dim, dim * (dim + 1) // 2):
        found = np.array([[entries.get(f"{row},{column}", -1) for column in keys] for row in keys])
        positions = np.where(found < 0, found.T, found)
        if (positions >= 0).all() and (found >= 0).sum() == len(entries):
            return list(map(str.strip, labels)) if keys is labels else [], positions
    problem = f"do not make a square matrix or a triangle of {listed(labels)}"
    raise InputError(f"{table.name}: the {len(entries)} columns {variable}[…] {problem}")


def _diagonal(entries: dict[str, int]) -> list[str]:
    """The labels of the entries `a,a`. A label may hold commas, so each is cut at its middle."""
    return [half for index in entries if index == f"{(half := index[: len(index) // 2])},{half}"]
