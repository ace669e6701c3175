"""The scores of lkj, matrixbeta, matrixf, mvnormal and mvt, which undo their own constructions."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from variate._random.streams import generator
from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate._standardise import check_sound
from variate.scale import SYMMETRY_TOLERANCE, entry_name, variable_name
from variate.validate.draws import _refit
from variate.validate.draws._edges import Edges
from variate.validate.draws._rounding import FULL_DIGITS, FULL_PRECISION, infer_rounding
from variate.validate.draws._scorer import (
    ARITHMETIC_ERROR,
    EACH,
    LARGEST_SCORE,
    Scorer,
    Scores,
    scores_of_chi_squares,
    watched_among,
)

SUPPORTS = {
    "lkj": "a correlation matrix",
    "matrixbeta": "symmetric, with eigenvalues from 0 to 1",
    "matrixf": "symmetric and positive semidefinite",
    "mvnormal": "finite",
    "mvt": "finite",
}
PROBED_SCORES = 2**13  # Scored twice, to see how far rounding moves them.
USUAL_SHARE = 0.9  # The blur is this quantile of their moves. `Edges` handles larger ones.
TOLERATED_BIAS = 0.3  # In standard errors of the mean square of the scores.


class RelativeScorer(Scorer):
    unexplained = "no change to one parameter fits much better, so suspect the construction itself"

    def __init__(self, law: Any, first_draws: Array) -> None:
        self.law, self.support = law, SUPPORTS[law.name]
        names = law.score_names
        self.size = len(names)
        if not names:
            raise InputError("every 1 x 1 correlation matrix is 1, so there is nothing to test")
        varying = first_draws[:, ~np.eye(law.dim, dtype=bool)] if law.name == "lkj" else first_draws
        self.rounding = infer_rounding(varying)
        self._watched = watched_among(np.arange(self.size))
        self.columns = {
            "scores": ["pooled"],
            EACH: [f"score of {names[at]}" for at in self._watched],
            "whole draws": ["sum of squares", "sum"],
        }
        self._edges = Edges(law, self.rounding) if len(law.shape) == 2 else None
        self._blur = self._usual_blur(first_draws[: PROBED_SCORES // self.size + 1])
        is_dithered = self.rounding.digits < FULL_DIGITS
        self.resolution = 20 * max(FULL_PRECISION, 0 if is_dithered else self._blur.max())

    def __call__(self, stack: Array, rng: Generator) -> Scores:
        self._check(stack)
        dithered = self.rounding.dither(stack, rng) if self.rounding.digits < FULL_DIGITS else stack
        scores = self._scores(dithered)
        outside = np.isnan(scores[:, 0])
        hidden = self._edges.redraw(scores, rng).sum() / self.size if self._edges else 0.0
        for index in np.flatnonzero(outside | np.isnan(scores).any(axis=1))[:1]:
            raise InputError("outside the support, by more than rounding can explain", int(index))
        tested = {EACH: scores.take(self._watched, axis=1)}
        if self.size > 1:
            lengths = scores_of_chi_squares(np.einsum("ij,ij->i", scores, scores), self.size)
            whole = np.column_stack([lengths, scores.sum(axis=1) / math.sqrt(self.size)])
            tested = {"scores": scores.reshape(-1, 1), **tested, "whole draws": whole}
        return Scores(tested, float(hidden), {})

    def can_test(self, count: int) -> bool:
        """Rounding and dithering each add the square of the blur to a score's variance."""
        bias = 2 * self._blur**2
        worst = max(bias.max(), bias.mean() * math.sqrt(self.size))
        return bool(worst * math.sqrt(count / 2) < TOLERATED_BIAS)

    def likely_mistake(self, draws: Array, dependent: bool) -> str | None:
        return _refit.likely_mistake(self._tidied(draws), self.law, dependent)

    def _check(self, stack: Array) -> None:
        labels, tolerance = self.law.labels, SYMMETRY_TOLERANCE + 2 * self.rounding.relative
        if stack.ndim == 2:
            for row, column in np.argwhere(~np.isfinite(stack))[:1].tolist():
                raise InputError(f"{variable_name(column, labels)} is {stack[row, column]}", row)
            return
        check_sound(stack, 0, labels, tolerance)
        if self.law.name == "lkj":
            diagonals = stack.diagonal(axis1=1, axis2=2)
            for draw, i in np.argwhere(np.abs(diagonals - 1) > tolerance)[:1].tolist():
                raise InputError(f"{entry_name(i, i, labels)} is {diagonals[draw, i]}, not 1", draw)

    def _tidied(self, stack: Array) -> Array:
        """Exactly symmetric, with the exact diagonal of a correlation matrix."""
        if stack.ndim == 2:
            return stack
        tidy = stack / 2 + stack.mT / 2
        if self.law.name == "lkj":
            tidy.reshape(len(stack), -1)[:, :: self.law.dim + 1] = 1
        return tidy

    def _scores(self, stack: Array) -> Array:
        """The scores, or NaN for a draw that is outside the support even allowing for rounding."""
        stack = self._tidied(stack)
        scores: Array = self.law.normal_scores(stack)
        if stack.ndim == 2:
            return np.fmin(scores, LARGEST_SCORE).clip(min=-LARGEST_SCORE)
        outside = np.isnan(scores).any(axis=1)
        if outside.any():
            sizes = np.abs(stack[outside].diagonal(axis1=1, axis2=2))
            slack = 2 * self.law.dim * (self.rounding.bound(sizes) + ARITHMETIC_ERROR * sizes)
            lifted = stack[outside] + slack[:, :, None] * np.eye(self.law.dim)
            if self.law.name != "matrixf":  # The other two are bounded above as well.
                lifted /= (
                    1 + (1 if self.law.name == "lkj" else 2) * slack.max(axis=1)[:, None, None]
                )
            scores[outside] = self.law.normal_scores(lifted)
        return scores

    def _usual_blur(self, draws: Array) -> Array:
        """How far a change within the rounding moves each score that is not hidden."""
        draws, rng = draws[np.isfinite(draws).reshape(len(draws), -1).all(axis=1)], generator(0)
        if not len(draws):
            return np.zeros(self.size)
        plain, moved = self._scores(draws), self._scores(self.rounding.dither(draws, rng))
        shifts = np.nan_to_num(np.abs(moved - plain) / np.maximum(np.abs(plain), 1))
        if self._edges:
            shifts[self._edges.redraw(plain, rng) | self._edges.redraw(moved, rng)] = 0
        return np.asarray(np.quantile(shifts, USUAL_SHARE, axis=0))
