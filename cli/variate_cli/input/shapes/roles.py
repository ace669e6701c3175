"""What a column of a data set holds, judged by its first values. Its name is a second witness."""

import re
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate.tables.dates import calendar_of, looks_like_date, readings
from variate_cli.input.frame import Frame
from variate_cli.input.numerals import UNSTORED, is_number

DATE_NAMES = r"date|datetime|timestamp|datum|fecha"
UNITS_OF_TIME = r"(year|yr|jahr|month|quarter|qtr|week|day|period)s?"
TIME_NAMES = rf".*({DATE_NAMES}|time)(utc|ms)?|{UNITS_OF_TIME}|t|ts|when"
ID_NAMES = r"|unnamed0|rownames|id|.*[ _.]id|permno|gvkey|code|ticker|symbol"
COUNTER_NAMES = r"index|rows?|row(id|num|number)|obs\w*|n[or]?|num|number|case|subject|[ix]?\d*"
WEEKS = 53  # In a year, at most. No other part of a date counts higher.
CALENDAR_STEPS = (1, 7, 28, 29, 30, 31, 89, 90, 91, 365)  # In days.
# Dates that are also numbers, and that `calendar_of` does not know: 200114, 01142020, 04.2001.
PACKED = r"\d{6}|(\d{3,4}|\d\d?\.)(19|20)\d\d"
PACKED_SPELLINGS = ("%y%m%d", "%m%d%Y", "%d%m%Y", "%m.%Y")


class Role(StrEnum):
    """As a note names it."""

    NUMBERS = "numbers"
    TEXT = "text"
    DATES = "dates"
    ROW_NUMBERS = "row numbers"
    UNNAMED = "unnamed"
    EMPTY = "empty"
    COUNTING = "counts up"  # As row numbers do, but under the name of a measurement.


def roles_of(frame: Frame, dated: bool) -> list[Role]:
    """Where the rows are expected to be `dated`, it takes less evidence to find their times."""
    names = frame.heading.columns
    roles = [_role(frame, column, dated) for column in range(len(names))]
    dates = [column for column, role in enumerate(roles) if role == Role.DATES]
    # Numbers that merely could be times, such as a cash fund's prices, yield to a surer column.
    unnamed = [c for c in dates if not is_named(names[c], f"|{TIME_NAMES}")]
    unsure = [c for c in unnamed if is_numeric(frame.sample(c))]
    for column in unsure if unsure != dates else ():
        roles[column] = Role.NUMBERS
    # Small whole numbers just after recurring years are their quarters, months and days.
    for column in range(1, len(names)) if dated else ():
        before = frame.sample(column - 1) if roles[column - 1] == Role.DATES else []
        part = len(set(before)) < len(before) and all(re.fullmatch(r"\d{1,4}", c) for c in before)
        if part and all(c.isdecimal() and int(c) <= WEEKS for c in frame.sample(column) or [""]):
            roles[column] = Role.DATES
    return roles


def is_numeric(sample: Sequence[str]) -> bool:
    """Text among mostly numbers is a fault to report, not a reason to drop the column."""
    numbers = sum(is_number(cell.strip("()-")) or cell == UNSTORED for cell in sample)
    return 2 * numbers >= len(sample)


