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
        if not started and (text := lines.text.lstrip()):
            top, started = text.partition("\n")[0].strip('" \t').lower(), True
            if top in HEADERS if options.header is None else options.header:
                lines = lines.since(lines.first + lines.text.count("\n", 0, -len(text)) + 1)
        plain = "," not in lines.text and options.decimal in (None, ".")
        values = plain and plain_numbers(lines.text[:-1].replace("\n", ","), lines.length)
        if values and math.isfinite(sum(values)):
            yield Values(source.name, values, range(lines.first, lines.first + lines.length))
        elif (batch := _cell_by_cell(source.name, lines, options)).values:
            yield batch


def _cell_by_cell(name: str, lines: Lines, options: ReadOptions) -> Values:
    notation, values, numbers = find_notation((), options), array("d"), []
    for number, line in lines.numbered():
        place = f"{name}, line {number}"
        for cell in () if is_comment(line) else _split(line, options, place):
            values.append(value := float(notation.numeral(cell) or "nan"))
            numbers.append(number)
            if not (math.isfinite(value) or is_infinity(cell)):
                table = "; for a table with a header, use --input -" * (number == 1 and "," in line)
                raise InputError(f"{place}: {notation.complaint(cell)}{table}")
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
