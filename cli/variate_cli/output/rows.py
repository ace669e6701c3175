"""The rows of an input table, copied out as they came, with results beside them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import orjson

from variate._support.arrays import Array
from variate_cli.input.frame import Frame
from variate_cli.input.numerals import value_of
from variate_cli.output.numbers import CSV, JSON, SLOT, Layout, Spelling, array_text, row_pattern
from variate_cli.output.text import FORMULA_STARTS, csv_field, distinct_names

JSON_NUMBER = r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?"
# Matches just after a + or - that starts a cell, unless the rest of that cell is a plain number.
AFTER_SIGN = rb'(?<![^,\n"].)(?![0-9.]++(?:[eE][+-]?[0-9]++)?"?[,\n])'


class ExtendedRows:
    """A frame's rows. Columns that were `used` as numbers get decimal points."""

    def __init__(self, frame: Frame, used: Sequence[int], results: Sequence[Array]) -> None:
        self.frame = frame
        self.used = used
        self.results = results
        self.width = len(frame.heading.columns)

    def __len__(self) -> int:
        return len(self.frame)

    def csv(self) -> bytes | memoryview:
        lines = self.frame.plain_csv()
        if lines and (len(self.used) == self.width or not _may_hold_formula(lines)):
            return self._splice(Layout(row_pattern(1 + len(self.results)), CSV), lines)
        columns = [*map(_csv_fields, self._texts()), *self._result_cells(CSV)]
        return "\n".join([*map(",".join, zip(*columns, strict=True)), ""]).encode(errors="replace")

    def jsonl(self, columns: Sequence[str]) -> bytes | memoryview:
        keys = distinct_names(columns)
        members = [_json_string(key).encode() + b": " + SLOT for key in keys]
        if keys == list(columns) and (lines := self.frame.open_jsonl()):
            pattern = b", ".join([SLOT, *members[self.width :]]) + b"}\n"
            return self._splice(Layout(pattern, JSON), lines)
        pattern = b"{%b}\n" % b", ".join(members)
        lines = self.frame.plain_csv()
        if lines and _are_json_numbers(lines[:-1].replace(b"\n", b",")):
            return self._splice(Layout(pattern, JSON), lines.replace(b",", b"\n"))
        copied = (_json_values(cells, i in self.used) for i, cells in enumerate(self._texts()))
        rows = zip(*copied, *self._result_cells(JSON), strict=True)
        template = pattern.replace(b"%", b"%%").replace(SLOT, b"%s").decode()
        return "".join(map(template.__mod__, rows)).encode(errors="replace")

    def columns(self) -> list[Any]:
        frame = self.frame
        numbers = dict(zip(self.used, frame.block(self.used, allow_missing=True).T, strict=True))
        copied = (numbers[i] if i in numbers else frame.stored(i) for i in range(self.width))
        return [*copied, *self.results]

    def _texts(self) -> list[list[str]]:
        frame = self.frame
        return [frame.numerals(i) if i in self.used else frame.cells(i) for i in range(self.width)]

    def _result_cells(self, spelling: Spelling) -> Iterator[list[str]]:
        return (_number_cells(result, spelling) for result in self.results)

    def _splice(self, layout: Layout, pieces: bytes) -> memoryview:
        """The `pieces`, one to a line, fill the layout's first slots, and results the rest."""
        extra = len(self.results)
        results = (array_text(r, layout.spelling)[1:-1].replace(b",", b"\n") for r in self.results)
        widths = [len(layout.columns) - extra, *[1] * extra]
        return layout.fill([memoryview(pieces)[:-1], *results], widths, len(self), b"\n")


def _may_hold_formula(lines: bytes) -> bool:
    """Whether a cell may be a spreadsheet formula. A wrong yes only costs time."""
    if b"=" in lines or b"@" in lines or b"\t" in lines:
        return True
    return any(
        sign in lines and re.search(b"\\" + sign + AFTER_SIGN, lines) for sign in (b"-", b"+")
    )


def _csv_fields(cells: list[str]) -> list[str]:
    text = "\n".join(["", *cells])
    quoted = any(mark in text for mark in ',"\r') or text.count("\n") > len(cells)
    starts = any(start in text and f"\n{start}" in text for start in FORMULA_STARTS)
    if quoted or (starts and not _are_json_numbers(",".join(cells).encode(errors="replace"))):
        return list(map(csv_field, cells))
    return cells


def _json_values(cells: list[str], used: bool) -> list[str]:
    """The cells as JSON: a number if its digits are valid JSON as they stand, or else a string."""
    text = ",".join(cells).encode(errors="replace")
    typed = not used and any(hasattr(cell, "json") for cell in cells)
    if not typed and text.count(b",") < len(cells) and _are_json_numbers(text):
        return cells
    is_number = re.compile(JSON_NUMBER).fullmatch
    if used:
        others = _number_cells(np.array(list(map(value_of, cells))), JSON)
    else:
        others = [_json_string(cell) if cell else "null" for cell in cells]
    return [
        getattr(cell, "json", cell if is_number(cell) else other)
        for cell, other in zip(cells, others, strict=True)
    ]


def _are_json_numbers(text: bytes) -> bool:
    """Whether the text is nothing but JSON numbers between commas."""
    if not text or text.translate(None, b"0123456789.eE+-,"):
        return False
    try:
        orjson.loads(b"[%b]" % text)
    except orjson.JSONDecodeError:
        return False
    return True


def _number_cells(values: Array, spelling: Spelling) -> list[str]:
    return array_text(values, spelling)[1:-1].decode().split(",")[: len(values)]


def _json_string(text: str) -> str:
    return orjson.dumps(text.encode(errors="replace").decode()).decode()
