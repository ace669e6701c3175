"""What a noncentral family supplies, and the probabilities and densities that follow from it."""

from typing import TypeAlias

from variate._kernels.libm import exp, expm1, fabs, inf, isinf, log, log1p, nan, sqrt
from variate._kernels.mixture.sums import Sums
from variate._kernels.special.pairs import Pair, Scaled, multiply, precise_log, scaled, subtract

# A tail of at most about 0.65: its side and its value, and then its sums.
Tail: TypeAlias = tuple[int, float, float, float, float]


class Family:
    """A family on (lowest, highest). By default that is (0, ∞), and its line is log x.

    The line is a coordinate in which the support has no ends and heavy tails are exponential.
    A family with one shape is given it twice.
    """

    def __init__(self) -> None:
        self.lowest, self.highest = 0.0, inf
        self.least_ncp, self.greatest_ncp = 0.0, 1e15
        self.allows_zero_df = self.allows_infinite_df = False

    def sums(self, x: float, shapes: Pair, ncp: float, side: int) -> Sums:
        """The tail on a side, as `mixture` counts them, and the density on the line."""
        return nan, nan, nan

    def centre(self, shapes: Pair, ncp: float) -> float:
        """A point near the median, unless a shape is small."""
        return nan

    def guess(self, z: float, shapes: Pair, ncp: float) -> float:
        """Roughly the quantile whose normal score is z."""
        return self.centre(shapes, ncp)

    def polish(self, x: float, offset: float, shapes: Pair, ncp: float) -> float:
        """Improve x, the quantile of 1/2 + offset, where a tail cannot tell all its digits."""
        return x

    def edge_density(self, x: float, shapes: Pair, ncp: float) -> Scaled:
        """The density at a finite end of the support."""
        return nan, nan

    def to_line(self, x: float) -> float:
        return log(x)

    def from_line(self, v: float) -> float:
        return exp(v)

    def stretch(self, x: float) -> float:
        """The derivative of x along the line."""
        return x


def smaller_tail(family: Family, x: float, shapes: Pair, ncp: float, sloped: bool) -> Tail:
    side = 1 if x > family.centre(shapes, ncp) else -1
    factor, density, exponent = family.sums(x, shapes, ncp, side + side * sloped)
    value = unscale(factor, exponent)
    if value > 0.65:
        side = -side
        factor, density, exponent = family.sums(x, shapes, ncp, side + side * sloped)
        value = unscale(factor, exponent)
    return side, value, factor, density, exponent


def probability(
    family: Family, x: float, shapes: Pair, ncp: float, side: int, as_log: bool
) -> float:
    if not family.lowest < x < family.highest:
        value = 1.0 if (side > 0) == (x <= family.lowest) else 0.0
        return log(value) if as_log else value
    found, value, factor, _, exponent = smaller_tail(family, x, shapes, ncp, False)
    if found != side:
        return log1p(-value) if as_log else 1 - value
    return _logarithm(value, factor, exponent) if as_log else value


def density_at(family: Family, x: float, shapes: Pair, ncp: float, as_log: bool) -> float:
    factor, exponent = _scaled_density(family, x, shapes, ncp)
    value = unscale(factor, exponent)
    return _logarithm(value, factor, exponent) if as_log else value


def _scaled_density(family: Family, x: float, shapes: Pair, ncp: float) -> Scaled:
    if isinf(x) or not family.lowest <= x <= family.highest:
        return 0.0, 0.0
    if not family.lowest < x < family.highest:
        return family.edge_density(x, shapes, ncp)
    sums = family.sums(x, shapes, ncp, 0)
    stretch = family.stretch(x)
    if 1e-50 < stretch < 1e50:
        return sums[1] / stretch, sums[2]
    return scaled(sums[1], subtract((sums[2], 0.0), precise_log(stretch)))


def unscale(factor: float, exponent: float) -> float:
    """factor exp(exponent), even where the exponential alone leaves the range of a double."""
    if fabs(exponent) < 700:
        return factor * exp(exponent)
    half = exp(0.5 * exponent)
    return factor * half * half


def _logarithm(value: float, factor: float, exponent: float) -> float:
    return log(value) if 1e-300 < value < inf else log(factor) + exponent


def extend_power_law(sums: Sums, inner: float, x: float, power: float, vanishing: bool) -> Sums:
    """The sums at x from those at `inner`, beyond which a tail is a power of x to the last digit.

    `vanishing` says whether the sums hold that tail or its complement. They must hold the density.
    """
    distance = subtract(precise_log(max(x, inner)), precise_log(min(x, inner)))
    fall = multiply((power, 0.0), distance)
    if vanishing:
        scale, exponent = scaled(1.0, subtract((sums[2], 0.0), fall))
        return scale * sums[0], scale * sums[1], exponent
    return sums[0] - sums[1] / power * expm1(-fall[0]), sums[1] * exp(-fall[0]), sums[2]


def power_law_limit(power: float, factor: float, exponent: float) -> Scaled:
    """The density where a tail vanishes with this power, given its value for the power 1."""
    if power == 1:
        return factor, exponent
    return (inf if power < 1 else 0.0), 0.0


def ratio_quantile(z: float, top: Pair, bottom: Pair) -> float:
    """Fieller's quantile of a ratio of two normals, each given by its mean and variance."""
    top_mean, top_variance = top
    mean, variance = bottom
    square = min(z * z, 0.8 * mean * mean / variance) if variance > 0 else z * z
    room = mean * mean - square * variance
    reach = sqrt(square * (top_variance * room + top_mean * top_mean * variance))
    return (top_mean * mean + (reach if z > 0 else -reach)) / room
