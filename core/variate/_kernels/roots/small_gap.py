"""The inner tail of an extreme root, however small, from the polynomials of the cut weight.

ensemble.py defines the symbols. The integral that defines c(k) cancels almost wholly. But
c(k) = V(k)²/(2κ(k)), where V(k) is the k-th polynomial's integral against w on the roots' side of
x, and κ(k) is its mean under the whole of w. The skew operator gives κ a recurrence with positive
terms. The time grows as the square of the number of roots.
"""

from typing import Final

from variate._kernels.libm import exp, log, sqrt
from variate._kernels.roots.cut_weight import CutWeight
from variate._kernels.roots.ensemble import (
    Ensemble,
    RootTail,
    log_sigma,
    root_mass,
    skew_factor,
    squared_coupling,
)

LEAST_LOG_ETA: Final = -1e200  # Below this, the rest of the product is lost in its rounding.


def small_gap_tail(x: float, roots: Ensemble, weight: CutWeight, log_eta: float) -> RootTail:
    """The gap and the density, given the log of η(0), the integral of ρ on the roots' side."""
    first, second = roots.first, roots.second
    if log_eta < LEAST_LOG_ETA:
        log_gap = (1.0 if roots.is_complex else 0.5) * roots.size * log_eta
        return RootTail(True, log_gap, log_gap)
    weight.start(x, roots)
    mass = root_mass(first, second)
    whole, flow = 0.5 * mass * mass, 1.0  # r(k), and γ(k) r(k + 1).
    # κ(k), γ(k - 1) κ(k - 1), and the sum of v κ so far, all in a unit that follows κ upwards.
    kappa, pushed, kappa_sum, log_unit = 1.0, 0.0, 0.0, -0.5 * log_eta
    log_product, squares, integral_sum = 0.0, 0.0, 0.0  # Of η, v² and v V so far.
    v = exp(weight.log_end)

    for k in range(roots.size - 1):
        log_product += log_eta
        squares += v * v
        integral_sum += v * weight.integral
        weight.raise_degree()
        uncut, skew = sqrt(squared_coupling(k + 1, first, second)), skew_factor(k, first, second)
        log_eta += 2 * weight.log_times_length(weight.coupling / uncut)
        whole, flow = flow / (uncut * skew), uncut * skew * whole

        gamma = weight.times_length(weight.coupling * skew)
        pull = pushed + v * (0.5 * v * kappa + kappa_sum)  # γ(k) κ(k + 1)
        pushed, kappa_sum = gamma * kappa, kappa_sum + v * kappa
        if pull > gamma:
            log_unit -= weight.log_times_length(weight.coupling * skew / pull)
            kappa, pushed, kappa_sum = 1.0, pushed * (gamma / pull), kappa_sum * (gamma / pull)
        else:
            kappa = pull / gamma
        v = exp(weight.log_end)

    # The slope is σ times the derivative of the log gap.
    if roots.is_complex:
        log_gap, slope = log_product + log_eta, squares + v * v
    else:
        integral = weight.integral
        log_ratio = log(0.5 * integral * integral / (kappa * whole)) - log_unit  # c(n)/r(n)
        log_gap = 0.5 * (log_product + 0.5 * log_eta + log_ratio)
        slope = 0.5 * (squares + v * (2 * (1 - integral_sum) / integral + kappa_sum / kappa))
    return RootTail(True, log_gap, log_gap + log(slope) - log_sigma(x, second))
