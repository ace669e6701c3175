"""The risk of a portfolio under a normal law that is taken as known."""

import math
from collections.abc import Sequence

import numpy as np

from variate._support.arguments import positive
from variate._support.labels import NamedArrayLike
from variate.diagnostics import QUANTILES, Summary
from variate.gibbs.parts import as_vector
from variate.risk._inputs import as_weights
from variate.risk._laws import loss_multiples
from variate.risk._market import least_variance
from variate.risk._question import MOMENTS, NORMAL, check_level, chooser, risk_variables
from variate.risk._result import Risk
from variate.scale import ScaleLike, as_real_scale
from variate.tables import axis_labels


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
    check_level(level)
    positive("`horizon`", horizon)
    scale = as_real_scale(cov, name="cov", allow_singular=True)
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
    summary = [
        Summary(name, value, 0.0, value, value, value, 0.0, exact=(*MOMENTS, *QUANTILES))
        for name, value in zip(risk_variables(assets), figures.tolist(), strict=True)
    ]
    return Risk(
        model=NORMAL,
        columns=assets,
        weights=held,
        level=level,
        horizon=horizon,
        summary=chooser(assets, variables)(summary),
        full_summary=summary,
        mean_return=mean_return,
        least_risk=math.hypot(*least @ factor),
    )
