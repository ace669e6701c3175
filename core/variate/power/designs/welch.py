"""Welch's t test, for two groups whose standard deviations differ."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from variate._kernels.planning.welch import welch_power
from variate._kernels.special.normal import normal_cdf
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arguments import Numbers
from variate._support.broadcasting import each
from variate.errors import InputError
from variate.power._allocation import Allocation
from variate.power._design import Outcome, Study, t_rejects
from variate.power._scales import Difference
from variate.power._tails import F, T, critical_value, upper_tail
from variate.power.designs.student import TTest

if TYPE_CHECKING:
    from numpy.random import Generator


class Welch(TTest):
    """The scale's unit is the first group's SD, and the second's is `sd_ratio` times that."""

    def __init__(self, allocation: Allocation, scale: Difference, sd_ratio: float) -> None:
        if allocation.n2 == 1:
            raise InputError("Welch's test needs at least 2 in each group, but `n2` is 1")
        if not 1e-50 < sd_ratio < 1e50:
            raise InputError("`sd` and `sd2` must be within a factor of 1e50 of each other")
        self.allocation, self.scale, self.variance2 = allocation, scale, sd_ratio * sd_ratio
        self.smallest = self._least_with_both(2)
        self.information = 1 / (1 + self.variance2 / (allocation.growth - 1 or 1))

    def _least_with_both(self, members: int) -> int:
        """The least size at which both groups have so many members, or one past the largest."""
        from bisect import bisect_left

        sizes = range(self.largest + 1)
        if min(self.allocation.sizes(members)) >= members:
            return members
        return bisect_left(sizes, members, 1, key=lambda size: min(self.allocation.sizes(size)))

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        first, second = self.allocation.sizes(size)
        ncp = self._ncp(first, second, effect)
        return Outcome(each(self._power, first, second, ncp, alpha), ncp)

    def _ncp(self, first: Numbers, second: Numbers, effect: Numbers) -> Numbers:
        return self.scale.offset(effect) / (1 / first + self.variance2 / second) ** 0.5

    def _power(self, first: int, second: int, ncp: float, alpha: float) -> float:
        variance1, variance2, side = 1 / first, self.variance2 / second, self.scale.side
        total = variance1 + variance2
        groups = first - 1.0, second - 1.0, variance1 / total, variance2 / total
        return welch_power(T if side else F, groups, (side or 1) * ncp, alpha)

    def unsteady_sizes(self, power: float, alpha: float) -> Iterable[int]:
        """While either group is small, the test's true level is not alpha and moves with the sizes.

        That lasts longer if alpha is small, and matters more if the power is low. The limits come
        from scans of every size in random designs.
        """
        settled, dense = int(8 + 2 * normal_quantile(alpha) ** 2), 8
        if power < 0.5:
            settled, dense = 4 * settled, 100
        return self.allocation.ladder(self.smallest, self._least_with_both(settled) - 1, dense)

    def power_bound(self, size: int, effect: float, alpha: float) -> float:
        """The power of the z test whose level is the most that Welch's can have.

        Under the null hypothesis his statistic's tails are no heavier than those of t on the
        smaller group's degrees of freedom (Mickey and Brown 1966).
        """
        first, second = self.allocation.sizes(size)
        tail = alpha if self.scale.side else alpha / 2
        most, least = first + second - 2, min(first, second) - 1
        level = upper_tail(T, critical_value(T, tail, most, most), least, least, 0.0)
        score, ncp = normal_quantile(max(level, tail)), abs(self._ncp(first, second, effect))
        return normal_cdf(score + ncp) + normal_cdf(score - ncp) if tail < 0.5 else 1.0

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        (first, second), side = study.sizes, self.scale.side
        true1, true2 = 1 / first, self.variance2 / second
        difference = rng.normal(self.scale.offset(study.effect), (true1 + true2) ** 0.5, studies)
        variance1 = true1 * rng.chisquare(first - 1, studies) / (first - 1)
        variance2 = true2 * rng.chisquare(second - 1, studies) / (second - 1)
        variance = variance1 + variance2
        df = variance**2 / (variance1**2 / (first - 1) + variance2**2 / (second - 1))
        critical = critical_value(T, study.alpha if side else study.alpha / 2, df, df)
        return t_rejects(side, difference / variance**0.5, (side or 1) * critical)
