"""Bartlett's decomposition undone: from matrices back to their triangular factors."""

from variate._kernels.libm import isfinite, log, sqrt
from variate._kernels.linalg.dense import cholesky, divide_lower
from variate._kernels.linalg.screening import asymmetry
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def first_unsound(stack: Array, tolerance: float) -> int:
    """The index of the first matrix that is not finite and symmetric, or -1."""
    with cython.nogil:
        for index in range(stack.shape[0]):
            if not asymmetry(stack[index])[0] <= tolerance:
                return index
    return -1


def bartlett_factors(stack: Array, low: Array, inverse: bool, root: Array, out: Array) -> None:
    """For each X = M M', write low⁻¹ M, or M⁻¹ low if `inverse`. `root` is scratch space for M.

    Where X has no Cholesky factor, the diagonal is zero from the pivot that failed.
    """
    dim = low.shape[0]
    with cython.nogil:
        for index in range(stack.shape[0]):
            for i in range(dim):
                for j in range(i + 1):
                    below = stack[index, i, j]
                    root[i, j] = below + 0.5 * (stack[index, j, i] - below)
            cholesky(root, root, dim)
            if inverse:
                rank = dim
                while rank > 0 and root[rank - 1, rank - 1] == 0:
                    rank -= 1
                if rank < dim:
                    out[index, :, :] = 0.0
                divide_lower(root, low, out[index], rank)
            else:
                divide_lower(low, root, out[index], dim)


def deviances(factors: Array, df: float, deviance: Array, log_ratio: Array) -> None:
    """With B = A A' / df for each factor A, write tr B - p - log|B| and log|B|.

    Each pivot u of B adds u - 1 - log u, which is never negative and hardly feels the rounding of
    u when it is near 1. So nothing cancels, however large df is.
    """
    unit = 1 / sqrt(df)
    with cython.nogil:
        for index in range(factors.shape[0]):
            total, logs = 0.0, 0.0
            for i in range(factors.shape[1]):
                squares = 0.0
                for j in range(i):
                    entry = factors[index, i, j] * unit
                    squares += entry * entry
                entry = factors[index, i, i] * unit
                pivot = entry * entry
                log_pivot = log(pivot) if pivot > 1e-300 else 2 * log(entry)
                total += squares + (pivot - 1 - log_pivot)
                logs += log_pivot
            usable = isfinite(total)
            deviance[index] = total if usable else -log(0.0)
            log_ratio[index] = logs if usable else 0.0
