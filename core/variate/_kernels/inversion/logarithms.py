"""The logarithms that cumulant functions are made of: of complex numbers, of pairs and of Γ."""

from variate._kernels.libm import atan2, fabs, hypot, log, log1p
from variate._kernels.special.elementary import precise_log
from variate._kernels.special.gamma import STIRLING_SERIES
from variate._kernels.special.pairs import Pair, add, multiply

# Stirling's series, with its eight terms, errs by under 1e-16 this far from the negative axis.
STIRLING_REACH = 8.0


def complex_log(z: complex) -> complex:
    return log(hypot(z.real, z.imag)) + 1j * atan2(z.imag, z.real)


def complex_log1p(z: complex) -> complex:
    """log(1 + z), which keeps its digits for a small z."""
    if fabs(z.real) + fabs(z.imag) > 1e100:  # The squares below would overflow.
        return complex_log(z)
    excess = z.real * (2 + z.real) + z.imag * z.imag  # |1 + z|² - 1
    if excess < -0.9:  # Near z = -1 that difference has lost digits.
        return complex_log(1 + z)
    return 0.5 * log1p(excess) + 1j * atan2(z.imag, 1 + z.real)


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
