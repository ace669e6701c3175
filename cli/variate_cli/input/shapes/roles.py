"""What a column of a data set holds, judged by its first values. Its name is a second witness."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import filterfalse, islice

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate_cli.input.cells import Record
from variate_cli.input.dates import are_packed_dates, calendar_of, looks_like_date, readings
from variate_cli.input.frame import Frame
from variate_cli.input.numerals import UNSTORED, is_missing, is_number

SAMPLE_ROWS = 25
DATE_NAMES = r"date|datetime|timestamp|datum|fecha"
TIME_NAMES = (
    rf".*({DATE_NAMES}|time)(utc|ms)?|(year|yr|jahr|month|quarter|week|day|period)s?|t|ts|when"
)
ID_NAMES = r"|unnamed0|rownames|id|.*[ _.]id|permno|gvkey|code|ticker|symbol"
COUNTER_NAMES = r"index|rows?|row(id|num|number)|obs\w*|n[or]?|num|number|case|subject|[ix]?\d*"
CALENDAR_STEPS = (1, 7, 28, 29, 30, 31, 89, 90, 91, 365)  # In days.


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
    unsure = [c for c in dates if _is_unsure(names[c], sample_of(frame, c))]
    for column in unsure if len(unsure) < len(dates) else ():
        roles[column] = Role.NUMBERS
    return roles


def sample_of(frame: Frame, column: int, size: int = SAMPLE_ROWS) -> list[str]:
    """The first cells of a column that hold something."""

    def filled(records: Sequence[Record]) -> list[str]:
        cells = filterfalse(is_missing, (cells[column].strip() for _, cells in records))
        return list(islice(filterfalse(frame.heading.codes.__contains__, cells), size))

    return sample if len(sample := filled(frame.first_records)) == size else filled(frame.records)


def is_numeric(sample: Sequence[str]) -> bool:
    """Text among mostly numbers is a fault to report, not a reason to drop the column."""
    return 2 * sum(is_number(cell.strip("()-")) or cell == UNSTORED for cell in sample) >= len(
        sample
    )


def is_named(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[\W_]", "", folded(name))))


def is_steady(values: Array) -> bool:
    """Whether most steps are alike, as those between months, or between trading days, are."""
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    if len(steps) < 4 or (steps <= 0).any():
        return False
    return bool(np.mean(np.abs(steps / np.sort(steps)[len(steps) // 2] - 1) < 0.15) >= 0.6)


def _is_unsure(name: str, sample: Sequence[str]) -> bool:
    return bool(name) and is_numeric(sample) and not is_named(name, TIME_NAMES)


def _role(frame: Frame, column: int, dated: bool) -> Role:
    name, sample = frame.heading.columns[column], sample_of(frame, column)
    stated = frame.heading.options.date_format
    if sample and (is_named(name, DATE_NAMES) or (stated and readings(sample, stated)[0])):
        return Role.DATES
    if dated and column == 0 and are_packed_dates(sample):
        return Role.DATES
    numbers = frame.heading.notation.numbers(sample)
    # Most columns hold small fractions, which are neither times nor counts.
    if name and sum(numbers) % 1 > 0 and min(numbers) < 1600 and not is_named(name, TIME_NAMES):
        return Role.NUMBERS
    values = np.asarray(numbers)
    if not np.isfinite(values).all() and not is_numeric(sample):
        leading = is_named(name, TIME_NAMES) or (column == 0 and len(set(sample)) == len(sample))
        periods = dated and leading and all(re.search(r"\d", cell) for cell in sample)
        dates = periods or 2 * sum(map(looks_like_date, sample)) > len(sample)
        return Role.DATES if dates else Role.TEXT
    values = values[np.isfinite(values)]
    if (
        dated and len(values) > 1 and calendar_of(values)
    ):  # The steps of shuffled times need every row.
        every = np.asarray(frame.heading.notation.numbers(frame.cells(column)))
        values = every if calendar_of(every) else values
    if len(values) > 1 and _is_time(name, values, dated):
        return Role.DATES
    if len(values) and (values % 1 == 0).all():
        if re.fullmatch(ID_NAMES, name.lower()) or is_named(name, ID_NAMES):
            return Role.ROW_NUMBERS
        steps = np.diff(np.asarray(frame.heading.notation.numbers(frame.cells(column))))
        steps, labelled = steps[~np.isnan(steps)], is_named(name, f"{COUNTER_NAMES}|{TIME_NAMES}")
        from_one = len(steps) > 1 and values[0] in (0, 1) and (steps == 1).all()
        by_ones = len(steps) > 8 and abs(steps.sum()) == len(steps) and (abs(steps) == 1).all()
        if (
            (is_named(name, "index|row") and (steps > 0).all())
            or from_one
            or (by_ones and (labelled or dated))
        ):
            return Role.ROW_NUMBERS if labelled or dated else Role.COUNTING
    return Role.NUMBERS if name else Role.UNNAMED if sample else Role.EMPTY


def _is_time(name: str, values: Array, dated: bool) -> bool:
    named = is_named(name, TIME_NAMES)
    if not (calendar := calendar_of(values)):
        counts = (values % 1 == 0).all() and values.max() <= 53 and len(name) > 1  # Of the weeks.
        return dated and named and bool(counts or is_steady(values))
    kind, days = calendar
    if kind == "digits":  # Few other numbers are all valid months and days.
        return named or not name or len(set(days)) > 5
    ordered = bool(abs(np.sign(np.diff(days)).sum()) == len(days) - 1)
    if named or not name:
        return dated or ordered
    # Without a name to say so, the steps must be those of a clock or a calendar.
    steps = np.diff(np.sort(days))
    if kind == "Unix times":
        minutes = steps * 24 * 60
        return len(steps) > 4 and bool(
            minutes.min() > 0 and np.allclose(minutes, minutes.round(), 0, 1e-6)
        )
    if kind == "years":  # One after another, or in small fractions that run in order.
        fits = np.allclose(np.diff(np.sort(values)), 1) or (
            ordered and np.ptp(values) < len(steps) / 3
        )
    else:
        daily = steps.min() in CALENDAR_STEPS and not any(steps % 1)
        fits = is_steady(np.sort(days)) and (daily or (ordered and np.median(steps) < 0.3))
    return dated and len(steps) > 4 and bool(fits)
