"""The moments of a random matrix's entries that several laws and models share."""

import numpy as np

from variate._support.arrays import Array


def entry_variances(matrix: Array, own: float, diagonal: float) -> Array:
    """own M[i,j]² + diagonal M[i,i] M[j,j], the form that every law with a scale has."""
    variances = matrix.diagonal()
    return own * np.square(matrix) + diagonal * (variances[:, None] * variances)


def inverse_wishart_moments(df: float, scale: Array) -> tuple[Array | None, Array | None]:
    """The mean and the variance of each entry, or None for what does not exist."""
    excess = df - (len(scale) + 1)
    mean = scale / excess if excess > 0 else None
    if mean is None or excess <= 2:
        return mean, None
    weight = 1 / (excess + 1) / (excess - 2)
    return mean, entry_variances(mean, (excess + 2) * weight, excess * weight)
