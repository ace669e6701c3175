"""The Hotelling-Lawley trace T, by integrating its density. Davis (1968) first did so.

Let M_k be the density of T weighed by (1 - x_1) ⋯ (1 - x_k), and N_k = (T + k) M_k - k M_(k-1).
Then N_s = 0, and dN_k/dT = inflow_k M_(k+1) - outflow_k M_k, with the numbers of `_flows`.
"""

import math
from decimal import Decimal, localcontext

import numpy as np

from variate._support.arrays import Array
from variate.errors import NoSolutionError
from variate.inference._hypotheses.traces.collocation import MOST_TURN, Numbers, System, Walk
from variate.inference._hypotheses.traces.roots import LOG_UNDERFLOW, Roots, settled

LOG_NEGLIGIBLE = math.log(1e-9)  # The share of the tail that is left out.
# Far out, the tail comes from one huge root. Nearer in, that part is too small for doubles to
# carry, and their rounding errors grow with it. They stay small beside the peak of the density, so
# they matter only below this density, and then only if the roots' `power` is above the second.
LOG_SMALL_DENSITY, HARMLESS_POWER = math.log(1e-8), 20
MOST_LOSS = 2  # Errors grow by fewer e-folds than this times the `power`, or than 1/p.
# One root has taken over once T is this many times its usual size, and this many times s.
TAKEN_OVER = 30, 4
MOST_WORK = 10**6  # Of the `power` times s, in long arithmetic: about five seconds.
# A Taylor step spans this many e-folds of the fastest solution. Its terms cancel by twice that.
TAYLOR_SPAN, GUARD_DIGITS = 40, 50


def hotelling_lawley_p(odds: Array, roots: Roots) -> float:
    """The p-value, from the eigenvalues of H E⁻¹."""
    s, trace = roots.shapes[0], float(odds.sum())
    # -log Λ = Σ log(1 + odds) is least when there is only one root, and most when they are equal.
    log_lower, log_upper = roots.log_p_bounds(math.log1p(trace), s * math.log1p(trace / s))
    if settled(log_lower, log_upper):
        return math.exp(log_upper)
    density = _Density(roots)
    if not density.advance(trace, guarded=roots.power > HARMLESS_POWER):
        log_rounding = max(log_lower, LOG_UNDERFLOW, -MOST_LOSS * roots.power)
        density = _in_long_arithmetic(roots, trace, log_rounding)
        density.advance(trace)
    return min(math.exp(density.log_upper_tail()), 1.0)


class _Density:
    """The M_k, followed up from 0 along log(1 + T), over the factor (T/(1 + T))^(power - 1)."""

    def __init__(self, roots: Roots) -> None:
        self.power = roots.power
        logs = np.full(roots.shapes[0] + 1, roots.log_constant())
        self.walk = Walk(_system(roots), 0.0, logs, 1.0, 1 / (roots.df1 + roots.df2))

    def log_factor(self, positions: Numbers) -> Numbers:
        return np.asarray((self.power - 1) * np.log(-np.expm1(-positions)))

    def height(self) -> tuple[float, float]:
        """The logarithm of the density of log(1 + T) here, and its slope."""
        walk = self.walk
        log_density = walk.logs[0] + walk.position + self.log_factor(walk.position)
        return log_density, walk.rates[0] + 1 + (self.power - 1) / math.expm1(walk.position)

    def advance(self, trace: float, guarded: bool = False) -> bool:
        """Go on to `trace`. If `guarded`, give up where rounding errors could matter."""
        end = math.log1p(trace)
        while self.walk.position < end * (1 - 1e-14):
            self.walk.step(end - self.walk.position)
            log_density, slope = self.height()
            if guarded and slope < 0 and log_density < LOG_SMALL_DENSITY:
                return False
        return True

    def log_upper_tail(self) -> float:
        log_tail = -math.inf
        while True:
            log_density, slope = self.height()
            if slope < 0 and log_density - math.log(-slope) < log_tail + LOG_NEGLIGIBLE:
                return log_tail
            # The walk's own control of its steps does not see the factor, whose width is this.
            width = math.expm1(self.walk.position) / math.sqrt(self.power)
            step = self.walk.step(MOST_TURN / max(abs(slope), MOST_TURN / (4 * width)))
            terms = step.logs[0] + step.points + self.log_factor(step.points) + np.log(step.weights)
            log_tail = float(np.logaddexp.reduce(terms, initial=log_tail))


