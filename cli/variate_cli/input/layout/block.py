"""The numbers of a matrix or vector, set apart from their labels, and their way into an array."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate_cli.input.labels import Labels
from variate_cli.input.text.cells import filled_width
from variate_cli.input.text.numerals import Notation, Precision, find_precision, is_missing

SAMPLED_CELLS = 400  # Enough to show how many digits the writer printed.


class Row(NamedTuple):
    """The end of a long row is converted as it is read, so a large file is never held as text."""

    number: int  # Of its line, in messages.
    cells: list[str]
    tail: Sequence[float] = ()

    @property
    def width(self) -> int:
        return len(self.cells) + len(self.tail)

    @property
    def filled(self) -> int:
        """The width, up to the last cell that holds something."""
        return self.width if len(self.tail) else filled_width(self.cells)

    def without(self, leading: int) -> "Row":
        return Row(self.number, self.cells[leading:], self.tail)


class Block(NamedTuple):
    name: str
    rows: Sequence[Row]
    row_labels: Labels | None = None
    column_labels: Labels | None = None
    notation: Notation = Notation()
    unit: str = "row"  # What the rows' numbers count.
    hint: str = ""  # An option that would change the shape, for when the shape is wrong.
    stored: Precision | None = None  # Of binary numbers.

    @property
    def shape(self) -> tuple[int, int]:
        widest = max(row.width for row in self.rows)
        return len(self.rows), max(widest, len(self.column_labels or ()))

    def precision(self) -> Precision:
        rows = self.rows[:: len(self.rows) // 20 + 1]
        samples = (islice(filter(None, row.cells), SAMPLED_CELLS // len(rows)) for row in rows)
        return self.stored or find_precision(chain.from_iterable(samples), self.notation)

    def check_widths(self) -> None:
        """Every row must be as wide as the labels or, without them, as most rows are."""
        widths = [row.width for row in self.rows]
        usual = max(sorted(set(widths), reverse=True), key=widths.count)
        expected = len(self.column_labels or ()) or usual
        for index, width in enumerate(widths):
            if width != expected:
                found = counted(width, "value")
                raise InputError(f"{self._place(index)}: {found} found, {expected} expected")

    def rectangle(self, allow_infinite: bool = False) -> Array:
        self.check_widths()
        values = self._numbers()
        self._refuse(np.isnan(values) if allow_infinite else ~np.isfinite(values))
        return values

    def square(self) -> Array:
        """The matrix, with the other half filled in if only one triangle is given."""
        values = self._numbers()
        absent = ~np.isfinite(values)
        if absent.any():
            below = np.tri(len(values), k=-1, dtype=bool)
            for half in (below.T, below):
                if absent[half].all() and self._is_left_out(upper=half is not below):
                    self._refuse(absent & ~half)
                    return np.where(half, values.T, values)
            self.check_widths()
            self._refuse(absent)
        return values

    def _numbers(self) -> Array:
        values = np.full(self.shape, np.nan)
        for target, row in zip(values, self.rows, strict=True):
            start = next((i for i, cell in enumerate(row.cells) if cell), len(row.cells))
            target[start : len(row.cells)] = self.notation.numbers(row.cells[start:])
            target[len(row.cells) : row.width] = row.tail
        return values

    def _is_left_out(self, upper: bool) -> bool:
        """Whether one half is blank, or all NA. A lone NA in a 2×2 is more likely a fault."""
        for index, row in enumerate(self.rows):
            half = set(row.cells[index + 1 :] if upper else row.cells[:index])
            if not all(map(is_missing, half)) or (len(self.rows) == 2 and any(half)):
                return False
        return self.stored is None

    def _refuse(self, faults: "np.typing.NDArray[np.bool]") -> None:
        if not faults.any():
            return
        index, column = divmod(int(faults.argmax()), faults.shape[1])
        row = self.rows[index]
        cells = [*row.cells, *map(str, row.tail), *[""] * column, ""]
        label = self.column_labels[column] if self.column_labels else column + 1
        problem = self.notation.complaint(cells[column])
        raise InputError(f"{self._place(index)}, column {label}: {problem}")

    def _place(self, index: int) -> str:
        label = f" ({self.row_labels[index]})" if self.row_labels else ""
        return f"{self.name}, {self.unit} {self.rows[index].number}{label}"


def numbered_rows(rows: Iterable[list[str]]) -> list[Row]:
    return [Row(number, cells) for number, cells in enumerate(rows, 1)]


def array_block(name: str, values: Array, precision: Precision) -> Block:
    rows = [Row(number, [], row.data) for number, row in enumerate(values, 1)]
    return Block(name, rows, stored=precision)


def check_square(block: Block) -> None:
    rows, columns = block.shape
    if rows == columns == len(block.column_labels or block.rows):
        return
    widths = [row.width for row in block.rows]
    if widths != list(range(1, rows + 1)):
        block.check_widths()
    remark = block.hint
    if block.row_labels and block.column_labels:
        sides = (block.column_labels, block.row_labels)
        longer, shorter = sides if columns > rows else sides[::-1]
        known = set(map(folded, shorter))
        lone = [label for label in longer if folded(label) not in known]
        if len(lone) == abs(columns - rows) > 0:
            verb = "has" if len(lone) == 1 else "have"
            remark = f"{listed(lone)} {verb} no {'row' if columns > rows else 'column'}"
    raise InputError(
        f"{block.name} has {counted(rows, 'row')} and {counted(columns, 'column')}, "
        f"but the matrix must be square{'; ' if remark else ''}{remark}"
    )
