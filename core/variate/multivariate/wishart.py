"""The Wishart distribution."""

import cmath
import math
from functools import cached_property

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.labels import NamedArrayLike
from variate.errors import InputError, about
from variate.multivariate import _marginals, _multigamma, _products
from variate.multivariate._bartlett_law import (
    BartlettLaw,
    MeanAndVariance,
    Number,
    RelativeSpectrum,
)
from variate.multivariate._factors import Factors, NoncentralFactors, WishartFactors
from variate.multivariate._moments import entry_variances
from variate.multivariate._noncentrality import as_noncentrality, check_noncentral_df
from variate.multivariate._parameters import JITTER, PROJECT, SCALE, degrees_of_freedom
from variate.multivariate._projection import Projection
from variate.multivariate._sampling import Emit
from variate.multivariate._standardise import Standardiser
from variate.multivariate.base import Cdf, LawParameter, MatrixStats
from variate.multivariate.construction import Bartlett
from variate.scale import (
    Scale,
    ScaleLike,
    as_scale,
    check_df,
    identity,
    in_order_of,
    square_matrix,
    symmetrised,
)


class Wishart(BartlettLaw):
    """The Wishart distribution W(df, scale), whose mean is df times the scale.

    For a whole df, it is the law of the sum of x x' over df independent vectors x ~ N(0, scale).

    Parameters
    ----------
    df : array_like
        The degrees of freedom: any real number above p - 1.
    scale : array_like, data frame or Scale
        A positive definite p x p matrix, or a stack of them.
    project : array_like or data frame, optional
        A matrix C with p columns, which gives the law of C W C'.
    noncentrality : array_like, data frame or Scale, optional
        A semidefinite matrix M, which makes the mean df * scale + M.
    allow_singular : bool
        Accept a whole df up to p - 1, or a semidefinite scale.
    jitter : float
        Added to the diagonal of the scale.

    Examples
    --------
    >>> from variate import wishart
    >>> wishart(5, [[2, 0.5], [0.5, 1]]).mean().tolist()
    [[10.0, 2.5], [2.5, 5.0]]
    """

    name = "wishart"
    title = "Wishart"
    parameters = (
        degrees_of_freedom("df", "5"),
        SCALE,
        PROJECT,
        LawParameter(
            "noncentrality",
            "semidefinite",
            "Make the law noncentral, with mean df S + M.",
            has_density=False,
        ),
        LawParameter(
            "allow_singular",
            "switch",
            "Accept a whole df up to p - 1, or a semidefinite scale.",
            has_density=False,
        ),
        JITTER,
    )
    noncentrality: Scale | None

    def __init__(
        self,
        df: ArrayLike,
        scale: ScaleLike,
        *,
        project: "NamedArrayLike | None" = None,
        noncentrality: ScaleLike | None = None,
        allow_singular: bool = False,
        jitter: float = 0.0,
    ) -> None:
        scale = as_scale(scale, allow_singular=allow_singular, jitter=jitter)
        if noncentrality is None:
            shift, df = None, check_df(df, scale.rank, allow_singular)
        else:
            shift = as_noncentrality(noncentrality, scale)
            df = check_noncentral_df(df, scale, shift, allow_singular)
        if project is not None:
            # C W C' is Wishart with C S C' and C M C' (Muirhead 1982, chapters 3 and 10).
            projection = Projection.of(project, scale)
            scale = projection.apply(scale, allow_singular)
            shift = shift and projection.apply(shift, allow_singular=True)
        shift = shift if shift and shift.rank else None
        self._define(
            scale.dim,
            scale.labels,
            title="noncentral Wishart" if shift else "Wishart",
            df=df,
            scale=scale,
            noncentrality=shift,
            least_pivot_df=df - (scale.rank - 1) if df > scale.rank - 1 else 1.0,
        )

    log_multigamma = staticmethod(_multigamma.log_multigamma)

    def cf(self, theta: ArrayLike) -> complex:
        """The characteristic function, E exp(i tr ΘW).

        For the central law it is det(I - 2iΘS)^(-df/2), on the continuous branch.

        Parameters
        ----------
        theta : array_like or data frame
            A symmetric p x p matrix.

        Returns
        -------
        complex

        Examples
        --------
        >>> from variate import wishart
        >>> value = wishart.cf([[0.5]], 2, [[1]])
        >>> round(value.real, 12), round(value.imag, 12)
        (0.5, 0.5)
        """
        values = in_order_of(self.labels, theta, "theta")
        with about("theta"):
            values = square_matrix(values, None)
            if (size := len(values)) != self.dim:
                raise InputError(f"it is {size} x {size}, but the scale is {self.dim} x {self.dim}")
            values = symmetrised(values, self.labels)
            with np.errstate(over="ignore", invalid="ignore"):
                whitened = 2 * (self.scale.factor.T @ values @ self.scale.factor)
            if not np.isfinite(whitened).all():
                raise InputError("its product with the scale is too large for a double")
        # The determinant is the product of 1 - 2iλ over the eigenvalues of L'ΘL. Each factor stays
        # in the right half-plane, so their arguments add up to the continuous one, even past π.
        slopes = np.linalg.eigvalsh(whitened).tolist()
        log_modulus = math.fsum(map(_log_modulus, slopes))
        argument = math.fsum(map(math.atan, slopes))
        central = cmath.rect(math.exp(-self.df / 2 * log_modulus), self.df / 2 * argument)
        if not self.noncentrality:
            return central
        # Muirhead (1982), theorem 10.3.3.
        tilted = np.linalg.solve(np.eye(size) - 2j * values @ self.scale.matrix, values)
        return central * cmath.exp(1j * np.sum(tilted * self.noncentrality.matrix))

    @property
    def construction(self) -> Bartlett:
        return Bartlett(self.df, self.scale, False, self.noncentrality, self.scale.is_complex)

    # Summaries.

    def _stats(self) -> MatrixStats:
        excess = self.df - (self.dim + 1)  # Below 0, the density has no maximum.
        with np.errstate(over="ignore"):
            mean, variance = self._entry_moments(1.0)
            mode = excess * self.scale.matrix if excess >= 0 and self._has_density else None
        return MatrixStats(mean, mode, variance, *self._entropy_and_logdet())

    def _mean(self) -> Array:
        mean = self.df * self.scale.matrix
        return mean + self._shift if self.noncentrality else mean

    def _entry_moments(self, units: Array | float) -> MeanAndVariance:
        scale = self.scale.matrix / units
        mean, variance = self.df * scale, entry_variances(scale, self.df, self.df)
        if not self.noncentrality:
            return mean, variance
        # Isserlis' theorem, for each term of a sum of outer products of normal vectors.
        shift = self._shift / units
        crossed = np.outer(scale.diagonal(), shift.diagonal())
        return mean + shift, variance + 2 * scale * shift + (crossed + crossed.T)

    def _trace_moments(self, unit: float) -> MeanAndVariance:
        scale, shift = self.scale.matrix / unit, self._shift / unit
        return np.trace(self.df * scale + shift), 2 * np.sum(scale * (self.df * scale + 2 * shift))

    def _entropy_and_logdet(self) -> tuple[float | None, float | None]:
        return super()._entropy_and_logdet() if self._has_density else (None, None)

    def _logdet_variance(self) -> float | None:
        return super()._logdet_variance() if self._has_density else None

    def _sizes(self) -> Array:
        return np.asarray(np.maximum(super()._sizes(), np.sqrt(self._shift.diagonal())))

    def _marginal(self, emit: Emit, *index: int) -> Cdf | None:
        if emit not in ("matrix", "correlation"):
            return None
        row, column = index
        if row == column:
            unit, shift = self.scale.matrix[index], self._shift[index]
            return _marginals.chi_square(self.df, unit, shift) if emit == "matrix" else None
        pair = _marginals.VariablePair.of(self.scale, row, column)
        if not pair or self._shift[row, row] or self._shift[column, column]:
            return None
        return pair.wishart_entry(self.df) if emit == "matrix" else pair.correlation(self.df)

    @property
    def relative_spectrum(self) -> RelativeSpectrum | None:
        if self.noncentrality or self.scale.rank < self.dim:
            return None
        standard = Wishart(self.df, identity(self.dim), allow_singular=True)
        return RelativeSpectrum("S⁻¹W", standard, 1, _marginals.eigenvalue(self.df, self.dim))

    @property
    def _shift(self) -> Array:
        """The noncentrality as a matrix, which is zero for a central law."""
        return self.noncentrality.matrix if self.noncentrality else np.zeros(self.shape)

    # The density and the fit.

    @property
    def _has_density(self) -> bool:
        return not self.noncentrality and self.scale.rank == self.dim and self.df > self.dim - 1

    def _require_density(self) -> None:
        if not self._has_density:
            raise InputError("the density is known only for a law that is central and not singular")

    def _logdet(self, log_ratio: Number) -> Number:
        return self.scale.logdet + (log_ratio + self.dim * math.log(self.df))

    @staticmethod
    def _standardiser_for(scale: Scale) -> Standardiser:
        return Standardiser(scale, inverse=False)

    @staticmethod
    def _summed(stack: Array) -> Array:
        return np.asarray(np.einsum("nij->ij", stack))

    @staticmethod
    def _centre(mean: Scale) -> Scale:
        return mean

    @staticmethod
    def _scale_around(centre: Array, df: float) -> Array:
        return centre / df

    # Sampling.

    @property
    def _df_steps(self) -> Array:
        return np.arange(float(self.dim))

    def _from_bartlett(self, stack: Array) -> Array:
        return _products.multiply(self.scale.factor, stack, self.dim)

    @cached_property
    def _factors(self) -> Factors:
        if self.noncentrality:
            return NoncentralFactors(self.df, self.scale, self.noncentrality)
        return WishartFactors(self.df, self.scale, self.scale.rank)


def _log_modulus(slope: float) -> float:
    """log|1 - i slope|."""
    return math.log1p(slope * slope) / 2 if abs(slope) < 1 else math.log(math.hypot(1, slope))


wishart = Unfrozen("wishart", Wishart)
