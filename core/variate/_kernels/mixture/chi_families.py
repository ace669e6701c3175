"""The families with a noncentral chi-square on top: beta, F and the chi-square itself."""

from typing import Final

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import inf, sqrt
from variate._kernels.mixture.family import (
    Family,
    LawParameters,
    LawPoints,
    extend_power_law,
    power_law_limit,
    ratio_quantile,
    shrink_sums,
)
from variate._kernels.mixture.mixtures import (
    Mixtures,
    Sums,
    set_argument,
    set_mixture,
    set_odds,
    store_sums,
    sums_at,
)
from variate._kernels.mixture.sums import sum_mixtures
from variate._kernels.mixture.terms import GAMMA_LIMIT, GREATEST_GAMMA_ARGUMENT
from variate._kernels.special.elementary import precise_log, times_exp
from variate._kernels.special.pairs import Pair, exact_product, exact_sum, subtract

# Past these odds, or their reciprocal, a tail is a pure power throughout the supported range:
# the next term is smaller by about the odds times ncp times the ratio of the shapes, 1e-50.
EXTREME_ODDS: Final = 1e-180


@struct
class ChiMixtures(Chunk):
    mixtures: Mixtures
    inner: list[float]  # The x at which each is summed, which is not beyond the extreme odds.


class Beta(Family):
    """Its line is log(x/(1 - x))."""

    def __init__(self) -> None:
        super().__init__()
        self.highest = 1.0

    def find_sums(self, points: LawPoints, with_tail: bool) -> None:
        work = ChiMixtures()
        work.mixtures.betas.all_gamma = False
        for i in range(points.count):
            x = work.inner[i] = max(points.x[i], EXTREME_ODDS)
            a, b, mu = points.first[i], points.second[i], Pair(0.5 * points.ncp[i], 0.0)
            set_mixture(work.mixtures, i, a, b, mu, points.upper[i])
            set_argument(work.mixtures, i, Pair(x, 0.0), exact_sum(1.0, -x))
        _sum_and_extend(points, work, with_tail)

    def choose_tails(self, points: LawPoints) -> None:
        for i in range(points.count):
            mean = points.first[i] + 0.5 * points.ncp[i]
            points.upper[i] = points.x[i] > mean / (mean + points.second[i])

    def guess(self, points: LawPoints, scores: list[float]) -> None:
        for i in range(points.count):
            b = points.second[i]
            top = _mean_ratio_quantile(scores[i], points.first[i], 0.5 * points.ncp[i], b)
            points.x[i] = top / (top + b)

    def edge_density(self, x: float, law: LawParameters) -> Sums:
        if x == 0:
            return power_law_limit(law.first, law.second, -0.5 * law.ncp)
        return power_law_limit(law.second, law.first + 0.5 * law.ncp, 0.0)

    def stretch(self, points: LawPoints) -> None:
        for i in range(points.count):
            points.value[i] = points.x[i] * (1 - points.x[i])

    def move(self, points: LawPoints, steps: list[float], moved: list[float]) -> None:
        for i in range(points.count):
            x, y = points.x[i], 1 - points.x[i]
            top = min(times_exp(x, steps[i], 0.0), 1e300)
            base = 0.0 if top < 0.5 * x else x  # Of a short move, only the change is rounded.
            moved[i] = base + (top if top < 0.5 * x else y * (top - x)) / (top + y)


class VarianceRatio(Family):
    def __init__(self) -> None:
        super().__init__()
        self.allows_infinite_df = True

    def find_sums(self, points: LawPoints, with_tail: bool) -> None:
        work = ChiMixtures()
        work.mixtures.betas.all_gamma = False
        for i in range(points.count):
            df1, df2 = points.first[i], min(points.second[i], 2 * GAMMA_LIMIT)
            least = (df2 if df2 < GAMMA_LIMIT else 1.0) * EXTREME_ODDS
            greatest = df2 / EXTREME_ODDS if df2 < GAMMA_LIMIT else 2 * GREATEST_GAMMA_ARGUMENT
            inverse = 1 / df1
            x = work.inner[i] = min(max(points.x[i], least * inverse), greatest * inverse)
            mu = Pair(0.5 * points.ncp[i], 0.0)
            set_mixture(work.mixtures, i, 0.5 * df1, 0.5 * df2, mu, points.upper[i])
            set_odds(work.mixtures, i, exact_product(x, df1), df2)
        _sum_and_extend(points, work, with_tail)

    def choose_tails(self, points: LawPoints) -> None:
        for i in range(points.count):
            points.upper[i] = points.x[i] > 1 + points.ncp[i] / points.first[i]

    def guess(self, points: LawPoints, scores: list[float]) -> None:
        for i in range(points.count):
            a, b = 0.5 * points.first[i], 0.5 * points.second[i]
            points.x[i] = _mean_ratio_quantile(scores[i], a, 0.5 * points.ncp[i], b) / a

    def edge_density(self, x: float, law: LawParameters) -> Sums:
        return power_law_limit(0.5 * law.first, 1.0, -0.5 * law.ncp)


