"""What the Wishart law and its inverse share: the density, the entropy and the fit.

Whiten X by the scale (for the inverse law, whiten X⁻¹) and divide by df to get B. Then for both,

    log f(X) = log_normaliser - df/2 (tr B - p - log|B|) - (p + 1)/2 log|X|,

which is the usual density with its large terms paired off. The bracket is called the deviance.
"""

from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import Labels
from variate.multivariate._fit import WishartFit, deviances, likelihood_of
from variate.multivariate._multigamma import expected_log_ratio, log_normaliser, logdet_variance
from variate.multivariate._sampling import Emit
from variate.multivariate._scores import chi_square_scores
from variate.multivariate._stacks import StackedBartlettLaws
from variate.multivariate._standardise import Matrices, Standardiser
from variate.multivariate.base import Cdf, Expected, MatrixLaw
from variate.scale import Scale

Number = TypeVar("Number", float, Array)
MeanAndVariance = tuple[Any, Any]  # Arrays or numbers, or None for what does not exist.


class RelativeSpectrum(NamedTuple):
    """The eigenvalues of a draw relative to the scale, whose law is known."""

    matrix: str  # Of which they are the eigenvalues.
    standard: MatrixLaw  # With the same seed, it gives the same draws in units of the scale.
    power: int  # That turns its eigenvalues into these.
    cdf: Cdf | None  # Of one that is not zero, picked at random.


class BartlettLaw(MatrixLaw):
    """A law whose draws come from the scale's factor and one Bartlett factor."""

    df: float
    scale: Scale
    _array_class = StackedBartlettLaws

    @classmethod
    def fit(
        cls,
        matrices: Matrices,
        df: float | None = None,
        *,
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
        return likelihood_of(cls, matrices, labels, threads).fit(df)

    @property
    def relative_spectrum(self) -> RelativeSpectrum | None:
        raise NotImplementedError

    # What each of the two laws writes.

    @staticmethod
    def _standardiser_for(scale: Scale) -> Standardiser:
        """What takes a draw back to its Bartlett factor."""
        raise NotImplementedError

    @staticmethod
    def _summed(stack: Array) -> Array:
        """The sum that the likelihood depends on."""
        raise NotImplementedError

    @staticmethod
    def _centre(mean: Scale) -> Scale:
        """The draw at which the deviance is 0, from the mean of the terms of that sum."""
        raise NotImplementedError

    @staticmethod
    def _scale_around(centre: Array, df: float) -> Array:
        raise NotImplementedError

    def _logdet(self, log_ratio: Number) -> Number:
        """log|X| from log|B|."""
        raise NotImplementedError

    @property
    def _df_steps(self) -> Array:
        """How far each chi-square of the Bartlett factor falls short of df."""
        raise NotImplementedError

    def _from_bartlett(self, stack: Array) -> Array:
        """The draws' factors, from their Bartlett factors."""
        raise NotImplementedError

    def _mean(self) -> Array | None:
        raise NotImplementedError

    def _entry_moments(self, units: Array | float) -> MeanAndVariance:
        """Of the entries of X / units."""
        raise NotImplementedError

    def _trace_moments(self, unit: float) -> MeanAndVariance:
        raise NotImplementedError

    def _sizes(self) -> Array:
        """The order of magnitude of each variable."""
        return np.sqrt(self.scale.matrix.diagonal())

    # What follows from them.

    def _logpdf(self, stack: Array) -> Array:
        deviance, log_ratio = deviances(self._standardiser, stack, self.df)
        if len(stack) == 1:  # Arithmetic on floats is ten times quicker than on arrays of one.
            return np.array([self._combined(deviance.item(), log_ratio.item())])
        return self._combined(deviance, log_ratio)

    def _combined(self, deviance: Number, log_ratio: Number) -> Number:
        logdet = self._logdet(log_ratio)
        return self._normaliser - self.df / 2 * deviance - (self.dim + 1) / 2 * logdet

    @cached_property
    def _standardiser(self) -> Standardiser:
        return self._standardiser_for(self.scale)

    @cached_property
    def _normaliser(self) -> float:
        return log_normaliser(self.df, self.dim)

    def _normal_scores(self, stack: Array) -> Array:
        """Those of the Bartlett factor, which has chis on its diagonal and normals below."""
        factors, (rows, columns) = self._standardiser(stack), np.tril_indices(self.dim)
        scores, pivots = factors[:, rows, columns], factors.diagonal(axis1=1, axis2=2) ** 2
        scores[:, rows == columns] = chi_square_scores(pivots, self.df - self._df_steps)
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
        # The log density is affine in the deviance and in log|B|, and E tr B = p.
        log_ratio = expected_log_ratio(self.df, self.dim)
        return -self._combined(-log_ratio, log_ratio), self._logdet(log_ratio)

    def _logdet_variance(self) -> float | None:
        return logdet_variance(self.df, self.dim)

    def _expected(self, emit: Emit) -> Expected:
        if emit not in ("matrix", "trace"):
            return super()._expected(emit)
        # Variances are worked out in units near 1, where they neither overflow nor underflow.
        sizes = self._sizes()
        sizes[sizes == 0] = sizes.max() or 1
        units: Any = np.outer(sizes, sizes) if emit == "matrix" else sizes.max() ** 2
        with np.errstate(all="ignore"):
            moments = self._entry_moments if emit == "matrix" else self._trace_moments
            mean, variance = moments(units)
            return Expected(
                None if mean is None else units * mean,
                None if variance is None else units * np.sqrt(variance),
            )
