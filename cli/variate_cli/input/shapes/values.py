"""Bare numbers, one or several to a line, as a shell pipeline sends them. Needs no NumPy."""

import math
from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from variate.errors import InputError
from variate_cli.input import opened
from variate_cli.input.cells import is_comment
from variate_cli.input.dialect import stated_delimiter
from variate_cli.input.numerals import find_notation, is_infinity, is_number, plain_numbers, quoted
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.source import Lines, open_recorded

HEADERS = ("x", "p")  # The header of our own draws, and what --input calls such a column.


class Values(NamedTuple):
    name: str
    values: "array[float]"
    lines: Sequence[int]


def read_values(path: str, options: ReadOptions) -> Iterator[Values]:
    """Batches of numbers, as they arrive. Infinities are numbers here; NaN is not."""
    opened.record(path)  # At once, although the file is opened only for the first batch.
    return _batches(path, options)


def _batches(path: str, options: ReadOptions) -> Iterator[Values]:
    source, started = open_recorded(path, options, Purpose(streamed=True)), False
    for lines in source.lines():
        if not started and not lines.text.isspace():
            lines, started = _without_header(lines, options), True
        is_plain = "," not in lines.text and options.decimal in (None, ".")
        values = is_plain and plain_numbers(lines.text[:-1].replace("\n", ","), lines.length)
        if values and math.isfinite(sum(values)):
            yield Values(source.name, values, range(lines.first, lines.first + lines.length))
        elif (batch := _cell_by_cell(source.name, lines, options)).values:
            yield batch


def _without_header(lines: Lines, options: ReadOptions) -> Lines:
    text = lines.text.lstrip()
    top = text.partition("\n")[0].strip('" \t').lower()
    has_header = top in HEADERS if options.header is None else options.header
    if options.header_row:
        return lines.since(max(options.header_row + 1, lines.first))
    blank_lines = lines.text.count("\n", 0, -len(text))
    return lines.since(lines.first + blank_lines + 1) if has_header else lines


def _cell_by_cell(name: str, lines: Lines, options: ReadOptions) -> Values:
    notation, values, numbers = find_notation((), options), array("d"), []
    for number, line in lines.numbered():
        place = f"{name}, line {number}"
        for cell in () if is_comment(line) else _split(line, options, place):
            values.append(value := float(notation.numeral(cell) or "nan"))
            numbers.append(number)
            if not (math.isfinite(value) or is_infinity(cell)):
                may_be_header = number == 1 and "," in line
                remedy = "; for a table with a header, use --input -" if may_be_header else ""
                raise InputError(f"{place}: {notation.complaint(cell)}{remedy}")
    return Values(name, values, numbers)


def _split(line: str, options: ReadOptions, place: str) -> list[str]:
    delimiter = stated_delimiter(options)
    words = line.replace(delimiter or ";", " ").replace('"', " ").split()
    if delimiter or options.decimal == ",":
        return words
    for word in words:
        if "," in word[:-1] and not options.decimal and is_number(word.strip(",")):
            remedy = "use --decimal , or --delimiter ,"
            raise InputError(f"{place}: {quoted(word)} may be one number or several; {remedy}")
    return " ".join(words).replace(",", " ").split()
