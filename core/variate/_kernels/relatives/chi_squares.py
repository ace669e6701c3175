"""Chi-squares for the rows of a multivariate t, and for a df that changes with each draw."""

from variate._kernels.libm import inf, sqrt
from variate._kernels.random.variates import Bits, chi, log_chi_square
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def studentise_rows(bits: Bits, df: float, table: Array) -> None:
    """Divide each row of normals by its own √(chi-square / df)."""
    root = sqrt(df)
    with cython.nogil:
        for row in range(table.shape[0]):
            divisor = chi(bits, df)
            stretch = root / divisor if divisor else inf
            for i in range(table.shape[1]):
                table[row, i] *= stretch


def to_log_chi_squares(bits: Bits, dfs: Array) -> None:
    """Replace each df by the logarithm of a chi-square with that many degrees of freedom."""
    with cython.nogil:
        for i in range(dfs.shape[0]):
            dfs[i] = log_chi_square(bits, dfs[i])
