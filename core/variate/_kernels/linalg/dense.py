"""Dense linear algebra on small matrices, where a call to LAPACK costs more than the work.

Each works on the leading `dim` rows and columns, and reads only lower triangles. Only the
last two functions check their shapes, and can be called from outside the kernels.
"""

from variate._kernels.libm import sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array


def cholesky(matrix: Array, low: Array, dim: int) -> bool:
    """Set `low` so that low low' = matrix, or return False if no factor exists. They may alias.

    After a failure, the columns before the one that failed are complete and the rest are zero.
    """
    for j in range(dim):
        pivot = matrix[j, j]
        for k in range(j):
            pivot -= low[j, k] * low[j, k]
        if not pivot > 0:
            for i in range(dim):
                for k in range(j, dim):
                    low[i, k] = 0.0
            return False
        pivot = sqrt(pivot)
        low[j, j] = pivot
        # Four rows at a time, because each subtraction has to wait for the one before it.
        grouped = j + 1 + (dim - j - 1) // 4 * 4
        for i in range(j + 1, grouped, 4):
            a, b, c, d = matrix[i, j], matrix[i + 1, j], matrix[i + 2, j], matrix[i + 3, j]
            for k in range(j):
                weight = low[j, k]
                a -= low[i, k] * weight
                b -= low[i + 1, k] * weight
                c -= low[i + 2, k] * weight
                d -= low[i + 3, k] * weight
            low[i, j], low[i + 1, j] = a / pivot, b / pivot
            low[i + 2, j], low[i + 3, j] = c / pivot, d / pivot
        for i in range(grouped, dim):
            rest = matrix[i, j]
            for k in range(j):
                rest -= low[i, k] * low[j, k]
            low[i, j] = rest / pivot
        for i in range(j + 1, dim):
            low[j, i] = 0.0
    return True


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


def divide_lower(low: Array, right: Array, out: Array, dim: int) -> None:
    """Set `out` to low⁻¹ right, for a lower triangular `right`. `out` may alias `right`."""
    for i in range(dim):
        # Four columns at a time share each load and fill the vector registers. The zeros above
        # the diagonal of the earlier rows let their sums start together.
        grouped = (i + 1) // 4 * 4
        for j in range(0, grouped, 4):
            a, b, c, d = right[i, j], right[i, j + 1], right[i, j + 2], right[i, j + 3]
            for k in range(j, i):
                weight = low[i, k]
                a -= weight * out[k, j]
                b -= weight * out[k, j + 1]
                c -= weight * out[k, j + 2]
                d -= weight * out[k, j + 3]
            out[i, j], out[i, j + 1], out[i, j + 2], out[i, j + 3] = a, b, c, d
        for j in range(grouped, i + 1):
            rest = right[i, j]
            for k in range(j, i):
                rest -= low[i, k] * out[k, j]
            out[i, j] = rest
        pivot = low[i, i]
        for j in range(i + 1):
            out[i, j] /= pivot
        for j in range(i + 1, dim):
            out[i, j] = 0.0


def cholesky_into(matrix: Array, low: Array) -> bool:
    require_shapes(matrix.shape[0] == matrix.shape[1] == low.shape[0] == low.shape[1])
    return cholesky(matrix, low, low.shape[0])


def divide_in_place(low: Array, right: Array) -> None:
    require_shapes(low.shape[0] == low.shape[1] == right.shape[0] == right.shape[1])
    divide_lower(low, right, right, low.shape[0])
