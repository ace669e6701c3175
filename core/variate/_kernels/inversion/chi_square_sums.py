"""The cumulant functions of weighted sums of chi-squares."""

from typing import Final

from variate._kernels.inversion.complex_numbers import (
    Complex,
    complex_inverse,
    complex_log1p,
    complex_product,
)
from variate._kernels.inversion.cumulants import (
    ENDLESS,
    Cumulants,
    PathNodes,
    add_log_of_line,
    add_log_of_products,
    add_to_rise,
    extend_product,
    start_products,
    start_rise,
    times_log,
)
from variate._kernels.libm import fabs, inf, log, sqrt
from variate._kernels.special.pairs import Pair, add, divide, exact_product, exact_sum, multiply
from variate._support.arrays import Array

# Terms with one df share a logarithm. The df multiplies their product's rounding, so it is limited.
MOST_SHARED_DF: Final = 16.0
LARGEST_PRODUCT: Final = 1e150  # Its square is a double.
# With this many df in all, the density's integrand dies away briskly even at y = 0.
SMOOTH_DF: Final = 3.0


class ChiSquareSum(Cumulants):
    """Y is the sum of w χ²(df, ncp), plus sd times a normal (Mathai and Provost 1992, 3.2).

    Tilting by c gives another such sum, with w and ncp divided by 1 - 2wc. `tilted` is room for
    two numbers a term. Terms with the same df should be neighbours.
    """

    def __init__(self, weights: Array, dfs: Array, ncps: Array, sd: float, tilted: Array) -> None:
        if not len(weights) == len(dfs) == len(ncps) == len(tilted) // 2:
            raise ValueError("the terms' columns differ in length")
        Cumulants.__init__(self)
        self.weights, self.dfs, self.ncps, self.sd, self.tilted = weights, dfs, ncps, sd, tilted
        least = most = total_df = total_ncp = 0.0
        smallest = inf
        for j in range(len(weights)):
            least, most = min(least, weights[j]), max(most, weights[j])
            smallest = min(smallest, fabs(weights[j]))
            total_df, total_ncp = total_df + dfs[j], total_ncp + ncps[j]
        self.low = -0.5 / max(-least, 0.5 / ENDLESS)
        self.high = 0.5 / max(most, 0.5 / ENDLESS)
        self.unit = 0.5 / max(most, -least, sd)
        self.is_central = total_ncp == 0
        # The finest detail of the density about 0.
        self.detail = max(sd, smallest if total_df >= SMOOTH_DF else 0.0, 1 / ENDLESS)

    def aim(self, x: float) -> None:
        self.y = x
        # A noncentral term's factor falls only to exp(-ncp/2), and then stays there.
        self.reach = 0.0 if self.is_central else 1 / max(fabs(x), self.detail)

    def tilt(self, c: float) -> None:
        self.c = c
        for j in range(len(self.weights)):
            product = exact_product(2 * self.weights[j], c)
            stretch = 1 / ((1 - product.high) - product.low)
            self.tilted[2 * j] = self.weights[j] * stretch
            self.tilted[2 * j + 1] = self.ncps[j] * stretch

    def slope_and_spread(self, room: float) -> tuple[float, float]:
        """The tilted sum's mean less y, and its standard deviation."""
        slope = self.sd * (self.sd * self.c) - self.y
        variance = (self.sd * room) * (self.sd * room)  # In this unit, it stays a double.
        for j in range(len(self.weights)):
            weight, ncp = self.tilted[2 * j], self.tilted[2 * j + 1]
            slope += weight * (self.dfs[j] + ncp)
            variance += 2 * (weight * room) * (weight * room) * (self.dfs[j] + 2 * ncp)
        return slope, sqrt(variance) / room

    def peak(self) -> Pair:
        spread = self.sd * self.c
        if fabs(self.c * self.y) > 1e290 or fabs(spread) > 1e145:  # Pairs would overflow.
            return Pair(self.c * (0.5 * self.sd * spread - self.y), 0.0)
        total = exact_product(-self.c, self.y)
        normal_part = exact_product(self.sd, self.c)
        total = add(total, multiply(multiply(normal_part, normal_part), Pair(0.5, 0.0)))
        rests = Pair(1.0, 0.0)  # The product of 1 - 2wc, over terms that have one df.
        for j in range(len(self.weights)):
            shift = exact_product(self.weights[j], self.c)
            rest = add(Pair(1.0, 0.0), Pair(-2 * shift.high, -2 * shift.low))
            if not 1 / LARGEST_PRODUCT < rests.high * rest.high < LARGEST_PRODUCT:
                total, rests = add(total, times_log(-0.5 * self.dfs[j], rests)), Pair(1.0, 0.0)
            rests = multiply(rests, rest)
            if self._ends_run(j):
                total, rests = add(total, times_log(-0.5 * self.dfs[j], rests)), Pair(1.0, 0.0)
            if self.ncps[j] > 0:
                total = add(total, multiply(Pair(self.ncps[j], 0.0), divide(shift, rest)))
        return total

    def rise(self, nodes: PathNodes) -> None:
        sd = self.sd
        start_rise(nodes, 0.0, sd * (sd * self.c) - self.y)
        if sd > 0:
            for i in range(nodes.count):
                scaled = Complex(sd * nodes.real[i], sd * nodes.imag[i])
                add_to_rise(nodes, i, 0.5, complex_product(scaled, scaled))
        j = 0
        while j < len(self.weights):
            if self._ends_run(j) or self.dfs[j] > MOST_SHARED_DF:
                add_log_of_line(nodes, -0.5 * self.dfs[j], -2 * self.tilted[2 * j])
                j += 1
            else:
                j = self._add_run(nodes, j)
        for j in range(len(self.weights)):
            if self.ncps[j] > 0:
                _add_noncentral_part(nodes, self.tilted[2 * j], self.tilted[2 * j + 1])

    def _ends_run(self, j: int) -> bool:
        """Whether no term with the same df follows."""
        return j + 1 == len(self.weights) or bool(self.dfs[j + 1] != self.dfs[j])

    def _add_run(self, nodes: PathNodes, first: int) -> int:
        """Add as many terms with one df as a product can hold, and return the next term."""
        last = nodes.count - 1
        farthest = fabs(nodes.real[last]) + nodes.imag[last]
        start_products(nodes)
        j, bound = first, 1.0
        while True:
            rate = -2 * self.tilted[2 * j]
            bound *= 1 + fabs(rate) * farthest
            if j > first and (bound > LARGEST_PRODUCT or self._ends_run(j - 1)):
                break
            for i in range(nodes.count):
                extend_product(nodes, i, Complex(1 + rate * nodes.real[i], rate * nodes.imag[i]))
            j += 1
            if j == len(self.weights):
                break
        add_log_of_products(nodes, -0.5 * self.dfs[first])
        return j


