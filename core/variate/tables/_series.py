"""Dated rows: a column for each asset, and a row for each date, in order."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.wording import counted, listed
from variate.tables._choices import matching_columns, names_in, no_column, to_paste
from variate.tables._columns import DataError
from variate.tables._factors import Factor
from variate.tables._groups import Grouping
from variate.tables._roles import Role
from variate.tables._selection import Selection
from variate.tables._timeline import clock_columns, days_of, is_partial, time_column, whole_dates
from variate.tables.dates import looks_like_date

MOST_CELLS = 200_000_000
LONG_FORM_ROWS = 1.5  # In long form, each date and each label stands in so many rows on average.
MOST_SLIPS = 1.2  # With no more rows than this to a date, repeats are slips and not other assets.
LABELS = Role.TEXT, Role.ROW_LABELS, Role.IDENTIFIER


class Series(NamedTuple):
    values: Array
    labels: tuple[str, ...]
    rows: Indices  # Where each row stands in the table.
    dates: list[str] | None = None
    days: Array | None = None
    groups: Factor | None = None

    def taken(self, kept: Indices, values: Array | None = None) -> "Series":
        """Only these rows, in this order, with their own values or with those given."""
        return Series(
            self.values[kept] if values is None else values,
            self.labels,
            self.rows[kept],
            self.dates and [self.dates[row] for row in kept.tolist()],
            None if self.days is None else self.days[kept],
            self.groups and self.groups._replace(codes=self.groups.codes[kept]),
        )


def is_long_form(selection: Selection) -> bool:
    """Whether one column of numbers stands beside labels and dates, and each pair occurs once."""
    numbers, dates, texts = map(selection.having, (Role.NUMBERS, Role.DATES, Role.TEXT))
    if selection.named or not (len(numbers) == 1 and dates and texts):
        return False
    times, labels = map(selection.table.opening_text, (dates[0], texts[0]))
    pairs = set(zip(times, labels, strict=True))
    return len(pairs) == len(times) >= LONG_FORM_ROWS * max(len(set(times)), len(set(labels)))


def read_series(selection: Selection, by: Any = None, needs_order: bool = False) -> Series:
    """Without dates that can be read, the rows keep their order, unless it `needs_order`."""
    table, grouping, time = selection.table, Grouping(selection, by), time_column(selection)
    sides: list[int] = []
    if time is not None:
        for column in clock_columns(selection):
            selection.roles[column] = Role.DATES
        sides = selection.having(*LABELS, Role.DATES)
    candidates = selection.candidates(grouping.columns)
    (batch,) = selection.blocks(candidates, others=[*dict.fromkeys(sides + grouping.columns)])
    values = np.ascontiguousarray(batch.values)
    series = Series(values, _labels(selection), np.arange(len(values)))
    series = series._replace(groups=grouping.factor(batch))
    keys: list[int] = []
    remarks: list[str] = []
    has_values = np.asarray(~np.isnan(values).all(axis=1))
    if time is not None and has_values.any():
        cells = {column: table.text(batch.cells[column]) for column in sides}
        if not has_values.all():  # Holidays may have empty rows, and those may lack a date.
            series = series.taken(np.flatnonzero(has_values))
            cells = {column: list(compress(texts, has_values)) for column, texts in cells.items()}
        series, keys = _in_order(selection, series, cells, time, needs_order, remarks)
    elif not selection.named and len(candidates) > 2 and all(map(looks_like_date, series.labels)):
        raise DataError(
            "there is a column for each date; give the table a row for each instead, or name "
            "the assets with `columns`"
        )
    series = _chosen_assets(selection, series)
    selection.note_columns([*keys, *grouping.columns])
    selection.note_codes()
    for remark in remarks:
        selection.note(remark)
    return series


def _labels(selection: Selection) -> tuple[str, ...]:
    """Under a header of several rows, the field that was chosen leaves the names: Close AAA."""
    entries = names_in(selection.choices.get("columns"), selection.names)
    if not (selection.table.header_rows and len(entries) == 1 < len(selection.used)):
        return selection.labels
    field = re.compile(re.escape(str(entries[0])), re.IGNORECASE)
    return tuple(field.sub("", label, 1).strip() for label in selection.labels)


def _in_order(
    selection: Selection,
    series: Series,
    cells: Mapping[int, list[str]],
    time: int,
    needed: bool,
    remarks: list[str],
) -> tuple[Series, list[int]]:
    """The series by date, and the columns that told its dates and its assets."""
    _check_one_timeline(selection, cells, time)
    dates, date_format = whole_dates(selection, cells, time), selection.choices.get("date_format")
    days = days_of(selection.table, dates, series.rows, date_format, needed)
    if days is None:
        return series, []
    _check_one_order(selection, cells, time, days, series.rows)
    series, keys = series._replace(dates=dates, days=days), selection.having(Role.DATES)
    if (np.diff(days) > 0).all():
        return series, keys
    key = None if series.groups else _asset_column(selection, days, cells)
    assets = None if key is None else _assets(series, cells[key])
    times, firsts, places = np.unique(days, return_index=True, return_inverse=True)
    slots = places if assets is None else assets.codes * len(times) + places
    if repeats := _count_repeats(selection, series, slots, assets):
        remarks.append(f"left out {counted(repeats, 'repeated row')}")
    if assets is None or key is None:
        if (np.diff(days) < 0).any():
            remarks.insert(0, "the rows were put in the order of their dates")
        return series.taken(firsts), keys
    if (size := len(times) * len(assets.levels)) > MOST_CELLS:
        raise DataError(f"{size:,} dates times assets are past the limit of {MOST_CELLS:,}")
    wide = np.full((len(times), len(assets.levels)), np.nan)
    wide[places, assets.codes] = series.values[:, 0]
    return series.taken(firsts, wide)._replace(labels=assets.levels), [*keys, key]


def _check_one_timeline(selection: Selection, cells: Mapping[int, list[str]], time: int) -> None:
    """Refuse series that stand side by side, each with dates of its own."""
    for column in selection.having(Role.DATES):
        is_between = min(selection.used) < column < max(selection.used)
        if is_between and cells[column] != cells[time] and looks_like_date(cells[column][0]):
            raise DataError(
                f"column {column + 1} holds other dates than column {time + 1}; join the series "
                'on one column of dates, or add `date_format="none"` to take the rows as they come'
            )


def _check_one_order(
    selection: Selection, cells: Mapping[int, list[str]], time: int, days: Array, rows: Indices
) -> None:
    """A column of dates before the chosen one must not put the rows in another order."""
    for column in selection.having(Role.DATES):
        if column >= time or is_partial(cells[column]):
            continue
        others = days_of(selection.table, cells[column], rows, None, needed=False)
        if others is not None and (np.diff(others[np.lexsort((others, days))]) < 0).any():
            first, second = selection.names[column], selection.names[time]
            raise DataError(
                f"{first} and {second} put the rows in different orders; leave out the one that "
                f"does not date the values, as with {to_paste('exclude', [second])}"
            )


def _asset_column(selection: Selection, days: Array, cells: Mapping[int, list[str]]) -> int | None:
    """The column that names the assets in long form: its labels tell rows of one date apart."""
    count = len(set(times := days.tolist()))
    if MOST_SLIPS * count > len(times):
        return None
    labels = [column for column in selection.having(*LABELS) if column in cells]
    recurring = (column for column in labels if 2 * len(set(cells[column])) <= len(times))
    pairs = {column: len(set(zip(times, cells[column], strict=True))) for column in recurring}
    best = max(pairs, key=pairs.__getitem__, default=None)
    return best if best is not None and pairs[best] > count else None


def _assets(series: Series, cells: list[str]) -> Factor:
    if len(series.labels) > 1:
        problem = f"there is a row for each date and asset, with {listed(series.labels)}"
        raise DataError(f"{problem}; choose one of those with `columns`")
    if "" in cells:
        raise DataError("the asset has no name", int(series.rows[cells.index("")]))
    places = {name: place for place, name in enumerate(sorted(set(cells)))}
    return Factor(tuple(places), np.array(list(map(places.get, cells))))


def _count_repeats(
    selection: Selection, series: Series, slots: Indices, assets: Factor | None
) -> int:
    """How many rows repeat an earlier one. Two that share a slot must have the same values."""
    _, firsts, own = np.unique(slots, return_index=True, return_inverse=True)
    repeats = np.flatnonzero(firsts[own] != np.arange(len(slots))).tolist()
    for row in repeats:
        first = firsts[own[row]]
        if not np.array_equal(series.values[first], series.values[row], equal_nan=True):
            assert series.dates
            asset = f" for {assets.levels[assets.codes[row]]}" if assets else ""
            raise DataError(
                f"the date {series.dates[row]} is on {selection.table.where(series.rows[first])} "
                f"too, with other values{asset}; keep one row, or add "
                '`date_format="none"` to take the rows as they come',
                int(series.rows[row]),
            )
    return len(repeats)


def _chosen_assets(selection: Selection, series: Series) -> Series:
    """In long form, `columns` and `exclude` may name assets as well as columns."""

    def places(names: Sequence[Any]) -> list[int]:
        found = {name: matching_columns(series.labels, name) for name in names}
        if absent := [name for name in names if not found[name]]:
            raise no_column(absent[0], list(dict.fromkeys([*selection.names, *series.labels])))
        return list(dict.fromkeys(place for name in names for place in found[name]))

    if not (selection.absent_named or selection.absent_excluded):
        return series
    excluded = places(selection.absent_excluded)
    chosen = places(selection.absent_named) or range(len(series.labels))
    if not (kept := [place for place in chosen if place not in excluded]):
        raise DataError("`exclude` leaves no asset")
    labels = tuple(series.labels[place] for place in kept)
    return series._replace(values=series.values.take(kept, axis=1), labels=labels)
