"""Rows of a table times a triangular factor, or divided by it, sixteen rows at a time.

The rows lie side by side in `work`, whose shape is (p, 16), so that the innermost loops vectorise.
A row's result never depends on its neighbours, or on a BLAS library.
"""

from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def correlate_rows(low: Array, centre: Array, table: Array) -> None:
    """Replace each row z by centre + low z."""
    work = _work_for(low, centre, table)
    with cython.nogil:
        for first in range(0, table.shape[0], 16):
            count = _load_rows(table, first, work)
            for i in range(low.shape[0] - 1, -1, -1):  # So that each entry outlives its last use.
                total = [0.0] * 16
                for k in range(i + 1):
                    for lane in range(16):
                        total[lane] += low[i, k] * work[k, lane]
                for lane in range(16):
                    work[i, lane] = centre[i] + total[lane]
            _store_rows(work, count, table, first)


def whiten_rows(low: Array, centre: Array, table: Array, out: Array) -> None:
    """Set each row of `out` to low⁻¹ (x - centre), for that row x of the table."""
    work = _work_for(low, centre, table)
    require_shapes(out.shape[0] == table.shape[0] and out.shape[1] == table.shape[1])
    with cython.nogil:
        for first in range(0, table.shape[0], 16):
            count = _load_rows(table, first, work)
            _whiten_work(low, centre, work)
            _store_rows(work, count, out, first)


def squared_distances(low: Array, centre: Array, table: Array, out: Array) -> None:
    """Set `out` to the squared length of each row that `whiten_rows` would give."""
    work = _work_for(low, centre, table)
    require_shapes(out.shape[0] == table.shape[0])
    with cython.nogil:
        for first in range(0, table.shape[0], 16):
            count = _load_rows(table, first, work)
            _whiten_work(low, centre, work)
            total = [0.0] * 16
            for i in range(low.shape[0]):
                for lane in range(16):
                    total[lane] += work[i, lane] * work[i, lane]
            for lane in range(count):
                out[first + lane] = total[lane]


def _whiten_work(low: Array, centre: Array, work: Array) -> None:
    for i in range(low.shape[0]):
        total = [0.0] * 16
        for k in range(i):
            for lane in range(16):
                total[lane] += low[i, k] * work[k, lane]
        for lane in range(16):
            total[lane] = (work[i, lane] - centre[i] - total[lane]) / low[i, i]
        for lane in range(16):
            work[i, lane] = total[lane]


def _work_for(low: Array, centre: Array, table: Array) -> Array:
    import numpy as np

    require_shapes(low.shape[0] == low.shape[1] == centre.shape[0] == table.shape[1])
    return np.zeros((low.shape[0], 16))


def _load_rows(table: Array, first: int, work: Array) -> int:
    """Return how many lanes were filled. The others keep old values, which nothing reads."""
    count: int = min(16, table.shape[0] - first)
    for i in range(table.shape[1]):
        for lane in range(count):
            work[i, lane] = table[first + lane, i]
    return count


def _store_rows(work: Array, count: int, table: Array, first: int) -> None:
    for i in range(table.shape[1]):
        for lane in range(count):
            table[first + lane, i] = work[i, lane]
