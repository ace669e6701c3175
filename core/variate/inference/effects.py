"""Effect sizes with confidence intervals, from the statistics that a paper reports.

An interval holds the effects under which the observed statistic lies in neither tail (Steiger and
Fouladi 1997). Every function takes numbers, or arrays that broadcast together. In an array, a row
with a missing value gets NaN.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

import variate
from variate import ncf, nct, ncx2
from variate._kernels.special.gamma import log_rising_excess
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arguments import (
    FINITE,
    NUMBER,
    POSITIVE,
    PROBABILITY,
    Numbers,
    Range,
    choice,
    require,
)
from variate._support.arrays import ArrayLike
from variate._support.broadcasting import any_of, broadcast, each
from variate._support.rounds import Search, finish, finish_all, reach
from variate.errors import InputError, VariateError

__all__ = ["EffectSize", "d", "eta2", "r", "r2", "rmsea"]

MOST_SUBJECTS = 1e10
SIZES_FROM = {least: Range(least, MOST_SUBJECTS, whole=True) for least in (1, 2, 3)}
LAST_Z = 18.5  # Fisher's z of the last double below 1.
DESIGNS = {"one": "one sample", "paired": "pairs", "two": "two groups"}
COLLAPSED = (
    "The interval is [0, 0] because the statistic is so small that it lies in the lower tail even "
    "with no effect at all. This does not show that the effect is exactly 0."
)


class EffectSize(NamedTuple):
    """An estimate with its equal-tailed confidence interval.

    Attributes
    ----------
    estimate, lower, upper, level : float or ndarray
    g : float, ndarray or None
        For d alone: Hedges' unbiased estimate. It is NaN with one degree of freedom.
    approximate : bool
        Whether the interval rests on a large-sample law.
    design : str or None
        For d alone: the kind of t test, such as "two groups".

    Examples
    --------
    >>> eta2(F=0.02, df1=4, df2=59).collapsed
    True
    """

    estimate: Numbers
    lower: Numbers
    upper: Numbers
    level: Numbers
    g: Numbers = None
    approximate: bool = False
    design: str | None = None

    @property
    def collapsed(self) -> Any:
        """Whether the interval is [0, 0], because the statistic is small even for no effect."""
        return (self.lower == 0) & (self.upper == 0)

    @property
    def note(self) -> str | None:
        """What a reader should be told, if any interval has collapsed."""
        return COLLAPSED if any_of(self.collapsed) else None

    def record(self) -> dict[str, Any]:
        """The result as plain values, under the keys of the command's JSON."""
        fields = {key: value for key, value in self._asdict().items() if value is not None}
        return fields | {"note": self.note}


def d(
    *,
    t: ArrayLike | None = None,
    d: ArrayLike | None = None,
    n: ArrayLike,
    n2: ArrayLike | None = None,
    kind: Literal["one", "paired", "two"] | None = None,
    level: ArrayLike = 0.95,
) -> EffectSize:
    """Cohen's d, from Student's t test of one sample, of pairs, or of two groups.

    Parameters
    ----------
    t, d : float or array_like
        One of the t statistic and d itself. Arrays may give t in some rows and d in the others.
    n : int or array_like
        The number of subjects or pairs, or the first group's size.
    n2 : int or array_like, optional
        The second group's size.
    kind : {"one", "paired", "two"}, optional
        The test. By default it has two groups if `n2` is given, and else one sample or pairs.
    level : float or array_like
        The confidence level.

    Returns
    -------
    EffectSize
        With Hedges' `g`, and the `design` that was assumed.

    Examples
    --------
    >>> found = d(t=2.6, n=10, n2=10)
    >>> round(found.estimate, 3), round(found.lower, 3), round(found.upper, 3)
    (1.163, 0.195, 2.103)
    """
    design = _design_of(kind, has_two_groups=n2 is not None)
    if t is not None and d is not None:
        t, d, n, n2, level = broadcast(t=t, d=d, n=n, n2=n2, level=level)
        t, d = None, _d_from_either(t, d, n, n2)
    elif t is None and d is None:
        raise InputError("give `t` or `d`")
    sizes = {"n": n} if n2 is None else {"n": n, "n2": n2}
    statistic = {"d": d} if t is None else {"t": t}
    return _complete_rows(partial(_d, design), **statistic, **sizes, level=level)


def _design_of(kind: str | None, has_two_groups: bool) -> str:
    if kind is None:
        return DESIGNS["two"] if has_two_groups else "one sample or pairs"
    choice("`kind`", kind, DESIGNS)
    if kind == "two" and not has_two_groups:
        raise InputError("two groups need `n2`, the second group's size")
    if kind != "two" and has_two_groups:
        raise InputError(f'`n2` is the size of a second group, but `kind="{kind}"` has none')
    return DESIGNS[kind]


