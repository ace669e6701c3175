"""The risk of a portfolio, from a table of returns or from a known covariance."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Unpack

import numpy as np

from variate._support import triangular
from variate._support.arguments import whole_number
from variate._support.arrays import Array, ArrayLike, Indices
from variate._support.blas import single_threaded
from variate._support.labels import NamedArrayLike
from variate._support.tables import Columns, DataError, as_columns, axis_labels, check_sizes
from variate.diagnostics import QUANTILES, Summary
from variate.errors import InputError
from variate.gibbs import Prior, Run, Sampling
from variate.gibbs._inputs import as_vector
from variate.gibbs._linear.data import RegressionData, RowCounts
from variate.gibbs._linear.fit import LinearFit
from variate.gibbs._running import run_model
from variate.gibbs._schedule import make_schedule
from variate.gibbs._selection import select
from variate.inference._covariance.estimate import check_counts, check_width
from variate.risk._backtest import backtest, known_losses
from variate.risk._inputs import as_weights
from variate.risk._laws import Mask, ReturnLaw, Slopes, loss_multiples
from variate.risk._market import Exposure, Market, kurtosis, least_variance, market_of, varying
from variate.risk._models import MEASURES, MOMENTS, ClosedRiskModel, SweptRiskModel, risk_quantities
from variate.risk._result import Risk, estimate
from variate.scale import ScaleLike, as_scale

# An asset with fewer returns, and fewer than half as many as the longest, gets no minimum-variance
# weight. On simulated markets, weighting one with 5 returns added 16% to the volatility.
FEWEST_RETURNS = 20
FEWEST_ROWS = 3
SHARE_OF_EACH_FIT = 0.25  # Of the work, for the progress bar. Cross-validation takes the rest.


def portfolio(
    returns: ArrayLike,
    weights: "NamedArrayLike | None" = None,
    *,
    level: float = 0.99,
    horizon: int = 1,
    labels: Sequence[str] | None = None,
    prior: Prior | None = None,
    **sampling: Unpack[Sampling],
) -> Risk:
    """Estimate a portfolio's volatility, VaR and expected shortfall from its assets' returns.

    Parameters
    ----------
    returns : array_like
        A column for each asset and a row for each period, oldest first. There may be more assets
        than rows, and NaN, a masked value or pandas' NA marks a gap.
    weights : array_like, Series or mapping, optional
        Fractions of the portfolio, or amounts of money, which give the risk in money. Labelled
        weights are matched by name, and an asset that is not named is not held. By default every
        asset has the same fraction. `positions` turns numbers of shares into money.
    level : float
        The probability that the loss stays below VaR.
    horizon : int
        The number of periods, whose returns are taken to be independent.
    labels : sequence of str, optional
        The assets' names. By default those of a data frame.
    prior : gibbs.Prior, optional
        None is needed. With one, the given portfolio's figures come from the posterior that
        `gibbs.covariance` has under it.
    **sampling
        The keywords of `gibbs.Sampling`, for the result's draws.

    Returns
    -------
    Risk

    Examples
    --------
    >>> returns = {"gold": [0.02, -0.01, 0.03, -0.02], "bond": [0.001, 0.002, -0.001, 0.0]}
    >>> portfolio(returns, {"bond": 9000, "gold": 1000}, level=0.95)
    <Risk of 2 assets at 0.95: volatility=26.93, VaR=34.79, ES=46.05>
    """
    _check_level(level)
    horizon = whole_number("`horizon`", horizon, 1, 10**9)
    values, assets = table = as_columns("returns", returns, labels)
    check_width(len(assets))
    check_sizes(assets, values)
    _refuse_covariance(values)
    held = as_weights(weights, assets)
    seen = ~np.isnan(values)
    counts = np.count_nonzero(seen, axis=0)
    check_counts(np.where(held != 0, counts, 2), assets)
    candidates = _candidates(values, counts)

    fit = _fit_prior(table, prior)
    is_swept = fit is not None and not fit.direct
    schedule = make_schedule(sampling, len(MEASURES) + 2 * len(assets), not is_swept)
    choose = _chooser(assets, sampling.get("variables"))
    # Sweeps take far longer than the rest, so then the progress is theirs alone.
    progress = (None if is_swept else sampling.get("progress")) or (lambda share: None)
    losses = known_losses(values, held, horizon)
    with single_threaded():
        chosen = values if candidates.all() else values[:, candidates]
        market = market_of(chosen, lambda share: progress(SHARE_OF_EACH_FIT * share))
        least = market.minimum_variance().among(candidates)
        if fit is None:
            exposure = _exposure(values, held, market, candidates)
        else:
            exposure = _posterior_exposure(fit, held, kurtosis(known_losses(values, held, 1)))
        progress(SHARE_OF_EACH_FIT)
        rest = 1 - 2 * SHARE_OF_EACH_FIT
        least_volatility = market.out_of_sample_volatility(
            schedule.threads, lambda share: progress(rest * share)
        )

    law = exposure.law.over(horizon)
    source: Run | ClosedRiskModel
    if fit is None or fit.direct:
        source = ClosedRiskModel(assets, held, level, least, exposure._replace(law=law))
        summary = source.summary(schedule.chains * schedule.n)
    else:
        model = SweptRiskModel(assets, held, level, least, fit, horizon)
        source = run_model(model, {**sampling, "seed": schedule.seed})
        summary = source.full_summary
        law = model.matching_law(summary)

    return Risk(
        columns=assets,
        weights=held,
        level=level,
        horizon=horizon,
        summary=choose(summary),
        full_summary=summary,
        mean_return=law.mean,
        out_of_sample_volatility=least_volatility * math.sqrt(horizon),
        left_out=tuple(assets[j] for j in np.flatnonzero(~candidates)),
        heavy_tail_interval=law.heavy_tail_interval(exposure.kurtosis),
        backtest=backtest(losses, estimate(summary[MEASURES.index("VaR")]), level),
        losses=losses,
        rows=_row_counts(seen),
        asset_rows=counts,
        effective_rows=float(law.df),
        prior=None if fit is None else fit.prior,
        schedule=schedule,
        source=source,
    )


def from_covariance(
    cov: ScaleLike,
    weights: "NamedArrayLike | None" = None,
    *,
    mean: NamedArrayLike = 0.0,
    level: float = 0.99,
    horizon: float = 1,
    variables: str | Sequence[str] | None = None,
) -> Risk:
    """Compute a portfolio's risk under a covariance that is taken as known, such as a stressed one.

    Parameters
    ----------
    cov : array_like
        The covariance of one period's returns. If it is singular, the minimum-variance weights are
        not defined, and are NaN.
    weights, level
        As for `portfolio`.
    mean : array_like, Series or mapping
        The assets' mean returns. One number stands for them all.
    horizon : float
        The number of periods, which may be a fraction: 1/252 turns a year into a trading day.
    variables : str or sequence of str, optional
        The variables that `summary` shows, by name or pattern.

    Returns
    -------
    Risk
        Nothing is estimated, so every sd is 0.

    Examples
    --------
    >>> result = from_covariance([[0.04, 0.0], [0.0, 0.01]], [0.5, 0.5], level=0.95)
    >>> result
    <Risk of 2 assets at 0.95: volatility=0.1118, VaR=0.1839, ES=0.2306>
    >>> result.minimum_variance
    array([0.2, 0.8])
    """
    _check_level(level)
    if not (hasattr(horizon, "__float__") and 0 < horizon < math.inf):
        raise InputError(f"`horizon` must be a positive number of periods, not {horizon}")
    scale = as_scale(cov, name="cov", allow_singular=True)
    assets = axis_labels(scale.labels, scale.dim)
    held = as_weights(weights, assets)
    mean_return = horizon * float(as_vector("`mean`", mean, assets, to="`cov`") @ held)
    factor = math.sqrt(horizon) * scale.factor
    shocks = held @ factor
    volatility = math.hypot(*shocks)
    least = (
        least_variance(scale.matrix) if scale.rank == scale.dim else np.full(scale.dim, math.nan)
    )
    contributions = held * (factor @ (shocks / (volatility or 1))) + 0.0  # Never -0.
    figures = np.hstack(
        [volatility, volatility * loss_multiples(level) - mean_return, least, contributions]
    )
    names = [name for quantity in risk_quantities(assets) for name in quantity.variables()]
    summary = [
        Summary(name, value, 0.0, value, value, value, 0.0, exact=(*MOMENTS, *QUANTILES))
        for name, value in zip(names, figures.tolist(), strict=True)
    ]
    chosen = _chooser(assets, variables)(summary)
    return Risk(
        assets, held, level, horizon, chosen, summary, mean_return, math.hypot(*least @ factor)
    )


def _check_level(level: float) -> None:
    if not (hasattr(level, "__float__") and 0.5 <= level < 1):
        raise InputError(f"`level` must be from 0.5 to below 1, such as 0.99, not {level}")


def _refuse_covariance(returns: Array) -> None:
    is_square = len(returns) == returns.shape[1] > 1
    if is_square and (returns.diagonal() > 0).all() and np.allclose(returns, returns.T, atol=0):
        raise DataError("this is a symmetric matrix, and not a table of returns; give it as `cov`")


def _chooser(assets: Sequence[str], patterns: Any) -> Callable[[list[Summary]], list[Summary]]:
    """A function that keeps the rows that `patterns` name. Bad patterns are refused at once."""
    if patterns is None:
        return list
    places = select(risk_quantities(assets), patterns)
    return lambda summary: [summary[place] for place in places]


def _candidates(returns: Array, counts: Indices) -> Mask:
    """The assets that can have a weight in the minimum-variance portfolio."""
    candidates = varying(returns) & (counts >= min(FEWEST_RETURNS, counts.max() / 2))
    if not candidates.any():
        raise DataError("no asset has returns that vary, so there is no risk to estimate")
    if counts.max() < FEWEST_ROWS and candidates.sum() > 1:
        raise DataError("too few rows: with two, any pair of assets seems perfectly correlated")
    return candidates


def _row_counts(seen: Mask) -> RowCounts:
    complete, empty = int(seen.all(axis=1).sum()), int((~seen.any(axis=1)).sum())
    return RowCounts(complete, len(seen) - complete - empty, empty, lacking_predictors=0)


def _exposure(returns: Array, weights: Array, market: Market, in_market: Mask) -> Exposure:
    """Assets that are not held still tell what happened in the gaps of those that are."""
    needed = in_market | (weights != 0)
    if (needed != in_market).any():
        market = market_of(returns[:, needed])
    exposure = market.exposure(weights[needed])
    return exposure._replace(betas=exposure.betas.among(needed))


def _fit_prior(table: Columns, prior: Prior | None) -> LinearFit | None:
    """None for the default prior, whose figures need no p x p posterior."""
    prior = prior or Prior()
    if prior.kind in (None, "flat") and all(part is None for part in prior._replace(kind=None)):
        return None
    return LinearFit(RegressionData(table, None, intercept=True), prior)


def _posterior_exposure(fit: LinearFit, weights: Array, kurtosis: float) -> Exposure:
    """Under an inverse Wishart, the slopes are independent of the portfolio's own variance."""
    df, spread, mean, root = fit.form.project(weights)
    law = ReturnLaw(df, spread.item(), mean.item(), abs(root.item()))
    scatter = triangular.gram(fit.form.factor)
    betas = Slopes.of(scatter, weights, np.full(len(weights), df + 1), df + 1)
    return Exposure(law, betas, kurtosis, fit.direct)
