"""The law of a MANOVA's roots, and the bounds that Wilks' lambda puts on their traces."""

import math
from typing import NamedTuple

from variate.inference._hypotheses.null_laws import wilks_log_p

DIGITS = 5  # Of a p-value. The methods are good to about one part in a million.
MOST_ROOTS = 100  # As far as they have been checked.
LOG_UNDERFLOW = -746.0  # The exponential of this is 0.
AGREEMENT = 1e-7  # Bounds on a p-value that are this close, in ratio, settle it.


class Roots(NamedTuple):
    """For `dim` responses, with `df1` degrees of freedom for the hypothesis and `df2` for error."""

    dim: int
    df1: int
    df2: int

    @property
    def shapes(self) -> tuple[int, float, float]:
        """The usual s, m and n."""
        dim, df1, df2 = self
        return min(dim, df1), (abs(dim - df1) - 1) / 2, (df2 - dim - 1) / 2

    def log_p_bounds(self, least: float, most: float) -> tuple[float, float]:
        """For a trace whose value puts -log Λ between `least` and `most`."""
        return wilks_log_p(most, *self), wilks_log_p(least, *self)

    def reflected(self) -> "Roots":
        """The law of the roots 1 - x."""
        s = min(self.dim, self.df1)
        return Roots(s, self.df2 - self.dim + s, max(self.dim, self.df1))

    @property
    def power(self) -> float:
        """Near 0, the chance that either trace is below t is proportional to this power of t."""
        return self.dim * self.df1 / 2

    def log_constant(self) -> float:
        """Of the density of either trace near 0, over t^(power - 1): Constantine (1966)."""
        halves = [(self.df2 - i) / 2 for i in range(self.dim)]
        ratios = (math.lgamma(half + self.df1 / 2) - math.lgamma(half) for half in halves)
        return math.fsum(ratios) - math.lgamma(self.power)


def settled(log_lower: float, log_upper: float) -> bool:
    """Whether the upper bound is the p-value itself, to the digits that we give."""
    return log_upper < LOG_UNDERFLOW or log_upper - log_lower < AGREEMENT
