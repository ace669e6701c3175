"""A file as the library takes it: named columns of numbers or text. It decides what they mean."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.parallel import ordered_map
from variate._support.progress import tracked
from variate.errors import InputError
from variate.tables import (
    SAMPLED_CELLS,
    DataError,
    Factor,
    Kind,
    OpenTable,
    RowBatch,
    as_factor,
    word_codes,
)
from variate_cli.input import limits
from variate_cli.input.cells import clean_label
from variate_cli.input.formats import read_argument
from variate_cli.input.frame import ANOTHER_TABLE, Frame
from variate_cli.input.numerals import NO_VALUE, UNSTORED, Notation, is_missing, is_number, quoted
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.table import InputTable

# A block has enough rows to judge its columns by, and if it can, stays in the processor's cache.
BLOCK_ROWS, BLOCK_CELLS = 5000, (2**18, 2**20)


class ReadFrame(NamedTuple):
    frame: Frame
    batch: RowBatch
    lines: range | Indices


class FileTable(OpenTable):
    """An open table. Each remark on it goes to `on_note`."""

    def __init__(self, file: InputTable, on_note: Callable[[str], None] | None = None) -> None:
        self.file, self.on_note = file, on_note
        self.name, self.headings, self.header_rows = file.name, file.columns, file.levels
        self.index = {*file.heading.index_columns}
        self.block_cells = int(np.clip(BLOCK_ROWS * len(file.columns), *BLOCK_CELLS))
        self.first = self.last = file.first
        records = self.first.first_records or self.first.records
        rows = [cells for _, cells in records[:SAMPLED_CELLS]]
        self.head = np.array(list(map(self.as_numbers, zip(*rows, strict=True)))).T
        is_mostly_numbers = 2 * np.isfinite(self.head).sum(axis=0) > len(rows)
        self.kinds = [
            Kind.NUMBERS if is_plain else _kind_of(self.first.sample(column))
            for column, is_plain in enumerate(is_mostly_numbers.tolist())
        ]
        self._starts: list[int] = []  # The first row of each frame that has been read,
        self._lines: list[range | Indices] = []  # and the lines of its rows.

    @classmethod
    def open(
        cls,
        source: str | Iterator[Frame],
        options: ReadOptions,
        on_note: Callable[[str], None] | None = None,
    ) -> "FileTable":
        """From an argument, or from what `table_frames` made of one."""
        frames = table_frames(source, options) if isinstance(source, str) else source
        table = cls(InputTable(frames), on_note)
        if options.row_labels:
            table.index = {0, *table.index}
        return table

    def sample(self, column: int) -> list[str]:
        return self.first.sample(column)

    def opening_text(self, column: int) -> list[str]:
        return self.text(self.first.labels(column))

    def opening_numbers(self, column: int) -> Array:
        numbers = np.asarray(self.as_numbers(self.first.cells(column)))
        return np.extract(np.isfinite(numbers), numbers)

    def as_numbers(self, cells: Sequence[str]) -> Sequence[float]:
        return self.file.heading.notation.numbers(cells)

    def is_quoted(self, column: int) -> bool:
        return self.first.is_quoted(column)

    def batches(
        self, numeric: Sequence[int], others: Sequence[int], words: Collection[str], size: float
    ) -> Iterator[RowBatch]:
        def read(frame: Frame) -> ReadFrame:
            values = self._numbers(frame, numeric)
            cells = {column: frame.labels(column) for column in others}
            batch = RowBatch(values, cells, _count_words(frame, numeric, values, words))
            return ReadFrame(frame, batch, frame.consecutive or frame.places())

        self._refuse_mixed_marks(numeric)
        held: list[RowBatch] = []
        rows = cells = 0
        with tracked("rows", None) as advance:
            for frame, batch, lines in ordered_map(read, self.file.frames(), None):
                if not len(lines):
                    continue
                held.append(batch)
                self._starts.append(rows)
                self._lines.append(lines)
                self.last, rows, cells = frame, rows + len(lines), cells + batch.values.size
                limits.check(self.name, "values", cells, limits.DATASET_CELLS)
                advance(len(lines))
                if cells >= size:
                    yield RowBatch.joined(held)
                    held, cells = [], 0
        if held:
            yield RowBatch.joined(held)

    def last_cell(self, column: int) -> str:
        return self.last.labels(column)[-1].strip()

    def factor(self, cells: Sequence[str]) -> Factor:
        level = {c: None if c.strip().lower() in NO_VALUE else clean_label(c) for c in set(cells)}
        return as_factor(np.array(list(map(level.get, cells)), object))

    def text(self, cells: Sequence[str]) -> list[str]:
        stripped = list(map(str.strip, cells))
        joined = "".join(stripped)
        return stripped if joined.isascii() and "'" not in joined else list(map(clean_label, cells))

    def where(self, row: int) -> str:
        frame = bisect_right(self._starts, row) - 1
        if frame < 0 or row - self._starts[frame] >= len(self._lines[frame]):
            return f"data row {row + 1}"
        return f"{self.file.heading.unit} {self._lines[frame][row - self._starts[frame]]}"

    def note(self, remark: str) -> None:
        if self.on_note:
            self.on_note(remark)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Report a fault in the data under the file's name, and at its line."""
        try:
            yield
        except DataError as fault:
            place = "" if fault.index is None else f", {self.where(fault.index)}"
            raise InputError(f"{self.name}{place}: {fault.reason}") from None

    def _numbers(self, frame: Frame, columns: Sequence[int]) -> Array:
        try:
            return frame.block(columns, allow_missing=True)
        except InputError as fault:
            blamed = [
                c for c in columns if f", column {self.headings[c] or c + 1}:" in fault.reason
            ]
            if not blamed or ANOTHER_TABLE in fault.reason:
                raise
            raise InputError(fault.reason + self.way_out(blamed[0])) from None

    def _refuse_mixed_marks(self, columns: Sequence[int]) -> None:
        """Beside 18.87, a cell such as 3,7 is more likely a list of two numbers than 3.7."""
        notation = self.file.heading.notation
        other = "," if notation.decimal == "." else "."
        has_marks = (self.head > np.floor(self.head)).any()
        if notation.settled or not has_marks or self.first.array is not None:
            return
        strict = Notation(notation.decimal, settled=True)
        for line, cells in self.first.first_records:
            for column in (column for column in columns if other in cells[column]):
                if notation.numeral(cell := cells[column]) and not strict.numeral(cell):
                    raise InputError(
                        f"{self.file.heading.place(line)}, column {self.names[column]}: "
                        f"{quoted(cell)} has another decimal mark than the rest of the file; "
                        f"correct it{self.way_out(column)}"
                    )


def table_frames(source: str, options: ReadOptions, may_be_vector: bool = False) -> Iterator[Frame]:
    """The library blanks and counts the codes that are numbers, so the reader must not."""
    reading = options._replace(na=",".join(word_codes(options.na)) or None)
    return read_argument(source, reading, Purpose(table=not may_be_vector))


def _kind_of(sample: Sequence[str]) -> Kind:
    """Text among mostly numbers is a fault to report, not a reason to drop the column."""
    if not sample:
        return Kind.EMPTY
    numbers = sum(is_number(cell.strip("()-")) or cell == UNSTORED for cell in sample)
    return Kind.NUMBERS if 2 * numbers >= len(sample) else Kind.TEXT


def _count_words(
    frame: Frame, columns: Sequence[int], values: Array, words: Collection[str]
) -> Counter[tuple[int, str]]:
    """How often each code for a missing value occurs in each column that has gaps."""
    codes = {word for word in words if not is_missing(word)}
    counts: Counter[tuple[int, str]] = Counter()
    for place in np.flatnonzero(np.isnan(values).any(axis=0)).tolist() if codes else ():
        cells = map(str.strip, frame.labels(columns[place]))
        counts.update((columns[place], cell) for cell in cells if cell in codes)
    return counts
