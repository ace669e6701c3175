"""The scores of a law that cannot undo its construction, by comparison with its own sampler.

Each feature of a draw is ranked among those of fresh draws from the law. If the two share a law,
every rank is as likely as any other, so a random point within the rank is exactly uniform.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from variate._random.streams import generator
from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate.construction import Construction
from variate.multivariate.parts import Standardiser
from variate.scale import entry_name, identity, variable_name
from variate.validate.draws import _possible
from variate.validate.draws._relatives import OUTSIDE, LawScorer
from variate.validate.draws._score_map import scores_of_probabilities
from variate.validate.draws._scorer import (
    ARITHMETIC_ERROR,
    EACH,
    MARGIN,
    NULL_ERROR,
    Finding,
    Opening,
    Scores,
    blur_is_harmless,
    watched_among,
)

RIVALS = 20  # Fresh draws for each one that is judged. They leave about 90% of the evidence.
TRIAL_DRAWS = 64  # From which it is seen which features vary, and how widely.
FEWEST_DIGITS = 18  # In all of a draw's entries, for two equal draws to be no coincidence.


class RankScorer(LawScorer):
    are_independent = False
    resolution = 0.0

    def __init__(self, law: Any, construction: Construction, opening: Opening) -> None:
        super().__init__(law, construction, opening)
        self.support += ", and is ranked among the law's own draws"
        self._trial = law.sample(
            TRIAL_DRAWS + (0 if self.of_matrices else law.dim), rng=generator(0)
        )
        if not self.of_matrices:
            self._flat = _flat_directions(self._trial)
        features = self._features(self._trial)
        lower, upper = np.quantile(features, [0.25, 0.75], axis=0)
        varying = np.flatnonzero(upper - lower > ARITHMETIC_ERROR * np.abs(upper))
        if not len(varying):
            raise InputError("the law's draws do not vary, so there is nothing to test")
        self._watched = varying[watched_among(np.arange(len(varying)))]
        self.size = len(self._watched)
        names = self._feature_names()
        self.names = {EACH: [f"rank of {names[at]}" for at in self._watched]}
        moved = self._features(self.rounding.dither(self._trial, generator(0)))
        shifts = np.median(np.abs(moved - features), axis=0)
        self._blur = 2 * shifts[self._watched] / (upper - lower)[self._watched]

    def __call__(self, stack: Array, rng: Generator) -> Scores:
        self.check_entries(stack)
        self._check_density(self.tidied(stack))
        dithered = stack if self.rounding.is_full else self.rounding.dither(stack, rng)
        features = self._features(dithered)[:, self._watched]
        below, ties = np.zeros(features.shape), np.ones(features.shape)
        for _ in range(RIVALS):
            rivals = self._features(self.law.sample(len(stack), rng=rng, threads=1))
            below += rivals[:, self._watched] < features
            ties += rivals[:, self._watched] == features
        uniforms = (below + ties * rng.random(features.shape)) / (RIVALS + 1)
        return Scores({EACH: scores_of_probabilities(uniforms.T)}, 0.0, {})

    def can_test(self, count: int) -> bool:
        return blur_is_harmless(self._blur, count)

    def repeats(self, early_draws: Sequence[Array]) -> Finding:
        """Ranks are random, so the draws themselves are compared."""
        draws = np.concatenate(early_draws)
        entries = min(self.size, draws[0].size)
        if not self.rounding.is_full and self.rounding.digits * entries < FEWEST_DIGITS:
            return Finding(1.0, "too few digits to tell")
        repeated = len(draws) - len(np.unique(draws.reshape(len(draws), -1), axis=0))
        return Finding(float(not repeated), f"{repeated:,} among the first {len(draws):,} draws")

    def _check_density(self, stack: Array) -> None:
        if self.of_matrices:
            _possible.check_semidefinite(stack, self.rounding)
        else:
            self._check_span(stack)
        try:
            inside = self.law.logpdf(stack, threads=1) > -np.inf
        except InputError:  # The law is singular, and has no density.
            return
        if self.of_matrices and not inside.all():
            moved = self.moved_inwards(stack[~inside])
            inside[~inside] = self.law.logpdf(moved, threads=1) > -np.inf
        _possible.check_each(inside, OUTSIDE)

    def _check_span(self, rows: Array) -> None:
        """The rows of a singular law lie in the plane in which its own draws do."""
        flat, anchor = self._flat, self._trial[0]
        sizes = np.abs(rows) + np.abs(anchor)
        slack = (self.rounding.bound(sizes) + NULL_ERROR * sizes) @ np.abs(flat.T)
        inside = (np.abs((rows - anchor) @ flat.T) <= slack).all(axis=1)
        _possible.check_each(inside, "it has noise in a direction in which the law has none")

    def _features(self, stack: Array) -> Array:
        """The entries, and what shows how they go together."""
        stack = self.tidied(stack)
        with np.errstate(all="ignore"):
            if not self.of_matrices:
                offsets = stack - np.median(self._trial, axis=0)
                return np.hstack([stack, offsets[:, 1:] * offsets[:, :-1]])
            rows, columns = np.tril_indices(self.law.dim)
            variances = stack.diagonal(axis1=1, axis2=2)
            roots = Standardiser(identity(self.law.dim), inverse=False)(stack)
            shares = roots.diagonal(axis1=1, axis2=2) ** 2 / variances
        # Shares so small that rounding hides them are all made equal, and so are the later ones.
        floor = MARGIN * self.law.dim * (self.rounding.relative + ARITHMETIC_ERROR)
        shares[~np.logical_and.accumulate(shares > floor, axis=1)] = 0
        return np.hstack([stack[:, rows, columns], shares[:, 1:]])

    def _feature_names(self) -> list[str]:
        variables = [variable_name(index, self.labels) for index in range(self.law.dim)]
        if not self.of_matrices:
            return variables + [f"{one} times {other}" for one, other in pairwise(variables)]
        places = np.argwhere(np.tri(self.law.dim)).tolist()
        entries = [entry_name(row, column, self.labels) for row, column in places]
        return entries + [f"the unexplained share of {name}" for name in variables[1:]]


def _flat_directions(rows: Array) -> Array:
    """Those along which the rows do not vary."""
    steps = rows[1:] - rows[:-1]
    units = np.median(np.abs(steps), axis=0)
    units[units == 0] = 1
    scaled = steps / units
    scaled /= np.maximum(np.abs(scaled).max(axis=1, keepdims=True), 1)  # Heavy tails do not count.
    _, values, directions = np.linalg.svd(scaled, full_matrices=False)
    return np.asarray(directions[values <= NULL_ERROR * values[0]] / units)
