"""Bartlett's decomposition undone: from matrices back to their triangular factors."""

from typing import Final

from variate._kernels.libm import inf, isfinite, log, sqrt
from variate._kernels.linalg.dense import cholesky, divide_lower
from variate._kernels.linalg.factoring import factor_in_place
from variate._kernels.linalg.lanes import MATRIX_LANES, entry_at, new_lanes, store_lanes
from variate._kernels.linalg.screening import is_identity
from variate._kernels.linalg.shapes import parts_of, require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

FEWEST_IN_LANES: Final = 5  # Fewer matrices are quicker one at a time, which gives the same bits.


def bartlett_factors(stack: Array, low: Array, inverse: bool, out: Array) -> None:
    """For each X = M M', write low⁻¹ M, or M⁻¹ low if `inverse`. Mirror entries are averaged.

    Where X has no Cholesky factor, the diagonal is zero from the pivot that failed.
    """
    dim, count = low.shape[0], stack.shape[0]
    require_shapes(dim == low.shape[1] == stack.shape[1] == stack.shape[2])
    require_shapes(count == out.shape[0] and dim == out.shape[1] == out.shape[2])
    if count < FEWEST_IN_LANES:
        _factors_one_by_one(stack, low, inverse, out)
        return
    roots, scale = new_lanes(dim), new_lanes(dim)
    needs_solving = not is_identity(low)
    with cython.nogil:
        for first in range(0, count, 16):
            _load_averaged(stack, first, roots)
            factor_in_place(roots, dim, MATRIX_LANES)
            if inverse or first == 0:
                for i in range(dim):
                    for j in range(i + 1):
                        for lane in range(MATRIX_LANES):
                            scale[entry_at(i, j), lane] = low[i, j]
            if inverse:
                _solve_lanes(dim, roots, scale)
                store_lanes(scale, False, out, first)
            else:
                _zero_failed_pivots(dim, roots)
                if needs_solving:
                    _solve_lanes(dim, scale, roots)
                store_lanes(roots, False, out, first)


def _factors_one_by_one(stack: Array, low: Array, inverse: bool, out: Array) -> None:
    import numpy as np

    dim = low.shape[0]
    root = np.empty((dim, dim))
    with cython.nogil:
        for draw in range(stack.shape[0]):
            for i in range(dim):
                for j in range(i + 1):
                    root[i, j] = _averaged(stack, draw, i, j)
            cholesky(root, root, dim)
            if inverse:
                rank = dim
                while rank > 0 and root[rank - 1, rank - 1] == 0:
                    rank -= 1
                if rank < dim:
                    out[draw, :, :] = 0.0
                divide_lower(root, low, out[draw], rank)
            else:
                divide_lower(low, root, out[draw], dim)


def _averaged(stack: Array, draw: int, i: int, j: int) -> float:
    below: float = stack[draw, i, j]
    above: float = stack[draw, j, i]
    return below + 0.5 * (above - below)


def _load_averaged(stack: Array, first: int, work: Array) -> None:
    for i in range(stack.shape[1]):
        for lane in range(MATRIX_LANES):
            draw = min(first + lane, stack.shape[0] - 1)
            for j in range(i + 1):
                work[entry_at(i, j), lane] = _averaged(stack, draw, i, j)


def _zero_failed_pivots(dim: int, work: Array) -> None:
    for j in range(dim):
        for lane in range(MATRIX_LANES):
            if work[entry_at(j, j), lane] == inf:
                work[entry_at(j, j), lane] = 0.0


def _solve_lanes(dim: int, left: Array, work: Array) -> None:
    """Replace each matrix of `work` by left⁻¹ times it."""
    for j in range(dim):  # A column at a time, so that it stays in the cache.
        for i in range(j, dim):
            rest = [0.0] * 16
            for lane in range(MATRIX_LANES):
                rest[lane] = work[entry_at(i, j), lane]
            for k in range(j, i):
                for lane in range(MATRIX_LANES):
                    rest[lane] -= left[entry_at(i, k), lane] * work[entry_at(k, j), lane]
            for lane in range(MATRIX_LANES):
                rest[lane] /= left[entry_at(i, i), lane]
            for lane in range(MATRIX_LANES):
                work[entry_at(i, j), lane] = rest[lane]


def deviances(factors: Array, df: float, deviance: Array, log_ratio: Array) -> None:
    """With B = A A' / df for each factor A, write tr B - p - log|B| and log|B|.

    Each pivot u of B adds u - 1 - log u, which is never negative and hardly feels the rounding of
    u when it is near 1. So nothing cancels, however large df is. Complex factors come as their
    view in doubles.
    """
    parts = parts_of(factors.shape[1], factors.shape[2])
    require_shapes(factors.shape[0] == deviance.shape[0] == log_ratio.shape[0])
    unit = 1 / sqrt(df)
    with cython.nogil:
        for draw in range(factors.shape[0]):
            total, logs = 0.0, 0.0
            for i in range(factors.shape[1]):
                squares = 0.0
                for j in range(parts * i):
                    entry = factors[draw, i, j] * unit
                    squares += entry * entry
                entry = factors[draw, i, parts * i] * unit
                pivot = entry * entry
                log_pivot = log(pivot) if pivot > 1e-300 else 2 * log(entry)
                total += squares + (pivot - 1 - log_pivot)
                logs += log_pivot
            usable = isfinite(total)
            deviance[draw] = total if usable else inf
            log_ratio[draw] = logs if usable else 0.0
