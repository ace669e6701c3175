"""The x at which a tail has a given probability.

The search of search/newton.py runs on the log of the smaller tail, along the family's line. Each
round finds the tails of all the rows that are still open.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import expm1, inf, nan, nextafter, sqrt
from variate._kernels.mixture.family import Family, LawParameters, LawPoints, add_point, law_of
from variate._kernels.mixture.tails import find_smaller_tails, probability_outside
from variate._kernels.search.newton import (
    MOST_SEARCH_ROUNDS,
    QuantileSearches,
    choose_newton_step,
    keep_search,
    open_search,
    search_stays_open,
)
from variate._kernels.special.elementary import precise_log
from variate._kernels.special.pairs import Pair, add, subtract

LOG_HALF: Final = -0.6931471805599453


@struct
class QuantileTargets(Chunk):
    """What each open search aims at."""

    upper: list[bool]
    target: list[float]  # The log of the tail.
    target_low: list[float]
    first_score: list[float]  # The normal score, from which the family guesses.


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
    targets = QuantileTargets()
    trials = LawPoints()
    _aim_searches(targets, asked, upper, as_log)
    _start_searches(family, searches, targets, trials, asked)
    for attempt in range(MOST_SEARCH_ROUNDS):
        find_smaller_tails(family, trials)
        for k in range(trials.count):
            _choose_step(searches, targets, trials, k)
        family.move(trials, searches.step, searches.moved)
        count, trials.count = trials.count, 0
        for k in range(count):
            if search_stays_open(searches, k, trials.x[k], attempt):
                keep_search(searches, k, trials.count)
                _keep_target(targets, k, trials.count)
                add_point(trials, trials.row[k], searches.moved[k], law_of(trials, k), False)
            else:
                asked.value[trials.row[k]] = searches.moved[k]
        if trials.count == 0:
            break
    for k in range(trials.count):
        asked.value[trials.row[k]] = nan
    if not as_log:
        family.polish(asked, upper)


def _aim_searches(targets: QuantileTargets, asked: LawPoints, upper: bool, as_log: bool) -> None:
    """Aim each search at the smaller tail."""
    for i in range(asked.count):
        targets.upper[i] = upper != (asked.x[i] > (LOG_HALF if as_log else 0.5))
    if as_log:
        for i in range(asked.count):
            log_p = asked.x[i]
            target = precise_log(-expm1(log_p)) if log_p > LOG_HALF else Pair(log_p, 0.0)
            targets.target[i], targets.target_low[i] = target.high, target.low
    else:
        for i in range(asked.count):
            target = precise_log(min(asked.x[i], 1 - asked.x[i]))
            targets.target[i], targets.target_low[i] = target.high, target.low
    for i in range(asked.count):
        score = _rough_score(targets.target[i])
        targets.first_score[i] = -score if targets.upper[i] else score


def _start_searches(
    family: Family,
    searches: QuantileSearches,
    targets: QuantileTargets,
    trials: LawPoints,
    asked: LawPoints,
) -> None:
    """Place each first trial at the family's guess."""
    lowest, highest = family.lowest, family.highest
    least, greatest = nextafter(lowest, highest), nextafter(highest, lowest)
    trials.count = 0
    for i in range(asked.count):
        add_point(trials, i, 0.0, law_of(asked, i), False)
    family.guess(trials, targets.first_score)
    for i in range(asked.count):
        trials.x[i] = min(max(trials.x[i], least), greatest)
        searches.least[i], searches.greatest[i] = least, greatest
        open_search(searches, i, lowest, highest, 1e-6 * -targets.target[i])


def _rough_score(log_tail: float) -> float:
    """The normal quantile of a lower tail, within 5e-4 (Abramowitz and Stegun 26.2.23)."""
    t = sqrt(-2 * max(log_tail, -1e30))
    top = 2.515517 + t * (0.802853 + t * 0.010328)
    return top / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) - t


def _choose_step(
    searches: QuantileSearches, targets: QuantileTargets, trials: LawPoints, k: int
) -> None:
    """The miss is the log of the tail less its target, signed to rise with x."""
    tail, exponent, value = trials.sums.tail[k], trials.sums.exponent[k], trials.value[k]
    upper = targets.upper[k]
    tail = max(tail, 5e-324)
    slope = trials.sums.density[k] / tail
    if trials.upper[k] != upper:
        tail, exponent, slope = 1 - value, 0.0, slope * value / (1 - value)
    target = Pair(targets.target[k], targets.target_low[k])
    gap = subtract(Pair(max(exponent, -1.7e308), 0.0), target)
    miss = add(precise_log(tail), gap).high
    choose_newton_step(searches, k, -miss if upper else miss, slope)


def _keep_target(targets: QuantileTargets, k: int, place: int) -> None:
    targets.upper[place] = targets.upper[k]
    targets.target[place], targets.target_low[place] = targets.target[k], targets.target_low[k]
