"""The families with a noncentral chi-square on top: beta, F and the chi-square itself."""

from variate._kernels.libm import exp, inf, log, log1p, sqrt
from variate._kernels.mixture.family import (
    Family,
    extend_power_law,
    power_law_limit,
    ratio_quantile,
)
from variate._kernels.mixture.sums import Sums, mixture
from variate._kernels.special.pairs import Pair, Scaled, add, divide, exact_product, exact_sum

# Past these odds, or their reciprocal, a tail is a pure power throughout the supported range.
EXTREME_ODDS = 1e-180


class Beta(Family):
    """Its line is log(x/(1 - x))."""

    def __init__(self) -> None:
        super().__init__()
        self.highest = 1.0

    def sums(self, x: float, shapes: Pair, ncp: float, side: int) -> Sums:
        a, b = shapes
        inner = max(x, EXTREME_ODDS)
        side = side if inner == x else 2 * side
        sums = mixture(a, b, (inner, 0.0), exact_sum(1.0, -inner), (0.5 * ncp, 0.0), False, side)
        return sums if inner == x else extend_power_law(sums, inner, x, a, side <= 0)

    def centre(self, shapes: Pair, ncp: float) -> float:
        a, b = shapes
        return (a + 0.5 * ncp) / (a + 0.5 * ncp + b)

    def guess(self, z: float, shapes: Pair, ncp: float) -> float:
        a, b = shapes
        top = _mean_ratio_quantile(z, a, 0.5 * ncp, b)
        return top / (top + b)

    def edge_density(self, x: float, shapes: Pair, ncp: float) -> Scaled:
        a, b = shapes
        if x == 0:
            return power_law_limit(a, b, -0.5 * ncp)
        return power_law_limit(b, a + 0.5 * ncp, 0.0)

    def to_line(self, x: float) -> float:
        return log(x) - log1p(-x)

    def from_line(self, v: float) -> float:
        odds = exp(-abs(v))
        return odds / (1 + odds) if v < 0 else 1 - odds / (1 + odds)

    def stretch(self, x: float) -> float:
        return x * (1 - x)


class VarianceRatio(Family):
    def sums(self, x: float, shapes: Pair, ncp: float, side: int) -> Sums:
        df1, df2 = shapes
        even = df2 / df1
        inner = min(max(x, even * EXTREME_ODDS), even / EXTREME_ODDS)
        side = side if inner == x else 2 * side
        share, rest = shares(exact_product(inner, df1), df2)
        sums = mixture(0.5 * df1, 0.5 * df2, share, rest, (0.5 * ncp, 0.0), False, side)
        if inner == x:
            return sums
        power = 0.5 * (df2 if x > inner else df1)
        return extend_power_law(sums, inner, x, power, side * (x - inner) >= 0)

    def centre(self, shapes: Pair, ncp: float) -> float:
        return 1 + ncp / shapes[0]

    def guess(self, z: float, shapes: Pair, ncp: float) -> float:
        df1, df2 = shapes
        return _mean_ratio_quantile(z, 0.5 * df1, 0.5 * ncp, 0.5 * df2) * 2 / df1

    def edge_density(self, x: float, shapes: Pair, ncp: float) -> Scaled:
        return power_law_limit(0.5 * shapes[0], 1.0, -0.5 * ncp)


class ChiSquare(Family):
    def sums(self, x: float, shapes: Pair, ncp: float, side: int) -> Sums:
        a, mu = 0.5 * shapes[0], 0.5 * ncp
        inner = max(x, EXTREME_ODDS)
        side = side if inner == x else 2 * side
        sums = mixture(a, inf, (0.5 * inner, 0.0), (1.0, 0.0), (mu, 0.0), False, side)
        return sums if inner == x else extend_power_law(sums, inner, x, a, side <= 0)

    def centre(self, shapes: Pair, ncp: float) -> float:
        return shapes[0] + ncp

    def guess(self, z: float, shapes: Pair, ncp: float) -> float:
        return 2 * _mean_ratio_quantile(z, 0.5 * shapes[0], 0.5 * ncp, inf)

    def edge_density(self, x: float, shapes: Pair, ncp: float) -> Scaled:
        return power_law_limit(0.5 * shapes[0], 0.5, -0.5 * ncp)


def shares(first: Pair, second: float) -> tuple[Pair, Pair]:
    """Each over their sum, so that neither comes from a subtraction."""
    total = add(first, (second, 0.0))
    return divide(first, total), divide((second, 0.0), total)


def _mean_ratio_quantile(z: float, a: float, mu: float, b: float) -> float:
    """Roughly a quantile of G(a, μ) / (G(b)/b), for gamma variates whose cube roots are normal.

    This is Severo and Zelen's (1960) approximation. Where it fails, it stops short of the tail.
    """
    top = min((a + 2 * mu) / (9 * (a + mu) * (a + mu)), 0.3)
    bottom = min(1 / (9 * b), 0.3)
    score = max(z, -0.95 * (1 - top) / sqrt(top))
    root = ratio_quantile(score, (1 - top, top), (1 - bottom, bottom))
    return (a + mu) * root * root * root
