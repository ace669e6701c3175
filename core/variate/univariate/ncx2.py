"""The noncentral chi-square distribution."""

from typing import TYPE_CHECKING

from variate._kernels.mixture.chi_families import ChiSquare
from variate._kernels.random.noncentral_variates import draw_ncx2
from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._moments import in_decimals, shifted
from variate.univariate._noncentral import Noncentral, noncentrality, shape
from variate.univariate.base import Moments

if TYPE_CHECKING:
    from decimal import Decimal


class NoncentralChiSquare(Noncentral):
    """The noncentral chi-square distribution.

    It is the law of the sum of df squared normals of unit variance, whose squared means add up to
    ncp. With df = 0 it puts the probability exp(-ncp/2) on 0 itself (Siegel 1979).

    Parameters
    ----------
    df : array_like
        The degrees of freedom, which may be 0.
    ncp : array_like
        The noncentrality, which adds to the mean.

    Examples
    --------
    >>> from variate import ncx2
    >>> round(ncx2.sf(10, 3, 2), 4)
    0.1014
    >>> ncx2(3, [0, 2]).mean().tolist()
    [3.0, 5.0]
    """

    family = ChiSquare()
    parameters = (shape("df", "3", also=0), noncentrality(family))
    _variates = draw_ncx2

    def __init__(self, df: ArrayLike, ncp: ArrayLike) -> None:
        super().__init__(df, ncp)

    def _moments(self) -> Moments:
        return in_decimals(raw_moments, *self._values)


def raw_moments(df: "Decimal", ncp: "Decimal") -> list["Decimal"]:
    """From the cumulants 2^(k - 1) (k - 1)! (df + k ncp)."""
    mean, variance = df + ncp, 2 * (df + 2 * ncp)
    central = [0, variance, 8 * (df + 3 * ncp), 48 * (df + 4 * ncp) + 3 * variance**2]
    return shifted(central, mean) if mean else [mean, variance]


ncx2 = Unfrozen("ncx2", NoncentralChiSquare)
