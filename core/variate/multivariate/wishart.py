"""The Wishart distribution."""

import builtins
import cmath
import math
from functools import cached_property

import numpy as np

from variate._support.arguments import switch
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.hermitian import is_complex
from variate._support.labels import NamedArrayLike
from variate.errors import InputError, about
from variate.multivariate import _marginals, _multigamma, _products
from variate.multivariate._bartlett_law import (
    BartlettLaw,
    MeanAndVariance,
    RelativeSpectrum,
)
from variate.multivariate._factors import Factors, NoncentralFactors, WishartFactors
from variate.multivariate._moments import entry_variances
from variate.multivariate._noncentrality import as_noncentrality, check_noncentral_df
from variate.multivariate._parameters import (
    COMPLEX,
    JITTER,
    MEAN_MATRIX,
    PROJECT,
    SCALE,
    degrees_of_freedom,
)
from variate.multivariate._projection import Projection
from variate.multivariate.base import Cdf, Expected, LawParameter, MatrixStats
from variate.multivariate.construction import Bartlett
from variate.scale import (
    GivenMatrix,
    Scale,
    ScaleLike,
    as_scale,
    check_df,
    identity,
    in_order_of,
    positive_number,
    scale_of_mean,
    square_matrix,
    symmetrised,
)


class Wishart(BartlettLaw):
    """The Wishart distribution W(df, scale), whose mean is df times the scale.

    For a whole df, it is the law of the sum of x x' over df independent vectors x ~ N(0, scale).
    The complex law sums z zᴴ, where E z zᴴ is the scale, and so has the same mean.

    Parameters
    ----------
    df : array_like
        The degrees of freedom: any real number above p - 1.
    scale : array_like, data frame or Scale
        A positive definite p x p matrix, or a stack of them.
    precision : array_like, data frame or Scale, optional
        The inverse of the scale, in its place.
    mean : array_like, data frame or Scale, optional
        In place of the scale, the mean that the law should have.
    complex : bool
        Take the complex law, whose draws are Hermitian. A complex matrix implies it.
    project : array_like or data frame, optional
        A matrix C with p columns, which gives the law of C W C'.
    noncentrality : array_like, data frame or Scale, optional
        A semidefinite matrix M, which makes the mean df * scale + M.
    allow_singular : bool
        Accept a whole df up to p - 1, or a semidefinite scale.
    jitter : float
        Added to the diagonal of the scale, or of the mean if that is given.

    Examples
    --------
    >>> from variate import wishart
    >>> wishart(5, [[2, 0.5], [0.5, 1]]).mean().tolist()
    [[10.0, 2.5], [2.5, 5.0]]
    """

    name = "wishart"
    is_inverse = False
    title = "Wishart"
    parameters = (
        degrees_of_freedom("df", "5"),
        SCALE._replace(precision_help="It is the R of BUGS's dwish(R, k)."),
        MEAN_MATRIX,
        COMPLEX,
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
        scale: ScaleLike | None = None,
        *,
        precision: ScaleLike | None = None,
        mean: ScaleLike | None = None,
        complex: bool = False,
        project: "NamedArrayLike | None" = None,
        noncentrality: ScaleLike | None = None,
        allow_singular: bool = False,
        jitter: float = 0.0,
    ) -> None:
        scale, is_mean = GivenMatrix.of(scale, precision, mean, allow_singular, jitter)
        if complex is not False and switch("`complex`", complex):
            scale = scale.as_complex()
        shift = None if noncentrality is None else as_noncentrality(noncentrality, scale)
        if is_mean:
            central = _without(shift, scale, allow_singular) if shift else scale
            scale = scale_of_mean(central, 1, positive_number("df", df), allow_singular)
        if shift is None:
            df = check_df(df, scale.rank, allow_singular)
        else:
            df = check_noncentral_df(df, scale, shift, allow_singular)
        if project is not None:
            # C W C' is Wishart with C S C' and C M C' (Muirhead 1982, chapters 3 and 10).
            projection = Projection.of(project, scale)
            scale = projection.apply(scale, allow_singular)
            shift = shift and projection.apply(shift, allow_singular=True)
        shift = shift if shift and shift.rank else None
        central_title = "complex Wishart" if scale.is_complex else "Wishart"
        has_full_df = df > scale.rank - 1
        self._define(
            scale.dim,
            scale.labels,
            title="noncentral Wishart" if shift else central_title,
            df=df,
            scale=scale,
            complex=scale.is_complex,
            noncentrality=shift,
            allow_singular=scale.rank < scale.dim or not has_full_df,
            least_pivot_df=scale.parts * (df - (scale.rank - 1) if has_full_df else 1.0),
        )

    log_multigamma = staticmethod(_multigamma.log_multigamma)

    def cf(self, theta: ArrayLike) -> builtins.complex:
        """The characteristic function, E exp(i tr ΘW).

        For the central law it is det(I - 2iΘS)^(-df/2), on the continuous branch. For the
        complex law it is det(I - iΘS)^(-df).

        Parameters
        ----------
        theta : array_like or data frame
            A symmetric p x p matrix, or for the complex law a Hermitian one.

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
            low, parts = self.scale.factor, 2 if self.complex or is_complex(values) else 1
            if parts == 2 and self.noncentrality:
                raise InputError("it is complex, but the noncentral Wishart law is real only")
            with np.errstate(over="ignore", invalid="ignore"):
                whitened = 2 / parts * (low.conj().T @ values @ low)
            if not np.isfinite(whitened).all():
                raise InputError("its product with the scale is too large for a double")
        # The determinant is the product of 1 - 2iλ over the eigenvalues of L'ΘL. Each factor stays
        # in the right half-plane, so their arguments add up to the continuous one, even past π.
        slopes = np.linalg.eigvalsh(whitened).tolist()
        log_modulus = math.fsum(map(_log_modulus, slopes))
        argument = math.fsum(map(math.atan, slopes))
        power = parts * self.df / 2
        central = cmath.rect(math.exp(-power * log_modulus), power * argument)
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
        excess = self.df - (
            self.dim - 1 + 2 / self.scale.parts
        )  # Below 0, the density has no maximum.
        with np.errstate(over="ignore"):
            mean, variance = self._entry_moments(1.0)
            mode = excess * self.scale.matrix if excess >= 0 and self._has_density else None
        return MatrixStats(mean, mode, variance, *self._entropy_and_logdet())

    def _mean(self) -> Array:
        mean = self.df * self.scale.matrix
        return mean + self._shift if self.noncentrality else mean

    def _entry_moments(self, units: Array | float) -> MeanAndVariance:
        scale = self.scale.matrix / units
        own = 0.0 if self.complex else self.df
        mean, variance = self.df * scale, entry_variances(scale, own, self.df)
        if not self.noncentrality:
            return mean, variance
        # Isserlis' theorem, for each term of a sum of outer products of normal vectors.
        shift = self._shift / units
        crossed = np.outer(scale.diagonal(), shift.diagonal())
        return mean + shift, variance + 2 * scale * shift + (crossed + crossed.T)

    def _pseudo_variances(self, units: Array) -> Array:
        return self.df * np.square(self.scale.matrix / units)

    def _trace_moments(self, unit: float) -> MeanAndVariance:
        scale, shift = self.scale.matrix / unit, self._shift / unit
        products = np.sum(scale.conj() * (self.df * scale + 2 * shift)).real
        return np.trace(self.df * scale + shift).real, 2 / self.scale.parts * products

    def _expected(self, feature: str) -> Expected:
        if feature == "inverse" and self._has_density:
            from variate.multivariate.invwishart import InverseWishart

            return InverseWishart(self.df, precision=self.scale).expected()
        return super()._expected(feature)

    def _entropy_and_logdet(self) -> tuple[float | None, float | None]:
        return super()._entropy_and_logdet() if self._has_density else (None, None)

    def _logdet_variance(self) -> float | None:
        return super()._logdet_variance() if self._has_density else None

    def _sizes(self) -> Array:
        return np.asarray(np.maximum(super()._sizes(), np.sqrt(self._shift.diagonal())))

    def _marginal(self, emit: str, *index: int) -> Cdf | None:
        if emit not in ("matrix", "correlation"):
            return None
        row, column = index
        if row == column:
            df, unit = self.scale.parts * self.df, self.scale.variances[row] / self.scale.parts
            shift = self.noncentrality.variances[row] if self.noncentrality else 0.0
            return _marginals.chi_square(df, unit, shift) if emit == "matrix" else None
        pair = _marginals.VariablePair.of(self.scale, row, column)
        if not pair or self._shift[row, row] or self._shift[column, column]:
            return None
        return pair.wishart_entry(self.df) if emit == "matrix" else pair.correlation(self.df)

    @property
    def relative_spectrum(self) -> RelativeSpectrum | None:
        if self.noncentrality or self.scale.rank < self.dim:
            return None
        standard = Wishart(self.df, identity(self.dim), complex=self.complex, allow_singular=True)
        cdf = None if self.complex else _marginals.eigenvalue(self.df, self.dim)
        return RelativeSpectrum("S⁻¹W", standard, 1, cdf)

    @property
    def _shift(self) -> Array:
        """The noncentrality as a matrix, which is zero for a central law."""
        return self.noncentrality.matrix if self.noncentrality else np.zeros(self.shape)

    # The density.

    @property
    def _has_density(self) -> bool:
        return not self.noncentrality and self.scale.rank == self.dim and self.df > self.dim - 1

    def _require_density(self) -> None:
        if not self._has_density:
            raise InputError("the density is known only for a law that is central and not singular")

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


def _without(shift: Scale, mean: Scale, allow_singular: bool) -> Scale:
    """The part of a noncentral law's mean that comes from its scale."""
    name = "`mean` less `noncentrality`"
    rest = mean.matrix - shift.matrix
    return as_scale(rest, labels=mean.labels, name=name, allow_singular=allow_singular)


def _log_modulus(slope: float) -> float:
    """log|1 - i slope|."""
    return math.log1p(slope * slope) / 2 if abs(slope) < 1 else math.log(math.hypot(1, slope))


wishart = Unfrozen("wishart", Wishart)
