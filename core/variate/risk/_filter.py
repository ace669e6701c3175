"""A series' next loss: today's volatility, times the series' own shocks.

This is filtered historical simulation (Barone-Adesi, Giannopoulos and Vosper 1999, Journal of
Futures Markets 19, 583-602), with the errors of estimation carried into the forecast.
"""

import math
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate.diagnostics import QUANTILES
from variate.risk import _shocks
from variate.risk._garch import FINAL_POINTS, PRIOR, Garch, Laws, Proposal
from variate.risk._paths import PATHS, summed_losses
from variate.risk._shocks import SkewedT

MOST_ROWS = 20_000  # The fit takes only the latest. Eighty years of days leave little to learn.
# Where more of the rows than this have one return, as a seldom traded share's have 0, they are set
# aside. A t law would take them for calm, and its volatility would collapse onto them.
MOST_TIED = 0.2
NUDGE = 0.01  # Of the shocks' heaviness and skew, for the slopes of VaR and ES.
# A posterior interval covers on average over the prior. To cover at its edge too, where the rows
# are independent and normal, the spread is widened by 1 + MARGIN / √rows.
MARGIN = 1.5
LOG_SD_KNOTS = np.append(0, 0.125 * 2.0 ** np.arange(8))
Z_95 = 1.959963984540054
# Estimated from k losses beyond it, VaR errs by about (ES - VaR) / √k, and ES by twice as much.
TAIL_ERRORS = np.array([1.0, 2.0])


class Figure(NamedTuple):
    """An estimate, and how uncertain the true value is."""

    mean: float
    sd: float
    q2_5: float
    q50: float
    q97_5: float


