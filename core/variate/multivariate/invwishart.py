"""The inverse Wishart distribution."""

import math
from functools import cached_property

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.labels import NamedArrayLike
from variate.multivariate import _marginals, _products
from variate.multivariate._bartlett_law import (
    BartlettLaw,
    MeanAndVariance,
    Number,
    RelativeSpectrum,
)
from variate.multivariate._factors import InverseWishartFactors, WishartFactors
from variate.multivariate._moments import inverse_wishart_moments
from variate.multivariate._parameters import JITTER, PROJECT, SCALE, degrees_of_freedom
from variate.multivariate._projection import Projection
from variate.multivariate._sampling import Emit
from variate.multivariate._standardise import Standardiser, summed_gram
from variate.multivariate.base import Cdf, MatrixStats
from variate.multivariate.construction import Bartlett
from variate.scale import Scale, ScaleLike, as_scale, check_df, identity


class InverseWishart(BartlettLaw):
    """The inverse Wishart distribution IW(df, scale), whose mean is scale / (df - p - 1).

    It is the law of the inverse of a W(df, scale⁻¹) matrix. The mean exists for df > p + 1, and the
    variances for df > p + 3.

    Parameters
    ----------
    df, scale : array_like
        Any real df above p - 1, and a positive definite p x p matrix, as for `wishart`.
    project : array_like or data frame, optional
        A matrix C with p columns and independent rows, which gives the law of C X C'.
    jitter : float
        What to add to the scale's diagonal.

    Examples
    --------
    >>> from variate import invwishart
    >>> prior = invwishart(df=5, scale=[[2, 0.5], [0.5, 1]])
    >>> prior.mode().tolist()
    [[0.25, 0.0625], [0.0625, 0.125]]
    >>> prior.var() is None
    True
    """

    name = "invwishart"
    title = "inverse Wishart"
    parameters = (degrees_of_freedom("df", "8"), SCALE, PROJECT, JITTER)
    moments_exist = "The mean exists only for df > p + 1, and the sd only for df > p + 3."
    _overflow_remedy = "use a larger df, a scale in smaller units"

    def __init__(
        self,
        df: ArrayLike,
        scale: ScaleLike,
        *,
        project: "NamedArrayLike | None" = None,
        jitter: float = 0.0,
    ) -> None:
        scale = as_scale(scale, jitter=jitter)
        df = check_df(df, scale.dim)
        if project is not None:
            # Every dimension that is projected away takes a degree of freedom with it.
            projection = Projection.of(project, scale)
            df -= scale.dim - len(projection.rows)
            scale = projection.apply(scale, allow_singular=False)
        least = df - (scale.dim - 1)
        self._define(scale.dim, scale.labels, df=df, scale=scale, least_pivot_df=least)

    @property
    def construction(self) -> Bartlett:
        return Bartlett(self.df, self.scale, True, None, self.scale.is_complex)

    # Summaries.

    def _stats(self) -> MatrixStats:
        with np.errstate(over="ignore"):
            mean, variance = self._entry_moments(1.0)
        mode = self.scale.matrix / (self.df + self.dim + 1)
        return MatrixStats(mean, mode, variance, *self._entropy_and_logdet())

    def _mean(self) -> Array | None:
        excess = self.df - (self.dim + 1)
        return self.scale.matrix / excess if excess > 0 else None

    def _entry_moments(self, units: Array | float) -> MeanAndVariance:
        return inverse_wishart_moments(self.df, self.scale.matrix / units)

    def _trace_moments(self, unit: float) -> MeanAndVariance:
        excess = self.df - (self.dim + 1)
        if excess <= 0:
            return None, None
        mean = self.scale.matrix / unit / excess
        squares = np.trace(mean) ** 2 + excess * np.sum(mean**2)
        return np.trace(mean), 2 * squares / (excess + 1) / (excess - 2) if excess > 2 else None

    def _marginal(self, emit: Emit, *index: int) -> Cdf | None:
        if emit not in ("matrix", "correlation"):
            return None
        df = self.least_pivot_df  # That of a 1 x 1 block, which is again inverse Wishart.
        if index[0] == index[1]:
            unit = self.scale.matrix[index]
            return _marginals.inverse_chi_square(df, unit) if emit == "matrix" else None
        pair = _marginals.VariablePair.of(self.scale, *index)
        # Inverting a 2 x 2 block only turns the sign of its correlation, and of its scale's.
        return pair and (pair.inverse_entry(df) if emit == "matrix" else pair.correlation(df + 1))

    @property
    def relative_spectrum(self) -> RelativeSpectrum:
        standard = InverseWishart(self.df, identity(self.dim))
        return RelativeSpectrum("W⁻¹S", standard, -1, _marginals.eigenvalue(self.df, self.dim))

    # The density and the fit.

    def _logdet(self, log_ratio: Number) -> Number:
        return self.scale.logdet - (log_ratio + self.dim * math.log(self.df))

    @staticmethod
    def _standardiser_for(scale: Scale) -> Standardiser:
        return Standardiser(scale, inverse=True)

    @staticmethod
    def _summed(stack: Array) -> Array:
        """Of the matrices' inverses, which makes the centre their harmonic mean."""
        factors = Standardiser(identity(stack.shape[1]), inverse=True)(stack)
        with _products.blas():
            return summed_gram(factors, inverse=True)

    @staticmethod
    def _centre(mean: Scale) -> Scale:
        return mean.inverse()

    @staticmethod
    def _scale_around(centre: Array, df: float) -> Array:
        return centre * df

    # Sampling.

    @property
    def _df_steps(self) -> Array:
        return np.arange(self.dim - 1.0, -1, -1)

    def _from_bartlett(self, stack: Array) -> Array:
        return _products.divide(self.scale.factor, stack)

    @cached_property
    def _factors(self) -> WishartFactors:
        return InverseWishartFactors(self.df, self.scale)


invwishart = Unfrozen("invwishart", InverseWishart)
