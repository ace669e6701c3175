"""The probabilities of many intervals under one standard normal or t law, each to its own digits.

The tail beyond x is M(x) exp(-D(x)). The decay D is x²/2, or (df/2) log(1 + x²/df). M varies
slowly: for a t law it comes from a Chebyshev series, which _boxes/margins.py fits for each df.
"""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import exp, fabs, inf, isinf, log, log1p, sqrt
from variate._kernels.special.elementary import log_quotient, times_exp
from variate._kernels.special.normal import NORMAL_PEAK, fitted_mills_ratio
from variate._kernels.special.pairs import Pair, exact_sum
from variate._support.arrays import Array

SERIES_TERMS: Final = 32
SERIES_KNEE: Final = 4.0  # The series is in s/(this + s), where s = x/√(1 + x²/df).
SERIES_START: Final = 3  # In a row of margins, the series follows the df, the peak and the range.
FARTHEST_END: Final = 1e140  # It stands in for infinity where a square is taken.
NO_MASS: Final = -1e300  # The exponent of a probability of 0.
# An interval is narrow if it holds less than this share of its tail, and is as short beside the
# distance to the density's poles. Four Gauss nodes then give every digit.
NARROW_SHARE: Final = 0.03


@struct
class Intervals(Chunk):
    df: float
    peak: float  # The density at 0.
    series_range: float
    series: list[float]
    low: list[float]
    high: list[float]
    width: list[float]  # Given apart, since the ends may have lost its digits.
    factor: list[float]  # Found: the probability is factor exp(exponent).
    exponent: list[float]
    near: list[float]  # The distance from 0 to the nearer end. It is negative if 0 lies within.
    far: list[float]
    near_ratio: list[float]  # M at the nearer end.
    far_ratio: list[float]


@struct
class ChebyshevSums(Chunk):
    place: list[float]
    latest: list[float]
    earlier: list[float]


def use_normal(intervals: Intervals) -> None:
    intervals.df, intervals.peak = inf, NORMAL_PEAK


def use_margin(intervals: Intervals, margins: Array, level: int) -> None:
    """Take the law of a variable given `level` others, whose df is larger by that many."""
    intervals.df, intervals.peak = float(margins[level, 0]), float(margins[level, 1])
    if not isinf(intervals.df):
        intervals.series_range = float(margins[level, 2])
        for k in range(SERIES_TERMS):
            intervals.series[k] = float(margins[level, SERIES_START + k])


def t_decay(square: float, df: float) -> float:
    return 0.5 * df * log_quotient(exact_sum(1.0, square / df), Pair(1.0, 0.0)).high


def log_interval(intervals: Intervals, i: int) -> float:
    return intervals.exponent[i] + log(intervals.factor[i])


def find_intervals(intervals: Intervals, count: int) -> None:
    df, closed = intervals.df, 0
    for i in range(count):
        low, high = intervals.low[i], intervals.high[i]
        intervals.near[i], intervals.far[i] = max(low, -high), max(high, -low)
        closed += intervals.far[i] < inf
    _find_ratios(intervals, intervals.near, intervals.near_ratio, count)
    if closed:
        _find_ratios(intervals, intervals.far, intervals.far_ratio, count)
        _scale_far_ends(intervals, count)
    else:
        for i in range(count):
            intervals.far_ratio[i] = 0.0
    for i in range(count):
        near = min(fabs(intervals.near[i]), FARTHEST_END)
        intervals.exponent[i] = -0.5 * near * near
    if not isinf(df):
        for i in range(count):
            intervals.exponent[i] = -t_decay(-2 * intervals.exponent[i], df)
    narrow = 0
    for i in range(count):
        near, exponent = intervals.near[i], intervals.exponent[i]
        near_ratio, far_ratio = intervals.near_ratio[i], intervals.far_ratio[i]
        around_zero = 1 - times_exp(near_ratio + far_ratio, exponent, 0.0)
        factor = near_ratio - far_ratio if near > 0 else around_zero
        intervals.factor[i], intervals.exponent[i] = factor, exponent if near > 0 else 0.0
        narrow += factor < NARROW_SHARE * near_ratio
    if narrow:
        for i in range(count):
            if intervals.factor[i] < NARROW_SHARE * intervals.near_ratio[i]:
                _mend_narrow(intervals, i)


