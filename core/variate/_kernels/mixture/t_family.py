"""The noncentral t: (Z + ncp)/S, where df S² is chi-square."""

from typing import Final

from variate._kernels.libm import copysign, exp, fabs, inf, isinf, sqrt
from variate._kernels.mixture.family import (
    Family,
    LawParameters,
    LawPoints,
    add_point,
    extend_power_law,
    law_of,
    ratio_quantile,
    shrink_sums,
)
from variate._kernels.mixture.mixtures import (
    Mixtures,
    SumColumns,
    Sums,
    set_mixture,
    set_odds,
    store_sums,
    sums_at,
)
from variate._kernels.mixture.sums import any_positive, sum_mixtures
from variate._kernels.mixture.t_integral import build_ladder, integrate_t
from variate._kernels.mixture.terms import visible_low
from variate._kernels.special.elementary import EXP_SERIES_REACH, exp_excess, times_exp
from variate._kernels.special.gamma import log_rising_excess
from variate._kernels.special.normal import NORMAL_PEAK, fitted_mills_ratio, mills_ratio
from variate._kernels.special.pairs import Pair, exact_product, exact_sum, half_square

# Below this t/√df, t is as good as 0. Above its reciprocal, the tail is a pure power.
EXTREME_RATIO: Final = 1e-90
# Below this ncp, the sum over half j is too small to show beside the other.
LEAST_FELT_NCP: Final = 1e-40


class Student(Family):
    """Its line is arsinh(t/s), where s = min(1, √df) is the scale of the law's middle."""

    def __init__(self) -> None:
        super().__init__()
        self.lowest = -inf
        self.least_ncp, self.greatest_ncp = -1e12, 1e12
        self.allows_infinite_df = True
        build_ladder()

    def find_sums(self, points: LawPoints, with_tail: bool) -> None:
        """A point at -t is reflected to t. The series would cancel if ncp is then negative.

        For the density alone, the integral is quicker than two series.
        """
        by_series = LawPoints()
        by_integral = LawPoints()
        by_series.count = by_integral.count = 0
        for i in range(points.count):
            x, df = points.x[i], points.first[i]
            t = min(fabs(x), sqrt(df) * (1 / EXTREME_RATIO))
            if t < sqrt(df) * EXTREME_RATIO:  # That is every t when df is infinite.
                store_sums(points.sums, i, _normal_limit(x, law_of(points, i)))
                continue
            law = LawParameters(df, df, copysign(1.0, x) * points.ncp[i])
            upper = points.upper[i] != (x < 0) if with_tail else True
            if law.ncp == 0 or (with_tail and law.ncp > 0):
                add_point(by_series, i, t, law, upper)
            else:
                add_point(by_integral, i, t, law, upper)
        if by_series.count:
            _sum_series(by_series, with_tail)
            _collect_t_sums(points, by_series)
        if by_integral.count:
            integrate_t(by_integral, with_tail)
            _collect_t_sums(points, by_integral)

    def choose_tails(self, points: LawPoints) -> None:
        for i in range(points.count):
            points.upper[i] = points.x[i] > points.ncp[i]

    def guess(self, points: LawPoints, scores: list[float]) -> None:
        for i in range(points.count):
            variance = min(0.5 / points.first[i], 0.5)  # Of S.
            points.x[i] = ratio_quantile(scores[i], points.ncp[i], 1.0, 1 - variance / 2, variance)

    def polish(self, quantiles: LawPoints, upper: bool) -> None:
        """Next to a central law's median of 0, one Newton step on P(0 < T < |x|)."""
        near = LawPoints()
        mixtures = Mixtures()
        near.count, mixtures.betas.all_gamma = 0, False
        for i in range(quantiles.count):
            x, offset = quantiles.value[i], quantiles.x[i] - 0.5
            if quantiles.ncp[i] == 0 and fabs(x) <= 0.5 and fabs(offset) <= 0.25:
                t, df = max(fabs(x), 1e-17), min(quantiles.first[i], 1e30)
                set_mixture(mixtures, near.count, 0.5, 0.5 * df, Pair(0.0, 0.0), False)
                set_odds(mixtures, near.count, exact_product(t, t), df)
                add_point(near, i, t, law_of(quantiles, i), False)
        if near.count:
            sum_mixtures(near.sums, mixtures, near.count, 0.0, True)
        for k in range(near.count):
            offset, sums = quantiles.x[near.row[k]] - 0.5, sums_at(near.sums, k)
            miss = fabs(offset) * exp(-sums.exponent) - 0.5 * sums.tail
            t = copysign(near.x[k] * (1 + miss / sums.density), -offset if upper else offset)
            quantiles.value[near.row[k]] = t if offset else 0.0

    def stretch(self, points: LawPoints) -> None:
        for i in range(points.count):
            points.value[i] = _t_stretch(points.x[i], points.first[i])

    def move(self, points: LawPoints, steps: list[float], moved: list[float]) -> None:
        for i in range(points.count):
            moved[i] = _move_t(points.x[i], steps[i], points.first[i])


