"""Tables in JSON. Records, in an array or one to a line, are read as they arrive."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.formats.json_frames import as_frame, is_record, parse_document
from variate_cli.input.formats.json_values import array_runs, as_cells, parse_json, parse_json_lines
from variate_cli.input.frame import Frame, Heading, LinesBatch
from variate_cli.input.labels import clean_label
from variate_cli.input.source import Source, count_character
from variate_cli.input.tables.delimited import fit_records
from variate_cli.input.text.cells import Record
from variate_cli.input.text.numerals import Notation, is_text, skeleton

Run = list[tuple[int, Any]]  # Records, each with its number.

OPENING_LINES = 1000
MOST_STRUCK_KEYS = 20  # Each takes a pass over the text.


class JsonLinesBatch(LinesBatch):
    def split(self) -> Sequence[Record]:
        return _records(self.heading, parse_json_lines(self.heading.name, self.lines))

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        # pyarrow takes NaN and Infinity, which must not be copied out, and any depth of nesting.
        lax = any(word[:1] in data and word in data for word in (b"NaN", b"Inf", b"["))
        nested = count_character(self.lines.text, "{") > self.lines.length
        if lax or nested or not self.suits_pyarrow(columns):
            return None
        from variate_cli.input.tables.columnar import json_columns

        return json_columns(data, self.lines.length, self.heading.columns, columns)

    def open_jsonl(self) -> bytes | None:
        opened = self.regular.replace(b"}", b"")
        return opened if len(self.regular) - len(opened) == self.lines.length else None

    def plain_csv(self) -> bytes | None:
        """Records of numbers with all the keys in order are CSV once the keys are struck out."""
        data, keys = self.regular, self.heading.columns
        if len(keys) > MOST_STRUCK_KEYS or not data.isascii():
            return None
        space = b" " * (b'": ' in data[:1000])
        # Each key gives way to a byte of its own, beyond ASCII, so that their order can be checked.
        marks = bytes(range(128, 128 + len(keys)))
        for position, key in enumerate(keys):
            lead = (b"," + space if position else b"{") + json.dumps(key).encode() + b":" + space
            data = data.replace(lead, marks[position : position + 1])
        if skeleton(data) != (marks + b"}\n") * self.lines.length:
            return None
        return data.translate(bytes.maketrans(marks, b"," * len(marks)), marks[:1] + b"}")


def json_batches(source: Source) -> tuple[Heading, Iterator[Frame]]:
    if re.match(r"\[\s*\{", source.opening):
        return _array_batches(source)
    return _line_batches(source) if _has_record_lines(source) else _document_batches(source)


def _has_record_lines(source: Source) -> bool:
    try:
        return is_record(parse_json(source.name, source.first_line()))
    except InputError:
        return False


def _array_batches(source: Source) -> tuple[Heading, Iterator[Frame]]:
    def runs() -> Iterator[Run]:
        count = 1
        for items in array_runs(
            source, "[", "}", lambda t, line, _: parse_json(source.name, t, line)
        ):
            yield list(enumerate(items, count))
            count += len(items)

    rest = runs()
    # Two, because the last record of even a short array comes in a run of its own.
    opening = list(chain.from_iterable(islice(rest, 2)))
    heading = _heading(source.name, opening, "record")
    return heading, (Frame(heading, _records(heading, run)) for run in chain([opening], rest))


def _line_batches(source: Source) -> tuple[Heading, Iterator[Frame]]:
    blocks = (lines for lines in source.lines() if not lines.text.isspace())
    first = next(blocks)
    opening = "".join(f"{line}\n" for line in first.before(first.first + OPENING_LINES))
    heading = _heading(
        source.name, parse_json_lines(source.name, first._replace(text=opening)), "line"
    )
    return heading, (
        JsonLinesBatch(heading, lines, source.size) for lines in chain([first], blocks)
    )


def _heading(name: str, opening: Run, unit: str) -> Heading:
    """The columns are the keys of the opening records."""
    records = (record for _, record in opening if isinstance(record, dict))
    return Heading(name, list(dict.fromkeys(chain.from_iterable(records))), Notation(), unit)


def _records(heading: Heading, run: Run) -> list[Record]:
    name, keys = heading.name, set(heading.columns)
    limits.check_cells(name, len(run) * len(keys))
    for number, record in run:
        if not isinstance(record, dict):
            raise InputError(
                f"{name}, {heading.unit} {number}: an object is needed, as in the first"
            )
        if not keys.issuperset(record):
            raise InputError(
                f"{name}, {heading.unit} {number}: the key '{min(record.keys() - keys)}' is new; "
                "give it in the first record too"
            )
    return [(number, as_cells(name, map(record.get, heading.columns))) for number, record in run]


def _document_batches(source: Source) -> tuple[Heading, Iterator[Frame]]:
    name = source.name
    rows, columns, _ = as_frame(name, parse_document(name, source.text()))
    if not columns and rows and all(map(is_text, rows[0])):
        columns, *rows = rows
    if not (columns or (rows and rows[0])):
        raise InputError(f"{name} is empty")
    names = columns or [str(number + 1) for number in range(len(rows[0]))]
    heading = Heading(name, list(map(clean_label, names)), Notation(), "row")
    return heading, iter([Frame(heading, fit_records(heading, list(enumerate(rows, 1))))])
