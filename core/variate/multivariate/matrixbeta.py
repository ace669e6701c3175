"""The matrix beta distribution."""

import copy
import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.random import Generator

from variate._random.streams import split
from variate._support.arguments import whole_number
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate.multivariate import _marginals
from variate.multivariate._beta_type import BetaType
from variate.multivariate._factors import WishartFactors
from variate.multivariate._multigamma import logdet_variance
from variate.multivariate._parameters import DIM, degrees_of_freedom
from variate.multivariate._standardise import Standardiser, deviances
from variate.multivariate._triangles import (
    bartlett_factors,
    cholesky_each,
    gram_each,
    left_divide,
    log_determinants,
)
from variate.multivariate.base import Cdf, MatrixStats
from variate.multivariate.construction import Construction, Edge
from variate.scale import identity


class MatrixBeta(BetaType):
    """The matrix beta distribution, whose draws have all their eigenvalues between 0 and 1.

    It is the law of T⁻¹ W1 T⁻ᵀ, for independent W1 ~ W(df1, I) and W2 ~ W(df2, I), where
    T T' = W1 + W2 (Muirhead 1982, section 3.3). Its density is proportional to
    det(X)^((df1 - p - 1)/2) det(I - X)^((df2 - p - 1)/2). For p = 1 it is Beta(df1/2, df2/2).

    Parameters
    ----------
    dim : int
        The number of rows and of columns, p.
    df1, df2 : array_like
        The degrees of freedom of W1 and of W2: any real numbers above p - 1.

    Examples
    --------
    >>> from variate import matrixbeta
    >>> matrixbeta(2, 3, 9).mean().tolist()
    [[0.25, 0.0], [0.0, 0.25]]
    """

    name = "matrixbeta"
    title = "matrix beta"
    parameters = (
        DIM,
        degrees_of_freedom("df1", "5", " of the part that is drawn"),
        degrees_of_freedom("df2", "12", " of the other part"),
    )
    _overflow_remedy = "use smaller degrees of freedom"

    def __init__(self, dim: int, df1: ArrayLike, df2: ArrayLike) -> None:
        self._define_with(whole_number("dim", dim, 1), None, df1, df2)

    # Summaries.

    def _stats(self) -> MatrixStats:
        dim, total, eye = self.dim, self.df1 + self.df2, np.eye(self.dim)
        share, other_share = self._shares
        # Second moments: Konno (1988).
        spread = share * other_share / (total + 2)
        variance = np.where(eye, 2 * spread, spread * total / (total - 1) if dim > 1 else 0)
        excess, other_excess = self.df1 - dim - 1, self.df2 - dim - 1
        has_mode = excess > 0 and other_excess > 0
        mode = eye * (excess / (excess + other_excess)) if has_mode else None
        logdet, other_logdet = self._logdets(*self._expected_log_ratios())
        entropy = self._entropy(logdet + other_logdet)
        return MatrixStats(eye * share, mode, variance, entropy, logdet)

    def _logdet_variance(self) -> float:
        # log|X| + log|W1 + W2| = log|W1|, and the two terms on the left are independent.
        return logdet_variance(self.df1, self.dim) - logdet_variance(self.df1 + self.df2, self.dim)

    def _marginal(self, emit: str, *index: int) -> Cdf | None:
        is_diagonal = emit == "matrix" and index[0] == index[1]
        return _marginals.beta(self.df1, self.df2) if is_diagonal else None

    # The density.

    def _logpdf(self, stack: Array) -> Array:
        plain = Standardiser(identity(self.dim), inverse=False)
        first, first_log = deviances(plain, stack, self._shares[0])
        second, second_log = deviances(plain, np.eye(self.dim) - stack, self._shares[1])
        return self._combined(first, second, first_log + second_log + sum(self._logdets(0, 0)))

    def _logdets(self, first: float, second: float) -> tuple[float, float]:
        """log|X| and log|I - X|, from the log determinants of the two over their means."""
        return (
            first - self.dim * math.log1p(self.df2 / self.df1),
            second - self.dim * math.log1p(self.df1 / self.df2),
        )

    def _normal_scores(self, stack: Array) -> Array:
        first, second = cholesky_each(stack), cholesky_each(np.eye(self.dim) - stack)
        return self._beta_scores(first, second, self.df2 - np.arange(self.dim))

    @property
    def construction(self) -> Construction:
        return Construction("symmetric, with eigenvalues from 0 to 1", 1.0, self._edges)

    def _edges(self, relative: float, absolute: float) -> Iterator[Edge]:
        fixed = absolute * (self.df1 + self.df2)
        lower, upper = self._pivot_errors(relative) + fixed, relative * self.df1 + fixed
        return self._beta_edges(lower, upper, self.df2 - np.arange(self.dim))

    # Sampling.

    @cached_property
    def _sources(self) -> list[WishartFactors]:
        return [bartlett_factors(df - np.arange(self.dim)) for df in (self.df1, self.df2)]

    def _draw_factors(self, rng: Generator, stack: Array) -> Array:
        if self.dim == 1:
            return np.exp(self._draw_logdets(rng, len(stack)) / 2).reshape(stack.shape)
        first, root = self._first_and_root(rng, stack)
        return left_divide(root, first)

    def _draw_logdets(self, rng: Generator, count: int) -> Array:
        _, root = self._first_and_root(copy.deepcopy(rng), np.empty((count, *self.shape)))
        first, second = (
            each.log_determinants(Generator(split(rng)), count) for each in self._sources
        )
        if self.dim == 1:  # Only here can W1 + W2 itself underflow.
            return np.asarray(-np.logaddexp(0, second - first))
        return first - log_determinants(root)

    def _first_and_root(self, rng: Generator, stack: Array) -> tuple[Array, Array]:
        """The Cholesky factors of W1, and of W1 + W2."""
        first = self._sources[0].draw(Generator(split(rng)), stack)
        total = gram_each(self._sources[1].draw(Generator(split(rng)), np.empty_like(stack)))
        total += gram_each(first)
        return first, cholesky_each(total)


matrixbeta = Unfrozen("matrixbeta", MatrixBeta)
