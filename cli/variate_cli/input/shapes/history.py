"""Prices or returns: a column for each asset, and the rows in the order of their dates."""

import re
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.dates import (
    calendar_of,
    looks_like_clock,
    looks_like_date,
    ranks_of_periods,
    readings,
)
from variate_cli.input.numerals import is_missing, quoted
from variate_cli.input.shapes.dataset import Dataset, as_dataset, levels
from variate_cli.input.shapes.observations import Observations
from variate_cli.input.shapes.roles import TIME_NAMES, Role, is_named, is_numeric, sample_of
from variate_cli.input.table import find_column

LONGEST_CLOSURE = 14  # In days. Markets close for up to ten, around a new year.
HOLE = 3.5  # A step between dates is a hole only if it is this many times the usual step.
# The words that name one instrument's prices and volume, as in "Adj Close" or "AAPL.High".
FIELDS = r"(?<![a-z])(open|high|low|(adj[a-z]*[ ._]?)?close|last|price|vol(ume)?)(?![a-z])"


def is_long_form(opened: Observations) -> bool:
    """Whether one column of numbers stands beside labels and dates, and each pair occurs once."""
    numbers, dates, texts = map(opened.having, (Role.NUMBERS, Role.DATES, Role.TEXT))
    if not (len(numbers) == 1 and dates and texts):
        return False
    times, labels = opened.first.labels(dates[0]), opened.first.labels(texts[0])
    pairs = set(zip(times, labels, strict=True))
    # In long form both recur: on average, each date and each label stands in 1.5 rows or more.
    return len(pairs) == len(times) >= 1.5 * max(len(set(times)), len(set(labels)))


def read_history(
    opened: Observations, columns: Sequence[str], by: str | None, prices: bool
) -> tuple[Dataset, Array | None]:
    """The data set, oldest row first, and each row's day if it has dates."""
    table, time = opened.table, _time_column(opened)
    group = [] if by is None else [table.require(by)]
    others = opened.having(Role.TEXT, Role.ROW_NUMBERS, Role.DATES) if time else []
    keys = [column for column in others if column not in time + group]
    named = [column for name in columns for column in _columns_named(opened, name)]
    chosen = named or opened.measurements(group)
    textual = [*time, *keys, *group]
    (batch,) = opened.batches(chosen, textual, np.inf)
    cells = dict(zip(textual, batch.labels, strict=True))
    data = as_dataset(opened, chosen, batch, drop_empty=not named)
    if not (time or named) and len(chosen) > 2 and all(map(looks_like_date, data.columns)):
        raise InputError(f"{data.name} has a column for each date; give it a row for each instead")
    if prices and not named:
        _check_not_bars(data)
    used, days = [c for c in chosen if opened.roles[c] != Role.EMPTY] + group, None
    data = data._replace(groups=levels(table, group[0], cells[group[0]]) if group else None)
    if time:
        dates = _whole_dates(table.columns, cells, time[0])
        kept = ~np.isnan(data.values).all(axis=1)
        data, dates = data.rows(kept), np.array(dates, object)[kept].tolist()
        days = _days(opened, data, dates, prices)
    if days is not None:
        used += time
        undated = (key for key in keys if opened.roles[key] != Role.DATES)
        labels = {key: np.array(cells[key], object)[kept] for key in undated}
        if (key := _asset_column(days, labels)) is not None and not group:
            data, days = _widened(data, days, dates, levels(table, key, labels[key].tolist()))
            used.append(key)
        else:
            data, days = _in_order(data, days, dates)
    if assets := [name for name in columns if not _columns_named(opened, name)]:
        data = _only(data, assets, [table.columns, data.columns])
    elif table.levels and len(columns) == 1 < len(named):  # Such as Close, of "Close AAA".
        tickers = (
            re.sub(f"(?i){re.escape(columns[0])}", "", name, count=1).strip()
            for name in data.columns
        )
        data = data._replace(columns=tuple(tickers))
    return data._replace(notes=[*(() if columns else opened.left_out(used)), *data.notes]), days


def holes(days: Array) -> "np.typing.NDArray[np.bool]":
    """Which steps between the days are far longer than weekends and holidays explain."""
    steps = np.diff(days)
    # A fifth of the steps between trading days are weekends, so this quantile counts them as usual.
    usual = np.sort(steps)[int(0.85 * (len(steps) - 1))] if len(steps) else 0
    return steps > max(LONGEST_CLOSURE, HOLE * usual)


