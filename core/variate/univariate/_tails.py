"""A tail probability as its logarithm, with the side on which it lies."""

import math
from typing import TYPE_CHECKING, TypeAlias

from variate._kernels.libm import log
from variate._kernels.search.from_tails import log_of_complement, score_of_tail

if TYPE_CHECKING:
    from variate._kernels.inversion.contour import Cumulants

# Whether the tail is the upper one, its logarithm, and the logarithm of the density.
Tail: TypeAlias = tuple[bool, float, float]

log_complement = log_of_complement


def quantile_score(verb: str, p: float, as_log: bool) -> float:
    """The normal score of the x that "ppf" or "isf" gives for p."""
    upper = verb == "isf"
    if as_log:
        return score_of_tail(upper, p)
    if p > 0.5:  # The complement is exact.
        p, upper = 1 - p, not upper
    return score_of_tail(upper, log(p))


def inverted_tail(cumulants: "Cumulants", x: float, with_density: bool = True) -> Tail:
    """The `Tail` at x of the variable that has these cumulants."""
    upper, exponent, tail, density = cumulants.invert(x, with_density)
    return upper, exponent + log(tail), exponent + log(density) if with_density else math.inf
