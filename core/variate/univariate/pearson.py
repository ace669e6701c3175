"""The sample correlation."""

import math

from variate._kernels.roots.correlation import correlation_tail, correlation_tails, draw_correlation
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate.base import Moments, Parameter, ScalarLaw, Tail


class SampleCorrelation(ScalarLaw):
    """The exact law of Pearson's correlation of independent pairs from a bivariate normal law.

    Parameters
    ----------
    total : array_like
        The number of pairs.
    rho : array_like
        The true correlation.

    Examples
    --------
    >>> from variate import pearson
    >>> round(pearson.sf(0.5, 20, 0), 6)
    0.012385
    >>> round(pearson(10, 0.6).mean(), 6)
    0.577574
    """

    parameters = (
        Parameter("total", 3, 1e12, whole=True, example="20"),
        Parameter("rho", -1, 1, ends="()", example="0.4"),
    )
    total: float
    rho: float
    _bounds = (-1.0, 1.0)
    _least_task = 1024
    _variates = draw_correlation

    def __init__(self, total: ArrayLike, rho: ArrayLike) -> None:
        super().__init__(total, rho)

    def _tail(self, x: float) -> Tail:
        return x >= self.rho, *correlation_tail(x, self.total, self.rho)

    def _guess(self, score: float) -> float:
        """By Fisher's transformation, with a bias and a variance that suit few pairs too."""
        centre = math.atanh(self.rho) + self.rho / (2 * (self.total - 1))
        return math.tanh(centre + score / math.sqrt(self.total - 2.5))

    def _moments(self) -> Moments:
        if self.rho:
            return super()._moments()
        return 0.0, 1 / (self.total - 1), 0.0, -6 / (self.total + 1)

    def _fill(self, verb: str, log: bool, columns: list[Array], out: Array) -> None:
        import numpy as np

        x, total, rho = columns
        if verb in ("ppf", "isf") or not (abs(x) < 1).all():
            return super()._fill(verb, log, columns, out)
        densities = np.empty(len(out))
        correlation_tails(x, total, rho, out, densities)
        if verb == "pdf":
            out[:] = densities
        else:
            other = (x >= rho) != (verb == "sf")
            out[other] = np.log1p(-np.exp(out[other]))
        if not log:
            np.exp(out, out=out)
        return None


pearson = Unfrozen("pearson", SampleCorrelation)
