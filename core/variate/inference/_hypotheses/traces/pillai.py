"""Pillai's trace, by inverting its moment generating function."""

import math

import numpy as np

from variate._support.arrays import Array
from variate.inference._hypotheses.traces.collocation import MOST_TURN, Numbers, System, Walk
from variate.inference._hypotheses.traces.roots import Roots, settled

# The inversion ends when a filter that is this much narrower changes it by less than this share.
NARROWER, SETTLED = 0.75, 1e-6
# Near its upper end the tail is a power law, but for a factor whose logarithm is linear. That is
# used where the next term is below this, since there the inversion would begin to lose digits.
NEXT_TERM = 1e-8


def pillai_p(odds: Array, roots: Roots) -> float:
    """The p-value, from the `odds` x/(1 - x) of the roots, which are the eigenvalues of H E⁻¹."""
    s, m, _ = roots.shapes
    trace, rest = float(np.sum(odds / (1 + odds))), float(np.sum(1 / (1 + odds)))
    # -log Λ = -Σ log(1 - x) is least when the roots are equal, and most when there is only one.
    most = -math.log1p(-trace) if trace < 1 else math.inf
    log_lower, log_upper = roots.log_p_bounds(s * math.log1p(trace / rest), most)
    if settled(log_lower, log_upper):
        return math.exp(log_upper)
    if ((abs(m) + 1) * rest) ** 2 < NEXT_TERM:
        power = roots.reflected().power
        log_p = roots.reflected().log_constant() + power * math.log(rest) - math.log(power)
        return math.exp(log_p - m * rest * power / (power + 1))
    if trace > _mean(roots):
        return _upper_tail(roots, rest)
    return 1 - _upper_tail(roots.reflected(), trace)


def _upper_tail(roots: Roots, rest: float) -> float:
    """The chance that Σx exceeds s - `rest`, which must be above its mean.

    It is the integral of J_0(z) / z along the vertical line through the saddle point. That can die
    away slowly, so a filter ends it smoothly.
    """
    system = _generating_system(roots, rest)
    above, below = _aomoto(roots)
    log_means = np.concatenate([[0], np.log(above[1:] / below[1:]).cumsum()])
    saddle, logs = _saddle(Walk(system, 0.0, log_means, 1.0, 1 / _mean(roots)))

    walk = Walk(system, complex(saddle), logs - logs[0] + 0j, 1j, saddle / len(logs))
    heights = terms = np.empty(0)
    while True:
        turning = abs(walk.rates[0])
        step = walk.step(MOST_TURN / max(turning, MOST_TURN / abs(walk.position)))
        heights = np.append(heights, step.points.imag)
        terms = np.append(terms, (np.exp(step.logs[0]) / step.points).real * step.weights)
        wide, narrow = (
            float(terms @ np.exp(-25 * (heights / end) ** 12)) / math.pi
            for end in (heights[-1], NARROWER * heights[-1])
        )
        if abs(wide - narrow) < SETTLED * wide:
            return math.exp(logs[0] + math.log(wide))


def _saddle(walk: Walk) -> tuple[float, Array]:
    """The point of the real line where the integrand is least, and the logarithms there."""
    while True:
        step = walk.step()
        best = int(np.argmin(step.logs[0] - np.log(step.points)))
        if best < len(step.points) - 1:
            return float(step.points[best]), step.logs[:, best]


def _generating_system(roots: Roots, rest: float) -> System:
    """For J_k(z) = E x_1 ⋯ x_k exp(z (Σx - s + rest)), whose derivative is

    rest J_k + (s - k) (J_(k+1) - J_k) + (k/z) (a_k J_(k-1) - b_k J_k).

    For z > 0 each J adds to its neighbours, so rounding errors do not grow. For z < 0 they would.
    """
    s = roots.shapes[0]
    k = np.arange(s + 1.0)[:, None]
    a, b = (part[:, None] for part in _aomoto(roots))

    def system(z: Numbers) -> tuple[Numbers, Numbers]:
        mass, drift = np.zeros((2, 3, s + 1, len(z)), z.dtype)
        mass[1] = 1
        drift[0], drift[1], drift[2] = k * a / z, rest - (s - k) - k * b / z, s - k
        return mass, drift

    return system


def _aomoto(roots: Roots) -> tuple[Array, Array]:
    """For k from 0 to s, the a and b for which E x_1 ⋯ x_k = (a_k/b_k) E x_1 ⋯ x_(k-1)."""
    s, m, n = roots.shapes
    others = s - np.arange(s + 1.0)
    return m + 1 + others / 2, m + n + 2 + (s - 1 + others) / 2


def _mean(roots: Roots) -> float:
    return roots.dim * roots.df1 / (roots.df1 + roots.df2)