def _move_t(x: float, step: float, df: float) -> float:
    """x cosh(step) + stretch sinh(step). Of a short move, only the change is rounded."""
    stretch, sign = _t_stretch(x, df), copysign(1.0, x)
    if fabs(step) < EXP_SERIES_REACH:
        up, down = exp_excess(step), exp_excess(-step)
        return x + (x * 0.5 * (up + down) + stretch * (step + 0.5 * (up - down)))
    outward = 0.5 * stretch + 0.5 * fabs(x)
    inward = 0.25 * min(df, 1.0) / outward
    return sign * (times_exp(outward, sign * step, 0.0) - times_exp(inward, -sign * step, 0.0))


def _t_stretch(x: float, df: float) -> float:
    return sqrt(min(df, 1.0) + x * x) if fabs(x) < 1e9 else fabs(x)


def _collect_t_sums(points: LawPoints, reflected: LawPoints) -> None:
    """Hand back their sums, with the density moved from log t to the family's line."""
    for k in range(reflected.count):
        reflected.value[k] = _t_stretch(reflected.x[k], reflected.first[k]) / reflected.x[k]
    for k in range(reflected.count):
        i, t, df = reflected.row[k], reflected.x[k], reflected.first[k]
        sums = sums_at(reflected.sums, k)
        if t < fabs(points.x[i]):
            sums = extend_power_law(sums, t, fabs(points.x[i]), df, reflected.upper[k] != 0)
        density = sums.density * reflected.value[k]
        store_sums(points.sums, i, Sums(sums.tail, density, sums.exponent))


def _normal_limit(x: float, law: LawParameters) -> Sums:
    """The smaller tail for an infinite df, or at t = 0, where the density has the mean of S too."""
    df = law.first
    z = exact_sum(x if isinf(df) else 0.0, -law.ncp)
    distance = fabs(z.high)
    mean = exp(log_rising_excess(0.5 * df, 0.5)) * sqrt(1 + 1 / df)
    sums = Sums(NORMAL_PEAK * mills_ratio(distance), NORMAL_PEAK * mean * _t_stretch(x, df), 0.0)
    if distance > 1e100:  # The pairs would overflow, and so might the ratio of the two sums.
        return Sums(1.0, 1e200, -0.5 * distance * distance)
    return shrink_sums(sums, half_square(z))


def _sum_series(points: LawPoints, with_tail: bool) -> None:
    """Two beta mixtures, over whole and half j (Lenth 1989), and for the lower tail Φ(-ncp)."""
    mixtures = Mixtures()
    mixtures.betas.all_gamma = False
    for i in range(points.count):
        t, df, mu = points.x[i], points.first[i], half_square(Pair(points.ncp[i], 0.0))
        set_mixture(mixtures, i, 0.5, 0.5 * df, mu, points.upper[i])
        set_odds(mixtures, i, exact_product(t, t), df)
    sum_mixtures(points.sums, mixtures, points.count, 0.0, with_tail)
    if any_positive(points.ncp, points.count):
        _add_other_parts(points, mixtures)
    else:  # A short cut to the same bits. Every tail is an upper one.
        for i in range(points.count):
            points.sums.tail[i] *= 0.5


def _add_other_parts(points: LawPoints, mixtures: Mixtures) -> None:
    halves = SumColumns()
    sum_mixtures(halves, mixtures, points.count, 0.5, True)
    for i in range(points.count):
        whole, half, ncp = sums_at(points.sums, i), sums_at(halves, i), points.ncp[i]
        is_felt = ncp > LEAST_FELT_NCP
        half_exponent = half.exponent if is_felt else -1e300
        normal_exponent = -mixtures.mu[i] - 1e300 * points.upper[i]
        exponent = max(max(whole.exponent, half_exponent), normal_exponent)
        whole_scale = _exp_of_difference(whole.exponent, 0.0, exponent)
        half_scale = _exp_of_difference(half_exponent, 0.0, exponent)
        normal_scale = _exp_of_difference(normal_exponent, -mixtures.mu_low[i], exponent)
        tail = 0.5 * (whole_scale * whole.tail + half_scale * (half.tail if is_felt else 0.0))
        tail += normal_scale * NORMAL_PEAK * fitted_mills_ratio(ncp)
        density = whole_scale * whole.density + half_scale * (half.density if is_felt else 0.0)
        store_sums(points.sums, i, Sums(tail, density, exponent))


def _exp_of_difference(high: float, low: float, base: float) -> float:
    """exp(high + low - base)."""
    difference = exact_sum(high, -base)
    return times_exp(1.0, difference.high, difference.low + visible_low(low))
