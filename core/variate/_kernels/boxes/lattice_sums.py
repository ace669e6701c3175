"""The sum of a box's importance weights over the points of a shifted lattice.

Each column's normal is drawn within its limits, about a mean that is its *tilt* (Botev 2017). A t
law first draws its radius s, which multiplies the limits. Every weight is then a density ratio, so
their mean is the probability, whatever the tilts and the radius's proposal are.
"""

from typing import Final

from variate._kernels.boxes.ordering import ROW_HIGH, ROW_LOW, ROW_WIDTH, OrderedBox
from variate._kernels.boxes.radius import log_radius_fall, log_radius_peak
from variate._kernels.boxes.truncated import POINT_LANES, PointGroup, draw_within_limits, rough_log
from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import exp, fabs, inf, isinf, log
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.special.elementary import ROUNDER, times_exp
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

CUBE_MARGIN: Final = 1e-13  # Keeps the points off the faces of the cube.
# Beyond these, the radius's weight is 0 or the limits no longer move, and they would overflow.
LEAST_LOG_RADIUS: Final = -400.0
MOST_LOG_RADIUS: Final = 20.0


@struct
class LatticePoints(Chunk):
    place: list[float]  # k/N, for point k of a lattice of N.
    radius: list[float]
    tilt: list[float]


def sum_weights(
    box: OrderedBox,
    tilts: Array,
    proposal: tuple[float, float, float, float],
    generators: Array,
    shifts: Array,
    run: tuple[float, float, int],
    out: Array,
) -> None:
    """The log of the sum for each row of `shifts`. The `run` is the first k/N, its step and count.

    Column k has the tilt tilts[0, k] + s tilts[1, k]. The `proposal` is (df, centre, left, right),
    for log s = centre + left log(u) - right log(1 - u).
    """
    import numpy as np

    require_shapes(tilts.shape[0] == 2 and tilts.shape[1] >= box.rank and run[2] % POINT_LANES == 0)
    require_shapes(generators.shape[0] > box.rank and shifts.shape[1] > box.rank)
    require_shapes(shifts.shape[0] == out.shape[0])
    normals = np.empty(box.rank * POINT_LANES)
    group = PointGroup()
    points = LatticePoints()
    has_radius = not isinf(proposal[0])
    with cython.nogil:
        for copy in range(out.shape[0]):
            top, total = -inf, 0.0
            for batch in range(run[2] // POINT_LANES):
                for i in range(POINT_LANES):
                    points.place[i] = run[0] + run[1] * (batch * POINT_LANES + i)
                    points.radius[i], group.weight[i], group.log_weight[i] = 1.0, 1.0, 0.0
                if has_radius:
                    _fold_coordinate(group, points, generators[0], shifts[copy, 0])
                    _draw_radius(group, points, proposal)
                for k in range(box.rank):
                    axis = k + has_radius
                    _fold_coordinate(group, points, generators[axis], shifts[copy, axis])
                    _draw_column(group, points, box, k, tilts[0, k], tilts[1, k], normals)
                top, total = _add_weights(group, top, total)
            out[copy] = top + log(total)


def _fold_coordinate(
    group: PointGroup, points: LatticePoints, generator: float, shift: float
) -> None:
    """The fold, or baker's map, makes the integrand periodic (Hickernell 2002)."""
    for i in range(POINT_LANES):
        turns = points.place[i] * generator
        turns = (turns - ((turns + ROUNDER) - ROUNDER)) + shift
        distance = fabs(turns - ((turns + ROUNDER) - ROUNDER))
        group.uniform[i] = CUBE_MARGIN + (2 - 4 * CUBE_MARGIN) * distance


def _draw_radius(
    group: PointGroup, points: LatticePoints, proposal: tuple[float, float, float, float]
) -> None:
    df, centre, left, right = proposal
    log_peak = log_radius_peak(df)
    for i in range(POINT_LANES):
        u = group.uniform[i]
        v = centre + left * rough_log(u) - right * rough_log(1 - u)
        group.log_weight[i] = log_peak - log_radius_fall(v, df)
        group.weight[i] = left / u + right / (1 - u)
        points.radius[i] = times_exp(1.0, min(max(v, LEAST_LOG_RADIUS), MOST_LOG_RADIUS), 0.0)


def _draw_column(
    group: PointGroup,
    points: LatticePoints,
    box: OrderedBox,
    k: int,
    fixed_tilt: float,
    tilt_slope: float,
    normals: Array,
) -> None:
    for i in range(POINT_LANES):
        points.tilt[i] = fixed_tilt + tilt_slope * points.radius[i]
        group.low[i], group.high[i], group.width[i] = -inf, inf, inf
    first, has_low, has_high = box.ends[k - 1] if k else 0, False, False
    for row in range(first, box.ends[k]):
        low, high, width = box.rows[ROW_LOW, row], box.rows[ROW_HIGH, row], box.rows[ROW_WIDTH, row]
        has_low, has_high = has_low or low > -inf, has_high or high < inf
        means = [0.0] * 32
        for j in range(k - 1, -1, -1):  # With a rising j, GCC vectorises the wrong loop.
            weight = box.weights[row, j]
            for i in range(POINT_LANES):
                means[i] += weight * normals[j * POINT_LANES + i]
        for i in range(POINT_LANES):
            radius, mean = points.radius[i], means[i] + points.tilt[i]
            group.low[i] = max(group.low[i], radius * low - mean)
            group.high[i] = min(group.high[i], radius * high - mean)
            group.width[i] = radius * width
    if box.ends[k] > first + 1:
        for i in range(POINT_LANES):
            group.width[i] = group.high[i] - group.low[i]
    needs_draw = k < box.rank - 1 or fixed_tilt != 0 or tilt_slope != 0
    draw_within_limits(group, has_low, has_high, needs_draw)
    if not needs_draw:
        return
    for i in range(POINT_LANES):
        tilt, draw = points.tilt[i], group.draw[i]
        normals[k * POINT_LANES + i] = tilt + draw
        group.log_weight[i] -= tilt * (0.5 * tilt + draw)


def _add_weights(group: PointGroup, top: float, total: float) -> tuple[float, float]:
    """The sum so far is total exp(top)."""
    highest = top
    for i in range(POINT_LANES):
        highest = max(highest, group.log_weight[i])
    if highest == -inf:
        return top, total
    for i in range(POINT_LANES):
        group.mass[i] = times_exp(group.weight[i], group.log_weight[i] - highest, 0.0)
    total *= exp(top - highest)
    for i in range(POINT_LANES):
        total += group.mass[i]
    return highest, total
