"""Several outcomes at once: Hotelling's T², and multivariate analysis of variance."""

import math
from typing import TYPE_CHECKING, Any, Literal

from variate._support.arguments import Numbers, choice
from variate._support.broadcasting import each
from variate._support.labels import NamedArrayLike
from variate.errors import InputError
from variate.power._allocation import Allocation, one_or_two_groups
from variate.power._checks import count
from variate.power._design import Design, FTest, Outcome, Study, f_outcome
from variate.power._scales import EffectScale, SquaredEffect
from variate.power.designs import profiles

if TYPE_CHECKING:
    from numpy.random import Generator

    from variate.scale import ScaleLike

MULTIVARIATE_NORMAL = "independent multivariate normal observations with one covariance"


def hotelling(
    kind: Literal["one", "two"], dim: int, n2: int | None = None, *, ratio: float | None = None
) -> Design:
    """Hotelling's T². The effect is the Mahalanobis distance between the means.

    Parameters
    ----------
    kind : {"one", "two"}
        The number of samples.
    dim : int
        The number of variables.
    n2, ratio : optional
        The second group's size, or its size over the first's.

    Returns
    -------
    Design
        Its critical value is that of F.

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(hotelling("two", 4), effect=0.8, power=0.8).n
    40
    """
    choice("`kind`", kind, ("one", "two"))
    dim, groups = count("`dim`", dim, 1), 1 if kind == "one" else 2
    design = Hotelling(dim, dim + groups - 1, one_or_two_groups(groups, n2, ratio), groups**-2)
    design.name, design.title = f"hotelling {kind}", f"Hotelling's T² ({kind})"
    design.test = f"Hotelling's {kind}-sample T² test on {dim} variables"
    return design


class Hotelling(FTest):
    scale, assumptions = EffectScale("distance"), MULTIVARIATE_NORMAL

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        ncp = effect * effect * self.allocation.precision(size)
        return f_outcome(self.df1, self.allocation.total(size) - self.fitted, ncp, alpha)


def manova(
    means: NamedArrayLike,
    cov: "ScaleLike",
    term: Literal["between", "within", "interaction", "all"],
    test: Literal["wilks", "pillai", "hotelling-lawley"] = "wilks",
) -> Design:
    """A multivariate test in equal groups, by O'Brien and Shieh's (1992) noncentral F.

    The power is exact if the term has one degree of freedom among the groups or among the
    measures. Otherwise it is approximate, and `simulate` gives the real test's.

    Parameters
    ----------
    means : array_like, shape (groups, measures)
        The means. Labelled columns are matched to `cov` by name.
    cov : array_like, shape (measures, measures)
        The covariance within groups.
    term : {"between", "within", "interaction", "all"}
        Whether the groups differ in their average measure, the measures differ on average, the
        groups' profiles are not parallel, or the groups differ in any way (one-way MANOVA).
    test : {"wilks", "pillai", "hotelling-lawley"}

    Returns
    -------
    Design
        The means fix its effect, which is reported as f2: the ncp for each subject.

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(manova([[0, 0], [1, 0], [0, 1]], [[4, 1], [1, 4]], "all"), power=0.8).n
    32
    """
    choice("`term`", term, ("between", "within", "interaction", "all"))
    choice("`test`", test, TESTS)
    covariance = profiles.read_covariance(cov)
    rows = profiles.read_means(means, covariance)
    groups, measures = len(rows), len(rows[0])
    profiles.require_term(term, groups, measures)
    among_groups = 1 if term == "within" else groups - 1
    among_measures = {"between": 1, "all": measures}.get(term, measures - 1)
    roots = _roots(profiles.term_effects(rows, term), covariance, term)
    roots = roots[: min(among_groups, among_measures)]
    # With one root the three statistics are functions of each other, and exactly F.
    design = (TESTS[test] if len(roots) > 1 else Manova)(
        groups, among_groups, among_measures, roots
    )
    design.name, design.title = f"manova {term} {test}", f"MANOVA ({term}, {test})"
    hypothesis = "any difference between groups" if term == "all" else f"the {term} term"
    design.test = f"{TESTS[test].statistic} test of {hypothesis} on {measures} measures"
    return design


def _roots(effects: profiles.RowList, cov: profiles.FactoredCovariance, term: str) -> list[float]:
    """The eigenvalues of the hypothesis matrix for each subject, relative to the covariance."""
    if term == "between":
        deviation = math.sqrt(math.fsum(map(math.fsum, cov.matrix)))
        rows = [[math.fsum(row) / deviation] for row in effects]
    else:
        rows = [cov.whitened(row) for row in effects]
    if term in ("within", "interaction"):  # Contrasts cannot see a rise in all measures alike.
        level = cov.whitened([1.0] * len(cov.matrix))
        shares = [profiles.dot(row, level) / profiles.dot(level, level) for row in rows]
        rows = [
            [x - share * y for x, y in zip(row, level, strict=True)]
            for row, share in zip(rows, shares, strict=True)
        ]
    if not sum(profiles.dot(row, row) for row in rows) < 1e100:
        raise InputError("the means lie over 1e50 standard deviations apart; check their units")
    return [square / len(rows) for square in profiles.squared_singular_values(rows)]


