"""Simulated returns whose next loss has a known law."""

from typing import NamedTuple

import numpy as np

BURN_IN = 500


class Process(NamedTuple):
    """GARCH(1, 1) with a usual sd of 1%, and t shocks. With no reaction, rows are independent."""

    reaction: float
    memory: float
    df: float

    def shocks(self, rng, size):
        if self.df == np.inf:
            return rng.standard_normal(size)
        return rng.standard_t(self.df, size) * np.sqrt(1 - 2 / self.df)

    def next_variance(self, variance, change):
        floor = 1e-4 * (1 - self.reaction - self.memory)
        return floor + self.reaction * change**2 + self.memory * variance

    def histories(self, rng, count, rows):
        """Each series as a row, and the variance of its next return."""
        variances, returns = np.full(count, 1e-4), []
        for _ in range(BURN_IN + rows):
            returns.append(np.sqrt(variances) * self.shocks(rng, count))
            variances = self.next_variance(variances, returns[-1])
        return np.transpose(returns[BURN_IN:]), variances

    def futures(self, rng, variance, horizon, paths):
        """Losses over the horizon, from today's variance."""
        variances, losses = np.full(paths, variance), np.zeros(paths)
        for _ in range(horizon):
            changes = np.sqrt(variances) * self.shocks(rng, paths)
            variances, losses = self.next_variance(variances, changes), losses - changes
        return losses


PROCESSES = {
    "Independent normal": Process(0, 0, np.inf),
    "GARCH, normal shocks": Process(0.08, 0.9, np.inf),
    "GARCH, t₆ shocks": Process(0.08, 0.9, 6),
}


def calibration(portfolio, process, rows, horizon, level, count, paths=20_000):
    """The mean true chance of a breach, and how often the volatility, VaR and ES are covered."""
    rng, found = np.random.default_rng([rows, horizon]), []
    for returns, variance in zip(*process.histories(rng, count, rows), strict=True):
        result = portfolio(returns, level=level, horizon=horizon)
        losses = process.futures(rng, variance, horizon, paths)
        var = np.quantile(losses, level)
        truths = zip(
            result.summary, (losses.std(), var, losses[losses >= var].mean()), strict=False
        )
        covered = [row.q2_5 <= truth <= row.q97_5 for row, truth in truths]
        found.append([np.mean(losses > result.estimates[1]), *covered])
    return np.mean(found, axis=0)
