"""Passes over each matrix of a stack."""

from variate._kernels.libm import fabs, fma, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def mirror(stack: Array) -> None:
    """Copy each lower triangle over the upper one, in strips of rows that stay in the cache."""
    dim = stack.shape[1]
    require_shapes(dim == stack.shape[2])
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for start in range(0, dim, 32):
                stop = min(start + 32, dim)
                for j in range(stop):
                    for i in range(max(start, j + 1), stop):
                        stack[draw, j, i] = stack[draw, i, j]


def multiply_fused(left: Array, stack: Array, out: Array) -> None:
    """Set `out` to `left` times each lower triangular matrix, with the fused sums of a BLAS."""
    dim = left.shape[0]
    require_shapes(stack.shape[0] == out.shape[0] and dim == left.shape[1])
    require_shapes(dim == stack.shape[1] == stack.shape[2] == out.shape[1] == out.shape[2])
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for j in range(dim):
                for i in range(dim):
                    total = 0.0
                    for k in range(j, dim):
                        total = fma(left[i, k], stack[draw, k, j], total)
                    out[draw, i, j] = total


def gram(stack: Array, out: Array) -> None:
    """Set the lower triangle of each matrix of `out` to that of F F', for a full F."""
    require_shapes(
        stack.shape[0] == out.shape[0] and stack.shape[1] == out.shape[1] == out.shape[2]
    )
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for i in range(stack.shape[1]):
                for j in range(i + 1):
                    total = 0.0
                    for k in range(stack.shape[2]):
                        total += stack[draw, i, k] * stack[draw, j, k]
                    out[draw, i, j] = total


def normalise_rows(stack: Array) -> None:
    """Scale every row to length 1, even where its squares would overflow or underflow."""
    dim = stack.shape[1]
    require_shapes(dim == stack.shape[2])
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for i in range(dim):
                largest = 5e-324
                for j in range(dim):
                    largest = max(largest, fabs(stack[draw, i, j]))
                squares = 0.0
                for j in range(dim):
                    stack[draw, i, j] /= largest
                    squares += stack[draw, i, j] * stack[draw, i, j]
                shrink = 1 / sqrt(max(squares, 1.0))
                for j in range(dim):
                    stack[draw, i, j] *= shrink