def _time_column(opened: Observations) -> list[int]:
    """The best column of dates, in a list that is empty if there is none.

    Whole dates are preferred to parts of dates, text to numbers, and names like "time" to others.
    """

    def rank(column: int) -> tuple[bool, ...]:
        name, sample = opened.table.columns[column], sample_of(opened.first, column)
        partial = looks_like_clock(sample[0]) or (max(map(len, sample)) < 3)
        coded = not (is_numeric(sample) or looks_like_date(sample[0]))
        return partial, coded, is_numeric(sample), not is_named(name, TIME_NAMES)

    ignored = opened.table.heading.options.date_format == "none"
    return [] if ignored else sorted(opened.having(Role.DATES), key=rank)[:1]


def _whole_dates(names: Sequence[str], cells: dict[int, list[str]], time: int) -> list[str]:
    """Each row's date, joined with any quarter, month, day or time of day in other columns."""
    units = ("quarter", "month", "day") if is_named(names[time], "year") else ()
    finer = [column for unit in units for column in cells if is_named(names[column], unit)]
    finer += [column for column in cells if column != time and looks_like_clock(cells[column][0])]
    return [
        " ".join(words).strip()
        for words in zip(*map(cells.__getitem__, [time, *finer]), strict=True)
    ]


def _columns_named(opened: Observations, name: str) -> list[int]:
    """The column of that name, or those under it in a header of several rows."""
    if (found := opened.table.find(name)) is not None:
        return [found]
    return [
        i
        for level in opened.table.levels
        for i, cell in enumerate(level)
        if folded(cell) == folded(name)
    ]


def _only(data: Dataset, names: Sequence[str], known: Sequence[Sequence[str]]) -> Dataset:
    found = [find_column(data.name, data.columns, name) for name in names]
    if None in found:
        choices = listed(list(dict.fromkeys(name for names in known for name in names)))
        raise InputError(f"{data.name} has no column {names[found.index(None)]}, only {choices}")
    kept = [column for column in found if column is not None]
    return data._replace(columns=tuple(data.columns[i] for i in kept), values=data.values[:, kept])


def _days(opened: Observations, data: Dataset, dates: list[str], prices: bool) -> Array | None:
    """Each row's day, or None. Prices need an order, so their dates must be readable."""
    heading = opened.table.heading
    stated, distinct = heading.options.date_format, list(dict.fromkeys(dates))
    if not dates:
        return None
    if stated or not is_numeric(distinct[:25]):
        found, read = readings(distinct, stated)
        ranks = np.full(1, np.nan) if found or stated else ranks_of_periods(distinct)
    else:
        numbers = np.asarray(heading.notation.numbers(distinct))
        found = [calendar[1]] if (calendar := calendar_of(numbers)) else []
        ranks = np.where(np.isfinite(numbers), numbers.argsort().argsort(), np.nan)
        read = int(np.isnan(ranks).argmax())
    # Numbered periods, such as Week 7, have no known length. They count only if they run in order.
    if not found and not np.isnan(ranks).any() and _is_ordered(ranks):
        found = [ranks]
    # Of two spellings, believe the one that puts the rows in order, and in the most even steps.
    found = list(filter(_is_ordered, found)) or found
    if found and all(np.array_equal(days.argsort(), found[0].argsort()) for days in found):
        days = min(found, key=lambda days: np.ptp(np.diff(np.sort(days)) if days[1:].size else 0))
        return np.array(list(map(dict(zip(distinct, days, strict=True)).get, dates)), float)
    if not (prices or stated or read > 5):
        return None
    remedy = "give their spelling with --date-format, such as %d/%m/%Y, or none to keep the order"
    if found:
        raise InputError(f"{data.name}: dates such as {dates[0]} can be read two ways; {remedy}")
    cell = distinct[read]
    problem = "the date is missing" if is_missing(cell) else f"{quoted(cell)} is not a date"
    like = f" like those above; for several tables use --table, or else {remedy}" if read else ""
    raise InputError(f"{data.place(dates.index(cell))}: {problem}{like or f'; {remedy}'}")