class Filter:
    """The model fitted to a series that varies, and the law of its loss over a `horizon`.

    Attributes
    ----------
    drift, drift_error : float
        The mean return over the horizon, and its standard error.
    losses : ndarray
        The quantiles of the loss over the horizon, about its mean and in units of its volatility.
    """

    def __init__(
        self,
        series: Array,
        horizon: int,
        worth: float = 1.0,
        start: Proposal = PRIOR,
        points: int = FINAL_POINTS,
        paths: int = PATHS,
    ) -> None:
        self.horizon, self.first = horizon, max(len(series) - MOST_ROWS, 0)
        series = series[self.first :]
        self.rows = worth * len(series)
        self.tie = _tie(series)
        self.moving = series != self.tie
        self.garch = garch = Garch(series[self.moving], worth, start, points)
        self.drift = horizon * float(series.mean())
        self.drift_error = horizon * float(series.std(ddof=1)) / math.sqrt(self.rows)

        centre = np.array(garch.laws.shocks) @ garch.weights
        self.fitted = SkewedT(*(centre[:, None] + NUDGE * np.eye(2, 3, 1))).losses()
        losses, self.own_shares = _shocks.blended(-garch.shocks(), self.fitted[0])
        if not self.moving.all():
            losses = _shocks.sometimes(losses, float(self.moving.mean()))
        self.shock_sd = _shocks.moments(losses)[1]
        self.losses = losses / self.shock_sd
        self.today = garch.variances(garch.laws, garch.deviations, np.array([garch.size]))[0]
        if horizon > 1:
            self.losses = summed_losses(
                self.losses, garch.laws, garch.weights, self.today, horizon, paths
            )

    def figures(self, level: float) -> list[Figure]:
        """The volatility, VaR and ES.

        The estimates of VaR and ES are those of the next loss as it looks from here, with all that
        is not known. So they lie a little above the medians of their true values.
        """
        weights = self.garch.weights
        volatilities = self._volatilities(self.garch.laws, self.today)
        typical, log_sd = self._lognormal(volatilities, weights)
        predictive = _shocks.widened(self.losses, float(log_sd))
        estimates = float(typical) * _shocks.measures(predictive, level)
        multiples, errors = self._multiples(level)
        mean = float(volatilities @ weights)
        margin = 1 + MARGIN / math.sqrt(self.rows)
        figures = [_figure(mean, volatilities, weights, margin, 0.0)]
        for estimate, multiple, error in zip(estimates, multiples, errors, strict=True):
            values = volatilities * multiple - self.drift
            other_error = math.hypot(mean * error, self.drift_error)
            figures.append(_figure(estimate - self.drift, values, weights, margin, other_error))
        return figures

    def forecasts(self, series: Array, rows: Indices, level: float) -> tuple[Array, Array]:
        """The volatility and VaR just before each of some later `rows` of the longer `series`."""
        garch, series = self.garch, series[self.first : rows[-1]]
        moving = series != self.tie
        before = np.append(0, moving.cumsum())[rows - self.first]
        variances = garch.variances(garch.laws, garch.standardised(series[moving]), before)
        volatilities = self._volatilities(garch.laws, variances)
        typical, log_sd = self._lognormal(volatilities, garch.weights)
        # VaR's multiple is all but linear in the variance of the log of the volatility. The knots
        # are fixed, so that no forecast depends on a later row.
        first, last = np.searchsorted(LOG_SD_KNOTS, [log_sd.min(), log_sd.max()])
        knots = LOG_SD_KNOTS[max(first - 1, 0) : last + 1]
        multiples = [_shocks.measures(_shocks.widened(self.losses, sd), level)[0] for sd in knots]
        var = typical * np.interp(log_sd**2, knots**2, multiples) - self.drift
        return volatilities @ garch.weights, var

    def row_weights(self) -> Array:
        """How much each row's square counts in the forecast. They add up to 1."""
        weights = np.zeros(self.first + len(self.moving))
        weights[self.first :][self.moving] = self.garch.row_weights(self.horizon)
        return np.asarray(weights / weights.sum())

    def _volatilities(self, laws: Laws, variances: Array) -> Array:
        """Over the horizon, from each law's variance for its first row."""
        mean = laws.mean_variances(variances, self.horizon)
        return np.asarray(self.garch.unit * self.shock_sd * np.sqrt(self.horizon * mean))

    def _lognormal(self, volatilities: Array, weights: Array) -> tuple[Array, Array]:
        """The median and the sd of the log, for the volatility with the drift's error added."""
        logs = np.log(volatilities**2 + self.drift_error**2) / 2
        centre = logs @ weights
        return np.exp(centre), np.sqrt((logs - centre[..., None]) ** 2 @ weights)

    def _multiples(self, level: float) -> tuple[Array, Array]:
        """VaR and ES over the volatility under each law, and the errors that the shocks add."""
        central = _shocks.measures(self.losses, level)
        fitted = np.array([_shocks.measures(losses, level) for losses in self.fitted])
        shapes = np.array(self.garch.laws.summed_shocks(self.horizon))
        offsets = shapes - shapes @ self.garch.weights[:, None]
        changes = ((fitted[1:] - fitted[0]) / NUDGE).T @ offsets
        beyond = self.rows * (1 - level)
        own_share = _shocks.at(self.own_shares, _shocks.log_odds(1 - level))
        sampling = own_share * TAIL_ERRORS * (central[1] - central[0]) / math.sqrt(max(beyond, 1))
        return central[:, None] + changes, sampling / math.sqrt(self.horizon)


def _tie(series: Array) -> float:
    """The return that too many rows share, or NaN."""
    middle = np.sort(series)[len(series) // 2]
    others = series[series != middle]
    is_common = len(series) - len(others) > max(MOST_TIED * len(series), 2)
    return float(middle) if is_common and len(others) and np.ptp(others) > 0 else math.nan


def _figure(
    estimate: float, values: Array, weights: Array, margin: float, other_error: float
) -> Figure:
    """For a true value that is one of the weighted `values`, plus an independent normal error.

    The spread of the values is widened by the factor `margin`.
    """
    order = np.argsort(values)
    below = weights[order].cumsum() - weights[order] / 2
    low, median, high = np.interp([*QUANTILES.values()], below, values[order]).tolist()
    sd = math.hypot(margin * math.sqrt((values - values @ weights) ** 2 @ weights), other_error)
    down, up = (math.hypot(margin * (end - median), Z_95 * other_error) for end in (low, high))
    return Figure(float(estimate), sd, median - down, median, median + up)
