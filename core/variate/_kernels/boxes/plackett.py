"""A quick way for ordinary boxes of two or three variables, with a bound on its rounding.

Let the correlations grow from 0 to their values. The probability's derivative with respect to one
of them is a signed sum over the corners of that pair's rectangle (Plackett 1954; Genz 2004 for the
t law). So one integral does for three variables. Its terms may cancel, which the bound shows.
"""

from typing import Final, NamedTuple

from variate._kernels.boxes.geometry import BoxSide, SmallBox, side_at, side_width
from variate._kernels.boxes.intervals import (
    Intervals,
    find_intervals,
    t_decay,
    use_margin,
    use_normal,
)
from variate._kernels.boxes.panels import (
    GAUSS_ORDER,
    GAUSS_WEIGHTS,
    Panels,
    add_panel,
    log_of_panels,
    next_panel,
    record_panel,
    start_panels,
)
from variate._kernels.boxes.radius import log_radius_fall, log_radius_peak
from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import exp, fabs, inf, isinf, log, log1p, nan, sqrt
from variate._kernels.special.elementary import times_exp
from variate._support.arrays import Array

LEAST_DETERMINANT: Final = 1e-4  # Nearer to singular, the bound would seldom be met.
LEAST_PATH_DF: Final = 0.5  # With fewer, the radius spans hundreds of orders of magnitude.
LEAST_PATH_PROBABILITY: Final = 1e-30
INVERSE_TWO_PI: Final = 0.15915494309189535


@struct
class BoundedValue(NamedTuple):
    value: float
    error: float


@struct
class PlackettTerms(Chunk):
    share: list[float]  # Of each correlation.
    weight: list[float]  # For one pair.
    inverse: list[float]  # 1 / (1 - r²), for that pair's share of its correlation r.
    term: list[float]  # For one corner.
    absolute: list[float]  # The sum of the terms' absolute values.


def along_correlations(box: SmallBox, margins: Array, room: Intervals) -> BoundedValue:
    """NaN where this way has no hope."""
    r12, r13, r23, df = box.r12.high, box.r13.high, box.r23.high, float(margins[0, 0])
    if box.sides == 2:
        r13 = r23 = 0.0
    determinant = _determinant_of(r12, r13, r23)
    if determinant < LEAST_DETERMINANT or df < LEAST_PATH_DF:
        return BoundedValue(nan, nan)
    panels = Panels()
    path = PlackettTerms()
    log_start = _log_uncorrelated(box, df, panels, room)
    start = exp(log_start)
    if not start > LEAST_PATH_PROBABILITY:
        return BoundedValue(nan, nan)

    use_margin(room, margins, 0)
    start_panels(panels, log_start)
    add_panel(panels, 0, 0.0, 1.0)
    magnitude = start
    while next_panel(panels):
        for i in range(GAUSS_ORDER):  # A singularity just beyond a share of 1 moves further off.
            path.share[i] = 1 - panels.nodes[i] * panels.nodes[i]
            panels.factors[i], panels.exponents[i], path.absolute[i] = 0.0, 0.0, 0.0
        _add_pair(panels, path, box.first, box.second, box.third, r12, r13, r23, box.sides, room)
        if box.sides == 3:
            _add_pair(panels, path, box.first, box.third, box.second, r13, r12, r23, 3, room)
            _add_pair(panels, path, box.second, box.third, box.first, r23, r12, r13, 3, room)
        absolute = 0.0
        for i in range(GAUSS_ORDER):
            absolute += GAUSS_WEIGHTS[i] * path.absolute[i]
        absolute *= panels.sizes[panels.pending]
        # Where the terms cancel, what is left is partly their rounding, and cannot be resolved.
        if absolute > start:
            panels.log_floor = max(panels.log_floor, log(absolute))
        if record_panel(panels):
            magnitude += absolute
    value = start + panels.total
    # A term's rounding grows with its exponent, and as the matrix nears a singular one.
    conditioning = (6 + 2 * fabs(log(fabs(value)))) / sqrt(determinant)
    return BoundedValue(value, 2e-16 * conditioning * magnitude)


def _determinant_of(r12: float, r13: float, r23: float) -> float:
    return (1 - r12) * (1 + r12) - r13 * r13 - r23 * (r23 - 2 * r12 * r13)


