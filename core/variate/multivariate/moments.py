"""Mean, mode, variances, entropy and E log det of the two laws."""

from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.multivariate.density import Density
from variate.multivariate.multigamma import expected_log_ratio
from variate.scale import ScaleLike


class Stats(NamedTuple):
    """None stands for what does not exist. `variance` is that of each entry."""

    mean: Array | None
    mode: Array | None
    variance: Array | None
    entropy: float
    expected_logdet: float


def wishart_stats(df: float, scale: ScaleLike) -> Stats:
    """The summaries of W(df, scale). Below df = p + 1 the density has no maximum."""
    density = Density(df, scale, inverse=False)
    matrix, excess = density.scale.matrix, df - (density.scale.dim + 1)
    with np.errstate(over="ignore"):
        return Stats(
            df * matrix,
            excess * matrix if excess >= 0 else None,
            _entry_variances(matrix, df, df),
            *_entropy_and_logdet(density),
        )


def invwishart_stats(df: float, scale: ScaleLike) -> Stats:
    """The summaries of IW(df, scale). The mean needs df > p + 1, and the variances df > p + 3."""
    density = Density(df, scale, inverse=True)
    matrix, dim = density.scale.matrix, density.scale.dim
    excess = df - (dim + 1)
    with np.errstate(over="ignore"):
        mean = matrix / excess if excess > 0 else None
        variance = None
        if mean is not None and excess > 2:
            weight = 1 / (excess + 1) / (excess - 2)
            variance = _entry_variances(mean, (excess + 2) * weight, excess * weight)
    return Stats(mean, matrix / (df + dim + 1), variance, *_entropy_and_logdet(density))


def _entry_variances(matrix: Array, own: float, diagonal: float) -> Array:
    """own M[i,j]² + diagonal M[i,i] M[j,j]."""
    return own * matrix**2 + diagonal * np.outer(matrix.diagonal(), matrix.diagonal())


def _entropy_and_logdet(density: Density) -> tuple[float, float]:
    # The log density is affine in the deviance and in log|X|, and E tr B = p.
    log_ratio = expected_log_ratio(density.df, density.scale.dim)
    logdet = density.logdet(log_ratio)
    return -density.combine(-log_ratio, logdet), logdet
