"""The leading rows of a Bartlett factor, for a diagonal noncentrality.

The noncentral Wishart is a composition of steps that each add noise to one variable (Ahdida and
Alfonsi 2013): normals to its row of the factor, and a noncentral chi-square on the diagonal. That
is exact for any real df above the number of rows less one, where a sum of outer products is not.
"""

from variate._kernels.libm import exp, log, sqrt
from variate._kernels.random.noncentral_variates import (
    log_noncentral_chi_square,
    shifted_chi_square,
)
from variate._kernels.random.variates import Bits, normal
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def _noncentral_chi(bits: Bits, df: float, ncp: float) -> tuple[float, float]:
    """The square root and the log of one noncentral chi-square."""
    if df >= 1:
        square = shifted_chi_square(bits, df, ncp)
        return sqrt(square), log(square)
    logarithm = log_noncentral_chi_square(bits, df, ncp)
    return exp(0.5 * logarithm), logarithm


def _add_variable(
    bits: Bits, df: float, fixed: int, last: int, mean: float, upper: Array, extra: Array
) -> float:
    """Extend the factor by variable `last`, and return the log of its squared pivot."""
    # The noise that earlier variables put in this one's column is drawn only now, and rotated away.
    for j in range(fixed, last):
        extra[j] = normal(bits)
    extra[last] = mean
    for j in range(last + 1):
        upper[j, last] = 0.0
    for j in range(fixed, last):
        length = sqrt(upper[j, j] * upper[j, j] + extra[j] * extra[j])
        cosine, sine = upper[j, j] / length, extra[j] / length
        upper[j, j] = length
        for i in range(j + 1, last + 1):
            entry = upper[j, i]
            upper[j, i] = cosine * entry + sine * extra[i]
            extra[i] = cosine * extra[i] - sine * entry
    for j in range(last):
        upper[j, last] += normal(bits)
    upper[last, last], log_pivot = _noncentral_chi(bits, df, extra[last] * extra[last])
    return log_pivot


def noncentral_rows(
    bits: Bits, df: float, fixed: int, means: Array, out: Array, log_determinants: Array
) -> None:
    """Fill the leading triangle of each matrix, and its log det A A'.

    The noncentrality is diag(means)². The first `fixed` variables have no noise.
    """
    size = means.shape[0]
    import numpy as np

    upper = np.diag(means)  # The factor, transposed so that rotations run along rows.
    extra = np.empty(size)
    with cython.nogil:
        for draw in range(out.shape[0]):
            log_determinants[draw] = 0.0
            for last in range(fixed, size):
                log_determinants[draw] = _add_variable(
                    bits, df - (size - 1), fixed, last, means[last], upper, extra
                )
            for i in range(size):
                for j in range(i + 1):
                    out[draw, i, j] = upper[j, i]
            for i in range(size - 1):  # Only the last pivot can have underflowed.
                log_determinants[draw] += 2 * log(upper[i, i])
