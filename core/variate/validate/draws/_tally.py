"""Totals of the scores. They are made for each chunk on its own thread, and then added up."""

from typing import NamedTuple

import numpy as np

from variate._kernels.linalg.scoring import BINS_PER_UNIT, LOWEST_EDGE, SCORE_BINS, add_scores
from variate._support.arrays import Array
from variate.validate.draws._scorer import EACH, Scores, row_products

EDGES = LOWEST_EDGE + np.arange(SCORE_BINS - 1) / BINS_PER_UNIT
EARLY_SCORES = 2**19  # The first draws' scores are kept, to look for dependence in each variable.
EARLY_ENTRIES = 2**21  # The first draws are kept, to look for a cause if a test fails.
LEAST_ROOM = 2**22  # Draws, once there is more than one chunk.
FARTHEST = 40.0  # No correct score gets this far, and single precision holds its square.


class ScoreTotals(NamedTuple):
    """The histogram, sum, sum of squares and largest size of each variable's scores."""

    table: Array  # As `add_scores` fills it.

    @classmethod
    def of(cls, scores: Array) -> "ScoreTotals":
        table = np.zeros((len(scores), SCORE_BINS + 3))
        add_scores(np.ascontiguousarray(scores), table)
        return cls(table)

    def add(self, other: "ScoreTotals") -> None:
        self.table[:, :-1] += other.table[:, :-1]
        np.maximum(self.largest, other.largest, out=self.largest)

    def pooled(self, variables: np.ndarray) -> "ScoreTotals":
        """Those of these variables, taken as one."""
        chosen = self.table[variables]
        return ScoreTotals(np.append(chosen[:, :-1].sum(axis=0), chosen[:, -1].max())[None])

    @property
    def histograms(self) -> Array:
        return self.table[:, :SCORE_BINS]

    @property
    def sums(self) -> Array:
        return self.table[:, SCORE_BINS]

    @property
    def squares(self) -> Array:
        return self.table[:, SCORE_BINS + 1]

    @property
    def largest(self) -> Array:
        return self.table[:, SCORE_BINS + 2]

    @property
    def size(self) -> int:
        """How many scores each variable has."""
        return int(self.histograms[0].sum())


class DrawsTally:
    """It keeps 20 bytes of every draw: its first three scores, and the sum of all of them."""

    def __init__(self, stack: Array, scores: Scores, start: int) -> None:
        """The tally of one chunk. `start` is the number of draws before it."""
        each = scores.tested[EACH]
        self.count, self.hidden, self.sums = len(stack), scores.hidden, scores.sums
        self.totals = {name: ScoreTotals.of(rows) for name, rows in scores.tested.items()}
        self.products = row_products(each)
        if self.totals[EACH].largest.max() > FARTHEST:
            each = each.clip(-FARTHEST, FARTHEST)
        self.early_scores = [each.astype(np.float32)] if start * len(each) < EARLY_SCORES else []
        self.early_draws = [stack] if start * stack[0].size < EARLY_ENTRIES else []
        others = np.zeros((len(stack), 2), np.float32)
        for place, row in enumerate(each[1:3]):
            others[:, place] = row
        # Room for the tracks of later chunks is added as it is needed.
        self._tracks = [each[0].copy(), others, each.sum(axis=0).astype(np.float32)]

    def joined(self, later: "DrawsTally") -> "DrawsTally":
        """This tally, with the next chunk's added in place."""
        start, self.count = self.count, self.count + later.count
        for place, more in enumerate(later._tracks):
            if len(self._tracks[place]) < self.count:
                self._tracks[place] = _with_room(self._tracks[place][:start])
            self._tracks[place][start : self.count] = more
        self.hidden += later.hidden
        self.products += later.products
        for name, totals in self.totals.items():
            totals.add(later.totals[name])
        for name in self.sums:
            self.sums[name] += later.sums[name]
        self.early_scores += later.early_scores
        self.early_draws += later.early_draws
        return self

    @property
    def first_scores(self) -> Array:
        return np.asarray(self._tracks[0][: self.count])

    @property
    def next_scores(self) -> np.ndarray:
        """The second and third of each draw, or zeros where it has none."""
        return self._tracks[1][: self.count]

    @property
    def score_sums(self) -> np.ndarray:
        return self._tracks[2][: self.count]


def _with_room(track: np.ndarray) -> np.ndarray:
    """A copy with room for as many again, or more. Memory that is never written costs nothing."""
    larger = np.empty((max(2 * len(track), LEAST_ROOM), *track.shape[1:]), track.dtype)
    larger[: len(track)] = track
    return larger
