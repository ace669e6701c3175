"""The matrix F distribution."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.random import Generator

from variate._kernels.linalg import whitening
from variate._random.streams import split
from variate._support import triangular
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate.multivariate import _marginals, _products
from variate.multivariate._beta_type import BetaType
from variate.multivariate._factors import Factors, WishartFactors
from variate.multivariate._moments import divergent_mean, divergent_variance, entry_variances
from variate.multivariate._multigamma import logdet_variance
from variate.multivariate._parameters import JITTER, MEAN_MATRIX, SCALE, degrees_of_freedom
from variate.multivariate._stacks import StackedMatrixLaws
from variate.multivariate._standardise import Standardiser
from variate.multivariate._triangles import (
    bartlett_factors,
    cholesky_each,
    gram_each,
    left_divide,
    log_determinants,
)
from variate.multivariate.base import Cdf, Expected, MatrixStats
from variate.multivariate.construction import Construction, Edge
from variate.scale import GivenMatrix, Scale, ScaleLike, as_real_scale, no_mean, scale_of_mean

# The density's terms in log|B| nearly cancel at a large df, and are then paired off with those in
# tr B, which doubles the work. Up to this df for each variable, that gains no digits.
MOST_DIRECT_DF = 30


class MatrixF(BetaType):
    """The matrix F distribution, a prior for a covariance that allows both small and large values.

    It is the law of an IW(df2, Ψ) matrix whose Ψ is W(df1, scale) (Mulder and Pericchi 2018, whose
    δ is df2 - p + 1). Its density is proportional to
    det(X)^((df1 - p - 1)/2) det(scale + X)^(-(df1 + df2)/2). The mean is df1 scale / (df2 - p - 1).
    It exists for df2 > p + 1, and the variances for df2 > p + 3.

    Parameters
    ----------
    df1, df2 : array_like
        Degrees of freedom, above p - 1. The first governs small values, and the second the tail.
    scale : array_like, data frame or Scale
        A positive definite p x p matrix, or a stack of them.
    precision : array_like, data frame or Scale, optional
        The inverse of the scale, in its place.
    mean : array_like, data frame or Scale, optional
        In place of the scale, the mean that the law should have.
    jitter : float
        Added to the diagonal of the scale, or of the mean if that is given.

    Examples
    --------
    >>> from variate import matrixf
    >>> matrixf(4, 11, [[2, 0.5], [0.5, 1]]).mean().tolist()
    [[1.0, 0.25], [0.25, 0.5]]
    """

    name = "matrixf"
    title = "matrix F"
    parameters = (
        degrees_of_freedom("df1", "4", " of the numerator"),
        degrees_of_freedom("df2", "11", " of the denominator"),
        SCALE,
        MEAN_MATRIX,
        JITTER,
    )
    moments_exist = "The mean exists only for df2 > p + 1, and the sd only for df2 > p + 3."
    _overflow_remedy = "use a larger df2, a scale in smaller units"
    _array_class = StackedMatrixLaws
    scale: Scale

    def __init__(
        self,
        df1: ArrayLike,
        df2: ArrayLike,
        scale: ScaleLike | None = None,
        *,
        precision: ScaleLike | None = None,
        mean: ScaleLike | None = None,
        jitter: float = 0.0,
    ) -> None:
        scale, is_mean = GivenMatrix.of(scale, precision, mean, jitter=jitter)
        scale = as_real_scale(scale, name="the matrix of matrixf")
        self._define_with(scale.dim, scale.labels, df1, df2, scale=scale)
        if is_mean:
            if self.df2 <= self.dim + 1:
                raise no_mean("df2", self.df2, self.dim + 1)
            self._freeze(scale=scale_of_mean(scale, self.df2 - self.dim - 1, self.df1))

    # Summaries.

    def _stats(self) -> MatrixStats:
        matrix, dim = self.scale.matrix, self.dim
        excess, rise = self.df2 - dim - 1, self.df1 - dim - 1
        with np.errstate(over="ignore"):
            mean = matrix * (self.df1 / excess) if excess > 0 else divergent_mean(dim)
            mode = matrix * (rise / (self.df2 + dim + 1)) if rise >= 0 else None
            variance = divergent_variance(mean)
            if excess > 2:  # Konno (1988).
                weight = self.df1 / excess * (self.df1 + excess) / (excess + 1) / (excess - 2)
                variance = entry_variances(matrix, (1 + 2 / excess) * weight, weight)
        first, second = self._expected_log_ratios()
        logdet = self.scale.logdet + dim * math.log(self.df1 / self.df2) + (first - second)
        return MatrixStats(mean, mode, variance, self._entropy(logdet), logdet)

    def _expected(self, feature: str) -> Expected:
        if feature != "matrix":
            return super()._expected(feature)
        sizes = np.sqrt(self.scale.matrix.diagonal())  # In units near 1, no variance overflows.
        units = np.outer(sizes, sizes)
        deviation = MatrixF(self.df1, self.df2, self.scale.matrix / units).std()
        return Expected(self.mean(), units * deviation)

    def _logdet_variance(self) -> float:
        return logdet_variance(self.df1, self.dim) + logdet_variance(self.df2, self.dim)

    def _marginal(self, emit: str, *index: int) -> Cdf | None:
        if emit != "matrix" or index[0] != index[1]:
            return None
        return _marginals.chi_square_ratio(
            self.df1, self.df2 - self.dim + 1, self.scale.matrix[index]
        )

    # The density.

    def _logpdf(self, stack: Array) -> Array:
        # With T T' = scale + X, the two parts are T⁻¹ X T⁻ᵀ and T⁻¹ scale T⁻ᵀ. A quarter of the sum
        # cannot overflow, and makes each part four times as large.
        root, own = cholesky_each(stack / 4 + self.scale.matrix / 4), cholesky_each(stack)
        logdet = log_determinants(own)
        if self.df1 + self.df2 <= MOST_DIRECT_DF * self.dim:
            # The traces of the parts cancel, so their pivots are all that is needed.
            pivots = (own.diagonal(axis1=1, axis2=2), self.scale.factor.diagonal())
            whole = 2 * root.diagonal(axis1=1, axis2=2)
            first, second = (
                -2 * np.log(each / math.sqrt(share) / whole).sum(axis=1)
                for each, share in zip(pivots, self._shares, strict=True)
            )
            return self._combined(first, second, logdet)
        parts = own, np.tile(self.scale.factor, (len(stack), 1, 1))
        found, unused = np.empty((2, len(stack))), np.empty(len(stack))
        for part, share, deviance in zip(parts, self._shares, found, strict=True):
            whitening.deviances(left_divide(root, part), 4 * share, deviance, unused)
        return self._combined(found[0], found[1], logdet)

    def _normal_scores(self, stack: Array) -> Array:
        # With M = A2⁻¹ A1 and C C' = I + M M', C⁻¹ [M, I] is [A1, A2] with orthonormal rows.
        factors = Standardiser(self.scale, inverse=False)(stack)
        eye = np.tile(np.eye(self.dim), (len(stack), 1, 1))
        root = cholesky_each(gram_each(factors) + eye)
        rising = self.df2 - np.arange(self.dim)[::-1]
        return self._beta_scores(left_divide(root, factors), left_divide(root, eye), rising)

    @property
    def construction(self) -> Construction:
        return Construction(edges=self._edges)

    def _edges(self, relative: float, absolute: float) -> Iterator[Edge]:
        variances = self.scale.matrix.diagonal()
        weights = (triangular.invert_lower(self.scale.factor) * np.sqrt(variances)) ** 2
        lower = weights @ (self._pivot_errors(relative) + absolute / variances * self.df2)
        # A small divisor only makes its row large, which does no harm until the rows below.
        return self._beta_edges(lower, 0.0, self.df2 - np.arange(self.dim)[::-1])

    # Sampling.

    @cached_property
    def _factors(self) -> Factors:
        steps = np.arange(self.dim)
        top, bottom = bartlett_factors(self.df1 - steps), bartlett_factors(self.df2 - steps[::-1])
        return _Quotients(self.scale, top, bottom)


class _Quotients(Factors):
    """F = L A2⁻¹ A1: a Wishart draw whose scale is inverse Wishart, which has the same law."""

    def __init__(self, scale: Scale, top: WishartFactors, bottom: WishartFactors) -> None:
        super().__init__(scale.dim, scale.labels)
        self.scale, self.top, self.bottom = scale, top, bottom

    def draw(self, rng: Generator, stack: Array) -> Array:
        top = self.top.draw(Generator(split(rng)), stack)
        bottom = self.bottom.draw(Generator(split(rng)), np.empty_like(stack))
        with np.errstate(all="ignore"):
            return _products.multiply(self.scale.factor, left_divide(bottom, top), self.dim)

    def log_determinants(self, rng: Generator, count: int) -> Array:
        top = self.top.log_determinants(Generator(split(rng)), count)
        bottom = self.bottom.log_determinants(Generator(split(rng)), count)
        with np.errstate(all="ignore"):
            return self.scale.logdet + (top - bottom)

    def bounded(self) -> Factors:
        bounded = _Quotients(self.scale, self.top.bounded(), self.bottom.bounded())
        return bounded.shared_by(self.threads)


matrixf = Unfrozen("matrixf", MatrixF)
