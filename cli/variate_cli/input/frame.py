"""A frame is a run of a file's rows, from any format. Its cells are converted when asked for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, filterfalse, islice
from operator import itemgetter
from typing import Any

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import (
    Commented,
    Record,
    Row,
    as_row,
    has_number,
    is_comment,
    is_names,
)
from variate_cli.input.numerals import is_infinity, is_missing, is_text, value_of
from variate_cli.input.source import Heading, Lines

HEAD_ROWS = 20  # The first frame holds at least this many, unless each row is answered at once.
SEARCHED_ROWS = limits.PREAMBLE_ROWS + HEAD_ROWS  # For the header and the first rows of data.
HEAD_CELLS = 20_000  # Once the head holds this many cells, HEAD_ROWS rows are enough.
LARGE_BYTES = 2**20  # Splitting this much in Python takes as long as importing pyarrow.
COLUMNAR_CELLS = 500  # Splitting this many cells takes as long as pyarrow's setup of a column.
MOST_HEADER_ROWS = 5
ANOTHER_TABLE = "; if another table starts here, choose one with --table"


class Frame:
    """Some rows of a file, as text. Subclasses read their own format faster."""

    array: Array | None = None  # The rows, where they are nothing but numbers.
    consecutive = range(0)  # The rows' numbers, once each row is known to be a full record.

    def __init__(self, heading: Heading, rows: Sequence[Record] = ()) -> None:
        self.heading, self._rows = heading, rows

    def __len__(self) -> int:
        return len(self.consecutive or self.records)

    def rows(self) -> Iterable[Record]:
        """Every row as it is in the file, including titles and comments."""
        return self._rows

    def last_cells(self) -> list[str]:
        return self._rows[-1][1] if self._rows else []

    def since(self, number: int) -> "Frame":
        return Frame(self.heading, [row for row in self.rows() if row[0] >= number])

    def typed(self, columns: Sequence[int]) -> Array | None:
        """The columns, if the format has them as numbers, with NaN only for missing values."""
        return None

    def is_quoted(self, column: int) -> bool:
        """Whether the file marks the column's first cells as text, even those that are digits."""
        cells = [cells[column] for _, cells in self.first_records if cells[column]]
        return bool(cells) and all(getattr(cell, "json", "").startswith('"') for cell in cells)

    def plain_csv(self) -> bytes | None:
        """The rows' own text, if it is known to be one line of standard CSV for each."""
        return None

    def open_jsonl(self) -> bytes | None:
        """The rows' own text without the closing braces, if it is one JSON object to a line."""
        return None

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank."""
        head, rows, cells = [], 0, 0
        for row in filter(lambda row: row.filled, (as_row(*record) for record in self.rows())):
            head.append(row)
            rows, cells = rows + (not row.commented), cells + row.width
            if rows >= (HEAD_ROWS if cells > HEAD_CELLS else SEARCHED_ROWS):
                break
        return head

    @property
    def uncommented_head(self) -> list[Row]:
        return [row for row in self.head if not row.commented]

    @cached_property
    def records(self) -> list[Record]:
        """The rows of data, each with one cell for each column."""
        return self._fitted(self.rows())

    @cached_property
    def first_records(self) -> list[Record]:
        return self._fitted(islice(self.rows(), 2 * HEAD_ROWS))

    def sample(self, column: int, size: int = 25) -> list[str]:
        """The first cells of a column that hold something."""
        codes = self.heading.codes_of(column)

        def filled(records: Sequence[Record]) -> list[str]:
            cells = filterfalse(is_missing, (cells[column].strip() for _, cells in records))
            return list(islice(filterfalse(codes.__contains__, cells), size))

        return found if len(found := filled(self.first_records)) == size else filled(self.records)

    def places(self) -> Indices:
        """The number of each record's line."""
        if self.consecutive:
            return np.arange(self.consecutive.start, self.consecutive.stop)
        return np.array([number for number, _ in self.records], int)

    def line(self, row: int) -> int:
        return self.consecutive[row] if self.consecutive else self.records[row][0]

    def place(self, row: int, column: int | None = None) -> str:
        """The file, line and column, for the start of a message."""
        named = "" if column is None else f", column {self.heading.columns[column] or column + 1}"
        return self.heading.place(self.line(row)) + named

    def refuse(self, faults: "np.typing.NDArray[np.bool]", columns: Sequence[int]) -> None:
        """Raise an error for the first cell that `faults` marks in a block of these columns."""
        if faults.any():
            row, position = divmod(int(faults.argmax()), len(columns))
            column = columns[position]
            problem = self.heading.notation.complaint(self.records[row][1][column])
            raise InputError(f"{self.place(row, column)}: {problem}{self._remedy(row, column)}")

    def _remedy(self, row: int, column: int) -> str:
        """What to do about a cell that holds no number."""
        (line, cells), header_line = self.records[row], self.heading.header_line
        cell = cells[column].strip()
        if is_names(cells) and not self.heading.keyed:
            follows_header = header_line and line - header_line <= MOST_HEADER_ROWS
            if follows_header and not any(has_number(above) for _, above in self.records[:row]):
                choices = f"--header-row {header_line} or --header-row {line}"
                return f"; if the header has several rows, say which holds the names: {choices}"
            if len(set(cells)) == len(cells) and cell[:1].isalpha():
                return ANOTHER_TABLE
        if is_text(cell) and not any(map(str.isdigit, cell)):
            return "; remove the row, or if this means a missing value, name it with --na"
        return ""

    def cells(self, column: int) -> list[str]:
        return [cells[column] for _, cells in self.records]

    def stored(self, column: int) -> Any:
        """The column with its type, where the format has one, and otherwise its cells."""
        return self.cells(column)

    def labels(self, column: int) -> list[str]:
        """Like `cells`, but faster for a few columns. The caller must strip them of spaces."""
        return self.cells(column)

    def numerals(self, column: int) -> list[str]:
        """The numbers with decimal points and all their digits. Other cells are only stripped."""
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
        if not columns or (values := self.typed(columns)) is None:
            values = self._parsed(columns)
        if self.heading.options.na:
            values = values.copy()
            for numbers, column in zip(values.T, columns, strict=True):
                numbers[np.isin(numbers, list(map(value_of, self.heading.codes_of(column))))] = (
                    np.nan
                )
        if not allow_missing:
            self.refuse(np.isnan(values), columns)
        return values

    def _parsed(self, columns: Sequence[int]) -> Array:
        rows = map(itemgetter(*columns), map(itemgetter(1), self.records)) if columns else ()
        cells = list(rows if len(columns) == 1 else chain.from_iterable(rows))
        values = np.asarray(self.heading.notation.numbers(cells))
        codes = list(map(self.heading.codes_of, columns))
        faults = ~np.isfinite(values)
        for index in np.flatnonzero(faults).tolist():
            cell = cells[index]
            is_code = cell.strip() in codes[index % len(columns)]
            faults[index] = not (is_missing(cell) or is_code or is_infinity(cell))
        self.refuse(faults, columns)
        return values.reshape(len(self.records), len(columns))

    def _fitted(self, rows: Iterable[Record]) -> list[Record]:
        width, records = len(self.heading.columns), []
        for record in rows:
            number, cells = record
            # Most rows are plainly data. The type rules out a `Commented` one.
            if len(cells) == width > 1 and type(cells) is list and cells[0].strip():
                records.append(record)
            elif self._is_data(number, cells):
                records.append(record if len(cells) == width else (number, cells[:width]))
        return records

    def _is_full(self, cells: list[str]) -> bool:
        """Whether the row has a cell for each column, and beyond them at most a remark."""
        heading, width = self.heading, len(self.heading.columns)
        surplus = cells[width:]
        if not any(map(str.strip, surplus)):
            return len(cells) >= width
        # A remark stands under a blank cell of the header. A copy of the rows must not lose it.
        is_under_header = len(cells) == heading.header_cells
        return is_under_header and not has_number(surplus) and not heading.purpose.streamed

    def _is_data(self, number: int, cells: list[str]) -> bool:
        """False for a blank row and a comment. A row of the wrong width is an error."""
        heading, width, is_full = self.heading, len(self.heading.columns), self._is_full(cells)
        if heading.keyed and is_full:
            return True
        if not any(map(str.strip, cells)) or (is_comment(cells[0]) and (width == 1 or not is_full)):
            return False
        if not is_full:
            found = f"{counted(len(cells), 'cell')} found, but the header has {width}"
            if len(cells) == heading.header_cells:
                remedy = "; give a name to each column that holds something"
            else:
                remedy = "" if has_number(cells) else ANOTHER_TABLE
            raise InputError(f"{heading.place(number)}: {found}{remedy}")
        if not isinstance(cells, Commented):
            return True
        if heading.spaced or not has_number(cells[1:]):
            return False
        if heading.options.row_labels is None:
            remedy = "use --row-labels to keep such rows, or --no-row-labels to skip them"
            raise InputError(f"{heading.place(number)} starts with #, but is a full row; {remedy}")
        return heading.options.row_labels


