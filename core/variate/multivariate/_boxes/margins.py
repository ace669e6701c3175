"""The tables from which the kernels' boxes/intervals.py gets the tails of t laws."""

import math
from functools import lru_cache

import numpy as np

from variate._kernels.boxes.intervals import SERIES_KNEE, SERIES_START, SERIES_TERMS
from variate._kernels.special.gamma import log_rising_excess
from variate._support.arrays import Array

LOG_STEP = 0.25  # Of the trapezoidal rule below, whose error is then exp(-39).


@lru_cache(maxsize=64)
def margins_for(df: float) -> Array:
    """A row for each of df, df + 1 and df + 2: the df of a variable given none, one or two more."""
    rows = np.zeros((3, SERIES_START + SERIES_TERMS))
    rows[:, :2] = math.inf, 1 / math.sqrt(2 * math.pi)
    if df < math.inf:
        rows[:] = [_fitted(df + level) for level in range(3)]
    return rows


def _fitted(df: float) -> list[float]:
    """The df, the density at 0, the range of w = s/(knee + s), and the series of (knee + s) M in w.

    M is the tail over (1 + x²/df)^(-df/2). From the incomplete beta integral, it is the peak times
    the integral over q > 0 of exp(-q)/√(s² + (df - s²)(1 - exp(-2q/df))), for s = x/√(1 + x²/df).
    """
    peak = math.sqrt((1 + 1 / df) / (2 * math.pi)) * math.exp(log_rising_excess(df / 2, 0.5))
    span = math.sqrt(df) / (SERIES_KNEE + math.sqrt(df))
    odd = 2 * np.arange(SERIES_TERMS) + 1
    w = span * np.cos(odd * (math.pi / (4 * SERIES_TERMS))) ** 2
    s = (SERIES_KNEE * w / (1 - w))[:, None]
    q = np.exp(np.arange(-60, 4, LOG_STEP))
    integrands = q * np.exp(-q) / np.sqrt(s * s - (df - s * s) * np.expm1(-2 * q / df))
    values = peak * LOG_STEP * ((SERIES_KNEE + s) * integrands).sum(axis=1)
    # Whole turns are taken off the angles first, so that their cosines keep every digit.
    angles = (
        np.outer(range(SERIES_TERMS), odd) % (4 * SERIES_TERMS) * (math.pi / (2 * SERIES_TERMS))
    )
    mean = values.mean()
    series = (np.cos(angles) * (values - mean)).sum(axis=1) * (2 / SERIES_TERMS)
    return [df, peak, span, mean, *series[1:]]
