"""The mean and standard deviation of a stream of draws, entry by entry, in constant memory."""

import math
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array


class RunningTally(NamedTuple):
    """`spread` is the root mean square about the mean. No square is kept, so none overflows."""

    size: int
    mean: Array
    spread: Array

    @property
    def deviation(self) -> Array:
        return self.spread * (math.sqrt(self.size / (self.size - 1)) if self.size > 1 else math.nan)


def tally(block: Array) -> RunningTally:
    """Of the draws along the first axis."""
    entries = block.reshape(len(block), -1).T.copy()  # NumPy sums fastest along a row.
    with np.errstate(all="ignore"):
        largest = np.maximum(entries.max(axis=1), -entries.min(axis=1))
        units = largest.clip(np.finfo(float).tiny, np.finfo(float).max)
        entries /= units[:, None]
        centres = entries.mean(axis=1)
        entries -= centres[:, None]
        squares = np.einsum("ij,ij->i", entries, entries)
        mean, spread = units * centres, units * np.sqrt(squares / len(block))
    return RunningTally(len(block), mean.reshape(block.shape[1:]), spread.reshape(block.shape[1:]))


def pooled(tallies: Iterable[RunningTally]) -> RunningTally:
    """The tally of all the blocks together, as in `pooled(draws.map(tally, threads))`."""
    return reduce(_merge, tallies)


def _merge(first: RunningTally, second: RunningTally) -> RunningTally:
    size = first.size + second.size
    a, b = math.sqrt(first.size / size), math.sqrt(second.size / size)
    with np.errstate(all="ignore"):
        within = np.hypot(a * first.spread, b * second.spread)
        between = a * b * first.mean - a * b * second.mean
        mean = np.where(
            first.mean == second.mean, first.mean, a * a * first.mean + b * b * second.mean
        )
        return RunningTally(size, mean, np.hypot(within, between))
