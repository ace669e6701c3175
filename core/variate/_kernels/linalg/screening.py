"""Quick looks at a matrix, in O(p²), that spare a valid one an eigendecomposition.

All measure in units of the correlation matrix, so that the variables' own units do not matter.
"""

from variate._kernels.libm import fabs, inf, isfinite, isnan, sqrt
from variate._kernels.linalg.dense import solve_lower, solve_transposed
from variate._kernels.linalg.shapes import parts_of, require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def asymmetry(matrix: Array) -> tuple[float, int, int]:
    """The largest gap between mirror entries, with its row and column.

    An entry that is not finite makes the gap so too.
    """
    stack = matrix[None]
    require_shapes(stack.shape[1] == stack.shape[2])
    if _is_exactly_symmetric(stack, 0):
        return 0.0, 0, 0
    return _largest_gap(stack[0])


def first_not_finite(values: Array) -> int:
    """Its index, or -1."""
    found = 0
    with cython.nogil:
        for i in range(values.shape[0]):  # Counting runs in lanes, which a search would not.
            found += not fabs(values[i]) < inf
        for i in range(values.shape[0] if found else 0):
            if not isfinite(values[i]):
                return i
    return -1


def first_unsound(stack: Array, tolerance: float) -> int:
    """The index of the first matrix that is not finite and symmetric, or -1."""
    require_shapes(stack.shape[1] == stack.shape[2])
    with cython.nogil:
        for draw in range(stack.shape[0]):
            if not (
                _is_exactly_symmetric(stack, draw) or _largest_gap(stack[draw])[0] <= tolerance
            ):
                return draw
    return -1


def _is_exactly_symmetric(stack: Array, draw: int) -> bool:
    """And finite. It reads strips of 16 columns, whose mirror images stay in the cache."""
    dim, differences = stack.shape[1], 0
    for start in range(0, dim, 16):
        for i in range(start, dim):
            for j in range(start, min(start + 16, i + 1)):
                below: float = float(stack[draw, i, j])
                differences += below - float(stack[draw, j, i]) != 0
    return differences == 0


def _largest_gap(matrix: Array) -> tuple[float, int, int]:
    worst, row, column = 0.0, 0, 0
    for i in range(matrix.shape[0]):
        for j in range(i + 1):
            below, above = matrix[i, j], matrix[j, i]
            if not (isfinite(below) and isfinite(above)):
                return fabs(below) + fabs(above), i, j
            if below != above:
                size = sqrt(fabs(matrix[i, i])) * sqrt(fabs(matrix[j, j]))
                size = max(size, fabs(below), fabs(above))
                gap = fabs(below / size - above / size)
                if gap > worst:
                    worst, row, column = gap, i, j
    return worst, row, column


def is_diagonal(matrix: Array) -> bool:
    """Of a symmetric or lower triangular matrix, or of a complex one's view in doubles."""
    parts = parts_of(matrix.shape[0], matrix.shape[1])
    for i in range(matrix.shape[0]):
        for j in range(parts * i):
            if matrix[i, j] != 0:
                return False
    return True


def is_identity(low: Array) -> bool:
    parts = parts_of(low.shape[0], low.shape[1])
    for i in range(low.shape[0]):
        if low[i, parts * i] != 1:
            return False
    return is_diagonal(low)


def least_eigenvalue(matrix: Array, low: Array, vector: Array) -> float:
    """An estimate, from above, of the correlation matrix's smallest eigenvalue.

    Inverse iteration with the Cholesky factor `low`. An eigenvalue near the rounding level takes
    over within two steps even from an orthogonal start, because rounding errors feed it.
    """
    dim = matrix.shape[0]
    require_shapes(dim == matrix.shape[1] == low.shape[0] == low.shape[1] == vector.shape[0])
    for i in range(dim):
        vector[i] = sqrt(i + 2.0)
    length = 1.0
    for _ in range(3):
        for i in range(dim):
            vector[i] *= sqrt(matrix[i, i])
        solve_lower(low, vector, dim)
        solve_transposed(low, vector, dim)
        length = 0.0
        for i in range(dim):
            vector[i] *= sqrt(matrix[i, i])
            length += vector[i] * vector[i]
        length = sqrt(length)
        for i in range(dim):
            vector[i] /= length
    return 0.0 if isnan(length) else 1.0 / length
