"""A whole law, as a contributor would write it. test_new_law.py installs it beside the others."""

import math

from numpy.typing import ArrayLike

from variate.univariate.base import Parameter, ScalarLaw, Tail, Unfrozen


class Lomax(ScalarLaw):
    """The Lomax law, whose upper tail is (1 + x/scale)^-power.

    Parameters
    ----------
    power : array_like
        How fast the tail falls.
    scale : array_like
        The unit of x.
    """

    parameters = (Parameter("power", 1e-3, 1e9), Parameter("scale", 1e-100, 1e100))
    power: float
    scale: float

    def __init__(self, power: ArrayLike, scale: ArrayLike = 1.0) -> None:
        super().__init__(power, scale)

    def _tail(self, x: float) -> Tail:
        growth = math.log1p(x / self.scale)
        log_density = math.log(self.power / self.scale) - (self.power + 1) * growth
        return True, -self.power * growth, log_density


lomax = Unfrozen("lomax", Lomax)
