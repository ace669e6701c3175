"""The moments of a random matrix's entries that several laws and models share."""

import numpy as np

from variate._support.arrays import Array
from variate._support.hermitian import squared_sizes


def entry_variances(matrix: Array, own: float, diagonal: float) -> Array:
    """own |M[i,j]|² + diagonal M[i,i] M[j,j], the form that every law with a scale has."""
    variances = matrix.diagonal().real
    products = diagonal * (variances[:, None] * variances)
    return own * squared_sizes(matrix) + products if own else products


def divergent_mean(dim: int) -> Array:
    """That of a matrix with too heavy a tail. Off the diagonal it is inf - inf."""
    return np.where(np.eye(dim, dtype=bool), np.inf, np.nan)


def divergent_variance(mean: Array) -> Array:
    return np.where(np.isnan(mean), np.nan, np.inf)


def inverse_wishart_excess(df: float, dim: int, parts: int = 1) -> float:
    """What the scale is divided by to give the mean. The variances need it above 2 / parts."""
    return df - (dim + 1) if parts == 1 else df - dim


def inverse_wishart_moments(df: float, scale: Array) -> tuple[Array, Array]:
    """The mean and the variance of each entry (von Rosen 1988; Maiwald and Kraus 2000)."""
    parts = 2 if np.iscomplexobj(scale) else 1
    excess = inverse_wishart_excess(df, len(scale), parts)
    mean = scale / excess if excess > 0 else divergent_mean(len(scale))
    if excess <= 2 / parts:
        return mean, divergent_variance(mean)
    weight = 1 / (excess + 1) / (excess - 2 / parts)
    own = excess + 2 if parts == 1 else 1
    return mean, entry_variances(mean, own * weight, excess * weight)
