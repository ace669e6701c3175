"""The noncentral t distribution."""

import math
from typing import TYPE_CHECKING

from variate._kernels.mixture.t_family import Student
from variate._kernels.random.noncentral_variates import draw_nct
from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._moments import in_decimals
from variate.univariate._noncentral import Noncentral, noncentrality, shape
from variate.univariate.base import Moments

if TYPE_CHECKING:
    from decimal import Decimal


class NoncentralT(Noncentral):
    """The noncentral t distribution.

    It is the law of (Z + ncp)/√(Y/df), where Z is standard normal and Y is chi-square with df
    degrees of freedom.

    Parameters
    ----------
    df : array_like
        The degrees of freedom, which may be inf.
    ncp : array_like
        The noncentrality: the numerator's mean, of either sign.

    Examples
    --------
    >>> from variate import nct
    >>> round(nct.ppf(0.9, 12, 2), 4)
    3.6635
    """

    family = Student()
    parameters = (shape("df", "10", also=math.inf), noncentrality(family))
    _variates = draw_nct

    def __init__(self, df: ArrayLike, ncp: ArrayLike) -> None:
        super().__init__(df, ncp)

    def _moments(self) -> Moments:
        return in_decimals(raw_moments, *self._values)


def raw_moments(df: "Decimal", ncp: "Decimal") -> list["Decimal"]:
    """E (Z + ncp)^k times E S^-k, where df S² is chi-square."""
    square = ncp * ncp
    normal = [ncp, square + 1, ncp * (square + 3), square * (square + 6) + 3]
    if df.is_infinite():
        return normal
    if df <= 1:
        return []
    inverse = [df / df, (df / 2).sqrt() * _gamma_ratio(df)]
    for k in (2, 3, 4):
        if df > k:
            inverse.append(inverse[k - 2] * df / (df - k))
    return [top * bottom for top, bottom in zip(normal, inverse[1:], strict=False)]


def _gamma_ratio(df: "Decimal") -> "Decimal":
    """Γ((df - 1)/2) / Γ(df/2), by the continued fraction for Γ((x + 1)/4)² / Γ((x + 3)/4)².

    That is 4/(x + 1²/(2x + 3²/(2x + ...))), which converges fast once df has been raised.
    """
    if df < 200:
        return df / (df - 1) * _gamma_ratio(df + 2)
    x = 2 * df - 3
    tail = 0 * x
    for k in range(199, 0, -2):
        tail = k * k / (2 * x + tail)
    return (4 / (x + tail)).sqrt()


nct = Unfrozen("nct", NoncentralT)
