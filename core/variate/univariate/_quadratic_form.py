"""The terms of a weighted sum of chi-squares, and its law next to 0.

Far from the origin, the sum's moment generating function is A |s|^-p in size, where p is half of
all the df. That leading power is all that shapes the law next to 0.
"""

import math
from array import array
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from variate._kernels.inversion.chi_square_sums import SMOOTH_DF, ChiSquareSum
from variate._kernels.inversion.laplace import invert_tail
from variate._kernels.libm import exp, log
from variate.univariate.base import Tail

# At an x below this share of a weight, only the leading power of that share is above rounding,
# whatever the df and ncp. It is a power of 2, about 1e-30, so that scaling by it is exact.
LEADING_SHARE = 2.0**-100
# The path of the integral spans the scales from the largest weight down to this share of it.
WIDEST_SPAN = 1e-135


class Term(NamedTuple):
    weight: float
    df: float
    ncp: float


def columns_by_df(terms: Sequence[Term]) -> list[Any]:
    """The three fields as arrays of doubles, in the order that the kernel is fastest in."""
    ordered = sorted(terms, key=lambda term: term.df)
    return [array("d", [term[k] for term in ordered]) for k in range(len(Term._fields))]


def chi_square_sum(columns: list[Any], sd: float) -> ChiSquareSum:
    weights, dfs, ncps = columns
    return ChiSquareSum(weights, dfs, ncps, sd, weights * 2)


def leading_power(terms: Sequence[Term]) -> float:
    return math.fsum(term.df for term in terms) / 2


def log_leading_constant(terms: Sequence[Term]) -> float:
    return -math.fsum(df * math.log(2 * abs(weight)) + ncp for weight, df, ncp in terms) / 2


def zone_about_zero(terms: Sequence[Term]) -> float:
    """How near to 0 `tail_near_end` or `tail_near_cusp` takes over from the plain inversion."""
    weights = [term.weight for term in terms]
    sizes = list(map(abs, weights))
    if min(weights) > 0 or max(weights) < 0:
        return LEADING_SHARE * max(sizes)
    zone = LEADING_SHARE * min(sizes)
    has_cusp = 2 * leading_power(terms) < SMOOTH_DF
    return zone if has_cusp and zone > WIDEST_SPAN * max(sizes) else 0.0


def tail_near_end(terms: Sequence[Term], x: float) -> Tail:
    """Where all weights have one sign, one far above x only scales the tail, by w^(-df/2).

    So such weights are lowered, and the law is inverted in a unit that is near x.
    """
    fraction, exponent = math.frexp(x)
    unit = math.ldexp(1.0, exponent)
    limit = unit / LEADING_SHARE
    scaled, log_factors = [], []
    for weight, df, ncp in terms:
        lowered = min(max(weight, -limit), limit)
        scaled.append(Term(lowered / unit, df, ncp))
        log_factors.append(df / 2 * _log_ratio(abs(lowered), abs(weight)))
    upper, log_tail, log_density = invert_tail(chi_square_sum(columns_by_df(scaled), 0.0), fraction)
    log_factor = math.fsum(log_factors)
    return upper, log_tail + log_factor, log_density + (log_factor - math.log(unit))


def tail_near_cusp(
    terms: Sequence[Term], x: float, zone: float, tail_at: Callable[[float], Tail]
) -> Tail:
    """With both signs and few df, the density next to 0 is a constant plus

        A Γ(1 - p) sin(πq)/π |x|^(p - 1),

    where q is half of the df on the side of x. That term carries the tail and the density inwards
    from the edge of the zone.
    """
    p = leading_power(terms)
    q = {side: leading_power([t for t in terms if t.weight * side > 0]) for side in (1.0, -1.0)}
    # 0 itself is reached from a side whose q is under 1, on which nothing is subtracted.
    side = math.copysign(1, x) if x else min(q, key=q.__getitem__)
    upper, log_tail, log_density = tail_at(side * zone)
    depth = _log_ratio(zone, abs(x)) if x else math.inf
    factor = math.gamma(2 - p) * math.sin(math.pi * q[side]) / math.pi
    log_size = log_leading_constant(terms) + p * math.log(zone)

    if x == 0 and _is_symmetric(terms):  # Rounding would move the median off 0.
        log_tail = math.log(0.5)
    elif p < 1:  # With a higher power, the mass between x and the edge is under rounding.
        share = factor * exp(log_size - log_tail) * -math.expm1(-p * depth) / (p * (1 - p))
        log_tail += math.log1p(share if upper == (side > 0) else -share)

    log_gain = log(abs(factor)) + log_size - math.log(zone) + _log_integral_of_exp(1 - p, depth)
    larger = max(log_density, log_gain)
    if larger == math.inf:
        return upper, log_tail, math.inf
    density = exp(log_density - larger) + math.copysign(exp(log_gain - larger), factor)
    return upper, log_tail, larger + log(density)


def _is_symmetric(terms: Sequence[Term]) -> bool:
    return sorted(terms) == sorted(term._replace(weight=-term.weight) for term in terms)


def _log_ratio(top: float, bottom: float) -> float:
    """The ratio itself may leave the doubles."""
    ratio = top / bottom
    return math.log(ratio) if 1e-300 < ratio < 1e300 else math.log(top) - math.log(bottom)


def _log_integral_of_exp(rate: float, length: float) -> float:
    """Of exp(rate · t), from 0 to `length`."""
    if rate == 0:
        return log(length)
    from_larger_end = log(-math.expm1(-abs(rate) * length) / abs(rate))
    return from_larger_end + rate * length if rate > 0 else from_larger_end
