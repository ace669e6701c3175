"""Some rows of a table."""

from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input.source import Lines
from variate_cli.input.text.cells import Record
from variate_cli.input.text.numerals import Notation, is_infinity, is_missing

LARGE_BYTES = 2**20  # Splitting this much in Python takes as long as importing pyarrow.
COLUMNAR_CELLS = 500  # And splitting this many, as long as pyarrow takes to set a column up.


class Heading(NamedTuple):
    """What all the batches of a table share."""

    name: str
    columns: Sequence[str]
    notation: Notation
    unit: str = "line"  # What the records' numbers count.


class Frame:
    def __init__(self, heading: Heading, records: Sequence[Record] = ()) -> None:
        self.heading = heading
        self._records = records

    def __len__(self) -> int:
        return len(self.records())

    def records(self) -> Sequence[Record]:
        """Each has one cell per column."""
        return self._records

    def plain_csv(self) -> bytes | None:
        """The rows' own text, if it is known to be one line of standard CSV for each."""
        return None

    def open_jsonl(self) -> bytes | None:
        """The rows' own text without the closing braces, if it is one JSON object to a line."""
        return None

    def line(self, row: int) -> int:
        return self.records()[row][0]

    def place(self, row: int, column: int | None = None) -> str:
        """The file, line and column, as a message starts."""
        place = f"{self.heading.name}, {self.heading.unit} {self.line(row)}"
        if column is None:
            return place
        return f"{place}, column {self.heading.columns[column] or column + 1}"

    def refuse(self, faults: "np.typing.NDArray[np.bool]", columns: Sequence[int]) -> None:
        """Report the first cell that is marked in a block of these columns."""
        if faults.any():
            row, position = divmod(int(faults.argmax()), len(columns))
            problem = self.heading.notation.complaint(self.records()[row][1][columns[position]])
            raise InputError(f"{self.place(row, columns[position])}: {problem}")

    def cells(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.records()]

    def numerals(self, column: int) -> list[str]:
        """The cells with decimal points and all their digits. Those with no number are as given."""
        notation, cells = self.heading.notation, self.cells(column)
        text = "|".join(cells)
        others = text.encode(errors="replace").translate(None, b"0123456789eE+-|")
        if text.count("|") < len(cells) and not others.strip(notation.decimal.encode()):
            return text.replace(",", ".").split("|")
        return [notation.numeral(cell) or cell.strip() for cell in cells]

    def numbers(self, column: int, allow_missing: bool = False) -> Array:
        return self.block([column], allow_missing)[:, 0]

    def block(self, columns: Sequence[int], allow_missing: bool = False) -> Array:
        """The columns side by side. A missing value is NaN if allowed, and otherwise an error."""
        rows = map(itemgetter(*columns), map(itemgetter(1), self.records())) if columns else ()
        cells = list(rows if len(columns) == 1 else chain.from_iterable(rows))
        values = np.asarray(self.heading.notation.numbers(cells))
        faults = ~np.isfinite(values)
        for index in np.flatnonzero(faults).tolist():
            cell = cells[index]
            faults[index] = not (is_infinity(cell) or (allow_missing and is_missing(cell)))
        self.refuse(faults, columns)
        return values.reshape(len(self), len(columns))


class LinesBatch(Frame):
    """Rows that stay text until their cells are asked for, or until they hold a surprise."""

    def __init__(self, heading: Heading, lines: Lines, size: int) -> None:
        """`size` is the whole table's in bytes, as far as it is known."""
        super().__init__(heading)
        self.lines = lines
        self.size = size
        self.regular = b""  # The text, once each line is known to be one full row.
        self.numeric: set[int] = set()  # The columns known to hold plain numbers.

    def __len__(self) -> int:
        return self.lines.length if self.regular else len(self.records())

    def records(self) -> Sequence[Record]:
        self._records = self._records or self.split()
        return self._records

    def block(self, columns: Sequence[int], allow_missing: bool = False) -> Array:
        data = self.regular or self.lines.text.encode(errors="replace")
        values = self.read_in_bulk(data, columns) if columns else None
        if values is None or not np.isfinite(values).all():
            return super().block(columns, allow_missing)
        self.regular = data
        self.numeric.update(columns)
        return values

    def suits_pyarrow(self, columns: Sequence[int]) -> bool:
        cells = self.lines.length * len(self.heading.columns)
        return self.size > LARGE_BYTES and cells >= COLUMNAR_CELLS * len(columns)

    def split(self) -> Sequence[Record]:
        raise NotImplementedError

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        """The columns, if every line is a full row with plain numbers in them."""
        raise NotImplementedError
