"""The risk of a portfolio, from a table of its assets' returns or prices."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np

from variate._support.arguments import choice, whole_number
from variate._support.arrays import Array, Indices
from variate._support.blas import single_threaded
from variate._support.labels import NamedArrayLike
from variate.diagnostics import Summary
from variate.errors import InputError
from variate.gibbs import Prior, SamplingAndChoices
from variate.gibbs.parts import (
    FullPrior,
    LinearFit,
    RegressionData,
    RowCounts,
    as_prior,
    make_schedule,
    marginals,
    split_keywords,
)
from variate.inference.estimators import check_counts, check_width
from variate.risk._filter import Figure
from variate.risk._filtered import Filtered, filtered_risk
from variate.risk._inputs import read_positions
from variate.risk._laws import Mask, Slopes
from variate.risk._market import Exposure, Market, market_of, varying, with_cash_filled
from variate.risk._normal import NormalDraws, normal_risk
from variate.risk._question import (
    FILTERED,
    MEASURES,
    MODELS,
    NORMAL,
    Question,
    check_level,
    chooser,
    risk_variables,
)
from variate.risk._result import Risk
from variate.tables import Columns, DataError, History, check_sizes

# An asset with fewer returns, and fewer than half as many as the longest, gets no minimum-variance
# weight. On simulated markets, weighting one with 5 returns added 16% to the volatility.
FEWEST_RETURNS = 20
FEWEST_ROWS = 3


def portfolio(
    returns: Any,
    weights: "NamedArrayLike | None" = None,
    *,
    holdings: "NamedArrayLike | None" = None,
    level: float = 0.99,
    horizon: int = 1,
    model: str | None = None,
    log: bool = False,
    labels: Sequence[str] | None = None,
    prior: Prior | FullPrior | None = None,
    **keywords: Unpack[SamplingAndChoices],
) -> Risk:
    """Estimate a portfolio's volatility, VaR and expected shortfall from its assets' history.

    Parameters
    ----------
    returns : array_like, data frame or mapping of columns
        A column for each asset and a row for each period. With `prices=True` it holds prices. Rows
        without dates go oldest first. There may be gaps, and more assets than rows.
    weights : array_like, Series or mapping, optional
        Fractions of the portfolio, or amounts of money, which give the risk in money. Labelled
        weights are matched by name, and an asset that is not named is not held. By default every
        asset has the same fraction.
    holdings : array_like, Series or mapping, optional
        Numbers of shares, in place of `weights`. The table then holds prices.
    level : float
        The probability that the loss stays below VaR.
    horizon : int
        The number of periods ahead.
    model : {"filtered", "normal"}, optional
        The default, filtered, takes today's volatility and the tails of the portfolio's own shocks.
        The normal model takes the rows as independent draws of one normal law. A prior implies it.
    log : bool
        Whether the table holds log returns. VaR and ES are then of the positions' value, as they
        are with prices. Otherwise a loss is the weighted sum of the table's numbers.
    labels : sequence of str, optional
        The assets' names, in place of the table's own.
    prior : gibbs.Prior, optional
        None is needed. With one, the given portfolio's figures come from the posterior that
        `gibbs.covariance` has under it.
    **keywords
        Those of `variate.tables.Choices`, such as `prices`, and of `gibbs.Sampling`, which choose
        the summary's `variables` and the normal model's draws.

    Returns
    -------
    Risk

    Examples
    --------
    >>> returns = {"gold": [0.02, -0.01, 0.03, -0.02], "bond": [0.001, 0.002, -0.001, 0.0]}
    >>> portfolio(returns, {"bond": 9000, "gold": 1000}, level=0.95, model="normal")
    <Risk of 2 assets at 0.95: volatility=26.93, VaR=34.79, ES=46.05>
    """
    check_level(level)
    horizon = whole_number("`horizon`", horizon, 1, 10**9)
    prior = as_prior(prior)
    model = _model(model, prior)
    sampling, choices = split_keywords(keywords)
    history, held = read_positions(returns, weights, holdings, labels, choices)
    values, assets, is_held = history.values, history.labels, held != 0
    check_width(len(assets))
    check_sizes(assets, values)
    counts = np.count_nonzero(~np.isnan(values), axis=0)
    check_counts(np.where(is_held, counts, 2), assets)
    candidates = _candidates(history, counts)
    question, rows = _question(history, held, level, horizon, log)

    fit = _fit_prior(Columns(values, assets), prior)
    is_swept = fit is not None and not fit.direct
    schedule = make_schedule(sampling, len(MEASURES) + 2 * len(assets), not is_swept)
    choose = chooser(assets, sampling.get("variables"))
    with single_threaded():
        market = market_of(values if candidates.all() else values[:, candidates])
        least = market.minimum_variance().among(candidates)
        exposure = _exposure(question, market, is_shared=bool((candidates == is_held).all()))
        if model == FILTERED:
            answer = _filtered_answer(filtered_risk(question, exposure), assets, is_held, least)
        else:
            summary, law, draws = normal_risk(
                question, assets, held, exposure, least, fit, schedule, sampling
            )
            interval = law.heavy_tail_interval(exposure.kurtosis)
            answer = _Answer(summary, law.mean, float(law.df), interval, draws)
    if (progress := sampling.get("progress")) and not is_swept:
        progress(1.0)

    return Risk(
        model=model,
        columns=assets,
        weights=held,
        level=level,
        horizon=horizon,
        summary=choose(answer.full_summary),
        least_risk=market,
        left_out=tuple(assets[j] for j in np.flatnonzero(~candidates)),
        average_volatility=exposure.law.over(horizon).typical_volatility,
        rows=rows,
        asset_rows=counts,
        notes=history.notes,
        prior=None if fit is None else fit.prior,
        question=question,
        threads=schedule.threads,
        **answer._asdict(),
    )


class _Answer(NamedTuple):
    """The fields of a `Risk` that depend on the model."""

    full_summary: list[Summary]
    mean_return: float
    effective_rows: float
    heavy_tail_interval: tuple[float, float]
    source: NormalDraws | None = None


def _model(model: str | None, prior: Prior) -> str:
    has_prior = any(part is not None for part in prior)
    if model is None:
        return NORMAL if has_prior else FILTERED
    if choice("`model`", model, MODELS) == FILTERED and has_prior:
        raise InputError('a prior goes with `model="normal"`; the filtered model takes none')
    return model


def _question(
    history: History, weights: Array, level: float, horizon: int, log: bool
) -> tuple[Question, RowCounts]:
    """An asset that is not held has no part in it, and so cannot change the answer."""
    is_held = weights != 0
    returns = history.values if is_held.all() else history.values[:, is_held]
    is_used = ~np.isnan(returns).all(axis=1)
    returns, dates = with_cash_filled(returns[is_used]), history.dates
    if dates is not None and not is_used.all():
        dates = [dates[row] for row in np.flatnonzero(is_used).tolist()]
    incomplete = int(np.isnan(returns).any(axis=1).sum())
    rows = RowCounts(len(returns) - incomplete, incomplete, int((~is_used).sum()), 0)
    is_log = log or history.from_prices
    return Question(returns, weights[is_held], level, horizon, is_log, dates), rows


def _candidates(history: History, counts: Indices) -> Mask:
    """The assets that can have a weight in the minimum-variance portfolio."""
    candidates = varying(history.values) & (counts >= min(FEWEST_RETURNS, counts.max() / 2))
    candidates &= [asset not in history.doubtful for asset in history.labels]
    if not candidates.any():
        raise DataError("no asset has returns that vary, so there is no risk to estimate")
    if counts.max() < FEWEST_ROWS and candidates.sum() > 1:
        raise DataError("too few rows: with two, any pair of assets seems perfectly correlated")
    return candidates


def _exposure(question: Question, market: Market, is_shared: bool) -> Exposure:
    """If `market` has just the assets that are held, its fit serves again."""
    return (market if is_shared else market_of(question.returns)).exposure(question.weights)


def _fit_prior(table: Columns, prior: Prior) -> LinearFit | None:
    """None for the default prior, whose figures need no p x p posterior."""
    if prior.kind in (None, "flat") and all(part is None for part in prior._replace(kind=None)):
        return None
    return LinearFit(RegressionData(table, None, intercept=True), prior)


def _filtered_answer(
    filtered: Filtered, assets: Sequence[str], is_held: Mask, least: Slopes
) -> _Answer:
    weights = marginals.student(least.df, least.centre, least.scales)
    parts = np.zeros((len(assets), len(filtered.contributions[0])))
    parts[is_held] = filtered.contributions
    names = iter(risk_variables(assets)[len(MEASURES) :])
    summary = [
        *filtered.measures,
        *(Summary(next(names), **figures) for figures in weights),  # type: ignore[arg-type]
        *(Summary(next(names), *Figure(*figures)) for figures in parts.tolist()),
    ]
    interval = summary[0].q2_5, summary[0].q97_5
    return _Answer(summary, filtered.mean_return, filtered.rows, interval)
