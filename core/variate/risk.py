"""A portfolio's risk under a normal model with unknown mean and covariance, beside its history.

Figures are for one period of the returns, in their units. VaR and ES count a loss as positive.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Unpack

import numpy as np

from variate import ncbeta, nct
from variate._kernels.special.gamma import log_rising_excess
from variate._kernels.special.normal_quantile import normal_quantile
from variate._random import variates
from variate._support import triangular
from variate._support.arrays import Array, ArrayLike
from variate._support.tables import DataError, as_columns
from variate.diagnostics import QUANTILES
from variate.diagnostics.ranking import quantile
from variate.errors import InputError
from variate.gibbs._inputs import as_numbers, as_vector
from variate.gibbs._linear import marginals
from variate.gibbs._linear.closed_form import ClosedForm
from variate.gibbs._linear.data import RegressionData
from variate.gibbs._linear.fit import LinearFit
from variate.gibbs._linear.prior import Prior
from variate.gibbs._running import Sampling, run_model
from variate.gibbs.models.base import Known, Model, Quantity
from variate.gibbs.models.linear import Posterior, about_fit

MEASURES = "volatility", "VaR", "ES"


class Backtest(NamedTuple):
    """The normal model's VaR against the periods in which the portfolio's return is known."""

    periods: int
    historical_var: float
    historical_es: float
    breaches: int  # Losses above the model's VaR: its posterior mean, or without one its median.
    expected_breaches: float
    p_value: float  # The chance of at least so many breaches, were the model right.


@dataclass(frozen=True, eq=False)
class Risk(Posterior):
    """The variables are `volatility`, `VaR`, `ES` and each asset's minimum-variance `weight`."""

    weights: Array
    level: float
    losses: Array

    @cached_property
    def backtest(self) -> Backtest:
        losses = np.sort(self.losses[~np.isnan(self.losses)])
        if len(losses) == 0:
            return Backtest(0, math.nan, math.nan, 0, 0.0, math.nan)
        var = self.full_summary[MEASURES.index("VaR")]
        breaches = int((losses > (var.mean if math.isfinite(var.mean) else var.q50)).sum())
        historical = quantile(losses, self.level)
        shortfall = float(losses[losses >= historical].mean())
        periods, rate = len(losses), 1 - self.level
        chance = ncbeta.cdf(rate, breaches, periods - breaches + 1, 0.0) if breaches else 1.0
        return Backtest(periods, historical, shortfall, breaches, periods * rate, chance)


class _RiskModel(Model):
    def __init__(self, fit: LinearFit, weights: Array, level: float) -> None:
        self.weights, self.direct = weights, fit.direct
        self._fit = fit
        z = normal_quantile(level)
        # VaR and ES are these multiples of the volatility, less the mean return.
        self._multiples = z, math.exp(-z * z / 2) / math.sqrt(2 * math.pi) / (1 - level)
        self._minimum = _minimum_variance(fit.data)
        assets = fit.data.responses if self._minimum else ()
        self.quantities = [*map(Quantity, MEASURES), Quantity("weight", {"asset": assets})]

    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        if self._fit.direct:
            # The portfolio's own posterior has one dimension, however many assets there are.
            weights = np.ones(1)
            blocks = self._fit.form.project(self.weights).blocks(rng, len(self.weights))
        else:
            weights, blocks = self.weights, self._fit.blocks(rng, number)
        for means, factors in blocks:
            volatility = np.linalg.norm(weights @ factors, axis=1)
            losses = np.outer(volatility, self._multiples) - (weights @ means)
            minimum = [self._minimum.draw(rng, len(means))] if self._minimum else []
            yield np.column_stack([volatility, losses, *minimum])

    def known(self) -> dict[str, Known]:
        if self._fit.direct:
            known = _measures(self._fit.form.project(self.weights), self._multiples)
        else:
            df = self._fit.tail_df[self.weights != 0].min()
            known = [marginals.absent_moments(df, positive=m == "volatility") for m in MEASURES]
        if self._minimum:
            scales = np.linalg.norm(self._minimum.root, axis=1)
            known += marginals.student(self._minimum.df, self._minimum.weights, scales)
        return dict(zip(self.variables, known, strict=True))