def is_named(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[\W_]", "", folded(name))))


def is_ordered(values: Array) -> bool:
    return bool((np.diff(values) >= 0).all() or (np.diff(values) <= 0).all())


def middle(values: Array) -> float:
    """A median. NumPy's own takes 10 ms to import its masked arrays."""
    return float(np.sort(values)[len(values) // 2])


def share_of_even_steps(values: Array) -> float:
    """How many steps between the sorted values are within 15% of the usual, as months' are."""
    steps = np.diff(np.sort(values))
    if len(steps) < 4 or not steps.all():
        return 0
    return float(np.mean(np.abs(steps / middle(steps) - 1) < 0.15))


def _role(frame: Frame, column: int, dated: bool) -> Role:
    name, sample = frame.heading.columns[column], frame.sample(column)
    stated, timely = frame.heading.options.date_format, is_named(name, TIME_NAMES)
    # The first column of a dated table may key the rows in a way that no calendar knows.
    key = dated and column == 0 and len(set(sample)) == len(sample)
    # Ten prices are hardly ever all valid dates.
    packed = key and len(sample) >= 10 and all(re.fullmatch(PACKED, cell) for cell in sample)
    spellings = [stated] * bool(stated) + [*PACKED_SPELLINGS] * packed
    if sample and (is_named(name, DATE_NAMES) or any(readings(sample, f)[0] for f in spellings)):
        return Role.DATES
    numbers = frame.heading.notation.numbers(sample)
    # Most columns hold small fractions, which are neither times nor counts.
    if name and sum(numbers) % 1 > 0 and min(numbers) < 1600 and not timely:
        return Role.NUMBERS
    if not is_numeric(sample):
        periods = (key or (dated and timely)) and all(re.search(r"\d", cell) for cell in sample)
        dates = periods or 2 * sum(map(looks_like_date, sample)) > len(sample)
        return Role.DATES if dates else Role.TEXT
    values = np.extract(np.isfinite(numbers), numbers)
    whole = len(values) > 0 and (values % 1 == 0).all()
    every = values
    if whole or (len(values) > 1 and calendar_of(values)):
        numbers = frame.heading.notation.numbers(frame.cells(column))
        every = np.extract(np.isfinite(numbers), numbers)
        # The steps of shuffled times show only in all the rows.
        values = every if dated and calendar_of(every) else values
    if len(values) > 1 and _is_time(name, values, dated):
        return Role.DATES
    if whole and (role := _counting(name, every, dated or timely)):
        return role
    return Role.NUMBERS if name else Role.UNNAMED if sample else Role.EMPTY


def _counting(name: str, values: Array, expected: bool) -> Role | None:
    """The role of whole numbers that only number the rows. A counter may be `expected` here."""
    steps, labelled = np.diff(values), expected or is_named(name, COUNTER_NAMES)
    if re.fullmatch(ID_NAMES, name.lower()) or is_named(name, ID_NAMES):
        return Role.ROW_NUMBERS
    from_one = len(steps) > 1 and values[0] in (0, 1) and (steps == 1).all()
    by_ones = labelled and len(steps) > 8 and {*steps} in ({1}, {-1})
    if from_one or by_ones:
        return Role.ROW_NUMBERS if labelled else Role.COUNTING
    if is_named(name, "index|row") and (steps > 0).all():  # Some rows were left out, or it is real.
        return Role.ROW_NUMBERS if 2 * np.sum(steps == 1) >= len(steps) else Role.COUNTING
    return None


def _is_time(name: str, values: Array, dated: bool) -> bool:
    named, steps = is_named(name, TIME_NAMES), np.diff(np.sort(values))
    ordered = is_ordered(values) and bool(steps.all())
    steady = share_of_even_steps(values) >= 0.6  # As between trading days, even with holidays.
    if not (calendar := calendar_of(values)):
        counts = (values % 1 == 0).all() and values.max() <= WEEKS and len(name) > 1
        # Other calendars, such as Julian days, show by their whole steps and their weekends.
        days = steady and not any(steps % 1) and steps.min() == 1 and np.mean(steps == 3) > 0.1
        return dated and bool((named and counts) or (ordered and (days or (named and steady))))
    kind, days = calendar
    if kind == "digits":  # Few other numbers are all valid months and days.
        return named or not name or len(set(days)) > 5
    if named or not name:
        return dated or ordered
    # Without a name to say so, the steps must be those of a clock or a calendar.
    if kind == "years" and {*steps} == {0, 1} and is_ordered(values):  # Several rows to a year.
        return dated
    if len(steps) < 5 or not steps.all():
        return False
    if kind == "Unix times":
        minutes = np.diff(np.sort(days)) * 24 * 60
        return np.allclose(minutes, minutes.round(), 0, 1e-6)
    fine = middle(steps) < 0.3  # At most a quarter of a year, or of a day.
    if kind == "years":
        return dated and bool((steps == 1).all() or (fine and (ordered or steady)))
    return dated and steady and bool(fine or (steps.min() in CALENDAR_STEPS and not any(steps % 1)))
