"""The largest root's law in its upper tail and its body, in one pass over the degrees.

ensemble.py defines the symbols. Integrating (σρ p(k)²)' and (σρ p(k) p(k - 1))' up to x gives the
cut weight's recurrence from the v(k), as Freud's equations do for a whole line. We carry only how
far each quantity falls short of its value before the cut, so a small tail keeps its digits. The
lower tail is a difference, and loses about as many digits as it has leading zeros.
"""

from typing import TypeAlias

from variate._kernels.libm import exp, fabs, inf, isinf, log, nan, sqrt
from variate._kernels.roots.ensemble import centre_drift, root_mass, skew_factor, squared_coupling
from variate._kernels.special.pairs import exact_product, exact_sum

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

RootTriple: TypeAlias = tuple[float, float, float]


def root_tails(x: float, size: int, first: float, second: float, start: RootTriple) -> RootTriple:
    """The logarithms of the cdf, the sf and the density. NaN where the cdf is below 1e-6.

    `start` holds the logs of σw and of the integral of w beyond x, both before w is scaled,
    and then the integral of ρ beyond x.
    """
    if size < 200:  # Threads would spend longer handing over Python's lock than they gain.
        return _sweep_degrees(x, size, first, second, start)
    with cython.nogil:
        return _sweep_degrees(x, size, first, second, start)


def _sweep_degrees(
    x: float, size: int, first: float, second: float, start: RootTriple
) -> RootTriple:
    log_front, log_beyond, cut = start
    if not cut < 1:
        return nan, nan, nan
    bend, rate = (0.0, 1.0) if isinf(second) else (1.0, first + second)  # σ = t (1 - bend t)
    mass, beyond = root_mass(first, second), exp(log_beyond)
    offset = _from_centre(x, first, second)
    # v and the deficit 1 - √η c / r may be far below the doubles, so they are kept in a `unit`.
    twos, shrink = 60.0, 2.0**-60
    unit = exp(_log_unit(log_front, twos))
    v, old_v = shrink * mass / sqrt(1 - cut), 0.0
    # The ratio is moderate. The limit only stops the rounding of two huge logarithms.
    deficit, old_deficit = shrink * exp(min(log_beyond - log_front, 100.0)) * (2 - beyond), 0.0
    eta, eta_short, loss = 1 - cut, cut, cut  # The loss is 1 - η(k)/η(k - 1).
    product, product_short = 1.0, 0.0  # Of the η so far.
    whole, flow = 0.5 * mass * mass, 1.0  # r(k), and γ(k) r(k + 1).
    rest = mass * (1 - beyond)  # The integral of w up to x, less the sum of the v c so far.
    squares, shifts, carried, coupling = 0.0, 0.0, 0.0, 0.0
    for degree in range(size - 1):
        k, value = float(degree), v * unit
        coefficient = whole * (1 - deficit * unit) / sqrt(eta)
        growth = sqrt(eta) * v * (rest - 0.5 * value * coefficient) / flow
        growth += (1 - old_deficit * unit) * _in_unit(loss, unit)
        deficit, old_deficit = old_deficit + growth, deficit
        rest -= value * coefficient
        squares += value * value
        product, product_short = product * eta, product_short + product * eta_short

        # What the cut takes from α(k), and then from β(k + 1)².
        drift = centre_drift(k, first, second)
        shift = (value * value - 2 * bend * shifts) / (rate + 2 * bend * k)
        shifts += shift
        carried += shift * (1 - bend * (2 * (first / rate + drift) - shift))
        raised = (offset - drift + shift) * v - coupling * old_v
        square = squared_coupling(k + 1, first, second)
        taken = (raised * unit * value + carried) / (rate + bend * (2 * k + 1))
        carried -= 2 * bend * taken
        loss = taken / square
        if not (loss < 1 and product * (1 - deficit * unit) > 1e-12):
            return nan, nan, nan
        eta, eta_short = eta * (1 - loss), eta_short + eta * loss
        coupling = sqrt(square - taken)
        v, old_v = raised / coupling, v
        gamma = sqrt(square) * skew_factor(k, first, second)
        whole, flow = flow / gamma, gamma * whole

        while 1 < fabs(v) < inf:
            twos += 60
            unit = exp(_log_unit(log_front, twos))
            v, old_v = shrink * v, shrink * old_v
            deficit, old_deficit = shrink * deficit, shrink * old_deficit

    kept = 1 - deficit * unit
    if not product * kept > 1e-12:
        return nan, nan, nan
    cdf, log_unit = sqrt(product * kept), _log_unit(log_front, twos)
    sf = (_in_unit(product_short, unit) + product * deficit) / (1 + cdf)
    slope = 0.5 * cdf * (_in_unit(squares, unit) + v * rest * sqrt(eta) / (whole * kept))
    return log(cdf), log(sf) + log_unit, log(slope) - log(x * (1 - bend * x)) + log_unit


def _from_centre(x: float, first: float, second: float) -> float:
    """x - α(0), rounded once."""
    if isinf(second):
        return x - first
    one, other = exact_product(x, first), exact_product(x, second)
    total = exact_sum(one.high, other.high)
    return ((total.high - first) + (total.low + one.low + other.low)) / (first + second)


def _log_unit(log_front: float, twos: float) -> float:
    """log 2 is split, so that its first product is exact."""
    return (log_front + twos * 0.6931471803691238) + twos * 1.9082149292705877e-10


def _in_unit(square: float, unit: float) -> float:
    """A term of the second order in v, which is negligible long before the unit underflows."""
    return square / unit if unit > 1e-150 else 0.0
