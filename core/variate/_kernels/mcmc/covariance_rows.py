"""A stack of covariance matrices, laid out as the variables of a run."""

from variate._kernels.libm import sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def write_covariance_rows(stack: Array, sds: Array, rows: Array) -> None:
    """A row for each entry of the upper triangle, then for each correlation. Fills `sds` too."""
    count, dim = stack.shape[0], stack.shape[1]
    require_shapes(stack.shape[2] == dim and rows.shape[0] == dim * dim and sds.shape[0] == dim)
    require_shapes(rows.shape[1] == count and sds.shape[1] == count)
    entry, correlation = 0, dim * (dim + 1) // 2
    with cython.nogil:
        for i in range(dim):
            for t in range(count):
                sds[i, t] = sqrt(stack[t, i, i])
        for i in range(dim):
            for j in range(i, dim):
                for t in range(count):
                    rows[entry, t] = stack[t, i, j]
                if j > i:
                    for t in range(count):
                        rows[correlation, t] = rows[entry, t] / (sds[i, t] * sds[j, t])
                    correlation += 1
                entry += 1
