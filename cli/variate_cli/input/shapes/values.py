"""Bare numbers, one or several to a line, as a shell pipeline sends them. Needs no NumPy."""

import math
from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from variate.errors import InputError
from variate_cli.input.cells import is_comment
from variate_cli.input.dialect import stated_delimiter
from variate_cli.input.numerals import (
    find_notation,
    is_infinity,
    is_number,
    plain_numbers,
    quoted,
)
from variate_cli.input.options import ReadOptions
from variate_cli.input.source import Lines, Purpose, Source, open_source

HEADERS = ("x", "p")  # The header of our own draws, and what --input calls such a column.


class Values(NamedTuple):
    name: str
    values: "array[float]"
    lines: Sequence[int]

    def line(self, index: int) -> int:
        return self.lines[index]


def read_values(source: str, options: ReadOptions) -> Iterator[Values]:
    """Batches of numbers, as they arrive. Infinities are numbers here; NaN is not."""
    opened = open_source(source, options, Purpose(streamed=True))
    started = False
    for lines in opened.lines():
        if not started and lines.text.strip():
            lines, started = _below_header(lines, options), True
        batch = _one_per_line(opened, lines) or _cell_by_cell(opened, lines)
        if batch.values:
            yield batch


def _below_header(lines: Lines, options: ReadOptions) -> Lines:
    blank = lines.text.count("\n", 0, len(lines.text) - len(lines.text.lstrip()))
    first = lines.text.lstrip().partition("\n")[0].strip('" \t').lower()
    named = first in HEADERS if options.header is None else options.header
    return lines.since(lines.first + blank + 1) if named else lines


def _one_per_line(source: Source, lines: Lines) -> Values | None:
    if "," in lines.text or source.options.decimal not in (None, "."):
        return None
    values = plain_numbers(lines.text[:-1].replace("\n", ","), lines.length)
    if values is None or not math.isfinite(sum(values)):
        return None
    return Values(source.name, values, range(lines.first, lines.first + lines.length))


def _cell_by_cell(source: Source, lines: Lines) -> Values:
    notation = find_notation((), source.options)
    values, numbers = array("d"), []
    for number, line in lines.numbered():
        place = f"{source.name}, line {number}"
        for cell in () if is_comment(line) else _split(line, source.options, place):
            value = float(notation.numeral(cell) or "nan")
            if not (math.isfinite(value) or is_infinity(cell)):
                table = "; for a table with a header, use --input -" * (number == 1 and "," in line)
                raise InputError(f"{place}: {notation.complaint(cell)}{table}")
            values.append(value)
            numbers.append(number)
    return Values(source.name, values, numbers)


def _split(line: str, options: ReadOptions, place: str) -> list[str]:
    delimiter = stated_delimiter(options)
    words = line.replace(delimiter or ";", " ").replace('"', " ").split()
    if delimiter or options.decimal == ",":
        return words
    for word in words:
        if "," in word and not options.decimal and is_number(word.strip(",")) and "," in word[:-1]:
            raise InputError(
                f"{place}: {quoted(word)} may be one number or several; "
                "use --decimal , or --delimiter ,"
            )
    return " ".join(words).replace(",", " ").split()