def _find_ratios(intervals: Intervals, ends: list[float], ratios: list[float], count: int) -> None:
    """M at each end, or 0 at an infinite one."""
    df = intervals.df
    if isinf(df):
        for i in range(count):
            x = fabs(ends[i])
            ratio = NORMAL_PEAK * fitted_mills_ratio(min(x, 1e20))
            ratios[i] = ratio if x < 1e20 else NORMAL_PEAK / x
        return
    sums = ChebyshevSums()
    inverse_df, stretch = 1 / df, 4 / intervals.series_range
    for i in range(count):
        x = min(fabs(ends[i]), FARTHEST_END)
        root = sqrt(1 + x * x * inverse_df)
        inverse = 1 / (SERIES_KNEE * root + x)
        ratios[i] = root * inverse if fabs(ends[i]) < inf else 0.0
        sums.place[i], sums.latest[i], sums.earlier[i] = stretch * x * inverse - 2, 0.0, 0.0
    for k in range(SERIES_TERMS - 1, 0, -4):  # Clenshaw's recurrence, four terms at a time.
        first, second = intervals.series[k], intervals.series[k - 1]
        third, fourth = intervals.series[k - 2], intervals.series[k - 3]
        for i in range(count):
            place, latest = sums.place[i], sums.latest[i]
            earlier = place * latest + (first - sums.earlier[i])
            latest = place * earlier + (second - latest)
            earlier = place * latest + (third - earlier)
            sums.latest[i], sums.earlier[i] = place * earlier + (fourth - latest), earlier
    for i in range(count):
        ratios[i] *= sums.latest[i] - 0.5 * sums.place[i] * sums.earlier[i]


def _scale_far_ends(intervals: Intervals, count: int) -> None:
    """Multiply each far M by the decay from one end to the other."""
    df = intervals.df
    for i in range(count):
        near, far = max(intervals.near[i], -FARTHEST_END), min(intervals.far[i], FARTHEST_END)
        # The difference of the two squares. It waits in `exponent`.
        intervals.exponent[i] = min(intervals.width[i], 2 * FARTHEST_END) * (far + near)
    if isinf(df):
        for i in range(count):
            intervals.exponent[i] *= 0.5
    else:
        for i in range(count):
            near = min(fabs(intervals.near[i]), FARTHEST_END)
            intervals.exponent[i] = t_decay(intervals.exponent[i] / (1 + near * near / df), df)
    for i in range(count):
        intervals.far_ratio[i] = times_exp(intervals.far_ratio[i], -intervals.exponent[i], 0.0)


def _mend_narrow(intervals: Intervals, i: int) -> None:
    """Integrate the density, in place of a difference of two tails."""
    df, near, width = intervals.df, intervals.near[i], intervals.width[i]
    if not width > 0:
        intervals.factor[i], intervals.exponent[i] = 0.0, NO_MASS
    elif width < 2 * NARROW_SHARE * sqrt(df + near * near):
        start, base = min(near, 0.0), max(near, 0.0)  # The exponent holds the decay up to `base`.
        outer = _density_from(base, start + 0.06943184420297371 * width, df)
        outer += _density_from(base, start + 0.9305681557970263 * width, df)
        inner = _density_from(base, start + 0.33000947820757187 * width, df)
        inner += _density_from(base, start + 0.6699905217924281 * width, df)
        mean = 0.17392742256872692 * outer + 0.32607257743127305 * inner
        intervals.factor[i] = intervals.peak * mean * width / sqrt(1 + base * base / df)


def _density_from(base: float, offset: float, df: float) -> float:
    """The density at base + offset, over that at base."""
    rise = offset * (2 * base + offset)
    if isinf(df):
        return exp(-0.5 * rise)
    return exp(-0.5 * (df + 1) * log1p(rise / (df + base * base)))
