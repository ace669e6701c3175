"""The noncentral chi-square distribution.

For whole df, it is the law of the sum of squares of df unit normals whose squared means sum to ncp.
"""

from typing import TYPE_CHECKING

from variate._kernels.mixture.chi_families import ChiSquare
from variate._kernels.mixture.verbs import CDF, ISF, PDF, PPF, SF
from variate._support.arrays import Array, ArrayLike
from variate.univariate.law import Interval, Law, Parameter, Stats, Values

if TYPE_CHECKING:
    from variate._random.streams import Draws

LAW = Law(
    name="ncx2",
    parameters=(
        Parameter("df", "The degrees of freedom."),
        Parameter("ncp", "The noncentrality: the sum of the squared means."),
    ),
    family=ChiSquare(),
)


def cdf(
    x: ArrayLike, df: ArrayLike, ncp: ArrayLike, *, log: bool = False, threads: int | None = None
) -> Values:
    """P(X <= x), or its logarithm."""
    return LAW.apply(CDF, x, df, df, ncp, log, threads)


def sf(
    x: ArrayLike, df: ArrayLike, ncp: ArrayLike, *, log: bool = False, threads: int | None = None
) -> Values:
    """P(X > x), or its logarithm."""
    return LAW.apply(SF, x, df, df, ncp, log, threads)


def pdf(
    x: ArrayLike, df: ArrayLike, ncp: ArrayLike, *, log: bool = False, threads: int | None = None
) -> Values:
    """The density, or its logarithm."""
    return LAW.apply(PDF, x, df, df, ncp, log, threads)


def ppf(
    p: ArrayLike, df: ArrayLike, ncp: ArrayLike, *, log: bool = False, threads: int | None = None
) -> Values:
    """The x at which the cdf is p. With `log`, p is a log probability."""
    return LAW.apply(PPF, p, df, df, ncp, log, threads)


def isf(
    p: ArrayLike, df: ArrayLike, ncp: ArrayLike, *, log: bool = False, threads: int | None = None
) -> Values:
    """The x at which the sf is p. With `log`, p is a log probability."""
    return LAW.apply(ISF, p, df, df, ncp, log, threads)


def ncp(x: ArrayLike, df: ArrayLike, p: ArrayLike, *, threads: int | None = None) -> Values:
    """The noncentrality at which the cdf at x is p."""
    return LAW.ncp(x, df, df, p, threads)


def interval(
    x: ArrayLike, df: ArrayLike, level: ArrayLike = 0.95, *, threads: int | None = None
) -> Interval:
    """An equal-tailed confidence interval for the noncentrality, having observed x."""
    return LAW.interval(x, df, df, level, threads)


def stats(df: float, ncp: float) -> Stats:
    """The mean, variance, skewness, excess kurtosis and median."""
    return LAW.stats(df, ncp)


def draws(df: float, ncp: float, n: int, *, seed: int | None = None, start: int = 0) -> "Draws":
    """The draws of `sample`, as a stream of blocks."""
    return LAW.draws((df, ncp), n, seed, start)


def sample(
    df: float,
    ncp: float,
    n: int,
    *,
    seed: int | None = None,
    start: int = 0,
    threads: int | None = None,
) -> Array:
    """n draws of the seed's stream, after skipping `start`."""
    return draws(df, ncp, n, seed=seed, start=start).collect(threads)
