"""The scores of Wishart and inverse Wishart draws, by undoing Bartlett's method.

A draw's Bartlett factor holds normals below the diagonal and, on it, the square roots of
chi-squares, which are called its pivots. Rounding hides some of these variables, above all the last
pivot near df = p - 1. Each hidden one is redrawn from its law given what can be seen. Whether a row
is hidden depends only on the rows above it, so the scores keep their joint law.
"""

import math
from collections.abc import Mapping

import numpy as np
import numpy.typing as npt
from numpy.random import Generator

from variate import ncx2
from variate._support import triangular
from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate._standardise import Standardiser, check_sound, summed_gram
from variate.scale import SYMMETRY_TOLERANCE, entry_name, identity, variable_name
from variate.validate.draws import _causes
from variate.validate.draws._battery import both_tails
from variate.validate.draws._blur import Blur, Claim
from variate.validate.draws._rounding import infer_rounding
from variate.validate.draws._scorer import (
    ARITHMETIC_ERROR,
    EACH,
    LARGEST_SCORE,
    MARGIN,
    Finding,
    Scorer,
    Scores,
    scores_of_chi_squares,
    scores_of_probabilities,
    watched_among,
)

Mask = npt.NDArray[np.bool_]

LARGEST_DF = 1e15  # The most that `ncx2` accepts.
ENOUGH_DIGITS = 6  # With this many, draws are never too coarse: their variances can be tested.
LARGEST_LOG_FAULT = 7  # Draws that miss a thousandfold fault, about exp(7), reveal next to nothing.


