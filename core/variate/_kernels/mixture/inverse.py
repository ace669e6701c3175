"""The x, or the noncentrality, at which a tail has a given probability."""

from variate._kernels.libm import exp, expm1, fabs, inf, isnan, log, log1p, nan, nextafter, sqrt
from variate._kernels.mixture.family import Family, smaller_tail, unscale
from variate._kernels.special.bracket import Bracket, best_point, is_tight, narrow, next_point
from variate._kernels.special.normal_quantile import normal_quantile_from_log
from variate._kernels.special.pairs import Pair, precise_log


def quantile(family: Family, p: float, shapes: Pair, ncp: float, side: int, as_log: bool) -> float:
    if not (p <= 0 if as_log else 0 <= p <= 1):
        return nan
    if p > (-0.6931471805599453 if as_log else 0.5):
        p, side, as_log = (-expm1(p) if as_log else 1 - p), -side, False
    if p == (-inf if as_log else 0.0):
        return family.highest if side > 0 else family.lowest
    if as_log:
        return _solve(family, shapes, ncp, side, (p, 0.0))
    x = _solve(family, shapes, ncp, side, precise_log(p))
    return family.polish(x, side * (0.5 - p), shapes, ncp)


def _solve(family: Family, shapes: Pair, ncp: float, side: int, target: Pair) -> float:
    """Newton's method for the log of a tail along the family's line, kept within a bracket.

    From the second step on, the last two slopes supply the curvature for Halley's correction.
    """
    low, high = family.lowest, family.highest
    least, greatest = nextafter(low, high), nextafter(high, low)
    z = normal_quantile_from_log(max(target[0], -1e30))
    x = min(max(family.guess(-side * z, shapes, ncp), least), greatest)
    old_step, old_miss, old_slope = inf, 0.0, 0.0
    for attempt in range(200):
        miss, slope = _miss(family, x, shapes, ncp, side, target)
        if miss > 0:
            high = x
        elif miss < 0:
            low = x
        else:
            return nan if isnan(miss) else x
        step = -miss / slope if slope > 0 else -miss * inf
        if old_slope > 0 and slope > 0:
            # Half the second derivative, at x, of the cubic through both points.
            bend = (2 * slope + old_slope - 3 * (miss - old_miss) / old_step) / old_step
            if fabs(step * bend) < 0.5 * slope and fabs(miss) > 1e-12:
                step /= 1 + step * bend / slope
        moved = _move(family, x, step)
        if moved == x or fabs(miss) < 2e-16 or fabs(step) * max(fabs(step), fabs(miss)) < 1e-16:
            return moved if low <= moved <= high else x
        if x == (greatest if miss < 0 else least):
            return high if miss < 0 else low
        moved = min(max(moved, least), greatest)
        if not low < moved < high or (attempt > 3 and fabs(step) > 0.5 * fabs(old_step)):
            moved, slope = _between(family, max(low, least), min(high, greatest)), 0.0
            if not low < moved < high:
                return x
            step = family.to_line(moved) - family.to_line(x)
        x, old_step, old_miss, old_slope = moved, step, miss, slope
    return nan


def _miss(family: Family, x: float, shapes: Pair, ncp: float, side: int, target: Pair) -> Pair:
    """The log of the tail less its target, signed to rise with x, and its slope along the line."""
    found, value, factor, density, exponent = smaller_tail(family, x, shapes, ncp, True)
    gap = exponent - target[0]
    if found != side:
        miss, slope = log1p(-value) - target[0], unscale(density, exponent) / (1 - value)
    elif fabs(gap) < 300:
        miss, slope = log(factor * exp(gap)), density / factor
    else:
        miss, slope = log(factor) + gap, density / factor
    return side * (target[1] - miss), slope


def _move(family: Family, x: float, step: float) -> float:
    """A short step is taken in x itself, since the way to the line and back loses digits."""
    if fabs(step) < 1e-8:
        return x + family.stretch(x) * step
    return family.from_line(family.to_line(x) + step)


def _between(family: Family, low: float, high: float) -> float:
    middle = family.from_line(0.5 * (family.to_line(low) + family.to_line(high)))
    return middle if low < middle < high else low + 0.5 * (high - low)


def noncentrality(family: Family, x: float, shapes: Pair, score: float) -> float:
    """The ncp at which cdf(x) has this normal score: -∞ or ∞ if it is out of the family's range.

    The score falls almost linearly in the shift of the underlying normal, so that is the unknown.
    """
    if not family.lowest < x < family.highest:
        return inf if x >= family.highest else -inf
    near = 0.0, _score(family, x, shapes, 0.0) - score
    if fabs(near[1]) < 2e-15:
        return 0.0
    if near[1] < 0 and family.least_ncp == 0:
        return -inf
    limit = sqrt(family.greatest_ncp) if family.least_ncp == 0 else family.greatest_ncp
    shift = near[1] * 1.25 + (1.0 if near[1] > 0 else -1.0)
    while True:
        shift = min(max(shift, -limit), limit)
        far = shift, _score(family, x, shapes, _ncp_at(family, shift)) - score
        if isnan(far[1]):
            return nan
        if far[1] * near[1] <= 0:
            break
        if fabs(shift) == limit:
            return shift * inf
        growth = far[1] / (near[1] - far[1]) if fabs(far[1]) < fabs(near[1]) else 100.0
        shift += (shift - near[0]) * min(1.25 * growth + 0.25, 100.0)
        near = far
    return _ncp_at(family, _close_in(family, x, shapes, score, (far, near, far)))


def _close_in(family: Family, x: float, shapes: Pair, score: float, bracket: Bracket) -> float:
    while not is_tight(bracket):
        shift = next_point(bracket)
        miss = _score(family, x, shapes, _ncp_at(family, shift)) - score
        if not fabs(miss) > 1e-15:
            return nan if isnan(miss) else shift
        distance, rise = shift - bracket[0][0], miss - bracket[0][1]
        # A secant step errs by about its own length times the distance between its two points.
        if fabs(miss) * distance * distance < 1e-16 * fabs(rise * shift) * min(fabs(shift), 1.0):
            return shift - miss * distance / rise
        bracket = narrow(bracket, (shift, miss))
    return best_point(bracket)


def _ncp_at(family: Family, shift: float) -> float:
    return shift * shift if family.least_ncp == 0 else shift


def _score(family: Family, x: float, shapes: Pair, ncp: float) -> float:
    side, _, factor, _, exponent = smaller_tail(family, x, shapes, ncp, False)
    return -side * normal_quantile_from_log(log(factor) + exponent)
