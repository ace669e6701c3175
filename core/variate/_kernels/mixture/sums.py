"""The Poisson mixture behind every noncentral law, as a sum of positive terms.

With weights w(j) = μ^j exp(-μ)/j! and p = a + j, a tail is the sum of w(j) I(p) or of
w(j) (1 - I(p)). The density of log(x/(1 - x)) is the sum of w(j) d(p) p.

A `side` says which to find: -1 the lower tail, 1 the upper, 0 the density, and -2 or 2 both.
"""

from typing import TypeAlias

from variate._kernels.libm import exp, fabs, floor, isinf, nan, sqrt
from variate._kernels.mixture.incomplete import poisson_term, shortfall, step, tail_ratio
from variate._kernels.special.pairs import Pair, Scaled, add, exact_sum, scaled, scaled_product

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

if not cython.compiled:  # Compiled, these are C declarations in the .pxd.
    TABLE_SIZE = 24576
    RECIPROCALS = [0.0] * TABLE_SIZE

# A tail and a density, and the exponent of e that multiplies both.
Sums: TypeAlias = tuple[float, float, float]
# (keep, top, rate, origin), for d(p + 1)/d(p) = keep + (top + rate (j - origin))/(p + 1).
Ratio: TypeAlias = tuple[float, float, float, float]

# Below this exponent, no other term can move the last digit of the logarithm.
FAINTEST = -1e17


def _build_reciprocals() -> None:
    """1/j at index 2j, for whole and half j. Division would be the slowest part of each term."""
    for index in range(1, TABLE_SIZE):
        RECIPROCALS[index] = 2.0 / index


_build_reciprocals()


def mixture(a: float, b: float, x: Pair, y: Pair, mu: Pair, halves: bool, side: int) -> Sums:
    """The sums over whole j, or over 1/2, 3/2, ..., for a tail that is not far above one half."""
    peak = _peak(a, b, x[0], mu[0])
    if peak > _widest_peak(a, b):
        return _sum_with_stride(a, b, x, y, mu, floor(peak), side)
    if mu[0] == 0 and -x[0] > FAINTEST:
        factor, exponent = step((a, 0.0), b, x, y)
        return factor * _central_ratio((a, 0.0), b, x, y, side, 0.0), factor * a, exponent
    return _sum_every_term(a, b, x, y, mu, peak, halves, side)


def _peak(a: float, b: float, x: float, mu: float) -> float:
    """Where the terms are largest: the root of j (a + j) = μ x (a + b + j)."""
    half = 0.5 * (a if isinf(b) else a - mu * x)
    constant = min(mu * x, 1e300) if isinf(b) else mu * x * (a + b)
    root = sqrt(half * half + constant)
    return constant / (root + half) if half > 0 else root - half


def _widest_peak(a: float, b: float) -> float:
    """How far the recurrences keep 14 digits: less far if each step rounds like the last."""
    return 100 if a > 1e7 or fabs(b - 1) < 0.01 else 10_000


def _width(a: float, b: float, peak: float) -> float:
    """The standard deviation of the bell that the terms form."""
    return sqrt(peak / (1 + peak / (a + peak) - peak / (a + b + peak)))


def _term(a: float, b: float, x: Pair, y: Pair, mu: Pair, j: Pair) -> Scaled:
    """w(j) d(a + j)"""
    if j[0] < 1:
        factor = 1.1283791670955126 * sqrt(mu[0]) if j[0] > 0 else 1.0
        weight = scaled(factor, (-mu[0], -mu[1]))
        return scaled_product(step((a + j[0], 0.0), b, x, y), weight)
    return scaled_product(step(add((a, 0.0), j), b, x, y), poisson_term(j, mu))


def _central_ratio(p: Pair, b: float, x: Pair, y: Pair, side: int, rest: float) -> float:
    return tail_ratio(p, b, x, y, shortfall(p, b, x, y), side > 0, rest) if side else 0.0


def _first_term(a: float, b: float, peak: float, side: int) -> int:
    """The window leaves out 1e-16 at each end: 8.1 widths, and a few terms for the bell's skew.

    Where I(p) levels off at 1, a tail's terms are as wide as the weights.
    """
    if peak < 60 or (peak < 300 and a + b < 1e-6):  # Two tiny shapes put a spike at j = 0.
        return 0
    reach = 8.1 * sqrt(peak) - 9 if side < 0 else 8.1 * _width(a, b, peak) - 4
    return int(max(peak - reach, 0.0))


def _last_term(a: float, b: float, mu: float, peak: float, side: int) -> int:
    centre = min(max(peak, mu), 1e6) if side > 0 else peak
    reach = 8.2 * (sqrt(centre) if side > 0 else _width(a, b, peak)) + 10
    return int(centre + reach)


