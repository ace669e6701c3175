"""Probabilities to normal scores, in bulk."""

from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arrays import Array


def to_normal_scores(values: Array) -> None:
    """Replace each probability by its standard normal quantile, kept finite at 0 and 1."""
    for index in range(values.shape[0]):
        values[index] = normal_quantile(min(max(values[index], 2.0**-53), 1 - 2.0**-53))
