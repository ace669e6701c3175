"""Each group's rows, reduced to a triangle by Givens rotations."""

from variate._kernels.libm import fabs, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def absorb_rows(rows: Array, groups: Indices, triangles: Array) -> None:
    """Rotate each row into the first k rows of its group's upper triangle R.

    What those cannot hold stays in `rows`, after column k. The columns must be of like size.
    Where a group's earlier columns determine a column, that row of its R stays zero.
    """
    k, width = triangles.shape[1], rows.shape[1]
    require_shapes(rows.shape[0] == groups.shape[0])
    require_shapes(k <= width and triangles.shape[2] == width)
    for row in range(rows.shape[0]):
        require_shapes(0 <= groups[row] < triangles.shape[0])
    with cython.nogil:
        for row in range(rows.shape[0]):
            group = groups[row]
            rounding = 0.0
            for j in range(width):
                rounding += 1e-13 * fabs(rows[row, j])  # About 500 units in the last place.
            for j in range(k):
                pivot, entry = triangles[group, j, j], rows[row, j]
                if pivot > 0.0 or fabs(entry) > rounding:
                    length = sqrt(pivot * pivot + entry * entry)
                    cosine, sine = pivot / length, entry / length
                    for m in range(j, width):
                        upper, lower = triangles[group, j, m], rows[row, m]
                        triangles[group, j, m] = cosine * upper + sine * lower
                        rows[row, m] = cosine * lower - sine * upper
