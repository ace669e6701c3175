"""The noncentral t: (Z + ncp)/S, where df S² is chi-square."""

from variate._kernels.libm import asinh, exp, expm1, fabs, hypot, inf, sinh, sqrt
from variate._kernels.mixture.chi_families import shares
from variate._kernels.mixture.family import Family, extend_power_law, ratio_quantile
from variate._kernels.mixture.incomplete import poisson_term
from variate._kernels.mixture.sums import Sums, mixture
from variate._kernels.special.gamma import log_rising_excess, x_minus_log1p
from variate._kernels.special.normal import mills_ratio
from variate._kernels.special.pairs import (
    Pair,
    add,
    exact_product,
    multiply,
    scaled,
    scaled_product,
    subtract,
)

# Below this t/√df, t is as good as 0. Above its reciprocal, the tail is a pure power.
EXTREME_RATIO = 1e-90


class Student(Family):
    """Its line is arsinh t."""

    def __init__(self) -> None:
        super().__init__()
        self.lowest = -inf
        self.least_ncp, self.greatest_ncp = -1e12, 1e12

    def sums(self, x: float, shapes: Pair, ncp: float, side: int) -> Sums:
        df = shapes[0]
        if x < 0:
            x, ncp, side = -x, -ncp, -side
        if x < sqrt(df) * EXTREME_RATIO:
            return _at_zero(df, ncp)
        t = min(x, sqrt(df) / EXTREME_RATIO)
        side = side if t == x else 2 * side
        # The series subtracts when ncp is negative. Up to here, that costs little over a digit.
        sums = _series(t, df, ncp, side) if -ncp * (1 + t) < 1.5 else _integral(t, df, -ncp, side)
        if t < x:
            return extend_power_law(sums, t, x, df, side >= 0)
        return sums[0], sums[1] * (self.stretch(t) / t), sums[2]

    def centre(self, shapes: Pair, ncp: float) -> float:
        return ncp

    def guess(self, z: float, shapes: Pair, ncp: float) -> float:
        variance = min(0.5 / shapes[0], 0.5)
        return ratio_quantile(z, (ncp, 1.0), (1 - 0.5 * variance, variance))

    def polish(self, x: float, offset: float, shapes: Pair, ncp: float) -> float:
        """Next to a central law's median of 0, one Newton step on P(0 < T < |x|)."""
        if ncp != 0 or fabs(x) > 0.5 or fabs(offset) > 0.25:
            return x
        if offset == 0:
            return 0.0
        t = max(fabs(x), 1e-17)
        share, rest = shares(exact_product(t, t), shapes[0])
        sums = mixture(0.5, 0.5 * shapes[0], share, rest, (0.0, 0.0), False, -1)
        t *= 1 + (fabs(offset) * exp(-sums[2]) - 0.5 * sums[0]) / sums[1]
        return t if offset > 0 else -t

    def to_line(self, x: float) -> float:
        return asinh(x)

    def from_line(self, v: float) -> float:
        return sinh(v)

    def stretch(self, x: float) -> float:
        return sqrt(1 + x * x) if fabs(x) < 1e9 else fabs(x)


def _half_square(z: Pair) -> Pair:
    return multiply(z, (0.5 * z[0], 0.5 * z[1]))


def _normal_sums(z: float, density: float) -> Sums:
    """The normal tail beyond |z|, and a multiple of the normal density."""
    high, low = _half_square((z, 0.0))
    factor, exponent = scaled(0.3989422804014327, (-high, -low))
    return factor * mills_ratio(fabs(z)), factor * density, exponent


def _at_zero(df: float, ncp: float) -> Sums:
    """Here the density is the normal one times the mean of S."""
    return _normal_sums(ncp, exp(log_rising_excess(0.5 * df, 0.5)) * sqrt(1 + 1 / df))


def _series(t: float, df: float, ncp: float, side: int) -> Sums:
    """Two beta mixtures, over whole and half j (Lenth 1989), with the density of log t."""
    x, y = shares(exact_product(t, t), df)
    mu = _half_square((ncp, 0.0))
    tail, density, exponent = mixture(0.5, 0.5 * df, x, y, mu, False, side)
    sums = 0.5 * tail, density, exponent
    if fabs(ncp) > 1e-40:
        tail, density, exponent = mixture(0.5, 0.5 * df, x, y, mu, True, side)
        sign = 1.0 if ncp > 0 else -1.0
        sums = _add_sums(sums, (0.5 * sign * tail, sign * density, exponent))
    return _add_sums(sums, _normal_sums(ncp, 0.0)) if side < 0 else sums


def _add_sums(first: Sums, second: Sums) -> Sums:
    if first[2] < second[2]:
        first, second = second, first
    correction, gap = scaled_product((1.0, second[2]), (1.0, -first[2]))
    scale = correction * exp(gap)
    return first[0] + scale * second[0], first[1] + scale * second[1], first[2]


def _integral(t: float, df: float, shift: float, side: int) -> Sums:
    """The mean of Φ(-shift - t S), and the density of log t, as integrals over log S.

    The integrands are taken relative to s, the peak of the second, whose scale is found precisely.
    """
    s = 2 * (df + 1) / (t * shift + hypot(t * shift, 2 * sqrt((df + t * t) * (df + 1))))
    reach = exact_product(t, s)
    z = add((shift, 0.0), reach)
    chi_square = multiply((df, 0.0), exact_product(s, s))
    slope = subtract(subtract((df, 0.0), chi_square), multiply(z, reach))[0]
    bend = chi_square[0] + reach[0] * reach[0]
    tail, density = _trapezoid(df, z[0], reach[0], slope, bend, side)
    weight = poisson_term((0.5 * df, 0.0), (0.5 * chi_square[0], 0.5 * chi_square[1]))
    high, low = _half_square(z)
    factor, exponent = scaled_product(weight, scaled(0.3989422804014327 * df, (-high, -low)))
    return factor * tail, factor * density, exponent


def _trapezoid(df: float, z: float, reach: float, slope: float, bend: float, side: int) -> Pair:
    """Both integrals over v = log(S/s), by the trapezoidal rule in w.

    v = w + (1 - exp(-w))/8 turns the slow fall to the left, exp(df v), into a double exponential.
    """
    width = 1 / sqrt(5 * df + 110)
    tail, density = 0.0, 0.0
    for leftwards in range(2):
        move = -width if leftwards else width
        growth, decay = expm1(-move), 0.0  # The second is exp(-w) - 1.
        for k in range(leftwards, 4000):
            if k:
                decay += growth * (1 + decay)
            v = k * move - 0.125 * decay
            rise = expm1(v)
            lag = x_minus_log1p(rise) if df > 500 and v > -0.5 else rise - v
            weight = (1.125 + 0.125 * decay) * exp(rise * (slope - 0.5 * bend * rise) - df * lag)
            part = weight * mills_ratio(max(z + reach * rise, 0.0)) if side else 0.0
            tail += part
            density += weight * (1 + rise)
            if part <= 1e-16 * tail and weight * (1 + rise) < 1e-16 * density:
                break
    return width * tail, width * density * reach
