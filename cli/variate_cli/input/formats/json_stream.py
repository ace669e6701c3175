"""JSON that is read as it arrives: records or matrices, in an array or one to a line."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Record
from variate_cli.input.formats import document, json_stack
from variate_cli.input.formats.json_values import array_runs, as_cells, parse_json, parse_json_lines
from variate_cli.input.formats.lines import LinesFrame
from variate_cli.input.frame import Frame, Heading
from variate_cli.input.numerals import skeleton
from variate_cli.input.source import Source

Run = list[tuple[int, Any]]  # Records, each with its number.

DRAWS_KEY = r'"draws"\s*:\s*\['
OPENING_LINES = 1000
MOST_STRUCK_KEYS = 20  # `plain_csv` takes one pass over the text to remove each key.


class JsonLinesFrame(LinesFrame):
    def rows(self) -> Sequence[Record]:
        return _records(self.heading, parse_json_lines(self.heading.name, self.text))

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        # pyarrow takes NaN and Infinity, which must not be copied out, and any depth of nesting.
        lax = any(word[:1] in data and word in data for word in (b"NaN", b"Inf", b"["))
        if lax or not self.suits_pyarrow(columns) or not _is_one_object_a_line(data):
            return None
        from variate_cli.input.formats import arrow

        table = arrow.read_json(data, self.heading.columns, columns)
        return None if table is None else arrow.as_numbers(table)

    def open_jsonl(self) -> bytes | None:
        opened = self.regular.replace(b"}", b"")
        return opened if len(self.regular) - len(opened) == self.text.length else None

    def plain_csv(self) -> bytes | None:
        """Records of numbers with all the keys in order are CSV once the keys are struck out."""
        data, keys = self.regular, self.heading.columns
        if len(keys) > MOST_STRUCK_KEYS or not data.isascii():
            return None
        space = b" " * (b'": ' in data[:1000])
        # Each key is replaced by its own non-ASCII byte, so that their order can be checked.
        marks = bytes(range(128, 128 + len(keys)))
        for position, key in enumerate(keys):
            lead = (b"," + space if position else b"{") + json.dumps(key).encode() + b":" + space
            data = data.replace(lead, marks[position : position + 1])
        if skeleton(data) != (marks + b"}\n") * self.text.length:
            return None
        return data.translate(bytes.maketrans(marks, b"," * len(marks)), marks[:1] + b"}")


def read(source: Source) -> Iterator[Frame]:
    opening = source.peek(r"^[^\[{]|[\]}]")
    if re.match(r"\[\s*\{", opening):
        return _array_of_records(source)
    if re.match(r"\[\s*\[\s*\[", opening):
        return json_stack.read_array(source, "[")
    if opening.startswith("{"):
        line = source.peek(rf"\n|{DRAWS_KEY}").partition("\n")[0]
        if not re.search(DRAWS_KEY, line) and _is_record(source.name, line):
            return _lines_of_records(source)
        # Draws can be streamed only if their labels come before them.
        start = re.match(rf"(?s)(.*?{DRAWS_KEY})\s*\[\s*\[", source.peek(rf"{DRAWS_KEY}[^]]*\]"))
        if start and '"labels"' in start[1]:
            return json_stack.read_array(source, start[1])
    elif source.purpose.streamed and json_stack.is_matrix(source.peek("\n").partition("\n")[0]):
        return json_stack.read_lines(source)
    return document.read(source)


def _is_record(name: str, line: str) -> bool:
    try:
        return document.is_record(parse_json(name, line))
    except InputError:
        return False


def _is_one_object_a_line(data: bytes) -> bool:
    """pyarrow ignores line ends, and some versions crash on a line that is not an object."""
    codes = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(codes == ord("\n"))
    starts = np.concatenate(([0], ends[:-1] + 1))
    closed = (codes[ends - 1] == ord("}")).all()
    return bool(closed) and np.array_equal(np.flatnonzero(codes == ord("{")), starts)


def _array_of_records(source: Source) -> Iterator[Frame]:
    def runs() -> Iterator[Run]:
        count, name = 1, source.name
        for items in array_runs(source, "[", "}", lambda t, line, _: parse_json(name, t, line)):
            yield list(enumerate(items, count))
            count += len(items)

    rest = runs()
    # Take two runs, because even in a short array the last record comes in a run of its own.
    opening = list(chain.from_iterable(islice(rest, 2)))
    heading = _heading(source, opening, "record")
    return (Frame(heading, _records(heading, run)) for run in chain([opening], rest))


def _lines_of_records(source: Source) -> Iterator[Frame]:
    blocks = (lines for lines in source.lines() if not lines.text.isspace())
    first = next(blocks)
    opening = "\n".join(first.text.split("\n", OPENING_LINES)[:-1]) + "\n"
    heading = _heading(source, parse_json_lines(source.name, first._replace(text=opening)), "line")
    return (JsonLinesFrame(heading, lines, source.size) for lines in chain([first], blocks))


def _heading(source: Source, opening: Run, unit: str) -> Heading:
    """The columns are the keys of the opening records."""
    keys = dict.fromkeys(key for _, record in opening if isinstance(record, dict) for key in record)
    return Heading(source.name, source.options, source.purpose, unit, columns=[*keys], keyed=True)


def _records(heading: Heading, run: Run) -> list[Record]:
    name, keys = heading.name, set(heading.columns)
    limits.check_cells(name, len(run) * len(keys))
    for number, record in run:
        if not (isinstance(record, dict) and keys.issuperset(record)):
            place = f"{name}, {heading.unit} {number}"
            if not isinstance(record, dict):
                raise InputError(f"{place}: an object is needed, as in the first")
            new = min(record.keys() - keys)
            raise InputError(f"{place}: the key '{new}' is new; give it in the first record too")
    return [(number, as_cells(name, map(record.get, heading.columns))) for number, record in run]
