"""The x at which a tail has a given probability.

Newton's method for the log of the smaller tail runs along the family's line, within a bracket.
Each round finds the tails of all the rows that are still open.
"""

from typing import Final, NamedTuple

from variate._kernels.layout import Columns, struct
from variate._kernels.libm import expm1, fabs, inf, isnan, log, log1p, nan, nextafter, sqrt
from variate._kernels.mixture.family import Family, LawParameters, Points, add_point, law_of
from variate._kernels.mixture.tails import find_smaller_tails, probability_outside
from variate._kernels.special.elementary import precise_log, times_exp
from variate._kernels.special.normal_quantile import normal_quantile_from_log
from variate._kernels.special.pairs import Pair, subtract

LOG_HALF: Final = -0.6931471805599453
# Halving closes any bracket of doubles in 66 rounds, and comes at least every third.
MOST_ROUNDS: Final = 250


@struct
class Trial(NamedTuple):
    """The log of the tail less its target, signed to rise with x, and its slope along the line."""

    miss: float
    slope: float


@struct
class QuantileSearches(Columns):
    least: float  # The doubles next to the ends of the support.
    greatest: float
    upper: list[bool]
    target: list[Pair]  # The log of the tail.
    low: list[float]
    high: list[float]
    last_step: list[float]
    last_trial: list[Trial]  # Its slope is 0 unless Newton's method made the last step.


def needs_quantile_search(
    family: Family, p: float, law: LawParameters, upper: bool, as_log: bool
) -> bool:
    """Whether p lies strictly between the tail's values at the ends of the support."""
    if law.first > 0:
        return -inf < p < 0 if as_log else 0 < p < 1
    at_lowest = probability_outside(family, family.lowest, law, upper, as_log)
    at_highest = probability_outside(family, family.highest, law, upper, as_log)
    return at_highest < p < at_lowest if upper else at_lowest < p < at_highest


def quantile_outside(
    family: Family, p: float, law: LawParameters, upper: bool, as_log: bool
) -> float:
    if not (p <= 0 if as_log else 0 <= p <= 1):
        return nan
    at_lowest = probability_outside(family, family.lowest, law, upper, as_log)
    return family.lowest if (p >= at_lowest if upper else p <= at_lowest) else family.highest


def find_quantiles(family: Family, asked: Points, upper: bool, as_log: bool) -> None:
    """Set each `value` to the quantile of the probability in `x`."""
    searches = QuantileSearches()
    trials = Points()
    searches.least = nextafter(family.lowest, family.highest)
    searches.greatest = nextafter(family.highest, family.lowest)
    trials.count = 0
    for i in range(asked.count):
        _start_search(family, searches, i, asked.x[i], upper, as_log)
        z = normal_quantile_from_log(max(searches.target[i].high, -1e30))
        x = family.guess(-z if searches.upper[i] else z, law_of(asked, i))
        add_point(
            trials, i, min(max(x, searches.least), searches.greatest), law_of(asked, i), False
        )
    for attempt in range(MOST_ROUNDS):
        find_smaller_tails(family, trials)
        count, trials.count = trials.count, 0
        for k in range(count):
            i, law = trials.row[k], law_of(trials, k)
            trial = _judge_trial(trials, k, searches.upper[i], searches.target[i])
            asked.value[i] = trials.x[k]
            if _improve_quantile(family, searches, asked, i, trial, attempt):
                add_point(trials, i, asked.value[i], law, False)
        if trials.count == 0:
            break
    for k in range(trials.count):
        asked.value[trials.row[k]] = nan
    if not as_log:
        family.polish(asked, upper)


def _start_search(
    family: Family, searches: QuantileSearches, i: int, p: float, upper: bool, as_log: bool
) -> None:
    if p > (LOG_HALF if as_log else 0.5):
        p, upper, as_log = (-expm1(p) if as_log else 1 - p), not upper, False
    searches.upper[i] = upper
    searches.target[i] = Pair(p, 0.0) if as_log else precise_log(p)
    searches.low[i], searches.high[i] = family.lowest, family.highest
    searches.last_step[i], searches.last_trial[i] = inf, Trial(0.0, 0.0)


