"""What a noncentral family supplies, and the chunk of points that it works on."""

from typing import NamedTuple

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import exp, expm1, inf, nan, sqrt
from variate._kernels.mixture.mixtures import SumColumns, Sums
from variate._kernels.mixture.terms import visible_low
from variate._kernels.special.elementary import precise_log, times_exp
from variate._kernels.special.pairs import Pair, multiply, subtract


@struct
class LawParameters(NamedTuple):
    """A family with one shape has it twice."""

    first: float
    second: float
    ncp: float


@struct
class LawPoints(Chunk):
    """Values of x, each with its own law."""

    count: int
    row: list[int]  # Where each came from.
    x: list[float]
    first: list[float]
    second: list[float]
    ncp: list[float]
    upper: list[bool]  # Which tail `sums` holds.
    sums: SumColumns
    value: list[float]


class Family:
    """A family on (lowest, highest). By default that is (0, ∞), and its line is log x.

    The line is a coordinate in which the support has no ends and heavy tails are exponential.
    """

    def __init__(self) -> None:
        self.lowest, self.highest = 0.0, inf
        self.least_ncp, self.greatest_ncp = 0.0, 1e15
        self.allows_zero_df = self.allows_infinite_df = False

    def find_sums(self, points: LawPoints, with_tail: bool) -> None:
        """Fill in each point's density on the line, and if asked, the tail that `upper` names."""

    def choose_tails(self, points: LawPoints) -> None:
        """Set `upper` where x is above a point that is near the median, unless a shape is small."""

    def guess(self, points: LawPoints, scores: list[float]) -> None:
        """Set each x to roughly the quantile that has this normal score."""

    def polish(self, quantiles: LawPoints, upper: bool) -> None:
        """Improve each `value`, the quantile of `x`, where a tail cannot tell all its digits."""

    def edge_density(self, x: float, law: LawParameters) -> Sums:
        """The density at a finite end of the support."""
        return Sums(nan, nan, nan)

    def stretch(self, points: LawPoints) -> None:
        """Set each `value` to the derivative of x along the line."""
        for i in range(points.count):
            points.value[i] = points.x[i]

    def move(self, points: LawPoints, steps: list[float], moved: list[float]) -> None:
        """Find the points that lie these steps from each x along the line."""
        for i in range(points.count):
            moved[i] = times_exp(points.x[i], steps[i], 0.0)


def law_of(points: LawPoints, i: int) -> LawParameters:
    return LawParameters(points.first[i], points.second[i], points.ncp[i])


def add_point(points: LawPoints, row: int, x: float, law: LawParameters, upper: bool) -> None:
    i = points.count
    points.row[i], points.x[i], points.upper[i] = row, x, upper
    points.first[i], points.second[i], points.ncp[i] = law.first, law.second, law.ncp
    points.count = i + 1


def log_distance(first: float, second: float) -> Pair:
    return subtract(precise_log(max(first, second)), precise_log(min(first, second)))


def shrink_sums(sums: Sums, fall: Pair) -> Sums:
    """The sums times exp(-fall)."""
    if sums.exponent == -inf:
        return sums
    exponent = subtract(Pair(sums.exponent, 0.0), fall)
    scale = 1 + visible_low(exponent.low)
    return Sums(scale * sums.tail, scale * sums.density, exponent.high)


def extend_power_law(sums: Sums, inner: float, x: float, power: float, vanishing: bool) -> Sums:
    """The sums at x from those at `inner`, beyond which a tail is a power of x to the last digit.

    `vanishing` says whether the sums hold that tail or its complement.
    """
    fall = multiply(Pair(power, 0.0), log_distance(x, inner))
    if vanishing:
        return shrink_sums(sums, fall)
    between = -sums.density / power * expm1(-fall.high) if power else 0.0
    return Sums(sums.tail + between, sums.density * exp(-fall.high), sums.exponent)


def power_law_limit(power: float, factor: float, exponent: float) -> Sums:
    """The density where a tail vanishes with this power, given its value for the power 1."""
    if power == 1:
        return Sums(0.0, factor, exponent)
    return Sums(0.0, inf if power < 1 else 0.0, 0.0)


def ratio_quantile(
    z: float, top_mean: float, top_variance: float, mean: float, variance: float
) -> float:
    """Fieller's quantile of a ratio of two normals. It stops short of an infinite one."""
    square = min(z * z, 0.8 * mean * mean / max(variance, 1e-300))
    room = mean * mean - square * variance
    reach = sqrt(square * (top_variance * room + top_mean * top_mean * variance))
    return (top_mean * mean + (reach if z > 0 else -reach)) / room
