"""The inverse Wishart distribution."""

import math
from functools import cached_property

import numpy as np

from variate._support.arguments import switch
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.hermitian import squared_sizes
from variate._support.labels import NamedArrayLike
from variate.multivariate import _marginals, _products
from variate.multivariate._bartlett_law import (
    BartlettLaw,
    MeanAndVariance,
    RelativeSpectrum,
)
from variate.multivariate._factors import InverseWishartFactors, WishartFactors
from variate.multivariate._moments import (
    divergent_mean,
    inverse_wishart_excess,
    inverse_wishart_moments,
)
from variate.multivariate._parameters import (
    COMPLEX,
    JITTER,
    MEAN_MATRIX,
    PROJECT,
    SCALE,
    degrees_of_freedom,
)
from variate.multivariate._projection import Projection
from variate.multivariate.base import Cdf, MatrixStats
from variate.multivariate.construction import Bartlett
from variate.scale import (
    GivenMatrix,
    ScaleLike,
    check_df,
    identity,
    no_mean,
    scale_of_mean,
)

COMPLEX_MOMENTS_EXIST = "The mean exists only for df > p, and the sd only for df > p + 1."


class InverseWishart(BartlettLaw):
    """The inverse Wishart distribution IW(df, scale), whose mean is scale / (df - p - 1).

    It is the law of the inverse of a W(df, scale⁻¹) matrix. The mean exists for df > p + 1, and the
    variances for df > p + 3. For the complex law the mean is scale / (df - p), and the two limits
    are p and p + 1.

    Parameters
    ----------
    df, scale : array_like
        Any real df above p - 1, and a positive definite p x p matrix, as for `wishart`.
    precision : array_like, data frame or Scale, optional
        The inverse of the scale, in its place.
    mean : array_like, data frame or Scale, optional
        In place of the scale, the mean that the law should have.
    complex : bool
        Take the complex law, whose draws are Hermitian. A complex matrix implies it.
    project : array_like or data frame, optional
        A matrix C with p columns and independent rows, which gives the law of C X C'.
    jitter : float
        Added to the diagonal of the scale, or of the mean if that is given.

    Examples
    --------
    >>> from variate import invwishart
    >>> prior = invwishart(df=5, scale=[[2, 0.5], [0.5, 1]])
    >>> prior.mode().tolist()
    [[0.25, 0.0625], [0.0625, 0.125]]
    >>> invwishart(df=8, mean=[[2, 0.5], [0.5, 1]]).scale.matrix.tolist()
    [[10.0, 2.5], [2.5, 5.0]]
    """

    name = "invwishart"
    is_inverse = True
    title = "inverse Wishart"
    parameters = (
        degrees_of_freedom("df", "8"),
        SCALE._replace(
            precision_help="For BUGS's Omega ~ dwish(R, k), the covariance has df k and scale R."
        ),
        MEAN_MATRIX,
        COMPLEX,
        PROJECT,
        JITTER,
    )
    moments_exist = "The mean exists only for df > p + 1, and the sd only for df > p + 3."
    _overflow_remedy = "use a larger df, a scale in smaller units"

    def __init__(
        self,
        df: ArrayLike,
        scale: ScaleLike | None = None,
        *,
        precision: ScaleLike | None = None,
        mean: ScaleLike | None = None,
        complex: bool = False,
        project: "NamedArrayLike | None" = None,
        jitter: float = 0.0,
    ) -> None:
        scale, is_mean = GivenMatrix.of(scale, precision, mean, jitter=jitter)
        if complex is not False and switch("`complex`", complex):
            scale = scale.as_complex()
        df = check_df(df, scale.dim)
        if is_mean:
            excess = inverse_wishart_excess(df, scale.dim, scale.parts)
            if excess <= 0:
                raise no_mean("df", df, df - excess)
            scale = scale_of_mean(scale, excess, 1)
        if project is not None:
            # Every dimension that is projected away takes a degree of freedom with it.
            projection = Projection.of(project, scale)
            df -= scale.dim - len(projection.rows)
            scale = projection.apply(scale, allow_singular=False)
        self._define(
            scale.dim,
            scale.labels,
            df=df,
            scale=scale,
            complex=scale.is_complex,
            least_pivot_df=scale.parts * (df - (scale.dim - 1)),
        )
        if scale.is_complex:
            self._freeze(title="complex inverse Wishart", moments_exist=COMPLEX_MOMENTS_EXIST)

    @property
    def construction(self) -> Bartlett:
        return Bartlett(self.df, self.scale, True, None, self.scale.is_complex)

    # Summaries.

    def _stats(self) -> MatrixStats:
        with np.errstate(over="ignore"):
            mean, variance = self._entry_moments(1.0)
        mode = self.scale.matrix / (self.df + self.dim + (0 if self.complex else 1))
        return MatrixStats(mean, mode, variance, *self._entropy_and_logdet())

    @property
    def _excess(self) -> float:
        return inverse_wishart_excess(self.df, self.dim, self.scale.parts)

    def _mean(self) -> Array:
        return self.scale.matrix / self._excess if self._excess > 0 else divergent_mean(self.dim)

    def _entry_moments(self, units: Array | float) -> MeanAndVariance:
        return inverse_wishart_moments(self.df, self.scale.matrix / units)

    def _pseudo_variances(self, units: Array) -> Array:
        if self._excess <= 1:  # The variances diverge, and nothing need be added to them.
            return np.zeros(self.shape)
        return np.square(self._mean() / units) / (self._excess - 1)

    def _trace_moments(self, unit: float) -> MeanAndVariance:
        excess, weight = self._excess, 2 / self.scale.parts
        if excess <= 0:
            return math.inf, math.inf
        mean = self.scale.matrix / unit / excess
        trace = np.trace(mean).real
        if excess <= weight:
            return trace, math.inf
        squares = trace**2 + excess * squared_sizes(mean).sum()
        return trace, weight * squares / (excess + 1) / (excess - weight)

    def _marginal(self, emit: str, *index: int) -> Cdf | None:
        if emit not in ("matrix", "correlation"):
            return None
        df = self.least_pivot_df  # That of a 1 x 1 block, which is again inverse Wishart.
        if index[0] == index[1]:
            unit = self.scale.parts * self.scale.variances[index[0]]
            return _marginals.inverse_chi_square(df, unit) if emit == "matrix" else None
        pair = _marginals.VariablePair.of(self.scale, *index)
        if pair is None:
            return None
        # Inverting a 2 x 2 block only turns the sign of its correlation, and of its scale's.
        return pair.inverse_entry(df) if emit == "matrix" else pair.correlation(df + 1)

    @property
    def relative_spectrum(self) -> RelativeSpectrum:
        standard = InverseWishart(self.df, identity(self.dim), complex=self.complex)
        cdf = None if self.complex else _marginals.eigenvalue(self.df, self.dim)
        return RelativeSpectrum("W⁻¹S", standard, -1, cdf)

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
