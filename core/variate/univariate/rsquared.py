"""The distribution of R², when the predictors are random."""

import math
from typing import TYPE_CHECKING

from variate._kernels.inversion.chi_square_sums import RSquaredMargin
from variate._support.arguments import require
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._inverted import MOST_DF, InvertedLaw
from variate.univariate.base import Parameter, Tail

if TYPE_CHECKING:
    from numpy.random import Generator


class RSquared(InvertedLaw):
    """The distribution of R², the squared multiple correlation of a normal sample.

    The regression has an intercept, and its predictors are jointly normal with the response.

    Parameters
    ----------
    total : array_like
        The number of rows: at least predictors + 2.
    predictors : array_like
        The number of predictors, without the intercept.
    rho2 : array_like
        The population's R², from 0 to below 1.

    Examples
    --------
    >>> from variate import rsquared
    >>> round(rsquared.cdf(0.4728, 282, 2, 0.5699), 4)
    0.0079
    """

    parameters = (
        Parameter("total", 3, MOST_DF, whole=True, example="50"),
        Parameter("predictors", 1, MOST_DF, whole=True),
        Parameter("rho2", 0, 1, ends="[)", example="0.3"),
    )
    total: float
    predictors: float
    rho2: float
    _bounds = (0.0, 1.0)
    _zone = 1e-40  # The tail's second term is smaller than its first by at most x total².

    def __init__(self, total: ArrayLike, predictors: ArrayLike, rho2: ArrayLike) -> None:
        super().__init__(total, predictors, rho2)

    def _check(self) -> None:
        has_error_df = self.total >= self.predictors + 2
        require(has_error_df, "`total` must be at least `predictors` + 2", self.total)

    _check_rows = _check

    def _cumulants(self, *parameters: float) -> RSquaredMargin:
        return RSquaredMargin(*parameters)

    def _tail_near_zero(self, x: float) -> Tail:
        _, log_cdf, log_density = self._tail(self._zone)
        power, log_ratio = self.predictors / 2, math.log(x) - math.log(self._zone)
        return False, log_cdf + power * log_ratio, log_density + (power - 1) * log_ratio

    def _guess(self, score: float) -> float:
        """From a normal law for the log of R²/(1 - R²), a ratio of two sums of squares."""
        theta, error_df = self.rho2 / (1 - self.rho2), self.total - 1 - self.predictors
        mean = self.predictors + (self.total - 1) * theta
        variance = 2 * self.predictors + 2 * (self.total - 1) * theta * (2 + theta)
        spread = math.sqrt(variance / mean**2 + 2 / error_df)
        return 1 / (1 + error_df / mean * math.exp(min(-spread * score, 600)))

    def _draw(self, rng: "Generator", out: Array) -> None:
        """Given the predictors, the regression's sum of squares is a noncentral chi-square."""
        import numpy as np
        from numpy.random import Generator

        from variate._random.streams import split
        from variate._random.variates import chi_squares, normals

        def chi_square(df: float) -> Array:
            return chi_squares(Generator(split(rng)), df, np.empty_like(out))

        signal = np.sqrt(self.rho2 / (1 - self.rho2) * chi_square(self.total - 1))
        model = (signal + normals(Generator(split(rng)), out)) ** 2
        if self.predictors > 1:
            model += chi_square(self.predictors - 1)
        out[:] = model / (model + chi_square(self.total - 1 - self.predictors))


rsquared = Unfrozen("rsquared", RSquared)
