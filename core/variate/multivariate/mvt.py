"""The multivariate t distribution."""

import math
from functools import cached_property

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.labels import NamedArrayLike
from variate.multivariate import _marginals
from variate.multivariate._multigamma import expected_log_share, log_rising
from variate.multivariate._parameters import JITTER, SCALE
from variate.multivariate._sampling import Emit
from variate.multivariate._scores import sums_after, t_scores
from variate.multivariate._vector_law import MEAN, SINGULAR, VectorLaw
from variate.multivariate._verbs import VectorStats
from variate.multivariate.base import Cdf, LawParameter
from variate.scale import Scale, ScaleLike, as_scale
from variate.scale._degrees import MOST_DF, positive_number


class MultivariateT(VectorLaw):
    """The multivariate t distribution. Its draws are the rows of a data table.

    It is the law of mean + y / √(q / df), for y ~ N(0, scale) and an independent chi-square q with
    df degrees of freedom (Kotz and Nadarajah 2004). The mean exists for df > 1. The covariance
    exists for df > 2, and is the scale times df / (df - 2).

    Parameters
    ----------
    df : array_like
        The degrees of freedom: any positive number. Fewer give heavier tails.
    scale : array_like, data frame or Scale
        A positive definite p x p matrix, or a stack of them.
    mean, allow_singular, jitter : optional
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
        LawParameter("df", "number", "Degrees of freedom, above 0.", "5"),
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
        scale: ScaleLike,
        *,
        mean: "NamedArrayLike | None" = None,
        allow_singular: bool = False,
        jitter: float = 0.0,
    ) -> None:
        scale = as_scale(scale, allow_singular=allow_singular, jitter=jitter)
        self._define(scale, mean, df=positive_number("df", df, MOST_DF), scale=scale)

    def _stats(self) -> VectorStats:
        df, dim = self.df, self.dim
        with np.errstate(over="ignore"):
            covariance = self.scale.matrix * (df / (df - 2)) if df > 2 else None
        # 1 / (1 + q/df) is Beta(df/2, p/2).
        entropy = self._log_volume - (df + dim) / 2 * expected_log_share(df, dim)
        return VectorStats(
            self.centre.copy() if df > 1 else None,
            self.centre.copy(),
            None if covariance is None else covariance.diagonal().copy(),
            covariance,
            entropy if self.scale.rank == dim else None,
        )

    def _marginal(self, emit: Emit, *index: int) -> Cdf | None:
        unit = math.sqrt(self.scale.matrix.diagonal()[index])
        return _marginals.student(self.df, self.centre[index], unit)

    @cached_property
    def _log_volume(self) -> float:
        volume = (self.dim * math.log(self.df * math.pi) + self.scale.logdet) / 2
        return volume - log_rising(self.df / 2, self.dim / 2)

    def _logpdf(self, stack: Array) -> Array:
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
        before = sums_after(noise[:, ::-1] ** 2)[:, ::-1]
        return t_scores(noise, self.df + before, self.df + np.arange(self.dim))


mvt = Unfrozen("mvt", MultivariateT)
