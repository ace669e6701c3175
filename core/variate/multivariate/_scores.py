"""Normal scores: what a variate of a known law would be if that law were the standard normal."""

from typing import Any

import numpy as np

import variate
from variate._kernels.linalg.scoring import to_normal_scores
from variate._support.arrays import Array


def t_scores(normal: Array, chi_square: Array, df: Any) -> Array:
    """Of normal / √chi_square. The two may share any factor, once squared for the second."""
    return np.copysign(_quantiles(_f_tail(normal**2, chi_square, 1.0, df) / 2), normal)


def f_scores(top: Array, bottom: Array, df1: Any, df2: Any) -> Array:
    """Of the ratio of two chi-squares, which may share any factor."""
    upper = top * df2 > bottom * df1  # Each side takes the tail that keeps its digits.
    pairs: Any = ((top, bottom), (bottom, top), (df1, df2), (df2, df1))
    scores = _quantiles(_f_tail(*[np.where(upper, one, other) for one, other in pairs]))
    return np.where(upper, -scores, scores)


def chi_square_scores(values: Array, df: Any) -> Array:
    lower, upper = variate.ncx2.cdf(values, df, 0.0), variate.ncx2.sf(values, df, 0.0)
    return np.asarray(np.copysign(_quantiles(np.minimum(lower, upper)), lower - upper))


def sums_after(squares: Array) -> Array:
    """For each entry, the sum of those that follow it along the last axis."""
    sums = np.zeros_like(squares)
    sums[..., :-1] = squares[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return np.asarray(sums)


def _f_tail(top: Array, bottom: Array, df1: Any, df2: Any) -> Array:
    """The chance of a larger ratio. NaN stays NaN."""
    ratio = top / bottom * np.divide(df2, df1)
    tail = variate.ncf.sf(np.where(np.isnan(ratio), 1.0, ratio), df1, df2, 0.0)
    return np.where(np.isnan(ratio), np.nan, tail)


def _quantiles(probabilities: Array) -> Array:
    scores = np.nan_to_num(probabilities).flatten()
    to_normal_scores(scores)
    return np.where(np.isnan(probabilities), np.nan, scores.reshape(probabilities.shape))
