"""From a loss in log returns to what the positions really lose.

The models give the law of Σ weight × log return. The real gain is Σ weight (exp(log return) - 1).
For one asset, either is a function of the other. For several, the real loss that is as rare as a
given one is the worst on that ellipse of the assets' returns, as in a first-order reliability
analysis, with the mean of what varies along the ellipse added.
"""

import math
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.diagnostics import QUANTILES, Summary
from variate.risk import _shocks
from variate.risk._question import estimate

TAIL_CELLS = 32  # Equally likely parts of the tail, over which ES is averaged.
MOST_STEPS = 60
SETTLED = 1e-4  # A step of the direction. The loss is stationary there, so it errs by the square.
LARGEST_EXPONENT = 700.0


class Revaluation(NamedTuple):
    """Positions, and their assets' mean log returns over the horizon.

    Only the shape of `covariance` counts, because each loss comes with a volatility.
    """

    weights: Array
    means: Array
    covariance: Array

    def value_at_risk(self, var: Array, volatility: Array | float) -> Array:
        """The real loss for each loss in log returns."""
        return self._losses(var[:, None], volatility)[:, 0]

    def shortfall(self, var: Array, es: Array, volatility: float, excesses: Array) -> Array:
        """The real ES, if the losses in the tail pass VaR by these multiples of their mean."""
        tail = var[:, None] + np.outer(es - var, excesses)
        return np.asarray(self._losses(tail, volatility).mean(axis=1))

    def measures(self, rows: list[Summary], excesses: Array) -> list[Summary]:
        """The volatility as it is, and VaR and ES with their estimates and quantiles revalued."""
        volatility = estimate(rows[0])
        var, es = (np.array([estimate(row), row.q2_5, row.q50, row.q97_5]) for row in rows[1:])
        real = self.value_at_risk(var, volatility), self.shortfall(var, es, volatility, excesses)
        exact = tuple(
            name for name in QUANTILES if name in rows[1].exact and len(self.weights) == 1
        )
        return [rows[0], _with(rows[1], real[0], exact), _with(rows[2], real[1], ())]

    def _losses(self, linear: Array, volatility: Array | float) -> Array:
        """Each row of `linear` is revalued along the one direction that suits its mean."""
        weights, means = self.weights, self.means
        variance = weights @ self.covariance @ weights
        if not (variance > 0 and np.all(volatility)):
            return np.full(linear.shape, -(np.expm1(means) @ weights))
        scales = np.broadcast_to(volatility / math.sqrt(variance), len(linear))
        distances = (linear + weights @ means) / math.sqrt(variance)
        moves = self._worst_moves(distances.mean(axis=1))
        unexplained = scales[:, None] ** 2 * (self.covariance.diagonal() - moves**2).clip(0)
        centres = means + unexplained / 2
        with np.errstate(over="ignore"):
            gains = [
                np.expm1((centres - own[:, None] * moves).clip(max=LARGEST_EXPONENT)) @ weights
                for own in distances.T
            ]
        return -np.column_stack(gains)

    def _worst_moves(self, distances: Array) -> Array:
        """The assets' returns, for each unit of each distance, at which the value falls furthest.

        There they move with the portfolio whose weights are what the positions have become.
        """
        moves = self._moves_with(self.weights[None]).repeat(len(distances), axis=0)
        size = math.sqrt(self.covariance.diagonal().max())
        for _ in range(MOST_STEPS):
            returns = self.means - distances[:, None] * moves
            positions = self.weights * np.exp(returns - returns.max(axis=1, keepdims=True))
            better = self._moves_with(positions)
            if np.abs(better - moves).max() < SETTLED * size:
                break
            moves = (moves + better) / 2  # Whole steps can swing from side to side.
        return better

    def _moves_with(self, positions: Array) -> Array:
        """Each asset's mean move when a portfolio moves by one sd."""
        covariances = positions @ self.covariance
        sds = np.sqrt(np.einsum("ij,ij->i", covariances, positions).clip(0))[:, None]
        return np.asarray(np.divide(covariances, sds, out=np.zeros_like(positions), where=sds > 0))


def tail_excesses(quantiles: Array, level: float) -> Array:
    """How far equally likely losses in a law's tail pass its VaR, in units of their mean."""
    tails = (1 - level) * np.append((np.arange(TAIL_CELLS) + 0.5) / TAIL_CELLS, 1)
    losses = _shocks.at(quantiles, _shocks.log_odds(tails))
    excesses = losses[:-1] - losses[-1]
    return np.asarray(excesses / excesses.mean() if excesses.any() else np.ones(TAIL_CELLS))


def _with(row: Summary, figures: Array, exact: tuple[str, ...]) -> Summary:
    mean, low, median, high = figures.tolist()
    stretch = (high - low) / (row.q97_5 - row.q2_5) if row.q97_5 > row.q2_5 else 1.0
    return row._replace(
        mean=mean if math.isfinite(row.mean) else row.mean,
        sd=row.sd * stretch,
        q2_5=low,
        q50=median,
        q97_5=high,
        mcse_mean=row.mcse_mean * stretch,
        exact=exact,
    )
