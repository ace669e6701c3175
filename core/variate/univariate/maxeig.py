"""The largest eigenvalue of a Wishart matrix."""

import math

from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._largest_root import DIM, LargestRoot, degrees_of_freedom
from variate.univariate.ncx2 import ncx2


class LargestEigenvalue(LargestRoot):
    """The law of the largest eigenvalue of a Wishart matrix whose scale is the identity.

    That matrix is X'X, for `df` rows of `dim` independent standard normals. The law is exact at
    every size; Tracy and Widom's is its limit.

    Parameters
    ----------
    dim : array_like
        The number of variables.
    df : array_like
        The degrees of freedom: a whole number, or any number above dim - 1.

    Examples
    --------
    >>> from variate import maxeig
    >>> round(maxeig.sf(30, 2, 10), 6)
    0.00443
    >>> round(maxeig(50, 250).isf(0.05), 6)
    534.311051
    """

    parameters = (DIM, degrees_of_freedom("df", "10"))
    df: float

    def __init__(self, dim: ArrayLike, df: ArrayLike) -> None:
        super().__init__(dim, df)

    def _check(self) -> None:
        self._count_roots("df", self.df, math.inf)

    def _one_root(self, x: float, verb: str, multiple: int = 1) -> float:
        found: float = getattr(ncx2, verb)(multiple * x, multiple * self._first, 0.0, log=True)
        return found

    def _edge(self, size: float, other: float) -> tuple[float, float]:
        """Johnstone (2001), with Ma's (2012) halves taken from the two sizes."""
        root = math.sqrt(size) + math.sqrt(other)
        return 2 * math.log(root), (size**-0.5 + other**-0.5) ** (1 / 3) / root


maxeig = Unfrozen("maxeig", LargestEigenvalue)
