"""One triangular matrix of any size, real or complex: plain loops when small, BLAS when large."""

import numpy as np

from variate._kernels.linalg import dense
from variate._support.arrays import Array, Indices
from variate._support.blas import single_threaded
from variate._support.hermitian import complex_factors, is_complex, real_form

LOOPS_DIM = 64  # Up to here, plain loops are about as fast as LAPACK.


def cholesky(matrix: Array) -> Array | None:
    """The lower triangular L with L L' = matrix, or None if there is none."""
    if is_complex(matrix):
        form = cholesky(real_form(matrix))
        return None if form is None else complex_factors(form)
    if len(matrix) <= LOOPS_DIM:
        low = np.empty(matrix.shape)
        return low if dense.cholesky_into(np.ascontiguousarray(matrix), low) else None
    try:
        with single_threaded():
            return np.asarray(np.linalg.cholesky(matrix))
    except np.linalg.LinAlgError:
        return None


def invert_lower(low: Array) -> Array:
    """The inverse of a lower triangular matrix, by halves."""
    if is_complex(low):
        return complex_factors(invert_lower(real_form(low)))
    dim, half = len(low), len(low) // 2
    out = np.eye(dim)
    if dim <= LOOPS_DIM:
        dense.divide_in_place(np.ascontiguousarray(low), out)
        return out
    with single_threaded():
        top, bottom = invert_lower(low[:half, :half]), invert_lower(low[half:, half:])
        out[:half, :half], out[half:, half:] = top, bottom
        out[half:, :half] = -bottom @ (low[half:, :half] @ top)
    return out


def gram(factor: Array) -> Array:
    """factor factor', symmetric to the bit because NumPy computes one triangle of it."""
    if is_complex(factor):
        with single_threaded():
            half = factor @ factor.conj().T / 2
        return np.asarray(half + half.conj().T)
    if len(factor) <= LOOPS_DIM:
        return factor @ factor.T
    with single_threaded():
        return factor @ factor.T


def packed_positions(dim: int) -> Indices:
    """Where each entry of a symmetric matrix stands in its lower triangle, listed row by row."""
    rows, columns = np.indices((dim, dim), sparse=True)
    high = np.maximum(rows, columns)
    return np.asarray(high * (high + 1) // 2 + np.minimum(rows, columns))
