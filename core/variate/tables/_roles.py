"""What each column holds, as far as its first cells show: measurements, text, dates or labels."""

import re
from enum import StrEnum
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate.tables._names import DATE_NAMES, TIME_NAMES, Hint, hint_of, is_named
from variate.tables._source import Kind, OpenTable
from variate.tables.dates import calendar_of, looks_like_date, readings

WEEKS = 53  # In a year, at most. No other part of a date counts higher.
EARLIEST_YEAR = 1600  # No calendar that `calendar_of` knows has smaller numbers.
CALENDAR_STEPS = (1, 7, 28, 29, 30, 31, 89, 90, 91, 365)  # In days.
# Dates that are also numbers, and that `calendar_of` does not know: 200114, 01142020, 04.2001.
PACKED = r"\d{6}|(\d{3,4}|\d\d?\.)(19|20)\d\d"
PACKED_SPELLINGS = ("%y%m%d", "%m%d%Y", "%d%m%Y", "%m.%Y")
FEWEST_PACKED = 10  # So many prices are hardly ever all valid dates.
FEWEST_STEPS = 5  # From which to tell a clock or a calendar.
STEADY_SHARE = 0.6  # Of the steps between trading days are even, for all the weekends and holidays.
WEEKEND_SHARE = 0.1  # A fifth of those steps are weekends, and holidays change some.
FINE_STEP = 0.3  # Above a quarter of a year, or of a day.


class Role(StrEnum):
    """As a note names it."""

    NUMBERS = "numbers"
    TEXT = "text"
    DATES = "dates"
    ROW_LABELS = "row labels"
    IDENTIFIER = "identifier"
    TIME = "time"  # Such as a month or a visit, which does not date the rows by itself.
    EMPTY = "empty"


def roles_of(table: OpenTable, dated: bool, date_format: str | None) -> list[Role]:
    """Where the rows are expected to be `dated`, it takes less evidence to find their times."""
    # Most columns hold small fractions, which are neither times nor counts.
    is_ordinary = (has_fraction(table.head) & (table.head < EARLIEST_YEAR).any(axis=0)).tolist()
    roles = []
    for column, name in enumerate(table.headings):
        may_be_special = (dated and column == 0) or column in table.index or date_format or not name
        if table.is_plain and column not in table.index:
            roles.append(Role.NUMBERS)
        elif is_ordinary[column] and table.kinds[column] is Kind.NUMBERS and not may_be_special:
            is_timely = is_named(name, TIME_NAMES) or hint_of(name) is Hint.ROW_LABELS
            roles.append(_role(table, column, dated, None) if is_timely else Role.NUMBERS)
        else:
            roles.append(_role(table, column, dated, date_format))
    _yield_to_surer_dates(table, roles)
    if dated:
        _add_parts_of_years(table, roles)
    return roles


def is_ordered(values: Array) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def is_whole(values: Array) -> bool:
    return bool((values == np.floor(values)).all())


def has_fraction(rows: Array) -> Any:
    """For each column, whether any of its values is not whole."""
    return (rows > np.floor(rows)).any(axis=0)


