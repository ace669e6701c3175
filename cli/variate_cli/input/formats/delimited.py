"""Delimited text: CSV, its dialects, and printouts with spaces between their cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Commented, Record, Row, count_numbers, is_prose
from variate_cli.input.dialect import SPACE, find_dialect, holds_cells, split_line
from variate_cli.input.formats.lines import LinesFrame
from variate_cli.input.frame import HEAD_ROWS, Frame, Heading
from variate_cli.input.numerals import plain_numbers, skeleton
from variate_cli.input.source import CHUNK_BYTES, Lines, Source, count_character


class UnclosedQuote(InputError):
    """The text ends inside a quoted cell."""


class DelimitedFrame(LinesFrame):
    def __init__(self, heading: Heading, text: Lines, size: int, delimiter: str) -> None:
        super().__init__(heading, text, size)
        self.delimiter = delimiter

    def rows(self) -> Iterator[Record]:
        numbered, delimiter = self.text.numbered(), self.delimiter
        for number, line in numbered:
            if len(line) > limits.COLUMNS:
                # An estimate: each quoted name, such as "W[1,2]", is taken to hold one comma.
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
        return DelimitedFrame(self.heading, self.text.since(number), self.size, self.delimiter)

    def ends_in_quotes(self) -> bool:
        if '"' not in self.text.text or count_character(self.text.text, '"') % 2 == 0:
            return False
        try:
            list(self.rows())
        except UnclosedQuote:
            return True
        return False

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        count, width = self.text.length, len(self.heading.columns)
        if not self.delimiter.isascii() or (b"#" in data and re.search(rb"(?m)^\s*#", data)):
            return None
        if self.heading.spaced and (b"\t" in data or b"|" in data or b"  " in data):
            return None
        if self.suits_pyarrow(columns):
            values: Array | None = self._arrow_columns(data, columns)
            # A row without a number may be a blank one, which is no record.
            if values is None or not np.isnan(values[:, 0]).any():
                return values
            blank = rb'\n[-"\s%b]*\n' % re.escape(self.delimiter.encode())
            return None if self.heading.spaced or re.search(blank, b"\n" + data) else values
        outline = (b"," * (width - 1) + b"\n") * count
        if self.delimiter != "," or self.heading.notation.decimal != ".":
            return None
        text = self.text.text[:-1].replace("\n", ",") if skeleton(data) == outline else ""
        plain = plain_numbers(text, count * width)
        return None if plain is None else np.asarray(plain).reshape(count, width)[:, columns]

    def labels(self, column: int) -> list[str]:
        if self.regular and self.suits_pyarrow([column]) and not self._pads_quotes():
            cells: list[str] = self._arrow_columns(self.regular, [column], as_text=True)
            return cells
        return self.cells(column)

    def plain_csv(self) -> bytes | None:
        data, delimiter = self.regular, self.delimiter.encode()
        if not data or self._pads_quotes():
            return None
        if delimiter == b",":
            return data if self.heading.notation.decimal == "." else None
        if b'"' in data or (b"," in data and len(self.numeric) < len(self.heading.columns)):
            return None
        return data.translate(bytes.maketrans(b"," + delimiter, b".,"))

    def _pads_quotes(self) -> bool:
        """We skip a space before a quotation mark, but other readers take both for text."""
        data = self.regular
        return b'"' in data and b" " in data and bool(re.search(b'"(?<= ")', data))

    def _arrow_columns(self, data: bytes, columns: Sequence[int], as_text: bool = False) -> Any:
        from variate_cli.input.formats import arrow

        table = arrow.read_csv(data, self.heading, self.delimiter, columns, as_text)
        if table is None or table.num_rows != self.text.length:
            return None
        return table.column(0).to_pylist() if as_text else arrow.as_numbers(table)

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
        held = DelimitedFrame(first.heading, text, source.size, first.delimiter)
        if not held.ends_in_quotes():
            yield held
            held = None
    if held is not None:
        yield held  # Reading this frame reports the line of the unclosed quotation mark.


def _first_frame(source: Source, text: Lines) -> DelimitedFrame:
    limits.check_bytes(source.name, "the first rows", len(text.text))
    delimiter, notation, options = find_dialect(source.name, text.text, source.options)
    heading = Heading(source.name, options, source.purpose, "line", notation)
    return DelimitedFrame(heading._replace(spaced=delimiter == SPACE), text, source.size, delimiter)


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
