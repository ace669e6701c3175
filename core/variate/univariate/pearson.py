"""The sample correlation."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from variate._kernels.roots.correlation import (
    correlation_tail,
    correlation_tails,
    draw_correlation,
    fisher_shift_density,
)
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._moments import ORDERS, standardised
from variate.univariate.base import Moments, Parameter, ScalarLaw, Tail

# Of the trapezoidal rule in u, in units of its spread. The density's poles lie π/2 from the real
# line, so the rule errs by about exp(-π²/STEP).
STEP = 0.15
NEGLIGIBLE_TERM = 1e-19


class SampleCorrelation(ScalarLaw):
    """The exact law of Pearson's correlation of independent pairs from a bivariate normal law.

    Parameters
    ----------
    total : array_like
        The number of pairs.
    rho : array_like
        The true correlation.

    Examples
    --------
    >>> from variate import pearson
    >>> round(pearson.sf(0.5, 20, 0), 6)
    0.012385
    >>> round(pearson(10, 0.6).mean(), 6)
    0.577574
    """

    parameters = (
        Parameter("total", 3, 1e12, whole=True, example="20"),
        Parameter("rho", -1, 1, ends="()", example="0.4"),
    )
    total: float
    rho: float
    _bounds = (-1.0, 1.0)
    _least_task = 1024
    _variates = draw_correlation

    def __init__(self, total: ArrayLike, rho: ArrayLike) -> None:
        super().__init__(total, rho)

    def _tail(self, x: float) -> Tail:
        return x >= self.rho, *correlation_tail(x, self.total, self.rho)

    def _guess(self, score: float) -> float:
        """By Fisher's transformation, with a bias and a variance that suit few pairs too."""
        centre = math.atanh(self.rho) + self.rho / (2 * (self.total - 1))
        return math.tanh(centre + score / math.sqrt(self.total - 2.5))

    def _moments(self) -> Moments:
        """By the trapezoidal rule in u = atanh r - atanh ρ."""
        total, rho = self.total, self.rho
        if not rho:
            return 0.0, 1 / (total - 1), 0.0, -6 / (total + 1)
        step = STEP / math.sqrt(total - 2)
        terms = [*self._moment_terms(step), *self._moment_terms(-step)]
        mean, variance, *shape = standardised(
            [step * math.fsum(k) for k in zip(*terms, strict=True)]
        )
        unit = (1 - rho) * (1 + rho)
        return rho + unit * mean, unit * unit * variance, *shape

    def _moment_terms(self, step: float) -> Iterator[list[float]]:
        """On one side of 0, the density of u times each power of (r - ρ)/(1 - ρ²)."""
        largest = [0.0 for _ in ORDERS]
        for node in count(1):
            u = node * step
            swell = math.expm1(2 * u)
            deviation = swell / ((1 + self.rho) * math.exp(2 * u) + (1 - self.rho))
            density = fisher_shift_density(u, self.total, self.rho)
            terms = [density * deviation**k for k in ORDERS]
            largest = list(map(max, largest, map(abs, terms)))
            if all(abs(a) < NEGLIGIBLE_TERM * b for a, b in zip(terms, largest, strict=True)):
                return
            yield terms

    def _tails(self, columns: list[Array]) -> Sequence[Any]:
        import numpy as np

        x, total, rho = columns
        log_tails, log_densities = np.empty((2, len(x)))
        correlation_tails(x, total, rho, log_tails, log_densities)
        return x >= rho, log_tails, log_densities


pearson = Unfrozen("pearson", SampleCorrelation)
