"""The methods that every law of matrices or vectors has, and so does an array of such laws."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from variate._random.streams import Draws, Sampler
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Frozen
from variate._support.labels import Labels
from variate.multivariate._parameters import LawParameter
from variate.multivariate.features import Emit


class MatrixStats(NamedTuple):
    """A moment is inf where it diverges and NaN where it is undefined. The others may be None.

    `variance` is that of each entry.
    """

    mean: Array
    mode: Array | None
    variance: Array
    entropy: float | None
    expected_logdet: float | None


class VectorStats(NamedTuple):
    """A moment is inf where it diverges and NaN where it is undefined. The others may be None."""

    mean: Array | None
    mode: Array | None
    variance: Array | None
    covariance: Array | None
    entropy: float | None


class MultivariateVerbs(Frozen):
    """The public methods, each a few lines over one of these hooks."""

    parameters: ClassVar[tuple[LawParameter, ...]]
    batch: tuple[int, ...] = ()  # The shape of an array of laws.
    shape: tuple[int, ...]  # Of one draw.
    dim: int
    labels: Labels  # Of the variables.

    def _sampler(self, emit: Emit | None) -> Sampler:
        raise NotImplementedError

    def _evaluate(self, x: ArrayLike, threads: int | None) -> Array:
        """The log densities, in the shape that `x` has around its matrices or vectors."""
        raise NotImplementedError

    def _stats(self) -> MatrixStats | VectorStats:
        raise NotImplementedError

    def _summary(self, name: str) -> Any:
        return getattr(self._stats(), name)

    def sample(
        self,
        n: int = 1,
        *,
        seed: int | None = None,
        rng: Generator | None = None,
        threads: int | None = None,
        start: int = 0,
        emit: Emit | None = None,
    ) -> Array:
        """Draw from the law.

        Parameters
        ----------
        n : int
            How many draws.
        seed : int, optional
            Fixes the draws. Draw k depends only on the seed, the law and k.
        rng : numpy.random.Generator, optional
            A generator to draw from, in place of a seed. It is advanced.
        threads : int, optional
            By default, every usable CPU. The draws do not depend on it.
        start : int
            Skip this many draws of the seed's stream, in constant time.
        emit : str or list of str, optional
            What to give of each matrix: the "matrix" itself, its lower "cholesky" factor, its
            "inverse", its "correlation" matrix or its "partial" correlations; the roots of its
            diagonal, "sd"; its rising "eigenvalues", their "shares" of their sum, or the largest
            over the smallest, "condition"; its "logdet" or its "trace".

        Returns
        -------
        ndarray
            Matrices have the shape (n, p, p), and vectors (n, p). Where the parameters are arrays,
            their broadcast shape follows n. Several features are flattened, and stand side by side
            in one row of real numbers for each draw.

        Examples
        --------
        >>> from variate import wishart
        >>> wishart.sample(5, [[2, 0.5], [0.5, 1]], 1000, seed=1).shape
        (1000, 2, 2)
        >>> wishart([5, 6, 7], [[2, 0.5], [0.5, 1]]).sample(10, seed=1, emit="trace").shape
        (10, 3)
        >>> wishart(5, [[2, 0.5], [0.5, 1]]).sample(10, seed=1, emit=["sd", "logdet"]).shape
        (10, 3)
        """
        return Draws(self._sampler(emit), n, seed, start, rng).collect(threads)

    def draws(
        self,
        n: int = 1,
        *,
        seed: int | None = None,
        rng: Generator | None = None,
        start: int = 0,
        emit: Emit | None = None,
    ) -> Draws:
        """The draws of `sample` as a stream of blocks, which takes constant memory.

        Parameters
        ----------
        n, seed, rng, start, emit
            As for `sample`.

        Returns
        -------
        Draws
            Its `map(function, threads)` gives the function's value on each block, in order.

        Examples
        --------
        >>> from variate import wishart
        >>> stream = wishart.draws(5, [[2, 0.5], [0.5, 1]], 100_000, seed=1, emit="trace")
        >>> round(sum(stream.map(sum, threads=None)) / stream.count)
        15
        """
        return Draws(self._sampler(emit), n, seed, start, rng)

    def logpdf(self, x: ArrayLike, *, threads: int | None = None) -> Any:
        """The logarithm of the density. It is -inf outside the support.

        Parameters
        ----------
        x : array_like or data frame
            Matrices of shape (..., p, p), or vectors of shape (..., p). A data frame is matched
            with the law's labels by name.
        threads : int, optional
            By default, every usable CPU.

        Returns
        -------
        float or ndarray
            A float for one matrix or vector.

        Examples
        --------
        >>> from variate import wishart
        >>> round(wishart.logpdf([[9, 2], [2, 4]], 5, [[2, 0.5], [0.5, 1]]), 4)
        -6.5418
        """
        values = self._evaluate(x, threads)
        return values if values.ndim else float(values)

    def pdf(self, x: ArrayLike, *, threads: int | None = None) -> Any:
        """The density. In many dimensions it leaves the range of a double, and `logpdf` does not.

        Parameters
        ----------
        x, threads
            As for `logpdf`.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import wishart
        >>> round(wishart.pdf([[2]], 2, [[1]]), 4)
        0.1839
        """
        with np.errstate(over="ignore"):
            values = np.exp(self._evaluate(x, threads))
        return values if values.ndim else float(values)

    def stats(self) -> Any:
        """The summaries of the law.

        Returns
        -------
        named tuple
            The `mean`, the `mode`, the `variance` of each entry and the `entropy`. A matrix law
            adds its `expected_logdet`, and a vector law its `covariance`. A moment is inf where it
            diverges, and NaN where it is undefined. A mode or an entropy that does not exist is
            None, or NaN within an array of laws.

        Examples
        --------
        >>> from variate import invwishart
        >>> found = invwishart.stats(5, [[2, 0.5], [0.5, 1]])
        >>> found.mean.tolist(), found.variance.tolist()
        ([[1.0, 0.25], [0.25, 0.5]], [[inf, inf], [inf, inf]])
        """
        return self._stats()

    def mean(self) -> Any:
        """The mean.

        Returns
        -------
        ndarray
            An entry is inf if it diverges, and NaN if it is undefined.

        Examples
        --------
        >>> from variate import wishart
        >>> wishart(5, [[2]]).mean().tolist()
        [[10.0]]
        """
        return self._summary("mean")

    def mode(self) -> Any:
        """The point at which the density is highest.

        Returns
        -------
        ndarray, or None if there is no single such point

        Examples
        --------
        >>> from variate import wishart
        >>> wishart(5, [[2]]).mode().tolist()
        [[6.0]]
        """
        return self._summary("mode")

    def var(self) -> Any:
        """The variance of each entry.

        Returns
        -------
        ndarray
            An entry is inf if it diverges, and NaN if it is undefined.

        Examples
        --------
        >>> from variate import wishart
        >>> wishart(8, [[1]]).var().tolist()
        [[16.0]]
        """
        return self._summary("variance")

    def std(self) -> Any:
        """The standard deviation of each entry.

        Returns
        -------
        ndarray
            An entry is inf if it diverges, and NaN if it is undefined.

        Examples
        --------
        >>> from variate import wishart
        >>> wishart(8, [[1]]).std().tolist()
        [[4.0]]
        """
        variance = self.var()
        return variance if variance is None else np.sqrt(variance)

    def entropy(self) -> Any:
        """The differential entropy, in nats.

        Returns
        -------
        float, or None if the law has no density

        Examples
        --------
        >>> from variate import wishart
        >>> round(wishart(2, [[0.5]]).entropy(), 12)
        1.0
        """
        return self._summary("entropy")
