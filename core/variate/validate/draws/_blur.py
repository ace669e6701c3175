"""Blur: the error that rounding a draw's entries causes in its whitened variables."""

from typing import NamedTuple

import numpy as np

from variate._support import triangular
from variate._support.arrays import Array
from variate.scale import Scale
from variate.validate.draws._rounding import FULL_PRECISION, Rounding

NEGLIGIBLE = 1e-9  # No feasible number of draws could detect a finer blur than this.


class Claim(NamedTuple):
    """The law that the draws are said to have."""

    df: float
    scale: Scale
    inverse: bool

    @property
    def pivot_dfs(self) -> Array:
        falling = self.df - np.arange(self.scale.dim, dtype=float)
        return falling[::-1].copy() if self.inverse else falling


class Blur:
    def __init__(self, claim: Claim, rounding: Rounding) -> None:
        self.claim, self.rounding = claim, rounding
        df, scale, inverse = claim
        self._variances = scale.matrix.diagonal()
        # The size of a draw, relative to the scale.
        self._size = 1 / (df + scale.dim) if inverse else df + 2
        with np.errstate(over="ignore", invalid="ignore"):
            self._whitener = triangular.invert_lower(scale.factor)
            fixed = rounding.absolute / self._variances / self._size
            rounded = np.maximum(rounding.relative, fixed)
            # The usual relative error in the variance of each whitened variable.
            self._relative = (self._whitener * np.sqrt(self._variances)) ** 2 @ rounded
        self.matters = not self._relative.max() < NEGLIGIBLE
        # Rounding that matters is dithered, which leaves only the spacing of the doubles.
        lattice = FULL_PRECISION if self.matters else self._relative[:2].max()
        self.resolution = float(2 * lattice * np.sqrt(df + 1))
        self.first_error = float(
            (claim.pivot_dfs[0] if inverse else self._size) * self._relative[0]
        )

    def pivot_errors(self, stack: Array, pivots: Array) -> Array:
        """A forecast of each pivot's rounding error, from the rows above it alone."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self._inverse_errors(stack) if self.claim.inverse else self._errors(pivots)

    def variance_range(self, stack: Array) -> tuple[Array, float]:
        """Bounds, of shape (2, n, p), on a chi-square for each whitened variance, and its df.

        The variance is linear in the entries, so the bounds hold however singular a draw is.
        """
        df, scale, inverse = self.claim
        with np.errstate(all="ignore"):
            variances = np.einsum("nij,ij->ni", self._whitener @ stack, self._whitener)
            errors = self.rounding.bound(stack.diagonal(axis1=1, axis2=2))
            reach = (np.sqrt(errors) @ np.abs(self._whitener.T)) ** 2
            least, most = np.fmax(variances - reach, 0), np.fmin(variances + reach, np.inf).clip(0)
            if inverse:
                return 1 / np.array([most, least]), df - (scale.dim - 1)
        return np.array([least, most]), df

    def _errors(self, pivots: Array) -> Array:
        """A row's own error, plus the relative errors of the pivots above it."""
        errors = np.empty(pivots.shape)
        inherited = np.zeros(len(pivots))
        for row, own in enumerate(self._size * self._relative):
            errors[:, row] = own + inherited
            inherited += errors[:, row] / np.maximum(pivots[:, row], errors[:, row])
        return errors

    def _inverse_errors(self, stack: Array) -> Array:
        """The errors for an inverse Wishart, where one large variance blurs all later pivots."""
        dfs = self.claim.pivot_dfs
        above = np.zeros(stack.shape[:2])
        above[:, 1:] = (stack.diagonal(axis1=1, axis2=2) / self._variances)[:, :-1]
        growth = 1 + above.cumsum(axis=1) + dfs * np.maximum.accumulate(above, axis=1)
        return np.asarray(dfs * np.maximum.accumulate(self._relative) * growth)
