"""Roy's largest root."""

import math

from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.errors import InputError
from variate.univariate._extreme_root import DIM, ExtremeRoot, degrees_of_freedom


class RoysRoot(ExtremeRoot):
    """The law of the largest eigenvalue of H (E + H)^-1, for independent Wishart matrices.

    In a MANOVA, H and E are the sums of squares and products of the hypothesis and the error.
    Some programs report the largest eigenvalue λ of H E^-1 instead; then x is λ/(1 + λ).

    Parameters
    ----------
    dim : array_like
        The number of variables.
    df1 : array_like
        The degrees of freedom of H: a whole number, or any number above dim - 1.
    df2 : array_like
        The degrees of freedom of E, above dim - 1.

    Examples
    --------
    >>> from variate import roy
    >>> round(roy.isf(0.05, 4, 2, 147), 6)
    0.083448
    """

    parameters = (DIM, degrees_of_freedom("df1", "2"), degrees_of_freedom("df2", "20"))
    _bounds = (0.0, 1.0)
    _is_pair = True
    df1: float
    df2: float

    def __init__(self, dim: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> None:
        super().__init__(dim, df1, df2)

    def _check(self) -> None:
        if self.df2 <= self.dim - 1:
            raise InputError(
                f"df2 must be above dim - 1 = {self.dim - 1:.15g}, not {self.df2:.15g}"
            )
        self._count_roots("df1", self.df1, self.df2)

    def _edge(self, size: float, other: float) -> tuple[float, float]:
        """Johnstone (2008), for the log odds of the root."""
        total = size + other + max(self.df2 - (self.dim - 1), 2) - 1
        gamma, phi = (2 * math.asin(math.sqrt(each / total)) for each in (size, other))
        cube = 16 / (total**2 * math.sin(gamma + phi) ** 2 * math.sin(gamma) * math.sin(phi))
        return 2 * math.log(abs(math.tan((gamma + phi) / 2))), cube ** (1 / 3)


roy = Unfrozen("roy", RoysRoot)
