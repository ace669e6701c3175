"""Numbers that identify, date or weigh the rows, and so are no measurements.

A column is left out only if its name and its values both say so. If just one does, we ask.
"""

from enum import Enum
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import are_automatic
from variate.tables._names import CALENDAR_WORDS, NUMBERING_NAMES, Hint, hint_of, is_named, words_of
from variate.tables._roles import WEEKS, Role, has_fraction, is_ordered, is_whole

JUDGED_ROWS = 5000  # The same rows are judged whether or not the rest are read in blocks.
FEWEST_LEVELS = 5  # Fewer are flags and ratings, whatever their order.
FEWEST_ROWS = 6  # In fewer, any pattern may be chance.
FEWEST_SORTED = 12  # Small tables are often sorted by a measurement.
EVEN_STEP = 0.02  # A clock's steps differ by this share when its times are rounded.
CUT_IMBALANCE = 0.01  # Of the range. The mean moves so far if the judged rows end within a cycle.
LEAST_SERIAL, SERIAL_SPREAD = 1e5, 1.5  # Serial numbers are long, and begin alike.
LARGEST_SORTING_KEY = 1e6
YEARS = 1500, 2100


class Pattern(Enum):
    """What the values look like, in the words of a question."""

    COUNTS_ROWS = "counts the rows"
    EVEN = "goes in even steps, with each value equally often"
    SERIAL = "holds long numbers that are all different, like serial numbers"
    NUMBERS_RUNS = "numbers runs of rows"
    SORTED = "holds whole numbers that sort the rows"
    BALANCED = "holds each of its values equally often"
    NONE = ""


SURE_PATTERNS = Pattern.COUNTS_ROWS, Pattern.EVEN, Pattern.SERIAL, Pattern.NUMBERS_RUNS


class Judgement(NamedTuple):
    role: Role = Role.NUMBERS
    doubt: str = ""  # Why the column may not be a measurement, if that is not settled.


def could_be_keys(headings: list[str], values: Array) -> list[int]:
    """The columns worth judging: those with a telling name, and those that may have a pattern."""
    first = values[:FEWEST_SORTED]
    steps = np.diff(first, axis=0)
    with np.errstate(invalid="ignore"):
        is_like_first = np.abs(steps - steps[:1]) <= EVEN_STEP * np.abs(steps[:1])
        may_have_pattern = np.asarray(is_like_first.all(axis=0))
        if (whole := np.flatnonzero(~has_fraction(first))).size:
            rows = np.asfortranarray(values[:JUDGED_ROWS, whole])
            least, most = np.fmin.reduce(rows), np.fmax.reduce(rows)
            # Even levels that occur equally often have their mean in the middle.
            slack = CUT_IMBALANCE * (most - least) if len(values) > JUDGED_ROWS else 0
            is_lopsided = np.abs(rows.mean(axis=0) - (least + most) / 2) > slack + 1e-9
            falls = (steps[:, whole] < 0).any(axis=0)
            may_have_pattern[whole] = ~(is_lopsided & falls) | (least >= LEAST_SERIAL)
    suspects = may_have_pattern.tolist()
    return [
        column
        for column, name in enumerate(headings)
        if suspects[column] or not name or hint_of(name) is not Hint.NONE
    ]


def judge(name: str, column: Array, is_first: bool, dated: bool) -> Judgement:
    """`is_first` among the numbers is where keys stand. `dated` rows hold prices or returns."""
    values = column[:JUDGED_ROWS][~np.isnan(column[:JUDGED_ROWS])]
    if not len(values):
        return Judgement()
    hint, whole = hint_of(name), is_whole(values)
    pattern = _pattern(values, whole, is_cut=len(column) > JUDGED_ROWS)
    has_no_name = not name or name == "X" or are_automatic([name])
    if pattern is Pattern.COUNTS_ROWS and (has_no_name or dated):
        return Judgement(Role.ROW_LABELS)
    if not name:
        return Judgement(doubt="has no name")
    if hint is Hint.WEIGHT and values.min() >= 0:
        return Judgement(doubt="is named like the rows' weights, which are never applied")
    if hint in (Hint.CALENDAR, Hint.CLOCK):
        return _judge_time(name, hint, values, pattern)
    if whole and hint in (Hint.IDENTIFIER, Hint.KEY, Hint.COUNTER):
        return _judge_key(name, hint, values, pattern, dated)
    if dated:
        return Judgement()
    is_doubtful = pattern in SURE_PATTERNS or (
        whole and is_first and _leads_as_key(values, pattern)
    )
    if is_doubtful or (whole and hint is Hint.CATEGORY and pattern is not Pattern.NONE):
        return Judgement(doubt=pattern.value)
    return _named_like_key() if whole and is_named(name, NUMBERING_NAMES) else Judgement()


def _leads_as_key(values: Array, pattern: Pattern) -> bool:
    """A table is often sorted by its key. Counts start at 0, and amounts are larger."""
    is_sorted = pattern in (Pattern.SORTED, Pattern.BALANCED) and (np.diff(values) >= 0).all()
    return bool(is_sorted and values[0] > 0 and values[-1] < LARGEST_SORTING_KEY)


