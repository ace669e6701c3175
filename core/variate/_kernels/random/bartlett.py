"""The Bartlett step: lower triangular A with A[i, i]² ~ chi2(dfs[i]) and standard normals below.

With dfs = df, df - 1, ..., df - p + 1, A A' is Wishart(df, I) (Bartlett 1933).
With the same dfs in rising order A'A is, so that A⁻¹ is the factor of an inverse Wishart.
The diagonal has bits of its own, so that determinants can be drawn without the normals.
"""

from variate._kernels.random.variates import Bits, chi, fill_below_diagonal, log_chi_square
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def bartlett(
    diagonal_bits: Bits, normal_bits: Bits, dfs: Array, first_row: int, stack: Array
) -> None:
    """Fill a stack of zero matrices from `first_row` down, in one column for each of `dfs`."""
    with cython.nogil:
        fill_below_diagonal(normal_bits, first_row, dfs.shape[0], stack)
        for draw in range(stack.shape[0]):
            for i in range(first_row, dfs.shape[0]):
                stack[draw, i, i] = chi(diagonal_bits, dfs[i])


def log_determinants(diagonal_bits: Bits, dfs: Array, out: Array) -> None:
    """log det A A' for the matrices of `bartlett`, exact even where A[i, i] underflows."""
    with cython.nogil:
        for draw in range(out.shape[0]):
            total = 0.0
            for i in range(dfs.shape[0]):
                total += log_chi_square(diagonal_bits, dfs[i])
            out[draw] = total
