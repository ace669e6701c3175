"""Totals of the scores. They are made for each chunk on its own thread, and then added up."""

import math
from typing import NamedTuple

import numpy as np

from variate._kernels.linalg.scoring import BINS_PER_UNIT, LOWEST_EDGE, SCORE_BINS, add_scores
from variate._support.arrays import Array
from variate.validate.draws._scorer import EACH, Scores

EDGES = LOWEST_EDGE + np.arange(SCORE_BINS - 1) / BINS_PER_UNIT
EARLY_SCORES = 2**19  # The first draws' scores are kept, to look for dependence in each variable.
EARLY_ENTRIES = 2**21  # The first draws are kept, to look for a cause if a test fails.
FARTHEST = 40.0  # No correct score gets this far, and single precision holds its square.
# The 20 bytes that are kept of every draw: its first three scores, and the sum of all of them.
TRACK = np.dtype([("first", "f8"), ("second", "f4"), ("third", "f4"), ("sum", "f4")])


class ScoreTotals(NamedTuple):
    """The histogram, sum and sum of squares of each column of scores."""

    table: Array  # As `add_scores` fills it.

    @classmethod
    def of(cls, scores: Array) -> "ScoreTotals":
        table = np.zeros((scores.shape[1], SCORE_BINS + 2))
        add_scores(scores, table)
        return cls(table)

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
    def rows(self) -> int:
        return int(self.histograms[0].sum())


class DrawsTally:
    def __init__(self, stack: Array, scores: Scores, start: int) -> None:
        """The tally of one chunk. `start` is the number of draws before it."""
        each = scores.tested[EACH]
        self.count, self.hidden, self.sums = len(stack), scores.hidden, scores.sums
        self.totals = {name: ScoreTotals.of(columns) for name, columns in scores.tested.items()}
        self.products = each.T @ each
        each = each.clip(-FARTHEST, FARTHEST)
        self.early_scores = [each] if start * each.shape[1] < EARLY_SCORES else []
        self.early_draws = [stack] if start * stack[0].size < EARLY_ENTRIES else []
        tracks = np.zeros(len(stack), TRACK)
        for name, column in zip(("first", "second", "third"), each.T, strict=False):
            tracks[name] = column
        tracks["sum"] = each @ np.full(each.shape[1], 1 / math.sqrt(each.shape[1]))
        self._tracks = bytearray(tracks.data)

    def joined(self, later: "DrawsTally") -> "DrawsTally":
        """This tally, with the next chunk's added in place."""
        self.count += later.count
        self.hidden += later.hidden
        self.products += later.products
        for name, totals in self.totals.items():
            totals.table[...] += later.totals[name].table
        for name in self.sums:
            self.sums[name] += later.sums[name]
        self.early_scores += later.early_scores
        self.early_draws += later.early_draws
        self._tracks += later._tracks
        return self

    @property
    def tracks(self) -> np.ndarray:
        return np.frombuffer(self._tracks, TRACK)
