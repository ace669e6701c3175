"""What the portfolio really lost, beside what the model says."""

import math
from typing import NamedTuple

import numpy as np

from variate import ncbeta
from variate._support.arrays import Array


class Backtest(NamedTuple):
    """The normal model's VaR against the periods in which the portfolio's return is known.

    Attributes
    ----------
    periods : int
        How many there are. Each is one horizon long, and they do not overlap.
    historical_var, historical_es : float
        The losses' quantile at the level, and the mean of the losses from there up.
    breaches : int
        How many losses exceed the model's VaR: its mean, or if it has none, its median.
    expected_breaches : float
        How many should, were the model right.
    p_value : float
        The chance of at least so many breaches, were the model right.

    Examples
    --------
    >>> from variate import risk
    >>> risk.portfolio([0.01, -0.02, 0.03, -0.04, 0.0], level=0.75).backtest.historical_es
    0.03
    """

    periods: int
    historical_var: float
    historical_es: float
    breaches: int
    expected_breaches: float
    p_value: float


def known_losses(returns: Array, weights: Array, horizon: int) -> Array:
    """Over each `horizon` rows, counted back from the last, in which no held asset has a gap."""
    held = weights != 0
    losses = -(returns @ weights if held.all() else returns[:, held] @ weights[held])
    spans = losses[len(losses) % horizon :].reshape(-1, horizon).sum(axis=1)
    return np.asarray(spans[~np.isnan(spans)])


def backtest(losses: Array, var: float, level: float) -> Backtest:
    periods, rate = len(losses), 1 - level
    if periods == 0:
        return Backtest(0, math.nan, math.nan, 0, 0.0, math.nan)
    # np.quantile gives the same, but first spends 20 ms on importing numpy.ma.
    historical = float(np.interp(level * (periods - 1), np.arange(periods), np.sort(losses)))
    shortfall = float(losses[losses >= historical].mean())
    breaches = int((losses > var).sum())
    # A binomial tail is an incomplete beta function.
    chance = ncbeta.cdf(rate, breaches, periods - breaches + 1, 0.0) if breaches else 1.0
    return Backtest(periods, historical, shortfall, breaches, periods * rate, chance)
