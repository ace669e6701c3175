"""Where the data start: at the first row of numbers that is not a title."""

import re
from collections import Counter
from collections.abc import Sequence

from variate_cli.input.cells import Row, count_numbers, has_number, is_comment, is_names, is_prose
from variate_cli.input.frame import SEARCHED_ROWS
from variate_cli.input.numerals import is_text

UNIT_CELL = r"\((?!\d*\.\d+\)).*\)|\[.*\]|"  # In a row of units: (kg), [kg] or empty, not (.88).
LOOK_AHEAD = 4  # A row is compared with this many below it.
FEWEST_ALIKE = 3  # So many rows of one width are no chance, even if they read as prose.


def first_data_row(rows: Sequence[Row]) -> int:
    """Its position, or the number of rows if none holds a number."""
    numeric = [i for i, row in enumerate(rows[:SEARCHED_ROWS]) if has_number(row.cells)]
    if not numeric:
        return len(rows)
    widest = _widest_data_row([rows[i] for i in numeric])
    data = (i for i in numeric if not _is_title(rows[i], rows[i + 1 : i + 1 + LOOK_AHEAD], widest))
    first = next(data, numeric[0])
    while first and _is_faulty_data(rows[first - 1], may_be_units=first > 1):
        first -= 1
    return first


def is_units(row: Row) -> bool:
    """Units in brackets, or nothing but dashes for quantities that have none."""
    bracketed = all(re.fullmatch(UNIT_CELL, cell) for cell in row.cells[1:])
    dashed = set(row.cells) <= {"", "-"}
    return any(row.cells[1:]) and (bracketed or dashed)


def _widest_data_row(numeric: Sequence[Row]) -> Row:
    """A long title may be wider than the data, but it is prose and has few rows of its width."""
    alike = Counter(row.filled for row in numeric)
    data = [row for row in numeric if alike[row.filled] >= FEWEST_ALIKE or not is_prose(row.cells)]
    return max(data or numeric[-1:], key=lambda row: (row.filled, row.number))


def _is_faulty_data(row: Row, may_be_units: bool) -> bool:
    """Whether a row holds nothing but missing or mistyped values, beside its label."""
    values = row.cells[1:] or row.cells
    if not any(values) or any(map(is_text, values)) or has_number(values):
        return False
    return not (may_be_units and is_units(row))


def _is_title(row: Row, below: Sequence[Row], widest: Row) -> bool:
    """Whether a row with a number in it stands above the data, as `Rows:,20` does."""
    if not below:
        return False
    label, is_above_names = row.cells[0], is_names(below[0].cells)
    # In a sentence, a word such as "Missing" is no missing value.
    starts_with_word = is_text(label) or (label.isalpha() and is_prose(row.cells))
    if not starts_with_word:
        return row.filled == 1 and is_above_names
    if label.endswith(":") and not widest.cells[0].endswith(":"):
        return True

    is_set_apart = below[0].number > row.number + 1
    has_several_values = count_numbers(row.cells) > 1 and not is_prose(row.cells)
    if row.filled == widest.filled:
        data_lack_labels = not is_text(widest.cells[0])
        witnesses = [is_set_apart, is_above_names, data_lack_labels].count(True)
        return witnesses >= 2 and not has_several_values
    if is_set_apart and is_above_names:
        return True

    ends_in_value = not is_text(row.cells[row.filled - 1])
    if row.filled == below[0].filled - 1 and ends_in_value and not is_above_names:
        return False  # It is the tip of a triangle.
    widths_below = [other.filled for other in below if has_number(other.cells)]
    starts_a_run = widths_below == [row.filled] * LOOK_AHEAD
    return is_comment(label) or not (has_several_values or starts_a_run)
