"""The cumulant functions of weighted sums of chi-squares."""

from variate._kernels.inversion.contour import ENDLESS, Cumulants
from variate._kernels.inversion.logarithms import complex_log1p, reciprocal, times_log
from variate._kernels.libm import fabs
from variate._kernels.special.pairs import Pair, add, divide, exact_product, exact_sum, multiply
from variate._support.arrays import Array


class ChiSquareSum(Cumulants):
    """Y is the sum of w χ²(df, ncp), plus sd times a normal (Mathai and Provost 1992, 3.2).

    Tilting by c gives another such sum, with w and ncp divided by 1 - 2wc. `tilted` is room for
    two numbers a term.
    """

    def __init__(self, weights: Array, dfs: Array, ncps: Array, sd: float, tilted: Array) -> None:
        self.weights, self.dfs, self.ncps, self.sd, self.tilted = weights, dfs, ncps, sd, tilted
        least = most = 0.0
        for j in range(len(weights)):
            least, most = min(least, weights[j]), max(most, weights[j])
        self.low = 0.5 / least if least < 0 else -ENDLESS
        self.high = 0.5 / most if most > 0 else ENDLESS
        self.unit = 0.5 / max(most, -least, sd)

    def aim(self, x: float) -> None:
        self.y = x
        self.lean = 1.0 if x >= 0 else -1.0

    def tilt(self, c: float) -> None:
        self.c = c
        for j in range(len(self.weights)):
            rest = _one_less_twice(self.weights[j], c).high
            self.tilted[2 * j] = self.weights[j] / rest
            self.tilted[2 * j + 1] = self.ncps[j] / rest

    def peak(self) -> Pair:
        spread = self.sd * self.c
        if fabs(self.c * self.y) > 1e290 or fabs(spread) > 1e145:  # Pairs would overflow.
            return Pair(self.c * (0.5 * self.sd * spread - self.y), 0.0)
        total = exact_product(-self.c, self.y)
        normal_part = exact_product(self.sd, self.c)
        total = add(total, multiply(multiply(normal_part, normal_part), Pair(0.5, 0.0)))
        for j in range(len(self.weights)):
            rest = _one_less_twice(self.weights[j], self.c)
            total = add(total, times_log(-0.5 * self.dfs[j], rest))
            if self.ncps[j] > 0:
                share = divide(exact_product(self.weights[j], self.c), rest)
                total = add(total, multiply(Pair(self.ncps[j], 0.0), share))
        return total

    def rise(self, u: complex) -> complex:
        total = u * (self.sd * (self.sd * (self.c + 0.5 * u)) - self.y)
        for j in range(len(self.weights)):
            shift = self.tilted[2 * j] * u
            total -= 0.5 * self.dfs[j] * complex_log1p(-2 * shift)
            if self.ncps[j] > 0:
                total += self.tilted[2 * j + 1] * (shift * reciprocal(1 - 2 * shift))
        return total


class RSquaredMargin(Cumulants):
    """Y = U - V x/(1 - x), which is positive where R² > x, at y = 0 (Gurland 1968).

    V is the residual chi-square. U is the regression's, whose noncentrality is θ = ρ²/(1 - ρ²)
    times a chi-square on n - 1 degrees of freedom. With k predictors,

    K(s) = -k/2 log(1 - 2s) - (n - 1)/2 log(1 - 2θs/(1 - 2s)) - (n - 1 - k)/2 log(1 + 2sx/(1 - x)).
    """

    def __init__(self, total: float, predictors: float, rho2: float) -> None:
        self.total_df, self.model_df, self.error_df = total - 1, predictors, total - 1 - predictors
        self.theta = divide(Pair(rho2, 0.0), exact_sum(1.0, -rho2))
        self.high = 0.5 * (1 - rho2)
        self.lean = 1.0

    def aim(self, x: float) -> None:
        self.x = x
        self.odds = divide(Pair(x, 0.0), exact_sum(1.0, -x))
        self.low = -0.5 / self.odds.high
        self.unit = min(self.high, -self.low)

    def tilt(self, c: float) -> None:
        twice = Pair(-2 * c, 0.0)
        self.model_rest = exact_sum(1.0, -2 * c)
        self.signal_rest = add(Pair(1.0, 0.0), divide(multiply(self.theta, twice), self.model_rest))
        self.error_rest = add(Pair(1.0, 0.0), multiply(self.odds, Pair(2 * c, 0.0)))

    def peak(self) -> Pair:
        total = times_log(-0.5 * self.model_df, self.model_rest)
        total = add(total, times_log(-0.5 * self.total_df, self.signal_rest))
        return add(total, times_log(-0.5 * self.error_df, self.error_rest))

    def rise(self, u: complex) -> complex:
        model = u * (-2 / self.model_rest.high)
        theta = self.theta.high / (self.model_rest.high * self.signal_rest.high)
        total = self.model_df * complex_log1p(model)
        total += self.total_df * complex_log1p(theta * (model * reciprocal(1 + model)))
        total += self.error_df * complex_log1p(u * (2 * self.odds.high / self.error_rest.high))
        return -0.5 * total

    def density_weight(self, u: complex) -> complex:
        """From differentiating the tail in x, under the integral."""
        rest = self.error_rest.high + 2 * self.odds.high * u
        return self.error_df / ((1 - self.x) * (1 - self.x)) * reciprocal(rest)


def _one_less_twice(weight: float, c: float) -> Pair:
    return add(Pair(1.0, 0.0), exact_product(-2 * weight, c))
