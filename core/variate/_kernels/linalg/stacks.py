"""Passes over each matrix of a stack. A complex one comes as its view in doubles."""

from variate._kernels.libm import bits_of, double_of, fabs, fma, sqrt
from variate._kernels.linalg.shapes import parts_of, require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def mirror(stack: Array) -> None:
    """Make each matrix symmetric or Hermitian, from its lower triangle.

    It goes in strips of rows that stay in the cache.
    """
    dim, parts = stack.shape[1], parts_of(stack.shape[1], stack.shape[2])
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for start in range(0, dim, 32):
                stop = min(start + 32, dim)
                for j in range(stop):
                    if parts == 1:
                        for i in range(max(start, j + 1), stop):
                            stack[draw, j, i] = stack[draw, i, j]
                    else:
                        stack[draw, j, 2 * j + 1] = 0.0
                        for i in range(max(start, j + 1), stop):
                            stack[draw, j, 2 * i] = stack[draw, i, 2 * j]
                            stack[draw, j, 2 * i + 1] = 0.0 - stack[draw, i, 2 * j + 1]


def flip_triangles(stack: Array) -> None:
    """Reflect each lower triangle in the diagonal that rises from its bottom left corner."""
    dim, parts = stack.shape[1], parts_of(stack.shape[1], stack.shape[2])
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for part in range(parts):
                for i in range(dim):
                    there = parts * (dim - 1 - i) + part
                    for j in range(min(i + 1, dim - 1 - i)):
                        held = stack[draw, i, parts * j + part]
                        stack[draw, i, parts * j + part] = stack[draw, dim - 1 - j, there]
                        stack[draw, dim - 1 - j, there] = held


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
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for i in range(stack.shape[1]):
                used = stack.shape[2]
                while used > 1 and stack[draw, i, used - 1] == 0:  # As half of a factor is.
                    used -= 1
                largest, squares = _largest_in_row(stack, draw, i, used), 0.0
                for j in range(used):
                    stack[draw, i, j] /= largest
                for j in range(used):
                    squares += stack[draw, i, j] * stack[draw, i, j]
                shrink = 1 / sqrt(max(squares, 1.0))
                for j in range(used):
                    stack[draw, i, j] *= shrink


def as_correlations(stack: Array, sign: float) -> None:
    """Finish the lower triangle of each product of unit rows. A `sign` of -1 negates the entries.

    Rounding can pass 1 in the last place, on the diagonal and off it.
    """
    dim, parts = stack.shape[1], parts_of(stack.shape[1], stack.shape[2])
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for i in range(dim):
                for j in range(parts * i):
                    entry = sign * stack[draw, i, j] + 0.0  # The sum turns -0 into 0.
                    entry = 1.0 if entry > 1 else entry
                    stack[draw, i, j] = -1.0 if entry < -1 else entry
                stack[draw, i, parts * i] = 1.0


def row_lengths(stack: Array, out: Array) -> None:
    """The length of every row, even where its squares would overflow or underflow."""
    require_shapes(stack.shape[0] == out.shape[0] and stack.shape[1] == out.shape[1])
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for i in range(stack.shape[1]):
                unit, squares = 1.0, 0.0
                for j in range(stack.shape[2]):
                    squares += stack[draw, i, j] * stack[draw, i, j]
                if not 1e-280 < squares < 1e280:
                    unit, squares = _largest_in_row(stack, draw, i, stack.shape[2]), 0.0
                    for j in range(stack.shape[2]):
                        squares += (stack[draw, i, j] / unit) * (stack[draw, i, j] / unit)
                out[draw, i] = unit * sqrt(squares)


def _largest_in_row(stack: Array, draw: int, i: int, count: int) -> float:
    """In size, of its first `count` entries. It is never 0, so that it can be a divisor."""
    bits = bits_of(5e-324)  # Sizes are ordered as their bits are, and those compare in lanes.
    for j in range(count):
        bits = max(bits, bits_of(fabs(stack[draw, i, j])))
    return double_of(bits)