def _judge_key(name: str, hint: Hint, values: Array, pattern: Pattern, dated: bool) -> Judgement:
    numbers_things = pattern in SURE_PATTERNS and _has_no_holes(values)
    if hint is Hint.IDENTIFIER or numbers_things or _counts_levels(values):
        return Judgement(Role.IDENTIFIER)
    if hint is Hint.KEY and pattern is not Pattern.NONE:
        return Judgement(Role.IDENTIFIER)
    if dated and pattern is not Pattern.SORTED:
        return Judgement()
    if pattern is not Pattern.NONE:
        return Judgement(doubt=pattern.value)
    is_flag = values.min() >= 0 and values.max() <= 1
    if not is_flag and (hint is Hint.KEY or is_named(name, NUMBERING_NAMES)):
        return _named_like_key()
    is_filtered_counter = len(words_of(name)) == 1 and _rises(values)
    return Judgement(doubt="rises with the rows") if is_filtered_counter else Judgement()


def _judge_time(name: str, hint: Hint, values: Array, pattern: Pattern) -> Judgement:
    """A name of one word, such as year, says more than one that only ends so, like birth_year."""
    words, whole = words_of(name), is_whole(values)
    is_bare = len(words) == 1 or set(words) <= {*CALENDAR_WORDS, "of"}
    if words[-1] in ("year", "yr") and YEARS[0] <= values.min() and values.max() <= YEARS[1]:
        is_sure = is_bare or is_ordered(values) or pattern is not Pattern.NONE
        return Judgement(Role.TIME) if is_sure else Judgement(doubt="holds years")
    is_clock = pattern in (Pattern.COUNTS_ROWS, Pattern.EVEN) and len(set(values)) == len(values)
    is_in_calendar = whole and values.min() >= 1 and values.max() <= WEEKS and _has_no_holes(values)
    if is_bare and (is_clock or (hint is Hint.CALENDAR and is_in_calendar)):
        return Judgement(Role.TIME)
    is_designed = pattern not in (Pattern.NONE, Pattern.SORTED) or _counts_levels(values)
    # A plain time is most often a measurement, such as how long a patient lived.
    is_telling = is_bare and whole and words[-1] not in ("time", "t", "hour")
    return _named_like_time() if is_designed or is_telling else Judgement()


def _named_like_key() -> Judgement:
    return Judgement(doubt="is named like an identifier")


def _named_like_time() -> Judgement:
    return Judgement(doubt="is named like a point in time")


def _pattern(values: Array, whole: bool, is_cut: bool) -> Pattern:
    """If the column `is_cut` short, a level may lack its last rows."""
    if len(values) < FEWEST_ROWS:
        return Pattern.NONE
    changes = np.diff(values)
    if values[0] in (0, 1) and (changes == 1).all():
        return Pattern.COUNTS_ROWS
    levels, counts = _tally(values)
    if len(levels) < FEWEST_LEVELS:
        return Pattern.NONE
    steps = np.diff(levels)
    is_balanced = np.ptp(counts[:-1]) <= 1 if is_cut else counts.min() == counts.max()
    # Settings that recur, such as doses of 10, 20 and 30, are even too. Numbers go by ones.
    is_even = np.ptp(steps) <= EVEN_STEP * steps[0] if counts.max() == 1 else (steps == 1).all()
    if is_balanced and is_even:
        return Pattern.EVEN
    if is_balanced and counts[0] > 1:
        return Pattern.BALANCED
    if not whole:
        return Pattern.NONE
    is_long = levels[0] >= LEAST_SERIAL and levels[-1] < SERIAL_SPREAD * levels[0]
    if is_long and counts.max() == 1 and _has_idle_digits(levels):
        return Pattern.SERIAL
    if len(values) < FEWEST_SORTED or (changes < 0).any():
        return Pattern.NONE
    return Pattern.NUMBERS_RUNS if levels[0] == 1 and (steps == 1).all() else Pattern.SORTED


def _has_idle_digits(levels: Array) -> bool:
    """Measurements are often rounded to tens or more, and serial numbers never are."""
    return bool((levels % 10).any())


def _tally(values: Array) -> tuple[Array, Array]:
    """The distinct values, and how often each occurs."""
    ordered = np.sort(values)
    ends = np.append(np.flatnonzero(ordered[1:] != ordered[:-1]), len(ordered) - 1)
    return ordered[ends], np.diff(ends, prepend=-1)


def _counts_levels(values: Array) -> bool:
    """Whether they are 1, 2, … equally often, as blocks are. Few levels need a name to confirm."""
    levels, counts = _tally(values)
    is_numbering = len(levels) > 1 and levels[0] == 1 and _has_no_holes(levels)
    return bool(is_numbering and counts.min() == counts.max() and len(values) > 2)


def _has_no_holes(values: Array) -> bool:
    return bool((np.diff(_tally(values)[0]) == 1).all())


def _rises(values: Array) -> bool:
    return len(values) > 2 and bool((np.diff(values) > 0).all())
