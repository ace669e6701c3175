"""A quantile from a law's tail and density, usually in three or four evaluations."""

import math
from collections.abc import Callable
from typing import NamedTuple

from variate._kernels.libm import exp
from variate._kernels.special.normal import mills_ratio
from variate._kernels.special.normal_quantile import normal_quantile_from_log
from variate.errors import NoSolutionError
from variate.univariate._line import Line
from variate.univariate._tails import Tail, smaller

MOST_EVALUATIONS = 200  # Halving alone reaches any double in about 75.
LEAST_FOR_SLOPE = -1e11  # Below this log tail, its gap to the log density has too few digits.
MOST_RETREATS = 12  # From points at which the law cannot be evaluated.
CLOSE = 1e-8  # Newton's method squares an error, so a step this small is the last that matters.


class Probe(NamedTuple):
    x: float
    miss: float  # The normal score of x, less the one that is wanted.
    slope: float  # Of that score, along the line.


def normal_score(upper: bool, log_tail: float) -> float:
    """The standard normal quantile with this tail, which is at most a half."""
    score = normal_quantile_from_log(log_tail) if log_tail > -math.inf else -math.inf
    return -score if upper else score


def find_quantile(tail: Callable[[float], Tail], line: Line, score: float, guess: float) -> float:
    """The x that has this normal score, by Newton's method kept within a bracket.

    Along the line the score is nearly straight, in the bulk and well into both tails.
    """
    below: Probe | None = None  # The nearest probe on each side of the quantile.
    above: Probe | None = None
    last: Probe | None = None
    x, last_step, retreats = line.inside(guess), math.inf, 0
    for attempt in range(MOST_EVALUATIONS):
        try:
            probe = _probe(tail, line, x, score)
        except NoSolutionError:
            if last is None or (retreats := retreats + 1) > MOST_RETREATS:
                raise
            x = line.between(*sorted((last.x, x)))
            continue
        step = _step(line, probe, last)
        # Close to the quantile, steps that stop shrinking only follow the rounding of the tail.
        stalled = attempt > 2 and not abs(step) < 0.5 * abs(last_step)
        if probe.miss == 0 or (stalled and abs(probe.miss) < CLOSE**1.5):
            return x
        if abs(probe.miss) < CLOSE and abs(step) < CLOSE:
            return line.inside(line.moved(x, step))
        below, above = (below, probe) if probe.miss > 0 else (probe, above)
        end = line.lowest if probe.miss > 0 else line.highest
        if below and above:
            moved = _moved(line, x, step, end)
            if stalled or not below.x < moved < above.x:
                moved = line.between(below.x, above.x)
            if not below.x < moved < above.x:  # They are neighbours.
                return min(below, above, key=lambda each: abs(each.miss)).x
        elif x == line.inside(end):
            return end  # The quantile is beyond the doubles.
        else:
            # Until it is bracketed, the search neither leaps nor crawls.
            length = min(max(abs(step), 2 * abs(last_step) if stalled else 0), 4 * 3.0**attempt)
            moved = _moved(line, x, step := math.copysign(length, step), end)
        x, last, last_step = moved, probe, step
    raise NoSolutionError("the search for the quantile did not converge")


def _moved(line: Line, x: float, step: float, end: float) -> float:
    """A step towards that end of the support, by at least one double."""
    moved = line.inside(line.moved(x, step))
    return moved if (moved - x) * math.copysign(1, step) > 0 else math.nextafter(x, end)


def _probe(tail: Callable[[float], Tail], line: Line, x: float, score: float) -> Probe:
    upper, log_tail, log_density = tail(x)
    upper, log_tail = smaller(upper, log_tail)
    found = normal_score(upper, log_tail)
    if log_tail < LEAST_FOR_SLOPE:
        return Probe(x, found - score, math.nan)
    # The slope in x is the density over the normal one, and the normal one is tail / Mills' ratio.
    slope = exp(log_density - log_tail + math.log(line.stretch(x))) * mills_ratio(abs(found))
    return Probe(x, found - score, slope)


def _step(line: Line, probe: Probe, last: Probe | None) -> float:
    """Newton's step, with Halley's correction once two probes show the curvature."""
    if not 0 < probe.slope < math.inf:
        return math.copysign(math.inf, -probe.miss)
    step = -probe.miss / probe.slope
    if last and abs(probe.miss) > CLOSE and (gap := line.place(probe.x) - line.place(last.x)):
        # Half the second derivative, at the newer probe, of the cubic through both.
        bend = (2 * probe.slope + last.slope - 3 * (probe.miss - last.miss) / gap) / gap
        if abs(step * bend) < 0.5 * probe.slope:
            step /= 1 + step * bend / probe.slope
    return step
