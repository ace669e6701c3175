"""Rows that are kept as unsplit text, so that regular columns of numbers can be read in bulk."""

from collections.abc import Sequence

import numpy as np

from variate._support.arrays import Array
from variate_cli.input.frame import Frame, Heading
from variate_cli.input.source import Lines

LARGE_BYTES = 2**20  # Splitting this much in Python takes as long as importing pyarrow.
COLUMNAR_CELLS = 500  # Splitting this many cells takes as long as pyarrow's setup of a column.


class LinesFrame(Frame):
    def __init__(self, heading: Heading, text: Lines, size: int) -> None:
        """`size` is the number of bytes in the whole file, as far as it is known."""
        super().__init__(heading)
        self.text, self.size = text, size
        self.regular = b""  # The text, once each line is known to be one full row.
        self.numeric: set[int] = set()  # The columns known to hold plain numbers.

    def typed(self, columns: Sequence[int]) -> Array | None:
        data = self.regular or self.text.text.encode(errors="replace")
        values = self.read_in_bulk(data, columns)
        if values is None or np.isinf(values).any():  # Only the cell's text tells inf from 1e999.
            return None
        self.regular = data
        self.consecutive = range(self.text.first, self.text.first + self.text.length)
        self.numeric.update(columns)
        return values

    def suits_pyarrow(self, columns: Sequence[int]) -> bool:
        cells = self.text.length * len(self.heading.columns)
        return self.size > LARGE_BYTES and cells >= COLUMNAR_CELLS * len(columns)

    def read_in_bulk(self, data: bytes, columns: Sequence[int]) -> Array | None:
        """The columns, if every line is a full row with plain numbers in them."""
        raise NotImplementedError