def _add_noncentral_part(nodes: PathNodes, weight: float, ncp: float) -> None:
    """ncp · wu / (1 - 2wu)"""
    for i in range(nodes.count):
        shift = Complex(weight * nodes.real[i], weight * nodes.imag[i])
        inverse = complex_inverse(Complex(1 - 2 * shift.real, -2 * shift.imag))
        add_to_rise(nodes, i, ncp, complex_product(shift, inverse))


class RSquaredMargin(Cumulants):
    """Y = U - V x/(1 - x), which is positive where R² > x, at y = 0 (Gurland 1968).

    V is the residual chi-square. U is the regression's, whose noncentrality is θ = ρ²/(1 - ρ²)
    times a chi-square on n - 1 degrees of freedom. With k predictors,

    K(s) = -k/2 log(1 - 2s) - (n - 1)/2 log(1 - 2θs/(1 - 2s)) - (n - 1 - k)/2 log(1 + 2sx/(1 - x)).
    """

    def __init__(self, total: float, predictors: float, rho2: float) -> None:
        Cumulants.__init__(self)
        self.take(total, predictors, rho2)

    def take(self, total: float, predictors: float, rho2: float) -> None:
        self.total_df, self.model_df, self.error_df = total - 1, predictors, total - 1 - predictors
        self.theta = divide(Pair(rho2, 0.0), exact_sum(1.0, -rho2))
        self.high = 0.5 * (1 - rho2)

    def aim(self, x: float) -> None:
        self.x, self.y = x, 0.0
        self.odds = divide(Pair(x, 0.0), exact_sum(1.0, -x))
        self.low = -0.5 / self.odds.high
        self.unit = min(self.high, -self.low)

    def tilt(self, c: float) -> None:
        twice = Pair(-2 * c, 0.0)
        self.model_rest = exact_sum(1.0, -2 * c)
        self.signal_rest = add(Pair(1.0, 0.0), divide(multiply(self.theta, twice), self.model_rest))
        self.error_rest = add(Pair(1.0, 0.0), multiply(self.odds, Pair(2 * c, 0.0)))
        self.model_rate = -2 / self.model_rest.high
        self.tilted_theta = self.theta.high / (self.model_rest.high * self.signal_rest.high)
        self.weight_rate = 2 * self.odds.high / self.error_rest.high

    def slope_and_spread(self, room: float) -> tuple[float, float]:
        model, error, theta = -self.model_rate * room, self.weight_rate * room, self.tilted_theta
        slope = (self.model_df + self.total_df * theta) * model - self.error_df * error
        variance = (self.model_df + self.total_df * theta * (2 + theta)) * model * model
        variance += self.error_df * error * error
        return 0.5 * slope / room, sqrt(0.5 * variance) / room

    def peak(self) -> Pair:
        # The density is the tail's derivative in x, which is taken under the integral.
        self.log_weight = log(self.error_df / ((1 - self.x) * (1 - self.x) * self.error_rest.high))
        total = times_log(-0.5 * self.model_df, self.model_rest)
        total = add(total, times_log(-0.5 * self.total_df, self.signal_rest))
        return add(total, times_log(-0.5 * self.error_df, self.error_rest))

    def rise(self, nodes: PathNodes) -> None:
        """The last two terms of K share a logarithm, once k df of the second go to the first."""
        model, error, factor = self.model_rate, self.weight_rate, -0.5 * self.error_df
        signal = model * self.tilted_theta
        start_rise(nodes, 0.0, 0.0)
        add_log_of_line(nodes, -0.5 * self.model_df, model + signal)
        for i in range(nodes.count):
            u = Complex(nodes.real[i], nodes.imag[i])
            share = complex_product(u, complex_inverse(Complex(1 + model * u.real, model * u.imag)))
            both = Complex((model + signal) * u.real, (model + signal) * u.imag)
            rate = Complex((signal + error) + error * both.real, error * both.imag)
            add_to_rise(nodes, i, factor, complex_log1p(complex_product(share, rate)))
