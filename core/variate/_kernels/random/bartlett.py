"""The Bartlett step: lower triangular A with A[i, i]² ~ chi2(dfs[i]) and standard normals below.

With dfs = df, df - 1, ..., df - p + 1, A A' is Wishart(df, I) (Bartlett 1933).
With the same dfs in rising order A'A is, so that A⁻¹ is the factor of an inverse Wishart.
The diagonal has bits of its own, so that determinants can be drawn without the normals.
A has one column for each of `dfs`. Any further columns are zero.

A complex A has two parts to each entry, and comes as its view in doubles. It takes twice the dfs,
and is divided by √2, so that each entry below the diagonal has variance 1 (Goodman 1963).

No diagonal entry is left below `least_pivot`, which is 0 for the draws themselves.
"""

from variate._kernels.libm import exp, fabs, log, sqrt
from variate._kernels.linalg.forms import finish_lanes, identity_for, is_inverted, scale_lanes
from variate._kernels.linalg.lanes import MATRIX_LANES, entry_at, room_for_lanes
from variate._kernels.linalg.screening import is_identity
from variate._kernels.linalg.shapes import parts_of, require_shapes
from variate._kernels.random.bulk import follow_recipe, normals_into, write_recipe
from variate._kernels.random.variates import Bits, chi
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def bartlett(
    diagonal_bits: Bits,
    normal_bits: Bits,
    dfs: Array,
    least_pivot: float,
    first_row: int,
    stack: Array,
) -> None:
    """Fill a stack of zero matrices from `first_row` down."""
    matrices, flat = stack, stack.reshape(-1)
    rank, rows, columns = dfs.shape[0], matrices.shape[1], matrices.shape[2]
    parts = parts_of(rows, columns)
    require_shapes(first_row >= 0 and rank <= rows)
    with cython.nogil:
        for draw in range(matrices.shape[0]):
            for i in range(first_row, rows):
                start = (draw * rows + i) * columns
                normals_into(normal_bits, flat, start, start + parts * min(i, rank))
                if i < rank:
                    matrices[draw, i, parts * i] = max(chi(diagonal_bits, dfs[i]), least_pivot)
                if parts == 2:
                    for j in range(2 * i + 1):
                        matrices[draw, i, j] *= sqrt(0.5)


def log_determinants(diagonal_bits: Bits, dfs: Array, out: Array) -> None:
    """log det A A' for the real matrices of `bartlett`, exact even where A[i, i] underflows."""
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
    least_pivot: float,
    low: Array,
    inverse: bool,
    form: int,
    out: Array,
) -> None:
    """Fill `out` with a `form` of the factors low A, or low A⁻¹ if `inverse`.

    Each group of draws goes from variates to result while it is in the cache.
    """
    import numpy as np

    dim, rank, parts = low.shape[0], dfs.shape[0], parts_of(low.shape[0], low.shape[1])
    require_shapes(rank <= dim == out.shape[1] and low.shape[1] == out.shape[2])
    recipe, work = _pivot_recipe(dfs), room_for_lanes(parts * entry_at(dim, 0))
    identity = low  # It goes unused, and making one would add a twentieth to a single draw.
    if is_inverted(form):
        identity = identity_for(dim, parts)
    variates = np.empty(2 * entry_at(dim, 0) * MATRIX_LANES)
    normals = parts * (entry_at(rank - 1, 0) + (dim - rank) * rank)  # In each draw.
    needs_product = inverse or not is_identity(low)
    with cython.nogil:
        for first in range(0, out.shape[0], 16):
            count = min(MATRIX_LANES, out.shape[0] - first)
            normals_into(normal_bits, variates, 0, count * normals)
            _place_normals(variates, normals, count, dim, rank, parts, work)
            follow_recipe(diagonal_bits, recipe, rank, variates, count * rank)
            _place_pivots(variates, dfs, least_pivot, count, parts, work)
            if parts == 2:
                for row in range(work.shape[0]):
                    for lane in range(MATRIX_LANES):
                        work[row, lane] *= sqrt(0.5)
            if needs_product:
                scale_lanes(low, inverse, work)
            finish_lanes(work, form, identity, out, first)


def _pivot_recipe(dfs: Array) -> Array:
    import numpy as np

    recipe = np.zeros(3 * dfs.shape[0])
    for i in range(dfs.shape[0]):
        write_recipe(recipe, i, dfs[i])
    return recipe


def _place_normals(
    variates: Array, each: int, count: int, dim: int, rank: int, parts: int, work: Array
) -> None:
    """Deal out `count` draws of `each` normals. Lanes past them repeat the last."""
    starts = [0] * 16
    for lane in range(MATRIX_LANES):
        starts[lane] = min(lane, count - 1) * each
    taken = 0
    for i in range(dim):
        start, random = parts * entry_at(i, 0), parts * min(i, rank)
        for j in range(random):
            for lane in range(MATRIX_LANES):
                work[start + j, lane] = variates[starts[lane] + taken]
            taken += 1
        # The rest of the row is zero, but for the real part of a pivot.
        for j in range(random + 1 if i < rank else random, parts * (i + 1)):
            for lane in range(MATRIX_LANES):
                work[start + j, lane] = 0.0


def _place_pivots(
    variates: Array, dfs: Array, least_pivot: float, count: int, parts: int, work: Array
) -> None:
    rank = dfs.shape[0]
    for i in range(count * rank):  # In one loop, so in lanes. Roots of logarithms go unused.
        variates[count * rank + i] = sqrt(fabs(variates[i]))
    for i in range(rank):
        row = parts * entry_at(i, i)
        if dfs[i] >= 2:
            for lane in range(MATRIX_LANES):
                work[row, lane] = variates[(count + min(lane, count - 1)) * rank + i]
        else:
            for lane in range(MATRIX_LANES):
                logarithm = variates[min(lane, count - 1) * rank + i]
                work[row, lane] = max(exp(0.5 * logarithm), least_pivot)