class Manova(Design):
    """A hypothesis with `a` degrees of freedom among groups and `b` among measures.

    This class is exact for one root. For several, a subclass gives one statistic's ncp for each
    subject, its second degrees of freedom, and the F ratio that a real analysis would compute.
    """

    scale, assumptions = SquaredEffect("f2"), MULTIVARIATE_NORMAL
    statistic = ""

    def __init__(self, groups: int, a: int, b: int, roots: list[float]) -> None:
        self.a, self.b, self.s, self.roots = a, b, len(roots), roots
        self.df1, self.allocation, self.information = a * b, Allocation(groups), groups
        self.effect, self.draws_per_study = self.ncp_each(roots), self.s * self.s + 3
        self.smallest = self.allocation.least_size(groups + b)
        while self.df2(groups * (self.smallest - 1)) <= 0:
            self.smallest += 1
        if self.s > 1:
            self.approximation = "the statistic is only nearly a noncentral F"

    def ncp_each(self, roots: list[float]) -> float:
        return math.fsum(roots)

    def df2(self, error_df: Numbers) -> Numbers:
        return error_df - self.b + 1

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        total = self.allocation.total(size)
        return f_outcome(self.df1, self.df2(total - self.allocation.groups), effect * total, alpha)

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        """The roots have the same law with `a` and `b` exchanged, so s x s matrices are enough."""
        import numpy as np

        from variate import wishart

        error_df = study.total - self.allocation.groups
        identity, shift = np.eye(self.s), study.total * np.diag(self.roots)
        laws = (
            wishart(max(self.a, self.b), identity, noncentrality=shift),
            wishart(error_df + self.s - self.b, identity),
        )
        hypothesis, error = (law.sample(studies, rng=rng, threads=1) for law in laws)
        return self.f_ratio(hypothesis, error, error_df) > study.critical

    def f_ratio(self, hypothesis: Any, error: Any, error_df: int) -> Any:
        return hypothesis[:, 0, 0] / error[:, 0, 0] * self.df2(error_df) / self.df1


class WilksTest(Manova):
    """Rao's (1951) F."""

    statistic = "Wilks' lambda"

    @property
    def exponent(self) -> float:
        a, b = self.a, self.b
        return math.sqrt((a * a * b * b - 4) / (a * a + b * b - 5))

    def ncp_each(self, roots: list[float]) -> float:
        return self.exponent * math.expm1(math.fsum(map(math.log1p, roots)) / self.exponent)

    def df2(self, error_df: Numbers) -> Numbers:
        return self.exponent * (error_df - (self.b - self.a + 1) / 2) - (self.df1 - 2) / 2

    def f_ratio(self, hypothesis: Any, error: Any, error_df: int) -> Any:
        import numpy as np

        log_ratio = np.linalg.slogdet(error + hypothesis)[1] - np.linalg.slogdet(error)[1]
        return np.expm1(log_ratio / self.exponent) * self.df2(error_df) / self.df1


class PillaiTest(Manova):
    """Pillai's (1954) F."""

    statistic = "Pillai's trace"

    def ncp_each(self, roots: list[float]) -> float:
        trace = math.fsum(root / (1 + root) for root in roots)
        return self.s * trace / math.fsum(1 / (1 + root) for root in roots)

    def df2(self, error_df: Numbers) -> Numbers:
        return self.s * (error_df + self.s - self.b)

    def f_ratio(self, hypothesis: Any, error: Any, error_df: int) -> Any:
        rest = _trace_of_quotient(error, error + hypothesis)
        return (self.s - rest) / rest * self.df2(error_df) / self.df1


class HotellingLawleyTest(Manova):
    """McKeon's (1974) F, or Pillai and Samson's (1959) where the trace has no mean."""

    statistic = "the Hotelling-Lawley trace"

    def df2(self, error_df: Numbers) -> Numbers:
        return each(self._df2, error_df)

    def _df2(self, v: int) -> float:
        a, b = self.a, self.b
        if v <= b + 1:
            return self.s * (v - b - 1) + 2.0
        return 4 + (a * b + 2) * (v - b) * (v - b - 3) / (v * (a + b + 1) - a - 2 * b - b * b + 1)

    def f_ratio(self, hypothesis: Any, error: Any, error_df: int) -> Any:
        df2, spare = self.df2(error_df), error_df - self.b - 1
        divisor = (df2 - 2) / spare if spare > 0 else self.s  # The first gives it the mean of F.
        return _trace_of_quotient(hypothesis, error) / divisor * df2 / self.df1


def _trace_of_quotient(top: Any, bottom: Any) -> Any:
    import numpy as np

    return np.linalg.solve(bottom, top).trace(axis1=1, axis2=2)


TESTS = {"wilks": WilksTest, "pillai": PillaiTest, "hotelling-lawley": HotellingLawleyTest}
