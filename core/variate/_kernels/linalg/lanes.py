"""Small lower triangular matrices, sixteen at a time.

In `work`, entry [i, j] of the matrix in a lane is at `[entry_at(i, j), lane]`. So each innermost
loop runs over the lanes, and the C compiler turns it into vector instructions. A lane's result
never depends on the other lanes. The products run from the last row up, in place, and so replace
an entry only after its last use. Another order of their sums would change the last bits of a
seed's draws.
"""

from typing import Final

from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

MATRIX_LANES: Final = 16  # Cython needs the literal for a list's length or a range's step.


def entry_at(i: int, j: int) -> int:
    return ((i * (i + 1)) >> 1) + j


def new_lanes(dim: int) -> Array:
    """Room for real matrices of this size."""
    return room_for_lanes(entry_at(dim, 0))


def room_for_lanes(rows: int) -> Array:
    """It starts on a cache line, so that no vector straddles two."""
    import numpy as np

    size, start = rows * MATRIX_LANES, 0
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


def multiply_lanes(low: Array, work: Array) -> None:
    """Replace each A by low A."""
    for i in range(low.shape[0] - 1, -1, -1):
        for j in range(i + 1):
            total = [0.0] * 16
            for k in range(i, j - 1, -1):
                for lane in range(MATRIX_LANES):
                    total[lane] += low[i, k] * work[entry_at(k, j), lane]
            for lane in range(MATRIX_LANES):
                work[entry_at(i, j), lane] = total[lane]


def divide_lanes(low: Array, work: Array) -> None:
    """Replace each A by the F that solves F A = low."""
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


def square_lanes(dim: int, work: Array) -> None:
    """Replace each F by F F'."""
    for i in range(dim - 1, -1, -1):
        for j in range(i, -1, -1):
            total = [0.0] * 16
            for k in range(j + 1):
                for lane in range(MATRIX_LANES):
                    total[lane] += work[entry_at(i, k), lane] * work[entry_at(j, k), lane]
            for lane in range(MATRIX_LANES):
                work[entry_at(i, j), lane] = total[lane]
