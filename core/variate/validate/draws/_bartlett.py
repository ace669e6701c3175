"""The scores of Wishart and inverse Wishart draws, by undoing Bartlett's method.

A draw's Bartlett factor holds normals below the diagonal and, on it, the square roots of
chi-squares, which are called its pivots. Rounding hides some of these variables, above all the last
pivot near df = p - 1. Each hidden one is redrawn from its law given what can be seen. Whether a row
is hidden depends only on the rows above it, so the scores keep their joint law.

A complex factor is multiplied by √2. The real and imaginary parts below its diagonal are then
standard normals, and its pivots are chi-squares with twice the df.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from variate import ncx2
from variate._support import triangular
from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate.construction import Bartlett
from variate.multivariate.parts import Standardiser
from variate.scale import entry_name, variable_name
from variate.validate.draws import _causes, _refit
from variate.validate.draws._battery import both_tails
from variate.validate.draws._blur import Blur, pivot_dfs
from variate.validate.draws._possible import check_semidefinite, check_symmetric, semidefinite_words
from variate.validate.draws._score_map import (
    chi_square_map,
    scores_of_chi_squares,
    scores_of_probabilities,
)
from variate.validate.draws._scorer import (
    EACH,
    LARGEST_SCORE,
    MARGIN,
    Finding,
    Opening,
    Scorer,
    Scores,
    row_products,
    watched_among,
)

LARGEST_DF = 1e15  # The most that `ncx2` accepts.
ENOUGH_DIGITS = 6  # With this many, draws are never too coarse: their variances can be tested.
LARGEST_LOG_FAULT = 7  # Draws that miss a thousandfold fault, about exp(7), reveal next to nothing.


class BartlettScorer(Scorer):
    """Its factors have the axes row, column and draw, so that each entry's draws lie together."""

    unexplained = (
        "no other df or scale fits much better, so suspect the normal and chi-square variates"
    )

    def __init__(self, law: Any, claim: Bartlett, opening: Opening) -> None:
        self.law, self.claim, self.rounding = law, claim, opening.rounding
        self.support = semidefinite_words(claim.is_complex)
        dim, self._labels = claim.scale.dim, opening.labels
        self._parts = 2 if claim.is_complex else 1
        df, self._dfs = self._parts * claim.df, self._parts * pivot_dfs(claim)
        if df * dim > LARGEST_DF:
            most = LARGEST_DF / self._parts
            raise InputError(f"df times p may be at most {most:g}, not {claim.df * dim:g}")
        self._standardise = Standardiser(claim.scale, claim.inverse)
        self._blur = Blur(claim, self.rounding)
        self.resolution = self._blur.resolution
        self._score_pivots = chi_square_map(self._dfs, is_long=opening.is_long)
        self._score_forms = chi_square_map(np.array([df * dim, df, df]), is_long=opening.is_long)
        # Unit vectors z, in whitened coordinates, that mix all the variables.
        self._directions = np.array([np.ones(dim), (-1.0) ** np.arange(dim)]) / math.sqrt(dim)
        self._name_scores()

    def _name_scores(self) -> None:
        """The pivots come first among a draw's scores, then the real and the imaginary parts."""
        dim = self.claim.scale.dim
        self._below = rows, columns = np.tril_indices(dim, -1)
        self.size = dim + self._parts * len(rows)
        kinds = np.repeat(np.arange(3), [dim, len(rows), self.size - dim - len(rows)])
        rows, columns = (np.r_[0:dim, np.tile(each, self._parts)] for each in self._below)
        # They are watched row by row, since rounding hides the first rows least.
        order = np.lexsort((columns, rows))
        is_pivot = kinds[order] == 0
        self._watched = order[watched_among(np.flatnonzero(is_pivot), np.flatnonzero(~is_pivot))]
        if len(self._watched) == self.size and dim > 1:
            self.pools = {"chi-squares": is_pivot, "normals": ~is_pivot}
        nouns = ("chi-square", "real part" if self.claim.is_complex else "normal", "imaginary part")
        self.names = {
            "chi-squares": ["pooled"],
            "normals": ["pooled"],
            EACH: [
                f"{nouns[kinds[at]]} {entry_name(rows[at], columns[at], self._labels)}"
                for at in self._watched.tolist()
            ],
            "trace": ["whitened"],
            "z'Wz": ["equal weights", "alternating weights"],
        }

    def __call__(self, stack: Array, rng: Generator) -> Scores:
        dim = self.claim.scale.dim
        factors = self._factors(stack, rng)
        pivots, hidden = self._pivot_scores(stack, factors, rng)
        # The whitened draws are the products of these rows: A Aᴴ, or Aᴴ A for the inverse law.
        rows = (factors.swapaxes(0, 1).conj() if self.claim.inverse else factors).reshape(dim, -1)
        sums = {"whitened": row_products(rows)}
        if self._blur.matters:
            bounds, df = self._blur.variance_range(stack)
            scores = scores_of_chi_squares(self._parts * bounds, self._parts * df)
            sums["variances"] = scores.sum(axis=1)
        if dim == 1:
            return Scores({EACH: pivots}, hidden, sums)
        below = factors[self._below]
        parts = [below.real, below.imag] if self.claim.is_complex else [below]
        scores = np.concatenate([pivots, *parts])
        images = (self._directions @ rows).reshape(2, dim, -1)
        trace = _squared_lengths(factors.reshape(1, dim * dim, -1))
        forms = self._score_forms(np.concatenate([trace, _squared_lengths(images)]))
        tested = {EACH: scores[self._watched], "trace": forms[:1], "z'Wz": forms[1:]}
        if not self.pools:
            pooled = {"chi-squares": pivots.reshape(1, -1), "normals": scores[dim:].reshape(1, -1)}
            tested = pooled | tested
        return Scores(tested, hidden, sums)

    def _factors(self, stack: Array, rng: Generator) -> Array:
        check_symmetric(stack, self.rounding, self._labels)
        dithered = self.rounding.dither(stack, rng) if self._blur.matters else stack
        factors = np.ascontiguousarray(self._standardise(dithered).transpose(1, 2, 0))
        check_semidefinite(stack, self.rounding, np.flatnonzero(factors[-1, -1] == 0))
        numbers = factors.view(float)
        if not np.vdot(numbers, numbers) < LARGEST_SCORE:
            np.fmin(numbers, LARGEST_SCORE, out=numbers).clip(min=-LARGEST_SCORE, out=numbers)
        if self.claim.is_complex:
            factors *= math.sqrt(2)
        return factors

    def _pivot_scores(self, stack: Array, factors: Array, rng: Generator) -> tuple[Array, float]:
        """The pivots' scores, and how many draws' worth is hidden. That is redrawn in `factors`."""
        dfs, dim = self._dfs, len(self._dfs)
        pivots = factors.reshape(dim * dim, -1)[:: dim + 1].real ** 2
        scores = self._score_pivots(pivots)
        # A pivot below its floor is known only to lie there, and it blurs every later row.
        real_units = pivots / 2 if self.claim.is_complex else pivots
        floors = MARGIN * self._parts * self._blur.pivot_errors(stack, real_units)
        visible = floors <= np.maximum(np.sqrt(2 * dfs), 1)[:, None]
        known = visible & (pivots >= floors)
        if known.all():
            return scores, 0.0
        known = np.logical_and.accumulate(known)
        visible[1:] &= known[:-1]

        normals = ~visible[:, None] & np.tri(dim, k=-1, dtype=bool)[:, :, None]
        fresh = rng.standard_normal(self._parts * np.count_nonzero(normals))
        factors[normals] = fresh.view(factors.dtype)
        row, draw = np.nonzero(~known)
        ceilings = ncx2.cdf(np.where(visible, floors, np.inf)[row, draw], dfs[row], 0.0, threads=1)
        redrawn = rng.random(len(row)) * ceilings
        scores[row, draw] = scores_of_probabilities(redrawn)
        factors[row, row, draw] = np.sqrt(ncx2.ppf(redrawn, dfs[row], 0.0, threads=1))
        hidden_df = dfs[row].sum() + len(fresh)
        return scores, float(hidden_df / (self._parts * self.claim.df * dim))

    def findings(self, sums: Mapping[str, Array], count: int, testable: bool) -> dict[str, Finding]:
        found = {}
        if testable and self.size > 1 and 1 < count <= LARGEST_DF / self._dfs.max():
            found["mean matrix"] = _mean_matrix(sums["whitened"], self.claim.df * count)
        if "variances" in sums:
            found["variances"] = self._variances(sums["variances"], count)
        return found

    def _variances(self, sums: Array, count: int) -> Finding:
        """Test the whitened variances by bounds, which hold even in rows that rounding hides."""
        least, most = sums / count
        at = int(np.maximum(least, -most).argmax())
        doubt = max(0.0, least[at], -most[at])
        name = variable_name(at, self._labels)
        seen = f"{name}, whitened: mean score {least[at]:.3g} to {most[at]:.3g}, for 0"
        return Finding(both_tails(doubt * math.sqrt(count)), seen).allowing_for(len(least))

    def can_test(self, count: int) -> bool:
        error = self._parts * self._blur.first_error
        return bool(MARGIN * error <= max(math.sqrt(2 * self._dfs[0]), 1))

    def is_too_coarse(self, count: int, hidden: float) -> bool:
        return self.rounding.digits < ENOUGH_DIGITS and not self.can_test(count)

    def likely_mistake(self, draws: Array, dependent: bool) -> str | None:
        if not self.claim.is_complex:
            return _causes.likely_mistake(draws, self.claim, dependent)
        if self.size > 1 and not draws.imag.any():
            return "these draws are real, but the law is complex"
        doubled = {"scale": 2 * self.claim.scale.matrix}
        halved = {"scale": self.claim.scale.matrix / 2}
        words = "each part of a complex normal seems to have the whole variance, and not half"
        own = {words: halved if self.claim.inverse else doubled}
        return _refit.likely_mistake(draws / 2 + draws.mT.conj() / 2, self.law, dependent, own)

    def parameter_errors(self, shift: float) -> tuple[float | None, float | None]:
        """The errors in scale and df that shift the score of the trace this far.

        Scaling a gamma(a) variable by exp(t) moves its score by t a / √(a + 1).
        """
        shape = self._parts * self.claim.df * self.claim.scale.dim / 2
        log_fault = shift * math.sqrt(shape + 1) / shape
        if log_fault > LARGEST_LOG_FAULT:
            return None, None
        return math.expm1(log_fault), math.expm1(log_fault) * self.claim.df


def _squared_lengths(vectors: Array) -> Array:
    """Along the second of three axes."""
    return np.asarray(np.einsum("kin,kin->kn", vectors, vectors.conj()).real)


def _mean_matrix(total: Array, df: float) -> Finding:
    """The whitened draws add up to one standard Wishart matrix, whose own scores are tested."""
    dim, parts = len(total), 2 if np.iscomplexobj(total) else 1
    seen = f"whitened, it is off by up to {np.abs(total / (parts * df) - np.eye(dim)).max():.3g}"
    if (factor := triangular.cholesky(total)) is None:
        return Finding(0.0, seen)
    pivots = scores_of_chi_squares(factor.diagonal().real ** 2, parts * (df - np.arange(dim)))
    squares = float((pivots**2).sum() + (np.abs(np.tril(factor, -1)) ** 2).sum())
    return Finding(float(ncx2.sf(squares, dim + parts * math.comb(dim, 2), 0.0)), seen)
