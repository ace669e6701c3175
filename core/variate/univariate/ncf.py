"""The noncentral F distribution."""

import math
from typing import TYPE_CHECKING

from variate._kernels.mixture.chi_families import VarianceRatio
from variate._kernels.random.noncentral_variates import draw_ncf
from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._moments import ORDERS, in_decimals
from variate.univariate._noncentral import Noncentral, noncentrality, shape
from variate.univariate.base import Moments
from variate.univariate.ncx2 import raw_moments as chi_square_moments

if TYPE_CHECKING:
    from decimal import Decimal


class NoncentralF(Noncentral):
    """The noncentral F distribution.

    It is the law of (Y1/df1)/(Y2/df2), where Y1 is chi-square with df1 degrees of freedom and
    noncentrality ncp, and Y2 is central chi-square with df2.

    Parameters
    ----------
    df1 : array_like
        The numerator's degrees of freedom.
    df2 : array_like
        The denominator's degrees of freedom, which may be inf.
    ncp : array_like
        The noncentrality of the numerator's chi-square.

    Examples
    --------
    >>> from variate import ncf
    >>> round(ncf.sf(ncf.isf(0.05, 3, 76, 0), 3, 76, 12), 4)
    0.8191
    """

    family = VarianceRatio()
    parameters = (shape("df1", "3"), shape("df2", "20", also=math.inf), noncentrality(family))
    _variates = draw_ncf

    def __init__(self, df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike) -> None:
        super().__init__(df1, df2, ncp)

    def _moments(self) -> Moments:
        return in_decimals(raw_moments, *self._values)


def raw_moments(df1: "Decimal", df2: "Decimal", ncp: "Decimal") -> list["Decimal"]:
    """The numerator's, times E (df2/Y2)^k, which is 1 / ((1 - 2/df2) ... (1 - 2k/df2))."""
    return [
        top / df1**k / math.prod(1 - 2 * i / df2 for i in range(1, k + 1))
        for k, top in zip(ORDERS, chi_square_moments(df1, ncp), strict=True)
        if df2 > 2 * k
    ]


ncf = Unfrozen("ncf", NoncentralF)
