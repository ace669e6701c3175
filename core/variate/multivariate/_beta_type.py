"""What the matrix beta and the matrix F share: each compares two independent Wishart matrices.

Both split the identity into parts U and I - U, in the ratio of the two matrices. Divide each part
by its mean to get B1 and B2. With the deviance d(B) = tr B - p - log|B|, both log densities are

    normaliser - df1/2 d(B1) - df2/2 d(B2) - (p + 1)/2 (a log determinant),

which is the usual density with its large terms paired off, since df1 tr B1 + df2 tr B2 is constant.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate._multigamma import expected_log_ratio, log_normaliser
from variate.multivariate._scores import f_scores, sums_after, t_scores
from variate.multivariate.base import MatrixLaw
from variate.multivariate.construction import Edge
from variate.scale import MOST_DF, Labels, positive_number


class BetaType(MatrixLaw):
    """A law made from two independent Wishart matrices, with `df1` and `df2`."""

    df1: float
    df2: float

    def _define_with(
        self, dim: int, labels: Labels, df1: object, df2: object, **attributes: object
    ) -> None:
        dfs = {
            "df1": positive_number("df1", df1, MOST_DF),
            "df2": positive_number("df2", df2, MOST_DF),
        }
        for name, df in dfs.items():
            if df <= dim - 1:
                raise InputError(f"{name} must exceed p - 1 = {dim - 1}, not {df:.15g}")
        least = min(dfs.values()) - (dim - 1)
        self._define(dim, labels, **dfs, least_pivot_df=least, **attributes)

    @property
    def _shares(self) -> tuple[float, float]:
        """The means of U and of I - U, as multiples of the identity."""
        return self.df1 / (self.df1 + self.df2), self.df2 / (self.df1 + self.df2)

    @cached_property
    def _normaliser(self) -> float:
        first, second, both = (log_normaliser(df, self.dim) for df in self._dfs)
        return first + second - both

    @property
    def _dfs(self) -> tuple[float, float, float]:
        return self.df1, self.df2, self.df1 + self.df2

    def _combined(self, first: Array, second: Array, logdet: Array) -> Array:
        """The log density, from the two deviances. It is -inf where either is not finite."""
        deviance = self.df1 / 2 * first + self.df2 / 2 * second
        density = self._normaliser - deviance - (self.dim + 1) / 2 * logdet
        return np.where(np.isfinite(deviance), density, -np.inf)

    def _expected_log_ratios(self) -> tuple[float, float]:
        """E log|B1| and E log|B2|. Their negatives are the mean deviances."""
        first, second, both = (expected_log_ratio(df, self.dim) for df in self._dfs)
        return first - both, second - both

    def _entropy(self, logdet: float) -> float:
        """From the mean of the density's log determinant."""
        first, second = self._expected_log_ratios()
        return -float(self._combined(np.array(-first), np.array(-second), np.array(logdet)))

    def _beta_scores(self, first: Array, second: Array, second_dfs: Any) -> Array:
        """The normal scores of two triangular factors which, side by side, have orthonormal rows.

        In a basis of what the earlier rows leave free, row k is k normals and two chis, on df1 - k
        and `second_dfs[k]`, over their length. So its scores depend on no later row.
        """
        count, dim = len(first), self.dim
        free = np.zeros((count, dim + 1, 2 * dim))
        scores = []
        for k in range(dim):
            basis = free[:, : k + 2]
            basis[:, k:] = 0
            basis[:, k, k] = basis[:, k + 1, dim + k] = 1
            row = (basis @ np.hstack([first[:, k], second[:, k]])[:, :, None])[:, :, 0]
            squares, dfs = row**2, self.df1 + second_dfs[k] - 1 - np.arange(k)
            scores.append(t_scores(row[:, :k], sums_after(squares)[:, :k], dfs))
            scores.append(
                f_scores(squares[:, [k]], squares[:, [k + 1]], self.df1 - k, second_dfs[k])
            )
            # A reflection turns the row into the last vector of the basis, which is then dropped.
            row[:, -1] += 1
            basis -= row[:, :, None] * (row[:, None, :] @ basis) / row[:, -1:, None]
        inside = (first[:, -1, -1] > 0) & (second[:, -1, -1] > 0)
        return np.where(inside[:, None], np.hstack(scores), np.nan)

    def _pivot_errors(self, relative: float) -> Array:
        """What rounding adds to each pivot of W1. The first is an entry, and keeps its digits."""
        return np.where(np.arange(self.dim) > 0, relative * self.df1, 0.0)

    def _beta_edges(self, lower: Array, upper: float, second_dfs: Any) -> Iterator[Edge]:
        """The last two of each row's `_beta_scores`, given the errors of the two parts' pivots."""
        for row, (error, second_df) in enumerate(zip(lower, second_dfs, strict=True)):
            diagonal, both = row * (row + 3) // 2, self.df1 - row + second_df
            if row:
                yield Edge(diagonal - 1, (both, both), (error, error), 0.5)
            yield Edge(diagonal, (self.df1 - row, second_df), (error, upper), 1.0)