def _add_pair(
    panels: Panels,
    path: PlackettTerms,
    one: BoxSide,
    other: BoxSide,
    last: BoxSide,
    r: float,
    r_one: float,
    r_other: float,
    count: int,
    room: Intervals,
) -> None:
    """The derivative in r. The last variable has the correlations `r_one` and `r_other`."""
    if r == 0:
        return
    for i in range(GAUSS_ORDER):
        now = path.share[i] * r
        path.inverse[i] = 1 / ((1 - now) * (1 + now))
        path.weight[i] = 2 * INVERSE_TWO_PI * panels.nodes[i] * sqrt(path.inverse[i])
    df = room.df
    for corner in range(4):
        h = (one.start if corner < 2 else one.stop).high
        g = (other.stop if corner % 2 else other.start).high
        if isinf(h) or isinf(g):
            continue
        for i in range(GAUSS_ORDER):  # The corner's squared distance.
            now = path.share[i] * r
            path.term[i] = (h - now * g) * (h - now * g) * path.inverse[i] + g * g
        if count == 3:
            _condition_last(path, h, g, last, r, r_one, r_other, room)
        if isinf(df):
            for i in range(GAUSS_ORDER):
                path.term[i] *= 0.5
        else:
            for i in range(GAUSS_ORDER):
                path.term[i] = t_decay(path.term[i], df)
        signed = r if corner in (0, 3) else -r
        for i in range(GAUSS_ORDER):
            factor, exponent = room.factor[i], room.exponent[i]
            factor, exponent = factor if count == 3 else 1.0, exponent if count == 3 else 0.0
            term = times_exp(signed * path.weight[i] * factor, exponent - path.term[i], 0.0)
            panels.factors[i] += term
            path.absolute[i] += fabs(term)


def _condition_last(
    path: PlackettTerms,
    h: float,
    g: float,
    last: BoxSide,
    r: float,
    r_one: float,
    r_other: float,
    room: Intervals,
) -> None:
    """The probability of the last variable's interval, when the pair is at its corner (h, g)."""
    width, inverse_df = side_width(last), 1 / room.df
    for i in range(GAUSS_ORDER):
        now, one, other = path.share[i] * r, path.share[i] * r_one, path.share[i] * r_other
        inverse = path.inverse[i]
        mean = (h * (one - now * other) + g * (other - now * one)) * inverse
        variance = _determinant_of(now, one, other) * inverse * (1 + path.term[i] * inverse_df)
        inverse_sd = 1 / sqrt(variance)
        room.low[i] = (last.start.high - mean) * inverse_sd
        room.high[i], room.width[i] = (last.stop.high - mean) * inverse_sd, width * inverse_sd
    find_intervals(room, GAUSS_ORDER)


def _log_uncorrelated(box: SmallBox, df: float, panels: Panels, room: Intervals) -> float:
    """A product for the normal law. For a t law, the mean of that product over the radius."""
    use_normal(room)
    square = 0.0
    for k in range(box.sides):
        side = side_at(box, k)
        room.low[k], room.high[k], room.width[k] = side.start.high, side.stop.high, side_width(side)
        distance = max(side.start.high, -side.stop.high, 0.0)
        square += distance * distance
    if isinf(df):
        find_intervals(room, box.sides)
        factor, exponent = 1.0, 0.0
        for k in range(box.sides):
            factor, exponent = factor * room.factor[k], exponent + room.exponent[k]
        return exponent + log(factor)

    # The integrand is like the radius's density, moved to this mode. It falls by exp(-40) within:
    mode, above = -0.5 * log1p(square / df), 0.5 * log1p(13 / sqrt(df) + 100 / df)
    below, near_below = 40 / df + sqrt(40 / df), 1 / df + sqrt(40 / (df + 8))
    start_panels(panels, -inf)
    add_panel(panels, 0, mode - below, below - near_below)
    add_panel(panels, 0, mode - near_below, near_below)
    add_panel(panels, 0, mode, above)
    while next_panel(panels):
        for k in range(box.sides):
            side = side_at(box, k)
            width = side_width(side)
            for i in range(GAUSS_ORDER):
                radius, place = times_exp(1.0, panels.nodes[i], 0.0), k * GAUSS_ORDER + i
                room.low[place], room.high[place] = (
                    radius * side.start.high,
                    radius * side.stop.high,
                )
                room.width[place] = radius * width
        find_intervals(room, box.sides * GAUSS_ORDER)
        for i in range(GAUSS_ORDER):
            panels.factors[i], panels.exponents[i] = 1.0, -log_radius_fall(panels.nodes[i], df)
        for k in range(box.sides):
            for i in range(GAUSS_ORDER):
                panels.factors[i] *= room.factor[k * GAUSS_ORDER + i]
                panels.exponents[i] += room.exponent[k * GAUSS_ORDER + i]
        record_panel(panels)
    return log_of_panels(panels) + log_radius_peak(df)
