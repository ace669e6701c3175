"""The logarithms that cumulant functions are made of: of complex numbers, of pairs and of Γ."""

from typing import Final

from variate._kernels.libm import atan, copysign, fabs, hypot, log, nan
from variate._kernels.special.elementary import precise_log
from variate._kernels.special.gamma import STIRLING_SERIES
from variate._kernels.special.pairs import Pair, add, multiply

# Stirling's series, with its eight terms, errs by under 1e-16 this far from the negative axis.
STIRLING_REACH: Final = 8.0
HALF_TURN: Final = 3.141592653589793
SIXTEENTHS_ANGLES = [atan(k / 16.0) for k in range(17)]


def complex_log(z: complex) -> complex:
    return log(hypot(z.real, z.imag)) + 1j * _angle(z.real, z.imag)


def complex_log1p(z: complex) -> complex:
    """log(1 + z), which keeps its digits for a small z."""
    if fabs(z.real) + fabs(z.imag) > 1e100:  # The squares below would overflow.
        return complex_log(z)
    excess = z.real * (2 + z.real) + z.imag * z.imag  # |1 + z|² - 1
    if excess < -0.9:  # Near z = -1 that difference has lost digits.
        return complex_log(1 + z)
    square = 1 + excess  # Its rounding is added back to the logarithm.
    return 0.5 * (log(square) + (excess - (square - 1)) / square) + 1j * _angle(1 + z.real, z.imag)


def _angle(x: float, y: float) -> float:
    """atan2(y, x) in a quarter of libm's time, which would be most of an inversion's.

    The slope is split into a whole number of sixteenths, whose angle is in the table, and a rest
    under 1/32, whose angle is a short series.
    """
    near, far = min(fabs(x), fabs(y)), max(fabs(x), fabs(y))
    if not near <= far < 1e300 or far == 0:
        return nan
    sixteenths = int(16 * near / far + 0.5)
    rest = (16 * near - sixteenths * far) / (16 * far + sixteenths * near)
    square = rest * rest
    series = 1 / 3.0 - square * (1 / 5.0 - square * (1 / 7.0 - square * (1 / 9.0)))
    angle = SIXTEENTHS_ANGLES[sixteenths] + (rest - rest * square * series)
    angle = HALF_TURN / 2 - angle if fabs(y) > fabs(x) else angle
    return copysign(HALF_TURN - angle if x < 0 else angle, y)


def reciprocal(z: complex) -> complex:
    """1/z, without the overflow of |z|² and without the cost of C's complex division."""
    shrink = 1 / (fabs(z.real) + fabs(z.imag))
    real, imag = z.real * shrink, z.imag * shrink
    shrink /= real * real + imag * imag
    return real * shrink - 1j * (imag * shrink)


def complex_stirling_remainder(z: complex) -> complex:
    """log Γ(z) - (z - 1/2) log z + z - log √(2π), up to a multiple of 2πi (DLMF 5.11.1)."""
    shifted, rising = z, 1 + 0j
    while shifted.real < STIRLING_REACH and fabs(shifted.imag) < STIRLING_REACH:
        rising *= shifted
        shifted += 1
    inverse = reciprocal(shifted)
    square, series = inverse * inverse, 0j
    for k in range(7, -1, -1):
        series = series * square + STIRLING_SERIES[k]
    series *= inverse
    if shifted.real == z.real:
        return series
    series += (shifted - 0.5) * complex_log(shifted) - (z - 0.5) * complex_log(z)
    return series - (shifted - z) - complex_log(rising)


def times_log(factor: float, x: Pair) -> Pair:
    """factor · log x, for a positive x."""
    return multiply(Pair(factor, 0.0), add(precise_log(x.high), Pair(x.low / x.high, 0.0)))
