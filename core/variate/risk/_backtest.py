"""What the portfolio really lost in each past period, beside the VaR that the earlier rows gave."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from variate import ncbeta
from variate._support.arrays import Array, Indices
from variate._support.progress import tracked
from variate.risk._filter import Filter
from variate.risk._garch import PRIOR, SEARCH_POINTS
from variate.risk._laws import inverse_chi_moments, loss_multiples
from variate.risk._paths import PATHS
from variate.risk._question import FILTERED, Question
from variate.risk._revaluation import Revaluation

FEWEST_ROWS = 60  # Before the first period that is tested.
# A fit serves until the rows have grown by this share, within these numbers of rows.
REFIT_GROWTH, SHORTEST_STRETCH, LONGEST_STRETCH = 0.1, 20, 4000
CLOSE = 0.1  # A breach is close after another within this share of the mean wait between them.

# From a series and some rising rows of it, the volatility and VaR forecast just before each.
Forecaster = Callable[[Array, Indices], tuple[Array, Array]]


class Record(NamedTuple):
    """The past periods in which the portfolio's return is known, oldest first.

    Each is one horizon long, they do not overlap, and the last ends with the last row.

    Attributes
    ----------
    losses : ndarray
        What today's positions would have lost in each.
    var : ndarray
        The VaR that the rows before it gave, or NaN if they were too few.
    ends : ndarray
        The number of its last row, counted from 1 among those with a return.
    dates : list of str or None
        That row's date.

    Examples
    --------
    >>> from variate import risk
    >>> record = risk.portfolio([0.01, -0.02, 0.03, -0.05, 0.0], horizon=2).record
    >>> record.losses.round(2).tolist(), record.ends.tolist()
    ([-0.01, 0.05], [3, 5])
    """

    losses: Array
    var: Array
    ends: Indices
    dates: list[str] | None


class Backtest(NamedTuple):
    """How the model's VaR fared out of sample, and the risk over the whole history.

    Attributes
    ----------
    periods : int
        How many past periods have a VaR from the rows before them.
    historical_var, historical_es : float
        The quantile at the level of all the past losses, and the mean of those from there up.
    breaches : int
        In how many periods the loss exceeded its VaR.
    expected_breaches : float
        In how many it should, were the model right.
    p_value : float
        The chance of at least so many breaches, were the model right.
    close_breaches : int
        How many breaches came at most `close_periods` after the one before.
    close_periods : int
        A tenth of the mean wait between breaches, and at least 1.
    cluster_p_value : float
        The chance of at least so many close ones, were these breaches scattered at random.
    historical_periods : int
        How many past periods there are in all.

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
    close_breaches: int
    close_periods: int
    cluster_p_value: float
    historical_periods: int


def past_periods(question: Question) -> Record:
    """The record, without any VaR."""
    returns, horizon = question.returns, question.horizon
    count, skipped = divmod(len(returns), horizon)
    totals = returns[skipped:].reshape(count, horizon, returns.shape[1]).sum(axis=1)
    losses = -((np.expm1(totals) if question.is_log else totals) @ question.weights)
    known = np.flatnonzero(~np.isnan(losses))
    ends = skipped + horizon * (known + 1)
    dates = None if question.dates is None else [question.dates[end - 1] for end in ends.tolist()]
    return Record(losses[known], np.full(len(known), math.nan), ends, dates)


def rolled_forward(question: Question, model: str) -> Record:
    """The record, with each period's VaR from the complete rows before it."""
    record, horizon = past_periods(question), question.horizon
    is_complete = ~np.isnan(question.returns).any(axis=1)
    known = question.returns if is_complete.all() else question.returns[is_complete]
    series = known @ question.weights
    before = np.append(0, is_complete.cumsum())[record.ends - horizon]
    forecaster = (_filtered if model == FILTERED else _normal)(question.level, horizon)
    sums = _RunningSums(known)
    with tracked("periods", len(before)) as advance:
        for periods in _stretches(before, max(FEWEST_ROWS, horizon)):
            rows = before[periods]
            if np.ptp(series[: rows[0]]):
                volatility, var = forecaster(series, rows)
                if question.is_log:
                    means, scatter = sums.up_to(int(rows[0]))
                    revaluation = Revaluation(question.weights, horizon * means, scatter)
                    var = revaluation.value_at_risk(var, volatility)
                record.var[periods] = var
            advance(len(rows))
    return record