def _flows(roots: Roots) -> tuple[Array, Array]:
    s, m, n = roots.shapes
    k = np.arange(s + 1.0)
    return (s - k) * (m + n + s + 1 - k / 2), (s - k) * (n + (s - k + 1) / 2)


def _system(roots: Roots) -> System:
    """The equations for the unknowns of `_Density`, each divided by 1 + T."""
    inflow, outflow = (flow[:, None] for flow in _flows(roots))
    k = np.arange(len(inflow))[:, None]

    def system(positions: Numbers) -> tuple[Numbers, Numbers]:
        share, rest = -np.expm1(-positions), np.exp(-positions)  # T/(1 + T) and 1/(1 + T).
        mass = np.zeros((3, len(k), len(positions)))
        mass[0], mass[1] = -k * rest, share + k * rest
        drift = mass * (-(roots.power - 1) * rest / share)
        drift[1] -= 1 + outflow
        drift[2] = inflow
        drift[:, -1] = mass[:, -1]  # The last equation is N_s = 0, with no derivative.
        mass[:, -1] = 0
        return mass, drift

    return system


def _in_long_arithmetic(roots: Roots, trace: float, log_rounding: float) -> _Density:
    """The density at `trace`, or at the point from which doubles can follow it again."""
    s, _, n = roots.shapes
    if roots.power * s > MOST_WORK:
        raise NoSolutionError("it is too far into the tail, for so many roots")
    end = min(trace, max(TAKEN_OVER[0] * roots.power / (n + 1), TAKEN_OVER[1] * s))
    # Begin where the lower tail is as small as rounding may be. So are the doubles' errors then.
    start = math.exp((log_rounding - roots.log_constant()) / roots.power)
    density = _Density(roots)
    density.advance(start)
    walk = density.walk
    with localcontext(prec=GUARD_DIGITS - int(log_rounding / math.log(10)), Emin=-(10**9)):
        total, last = Decimal(math.expm1(walk.position)), Decimal(end)
        weighted = [Decimal(log).exp() for log in (walk.logs - walk.logs[0]).tolist()]
        while total < last:
            here = float(total)
            fastest = max(roots.power / here, s * (roots.df1 + roots.df2) / 2 / (here + s))
            length = Decimal(f"{min(here / 4, TAYLOR_SPAN / fastest):.3g}")
            stop = min(Decimal(f"{total + length:.9g}"), last)  # Short numbers multiply quickly.
            weighted, total = _taylor_step(roots, weighted, total, stop - total), stop
        logs = np.array([float(value.ln()) for value in weighted])
    logs += walk.logs[0] + density.log_factor(walk.position)
    walk.position = np.log1p(end)
    walk.logs = logs - density.log_factor(walk.position)
    return density


def _taylor_step(
    roots: Roots, weighted: list[Decimal], total: Decimal, length: Decimal
) -> list[Decimal]:
    """The M_k at `total` + `length`, to the precision of the current context."""
    inflow, outflow = ([Decimal(rate) for rate in flow.tolist()] for flow in _flows(roots))
    shifted = [total + k for k in range(len(weighted))]
    s = len(weighted) - 1
    sums = terms = [*weighted[:s], s * weighted[s - 1] / shifted[s]]  # An error in N_s would stay.
    order = 0
    while True:
        order += 1
        earlier, terms, term, stride = [*terms, Decimal(0)], [], Decimal(0), length / order
        for k, own in enumerate(earlier[:-1]):
            n_term = stride * (inflow[k] * earlier[k + 1] - outflow[k] * own)
            term = (n_term - length * own + k * term) / shifted[k]
            terms.append(term)
        before, sums = sums, [part + term for part, term in zip(sums, terms, strict=True)]
        if sums == before:
            return sums
