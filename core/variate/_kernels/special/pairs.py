"""Numbers held as the sum of two doubles (Dekker 1971), for exponents.

exp(-700) keeps 16 digits only if its exponent has 19.
"""

from typing import NamedTuple

from variate._kernels.layout import struct
from variate._kernels.libm import HAS_FMA, fma


@struct
class Pair(NamedTuple):
    high: float
    low: float


def exact_sum(a: float, b: float) -> Pair:
    total = a + b
    from_b = total - a
    return Pair(total, (a - (total - from_b)) + (b - from_b))


def exact_product(a: float, b: float) -> Pair:
    """For factors below 1e300. Both ways are exact, so every level gives the same bits."""
    product = a * b
    if HAS_FMA:
        return Pair(product, fma(a, b, -product))
    x, y = _split(a), _split(b)
    error = (x.high * y.high - product) + x.high * y.low + x.low * y.high + x.low * y.low
    return Pair(product, error)


def add(a: Pair, b: Pair) -> Pair:
    total = exact_sum(a.high, b.high)
    return _normalise(total.high, total.low + (a.low + b.low))


def subtract(a: Pair, b: Pair) -> Pair:
    return add(a, Pair(-b.high, -b.low))


def multiply(a: Pair, b: Pair) -> Pair:
    product = exact_product(a.high, b.high)
    return _normalise(product.high, product.low + (a.high * b.low + a.low * b.high))


def divide(a: Pair, b: Pair) -> Pair:
    inverse = 1 / b.high
    high = a.high * inverse
    back = exact_product(high, b.high)
    return _normalise(high, ((a.high - back.high) - back.low + (a.low - high * b.low)) * inverse)


def half_square(z: Pair) -> Pair:
    return multiply(z, Pair(0.5 * z.high, 0.5 * z.low))


def _split(x: float) -> Pair:
    """Two halves of 26 bits."""
    spread = 134217729.0 * x  # 2^27 + 1
    high = spread - (spread - x)
    return Pair(high, x - high)


def _normalise(high: float, low: float) -> Pair:
    total = high + low
    return Pair(total, low - (total - high))
