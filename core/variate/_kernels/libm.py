"""C's <math.h>. Compiled kernels call C through libm.pxd; this file serves uncompiled ones.

Where Python's `math` raises and C returns an infinity or a NaN, these do as C does.
"""

import math
import struct

HAS_FMA = False  # Whether `fma` is one instruction of the processor.

inf, nan = math.inf, math.nan
asinh, atan, atan2, tanh = math.asinh, math.atan, math.atan2, math.tanh
copysign, fabs, hypot, nextafter = math.copysign, math.fabs, math.hypot, math.nextafter
erf, erfc = math.erf, math.erfc
isfinite, isinf, isnan = math.isfinite, math.isinf, math.isnan


def atanh(x: float) -> float:
    if abs(x) < 1:
        return math.atanh(x)
    return x * inf if abs(x) == 1 else nan


def ceil(x: float) -> float:
    return -floor(-x)


def cos(x: float) -> float:
    return math.cos(x) if isfinite(x) else nan


def cosh(x: float) -> float:
    try:
        return math.cosh(x)
    except OverflowError:
        return inf


def exp(x: float) -> float:
    try:
        return math.exp(x)
    except OverflowError:
        return inf


def expm1(x: float) -> float:
    try:
        return math.expm1(x)
    except OverflowError:
        return inf


def floor(x: float) -> float:
    return float(math.floor(x)) if isfinite(x) else x


def fma(x: float, y: float, z: float) -> float:
    """x y + z, rounded once. Compiled for the baseline, this is a slow library call."""
    from fractions import Fraction

    if not isfinite(x * y + z):
        return x * y + z
    return float(Fraction(x) * Fraction(y) + Fraction(z))


def ldexp(x: float, power: int) -> float:
    try:
        return math.ldexp(x, power)
    except OverflowError:
        return x * inf


def lgamma(x: float) -> float:
    try:
        return math.lgamma(x)
    except (OverflowError, ValueError):
        return inf


def log(x: float) -> float:
    if x > 0:
        return math.log(x)
    return -inf if x == 0 else nan


def log1p(x: float) -> float:
    return math.log1p(x) if x > -1 else log(1 + x)


def pow(x: float, y: float) -> float:
    """For x >= 0."""
    try:
        return math.pow(x, y)
    except (OverflowError, ValueError):
        return inf if x >= 0 else nan


def sin(x: float) -> float:
    return math.sin(x) if isfinite(x) else nan


def sinh(x: float) -> float:
    try:
        return math.sinh(x)
    except OverflowError:
        return math.copysign(inf, x)


def sqrt(x: float) -> float:
    return math.sqrt(x) if x >= 0 else nan


def tan(x: float) -> float:
    return math.tan(x) if isfinite(x) else nan


def bits_of(x: float) -> int:
    return int.from_bytes(struct.pack(">d", x))


def double_of(bits: int) -> float:
    """The double that has these lowest 64 bits."""
    return float(struct.unpack(">d", (bits % 2**64).to_bytes(8))[0])
