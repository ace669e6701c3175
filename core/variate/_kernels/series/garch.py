"""The variances that many GARCH laws forecast for one series, and their likelihoods.

Each law is a column of `recursions`, and follows Glosten, Jagannathan and Runkle (1993):

    next variance = floor + memory variance + (after_fall or after_rise) deviation²
"""

from typing import Final

from variate._kernels.libm import log, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._support.arrays import Array, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

GARCH_LANES: Final = 16
GARCH_ROWS_PER_LOG: Final = 32  # A product of this many variances above 1e-9 cannot underflow.


def garch_variances(
    deviations: Array, recursions: Array, variances: Array, rows: Indices, out: Array
) -> None:
    """Set out[i] to each law's forecast for row rows[i], which rise and may end one past the last.

    `variances` holds the forecasts for row 0, and is used up.
    """
    laws = variances.shape[0]
    require_shapes(recursions.shape[0] == 4 and recursions.shape[1] == laws)
    require_shapes(out.shape[0] == rows.shape[0] and out.shape[1] == laws)
    for i in range(rows.shape[0]):
        require_shapes(rows[i] <= deviations.shape[0])
    done = 0
    with cython.nogil:
        for i in range(rows.shape[0]):
            while done < rows[i]:
                square = deviations[done] * deviations[done]
                side = 2 if deviations[done] < 0.0 else 3
                for law in range(laws):
                    news = recursions[0, law] + recursions[side, law] * square
                    variances[law] = news + recursions[1, law] * variances[law]
                done += 1
            for law in range(laws):
                out[i, law] = variances[law]


def garch_log_sums(
    deviations: Array, recursions: Array, variances: Array, shapes: Array, sums: Array
) -> None:
    """The two sums over the rows that make each law's log likelihood, under skewed t shocks.

    With a column (a, b, below, above) of `shapes`, and y = a √variance + b deviation, they are
    Σ log(variance) and Σ log(variance + (below or above) y²). `variances` is for row 0.
    """
    laws, rows = variances.shape[0], deviations.shape[0]
    require_shapes(laws % GARCH_LANES == 0 and sums.shape[0] == 2 and sums.shape[1] == laws)
    require_shapes(recursions.shape[0] == 4 and recursions.shape[1] == laws)
    require_shapes(shapes.shape[0] == 4 and shapes.shape[1] == laws)
    variance = [0.0] * 16
    plain = [0.0] * 16
    widened = [0.0] * 16
    with cython.nogil:
        for chunk in range(laws // GARCH_LANES):
            first = chunk * GARCH_LANES
            for lane in range(GARCH_LANES):
                variance[lane] = variances[first + lane]
                plain[lane] = widened[lane] = 1.0
                sums[0, first + lane] = sums[1, first + lane] = 0.0
            for row in range(rows):
                deviation = deviations[row]
                side = 2 if deviation < 0.0 else 3
                for lane in range(GARCH_LANES):
                    law = first + lane
                    y = shapes[0, law] * sqrt(variance[lane]) + shapes[1, law] * deviation
                    below, above = shapes[2, law], shapes[3, law]
                    plain[lane] *= variance[lane]
                    widened[lane] *= variance[lane] + (below if y < 0.0 else above) * y * y
                    news = recursions[0, law] + recursions[side, law] * (deviation * deviation)
                    variance[lane] = news + recursions[1, law] * variance[lane]
                if (row + 1) % GARCH_ROWS_PER_LOG == 0 or row + 1 == rows:
                    for lane in range(GARCH_LANES):
                        sums[0, first + lane] += log(plain[lane])
                        sums[1, first + lane] += log(widened[lane])
                        plain[lane] = widened[lane] = 1.0
