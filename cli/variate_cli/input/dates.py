"""A column of dates as a count of days. One spelling must read the whole column."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache

import numpy as np

from variate._support.arrays import Array

MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DATE_SIGNS = rf"""(?x)
    (?<!\d)(1[89]|20)\d\d(?!\d)                 # a year
    | ^\d\d?[-/.]\d\d?[-/.]\d\d\b | ^\d{{8}}[ t]\d  # 31/12/20, 20201231 16:00
    | ^q[1-4]\W\d\d$ | ^[1-4]q\d\d$             # Q4 20, 4Q20
    | ^(\d\d?\W?)?({MONTHS})[a-z]*\W*\d\d?\b | ^\d\d\W({MONTHS})$
"""
ZONE = r" ?(?:utc|gmt)?(z|[-+]\d\d:?\d\d)?(?: [a-z]+)?"
CLOCK = rf"[ t]?(?<!\d)(\d\d?:\d\d(?::[\d.]+)?(?: ?[ap]m)?){ZONE}$"
WEEKDAY = r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*"
NOISE = rf"{WEEKDAY}|(?<=\d)(st|nd|rd|th|m)(?![a-z])|\b(at|utc|gmt)\b|\bm(?=\d)"
# Each letter is a field of strptime. They read a date's words, whatever marks stood between them.
ORDERS = "Ymd mdY dmY mdy dmy ymd dbY bdY Ybd dby bdy bY Yb by yb Ym mY my Y"
# Dates that are also numbers, and that `calendar_of` does not know: 200114, 01142020, 04.2001.
PACKED = {
    "%y%m%d": r"\d{6}",
    "%m%d%Y": r"\d{3,4}(19|20)\d\d",
    "%d%m%Y": r"\d{3,4}(19|20)\d\d",
    "%m.%Y": r"\d\d?\.(19|20)\d\d",
}
CENTURY = 36_525
DAY = 86_400


def looks_like_date(cell: str) -> bool:
    return bool(re.search(DATE_SIGNS, cell.lower()))


def looks_like_clock(cell: str) -> bool:
    return bool(re.fullmatch(CLOCK, cell.strip().lower()))


def are_packed_dates(cells: Sequence[str]) -> bool:
    """Whether these numbers are all distinct, valid dates. Ten prices hardly ever are."""
    return len(set(cells)) == len(cells) >= 10 and any(
        all(re.fullmatch(shape, cell) for cell in cells) and readings(cells, spelling)[0]
        for spelling, shape in PACKED.items()
    )


def readings(cells: Sequence[str], stated: str | None) -> tuple[list[Array], int]:
    """The days by each spelling that reads every cell, and the most cells that any has read."""
    spellings: list[Callable[[str], float]] = [lambda cell: _days(datetime.fromisoformat(cell))]
    spellings += map(_in_order, ORDERS.split())
    if stated:
        spellings = [lambda cell: _days(datetime.strptime(cell, stated))]
    found, most = [], 0
    for spelling in spellings:
        days: list[float] = []
        with suppress(ValueError, re.error):
            days.extend(map(spelling, cells))
            found.append(_within_a_century(np.array(days)))
        most = max(most, len(days))
        if found and spelling is spellings[0]:
            break
    return found, most


def ranks_of_periods(cells: Sequence[str]) -> Array:
    """The order of labels such as Week 7 or 2020H1, by their numbers. NaN if their words differ."""
    if len({re.sub(r"\d+", "0", cell) for cell in cells}) > 1:
        return np.full(len(cells), np.nan)
    numbers = [list(map(float, re.findall(r"\d+", cell))) for cell in cells]
    return np.argsort(sorted(range(len(cells)), key=numbers.__getitem__)).astype(float)


def calendar_of(values: Array) -> tuple[str, Array] | None:
    """Which kind of time all these numbers could be, and the days that they would stand for."""
    low, high, whole = values.min(), values.max(), (values == np.floor(values)).all()
    if not np.isfinite(values).all():
        return None
    for scale in (1, 100, 10**6, 10**8):  # 202012, 20201231, and that with minutes or seconds.
        year, month = np.divmod(values // scale, 100)
        day = values % scale * 100 / scale if scale > 1 else np.ones(1)
        valid = (year >= 1600) & (year < 2200) & (month >= 1) & (month <= 12) & (day >= 1)
        if whole and (valid & (day < 32)).all():
            return "digits", CENTURY / 100 * (year + month / 12) + day * 30 / 31
    if low >= 1600 and high < 2200:
        return "years", values * CENTURY / 100 if whole else values  # Fractions only give an order.
    if low >= 10_000 and high < 73_000:  # From 1927 to 2099.
        return "spreadsheet days", values
    for ticks in (1, 1e3, 1e6, 1e9):  # In a second. From 1973 to 2100.
        if low >= 1e8 * ticks and high < 4.1e9 * ticks:
            return "Unix times", values / ticks / DAY
    return None


def _in_order(fields: str) -> Callable[[str], float]:
    pattern = " ".join(f"%{field}" for field in fields)

    @cache  # Days recur, with many times in each.
    def day(text: str) -> float:
        text = re.sub(r"q([1-4])|\b([1-4])q", _first_month, re.sub(NOISE, " ", text))
        text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", text)
        words = (word if word.isdigit() else word[:3] for word in re.findall(r"\d+|[a-z]+", text))
        return _days(datetime.strptime(" ".join(words), pattern))

    def moment(cell: str) -> float:
        text = cell.lower()
        clock = re.search(CLOCK, text) if ":" in text else None
        return day(text[: clock.start()]) + _time_of_day(*clock.groups("")) if clock else day(text)

    return moment


@cache
def _time_of_day(clock: str, zone: str) -> float:
    pattern = "%I:%M" if clock.endswith("m") else "%H:%M"
    pattern += ":%S" * (clock.count(":") > 1) + ".%f" * ("." in clock) + "%p" * clock.endswith("m")
    text = f"1970 {clock.replace(' ', '')}{zone.upper()}"
    return _days(datetime.strptime(text, f"%Y {pattern}{'%z' * bool(zone)}"))


def _first_month(quarter: re.Match[str]) -> str:
    return f" {MONTHS.split('|')[3 * int(quarter[1] or quarter[2]) - 3]} "


def _days(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() / DAY


def _within_a_century(days: Array) -> Array:
    """strptime puts the year 68 a century after 69. Such dates go back to close the gap."""
    steps = np.diff(ordered := np.sort(days))
    if len(steps) and days.min() >= -366 and steps.max() > CENTURY - np.ptp(days) >= 0:
        return np.where(days > ordered[steps.argmax()], days - CENTURY, days)
    return days
