"""Numbers held as the sum of two doubles (Dekker 1971), for exponents.

exp(-700) keeps 16 digits only if its exponent has 19.
"""

from typing import TypeAlias

from variate._kernels.libm import fabs, log1p

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

if cython.compiled:
    from cython.cimports.libc.string import memcpy
else:  # Compiled, the tables are C declarations in the .pxd.
    import struct

    LOG_HIGHS = [0.0] * 257
    LOG_LOWS = [0.0] * 257

Pair: TypeAlias = tuple[float, float]
Scaled: TypeAlias = tuple[float, float]  # A factor, and the exponent of e that multiplies it.


def exact_sum(a: float, b: float) -> Pair:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def exact_product(a: float, b: float) -> Pair:
    """For factors below 1e300. A call of C's `fma` would be slower, as it spills every register."""
    a_high, a_low = _split(a)
    b_high, b_low = _split(b)
    product = a * b
    return product, (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low


def add(a: Pair, b: Pair) -> Pair:
    high, low = exact_sum(a[0], b[0])
    return _normalise(high, low + (a[1] + b[1]))


def subtract(a: Pair, b: Pair) -> Pair:
    return add(a, (-b[0], -b[1]))


def multiply(a: Pair, b: Pair) -> Pair:
    high, low = exact_product(a[0], b[0])
    return _normalise(high, low + (a[0] * b[1] + a[1] * b[0]))


def divide(a: Pair, b: Pair) -> Pair:
    high = a[0] / b[0]
    back, back_low = exact_product(high, b[0])
    return _normalise(high, ((a[0] - back) - back_low + (a[1] - high * b[1])) / b[0])


def scaled(factor: float, exponent: Pair) -> Scaled:
    """Where the exponent's low part is not tiny, only a logarithm can show the result."""
    return factor * (1 + exponent[1]) if fabs(exponent[1]) < 1e-9 else factor, exponent[0]


def scaled_product(first: Scaled, second: Scaled) -> Scaled:
    return scaled(first[0] * second[0], exact_sum(first[1], second[1]))


def _split(x: float) -> Pair:
    """Two halves of 26 bits."""
    spread = 134217729.0 * x
    high = spread - (spread - x)
    return high, x - high


def _normalise(high: float, low: float) -> Pair:
    total = high + low
    return total, low - (total - high)


def _build_logs() -> None:
    """log(1 + i/256), from log(n + 1) - log(n) = 2 artanh(1/(2n + 1)).

    The high parts are multiples of 2^-42, so that `_short_log` combines them without rounding.
    """
    total = (0.0, 0.0)
    for i in range(1, 257):
        s = divide((1.0, 0.0), (511.0 + 2 * i, 0.0))
        square = s[0] * s[0]
        total = add(total, (2 * s[0], 2 * s[1]))
        total = add(total, (2 * s[0] * square * (1 / 3.0 + square * (0.2 + square / 7)), 0.0))
        LOG_HIGHS[i] = (total[0] + 1024) - 1024
        LOG_LOWS[i] = (total[0] - LOG_HIGHS[i]) + total[1]


_build_logs()


def _shorten(x: float) -> float:
    """x rounded to nine bits."""
    bits = ((_bits(x) >> 43) + 1) >> 1 << 44
    if cython.compiled:
        memcpy(cython.address(x), cython.address(bits), 8)
    else:
        x = struct.unpack("d", struct.pack("q", bits))[0]
    return x


def _bits(x: float) -> int:
    bits = 0
    if cython.compiled:
        memcpy(cython.address(bits), cython.address(x), 8)
    else:
        bits = struct.unpack("q", struct.pack("d", x))[0]
    return bits


def _short_log(x: float) -> Pair:
    """The logarithm of a number of nine bits."""
    bits = _bits(x)
    power, i = (bits >> 52) - 1023, (bits >> 44) & 255
    return power * LOG_HIGHS[256] + LOG_HIGHS[i], power * LOG_LOWS[256] + LOG_LOWS[i]


def precise_log(x: float) -> Pair:
    """The logarithm of a finite positive x, within 1e-18."""
    if not 1e-300 < x < 1e300:
        scale = 2.0**100 if x < 1 else 2.0**-100
        return subtract(precise_log(x * scale), _short_log(scale))
    short = _shorten(x)
    return add(_short_log(short), (log1p((x - short) / short), 0.0))


def deviance(count: Pair, mean: Pair) -> Pair:
    """k log(k/m) + m - k: minus the exponent of a Poisson probability, in Loader's (2000) form.

    For any c it equals k log c + m - mc plus the deviance of k from mc. A short c near k/m has a
    tabled logarithm, and leaves a deviance whose series is brief.
    """
    if count[0] <= 1e-40 * mean[0]:
        return mean
    c = _shorten(count[0] / mean[0])
    log_high, log_low = _short_log(c)
    main, main_low = exact_product(count[0], log_high)
    main_low += count[0] * log_low + count[1] * (log_high + log_low)
    mean_high, mean_low = _split(mean[0])
    moved = mean[0] * c
    moved_low = (mean_high * c - moved) + mean_low * c + mean[1] * c
    shift, shift_low = exact_sum(mean[0], -moved)
    high, low = exact_sum(main, shift)
    low += main_low + (shift_low + (mean[1] - moved_low))
    gap = (count[0] - moved) + (count[1] - moved_low)
    s = gap / (count[0] + moved)
    series = 2 * count[0] * s * (s * s) * (1 / 3.0 + (s * s) * (0.2 + (s * s) * (1 / 7.0)))
    if count[0] < 1e5:
        return _normalise(high, low + (gap * s + series))
    return add(add((high, low), _leading_deviance(count, (moved, moved_low))), (series, 0.0))


def _leading_deviance(count: Pair, mean: Pair) -> Pair:
    gap = subtract(count, mean)
    return multiply(gap, divide(gap, add(count, mean)))


def binomial_deviance(p: Pair, b: float, x: Pair, y: Pair) -> Pair:
    """The deviances of p from (p + b) x and of b from (p + b) y, together."""
    n = add(p, (b, 0.0))
    return add(deviance(p, multiply(n, x)), deviance((b, 0.0), multiply(n, y)))


def cross(p: Pair, b: float, x: Pair, y: Pair) -> float:
    """p y - b x, however nearly the two cancel."""
    first, first_low = multiply(p, y)
    second, second_low = multiply((b, 0.0), x)
    return (first - second) + (first_low - second_low)
