"""The values of a box's first variable near which the integrand of nested.py may change quickly.

They are the ends of its interval; the candidates for the box's densest point; and the places at
which the conditional mean of another variable crosses one of that variable's limits.
"""

from variate._kernels.boxes.geometry import BoxSide, Regression
from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import fabs, inf, isfinite, isinf, sqrt
from variate._kernels.special.pairs import Pair


@struct
class Anchors(Chunk):
    count: int
    df: float
    side: BoxSide
    finest: float  # The least width of a feature: the first variable's sd given all the others.
    has_kinks: bool  # Then no anchor stands in for a near one.
    reach: float  # A bound on the distance to the box's densest point.
    high: list[float]  # The anchors rise. Each is a pair of doubles.
    low: list[float]


def anchors_for_two(anchors: Anchors, side: BoxSide, second: Regression, df: float) -> None:
    anchors.finest, anchors.has_kinks = 1 / second.inverse_sd.high, False
    _start_anchors(anchors, side, df)
    _add_crossings(anchors, second)


def anchors_for_three(
    anchors: Anchors, side: BoxSide, second: Regression, third: Regression, r: Pair, df: float
) -> None:
    """r is the correlation of the other two, given the first."""
    slope, other_slope = (
        second.r.high * second.inverse_sd.high,
        third.r.high * third.inverse_sd.high,
    )
    variance = max((1 - r.high - r.low) * (1 + r.high + r.low), 0.0)
    net_slope = other_slope - r.high * slope  # Of the third, given the second too.
    curvature = variance * (1 + slope * slope) + net_slope * net_slope
    anchors.has_kinks = variance == 0
    anchors.finest = 1 / max(second.inverse_sd.high, third.inverse_sd.high)
    if not anchors.has_kinks:
        anchors.finest = sqrt(variance / curvature)
    _start_anchors(anchors, side, df)
    _add_crossings(anchors, second)
    _add_crossings(anchors, third)
    for corner in range(4):
        limit = (second.side.start if corner < 2 else second.side.stop).high
        other_limit = (third.side.start if corner % 2 else third.side.stop).high
        if isinf(limit) or isinf(other_limit) or curvature == 0:
            continue
        score = limit * second.inverse_sd.high
        net_score = other_limit * third.inverse_sd.high - r.high * score
        _add_anchor(anchors, (variance * slope * score + net_slope * net_score) / curvature)
        if _is_sharp(net_slope, sqrt(variance)):
            _add_anchor(anchors, net_score / net_slope)


def local_spread(x: float, df: float) -> float:
    """What a t law's conditional sds are multiplied by, when the first variable is x."""
    return sqrt((1 + x * x / df) / (1 + 1 / df))


def _start_anchors(anchors: Anchors, side: BoxSide, df: float) -> None:
    anchors.count, anchors.side, anchors.df, anchors.reach = 0, side, df, 1.0
    if side.start.high > -inf:
        _insert_anchor(anchors, anchors.count, side.start)
    if side.stop.high < inf:
        _insert_anchor(anchors, anchors.count, side.stop)
    _add_anchor(anchors, 0.0)


def _add_crossings(anchors: Anchors, other: Regression) -> None:
    r = other.r.high
    for end in range(2):
        limit = (other.side.stop if end else other.side.start).high
        if isfinite(limit):
            anchors.reach = max(anchors.reach, fabs(limit) / anchors.finest)
            _add_anchor(anchors, r * limit)
            if _is_sharp(r, 1 / other.inverse_sd.high):
                _add_anchor(anchors, limit / r)


def _is_sharp(slope: float, sd: float) -> bool:
    """A crossing that takes longer than the density's own fall needs no anchor."""
    return fabs(slope) > 0.5 * sd


def _add_anchor(anchors: Anchors, x: float) -> None:
    if not anchors.side.start.high < x < anchors.side.stop.high:
        return
    apart = 0.0 if anchors.has_kinks else 2 * anchors.finest * local_spread(x, anchors.df)
    place = 0
    for k in range(anchors.count):
        if fabs(x - anchors.high[k]) <= apart:
            return
        place += anchors.high[k] < x
    _insert_anchor(anchors, place, Pair(x, 0.0))


def _insert_anchor(anchors: Anchors, place: int, x: Pair) -> None:
    for k in range(anchors.count, place, -1):
        anchors.high[k], anchors.low[k] = anchors.high[k - 1], anchors.low[k - 1]
    anchors.high[place], anchors.low[place] = x.high, x.low
    anchors.count += 1
    anchors.reach = max(anchors.reach, fabs(x.high) / anchors.finest)
