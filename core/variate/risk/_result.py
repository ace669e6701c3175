"""What `portfolio` and `from_covariance` return."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.blas import single_threaded
from variate._support.wording import counted
from variate.diagnostics import Summary
from variate.errors import InputError
from variate.gibbs import Run
from variate.gibbs.parts import FullPrior, RowCounts, Schedule, summary_html
from variate.risk._backtest import Backtest, Record, past_periods, rolled_forward, verdict
from variate.risk._market import Market
from variate.risk._normal import NormalDraws
from variate.risk._question import FILTERED, MEASURES, Question, estimate


@dataclass(frozen=True, eq=False, repr=False)
class Risk:
    """A portfolio's risk. It is plain data, so it can be pickled.

    The variables are `volatility`, `VaR` and `ES`, then `weight[asset]` of the minimum-variance
    portfolio, then `contribution[asset]` to the given portfolio's volatility. `figure("VaR")` gives
    one variable's row of the summary, and in the normal model `risk["VaR"]` gives its draws. What
    only data can tell is None in a result of `from_covariance`.

    Attributes
    ----------
    model : str
        "filtered" or "normal".
    columns : tuple of str
        The assets.
    weights : ndarray
        The given portfolio.
    level, horizon : float
        As given.
    summary : list of Summary
        The estimate, sd and quantiles of each variable, or of those that `variables` chose.
    full_summary : list of Summary
        Those of every variable.
    mean_return : float
        Of the given portfolio, over the horizon.
    left_out : tuple of str
        The assets that get no minimum-variance weight: those whose returns are constant or too
        few, and those not held whose prices look wrong.
    average_volatility : float
        The volatility over the horizon, if it stood at the average of all the rows.
    heavy_tail_interval : (float, float)
        A 95% interval for the volatility that allows for heavy tails.
    rows : named tuple
        How many rows were `complete`, `incomplete` but used, and `empty`, in the held assets.
    asset_rows : ndarray
        How many returns each asset has.
    effective_rows : float
        How many complete rows would tell as much about this portfolio.
    notes : tuple of str
        What was left out of the table, or changed.
    prior : named tuple
        The caller's prior with its defaults filled in, or None.

    Examples
    --------
    >>> from variate import risk
    >>> returns = [[0.01, 0.02], [-0.02, 0.01], [0.03, -0.01], [0, 0]]
    >>> result = risk.portfolio(returns, model="normal", seed=1)
    >>> round(result.figure("volatility").q50, 4), result.contributions.shape
    (0.01, (2,))
    >>> result["VaR"].shape
    (4, 2000)
    """

    model: str
    columns: tuple[str, ...]
    weights: Array
    level: float
    horizon: float
    summary: list[Summary]
    full_summary: list[Summary]
    mean_return: float
    # The volatility of the minimum-variance portfolio, or the market in which to measure it.
    least_risk: float | Market = field(repr=False)
    left_out: tuple[str, ...] = ()
    average_volatility: float | None = None
    heavy_tail_interval: tuple[float, float] | None = None
    rows: RowCounts | None = None
    asset_rows: Indices | None = None
    effective_rows: float | None = None
    notes: tuple[str, ...] = ()
    prior: FullPrior | None = None
    question: Question | None = field(default=None, repr=False)
    source: NormalDraws | None = field(default=None, repr=False)
    threads: int | None = field(default=None, repr=False)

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
    def last_date(self) -> str | None:
        """The date of the last row, from which the horizon runs."""
        return self.question.dates[-1] if self.question and self.question.dates else None

    @cached_property
    def out_of_sample_volatility(self) -> float:
        """Of the minimum-variance portfolio over the horizon, on rows that did not choose it.

        It is an average over all the rows. For a known covariance it is exact.
        """
        if not isinstance(self.least_risk, Market):
            return self.least_risk
        return self.least_risk.out_of_sample_volatility(self.threads) * math.sqrt(self.horizon)

    @cached_property
    def record(self) -> Record | None:
        """Each past period's loss, and the VaR that the rows before it gave."""
        if self.question is None:
            return None
        with single_threaded():
            return rolled_forward(self.question, self.model)

    @cached_property
    def backtest(self) -> Backtest | None:
        """Whether the `record` has too many breaches of VaR, and whether they cluster."""
        return None if self.record is None else verdict(self.record, self.level)

    @cached_property
    def losses(self) -> Array | None:
        """Those of the `record`."""
        return None if self.question is None else past_periods(self.question).losses

    @property
    def direct(self) -> bool:
        """Whether the summary needed no chains, so that none has to converge."""
        return self.source is None or not isinstance(self.source.source, Run)

    @property
    def unconverged(self) -> list[Summary]:
        """The variables on which the chains disagree. Only a prior calls for chains."""
        return [] if self.direct else self.run.unconverged

    @cached_property
    def run(self) -> Run:
        """Joint draws of the normal model's variables, which are made when first asked for."""
        if self.model == FILTERED:
            raise InputError('only the normal model has draws; add `model="normal"`')
        if self.source is None:
            raise InputError("a known covariance leaves nothing to draw")
        return self.source.run()

    @property
    def schedule(self) -> Schedule | None:
        """The number of chains and draws of `run`, and their seed."""
        return None if self.source is None else self.source.schedule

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
        assets = counted(len(self.columns), "asset")
        return f"<Risk of {assets} at {self.level:g}: {', '.join(figures)}>"

    def _repr_html_(self) -> str:
        return summary_html(self.summary, f"Risk at {self.level:g}, from the {self.model} model")
