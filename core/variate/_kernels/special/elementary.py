"""Exponentials and logarithms in plain arithmetic, which runs in lanes where libm's cannot."""

from typing import Final

from variate._kernels.libm import bits_of, copysign, double_of, fabs
from variate._kernels.special.pairs import Pair, add, divide, exact_product, exact_sum, subtract

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

if not cython.compiled:  # Compiled, the tables are C declarations in the .pxd.
    LOG_HIGHS = [0.0] * 257
    LOG_LOWS = [0.0] * 257

# 1.5 * 2^52. Adding it rounds a number to a whole one, which the sum's lowest bits then hold.
ROUNDER: Final = 6755399441055744.0
LOG2_E: Final = 1.4426950408889634
EXP_SERIES_REACH: Final = 0.35  # Just over log(2)/2.


def exp_excess(x: float) -> float:
    """exp(x) - 1 - x, for |x| up to EXP_SERIES_REACH, from Taylor's series."""
    square = x * x
    fourth = square * square
    low = (1 / 6.0 + x * (1 / 24.0)) + square * (1 / 120.0 + x * (1 / 720.0))
    middle = (1 / 5040.0 + x * (1 / 40320.0)) + square * (1 / 362880.0 + x * (1 / 3628800.0))
    high = (1 / 39916800.0 + x * (1 / 479001600.0)) + square * (1 / 6227020800.0)
    return square * (0.5 + x * (low + fourth * (middle + fourth * high)))


def times_exp(factor: float, high: float, low: float) -> float:
    """factor exp(high + low), even where the exponential alone leaves the range of a double."""
    low = low if fabs(high) < 1400 else 0.0
    high = -1400.0 if high < -1400 else high
    high = 1400.0 if high > 1400 else high
    # exp(x) = 2^k exp(x - k log 2). The first part of log 2 is so short that its product is exact.
    k = (high * LOG2_E + ROUNDER) - ROUNDER
    x = (high - k * 0.6931471803691238) + (low - k * 1.9082149292705877e-10)
    half = (0.5 * k + ROUNDER) - ROUNDER
    return (factor + factor * (x + exp_excess(x))) * _power_of_two(half) * _power_of_two(k - half)


def two_to_the(x: float) -> float:
    """For |x| up to 1000, in half the steps. The fit is from tests/reference/fit_rationals.py."""
    k = (x + ROUNDER) - ROUNDER
    x -= k
    square = x * x
    even = 1.0178062445845774e-07 + square * 4.4549605981865186e-10
    even = 0.0013333558146416936 + square * (1.525273382983612e-05 + square * even)
    even = 0.6931471805599453 + square * (0.0555041086648216 + square * even)
    odd = 0.0001540353044173605 + square * (1.321544258792169e-06 + square * 7.072585949269223e-09)
    odd = 0.24022650695910097 + square * (0.009618129107606888 + square * odd)
    return (1 + (x * even + square * odd)) * _power_of_two(k)


def exp_minus_one(x: float) -> float:
    return x + exp_excess(x) if fabs(x) < EXP_SERIES_REACH else times_exp(1.0, x, 0.0) - 1


def _power_of_two(k: float) -> float:
    return double_of(bits_of(k + (ROUNDER + 1023)) << 52)


def log_quotient(top: Pair, bottom: Pair) -> Pair:
    """log(top/bottom) to 21 digits, even near 0, for a quotient within 1e±300.

    The quotient is split into a number of nine bits, whose logarithm is in the table, and a rest
    (1 + s)/(1 - s), whose logarithm is 2 artanh s.
    """
    short = double_of(((bits_of(top.high / bottom.high) >> 43) + 1) >> 1 << 44)
    moved = exact_product(bottom.high, short)
    moved_low = moved.low + bottom.low * short
    total = exact_sum(top.high, moved.high)
    s = divide(
        exact_sum(top.high - moved.high, top.low - moved_low),
        Pair(total.high, total.low + (top.low + moved_low)),
    )
    return add(_short_log(short), _twice_artanh(s))


def precise_log(x: float) -> Pair:
    """The logarithm of any finite positive x."""
    shift = copysign(100.0, 1 - x)  # Towards 1, so that the quotient is within range.
    log_scale = Pair(shift * LOG_HIGHS[256], shift * LOG_LOWS[256])
    return subtract(log_quotient(Pair(x * _power_of_two(shift), 0.0), Pair(1.0, 0.0)), log_scale)


def _twice_artanh(s: Pair) -> Pair:
    """For |s| up to 1/512."""
    square = s.high * s.high
    series = s.high * square * (2 / 3.0 + square * (2 / 5.0 + square * (2 / 7.0)))
    return Pair(2 * s.high, 2 * s.low + series)


def _short_log(x: float) -> Pair:
    """The logarithm of a number of nine bits."""
    bits = bits_of(x)
    power = double_of((bits >> 52) | bits_of(ROUNDER)) - (ROUNDER + 1023)
    i = (bits >> 44) & 255
    return Pair(power * LOG_HIGHS[256] + LOG_HIGHS[i], power * LOG_LOWS[256] + LOG_LOWS[i])


def _build_logs() -> None:
    """log(1 + i/256), from log(n + 1) - log(n) = 2 artanh(1/(2n + 1)).

    The high parts are multiples of 2^-42, so that `_short_log` combines them without rounding.
    """
    total = Pair(0.0, 0.0)
    for i in range(1, 257):
        total = add(total, _twice_artanh(divide(Pair(1.0, 0.0), Pair(511.0 + 2 * i, 0.0))))
        LOG_HIGHS[i] = (total.high + 1024) - 1024
        LOG_LOWS[i] = (total.high - LOG_HIGHS[i]) + total.low


_build_logs()
