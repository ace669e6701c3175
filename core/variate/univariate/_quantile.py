"""A quantile from a law's tail and density, usually in three or four evaluations."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from variate._kernels.libm import exp
from variate._kernels.special.normal import mills_ratio
from variate._kernels.special.normal_quantile import normal_quantile_from_log
from variate.errors import NoSolutionError
from variate.univariate._line import Line

# Whether the tail is the upper one, its logarithm, and the logarithm of the density.
Tail: TypeAlias = tuple[bool, float, float]

LOG_HALF = -math.log(2)
MOST_EVALUATIONS = 150  # Halving alone would reach any double in about 75.
MOST_RETREATS = 12  # From points at which the law cannot be evaluated.
CLOSE = 1e-8  # Newton's method squares an error, so a step this small is the last that matters.


class Probe(NamedTuple):
    x: float
    miss: float  # The normal score of x, less the one that is wanted.
    slope: float  # Of that score, along the line.


def log_complement(log_p: float) -> float:
    """log(1 - p), by Mächler's (2012) rule."""
    if log_p >= 0:
        return -math.inf
    return math.log(-math.expm1(log_p)) if log_p > LOG_HALF else math.log1p(-math.exp(log_p))


def smaller(upper: bool, log_tail: float) -> tuple[bool, float]:
    """A tail, or its complement if that is smaller."""
    return (not upper, log_complement(log_tail)) if log_tail > LOG_HALF else (upper, log_tail)


def normal_score(upper: bool, log_tail: float) -> float:
    """The standard normal quantile with this tail, which is at most a half."""
    score = normal_quantile_from_log(log_tail) if log_tail > -math.inf else -math.inf
    return -score if upper else score


def find_quantile(tail: Callable[[float], Tail], line: Line, score: float, guess: float) -> float:
    """The x that has this normal score, by Newton's method kept within a bracket.

    Along the line the score is nearly straight, in the bulk and well into both tails.
    """
    low, high = line
    last: Probe | None = None
    x, reach, last_step, retreats = line.inside(guess), 4.0, math.inf, 0
    for attempt in range(MOST_EVALUATIONS):
        try:
            probe = _probe(tail, line, x, score)
        except NoSolutionError:
            if last is None or (retreats := retreats + 1) > MOST_RETREATS:
                raise
            x = line.between(*sorted((last.x, x)))
            continue
        if probe.miss == 0:
            return x
        low, high = (low, x) if probe.miss > 0 else (x, high)
        if x == line.inside(end := high if probe.miss < 0 else low) and end in line:
            return end  # The quantile is beyond the doubles.
        step = _step(line, probe, last)
        moved = line.moved(x, max(-reach, min(step, reach)))
        if moved == x or (abs(probe.miss) < CLOSE and abs(step) < CLOSE):
            return moved if low <= moved <= high else x
        moved = line.inside(moved)
        stalled = attempt > 3 and abs(step) > 0.5 * abs(last_step)
        if stalled and abs(probe.miss) < CLOSE**1.5:
            return x  # What is left of the miss is the rounding of the tail.
        if not low < moved < high or (stalled and low not in line and high not in line):
            moved = line.between(line.inside(low), line.inside(high))
            if not low < moved < high:
                return x
        x, last, last_step, reach = moved, probe, step, 3 * reach
    raise NoSolutionError("the search for the quantile did not converge")


def _probe(tail: Callable[[float], Tail], line: Line, x: float, score: float) -> Probe:
    upper, log_tail, log_density = tail(x)
    upper, log_tail = smaller(upper, log_tail)
    found = normal_score(upper, log_tail)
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
