"""Normal scores in bulk, their running totals, and the search for two draws that nearly agree.

An array of scores has a row for each variable, and a column for each draw.
"""

from typing import Final

from variate._kernels.libm import fabs, nan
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
SCORE_LANES: Final = 16
SCORE_STRETCH: Final = 256  # Scores whose bins are found at once, in lanes.
NEIGHBOURS: Final = 3  # Rounding may put this few other draws between a draw and its repeat.
SINGLE_SPACING: Final = 5e-7  # How far apart neighbouring scores may be in single precision.


def to_normal_scores(values: Array) -> None:
    """Replace each probability by its standard normal quantile, kept finite at 0 and 1."""
    with cython.nogil:
        for i in range(values.shape[0]):
            values[i] = normal_quantile(min(max(values[i], 2.0**-53), 1 - 2.0**-53))


def look_up_scores(bits: Array, cubics: Array, first: int, shift: int, out: Array) -> int:
    """Score positive doubles, given as their `bits`, by a cubic for each cell of values.

    The bits above `shift` number a cell, from `first` on, and those below say where in it a value
    lies. So the cells widen with their values, at no cost of a logarithm. A value in no cell gets
    NaN, and is counted.
    """
    require_shapes(bits.shape[0] == out.shape[0] and cubics.shape[1] == 4 and 0 <= shift <= 52)
    misses, width = 0, 1
    width <<= shift
    per_width = 1.0 / width
    with cython.nogil:
        for i in range(bits.shape[0]):
            cell = (bits[i] >> shift) - first
            if not 0 <= cell < cubics.shape[0]:
                out[i] = nan
                misses += 1
                continue
            t = (bits[i] & (width - 1)) * per_width
            out[i] = cubics[cell, 0] + t * (
                cubics[cell, 1] + t * (cubics[cell, 2] + t * cubics[cell, 3])
            )
    return misses


def add_scores(scores: Array, totals: Array) -> None:
    """Add to each variable's totals: a histogram, the sum, and the sum of squares.

    A last total keeps the largest size of a score.
    """
    require_shapes(totals.shape[0] == scores.shape[0] and totals.shape[1] == SCORE_BINS + 3)
    count, bins = scores.shape[1], [0] * 256
    with cython.nogil:
        for row in range(scores.shape[0]):
            sums, squares, largest = [0.0] * 16, [0.0] * 16, [0.0] * 16
            for first in range(0, count, 256):
                length = min(SCORE_STRETCH, count - first)
                for i in range(length):
                    place = (scores[row, first + i] - LOWEST_EDGE) * BINS_PER_UNIT + 1
                    place = min(place, SCORE_BINS - 1.0) if place > 0 else 0.0
                    bins[i] = int(place)
                for i in range(length):
                    totals[row, bins[i]] += 1
            for first in range(0, count, 16):
                for lane in range(min(SCORE_LANES, count - first)):
                    score = scores[row, first + lane]
                    sums[lane] += score
                    squares[lane] += score * score
                    largest[lane] = max(largest[lane], fabs(score))
            for lane in range(SCORE_LANES):
                totals[row, SCORE_BINS] += sums[lane]
                totals[row, SCORE_BINS + 1] += squares[lane]
                totals[row, SCORE_BINS + 2] = max(totals[row, SCORE_BINS + 2], largest[lane])


def products_of_rows(rows: Array, out: Array) -> None:
    """Write rows times its transpose. For a few long rows this is quicker than BLAS."""
    require_shapes(rows.shape[0] == out.shape[0] == out.shape[1])
    whole = rows.shape[1] // SCORE_LANES * SCORE_LANES
    with cython.nogil:
        for i in range(rows.shape[0]):
            for j in range(i + 1):
                sums, total = [0.0] * 16, 0.0
                for first in range(0, whole, 16):
                    for lane in range(SCORE_LANES):
                        sums[lane] += rows[i, first + lane] * rows[j, first + lane]
                for lane in range(SCORE_LANES):
                    total += sums[lane]
                for first in range(whole, rows.shape[1]):
                    total += rows[i, first] * rows[j, first]
                out[i, j] = out[j, i] = total


def find_closest(order: Array, leads: Array, others: Array, spreads: Array, found: Array) -> None:
    """Improve on the closest pair by two scores, in `found[0]`, and by three, in `found[1]`.

    Each is a gap and two draws. The gap is the widest between their scores, in `spreads`. `order`
    lists draws by their first scores, `leads`, and `others` holds their second and third.
    """
    require_shapes(found.shape[0] == 2 and found.shape[1] == 3 == spreads.shape[0])
    require_shapes(order.shape[0] == others.shape[0] and others.shape[1] >= 2)
    with cython.nogil:
        for i in range(order.shape[0]):
            for j in range(i + 1, min(i + 1 + NEIGHBOURS, order.shape[0])):
                second = _visible_gap(others[i, 0], others[j, 0], spreads[1])
                if second >= found[1, 0]:  # Nearly always, which saves fetching the leads.
                    continue
                if not (0 <= order[i] < leads.shape[0] and 0 <= order[j] < leads.shape[0]):
                    continue
                gap = max(fabs(leads[order[i]] - leads[order[j]]) / spreads[0], second)
                for scores in range(2):
                    if gap < found[scores, 0]:
                        found[scores, 0] = gap
                        found[scores, 1], found[scores, 2] = order[i], order[j]
                    gap = max(gap, _visible_gap(others[i, 1], others[j, 1], spreads[2]))


def _visible_gap(one: float, other: float, spread: float) -> float:
    gap = fabs(one - other)
    return gap / spread if gap > SINGLE_SPACING * spread else 0.0
