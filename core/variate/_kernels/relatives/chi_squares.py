"""Chi-squares whose df change from one to the next, and the mean of a chi-square's logarithm."""

from variate._kernels.libm import log
from variate._kernels.random.variates import Bits, log_chi_square
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# B(2k) / 2k, the coefficients of the asymptotic series of the digamma function (DLMF 5.11.2).
DIGAMMA_SERIES = [1 / 12.0, -1 / 120.0, 1 / 252.0, -1 / 240.0, 1 / 132.0, -691 / 32760.0, 1 / 12.0]


def to_log_chi_squares(bits: Bits, dfs: Array) -> None:
    """Replace each df by the logarithm of a chi-square with that many degrees of freedom."""
    with cython.nogil:
        for i in range(dfs.shape[0]):
            dfs[i] = log_chi_square(bits, dfs[i])


def mean_log_chi_square(df: float) -> float:
    """E log(chi-square / df), which is ψ(a) - log a at a = df/2."""
    a, steps, recurrence = df / 2, 0, 0.0
    while a + steps < 12:  # From there, the series has all the digits of a double.
        recurrence += 1 / (a + steps)
        steps += 1
    shifted, series = a + steps, 0.0
    for k in range(6, -1, -1):
        series = (series + DIGAMMA_SERIES[k]) / shifted / shifted
    return log(shifted / a) - recurrence - 0.5 / shifted - series
