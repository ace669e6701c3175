"""The cells of a matrix or vector, apart from their labels, and their conversion to an array."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate_cli.input.cells import Labels, Row
from variate_cli.input.numerals import SAMPLED_CELLS, is_missing, most_digits
from variate_cli.input.source import Heading

SAMPLED_ROWS = 20  # The cells that show how many digits were printed are spread over these.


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
        rows = self.rows[:: len(self.rows) // SAMPLED_ROWS + 1]
        samples = (islice(filter(None, row.cells), SAMPLED_CELLS // len(rows)) for row in rows)
        return self.heading.digits or most_digits(chain(*samples), self.heading.notation)

    def rectangle(self, allow_infinite: bool = False, allow_missing: bool = False) -> Array:
        self._check_widths()
        values = self._numbers()
        faults = np.isnan(values) if allow_infinite else ~np.isfinite(values)
        for row, column in np.argwhere(faults).tolist() if allow_missing else ():
            faults[row, column] = not is_missing(self.texts(row)[column])
        self._refuse(faults)
        return values

    def square(self) -> tuple[Array, bool]:
        """The matrix, and whether only one triangle was given, from which the other is filled."""
        self._check_square()
        values = self._numbers()
        absent = ~np.isfinite(values)
        if absent.any():
            below = np.tri(len(values), k=-1, dtype=bool)
            for half in (below.T, below):
                if absent[half].all() and self._is_left_out(upper=half is not below):
                    self._refuse(absent & ~half)
                    filling = 0 if self.heading.purpose.factors else values.T.conj()
                    return np.where(half, filling, values), True
            self._check_widths()
            self._refuse(absent)
        return values, False

    def _numbers(self) -> Array:
        """NaN where a cell has no number. The array is complex if any cell is."""
        values: Any = np.full(self.shape, np.nan)
        for index, row in enumerate(self.rows):
            start = next((i for i, cell in enumerate(row.cells) if cell), len(row.cells))
            numbers = self.heading.notation.entries(row.cells[start:])
            is_complex = isinstance(numbers, list) or np.iscomplexobj(row.tail[:1])
            if is_complex and values.dtype == float:
                values = values.astype(complex)
            values[index, start : len(row.cells)] = numbers
            values[index, len(row.cells) : row.width] = row.tail
        return np.asarray(values)

    def _is_left_out(self, upper: bool) -> bool:
        """Whether one half is blank, or all NA."""
        halves = (row.cells[i + 1 :] if upper else row.cells[:i] for i, row in enumerate(self.rows))
        spelled = set(chain.from_iterable(halves)) - {""}
        is_lone_gap = bool(spelled) and len(self.rows) == 2  # More likely a fault than a triangle.
        is_stored_array = self.heading.digits is not None
        return all(map(is_missing, spelled)) and not (is_lone_gap or is_stored_array)

    def _check_square(self) -> None:
        rows, columns = self.shape
        if rows == columns == len(self.column_labels or self.rows):
            return
        is_triangle = [row.width for row in self.rows] == list(range(1, rows + 1))
        if not is_triangle:
            self._check_widths()
        size = f"{counted(rows, 'row')} and {counted(columns, 'column')}"
        remedy = self._why_not_square()
        raise InputError(f"{self.heading.name} has {size}, but the matrix must be square{remedy}")

    def _check_widths(self) -> None:
        """Every row must be as wide as the labels or, without them, as most rows are."""
        widths = [row.width for row in self.rows]
        ((usual, _),) = Counter(sorted(widths, reverse=True)).most_common(1)
        expected = len(self.column_labels) or usual
        for index, width in enumerate(widths):
            if width != expected:
                found = f"{counted(width, 'value')} found, {expected} expected"
                raise InputError(f"{self._place(index)}: {found}{self._why_ragged(widths)}")

    def _why_ragged(self, widths: list[int]) -> str:
        """Mplus and LISREL take rows of means and of sds above a triangle of correlations."""
        dim = widths[-1]
        above = len(widths) - dim
        if above in (1, 2) and dim > 1 and widths == [dim] * above + list(range(1, dim + 1)):
            return (
                "; a triangle stands below what may be its means or standard deviations, "
                "so give the covariance matrix alone"
            )
        return ""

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
        if rows > columns:
            return "; if these are observations, variate cov estimates their matrix"
        return ""

    def _refuse(self, faults: "np.typing.NDArray[np.bool]") -> None:
        if faults.any():
            index, column = divmod(int(faults.argmax()), faults.shape[1])
            cells = self.texts(index)
            problem = self.heading.notation.complaint(cells[column] if column < len(cells) else "")
            label = self.column_labels[column] if self.column_labels else column + 1
            raise InputError(f"{self._place(index)}, column {label}: {problem}")

    def _place(self, index: int) -> str:
        label = f" ({self.row_labels[index]})" if self.row_labels else ""
        return self.heading.place(self.rows[index].number) + label


def array_block(heading: Heading, values: Any) -> Block:
    rows = [Row(number, [], row) for number, row in enumerate(values, 1)]
    heading = heading._replace(unit="row", digits=heading.digits or (17, np.inf))
    return Block(heading, rows, (), tuple(heading.columns))


def real_unless_allowed(heading: Heading, values: Array) -> Array:
    """The values, which may be complex only if the command expects that."""
    if heading.purpose.complex or not np.iscomplexobj(values):
        return values
    if values.imag.any():
        raise InputError(f"{heading.name} holds complex numbers, but only real ones will do here")
    return np.ascontiguousarray(values.real)
