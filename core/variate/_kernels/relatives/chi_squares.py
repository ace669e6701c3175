"""Chi-squares whose df change from one to the next."""

from variate._kernels.random.variates import Bits, log_chi_square
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def to_log_chi_squares(bits: Bits, dfs: Array) -> None:
    """Replace each df by the logarithm of a chi-square with that many degrees of freedom."""
    with cython.nogil:
        for i in range(dfs.shape[0]):
            dfs[i] = log_chi_square(bits, dfs[i])
