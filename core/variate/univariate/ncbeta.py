"""The noncentral beta distribution."""

import math
from typing import TYPE_CHECKING

from variate._kernels.mixture.chi_families import Beta
from variate._kernels.random.noncentral_variates import draw_ncbeta
from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._moments import ORDERS, in_decimals, shifted
from variate.univariate._noncentral import Noncentral, noncentrality, shape
from variate.univariate.base import Moments

if TYPE_CHECKING:
    from decimal import Decimal


class NoncentralBeta(Noncentral):
    """The noncentral beta distribution.

    It is the law of Y1/(Y1 + Y2), where Y1 is chi-square with 2a degrees of freedom and
    noncentrality ncp, and Y2 is central chi-square with 2b, as in R's `pbeta`.

    Parameters
    ----------
    a : array_like
        The first shape.
    b : array_like
        The second shape.
    ncp : array_like
        The noncentrality of the numerator's chi-square.

    Examples
    --------
    >>> from variate import ncbeta
    >>> round(ncbeta.cdf(0.4, 2, 3, 5), 4)
    0.1835
    >>> round(ncbeta(2, 3, 5).mean(), 4)
    0.5824
    """

    family = Beta()
    parameters = (shape("a", "3"), shape("b", "4"), noncentrality(family))
    _variates = draw_ncbeta

    def __init__(self, a: ArrayLike, b: ArrayLike, ncp: ArrayLike) -> None:
        super().__init__(a, b, ncp)

    def _moments(self) -> Moments:
        return in_decimals(raw_moments, *self._values)


def raw_moments(a: "Decimal", b: "Decimal", ncp: "Decimal") -> list["Decimal"]:
    """Given the Poisson count J, E (1 - X)^k is (b)_k / (a + b + J)_k, in partial fractions."""
    reciprocals = [_poisson_reciprocal(a + b + i, ncp / 2) for i in range(4)]
    of_x_less_one = [
        sum((-1) ** (k + i) * math.comb(k - 1, i) * reciprocals[i] for i in range(k))
        * math.prod((b + i for i in range(1, k)), start=b)
        / math.factorial(k - 1)
        for k in ORDERS
    ]
    return shifted(of_x_less_one, 1)


def _poisson_reciprocal(n: "Decimal", mu: "Decimal") -> "Decimal":
    """E 1/(n + J), by the Charlier polynomials' fraction 1/(n + μ - μ/(n + μ + 1 - 2μ/...))."""
    total = change = quotient = 1 / (n + mu)
    k = 0
    while total + change != total:
        k += 1
        carried = k * mu * quotient
        quotient = 1 / (n + mu + k - carried)
        change *= carried * quotient
        total += change
    return total


ncbeta = Unfrozen("ncbeta", NoncentralBeta)
