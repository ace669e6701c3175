"""The roots of one Wishart matrix, or of a pair, and the polynomials that go with them.

The joint density of real roots is the product of the w(t) and of the distances between them. Here
w is the chi-square density on `first` degrees of freedom if `second` is infinite, and otherwise the
beta density with shapes first/2 and second/2. With σ = t or t(1 - t), w is scaled by the
`root_mass` that makes ρ = σw² a density too. Its orthonormal polynomials are Laguerre's or
Jacobi's. Complex roots have ρ in place of w, and the squares of the distances.

The *gap* is the probability that no root lies beyond x. It is the cdf of the largest root, or the
sf of the smallest. For n + 1 roots, Khatri's (1964) determinant and de Bruijn's (1955) Pfaffian
reduce to

    complex:  gap  = η(0) ... η(n - 1) η(n),
    real:     gap² = η(0) ... η(n - 1) √η(n) c(n) / r(n).

Cut ρ off at x. Then η(k) is the share that is left of the squared norm of the k-th monic
polynomial, and c(k) is the k-th coefficient of g = ∫w / (σw) in the new orthonormal polynomials.
Before the cut it is r(k). Both methods use v(k), the k-th new polynomial at x times √(σρ), and the
skew operator f -> (σwf)'/w, whose subdiagonal is -γ(k). Each polynomial has the sign that makes
v(k) positive, so the two ends of the spectrum are one computation.
"""

from typing import Final, NamedTuple

from variate._kernels.layout import struct
from variate._kernels.libm import exp, isinf, log, log1p, sqrt
from variate._kernels.special.gamma import log_rising_excess
from variate._kernels.special.pairs import exact_product, exact_sum

PI: Final = 3.141592653589793


@struct
class Ensemble(NamedTuple):
    size: int  # The number of roots.
    first: float
    second: float
    side: float  # 1 for the largest root. -1 for the smallest, which needs an infinite `second`.
    is_complex: bool


@struct
class RootTail(NamedTuple):
    is_gap: bool  # Or else its complement.
    log_tail: float
    log_density: float


def half_step_ratio(z: float) -> float:
    """Γ(z + 1/2) / Γ(z)"""
    return sqrt(z + 0.5) * exp(log_rising_excess(z, 0.5))


def root_mass(first: float, second: float) -> float:
    """The integral of w."""
    square = 2 * sqrt(PI) / half_step_ratio(0.5 * first)
    if not isinf(second):
        square *= half_step_ratio(0.5 * (first + second)) / half_step_ratio(0.5 * second)
    return sqrt(square)


def squared_coupling(k: float, first: float, second: float) -> float:
    """β(k)², for k >= 1, where t p(k) = β(k + 1) p(k + 1) + α(k) p(k) + β(k) p(k - 1)."""
    laguerre = k * (k - 1 + first)
    if isinf(second):
        return laguerre
    total = 2 * (k - 1) + first + second
    shared = (k - 2 + first + second) / (total - 1) if k > 1 else 1.0
    return laguerre * (k - 1 + second) * shared / (total * total * (total + 1))


def centre_drift(k: float, first: float, second: float) -> float:
    """α(k) - α(0), which a subtraction would get wrong at many degrees of freedom."""
    if isinf(second) or k == 0:
        return 2 * k
    total = 2 * (k - 1) + first + second
    rise = 2 * k * (k - 1 + first + second) * (second - first)
    return rise / ((first + second) * total * (total + 2))


def skew_factor(k: float, first: float, second: float) -> float:
    """γ(k) / β(k + 1), with or without the cut."""
    return 0.5 if isinf(second) else 0.5 * (first + second) + k


def chain_link(k: float, first: float, second: float) -> float:
    """b(k), for k >= 1, in the chain sequence α(k) = a(k) + b(k), β(k)² = a(k - 1) b(k).

    For a pair of matrices α is measured from t = 1, which is the end that a largest root may near.
    """
    if isinf(second):
        return k
    total = 2 * (k - 1) + first + second
    return k * (k - 1 + first) / (total * (total + 1))


def from_centre(x: float, first: float, second: float) -> float:
    """x - α(0), rounded once."""
    if isinf(second):
        return x - first
    one, other = exact_product(x, first), exact_product(x, second)
    total = exact_sum(one.high, other.high)
    return ((total.high - first) + (total.low + one.low + other.low)) / (first + second)


def log_sigma(x: float, second: float) -> float:
    return log(x) if isinf(second) else log(x) + log1p(-x)
