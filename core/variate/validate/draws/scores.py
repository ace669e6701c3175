"""From draws to scores that are independent standard normals if the draws have the claimed law.

A draw's Bartlett factor holds normals below the diagonal and the roots of chi-squares, the pivots,
on it. Rounding hides some of them, above all the last pivot near df = p - 1. Each hidden variable
is redrawn from its law given what can be seen. Whether a row is hidden depends only on the rows
above it, so the scores keep their joint law.
"""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from variate import ncx2
from variate._kernels.linalg.scoring import to_normal_scores
from variate._random.streams import generator
from variate._support.arrays import Array
from variate.multivariate.standardise import MatrixError, Standardiser, check_sound
from variate.scale import SYMMETRY_TOLERANCE, identity
from variate.validate.draws.blur import Blur, Claim
from variate.validate.draws.rounding import Rounding

Mask = npt.NDArray[np.bool_]

MARGIN = 50  # A variable is visible if its rounding error is this many times below its own size.
ARITHMETIC_ERROR = 1e-12  # What a sampler's own sums may cost a correlation.
LARGEST_ENTRY = 1e50  # Of a factor: as damning as infinity, and its powers stay finite.


class Scores(NamedTuple):
    factors: Array  # With the hidden variables redrawn.
    pivots: Array
    normals: Array
    hidden: float  # The degrees of freedom of those variables, out of df p for each draw.
    blind: bool  # Whether rounding blurs even the first row.
    log_chance: Array  # For each draw, a bound on the chance that another one rounds to it.
    variances: Array | None  # For rounded draws: the least and the most that their scores can be.


class Scorer:
    def __init__(self, claim: Claim, rounding: Rounding) -> None:
        self.claim, self.rounding = claim, rounding
        self._standardise = Standardiser(claim.scale, claim.inverse)
        self._plain = Standardiser(identity(claim.scale.dim), inverse=False)
        self._blur = Blur(claim, rounding, self._standardise.whitener)
        self._dfs = claim.pivot_dfs
        self._widths = np.sqrt(2 * self._dfs)
        self._rng = generator(0)  # Fixed, so that the same draws always get the same verdict.

    def __call__(self, stack: Array, start: int) -> Scores:
        """Raises a MatrixError for a matrix that no rounding of a valid draw could give."""
        factors = self._factors(stack, start)
        pivots = factors.diagonal(axis1=1, axis2=2) ** 2
        # A pivot below its floor is known only to lie there, and it blurs every later row.
        floors = MARGIN * self._blur.pivot_errors(stack, pivots)
        sharp = floors <= np.maximum(self._widths, 1)
        known = np.logical_and.accumulate(sharp & (pivots >= floors), axis=1)
        visible = sharp.copy()
        visible[:, 1:] &= known[:, :-1]

        probabilities = np.array(ncx2.cdf(pivots, self._dfs, 0.0), order="C")
        if not known.all():
            self._redraw_normals(factors, ~visible)
            ceilings = np.where(visible, floors, np.inf)
            probabilities[~known] = self._redraw_pivots(factors, ~known, ceilings)
        to_normal_scores(probabilities.reshape(-1))
        hidden = (~known).sum(axis=0) @ self._dfs + (~visible).sum(axis=0) @ range(len(self._dfs))
        return Scores(
            factors,
            probabilities,
            below_diagonal(factors),
            float(hidden),
            not visible.any(),
            self._log_chance(pivots, floors / MARGIN, known),
            chi_square_scores(*self._blur.variance_range(stack)) if self._blur.matters else None,
        )

    def _factors(self, stack: Array, start: int) -> Array:
        labels = self.claim.scale.labels
        check_sound(stack, start, labels, SYMMETRY_TOLERANCE + 2 * self.rounding.relative)
        smooth = self.rounding.dither(stack, self._rng) if self._blur.matters else stack
        factors = self._standardise(smooth)
        failed = np.flatnonzero(factors[:, -1, -1] == 0)
        for index in failed[self._are_indefinite(stack[failed])][:1]:
            raise MatrixError("a negative eigenvalue that rounding cannot explain", start + index)
        return np.fmin(factors, LARGEST_ENTRY).clip(min=-LARGEST_ENTRY)

    def _are_indefinite(self, stack: Array) -> Mask:
        """Whether each has no factor even with the most that rounding could take given back."""
        dim = self.claim.scale.dim
        variances = stack.diagonal(axis1=1, axis2=2)
        slack = dim * (self.rounding.bound(variances) + ARITHMETIC_ERROR * variances)
        lifted = stack + slack[:, :, None] * np.eye(dim)
        return np.equal(self._plain(lifted)[:, -1, -1], 0)

    def _redraw_normals(self, factors: Array, rows: Mask) -> None:
        normals = rows[:, :, None] & np.tri(len(self._dfs), k=-1, dtype=bool)
        factors[normals] = self._rng.standard_normal(np.count_nonzero(normals))

    def _redraw_pivots(self, factors: Array, pivots: Mask, ceilings: Array) -> Array:
        """Redraw each below its ceiling. Returns their probabilities, which cannot underflow."""
        draw, row = np.nonzero(pivots)
        dfs = self._dfs[row]
        probabilities: Array = self._rng.random(len(dfs)) * ncx2.cdf(ceilings[pivots], dfs, 0.0)
        factors[draw, row, row] = np.sqrt(ncx2.ppf(probabilities, dfs, 0.0))
        return probabilities

    def _log_chance(self, pivots: Array, errors: Array, known: Mask) -> Array:
        # Given the entries before it, the rounding cell of entry [i,j] holds at most a share
        # sqrt(s[i] s[j]) of its law, where s is a pivot's error relative to its own spread.
        shares = np.ones(pivots.shape)
        np.divide(errors, np.minimum(pivots, self._widths), out=shares, where=known & (errors > 0))
        return np.asarray((len(self._dfs) + 1) / 2 * np.log(np.minimum(shares, 1)).sum(axis=1))


def chi_square_scores(values: Array, df: float | Array) -> Array:
    """The standard normal quantiles at the same probabilities."""
    scores = np.array(ncx2.cdf(values, df, 0.0), order="C")
    to_normal_scores(scores.reshape(-1))
    return scores


def below_diagonal(factors: Array) -> Array:
    return factors[:, np.tri(factors.shape[1], k=-1, dtype=bool)]
