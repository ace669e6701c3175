"""A table as it comes: typed and named columns, with nothing yet decided of what they mean."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.tables._choices import to_paste
from variate.tables._factors import Factor

SAMPLED_CELLS = 25  # The kind of a column is judged by so many of its first cells.


class Kind(Enum):
    """How a column is written."""

    NUMBERS = auto()  # Most of its cells are. Any text among them is a fault.
    TEXT = auto()
    DATES = auto()  # Only where they are stored as such. Other dates are text or numbers.
    EMPTY = auto()  # So far.


class RowBatch(NamedTuple):
    """Consecutive rows of some columns."""

    values: Array  # The columns read as numbers, with NaN for a missing value.
    cells: Mapping[int, Any]  # The others, each as `OpenTable.factor` and `OpenTable.text` take it.
    blanked: Mapping[tuple[int, str], int]  # How often a word stood for a gap in a column.

    @classmethod
    def joined(cls, batches: Sequence["RowBatch"]) -> "RowBatch":
        """Batches that follow one another, and whose cells are lists, as one."""
        if len(batches) == 1:
            return batches[0]
        cells = {
            column: list(chain.from_iterable(batch.cells[column] for batch in batches))
            for column in batches[0].cells
        }
        blanked: Counter[tuple[int, str]] = Counter()
        for batch in batches:
            blanked.update(batch.blanked)
        return cls(np.concatenate([batch.values for batch in batches]), cells, blanked)


class OpenTable(ABC):
    """The base of a data frame's columns, and of a file that the command has opened.

    Columns are known by their positions. The rows can be read only once.
    """

    name = "the table"
    headings: Sequence[str]  # As they are written. One may be empty.
    header_rows: Sequence[Sequence[str]] = ()  # Those of a header that has several.
    index: Collection[int] = ()  # Columns that are known to label the rows.
    is_plain = False  # An array, say: its maker has already chosen the columns.
    block_cells = math.inf  # The size of a batch, for work that need not hold all the rows.
    optional: Collection[int] = ()  # The columns that are read although nobody named them.
    kinds: Sequence[Kind]
    head: Array  # The first rows as numbers, with NaN for any other cell.

    @property
    def names(self) -> list[str]:
        """What each column is called in options and messages."""
        return [name or f"column {place + 1}" for place, name in enumerate(self.headings)]

    @abstractmethod
    def sample(self, column: int) -> list[str]:
        """The first cells that hold something, as text."""

    @abstractmethod
    def opening_text(self, column: int) -> list[str]:
        """The cells of the rows that are at hand before the table is read: some thousands."""

    @abstractmethod
    def opening_numbers(self, column: int) -> Array:
        """The numbers among those cells."""

    @abstractmethod
    def is_quoted(self, column: int) -> bool:
        """Whether its numbers were stored as text."""

    @abstractmethod
    def batches(
        self, numeric: Sequence[int], others: Sequence[int], words: Collection[str], size: float
    ) -> Iterator[RowBatch]:
        """The rows, with at least `size` numbers to a batch. Each of `words` is a missing value."""

    @abstractmethod
    def last_cell(self, column: int) -> str:
        """That of the last row, once all the batches have been read."""

    @abstractmethod
    def factor(self, cells: Any) -> Factor:
        """A column of a batch, as categories."""

    @abstractmethod
    def text(self, cells: Any) -> list[str]:
        """A column of a batch, as text. An empty cell is the empty text."""

    def as_numbers(self, cells: Sequence[str]) -> Sequence[float]:
        """Cells of `text` as numbers, with NaN for any that is none."""
        return list(map(number_or_nan, cells))

    def way_out(self, column: int) -> str:
        """The end of a message about a cell that is no number."""
        advice = f"; {to_paste('exclude', [self.names[column]])} leaves the column out"
        return advice if column in self.optional else ""

    def where(self, row: int) -> str:
        """What a message calls a row that has been read."""
        return f"row {row + 1}"

    def note(self, remark: str) -> None:  # noqa: B027 (only the command has a place for notes)
        """Hear of something that was done to the data, as soon as it is done."""


def number_or_nan(cell: Any) -> float:
    try:
        return float("nan" if "_" in cell else cell) if isinstance(cell, str) else float(cell)
    except (TypeError, ValueError, OverflowError):
        return float("nan")
