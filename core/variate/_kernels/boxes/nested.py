"""Any box of up to three variables, however small its probability.

It is the integral over the first variable of its density times the probability of the others given
it, which is a box of one variable fewer. Given x, a t law has one more degree of freedom and is
stretched by `local_spread`. Every term is positive, so the error is relative.

The range is cut into pieces, each of which starts at an anchor. Its nodes lie at unit sinh(v) from
there, so that they resolve a sharp feature at the anchor and still reach far.
"""

from typing import Final

from variate._kernels.boxes.anchors import Anchors, anchors_for_three, anchors_for_two, local_spread
from variate._kernels.boxes.geometry import (
    BoxSide,
    Regression,
    SmallBox,
    overlap,
    partial_correlation,
    regress,
    side_given,
    side_width,
)
from variate._kernels.boxes.intervals import (
    NO_MASS,
    Intervals,
    find_intervals,
    log_interval,
    t_decay,
    use_margin,
)
from variate._kernels.boxes.panels import (
    GAUSS_ORDER,
    Panels,
    add_panel,
    log_of_panels,
    next_panel,
    record_panel,
    start_panels,
)
from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import exp, fabs, hypot, inf, isinf, log, log1p, sqrt
from variate._kernels.special.elementary import exp_minus_one
from variate._kernels.special.pairs import Pair, add
from variate._support.arrays import Array

NORMAL_REACH: Final = 10.0  # A normal integrand falls by exp(-50) within this of its mode.
LOG_UNSEEN: Final = -50.0  # The integrand beyond an anchor is left out below this share.
LONGEST_FIRST_PANEL: Final = 6.0  # In v. A longer one could miss what happens at its anchor.


@struct
class Slices(Chunk):
    """The integrand at some values of the first variable."""

    level: int  # How many variables were given before this box.
    is_pair: bool
    df: float
    peak: float
    second: Regression
    third: Regression
    inner_r: Pair
    high: list[float]
    low: list[float]


@struct
class Pieces(Chunk):
    count: int
    anchor: list[int]
    unit: list[float]  # Negative for a piece that runs downwards.


def side_log_probability(side: BoxSide, margins: Array, level: int, room: Intervals) -> float:
    if not side_width(side) > 0:
        return -inf
    use_margin(room, margins, level)
    room.low[0], room.high[0], room.width[0] = side.start.high, side.stop.high, side_width(side)
    find_intervals(room, 1)
    return log_interval(room, 0)


def nested_log_probability(box: SmallBox, margins: Array, level: int, room: Intervals) -> float:
    """NaN if the quadrature fails. No side may be empty."""
    if box.sides == 1:
        return side_log_probability(box.first, margins, level, room)
    slices = Slices()
    anchors = Anchors()
    df = slices.df = float(margins[level, 0])
    slices.level, slices.is_pair, slices.peak = level, box.sides == 2, float(margins[level, 1])
    slices.second = regress(box.second, box.r12)
    if isinf(slices.second.inverse_sd.high):
        side = overlap(box.first, box.second, box.r12.high)
        return side_log_probability(side, margins, level, room)
    if slices.is_pair:
        use_margin(room, margins, level + 1)
        anchors_for_two(anchors, box.first, slices.second, df)
    else:
        slices.third = regress(box.third, box.r13)
        slices.inner_r = partial_correlation(box, slices.second, slices.third)
        anchors_for_three(anchors, box.first, slices.second, slices.third, slices.inner_r, df)

    panels = Panels()
    pieces = Pieces()
    _plan_pieces(pieces, panels, anchors, slices, margins, room)
    while next_panel(panels):
        k, unit = pieces.anchor[panels.piece], pieces.unit[panels.piece]
        anchor = Pair(anchors.high[k], anchors.low[k])
        for i in range(GAUSS_ORDER):
            grown = exp_minus_one(panels.nodes[i])
            sine = 0.5 * (grown + grown / (1 + grown))
            x = add(anchor, Pair(unit * sine, 0.0))
            slices.high[i], slices.low[i] = x.high, x.low
            panels.factors[i] = fabs(unit) * (1 + grown - sine)
        _weigh_slices(slices, panels, GAUSS_ORDER, margins, room)
        record_panel(panels)
    if df < 1:
        _add_power_tails(panels, anchors, slices, margins, room)
    return log_of_panels(panels)


def _weigh_slices(
    slices: Slices, panels: Panels, count: int, margins: Array, room: Intervals
) -> None:
    """Multiply the panel's factors by the integrand, and set its exponents."""
    df, second = slices.df, slices.second
    if slices.is_pair:
        for i in range(count):
            x = Pair(slices.high[i], slices.low[i])
            side = side_given(second, x, 1 / local_spread(x.high, df))
            room.low[i], room.high[i] = side.start.high, side.stop.high
            room.width[i] = side_width(side)
        find_intervals(room, count)
        for i in range(count):
            panels.factors[i] *= room.factor[i]
            panels.exponents[i] = room.exponent[i]
    else:
        for i in range(count):
            x = Pair(slices.high[i], slices.low[i])
            shrink, r = 1 / local_spread(x.high, df), slices.inner_r
            side, other = side_given(second, x, shrink), side_given(slices.third, x, shrink)
            inner = SmallBox(2, side, other, other, r, r, r, False)
            logarithm = nested_log_probability(inner, margins, slices.level + 1, room)
            panels.exponents[i] = NO_MASS if logarithm == -inf else logarithm
            panels.factors[i] *= 0.0 if logarithm == -inf else 1.0
    if isinf(df):
        for i in range(count):
            panels.factors[i] *= slices.peak
            panels.exponents[i] -= slices.high[i] * (0.5 * slices.high[i] + slices.low[i])
    else:
        for i in range(count):
            square = slices.high[i] * slices.high[i]
            panels.factors[i] *= slices.peak / sqrt(1 + square / df)
            panels.exponents[i] -= t_decay(square, df)


