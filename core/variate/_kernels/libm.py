"""C's <math.h>. Compiled kernels call C through libm.pxd; this file serves uncompiled ones.

Where Python's `math` raises and C returns an infinity or a NaN, these do as C does.
"""

import math
from math import asinh, erf, erfc, fabs, hypot, inf, isfinite, isinf, isnan, nan, nextafter

__all__ = [
    "asinh",
    "erf",
    "erfc",
    "exp",
    "expm1",
    "fabs",
    "floor",
    "hypot",
    "inf",
    "isfinite",
    "isinf",
    "isnan",
    "log",
    "log1p",
    "nan",
    "nextafter",
    "sinh",
    "sqrt",
]


def exp(x: float) -> float:
    try:
        return math.exp(x)
    except OverflowError:
        return math.inf


def expm1(x: float) -> float:
    try:
        return math.expm1(x)
    except OverflowError:
        return math.inf


def floor(x: float) -> float:
    return float(math.floor(x)) if isfinite(x) else x


def log(x: float) -> float:
    if x > 0:
        return math.log(x)
    return -math.inf if x == 0 else math.nan


def log1p(x: float) -> float:
    return math.log1p(x) if x > -1 else log(1 + x)


def sinh(x: float) -> float:
    try:
        return math.sinh(x)
    except OverflowError:
        return math.copysign(math.inf, x)


def sqrt(x: float) -> float:
    return math.sqrt(x) if x >= 0 else math.nan
