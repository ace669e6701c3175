"""A portfolio's figures under the filtered model."""

import math
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate.diagnostics import Summary
from variate.errors import InputError
from variate.risk._filter import Z_95, Figure, Filter
from variate.risk._market import Exposure
from variate.risk._question import MEASURES, Question
from variate.risk._revaluation import Revaluation, tail_excesses

LONGEST_HORIZON = 10_000  # The paths take a few seconds.
MOST_HIDDEN = 0.5  # A row is used if its gaps hide at most this share of the portfolio's variance.
FEWEST_SHOWN = 20  # With fewer such rows, those that hide the least are used.


class Filtered(NamedTuple):
    measures: list[Summary]
    contributions: list[Figure]
    mean_return: float
    rows: float  # How many complete rows the data are worth.


def filtered_risk(question: Question, exposure: Exposure) -> Filtered:
    """`exposure` is what the normal model says of the same portfolio, which fills the gaps."""
    if question.horizon > LONGEST_HORIZON:
        raise InputError(
            f"`horizon` is at most {LONGEST_HORIZON:,} periods in the filtered model; "
            'for a longer one, add `model="normal"`'
        )
    rows, series = _shown_series(exposure)
    mean_return = question.horizon * exposure.law.mean
    if not np.ptp(series):
        return _riskless(question, exposure)
    worth = min(exposure.law.df / len(series), 1)
    model = Filter(series, question.horizon, worth)
    figures = model.figures(question.level)
    measures = [Summary(name, *figure) for name, figure in zip(MEASURES, figures, strict=True)]

    deviations = question.returns[rows] - exposure.means
    if (gaps := np.isnan(deviations)).any():
        expected = np.outer(series - exposure.law.mean, exposure.betas.centre)
        deviations[gaps] = expected[gaps]
    row_weights = model.row_weights()
    if question.is_log:
        roots = deviations * np.sqrt(row_weights)[:, None]
        today = Revaluation(question.weights, question.horizon * exposure.means, roots.T @ roots)
        measures = today.measures(measures, tail_excesses(model.losses, question.level))
    slopes, errors = _slopes(deviations, question.weights, row_weights)
    parts = zip(
        (question.weights * slopes).tolist(), (question.weights * errors).tolist(), strict=True
    )
    contributions = [_contribution(figures[0], share, abs(error)) for share, error in parts]
    return Filtered(measures, contributions, mean_return, model.rows)


def _shown_series(exposure: Exposure) -> tuple[Indices, Array]:
    """The rows that show enough of the portfolio's return, and that return.

    What a row shows is stretched to make up for the variance that its gaps hide. So an index can
    stand in for a late listing, with the index's own calm spells and crashes.
    """
    hidden, mean = exposure.hidden_shares, exposure.law.mean
    if not hidden.any():
        return np.arange(len(hidden)), exposure.series
    limit = max(MOST_HIDDEN, np.sort(hidden)[:FEWEST_SHOWN][-1])
    rows = np.flatnonzero(hidden <= limit)
    stretches = (1 - hidden[rows].clip(max=MOST_HIDDEN)) ** -0.5
    return rows, mean + (exposure.series[rows] - mean) * stretches


def _slopes(deviations: Array, weights: Array, row_weights: Array) -> tuple[Array, Array]:
    """Of the assets on the portfolio under today's covariance, with their standard errors.

    An error is the usual one, or White's where the rows with large moves make that larger.
    """
    series = deviations @ weights
    pulls = row_weights * series
    variance = pulls @ series
    slopes = pulls @ deviations / variance
    squares = np.square(deviations - np.outer(series, slopes))
    usual = (row_weights @ row_weights) * (row_weights @ squares) / variance
    return slopes, np.sqrt(np.maximum(usual, (pulls / variance) ** 2 @ squares))


def _contribution(volatility: Figure, share: float, error: float) -> Figure:
    """A share of the volatility, whose error is independent of the volatility's."""
    mean, sd, low, median, high = volatility
    own = error * median
    down, up = (median - low, high - median) if share >= 0 else (high - median, median - low)
    return Figure(
        share * mean,
        math.hypot(share * sd, own),
        share * median - math.hypot(share * down, Z_95 * own),
        share * median,
        share * median + math.hypot(share * up, Z_95 * own),
    )


def _riskless(question: Question, exposure: Exposure) -> Filtered:
    """A portfolio whose return never changes, such as cash."""
    means = question.horizon * exposure.means
    loss = 0.0 - float(question.weights @ (np.expm1(means) if question.is_log else means))
    measures = [
        Summary(name, value, 0.0, value, value, value)
        for name, value in zip(MEASURES, (0.0, loss, loss), strict=True)
    ]
    nothing = [Figure(0.0, 0.0, 0.0, 0.0, 0.0)] * len(question.weights)
    return Filtered(measures, nothing, float(question.weights @ means), exposure.law.df)