class TypedFrame(Frame):
    """An array of numbers, or of a sheet's values. They become text only to be shown or copied."""

    def __init__(self, heading: Heading, values: Any, first: int = 1) -> None:
        self.heading, self.values, self.first = heading, values, first
        if values.dtype != object:
            self.array, self.consecutive = values, range(first, first + len(values))

    def rows(self) -> Iterator[Record]:
        return ((n, list(map(self._text, row))) for n, row in enumerate(self.values, self.first))

    def last_cells(self) -> list[str]:
        return list(map(self._text, self.values[-1:].flat))

    def since(self, number: int) -> Frame:
        return TypedFrame(self.heading, self.values[number - self.first :], number)

    def typed(self, columns: Sequence[int]) -> Array | None:
        chosen, surplus = self.values[:, columns], self.values[:, len(self.heading.columns) :]
        mixed = self.array is None and {*map(type, chosen.flat)} - {float, int}
        if mixed or (self.array is None and (surplus != "").any()):
            return None
        self.consecutive = range(self.first, self.first + len(chosen))
        return np.asarray(chosen, float)

    def is_quoted(self, column: int) -> bool:
        first = self.values[: 2 * HEAD_ROWS]
        # Where every number is stored as text, that says nothing of this column.
        has_number = any(isinstance(value, float | int) for value in first.flat)
        return has_number and {type(value) for value in first[:, column] if value != ""} == {str}

    def _text(self, value: Any) -> str:
        if isinstance(value, float):
            return str(value).removesuffix(".0").replace(".", self.heading.notation.decimal)
        return str(value)


