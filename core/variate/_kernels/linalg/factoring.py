"""Cholesky's method, for one square matrix or for a matrix in each lane.

A `width` of 1 means the first, and `MATRIX_LANES` the second. These functions are inlined where
the width is a constant, so that the compiler makes a loop for each. Both give the same bits.
"""

from variate._kernels.libm import inf, sqrt
from variate._kernels.linalg.lanes import entry_at
from variate._support.arrays import Array


def _get_entry(work: Array, width: int, i: int, j: int, lane: int) -> float:
    return work[i, j] if width == 1 else work[entry_at(i, j), lane]  # type: ignore[no-any-return]


def _set_entry(work: Array, width: int, i: int, j: int, lane: int, value: float) -> None:
    if width == 1:
        work[i, j] = value
    else:
        work[entry_at(i, j), lane] = value


def _eliminate(work: Array, width: int, i: int, j: int, rows: int) -> None:
    """Take the earlier columns' part out of column j, in `rows` rows from row i."""
    rest = [0.0] * 32
    for row in range(rows):
        for lane in range(width):
            rest[row * width + lane] = _get_entry(work, width, i + row, j, lane)
    for k in range(j):
        for row in range(rows):
            for lane in range(width):
                weight = _get_entry(work, width, j, k, lane)
                rest[row * width + lane] -= _get_entry(work, width, i + row, k, lane) * weight
    for row in range(rows if i > j else 0):
        for lane in range(width):
            rest[row * width + lane] /= _get_entry(work, width, j, j, lane)
    for row in range(rows):
        for lane in range(width):
            _set_entry(work, width, i + row, j, lane, rest[row * width + lane])


def factor_in_place(work: Array, dim: int, width: int) -> None:
    """Replace each lower triangle by its factor. From a pivot that fails, all are infinite.

    Dividing by those leaves zeros below them, with no branch in the way of the lanes.
    """
    together = 4 if width == 1 else 2  # Rows. Each subtraction has to wait for the one before it.
    pivots = [1.0] * 16
    for j in range(dim):
        _eliminate(work, width, j, j, 1)
        for lane in range(width):
            square = _get_entry(work, width, j, j, lane)
            pivots[lane] = sqrt(square) if square > 0 and pivots[lane] < inf else inf
        for lane in range(width):
            _set_entry(work, width, j, j, lane, pivots[lane])
        i = j + 1
        while i + together <= dim:
            _eliminate(work, width, i, j, together)
            i += together
        while i < dim:
            _eliminate(work, width, i, j, 1)
            i += 1
