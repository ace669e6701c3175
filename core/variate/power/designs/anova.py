"""Analysis of variance between subjects: one factor, a contrast, or a term among several."""

import math
from typing import TYPE_CHECKING, Any, Literal

from variate._support.arguments import Numbers, choice
from variate._support.labels import NamedArrayLike
from variate._support.wording import counted
from variate.errors import InputError
from variate.power._allocation import LARGE_SIZE, Allocation, FixedSizes, Proportional
from variate.power._checks import Alternative, count, per_group, positive, refuse, share, side_of
from variate.power._conversions import between_squares, matched_to_means, standardised
from variate.power._design import Design, FTest, Outcome, Study, f_outcome, f_rejects
from variate.power._scales import Difference, EffectScale, VarianceShare
from variate.power.designs.student import TTest

if TYPE_CHECKING:
    from numpy.random import Generator

SCALES = {"f": EffectScale("f"), "eta2": VarianceShare("eta2")}


def anova(
    groups: int | None = None,
    *,
    means: "NamedArrayLike | None" = None,
    sd: float | None = None,
    ratio: "NamedArrayLike | None" = None,
    sizes: "NamedArrayLike | None" = None,
    effect_name: Literal["f", "eta2"] = "f",
) -> Design:
    """One-way analysis of variance. The size is that of each group, or of the first.

    Parameters
    ----------
    groups : int, optional
        How many groups, unless `means` or `ratio` shows it.
    means, sd : optional
        The groups' means and their common standard deviation, which fix the effect.
    ratio : array_like, optional
        The groups' relative sizes. Each group's size is rounded up.
    sizes : array_like, optional
        With `means`, the groups' actual sizes, which fix the size.
    effect_name : {"f", "eta2"}
        Cohen's f, the standard deviation of the means over that within groups; or η², which is
        f² / (1 + f²).

    Returns
    -------
    Design

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(anova(4), effect=0.25, power=0.8).n
    45
    >>> solve(anova(means=[10, 12, 15], sd=5, ratio=[1, 1, 2]), power=0.8).sizes
    (15, 15, 30)
    """
    choice("`effect_name`", effect_name, SCALES)
    design: FTest
    if means is not None:
        if sizes is not None:
            refuse("and `sizes` both set the groups' sizes; give one of them", ratio=ratio)
        design = AnovaOfMeans(standardised(means, sd), _allocation(means, ratio, sizes))
        design.assumptions = f"independent normal observations with a standard deviation of {sd:g}"
    elif groups is None and ratio is None:
        raise InputError("give `groups`, or else `means` with `sd`")
    else:
        refuse("goes with `means`", sd=sd, sizes=sizes)
        parts = None if ratio is None else per_group("ratio", ratio)
        number = count("`groups`", len(parts) if parts else groups or 0, 2)
        design = FTest(number - 1, number, Proportional(parts) if parts else Allocation(number))
        design.scale = SCALES[effect_name]
    require_groups(groups, design.fitted, "ratio" if means is None else "means")
    design.name, design.title = "anova", "One-way ANOVA"
    design.test = "the F test of a one-way analysis of variance"
    return design


def require_groups(groups: int | None, found: int, source: str) -> None:
    if groups not in (None, found):
        raise InputError(f"`groups` is {groups}, but `{source}` has {found}; leave `groups` out")


def _allocation(means: Any, ratio: Any, sizes: Any) -> Allocation:
    if sizes is not None:
        return FixedSizes(matched_to_means(means, "sizes", sizes))
    if ratio is not None:
        return Proportional(matched_to_means(means, "ratio", ratio))
    return Allocation(len(per_group("means", means)))


class AnovaOfMeans(FTest):
    """`means` are in standard deviations. The effect weighs them by the groups' rounded sizes."""

    scale = SCALES["f"]

    def __init__(self, means: list[float], allocation: Allocation) -> None:
        super().__init__(len(means) - 1, len(means), allocation)
        self.means = means
        self.effect = self.realised_effect(LARGE_SIZE, None)
        if isinstance(allocation, FixedSizes):
            if sum(allocation.given) == len(means):
                raise InputError("`sizes` of 1 in every group leave nothing to estimate the error")
            self.size = max(allocation.given)

    def realised_effect(self, size: Numbers, effect: Numbers) -> Numbers:
        if self.allocation.equal and effect is not None:
            return effect
        sizes = self.allocation.sizes(size)
        return (between_squares(self.means, sizes) / sum(sizes)) ** 0.5

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        total, effect = self.allocation.total(size), self.realised_effect(size, effect)
        return f_outcome(self.df1, total - self.fitted, effect * effect * total, alpha)

    @property
    def draws_per_study(self) -> int:  # type: ignore[override]
        return len(self.means)

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        groups = zip(self.means, study.sizes, strict=True)
        observed = [rng.normal(mean, size**-0.5, studies) for mean, size in groups]
        return f_rejects(rng, between_squares(observed, study.sizes), study)


