"""Student's t test of group means, on which the contrast, Welch's test and equivalence build."""

from typing import TYPE_CHECKING, Any

from variate._support.arguments import Numbers
from variate.power._allocation import LARGE_SIZE, Allocation
from variate.power._design import Design, Outcome, Study, t_outcome, t_rejects
from variate.power._scales import Difference

if TYPE_CHECKING:
    from numpy.random import Generator


class TTest(Design):
    """Student's test of a sum of group means with signs. The scale's unit is one value's SD."""

    scale: Difference

    def __init__(self, allocation: Allocation, scale: Difference) -> None:
        self.allocation, self.scale = allocation, scale
        self.smallest = allocation.least_size(allocation.groups + 1)
        self.information = 0.5 if allocation.n2 else allocation.precision(LARGE_SIZE) / LARGE_SIZE

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        groups = self.allocation
        ncp = self.scale.offset(effect) * groups.precision(size) ** 0.5
        return t_outcome(self.scale.side, groups.total(size) - groups.groups, ncp, alpha)

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        estimate, error = self.simulated_estimates(rng, studies, study)
        return t_rejects(self.scale.side, estimate / error, study.critical)

    def simulated_estimates(self, rng: "Generator", studies: int, study: Study) -> Any:
        """The estimate less the null value, and its standard error, in the scale's unit."""
        error = self.allocation.precision(study.size) ** -0.5
        estimate = rng.normal(self.scale.offset(study.effect), error, studies)
        return estimate, error * (rng.chisquare(study.df2, studies) / study.df2) ** 0.5
