"""The cumulant functions of likelihood ratios, whose moments are products of gamma functions.

A difference of two log gammas loses eight digits at a large df. So Stirling's leading terms are
cancelled by hand here, and only his remainder is computed.
"""

from variate._kernels.inversion.contour import ENDLESS, Cumulants
from variate._kernels.inversion.logarithms import (
    complex_log,
    complex_log1p,
    complex_stirling_remainder,
    reciprocal,
    times_log,
)
from variate._kernels.libm import fabs
from variate._kernels.special.gamma import stirling_remainder
from variate._kernels.special.pairs import Pair, add, divide, exact_sum, multiply
from variate._support.arrays import Array


class WilksLog(Cumulants):
    """Y = -log Λ, where Λ is a product of `dim` independent betas (Anderson 2003, section 8.4).

    Their shapes are a = (df2 - i)/2 for i from 0, and b = df1/2. Tilting by c takes c from each a.
    The argument x is Λ, or with `takes_log` Y itself, which a test needs where Λ would underflow.
    """

    def __init__(self, dim: float, df1: float, df2: float, takes_log: bool) -> None:
        if df1 < dim and df1 % 1 == 0:  # The same law, with fewer factors.
            dim, df1, df2 = df1, dim, (df2 - dim) + df1
        self.dim, self.b, self.first_a = int(dim), 0.5 * df1, 0.5 * df2
        self.takes_log = takes_log
        self.low = -ENDLESS
        self.high = self.unit = 0.5 * (df2 - (dim - 1))
        self.lean = 1.0

    def aim(self, x: float) -> None:
        self.y = Pair(x, 0.0) if self.takes_log else times_log(-1.0, Pair(x, 0.0))

    def tilt(self, c: float) -> None:
        self.c, self.remainders = c, 0.0
        for i in range(self.dim):
            self.remainders += self._remainder(self.first_a - 0.5 * i - c)

    def peak(self) -> Pair:
        """Of each beta, with n = a + b and a prime for the tilted value, the part of K is

        (a - 1/2) log(a'n / (an')) + c log(n'/a') - b log(n'/n), and Stirling's remainders.
        """
        total = add(multiply(Pair(-self.c, 0.0), self.y), Pair(self.remainders, 0.0))
        for i in range(self.dim):
            a = self.first_a - 0.5 * i
            tilted_a, n = exact_sum(a, -self.c), exact_sum(a, self.b)
            tilted_n = add(tilted_a, Pair(self.b, 0.0))
            growth = divide(tilted_n, n)
            total = add(total, times_log(a - 0.5, divide(divide(tilted_a, Pair(a, 0.0)), growth)))
            total = add(total, times_log(self.c, divide(tilted_n, tilted_a)))
            total = add(total, times_log(-self.b, growth))
            total = add(total, Pair(-self._remainder(a), 0.0))
        return total

    def rise(self, u: complex) -> complex:
        """The formula of `peak`, from the tilted shapes."""
        total, b = -self.remainders + 0j, self.b
        share = u * (self.y.high / self.dim)  # Taken from each term, so that the sum stays small.
        for i in range(self.dim):
            a = self.first_a - 0.5 * i - self.c
            term = (a - 0.5) * complex_log1p(-(b / a) * (u * reciprocal(a + b - u)))
            term += u * complex_log1p(b * reciprocal(a - u)) - share
            term -= b * complex_log1p(u * (-1 / (a + b)))
            total += (
                term + complex_stirling_remainder(a - u) - complex_stirling_remainder(a + b - u)
            )
        return total

    def _remainder(self, a: float) -> float:
        return stirling_remainder(a) - stirling_remainder(a + self.b)


class BoxCriterion(Cumulants):
    """Y = -2 log of a likelihood ratio whose moments have the form of Box (1949).

    With z = 1 - 2s, E exp(sY) is a product of powers m of Γ(Az + ξ) / Γ(A + ξ), times whatever
    makes it tend to z^(-df/2) for large A. `terms` lists m, A and ξ for each factor in turn, with
    ξ ≤ 0. Leaving that chi-square out leaves, of each log Γ, only `_gamma_correction`.
    """

    def __init__(self, df: float, terms: Array) -> None:
        self.df, self.terms = df, terms
        self.low, self.high, self.lean = -ENDLESS, 0.5, 1.0
        for j in range(0, len(terms), 3):
            self.high = min(self.high, 0.5 + 0.5 * terms[j + 2] / terms[j + 1])
        self.unit = self.high

    def aim(self, x: float) -> None:
        self.y = x

    def tilt(self, c: float) -> None:
        self.c = c
        self.corrections = self._corrections(c, 0j).real

    def peak(self) -> Pair:
        total = self.corrections - self._corrections(0.0, 0j).real - self.c * self.y
        return add(times_log(-0.5 * self.df, exact_sum(1.0, -2 * self.c)), Pair(total, 0.0))

    def rise(self, u: complex) -> complex:
        chi_square_part = -0.5 * self.df * complex_log1p(u * (-2 / (1 - 2 * self.c))) - u * self.y
        return chi_square_part + self._corrections(self.c, u) - self.corrections

    def _corrections(self, c: float, u: complex) -> complex:
        total = 0j
        for j in range(len(self.terms) // 3):
            size, offset = self.terms[3 * j + 1], self.terms[3 * j + 2]
            # Near the pole Az + ξ is tiny, so it is formed before u is taken from it.
            argument = 2 * size * ((0.5 + 0.5 * offset / size - c) - u)
            total += self.terms[3 * j] * _gamma_correction(argument, offset)
        return total


def _gamma_correction(argument: complex, offset: float) -> complex:
    """log Γ(w + ξ) - (w + ξ - 1/2) log w + w - log √(2π), from the argument w + ξ."""
    ratio = offset * reciprocal(argument - offset)
    if fabs(ratio.real) + fabs(ratio.imag) < 0.5:
        log_ratio = complex_log1p(ratio)
    else:
        log_ratio = complex_log(argument * reciprocal(argument - offset))
    return (argument - 0.5) * log_ratio - offset + complex_stirling_remainder(argument)
