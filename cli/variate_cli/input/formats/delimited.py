"""Delimited text: CSV, its dialects, and printouts with spaces between their cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from variate._kernels import compiled
from variate._kernels.text.fields import read_fields
from variate._support.arrays import Array, Indices
from variate._support.powers_of_ten import powers_of_ten
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Commented, Record, Row, count_numbers, is_prose
from variate_cli.input.dialect import SPACE, find_dialect, holds_cells, split_line
from variate_cli.input.frame import HEAD_ROWS, Frame, Heading
from variate_cli.input.source import CHUNK_BYTES, Lines, Source, count_character

BULK_BYTES = 2**15  # From this much text, the kernel repays its table of powers.


class UnclosedQuote(InputError):
    """The text ends inside a quoted cell."""


class DelimitedFrame(Frame):
    """Its rows stay text until their cells are asked for, or until they hold a surprise."""

    numeric: Sequence[int] = ()  # The columns known to hold nothing but plain numbers.

    def __init__(self, heading: Heading, text: Lines, delimiter: str) -> None:
        super().__init__(heading)
        self.text, self.delimiter = text, delimiter

    def rows(self) -> Iterator[Record]:
        numbered, delimiter = self.text.numbered(), self.delimiter
        for number, line in numbered:
            if len(line) > limits.COLUMNS:
                # Roughly: a name such as "W[1,2]" holds a comma of its own.
                cuts = line.count(delimiter) - line.count('"') // 2
                what = f"the number of columns on line {number}"
                limits.check_limit(self.heading.name, what, cuts + 1, limits.COLUMNS)
            if not line[:1].isdigit():
                if not holds_cells(line):
                    continue
                if line.lstrip().startswith(("# ", "#\t", "##")) or line.strip() == "#":
                    yield number, Commented(split_line(line, delimiter))
                    continue
            if '"' in line and line[0] != "#":
                yield number, self._split_quoted(number, chain([line], (t for _, t in numbered)))
            else:
                yield number, split_line(line, delimiter)

    def last_cells(self) -> list[str]:
        text = self.text.text
        return split_line(text[text.rfind("\n", 0, -1) + 1 : -1], self.delimiter)

    def since(self, number: int) -> Frame:
        return DelimitedFrame(self.heading, self.text.since(number), self.delimiter)

    def ends_in_quotes(self) -> bool:
        if '"' not in self.text.text or count_character(self.text.text, '"') % 2 == 0:
            return False
        try:
            list(self.rows())
        except UnclosedQuote:
            return True
        return False

    def __len__(self) -> int:
        regular = self.consecutive or self._fields((), 0) is not None
        return self.text.length if regular else len(self.records)

    def typed(self, columns: Sequence[int]) -> Array | None:
        if (fields := self._fields(columns, ord(self.heading.notation.decimal))) is None:
            return None
        values, places, cells = fields
        values.flat[places], faults = self.converted(cells)
        self.numeric = () if cells else columns
        return None if faults.any() else values

    def labels(self, column: int) -> list[str]:
        if (fields := self._fields([column], 0)) is None:
            return self.cells(column)
        labels = np.full(self.text.length, "", object)
        labels[fields[1]] = fields[2]
        return list(labels)

    def plain_csv(self) -> bytes | None:
        data, delimiter = self.data, self.delimiter.encode()
        # We skip a space before a quotation mark, but other readers take both for text.
        if not self.numeric or (b'"' in data and b" " in data and re.search(b'"(?<= ")', data)):
            return None
        if delimiter == b",":
            return data if self.heading.notation.decimal == "." else None
        if b'"' in data or (b"," in data and len(self.numeric) < len(self.heading.columns)):
            return None
        if self.heading.spaced and re.search(rb"\t|  |\n | \n", b"\n" + data):
            return None
        return data.translate(bytes.maketrans(b"," + delimiter, b".,"))

    @cached_property
    def data(self) -> bytes:
        return self.text.text.encode(errors="replace")

    def _fields(
        self, columns: Sequence[int], point: int
    ) -> tuple[Array, Indices, list[str]] | None:
        """The plain numbers, and the places and text of the other cells, if each line is a row."""
        data, barred = self.data, self.heading.spaced and "|" in self.text.text
        if len(data) < BULK_BYTES or not compiled() or barred or not self.delimiter.isascii():
            return None
        slots = np.full(len(self.heading.columns), -1)
        slots[list(columns)] = range(len(columns))
        if np.count_nonzero(slots >= 0) < len(columns):  # A column is wanted twice.
            return None
        values = np.empty((self.text.length, len(columns)))
        others = np.empty((values.size, 3), np.intp)
        count = read_fields(
            data, ord(self.delimiter), point, slots, powers_of_ten(), values, others
        )
        if count < 0:
            return None
        self.consecutive = range(self.text.first, self.text.first + self.text.length)
        cells = [data[start:stop].decode() for start, stop in others[:count, 1:].tolist()]
        if b'"' in data:
            cells = [split_line(c, self.delimiter)[0] if c[0] == '"' else c for c in cells]
        return values, others[:count, 0], cells

    def _split_quoted(self, number: int, lines: Iterator[str]) -> list[str]:
        problem = f"{self.heading.name}, line {number}: a quotation mark is never closed"

        def fed() -> Iterator[str]:
            for line in lines:
                yield (line.expandtabs(1).strip() if self.delimiter == SPACE else line) + "\n"
            raise UnclosedQuote(problem)

        try:
            return next(csv.reader(fed(), delimiter=self.delimiter, skipinitialspace=True))
        except csv.Error:
            raise InputError(f"{problem} within {csv.field_size_limit():,} characters") from None


def read(source: Source) -> Iterator[Frame]:
    """Each frame ends outside quotation marks, and the first holds enough to show the header."""
    blocks = source.lines()
    first = _first_frame(source, Lines(1, "", 0))
    for block in blocks:
        first = _first_frame(source, first.text.joined(block))
        if not first.ends_in_quotes() and _is_enough(source, first):
            break
    yield first
    held = None
    for block in blocks:
        text = held.text.joined(block) if held is not None else block
        held = DelimitedFrame(first.heading, text, first.delimiter)
        if not held.ends_in_quotes():
            yield held
            held = None
    if held is not None:
        yield held  # Whoever reads it learns where the quotation mark opens.


def _first_frame(source: Source, text: Lines) -> DelimitedFrame:
    limits.check_bytes(source.name, "the first rows", len(text.text))
    delimiter, notation, options = find_dialect(source.name, text.text, source.options)
    heading = Heading(source.name, options, source.purpose, "line", notation)
    return DelimitedFrame(heading._replace(spaced=delimiter == SPACE), text, delimiter)


def _is_enough(source: Source, frame: DelimitedFrame) -> bool:
    rows = [row for row in frame.head if not row.commented]
    hurried = source.purpose.streamed or len(frame.text.text) > 16 * CHUNK_BYTES
    if len(rows) >= HEAD_ROWS or (hurried and _shows_data(rows)):
        return True
    what = "the number of lines above the data"
    limits.check_limit(source.name, what, frame.text.length - len(rows), limits.PREAMBLE_LINES)
    return False


def _shows_data(rows: Sequence[Row]) -> bool:
    """Whether there is a row of text, and below it one as wide with a number."""
    header_width = 0
    for row in rows:
        if not count_numbers(row.cells):
            header_width = row.filled
        elif 0 < header_width <= row.width and not is_prose(row.cells):
            return True
    return False