def _d(
    design: str,
    n: Numbers,
    level: Numbers,
    t: Numbers = None,
    d: Numbers = None,
    n2: Numbers = None,
) -> EffectSize:
    _require_whole("n", n, 2 if n2 is None else 1)
    if n2 is not None:
        _require_whole("n2", n2, 1)
        require(n + n2 > 2, "`n` and `n2` must add up to at least 3", n + n2)
    df, unit = n - 1 if n2 is None else n + n2 - 2, _d_per_t(n, n2)
    t, d = (d / unit, d) if t is None else (t, t * unit)
    lower, upper = nct.interval(t, df, level=level)
    return EffectSize(d, lower * unit, upper * unit, level, d * each(_unbiasing, df), design=design)


def _d_per_t(n: Numbers, n2: Numbers) -> Numbers:
    return (1 / n + (0 if n2 is None else 1 / n2)) ** 0.5


def _d_from_either(t: Any, d: Any, n: Any, n2: Any) -> Any:
    import numpy as np

    both = ~np.isnan(t + d)
    if both.any():
        row = int(both.argmax()) if both.ndim else None
        raise InputError("give either `t` or `d`, since the two may disagree", row)
    with np.errstate(all="ignore"):  # A bad size is reported later.
        return np.where(np.isnan(d), t * _d_per_t(n, n2), d)


def _unbiasing(df: float) -> float:
    """Γ(df/2) / (√(df/2) Γ((df - 1)/2)), from Hedges (1981)."""
    return math.exp(log_rising_excess((df - 1) / 2, 0.5)) if df > 1 else math.nan


def eta2(*, F: ArrayLike, df1: ArrayLike, df2: ArrayLike, level: ArrayLike = 0.95) -> EffectSize:
    """η², or with several factors the partial η², from an F test.

    The limits are λ / (λ + df1 + df2 + 1) for the limits λ of the ncp, which is exact for one
    factor (Smithson 2001).

    Parameters
    ----------
    F : float or array_like
        The statistic.
    df1, df2 : float or array_like
        The degrees of freedom of the term and of the error.
    level : float or array_like
        The confidence level. A level of 0.9 matches an F test at 0.05.

    Returns
    -------
    EffectSize

    Examples
    --------
    >>> round(eta2(F=5, df1=3, df2=76).upper, 4)
    0.2893
    """
    return _complete_rows(_eta2, F=F, df1=df1, df2=df2, level=level)


def _eta2(F: Numbers, df1: Numbers, df2: Numbers, level: Numbers) -> EffectSize:
    Range(0).each("`F`", F)
    lower, upper = (ncp / (ncp + df1 + df2 + 1) for ncp in ncf.interval(F, df1, df2, level=level))
    return EffectSize(F * df1 / (F * df1 + df2), lower, upper, level)


def r(*, r: ArrayLike, total: ArrayLike, level: ArrayLike = 0.95) -> EffectSize:
    """Pearson's correlation of normal pairs, with the interval from its exact law.

    Parameters
    ----------
    r : float or array_like
        The sample's correlation.
    total : int or array_like
        The number of pairs.
    level : float or array_like
        The confidence level.

    Returns
    -------
    EffectSize

    Examples
    --------
    >>> round(r(r=0.758, total=5).lower, 4)
    -0.3046
    """
    return _complete_rows(_r, r=r, total=total, level=level)


def _r(r: Numbers, total: Numbers, level: Numbers) -> EffectSize:
    Range(-1, 1, "()").each("`r`", r)
    _require_whole("total", total, 3)

    def above(z: Numbers, r: Numbers, total: Numbers) -> Numbers:
        return variate.pearson.sf(r, total, each(math.tanh, z))

    # The search is in Fisher's z.
    centre, error = each(math.atanh, r), (total - 2) ** -0.5
    lower, upper = _limits(above, (r, total), level, centre, error, (-LAST_Z, LAST_Z))
    return EffectSize(r, each(math.tanh, lower), each(math.tanh, upper), level)


def r2(
    *, r2: ArrayLike, predictors: ArrayLike, total: ArrayLike, level: ArrayLike = 0.95
) -> EffectSize:
    """A regression's R², with the interval from its exact law for random normal predictors.

    Parameters
    ----------
    r2 : float or array_like
        The sample's R², not the adjusted one.
    predictors : int or array_like
        How many there are, apart from the intercept.
    total : int or array_like
        The number of subjects.
    level : float or array_like
        The confidence level.

    Returns
    -------
    EffectSize

    Examples
    --------
    >>> round(r2(r2=0.25, predictors=5, total=100).lower, 4)
    0.0801
    """
    return _complete_rows(_r2, r2=r2, predictors=predictors, total=total, level=level)


