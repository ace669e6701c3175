"""C's <math.h>. Compiled kernels call C through libm.pxd; this file serves uncompiled ones.

Where Python's `math` raises and C returns an infinity or a NaN, these do as C does.
"""

import math

HAS_FMA = False  # Whether `fma` is one instruction of the processor.

inf, nan = math.inf, math.nan
copysign, fabs, hypot, nextafter = math.copysign, math.fabs, math.hypot, math.nextafter
atan, atan2, erfc = math.atan, math.atan2, math.erfc
isfinite, isinf, isnan = math.isfinite, math.isinf, math.isnan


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


def bits_of(x: float) -> int:
    cell = memoryview(bytearray(8))
    cell.cast("d")[0] = x
    return cell.cast("Q")[0]


def double_of(bits: int) -> float:
    """The double that has these lowest 64 bits."""
    cell = memoryview(bytearray(8))
    cell.cast("Q")[0] = bits % 2**64
    return cell.cast("d")[0]
