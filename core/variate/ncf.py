"""The noncentral F distribution.

It is the law of (Y1/df1)/(Y2/df2), where Y1 is chi-square with df1 degrees of freedom and
noncentrality ncp, and Y2 is central chi-square with df2.
"""

from typing import TYPE_CHECKING

from variate._kernels.mixture.chi_families import VarianceRatio
from variate._kernels.mixture.verbs import CDF, ISF, PDF, PPF, SF
from variate._support.arrays import Array, ArrayLike
from variate.univariate.law import Interval, Law, Parameter, Stats, Values

if TYPE_CHECKING:
    from variate._random.streams import Draws

LAW = Law(
    name="ncf",
    parameters=(
        Parameter("df1", "The numerator's degrees of freedom."),
        Parameter("df2", "The denominator's degrees of freedom."),
        Parameter("ncp", "The noncentrality of the numerator's chi-square."),
    ),
    family=VarianceRatio(),
)


def cdf(
    x: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """P(X <= x), or its logarithm."""
    return LAW.apply(CDF, x, df1, df2, ncp, log, threads)


def sf(
    x: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """P(X > x), or its logarithm."""
    return LAW.apply(SF, x, df1, df2, ncp, log, threads)


def pdf(
    x: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """The density, or its logarithm."""
    return LAW.apply(PDF, x, df1, df2, ncp, log, threads)


def ppf(
    p: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """The x at which the cdf is p. With `log`, p is a log probability."""
    return LAW.apply(PPF, p, df1, df2, ncp, log, threads)


def isf(
    p: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """The x at which the sf is p. With `log`, p is a log probability."""
    return LAW.apply(ISF, p, df1, df2, ncp, log, threads)


def ncp(
    x: ArrayLike, df1: ArrayLike, df2: ArrayLike, p: ArrayLike, *, threads: int | None = None
) -> Values:
    """The noncentrality at which the cdf at x is p."""
    return LAW.ncp(x, df1, df2, p, threads)


def interval(
    x: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    level: ArrayLike = 0.95,
    *,
    threads: int | None = None,
) -> Interval:
    """An equal-tailed confidence interval for the noncentrality, having observed x."""
    return LAW.interval(x, df1, df2, level, threads)


def stats(df1: float, df2: float, ncp: float) -> Stats:
    """The mean, variance, skewness, excess kurtosis and median."""
    return LAW.stats(df1, df2, ncp)


def draws(
    df1: float, df2: float, ncp: float, n: int, *, seed: int | None = None, start: int = 0
) -> "Draws":
    """The draws of `sample`, as a stream of blocks."""
    return LAW.draws((df1, df2, ncp), n, seed, start)


def sample(
    df1: float,
    df2: float,
    ncp: float,
    n: int,
    *,
    seed: int | None = None,
    start: int = 0,
    threads: int | None = None,
) -> Array:
    """n draws of the seed's stream, after skipping `start`."""
    return draws(df1, df2, ncp, n, seed=seed, start=start).collect(threads)
