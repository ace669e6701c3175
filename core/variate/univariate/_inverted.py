"""The scalar laws whose tails come from inverting a cumulant function."""

import math

from variate._kernels.inversion.contour import Cumulants
from variate.univariate._tails import inverted_tail
from variate.univariate.base import ScalarLaw, Tail

# The integrand's phase is a sum of terms as large as √df, so its rounding grows with the df.
# This keeps it far under the tolerance at which the integral counts as converged.
MOST_DF = 1e10
# With fewer degrees of freedom, a tail is about df times its integrand, and loses digits.
LEAST_DF = 1e-3


class InvertedLaw(ScalarLaw):
    """A law that supplies its `_cumulants`.

    If its support ends at 0, it may set `_power_zone`. Nearer to 0 than that, the tail is a pure
    power `_power` of x, and is continued as one, because the saddle point would overflow.
    """

    _power_zone = 0.0
    _power: float

    def _cumulants(self) -> Cumulants:
        """A new instance, since one cannot be shared between threads."""
        raise NotImplementedError

    def _tail(self, x: float) -> Tail:
        if abs(x) >= self._power_zone:
            return inverted_tail(self._cumulants(), x)
        upper, log_tail, log_density = self._tail(math.copysign(self._power_zone, x))
        log_ratio = math.log(abs(x)) - math.log(self._power_zone)
        return (
            upper,
            log_tail + self._power * log_ratio,
            log_density + (self._power - 1) * log_ratio,
        )
