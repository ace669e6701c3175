"""The usual small scale, checked and factored in one call, as each call costs a microsecond."""

from variate._kernels.linalg.dense import cholesky
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array


def factor_with_bound(matrix: Array, low: Array) -> float:
    """Factor the matrix, and return a lower bound on its correlation matrix's smallest eigenvalue.

    The result is -1 unless the matrix is finite, exactly symmetric and has a Cholesky factor.
    """
    dim = matrix.shape[0]
    require_shapes(dim == matrix.shape[1] == low.shape[0] == low.shape[1])
    for i in range(dim):
        for j in range(i + 1):
            if matrix[i, j] - matrix[j, i] != 0:
                return -1.0
    if not cholesky(matrix, low, dim):
        return -1.0
    # The other eigenvalues add up to less than p, so their product is less than e.
    bound = 1 / 2.72
    for i in range(dim):
        bound *= low[i, i] * low[i, i] / matrix[i, i]
    return bound
