"""Prices or returns: a column for each asset, and the rows in the order of their dates."""

import re
from collections.abc import Sequence
from itertools import chain, permutations

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.dates import calendar_of, looks_like_clock, looks_like_date, readings
from variate_cli.input.numerals import is_missing, quoted
from variate_cli.input.shapes.dataset import Dataset, Observations, levels
from variate_cli.input.shapes.roles import (
    TIME_NAMES,
    Role,
    is_named,
    is_numeric,
    is_ordered,
    share_of_even_steps,
)
from variate_cli.input.table import conflict, find_column

LONGEST_CLOSURE = 14  # In days. Markets close for up to ten, around a new year.
HOLE = 3.5  # A step between dates is a hole only if it is this many times the usual step.
# The words that name one instrument's prices and volume, as in "Adj Close" or "AAPL.High".
FIELDS = r"(?<![a-z])(open|high|low|(adj[a-z]*[ ._]?)?close|last|price|vol(ume)?)(?![a-z])"


def is_long_form(table: Observations) -> bool:
    """Whether one column of numbers stands beside labels and dates, and each pair occurs once."""
    numbers, dates, texts = map(table.having, (Role.NUMBERS, Role.DATES, Role.TEXT))
    if not (len(numbers) == 1 and dates and texts):
        return False
    times, labels = table.first.labels(dates[0]), table.first.labels(texts[0])
    pairs = set(zip(times, labels, strict=True))
    # In long form both recur: on average, each date and each label stands in 1.5 rows or more.
    return len(pairs) == len(times) >= 1.5 * max(len(set(times)), len(set(labels)))


def read_history(
    table: Observations, columns: Sequence[str], by: str | None, prices: bool
) -> tuple[Dataset, Array | None]:
    """The data set, oldest row first, and each row's day if it has dates."""
    time, group = _time_column(table), [] if by is None else [table.require(by)]
    others = table.having(Role.TEXT, Role.ROW_NUMBERS, Role.DATES) if time else []
    textual = list(dict.fromkeys([*time, *others, *group]))
    found = {name: _columns_named(table, name) for name in columns}
    chosen = (named := list(chain(*found.values()))) or table.measurements(group)
    (batch,) = table.checked(chosen, textual)
    data, used, days = table.dataset(chosen, batch, drop_empty=not named), chosen + group, None
    if not (time or named) and len(chosen) > 2 and all(map(looks_like_date, data.columns)):
        raise InputError(f"{data.name} has a column for each date; give it a row for each instead")
    if prices and not named:
        _check_not_bars(data)
    kept = ~np.isnan(data.values).all(axis=1) if time else slice(None)
    cells = {
        c: np.array(labels, object)[kept].tolist()
        for c, labels in zip(textual, batch.labels, strict=True)
    }
    data = data.rows(kept)._replace(
        groups=levels(table, group[0], cells[group[0]]) if group else None
    )
    if time and len(data.values):
        dates = _whole_dates(table.columns, cells, time[0])
        if (days := _days(table, data, dates, prices)) is not None:
            keys = {c: cells[c] for c in others if table.roles[c] != Role.DATES and not group}
            key = _asset_column(days, keys)
            assets = levels(table, key[0], keys[key[0]], gaps=[""]).tolist() if key else []
            data, days = _by_date(data, days, dates, assets)
            used += time + key
    if wanted := [name for name in columns if not found[name]]:
        data = _only(data, wanted, table.columns)
    elif table.levels and len(columns) == 1 < len(named):  # Such as Close, of "Close AAA".
        field = re.compile(re.escape(columns[0]), re.IGNORECASE)
        data = data._replace(columns=tuple(field.sub("", name, 1).strip() for name in data.columns))
    return data._replace(notes=[*(() if columns else table.left_out(used)), *data.notes]), days


def holes(days: Array) -> "np.typing.NDArray[np.bool]":
    """Which steps between the days are far longer than weekends and holidays explain."""
    steps = np.diff(days)
    # A fifth of the steps between trading days are weekends, so this quantile counts them as usual.
    usual = np.sort(steps)[int(0.85 * (len(steps) - 1))] if len(steps) else 0
    return steps > max(LONGEST_CLOSURE, HOLE * usual)


def _time_column(table: Observations) -> list[int]:
    """The best column of dates, if any: whole before partial, text before numbers, then by name."""

    def rank(column: int) -> tuple[bool, ...]:
        name, sample = table.columns[column], table.first.sample(column)
        partial = looks_like_clock(sample[0]) or (max(map(len, sample)) < 3)
        coded = not (is_numeric(sample) or looks_like_date(sample[0]))
        return partial, coded, is_numeric(sample), not is_named(name, TIME_NAMES)

    return sorted(table.having(Role.DATES), key=rank)[: table.heading.options.date_format != "none"]


def _whole_dates(names: Sequence[str], cells: dict[int, list[str]], time: int) -> list[str]:
    """Each row's date, joined with any quarter, month, day or time of day in other columns."""
    units = ("quarter", "month", "day") if is_named(names[time], "year") else ()
    finer = [cells[column] for unit in units for column in cells if is_named(names[column], unit)]
    finer += [
        texts for column, texts in cells.items() if column != time and looks_like_clock(texts[0])
    ]
    return [" ".join(words).strip() for words in zip(cells[time], *finer, strict=True)]


