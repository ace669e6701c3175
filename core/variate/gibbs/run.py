"""A finished run: its draws, their summary, and whether the chains agree."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.diagnostics import Summary, summarize
from variate.gibbs.chains import Chain, Schedule, run_chains

RHAT_FLOOR = 1.1
SOUND_AUTOCORRELATION_TIME = 10  # That of a bivariate normal with correlation 0.9.
FALSE_ALARM = 1e-3

Known = Mapping[str, float]  # Fields of a Summary, from a closed form.


class Model(NamedTuple):
    """What is sampled."""

    variables: Sequence[str]
    chain: Chain
    direct: bool = False  # The draws are independent, and need no convergence.
    known: Callable[[], Mapping[str, Known]] = dict
    # Where `variables` hold one triangle of a matrix: every entry, and the variable that equals
    # it, or None for the 1 on a correlation matrix's diagonal.
    entries: Mapping[str, str | None] | None = None


class Run:
    """`draws` has shape (chains, n, variables), and `run["x[1]"]` gives one variable's."""

    def __init__(self, model: Model, schedule: Schedule) -> None:
        self.variables = tuple(model.variables)
        self.entries = model.entries or {name: name for name in self.variables}
        self.direct = model.direct
        self.schedule = schedule
        self.seed = schedule.seed
        self._known = model.known
        self.draws, self.warm_up = run_chains(model.chain, len(self.variables), schedule)

    def __getitem__(self, name: str) -> Array:
        variable = self.entries[name]
        if variable is None:
            return np.ones(self.draws.shape[:2])
        return self.draws[:, :, self.variables.index(variable)]

    @cached_property
    def summary(self) -> list[Summary]:
        """A row for each variable, with exact figures wherever a closed form gives them."""
        known = self._known()
        rows = summarize(self.draws, self.variables, threads=self.schedule.threads)
        return [_with_known(row, known.get(row.variable, {})) for row in rows]

    @cached_property
    def rhat_limit(self) -> float:
        """The R-hat that a sound run of this size does not reach by chance.

        With m half chains of h draws and autocorrelation time τ, h (R-hat² - 1) + 1 is about
        τ χ²(m - 1) / (m - 1). Each variable has two R-hats, which share the false alarms.
        """
        from variate import ncx2

        df = 2 * self.schedule.chains - 1
        chance = ncx2.isf(FALSE_ALARM / (2 * len(self.variables)), df, 0.0) / df
        excess = SOUND_AUTOCORRELATION_TIME * chance / max(self.schedule.n // 2, 1)
        return max(RHAT_FLOOR, math.sqrt(1 + excess))

    @property
    def unconverged(self) -> list[Summary]:
        """The variables whose R-hat shows that the chains disagree, worst first."""
        suspects = [] if self.direct else [row for row in self.summary if row.rhat > RHAT_FLOOR]
        failed = [row for row in suspects if row.rhat > self.rhat_limit]
        return sorted(failed, key=lambda row: -row.rhat)


def _with_known(row: Summary, known: Known) -> Summary:
    if not known:
        return row
    fields = {**row._asdict(), **known, "exact": tuple(known)}
    if "mean" in known and math.isfinite(fields["mean"]):
        fields["mcse_mean"] = 0.0
    elif not math.isfinite(fields["sd"]):
        fields["mcse_mean"] = math.nan
    return Summary(**fields)
