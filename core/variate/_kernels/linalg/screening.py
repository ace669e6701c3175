"""Quick looks at a matrix, in O(p²), that spare a valid one an eigendecomposition.

All measure in units of the correlation matrix, so that the variables' own units do not matter.
"""

from variate._kernels.libm import fabs, isfinite, isnan, sqrt
from variate._kernels.linalg.dense import solve_lower, solve_transposed
from variate._support.arrays import Array


def asymmetry(matrix: Array) -> tuple[float, int, int]:
    """The largest gap between mirror entries, with its row and column.

    An entry that is not finite makes the gap so too.
    """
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
    for i in range(matrix.shape[0]):
        for j in range(i):
            if matrix[i, j] != 0:
                return False
    return True


def least_eigenvalue(matrix: Array, low: Array, vector: Array) -> float:
    """An estimate, from above, of the correlation matrix's smallest eigenvalue.

    Inverse iteration with the Cholesky factor `low`. An eigenvalue near the rounding level takes
    over within two steps even from an orthogonal start, because rounding errors feed it.
    """
    dim = matrix.shape[0]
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