class BartlettScorer(Scorer):
    support = "symmetric and positive semidefinite"
    unexplained = (
        "no other df or scale fits much better, so suspect the normal and chi-square variates"
    )

    def __init__(self, claim: Claim, first_draws: Array) -> None:
        df, scale, inverse = self.claim = claim
        if df * scale.dim > LARGEST_DF:
            raise InputError(f"df times p may be at most {LARGEST_DF:g}, not {df * scale.dim:g}")
        self.rounding = infer_rounding(first_draws.diagonal(axis1=1, axis2=2))
        self._standardise = Standardiser(scale, inverse)
        self._blur = Blur(claim, self.rounding)
        self.resolution = self._blur.resolution
        self._dfs = claim.pivot_dfs
        # Unit vectors z, in whitened coordinates, that mix all the variables.
        signs = np.array([np.ones(scale.dim), (-1.0) ** np.arange(scale.dim)])
        self._directions = signs.T / math.sqrt(scale.dim)

        rows, columns = np.tril_indices(scale.dim)
        self.size = len(rows)
        watched = watched_among(np.flatnonzero(rows == columns), np.flatnonzero(rows > columns))
        self._watched = (rows * scale.dim + columns)[watched]
        self._normals = (rows * scale.dim + columns)[rows > columns]
        self.columns = {
            "chi-squares": ["pooled"],
            "normals": ["pooled"],
            EACH: [
                f"{'chi-square' if i == j else 'normal'} {entry_name(i, j, scale.labels)}"
                for i, j in zip(rows[watched].tolist(), columns[watched].tolist(), strict=True)
            ],
            "trace": ["whitened"],
            "z'Wz": ["equal weights", "alternating weights"],
        }

    def __call__(self, stack: Array, rng: Generator) -> Scores:
        df, scale, inverse = self.claim
        factors = self._factors(stack, rng)
        pivots, hidden = self._pivot_scores(stack, factors, rng)
        sums = {"whitened": summed_gram(factors, inverse)}
        if self._blur.matters:
            sums["variances"] = scores_of_chi_squares(*self._blur.variance_range(stack)).sum(axis=1)
        if scale.dim == 1:
            return Scores({EACH: pivots}, hidden, sums)
        entries = factors.reshape(len(stack), -1)
        traces = np.einsum("ij,ij->i", entries, entries)
        images = np.tensordot(factors, self._directions, axes=(2 if inverse else 1, 0))
        entries[:, :: scale.dim + 1] = pivots
        tested = {
            "chi-squares": pivots.reshape(-1, 1),
            "normals": entries.take(self._normals, axis=1).reshape(-1, 1),
            EACH: entries.take(self._watched, axis=1),
            "trace": scores_of_chi_squares(traces, df * scale.dim)[:, None],
            "z'Wz": scores_of_chi_squares(np.einsum("nik,nik->nk", images, images), df),
        }
        return Scores(tested, hidden, sums)

    def _factors(self, stack: Array, rng: Generator) -> Array:
        tolerance = SYMMETRY_TOLERANCE + 2 * self.rounding.relative
        check_sound(stack, 0, self.claim.scale.labels, tolerance)
        factors = self._standardise(
            self.rounding.dither(stack, rng) if self._blur.matters else stack
        )
        failed = np.flatnonzero(factors[:, -1, -1] == 0)
        for index in failed[self._are_indefinite(stack[failed])][:1] if len(failed) else ():
            raise InputError("a negative eigenvalue that rounding cannot explain", int(index))
        return np.fmin(factors, LARGEST_SCORE, out=factors).clip(min=-LARGEST_SCORE, out=factors)

    def _are_indefinite(self, stack: Array) -> Mask:
        """Whether each draw has no Cholesky factor, even with its rounding error added back."""
        dim = self.claim.scale.dim
        variances = stack.diagonal(axis1=1, axis2=2)
        slack = dim * (self.rounding.bound(variances) + ARITHMETIC_ERROR * variances)
        lifted = stack + slack[:, :, None] * np.eye(dim)
        return np.equal(Standardiser(identity(dim), inverse=False)(lifted)[:, -1, -1], 0)

    def _pivot_scores(self, stack: Array, factors: Array, rng: Generator) -> tuple[Array, float]:
        """The pivots' scores, and how many draws' worth is hidden. That is redrawn in `factors`."""
        dfs, dim = self._dfs, len(self._dfs)
        pivots = factors.diagonal(axis1=1, axis2=2) ** 2
        probabilities = np.array(ncx2.cdf(pivots, dfs, 0.0, threads=1))
        # A pivot below its floor is known only to lie there, and it blurs every later row.
        floors = MARGIN * self._blur.pivot_errors(stack, pivots)
        visible = floors <= np.maximum(np.sqrt(2 * dfs), 1)
        known = visible & (pivots >= floors)
        if known.all():
            return scores_of_probabilities(probabilities), 0.0
        known = np.logical_and.accumulate(known, axis=1)
        visible[:, 1:] &= known[:, :-1]

        normals = ~visible[:, :, None] & np.tri(dim, k=-1, dtype=bool)
        factors[normals] = rng.standard_normal(np.count_nonzero(normals))
        draw, row = np.nonzero(~known)
        ceilings = ncx2.cdf(np.where(visible, floors, np.inf)[draw, row], dfs[row], 0.0, threads=1)
        probabilities[draw, row] = redrawn = rng.random(len(row)) * ceilings
        factors[draw, row, row] = np.sqrt(ncx2.ppf(redrawn, dfs[row], 0.0, threads=1))
        hidden_df = dfs[row].sum() + np.count_nonzero(normals)
        return scores_of_probabilities(probabilities), float(hidden_df / (self.claim.df * dim))

    def findings(self, sums: Mapping[str, Array], count: int, testable: bool) -> dict[str, Finding]:
        found = {}
        if testable and self.size > 1 and 1 < count <= LARGEST_DF / self.claim.df:
            found["mean matrix"] = _mean_matrix(sums["whitened"], self.claim.df * count)
        if "variances" in sums:
            found["variances"] = self._variances(sums["variances"], count)
        return found

    def _variances(self, sums: Array, count: int) -> Finding:
        """Test the whitened variances by bounds, which hold even in rows that rounding hides."""
        least, most = sums / count
        at = int(np.maximum(least, -most).argmax())
        doubt = max(0.0, least[at], -most[at])
        name = variable_name(at, self.claim.scale.labels)
        seen = f"{name}, whitened: mean score {least[at]:.3g} to {most[at]:.3g}, for 0"
        return Finding(both_tails(doubt * math.sqrt(count)), seen).allowing_for(len(least))

    def can_test(self, count: int) -> bool:
        return bool(MARGIN * self._blur.first_error <= max(math.sqrt(2 * self._dfs[0]), 1))

    def is_too_coarse(self, count: int, hidden: float) -> bool:
        return self.rounding.digits < ENOUGH_DIGITS and not self.can_test(count)

    def likely_mistake(self, draws: Array, dependent: bool) -> str | None:
        return _causes.likely_mistake(draws, self.claim, dependent)

    def parameter_errors(self, shift: float) -> tuple[float | None, float | None]:
        """The errors in scale and df that shift the score of the trace this far.

        Scaling a gamma(a) variable by exp(t) moves its score by t a / √(a + 1).
        """
        shape = self.claim.df * self.claim.scale.dim / 2
        log_fault = shift * math.sqrt(shape + 1) / shape
        if log_fault > LARGEST_LOG_FAULT:
            return None, None
        return math.expm1(log_fault), math.expm1(log_fault) * self.claim.df


def _mean_matrix(total: Array, df: float) -> Finding:
    """The whitened draws add up to one standard Wishart matrix, whose own scores are tested."""
    dim = len(total)
    seen = f"whitened, it is off by up to {np.abs(total / df - np.eye(dim)).max():.3g}"
    factor = triangular.cholesky(total)
    if factor is None:
        return Finding(0.0, seen)
    pivots = scores_of_chi_squares(factor.diagonal() ** 2, df - np.arange(dim, dtype=float))
    squares = float((pivots**2).sum() + (np.tril(factor, -1) ** 2).sum())
    return Finding(float(ncx2.sf(squares, dim * (dim + 1) / 2, 0.0)), seen)
