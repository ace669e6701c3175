"""The one search for a quantile: Newton's method along a line, kept within a bracket.

A caller measures how far each trial misses, and says where each step leads. The rows that are still
open advance together, so that their tails can be found in lanes.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import fabs, inf, isnan, nan, nextafter, sqrt

# Halving closes any bracket of doubles in 66 rounds, and comes at least every third.
MOST_SEARCH_ROUNDS: Final = 250


@struct
class QuantileSearches(Chunk):
    """The rows that are still open, in the same places as their trial points."""

    least: list[float]  # The doubles next to the ends of the support.
    greatest: list[float]
    close: list[float]  # A short step ends the search only if the miss is below this.
    low: list[float]  # The bracket.
    high: list[float]
    miss: list[float]  # It rises with x, and is 0 at the quantile.
    slope: list[float]  # Of the miss, along the line.
    step: list[float]  # Infinite where the trial point came from no step of Newton's.
    last_step: list[float]
    moved: list[float]  # Where the step leads.


def open_search(
    searches: QuantileSearches, k: int, lowest: float, highest: float, close: float
) -> None:
    """Start row k, with the whole support as its bracket. The caller sets its two end doubles."""
    searches.low[k], searches.high[k], searches.close[k] = lowest, highest, close
    searches.miss[k], searches.slope[k], searches.step[k] = 0.0, 0.0, inf


def choose_newton_step(searches: QuantileSearches, k: int, miss: float, slope: float) -> None:
    """Newton's step, with Halley's correction once two trials supply the curvature."""
    last_miss, last_slope, last_step = searches.miss[k], searches.slope[k], searches.step[k]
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


def search_stays_open(searches: QuantileSearches, k: int, x: float, attempt: int) -> bool:
    """Whether the row needs another trial. Leave that point, or else the answer, in `moved`."""
    miss, step, moved = searches.miss[k], searches.step[k], searches.moved[k]
    least, greatest = searches.least[k], searches.greatest[k]
    low = searches.low[k] = x if miss < 0 else searches.low[k]
    high = searches.high[k] = x if miss > 0 else searches.high[k]
    if not low <= moved <= high:
        searches.moved[k] = nan if isnan(miss) else x
    # Newton's method leaves about the square of the step, in x or in the miss. A short step alone
    # proves nothing, since the slope of a logarithm beyond -1e16 may have no correct digit.
    is_short = moved == x or fabs(step) * max(fabs(step), fabs(miss)) < 1e-16
    if not fabs(miss) >= (searches.close[k] if is_short else 2e-16):
        return False
    if x == (greatest if miss < 0 else least):  # The root is beyond the doubles.
        searches.moved[k] = high if miss < 0 else low
        return False

    if moved == x:
        moved = nextafter(x, high if miss < 0 else low)
    moved = min(max(moved, least), greatest)
    if is_slow_search(searches, k, attempt) or not low < moved < high or step == 0:
        moved = halve_bracket(max(low, least), min(high, greatest))
        if not low < moved < high:
            return False
        searches.step[k] = inf
    searches.moved[k] = moved
    return True


def is_slow_search(searches: QuantileSearches, k: int, attempt: int) -> bool:
    return attempt > 3 and not fabs(searches.step[k]) < 0.5 * fabs(searches.last_step[k])


def keep_search(searches: QuantileSearches, k: int, place: int) -> None:
    """Move row k to an earlier place, which a finished row has left."""
    searches.least[place], searches.greatest[place] = searches.least[k], searches.greatest[k]
    searches.close[place], searches.step[place] = searches.close[k], searches.step[k]
    searches.low[place], searches.high[place] = searches.low[k], searches.high[k]
    searches.miss[place], searches.slope[place] = searches.miss[k], searches.slope[k]


def halve_bracket(low: float, high: float) -> float:
    """A point with about as many doubles on either side."""
    if low < 0 < high:
        return 0.0
    middle = sqrt(max(fabs(low), 5e-324)) * sqrt(max(fabs(high), 5e-324))
    middle = middle if high > 0 else -middle
    return middle if low < middle < high else low + 0.5 * (high - low)