def portfolio(
    returns: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    level: float = 0.99,
    labels: Sequence[str] | None = None,
    prior: Prior | None = None,
    **sampling: Unpack[Sampling],
) -> Risk:
    """The risk of holding the columns of `returns` in these `weights`, by default equal.

    The weights are used as given, so positions in money give the risk in money.
    """
    if not 0.5 <= level < 1:
        raise InputError(f"level must be from 0.5 to below 1, such as 0.99, not {level:g}")
    columns = as_columns("returns", returns, labels)
    assets = len(columns.labels)
    held = np.full(assets, 1 / assets) if weights is None else as_numbers("weights", weights)
    if held.size != assets:
        raise InputError(f"there are {held.size} weights for {assets} assets; give one for each")
    if not 1e-30 < np.abs(held).max() < 1e30:
        raise InputError(f"the largest weight is {np.abs(held).max():g}; it must be 1e-30 to 1e30")
    fit = LinearFit(RegressionData(columns, None, intercept=True), prior or Prior())
    held = as_vector("weights", held, columns.labels)
    losses = -(columns.values[:, held != 0] @ held[held != 0])
    run = run_model(_RiskModel(fit, held, level), sampling)
    return Risk(**vars(run), **about_fit(fit), weights=held, level=level, losses=losses)


def log_returns(prices: ArrayLike, labels: Sequence[str] | None = None) -> Array:
    """From rows of prices, oldest first.

    A row with no price at all is a holiday, and is passed over. Any other missing price leaves
    the returns on both sides of it missing.
    """
    values, names = as_columns("prices", prices, labels)
    for row, column in np.argwhere(values <= 0)[:1].tolist():
        raise DataError(
            f"the price of {names[column]} is {values[row, column]:g}, but prices must be "
            "positive; if these are returns, leave out --prices",
            row,
        )
    values = values[~np.isnan(values).all(axis=1)]
    if len(values) < 2:
        raise DataError("too few rows: a return needs two prices")
    return np.diff(np.log(values), axis=0)


class _MinimumVariance(NamedTuple):
    """The weights are `weights` + `root` t, for a standard multivariate t with this df."""

    df: int
    weights: Array
    root: Array

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        normals = variates.normals(rng, np.empty((count, len(self.weights))))
        spreads = np.sqrt(self.df / variates.chi_squares(rng, self.df, np.empty((count, 1))))
        return np.asarray(self.weights + spreads * (normals @ self.root.T))


def _minimum_variance(data: RegressionData) -> _MinimumVariance | None:
    """The exact sampling law of the estimated weights, turned into a law for the true ones.

    They are the slopes in a regression of one asset's return on its differences from the others,
    so each has a t interval with n - p degrees of freedom. That uses the complete rows and no
    prior. With too few of them there is no answer.
    """
    try:
        inverse = triangular.invert_lower(data.residual_factor())
    except DataError:
        return None
    direction = inverse.sum(axis=1)
    volatility = 1 / np.linalg.norm(direction)
    direction *= volatility
    along = inverse.T @ direction
    df = data.rows.complete - data.p
    root = (inverse.T - np.outer(along, direction)) * volatility / math.sqrt(df)
    return _MinimumVariance(df, along / along.sum(), root * (data.p > 1))


def _measures(form: ClosedForm, multiples: tuple[float, float]) -> list[Known]:
    """σ is spread / χ(df), and the mean is normal about it, so c σ - mean is a noncentral t."""
    df, spread, mean, root = form.df, form.factor.item(), form.mean.item(), abs(form.root.item())
    first, variance = _inverse_chi_moments(df)
    quantiles = marginals.inverse_chi_square_quantiles(df)
    known: list[Known] = [
        {"mean": spread * first, "sd": spread * math.sqrt(variance)}
        | {field: spread * math.sqrt(value) for field, value in quantiles.items()}
        | dict(marginals.absent_moments(df, positive=True))
    ]
    for multiple in multiples:
        sd = spread * math.sqrt(multiple**2 * variance + root**2 * (variance + first**2))
        step = spread * root / math.sqrt(df)
        known.append(
            {"mean": multiple * spread * first - mean, "sd": sd}
            | {f: step * nct.ppf(p, df, multiple / root) - mean for f, p in QUANTILES.items()}
            | dict(marginals.absent_moments(df))
        )
    return known


def _inverse_chi_moments(df: float) -> tuple[float, float]:
    """The mean and variance of 1 / χ(df), or NaN. Differences of log gammas would lose digits."""
    if df <= 1:
        return math.nan, math.nan
    excess = log_rising_excess((df - 1) / 2, 0.5)
    mean = math.exp(-excess) / math.sqrt(df)
    return mean, mean**2 * math.expm1(math.log1p(2 / (df - 2)) + 2 * excess) if df > 2 else math.nan
