"""Dense linear algebra on small matrices, where a call to LAPACK costs more than the work.

Each works on the leading `dim` rows and columns, and reads only lower triangles. Only the
last two functions check their shapes, and can be called from outside the kernels.
"""

from variate._kernels.libm import inf
from variate._kernels.linalg.factoring import factor_in_place
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def cholesky(matrix: Array, low: Array, dim: int) -> bool:
    """Set `low` so that low low' = matrix, or return False if no factor exists. They may alias.

    After a failure, the columns before the one that failed are complete and the rest are zero.
    """
    for i in range(dim):
        for j in range(dim):
            low[i, j] = matrix[i, j] if j <= i else 0.0
    factor_in_place(low, dim, 1)
    if dim == 0 or low[dim - 1, dim - 1] < inf:
        return True
    for j in range(dim):
        if low[j, j] == inf:
            for i in range(j, dim):
                low[i, j] = 0.0
    return False


def solve_lower(low: Array, vector: Array, dim: int) -> None:
    """Replace `vector` by low⁻¹ vector."""
    for i in range(dim):
        rest = vector[i]
        for k in range(i):
            rest -= low[i, k] * vector[k]
        vector[i] = rest / low[i, i]


def solve_transposed(low: Array, vector: Array, dim: int) -> None:
    """Replace `vector` by (low')⁻¹ vector."""
    for i in range(dim - 1, -1, -1):
        solved = vector[i] / low[i, i]
        vector[i] = solved
        for k in range(i):
            vector[k] -= low[i, k] * solved


def _divide_strip(low: Array, right: Array, out: Array, dim: int, first: int, width: int) -> None:
    """`width` columns from `first` on share each load, and fill the vector registers."""
    for i in range(first):
        for j in range(width):
            out[i, first + j] = 0.0
    rest = [0.0] * 32
    for i in range(first, dim):
        for j in range(width):
            rest[j] = right[i, first + j]
        for k in range(first, i):
            weight = low[i, k]
            for j in range(width):
                rest[j] -= weight * out[k, first + j]
        pivot = low[i, i]
        for j in range(width):
            out[i, first + j] = rest[j] / pivot
        for j in range(i + 1, first + width):
            out[i, j] = 0.0


def divide_lower(low: Array, right: Array, out: Array, dim: int) -> None:
    """Set `out` to low⁻¹ right, for a lower triangular `right`. `out` may alias `right`."""
    first = 0
    while first + 32 <= dim:
        _divide_strip(low, right, out, dim, first, 32)
        first += 32
    while first + 4 <= dim:
        _divide_strip(low, right, out, dim, first, 4)
        first += 4
    while first < dim:
        _divide_strip(low, right, out, dim, first, 1)
        first += 1


def cholesky_into(matrix: Array, low: Array) -> bool:
    require_shapes(matrix.shape[0] == matrix.shape[1] == low.shape[0] == low.shape[1])
    return cholesky(matrix, low, low.shape[0])


def divide_in_place(low: Array, right: Array) -> None:
    require_shapes(low.shape[0] == low.shape[1] == right.shape[0] == right.shape[1])
    with cython.nogil:
        divide_lower(low, right, right, low.shape[0])
