"""Choosing a table's columns, and reading them with every check that concerns values and rows."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate._support.wording import listed
from variate.tables._choices import (
    Choices,
    by_position,
    check_keywords,
    is_pattern,
    matching_columns,
    names_in,
    no_column,
    refuse_repeats,
    required_columns,
    to_paste,
)
from variate.tables._codes import MissingCodes
from variate.tables._columns import DataError, axis_labels
from variate.tables._factors import Factor
from variate.tables._keys import could_be_keys, judge
from variate.tables._matrix import is_covariance, not_observations, rows_are_variables
from variate.tables._names import Hint, hint_of
from variate.tables._roles import Role, roles_of
from variate.tables._source import Kind, OpenTable, RowBatch
from variate.tables._summaries import SummaryWatch

GIVE_ROWS = "give the rows from which it was computed"
SIDE_COLUMNS = 2  # A summary row has its label in one of the first columns of text.
STRAY_MARKS = ".,;:"
SHORTEST_MISSPELT = 4  # Shorter levels, such as aa and Aa, often do differ by letter case alone.


class Selection:
    """What is known of an open table's columns. Reading it settles which are measurements.

    Once the first block has been read, `used` holds the columns of the values.
    """

    def __init__(
        self, table: OpenTable, choices: Choices, dated: bool = False, if_matrix: str = GIVE_ROWS
    ) -> None:
        check_keywords(choices)
        self.table, self.choices, self.dated, self.if_matrix = table, choices, dated, if_matrix
        self.names = table.names
        if table.is_plain and not table.index:
            self.roles = [Role.NUMBERS] * len(self.names)
        else:
            self.roles = roles_of(table, dated, choices.get("date_format"))
        self.codes = MissingCodes(choices.get("na"), self.names)
        self.numeric = set(self.required(choices.get("numeric")))
        self.factors = set(self.required(choices.get("factors")))
        if both := [self.names[column] for column in sorted(self.numeric & self.factors)]:
            raise DataError(f"{listed(both)} cannot be in both `factors` and `numeric`")
        for column in self.numeric:
            self.roles[column] = Role.NUMBERS
        self.named, self.absent_named = self._find(choices.get("columns"))
        self.excluded, self.absent_excluded = self._find(choices.get("exclude"), any_kind=True)
        self.used: list[int] = []
        self.notes: list[str] = []

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Those of the `used` columns."""
        return axis_labels([self.names[column] for column in self.used], len(self.used))

    @property
    def has_times(self) -> bool:
        return Role.DATES in self.roles or Role.TIME in self.roles

    def having(self, *roles: Role) -> list[int]:
        found = [column for column, role in enumerate(self.roles) if role in roles]
        return [column for column in found if column not in self.excluded]

    def required(self, given: Any) -> list[int]:
        """The columns that `given` names, all of which must exist."""
        return required_columns(self.names, self._as_names(given))

    def require_names(self) -> None:
        """Only in long form may a name be something else than a column's."""
        if absent := [*self.absent_named, *self.absent_excluded]:
            raise no_column(absent[0], self.names)

    def note(self, remark: str) -> None:
        self.notes.append(remark)
        self.table.note(remark)

    def candidates(self, taken: Sequence[int]) -> list[int]:
        """The named columns, or else all that may be measurements and have no other job."""
        spoken_for = {*self.excluded} if self.named else {*self.excluded, *self.factors, *taken}
        columns = [c for c in self.named or self.having(Role.NUMBERS) if c not in spoken_for]
        if not columns:
            raise self._no_measurements()
        return columns

    def trust_values(self, columns: Sequence[int]) -> None:
        """Take these for measurements whatever their values, unless a name says otherwise."""
        self.numeric |= {c for c in columns if hint_of(self.table.headings[c]) is Hint.NONE}

    def blocks(
        self,
        candidates: Sequence[int],
        slopes: Sequence[int] = (),
        others: Sequence[int] = (),
        size: float = math.inf,
        any_value: bool = False,
    ) -> Iterator[RowBatch]:
        """The rows, with the `used` columns and then the `slopes` as their values.

        With `any_value`, no value is too large or too odd to pass.
        """
        table, width = self.table, len(candidates)
        table.optional = () if self.named else set(candidates)
        checks_rows = not self.choices.get("trust_rows")
        sides = self._side_labels() if checks_rows else {}
        watch = SummaryWatch(list(sides.values())) if checks_rows and not table.is_plain else None
        kept, start = list(range(width)), 0
        for batch in table.batches([*candidates, *slopes], others, self.codes.words, size):
            self.codes.add_words(batch.blanked)
            values = self.codes.blanked(batch.values, [*candidates, *slopes])
            if not start:
                is_whole_table = values.size < size
                if checks_rows:
                    self._refuse_matrix(values[:, :width], sides)
                kept = self._measurements(candidates, values[:, :width], is_whole_table)
                self.used = [candidates[place] for place in kept]
                if checks_rows and len(kept) < width:
                    self._refuse_matrix(values[:, kept], {})
            if len(kept) < width:
                values = values[:, [*kept, *range(width, values.shape[1])]]
            if watch:
                watch.check(values)
            if not any_value:
                self.codes.refuse_others(values, [*self.used, *slopes], start)
            yield batch._replace(values=values)
            start += len(values)
        if watch:
            last = {column: table.last_cell(column) for column in sides}
            watch.finish([cell for column, cell in last.items() if sides[column].count(cell) < 2])

    def factor(self, column: int, cells: Any) -> Factor:
        factor = self.codes.blanked_levels(self.table.factor(cells), column)
        if column not in self.factors:
            self._refuse_misspelt(self.names[column], factor)
        return factor

    def note_columns(self, others_used: Sequence[int] = ()) -> None:
        """Say which columns were used, unless that is all of them, or just those named."""
        if len(self.used) == len(self.names) or self.named:
            return
        asked_for = {*self.used, *others_used, *self.excluded}
        reasons = [
            f"{self.names[column]} ({'factor' if column in self.factors else role})"
            for column, role in enumerate(self.roles)
            if column not in asked_for and not self._is_no_column(column)
        ]
        if reasons:
            self.note(f"left out {listed(reasons)}; used {listed(self.labels)}")

    def note_codes(self) -> None:
        for remark in self.codes.notes():
            self.note(remark)

    def _is_no_column(self, column: int) -> bool:
        """An index, or what a separator at the end of each line makes."""
        is_blank = self.roles[column] is Role.EMPTY and not self.table.headings[column]
        return is_blank or column in self.table.index

    def _as_names(self, given: Any) -> Any:
        return by_position(given, self.names) if self.table.is_plain else given

    def _find(self, given: Any, any_kind: bool = False) -> tuple[list[int], list[Any]]:
        """The columns that are named, and the names that fit none."""
        if given is None:
            return [], []
        entries = names_in(self._as_names(given), self.names)
        if not any_kind:
            refuse_repeats(entries)
        columns, absent = [], []
        for name in entries:
            found = matching_columns(self.names, name) or self._under_heading(name)
            if is_pattern(name) and not any_kind and name not in self.names:
                found = [c for c in found if self._can_be_measured(c)]
            columns += found
            if not found:
                absent.append(name)
        return list(dict.fromkeys(columns)), absent

    def _can_be_measured(self, column: int) -> bool:
        """A pattern passes over text, and over what dates or labels the rows."""
        is_aside = self.roles[column] in (Role.DATES, Role.ROW_LABELS, Role.EMPTY)
        return self.table.kinds[column] is not Kind.TEXT and not is_aside

    def _under_heading(self, name: Any) -> list[int]:
        """The columns under that name, in a header of several rows."""
        wanted = folded(str(name))
        cells = (pair for row in self.table.header_rows for pair in enumerate(row))
        return [column for column, cell in cells if folded(cell) == wanted]

    def _side_labels(self) -> dict[int, list[str]]:
        if self.table.is_plain:
            return {}
        textual = [column for column, kind in enumerate(self.table.kinds) if kind is Kind.TEXT]
        return {column: self.table.opening_text(column) for column in textual[:SIDE_COLUMNS]}

    def _refuse_matrix(self, values: Array, sides: dict[int, list[str]]) -> None:
        is_small = len(values) <= len(self.names)
        if is_small and (
            is_covariance(values)
            or any(rows_are_variables(cells, self.names) for cells in sides.values())
        ):
            raise not_observations(self.if_matrix)

    def _measurements(
        self, candidates: Sequence[int], values: Array, is_whole_table: bool
    ) -> list[int]:
        """The places among the candidates of those that are measurements."""
        if self.named or self.table.is_plain or not candidates:
            return list(range(len(candidates)))
        # A column that is empty so far may yet hold values, unless the table has ended.
        if is_whole_table:
            for place in np.flatnonzero(np.isnan(values[0])).tolist():
                if np.isnan(values[:, place]).all():
                    self.roles[candidates[place]] = Role.EMPTY
        headings = [self.table.headings[column] for column in candidates]
        doubts = {}
        for place in could_be_keys(headings, values):
            column = candidates[place]
            if column not in self.numeric and self.roles[column] is Role.NUMBERS:
                judgement = judge(headings[place], values[:, place], place == 0, self.dated)
                self.roles[column] = judgement.role
                if judgement.doubt:
                    doubts[self.names[column]] = judgement.doubt
        if doubts:
            raise _question(doubts)
        kept = [place for place, c in enumerate(candidates) if self.roles[c] is Role.NUMBERS]
        if not kept:
            raise self._no_measurements()
        return kept

    def _no_measurements(self) -> DataError:
        hidden = self.having(Role.ROW_LABELS, Role.IDENTIFIER, Role.TIME, Role.DATES)
        remedy = "; name the columns to use with `columns`" if hidden else ""
        found = f"there is no numeric column of measurements among {listed(self.names)}"
        return DataError(found + remedy)

    def _refuse_misspelt(self, name: str, factor: Factor) -> None:
        """A level that occurs once, and differs from another only by case or a stop, is a slip."""
        spellings: dict[str, list[int]] = {}
        for code, level in enumerate(factor.levels):
            if len(level) >= SHORTEST_MISSPELT:
                spellings.setdefault(folded(level).strip(STRAY_MARKS), []).append(code)
        for codes in spellings.values():
            if len(codes) > 1:
                counts = {code: np.count_nonzero(factor.codes == code) for code in codes}
                usual, *_, rare = sorted(codes, key=lambda code: -counts[code])
                if counts[rare] == 1:
                    raise DataError(
                        f"the column {name} has both '{factor.levels[usual]}' and "
                        f"'{factor.levels[rare]}'; spell them alike, or add "
                        f"{to_paste('factors', [name])} if they differ"
                    )


def _question(doubts: dict[str, str]) -> DataError:
    findings = listed([f"{name} {doubt}" for name, doubt in doubts.items()])
    subject, them = ("it may not be a measurement", "it")
    if len(doubts) > 1:
        subject, them = ("they may not be measurements", "them")
    return DataError(
        f"{findings}, so {subject}. Add {to_paste('exclude', doubts)} to leave {them} out, or "
        f"{to_paste('numeric', doubts)} to use {them}, or choose with `columns`"
    )
