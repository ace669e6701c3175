"""t tests of one mean, of paired differences, and of two groups."""

import math
from typing import Literal

from variate._support.arguments import choice, finite, within
from variate.errors import InputError
from variate.power._allocation import one_or_two_groups
from variate.power._checks import Alternative, positive, refuse, side_of
from variate.power._design import Design
from variate.power._scales import Difference
from variate.power.designs.student import TTest

TESTS = {
    "one": "one-sample t test",
    "paired": "paired t test",
    "two": "two-sample t test",
    "welch": "Welch t test",
}


def ttest(
    kind: Literal["one", "paired", "two", "welch"],
    alternative: Alternative = "two-sided",
    n2: int | None = None,
    *,
    ratio: float | None = None,
    sd: float | None = None,
    sd2: float | None = None,
    margin: float | None = None,
    cluster_size: float | None = None,
    icc: float | None = None,
) -> Design:
    """A t test. The effect is Cohen's d, or with `sd` the difference in the data's own units.

    Parameters
    ----------
    kind : {"one", "paired", "two", "welch"}
        Welch's test compares two groups whose standard deviations differ.
    alternative : {"two-sided", "greater", "less"}
        Where the test rejects. Both tails of a two-sided test count.
    n2 : int, optional
        The second group's size. The study's size is then the first group's.
    ratio : float, optional
        The second group's size over the first's, in place of `n2`. It is rounded up.
    sd, sd2 : float, optional
        The standard deviation; for pairs, that of the differences. Welch's test needs both.
    margin : float, optional
        Test non-inferiority: "greater" then tests whether the effect is above -margin, and
        "less" whether it is below +margin. A negative margin tests superiority by that much.
    cluster_size, icc : float, optional
        Randomise clusters of so many people, with this intraclass correlation. Sizes then count
        clusters, and the test is that of the clusters' means.

    Returns
    -------
    Design

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(ttest("two", sd=8), effect=4, power=0.8).n
    64
    >>> solve(ttest("welch", sd=8, sd2=16, ratio=2), effect=4, power=0.8).sizes
    (95, 190)
    """
    choice("`kind`", kind, TESTS)
    side = side_of(alternative)
    allocation = one_or_two_groups(1 if kind in ("one", "paired") else 2, n2, ratio)
    name, null = "d" if sd is None else "delta", _null_value(side, margin)
    shrinkage = _cluster_mean_sd(cluster_size, icc)
    design: TTest
    if kind == "welch":
        from variate.power.designs.welch import Welch

        sds = positive("`sd`", sd), positive("`sd2`", sd2)
        scale = Difference(name, side, sds[0] * shrinkage, null)
        design = Welch(allocation, scale, sds[1] / sds[0])
        spread = f" with standard deviations of {sd:g} and {sd2:g}"
    else:
        refuse('is for groups with unequal SDs; use `kind="welch"`', sd2=sd2)
        unit = shrinkage * (1 if sd is None else positive("`sd`", sd))
        design = TTest(allocation, Difference(name, side, unit, null))
        spread = " with one variance" if sd is None else f" with a standard deviation of {sd:g}"
    design.name, design.title = f"ttest {kind}", f"t test ({kind}, {alternative})"
    design.test, design.alternative = TESTS[kind], alternative
    design.assumptions = f"independent normal observations{spread}"
    if kind == "paired":
        design.subjects, design.assumptions = "pairs", f"independent normal differences{spread}"
    if margin is not None:
        design.title += ", with a margin"
        design.test += f" against the null value {null:g}"
    if icc is not None:
        design.title += ", of cluster means"
        design.subjects = "clusters"
        design.assumptions = (
            f"normal observations{spread}, in independent clusters of {cluster_size:g} "
            f"with an intraclass correlation of {icc:g}"
        )
    return design


def _null_value(side: int, margin: float | None) -> float:
    if margin is None:
        return 0.0
    if not side:
        raise InputError(
            '`margin` needs a one-sided test: give `alternative="greater"` if a higher value is '
            'better, or `alternative="less"` if a lower one is'
        )
    return 0.0 - side * finite("`margin`", margin)


def _cluster_mean_sd(cluster_size: float | None, icc: float | None) -> float:
    """The standard deviation of a cluster's mean, over a person's (Donner and Klar 2000)."""
    if cluster_size is None and icc is None:
        return 1.0
    if cluster_size is None or icc is None:
        raise InputError("a cluster trial needs both `cluster_size` and `icc`")
    people, correlation = within("`cluster_size`", cluster_size, 1), within("`icc`", icc, 0, 1)
    return math.sqrt(correlation + (1 - correlation) / people)
