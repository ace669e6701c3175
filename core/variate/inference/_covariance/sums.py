"""What a covariance needs to know of complete rows, in memory that does not grow with them."""

from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array

ROWS_FOR_ORIGIN = 32


class RowSums(NamedTuple):
    """Sums over the rows of powers of y = row - origin.

    The origin lies near the mean, so that the sums keep their digits however far the data are from
    zero. The third and fourth powers serve Ledoit and Wolf's estimate alone.
    """

    size: int
    origin: Array
    totals: Array  # Σ y
    products: Array  # Σ y y'
    third: Array | None = None  # Σ |y|² y
    fourth: float = 0.0  # Σ |y|⁴

    @classmethod
    def of(cls, rows: Array, fourth_powers: bool = False) -> "RowSums":
        size, width = rows.shape
        origin = np.zeros(width)
        if size:
            # Measured from the first row, the origin of a constant column is exact.
            origin = rows[0] + (rows[:: 1 + size // ROWS_FOR_ORIGIN] - rows[0]).mean(axis=0)
        centred = rows - origin
        sums = cls(size, origin, np.ones(size) @ centred, centred.T @ centred)
        if not fourth_powers:
            return sums
        lengths = np.einsum("ij,ij->i", centred, centred)
        return sums._replace(third=lengths @ centred, fourth=float(lengths @ lengths))

    @property
    def mean(self) -> Array:
        return self.origin + self.totals / self.size

    def scatter(self) -> Array:
        """The sum of the outer products of the rows about their mean."""
        root = self.totals / np.sqrt(self.size)
        scatter = np.outer(-root, root)
        scatter += self.products
        return scatter

    def about(self, origin: Array) -> "RowSums":
        """The same rows, measured from another origin."""
        return self.shifted(self.origin - origin)._replace(origin=origin)

    def shifted(self, shift: Array) -> "RowSums":
        """The sums of y + shift, by the binomial theorem."""
        size, origin, totals, products, third, fourth = self
        if third is not None:
            square, pulled, trace = shift @ shift, products @ shift, products.trace()
            lengths = trace + 2 * totals @ shift + size * square  # Σ |y + shift|²
            fourth += 4 * shift @ (third + pulled) + square * (2 * lengths - size * square)
            third = third + 2 * pulled + square * totals + lengths * shift
        cross = np.outer(totals + size / 2 * shift, shift)
        cross = cross + cross.T
        cross += products
        return RowSums(size, origin - shift, totals + size * shift, cross, third, fourth)

    def plus(self, other: "RowSums") -> "RowSums":
        """The sums of both sets of rows."""
        if not (self.size and other.size):
            return self if self.size else other
        other = other.about(self.origin)
        return RowSums(
            self.size + other.size,
            self.origin,
            self.totals + other.totals,
            self.products + other.products,
            None if self.third is None or other.third is None else self.third + other.third,
            self.fourth + other.fourth,
        )

    def without(self, rows: Array) -> "RowSums":
        """The sums that are left when some of the rows are taken out."""
        centred = rows - self.origin
        totals, products = self.totals - centred.sum(axis=0), self.products - centred.T @ centred
        return RowSums(self.size - len(rows), self.origin, totals, products)
