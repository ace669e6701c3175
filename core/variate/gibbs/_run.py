"""A finished run: its draws, their summary, and whether the chains agree."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.wording import counted, listed
from variate.diagnostics import MAX_RHAT, MIN_ESS, Summary, summarize
from variate.gibbs._display import summary_html, summary_text
from variate.gibbs._schedule import Schedule
from variate.gibbs._selection import entries_of
from variate.gibbs.models.base import ALWAYS_ONE, Known, Quantity

RHAT_FLOOR = 1.1
SOUND_AUTOCORRELATION_TIME = 10  # That of a bivariate normal with correlation 0.9.
FALSE_ALARM = 1e-3


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The draws of a sampler. It is plain data, so it can be pickled.

    `run["Sigma"]` gives the draws of a whole quantity, with shape (chains, n, p, p), and
    `run["Sigma[a,b]"]` those of one entry, with shape (chains, n).

    Attributes
    ----------
    draws : ndarray, shape (chains, n, variables)
        Of a symmetric matrix, only the upper triangle is here.
    variables : tuple of str
        The names along the last axis of `draws`.
    summary : list of Summary
        The mean, sd, quantiles and diagnostics of each variable.
    unconverged : list of Summary
        The variables on which the chains disagree.
    direct : bool
        Whether the draws are independent.
    seed : int
        Repeats the run.

    Examples
    --------
    >>> from variate import gibbs
    >>> run = gibbs.normal([[1, 0.5], [0.5, 1]], n=1000, seed=1)
    >>> run.variables, run["x"].shape, run["x[2]"].shape
    (('x[1]', 'x[2]'), (4, 1000, 2), (4, 1000))
    """

    draws: Array
    variables: tuple[str, ...]
    quantities: tuple[Quantity, ...]
    schedule: Schedule
    warm_up: Array  # Some sweeps of the burn-in, for a trace.
    direct: bool
    known: Mapping[str, Known]
    chosen: tuple[int, ...] | None  # The places of the `variables` asked for.

    @property
    def seed(self) -> int:
        return self.schedule.seed

    def keys(self) -> list[str]:
        """The names of the quantities. `dict(run)` holds the draws of each."""
        return [quantity.name for quantity in self.quantities]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise KeyError(f"{name} is not in this run, which has {listed(self.keys())}")
        return _take(self.draws, self._places[name])

    def __repr__(self) -> str:
        return summary_text(self.summary, self._title())

    def _repr_html_(self) -> str:
        return summary_html(self.summary, self._title())

    def _title(self) -> str:
        size = f"{counted(self.schedule.chains, 'chain')} of {counted(self.schedule.n, 'draw')}"
        return f"{size}, which have not converged" if self.unconverged else size

    @cached_property
    def summary(self) -> list[Summary]:
        """A row for each variable, or for each that the keyword `variables` chose.

        Wherever a closed form gives a figure, that stands in place of the estimate.
        """
        if self.chosen is None:
            return self.full_summary
        if self.direct and 2 * len(self.chosen) < len(self.variables):
            names = [self.variables[place] for place in self.chosen]
            return self._summarized(self.draws[:, :, self.chosen], names)
        return [self.full_summary[place] for place in self.chosen]

    @cached_property
    def full_summary(self) -> list[Summary]:
        """A row for every variable, whichever were chosen."""
        return self._summarized(self.draws, self.variables)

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
        rows = [] if self.direct else self.full_summary
        failed = [row for row in rows if row.rhat > RHAT_FLOOR and row.rhat > self.rhat_limit]
        return sorted(failed, key=lambda row: -row.rhat)

    @property
    def advice(self) -> str | None:
        """What is doubtful about the run and what to change, or None if nothing is."""
        if failed := self.unconverged:
            return (
                f"not converged: R-hat is {failed[0].rhat:.3g}, above the {self.rhat_limit:.3g} "
                f"that chance allows, and the chains disagree on "
                f"{listed([row.variable for row in failed])}. "
                "Do not rely on these figures; raise `burn_in`, and `n` or `thin`"
            )
        # What is exact or constant does not depend on the draws.
        rows = [row for row in self.summary if "q50" not in row.exact and row.sd != 0]
        few = [row.variable for row in rows if not np.fmin(row.ess_bulk, row.ess_tail) >= MIN_ESS]
        if few:
            return f"the ESS of {listed(few, 4)} is below {MIN_ESS:g}; raise `n` for firmer figures"
        if not self.direct and (high := [row.variable for row in rows if row.rhat > MAX_RHAT]):
            return f"the R-hat of {listed(high, 4)} is above {MAX_RHAT:g}; raise `n` to be sure"
        return None

    def table(self) -> dict[str, Any]:
        """The draws as the columns of a table, with whole matrices, as R's posterior reads them.

        Returns
        -------
        dict
            The columns ".chain" and ".iteration", which count from 1, and then one for each entry
            of each quantity. `pandas.DataFrame` and `polars.DataFrame` take it as it is.

        Examples
        --------
        >>> from variate import gibbs
        >>> table = gibbs.normal(1.0, n=2, chains=2).table()
        >>> list(table), table[".chain"].tolist()
        (['.chain', '.iteration', 'x[1]'], [1, 1, 2, 2])
        """
        counters, values = self.table_rows(0, self.schedule.chains * self.schedule.n)
        return dict(zip(self.table_columns, [*counters.T, *values.T], strict=True))

    @property
    def table_columns(self) -> list[str]:
        """The names of the columns of `table`."""
        return [".chain", ".iteration", *self._entries[0]]

    def table_rows(self, start: int, stop: int) -> tuple[Indices, Array]:
        """Some rows of `table`, in two parts: the chains and iterations, and the draws."""
        chain, iteration = np.divmod(np.arange(start, stop), self.schedule.n)
        values = _take(self.draws[chain, iteration], self._entries[1])
        return np.column_stack([chain, iteration]) + 1, values

    def to_arviz(self) -> Any:
        """The run for ArviZ, which must be installed.

        Returns
        -------
        xarray.DataTree, or before ArviZ 1 an arviz.InferenceData
            Its posterior has an array for each quantity, with the labels as coordinates.

        Examples
        --------
        >>> from variate import gibbs
        >>> gibbs.normal(1.0).to_arviz().posterior["x"].dims  # doctest: +SKIP
        ('chain', 'draw', 'coordinate')
        """
        arviz = import_module("arviz")
        drawn = [quantity for quantity in self.quantities if quantity.size]
        arrays = {quantity.name: self[quantity.name] for quantity in drawn}
        # ArviZ 1 takes a mapping of groups where earlier versions take the posterior.
        return arviz.from_dict(
            arrays if arviz.__version__.startswith("0.") else {"posterior": arrays},
            coords={axis: list(labels) for q in drawn for axis, labels in q.axes.items()},
            dims={quantity.name: list(quantity.axes) for quantity in drawn},
        )

    @cached_property
    def _entries(self) -> tuple[list[str], Indices]:
        names, places = entries_of(self.quantities)
        return names, np.array(places)

    @cached_property
    def _places(self) -> dict[str, Any]:
        """Where the draws of each entry, and of each whole quantity, stand among the variables."""
        places = dict(zip(*self._entries, strict=True))
        first = 0
        for quantity in self.quantities:
            places[quantity.name] = quantity.places(first)
            first += quantity.size
        return places

    def _summarized(self, draws: Array, names: Sequence[str]) -> list[Summary]:
        rows = summarize(draws, names, threads=self.schedule.threads)
        return [_with_known(row, self.known.get(row.variable, {})) for row in rows]


def _take(draws: Array, places: Any) -> Array:
    """The variables at `places`, along the last axis. A single one comes without a copy."""
    if np.ndim(places) == 0:
        return np.ones(draws.shape[:-1]) if places == ALWAYS_ONE else draws[..., int(places)]
    values: Array = draws[..., places]
    values[..., places == ALWAYS_ONE] = 1.0
    return values


def _with_known(row: Summary, known: Known) -> Summary:
    if not known:
        return row
    fields = {**row._asdict(), **known, "exact": tuple(known)}
    if "mean" in known and math.isfinite(fields["mean"]):
        fields["mcse_mean"] = 0.0
    elif not math.isfinite(fields["sd"]):
        fields["mcse_mean"] = math.nan
    return Summary(**fields)
