"""A tail probability as its logarithm, with the side on which it lies."""

from typing import TypeAlias

from variate._kernels.libm import log
from variate._kernels.search.from_tails import score_of_tail

# Whether the tail is the upper one, its logarithm, and the logarithm of the density.
Tail: TypeAlias = tuple[bool, float, float]


def quantile_score(verb: str, p: float, as_log: bool) -> float:
    """The normal score of the x that "ppf" or "isf" gives for p."""
    upper = verb == "isf"
    if as_log:
        return score_of_tail(upper, p)
    if p > 0.5:  # The complement is exact.
        p, upper = 1 - p, not upper
    return score_of_tail(upper, log(p))
