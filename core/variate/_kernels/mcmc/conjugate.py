"""The draws that Gibbs sweeps share: a normal given its precision, and an inverse Wishart."""

from variate._kernels.linalg.dense import cholesky, divide_lower, solve_lower, solve_transposed
from variate._kernels.random.variates import Bits, normal
from variate._support.arrays import Array


def draw_given_precision(bits: Bits, precision: Array, vector: Array, size: int) -> None:
    """Replace `vector` by a draw of N(P⁻¹ vector, P⁻¹). `precision` holds P's lower factor."""
    solve_lower(precision, vector, size)
    for i in range(size):
        vector[i] += normal(bits)
    solve_transposed(precision, vector, size)


def draw_inverse_wishart(scale: Array, standard: Array, t: int, factor: Array) -> bool:
    """Turn standard[t], a lower factor of IW(df, I), into one of IW(df, scale), also in `factor`.

    This uses up the lower triangle of `scale`. Returns False if that is not positive definite.
    """
    size = factor.shape[0]
    if not cholesky(scale, scale, size):
        return False
    for i in range(size):
        for j in range(i + 1):
            total = 0.0
            for m in range(j, i + 1):
                total += scale[i, m] * standard[t, m, j]
            factor[i, j] = total
    for i in range(size):
        for j in range(i + 1):
            standard[t, i, j] = factor[i, j]
    return True


def invert_from_factor(factor: Array, work: Array, inverse: Array) -> None:
    """Set `inverse` to that of factor factor'."""
    size = factor.shape[0]
    for i in range(size):
        for j in range(i + 1):
            work[i, j] = i == j
    divide_lower(factor, work, work, size)
    for i in range(size):
        for j in range(i + 1):
            total = 0.0
            for m in range(i, size):
                total += work[m, i] * work[m, j]
            inverse[i, j] = total
            inverse[j, i] = total
