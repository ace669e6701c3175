"""Blur: the error that rounding a draw's entries causes in its whitened variables."""

import numpy as np

from variate._support import triangular
from variate._support.arrays import Array
from variate.multivariate.construction import Bartlett
from variate.validate.draws._rounding import FULL_PRECISION, Rounding

NEGLIGIBLE = 1e-9  # No feasible number of draws could detect a finer blur than this.


def pivot_dfs(claim: Bartlett) -> Array:
    """Of the chi-squares in a real Bartlett factor. Those of a complex one have twice as many."""
    falling = claim.df - np.arange(claim.scale.dim, dtype=float)
    return falling[::-1].copy() if claim.inverse else falling


class Blur:
    """Pivots and their errors have a row for each variable, and a column for each draw."""

    def __init__(self, claim: Bartlett, rounding: Rounding) -> None:
        self.claim, self.rounding = claim, rounding
        df, scale, inverse = claim[:3]
        self._variances = scale.variances
        # The size of a draw, relative to the scale.
        self._size = 1 / (df + scale.dim) if inverse else df + 2
        with np.errstate(over="ignore", invalid="ignore"):
            self._whitener = triangular.invert_lower(scale.factor)
            fixed = rounding.absolute / self._variances / self._size
            rounded = np.maximum(rounding.relative, fixed)
            # The usual relative error in the variance of each whitened variable.
            self._relative = np.abs(self._whitener * np.sqrt(self._variances)) ** 2 @ rounded
        self.matters = not self._relative.max() < NEGLIGIBLE
        # Rounding that matters is dithered, which leaves only the spacing of the doubles.
        lattice = FULL_PRECISION if self.matters else self._relative[:2].max()
        self.resolution = float(2 * lattice * np.sqrt(df + 1))
        self.first_error = float(
            (pivot_dfs(claim)[0] if inverse else self._size) * self._relative[0]
        )

    def pivot_errors(self, stack: Array, pivots: Array) -> Array:
        """A forecast of each pivot's rounding error, from the rows above it alone."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self._inverse_errors(stack) if self.claim.inverse else self._errors(pivots)

    def variance_range(self, stack: Array) -> tuple[Array, float]:
        """Bounds, of shape (2, n, p), on a chi-square for each whitened variance, and its df.

        The variance is linear in the entries, so the bounds hold however singular a draw is.
        """
        df, scale, inverse = self.claim[:3]
        with np.errstate(all="ignore"):
            variances = np.einsum("nij,ij->ni", self._whitener @ stack, self._whitener.conj()).real
            errors = self.rounding.bound(stack.diagonal(axis1=1, axis2=2).real)
            reach = (np.sqrt(errors) @ np.abs(self._whitener.T)) ** 2
            least, most = np.fmax(variances - reach, 0), np.fmin(variances + reach, np.inf).clip(0)
            if inverse:
                return 1 / np.array([most, least]), df - (scale.dim - 1)
        return np.array([least, most]), df

    def _errors(self, pivots: Array) -> Array:
        """A row's own error, plus the relative errors of the pivots above it."""
        errors = np.empty(pivots.shape)
        inherited = np.zeros(pivots.shape[1])
        for own, pivot, error in zip(self._size * self._relative, pivots, errors, strict=True):
            error[:] = own + inherited
            inherited += error / np.maximum(pivot, error)
        return errors

    def _inverse_errors(self, stack: Array) -> Array:
        """The errors for an inverse Wishart, where one large variance blurs all later pivots."""
        dfs = pivot_dfs(self.claim)
        errors = np.empty((len(dfs), len(stack)))
        total, largest = np.ones(len(stack)), np.zeros(len(stack))  # Of the variances above.
        for row, own in enumerate(dfs * np.maximum.accumulate(self._relative)):
            errors[row] = own * (total + dfs[row] * largest)
            variance = stack[:, row, row].real / self._variances[row]
            total += variance
            np.maximum(largest, variance, out=largest)
        return errors
