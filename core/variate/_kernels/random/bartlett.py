"""The Bartlett step: lower triangular A with A[i, i]² ~ chi2(dfs[i]) and standard normals below.

With dfs = df, df - 1, ..., df - p + 1, A A' is Wishart(df, I) (Bartlett 1933).
With the same dfs in rising order A'A is, so that A⁻¹ is the factor of an inverse Wishart.
The diagonal has bits of its own, so that determinants can be drawn without the normals.
A has one column for each of `dfs`. Any further columns are zero.
"""

from variate._kernels.libm import exp, fabs, log, sqrt
from variate._kernels.linalg.lanes import (
    MATRIX_LANES,
    entry_at,
    finish_lanes,
    multiply_lanes,
    new_lanes,
)
from variate._kernels.linalg.screening import is_identity
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.random.bulk import follow_recipe, normals_into, write_recipe
from variate._kernels.random.variates import Bits, chi
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def bartlett(
    diagonal_bits: Bits, normal_bits: Bits, dfs: Array, first_row: int, stack: Array
) -> None:
    """Fill a stack of zero matrices from `first_row` down."""
    matrices, flat = stack, stack.reshape(-1)
    rank, rows, columns = dfs.shape[0], matrices.shape[1], matrices.shape[2]
    require_shapes(first_row >= 0 and rank <= min(rows, columns))
    with cython.nogil:
        for draw in range(matrices.shape[0]):
            for i in range(first_row, rows):
                start = (draw * rows + i) * columns
                normals_into(normal_bits, flat, start, start + min(i, rank))
            for i in range(first_row, rank):
                matrices[draw, i, i] = chi(diagonal_bits, dfs[i])


def log_determinants(diagonal_bits: Bits, dfs: Array, out: Array) -> None:
    """log det A A' for the matrices of `bartlett`, exact even where A[i, i] underflows."""
    import numpy as np

    rank = dfs.shape[0]
    recipe, pivots = _pivot_recipe(dfs), np.empty(2 * rank * MATRIX_LANES)
    with cython.nogil:
        for first in range(0, out.shape[0], 16):
            count = min(MATRIX_LANES, out.shape[0] - first)
            follow_recipe(diagonal_bits, recipe, rank, pivots, count * rank)
            for lane in range(count):
                total = 0.0
                for i in range(rank):
                    pivot = pivots[lane * rank + i]
                    total += log(pivot) if dfs[i] >= 2 else pivot
                out[first + lane] = total


def draw_in_lanes(
    diagonal_bits: Bits,
    normal_bits: Bits,
    dfs: Array,
    low: Array,
    inverse: bool,
    form: int,
    out: Array,
) -> None:
    """Fill `out` with a `form` of the factors low A, or low A⁻¹ if `inverse`.

    Each group of draws goes from variates to result while it is in the cache.
    """
    import numpy as np

    dim, rank = low.shape[0], dfs.shape[0]
    require_shapes(rank <= dim == low.shape[1] == out.shape[1] == out.shape[2])
    recipe, work = _pivot_recipe(dfs), new_lanes(dim)
    variates = np.empty(2 * entry_at(dim, 0) * MATRIX_LANES)
    normals = entry_at(rank - 1, 0) + (dim - rank) * rank  # In each draw.
    needs_product = inverse or not is_identity(low)
    with cython.nogil:
        for first in range(0, out.shape[0], 16):
            count = min(MATRIX_LANES, out.shape[0] - first)
            normals_into(normal_bits, variates, 0, count * normals)
            _place_normals(variates, normals, count, dim, rank, work)
            follow_recipe(diagonal_bits, recipe, rank, variates, count * rank)
            _place_pivots(variates, dfs, count, work)
            if needs_product:
                multiply_lanes(low, inverse, work)
            finish_lanes(work, form, out, first)


def _pivot_recipe(dfs: Array) -> Array:
    import numpy as np

    recipe = np.zeros(3 * dfs.shape[0])
    for i in range(dfs.shape[0]):
        write_recipe(recipe, i, dfs[i])
    return recipe


def _place_normals(
    variates: Array, each: int, count: int, dim: int, rank: int, work: Array
) -> None:
    """Deal out `count` draws of `each` normals. Lanes past them repeat the last."""
    starts = [0] * 16
    for lane in range(MATRIX_LANES):
        starts[lane] = min(lane, count - 1) * each
    taken = 0
    for i in range(dim):
        for j in range(min(i, rank)):
            for lane in range(MATRIX_LANES):
                work[entry_at(i, j), lane] = variates[starts[lane] + taken]
            taken += 1
        for j in range(rank, i + 1):
            for lane in range(MATRIX_LANES):
                work[entry_at(i, j), lane] = 0.0


def _place_pivots(variates: Array, dfs: Array, count: int, work: Array) -> None:
    rank = dfs.shape[0]
    for i in range(count * rank):  # In one loop, so in lanes. Roots of logarithms go unused.
        variates[count * rank + i] = sqrt(fabs(variates[i]))
    for i in range(rank):
        for lane in range(MATRIX_LANES):
            at = min(lane, count - 1) * rank + i
            pivot = variates[count * rank + at] if dfs[i] >= 2 else exp(0.5 * variates[at])
            work[entry_at(i, i), lane] = pivot
