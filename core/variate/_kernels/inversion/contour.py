"""A tail and a density from a cumulant function K, by Laplace inversion.

With E(s) = K(s) - sy, the upper tail beyond y is the integral of exp E(s) / (2πi s) along any path
that rises through some c > 0. Through c < 0 it is minus the lower tail, and without the 1/s it is
the density. The path crosses the axis at the integrand's saddle point, where nothing cancels
(Helstrom 1983). From there it follows a hyperbola, on which the trapezoidal rule converges
geometrically (Weideman and Trefethen 2007).
"""

from typing import Final

from variate._kernels.inversion.logarithms import HALF_TURN, reciprocal
from variate._kernels.libm import copysign, cos, exp, fabs, inf, log, log1p, nan, sin, sqrt
from variate._kernels.special.pairs import Pair

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

ENDLESS: Final = 1e240  # Stands for an infinite end of K's interval.
# The saddle is sought by the log odds of its place between 0 and that end. Past the upper bound,
# a double no longer tells it from the end.
LEAST_SADDLE_ODDS: Final = -740.0
MOST_SADDLE_ODDS: Final = 35.0
SADDLE_STEPS: Final = 80  # Doubling strides and then bisection need under 70.
# Below this exponent, the integral changes a logarithm by less than 1e-12 of itself.
EXPONENT_ALONE: Final = -1e15
COARSEST_STEP: Final = 0.25
FINEST_STEP: Final = 0.002  # Seven halvings.
LONGEST_PATH: Final = 700.0  # cosh overflows at 710.
# Halving the step about squares the error, so sums this close leave the finer one at rounding.
SUMS_AGREE: Final = 1e-8
NEGLIGIBLE_NODE: Final = 1e-16
MOST_GROWTH: Final = (
    30.0  # A path along which the integrand grows more than this would lose digits.
)
# How far the path leans to the side on which exp(-sy) decays. A slope under 1 also keeps a
# Gaussian factor decaying. The others are for terms that act as a shift of y.
PATH_SLOPES = [0.5, -0.5, 0.125, -0.125, 0.0]


class Cumulants:
    """The cumulant function K of a variable Y, and the point y at which its law is wanted.

    An instance keeps its place on the real axis between calls, so each thread needs its own.
    """

    low: float  # K is finite between `low` < 0 and `high` > 0.
    high: float
    unit: float  # K is smooth within this distance of 0.
    lean: float  # 1 if the integrand decays to the right, and -1 if to the left.

    def aim(self, x: float) -> None:
        """Take the point y that belongs to the law's argument x, which is inside its support."""

    def tilt(self, c: float) -> None:
        """Move to the real point c, from which the next three methods measure."""

    def peak(self) -> Pair:
        """E(c). Its terms can be thousands of times their sum, so they are added as pairs."""
        return Pair(nan, nan)

    def rise(self, u: complex) -> complex:
        """E(c + u) - E(c), up to a multiple of 2πi."""
        return nan

    def density_weight(self, u: complex) -> complex:
        """What multiplies the density's integrand at c + u, if y is not x itself."""
        return 1.0

    def invert(self, x: float, with_density: bool) -> tuple[bool, float, float, float]:
        """Whether the tail of Y that was found is the upper one, and an exponent and two factors.

        The tail, and then the density, is its factor times exp(exponent). A factor is NaN where
        the sums did not converge.
        """
        with cython.nogil:
            self.aim(x)
            self.tilt(0.0)
            gap, spread = _slope_and_curvature(self, self.unit)
            end = self.high if gap < 0 else self.low
            c, width = _find_saddle(self, end, fabs(gap), spread)
            peak = self.peak()
            exponent, low_part = peak.high, peak.low
            tail, density = 1.0, 1.0
            if not exponent < EXPONENT_ALONE:
                scale = min(3 * width, fabs(c), fabs(end - c))
                tail, density = _integrate_any_path(self, c, scale, with_density)
                tail, density = tail * exp(low_part), density * exp(low_part)
        return gap < 0, exponent, tail, density


def _slope_and_curvature(law: Cumulants, room: float) -> tuple[float, float]:
    """E' and √E'' at the current point, from one complex step (Squire and Trapp 1998)."""
    step = 1e-4 * room
    change = law.rise(1j * step)
    return change.imag / step, sqrt(max(-2 * change.real, 0.0)) / step


