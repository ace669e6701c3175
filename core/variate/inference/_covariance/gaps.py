"""Rows with missing values, arranged so that EM has as little as possible to fill in.

The columns are put in order of how many values they have, and a row ends at its last value. Gaps
past that end, such as the years before an asset was listed, never need filling: the likelihood
factors into a regression of each column on those before it, over the rows that reach it (Little
and Rubin 2002, chapter 7). Rows of similar length form a tier, and share their matrices.

Each row starts with a 1, so that the mean is one more coefficient. A normal law is held as its
whitener: the lower triangular W that turns such a row into a 1 and independent standard normals.
The leading block of W is the whitener of the leading columns.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from variate._kernels.gaps.filling import fill_gaps
from variate._support.arrays import Array, Bytes, Indices
from variate.inference._covariance.sums import RowSums

TIER_RATIO = 0.75  # A column starts a new tier if it is reached by under this share of the rows.


class Tier(NamedTuple):
    """The rows that end within the first `len(products)` columns, and past the tier before."""

    products: Array  # Σ row row', over the rows that have no gap within those columns.
    rows: Array  # The others, which hold their latest filling.
    gaps: Bytes

    def expected_products(self, whitener: Array) -> Array:
        """The E step: Σ row row', with the expectation over what is missing."""
        if not len(self.rows):
            return self.products.copy()
        precision = _precision(whitener, len(self.products))
        hidden = _fill(precision, self.gaps, self.rows @ precision, self.rows)
        return np.asarray(self.products + self.rows.T @ self.rows + hidden)


class GappyRows:
    """The columns that vary, as standard scores, in the order `order`."""

    def __init__(self, complete: RowSums, incomplete: Array) -> None:
        self.counts = complete.size + np.count_nonzero(~np.isnan(incomplete), axis=0)
        self.centre, self.deviations = _mean_and_deviation(complete, incomplete, self.counts)
        varying = np.flatnonzero(self.deviations)
        self.order = varying[np.argsort(-self.counts[varying], kind="stable")]
        self.size = complete.size + len(incomplete)
        self.complete_products = self._standard_products(complete)
        self.rows, self.gaps = self._standard_rows(incomplete)
        self.widths = _tier_widths(_lengths(self.gaps), complete.size, 1 + len(self.order))

    @classmethod
    def of(cls, table: Array) -> "GappyRows":
        incomplete = np.isnan(table).any(axis=1)
        return cls(RowSums.of(table[~incomplete]), table[incomplete])

    def tiers(self) -> list[Tier]:
        tiers = []
        for width, members in self._by_tier(self.gaps):
            is_whole = ~self.gaps[members, :width].any(axis=1)
            whole, rest = self.rows[members[is_whole], :width], members[~is_whole]
            products = whole.T @ whole
            if width == self.widths[-1]:
                products += self.complete_products
            tiers.append(Tier(products, self.rows[rest, :width], self.gaps[rest, :width]))
        return tiers

    def in_data_units(self, mean: Array, covariance: Array) -> tuple[Array, Array]:
        """From standard scores to all the caller's columns, the constant ones included."""
        order, deviations = self.order, self.deviations[self.order]
        full_mean, full = self.centre.copy(), np.zeros((len(self.centre),) * 2)
        full_mean[order] += deviations * mean
        full[np.ix_(order, order)] = covariance * np.outer(deviations, deviations)
        return full_mean, full

    def standard_weights(self, weights: Array) -> Array:
        """Those that give the same combination of the standard scores, apart from its mean."""
        return np.asarray((weights * self.deviations)[self.order])

    def combination(
        self, table: Array, weights: Array, whitener: Array, factor: Array
    ) -> tuple[Array, Array]:
        """The mean and variance of row · weights, given the values in each row of `table`.

        `factor` is the inverse of `whitener`.
        """
        rows, gaps = self._standard_rows(table)
        shocks = np.append(weights @ self.centre, self.standard_weights(weights)) @ factor
        means, variances = np.empty((2, len(table)))
        for width, members in self._by_tier(gaps):
            # The columns past the tier are a regression on those within it, plus their own shocks.
            within = shocks[:width] @ whitener[:width, :width]
            precision = _precision(whitener, width)
            pulls = np.zeros((len(members), width))
            _fill(precision, gaps[members, :width], pulls - within, pulls)
            known = rows[members, :width]
            means[members] = known @ within - np.einsum("ij,ij->i", known @ precision, pulls)
            variances[members] = pulls @ within + shocks[width:] @ shocks[width:]
        return means, variances

    def _standard_rows(self, table: Array) -> tuple[Array, Bytes]:
        """The rows, with a leading 1 and zeros in their gaps, and where those gaps are."""
        rows = np.ones((len(table), 1 + len(self.order)))
        scores = (table - self.centre).take(self.order, axis=1)
        np.divide(scores, self.deviations[self.order], out=rows[:, 1:])
        gaps = np.isnan(rows)
        rows[gaps] = 0
        return rows, gaps.view(np.uint8)

    def _standard_products(self, complete: RowSums) -> Array:
        sums = complete.about(self.centre)
        order, deviations = self.order, self.deviations[self.order]
        products = np.full((1 + len(order),) * 2, float(sums.size))
        products[0, 1:] = products[1:, 0] = sums.totals[order] / deviations
        products[1:, 1:] = sums.products[np.ix_(order, order)] / np.outer(deviations, deviations)
        return products

    def _by_tier(self, gaps: Bytes) -> Iterator[tuple[int, Indices]]:
        """Each tier's width and rows. Rows with the same gaps come together."""
        alike = np.lexsort(np.packbits(gaps, axis=1).T)
        lengths = _lengths(gaps)[alike]
        for start, width in pairwise([0, *self.widths]):
            yield width, alike[(start < lengths) & (lengths <= width)]


def _mean_and_deviation(
    complete: RowSums, incomplete: Array, counts: Indices
) -> tuple[Array, Array]:
    """Of each column's own values. Measured from one of them, a constant's deviation is just 0."""
    origin = complete.origin if complete.size else np.nan_to_num(np.fmax.reduce(incomplete))
    offsets = incomplete - origin
    offsets[np.isnan(offsets)] = 0
    counts = counts.clip(1)
    shift = (complete.totals + offsets.sum(axis=0)) / counts
    squares = complete.products.diagonal() + np.einsum("ij,ij->j", offsets, offsets)
    return origin + shift, np.sqrt((squares / counts - shift**2).clip(0))


def _lengths(gaps: Bytes) -> Indices:
    """Of each row, up to its last value."""
    return np.asarray(gaps.shape[1] - gaps[:, ::-1].argmin(axis=1))


def _tier_widths(lengths: Indices, complete: int, width: int) -> list[int]:
    reaching = complete + len(lengths) - np.bincount(lengths, minlength=width + 1).cumsum()
    starts = [1]
    for column, rows in enumerate(reaching[2:width].tolist(), 2):
        if rows < TIER_RATIO * reaching[starts[-1]]:
            starts.append(column)
    return [*starts[1:], width]


def _precision(whitener: Array, width: int) -> Array:
    leading = whitener[:width, :width]
    return np.asarray(leading.T @ leading)


def _fill(precision: Array, gaps: Bytes, scores: Array, rows: Array) -> Array:
    """Run the kernel on `rows`, and give the sum of their conditional covariances."""
    most = int(np.count_nonzero(gaps, axis=1).max(initial=0))
    total = np.zeros_like(precision)
    scratch = np.empty(most + 1, np.int64), np.empty((most + 1, most))
    fill_gaps(precision, gaps, scores, rows, total, *scratch)
    return total + np.tril(total, -1).T
