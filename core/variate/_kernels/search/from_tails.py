"""The verbs of any law, from the logs of one of its tails and of its density.

A quantile is sought on the normal score of the tail. Along the law's line that is nearly straight,
in the bulk and well into both tails, so three or four evaluations are usually enough.
"""

from collections.abc import Callable, Iterable
from typing import Final

from variate._kernels.layout import CHUNK
from variate._kernels.libm import copysign, exp, expm1, fabs, inf, isnan, log, log1p, nan
from variate._kernels.search.line import Line
from variate._kernels.search.newton import (
    MOST_SEARCH_ROUNDS,
    QuantileSearches,
    choose_newton_step,
    is_slow_search,
    keep_search,
    open_search,
    search_stays_open,
)
from variate._kernels.special.normal import mills_ratio
from variate._kernels.special.normal_quantile import normal_quantile_from_log
from variate._support.arrays import Array

LOG_OF_A_HALF: Final = -0.6931471805599453
LEAST_FOR_SLOPE: Final = -1e11  # Below this log tail, its gap to the log density has few digits.
CLOSE_SCORE: Final = (
    1e-8  # Newton's method squares a miss, so one this small is the last to matter.
)
MOST_RETREATS: Final = 12  # From points at which the law cannot be evaluated.
LONGEST_FIRST_STEP: Final = 4.0


def log_of_complement(log_p: float) -> float:
    """log(1 - p), by Mächler's (2012) rule."""
    if log_p >= 0:
        return -inf
    return log(-expm1(log_p)) if log_p > LOG_OF_A_HALF else log1p(-exp(log_p))


def score_of_tail(upper: bool, log_tail: float) -> float:
    """The standard normal quantile with this tail."""
    if log_tail > LOG_OF_A_HALF:
        upper, log_tail = not upper, log_of_complement(log_tail)
    score = -inf if log_tail == -inf else normal_quantile_from_log(log_tail)
    return -score if upper else score


def probabilities_from_tails(uppers: Array, values: Array, upper: bool, as_log: bool) -> None:
    """Turn each log tail in `values`, which lies on the side in `uppers`, into the one wanted."""
    if uppers.shape[0] != values.shape[0]:
        raise ValueError("the columns differ in length")
    for i in range(values.shape[0]):
        log_tail = values[i] if (uppers[i] != 0) == upper else log_of_complement(values[i])
        values[i] = log_tail if as_log else exp(log_tail)


def quantiles_from_tails(
    tails: Callable[[list[int], list[float]], Iterable[tuple[bool, float, float]]],
    lines: list[Line],
    scores: list[float],
    guesses: list[float],
) -> list[float]:
    """For up to a chunk of rows, the x that has each normal score, or NaN if none was found.

    `tails(rows, points)` gives for each whether the tail is the upper one, its log, and the log of
    the density; NaN where the law cannot be evaluated.
    """
    count = len(lines)
    if not count == len(scores) == len(guesses) <= CHUNK:
        raise ValueError("the columns differ in length, or are longer than a chunk")
    searches = QuantileSearches()
    rows, points, retreats = list(range(count)), [], [0] * count
    quantiles, last_points = [nan] * count, [nan] * count
    for k in range(count):
        line = lines[k]
        searches.least[k], searches.greatest[k] = line.inside(-inf), line.inside(inf)
        open_search(searches, k, line.lowest, line.highest, CLOSE_SCORE)
        points.append(line.inside(guesses[k]))
    for attempt in range(MOST_SEARCH_ROUNDS):
        found = list(tails(rows, points))
        asked, tried, rows, points = rows, points, [], []
        for k in range(len(asked)):
            row, x, line = asked[k], tried[k], lines[asked[k]]
            upper, log_tail, log_density = found[k]
            if isnan(log_tail) or isnan(log_density):
                retreats[row] += 1
                if isnan(last_points[row]) or retreats[row] > MOST_RETREATS:
                    continue
                searches.moved[k] = line.point(0.5 * (line.place(last_points[row]) + line.place(x)))
                searches.step[k] = inf
            else:
                last_points[row] = x
                score = score_of_tail(upper, log_tail)
                slope = _slope_of_score(score, log_tail, log_density + log(line.stretch(x)))
                choose_newton_step(searches, k, score - scores[row], slope)
                _pace_search(searches, k, line, attempt)
                searches.moved[k] = line.inside(line.moved(x, searches.step[k]))
                if not search_stays_open(searches, k, x, attempt):
                    quantiles[row] = searches.moved[k]
                    continue
            keep_search(searches, k, len(rows))
            rows.append(row)
            points.append(searches.moved[k])
        if not rows:
            break
    return quantiles


def _slope_of_score(score: float, log_tail: float, log_density: float) -> float:
    """The density over the normal one, which is the smaller tail over Mills' ratio; or 0."""
    if log_tail > LOG_OF_A_HALF:
        log_tail = log_of_complement(log_tail)
    if log_tail < LEAST_FOR_SLOPE:
        return 0.0
    slope = exp(log_density - log_tail) * mills_ratio(fabs(score))
    return slope if slope < inf else 0.0


def _pace_search(searches: QuantileSearches, k: int, line: Line, attempt: int) -> None:
    """Until it is bracketed, a search neither leaps nor crawls. Far tails are slow, or may fail."""
    miss = searches.miss[k]
    is_bracketed = searches.high[k] < line.highest if miss < 0 else searches.low[k] > line.lowest
    if is_bracketed:
        return
    length = fabs(searches.step[k])
    if fabs(miss) > CLOSE_SCORE and is_slow_search(searches, k, attempt):
        length = max(length, 2 * fabs(searches.last_step[k]))
    searches.step[k] = copysign(min(length, LONGEST_FIRST_STEP * 3.0**attempt), -miss)
    searches.last_step[k] = inf  # There is no bracket yet for a slow search to halve.
