"""Which entries of a draw are written, in what order, and under what names."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import numpy.typing as npt

from variate._support.arrays import Array
from variate._support.triangular import packed_positions
from variate_cli.output.numbers import CSV, SLOT, Layout, Spelling, record_pattern, row_pattern
from variate_cli.output.results import Sample, axis_names
from variate_cli.output.text import csv_line

Converted = TypeVar("Converted")


class Entries:
    """The entries of a sample's draws that are written. They are numbered row by row."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.shape = sample.draws.shape
        self.is_complex = sample.draws.dtype is complex
        self.size = math.prod(self.shape)
        self.written = self._lower() if sample.triangle else np.arange(self.size)

    def blocks(self, convert: Callable[[Array], Converted]) -> Iterator[Converted]:
        return self.sample.draws.map(convert, self.sample.threads)

    def select(self, block: Array, entries: npt.NDArray[np.intp]) -> Array:
        return np.take(block.reshape(len(block), self.size), entries, axis=1)

    def columns(self, block: Array) -> Array:
        """The block as a table of real numbers, under the names in `csv_header`."""
        return self.select(block, self.written).view(float)

    def csv_header(self) -> bytes:
        """Such as "W[1,1]","W[1,2]",… Built a row at a time, since there may be millions."""
        name = self.sample.name
        if not self.shape:
            return csv_line([name])
        labels = axis_names(self.sample.labels, self.shape[-1])
        if not name:  # A data table.
            return csv_line(labels)
        ends = [label.replace('"', '""') for label in labels]
        starts = [f"{end}," for end in ends] if self.shape[1:] else [""]
        rows = (
            self._cells(start, ends[: row + 1] if self.sample.triangle else ends)
            for row, start in enumerate(starts)
        )
        return f"{','.join(rows)}\n".encode(errors="replace")

    def _cells(self, start: str, ends: Sequence[str]) -> str:
        """The names of one row of a draw."""
        if self.is_complex:
            return ",".join(f'"Re[{start}{end}]","Im[{start}{end}]"' for end in ends)
        opening = f'"{self.sample.name}[{start}'
        return opening + f']",{opening}'.join(ends) + ']"'

    def table_encoder(self, mark: bytes) -> Callable[[Array], memoryview]:
        """A function from a block of draws to the lines below `csv_header`."""
        if not self.is_complex:
            return self.encoder(row_pattern(len(self.written), mark), CSV)
        layout = Layout(row_pattern(2 * len(self.written), mark), CSV)
        return lambda block: layout.render(self.columns(block))

    def line_pattern(self) -> bytes:
        """A draw as a line of JSON. A row of a data table is an object, which keeps its names."""
        if self.sample.name:
            return self.nested_pattern() + b"\n"
        return record_pattern(self.sample.labels or ())

    def nested_pattern(self) -> bytes:
        """The pattern of a draw as nested lists. In a triangle, row k has k entries."""
        if len(self.shape) < 2:
            return _listed([SLOT] * self.size) if self.shape else SLOT
        rows, columns = self.shape
        lengths = range(1, rows + 1) if self.sample.triangle else [columns] * rows
        return _listed([_listed([SLOT] * length) for length in lengths])

    def encoder(self, pattern: bytes, spelling: Spelling) -> Callable[[Array], memoryview]:
        """A function from a block of draws to text. Mirror entries are formatted only once."""
        if not (self.sample.symmetric or self.sample.triangle):
            return Layout(pattern, spelling).render
        distinct = self._lower()
        layout = Layout(pattern, spelling, packed_positions(self.shape[0]).take(self.written))
        return lambda block: layout.render(self.select(block, distinct))

    def _lower(self) -> npt.NDArray[np.intp]:
        return np.flatnonzero(np.tri(self.shape[0], dtype=bool))


def _listed(items: list[bytes]) -> bytes:
    return b"[%b]" % b",".join(items)
