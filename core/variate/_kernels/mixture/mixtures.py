"""The Poisson mixture behind every noncentral law, as a sum of positive terms.

With weights w(j) = μ^j exp(-μ)/j! and p = a + j, a tail is the sum of w(j) I(p) or of
w(j) (1 - I(p)). The density of log(x/(1 - x)) is the sum of w(j) d(p) p.
"""

from typing import NamedTuple

from variate._kernels.layout import Chunk, struct
from variate._kernels.mixture.terms import Betas
from variate._kernels.special.pairs import Pair, add, divide


@struct
class Sums(NamedTuple):
    """A tail and a density, and the exponent of e that multiplies both."""

    tail: float
    density: float
    exponent: float


@struct
class SumColumns(Chunk):
    tail: list[float]
    density: list[float]
    exponent: list[float]


@struct
class Mixtures(Chunk):
    """A family gives a, μ, and all of `betas` but p. The wanted tail is not far above one half."""

    a: list[float]
    mu: list[float]
    mu_low: list[float]
    betas: Betas


def set_mixture(mixtures: Mixtures, i: int, a: float, b: float, mu: Pair, upper: bool) -> None:
    mixtures.a[i], mixtures.mu[i], mixtures.mu_low[i] = a, mu.high, mu.low
    mixtures.betas.b[i], mixtures.betas.upper[i] = b, upper


def set_odds(mixtures: Mixtures, i: int, top: Pair, bottom: float) -> None:
    """x/y = top/bottom. Each is found by division, so that neither comes from a subtraction."""
    total = add(top, Pair(bottom, 0.0))
    set_argument(mixtures, i, divide(top, total), divide(Pair(bottom, 0.0), total))


def set_argument(mixtures: Mixtures, i: int, x: Pair, y: Pair) -> None:
    mixtures.betas.x[i], mixtures.betas.x_low[i] = x.high, x.low
    mixtures.betas.y[i], mixtures.betas.y_low[i] = y.high, y.low


def sums_at(columns: SumColumns, i: int) -> Sums:
    return Sums(columns.tail[i], columns.density[i], columns.exponent[i])


def store_sums(columns: SumColumns, i: int, sums: Sums) -> None:
    columns.tail[i], columns.density[i] = sums.tail, sums.density
    columns.exponent[i] = sums.exponent
