"""Order statistics and rank normalisation, from one sort."""

import math

import numpy as np

from variate._kernels.mcmc.ranks import assign_scores, finish_sort, fold, tabulate_scores
from variate._support.arrays import Array, Indices


def sort_with_order(values: Array) -> tuple[Array, Indices]:
    """The sorted values, and the place that each came from.

    NumPy sorts several times faster than it argsorts. So each place rides in the last bits of its
    value, and the few values that this leaves out of order are put right afterwards.
    """
    last_bits = (1 << len(values).bit_length()) - 1
    keys = values - values[0]
    order = keys.view(np.int64)
    order &= ~last_bits
    order |= np.arange(len(values))
    keys.sort()
    order &= last_bits
    ordered = values.take(order)
    if finish_sort(ordered, order):
        return ordered, order
    order = values.argsort().astype(np.int64)
    return values.take(order), order


def quantile(ordered: Array, probability: float) -> float:
    """Interpolated between order statistics: the default of R and of NumPy."""
    share, rank = math.modf(1 + (len(ordered) - 1) * probability)
    low = float(ordered[int(rank) - 1])
    if share == 0 or ordered[int(rank)] == low:
        return low
    return (1 - share) * low + share * float(ordered[int(rank)])


class NormalScores:
    """Replaces `size` values by the normal quantiles of their ranks."""

    def __init__(self, size: int) -> None:
        self.table = np.empty(size)
        tabulate_scores(self.table)

    def of(self, ordered: Array, order: Indices) -> Array:
        scores = np.empty_like(ordered)
        assign_scores(ordered, order, self.table, scores)
        return scores

    def of_distances(self, ordered: Array, order: Indices, median: float) -> Array:
        """The scores of |value - median|, which reveal chains that differ only in spread."""
        distances, distance_order = np.empty_like(ordered), np.empty_like(order)
        fold(ordered, order, median, distances, distance_order)
        return self.of(distances, distance_order)
