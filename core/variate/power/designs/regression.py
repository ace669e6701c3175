"""Linear regression, on predictors that the study fixes or that it samples."""

from typing import TYPE_CHECKING, Any

import variate
from variate._support.arguments import Numbers, switch
from variate.errors import InputError
from variate.power._allocation import Allocation
from variate.power._checks import count
from variate.power._conversions import f2_from_r2
from variate.power._design import Design, FTest, Outcome, Study, f_rejects
from variate.power._scales import SquaredEffect, VarianceShare
from variate.power._tails import F, chance_above, critical_value

if TYPE_CHECKING:
    from numpy.random import Generator


def regression(
    predictors: int,
    tested: int | None = None,
    *,
    r2: float | None = None,
    r2_change: float | None = None,
    random: bool = False,
) -> Design:
    """The F test of R², or of an increment in it. The size is the total.

    The effect is f2: the R² that the tested predictors add, over 1 - the full model's R².

    Parameters
    ----------
    predictors : int
        How many the full model has, apart from the intercept.
    tested : int, optional
        How many of them are tested; by default all.
    r2, r2_change : float, optional
        The full model's R² and what the tested predictors add to it, which fix the effect.
    random : bool
        Whether the predictors are sampled along with the outcome, as in most surveys. The effect
        is then r2, the population's R², or for an increment the partial R².

    Returns
    -------
    Design

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(regression(5, r2=0.1), power=0.8).total
    122
    >>> solve(regression(5, random=True), effect=0.1, power=0.8).total
    124
    """
    random = switch("`random`", random)
    predictors = count("`predictors`", predictors, 1)
    if r2_change is not None and (r2 is None or tested is None):
        raise InputError("`r2_change` needs the full model's `r2`, and how many are `tested`")
    tested = predictors if tested is None else count("`tested`", tested, 1)
    if tested > predictors:
        raise InputError(f"`tested` is {tested}, but the model has only {predictors} predictors")
    design = (RandomRegression if random else FixedRegression)(tested, predictors + 1, Allocation())
    design.test = f"the F test of {tested} of the {predictors} predictors in a linear regression"
    if r2 is not None:
        if r2_change is None and tested < predictors:
            raise InputError("to test only some predictors, give what they add with `r2_change`")
        design.effect = f2 = f2_from_r2(r2, r2_change)
        if random:
            design.effect = r2 if r2_change is None else f2 / (1 + f2)
    return design


class FixedRegression(FTest):
    name, title, size_name = "regression", "Linear regression", "total"
    assumptions = "fixed predictors, and independent normal errors with one variance"
    scale = SquaredEffect("f2")


class RandomRegression(FTest):
    """A partial R² has the law of an R², with one subject fewer for each predictor not tested."""

    name, title, size_name = "regression random", "Linear regression (random predictors)", "total"
    assumptions = "independent subjects whose predictors and outcome are jointly normal"
    scale = VarianceShare("r2")
    largest = 10**10  # The limit of `rsquared`.

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        df1, df2 = self.df1, size - self.fitted
        critical = critical_value(F, alpha, df1, df2)
        limit = 1 / (1 + df2 / (df1 * critical))
        power = chance_above(
            variate.rsquared.sf, limit, alpha, df1 + df2 + 1, df1, true=effect, null=0
        )
        return Outcome(power, None, df1, df2, critical)

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        """The ncp is f² times the sum of squares of the predictors' true combination."""
        ncps = self.scale.square(study.effect) * rng.chisquare(study.df1 + study.df2, studies)
        return f_rejects(rng, rng.noncentral_chisquare(study.df1, ncps), study)