def verdict(record: Record, level: float) -> Backtest:
    tested = ~np.isnan(record.var)
    periods, rate = int(tested.sum()), 1 - level
    places = np.flatnonzero(record.losses[tested] > record.var[tested])
    breaches, close_periods = len(places), max(round(CLOSE / rate), 1)
    close = int((np.diff(places) <= close_periods).sum())
    p_value = cluster_p_value = math.nan
    if periods:
        p_value = _at_least(breaches, periods, rate)
        # Each wait is geometric. Taking its rate from these breaches errs a little towards calm.
        close_chance = 1 - (1 - breaches / periods) ** close_periods
        cluster_p_value = _at_least(close, breaches - 1, close_chance)
    return Backtest(
        periods,
        *_historical(record.losses, level),
        breaches,
        periods * rate,
        p_value,
        close,
        close_periods,
        cluster_p_value,
        len(record.losses),
    )


def _historical(losses: Array, level: float) -> tuple[float, float]:
    if not len(losses):
        return math.nan, math.nan
    # np.quantile gives the same, but first spends 20 ms on importing numpy.ma.
    var = float(np.interp(level * (len(losses) - 1), np.arange(len(losses)), np.sort(losses)))
    return var, float(losses[losses >= var].mean())


def _at_least(successes: int, trials: int, chance: float) -> float:
    """A binomial tail is an incomplete beta function."""
    return ncbeta.cdf(chance, successes, trials - successes + 1, 0.0) if successes else 1.0


def _stretches(before: Indices, fewest: int) -> Iterator[slice]:
    """The periods that share each fit, given the number of rows `before` each."""
    first = int(np.searchsorted(before, fewest))
    while first < len(before):
        length = np.clip(REFIT_GROWTH * before[first], SHORTEST_STRETCH, LONGEST_STRETCH)
        stop = int(np.searchsorted(before, before[first] + length))
        yield slice(first, stop)
        first = stop


def _filtered(level: float, horizon: int) -> Forecaster:
    start = PRIOR

    def forecast(series: Array, rows: Indices) -> tuple[Array, Array]:
        nonlocal start
        model = Filter(series[: rows[0]], horizon, 1.0, start, SEARCH_POINTS, PATHS // 4)
        start = model.garch.proposal
        return model.forecasts(series, rows, level)

    return forecast


def _normal(level: float, horizon: int) -> Forecaster:
    """The posterior means under the default prior."""

    def forecast(series: Array, rows: Indices) -> tuple[Array, Array]:
        centre = series[: rows[0]].mean()
        deviations = series[: rows[-1]] - centre
        offsets = deviations.cumsum()[rows - 1] / rows
        variances = (np.square(deviations).cumsum()[rows - 1] - rows * offsets**2) / (rows - 1)
        factors = np.array([inverse_chi_moments(df)[0] for df in rows.tolist()])
        volatility = factors * np.sqrt(horizon * rows * variances)
        return volatility, volatility * loss_multiples(level)[0] - horizon * (centre + offsets)

    return forecast


class _RunningSums:
    """The means and scatter of ever more of a table's first rows."""

    def __init__(self, rows: Array) -> None:
        self.rows, self.done = rows, 0
        self.totals: Array | float = 0.0
        self.products: Array | float = 0.0

    def up_to(self, stop: int) -> tuple[Array, Array]:
        added = self.rows[self.done : stop] - self.rows[0]
        self.totals = totals = self.totals + added.sum(axis=0)
        self.products, self.done = self.products + added.T @ added, stop
        return self.rows[0] + totals / stop, self.products - np.outer(totals, totals / stop)
