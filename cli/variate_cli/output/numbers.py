"""Arrays of numbers as text, in bulk. One kernel finds the digits, and another places them."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from variate._kernels import compiled
from variate._kernels.text.spell import CELL, LONGEST_NUMBER, RUN, spell_numbers
from variate._kernels.text.splice import OVERRUN, splice
from variate._support.arrays import Bytes, Indices
from variate._support.powers_of_ten import powers_of_ten

SLOT = b"\0"  # Marks a number's place in a pattern. JSON escapes it, so no label can hold one.
BULK = 1000  # From this many numbers, the kernel repays its tables.


class Spelling(NamedTuple):
    """How a format writes what is not a finite number."""

    undefined: bytes
    positive: bytes
    negative: bytes


CSV = Spelling(b"", b"inf", b"-inf")
JSON = Spelling(b"null", b'"Infinity"', b'"-Infinity"')


def array_text(array: npt.NDArray[Any], spelling: Spelling) -> bytes:
    """Nested lists, with each number in the shortest form that reads back as itself."""
    import orjson

    text = orjson.dumps(np.ascontiguousarray(array), option=orjson.OPT_SERIALIZE_NUMPY)
    finite = np.isfinite(array)
    if finite.all():
        return text
    others = array[~finite]
    kinds = (others > 0) + 2 * (others < 0)
    return text.replace(b"null", b"%b") % tuple(map(spelling.__getitem__, kinds.tolist()))


def row_pattern(width: int) -> bytes:
    return (SLOT + b",") * (width - 1) + SLOT + b"\n"


def record_pattern(columns: Sequence[str]) -> bytes:
    return b"{%b}\n" % b", ".join(
        json.dumps(name, ensure_ascii=False).encode(errors="replace") + b": " + SLOT
        for name in columns
    )


class Layout:
    """A record's text, with slots for numbers.

    Slot k shows column `columns[k]`, so a number that stands twice is formatted once.
    """

    def __init__(self, pattern: bytes, spelling: Spelling, columns: Any = None) -> None:
        self.pattern = pattern
        self.spelling = spelling
        slots = np.flatnonzero(np.frombuffer(pattern, np.uint8) == SLOT[0])
        self.literal_edges = np.concatenate(([-1], slots, [len(pattern)]))
        self.columns = np.arange(len(slots)) if columns is None else columns
        self.repeats = int(np.bincount(self.columns).max())

    def render(self, *tables: npt.NDArray[Any] | bytes) -> memoryview:
        """One record per row of `tables`, which stand side by side and may differ in type.

        The first may be text instead, with each cell on a line of its own, row after row.
        """
        count = len(tables[-1])
        if count == 0:
            return memoryview(b"")
        room = sum(len(t) if isinstance(t, bytes) else LONGEST_NUMBER * t.size for t in tables)
        source = np.empty(len(self.pattern) + room + 2 * OVERRUN, np.uint8)
        source[: len(self.pattern)] = np.frombuffer(self.pattern, np.uint8)
        edges = [np.array([len(self.pattern)])]
        for table in tables:
            edges.append(self._append(table, source, edges[-1][-1]))
        widths = [len(ends) // count for ends in edges[1:]]
        number_edges = np.concatenate(edges)
        # Column c of row r is cell firsts[c] + r * strides[c] of the text.
        strides = np.repeat(widths, widths)
        before = np.repeat(np.cumsum(widths) - widths, widths)
        firsts = np.arange(len(strides)) + before * (count - 1)
        out = np.empty(
            count * len(self.pattern) + self.repeats * number_edges[-1] + OVERRUN, np.uint8
        )
        used = splice(
            source, self.literal_edges, number_edges, self.columns, firsts, strides, count, out
        )
        return out[:used].data

    def _append(self, table: npt.NDArray[Any] | bytes, source: Bytes, edge: int) -> Indices:
        """Write the table's cells to `source` after `edge`, and give where each of them ends."""
        if not isinstance(table, bytes):
            edges = np.empty(table.size + 1, np.intp)
            edges[0], values = edge, table.ravel()
            fast = table.dtype == float and table.size >= BULK and compiled()
            scratch = np.full((RUN + 2) * CELL, ord("0"), np.uint8)
            if fast and spell_numbers(values, powers_of_ten(), _quads(), scratch, source, edges):
                return edges[1:]
            table = array_text(values, self.spelling)[1:-1].replace(b",", b"\n") + b"\n"
        text = np.frombuffer(table, np.uint8)
        source[edge + 1 : edge + 1 + len(text)] = text
        return np.flatnonzero(text == ord("\n")) + (edge + 1)


@cache
def _quads() -> Bytes:
    """The text 000000010002…9999."""
    return (np.indices((10,) * 4, np.uint8).reshape(4, -1).T + ord("0")).ravel()


class Numbers:
    """A block of rows held as arrays side by side, each a column or a table of columns."""

    def __init__(self, *tables: npt.NDArray[Any]) -> None:
        self.tables = [table if table.ndim == 2 else table[:, None] for table in tables]

    def __len__(self) -> int:
        return len(self.tables[0])

    def csv(self) -> memoryview:
        width = sum(table.shape[1] for table in self.tables)
        return Layout(row_pattern(width), CSV).render(*self.tables)

    def jsonl(self, columns: Sequence[str]) -> memoryview:
        return Layout(record_pattern(columns), JSON).render(*self.tables)

    def columns(self) -> list[npt.NDArray[Any]]:
        return [column for table in self.tables for column in table.T]
