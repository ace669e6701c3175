"""A t law is a normal one over a radius s = √(chi-square/df). This is the law of v = log s."""

from variate._kernels.libm import fabs, log
from variate._kernels.special.elementary import EXP_SERIES_REACH, exp_excess, times_exp
from variate._kernels.special.gamma import stirling_remainder


def log_radius_peak(df: float) -> float:
    """The log density at v = 0."""
    return 0.5 * log(df / 3.141592653589793) - stirling_remainder(0.5 * df)


def log_radius_fall(v: float, df: float) -> float:
    """How far below that the log density is at v."""
    twice = 2 * v
    excess = times_exp(1.0, min(twice, 600.0), 0.0) - 1 - twice
    return 0.5 * df * (exp_excess(twice) if fabs(twice) < EXP_SERIES_REACH else excess)
