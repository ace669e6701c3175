"""What `portfolio` and `from_covariance` return."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from variate._support.arrays import Array, Indices
from variate.diagnostics import Summary
from variate.errors import InputError
from variate.gibbs import Run, Sampling
from variate.gibbs._linear.data import RowCounts
from variate.gibbs._linear.prior import FullPrior
from variate.gibbs._running import run_model
from variate.gibbs._schedule import Schedule
from variate.risk._backtest import Backtest
from variate.risk._models import MEASURES, ClosedRiskModel


@dataclass(frozen=True, eq=False, repr=False)
class Risk:
    """A portfolio's risk. It is plain data, so it can be pickled.

    The variables are `volatility`, `VaR` and `ES`, then `weight[asset]` of the minimum-variance
    portfolio, then `contribution[asset]` to the given portfolio's volatility. `figure("VaR")` gives
    one variable's row of the summary, and `risk["VaR"]` its draws. What only data can tell is None
    in a result of `from_covariance`.

    Attributes
    ----------
    columns : tuple of str
        The assets.
    weights : ndarray
        The given portfolio.
    level, horizon : float
        As given.
    summary : list of Summary
        The mean, sd and quantiles of each variable, or of those that `variables` chose.
    full_summary : list of Summary
        Those of every variable.
    mean_return : float
        Of the given portfolio, over the horizon.
    out_of_sample_volatility : float
        Of the minimum-variance portfolio over the horizon, on rows that did not choose its weights.
        For a known covariance it is exact.
    left_out : tuple of str
        The assets that get no minimum-variance weight, being constant or having too few returns.
    heavy_tail_interval : (float, float)
        A 95% interval for the volatility that allows for the kurtosis of the portfolio's returns.
    backtest : Backtest
        The model's VaR against history.
    losses : ndarray
        The losses on which the backtest rests, oldest first.
    rows : named tuple
        How many rows were `complete`, `incomplete` but used, and `empty`.
    asset_rows : ndarray
        How many returns each asset has.
    effective_rows : float
        How many complete rows would fix the volatility as well.
    prior : named tuple
        The caller's prior with its defaults filled in, or None.

    Examples
    --------
    >>> from variate import risk
    >>> result = risk.portfolio([[0.01, 0.02], [-0.02, 0.01], [0.03, -0.01], [0, 0]], seed=1)
    >>> round(result.figure("volatility").q50, 4), result.contributions.shape
    (0.01, (2,))
    >>> result["VaR"].shape
    (4, 2000)
    """

    columns: tuple[str, ...]
    weights: Array
    level: float
    horizon: float
    summary: list[Summary]
    full_summary: list[Summary]
    mean_return: float
    out_of_sample_volatility: float
    left_out: tuple[str, ...] = ()
    heavy_tail_interval: tuple[float, float] | None = None
    backtest: Backtest | None = None
    losses: Array | None = None
    rows: RowCounts | None = None
    asset_rows: Indices | None = None
    effective_rows: float | None = None
    prior: FullPrior | None = None
    schedule: Schedule | None = None
    # The draws if the summary needed them, or else the model that makes them on request.
    source: Run | ClosedRiskModel | None = None

    def figure(self, variable: str) -> Summary:
        """The row of the summary with this name."""
        return {row.variable: row for row in self.full_summary}[variable]

    @property
    def estimates(self) -> list[float]:
        """The volatility, VaR and ES: each one's mean, or if it has none, its median."""
        return [estimate(row) for row in self.full_summary[: len(MEASURES)]]

    @property
    def minimum_variance(self) -> Array:
        """The weights of the least risky portfolio, which sum to 1."""
        return np.array([row.q50 for row in self.full_summary[len(MEASURES) : -len(self.columns)]])

    @property
    def contributions(self) -> Array:
        """Each asset's part of the volatility. They sum to it."""
        return np.array([estimate(row) for row in self.full_summary[-len(self.columns) :]])

    @property
    def direct(self) -> bool:
        """Whether the summary comes from closed forms, so that no chain has to converge."""
        return not isinstance(self.source, Run)

    @property
    def unconverged(self) -> list[Summary]:
        """The variables on which the chains disagree. Only a prior calls for chains."""
        return [] if self.direct else self.run.unconverged

    @cached_property
    def run(self) -> Run:
        """Joint draws of the variables, which are made when first asked for."""
        if isinstance(self.source, Run):
            return self.source
        if self.source is None or self.schedule is None:
            raise InputError("a known covariance leaves nothing to draw")
        return run_model(self.source, Sampling(**self.schedule._asdict()))  # type: ignore[typeddict-item]

    @property
    def draws(self) -> Array:
        """With shape (chains, n, variables)."""
        return self.run.draws

    @property
    def variables(self) -> tuple[str, ...]:
        """The names along the last axis of `draws`."""
        return tuple(row.variable for row in self.full_summary)

    @property
    def seed(self) -> int | None:
        """That of the draws."""
        return self.schedule.seed if self.schedule else None

    def __getitem__(self, name: str) -> Array:
        return self.run[name]

    def __repr__(self) -> str:
        figures = map("{}={:.4g}".format, MEASURES, self.estimates)
        return f"<Risk of {len(self.columns)} assets at {self.level:g}: {', '.join(figures)}>"


def estimate(row: Summary) -> float:
    """The mean, or the median of a variable that has none."""
    return row.mean if math.isfinite(row.mean) else row.q50
