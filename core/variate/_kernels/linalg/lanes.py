"""Small lower triangular matrices, sixteen at a time.

In `work`, entry [i, j] of the matrix in a lane is at `[entry_at(i, j), lane]`. So each innermost
loop runs over the lanes, and the C compiler turns it into vector instructions. A lane's result
never depends on the other lanes. The products run from the last row up, in place, and so replace
an entry only after its last use. Seeds fix the order of their sums.
"""

from typing import Final

from variate._kernels.libm import fabs, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

MATRIX_LANES: Final = 16  # Cython needs the literal for a list's length or a range's step.

AS_FACTOR: Final = 0
AS_MATRIX: Final = 1
AS_CORRELATION: Final = 2

# What a factor F can be written as: itself, F F', or the correlation matrix of that.
FORMS = {"cholesky": AS_FACTOR, "matrix": AS_MATRIX, "correlation": AS_CORRELATION}


def entry_at(i: int, j: int) -> int:
    return ((i * (i + 1)) >> 1) + j


def new_lanes(dim: int) -> Array:
    """Room for the matrices. It starts on a cache line, so that no vector straddles two."""
    import numpy as np

    size, start = entry_at(dim, 0) * MATRIX_LANES, 0
    room = np.zeros(size + 8)
    if cython.compiled:
        view = room
        start = -cython.cast(cython.size_t, cython.address(view[0])) % 64 // 8
    return room[start : start + size].reshape(-1, MATRIX_LANES)


def load_lanes(stack: Array, first: int, work: Array) -> None:
    """Take the lower triangles from `first` on. Lanes past the end repeat the last matrix."""
    for i in range(stack.shape[1]):
        for lane in range(MATRIX_LANES):
            source = min(first + lane, stack.shape[0] - 1)
            for j in range(i + 1):
                work[entry_at(i, j), lane] = stack[source, i, j]


def store_lanes(work: Array, symmetric: bool, stack: Array, first: int) -> None:
    """Write the matrices from `first` on. Above the diagonal go their mirror images, or zeros."""
    dim = stack.shape[1]
    for lane in range(min(MATRIX_LANES, stack.shape[0] - first)):
        for i in range(dim):
            for j in range(i + 1):
                value = work[entry_at(i, j), lane]
                stack[first + lane, j, i] = value if symmetric else 0.0
                stack[first + lane, i, j] = value


def multiply_lanes(low: Array, inverse: bool, work: Array) -> None:
    """Replace each A by low A, or by low A⁻¹ if `inverse`."""
    if inverse:
        _divide_lanes(low, work)
        return
    for i in range(low.shape[0] - 1, -1, -1):
        for j in range(i + 1):
            total = [0.0] * 16
            for k in range(i, j - 1, -1):
                for lane in range(MATRIX_LANES):
                    total[lane] += low[i, k] * work[entry_at(k, j), lane]
            for lane in range(MATRIX_LANES):
                work[entry_at(i, j), lane] = total[lane]


def _divide_lanes(low: Array, work: Array) -> None:
    """Solve F A = low by substitution."""
    for i in range(low.shape[0]):
        for lane in range(MATRIX_LANES):
            work[entry_at(i, i), lane] = 1 / work[entry_at(i, i), lane]
    for i in range(low.shape[0] - 1, -1, -1):
        for j in range(i, -1, -1):
            total = [0.0] * 16
            for k in range(i, j, -1):
                for lane in range(MATRIX_LANES):
                    total[lane] += work[entry_at(i, k), lane] * work[entry_at(k, j), lane]
            for lane in range(MATRIX_LANES):
                total[lane] = (low[i, j] - total[lane]) * work[entry_at(j, j), lane]
            for lane in range(MATRIX_LANES):
                work[entry_at(i, j), lane] = total[lane]


def _square_lanes(dim: int, work: Array) -> None:
    """Replace each F by F F'."""
    for i in range(dim - 1, -1, -1):
        for j in range(i, -1, -1):
            total = [0.0] * 16
            for k in range(j + 1):
                for lane in range(MATRIX_LANES):
                    total[lane] += work[entry_at(i, k), lane] * work[entry_at(j, k), lane]
            for lane in range(MATRIX_LANES):
                work[entry_at(i, j), lane] = total[lane]


def _normalise_lanes(dim: int, work: Array) -> None:
    """Scale every row to length 1, even where its squares would overflow or underflow."""
    for i in range(dim):
        largest, squares = [5e-324] * 16, [0.0] * 16
        for entry in range(entry_at(i, 0), entry_at(i + 1, 0)):
            for lane in range(MATRIX_LANES):
                largest[lane] = max(largest[lane], fabs(work[entry, lane]))
        for entry in range(entry_at(i, 0), entry_at(i + 1, 0)):
            for lane in range(MATRIX_LANES):
                work[entry, lane] /= largest[lane]
                squares[lane] += work[entry, lane] * work[entry, lane]
        shrink = [0.0] * 16
        for lane in range(MATRIX_LANES):
            shrink[lane] = 1 / sqrt(max(squares[lane], 1.0))
        for entry in range(entry_at(i, 0), entry_at(i + 1, 0)):
            for lane in range(MATRIX_LANES):
                work[entry, lane] *= shrink[lane]


def finish_lanes(work: Array, form: int, out: Array, first: int) -> None:
    """Write each factor, in one of the `FORMS`, to `out` from `first` on."""
    dim = out.shape[1]
    if form == AS_CORRELATION:
        _normalise_lanes(dim, work)
    if form != AS_FACTOR:
        _square_lanes(dim, work)
    if form == AS_CORRELATION:  # Rounding can miss 1, or pass it, in the last place.
        for i in range(dim):
            for entry in range(entry_at(i, 0), entry_at(i, i)):
                for lane in range(MATRIX_LANES):
                    work[entry, lane] = max(min(work[entry, lane], 1.0), -1.0)
            for lane in range(MATRIX_LANES):
                work[entry_at(i, i), lane] = 1.0
    store_lanes(work, form != AS_FACTOR, out, first)


def multiply_each(low: Array, inverse: bool, stack: Array) -> None:
    """Replace each A of a stack by low A, or by low A⁻¹ if `inverse`."""
    require_shapes(low.shape[0] == low.shape[1] == stack.shape[1] == stack.shape[2])
    work = new_lanes(low.shape[0])
    with cython.nogil:
        for first in range(0, stack.shape[0], 16):
            load_lanes(stack, first, work)
            multiply_lanes(low, inverse, work)
            store_lanes(work, False, stack, first)


def finish_each(stack: Array, form: int, out: Array) -> None:
    """Write each factor of a stack in one of the `FORMS`. `out` may be the stack."""
    require_shapes(stack.shape[0] == out.shape[0])
    require_shapes(stack.shape[1] == stack.shape[2] == out.shape[1] == out.shape[2])
    work = new_lanes(stack.shape[1])
    with cython.nogil:
        for first in range(0, stack.shape[0], 16):
            load_lanes(stack, first, work)
            finish_lanes(work, form, out, first)