class ChiSquare(Family):
    def __init__(self) -> None:
        super().__init__()
        self.allows_zero_df = True

    def find_sums(self, points: LawPoints, with_tail: bool) -> None:
        """The density at df = 0 is ncp/x times that at df = 4, since Bessel's I₋₁ is I₁."""
        work = ChiMixtures()
        work.mixtures.betas.all_gamma = True
        in_place_of_zero = 0.0 if with_tail else 2.0
        for i in range(points.count):
            x = work.inner[i] = min(max(points.x[i], EXTREME_ODDS), 2 * GREATEST_GAMMA_ARGUMENT)
            df, mu = points.first[i], Pair(0.5 * points.ncp[i], 0.0)
            a = 0.5 * df if df > 0 else in_place_of_zero
            set_mixture(work.mixtures, i, a, GAMMA_LIMIT, mu, points.upper[i])
            share = x * (0.5 / GAMMA_LIMIT)
            set_argument(work.mixtures, i, Pair(share, 0.0), Pair(1.0, -share))
        _sum_and_extend(points, work, with_tail)
        for i in range(0 if with_tail else points.count):
            if points.first[i] == 0:
                sums = Sums(0.0, 0.0, 0.0)
                if points.ncp[i] > 0:
                    fall = subtract(precise_log(points.x[i]), precise_log(points.ncp[i]))
                    sums = shrink_sums(sums_at(points.sums, i), fall)
                store_sums(points.sums, i, sums)

    def choose_tails(self, points: LawPoints) -> None:
        for i in range(points.count):
            points.upper[i] = points.x[i] > points.first[i] + points.ncp[i]

    def guess(self, points: LawPoints, scores: list[float]) -> None:
        for i in range(points.count):
            a, mu = 0.5 * points.first[i], 0.5 * points.ncp[i]
            points.x[i] = 2 * _mean_ratio_quantile(scores[i], a, mu, inf)

    def edge_density(self, x: float, law: LawParameters) -> Sums:
        return power_law_limit(0.5 * law.first, 0.5, -0.5 * law.ncp)


def _sum_and_extend(points: LawPoints, work: ChiMixtures, with_tail: bool) -> None:
    sum_mixtures(points.sums, work.mixtures, points.count, 0.0, with_tail)
    for i in range(points.count):
        x, inner = points.x[i], work.inner[i]
        if x == inner:
            continue
        power = work.mixtures.betas.b[i] if x > inner else work.mixtures.a[i]
        if power == GAMMA_LIMIT:  # So far out, log sf is minus the gamma argument to every digit.
            argument = x * (GREATEST_GAMMA_ARGUMENT / inner)
            has_tail = work.mixtures.a[i] + work.mixtures.mu[i] > 0
            sums = Sums(1.0 if has_tail else 0.0, min(argument, 1e300), -argument)
        else:
            vanishing = not with_tail or points.upper[i] == (x > inner)
            sums = extend_power_law(sums_at(points.sums, i), inner, x, power, vanishing)
        store_sums(points.sums, i, sums)


def _mean_ratio_quantile(z: float, a: float, mu: float, b: float) -> float:
    """Roughly a quantile of G(a, μ) / (G(b)/b), for gamma variates whose cube roots are normal.

    This is Severo and Zelen's (1960) approximation. Where it fails, it stops short of the tail.
    """
    top = min((a + 2 * mu) / max(9 * (a + mu) * (a + mu), 1e-300), 0.3)
    bottom = min(1 / (9 * b), 0.3)
    score = max(z, -0.95 * (1 - top) / sqrt(top))
    root = ratio_quantile(score, 1 - top, top, 1 - bottom, bottom)
    return (a + mu) * root * root * root