def _r2(r2: Numbers, predictors: Numbers, total: Numbers, level: Numbers) -> EffectSize:
    Range(0, 1, "[)").each("`r2`", r2)
    _require_whole("predictors", predictors, 1)
    _require_whole("total", total, 3)
    require(total > predictors + 1, "`total` must be at least `predictors` + 2", total)

    def above(z: Numbers, r2: Numbers, total: Numbers, predictors: Numbers) -> Numbers:
        return variate.rsquared.sf(r2, total, predictors, each(math.tanh, z) ** 2)

    # The search is in Fisher's z of R, from that of the adjusted R².
    adjusted = each(max, 1 - (1 - r2) * (total - 1) / (total - predictors - 1), 0.0)
    centre, error = each(math.atanh, adjusted**0.5), (total - predictors) ** -0.5
    limits = _limits(above, (r2, total, predictors), level, centre, error, (0.0, LAST_Z))
    lower, upper = (each(lambda z: math.tanh(max(z, 0)) ** 2, z) for z in limits)
    return EffectSize(r2, lower, upper, level)


def _limits(
    above: Callable[..., Numbers],
    columns: tuple[Numbers, ...],
    level: Numbers,
    centre: Numbers,
    error: Numbers,
    ends: tuple[float, float],
) -> Iterator[Numbers]:
    """Where `above(point, *columns)`, which rises with the point, is (1 ∓ level) / 2."""

    def search(target: float, centre: float, error: float) -> Search:
        return reach(target, centre + normal_quantile(target) * error, error, *ends)

    for target in ((1 - level) / 2, (1 + level) / 2):
        if isinstance(target, float):
            yield finish(search(target, centre, error), lambda point: above(point, *columns))
        else:
            searches = map(search, target.tolist(), centre.tolist(), error.tolist())
            yield finish_all(searches, lambda at, rows: above(at, *(c[rows] for c in columns)))[0]


def rmsea(
    *, chisq: ArrayLike, df: ArrayLike, total: ArrayLike, level: ArrayLike = 0.9
) -> EffectSize:
    """A structural model's root mean square error of approximation (Browne and Cudeck 1992).

    Parameters
    ----------
    chisq, df : float or array_like
        The test of fit's statistic and degrees of freedom.
    total : int or array_like
        The number of subjects, N. The ncp is (N - 1) df RMSEA².
    level : float or array_like
        The confidence level, by custom 0.9.

    Returns
    -------
    EffectSize
        Its interval is approximate, since the statistic is chi-square only in large samples.

    Examples
    --------
    >>> round(rmsea(chisq=214, df=35, total=400).estimate, 4)
    0.1132
    """
    return _complete_rows(_rmsea, chisq=chisq, df=df, total=total, level=level)


def _rmsea(chisq: Numbers, df: Numbers, total: Numbers, level: Numbers) -> EffectSize:
    Range(0).each("`chisq`", chisq)
    POSITIVE.each("`df`", df)
    _require_whole("total", total, 2)
    ncps = each(max, chisq - df, 0.0), *ncx2.interval(chisq, df, level=level)
    estimate, lower, upper = ((ncp / (df * (total - 1))) ** 0.5 for ncp in ncps)
    return EffectSize(estimate, lower, upper, level, approximate=True)


def _complete_rows(compute: Callable[..., EffectSize], **given: Any) -> EffectSize:
    """`compute` of the arguments, on the rows in which none is missing."""
    if all(isinstance(value, NUMBER) for value in given.values()):
        return _checked(compute, {name: float(value) for name, value in given.items()})
    for name, value in given.items():
        if value is None:
            raise InputError(f"`{name}` must be a number, not None")
    import numpy as np

    columns = dict(zip(given, broadcast(**given), strict=True))
    complete = ~np.isnan(list(columns.values())).any(axis=0)
    if not complete.ndim:
        return _checked(compute, {name: float(column) for name, column in columns.items()})
    try:
        found = _checked(compute, {name: column[complete] for name, column in columns.items()})
    except VariateError as error:
        raise error.at_row(int(np.flatnonzero(complete)[error.index or 0])) from None
    filled: dict[str, Any] = {"level": columns["level"]}
    for name in ("estimate", "lower", "upper", "g"):
        if getattr(found, name) is not None:
            filled[name] = np.full(complete.shape, np.nan)
            filled[name][complete] = getattr(found, name)
    return found._replace(**filled)


def _checked(compute: Callable[..., EffectSize], given: Mapping[str, Numbers]) -> EffectSize:
    for name, value in given.items():
        if not (isinstance(value, float) and math.isfinite(value)):
            FINITE.each(f"`{name}`", value)
    PROBABILITY.each("`level`", given["level"])
    return compute(**given)


def _require_whole(name: str, value: Numbers, least: int) -> None:
    SIZES_FROM[least].each(f"`{name}`", value)
