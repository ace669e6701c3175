"""A box of up to three standardised variables, and what is left of it given the first.

Limits and correlations are pairs of doubles. Near a correlation of ±1, and in a narrow box, the
answer rests on their small differences.
"""

from typing import NamedTuple

from variate._kernels.layout import struct
from variate._kernels.libm import fabs, inf, sqrt
from variate._kernels.special.pairs import Pair, add, divide, exact_product, multiply, subtract


@struct
class BoxSide(NamedTuple):
    start: Pair
    stop: Pair


@struct
class SmallBox(NamedTuple):
    sides: int
    first: BoxSide
    second: BoxSide
    third: BoxSide
    r12: Pair
    r13: Pair
    r23: Pair
    is_singular: bool  # Three variables of rank two, of which no two are proportional.


@struct
class Regression(NamedTuple):
    """Another variable is r times the first, plus an sd times one that is uncorrelated with it."""

    side: BoxSide
    r: Pair
    inverse_sd: Pair  # Infinite if r is ±1.


def inverse_root(x: Pair) -> Pair:
    root = sqrt(x.high)
    rest = subtract(x, exact_product(root, root)).high
    return divide(Pair(1.0, 0.0), Pair(root, 0.5 * rest / root))


def regress(side: BoxSide, r: Pair) -> Regression:
    variance = multiply(subtract(Pair(1.0, 0.0), r), add(Pair(1.0, 0.0), r))
    return Regression(side, r, inverse_root(variance) if variance.high > 0 else Pair(inf, 0.0))


def standardised_limit(limit: Pair, mean: Pair, inverse_sd: Pair) -> Pair:
    moved = multiply(subtract(limit, mean), inverse_sd)
    is_finite = fabs(limit.high) < inf
    return Pair(moved.high if is_finite else limit.high, moved.low if is_finite else 0.0)


def side_given(other: Regression, x: Pair, shrink: float) -> BoxSide:
    """The other variable's standardised limits, when the first is x."""
    mean, inverse_sd = multiply(other.r, x), multiply(other.inverse_sd, Pair(shrink, 0.0))
    return BoxSide(
        standardised_limit(other.side.start, mean, inverse_sd),
        standardised_limit(other.side.stop, mean, inverse_sd),
    )


def side_width(side: BoxSide) -> float:
    return (side.stop.high - side.start.high) + (side.stop.low - side.start.low)


def partial_correlation(box: SmallBox, second: Regression, third: Regression) -> Pair:
    """Of the second and third variables, given the first."""
    covariance = subtract(box.r23, multiply(box.r12, box.r13))
    r = multiply(covariance, multiply(second.inverse_sd, third.inverse_sd))
    if box.is_singular or fabs(r.high) > 1:
        return Pair(1.0 if r.high > 0 else -1.0, 0.0)
    return r


def overlap(first: BoxSide, second: BoxSide, sign: float) -> BoxSide:
    """The limits of a variable that is also the second, or minus the second."""
    start, stop = second.start, second.stop
    if sign < 0:
        start, stop = Pair(-stop.high, -stop.low), Pair(-start.high, -start.low)
    return BoxSide(
        start if start.high > first.start.high else first.start,
        stop if stop.high < first.stop.high else first.stop,
    )


def side_at(box: SmallBox, k: int) -> BoxSide:
    if k == 0:
        return box.first
    return box.second if k == 1 else box.third


def with_last_side(box: SmallBox, k: int, side: BoxSide) -> SmallBox:
    """The box of the variables up to k, of which the last has these limits instead."""
    first, second = side if k == 0 else box.first, side if k == 1 else box.second
    return SmallBox(k + 1, first, second, side, box.r12, box.r13, box.r23, box.is_singular)