class LinesFrame(Frame):
    """Rows that are kept as unsplit text, so that regular columns can be read in bulk."""

    def __init__(self, heading: Heading, lines: Lines) -> None:
        self.heading, self.lines = heading, lines
        self.regular = b""  # The text, once each line is known to be one full row.
        self.numeric: set[int] = set()  # The columns known to hold plain numbers.

    def typed(self, columns: Sequence[int]) -> Array | None:
        data = self.regular or self.lines.text.encode(errors="replace")
        values = self.read_in_bulk(data, columns)
        if values is None or np.isinf(values).any():  # Only the cell's text tells inf from 1e999.
            return None
        self.regular, self.numeric = data, self.numeric.union(columns)
        self.consecutive = range(self.lines.first, self.lines.first + self.lines.length)
        return values

    def suits_pyarrow(self, columns: Sequence[int]) -> bool:
        cells = self.lines.length * len(self.heading.columns)
        return self.lines.file_size > LARGE_BYTES and cells >= COLUMNAR_CELLS * len(columns)

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        """The columns, if every line is a full row with plain numbers in them."""
        raise NotImplementedError


def peeked(frames: Iterator[Frame]) -> tuple[Frame, Iterator[Frame]]:
    """The first frame, and an iterator over all the frames, including that one."""
    first = next(frames)
    return first, chain([first], frames)
