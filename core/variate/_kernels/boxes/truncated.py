"""One normal for each of a group of points, drawn within that point's limits by inversion.

The interval's probability becomes a factor of the point's weight (Genz 1992). A draw only has to
be good to 1e-9, which lets a single formula without branches give every quantile.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import bits_of, double_of, expm1, fabs, inf, log, sqrt
from variate._kernels.special.elementary import LOG2_E, ROUNDER, two_to_the
from variate._kernels.special.normal import NORMAL_PEAK, fitted_mills_ratio, normal_log_cdf
from variate._kernels.special.normal_quantile import normal_quantile_from_log

POINT_LANES: Final = 32
LEAST_PLAIN_MASS: Final = 1e-270  # A smaller probability needs logarithms.
LEAST_MASS_SHARE: Final = 1e-5  # Of its tail. A smaller one has lost digits in the subtraction.
NATURAL_LOG_TWO: Final = 0.6931471805599453


@struct
class PointGroup(Chunk):
    uniform: list[float]  # Given, with the three that follow.
    low: list[float]
    high: list[float]
    width: list[float]
    draw: list[float]  # Found.
    weight: list[float]  # Each point's weight so far is this, from 1 to 2, times exp(log_weight).
    log_weight: list[float]
    low_tail: list[float]  # The smaller tail at each limit.
    high_tail: list[float]
    mass: list[float]
    tail: list[float]  # The smaller tail at the draw, with the draw's sign.


def draw_within_limits(group: PointGroup, has_low: bool, has_high: bool, needs_draw: bool) -> None:
    """Without `needs_draw` only the weights are found."""
    _find_limit_tails(group.low, group.low_tail, has_low)
    _find_limit_tails(group.high, group.high_tail, has_high)
    delicate = 0
    for i in range(POINT_LANES):
        low, high, u = group.low[i], group.high[i], group.uniform[i]
        low_tail, high_tail = group.low_tail[i], group.high_tail[i]
        below = 1 - low_tail if low > 0 else low_tail
        above = 1 - high_tail if high < 0 else high_tail
        mass = high_tail - below if high < 0 else (low_tail if low > 0 else 1 - low_tail) - above
        is_plain = mass > LEAST_PLAIN_MASS + LEAST_MASS_SHARE * max(low_tail, high_tail)
        below, above = below + u * mass, above + (1 - u) * mass
        group.tail[i] = -below if below < above else above
        group.mass[i] = mass if is_plain else 0.0
        delicate += not is_plain
    if needs_draw:
        for i in range(POINT_LANES):
            group.draw[i] = sqrt(-2 * rough_log(fabs(group.tail[i])))
        for i in range(POINT_LANES):
            distance = _quantile_from_root(group.draw[i])
            group.draw[i] = distance if group.tail[i] > 0 else -distance
    if delicate:
        for i in range(POINT_LANES):
            if group.mass[i] == 0:
                _draw_delicately(group, i)
    for i in range(POINT_LANES):  # The product's exponent moves to the logarithm.
        bits = bits_of(group.weight[i] * group.mass[i])
        group.weight[i] = _mantissa_of(bits)
        group.log_weight[i] += NATURAL_LOG_TWO * _exponent_of(bits)


def _find_limit_tails(limits: list[float], tails: list[float], any_finite: bool) -> None:
    if not any_finite:
        for i in range(POINT_LANES):
            tails[i] = 0.0
        return
    for i in range(POINT_LANES):
        tails[i] = NORMAL_PEAK * fitted_mills_ratio(min(fabs(limits[i]), 37.0))
    for i in range(POINT_LANES):
        x = min(fabs(limits[i]), 37.0)
        tails[i] *= two_to_the(-0.5 * LOG2_E * x * x)


def _draw_delicately(group: PointGroup, i: int) -> None:
    """For an interval that is empty, narrow, or too far out for a double."""
    low, high, width, u = group.low[i], group.high[i], group.width[i], group.uniform[i]
    group.mass[i] = 1.0
    if not width > 0:
        group.draw[i], group.log_weight[i] = 0.0, -inf
    elif width * (1 + fabs(low)) < 0.01:  # The density hardly varies, so draw uniformly.
        z = group.draw[i] = low + u * width
        group.log_weight[i] += log(NORMAL_PEAK * width) - 0.5 * z * z
    else:
        sign = 1.0
        if low > 0:
            sign, low, high, u = -1.0, -high, -low, 1 - u
        log_top = normal_log_cdf(high)
        share = -expm1(normal_log_cdf(low) - log_top) if low > -inf else 1.0
        log_place = log_top + log(1 - (1 - u) * share)
        group.draw[i] = sign * normal_quantile_from_log(log_place)
        group.log_weight[i] += log_top + log(share)


def _quantile_from_root(w: float) -> float:
    """The x whose upper tail is exp(-w²/2), for w up to 37.

    The fit, within 2e-9, is from tests/reference/fit_rationals.py.
    """
    square = w * w
    top_even = 29.985450449281196 + square * (0.4567623342197187 + square * 2.030424631655616e-06)
    top_odd = 23.560791424029386 + square * (7.701219604383388 + square * 0.0052909034701106895)
    base_even = 23.15502728487028 + square * (2.2604510672688174 + square * 0.0007772988982498868)
    base_odd = 10.769378635277155 + square * (14.037075284250152 + square * 0.09476851467765868)
    top = 3.47845275172433 + w * top_odd + square * top_even
    return w - top / (1 + w * base_odd + square * base_even)


def rough_log(x: float) -> float:
    """Within 2e-11, for a normal positive double."""
    bits = bits_of(x * 1.4142135623730951)
    mantissa = _mantissa_of(bits)  # Over √2, it is within a factor √2 of 1.
    s = (mantissa - 1.4142135623730951) / (mantissa + 1.4142135623730951)
    square = s * s
    series = 2 / 7.0 + square * (2 / 9.0 + square * (2 / 11.0))
    series = 2 + square * (2 / 3.0 + square * (2 / 5.0 + square * series))
    return NATURAL_LOG_TWO * _exponent_of(bits) + s * series


def _mantissa_of(bits: int) -> float:
    return double_of((bits - (bits >> 52 << 52)) | bits_of(1.0))


def _exponent_of(bits: int) -> float:
    return double_of((bits >> 52) | bits_of(ROUNDER)) - (ROUNDER + 1023)
