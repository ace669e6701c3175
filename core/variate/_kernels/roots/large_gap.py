"""The body of an extreme root's law and its outer tail, in one pass over the degrees.

ensemble.py defines the symbols. Integrating (σρ p(k)²)' and (σρ p(k) p(k - 1))' up to x gives the
cut weight's recurrence from the v(k), as Freud's equations do for a whole line. We carry only how
far each quantity falls short of its value before the cut, so 1 - gap keeps its digits however small
it is. The gap itself is a difference, and loses about as many digits as it has leading zeros.
"""

from typing import Final

from variate._kernels.libm import exp, fabs, inf, isinf, log, nan, sqrt
from variate._kernels.roots.ensemble import (
    Ensemble,
    RootTail,
    centre_drift,
    chain_link,
    from_centre,
    log_sigma,
    root_mass,
    skew_factor,
    squared_coupling,
)

LEAST_LARGE_GAP: Final = 0.1  # A smaller gap would lose more digits than small_gap.py does.
UNIT_TWOS: Final = 60.0  # The unit of v grows by this power of two at a time.
UNIT_SHRINK: Final = 8.673617379884035e-19  # 2^-60
MOST_LOG_RATIO: Final = 100.0  # A tail over σw is far less, unless two huge logarithms round.


def large_gap_tail(
    x: float, roots: Ensemble, log_front: float, log_beyond: float, log_cut: float
) -> RootTail:
    """1 - gap and the density, or NaN if the gap is small.

    The logarithms are of σw and of the integral of w beyond x, both before w is scaled, and of the
    integral of ρ beyond x.
    """
    first, second, side = roots.first, roots.second, roots.side
    bend, rate = (0.0, 1.0) if isinf(second) else (1.0, first + second)  # σ = t (1 - bend t)
    mass, beyond = root_mass(first, second), exp(log_beyond)
    eta, product = 1 - exp(log_cut), 1.0  # The product is of the η before the latest.
    least_product = LEAST_LARGE_GAP if roots.is_complex else LEAST_LARGE_GAP * LEAST_LARGE_GAP
    if not eta > least_product:
        return RootTail(False, nan, nan)

    # v and the deficit 1 - √η c / r may be far below the doubles, so they are kept in a `unit`.
    twos, shrink = UNIT_TWOS, UNIT_SHRINK
    unit = exp(_log_unit(log_front, twos))
    v, old_v, lag = shrink * mass / sqrt(eta), 0.0, 0.0
    deficit = shrink * exp(min(log_beyond - log_front, MOST_LOG_RATIO)) * (2 - beyond)
    old_deficit = 0.0
    # These are kept in the square of that unit. A `short` is from 1; the loss is 1 - η(k)/η(k - 1).
    eta_short = loss = shrink * shrink * exp(min(log_cut - 2 * log_front, MOST_LOG_RATIO))
    product_short, squares, shifts, carried, taken = 0.0, 0.0, 0.0, 0.0, 0.0

    whole, flow = 0.5 * mass * mass, 1.0  # r(k), and γ(k) r(k + 1).
    rest = mass * (1 - beyond)  # The integral of w on the roots' side, less the v c so far.
    offset, coupling, link = from_centre(x, first, second), 1.0, 0.0
    # The three-term recurrence would round away a small distance from x to the end of the support.
    # So its last term is carried as the `lag`, which is proportional to that distance.
    distance, outward = (x, side) if isinf(second) else (1 - x, -1.0)

    for degree in range(roots.size - 1):
        k, square_unit = float(degree), unit * unit
        if not roots.is_complex:
            term = v * unit * whole * (1 - deficit * unit) / sqrt(eta)  # v(k) c(k)
            growth = sqrt(eta) * v * (rest - 0.5 * term) / flow
            growth += (1 - old_deficit * unit) * loss * unit
            deficit, old_deficit, rest = old_deficit + growth, deficit, rest - term
        squares += v * v
        product, product_short = product * eta, product_short + product * eta_short

        # The cut takes `shift` from α(k), and then `taken` from β(k + 1)².
        drift = centre_drift(k, first, second)
        shift = (v * v - 2 * bend * shifts) / (rate + 2 * bend * k)
        shifts += shift
        carried += side * shift * (1 - bend * (2 * (first / rate + drift) - shift * square_unit))
        push = (shift * v + taken * old_v / coupling) * square_unit - lag
        raised = (side * (offset - drift) + outward * link) * v + push
        taken = (raised * v + carried) / (rate + bend * (2 * k + 1))
        carried -= 2 * bend * taken
        square = squared_coupling(k + 1, first, second)
        loss = taken / square
        eta, eta_short = eta * (1 - loss * square_unit), eta_short + eta * loss
        latest = eta if roots.is_complex else 1 - deficit * unit
        if not (eta > 0 and product * latest > least_product):
            return RootTail(False, nan, nan)

        coupling, link = sqrt(square - taken * square_unit), chain_link(k + 1, first, second)
        lag = (distance * v + outward * push) * (link / coupling)
        v, old_v = raised / coupling, v
        gamma = sqrt(square) * skew_factor(k, first, second)
        whole, flow = flow / gamma, gamma * whole

        while shrink < fabs(v) * 1e-9 < inf:  # Leaves room to multiply by any x.
            twos += UNIT_TWOS
            unit = exp(_log_unit(log_front, twos))
            v, old_v, lag = shrink * v, shrink * old_v, shrink * lag
            deficit, old_deficit = shrink * deficit, shrink * old_deficit
            twice = shrink * shrink
            eta_short, product_short, loss = twice * eta_short, twice * product_short, twice * loss
            squares, shifts = twice * squares, twice * shifts
            carried, taken = twice * carried, twice * taken

    # The density is the gap times a sum of squares over σ, with one more term if it is real.
    log_unit = _log_unit(log_front, twos)
    if roots.is_complex:
        short, slope = product_short + product * eta_short, product * eta * (squares + v * v)
        log_unit *= 2
    else:
        kept = 1 - deficit * unit
        gap = sqrt(product * kept)
        short = (product_short * unit + product * deficit) / (1 + gap)
        slope = 0.5 * gap * (squares * unit + v * rest * sqrt(eta) / (whole * kept))
    return RootTail(False, log(short) + log_unit, log(slope) - log_sigma(x, second) + log_unit)


def _log_unit(log_front: float, twos: float) -> float:
    """log 2 is split, so that its first product is exact."""
    return (log_front + twos * 0.6931471803691238) + twos * 1.9082149292705877e-10
