"""The smallest eigenvalue of a Wishart matrix."""

import math

from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._extreme_root import COMPLEX, DIM, ExtremeRoot, degrees_of_freedom


class SmallestEigenvalue(ExtremeRoot):
    """The law of the smallest eigenvalue of a Wishart matrix whose scale is the identity.

    That matrix is X'X, for `df` rows of `dim` independent standard normals. With fewer rows than
    variables it is singular, and this is the law of the smallest eigenvalue that is not zero.

    Parameters
    ----------
    dim : array_like
        The number of variables.
    df : array_like
        The degrees of freedom: a whole number, or any number above dim - 1.
    complex : bool
        The normals are complex, each with a mean squared modulus of 1.

    Examples
    --------
    >>> from variate import mineig
    >>> round(mineig.cdf(14.062367114600203, 4, 27), 6)
    0.505755
    >>> round(mineig(8, 8, complex=True).mean(), 6)
    0.125
    """

    parameters = (DIM, degrees_of_freedom("df", "10"), COMPLEX)
    _is_largest = False
    df: float

    def __init__(self, dim: ArrayLike, df: ArrayLike, *, complex: bool = False) -> None:
        super().__init__(dim, df, complex)

    def _check(self) -> None:
        self._count_roots("df", self.df)

    def _edge(self, size: float, other: float) -> tuple[float, float]:
        """Ma (2012), for the log of the root. One more row keeps it finite for a square matrix."""
        other += 1
        root = (other - size) / (math.sqrt(other) + math.sqrt(size))
        return 2 * math.log(root), -((size**-0.5 - other**-0.5) ** (1 / 3)) / root


mineig = Unfrozen("mineig", SmallestEigenvalue)