def contrast(
    weights: NamedArrayLike,
    *,
    sd: float,
    means: "NamedArrayLike | None" = None,
    alternative: Alternative = "two-sided",
) -> Design:
    """The t test of one planned comparison among equal groups. The effect is Σ weight × mean.

    Parameters
    ----------
    weights : array_like
        A weight for each group. They usually sum to 0.
    sd : float
        The standard deviation within groups.
    means : array_like, optional
        The groups' means, which fix the effect. Labelled weights are matched to them by name.
    alternative : {"two-sided", "greater", "less"}

    Returns
    -------
    Design

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(contrast([1, -0.5, -0.5], means=[14, 10, 11], sd=5), power=0.8).n
    25
    """
    parts = (
        per_group("weights", weights)
        if means is None
        else matched_to_means(means, "weights", weights)
    )
    if not any(parts):
        raise InputError("`weights` must not all be 0")
    # This unit gives Σ weight × mean the standard error that TTest gives a sum of means.
    unit = positive("`sd`", sd) * math.hypot(*parts) / math.sqrt(len(parts))
    design = TTest(Allocation(len(parts)), Difference("delta", side_of(alternative), unit))
    if means is not None:
        design.effect = _contrast_value(parts, per_group("means", means))
    design.name, design.title = "contrast", f"Contrast ({alternative})"
    design.alternative = alternative
    design.test = f"t test of the contrast ({', '.join(f'{weight:g}' for weight in parts)})"
    design.assumptions = f"independent normal observations with a standard deviation of {sd:g}"
    return design


def _contrast_value(weights: list[float], means: list[float]) -> float:
    """Refuses thirds typed as 0.33, which would let the means' common level into the result."""
    value = math.fsum(weight * mean for weight, mean in zip(weights, means, strict=True))
    excess, level = math.fsum(weights), math.fsum(means) / len(means)
    sum_is_nearly_zero = 1e-12 < abs(excess) / sum(map(abs, weights)) < 0.02
    changes_the_value = abs(excess * level) > abs(value) / 1000
    if sum_is_nearly_zero and changes_the_value:
        raise InputError(
            f"`weights` sum to {excess:.3g}, which looks like rounding and changes the contrast; "
            "use whole numbers that sum to 0, such as 3,-1,-1,-1"
        )
    return value


def factorial(
    df1: int,
    groups: int,
    covariates: int = 0,
    *,
    covariate_r2: float | None = None,
    effect_name: Literal["f", "eta2"] = "f",
) -> Design:
    """One main effect or interaction between subjects, or an ANCOVA. The size is the total.

    Parameters
    ----------
    df1 : int
        The tested term's degrees of freedom.
    groups : int
        How many cells the design has.
    covariates : int
        How many covariates the model adjusts for.
    covariate_r2 : float, optional
        The share of the variance within cells that they explain. The effect is then measured
        against the variance before adjustment.
    effect_name : {"f", "eta2"}
        Cohen's f, or the partial η².

    Returns
    -------
    Design

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(factorial(2, 6), effect=0.25, power=0.8).total
    158
    """
    choice("`effect_name`", effect_name, SCALES)
    df1, groups = count("`df1`", df1, 1), count("`groups`", groups, 2)
    if df1 >= groups:
        raise InputError(f"`df1` is {df1}, but {groups} cells have only {groups - 1} to test")
    covariates = count("`covariates`", covariates, 0)
    if not covariates:
        refuse("needs the number of `covariates`", covariate_r2=covariate_r2)
    weight = 1 / (1 - share("`covariate_r2`", covariate_r2 or 0))
    design = Factorial(df1, groups + covariates, Allocation(), weight)
    design.cells, design.scale = groups, SCALES[effect_name]
    design.test = f"the F test of a term with {df1} df"
    if covariates:
        design.test += f", adjusted for {counted(covariates, 'covariate')},"
        design.approximation = "it ignores the covariates' chance imbalance between the cells"
    if covariate_r2:
        design.assumptions += f", of which the covariates explain {100 * covariate_r2:.10g}%"
    return design


class Factorial(FTest):
    name, title, size_name = "factorial", "Factorial ANOVA or ANCOVA", "total"

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        """Random normal covariates leave a beta-distributed share of the ncp."""
        covariates = self.fitted - self.cells
        kept = rng.beta((self.df1 + study.df2) / 2, covariates / 2, studies) if covariates else 1
        return f_rejects(rng, rng.noncentral_chisquare(self.df1, kept * study.ncp, studies), study)
