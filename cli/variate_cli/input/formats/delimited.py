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
from variate_cli.input.cells import Commented, Record, Row, has_number, is_prose
from variate_cli.input.dialect import find_dialect, holds_cells, split_line
from variate_cli.input.frame import HEAD_ROWS, Frame, LinesFrame
from variate_cli.input.numerals import is_missing, is_value, plain_numbers, skeleton
from variate_cli.input.source import CHUNK_BYTES, Lines, Source, count_character

MOST_HEAD_CHUNKS = 16  # With rows this long, waiting for more of them would only cost memory.


class UnclosedQuote(InputError):
    """The text ends inside a quoted cell."""


class DelimitedFrame(LinesFrame):
    def rows(self) -> Iterator[Record]:
        numbered, delimiter = self.lines.numbered(), self.heading.delimiter
        for number, line in numbered:
            if len(line) > limits.COLUMNS:
                # An estimate: each quoted name, such as "W[1,2]", is taken to hold one comma.
                cuts = line.count(delimiter) - line.count('"') // 2
                limits.check(self.heading.place(number), "columns", cuts + 1, limits.COLUMNS)
            plain = line[:1].isdigit()
            if not plain and (line.lstrip() + " ").startswith(("# ", "#\t", "##")):
                yield number, Commented(split_line(line, delimiter))
            elif '"' in line and line[0] != "#" and holds_cells(line):
                yield number, self._split_quoted(number, chain([line], (t for _, t in numbered)))
            elif plain or holds_cells(line):
                yield number, split_line(line, delimiter)

    def last_cells(self) -> list[str]:
        text = self.lines.text
        return split_line(text[text.rfind("\n", 0, -1) + 1 : -1], self.heading.delimiter)

    def since(self, number: int) -> Frame:
        return DelimitedFrame(self.heading, self.lines.since(number))

    def ends_in_quotes(self) -> bool:
        try:
            if '"' in self.lines.text and count_character(self.lines.text, '"') % 2:
                list(self.rows())
        except UnclosedQuote:
            return True
        return False

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        heading, count, width = self.heading, self.lines.length, len(self.heading.columns)
        has_uneven_spaces = heading.spaced and (b"\t" in data or b"|" in data or b"  " in data)
        has_comments = b"#" in data and re.search(rb"(?m)^\s*#", data)
        if has_uneven_spaces or has_comments or not heading.delimiter.isascii():
            return None
        if self.suits_pyarrow(columns):
            values: Array | None = self._through_pyarrow(data, columns)
            has_gaps = values is not None and np.isnan(values[:, 0]).any()
            return None if has_gaps and self._may_have_blank_row(data) else values
        is_standard = (heading.delimiter, heading.notation.decimal) == (",", ".")
        if not is_standard or skeleton(data) != (b"," * (width - 1) + b"\n") * count:
            return None
        plain = plain_numbers(self.lines.text[:-1].replace("\n", ","), count * width)
        return None if plain is None else np.asarray(plain).reshape(count, width)[:, columns]

    def _may_have_blank_row(self, data: bytes) -> bool:
        """pyarrow takes such a row for one of missing values, but it is no record at all."""
        blank = rb'\n[-"\s%b]*\n' % re.escape(self.heading.delimiter.encode())
        return self.heading.spaced or bool(re.search(blank, b"\n" + data))

    def labels(self, column: int) -> list[str]:
        fast = self._is_standard() and self.suits_pyarrow([column])
        return (fast and self._through_pyarrow(self.regular, [column], True)) or self.cells(column)

    def is_quoted(self, column: int) -> bool:
        if '"' not in self.lines.text:
            return False
        mark = re.escape(self.heading.delimiter)
        cell = rf' *("(?:[^"]|"")*"|[^{mark}]*)(?:{mark}|$)'
        numbers = {number for number, _ in self.first_records}
        opening = self.lines.text.split("\n", max(numbers, default=0) - self.lines.first + 1)
        lines = (line for n, line in enumerate(opening, self.lines.first) if n in numbers)
        rows = [re.findall(cell, line) for line in lines]
        own = [
            cells[column] for cells in rows if column < len(cells) and not is_missing(cells[column])
        ]
        # Where a program quotes every cell, the quotation marks say nothing.
        has_bare_number = any(is_value(cell) for cells in rows for cell in cells)
        return has_bare_number and bool(own) and all(cell.startswith('"') for cell in own)

    def plain_csv(self) -> bytes | None:
        data, delimiter = self.regular, self.heading.delimiter.encode()
        if not self._is_standard():
            return None
        if delimiter == b",":
            return data if self.heading.notation.decimal == "." else None
        if b'"' in data or (b"," in data and len(self.numeric) < len(self.heading.columns)):
            return None
        return data.translate(bytes.maketrans(b"," + delimiter, b".,"))

    def _is_standard(self) -> bool:
        """We skip a space before a quotation mark, but other readers take both for text."""
        data = self.regular
        return bool(data) and not (b'"' in data and b" " in data and re.search(b'"(?<= ")', data))

    def _through_pyarrow(self, data: bytes, columns: Sequence[int], text: bool = False) -> Any:
        from variate_cli.input.formats import arrow

        table = arrow.read_csv(data, self.heading, columns, text)
        if table is None or table.num_rows != self.lines.length:
            return None
        return table.column(0).to_pylist() if text else arrow.as_array(table)

    def _split_quoted(self, number: int, lines: Iterator[str]) -> list[str]:
        problem = f"{self.heading.place(number)}: a quotation mark is never closed"

        def fed() -> Iterator[str]:
            for line in lines:
                yield (line.expandtabs(1).strip() if self.heading.spaced else line) + "\n"
            raise UnclosedQuote(problem)

        try:
            return next(csv.reader(fed(), delimiter=self.heading.delimiter, skipinitialspace=True))
        except csv.Error:
            raise InputError(f"{problem} within {csv.field_size_limit():,} characters") from None


