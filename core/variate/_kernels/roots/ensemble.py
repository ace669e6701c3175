"""The roots of one Wishart matrix, or of a pair, and the polynomials that go with them.

Their joint density is the product of the w(t) and of the distances between them. Here w is the
chi-square density on `first` degrees of freedom if `second` is infinite, and otherwise the beta
density with shapes first/2 and second/2. With σ = t or t(1 - t), w is scaled by the `root_mass`
that makes ρ = σw² a density too. Its orthonormal polynomials are Laguerre's or Jacobi's.

For n + 1 roots, de Bruijn's (1955) Pfaffian for the cdf of the largest reduces to

    cdf² = η(0) ... η(n - 1) √η(n) c(n) / r(n).

Cut ρ off at x. Then η(k) is the share that is left of the squared norm of the k-th monic
polynomial, and c(k) is the k-th coefficient of g = ∫w / (σw) in the new orthonormal polynomials.
Before the cut it is r(k). Both files that evaluate this use v(k), the k-th new polynomial at x
times √(σρ), and the skew operator f -> (σwf)'/w, whose subdiagonal is -γ(k).
"""

from typing import Final

from variate._kernels.libm import exp, isinf, sqrt
from variate._kernels.special.gamma import log_rising_excess

PI: Final = 3.141592653589793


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
