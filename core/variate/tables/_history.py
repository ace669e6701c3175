"""Returns in the order of their dates, from a table of returns or of prices."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.wording import counted, listed
from variate.tables._choices import Choices
from variate.tables._columns import DataError, at_rows
from variate.tables._frames import as_table
from variate.tables._prices import (
    coarsest_calendar,
    refuse_bars,
    refuse_not_positive,
    suspect_prices,
)
from variate.tables._selection import Selection
from variate.tables._series import Series, read_series
from variate.tables._timeline import longest_ordinary_step

LONGEST_WINNING_STREAK = 20  # Values. Past it, a table with hardly a loss is taken for prices.
GAINS_PER_LOSS = 100
MOST_UNPRICED_ROWS = 10  # Without dates, a price that is older than this has ended.

Held = Callable[[tuple[str, ...]], Any]  # From the assets' names to a mask of those that are held.


@dataclass(frozen=True, eq=False)
class History:
    """Returns, oldest first.

    Attributes
    ----------
    values : ndarray
        A column for each asset: the log returns of prices, or else the returns as they were given.
    labels : tuple of str
        The assets' names.
    dates : list of str or None
        The date that ends each return, as the table writes it.
    days : ndarray or None
        Those dates as numbers of days. Periods such as "Week 7" are only counted.
    rows : ndarray
        The row of the table that ends each return.
    notes : tuple of str
        What was left out or changed.
    prices : ndarray or None
        The prices, on the days that were used, with NaN for a gap.
    steps : ndarray or None
        The row of `prices` that ends each return.
    across_holes : int
        How many returns were left out because they span a hole in the dates.
    doubtful : tuple of str
        Assets that are not held, and whose prices jump or freeze.
    """

    values: Array
    labels: tuple[str, ...]
    dates: list[str] | None
    days: Array | None
    rows: Indices
    notes: tuple[str, ...]
    prices: Array | None = None
    steps: Indices | None = None
    across_holes: int = 0
    doubtful: tuple[str, ...] = ()
    _all_prices: Series | None = field(default=None, repr=False)
    _trusted: bool = field(default=False, repr=False)

    @property
    def from_prices(self) -> bool:
        """Whether the table held prices."""
        return self.prices is not None

    @property
    def columns(self) -> tuple[str, ...]:
        """The labels, under the name that a data frame gives them."""
        return self.labels

    def located(self) -> AbstractContextManager[None]:
        """Within it, a `DataError` about a row of `values` is raised for that of the table."""
        return at_rows(self.rows)

    def latest_prices(self, held: Any = None) -> Array:
        """Each asset's last price. That of an asset in the mask `held` must be recent."""
        series = self._all_prices
        if series is None:
            raise DataError("holdings are valued at prices, so add `prices=True`")
        assets = np.arange(len(self.labels))
        last = len(series.values) - 1 - np.isnan(series.values[::-1]).argmin(axis=0)
        prices: Array = series.values[last, assets]
        needed = assets if held is None else assets[np.asarray(held, bool)]
        if unpriced := [self.labels[j] for j in needed[np.isnan(prices[needed])]]:
            raise DataError(f"there is no price for {listed(unpriced)}")
        for asset in needed[last[needed] < len(series.values) - 1]:
            if not self._trusted:
                _refuse_ended(series, asset, int(last[asset]))
        return prices


def history(
    data: Any,
    *,
    held: Held | None = None,
    labels: Sequence[str] | None = None,
    **choices: Unpack[Choices],
) -> History:
    """Read a table of returns or prices, and check it.

    Parameters
    ----------
    data : data frame, mapping of columns or array_like
        A column for each asset, or a row for each date and asset. Rows with dates may be in any
        order. Those without must have the oldest first.
    held : callable, optional
        Given the assets' names, returns a mask of those that are held. The others neither set the
        calendar nor stop the work.
    labels : sequence of str, optional
        The columns' names, in place of the table's own.
    **choices
        See `Choices`. Without `prices`, a table that looks like prices is refused.

    Returns
    -------
    History

    Examples
    --------
    >>> prices = {"date": ["2024-01-03", "2024-01-02"], "gold": [110, 100]}
    >>> history(prices, prices=True).values.round(4)
    array([[0.0953]])
    """
    if isinstance(data, History):
        return data
    table = as_table(data, labels, "prices" if choices.get("prices") else "returns")
    selection = Selection(table, choices, dated=True, if_matrix="give it as `cov`")
    series = read_series(selection, needs_order=bool(choices.get("prices")))
    if choices.get("prices"):
        return returns_of(selection, series, held)[0]
    if choices.get("prices") is None:
        _refuse_prices(series.values)
    values, names, rows, dates, days, _ = series
    return History(values, names, dates, days, rows, tuple(selection.notes))