def _find_saddle(law: Cumulants, end: float, distance: float, spread: float) -> tuple[float, float]:
    """Tilt `law` to near the minimum of E(s) - log|s|. Returns that point and the width there.

    `distance` is how far y lies from the mean, and `spread` is the standard deviation of Y.
    """
    score = distance / spread if spread > 0 else inf
    guess = min((0.5 * score + sqrt(0.25 * score * score + 1)) / spread, 4 * law.unit)
    guess = min(guess, 0.5 * fabs(end))  # Exact for a normal Y, unless it is too near a pole.
    odds = log(guess) - log(fabs(end) - guess)
    inner, outer, stride = LEAST_SADDLE_ODDS, MOST_SADDLE_ODDS, 1.0
    c = width = nan
    for _ in range(SADDLE_STEPS):
        c = copysign(exp(log(fabs(end)) + odds - log1p(exp(odds))), end)
        if odds > 0:  # Near the end, that exponential would blur the distance from it.
            c = end / (1 + exp(-odds))
        size, rest = fabs(c), fabs(end - c)
        law.tilt(c)
        slope, spread = _slope_and_curvature(law, min(size, rest))
        width = size / sqrt(1 + (spread * size) * (spread * size))
        widths_short = (1 - slope * c) * (width / size)  # Newton's step away from 0.
        if fabs(widths_short) < 0.3 or outer - inner < 1e-9:
            break
        inner, outer = (odds, outer) if widths_short > 0 else (inner, odds)
        step = widths_short * (width / size + width / rest)
        if not fabs(step) < 0.7:  # Far from the saddle Newton's method crawls.
            step = stride if widths_short > 0 else -stride
            stride *= 2
        odds = odds + step if inner < odds + step < outer else 0.5 * (inner + outer)
    return c, width


def _integrate_any_path(
    law: Cumulants, c: float, scale: float, with_density: bool
) -> tuple[float, float]:
    for k in range(5):
        tail, density = _integrate_path(law, c, scale, law.lean * PATH_SLOPES[k], with_density)
        if tail > 0:
            return tail, density
    return nan, nan


def _integrate_path(
    law: Cumulants, c: float, scale: float, slope: float, with_density: bool
) -> tuple[float, float]:
    """The trapezoidal rule in t along s = c + scale (i sinh t + slope (cosh t - 1)), or NaN.

    The integrand at -t is the conjugate of that at t, so only t > 0 is summed.
    """
    tail, density, _, _ = _path_node(law, c, scale, slope, 0.0)
    largest_tail, largest_density = fabs(tail), fabs(density)
    ceiling = MOST_GROWTH * max(largest_tail, 1.0)
    tail, density, step, end = 0.5 * tail, 0.5 * density, COARSEST_STEP, 0.0
    while True:  # The first pass also finds where the path ends.
        end += step
        tail_term, density_term, tail_size, density_size = _path_node(law, c, scale, slope, end)
        if not (tail_size < ceiling and end < LONGEST_PATH):
            return nan, nan
        tail, density = tail + tail_term, density + density_term
        largest_tail = max(largest_tail, tail_size)
        largest_density = max(largest_density, density_size)
        if tail_size < NEGLIGIBLE_NODE * largest_tail and (
            not with_density or density_size < NEGLIGIBLE_NODE * largest_density
        ):
            break
    while step > FINEST_STEP:
        more_tail, more_density, t = 0.0, 0.0, 0.5 * step
        while t < end:
            tail_term, density_term, _, _ = _path_node(law, c, scale, slope, t)
            more_tail, more_density, t = (
                more_tail + tail_term,
                more_density + density_term,
                t + step,
            )
        agree = fabs(more_tail - tail) <= SUMS_AGREE * fabs(tail) and (
            not with_density or fabs(more_density - density) <= SUMS_AGREE * fabs(density)
        )
        tail, density, step = tail + more_tail, density + more_density, 0.5 * step
        if agree:
            return tail * step / HALF_TURN, density * step / HALF_TURN * scale
    return nan, nan


def _path_node(
    law: Cumulants, c: float, scale: float, slope: float, t: float
) -> tuple[float, float, float, float]:
    """The integrands of the tail and of the density over `scale`, and then their sizes."""
    growth = exp(t)
    along, across = 0.5 * (growth - 1 / growth), 0.5 * (growth + 1 / growth)
    u = scale * (slope * (across - 1) + 1j * along)
    rise = law.rise(u)
    common = exp(rise.real) * (cos(rise.imag) + 1j * sin(rise.imag)) * (slope * along + 1j * across)
    tail = common * (copysign(scale, c) * reciprocal(c + u))
    density = common * law.density_weight(u)
    return (
        tail.imag,
        density.imag,
        fabs(tail.real) + fabs(tail.imag),
        fabs(density.real) + fabs(density.imag),
    )
