"""Matrices as the rows of a table, under names such as W[1,2], or CmdStan's W.1.2."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.parallel import ordered_map
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Labels, count_numbers
from variate_cli.input.frame import Frame
from variate_cli.input.table import InputTable

# A column's name that ends in two equal indices, as W[a,a] does, or in CmdStan's .1.1.
DIAGONAL_ENTRY = r"(?m)(^|,)[A-Za-z]\w*(\[(.{1,300}),\3\]|\.1\.1\.?(,|$))"


def names_entries(first: Frame) -> bool:
    """Whether a name above the first numbers is like W[1,1] or W.1.1."""
    head = () if first.heading.keyed else first.head
    rows = (row.cells for row in head if not row.commented)
    above = list(takewhile(lambda cells: not count_numbers(cells), rows))
    above = above[-1:] if first.heading.spaced else above  # Stata's title is "symmetric C[3,3]".
    text = "\n".join(",".join(cells[:10_000]) for cells in (first.heading.columns, *above))
    return first.array is None and bool(re.search(DIAGONAL_ENTRY, text))


def read_entries(
    frames: Iterator[Frame], threads: int | None
) -> tuple[Labels | None, Iterator[Array]]:
    """The labels and blocks of matrices. One triangle is enough, and other columns are ignored."""
    table = InputTable(frames)
    variable, entries = _only_matrix(table)
    labels = _diagonal_labels(entries)
    limits.check_dimension(table.name, len(labels))
    numbers = [str(number + 1) for number in range(len(labels))]
    numbered = set(labels) == set(numbers)
    positions = _positions(table, variable, entries, numbers if numbered else labels)
    return None if numbered else tuple(map(str.strip, labels)), gather(table, positions, threads)


def gather(table: InputTable, positions: Indices, threads: int | None) -> Iterator[Array]:
    """The matrices whose entries stand in the columns at `positions`."""
    distinct, order = np.unique(positions.ravel(), return_inverse=True)
    used = distinct.tolist()

    def matrices(frame: Frame) -> Array:
        values = frame.block(used)
        frame.refuse(np.isinf(values), used)
        return np.take(values, order, axis=1).reshape(-1, *positions.shape)

    return ordered_map(matrices, table.frames(), threads)


def _only_matrix(table: InputTable) -> tuple[str, dict[str, int]]:
    """The variable's name, and the column of each `i,j`."""
    variables: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for position, column in enumerate(table.columns):
        variable, _, index = column.partition("[")
        if not index and (dotted := re.fullmatch(r"([^.]+)\.(\d+)\.(\d+)\.?", column)):
            variable, index = dotted[1], f"{dotted[2]},{dotted[3]}]"
        if "," in index and index.endswith("]"):
            if index[:-1] in variables[variable]:
                raise InputError(f"{table.name}: the column {column} appears twice")
            variables[variable][index[:-1]] = position
    square = [name for name, entries in variables.items() if _diagonal_labels(entries)]
    if len(square) != 1:
        raise InputError(
            f"{table.name}: the columns of one matrix are needed, such as W[1,1], W[1,2], …, "
            f"but it has {listed(square or table.columns)}"
        )
    return square[0], variables[square[0]]


def _diagonal_labels(entries: dict[str, int]) -> list[str]:
    """The labels of the entries `a,a`. A label may hold commas, so each is cut at its middle."""
    halves = ((index, index[: len(index) // 2]) for index in entries)
    return [half for index, half in halves if index == f"{half},{half}"]


def _positions(
    table: InputTable, variable: str, entries: dict[str, int], labels: Sequence[str]
) -> Indices:
    dim = len(labels)
    lost = f"{table.name}: the columns {variable}[…] do not make a square matrix or a triangle"
    if len(entries) not in (dim * dim, dim * (dim + 1) // 2):
        raise InputError(f"{lost}: there are {len(entries)}, and {dim} on the diagonal")
    found = np.array([[entries.get(f"{row},{column}", -1) for column in labels] for row in labels])
    positions: Indices = np.where(found < 0, found.T, found)
    if (positions < 0).any() or (found >= 0).sum() != len(entries):
        raise InputError(f"{lost} of {listed(labels)}")
    return positions
