"""The multivariate normal distribution."""

import numpy as np

from variate._support.arrays import Array
from variate._support.frozen import Unfrozen
from variate._support.labels import NamedArrayLike
from variate.multivariate._multigamma import LOG_TWO_PI
from variate.multivariate._parameters import JITTER, SCALE
from variate.multivariate._vector_law import MEAN, SINGULAR, VectorLaw, checked_scale
from variate.multivariate._verbs import VectorStats
from variate.scale import Scale, ScaleLike


class MultivariateNormal(VectorLaw):
    """The multivariate normal distribution. Its draws are the rows of a data table.

    Parameters
    ----------
    cov : array_like, data frame or Scale
        The covariance: a positive definite p x p matrix, or a stack of them.
    precision : array_like, data frame or Scale, optional
        The inverse of the covariance, in its place.
    mean : array_like, Series or mapping, optional
        A vector, or a stack of them. Labels are matched with those of `cov`. By default it is 0.
    allow_singular : bool
        Accept a semidefinite covariance. Such a law has no density.
    jitter : float
        Added to the diagonal of the covariance.

    Examples
    --------
    >>> from variate import mvnormal
    >>> mvnormal.sample([[2, 0.5], [0.5, 1]], 1000, mean=[10, 20], seed=1).mean(axis=0).round()
    array([10., 20.])
    """

    name = "mvnormal"
    title = "multivariate normal"
    parameters = (SCALE._replace(name="cov", help="The covariance matrix"), MEAN, SINGULAR, JITTER)
    cov: Scale

    def __init__(
        self,
        cov: ScaleLike | None = None,
        *,
        precision: ScaleLike | None = None,
        mean: "NamedArrayLike | None" = None,
        allow_singular: bool = False,
        jitter: float = 0.0,
    ) -> None:
        cov = checked_scale("cov", cov, precision, allow_singular, jitter)
        self._define(cov, mean, cov=cov)

    def _stats(self) -> VectorStats:
        matrix = self.cov.matrix.copy()
        entropy = self._log_volume + self.dim / 2 if self.cov.rank == self.dim else None
        mean, mode = self.centre.copy(), self.centre.copy()
        return VectorStats(mean, mode, matrix.diagonal().copy(), matrix, entropy)

    @property
    def _log_volume(self) -> float:
        return (self.dim * LOG_TWO_PI + self.cov.logdet) / 2

    def _logpdf(self, stack: Array) -> Array:
        density = self._distances(stack, self.centre) * -0.5 - self._log_volume
        return np.fmax(density, -np.inf)  # Overflows that met as NaN are -inf too.

    def _normal_scores(self, stack: Array) -> Array:
        return self._whitened(stack)


mvnormal = Unfrozen("mvnormal", MultivariateNormal)
