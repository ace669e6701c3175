"""Follow the solution of a stiff, tridiagonal system of linear differential equations.

The system is mass(x) y' = drift(x) y. Its unknowns span hundreds of powers of ten, so each is held
as its logarithm. A step takes out the exponential that each was following, and finds what is left
as a polynomial, by Radau collocation (Hairer and Wanner 1996, section IV.5).
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from variate.errors import NoSolutionError

Numbers = NDArray[Any]  # Real or complex.
# For some points, the mass and the drift. Entry [d, k, point] of each multiplies unknown k + d - 1
# in equation k.
System = Callable[[Numbers], tuple[Numbers, Numbers]]

NODES = 20
# Of a polynomial's last two coefficients, over its least value. The error at the end of a step is
# far smaller.
TOLERANCE = 1e-6
MOST_TRIES = 5000
MOST_GROWTH, MOST_SHRINKING = 4.0, 0.2  # Of one step's length over that of the one before.
# A step's weights integrate exp(rate × t) to 1e-10, if the rate times its length is at most this.
MOST_TURN = 30.0


class WalkStep(NamedTuple):
    points: Numbers
    weights: Numbers  # For an integral along the step, over its length.
    logs: Numbers  # A row for each unknown, and a column for each point.


class Walk:
    """The solution whose logarithms are `logs` at `position`, followed in one `direction`."""

    def __init__(
        self, system: System, position: Any, logs: Numbers, direction: complex, length: float
    ) -> None:
        self.system, self.position, self.logs = system, position, logs
        self.direction, self.length = direction, length
        self.rates = np.zeros(len(logs))  # The derivatives of `logs`. A poor guess only costs time.
        self._tries = 0

    def step(self, longest: float = math.inf) -> WalkStep:
        rule = _radau_rule()
        while self._tries < MOST_TRIES:
            self._tries += 1
            length = min(self.length, longest)
            stride = self.direction * length
            points = self.position + stride * rule.nodes
            expected = self.logs[:, None] + np.outer(self.rates, stride * rule.nodes)
            with np.errstate(all="ignore"):  # A step that is too long can overflow.
                excess = self._excess(points, expected, rule.derivative / stride)
                logs = expected + np.log(1 + excess)
                last_terms = np.abs(excess @ rule.last_coefficients).sum(axis=1)
                error = float(np.max(last_terms / np.abs(1 + excess).min(axis=1)))
            if not (math.isfinite(error) and np.isfinite(logs).all()):
                self.length = length * MOST_SHRINKING
                continue
            growth = 0.9 * (TOLERANCE / max(error, 1e-300)) ** (1 / NODES)
            self.length = length * min(max(growth, MOST_SHRINKING), MOST_GROWTH)
            if error <= TOLERANCE:
                slopes = excess @ rule.derivative[-1] / stride
                self.rates = self.rates + slopes / (1 + excess[:, -1])
                self.position, self.logs = points[-1], logs[:, -1]
                return WalkStep(points, length * rule.weights, logs)
        raise NoSolutionError("its differential equations took too many steps")

    def _excess(self, points: Numbers, expected: Numbers, derivative: Numbers) -> Numbers:
        """The u for which y = exp(expected) (1 + u) solves the system at the points."""
        mass, drift = self.system(points)
        sizes = np.ones(mass.shape, expected.dtype)  # Of each unknown over that of its equation.
        sizes[2, :-1] = np.exp(expected[1:] - expected[:-1])
        sizes[0, 1:] = 1 / sizes[2, :-1]
        rates = np.stack([np.roll(self.rates, 1), self.rates, np.roll(self.rates, -1)])
        shortfall = sizes * (drift - mass * rates[:, :, None])
        blocks = (sizes * mass)[..., None] * derivative
        blocks[..., range(NODES), range(NODES)] -= shortfall
        return _solve_block_tridiagonal(blocks, shortfall.sum(axis=0))


def _solve_block_tridiagonal(blocks: Numbers, right: Numbers) -> Numbers:
    """Gaussian elimination, a block at a time."""
    below, pivots, above = blocks
    rows = np.concatenate([above, right[:, :, None]], axis=2)
    for k in range(len(rows)):
        if k:
            update = below[k] @ rows[k - 1]
            pivots[k] -= update[:, :-1]
            rows[k, :, -1] -= update[:, -1]
        rows[k] = np.linalg.solve(pivots[k], rows[k])
    solution = rows[:, :, -1]
    for k in reversed(range(len(rows) - 1)):
        solution[k] -= rows[k, :, :-1] @ solution[k + 1]
    return solution


class _Rule(NamedTuple):
    """For a polynomial on [0, 1] that is 0 at 0, and is given by its values at the `nodes`."""

    nodes: Numbers
    weights: Numbers
    derivative: Numbers
    last_coefficients: Numbers  # Of its two highest Chebyshev polynomials.


@cache
def _radau_rule() -> _Rule:
    """From the recurrence of Legendre's polynomials, with a node fixed at the end (Golub 1973)."""
    k = np.arange(1, NODES)
    recurrence = np.diag(k / np.sqrt(4 * k * k - 1), -1)
    recurrence[-1, -1] = NODES / (2 * NODES - 1)
    roots, vectors = np.linalg.eigh(recurrence)
    points = np.concatenate([[-1], roots[:-1], [1]])
    # The derivative of the barycentric formula (Berrut and Trefethen 2004, section 9.3).
    gaps = np.subtract.outer(points, points) + np.eye(NODES + 1)
    products = gaps.prod(axis=1)
    derivative = 2 * np.divide.outer(products, products) / gaps
    derivative -= np.diag(derivative.sum(axis=1))
    coefficients = np.linalg.inv(np.cos(np.outer(np.arccos(points), range(NODES + 1))))
    return _Rule((points[1:] + 1) / 2, vectors[0] ** 2, derivative[1:, 1:], coefficients[-2:, 1:].T)
