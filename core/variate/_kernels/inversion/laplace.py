"""A tail and a density from a cumulant function K, by Laplace inversion.

With E(s) = K(s) - sy, the upper tail beyond y is the integral of exp E(s) / (2πi s) along any path
that rises through some c > 0. Through c < 0 it is minus the lower tail, and without the 1/s it is
the density. The path crosses the axis at the integrand's saddle point, where nothing cancels
(Helstrom 1983).
"""

from typing import Final

from variate._kernels.inversion.contour import integrate_contour
from variate._kernels.inversion.cumulants import ENDLESS, Cumulants
from variate._kernels.libm import copysign, exp, fabs, inf, isnan, log, log1p, nan, sqrt
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# The saddle is sought by the log odds of its place between 0 and an end of K's interval. Past the
# upper bound, a double no longer tells it from the end.
LEAST_SADDLE_ODDS: Final = -740.0
MOST_SADDLE_ODDS: Final = 35.0
SADDLE_STEPS: Final = 80  # Doubling strides and then bisection need under 70.
NEAR_SADDLE: Final = 0.3  # In widths of the integrand. Any c is exact, and this one is cheap.
# Below this exponent, the integral changes a logarithm by less than 1e-12 of itself.
EXPONENT_ALONE: Final = -1e15


def invert_tail(law: Cumulants, x: float) -> tuple[bool, float, float]:
    """Whether the tail that was found is the upper one, its logarithm, and that of the density.

    The logarithms are NaN where the integrals did not converge.
    """
    with cython.nogil:
        upper, log_tail, log_density = _invert_at(law, x)
    return upper, log_tail, log_density


def invert_tails(law: Cumulants, columns: Array, tails: Array) -> None:
    """The same, into the three rows of `tails`.

    The first row of `columns` is x. Any others are the three parameters of each point's law.
    """
    count, has_parameters = columns.shape[1], columns.shape[0] == 4
    if columns.shape[0] < 1 or tails.shape[0] != 3 or tails.shape[1] != count:
        raise ValueError("the columns and the tails do not fit together")
    with cython.nogil:
        for i in range(count):
            if has_parameters:
                law.take(float(columns[1, i]), float(columns[2, i]), float(columns[3, i]))
            upper, tails[1, i], tails[2, i] = _invert_at(law, float(columns[0, i]))
            tails[0, i] = upper


def _invert_at(law: Cumulants, x: float) -> tuple[bool, float, float]:
    if isnan(x):
        return False, nan, nan
    law.aim(x)
    law.tilt(0.0)
    gap, spread = law.slope_and_spread(law.unit)  # The mean less y, and the standard deviation.
    upper = (gap < 0) != law.reverses
    end = law.high if gap < 0 else law.low
    c, width = _find_saddle(law, end, fabs(gap), spread)
    peak = law.peak()
    if peak.high == -inf:
        return upper, -inf, -inf
    if fabs(c) > 0.1 * ENDLESS:  # The saddle is out of reach.
        return upper, nan, nan
    if peak.high < EXPONENT_ALONE:
        return upper, peak.high, peak.high
    scale = min(3 * width, fabs(c), fabs(end - c))
    found = integrate_contour(law, c, scale, 1e-15 * fabs(peak.high))
    log_tail = peak.high + (peak.low + log(found.tail))
    return upper, log_tail, peak.high + (peak.low + log(found.density) + law.log_weight)


def _find_saddle(law: Cumulants, end: float, distance: float, spread: float) -> tuple[float, float]:
    """Tilt `law` to near the minimum of E(s) - log|s|. Returns that point and the width there.

    `distance` is how far y lies from the mean, and `spread` is the standard deviation of Y.
    """
    score = distance / spread if spread > 0 else inf
    guess = min((0.5 * score + sqrt(0.25 * score * score + 1)) / spread, 4 * law.unit)
    guess = min(guess, 0.5 * fabs(end))  # Exact for a normal Y, unless it is too near a pole.
    odds = log(guess) - log(fabs(end) - guess)
    inner, outer, stride = LEAST_SADDLE_ODDS, MOST_SADDLE_ODDS, 1.0
    c, width = copysign(guess, end), nan
    for _ in range(SADDLE_STEPS):
        size, rest = fabs(c), fabs(end - c)
        law.tilt(c)
        slope, spread = law.slope_and_spread(min(size, rest))
        width = size / sqrt(1 + (spread * size) * (spread * size))
        widths_short = (1 - slope * c) * (width / size)  # Newton's step away from 0.
        # The pole of a small df bends E only very near it, so a step from there is far too short.
        is_trapped = -widths_short * width > 0.5 * rest
        if (fabs(widths_short) < NEAR_SADDLE and not is_trapped) or outer - inner < 1e-9:
            return c, width
        inner, outer = (odds, outer) if widths_short > 0 else (inner, odds)
        step = widths_short * (width / size + width / rest)
        if is_trapped or not fabs(step) < 0.7:  # Far from the saddle Newton's method crawls.
            step = stride if widths_short > 0 else -stride
            stride *= 2
        odds = odds + step if inner < odds + step < outer else 0.5 * (inner + outer)
        c = _at_odds(odds, end)
    law.tilt(c)
    return c, width


def _at_odds(odds: float, end: float) -> float:
    if odds > 0:
        return end / (1 + exp(-odds))
    # The end may be so far that exp(odds) underflows.
    return copysign(exp(log(fabs(end)) + odds - log1p(exp(odds))), end)
