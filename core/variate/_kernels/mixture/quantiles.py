"""The x at which a tail has a given probability.

Newton's method for the log of the smaller tail runs along the family's line, within a bracket.
Each round finds the tails of all the rows that are still open.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import expm1, fabs, inf, isnan, nan, nextafter, sqrt
from variate._kernels.mixture.family import Family, LawParameters, LawPoints, add_point, law_of
from variate._kernels.mixture.tails import find_smaller_tails, probability_outside
from variate._kernels.special.elementary import precise_log
from variate._kernels.special.pairs import Pair, add, subtract

LOG_HALF: Final = -0.6931471805599453
# Halving closes any bracket of doubles in 66 rounds, and comes at least every third.
MOST_ROUNDS: Final = 250


@struct
class QuantileSearches(Chunk):
    """The rows that are still open, in the same places as their trial points."""

    least: float  # The doubles next to the ends of the support.
    greatest: float
    upper: list[bool]
    target: list[float]  # The log of the tail.
    target_low: list[float]
    first_score: list[float]  # The normal score, from which the family guesses.
    low: list[float]
    high: list[float]
    miss: list[float]  # The log of the tail less its target, signed to rise with x.
    slope: list[float]  # Of the miss, along the line.
    step: list[float]  # Infinite where the trial point came from no step of Newton's.
    last_step: list[float]
    moved: list[float]  # Where the step leads.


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


def find_quantiles(family: Family, asked: LawPoints, upper: bool, as_log: bool) -> None:
    """Set each `value` to the quantile of the probability in `x`."""
    searches = QuantileSearches()
    trials = LawPoints()
    searches.least = nextafter(family.lowest, family.highest)
    searches.greatest = nextafter(family.highest, family.lowest)
    _start_searches(family, searches, trials, asked, upper, as_log)
    for attempt in range(MOST_ROUNDS):
        find_smaller_tails(family, trials)
        for k in range(trials.count):
            _choose_step(searches, trials, k)
        family.move(trials, searches.step, searches.moved)
        count, trials.count = trials.count, 0
        for k in range(count):
            if _stays_open(searches, k, trials.x[k], attempt):
                _keep_search(searches, k, trials.count)
                add_point(trials, trials.row[k], searches.moved[k], law_of(trials, k), False)
            else:
                asked.value[trials.row[k]] = searches.moved[k]
        if trials.count == 0:
            break
    for k in range(trials.count):
        asked.value[trials.row[k]] = nan
    if not as_log:
        family.polish(asked, upper)


def _start_searches(
    family: Family,
    searches: QuantileSearches,
    trials: LawPoints,
    asked: LawPoints,
    upper: bool,
    as_log: bool,
) -> None:
    """Aim each search at the smaller tail, and place its first trial."""
    trials.count = 0
    for i in range(asked.count):
        add_point(trials, i, 0.0, law_of(asked, i), False)
        searches.upper[i] = upper != (asked.x[i] > (LOG_HALF if as_log else 0.5))
    if as_log:
        for i in range(asked.count):
            log_p = asked.x[i]
            target = precise_log(-expm1(log_p)) if log_p > LOG_HALF else Pair(log_p, 0.0)
            searches.target[i], searches.target_low[i] = target.high, target.low
    else:
        for i in range(asked.count):
            target = precise_log(min(asked.x[i], 1 - asked.x[i]))
            searches.target[i], searches.target_low[i] = target.high, target.low
    for i in range(asked.count):
        score = _rough_score(searches.target[i])
        searches.first_score[i] = -score if searches.upper[i] else score
    family.guess(trials, searches.first_score)
    for i in range(asked.count):
        trials.x[i] = min(max(trials.x[i], searches.least), searches.greatest)
        searches.low[i], searches.high[i] = family.lowest, family.highest
        searches.miss[i], searches.slope[i], searches.step[i] = 0.0, 0.0, inf


def _rough_score(log_tail: float) -> float:
    """The normal quantile of a lower tail, within 5e-4 (Abramowitz and Stegun 26.2.23)."""
    t = sqrt(-2 * max(log_tail, -1e30))
    top = 2.515517 + t * (0.802853 + t * 0.010328)
    return top / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) - t


def _choose_step(searches: QuantileSearches, trials: LawPoints, k: int) -> None:
    """Newton's step, with Halley's correction once two trials supply the curvature."""
    tail, exponent, value = trials.sums.tail[k], trials.sums.exponent[k], trials.value[k]
    upper, last_step = searches.upper[k], searches.step[k]
    last_miss, last_slope = searches.miss[k], searches.slope[k]
    tail = max(tail, 5e-324)
    slope = trials.sums.density[k] / tail
    if trials.upper[k] != upper:
        tail, exponent, slope = 1 - value, 0.0, slope * value / (1 - value)
    target = Pair(searches.target[k], searches.target_low[k])
    gap = subtract(Pair(max(exponent, -1.7e308), 0.0), target)
    miss = add(precise_log(tail), gap).high
    miss = -miss if upper else miss

    slope = max(slope, 1e-300)
    step = -miss / slope
    # Half the second derivative, at this trial, of the cubic through both.
    inverse = 1 / last_step
    bend = (2 * slope + last_slope - 3 * (miss - last_miss) * inverse) * inverse
    correction = step * bend if fabs(miss) > 1e-12 else 0.0  # A smaller miss is mostly rounding.
    correction = correction if fabs(correction) < 0.5 * slope else 0.0
    step = -miss / (slope + correction)
    searches.miss[k], searches.slope[k] = miss, slope
    searches.step[k], searches.last_step[k] = step, last_step


def _stays_open(searches: QuantileSearches, k: int, x: float, attempt: int) -> bool:
    """Whether the row needs another trial. Leave that point, or else the answer, in `moved`."""
    miss, step, moved = searches.miss[k], searches.step[k], searches.moved[k]
    low = searches.low[k] = x if miss < 0 else searches.low[k]
    high = searches.high[k] = x if miss > 0 else searches.high[k]
    if not low <= moved <= high:
        searches.moved[k] = nan if isnan(miss) else x
    # Newton's method leaves about the square of the step, in x or in the miss. A short step alone
    # proves nothing, since the slope of a logarithm beyond -1e16 may have no correct digit.
    is_short = moved == x or fabs(step) * max(fabs(step), fabs(miss)) < 1e-16
    if not fabs(miss) >= (1e-6 * -searches.target[k] if is_short else 2e-16):
        return False
    if x == (searches.greatest if miss < 0 else searches.least):  # The root is beyond the doubles.
        searches.moved[k] = high if miss < 0 else low
        return False

    if moved == x:
        moved = nextafter(x, high if miss < 0 else low)
    moved = min(max(moved, searches.least), searches.greatest)
    is_slow = attempt > 3 and not fabs(step) < 0.5 * fabs(searches.last_step[k])
    if is_slow or not low < moved < high or step == 0:
        moved = _halve_bracket(max(low, searches.least), min(high, searches.greatest))
        if not low < moved < high:
            return False
        searches.step[k] = inf
    searches.moved[k] = moved
    return True


def _keep_search(searches: QuantileSearches, k: int, place: int) -> None:
    searches.upper[place], searches.step[place] = searches.upper[k], searches.step[k]
    searches.target[place], searches.target_low[place] = searches.target[k], searches.target_low[k]
    searches.low[place], searches.high[place] = searches.low[k], searches.high[k]
    searches.miss[place], searches.slope[place] = searches.miss[k], searches.slope[k]


def _halve_bracket(low: float, high: float) -> float:
    """A point with about as many doubles on either side."""
    if low < 0 < high:
        return 0.0
    middle = sqrt(max(fabs(low), 5e-324)) * sqrt(max(fabs(high), 5e-324))
    middle = middle if high > 0 else -middle
    return middle if low < middle < high else low + 0.5 * (high - low)
