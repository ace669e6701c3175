"""The noncentrality at which a tail has a given probability.

The normal score of the cdf falls almost linearly in the shift of the underlying normal, so that is
the unknown. It walks out from 0 until it passes the root, and Chandrupatla's method closes in.
"""

from typing import NamedTuple

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import copysign, fabs, inf, isinf, isnan, log, log1p, nan, sqrt
from variate._kernels.mixture.family import Family, LawParameters, LawPoints, add_point
from variate._kernels.mixture.tails import find_smaller_tails
from variate._kernels.special.bracket import (
    Bracket,
    RootProbe,
    best_point,
    is_tight,
    narrow,
    next_point,
)
from variate._kernels.special.normal_quantile import normal_quantile, normal_quantile_from_log


@struct
class ShiftSearches(Chunk):
    target: list[float]  # The normal score of the cdf.
    shift: list[float]  # The one on trial.
    bracket: list[Bracket]


@struct
class NextShift(NamedTuple):
    shift: float
    is_final: bool


def noncentrality_outside(family: Family, x: float, shape: float, p: float, upper: bool) -> float:
    """At an end of the support or beyond it, only the mass at 0 of df = 0 depends on ncp."""
    if x == 0 and shape == 0:
        return -2 * (log1p(-p) if upper else log(p))
    return inf if x >= family.highest else -inf


def find_noncentralities(family: Family, asked: LawPoints, upper: bool) -> None:
    """Set each `value` to the ncp at which the tail at `x` is the probability held in `ncp`.

    That is -∞ or ∞ if it is out of the family's range.
    """
    searches = ShiftSearches()
    trials = LawPoints()
    trials.count = 0
    for i in range(asked.count):
        score = normal_quantile(asked.ncp[i])
        searches.target[i], searches.shift[i] = -score if upper else score, 0.0
        add_point(trials, i, asked.x[i], LawParameters(asked.first[i], asked.second[i], 0.0), False)
    is_first = True
    while trials.count:
        find_smaller_tails(family, trials)
        count, trials.count = trials.count, 0
        for k in range(count):
            i = trials.row[k]
            probe = RootProbe(searches.shift[i], _cdf_score(trials, k) - searches.target[i])
            if is_first:
                searches.bracket[i] = Bracket(probe, probe, probe)
                following = _first_shift(family, probe.f)
            else:
                searches.bracket[i] = _with_probe(searches.bracket[i], probe)
                following = _next_shift(family, searches.bracket[i])
            shift = searches.shift[i] = following.shift
            ncp = asked.value[i] = shift * fabs(shift) if family.least_ncp == 0 else shift
            if not following.is_final:
                law = LawParameters(asked.first[i], asked.second[i], ncp)
                add_point(trials, i, asked.x[i], law, False)
        is_first = False


def _cdf_score(trials: LawPoints, k: int) -> float:
    if trials.value[k] > 1e-300:
        score = normal_quantile(trials.value[k])
    else:
        score = normal_quantile_from_log(log(trials.sums.tail[k]) + trials.sums.exponent[k])
    return -score if trials.upper[k] else score


def _first_shift(family: Family, miss: float) -> NextShift:
    """Were the law normal, the root would be the miss at 0. This aims a little past that."""
    if not fabs(miss) >= 2e-15:  # The rounding error of a score.
        return NextShift(nan if isnan(miss) else 0.0, True)
    if miss < 0 and family.least_ncp == 0:
        return NextShift(-inf, True)
    return _within_range(family, (0.0 if isinf(miss) else 1.25 * miss) + copysign(1.0, miss))


def _within_range(family: Family, shift: float) -> NextShift:
    limit = sqrt(family.greatest_ncp) if family.least_ncp == 0 else family.greatest_ncp
    return NextShift(min(max(shift, -limit), limit), False)


def _with_probe(bracket: Bracket, probe: RootProbe) -> Bracket:
    """Until the misses change sign, the bracket just holds the last two probes."""
    if bracket.newest.f * bracket.opposite.f > 0:
        return Bracket(probe, bracket.newest, probe)
    return narrow(bracket, probe)


def _next_shift(family: Family, bracket: Bracket) -> NextShift:
    shift, miss, other = bracket.newest.x, bracket.newest.f, bracket.opposite
    if not fabs(miss) > 1e-15:
        return NextShift(nan if isnan(miss) else shift, True)
    if miss * other.f > 0:  # Walk on: a quarter past the secant's root, or by a long stride.
        growth = min(1.25 * miss / (other.f - miss) + 0.25, 100.0) if miss / other.f < 1 else 100.0
        further = _within_range(family, shift + (shift - other.x) * growth)
        return NextShift(shift * inf, True) if further.shift == shift else further
    if 0 < fabs(shift - bracket.dropped.x) < fabs(shift - other.x):
        other = bracket.dropped
    # A secant step errs by about its own length times the distance between its two points.
    distance, rise = shift - other.x, miss - other.f
    if fabs(miss) * distance * distance < 1e-16 * fabs(rise * shift) * min(fabs(shift), 1.0) < inf:
        return NextShift(shift - miss * distance / rise, True)
    if is_tight(bracket):
        return NextShift(best_point(bracket), True)
    return NextShift(next_point(bracket), False)
