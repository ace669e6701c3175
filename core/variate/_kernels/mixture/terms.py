"""One term of the mixture, found directly: a Poisson weight times a step of the incomplete beta.

With I(p) = I_x(p, b), the step is d(p) = I(p) - I(p + 1) = x^p y^b / (p B(p, b)). It is a quotient
of three Poisson probabilities (Loader 2000), and the weight is a fourth.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import fabs, sqrt
from variate._kernels.special.elementary import log_quotient
from variate._kernels.special.gamma import fitted_stirling_remainder
from variate._kernels.special.pairs import Pair, add, exact_sum, multiply, subtract

# 2^300. With this b, I is the incomplete gamma function P(p, b x) to the last digit, as long as
# b x is at most GREATEST_GAMMA_ARGUMENT.
GAMMA_LIMIT: Final = 2.037035976334486e90
GREATEST_GAMMA_ARGUMENT: Final = 1e50
TWO_PI: Final = 6.283185307179586


@struct
class Betas(Chunk):
    """The arguments of I_x(p, b). y is 1 - x, held apart so that both keep their digits."""

    all_gamma: bool  # Every b is GAMMA_LIMIT.
    p: list[float]
    p_low: list[float]
    b: list[float]
    x: list[float]
    x_low: list[float]
    y: list[float]
    y_low: list[float]
    upper: list[bool]  # Which tail is wanted: 1 - I, or else I.


@struct
class Poissons(Chunk):
    """The k and m of m^k exp(-m)/k!."""

    k: list[float]
    k_low: list[float]
    mean: list[float]
    mean_low: list[float]


@struct
class LiftedCounts(Chunk):
    """The n and log(n/m) of `multiply_by_poissons`."""

    n: list[float]
    n_low: list[float]
    log: list[float]
    log_low: list[float]


@struct
class Terms(Chunk):
    """Each is exp(exponent + exponent_low + remainder)/√spread, until `finish_terms` turns it into
    factor exp(exponent). The exponent stays apart so that a logarithm never underflows.
    """

    exponent: list[float]
    exponent_low: list[float]
    remainder: list[float]
    spread: list[float]
    factor: list[float]


def copy_beta(source: Betas, i: int, target: Betas, k: int) -> None:
    target.all_gamma = source.all_gamma
    target.p[k], target.p_low[k], target.b[k] = source.p[i], source.p_low[i], source.b[i]
    target.x[k], target.x_low[k] = source.x[i], source.x_low[i]
    target.y[k], target.y_low[k] = source.y[i], source.y_low[i]
    target.upper[k] = source.upper[i]


def shortfall(betas: Betas, i: int) -> float:
    """p y - b x, however nearly the two cancel. It is positive when x lies below the mean."""
    first = multiply(Pair(betas.p[i], betas.p_low[i]), Pair(betas.y[i], betas.y_low[i]))
    second = multiply(Pair(betas.b[i], 0.0), Pair(betas.x[i], betas.x_low[i]))
    return (first.high - second.high) + (first.low - second.low)


def start_term(terms: Terms, i: int, exponent: Pair, spread: float) -> None:
    terms.exponent[i], terms.exponent_low[i] = exponent.high, exponent.low
    terms.remainder[i], terms.spread[i] = 0.0, spread


def set_poisson(poissons: Poissons, i: int, k: Pair, mean: Pair) -> None:
    poissons.k[i], poissons.k_low[i] = k.high, k.low
    poissons.mean[i], poissons.mean_low[i] = mean.high, mean.low


def find_steps(terms: Terms, betas: Betas, count: int) -> None:
    _start_with_steps(terms, betas, count)
    finish_terms(terms, count)


def find_terms(terms: Terms, betas: Betas, weights: Poissons, count: int) -> None:
    _start_with_steps(terms, betas, count)
    multiply_by_poissons(terms, weights, count)
    finish_terms(terms, count)


def _start_with_steps(terms: Terms, betas: Betas, count: int) -> None:
    """d(p) = Poisson(p; n x) Poisson(b; n y) / Poisson(p + b; n) · b/(p + b), for any n."""
    of_p = Poissons()
    of_b = Poissons()
    if betas.all_gamma:  # Only the first factor differs from 1.
        for i in range(count):
            mean = Pair(GAMMA_LIMIT * betas.x[i], GAMMA_LIMIT * betas.x_low[i])
            set_poisson(of_p, i, Pair(betas.p[i], betas.p_low[i]), mean)
            start_term(terms, i, Pair(0.0, 0.0), 1.0)
    else:
        for i in range(count):
            p, b = Pair(betas.p[i], betas.p_low[i]), Pair(betas.b[i], 0.0)
            total = add(p, b)
            n = _lifted(total)  # With this n, the divisor needs no logarithm.
            set_poisson(of_p, i, p, multiply(n, Pair(betas.x[i], betas.x_low[i])))
            set_poisson(of_b, i, b, multiply(n, Pair(betas.y[i], betas.y_low[i])))
            excess = total.high / b.high
            start_term(terms, i, Pair(0.0, 0.0), excess * excess / (TWO_PI * n.high))
            terms.remainder[i] = _stirling(n.high)
        multiply_by_poissons(terms, of_b, count)
    multiply_by_poissons(terms, of_p, count)


def multiply_by_poissons(terms: Terms, poissons: Poissons, count: int) -> None:
    """m^k exp(-m)/k! = exp(n - m - k log(n/m) - r(n))/√(2πn), with r the Stirling remainder.

    n is k, or k + 1 where k is below 1 and r would be large. For k = 0, only exp(-m) is left.
    The exponent is small beside its parts, so it is found in pairs.
    """
    lifted = LiftedCounts()
    for i in range(count):  # Three short loops overlap better in the processor than one long one.
        n = _lifted(Pair(poissons.k[i], poissons.k_low[i]))
        quotient = log_quotient(n, Pair(max(poissons.mean[i], 1e-290), poissons.mean_low[i]))
        lifted.n[i], lifted.n_low[i] = n.high, n.low
        lifted.log[i], lifted.log_low[i] = quotient.high, quotient.low
    for i in range(count):
        k = Pair(poissons.k[i], poissons.k_low[i])
        n = Pair(lifted.n[i] if k.high > 0 else 0.0, lifted.n_low[i])
        excess = subtract(n, Pair(poissons.mean[i], poissons.mean_low[i]))
        change = subtract(excess, multiply(k, Pair(lifted.log[i], lifted.log_low[i])))
        exponent = add(Pair(terms.exponent[i], terms.exponent_low[i]), change)
        terms.exponent[i], terms.exponent_low[i] = exponent.high, exponent.low
    for i in range(count):
        remainder, spread = _stirling(lifted.n[i]), TWO_PI * lifted.n[i]
        terms.remainder[i] -= remainder if poissons.k[i] > 0 else 0.0
        terms.spread[i] *= spread if poissons.k[i] > 0 else 1.0


def finish_terms(terms: Terms, count: int) -> None:
    for i in range(count):
        exponent = exact_sum(terms.exponent[i], terms.remainder[i])
        low = exponent.low + terms.exponent_low[i]
        factor = 1 / sqrt(terms.spread[i])
        terms.factor[i], terms.exponent[i] = factor + factor * visible_low(low), exponent.high


def visible_low(low: float) -> float:
    """An exponent's low part. If that is not tiny, only a logarithm can show the result."""
    return low if fabs(low) < 1e-9 else 0.0


def _lifted(k: Pair) -> Pair:
    lifted = exact_sum(k.high, 1.0 if k.high < 1 else 0.0)
    return Pair(lifted.high, lifted.low + k.low)


def _stirling(n: float) -> float:
    return fitted_stirling_remainder(min(n, 1e30))
