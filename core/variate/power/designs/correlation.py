"""The exact test of a correlation."""

import math
from typing import TYPE_CHECKING, Any

from variate import pearson
from variate._kernels.roots.correlation import correlation_tail
from variate._support.arguments import Numbers, within
from variate._support.broadcasting import each, either
from variate.power._checks import Alternative, side_of
from variate.power._design import Design, Outcome, Study
from variate.power._scales import FisherZ
from variate.power._tails import T, chance_above, critical_value

if TYPE_CHECKING:
    from numpy.random import Generator


def correlation(r0: float = 0.0, alternative: Alternative = "two-sided") -> Design:
    """The test of Pearson's correlation, by its exact law. The size is the total number of pairs.

    Parameters
    ----------
    r0 : float
        The correlation under the null hypothesis.
    alternative : {"two-sided", "greater", "less"}
        Where the test rejects. A two-sided test puts half of alpha in each tail.

    Returns
    -------
    Design
        Its effect is the true correlation, r. Its critical value is a sample correlation; in a
        two-sided test, the one on the effect's side of `r0`.

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(correlation(), effect=0.3, power=0.8).total
    84
    """
    return CorrelationTest(within("`r0`", r0, -1, 1, "()"), alternative)


def _above(r: Numbers, total: Numbers, rho: Numbers) -> Numbers:
    """`pearson.sf`. For single numbers its checks would take longer than its kernel."""
    if not (isinstance(r + rho, float) and abs(r) < 1):
        return pearson.sf(r, total, rho)
    tail = math.exp(correlation_tail(r, total, rho)[0])
    return tail if r >= rho else 1 - tail


class CorrelationTest(Design):
    name, size_name, smallest = "correlation", "total", 3
    subjects, assumptions = "pairs", "independent bivariate normal pairs"
    scale: FisherZ

    def __init__(self, r0: float, alternative: Alternative) -> None:
        self.r0, self.alternative = r0, alternative
        self.scale = FisherZ("r", side_of(alternative), math.atanh(r0))
        self.title = f"Correlation ({alternative})"
        self.test = f"test of a correlation against the null value {r0:g}"
        self.sides = (self.scale.side,) if self.scale.side else (1, -1)

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        level = alpha / len(self.sides)
        power, criticals = 0.0, []
        for side in self.sides:  # A lower tail is the upper tail of -r.
            limit = self._limit(side, size, alpha)
            power += chance_above(
                _above, limit, level, size, true=side * effect, null=side * self.r0
            )
            criticals.append(side * limit)
        return Outcome(
            power, None, 1, size - 2, either(effect >= self.r0, criticals[0], criticals[-1])
        )

    def _limit(self, side: int, size: Numbers, alpha: Numbers) -> Numbers:
        """The value of side × r above which the test rejects."""
        tail = alpha / len(self.sides)
        if self.r0:
            return pearson.isf(tail, size, side * self.r0)
        t = critical_value(T, tail, size - 2, size - 2)
        return t / each(math.hypot, t, (size - 2) ** 0.5)

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        from variate import wishart

        r = study.effect
        cross_products = wishart(study.total - 1, [[1, r], [r, 1]])
        found = cross_products.sample(studies, rng=rng, threads=1, emit="correlation")[:, 1, 0]
        limits = {side: self._limit(side, study.total, study.alpha) for side in self.sides}
        return sum(side * found > limit for side, limit in limits.items())
