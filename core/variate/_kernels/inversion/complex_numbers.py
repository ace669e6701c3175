"""Complex arithmetic with no branch and no call into libm, so that it runs in lanes."""

from typing import Final, NamedTuple

from variate._kernels.layout import struct
from variate._kernels.libm import bits_of, double_of, fabs
from variate._kernels.special.elementary import ROUNDER, times_exp

HALF_TURN: Final = 3.141592653589793
LOG_TWO: Final = 0.6931471805599453
ROOT_TWO: Final = 1.4142135623730951
# Stirling's series, with its eight terms, errs by under 1e-16 at |z| = 8. No path of
# `contour.py` takes an argument that starts this far from 0 nearer to it than that.
STIRLING_REACH: Final = 9.0


@struct
class Complex(NamedTuple):
    real: float
    imag: float


def complex_product(a: Complex, b: Complex) -> Complex:
    return Complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


def complex_inverse(z: Complex) -> Complex:
    """1/z, for |z| within 1e±150."""
    shrink = 1 / (z.real * z.real + z.imag * z.imag)
    return Complex(z.real * shrink, -z.imag * shrink)


def complex_exp(z: Complex) -> Complex:
    """By Taylor's series of the sine and cosine, within a quarter turn of a multiple of π."""
    rounded = z.imag * (1 / HALF_TURN) + ROUNDER
    half_turns = rounded - ROUNDER
    # The first part of π is so short that its product is exact.
    x = (z.imag - half_turns * 3.1415926534682512) - half_turns * 1.2154201013012384e-10
    square = x * x
    fourth = square * square
    even = 1 / 20922789888000.0 + fourth * (1 / 2432902008176640000.0)
    even = 1 / 24.0 + fourth * (1 / 40320.0 + fourth * (1 / 479001600.0 + fourth * even))
    odd = 1 / 3628800.0 + fourth * (1 / 87178291200.0 + fourth * (1 / 6402373705728000.0))
    odd = 0.5 + fourth * (1 / 720.0 + fourth * odd)
    cosine = 1 - square * (odd - square * even)
    even = 1 / 355687428096000.0 + fourth * (1 / 51090942171709440000.0)
    even = 1 / 120.0 + fourth * (1 / 362880.0 + fourth * (1 / 6227020800.0 + fourth * even))
    odd = 1 / 39916800.0 + fourth * (1 / 1307674368000.0 + fourth * (1 / 121645100408832000.0))
    odd = 1 / 6.0 + fourth * (1 / 5040.0 + fourth * odd)
    sine = x - x * square * (odd - square * even)
    # The lowest bit of `rounded` says whether the half turns are odd, and becomes the sign.
    size = times_exp(double_of(bits_of(1.0) | (bits_of(rounded) << 63)), z.real, 0.0)
    return Complex(size * cosine, size * sine)


def complex_log(z: Complex) -> Complex:
    """For |z| within 1e±150."""
    square = z.real * z.real + z.imag * z.imag
    return Complex(_half_log(square, square - 1), _angle(z.real, z.imag))


def complex_log1p(z: Complex) -> Complex:
    """log(1 + z), which keeps its digits for a small z."""
    real, imag_square = 1 + z.real, z.imag * z.imag
    log_size = _half_log(real * real + imag_square, z.real * (2 + z.real) + imag_square)
    return Complex(log_size, _angle(real, z.imag))


def complex_stirling_remainder(inverse: Complex) -> Complex:
    """log Γ(z) - (z - 1/2) log z + z - log √(2π), from 1/z (DLMF 5.11.1).

    The coefficients are real, so Knuth's rule (TAOCP 4.6.4) halves the work of Horner's.
    """
    square = complex_product(inverse, inverse)
    trace, norm = 2 * square.real, square.real * square.real + square.imag * square.imag
    high, low = -3617 / 122400.0, 1 / 156.0
    high, low = low + trace * high, -691 / 360360.0 - norm * high
    high, low = low + trace * high, 1 / 1188.0 - norm * high
    high, low = low + trace * high, -1 / 1680.0 - norm * high
    high, low = low + trace * high, 1 / 1260.0 - norm * high
    high, low = low + trace * high, -1 / 360.0 - norm * high
    high, low = low + trace * high, 1 / 12.0 - norm * high
    return complex_product(inverse, Complex(low + high * square.real, high * square.imag))


def _half_log(x: float, excess: float) -> float:
    """log(x)/2, where `excess` is x - 1 with all its digits.

    With x = 2^k (1 + s)/(1 - s), it is k log(2)/2 + artanh s.
    """
    biased_power = bits_of(x * ROOT_TWO) >> 52
    power = double_of(biased_power | bits_of(ROUNDER)) - (ROUNDER + 1023)
    scaled = x * double_of((2046 - biased_power) << 52)
    rest = excess if power == 0 else scaled - 1
    s = rest / (2 + rest)
    return (0.5 * LOG_TWO) * power + _odd_series(s, s * s)


def _angle(x: float, y: float) -> float:
    """atan2(y, x), with π on the negative axis, from the nearest multiple of π/8."""
    across, up = fabs(x), fabs(y)
    near, far = min(across, up), max(across, up)
    # The limits are the tangents of π/16 and 3π/16.
    past_first, past_second = near > 0.1989 * far, near > 0.6682 * far
    tangent = 1.0 if past_second else (0.41421356237309503 if past_first else 0.0)
    start = HALF_TURN / 4 if past_second else (HALF_TURN / 8 if past_first else 0.0)
    rest = (near - tangent * far) / (far + tangent * near)
    angle = start + _odd_series(rest, -(rest * rest))
    angle = HALF_TURN / 2 - angle if up > across else angle
    angle = HALF_TURN - angle if x < 0 else angle
    return -angle if y < 0 else angle


def _odd_series(s: float, square: float) -> float:
    """artanh s if `square` is s², and atan s if it is -s², for |s| up to 0.2."""
    fourth = square * square
    even = 1 / 11.0 + fourth * (1 / 15.0 + fourth * (1 / 19.0))
    even = 1 / 3.0 + fourth * (1 / 7.0 + fourth * even)
    odd = 1 / 13.0 + fourth * (1 / 17.0 + fourth * (1 / 21.0))
    odd = 1 / 5.0 + fourth * (1 / 9.0 + fourth * odd)
    return s + s * square * (even + square * odd)
