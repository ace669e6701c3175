"""Arrays of numbers as text, in bulk. orjson finds the digits; a kernel puts them in place."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import orjson

from variate._kernels.text.splice import OVERRUN, splice

SLOT = b"\0"  # Marks a number's place in a pattern. JSON escapes it, so no label can hold one.


class Spelling(NamedTuple):
    """How a format writes what is not a finite real number."""

    undefined: bytes
    positive: bytes
    negative: bytes
    quote: bytes  # What stands on each side of a complex number.


CSV = Spelling(b"", b"inf", b"-inf", b"")
JSON = Spelling(b"null", b'"Infinity"', b'"-Infinity"', b'"')


def array_text(array: npt.NDArray[Any], spelling: Spelling) -> bytes:
    """Nested lists, with each number in the shortest form that reads back as itself."""
    if array.dtype.kind == "c":
        return _complex_text(array, spelling.quote)
    text = orjson.dumps(np.ascontiguousarray(array), option=orjson.OPT_SERIALIZE_NUMPY)
    finite = np.isfinite(array)
    if finite.all():
        return text
    others = array[~finite]
    kinds = np.select([others > 0, others < 0], [1, 2], 0)  # Positions in a `Spelling`.
    return text.replace(b"null", b"%b") % tuple(map(spelling.__getitem__, kinds.tolist()))


def _complex_text(array: npt.NDArray[Any], quote: bytes) -> bytes:
    """Nested lists of cells such as 1.5-2.0j."""
    parts = np.ascontiguousarray(array).view(float).reshape(-1, 2)
    layout = Layout(quote + SLOT + b"+" + SLOT + b"j" + quote + b",", Spelling(b"nan", *CSV[1:]))
    cells = bytes(layout.render(parts))[:-1].replace(b"+-", b"-")
    if array.ndim == 1:
        return b"[%b]" % cells
    outline = orjson.dumps(np.zeros(array.shape, np.uint8), option=orjson.OPT_SERIALIZE_NUMPY)
    return outline.replace(b"0", b"%b") % tuple(cells.split(b","))


def row_pattern(width: int, mark: bytes = b",") -> bytes:
    return (SLOT + mark) * (width - 1) + SLOT + b"\n"


def record_pattern(columns: Sequence[str]) -> bytes:
    return b"{%b}\n" % b", ".join(orjson.dumps(name) + b": " + SLOT for name in columns)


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

    def render(self, *tables: npt.NDArray[Any]) -> memoryview:
        """One record per row of `tables`, which stand side by side and may differ in type."""
        count = len(tables[0])
        if count == 0:
            return memoryview(b"")
        texts = [memoryview(array_text(table.ravel(), self.spelling))[1:-1] for table in tables]
        return self.fill(texts, [table.size // count for table in tables], count, b",")

    def fill(
        self, texts: Sequence[bytes | memoryview], widths: Sequence[int], count: int, mark: bytes
    ) -> memoryview:
        """`count` records. Each text holds `count` rows of its width, with `mark` between cells."""
        source = np.frombuffer(mark.join([self.pattern, *texts, bytes(OVERRUN)]), np.uint8)
        number_edges = np.flatnonzero(source[len(self.pattern) :] == mark[0])
        number_edges += len(self.pattern)
        # Column c of row r is cell firsts[c] + r * strides[c] of the text.
        strides = np.repeat(widths, widths)
        before = np.repeat(np.cumsum(widths) - widths, widths)
        firsts = np.arange(len(strides)) + before * (count - 1)
        out = np.empty(count * len(self.pattern) + self.repeats * len(source), np.uint8)
        used = splice(
            source, self.literal_edges, number_edges, self.columns, firsts, strides, count, out
        )
        return out[:used].data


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
