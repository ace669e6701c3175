"""The scores of a matrix that rounding hides near the edge of its law's support.

The last scores of each row come from chi-squares that may be tiny. If one is below a floor that
rounding sets, its score is known only to lie in that tail, and it blurs every later one. So it is
redrawn from the tail, and the later ones afresh. The floor depends only on the earlier scores, so
the scores keep their joint law.
"""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from variate import ncx2
from variate._support.arrays import Array
from variate.multivariate.construction import Edge
from variate.validate.draws._score_map import scores_of_probabilities
from variate.validate.draws._scorer import MARGIN

NEGLIGIBLE_CHANCE = 1e-12
SIDES = np.array([1.0, -1.0])[:, None, None]  # Makes a score in either tail a low one.


class Edges:
    """The arrays here have the axes side (lower or upper tail), draw and edge."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        places, dfs, errors, shares = map(np.array, zip(*edges, strict=True))
        self._places, self._shares = places, shares
        self._dfs, self._floors = dfs.T[:, None], MARGIN * errors.T[:, None]
        self._next_edge = np.searchsorted(places, np.arange(places[-1] + 1))  # For each score.

    def redraw(self, scores: Array, rng: Generator) -> np.ndarray:
        """Replace the hidden scores, and return where they are."""
        lows = SIDES * scores[:, self._places]
        floors = self._floors * self._growth(lows)
        blurred = ~(floors < np.maximum(self._dfs, 1) / 2).all(axis=0)
        floors[:, blurred] = 0
        tails = self._tail_chances(floors)
        blurred |= tails.sum(axis=0) > 1
        past = tails > NEGLIGIBLE_CHANCE
        past[past] = lows[past] < scores_of_probabilities(tails[past])
        stops = past.any(axis=0)
        lost = np.logical_or.accumulate(blurred | (stops.cumsum(axis=1) > stops), axis=1)

        hidden: np.ndarray = lost[:, self._next_edge]
        scores[hidden] = rng.standard_normal(np.count_nonzero(hidden))
        side, draw, edge = np.nonzero(past & ~lost)
        redrawn = scores_of_probabilities(tails[side, draw, edge] * rng.random(len(edge)))
        scores[draw, self._places[edge]] = SIDES[side, 0, 0] * redrawn
        hidden[draw, self._places[edge]] = True
        return hidden

    def _tail_chances(self, floors: Array) -> Array:
        tails = np.zeros(floors.shape)
        highest = ncx2.cdf(floors.max(axis=1, keepdims=True), self._dfs, 0.0, threads=1)
        for side, _, edge in np.argwhere(highest > NEGLIGIBLE_CHANCE):
            df = self._dfs[side, 0, edge]
            tails[side, :, edge] = ncx2.cdf(floors[side, :, edge], df, 0.0, threads=1)
        return np.asarray(tails * self._shares)

    def _growth(self, lows: Array) -> Array:
        """How many times the small chi-squares before an edge magnify its error.

        A chi-square with a small chance q of being lower is about q^(2/df) times its usual size.
        """
        depths = np.maximum(-lows, 0)
        surprises = depths**2 / 2 + np.log1p(depths) + (self._dfs < 2)  # Roughly -log q.
        logs = (2 * surprises / self._dfs).max(axis=0)
        before = np.pad(logs[:, :-1], ((0, 0), (1, 0))).cumsum(axis=1)
        return np.asarray(np.exp(before.clip(max=300)))  # Past any floor, and short of overflow.
