"""A column of dates as a count of days. One spelling must read the whole column."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache, partial

import numpy as np

from variate._support.arrays import Array

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
QUARTER = r"q([1-4])|\b([1-4])q"
FIRST_MONTHS = {"1": " jan ", "2": " apr ", "3": " jul ", "4": " oct "}
DATE_SIGNS = rf"""(?x)
    (?<!\d)(1[89]|20)\d\d(?!\d)                 # a year
    | ^\d\d?[-/.]\d\d?[-/.]\d\d\b | ^\d{{8}}[ t]\d  # 31/12/20, 20201231 16:00
    | ^q[1-4]\W+\d\d$ | ^[1-4]q\d\d$            # Q4 20, 4Q20
    | ^(\d\d?\W?)?({MONTHS})[a-z]*\W*\d\d?\b | ^\d\d\W({MONTHS})$
"""
# A time of day with its offset (group 1), and the name of its zone.
CLOCK = (
    r"(?<!\d)(\d\d?:\d\d(:[\d.]+)?(?i: ?[ap]m\b)?( ?[-+]\d\d:?\d\d)?)( ?[A-Z]+\b| \w+/[A-Z]\w+)?"
)
WORD = re.compile(r"\d+|[^\W\d_]{3,}")
SHORT_LEADING_YEAR = r"^(\D*)(\d\d)(?=\D*$| \d+ \d)"  # The 20 of "dec 20" and of "20 12 31".
STAND_IN_DAY = 28  # Every month has it, and it cannot be taken for a month.
REMEMBERED = 100_000  # More than the seconds of a day, and than the days of two centuries.
NO_YEAR = datetime(4, 1, 1)  # Fills the fields that a date lacks. It is a leap year.
EPOCH = datetime(1970, 1, 1)
CENTURY = 36_525
DAY = 86_400
FIRST_SHORT_YEAR = -366  # In days from 1970. No year of two digits is read as one before 1969.


def looks_like_date(cell: str) -> bool:
    return bool(re.search(DATE_SIGNS, cell.lower()))


def looks_like_clock(cell: str) -> bool:
    return bool(re.fullmatch(CLOCK, cell.strip()))


def readings(cells: Sequence[str], stated: str | None) -> tuple[list[Array], int]:
    """The days by each spelling that reads every cell, and the most cells that any has read."""
    if stated:
        return _read_by(cells, [lambda cell: _days(datetime.strptime(cell, stated))])
    # ISO dates are the usual ones, and the standard library reads them fastest.
    found, most = _read_by(cells, [lambda cell: _days(datetime.fromisoformat(cell))])
    if found:
        return found, most
    return _read_by(cells, [partial(_spelled, leading) for leading in ("year", "month", "day")])


def _read_by(
    cells: Sequence[str], spellings: Sequence[Callable[[str], float]]
) -> tuple[list[Array], int]:
    found, most = [], 0
    for spelling in spellings:
        days: list[float] = []
        with suppress(ValueError, OverflowError, re.error):
            days.extend(map(spelling, cells))
            found.append(_within_a_century(np.array(days)))
        most = max(most, len(days))
    return found, most


def calendar_of(values: Array) -> tuple[str, Array] | None:
    """Which kind of time all these numbers could be, and the days that they would stand for."""
    low, high, whole = values.min(), values.max(), (values == np.floor(values)).all()
    for scale in (1, 100, 10**6, 10**8):  # 202012, 20201231, and that with minutes or seconds.
        if whole and low >= 1600_00 * scale and high < 2200_00 * scale:
            year, month = np.divmod(values // scale, 100)
            day = values % scale * 100 / scale if scale > 1 else np.ones(1)
            if ((month >= 1) & (month <= 12) & (day >= 1) & (day < 32)).all():
                return "digits", CENTURY / 100 * (year + month / 12) + day * 30 / 31
    if low >= 1600 and high < 2200:
        return "years", values * CENTURY / 100 if whole else values  # Fractions only give an order.
    if low >= 10_000 and high < 73_000:  # From 1927 to 2099.
        return "spreadsheet days", values
    for ticks in (1, 1e3, 1e6, 1e9):  # In a second. From 1973 to 2100.
        if low >= 1e8 * ticks and high < 4.1e9 * ticks:
            return "Unix times", values / ticks / DAY
    return None


def _spelled(leading: str, cell: str) -> float:
    """The day and the time of day are read apart, because both recur in a long column."""
    if ":" not in cell or not (clock := re.search(CLOCK, cell)):
        return _day(leading, cell)
    return _day(leading, cell.replace(clock[0], " ")) + _time_of_day(clock[1])


@lru_cache(maxsize=REMEMBERED)
def _day(leading: str, cell: str) -> float:
    """The day, provided that its first number is its `leading` field."""
    words = _words(leading, cell)
    # dateutil takes 50 µs a date, so it reads one date of each month, and the day is put in after.
    place = _place_of_day(leading, words)
    if place is None:
        return _days(_date(leading, tuple(words)))
    day, words[place] = int(words[place]), str(STAND_IN_DAY)
    date = _date(leading, tuple(words))
    if date.day != STAND_IN_DAY:
        raise ValueError(cell)
    return _days(date.replace(day=day))


def _words(leading: str, cell: str) -> list[str]:
    """The numbers and names in a date, spelled as dateutil needs them.

    It knows no quarters, nor the M of 2020M01, and takes the 20 of Dec-20 for a day.
    """
    text = cell.lower().replace("utc", "")
    if "q" in text:
        text = re.sub(QUARTER, lambda found: FIRST_MONTHS[found[1] or found[2]], text)
    words = [word if word.isdigit() else word[:3] for word in WORD.findall(text)]
    if leading != "year":
        return words
    return re.sub(SHORT_LEADING_YEAR, r"\g<1>20\2", " ".join(words)).split()


def _place_of_day(leading: str, words: list[str]) -> int | None:
    """Which word is the day of the month, in a date that is nothing but a day, month and year."""
    numbers = [place for place, word in enumerate(words) if word.isdigit()]
    if len(words) != 3 or len(numbers) < (3 if leading == "month" else 2):
        return None
    place = numbers[{"day": 0, "month": 1, "year": -1}[leading]]
    return place if len(words[place]) <= 2 else None


@lru_cache(maxsize=REMEMBERED)
def _date(leading: str, words: tuple[str, ...]) -> datetime:
    """dateutil takes an order of the fields only as a hint, and would mix orders in a column."""
    text = " ".join(words)
    date = _parse(text, NO_YEAR, dayfirst=leading == "day")
    first = re.search(r"\d{1,4}", text)
    is_vague = date.year == NO_YEAR.year and all(map(str.isdigit, words))  # As 04/01 is.
    if is_vague or not first or int(first[0]) != getattr(date, leading):
        raise ValueError(text)
    return date


@lru_cache(maxsize=REMEMBERED)
def _time_of_day(clock: str) -> float:
    return _days(_parse(clock, EPOCH))


def _parse(text: str, default: datetime, dayfirst: bool = False) -> datetime:
    from dateutil.parser import parse  # Its import takes 12 ms, which ISO dates need not pay.

    return parse(text, default=default, dayfirst=dayfirst)


def _days(moment: datetime) -> float:
    return (moment.timestamp() if moment.tzinfo else (moment - EPOCH).total_seconds()) / DAY


def _within_a_century(days: Array) -> Array:
    """Two-digit years may be put a century apart, as 68 and 69 are. This closes such a gap."""
    ordered = np.sort(days)
    steps = np.diff(ordered)
    if not len(steps) or ordered[0] < FIRST_SHORT_YEAR:
        return days
    # On a circle of one century, the dates start after the widest gap.
    gap_round_the_back = CENTURY - np.ptp(days)
    if steps.max() > gap_round_the_back >= 0:
        return np.where(days > ordered[steps.argmax()], days - CENTURY, days)
    return days
