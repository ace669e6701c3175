"""JSON that is read as it arrives: records or matrices, in an array or one to a line."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Record
from variate_cli.input.formats import document
from variate_cli.input.formats.json_matrices import in_bulk, matrix_frames
from variate_cli.input.formats.json_values import array_runs, as_cells, parse_json, parse_json_lines
from variate_cli.input.frame import Frame, LinesFrame
from variate_cli.input.numerals import skeleton
from variate_cli.input.source import Heading, Source

Run = list[tuple[int, Any]]  # Records, each with its number.

DRAWS_KEY = r'"draws"\s*:\s*\['
OPENING_LINES = 1000
MOST_STRUCK_KEYS = 20  # `plain_csv` takes one pass over the text to remove each key.


class JsonLinesFrame(LinesFrame):
    def rows(self) -> Sequence[Record]:
        return _records(self.heading, parse_json_lines(self.heading.name, self.lines))

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        # pyarrow takes NaN and Infinity, which must not be copied out, and any depth of nesting.
        lax = any(word[:1] in data and word in data for word in (b"NaN", b"Inf", b"["))
        if lax or not self.suits_pyarrow(columns):
            return None
        from variate_cli.input.formats import arrow

        return arrow.read_json(data, self.heading.columns, columns)

    def open_jsonl(self) -> bytes | None:
        opened = self.regular.replace(b"}", b"")
        return opened if len(self.regular) - len(opened) == self.lines.length else None

    def plain_csv(self) -> bytes | None:
        """Records of numbers with all the keys in order are CSV once the keys are struck out."""
        data, keys = self.regular, self.heading.columns
        if len(keys) > MOST_STRUCK_KEYS or not data.isascii():
            return None
        # Each key is replaced by its own non-ASCII byte, so that their order can be checked.
        marks = bytes(range(128, 128 + len(keys)))
        space = b" " if b'": ' in data[:1000] else b""
        for position, key in enumerate(keys):
            lead = (b"," + space if position else b"{") + json.dumps(key).encode() + b":" + space
            data = data.replace(lead, marks[position : position + 1])
        if skeleton(data) != (marks + b"}\n") * self.lines.length:
            return None
        return data.translate(bytes.maketrans(marks, b"," * len(marks)), marks[:1] + b"}")


def read(source: Source) -> Iterator[Frame]:
    opening, purpose = source.peek(r"^[^\[{]|[\]}]"), source.heading.purpose
    if re.match(r"\[\s*\{", opening):
        return _array_of_records(source)
    if re.match(r"\[\s*\[\s*\[", opening):
        return _array_of_matrices(source, "[", None)
    if opening.startswith("{"):
        line = source.peek(rf"\n|{DRAWS_KEY}").partition("\n")[0]
        with suppress(InputError):  # The first line of a document is seldom JSON by itself.
            if not re.search(DRAWS_KEY, line) and document.is_record(parse_json(source.name, line)):
                return _lines_of_records(source)
        # Draws can be streamed only if their labels come before them.
        start = re.match(rf"(?s)(.*?{DRAWS_KEY})\s*\[\s*\[", source.peek(rf"{DRAWS_KEY}[^]]*\]"))
        if start and '"labels"' in start[1]:
            labels = parse_json(source.name, start[1] + "]}").get("labels")
            return _array_of_matrices(source, start[1], labels)
    draws = purpose.square and purpose.streamed and re.match(r"\[\s*\[", opening)
    if draws and _is_square_matrix(source.peek("\n").partition("\n")[0]):
        return _lines_of_matrices(source)
    return document.read(source)


def _is_square_matrix(line: str) -> bool:
    """Whether the line is a whole matrix or its triangle, and not a row or a table."""
    # Complex entries are strings, and so are infinities. Any of those stands for a number here.
    return in_bulk(re.sub(r'"[-+.\de]+j"|"-?Infinity"|null|NaN', "0", line)) is not None


def _array_of_matrices(source: Source, prefix: str, labels: Any) -> Iterator[Frame]:
    names = as_cells(source.name, labels if isinstance(labels, list) else ())
    heading = source.heading._replace(unit="draw", columns=list(map(str, names)))
    read_in_bulk = partial(in_bulk, are_factors=heading.purpose.factors)
    for first, items in array_runs(source, prefix, r"\]\s*\]", read_in_bulk):
        yield from matrix_frames(heading, items, range(first, first + len(items)))


def _lines_of_matrices(source: Source) -> Iterator[Frame]:
    heading = source.heading._replace(unit="line")
    for lines in source.lines():
        block = in_bulk(lines.text[:-1].replace("\n", ","), heading.purpose.factors)
        if block is not None and len(block) == lines.length:
            yield from matrix_frames(heading, block, [lines.first])
        else:
            for number, item in parse_json_lines(source.name, lines):
                yield from matrix_frames(heading, [item], [number])


def _array_of_records(source: Source) -> Iterator[Frame]:
    runs = (list(enumerate(items, first)) for first, items in array_runs(source, "[", "}"))
    # Take two runs, because even in a short array the last record comes in a run of its own.
    opening = list(chain.from_iterable(islice(runs, 2)))
    heading = _keyed(source, opening, "record")
    return (Frame(heading, _records(heading, run)) for run in chain([opening], runs))


def _lines_of_records(source: Source) -> Iterator[Frame]:
    blocks = (lines for lines in source.lines() if not lines.text.isspace())
    first = next(blocks)
    opening = "\n".join(first.text.split("\n", OPENING_LINES)[:-1]) + "\n"
    heading = _keyed(source, parse_json_lines(source.name, first._replace(text=opening)), "line")
    yield from (JsonLinesFrame(heading, lines) for lines in chain([first], blocks))


def _keyed(source: Source, opening: Run, unit: str) -> Heading:
    """The columns are the keys of the opening records."""
    keys = dict.fromkeys(key for _, record in opening if isinstance(record, dict) for key in record)
    return source.heading._replace(unit=unit, columns=list(keys))


def _records(heading: Heading, run: Run) -> list[Record]:
    name, keys = heading.name, set(heading.columns)
    limits.check(name, "cells", len(run) * len(keys), limits.HELD_CELLS)
    for number, record in run:
        if not isinstance(record, dict):
            raise InputError(f"{heading.place(number)}: an object is needed, as in the first")
        if not keys.issuperset(record):
            problem = f"the key '{min(record.keys() - keys)}' is new"
            raise InputError(f"{heading.place(number)}: {problem}; give it in the first record too")
    return [(number, as_cells(name, map(record.get, heading.columns))) for number, record in run]
