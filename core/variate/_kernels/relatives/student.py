"""Rows of the standard multivariate t law."""

from variate._kernels.libm import inf, sqrt
from variate._kernels.random.variates import Bits, chi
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