def _plan_pieces(
    pieces: Pieces,
    panels: Panels,
    anchors: Anchors,
    slices: Slices,
    margins: Array,
    room: Intervals,
) -> None:
    """The integrand has one mode, so it can be cut off at an anchor where it is negligible."""
    df, first, last = slices.df, 0, anchors.count - 1
    steepness, log_floor, least = anchors.reach, -inf, -inf
    if not anchors.has_kinks:  # At a kink the integrand may be 0, and yet large beside it.
        steepness, log_floor = _probe_anchors(panels, anchors, slices, margins, room)
        least = log_floor + LOG_UNSEEN - log(NORMAL_REACH * (1.0 if isinf(df) else anchors.reach))
    else:
        for k in range(anchors.count):
            panels.exponents[k] = 0.0
    while first < last and panels.exponents[first] < least:
        first += 1
    while first < last and panels.exponents[last] < least:
        last -= 1
    start_panels(panels, log_floor)
    pieces.count = 0
    for k in range(first, last + 1):
        unit = _unit_at(anchors, k, steepness)
        if k > 0:
            _add_piece(pieces, panels, k, -unit, _gap(anchors, k - 1), k == first, df)
        elif isinf(anchors.side.start.high):
            _add_piece(pieces, panels, k, -unit, _open_length(anchors), True, df)
        if k < anchors.count - 1:
            _add_piece(pieces, panels, k, unit, _gap(anchors, k), k == last, df)
        elif isinf(anchors.side.stop.high):
            _add_piece(pieces, panels, k, unit, _open_length(anchors), True, df)


def _probe_anchors(
    panels: Panels, anchors: Anchors, slices: Slices, margins: Array, room: Intervals
) -> tuple[float, float]:
    """The box's distance, and the log of a rough integral. Leaves each log value in the panel."""
    for k in range(anchors.count):
        slices.high[k], slices.low[k], panels.factors[k] = anchors.high[k], anchors.low[k], 1.0
    _weigh_slices(slices, panels, anchors.count, margins, room)
    highest = -inf
    for k in range(anchors.count):
        panels.exponents[k] += log(panels.factors[k])
        highest = max(highest, panels.exponents[k])
    steepness, log_floor = sqrt(max(-2 * highest, 0.0)), -inf
    width = side_width(anchors.side)
    for k in range(anchors.count):
        length = min(_unit_at(anchors, k, steepness) / 32, width)
        log_floor = max(log_floor, panels.exponents[k] + log(length))
    return steepness, log_floor


def _unit_at(anchors: Anchors, k: int, steepness: float) -> float:
    """At a distance z from the centre, the integrand may fall by e within finest/z."""
    spread, root_df = local_spread(anchors.high[k], anchors.df), sqrt(anchors.df + 1)
    return anchors.finest * spread * min(4.0, root_df) / (1 + min(steepness, root_df) / 8)


def _gap(anchors: Anchors, k: int) -> float:
    return (anchors.high[k + 1] - anchors.high[k]) + (anchors.low[k + 1] - anchors.low[k])


def _open_length(anchors: Anchors) -> float:
    """Beyond this a t law's integrand is negligible, or is a power of x to every digit."""
    return NORMAL_REACH * anchors.reach * exp(36 / max(anchors.df, 1.0))


def _add_piece(
    pieces: Pieces, panels: Panels, k: int, unit: float, gap: float, is_alone: bool, df: float
) -> None:
    """It goes half way to the next anchor, or the whole way if no piece comes from there."""
    length = gap if is_alone else 0.5 * gap
    ratio = (min(length, NORMAL_REACH) if isinf(df) else length) / fabs(unit)
    size = log1p(ratio + ratio * (ratio / (1 + hypot(1.0, ratio))))  # asinh
    pieces.anchor[pieces.count], pieces.unit[pieces.count] = k, unit
    if size > LONGEST_FIRST_PANEL:
        add_panel(panels, pieces.count, 0.5 * LONGEST_FIRST_PANEL, size - 0.5 * LONGEST_FIRST_PANEL)
        size = 0.5 * LONGEST_FIRST_PANEL
    add_panel(panels, pieces.count, 0.0, size)
    pieces.count += 1


def _add_power_tails(
    panels: Panels, anchors: Anchors, slices: Slices, margins: Array, room: Intervals
) -> None:
    """Past the last node of an open end, the integrand falls as |x|^-(df + 1)."""
    length = _open_length(anchors)
    slices.high[0] = anchors.high[0] - length
    slices.high[1] = anchors.high[anchors.count - 1] + length
    slices.low[0] = slices.low[1] = 0.0
    panels.factors[0] = -slices.high[0] / slices.df if isinf(anchors.side.start.high) else 0.0
    panels.factors[1] = slices.high[1] / slices.df if isinf(anchors.side.stop.high) else 0.0
    _weigh_slices(slices, panels, 2, margins, room)
    for end in range(2):
        if panels.factors[end] > 0:
            panels.total += panels.factors[end] * exp(panels.exponents[end] - panels.top)
