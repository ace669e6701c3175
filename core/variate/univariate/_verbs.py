"""What a user can ask of any scalar law. base.py works out the answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Frozen
from variate.errors import NoSolutionError
from variate.univariate._moments import Moments, completed
from variate.univariate._parameters import Values

if TYPE_CHECKING:
    from numpy.random import Generator

    from variate._random.streams import Draws, Sampler
    from variate._random.summary import SummaryTable


class Interval(NamedTuple):
    """A pair of limits, each a number or an array."""

    lower: Values
    upper: Values


class ScalarStats(NamedTuple):
    """A moment is infinite if it diverges, and NaN if it is undefined. Kurtosis is the excess."""

    mean: Values
    variance: Values
    skewness: Values
    kurtosis: Values
    median: Values


class ScalarVerbs(Frozen, ABC):
    """Numbers give a float, without importing NumPy. Arrays broadcast, and give an array."""

    shape: tuple[int, ...]
    _bounds: tuple[float, float]

    @abstractmethod
    def _evaluate(self, verb: str, x: ArrayLike, log: bool, threads: int | None) -> Values: ...

    @abstractmethod
    def _facts(self, facts: Callable[["ScalarVerbs"], Sequence[float]], count: int) -> Values:
        """The `count` facts of this law, or arrays of those of each of its rows."""

    @abstractmethod
    def _members(self) -> Iterable["ScalarVerbs"]:
        """The law of each row, or this law alone."""

    @abstractmethod
    def _moments(self) -> Moments: ...

    @abstractmethod
    def _sampler(self) -> "Sampler": ...

    def cdf(self, x: ArrayLike, *, log: bool = False, threads: int | None = None) -> Values:
        """The probability of a value up to x.

        Parameters
        ----------
        x : array_like
            The points, which may lie outside the support.
        log : bool
            Give the logarithm, which never underflows.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).cdf(2), 6)
        0.632121
        """
        return self._evaluate("cdf", x, log, threads)

    def sf(self, x: ArrayLike, *, log: bool = False, threads: int | None = None) -> Values:
        """The probability of a value above x, with all its digits however small it is.

        Parameters
        ----------
        x : array_like
            The points, which may lie outside the support.
        log : bool
            Give the logarithm, which never underflows.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).sf(2), 6)
        0.367879
        """
        return self._evaluate("sf", x, log, threads)

    def pdf(self, x: ArrayLike, *, log: bool = False, threads: int | None = None) -> Values:
        """The density at x.

        Parameters
        ----------
        x : array_like
            The points, which may lie outside the support.
        log : bool
            Give the logarithm, which never underflows.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).pdf(2), 6)
        0.18394
        """
        return self._evaluate("pdf", x, log, threads)

    def logcdf(self, x: ArrayLike, *, threads: int | None = None) -> Values:
        """The logarithm of `cdf`, which never underflows.

        Parameters
        ----------
        x : array_like
            The points, which may lie outside the support.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).logcdf(2), 6)
        -0.458675
        """
        return self._evaluate("cdf", x, True, threads)

    def logsf(self, x: ArrayLike, *, threads: int | None = None) -> Values:
        """The logarithm of `sf`, which never underflows.

        Parameters
        ----------
        x : array_like
            The points, which may lie outside the support.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).logsf(4000), 6)
        -2000.0
        """
        return self._evaluate("sf", x, True, threads)

    def logpdf(self, x: ArrayLike, *, threads: int | None = None) -> Values:
        """The logarithm of `pdf`, which never underflows.

        Parameters
        ----------
        x : array_like
            The points, which may lie outside the support.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).logpdf(4000), 6)
        -2000.693147
        """
        return self._evaluate("pdf", x, True, threads)

    def ppf(self, p: ArrayLike, *, log: bool = False, threads: int | None = None) -> Values:
        """The quantile: the x at which `cdf` is p.

        Parameters
        ----------
        p : array_like
            The probabilities.
        log : bool
            Take p as a log probability.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).ppf(0.95), 6)
        5.991465
        """
        return self._evaluate("ppf", p, log, threads)

    def isf(self, p: ArrayLike, *, log: bool = False, threads: int | None = None) -> Values:
        """The upper quantile: the x at which `sf` is p.

        Parameters
        ----------
        p : array_like
            The probabilities.
        log : bool
            Take p as a log probability.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).isf(-5000, log=True), 6)
        10000.0
        """
        return self._evaluate("isf", p, log, threads)

    def support(self) -> Interval:
        """The least and the greatest possible value.

        Returns
        -------
        Interval

        Examples
        --------
        >>> from variate import ncx2
        >>> ncx2(3, 2).support()
        Interval(lower=0.0, upper=inf)
        """
        return Interval(*self._facts(lambda law: law._bounds, 2))

    def median(self) -> Values:
        """The value with half of the law on each side.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> round(ncx2(2, 0).median(), 6)
        1.386294
        """
        return self.ppf(0.5)

    def mean(self) -> Values:
        """The mean. It is infinite if it diverges, and NaN if it is undefined.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> ncx2(3, 2).mean()
        5.0
        """
        return self._facts(ScalarVerbs._all_moments, 4)[0]

    def var(self) -> Values:
        """The variance. It is infinite if it diverges, and NaN if the mean is undefined.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> ncx2(3, 2).var()
        14.0
        """
        return self._facts(ScalarVerbs._all_moments, 4)[1]

    def std(self) -> Values:
        """The standard deviation.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import ncx2
        >>> ncx2(2, 0).std()
        2.0
        """
        return self.var() ** 0.5

    def stats(self) -> ScalarStats:
        """The mean, variance, skewness, excess kurtosis and median.

        Returns
        -------
        ScalarStats
            A moment is infinite if it diverges, and NaN if it is undefined.

        Examples
        --------
        >>> from variate import ncx2
        >>> ncx2(2, 0).stats()[:4]
        (2.0, 4.0, 2.0, 6.0)
        """
        return ScalarStats._make([*self._facts(ScalarVerbs._all_moments, 4), self.median()])

    def sample(
        self,
        n: int = 1,
        *,
        seed: int | None = None,
        rng: "Generator | None" = None,
        start: int = 0,
        threads: int | None = None,
    ) -> Array:
        """Random draws.

        Parameters
        ----------
        n : int
            How many draws.
        seed : int, optional
            Fixes the draws. By default it comes from the operating system.
        rng : numpy.random.Generator, optional
            A generator to advance, in place of a seed.
        start : int
            How many draws of the seed's stream to skip, which takes no time.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        ndarray
            Its shape is n, and then the shape of the broadcast parameters.

        Examples
        --------
        >>> from variate import ncx2
        >>> ncx2(3, [0, 1, 2]).sample(5, seed=1).shape
        (5, 3)
        """
        return self.draws(n, seed=seed, rng=rng, start=start).collect(threads)

    def draws(
        self, n: int = 1, *, seed: int | None = None, rng: "Generator | None" = None, start: int = 0
    ) -> "Draws":
        """The draws of `sample` as a stream of blocks, which takes constant memory.

        Parameters
        ----------
        n : int
            How many draws.
        seed : int, optional
            Fixes the draws. By default it comes from the operating system.
        rng : numpy.random.Generator, optional
            A generator to advance, in place of a seed.
        start : int
            How many draws of the seed's stream to skip, which takes no time.

        Returns
        -------
        Draws
            Its `map(function, threads)` applies a function to each block.

        Examples
        --------
        >>> from variate import ncx2
        >>> sum(ncx2(3, 2).draws(100_000, seed=1).map(len, threads=2))
        100000
        """
        from variate._random.streams import Draws

        return Draws(self._sampler(), n, seed, start, rng)

    def summary(
        self,
        n: int = 10_000,
        *,
        quantiles: ArrayLike | None = None,
        seed: int | None = None,
        rng: "Generator | None" = None,
        start: int = 0,
        threads: int | None = None,
    ) -> "SummaryTable":
        """The mean, sd and quantiles of the draws of `sample`, from them all, in bounded memory.

        Parameters
        ----------
        n : int
            How many draws.
        quantiles : array_like, optional
            Their levels. By default, 0.01, 0.025, 0.05, 0.5, 0.95, 0.975 and 0.99.
        seed, rng, start, threads
            As for `sample`.

        Returns
        -------
        SummaryTable
            A dict for the variable "x", or for each law of an array, from "x[1]" on. It has the
            `mean`, the `sd` and quantiles such as `q99.9`, with Monte Carlo errors such as
            `mcse_q99.9`. `expected_mean` and `expected_sd` are the law's own, or None where
            `stats` cannot find them.

        Examples
        --------
        >>> from variate import ncx2
        >>> row = ncx2(2, 0).summary(100_000, quantiles=0.95, seed=1)["x"]
        >>> round(row["q95"]), row["expected_mean"]
        (6, 2.0)
        """
        from itertools import product

        from variate._random.summary import summarise

        places = product(*(range(1, size + 1) for size in self.shape))
        names = [f"x[{','.join(map(str, place))}]" if place else "x" for place in places]
        theory = [law._mean_and_sd() for law in self._members()]
        draws = self.draws(n, seed=seed, rng=rng, start=start)
        return summarise(draws, names, quantiles, theory=theory, threads=threads)

    def _mean_and_sd(self) -> tuple[float | None, float | None]:
        try:
            mean, variance, *_ = self._all_moments()
        except NoSolutionError:
            return None, None
        return mean, variance**0.5

    def _all_moments(self) -> Moments:
        return completed(self._moments(), *self._bounds)
