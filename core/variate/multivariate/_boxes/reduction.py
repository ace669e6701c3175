"""A singular law without its constant variables, and with one of each set of proportional ones."""

import math

import numpy as np

from variate._support.arrays import Array
from variate.scale import Scale

PROPORTIONAL = 1 - 1e-15  # A correlation that is ±1 but for its rounding.


class Reduction:
    """Turns boxes of a law into boxes of its `kept` variables, less their centre."""

    def __init__(self, scale: Scale, centre: Array) -> None:
        matrix, variances = scale.matrix, scale.matrix.diagonal()
        self.centre, self.constant = centre, variances <= 0
        self.kept: list[int] = []
        # For each variable that varies: itself, its place among the kept, and its multiple of that.
        self.links: list[tuple[int, int, float]] = []
        sds = np.sqrt(variances.clip(min=0))
        for i in np.flatnonzero(~self.constant).tolist():
            alike = np.flatnonzero(
                abs(matrix[i, self.kept]) >= PROPORTIONAL * sds[i] * sds[self.kept]
            )
            if not len(alike):
                self.kept.append(i)
            place = int(alike[0]) if len(alike) else len(self.kept) - 1
            self.links.append((i, place, matrix[i, self.kept[place]] / variances[self.kept[place]]))

    def __call__(self, lower: Array, upper: Array) -> tuple[Array, Array]:
        """The rows of limits. A box that cannot be met gets an interval of no width."""
        shape = len(lower), max(len(self.kept), 1)  # With none kept, one free variable stands in.
        low, high = np.full(shape, -math.inf), np.full(shape, math.inf)
        for i, place, multiple in self.links:
            ends = [(limits[:, i] - self.centre[i]) / multiple for limits in (lower, upper)]
            low[:, place] = np.maximum(low[:, place], np.minimum(*ends))
            high[:, place] = np.minimum(high[:, place], np.maximum(*ends))
        misses = ((lower >= self.centre) | (upper < self.centre))[:, self.constant].any(axis=1)
        is_empty = misses | (low > high).any(axis=1)
        low[is_empty] = high[is_empty] = 0
        return low, high
