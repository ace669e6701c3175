"""Matrices as the rows of a table, under names such as W[1,2], or CmdStan's W.1.2."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame
from variate_cli.input.labels import clean_label
from variate_cli.input.pipeline import map_ahead
from variate_cli.input.table import InputTable


class DrawsTable:
    """Other columns, such as a chain's number, are ignored. One triangle is enough."""

    def __init__(self, table: InputTable) -> None:
        self.table = table
        variable, entries = _only_matrix(table)
        labels = _diagonal_labels(entries)
        numbers = [str(number + 1) for number in range(len(labels))]
        numbered = set(labels) == set(numbers)
        self.dim = len(labels)
        limits.check_dimension(table.name, len(labels))
        self.labels = None if numbered else tuple(map(clean_label, labels))
        positions = _positions(table, variable, entries, numbers if numbered else labels)
        used, self._order = np.unique(positions, return_inverse=True)
        self._used = used.tolist()

    def blocks(self, threads: int | None) -> Iterator[Array]:
        return map_ahead(self._matrices, self.table.frames(), threads)

    def _matrices(self, batch: Frame) -> Array:
        values = batch.block(self._used)
        batch.refuse(np.isinf(values), self._used)
        return np.take(values, self._order.ravel(), axis=1).reshape(-1, self.dim, self.dim)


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
    """A label may hold commas, but on the diagonal it stands twice, around the middle one."""
    halves = ((index, index[: len(index) // 2]) for index in entries)
    return [half for index, half in halves if index == f"{half},{half}"]


def _positions(
    table: InputTable, variable: str, entries: dict[str, int], labels: Sequence[str]
) -> Array:
    dim = len(labels)
    lost = f"{table.name}: the columns {variable}[…] do not make a square matrix or a triangle"
    if len(entries) not in (dim * dim, dim * (dim + 1) // 2):
        raise InputError(f"{lost}: there are {len(entries)}, and {dim} on the diagonal")
    found = np.array([[entries.get(f"{row},{column}", -1) for column in labels] for row in labels])
    positions: Array = np.where(found < 0, found.T, found)
    if (positions < 0).any() or (found >= 0).sum() != len(entries):
        raise InputError(f"{lost} of {listed(labels)}")
    return positions