def middle(values: Array) -> float:
    """A median. NumPy's own takes 10 ms to import its masked arrays."""
    return float(np.sort(values)[len(values) // 2])


def share_of_even_steps(values: Array) -> float:
    """How many steps between the sorted values are within 15% of the usual, as months' are."""
    steps = np.diff(np.sort(values))
    if len(steps) < FEWEST_STEPS - 1 or not steps.all():
        return 0
    return float(np.mean(np.abs(steps / middle(steps) - 1) < 0.15))


def _role(table: OpenTable, column: int, dated: bool, date_format: str | None) -> Role:
    name, kind = table.headings[column], table.kinds[column]
    if kind is Kind.DATES:
        return Role.DATES
    if kind is Kind.EMPTY:  # Values may yet follow, under a name.
        return Role.NUMBERS if name else Role.EMPTY
    is_leading = column == 0 or column in table.index
    needs_text = (
        kind is Kind.TEXT or date_format or (dated and is_leading) or is_named(name, DATE_NAMES)
    )
    sample = table.sample(column) if needs_text else []
    # The first column of a dated table may key the rows in a way that no calendar knows.
    keys_rows = dated and is_leading and len(set(sample)) == len(sample)
    if sample and (is_named(name, DATE_NAMES) or _is_spelled_date(sample, date_format, keys_rows)):
        return Role.DATES
    if kind is Kind.TEXT:
        may_be_periods = keys_rows or (dated and is_named(name, TIME_NAMES))
        are_periods = may_be_periods and all(re.search(r"\d", cell) for cell in sample)
        are_dates = 2 * sum(map(looks_like_date, sample)) > len(sample)
        return Role.DATES if are_periods or are_dates else Role.TEXT
    values = table.head[:, column][np.isfinite(table.head[:, column])]
    if dated and len(values) > 1 and calendar_of(values):
        # The steps of shuffled times show only in all the rows.
        opening = table.opening_numbers(column)
        values = opening if calendar_of(opening) else values
    may_be_time = len(values) > 1 and (dated or values[0] >= EARLIEST_YEAR)
    if may_be_time and _is_time(name, values, dated):
        return Role.DATES
    if column in table.index or hint_of(name) is Hint.ROW_LABELS or (column == 0 and not name):
        return Role.ROW_LABELS
    is_identifier = hint_of(name) is Hint.IDENTIFIER and len(values) and is_whole(values)
    return Role.IDENTIFIER if is_identifier else Role.NUMBERS


def _is_spelled_date(sample: list[str], date_format: str | None, keys_rows: bool) -> bool:
    spellings = [date_format] if date_format else []
    may_be_packed = keys_rows and len(sample) >= FEWEST_PACKED
    if may_be_packed and all(re.fullmatch(PACKED, cell) for cell in sample):
        spellings += PACKED_SPELLINGS
    return any(readings(sample, spelling)[0] for spelling in spellings)


def _yield_to_surer_dates(table: OpenTable, roles: list[Role]) -> None:
    """Numbers that merely could be times, such as a cash fund's prices, yield to a surer column."""
    dates = [column for column, role in enumerate(roles) if role is Role.DATES]
    unsure = [
        column
        for column in dates
        if table.kinds[column] is Kind.NUMBERS
        and column not in table.index
        and not is_named(table.headings[column], f"|{TIME_NAMES}")
    ]
    if unsure != dates:
        for column in unsure:
            roles[column] = Role.NUMBERS


def _add_parts_of_years(table: OpenTable, roles: list[Role]) -> None:
    """Small whole numbers just after recurring years are their quarters, months and days."""
    for column in range(1, len(roles)):
        if roles[column - 1] is not Role.DATES or table.kinds[column - 1] is not Kind.NUMBERS:
            continue
        before, own = table.sample(column - 1), table.sample(column)
        recurs = len(set(before)) < len(before)
        follows_years = recurs and all(re.fullmatch(r"\d{1,4}", cell) for cell in before)
        if follows_years and own and all(c.isdecimal() and int(c) <= WEEKS for c in own):
            roles[column] = Role.DATES


def _is_time(name: str, values: Array, dated: bool) -> bool:
    named, steps = is_named(name, TIME_NAMES), np.diff(np.sort(values))
    runs_in_order = is_ordered(values) and bool(steps.all())
    if not (calendar := calendar_of(values)):
        return dated and _is_other_time(name, values, steps, runs_in_order)
    kind, days = calendar
    if kind == "digits":  # Few other numbers are all valid months and days.
        return named or not name or len(set(days)) > FEWEST_STEPS
    if named or not name:
        return dated or runs_in_order
    # Without a name to say so, the steps must be those of a clock or a calendar.
    if kind == "years" and {*steps} == {0, 1} and is_ordered(values):  # Several rows to a year.
        return dated
    if len(steps) < FEWEST_STEPS or not steps.all():
        return False
    if kind == "Unix times":
        minutes = np.diff(np.sort(days)) * 24 * 60
        return np.allclose(minutes, minutes.round(), 0, 1e-6)
    if not dated:
        return False
    is_steady, is_fine = share_of_even_steps(values) >= STEADY_SHARE, middle(steps) < FINE_STEP
    if kind == "years":
        return bool((steps == 1).all()) or (is_fine and (runs_in_order or is_steady))
    return is_steady and (is_fine or (steps.min() in CALENDAR_STEPS and is_whole(steps)))


def _is_other_time(name: str, values: Array, steps: Array, runs_in_order: bool) -> bool:
    """Numbered periods show by their name, and Julian days by whole steps and by weekends."""
    named = is_named(name, TIME_NAMES)
    if named and len(name) > 1 and is_whole(values) and values.max() <= WEEKS:
        return True
    if not (runs_in_order and share_of_even_steps(values) >= STEADY_SHARE):
        return False
    has_weekends = is_whole(steps) and steps.min() == 1 and np.mean(steps == 3) > WEEKEND_SHARE
    return named or bool(has_weekends)
