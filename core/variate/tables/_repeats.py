"""Rows that are not independent, because they are of the same subject."""

import numpy as np

from variate._support.wording import counted
from variate.tables._columns import DataError
from variate.tables._factors import Factor
from variate.tables._names import Hint, hint_of, names_replicates, names_subjects
from variate.tables._roles import Role, has_fraction
from variate.tables._selection import Selection

FEWEST_SUBJECTS = 5  # A column with fewer levels is a factor of the design, unless its name says.
LEADING_COLUMNS = 3  # Where a key stands, if its name does not tell.
MOST_KEYS = 6
CROSSED_SHARE = 0.8  # Of the subjects of a paired design are in several groups, despite dropouts.


class RepeatedRows(DataError):
    """Several rows are of one subject, which the column `key` names."""

    key = ""


def possible_keys(selection: Selection, taken: set[int]) -> list[int]:
    """The columns that might name the subjects, the likeliest first."""
    table = selection.table

    def is_possible(column: int) -> bool:
        name, role = table.headings[column], selection.roles[column]
        if names_replicates(name) or role in (Role.EMPTY, Role.ROW_LABELS, Role.DATES):
            return False
        if role is not Role.NUMBERS:
            return names_subjects(name) or len(set(table.sample(column))) > 2
        is_likely = hint_of(name) in (Hint.KEY, Hint.COUNTER) or column < LEADING_COLUMNS
        return is_likely and not has_fraction(table.head[:, column])

    others = [column for column in range(len(table.headings)) if column not in taken]
    keys = [] if table.is_plain else list(filter(is_possible, others))
    return sorted(keys, key=lambda column: not names_subjects(table.headings[column]))[:MOST_KEYS]


def refuse_repeated_key(name: str, key: Factor, groups: Factor | None) -> None:
    """Stop if a key by its name repeats, or if any column pairs the groups' rows off one to one."""
    known = key.codes >= 0 if groups is None else (key.codes >= 0) & (groups.codes >= 0)
    counts = np.bincount(key.codes[known], minlength=len(key.levels))
    repeated = np.count_nonzero(counts > 1)
    if 2 * repeated < len(counts) or not repeated:
        return
    found = "has several rows"
    is_paired = False
    if groups is not None:
        pairs = np.sort(key.codes[known] * len(groups.levels) + groups.codes[known])
        distinct = pairs[np.diff(pairs, prepend=-1) > 0]
        crossed = np.count_nonzero(np.bincount(distinct // len(groups.levels)) > 1)
        is_one_to_one = len(distinct) == len(pairs) and crossed >= CROSSED_SHARE * len(counts)
        is_paired = bool(is_one_to_one) and len(counts) >= FEWEST_SUBJECTS
        found = "is in several groups" if 2 * crossed >= repeated else found
    if is_paired or names_subjects(name):
        stop = RepeatedRows(
            f"the same {name} {found}, for {repeated:,} of its {counted(len(counts), 'value')}, so "
            "the rows are not independent. For paired or repeated measures use variate test "
            "repeated (repeated_test in Python); if those rows have nothing in common, add "
            "`trust_rows=True`"
        )
        stop.key = name
        raise stop