def _is_ordered(days: Array) -> bool:
    return bool((np.diff(days) >= 0).all() or (np.diff(days) <= 0).all())


def _in_order(
    data: Dataset, days: Array, dates: Sequence[str], of: str = ""
) -> tuple[Dataset, Array]:
    """The rows and their days, sorted by day. A row that is repeated exactly is kept once."""
    order = np.argsort(days, kind="stable")
    again = np.flatnonzero(np.diff(days[order]) == 0)
    for first, second in zip(order[again], order[again + 1], strict=True):
        if not np.array_equal(data.values[first], data.values[second], equal_nan=True):
            raise InputError(
                f"{data.place(second)}: the date {dates[second]} is on {data.unit} "
                f"{data.places[first]} too, with other values{of}; keep one row, "
                "or add --date-format none to take the rows as they come"
            )
    notes = ["the rows were put in the order of their dates"] * bool((np.diff(days) < 0).any())
    notes += [f"left out {counted(len(again), 'repeated row')}"] * bool(len(again))
    kept = np.delete(order, again + 1)
    return data.rows(kept)._replace(notes=notes), days[kept]


def _asset_column(days: Array, labels: dict[int, Array]) -> int | None:
    """The column that names the assets in long form: its labels tell rows of one date apart."""
    times = days.tolist()
    if 1.2 * len(set(times)) > len(times):  # So few repeats are slips, not further assets.
        return None
    recurring = {
        k: cells.tolist() for k, cells in labels.items() if 2 * len({*cells}) <= len(times)
    }
    pairs = {key: len(set(zip(times, cells, strict=True))) for key, cells in recurring.items()}
    best = max(pairs, key=pairs.__getitem__, default=None)
    return best if best is not None and pairs[best] > len(set(times)) else None


def _widened(data: Dataset, days: Array, dates: list[str], assets: Array) -> tuple[Dataset, Array]:
    if len(data.columns) > 1:
        raise InputError(
            f"{data.name} has a row for each date and asset, with {listed(data.columns)}; "
            "choose one of those with --columns"
        )
    rows: dict[str, list[int]] = {}
    for row, asset in enumerate(assets.tolist()):
        if asset is None:
            raise InputError(f"{data.place(row)}: the name of the asset is missing")
        rows.setdefault(asset, []).append(row)
    times, firsts = np.unique(days, return_index=True)
    size = len(times) * len(rows)
    limits.check_limit(data.name, "the number of dates times assets", size, limits.DATASET_CELLS)
    values, spelled, names = np.full((len(times), len(rows)), np.nan), np.array(dates), sorted(rows)
    for column, name in zip(values.T, names, strict=True):
        own = np.array(rows[name])
        series, own_days = _in_order(data.rows(own), days[own], spelled[own], f" for {name}")
        column[np.searchsorted(times, own_days)] = series.values[:, 0]
    return data._replace(columns=tuple(names), values=values, places=data.places[firsts]), times


def _check_not_bars(data: Dataset) -> None:
    """Refuse columns that are one instrument's open, high, low and close, by name or by value."""
    # Such names become equal once FIELDS is removed: they are empty, or the ticker that they share.
    rests = [re.sub(FIELDS, "", name.lower()).strip(" ._/") for name in data.columns]
    bars = len(set(rests)) < len({name.lower() for name in data.columns}) or (
        len(rests) > 1 and "volume" in map(str.lower, data.columns)
    )
    rows = data.values[~np.isnan(data.values).any(axis=1)][:100]
    for low, inside, high in permutations(rows.T, 3) if len(data.columns) < 9 < len(rows) else ():
        if (low <= inside).all() and (inside <= high).all() and (high - low).any():
            share = (inside - low)[high > low] / (high - low)[high > low]
            # An asset's price moves slowly between two others, but a close jumps about between
            # its low and high, which lie only a few percent apart.
            jumps = np.abs(np.diff(share)).sum() > 0.2 * len(rows)
            bars |= bool(jumps and (high - low).mean() < 0.1 * low.mean())
    if bars:
        raise InputError(
            f"{data.name}: {listed(data.columns)} look like an instrument's open, high, low, close "
            "or volume, and not like assets; name the prices to use with --columns"
        )
