"""A tail probability as its logarithm, with the side on which it lies."""

import math
from typing import TYPE_CHECKING, TypeAlias

from variate._kernels.libm import log

if TYPE_CHECKING:
    from variate._kernels.inversion.contour import Cumulants

# Whether the tail is the upper one, its logarithm, and the logarithm of the density.
Tail: TypeAlias = tuple[bool, float, float]

LOG_HALF = -math.log(2)


def log_complement(log_p: float) -> float:
    """log(1 - p), by Mächler's (2012) rule."""
    if log_p >= 0:
        return -math.inf
    return math.log(-math.expm1(log_p)) if log_p > LOG_HALF else math.log1p(-math.exp(log_p))


def smaller(upper: bool, log_tail: float) -> tuple[bool, float]:
    """A tail, or its complement if that is smaller."""
    return (not upper, log_complement(log_tail)) if log_tail > LOG_HALF else (upper, log_tail)


def inverted_tail(cumulants: "Cumulants", x: float, with_density: bool = True) -> Tail:
    """The `Tail` at x of the variable that has these cumulants."""
    upper, exponent, tail, density = cumulants.invert(x, with_density)
    return upper, exponent + log(tail), exponent + log(density) if with_density else math.inf
