"""The cells of a matrix or vector, apart from their labels, and their conversion to an array."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate_cli.input.cells import Labels, Row
from variate_cli.input.numerals import SAMPLED_CELLS, is_missing, most_digits
from variate_cli.input.source import Heading


class Block(NamedTuple):
    heading: Heading
    rows: Sequence[Row]
    row_labels: Labels = ()
    column_labels: Labels = ()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), max(len(self.column_labels), *(row.width for row in self.rows))

    def texts(self, index: int) -> list[str]:
        """Every cell of a row, with the numbers of its tail in the file's own decimal mark."""
        row, mark = self.rows[index], self.heading.notation.decimal
        return [*row.cells, *(str(value).replace(".", mark) for value in row.tail)]

    def digits(self) -> tuple[int, float]:
        rows = self.rows[:: len(self.rows) // 20 + 1]
        samples = (islice(filter(None, row.cells), SAMPLED_CELLS // len(rows)) for row in rows)
        return self.heading.digits or most_digits(chain(*samples), self.heading.notation)

    def rectangle(self, allow_infinite: bool = False) -> Array:
        self._check_widths()
        values = self._numbers()
        self._refuse(np.isnan(values) if allow_infinite else ~np.isfinite(values))
        return values

    def square(self) -> tuple[Array, bool]:
        """The matrix, and whether only one triangle was given, from which the other is filled."""
        rows, columns = self.shape
        if not rows == columns == len(self.column_labels or self.rows):
            if [row.width for row in self.rows] != list(range(1, rows + 1)):
                self._check_widths()
            size = f"{counted(rows, 'row')} and {counted(columns, 'column')}"
            remedy = self._why_not_square()
            raise InputError(
                f"{self.heading.name} has {size}, but the matrix must be square{remedy}"
            )
        if (absent := ~np.isfinite(values := self._numbers())).any():
            below = np.tri(rows, k=-1, dtype=bool)
            for half in (below.T, below):
                if absent[half].all() and self._is_left_out(upper=half is not below):
                    self._refuse(absent & ~half)
                    return np.where(half, values.T, values), True
            self._check_widths()
            self._refuse(absent)
        return values, False

    def _numbers(self) -> Array:
        values = np.full(self.shape, np.nan)
        for target, row in zip(values, self.rows, strict=True):
            start = next((i for i, cell in enumerate(row.cells) if cell), len(row.cells))
            target[start : len(row.cells)] = self.heading.notation.numbers(row.cells[start:])
            target[len(row.cells) : row.width] = row.tail
        return values

    def _is_left_out(self, upper: bool) -> bool:
        """Whether one half is blank, or all NA. A lone NA in a 2×2 is more likely a fault."""
        halves = (row.cells[i + 1 :] if upper else row.cells[:i] for i, row in enumerate(self.rows))
        cells = set(chain.from_iterable(halves)) - {""}
        lone = cells and len(self.rows) == 2
        return all(map(is_missing, cells)) and not (lone or self.heading.digits)

    def _check_widths(self) -> None:
        """Every row must be as wide as the labels or, without them, as most rows are."""
        widths = [row.width for row in self.rows]
        expected = len(self.column_labels) or Counter(sorted(widths)[::-1]).most_common()[0][0]
        for index, width in enumerate(widths):
            if width != expected:
                found = counted(width, "value")
                raise InputError(f"{self._place(index)}: {found} found, {expected} expected")

    def _why_not_square(self) -> str:
        rows, columns = self.shape
        shorter, longer = sorted((self.column_labels, self.row_labels), key=len)
        known = set(map(folded, shorter))
        lone = [label for label in longer if folded(label) not in known]
        if shorter and len(lone) == abs(columns - rows) > 0:
            verb = "has" if len(lone) == 1 else "have"
            return f"; {listed(lone)} {verb} no {'row' if columns > rows else 'column'}"
        if rows == columns + 1 and not self.column_labels:
            return "; if the first row holds labels, use --header"
        if columns == rows + 1 and not self.row_labels:
            return "; if the first column holds labels, use --row-labels"
        if self.heading.purpose.streamed:
            return '; if each row is a draw, name the columns "W[1,1]","W[1,2]",…'
        return "; if these are observations, variate cov estimates their matrix" * (rows > columns)

    def _refuse(self, faults: "np.typing.NDArray[np.bool]") -> None:
        if faults.any():
            index, column = divmod(int(faults.argmax()), faults.shape[1])
            problem = self.heading.notation.complaint("".join(self.texts(index)[column:][:1]))
            label = self.column_labels[column] if self.column_labels else column + 1
            raise InputError(f"{self._place(index)}, column {label}: {problem}")

    def _place(self, index: int) -> str:
        label = f" ({self.row_labels[index]})" if self.row_labels else ""
        return self.heading.place(self.rows[index].number) + label


def array_block(heading: Heading, values: Array) -> Block:
    rows = [Row(number, [], row.data) for number, row in enumerate(values, 1)]
    heading = heading._replace(unit="row", digits=heading.digits or (17, np.inf))
    return Block(heading, rows, (), tuple(heading.columns))
