"""Normal scores in bulk, and their running totals."""

from typing import Final

from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# The edges of a histogram of scores run from -5 to 5, and there is an open bin at each end.
LOWEST_EDGE: Final = -5.0
BINS_PER_UNIT: Final = 4.0
SCORE_BINS: Final = 42


def to_normal_scores(values: Array) -> None:
    """Replace each probability by its standard normal quantile, kept finite at 0 and 1."""
    with cython.nogil:
        for i in range(values.shape[0]):
            values[i] = normal_quantile(min(max(values[i], 2.0**-53), 1 - 2.0**-53))


def add_scores(scores: Array, totals: Array) -> None:
    """For each column, add to a row of `totals`: a histogram, the sum and the sum of squares."""
    require_shapes(totals.shape[0] == scores.shape[1] and totals.shape[1] == SCORE_BINS + 2)
    with cython.nogil:
        for column in range(scores.shape[1]):
            total, squares = 0.0, 0.0
            for row in range(scores.shape[0]):
                score = scores[row, column]
                place = (score - LOWEST_EDGE) * BINS_PER_UNIT + 1
                bin_number = int(min(place, SCORE_BINS - 1.0)) if place > 0 else 0
                totals[column, bin_number] += 1
                total += score
                squares += score * score
            totals[column, SCORE_BINS] += total
            totals[column, SCORE_BINS + 1] += squares