def _sum_every_term(
    a: float, b: float, x: Pair, y: Pair, mu: Pair, peak: float, halves: bool, side: int
) -> Sums:
    """By recurrences that only add, and I(p) at one end of the window."""
    first = _first_term(a, b, peak, side)
    blocks = (_last_term(a, b, mu[0], peak, side) - first + 2) // 4
    start = first + 0.5 * halves
    end = start + 1 + 4 * blocks
    if 2 * end >= TABLE_SIZE:
        return nan, nan, nan
    # One term is found directly, and rounding errors grow with the distance from it.
    anchor_block = int((peak - first) / 4) if peak > 24 else -1
    origin = start + 1 + 4 * anchor_block if anchor_block >= 0 else start
    factor, exponent = _term(a, b, x, y, mu, (origin, 0.0))
    gap = shortfall(exact_sum(a, origin), b, x, y)
    if exponent < FAINTEST:
        return factor, factor * fabs(gap), exponent

    # d(p + 1)/d(p) is (constant + slope p)/(p + 1). Near 1, that would round alike at every step,
    # and the errors would add up; its change from 1 does not.
    constant, slope = (x[0], 0.0) if isinf(b) else (x[0] * b, x[0])
    if constant + slope * (a + peak) > 0.5 * (a + peak + 1):
        ratio = 1.0, -1 - gap, -y[0], origin
    else:
        ratio = 0.0, constant + slope * a, slope, 0.0
    second_d = (constant + slope * (a + start)) / (a + start + 1)
    tail, density, edge, anchor = _recur(
        a, mu[0], start, second_d, ratio, blocks, anchor_block, side
    )

    falls_fast = constant + slope * (a + end) < 0.75 * (a + end)
    if side > 0:
        gap += y[0] * (start - origin)
        tail += edge * tail_ratio(exact_sum(a, start), b, x, y, gap, True, tail / edge)
    elif side < 0 and edge > (1e-16 * tail if falls_fast else 0.0):
        gap += y[0] * (end - origin)
        tail += edge * (tail_ratio(exact_sum(a, end), b, x, y, gap, False, tail / edge) - 1)
    factor /= anchor
    return factor * tail, factor * density, exponent


def _recur(
    a: float,
    mu: float,
    start: float,
    d: float,
    ratio: Ratio,
    blocks: int,
    anchor_block: int,
    side: int,
) -> tuple[float, float, float, float]:
    """The tail, the density, the multiple of I/d that the tail lacks, and the term at the anchor.

    The first weight and step count as 1, and `d` is the second step. The upper tail sums w(j)
    times the steps so far. The lower, by parts, sums d(p) times the weights so far.
    """
    keep, top, rate, origin = ratio
    index = int(2 * start + 2)
    p, distance, w = a + start + 1, start + 1 - origin, mu * RECIPROCALS[index]
    so_far = 1.0 if side > 0 else 1 + w
    tail = w if side > 0 else 1 + d * so_far
    density, edge, first_d, anchor = a + start + d * w * p, 1 + w, 1.0, 1.0
    for block in range(blocks):
        if block == anchor_block:
            anchor = d * w
        if d + w > 1e100:  # In a far tail, one of them soars as the other sinks.
            shift = 2.0**-330 if d > w else 2.0**330
            d, w, first_d = d * shift, w / shift, first_d * shift
            so_far *= shift if side > 0 else 1 / shift
        numerator = top + rate * distance
        # A block is summed by itself, so the long sum rounds a quarter as often. Adding to -0
        # changes nothing, so the compiler drops that step.
        terms = weights = -0.0
        if side > 0:
            for i in range(4):
                so_far += d
                d *= keep + (numerator + rate * i) / (p + (i + 1))
                w *= mu * RECIPROCALS[index + 2 * i + 2]
                terms += w * so_far
                weights += w
                if side != 1:
                    density += d * w * (p + (i + 1))
            edge += weights * first_d
        else:
            for i in range(4):
                d *= keep + (numerator + rate * i) / (p + (i + 1))
                w *= mu * RECIPROCALS[index + 2 * i + 2]
                so_far += w
                terms += d * so_far
                if side != -1:
                    density += d * w * (p + (i + 1))
        tail += terms
        p, distance, index = p + 4, distance + 4, index + 8
    return tail, density, edge if side > 0 else d * so_far, anchor


def _sum_with_stride(
    a: float, b: float, x: Pair, y: Pair, mu: Pair, peak: float, side: int
) -> Sums:
    """From about 30 terms, each of which stands for `stride` of them.

    The terms form a smooth bell of width σ, so by Poisson's summation formula the relative error
    is about exp(-2π²σ²/stride²).
    """
    stride = floor(0.69 * _width(a, b, peak))
    anchor = _term(a, b, x, y, mu, (peak, 0.0))
    if anchor[1] < FAINTEST:
        return anchor[0], anchor[0] * fabs(shortfall((a + peak, 0.0), b, x, y)), anchor[1]
    tail, density = 0.0, 0.0
    for downwards in range(2):
        move = -stride if downwards else stride
        j = exact_sum(peak, move * downwards)
        while True:
            factor, exponent = _term(a, b, x, y, mu, j)
            term = factor / anchor[0] * exp(exponent - anchor[1])
            p = add((a, 0.0), j)
            part = term * _central_ratio(p, b, x, y, side, tail / term)
            tail += part
            density += term * p[0]
            if not (part > 1e-15 * tail or term * p[0] > 1e-15 * density):
                break
            j = add(j, (move, 0.0))
    return anchor[0] * stride * tail, anchor[0] * stride * density, anchor[1]
