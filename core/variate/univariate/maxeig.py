"""The largest eigenvalue of a Wishart matrix."""

import math

from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate._extreme_root import COMPLEX, DIM, ExtremeRoot, degrees_of_freedom


class LargestEigenvalue(ExtremeRoot):
    """The law of the largest eigenvalue of a Wishart matrix whose scale is the identity.

    That matrix is X'X, for `df` rows of `dim` independent standard normals. The law is exact at
    every size; Tracy and Widom's is its limit.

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
    >>> from variate import maxeig
    >>> round(maxeig.sf(30, 2, 10), 6)
    0.00443
    >>> round(maxeig(50, 250).isf(0.05), 6)
    534.311051
    >>> round(maxeig.sf(14.545425168939458, 2, 12, complex=True), 6)
    0.615526
    """

    parameters = (DIM, degrees_of_freedom("df", "10"), COMPLEX)
    df: float

    def __init__(self, dim: ArrayLike, df: ArrayLike, *, complex: bool = False) -> None:
        super().__init__(dim, df, complex)

    def _check(self) -> None:
        self._count_roots("df", self.df)

    def _edge(self, size: float, other: float) -> tuple[float, float]:
        """Johnstone (2001), with Ma's (2012) halves taken from the sizes of a real matrix."""
        if self.complex:
            size, other = size + 0.5, other + 0.5
        root = math.sqrt(size) + math.sqrt(other)
        return 2 * math.log(root), (size**-0.5 + other**-0.5) ** (1 / 3) / root


maxeig = Unfrozen("maxeig", LargestEigenvalue)
