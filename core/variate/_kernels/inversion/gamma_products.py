"""The cumulant functions of likelihood ratios, whose moments are products of gamma functions.

A difference of two log gammas loses eight digits at a large df. So Stirling's leading terms are
cancelled by hand here, and only his remainder is computed. An argument that is too small for it is
first raised by Γ(z + 1) = z Γ(z).
"""

from typing import NamedTuple

from variate._kernels.inversion.complex_numbers import (
    STIRLING_REACH,
    Complex,
    complex_inverse,
    complex_log1p,
    complex_product,
    complex_stirling_remainder,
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
from variate._kernels.layout import struct
from variate._kernels.libm import ceil, floor, log1p
from variate._kernels.special.gamma import stirling_remainder
from variate._kernels.special.pairs import Pair, add, divide, exact_product, exact_sum, multiply
from variate._support.arrays import Array


@struct
class BetaPower(NamedTuple):
    """A beta variable with the shapes a and b, raised to a power."""

    a: float
    b: float
    power: float


class WilksLog(Cumulants):
    """Y = -log Λ, where Λ is a product of `dim` independent betas (Anderson 2003, section 8.4).

    Their shapes are (df2 - i)/2 for i from 0, and df1/2. Two neighbours make the square of one
    beta, which halves the work. Tilting by c takes c times its power from each one's first shape.

    The argument x is Λ, or with `takes_log` Y itself, which a test needs where Λ would underflow.
    """

    def __init__(self, dim: float, df1: float, df2: float, takes_log: bool) -> None:
        Cumulants.__init__(self)
        self.reverses = not takes_log
        self.take(dim, df1, df2)

    def take(self, dim: float, df1: float, df2: float) -> None:
        if df1 < dim and df1 == floor(df1):  # The same law, with fewer factors.
            dim, df1, df2 = df1, dim, (df2 - dim) + df1
        self.dim, self.df1, self.df2 = dim, df1, df2
        self.count = int(0.5 * (dim + 1))
        self.low = -ENDLESS
        self.high = self.unit = 0.5 * (df2 - (dim - 1))

    def aim(self, x: float) -> None:
        self.precise_y = times_log(-1.0, Pair(x, 0.0)) if self.reverses else Pair(x, 0.0)
        self.y = self.precise_y.high
        self.log_weight = self.y if self.reverses else 0.0

    def tilt(self, c: float) -> None:
        """Also gathers the parts of the rise that are constant, or in proportion to u."""
        drift, self.c, self.remainders = Pair(-self.y, 0.0), c, 0.0
        for j in range(self.count):
            beta = self._beta(j)
            a = beta.a - beta.power * c
            a += _steps_to_stirling(a)
            drift = add(drift, Pair(beta.power * log1p(beta.b / a), 0.0))
            self.remainders += _beta_remainder(a, beta.b)
        self.drift = drift.high

    def peak(self) -> Pair:
        """Of a beta tilted by v, with n = a + b and a prime for the tilted value, the part of K is

        (a - 1/2) log(a'n / (an')) + v log(n'/a') - b log(n'/n), and Stirling's remainders.
        """
        total = multiply(Pair(-self.c, 0.0), self.precise_y)
        for j in range(self.count):
            beta = self._beta(j)
            a, b, v = beta.a, beta.b, beta.power * self.c
            tilted_a = exact_sum(a, -v)
            tilted_n = add(tilted_a, Pair(b, 0.0))
            growth = divide(tilted_n, exact_sum(a, b))
            total = add(total, times_log(a - 0.5, divide(divide(tilted_a, Pair(a, 0.0)), growth)))
            total = add(total, times_log(v, add(Pair(1.0, 0.0), divide(Pair(b, 0.0), tilted_a))))
            total = add(total, times_log(-b, growth))
            total = add(total, Pair(_beta_remainder(tilted_a.high, b) - _beta_remainder(a, b), 0.0))
        return total

    def rise(self, nodes: PathNodes) -> None:
        # One logarithm is the difference of two others, and its part in proportion to u is in the
        # drift. But a drift far above y would cancel, so that logarithm is then found by itself.
        uses_drift = self.drift < self.y
        start_rise(nodes, -self.remainders, self.drift if uses_drift else -self.y)
        for j in range(self.count):
            beta = self._beta(j)
            a, b, power = beta.a - beta.power * self.c, beta.b, beta.power
            steps = _steps_to_stirling(a)
            _add_large_beta(nodes, a + steps, b, power, uses_drift)
            if steps > 0:
                start_products(nodes)
                for k in range(steps):
                    _extend_by_ratio(nodes, (a + k) / (a + k + b), b, a + k, power)
                add_log_of_products(nodes, 1.0)

    def _beta(self, j: int) -> BetaPower:
        if 2 * j + 1 == self.dim:  # The last of an odd number has no neighbour.
            return BetaPower(0.5 * (self.df2 - 2 * j), 0.5 * self.df1, 1.0)
        return BetaPower(self.df2 - (2 * j + 1), self.df1, 2.0)


def _add_large_beta(nodes: PathNodes, a: float, b: float, power: float, uses_drift: bool) -> None:
    """The formula of `WilksLog.peak` for v = power · u, without the parts that `tilt` gathers."""
    n, odds, folded = a + b, b / a, 1.0 if uses_drift else 0.0
    add_log_of_line(nodes, -b, -power / n)
    for i in range(nodes.count):
        v = Complex(power * nodes.real[i], power * nodes.imag[i])
        share = complex_product(v, complex_inverse(Complex(n - v.real, -v.imag)))
        log_ratio = complex_log1p(Complex(-odds * share.real, -odds * share.imag))
        factor = Complex(a - 0.5 - folded * v.real, -folded * v.imag)
        add_to_rise(nodes, i, 1.0, complex_product(factor, log_ratio))
    if not uses_drift:
        for i in range(nodes.count):
            v = Complex(power * nodes.real[i], power * nodes.imag[i])
            inverse = complex_inverse(Complex(a - v.real, -v.imag))
            log_ratio = complex_log1p(Complex(b * inverse.real, b * inverse.imag))
            add_to_rise(nodes, i, 1.0, complex_product(v, log_ratio))
    _add_remainder(nodes, 1.0, a, power)
    _add_remainder(nodes, -1.0, n, power)


def _beta_remainder(a: float, b: float) -> float:
    return stirling_remainder(a) - stirling_remainder(a + b)


class BoxCriterion(Cumulants):
    """Y = -2 log of a likelihood ratio whose moments have the form of Box (1949).

    With z = 1 - 2s, E exp(sY) is a product of powers m of Γ(Az + ξ) / Γ(A + ξ), times whatever
    makes it tend to z^(-df/2) for large A. `terms` lists m, A and ξ for each factor in turn, with
    ξ ≤ 0. Leaving that chi-square out leaves, of each log Γ, only `_add_gamma_correction`.
    """

    def __init__(self, df: float, terms: Array) -> None:
        Cumulants.__init__(self)
        self.df, self.terms = df, terms
        self.low, self.high = -ENDLESS, 0.5
        for j in range(len(terms) // 3):
            self.high = min(self.high, self._pole(j))
        self.unit = self.high
        self.tilt(0.0)
        self.untilted_corrections = self.corrections

    def aim(self, x: float) -> None:
        self.y = x

    def tilt(self, c: float) -> None:
        nodes = PathNodes()
        nodes.count, nodes.real[0], nodes.imag[0] = 1, 0.0, 0.0
        self.c = c
        start_rise(nodes, 0.0, 0.0)
        self._add_corrections(nodes)
        self.corrections = nodes.rise_real[0]

    def peak(self) -> Pair:
        total = times_log(-0.5 * self.df, exact_sum(1.0, -2 * self.c))
        total = add(total, exact_product(-self.c, self.y))
        return add(total, Pair(self.corrections - self.untilted_corrections, 0.0))

    def rise(self, nodes: PathNodes) -> None:
        start_rise(nodes, -self.corrections, -self.y)
        add_log_of_line(nodes, -0.5 * self.df, -2 / (1 - 2 * self.c))
        self._add_corrections(nodes)

    def _add_corrections(self, nodes: PathNodes) -> None:
        for j in range(len(self.terms) // 3):
            rate = 2 * float(self.terms[3 * j + 1])
            # Near the pole Az + ξ is tiny, so it is formed before u is taken from it.
            argument = rate * (self._pole(j) - self.c)
            factor, offset = float(self.terms[3 * j]), float(self.terms[3 * j + 2])
            _add_gamma_correction(nodes, factor, argument, rate, offset)

    def _pole(self, j: int) -> float:
        return 0.5 + 0.5 * float(self.terms[3 * j + 2] / self.terms[3 * j + 1])


def _add_gamma_correction(
    nodes: PathNodes, factor: float, argument: float, rate: float, offset: float
) -> None:
    """log Γ(w + ξ) - (w + ξ - 1/2) log w + w - log √(2π), for w + ξ = argument - rate · u."""
    steps = _steps_to_stirling(argument)
    lift = offset + steps
    for i in range(nodes.count):
        real, imag = argument - rate * nodes.real[i], -rate * nodes.imag[i]
        inverse = complex_inverse(Complex(real - offset, imag))
        log_ratio = complex_log1p(Complex(lift * inverse.real, lift * inverse.imag))
        term = complex_product(Complex(real - 0.5, imag), log_ratio)
        add_to_rise(nodes, i, factor, Complex(term.real - lift, term.imag))
    _add_remainder(nodes, factor, argument + steps, rate)
    if steps > 0:
        start_products(nodes)
        for k in range(steps):
            _extend_by_ratio(nodes, 1.0, steps - k, argument + k, rate)
        add_log_of_products(nodes, factor)


def _steps_to_stirling(argument: float) -> int:
    return int(ceil(STIRLING_REACH - argument)) if argument < STIRLING_REACH else 0


def _add_remainder(nodes: PathNodes, factor: float, argument: float, rate: float) -> None:
    """Stirling's remainder at argument - rate · u."""
    for i in range(nodes.count):
        inverse = complex_inverse(Complex(argument - rate * nodes.real[i], -rate * nodes.imag[i]))
        add_to_rise(nodes, i, factor, complex_stirling_remainder(inverse))


def _extend_by_ratio(nodes: PathNodes, size: float, gap: float, start: float, rate: float) -> None:
    """Multiply each product by size · (z + gap)/z, for z = start - rate · u."""
    for i in range(nodes.count):
        inverse = complex_inverse(Complex(start - rate * nodes.real[i], -rate * nodes.imag[i]))
        ratio = Complex(size * (1 + gap * inverse.real), size * (gap * inverse.imag))
        extend_product(nodes, i, ratio)
