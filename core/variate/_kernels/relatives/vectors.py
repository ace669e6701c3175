"""Rows of a table times a triangular factor, or divided by it, many rows at a time.

Variable i of the row in a lane is at `work[i * TABLE_LANES + lane]`, so that the innermost loops
vectorise. A row's result never depends on its neighbours, or on a BLAS library.
"""

from typing import Final

from variate._kernels.libm import inf, isinf, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.random.bulk import normals_into
from variate._kernels.random.variates import Bits, chi
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

TABLE_LANES: Final = 32  # Eight AVX2 registers of sums, which hides the wait for each addition.


def draw_rows(bits: Bits, df: float, low: Array, centre: Array, out: Array) -> None:
    """Fill `out` with rows centre + low z / √(chi-square / df). An infinite df gives normal rows.

    Whole groups of rows are always drawn, so the first rows do not depend on how many are wanted.
    """
    work, dim = _work_for(low, centre, out), low.shape[0]
    stretch = [1.0] * 32
    with cython.nogil:
        for first in range(0, out.shape[0], 32):
            normals_into(bits, work, 0, dim * TABLE_LANES)
            for lane in range(0 if isinf(df) else TABLE_LANES):
                divisor = chi(bits, df)
                stretch[lane] = sqrt(df) / divisor if divisor else inf
            for i in range(dim - 1, -1, -1):  # So that each entry outlives its last use.
                total = [0.0] * 32
                _add_weighted(low, i, i + 1, work, total)
                for lane in range(TABLE_LANES):
                    work[i * TABLE_LANES + lane] = centre[i] + total[lane] * stretch[lane]
            _store_rows(work, out, first)


def whiten_rows(low: Array, centre: Array, table: Array, out: Array, distances: Array) -> None:
    """For each row x, write z = low⁻¹ (x - centre) to `out`, and z'z to `distances`.

    An `out` without rows is skipped.
    """
    work, count = _work_for(low, centre, table), table.shape[0]
    require_shapes(distances.shape[0] == count and out.shape[1] == table.shape[1])
    require_shapes(out.shape[0] in (0, count))
    with cython.nogil:
        for first in range(0, count, 32):
            filled = min(TABLE_LANES, count - first)  # Nothing reads the other lanes' results.
            for i in range(low.shape[0]):
                for lane in range(filled):
                    work[i * TABLE_LANES + lane] = table[first + lane, i]
            squares = [0.0] * 32
            for i in range(low.shape[0]):
                total, shift, weight = [0.0] * 32, centre[i], 1 / low[i, i]
                _add_weighted(low, i, i, work, total)
                for lane in range(TABLE_LANES):
                    z = (work[i * TABLE_LANES + lane] - shift - total[lane]) * weight
                    work[i * TABLE_LANES + lane] = z
                    squares[lane] += z * z
            for lane in range(filled):
                distances[first + lane] = squares[lane]
            _store_rows(work, out, first)


def _add_weighted(low: Array, i: int, count: int, work: Array, total: list[float]) -> None:
    """Add the first `count` variables, with the weights in row i of `low`."""
    for k in range(count - 1, -1, -1):  # With a rising k, GCC vectorises the wrong loop.
        for lane in range(TABLE_LANES):
            total[lane] += low[i, k] * work[k * TABLE_LANES + lane]


def _work_for(low: Array, centre: Array, table: Array) -> Array:
    """It starts on a cache line, so that no vector straddles two."""
    import numpy as np

    require_shapes(low.shape[0] == low.shape[1] == centre.shape[0] == table.shape[1])
    room, start = np.zeros(low.shape[0] * TABLE_LANES + 8), 0
    if cython.compiled:
        start = -cython.cast(cython.size_t, cython.address(room[0])) % 64 // 8
    return room[start:]


def _store_rows(work: Array, table: Array, first: int) -> None:
    count = min(TABLE_LANES, table.shape[0] - first)
    for i in range(table.shape[1] if count > 0 else 0):
        for lane in range(count):
            table[first + lane, i] = work[i * TABLE_LANES + lane]