def read(source: Source) -> Iterator[Frame]:
    """Each frame ends outside quotation marks, and the first holds enough to show the header."""
    heading, held = source.heading._replace(unit="line", keyed=False), Lines(1, "", 0)
    frame = DelimitedFrame(heading, held)
    for lines in source.lines():
        limits.check(source.name, "bytes in the first rows", len(held.text), limits.HELD_BYTES)
        held = held.joined(lines)
        known = heading if heading.delimiter else find_dialect(heading, held.text)
        frame = DelimitedFrame(known, held)
        if not frame.ends_in_quotes() and (heading.delimiter or _shows_header(frame)):
            yield frame
            heading, held = known, Lines(held.first + held.length, "", 0)
    # knitr marks each line that R prints, so the whole file looks like comments.
    if not heading.delimiter and not re.search(r"(?m)^[^#`\n]", held.text):
        text = re.sub(r"(?m)^#[#>] ", "", held.text)
        yield DelimitedFrame(find_dialect(heading, text), held._replace(text=text))
    elif held.length:  # A short file, or a quotation mark that its reader will find unclosed.
        yield frame


def _shows_header(frame: DelimitedFrame) -> bool:
    """Whether enough has arrived to find the header."""
    heading, rows = frame.heading, frame.uncommented_head
    if frame.lines.length <= (heading.options.header_row or 0) <= limits.PREAMBLE_LINES:
        return False
    top = next((row.number for row in rows if has_number(row.cells)), None)
    above = top - 1 if top else frame.lines.length - len(rows)
    limits.check(heading.name, "lines above the data", above, limits.PREAMBLE_LINES)
    cannot_wait = heading.purpose.streamed or len(frame.lines.text) > MOST_HEAD_CHUNKS * CHUNK_BYTES
    return len(rows) >= HEAD_ROWS or (cannot_wait and _has_data_below_names(rows, heading.spaced))


def _has_data_below_names(rows: Sequence[Row], spaced: bool) -> bool:
    """Whether a row of text has a row with a number below it that is at least as wide."""
    header_width = 0
    for row in rows:
        if not has_number(row.cells):
            header_width = row.filled
        elif 0 < header_width <= row.width:
            fits_exactly = header_width == row.filled > 1 and not spaced
            if fits_exactly or not is_prose(row.cells):
                return True
    return False
