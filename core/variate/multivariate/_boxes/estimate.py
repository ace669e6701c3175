"""What is known of a box's probability, and how that is shown to users."""

import math
from typing import Any, NamedTuple

import numpy as np

LOG_DIGITS = 1e-12
LEAST_SAMPLED_ERROR = 1e-9  # The kernel's rough functions alone add more. Exact answers have less.


class Estimate(NamedTuple):
    """The log probabilities inside and outside a box. The error is a share of the smaller one."""

    log_inside: float
    log_outside: float
    error: float

    @property
    def log_odds(self) -> float:
        return self.log_inside - self.log_outside

    def is_within(self, rtol: float) -> bool:
        """A logarithm below -1e9 cannot show the tolerance, and is held to 12 digits instead."""
        return self.error <= max(rtol, LOG_DIGITS * abs(self.log_odds)) and self.error < math.inf


class BoxProbability(NamedTuple):
    """The probability of a box. Each field is a float, or an array with an entry for each box.

    Attributes
    ----------
    cdf, outside : float or ndarray
        The probability of the box, and 1 less that. Each has its own digits.
    logcdf, logoutside : float or ndarray
        Their logarithms, which do not underflow.
    relative_error : float or ndarray
        A bound on the error of the smaller of the two, as a share of it.
    error : float or ndarray
        The same as an absolute error, which is that of both.
    """

    cdf: Any
    outside: Any
    logcdf: Any
    logoutside: Any
    relative_error: Any
    error: Any

    @property
    def is_sampled(self) -> Any:
        """Whether the answer comes from quasi-random points, and so has few digits."""
        return self.relative_error >= LEAST_SAMPLED_ERROR

    def error_of(self, field: str) -> Any:
        """A bound on the absolute error of one field.

        Parameters
        ----------
        field : {"cdf", "outside", "logcdf", "logoutside"}

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> import numpy as np
        >>> from variate import mvnormal
        >>> found = mvnormal(np.eye(5)).box(-40)
        >>> found.cdf, bool(0 < found.error_of("logcdf") < 0.001)
        (0.0, True)
        """
        if field in ("cdf", "outside"):
            return self.error
        with np.errstate(invalid="ignore"):  # An empty box has no error.
            gap = np.fmin(self.logcdf, self.logoutside) - getattr(self, field)
        return self.relative_error * np.exp(np.fmin(gap, 0))


class BoxQuantile(NamedTuple):
    """An equicoordinate quantile. Each field is a float, or an array with an entry for each p.

    Attributes
    ----------
    x : float or ndarray
    error : float or ndarray
        A bound on its absolute error.
    """

    x: Any
    error: Any

    @property
    def is_sampled(self) -> Any:
        """Whether the answer comes from quasi-random points, and so has few digits."""
        return self.error >= LEAST_SAMPLED_ERROR * np.abs(self.x)
