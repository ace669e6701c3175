"""The law of a loss in units of its volatility: the series' own shocks, and a fit to their tails.

A law is kept as its quantiles at the normal `SCORES`, between which it is interpolated.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from variate import nct
from variate._support.arrays import Array

SCORES = np.linspace(-8.5, 8.5, 137)  # They reach past the largest level that a double can hold.
CHANCES = np.array([math.erfc(-score / math.sqrt(2)) / 2 for score in SCORES.tolist()])
TAILS = np.minimum(CHANCES, CHANCES[::-1])  # The chance beyond each score, on its own side.
LOG_ODDS = np.log(CHANCES / CHANCES[::-1])
MASSES = np.exp(-(SCORES**2) / 2) / np.exp(-(SCORES**2) / 2).sum()
FACTOR_NODES = slice(28, -28, 4)  # The scores from -5 to 5, by halves.
TAIL_SHARES = np.exp(-np.arange(0.05, 25, 0.1))  # Evenly spaced in their logs, to integrate a tail.
# The shocks and the fitted law count equally at a quantile with this many shocks beyond it, or
# where their number is this many standard errors from what the fit expects.
FIT_WORTH, TOLERATED_MISFIT = 2.5, 2.5
# Numbers alone never give the shocks more than twice the fit's weight, since the fit smooths them.
# All three were chosen on the markets of benchmarks/risk_calibration.py.
MOST_ODDS = 2.0


class SkewedT(NamedTuple):
    """Laws of Hansen (1994), International Economic Review 35, 705-730, with mean 0 and sd 1.

    Each is a t whose lower half is stretched by 1 - skew, and its upper half by 1 + skew.
    """

    heaviness: Array  # 1 / df
    skew: Array

    def density_terms(self) -> tuple[Array, Array]:
        """The log of the density's height, and the shapes that `garch_log_sums` takes."""
        log_c, a, b = self._constants()
        inverse_square = self.heaviness / (1 - 2 * self.heaviness)
        below, above = inverse_square / (1 - self.skew) ** 2, inverse_square / (1 + self.skew) ** 2
        return log_c + np.log(b), np.array([a, b, below, above])

    def losses(self) -> Array:
        """For each law, a row with the quantiles of minus the shock at `SCORES`."""
        _, a, b = (constant[:, None] for constant in self._constants())
        heaviness, skew = self.heaviness[:, None], self.skew[:, None]
        is_fall = CHANCES[::-1] < (1 - skew) / 2
        stretch = np.where(is_fall, 1 - skew, 1 + skew)
        sizes = nct.isf(np.where(is_fall, CHANCES[::-1], CHANCES) / stretch, 1 / heaviness, 0.0)
        unit = np.sqrt(1 - 2 * heaviness)
        return np.asarray((np.where(is_fall, sizes, -sizes) * stretch * unit + a) / b)

    def _constants(self) -> tuple[Array, Array, Array]:
        """Hansen's log c, a and b."""
        h = self.heaviness
        # Stirling's series for log(Γ((df + 1) / 2) / Γ(df / 2) / √(df / 2)), taken at df + 4.
        far = h / (1 + 4 * h)
        log_ratio = far * (-1 / 4 + far**2 * (1 / 24 - far**2 / 20))
        log_ratio += np.log((1 + 2 * h) * np.sqrt(1 + 4 * h) / ((1 + h) * (1 + 3 * h)))
        log_c = log_ratio - 0.5 * np.log(2 * math.pi * (1 - 2 * h))
        a = 4 * self.skew * np.exp(log_c) * (1 - 2 * h) / (1 - h)
        return log_c, a, np.sqrt(1 + 3 * self.skew**2 - a**2)


def blended(losses: Array, fitted: Array) -> tuple[Array, Array]:
    """The quantiles of `losses`, which give way to the `fitted` ones where few lie beyond.

    Even a few count for much where they contradict the fit. Their weights come second.
    """
    count, ordered = len(losses), np.sort(losses)
    # A further loss is below the kth smallest with the chance k / (count + 1).
    below = np.arange(1, count + 1) / (count + 1)
    own = continued(ordered, below, below[0], fitted)
    places = np.searchsorted(ordered, fitted)
    found, expected = np.where(SCORES > 0, count - places, places), count * TAILS
    misfit = 2 * (np.sqrt(found) - np.sqrt(expected))  # In standard errors of a Poisson count.
    odds = np.minimum((expected / FIT_WORTH) ** 2, MOST_ODDS) + (misfit / TOLERATED_MISFIT) ** 4
    shares = odds / (1 + odds)
    return np.sort(shares * own + (1 - shares) * fitted), shares


def continued(ordered: Array, below: Array, smallest_tail: float, tails: Array) -> Array:
    """The quantiles of sorted losses, each with the chance `below` it.

    Past the `smallest_tail` on either side, they go on as the quantiles `tails` do.
    """
    within = CHANCES.clip(smallest_tail, 1 - smallest_tail)
    edges = at(tails, -log_odds(smallest_tail)), at(tails, log_odds(smallest_tail))
    return np.asarray(np.interp(within, below, ordered) + tails - tails.clip(*edges))


def at(quantiles: Array, log_odds: Any) -> Any:
    """The quantiles at which the chances below and above have these log odds."""
    return np.interp(log_odds, LOG_ODDS, quantiles)


def log_odds(above: Any) -> Any:
    return np.log1p(-above) - np.log(above)


def measures(quantiles: Array, level: float) -> Array:
    """The VaR and the ES."""
    tail = at(quantiles, log_odds((1 - level) * TAIL_SHARES))
    return np.array([at(quantiles, log_odds(1 - level)), tail @ TAIL_SHARES / TAIL_SHARES.sum()])


def moments(quantiles: Array) -> tuple[float, float]:
    """The mean and sd."""
    mean = float(MASSES @ quantiles)
    return mean, math.sqrt(MASSES @ (quantiles - mean) ** 2)


def sometimes(quantiles: Array, chance: float) -> Array:
    """The law of a loss that follows `quantiles` with this chance, and is otherwise the median."""
    return np.asarray(at(quantiles, np.sign(SCORES) * log_odds(np.minimum(TAILS / chance, 0.5))))


def widened(quantiles: Array, log_sd: float) -> Array:
    """The law of a loss times an independent lognormal, whose median is 1."""
    scores, masses = SCORES[FACTOR_NODES], MASSES[FACTOR_NODES] / MASSES[FACTOR_NODES].sum()
    odds = np.exp(np.interp(np.outer(quantiles, np.exp(-log_sd * scores)), quantiles, LOG_ODDS))
    above = 1 / (1 + odds)
    mixed_log_odds = np.log((odds * above) @ masses / (above @ masses))
    return np.asarray(np.interp(LOG_ODDS, mixed_log_odds, quantiles))