def returns_of(
    selection: Selection, all_prices: Series, held: Held | None = None
) -> tuple[History, Series]:
    """The log returns of prices, and the same as a series, which keeps their groups."""
    labels, trusted = all_prices.labels, bool(selection.choices.get("trust_prices"))
    if not (selection.named or selection.table.is_plain):
        refuse_bars(all_prices)
    refuse_not_positive(all_prices)
    is_held = np.ones(len(labels), bool) if held is None else np.asarray(held(labels), bool)
    prices = _on_common_days(selection, all_prices, is_held)
    if len(prices.values) < 2:
        raise DataError("too few rows: a return needs two prices")
    returns = np.diff(np.log(prices.values), axis=0)
    across_holes, across_groups = _holes(prices), _group_starts(prices)
    if count := int(across_holes.sum()):
        selection.note(f"left out {counted(count, 'return')} across a long hole in the dates")
    if joins := int(across_groups.sum()):
        selection.note(f"left out {counted(joins, 'return')} from one group's price to the next's")
    returns[across_holes | across_groups] = np.nan
    doubtful = () if trusted else _doubtful_assets(selection, prices, returns, is_held)
    steps = np.flatnonzero(~(across_holes | across_groups)) + 1
    series = prices.taken(steps, returns if len(steps) == len(returns) else returns[steps - 1])
    result = History(
        *(series.values, labels, series.dates, series.days, series.rows, tuple(selection.notes)),
        prices=prices.values,
        steps=steps,
        across_holes=count,
        doubtful=doubtful,
        _all_prices=all_prices,
        _trusted=trusted,
    )
    return result, series


def _refuse_prices(values: Array) -> None:
    gains, losses = int(np.count_nonzero(values > 0)), int(np.count_nonzero(values < 0))
    if gains > max(LONGEST_WINNING_STREAK, GAINS_PER_LOSS * losses):
        raise DataError(
            f"{'nearly every' if losses else 'every'} value is positive, so these look like "
            "prices; add `prices=True`, or `prices=False` if they are returns"
        )


def _on_common_days(selection: Selection, prices: Series, is_held: Any) -> Series:
    kept, sparse = coarsest_calendar(prices.values, is_held)
    if sparse:
        names = listed([prices.labels[asset] for asset in sparse])
        found = f"{np.count_nonzero(kept):,} of {counted(len(kept), 'row')}"
        selection.note(f"the returns are between the days with a price of {names}: {found}")
    return prices if kept.all() else prices.taken(np.flatnonzero(kept))


def _holes(prices: Series) -> Any:
    if prices.days is None:
        return np.zeros(len(prices.values) - 1, bool)
    return np.diff(prices.days) > longest_ordinary_step(prices.days)


def _group_starts(prices: Series) -> Any:
    """Groups that follow one another may be different series, so no return joins two of them.

    Groups that alternate, such as weekdays, are days of one series.
    """
    is_start = np.zeros(len(prices.values), bool)
    if prices.groups:
        grouped = np.flatnonzero(prices.groups.codes >= 0)
        starts = grouped[1:][np.diff(prices.groups.codes[grouped]) != 0]
        is_start[starts] = len(starts) < len(prices.groups.levels)
    return is_start[1:]


def _doubtful_assets(
    selection: Selection, prices: Series, returns: Array, is_held: Any
) -> tuple[str, ...]:
    """Those not held whose prices cannot be right. One that is held stops the work."""
    doubtful = {}
    for asset, fault in suspect_prices(prices, returns):
        if is_held[asset]:
            raise fault
        doubtful[prices.labels[asset]] = fault
    if doubtful:
        selection.note(f"prices jump or freeze in {listed(list(doubtful))}, which is not held")
    return tuple(doubtful)


def _refuse_ended(prices: Series, asset: int, last: int) -> None:
    if prices.days is None or prices.dates is None:
        age = len(prices.values) - 1 - last
        has_ended, when = age > MOST_UNPRICED_ROWS, f"{counted(age, 'row')} before the end"
    else:
        own_days = prices.days[~np.isnan(prices.values[:, asset])]
        has_ended = prices.days[-1] - prices.days[last] > longest_ordinary_step(own_days)
        when = f"of {prices.dates[last]}, and the table runs to {prices.dates[-1]}"
    if has_ended:
        raise DataError(
            f"the last price of {prices.labels[asset]} is {when}, so it cannot value a holding; "
            "hold none of it, or add `trust_prices=True` to use that price",
            int(prices.rows[last]),
        )
