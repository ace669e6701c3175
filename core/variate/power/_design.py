"""What a design supplies, and the t and F tests that most designs use."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from variate._support.arguments import Numbers
from variate.errors import InputError
from variate.power._allocation import Allocation
from variate.power._checks import MOST
from variate.power._scales import EffectScale
from variate.power._tails import F, T, critical_value, large_sample_ncp, upper_tail

if TYPE_CHECKING:
    from numpy.random import Generator

ONE_SIDED = "greater", "less"
MOST_TOTAL = 500 * MOST


class Outcome(NamedTuple):
    """A test's power, with those facts about its statistic that apply.

    Attributes
    ----------
    power : float or ndarray
    ncp, df1, df2, critical : float, ndarray or None

    Examples
    --------
    >>> Outcome(0.8, critical=1.96).df1 is None
    True
    """

    power: Numbers
    ncp: Numbers = None
    df1: Numbers = None
    df2: Numbers = None
    critical: Numbers = None


class Study(Protocol):
    """What a simulation reads of an `Answer`."""

    @property
    def n(self) -> Numbers: ...
    @property
    def total(self) -> Numbers: ...
    @property
    def size(self) -> Numbers: ...
    @property
    def sizes(self) -> tuple[Numbers, ...]: ...
    @property
    def effect(self) -> Numbers: ...
    @property
    def alpha(self) -> Numbers: ...
    @property
    def ncp(self) -> Numbers: ...
    @property
    def df1(self) -> Numbers: ...
    @property
    def df2(self) -> Numbers: ...
    @property
    def critical(self) -> Numbers: ...


class Design:
    """A kind of study. A subclass supplies `outcome`, and every question can then be solved.

    All else has a default. The attributes say how to describe the design, and help the searches.

    Attributes
    ----------
    name, title : str
        A short name for files, and a heading for people.
    test, assumptions : str
        Two parts of the sentence that `explain` writes.
    approximation : str or None
        Why the power is not exact, if it is not.
    size_name : {"n", "total"}
        Whether the size is the first group's or the whole study's.
    smallest : int
        The least size at which the test can be run.
    scale : EffectScale
        What the effect is called, and how far from the null hypothesis it lies.
    effect, size : float, int or None
        Set if the design's own arguments, such as the groups' means, fix them.

    Examples
    --------
    An upper one-sided z test. `nct` takes numbers and arrays alike, and so must `outcome`.

    >>> import math
    >>> from variate import nct, power
    >>> class ZTest(Design):
    ...     def outcome(self, size, effect, alpha):
    ...         critical = nct.isf(alpha, math.inf, 0)
    ...         return power.Outcome(nct.sf(critical, math.inf, effect * size**0.5))
    >>> power.solve(ZTest(), effect=[0.5, 0.25], power=0.8).n.tolist()
    [25, 99]
    """

    name = title = test = "test"
    alternative = "non-directional"
    assumptions = "independent normal observations with one variance"
    approximation: str | None = None
    subjects, group = "subjects", "group"  # What a size counts, and in what.

    size_name = "n"
    smallest = 1
    allocation = Allocation()
    cells = 1  # How many groups share a size that is a total.
    scale = EffectScale("effect")
    effect: float | None = None
    size: int | None = None
    shows_equivalence = False  # If so, the power falls as the effect grows.

    df1: float = 1
    information = 1.0  # Roughly what a step in size adds to F's ncp, at a distance of 1.
    error_df_each: float = 1  # What a subject adds to the error's df; inf for a known variance.
    draws_per_study = 4  # Roughly how many numbers one simulated study holds.

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        """The power, or NaN if it is out of range. Each argument is a number or an array."""
        raise NotImplementedError

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        """For each of so many simulated studies, whether the real test rejects."""
        raise InputError(f"the design {self.name} cannot be simulated")

    @property
    def effect_name(self) -> str:
        return self.scale.name

    @cached_property
    def largest(self) -> int:
        """The total stays within the degrees of freedom that the distributions support."""
        return min(MOST, int(MOST_TOTAL / self.allocation.growth))

    def realised_effect(self, size: Numbers, effect: Numbers) -> Numbers:
        """The effect to report, for a design in which the rounding of group sizes changes it."""
        return effect

    def guess_size(self, distance: float, power: float, alpha: float) -> float:
        """Where the search for a size starts. A good guess leaves it two trials."""
        needed, spent = self._large_sample(power, alpha)
        return needed / distance / distance + spent

    def guess_distance(self, size: int, power: float, alpha: float) -> float:
        """Where the search for an effect starts."""
        needed, spent = self._large_sample(power, alpha)
        return math.sqrt(needed / max(size - spent, size / 4))

    def _large_sample(self, power: float, alpha: float) -> tuple[float, float]:
        """The size needed at a distance of 1 with a known variance, and the cost of estimating it.

        That adds about half the critical chi-square to the error's df (Guenther 1981).
        """
        ncp, critical = large_sample_ncp(self.df1, self.alternative in ONE_SIDED, alpha, power)
        return ncp / self.information, critical / 2 / self.error_df_each / self.allocation.growth

    def unsteady_sizes(self, power: float, alpha: float) -> Iterable[int]:
        """Rising sizes to try in turn, because the power may fall again after reaching `power`."""
        return ()

    def power_bound(self, size: int, effect: float, alpha: float) -> float:
        """A cheap upper bound, which spares the trial of an unsteady size that has no hope."""
        return 1.0

    def __repr__(self) -> str:
        return f"<design: {self.title}>"


class FTest(Design):
    """An F test of fixed effects, whose ncp is `weight` times the total times the distance²."""

    def __init__(self, df1: float, fitted: int, allocation: Allocation, weight: float = 1) -> None:
        """`fitted` is the number of parameters, which the error's degrees of freedom lack."""
        self.df1, self.fitted, self.allocation, self.weight = df1, fitted, allocation, weight
        self.smallest = allocation.least_size(fitted + 1)
        self.information = weight * allocation.growth

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        total = self.allocation.total(size)
        ncp = self.scale.square(effect) * self.weight * total
        return f_outcome(self.df1, (total - self.fitted) * self.error_df_each, ncp, alpha)

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        explained = rng.noncentral_chisquare(study.df1, study.ncp, studies)
        return f_rejects(rng, explained, study)


def f_outcome(df1: Numbers, df2: Numbers, ncp: Numbers, alpha: Numbers) -> Outcome:
    critical = critical_value(F, alpha, df1, df2)
    return Outcome(upper_tail(F, critical, df1, df2, ncp), ncp, df1, df2, critical)


def t_outcome(side: int, df: Numbers, ncp: Numbers, alpha: Numbers) -> Outcome:
    """A two-sided t test is the F test of t², and a lower tail is the upper tail of -t."""
    if side:
        critical = critical_value(T, alpha, df, df)
        return Outcome(upper_tail(T, critical, df, df, side * ncp), ncp, 1, df, side * critical)
    critical = critical_value(F, alpha, 1, df)
    return Outcome(upper_tail(F, critical, 1, df, ncp * ncp), ncp, 1, df, critical**0.5)


def f_rejects(rng: "Generator", explained: Any, study: Study) -> Any:
    """The F test of simulated sums of squares, in units of the error's variance."""
    error = rng.chisquare(study.df2, len(explained))
    return explained / study.df1 > study.critical * error / study.df2


def t_rejects(side: int, t: Any, critical: Any) -> Any:
    """`critical` is negative for a lower tail."""
    return side * t > side * critical if side else abs(t) > critical
