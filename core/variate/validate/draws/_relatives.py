"""The scores of a law that undoes its own construction, through its `normal_scores`."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from variate._random.streams import generator
from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate.construction import Construction
from variate.validate.draws import _possible, _refit
from variate.validate.draws._edges import Edges
from variate.validate.draws._rounding import FULL_PRECISION
from variate.validate.draws._score_map import chi_square_map
from variate.validate.draws._scorer import (
    ARITHMETIC_ERROR,
    EACH,
    LARGEST_SCORE,
    PROBED_SCORES,
    Opening,
    Scorer,
    Scores,
    blur_is_harmless,
    usual_blur,
    watched_among,
)

OUTSIDE = "outside the support, by more than rounding can explain"
LATTICE_BLURS = 20  # Scores that are not dithered lie on a lattice up to this many blurs apart.


class LawScorer(Scorer):
    """What is shared by the scorers that know a law only by its public methods."""

    unexplained = "no change to one parameter fits much better, so suspect the construction itself"

    def __init__(self, law: Any, construction: Construction, opening: Opening) -> None:
        self.law, self.construction = law, construction
        self.rounding, self.labels = opening.rounding, opening.labels
        self.of_matrices = len(law.shape) == 2
        usual = _possible.semidefinite_words(is_complex=False) if self.of_matrices else "finite"
        self.support = construction.support or usual

    def likely_mistake(self, draws: Array, dependent: bool) -> str | None:
        own = self.construction.mistakes
        return _refit.likely_mistake(self.tidied(draws), self.law, dependent, own)

    def check_entries(self, stack: Array) -> None:
        if not self.of_matrices:
            _possible.check_finite_rows(stack, self.labels)
            return
        _possible.check_symmetric(stack, self.rounding, self.labels)
        if self.law.of_correlations:
            _possible.check_unit_diagonal(stack, self.rounding, self.labels)

    def tidied(self, stack: Array) -> Array:
        """Exactly symmetric, with the exact diagonal of a correlation matrix."""
        if not self.of_matrices:
            return stack
        tidy = stack / 2 + stack.mT / 2
        if self.law.of_correlations:
            tidy.reshape(len(stack), -1)[:, :: self.law.dim + 1] = 1
        return tidy

    def moved_inwards(self, stack: Array) -> Array:
        """The matrices, moved away from the edges of the support as far as rounding could have."""
        sizes = np.abs(stack.diagonal(axis1=1, axis2=2))
        slack = 2 * self.law.dim * (self.rounding.bound(sizes) + ARITHMETIC_ERROR * sizes)
        lifted = stack + slack[:, :, None] * np.eye(self.law.dim)
        most = slack.max(axis=1)[:, None, None]
        if self.law.of_correlations:
            return self.tidied(lifted / (1 + most))
        return np.asarray(lifted / (1 + 2 * most / self.construction.largest_eigenvalue))


class RelativeScorer(LawScorer):
    def __init__(self, law: Any, construction: Construction, opening: Opening) -> None:
        super().__init__(law, construction, opening)
        names = law.score_names
        self.size = len(names)
        if not names:
            raise InputError("every 1 x 1 correlation matrix is 1, so there is nothing to test")
        self._watched = watched_among(np.arange(self.size))
        self.names = {
            "scores": ["pooled"],
            EACH: [f"score of {names[at]}" for at in self._watched],
            "whole draws": ["sum of squares", "sum"],
        }
        self._score_lengths = chi_square_map(np.array([float(self.size)]), is_long=opening.is_long)
        errors = self.rounding.relative + ARITHMETIC_ERROR, self.rounding.absolute
        self._edges = Edges(construction.edges(*errors)) if construction.edges else None
        self._blur = self._usual_blur(opening.draws[: PROBED_SCORES // self.size + 1])
        lattice = self._blur.max() if self.rounding.is_full else 0
        self.resolution = LATTICE_BLURS * max(FULL_PRECISION, lattice)

    def __call__(self, stack: Array, rng: Generator) -> Scores:
        self.check_entries(stack)
        scores = self._scores(stack if self.rounding.is_full else self.rounding.dither(stack, rng))
        outside = np.isnan(scores[:, 0])
        hidden = self._edges.redraw(scores, rng).sum() / self.size if self._edges else 0.0
        _possible.check_each(~outside & ~np.isnan(scores).any(axis=1), OUTSIDE)
        tested = {EACH: scores.T[self._watched]}
        if self.size > 1:
            lengths = self._score_lengths(np.einsum("ij,ij->i", scores, scores)[None])
            whole = np.vstack([lengths, np.einsum("ij->i", scores) / math.sqrt(self.size)])
            tested = {"scores": scores.reshape(1, -1), **tested, "whole draws": whole}
        return Scores(tested, float(hidden), {})

    def can_test(self, count: int) -> bool:
        return blur_is_harmless(self._blur, count)

    def _scores(self, stack: Array) -> Array:
        """The scores, or NaN for a draw that is outside the support even allowing for rounding."""
        stack = self.tidied(stack)
        scores: Array = self.law.normal_scores(stack)
        if not self.of_matrices:
            return np.fmin(scores, LARGEST_SCORE).clip(min=-LARGEST_SCORE)
        outside = np.isnan(scores).any(axis=1)
        if outside.any():
            scores[outside] = self.law.normal_scores(self.moved_inwards(stack[outside]))
        return scores

    def _usual_blur(self, draws: Array) -> Array:
        """How far a change within the rounding moves each score that is not hidden."""
        draws, rng = draws[np.isfinite(draws).reshape(len(draws), -1).all(axis=1)], generator(0)
        if not len(draws):
            return np.zeros(self.size)
        plain, moved = self._scores(draws), self._scores(self.rounding.dither(draws, rng))
        if self._edges:
            hidden = self._edges.redraw(plain, rng) | self._edges.redraw(moved, rng)
            moved[hidden] = plain[hidden]
        return usual_blur(plain, moved)
