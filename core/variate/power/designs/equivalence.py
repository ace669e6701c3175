"""Equivalence and bioequivalence, by two one-sided t tests (Schuirmann 1987)."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from variate._kernels.planning.equivalence import equivalence_power
from variate._kernels.special.normal import normal_cdf
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arguments import Numbers, choice, finite
from variate._support.broadcasting import each
from variate.errors import InputError
from variate.power._allocation import one_or_two_groups
from variate.power._checks import positive, refuse
from variate.power._design import Design, Outcome, Study
from variate.power._scales import Difference, Ratio
from variate.power._tails import T, critical_value
from variate.power.designs.student import TTest

if TYPE_CHECKING:
    from numpy.random import Generator

BIOEQUIVALENCE_BOUNDS = 0.8, 1.25
# A cv or a bound this large was meant as a percentage. A highly variable drug's cv is near 1.
LEAST_PERCENTAGE = 5
LAYOUTS = {
    "one": "one sample",
    "paired": "paired data",
    "two": "parallel groups",
    "crossover": "a 2 x 2 crossover",
}


def tost(
    kind: Literal["one", "paired", "two", "crossover"],
    *,
    sd: float | None = None,
    cv: float | None = None,
    bounds: Sequence[float] | None = None,
    n2: int | None = None,
    ratio: float | None = None,
) -> Design:
    """Two one-sided tests, which show that an effect lies between two bounds.

    With `sd` the effect is a difference. With `cv` the data are log-normal, and the effect is a
    ratio of geometric means. A solved effect is the one above the middle of the bounds.

    Parameters
    ----------
    kind : {"one", "paired", "two", "crossover"}
        "two" has parallel groups. In a 2 x 2 crossover the size is that of one sequence.
    sd : float, optional
        The standard deviation: for pairs that of the differences, and for a crossover that
        within subjects.
    cv : float, optional
        The coefficient of variation, as a fraction: for pairs and crossovers, within subjects.
    bounds : pair of float
        The lower and upper limits of equivalence. With `cv` the default is 0.8 and 1.25.
    n2, ratio : optional
        The second group's or sequence's size, or its size over the first's.

    Returns
    -------
    Design
        Alpha is the level of each test, so 0.05 goes with a 90% confidence interval.

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(tost("crossover", cv=0.2), effect=0.95, power=0.8).total
    20
    """
    choice("`kind`", kind, LAYOUTS)
    allocation = one_or_two_groups(1 if kind in ("one", "paired") else 2, n2, ratio)
    low, high = _checked_bounds(bounds, is_ratio=cv is not None)
    limits = f"with the bounds {low:g} and {high:g}"
    # A crossover estimates the effect from half of each subject's difference between periods.
    unit = math.sqrt(0.5) if kind == "crossover" else 1.0
    scale: Difference
    if cv is None:
        unit *= positive("`sd`", sd)
        scale = Difference("delta", 0, unit, (low + high) / 2)
        law = f"normal values with a standard deviation of {sd:g}"
    else:
        refuse("is for a difference, and `cv` for a ratio; give one of them", sd=sd)
        if positive("`cv`", cv) >= LEAST_PERCENTAGE:
            raise InputError(f"`cv` is a fraction, so write {cv:g}% as {cv / 100:g}")
        unit *= math.sqrt(math.log1p(cv * cv) * (2 if kind == "paired" else 1))
        low, high = math.log(low), math.log(high)
        scale = Ratio("gmr", 0, positive("`cv`", unit), (low + high) / 2)
        law = f"log-normal values with a coefficient of variation of {cv:g}"
    scale.farthest = (high - low) / 2 / unit
    design = Equivalence(allocation, scale)
    design.name, design.title = f"tost {kind}", f"Equivalence ({kind}, two one-sided tests)"
    design.test = f"two one-sided t tests for {LAYOUTS[kind]} {limits}, each"
    if kind == "crossover":
        design.group, law = "sequence", f"{law} within subjects, and no carry-over"
    elif kind == "paired":
        design.subjects = "pairs"
        law += " for the differences" if cv is None else " within subjects"
    design.assumptions = f"independent {design.subjects}, and {law}"
    return design


def _checked_bounds(bounds: Sequence[float] | None, is_ratio: bool) -> tuple[float, float]:
    if bounds is None:
        if is_ratio:
            return BIOEQUIVALENCE_BOUNDS
        raise InputError("give `sd` and `bounds` for a difference, or `cv` for a ratio")
    is_a_pair = hasattr(bounds, "__len__") and len(bounds) == 2
    low, high = (finite("each of `bounds`", bound) for bound in bounds) if is_a_pair else (0, 0)
    if not low < high:
        raise InputError("`bounds` must be two finite numbers, the lower one first")
    if is_ratio and not 0 < low < LEAST_PERCENTAGE:
        raise InputError("with `cv`, `bounds` are ratios, such as 0.8 and 1.25")
    return low, high


class Equivalence(TTest):
    """The scale runs from the middle of the bounds, and its `farthest` distance is a bound's."""

    alternative = "equivalence"
    shows_equivalence = True

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        groups, bound = self.allocation, self.scale.farthest
        df, root = groups.total(size) - groups.groups, groups.precision(size) ** 0.5
        critical, offset = critical_value(T, alpha, df, df), self.scale.offset(effect)
        low, high = (-bound - offset) * root, (bound - offset) * root
        return Outcome(each(equivalence_power, low, high, df, critical), None, 1, df, critical)

    def guess_size(self, distance: float, power: float, alpha: float) -> float:
        """The size for z tests, from two steps that allow for a failure at the further bound."""
        near, far = self.scale.farthest - distance, self.scale.farthest + distance
        if near <= 0:
            return math.inf
        critical, lost = -normal_quantile(alpha), (1 - power) * near / (near + far)
        root = (critical + normal_quantile(power + lost)) / near
        lost = math.sqrt(lost * min(normal_cdf(critical - far * root), lost))
        root = (critical + normal_quantile(power + lost)) / near
        return root * root / self.information + critical * critical / 2 / self.allocation.growth

    def guess_distance(self, size: int, power: float, alpha: float) -> float:
        shift = normal_quantile(power) - normal_quantile(alpha)
        return self.scale.farthest - shift / math.sqrt(self.allocation.precision(size))

    def unsteady_sizes(self, power: float, alpha: float) -> Iterable[int]:
        """A tiny study can pass by the luck of a small variance, which a larger one has less of.

        In scans of every size in random designs, the power never fell from above 0.45.
        """
        return self.allocation.ladder(self.smallest, self.largest, 300) if power < 0.6 else ()

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        estimate, error = self.simulated_estimates(rng, studies, study)
        return abs(estimate) + study.critical * error < self.scale.farthest
