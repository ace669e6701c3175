"""Each lower triangular matrix of one stack, multiplied or divided by its partner in another."""

from variate._kernels.linalg.lanes import (
    MATRIX_LANES,
    entry_at,
    load_lanes,
    new_lanes,
    store_lanes,
)
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def combine_pairs(partners: Array, divide: bool, stack: Array) -> None:
    """Replace each A by P A, or by P⁻¹ A if `divide`. Zero pivots give inf or NaN."""
    dim = stack.shape[1]
    require_shapes(partners.shape[0] == stack.shape[0])
    require_shapes(dim == stack.shape[2] == partners.shape[1] == partners.shape[2])
    left, work = new_lanes(dim), new_lanes(dim)
    with cython.nogil:
        for first in range(0, stack.shape[0], 16):
            load_lanes(partners, first, left)
            load_lanes(stack, first, work)
            for j in range(dim):
                # A quotient needs the new entries above it in its column, and a product the old.
                for step in range(dim - j):
                    _combine_entry(left, divide, j + step if divide else dim - 1 - step, j, work)
            store_lanes(work, False, stack, first)


def _combine_entry(left: Array, divide: bool, i: int, j: int, work: Array) -> None:
    total, entry, pivot = [0.0] * 16, entry_at(i, j), entry_at(i, i)
    for k in range(j, i):
        for lane in range(MATRIX_LANES):
            total[lane] += left[entry_at(i, k), lane] * work[entry_at(k, j), lane]
    if divide:
        for lane in range(MATRIX_LANES):
            total[lane] = (work[entry, lane] - total[lane]) / left[pivot, lane]
    else:
        for lane in range(MATRIX_LANES):
            total[lane] += left[pivot, lane] * work[entry, lane]
    for lane in range(MATRIX_LANES):
        work[entry, lane] = total[lane]
