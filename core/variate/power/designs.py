"""How each study's size and effect give the degrees of freedom and the noncentrality.

The effect sizes and noncentralities are Cohen's (1988), as G*Power uses them (Faul et al. 2007).
"""

from typing import Literal, NamedTuple

from variate._support.arguments import whole_number
from variate.errors import InputError

Alternative = Literal["two-sided", "greater", "less"]

MOST = 10**12  # Beyond this size, one more subject changes the power by less than its rounding.


class Design(NamedTuple):
    """With N = groups·size + further subjects, df2 is N − fitted, and F's ncp is effect²·N.

    Where two groups are `compared`, n1·n2/N takes the place of N in the ncp.
    """

    statistic: Literal["F", "chi-square"] | Alternative  # An alternative stands for a t test.
    effect_name: str  # "f2" is the one effect that is a square already.
    size_name: Literal["n", "total"]
    df1: int
    fitted: int
    groups: int = 1
    further: int = 0
    compared: bool = False
    cells: int = 1  # How many groups share a size that is a total.

    @property
    def smallest(self) -> int:
        """The least size that leaves a degree of freedom for the error."""
        return max((self.fitted - self.further) // self.groups + 1, 1)

    @property
    def largest(self) -> int:
        return min(MOST, 500 * MOST // self.groups)


def ttest(
    kind: Literal["one", "paired", "two"],
    alternative: Alternative = "two-sided",
    n2: int | None = None,
) -> Design:
    """d is the difference in means over the standard deviation (if paired, of the differences).

    With `n2`, the second group has that size, and n is the first group's.
    """
    _require_choice("kind", kind, ("one", "paired", "two"))
    _require_choice("alternative", alternative, ("two-sided", "greater", "less"))
    if kind != "two":
        if n2 is not None:
            raise InputError(f"n2 is the second group's size, which kind {kind} does not have")
        return Design(alternative, "d", "n", df1=1, fitted=1)
    groups, further = (2, 0) if n2 is None else (1, _count("n2", n2, 1))
    return Design(alternative, "d", "n", 1, 2, groups, further, compared=True)


def anova(groups: int) -> Design:
    """One-way, with n in each group. f is the standard deviation of the means over sigma."""
    groups = _count("groups", groups, 2)
    return Design("F", "f", "n", df1=groups - 1, fitted=groups, groups=groups)


def factorial(df1: int, groups: int, covariates: int = 0) -> Design:
    """One term, with `df1` degrees of freedom, of a design with `groups` cells; also ANCOVA."""
    df1, groups = _count("df1", df1, 1), _count("groups", groups, 2)
    if df1 >= groups:
        raise InputError(f"df1 is {df1}, but {groups} cells have only {groups - 1} to test")
    fitted = groups + _count("covariates", covariates, 0)
    return Design("F", "f", "total", df1, fitted, cells=groups)


def regression(predictors: int, tested: int | None = None) -> Design:
    """`tested` of the fixed `predictors`, by default all. f2 = (R² they add) / (1 − full R²)."""
    predictors = _count("predictors", predictors, 1)
    tested = predictors if tested is None else _count("tested", tested, 1)
    if tested > predictors:
        raise InputError(f"tested is {tested}, but the model has only {predictors} predictors")
    return Design("F", "f2", "total", df1=tested, fitted=predictors + 1)


def chisq(df: int) -> Design:
    """Goodness of fit or a contingency table. w² = Σ (p1 − p0)² / p0 over the cells."""
    return Design("chi-square", "w", "total", df1=_count("df", df, 1), fitted=-1)


def hotelling(kind: Literal["one", "two"], dim: int) -> Design:
    """Hotelling's T² on `dim` variables. The effect is the Mahalanobis distance."""
    _require_choice("kind", kind, ("one", "two"))
    dim, groups = _count("dim", dim, 1), 1 if kind == "one" else 2
    return Design("F", "distance", "n", dim, dim + groups - 1, groups, compared=kind == "two")


def _count(name: str, value: int, least: int) -> int:
    return whole_number(name, value, least, MOST)


def _require_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
