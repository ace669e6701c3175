"""Prices or returns: a column for each asset, and the rows in the order of their dates."""

import re
from collections.abc import Sequence
from itertools import chain, compress, permutations

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.tables.dates import looks_like_date
from variate_cli.input import limits
from variate_cli.input.shapes.dataset import Dataset, Observations, levels
from variate_cli.input.shapes.roles import Role
from variate_cli.input.shapes.timeline import days_of, time_column, whole_dates
from variate_cli.input.table import conflict, find_column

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
    time, group = time_column(table), [] if by is None else [table.require(by)]
    labels = [] if time is None else table.having(Role.TEXT, Role.ROW_NUMBERS, Role.DATES)
    found = {name: _columns_named(table, name) for name in columns}
    named = list(chain(*found.values()))
    chosen = named or table.measurements(group)
    (batch,) = table.checked(chosen, labels + group)
    data = table.dataset(chosen, batch, drop_empty=not named)
    if prices and not named:
        _check_not_bars(data)
    if group:
        data = data._replace(groups=levels(table, group[0], batch.labels[-1]))
    days, used = None, chosen + group
    kept = np.asarray(~np.isnan(data.values).all(axis=1))  # Holidays may have empty rows.
    if time is not None and kept.any():
        cells = {
            c: [*compress(texts, kept)] for c, texts in zip(labels, batch.labels, strict=False)
        }
        _check_one_timeline(table, cells, time, chosen)
        data, dates = data.rows(kept), whole_dates(table, cells, time)
        if (days := days_of(table, data, dates, needed=prices)) is not None:
            key = None if group else _asset_column(table, days, cells)
            assets = [] if key is None else levels(table, key, cells[key], gaps=[""]).tolist()
            data, days = _by_date(data, days, dates, assets)
            used += [time] if key is None else [time, key]
    elif not named and len(chosen) > 2 and all(map(looks_like_date, data.columns)):
        raise InputError(f"{data.name} has a column for each date; give it a row for each instead")
    if wanted := [name for name in columns if not found[name]]:  # They may be assets in long form.
        data = _only(data, wanted, table.columns)
    elif table.levels and len(columns) == 1 < len(named):  # Such as Close, of "Close AAA".
        field = re.compile(re.escape(columns[0]), re.IGNORECASE)
        data = data._replace(columns=tuple(field.sub("", name, 1).strip() for name in data.columns))
    return data._replace(notes=[*(() if columns else table.left_out(used)), *data.notes]), days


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


def _check_one_timeline(
    table: Observations, cells: dict[int, list[str]], time: int, chosen: Sequence[int]
) -> None:
    """Refuse series that stand side by side, each with dates of its own."""
    for column in table.having(Role.DATES):
        between = min(chosen) < column < max(chosen)
        if between and cells[column] != cells[time] and looks_like_date(cells[column][0]):
            problem = f"column {column + 1} holds other dates than column {time + 1}"
            raise InputError(f"{table.name}: {problem}; join the series on one column of dates")


def _asset_column(table: Observations, days: Array, cells: dict[int, list[str]]) -> int | None:
    """The column that names the assets in long form: its labels tell rows of one date apart."""
    count = len(set(times := days.tolist()))
    if 1.2 * count > len(times):  # So few repeats are slips, not further assets.
        return None
    labels = table.having(Role.TEXT, Role.ROW_NUMBERS)
    recurring = (column for column in labels if 2 * len(set(cells[column])) <= len(times))
    pairs = {column: len(set(zip(times, cells[column], strict=True))) for column in recurring}
    return next((column for column in pairs if pairs[column] == max(pairs.values()) > count), None)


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
    moved, repeats = not assets and (np.diff(days) < 0).any(), len(keys) - len(set(keys.tolist()))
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
