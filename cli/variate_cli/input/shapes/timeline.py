"""When each row of a table was observed."""

import re
from collections.abc import Sequence

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate.tables.dates import calendar_of, looks_like_clock, looks_like_date, readings
from variate_cli.input.numerals import is_missing, quoted
from variate_cli.input.shapes import roles
from variate_cli.input.shapes.dataset import Dataset, Observations
from variate_cli.input.shapes.roles import Role, is_named, is_numeric, is_ordered

LONGEST_CLOSURE = 14  # In days. Markets close for up to ten, around a new year.
HOLE = 3.5  # A step between dates is a hole only if it is this many times the usual step.
PARTS_OF_A_YEAR = ("quarter|qtr", "month", "day")
REMEDY = "give their spelling with --date-format, such as %d/%m/%Y, or none to keep the order"


def time_column(table: Observations) -> int | None:
    """The best column of dates: whole before partial, text before numbers, and then by name."""

    def rank(column: int) -> tuple[bool, ...]:
        name, sample = table.columns[column], table.first.sample(column)
        partial = looks_like_clock(sample[0]) or (max(map(len, sample)) < 3)
        coded = not (is_numeric(sample) or looks_like_date(sample[0]))
        return partial, coded, is_numeric(sample), not is_named(name, roles.TIME_NAMES)

    ignored = table.heading.options.date_format == "none"
    return None if ignored else min(table.having(Role.DATES), key=rank, default=None)


def whole_dates(table: Observations, cells: dict[int, list[str]], time: int) -> list[str]:
    """Each row's date, joined with any quarter, month, day or time of day in other columns."""
    others = [column for column in cells if column != time]
    finer = [column for column in others if looks_like_clock(cells[column][0])]
    if re.fullmatch(r"\d{4}", cells[time][0].strip()):
        named = [c for unit in PARTS_OF_A_YEAR for c in others if is_named(table.columns[c], unit)]
        counts = [c for c in table.having(Role.DATES) if c > time and len(cells[c][0].strip()) < 3]
        finer = [*dict.fromkeys(named + counts), *finer]
    rows = zip(*(cells[column] for column in (time, *finer)), strict=True)
    return [" ".join(words).strip() for words in rows]


def days_of(table: Observations, data: Dataset, dates: list[str], needed: bool) -> Array | None:
    """Each row's day. None if the dates cannot be read, unless they are `needed`."""
    stated, distinct = table.heading.options.date_format, list(dict.fromkeys(dates))
    if stated or not is_numeric(distinct[:25]):
        found, read = readings(distinct, stated)
        if not (found or stated):
            found = _periods(_ranks(distinct))
    else:
        numbers = np.asarray(table.heading.notation.numbers(distinct))
        calendar, read = calendar_of(numbers), int(np.isnan(numbers).argmax())
        found = [calendar[1]] if calendar else _periods(numbers)
    # Of two spellings, believe the one that puts the rows in order, or else at even steps.
    even = (days for days in found if roles.share_of_even_steps(days) == 1)
    found = list(filter(is_ordered, found)) or list(even) or found
    if found and all(np.array_equal(days.argsort(), found[0].argsort()) for days in found):
        days = min(found, key=lambda days: np.ptp(np.diff(np.sort(days)) if days[1:].size else 0))
        return np.array(list(map(dict(zip(distinct, days, strict=True)).get, dates)), float)
    if not (needed or stated or read > 5):  # After so many dates, one that is not is a fault.
        return None
    if found:
        raise InputError(f"{data.name}: dates such as {dates[0]} can be read two ways; {REMEDY}")
    cell = distinct[read]
    problem = "the date is missing" if is_missing(cell) else f"{quoted(cell)} is not a date"
    like = " like those above; for several tables use --table, or else" if read else ";"
    raise InputError(f"{data.place(dates.index(cell))}: {problem}{like} {REMEDY}")


def holes(days: Array) -> "np.typing.NDArray[np.bool]":
    """Which steps between the days are far longer than weekends and holidays explain."""
    steps = np.diff(days)
    # A fifth of the steps between trading days are weekends, so this quantile counts them as usual.
    usual = np.sort(steps)[int(0.85 * (len(steps) - 1))] if len(steps) else 0
    return steps > max(LONGEST_CLOSURE, HOLE * usual)


def _periods(numbers: Array) -> list[Array]:
    """Numbered periods have no known length, and give an order only if they run in one."""
    ordered = np.isfinite(numbers).all() and is_ordered(numbers)
    return [numbers.argsort().argsort().astype(float)] if ordered else []


def _ranks(cells: Sequence[str]) -> Array:
    """The order of labels such as Week 7 or 2020H1, by their numbers. NaN if their words differ."""
    numbers = [list(map(float, re.findall(r"\d+", cell))) for cell in cells]
    ranks = np.argsort(sorted(range(len(cells)), key=numbers.__getitem__)).astype(float)
    return ranks if len({re.sub(r"\d+", "0", cell) for cell in cells}) == 1 else ranks * np.nan
