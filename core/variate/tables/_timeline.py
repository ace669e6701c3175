"""When each row of a table was observed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from variate._support.arrays import Array, Indices
from variate.tables._columns import DataError
from variate.tables._names import TIME_NAMES, is_named
from variate.tables._roles import Role, is_ordered, share_of_even_steps
from variate.tables._selection import Selection
from variate.tables._source import SAMPLED_CELLS, Kind, OpenTable
from variate.tables.dates import calendar_of, looks_like_clock, looks_like_date, readings

LONGEST_CLOSURE = 14  # In days. Markets close for up to ten, around a new year.
HOLE = 3.5  # A step between dates is a hole only if it is this many times the usual step.
FEWEST_DATES = 6  # After so many dates, a cell that is none is a fault.
PARTS_OF_A_YEAR = ("quarter|qtr", "month", "day")
PACKED_CLOCK = r"([01]?\d|2[0-3])([0-5]\d)([0-5]\d)?"  # 93000 or 1430, in a column named time.
REMEDY = 'give their spelling, such as `date_format="%d/%m/%Y"`, or `date_format="none"` to keep '
REMEDY += "the order"


def time_column(selection: Selection) -> int | None:
    """The best column of dates: whole before partial, text before numbers, and then by name."""
    table = selection.table

    def rank(column: int) -> tuple[bool, ...]:
        sample, is_numeric = table.sample(column) or [""], table.kinds[column] is Kind.NUMBERS
        is_coded = not (is_numeric or looks_like_date(sample[0]))
        is_unnamed = not is_named(table.headings[column], TIME_NAMES)
        return is_partial(sample), is_coded, is_numeric, is_unnamed

    dates = selection.having(Role.DATES)
    if selection.choices.get("date_format") == "none" or not dates:
        return None
    return dates[0] if len(dates) == 1 else min(dates, key=rank)


def is_partial(cells: list[str]) -> bool:
    """Whether they are only a part of each date: its time of day, or a month's or day's number."""
    return looks_like_clock(cells[0]) or max(map(len, cells)) < 3


def clock_columns(selection: Selection) -> list[int]:
    """Times of day that are written as plain numbers, such as 93000."""
    table = selection.table
    return [
        column
        for column, name in enumerate(table.headings)
        if table.kinds[column] is Kind.NUMBERS
        and is_named(name, "time")
        and column not in (*selection.named, *selection.numeric, *selection.excluded)
        and all(re.fullmatch(f"0|{PACKED_CLOCK}", cell) for cell in table.sample(column))
    ]


def whole_dates(selection: Selection, cells: Mapping[int, list[str]], time: int) -> list[str]:
    """Each row's date, joined with any quarter, month, day or time of day in other columns."""
    others = [column for column in cells if column != time]
    headings = selection.table.headings
    parts = [cells[column] for column in others if looks_like_clock(cells[column][0])]
    parts = parts or [_clocks(cells[c]) for c in clock_columns(selection) if c in others]
    if re.fullmatch(r"\d{4}", cells[time][0]):
        named = [c for unit in PARTS_OF_A_YEAR for c in others if is_named(headings[c], unit)]
        counts = [c for c in selection.having(Role.DATES) if c > time and len(cells[c][0]) < 3]
        parts = [*(cells[column] for column in dict.fromkeys(named + counts)), *parts]
    if not parts:
        return cells[time]
    return [" ".join(words).strip() for words in zip(cells[time], *parts, strict=True)]


def days_of(
    table: OpenTable, dates: list[str], rows: Indices, date_format: str | None, needed: bool
) -> Array | None:
    """Each row's day. None if the dates cannot be read, unless they are `needed`."""
    distinct = list(dict.fromkeys(dates))
    found, read = _possible_days(table, distinct, date_format)
    if len(found) > 1:
        # Of two spellings, believe the one that puts the rows in order, or else at even steps.
        even = [days for days in found if share_of_even_steps(days) == 1]
        found = list(filter(is_ordered, found)) or even or found
    if found and all(np.array_equal(days.argsort(), found[0].argsort()) for days in found[1:]):
        days = found[0] if len(found) == 1 else min(found, key=_unevenness)
        if len(distinct) == len(dates):
            return np.asarray(days, float)
        return np.array(list(map(dict(zip(distinct, days, strict=True)).get, dates)), float)
    if not (needed or date_format or read >= FEWEST_DATES):
        return None
    if found:
        raise DataError(f"dates such as {dates[0]} can be read two ways; {REMEDY}")
    cell = distinct[read]
    problem = f"'{cell[:40]}' is not a date" if cell else "the date is missing"
    like = " like those above; for several tables use `table`, or else" if cell and read else ";"
    raise DataError(f"{problem}{like} {REMEDY}", int(rows[dates.index(cell)]))


def longest_ordinary_step(days: Array) -> float:
    """In days. A longer step is more than weekends and holidays explain."""
    steps = np.diff(days)
    # A fifth of the steps between trading days are weekends, so this quantile counts them as usual.
    usual = np.sort(steps)[int(0.85 * (len(steps) - 1))] if len(steps) else 0
    return float(max(LONGEST_CLOSURE, HOLE * usual))


def _clocks(cells: Sequence[str]) -> list[str]:
    """93000 as 09:30:00, and 930 as 09:30 if no cell is longer."""
    digits = 6 if max(map(len, cells)) > 4 else 4
    return [":".join(re.findall("..", cell.zfill(digits))) for cell in cells]


def _possible_days(table: OpenTable, cells: list[str], date_format: str | None) -> tuple[Any, int]:
    """The days by each spelling that reads every cell, and the most cells that any has read."""
    sample = table.as_numbers(cells[:SAMPLED_CELLS])
    if date_format or 2 * np.count_nonzero(np.isfinite(sample)) < len(sample):
        found, read = readings(cells, date_format)
        return found if found or date_format else _periods(_ranks(cells)), read
    numbers = np.array(table.as_numbers(cells))
    calendar, read = calendar_of(numbers), int(np.isnan(numbers).argmax())
    return [calendar[1]] if calendar else _periods(numbers), read


def _unevenness(days: Array) -> float:
    return float(np.ptp(np.diff(np.sort(days)))) if len(days) > 1 else 0


def _periods(numbers: Array) -> list[Array]:
    """Numbered periods have no known length, and give an order only if they run in one."""
    ordered = np.isfinite(numbers).all() and is_ordered(numbers)
    return [numbers.argsort().argsort().astype(float)] if ordered else []


def _ranks(cells: Sequence[str]) -> Array:
    """The order of labels such as Week 7 or 2020H1, by their numbers. NaN if their words differ."""
    numbers = [list(map(float, re.findall(r"\d+", cell))) for cell in cells]
    ranks = np.argsort(sorted(range(len(cells)), key=numbers.__getitem__)).astype(float)
    return ranks if len({re.sub(r"\d+", "0", cell) for cell in cells}) == 1 else ranks * np.nan
