"""What the Wishart law and its inverse share: the density, the entropy and the fit."""

from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from variate._support.arguments import switch
from variate._support.arrays import Array, ArrayLike
from variate._support.hermitian import is_complex
from variate._support.labels import Labels
from variate.multivariate._density import BartlettDensity
from variate.multivariate._fit import WishartFit, likelihood_of
from variate.multivariate._multigamma import logdet_variance
from variate.multivariate._scores import chi_square_scores
from variate.multivariate._stacks import StackedBartlettLaws
from variate.multivariate._standardise import Matrices
from variate.multivariate.base import Cdf, Expected, MatrixLaw
from variate.scale import Scale

MeanAndVariance = tuple[Any, Any]  # Arrays or numbers.


class RelativeSpectrum(NamedTuple):
    """The eigenvalues of a draw relative to the scale, whose law is known."""

    matrix: str  # Of which they are the eigenvalues.
    standard: MatrixLaw  # With the same seed, it gives the same draws in units of the scale.
    power: int  # That turns its eigenvalues into these.
    cdf: Cdf | None  # Of one that is not zero, picked at random.


class BartlettLaw(MatrixLaw):
    """A law whose draws come from the scale's factor and one Bartlett factor."""

    is_inverse: ClassVar[bool]
    df: float
    scale: Scale
    _array_class = StackedBartlettLaws

    @classmethod
    def fit(
        cls,
        matrices: Matrices,
        df: float | None = None,
        *,
        complex: bool = False,
        labels: Labels = None,
        threads: int | None = None,
    ) -> WishartFit:
        """The parameters under which the matrices are most likely.

        Parameters
        ----------
        matrices : array_like of shape (n, p, p), or an iterator of such arrays
            They are read once, in constant memory.
        df : float, optional
            Estimated unless it is given.
        complex : bool
            Fit the complex law. Complex matrices imply it.
        labels : tuple of str, optional
            The names of the variables, for messages.
        threads : int, optional
            For an array. By default, every usable CPU.

        Returns
        -------
        WishartFit
            The `df`, the `scale`, the log likelihood `loglik`, and the number of `matrices`.

        Examples
        --------
        >>> from variate import wishart
        >>> round(wishart.fit(wishart.sample(6, [[2, 0.5], [0.5, 1]], 10_000, seed=1)).df)
        6
        """
        return likelihood_of(cls, matrices, labels, threads, switch("`complex`", complex)).fit(df)

    @property
    def relative_spectrum(self) -> RelativeSpectrum | None:
        raise NotImplementedError

    # What each of the two laws writes.

    @property
    def _df_steps(self) -> Array:
        """How far each chi-square of the Bartlett factor falls short of df."""
        raise NotImplementedError

    def _from_bartlett(self, stack: Array) -> Array:
        """The draws' factors, from their Bartlett factors."""
        raise NotImplementedError

    def _mean(self) -> Array:
        raise NotImplementedError

    def _entry_moments(self, units: Array | float) -> MeanAndVariance:
        """Of the entries of X / units. The variance of a complex one is E|X - E X|²."""
        raise NotImplementedError

    def _pseudo_variances(self, units: Array) -> Array:
        """E (X - E X)², for the entries of a complex X / units."""
        raise NotImplementedError

    def _trace_moments(self, unit: float) -> MeanAndVariance:
        raise NotImplementedError

    def _sizes(self) -> Array:
        """The order of magnitude of each variable."""
        return np.sqrt(self.scale.variances)

    # What follows from them.

    @cached_property
    def _density(self) -> BartlettDensity:
        return BartlettDensity(self.df, self.scale, self.is_inverse)

    @cached_property
    def _complex_density(self) -> BartlettDensity:
        return BartlettDensity(self.df, self.scale.as_complex(), self.is_inverse)

    def _points(self, x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        stack, around = self._matrices(x)
        return stack.astype(complex, copy=False) if self.complex else stack, around

    def _logpdf(self, stack: Array) -> Array:
        """Complex matrices imply the complex law, even where the scale is real."""
        return (self._complex_density if is_complex(stack) else self._density).logpdf(stack)

    def _normal_scores(self, stack: Array) -> Array:
        """Those of the Bartlett factor, which has chis on its diagonal and normals below."""
        density = self._complex_density if is_complex(stack) else self._density
        factors = density.standardiser(stack) * np.sqrt(density.parts)
        rows, columns = np.tril_indices(self.dim)
        entries, pivots = factors[:, rows, columns], factors.diagonal(axis1=1, axis2=2).real ** 2
        scores = entries.real
        dfs = density.parts * (self.df - self._df_steps)
        scores[:, rows == columns] = chi_square_scores(pivots, dfs)
        if is_complex(stack):
            scores = np.hstack([scores, entries.imag[:, rows != columns]])
        return np.where(pivots[:, -1:] > 0, scores, np.nan)

    def _summary(self, name: str) -> Any:
        """Work out only the summary that is asked for."""
        if name == "entropy":
            return self._entropy_and_logdet()[0]
        if name == "mode":
            return super()._summary(name)
        with np.errstate(over="ignore"):
            return self._mean() if name == "mean" else self._entry_moments(1.0)[1]

    def _entropy_and_logdet(self) -> tuple[float | None, float | None]:
        return self._density.entropy_and_logdet()

    def _logdet_variance(self) -> float | None:
        return logdet_variance(self.df, self.dim, self.scale.parts)

    def _expected(self, feature: str) -> Expected:
        if feature == "condition" and self.dim > 1:
            # Its tail is that of one over the chi-square with the fewest degrees of freedom.
            mean, deviation = (np.inf if self.least_pivot_df <= most else None for most in (2, 4))
            return Expected(mean, deviation)
        if feature not in ("matrix", "trace"):
            return super()._expected(feature)
        # Variances are worked out in units near 1, where they neither overflow nor underflow.
        sizes = self._sizes()
        sizes[sizes == 0] = sizes.max() or 1
        with np.errstate(all="ignore"):
            if feature == "trace":
                unit = sizes.max() ** 2
                mean, variance = self._trace_moments(unit)
                return Expected(unit * mean, unit * np.sqrt(variance))
            units = np.outer(sizes, sizes)
            mean, variance = self._entry_moments(units)
            if not self.complex:
                return Expected(units * mean, units * np.sqrt(variance))
            # The variances of an entry's two parts differ by the real part of its pseudo-variance.
            gap = self._pseudo_variances(units).real
            of_parts: Array = np.empty(self.shape, complex)
            of_parts.real = units * np.sqrt((variance + gap) / 2)
            of_parts.imag = units * np.sqrt(np.maximum(variance - gap, 0) / 2)
            return Expected(self._mean(), of_parts)
