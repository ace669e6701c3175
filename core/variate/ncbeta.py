"""The noncentral beta distribution.

It is the law of Y1/(Y1 + Y2), where Y1 is chi-square with 2a degrees of freedom and noncentrality
ncp, and Y2 is central chi-square with 2b, as in R's `pbeta`.
"""

from typing import TYPE_CHECKING

from variate._kernels.mixture.chi_families import Beta
from variate._kernels.mixture.verbs import CDF, ISF, PDF, PPF, SF
from variate._support.arrays import Array, ArrayLike
from variate.univariate.law import Interval, Law, Parameter, Stats, Values

if TYPE_CHECKING:
    from variate._random.streams import Draws

LAW = Law(
    name="ncbeta",
    parameters=(
        Parameter("a", "The first shape."),
        Parameter("b", "The second shape."),
        Parameter("ncp", "The noncentrality of the numerator's chi-square."),
    ),
    family=Beta(),
)


def cdf(
    x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """P(X <= x), or its logarithm."""
    return LAW.apply(CDF, x, a, b, ncp, log, threads)


def sf(
    x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """P(X > x), or its logarithm."""
    return LAW.apply(SF, x, a, b, ncp, log, threads)


def pdf(
    x: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """The density, or its logarithm."""
    return LAW.apply(PDF, x, a, b, ncp, log, threads)


def ppf(
    p: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """The x at which the cdf is p. With `log`, p is a log probability."""
    return LAW.apply(PPF, p, a, b, ncp, log, threads)


def isf(
    p: ArrayLike,
    a: ArrayLike,
    b: ArrayLike,
    ncp: ArrayLike,
    *,
    log: bool = False,
    threads: int | None = None,
) -> Values:
    """The x at which the sf is p. With `log`, p is a log probability."""
    return LAW.apply(ISF, p, a, b, ncp, log, threads)


def ncp(
    x: ArrayLike, a: ArrayLike, b: ArrayLike, p: ArrayLike, *, threads: int | None = None
) -> Values:
    """The noncentrality at which the cdf at x is p."""
    return LAW.ncp(x, a, b, p, threads)


def interval(
    x: ArrayLike, a: ArrayLike, b: ArrayLike, level: ArrayLike = 0.95, *, threads: int | None = None
) -> Interval:
    """An equal-tailed confidence interval for the noncentrality, having observed x."""
    return LAW.interval(x, a, b, level, threads)


def stats(a: float, b: float, ncp: float) -> Stats:
    """The mean, variance, skewness, excess kurtosis and median."""
    return LAW.stats(a, b, ncp)


def draws(
    a: float, b: float, ncp: float, n: int, *, seed: int | None = None, start: int = 0
) -> "Draws":
    """The draws of `sample`, as a stream of blocks."""
    return LAW.draws((a, b, ncp), n, seed, start)


def sample(
    a: float,
    b: float,
    ncp: float,
    n: int,
    *,
    seed: int | None = None,
    start: int = 0,
    threads: int | None = None,
) -> Array:
    """n draws of the seed's stream, after skipping `start`."""
    return draws(a, b, ncp, n, seed=seed, start=start).collect(threads)
