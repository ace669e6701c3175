"""The multivariate t distribution."""

import math
from functools import cached_property

import numpy as np

from variate._support.arguments import number
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.labels import NamedArrayLike
from variate.multivariate._multigamma import expected_log_share, log_rising
from variate.multivariate._parameters import JITTER, SCALE
from variate.multivariate._scores import sums_after, t_scores
from variate.multivariate._vector_law import MEAN, SINGULAR, VectorLaw, checked_scale
from variate.multivariate._verbs import VectorStats
from variate.multivariate.base import LawParameter
from variate.multivariate.construction import Construction
from variate.multivariate.mvnormal import MultivariateNormal
from variate.scale import MOST_DF, Scale, ScaleLike, positive_number


class MultivariateT(VectorLaw):
    """The multivariate t distribution. Its draws are the rows of a data table.

    It is the law of mean + y / √(q / df), for y ~ N(0, scale) and an independent chi-square q with
    df degrees of freedom (Kotz and Nadarajah 2004). The mean exists for df > 1. The covariance
    exists for df > 2, and is the scale times df / (df - 2).

    Parameters
    ----------
    df : array_like
        The degrees of freedom: any positive number. Fewer give heavier tails, and inf gives the
        normal law.
    scale : array_like, data frame or Scale
        A positive definite p x p matrix, or a stack of them.
    precision, mean, allow_singular, jitter : optional
        As for `mvnormal`. The `mean` is the centre of the law, even where no mean exists.

    Examples
    --------
    >>> from variate import mvt
    >>> mvt(4, [[2, 0.5], [0.5, 1]]).stats().covariance.tolist()
    [[4.0, 1.0], [1.0, 2.0]]
    """

    name = "mvt"
    title = "multivariate t"
    parameters = (
        LawParameter("df", "number", "Degrees of freedom, above 0, or inf.", "5"),
        SCALE,
        MEAN,
        SINGULAR,
        JITTER,
    )
    moments_exist = "The mean exists only for df > 1, and the sd only for df > 2."
    _overflow_remedy = "use a larger df, or smaller units"
    df: float
    scale: Scale

    def __init__(
        self,
        df: ArrayLike,
        scale: ScaleLike | None = None,
        *,
        precision: ScaleLike | None = None,
        mean: "NamedArrayLike | None" = None,
        allow_singular: bool = False,
        jitter: float = 0.0,
    ) -> None:
        scale = checked_scale("scale", scale, precision, allow_singular, jitter)
        df = math.inf if number("df", df) == math.inf else positive_number("df", df, MOST_DF)
        self._define(scale, mean, df=df, scale=scale)

    @property
    def construction(self) -> Construction:
        if not 2 < self.df < math.inf:
            return Construction()
        shrunk = self.scale.matrix * (1 - 2 / self.df)
        return Construction(
            mistakes={"the scale seems taken for the covariance": {"scale": shrunk}}
        )

    @cached_property
    def _normal(self) -> MultivariateNormal:
        """The law that this one is if df is infinite."""
        return MultivariateNormal(self.scale, mean=self.centre, allow_singular=True)

    def _stats(self) -> VectorStats:
        df, dim, matrix = self.df, self.dim, self.scale.matrix
        if df == math.inf:
            return self._normal._stats()
        is_constant = matrix.diagonal() == 0
        mean = np.where(is_constant | (df > 1), self.centre, math.nan)
        if df > 2:
            with np.errstate(over="ignore"):
                covariance = matrix * (df / (df - 2))
        else:  # A square diverges. A product of two variables diverges in both directions.
            covariance = np.where(is_constant | is_constant[:, None], 0.0, math.nan)
            if df > 1:
                np.fill_diagonal(covariance, np.where(is_constant, 0.0, math.inf))
        entropy = None
        if self.scale.rank == dim:  # 1 / (1 + q/df) is Beta(df/2, p/2).
            entropy = self._log_volume - (df + dim) / 2 * expected_log_share(df, dim)
        variance = covariance.diagonal().copy()
        return VectorStats(mean, self.centre.copy(), variance, covariance, entropy)

    @cached_property
    def _log_volume(self) -> float:
        volume = (self.dim * math.log(self.df * math.pi) + self.scale.logdet) / 2
        return volume - log_rising(self.df / 2, self.dim / 2)

    def _logpdf(self, stack: Array) -> Array:
        if self.df == math.inf:
            return self._normal._logpdf(stack)
        logs = np.log1p(self._distances(stack, self.centre) / self.df)
        if (far := ~np.isfinite(logs)).any():  # The distance overflows, but its logarithm does not.
            halves = stack[far] / 2 - self.centre / 2
            units = np.abs(halves).max(axis=1)
            reduced = self._distances(halves / units[:, None], np.zeros(self.dim))
            logs[far] = np.logaddexp(0, np.log(reduced) + 2 * np.log(units) - math.log(self.df / 4))
        return -(self.df + self.dim) / 2 * logs - self._log_volume

    def _normal_scores(self, stack: Array) -> Array:
        """Given the variables before it, each is t with one more degree of freedom."""
        noise = self._whitened(stack)
        if self.df == math.inf:
            return noise
        before = sums_after(noise[:, ::-1] ** 2)[:, ::-1]
        return t_scores(noise, self.df + before, self.df + np.arange(self.dim))


mvt = Unfrozen("mvt", MultivariateT)