def _columns_named(table: Observations, name: str) -> list[int]:
    """The column of that name, or those under it in a header of several rows."""
    if (found := table.find(name)) is not None:
        return [found]
    return [i for row in table.levels for i, cell in enumerate(row) if folded(cell) == folded(name)]


def _only(data: Dataset, names: Sequence[str], others: Sequence[str]) -> Dataset:
    found = [find_column(data.name, data.columns, name) for name in names]
    if len(kept := [column for column in found if column is not None]) < len(found):
        choices = listed(list(dict.fromkeys([*others, *data.columns])))
        raise InputError(f"{data.name} has no column {names[found.index(None)]}, only {choices}")
    return data._replace(columns=tuple(data.columns[i] for i in kept), values=data.values[:, kept])


def _days(table: Observations, data: Dataset, dates: list[str], prices: bool) -> Array | None:
    """Each row's day, or None. Prices need an order, so their dates must be readable."""
    stated, distinct = table.heading.options.date_format, list(dict.fromkeys(dates))
    if stated or not is_numeric(distinct[:25]):
        found, read = readings(distinct, stated)
        ranks = np.full(1, np.nan) if found or stated else _ranks_of_periods(distinct)
    else:
        ranks = np.asarray(table.heading.notation.numbers(distinct))
        found, read = list((calendar_of(ranks) or ())[1:]), int(np.isnan(ranks).argmax())
    # Numbered periods, such as Week 7, have no known length. They count only if they run in order.
    if not found and np.isfinite(ranks).all() and is_ordered(ranks):
        found = [ranks.argsort().argsort().astype(float)]
    # Of two spellings, believe the one that puts the rows in order, or else at even steps.
    even = [days for days in found if share_of_even_steps(days) == 1]
    found = list(filter(is_ordered, found)) or even or found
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
    like = " like those above; for several tables use --table, or else" if read else ";"
    raise InputError(f"{data.place(dates.index(cell))}: {problem}{like} {remedy}")


def _ranks_of_periods(cells: Sequence[str]) -> Array:
    """The order of labels such as Week 7 or 2020H1, by their numbers. NaN if their words differ."""
    numbers = [list(map(float, re.findall(r"\d+", cell))) for cell in cells]
    ranks = np.argsort(sorted(range(len(cells)), key=numbers.__getitem__)).astype(float)
    return ranks if len({re.sub(r"\d+", "0", cell) for cell in cells}) == 1 else ranks * np.nan


def _asset_column(days: Array, labels: dict[int, list[str]]) -> list[int]:
    """The column that names the assets in long form, if any: it tells rows of one date apart."""
    count = len(set(times := days.tolist()))
    if 1.2 * count > len(times):  # So few repeats are slips, not further assets.
        return []
    recurring = (key for key, cells in labels.items() if 2 * len(set(cells)) <= len(times))
    pairs = {key: len(set(zip(times, labels[key], strict=True))) for key in recurring}
    return [key for key in pairs if pairs[key] == max(pairs.values()) > count][:1]


def _by_date(
    data: Dataset, days: Array, dates: list[str], assets: list[str]
) -> tuple[Dataset, Array]:
    """One row for each day, in order. In long form, each of the `assets` gets a column."""
    if assets and len(data.columns) > 1:
        problem = f"has a row for each date and asset, with {listed(data.columns)}"
        raise InputError(f"{data.name} {problem}; choose one of those with --columns")
    if not all(assets):
        raise InputError(f"{data.place([*map(bool, assets)].index(False))}: the asset has no name")
    names = {name: column for column, name in enumerate(sorted(set(assets)))}
    columns = np.array(list(map(names.get, assets)) or [0])
    times, firsts, rows = np.unique(days, return_index=True, return_inverse=True)
    keys = columns * len(times) + rows
    if found := conflict(keys, data.values):
        first, row = found
        raise InputError(
            f"{data.place(row)}: the date {dates[row]} is on {data.unit} {data.places[first]} too, "
            f"with other values{f' for {assets[row]}' if assets else ''}; keep one row, "
            "or add --date-format none to take the rows as they come"
        )
    moved, repeats = not assets and (np.diff(days) < 0).any(), len(keys) - len(np.unique(keys))
    notes = ["the rows were put in the order of their dates"] if moved else []
    notes += [f"left out {counted(repeats, 'repeated row')}"] if repeats else []
    dated = data.rows(firsts)._replace(notes=notes)
    if not assets:
        return dated, times
    limits.check(data.name, "dates times assets", len(times) * len(names), limits.DATASET_CELLS)
    values = np.full((len(times), len(names)), np.nan)
    values[rows, columns] = data.values[:, 0]
    return dated._replace(columns=tuple(names), values=values), times


def _check_not_bars(data: Dataset) -> None:
    """Refuse columns that are one instrument's open, high, low and close, by name or by value."""
    names = {name.lower() for name in data.columns}
    # Such names become equal once FIELDS is removed: they are empty, or the ticker that they share.
    rests = {re.sub(FIELDS, "", name).strip(" ._/") for name in names}
    bars = len(rests) < len(names) or names > {"volume"}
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
