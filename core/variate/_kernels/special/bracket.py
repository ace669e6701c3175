"""Chandrupatla's (1997) root finder, Advances in Engineering Software 28, 145-149."""

from collections.abc import Callable
from typing import NamedTuple

from variate._kernels.layout import struct
from variate._kernels.libm import fabs


@struct
class RootProbe(NamedTuple):
    x: float
    f: float


@struct
class Bracket(NamedTuple):
    """To start, give the newest probe again as the dropped one."""

    newest: RootProbe
    opposite: RootProbe  # Its f has the other sign.
    dropped: RootProbe


def close_bracket(
    function: Callable[[float], float], low: float, f_low: float, high: float, f_high: float
) -> float:
    """The root between two points at which the function differs in sign."""
    bracket = Bracket(RootProbe(low, f_low), RootProbe(high, f_high), RootProbe(low, f_low))
    while not is_tight(bracket):
        x = next_point(bracket)
        f = function(x)
        bracket = narrow(bracket, RootProbe(x, f))
    return best_point(bracket)


def narrow(bracket: Bracket, probe: RootProbe) -> Bracket:
    if (probe.f > 0) == (bracket.newest.f > 0):
        return Bracket(probe, bracket.opposite, bracket.newest)
    return Bracket(probe, bracket.newest, bracket.opposite)


def is_tight(bracket: Bracket) -> bool:
    a, b = bracket.newest, bracket.opposite
    return a.f == 0 or b.f == 0 or fabs(b.x - a.x) <= 2 * _tolerance(a.x, b.x)


def best_point(bracket: Bracket) -> float:
    a, b = bracket.newest, bracket.opposite
    return a.x if fabs(a.f) < fabs(b.f) else b.x


def next_point(bracket: Bracket) -> float:
    """By inverse quadratic interpolation where that is monotone, and else the midpoint."""
    a, b, c = bracket.newest, bracket.opposite, bracket.dropped
    place, height = (a.x - b.x) / (c.x - b.x), (a.f - b.f) / (c.f - b.f)
    if not (height * height < place and (1 - height) * (1 - height) < 1 - place):
        return 0.5 * a.x + 0.5 * b.x
    move = a.f / (b.f - a.f) * c.f / (b.f - c.f) * (b.x - a.x)
    move += a.f / (c.f - a.f) * b.f / (c.f - b.f) * (c.x - a.x)
    margin = _tolerance(a.x, b.x)
    return min(max(a.x + move, min(a.x, b.x) + margin), max(a.x, b.x) - margin)


def _tolerance(a: float, b: float) -> float:
    """Two units in the last place."""
    return 4.5e-16 * min(fabs(a), fabs(b)) + 5e-324
