"""A table that comes as an iterator of blocks, each a data frame or an array."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import align
from variate.tables._columns import DataError, axis_labels
from variate.tables._factors import Factor, cells_of
from variate.tables._source import OpenTable, RowBatch


class StreamedTable(OpenTable):
    """The first block shows what the columns are. Those of the others are matched by name."""

    block_cells = 2**15

    def __init__(
        self, first: OpenTable, later: Iterator[OpenTable], labels: Sequence[str] | None
    ) -> None:
        self.first = self.last = first
        self.later = later
        self.headings, self.header_rows = first.headings, first.header_rows
        if labels is not None:
            width = len(first.headings) - len(first.index)
            self.headings = [*axis_labels(labels, width), *first.headings[width:]]
        self.index, self.is_plain = first.index, first.is_plain
        self.kinds, self.head = first.kinds, first.head
        self._places = list(range(len(self.headings)))  # Of the columns, in the last block.

    def sample(self, column: int) -> list[str]:
        return self.first.sample(column)

    def opening_text(self, column: int) -> list[str]:
        return self.first.opening_text(column)

    def opening_numbers(self, column: int) -> Array:
        return self.first.opening_numbers(column)

    def is_quoted(self, column: int) -> bool:
        return self.first.is_quoted(column)

    def last_cell(self, column: int) -> str:
        return self.last.last_cell(self._places[column])

    def factor(self, cells: Any) -> Factor:
        return self.first.factor(cells)

    def text(self, cells: Any) -> list[str]:
        return self.first.text(cells)

    def batches(
        self, numeric: Sequence[int], others: Sequence[int], words: Collection[str], size: float
    ) -> Iterator[RowBatch]:
        held: list[RowBatch] = []
        rows = cells = 0
        for table in chain([self.first], self.later):
            self.last, self._places = table, self._aligned(table, rows)
            batch = self._read(numeric, others, words, rows)
            held.append(batch)
            rows, cells = rows + len(batch.values), cells + batch.values.size
            if cells >= size:
                yield RowBatch.joined(held)
                held, cells = [], 0
        if held:
            yield RowBatch.joined(held)

    def _aligned(self, table: OpenTable, start: int) -> list[int]:
        own, wanted = (
            [name for column, name in enumerate(each.names) if column not in each.index]
            for each in (table, self.first)
        )
        if len(own) != len(wanted):
            raise DataError(f"a block has {len(own)} columns, not {len(wanted)}", start)
        return [
            *(align(own, "a later block", wanted, "the first") or range(len(own))),
            *table.index,
        ]

    def _read(
        self, numeric: Sequence[int], others: Sequence[int], words: Collection[str], start: int
    ) -> RowBatch:
        """The last block, with each column under its position in the first."""
        places = self._places
        try:
            (batch,) = self.last.batches(
                [places[c] for c in numeric], [places[c] for c in others], words, np.inf
            )
        except DataError as fault:
            raise fault.at_row(start + (fault.index or 0)) from None
        cells = {column: cells_of(batch.cells[places[column]], "a column") for column in others}
        blanked = {(places.index(place), word): n for (place, word), n in batch.blanked.items()}
        return RowBatch(batch.values.copy(), cells, blanked)  # The caller may refill its array.
