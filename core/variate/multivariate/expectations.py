"""The mean and standard deviation that theory gives for what a sampler emits."""

import math
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.multivariate.law import Law
from variate.multivariate.moments import invwishart_stats, wishart_stats
from variate.multivariate.sampling import Emit

Moment = Array | float | None
MeanAndVariance = tuple[Moment, Moment]


class Expected(NamedTuple):
    """Each has the shape of one draw, or is None if it does not exist or has no closed form."""

    mean: Moment = None
    deviation: Moment = None


def expected(law: Law, emit: Emit) -> Expected:
    if emit not in ("matrix", "trace"):
        return _logdet(law) if emit == "logdet" else Expected()
    # Variances are worked out in units near 1, where they neither overflow nor underflow.
    sizes = np.sqrt(np.maximum(law.scale.matrix.diagonal(), law.shift.diagonal()))
    sizes[sizes == 0] = sizes.max() or 1
    units = np.outer(sizes, sizes) if emit == "matrix" else sizes.max() ** 2
    with np.errstate(all="ignore"):
        mean, variance = (_entries if emit == "matrix" else _trace)(
            law, law.scale.matrix / units, law.shift / units
        )
        return Expected(
            None if mean is None else units * mean,
            None if variance is None else units * np.sqrt(variance),
        )


def _entries(law: Law, scale: Array, shift: Array) -> MeanAndVariance:
    if law.inverse:
        stats = invwishart_stats(law.df, scale)
        return stats.mean, stats.variance
    # Isserlis' theorem, for each term of a sum of outer products of normal vectors.
    weighted = law.df * scale + 2 * shift
    crossed = np.outer(scale.diagonal(), weighted.diagonal())
    return law.df * scale + shift, scale * weighted + (crossed + crossed.T) / 2


def _trace(law: Law, scale: Array, shift: Array) -> MeanAndVariance:
    if not law.inverse:
        return np.trace(law.df * scale + shift), 2 * np.sum(scale * (law.df * scale + 2 * shift))
    excess = law.df - law.scale.dim - 1
    if excess <= 0:
        return None, None
    mean = scale / excess
    variance = 2 * (np.trace(mean) ** 2 + excess * np.sum(mean**2)) / (excess + 1) / (excess - 2)
    return np.trace(mean), variance if excess > 2 else None


def _logdet(law: Law) -> Expected:
    dim = law.scale.dim
    if law.noncentrality or law.scale.rank < dim or law.df <= dim - 1:
        return Expected()
    stats = (invwishart_stats if law.inverse else wishart_stats)(law.df, law.scale)
    variance = sum(_trigamma((law.df - j) / 2) for j in range(dim))
    return Expected(stats.expected_logdet, math.sqrt(variance))


def _trigamma(a: float) -> float:
    """To 11 digits: 20 steps of the recurrence, then the asymptotic series (DLMF 5.15.8)."""
    r = 1 / (a + 20)
    return sum(1 / (a + k) / (a + k) for k in range(20)) + r + r**2 / 2 + r**3 / 6 - r**5 / 30
