"""The way in for boxes of one to three variables, which are exact to about twelve digits."""

from typing import Final

from variate._kernels.boxes.geometry import (
    BoxSide,
    SmallBox,
    inverse_root,
    side_at,
    side_width,
    standardised_limit,
    with_last_side,
)
from variate._kernels.boxes.intervals import Intervals
from variate._kernels.boxes.nested import nested_log_probability, side_log_probability
from variate._kernels.boxes.plackett import along_correlations
from variate._kernels.libm import exp, fabs, inf, isnan, log, log1p, nan
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.search.from_tails import log_of_complement
from variate._kernels.special.pairs import Pair, multiply
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

FARTHEST_LIMIT: Final = 1e50  # In sds. The integrals of a t law reach far beyond their limits.
EXACT_ERROR: Final = 1e-12  # As a share of the smaller tail.
LOG_ERROR: Final = 2e-15  # As a share of its logarithm, which is the larger error below 1e-217.
PATH_TOLERANCE: Final = 4e-13  # The most rounding that the quick way may have, in the smaller tail.


def small_boxes(
    scale: Array,
    centre: Array,
    is_singular: bool,
    margins: Array,
    lower: Array,
    upper: Array,
    out: Array,
) -> None:
    """For each row of limits: the log probabilities inside and outside, and the relative error.

    A faulty row gets NaN. No variance may be 0, and no two variables proportional.
    """
    dim = scale.shape[0]
    require_shapes(1 <= dim <= 3 and dim == scale.shape[1] == centre.shape[0] == lower.shape[1])
    require_shapes(lower.shape[0] == upper.shape[0] == out.shape[1] and dim == upper.shape[1])
    require_shapes(out.shape[0] == 3)
    room = Intervals()
    with cython.nogil:
        j, k = min(1, dim - 1), dim - 1  # A missing variable is a copy that nothing reads.
        one = inverse_root(Pair(float(scale[0, 0]), 0.0))
        two = inverse_root(Pair(float(scale[j, j]), 0.0))
        three = inverse_root(Pair(float(scale[k, k]), 0.0))
        r12 = multiply(multiply(Pair(float(scale[0, j]), 0.0), one), two)
        r13 = multiply(multiply(Pair(float(scale[0, k]), 0.0), one), three)
        r23 = multiply(multiply(Pair(float(scale[j, k]), 0.0), two), three)
        for row in range(lower.shape[0]):
            first = _side_of(float(lower[row, 0]), float(upper[row, 0]), float(centre[0]), one)
            second = _side_of(float(lower[row, j]), float(upper[row, j]), float(centre[j]), two)
            third = _side_of(float(lower[row, k]), float(upper[row, k]), float(centre[k]), three)
            box = SmallBox(dim, first, second, third, r12, r13, r23, is_singular)
            inside, outside = _both_tails(box, margins, room)
            depth = -min(inside, outside)
            out[0, row], out[1, row] = inside, outside
            out[2, row] = max(EXACT_ERROR, LOG_ERROR * depth) if depth < inf else 0.0


def _side_of(lower: float, upper: float, centre: float, inverse_sd: Pair) -> BoxSide:
    is_usable = _is_usable(lower, centre, inverse_sd) and _is_usable(upper, centre, inverse_sd)
    if not (is_usable and lower <= upper):
        return BoxSide(Pair(nan, nan), Pair(nan, nan))
    return BoxSide(
        standardised_limit(Pair(lower, 0.0), Pair(centre, 0.0), inverse_sd),
        standardised_limit(Pair(upper, 0.0), Pair(centre, 0.0), inverse_sd),
    )


def _is_usable(limit: float, centre: float, inverse_sd: Pair) -> bool:
    return fabs(limit) == inf or fabs(limit - centre) * inverse_sd.high <= FARTHEST_LIMIT


def _both_tails(box: SmallBox, margins: Array, room: Intervals) -> tuple[float, float]:
    is_empty = False
    for k in range(box.sides):
        if isnan(side_at(box, k).start.high):
            return nan, nan
        is_empty = is_empty or not side_width(side_at(box, k)) > 0
    if is_empty:
        return -inf, 0.0
    inside = nan
    if box.sides > 1:
        found = along_correlations(box, margins, room)
        if found.error <= PATH_TOLERANCE * min(found.value, 1 - found.value):
            return log(found.value), log1p(-found.value)
        inside = found.value if found.error < 0.01 else nan
    if inside > 0.5 or (isnan(inside) and _margins_outside(box, margins, room) < 0.5):
        log_outside = _log_outside(box, margins, room)
        return log_of_complement(log_outside), log_outside
    log_inside = nested_log_probability(box, margins, 0, room)
    return log_inside, log_of_complement(log_inside)


def _margins_outside(box: SmallBox, margins: Array, room: Intervals) -> float:
    """The sum of the variables' own chances to lie outside."""
    total = 0.0
    for k in range(box.sides):
        total += 1 - exp(side_log_probability(side_at(box, k), margins, 0, room))
    return total


def _log_outside(box: SmallBox, margins: Array, room: Intervals) -> float:
    """The sum over the boxes in which variable k is the first to lie outside."""
    total = -inf
    for k in range(box.sides):
        side = side_at(box, k)
        for end in range(2):
            beyond = BoxSide(side.stop, Pair(inf, 0.0))
            if end == 0:
                beyond = BoxSide(Pair(-inf, 0.0), side.start)
            if side_width(beyond) > 0:
                part = _log_part(with_last_side(box, k, beyond), total, margins, room)
                if isnan(part):
                    return nan
                if part > -inf:
                    total = max(total, part) + log1p(exp(-fabs(total - part)))
    return total


def _log_part(box: SmallBox, log_others: float, margins: Array, room: Intervals) -> float:
    """A part needs only the digits that show in its sum with the others."""
    if box.sides > 1:
        found = along_correlations(box, margins, room)
        if found.value > 0 and found.error <= 0.5 * PATH_TOLERANCE * (
            found.value + exp(log_others)
        ):
            return log(found.value)
    return nested_log_probability(box, margins, 0, room)