def _judge_trial(trials: Points, k: int, upper: bool, target: Pair) -> Trial:
    tail, density, exponent = trials.sums.tail[k], trials.sums.density[k], trials.sums.exponent[k]
    if trials.upper[k] != upper:
        miss = (log1p(-trials.value[k]) - target.high) - target.low
        slope = times_exp(density, exponent, 0.0) / (1 - trials.value[k])
    else:
        gap = subtract(Pair(exponent, 0.0), target)
        if fabs(gap.high) < 300:  # Near the root, this takes the log of a number near 1.
            miss = log(times_exp(tail, gap.high, gap.low))
        else:
            miss = log(tail) + (exponent - target.high)
        slope = density / tail if tail else 0.0
    return Trial(-miss if upper else miss, slope)


def _improve_quantile(
    family: Family, searches: QuantileSearches, asked: Points, i: int, trial: Trial, attempt: int
) -> bool:
    """Replace the `value` that gave this trial by the next. Return whether that needs a trial."""
    x, miss, last_step = asked.value[i], trial.miss, searches.last_step[i]
    if isnan(miss):
        asked.value[i] = nan
    if not fabs(miss) > 0:
        return False
    low = searches.low[i] = x if miss < 0 else searches.low[i]
    high = searches.high[i] = x if miss > 0 else searches.high[i]

    step = _halley_step(trial, searches.last_trial[i], last_step)
    moved = family.move(x, step, law_of(asked, i))
    asked.value[i] = moved if low <= moved <= high else x
    # Newton's method leaves about the square of the step, in x or in the miss. A short step alone
    # proves nothing, since the slope of a logarithm beyond -1e16 may have no correct digit.
    is_short = moved == x or fabs(step) * max(fabs(step), fabs(miss)) < 1e-16
    if fabs(miss) < (1e-6 * -searches.target[i].high if is_short else 2e-16):
        return False
    if x == (searches.greatest if miss < 0 else searches.least):  # The root is beyond the doubles.
        asked.value[i] = high if miss < 0 else low
        return False

    if moved == x:
        moved = nextafter(x, high if miss < 0 else low)
    moved = min(max(moved, searches.least), searches.greatest)
    if not low < moved < high or (attempt > 3 and not fabs(step) < 0.5 * fabs(last_step)):
        moved = _halve_bracket(max(low, searches.least), min(high, searches.greatest))
        if not low < moved < high:
            return False
        step, trial = inf, Trial(0.0, 0.0)
    asked.value[i], searches.last_step[i], searches.last_trial[i] = moved, step, trial
    return True


def _halley_step(trial: Trial, last: Trial, last_step: float) -> float:
    """Newton's step, with Halley's correction once two trials supply the curvature."""
    if not trial.slope > 0:
        return -trial.miss * inf
    step = -trial.miss / trial.slope
    if (
        last.slope > 0 and last_step and fabs(trial.miss) > 1e-12
    ):  # A smaller miss is mostly rounding error.
        # Half the second derivative, at this trial, of the cubic through both.
        bend = (2 * trial.slope + last.slope - 3 * (trial.miss - last.miss) / last_step) / last_step
        if fabs(step * bend) < 0.5 * trial.slope:
            return -trial.miss / (trial.slope + step * bend)
    return step


def _halve_bracket(low: float, high: float) -> float:
    """A point with about as many doubles on either side."""
    if low < 0 < high:
        return 0.0
    middle = sqrt(max(fabs(low), 5e-324)) * sqrt(max(fabs(high), 5e-324))
    middle = middle if high > 0 else -middle
    return middle if low < middle < high else low + 0.5 * (high - low)
