"""Wilks' lambda distribution."""

import math
from typing import TYPE_CHECKING

from variate._kernels.inversion.gamma_products import WilksLog
from variate._kernels.random.noncentral_variates import draw_ncbeta
from variate._support.arguments import require
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.progress import tracked
from variate.univariate._inverted import LEAST_DF, MOST_DF, TERMS_PER_TASK, InvertedLaw
from variate.univariate._moments import ORDERS, in_decimals
from variate.univariate.base import Moments, Parameter

if TYPE_CHECKING:
    from decimal import Decimal

    from numpy.random import Generator


class Wilks(InvertedLaw):
    """Wilks' lambda distribution, the null law of a MANOVA.

    It is the law of det(E) / det(E + H), for independent Wishart matrices H and E with the same
    scale. Small values speak against the hypothesis, so the p-value is the cdf.

    Parameters
    ----------
    dim : array_like
        The size of the matrices: the number of responses.
    df1 : array_like
        The degrees of freedom of the hypothesis, H: whole, or above dim - 1.
    df2 : array_like
        The degrees of freedom of the error, E: above dim - 1.

    Examples
    --------
    >>> from variate import wilks
    >>> round(wilks.cdf(0.5, 3, 5, 42), 4)
    0.0143
    """

    parameters = (
        Parameter("dim", 1, 10_000, whole=True),
        Parameter("df1", LEAST_DF, MOST_DF, example="2"),
        Parameter("df2", LEAST_DF, 1e15, example="20"),
    )
    dim: float
    df1: float
    df2: float
    _bounds = (0.0, 1.0)

    def __init__(self, dim: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> None:
        super().__init__(dim, df1, df2)

    def _check(self) -> None:
        require(self.df2 > self.dim - 1, "`df2` must exceed `dim` - 1", self.df2)
        is_allowed = (self.df1 % 1 == 0) | (self.df1 > self.dim - 1)
        require(is_allowed, "`df1` must be whole or exceed `dim` - 1", self.df1)
        most_dim = self.dim if isinstance(self.dim, float) else self.dim.max(initial=1)
        self._freeze(_least_task=math.ceil(TERMS_PER_TASK / (2 * most_dim + 4)))

    _check_rows = _check

    def _cumulants(self, *parameters: float) -> WilksLog:
        dim, df1, df2 = parameters
        return WilksLog(dim, df1, df2, takes_log=False)

    def _guess(self, score: float) -> float:
        """From a log-normal law for -log Λ, with roughly its mean and variance."""
        a, b = (self.df2 - (self.dim - 1) / 2) / 2, self.df1 / 2
        mean, variance = self.dim * math.log1p(b / a), self.dim * b / (a * (a + b))
        spread = math.sqrt(math.log1p(variance / mean**2))
        return math.exp(-mean * math.exp(min(-spread * score, 700) - spread**2 / 2))

    def _moments(self) -> Moments:
        return in_decimals(raw_moments, *self._values)

    def _draw(self, rng: "Generator", out: Array) -> None:
        from variate._random.variates import independent_draws

        out[:] = 1
        factor = out.copy()
        with tracked("factors", self.dim) as advance:
            for i in range(int(self.dim)):
                central_beta = (self.df2 - i) / 2, self.df1 / 2, 0.0
                out *= independent_draws(draw_ncbeta, central_beta, rng, factor)
                advance(1)


def raw_moments(dim: "Decimal", df1: "Decimal", df2: "Decimal") -> list["Decimal"]:
    """Λ is a product of independent betas (Anderson 2003, section 8.4)."""
    moments = [dim / dim]
    for k in ORDERS:
        shapes = (df2 - i + 2 * (k - 1) for i in range(int(dim)))
        moments.append(math.prod((a / (a + df1) for a in shapes), start=moments[-1]))
    return moments[1:]


wilks = Unfrozen("wilks", Wilks)
