"""The scores of a scalar law, from its cdf.

Near an end of the support, rounding and underflow may hide where a draw lies. Such a draw is known
only to be in that tail, so its score is redrawn from there. That also serves a law which gives the
end itself a probability, as `ncx2` does with no degrees of freedom.
"""

import math

import numpy as np
from numpy.random import Generator

from variate._random.streams import generator
from variate._support.arguments import first_false
from variate._support.arrays import Array
from variate.errors import InputError
from variate.univariate.base import ScalarLaw
from variate.validate.draws import _refit
from variate.validate.draws._score_map import ScoreMap, scores_of_probabilities
from variate.validate.draws._scorer import (
    ARITHMETIC_ERROR,
    EACH,
    MARGIN,
    Opening,
    Scorer,
    Scores,
    blur_is_harmless,
    usual_blur,
)

PROBED_DRAWS = 512  # Scored twice, to see how far rounding moves them.


class ScalarScorer(Scorer):
    size = 1
    unexplained = "no change to one parameter fits much better, so suspect the method itself"

    def __init__(self, law: ScalarLaw, opening: Opening) -> None:
        self.law, self.rounding, self.names = law, opening.rounding, {EACH: ["x"]}
        self._ends = lowest, highest = law.support()
        self.support = _in_words(lowest, highest)
        self._slack = [self._error_at(end) for end in self._ends]
        self._floor = lowest + MARGIN * self._slack[0]
        self._ceiling = highest - MARGIN * self._slack[1]
        if self._floor < self._ceiling:
            self._tails = law.cdf(self._floor), law.sf(self._ceiling)
        else:  # Rounding hides everything.
            self._floor, self._tails = math.inf, (1.0, 0.0)
        self._score = ScoreMap(lambda _: law, 1, opening.is_long)
        self._blur = self._usual_blur(opening.draws[:PROBED_DRAWS])
        self.resolution = 2 * float(self._blur[0])

    def __call__(self, stack: Array, rng: Generator) -> Scores:
        lowest, highest = self._ends
        inside = (stack >= lowest - self._slack[0]) & (stack <= highest + self._slack[1])
        if (index := first_false(inside & np.isfinite(stack))) is not None:
            raise InputError(f"it is {stack[index]}", index)
        values = stack if self.rounding.is_full else self.rounding.dither(stack, rng)
        (scores,) = self._score(values[None])
        low = values < self._floor
        high = (values > self._ceiling) & ~low
        for hidden, tail, sign in zip((low, high), self._tails, (1, -1), strict=True):
            redrawn = tail * rng.random(np.count_nonzero(hidden))
            scores[hidden] = sign * scores_of_probabilities(redrawn)
        return Scores({EACH: scores[None]}, float(np.count_nonzero(low | high)), {})

    def can_test(self, count: int) -> bool:
        return blur_is_harmless(self._blur, count)

    def likely_mistake(self, draws: Array, dependent: bool) -> str | None:
        return _refit.likely_mistake(self._visible(draws), self.law, dependent, {})

    def _error_at(self, end: float) -> float:
        if math.isinf(end):
            return 0.0
        return float(self.rounding.bound(np.abs(end))) + ARITHMETIC_ERROR * abs(end)

    def _visible(self, draws: Array) -> Array:
        return np.asarray(draws[(self._floor < draws) & (draws < self._ceiling)])

    def _usual_blur(self, draws: Array) -> Array:
        draws = self._visible(draws)
        if not len(draws):
            return np.zeros(1)
        moved = self.rounding.dither(draws, generator(0))
        return usual_blur(self._score(draws[None]).T, self._score(moved[None]).T)


def _in_words(lowest: float, highest: float) -> str:
    if math.isfinite(highest - lowest):
        return f"between {lowest:g} and {highest:g}"
    if math.isfinite(lowest):
        return f"finite and at least {lowest:g}"
    return f"finite and at most {highest:g}" if math.isfinite(highest) else "finite"
