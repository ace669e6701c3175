"""The rows of a data set, read in blocks and checked for missing-value codes and summary rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.parallel import ordered_map
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.formats import read_argument
from variate_cli.input.frame import Frame
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.roles import Role, roles_of
from variate_cli.input.shapes.suspects import EDGE_ROWS, check_codes, find_summary, moments
from variate_cli.input.source import Purpose
from variate_cli.input.table import InputTable

# The labels of rows that sum up the others, in lower case.
TOTALS = r"(.* )?(sub-?)?totals?|sum|mean|average|range|cv"
SPREADS = r"s\.?d\.?|sem?|std?\.? ?(dev\w*)?|standard dev\w*|var\w*"
SUMMARIES = f"{TOTALS}|{SPREADS}|avg|median|min|max|count|n|all"


class Batch(NamedTuple):
    values: Array
    places: Indices
    labels: list[list[str]]  # The cells of each column that is read as text.


class Observations:
    """An open data set, whose first rows have shown what each column holds."""

    def __init__(self, source: str, options: ReadOptions, dated: bool = False) -> None:
        self.table = InputTable(read_argument(source, options, Purpose(table=True)))
        self.name, self._frames = self.table.name, self.table.frames()
        first = next((frame for frame in self._frames if frame.first_records or len(frame)), None)
        if first is None:
            raise InputError(f"{self.name} has a header but no rows")
        self.first = self._last = first
        self.roles = roles_of(first, dated)

    def having(self, *roles: Role) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def measurements(self, taken: Sequence[int] = ()) -> list[int]:
        for column in {*self.having(Role.COUNTING)} - {*taken}:
            raise InputError(
                f"{self.name}: the column {self.table.columns[column]} counts up, so it may number "
                "the rows or be a measurement; name the columns to use with --columns"
            )
        if chosen := [column for column in self.having(Role.NUMBERS) if column not in taken]:
            return chosen
        remedy = "; name times or row numbers with --columns to use them"
        raise InputError(
            f"{self.name} has no numeric column of measurements among {listed(self.table.columns)}"
            + remedy * bool(self.having(Role.ROW_NUMBERS, Role.DATES))
        )

    def left_out(self, used: Sequence[int]) -> list[str]:
        """The note on the other columns, if there are any."""
        others = sorted({*range(len(self.roles))} - {*used})
        named = ((self.table.columns[i], i, self.roles[i]) for i in others)
        reasons = [f"{n or f'column {i + 1}'} ({r})" for n, i, r in named if n or r != Role.EMPTY]
        return [f"left out {listed(reasons)}"] * bool(reasons)

    def batches(
        self, numeric: Sequence[int], textual: Sequence[int], cells: float
    ) -> Iterator[Batch]:
        """The rows in checked blocks, each but the last with at least this many `cells`."""
        names = [self.table.columns[column] for column in numeric]
        totals, opening = np.zeros((3, len(numeric))), None
        for batch in self._joined(numeric, textual, cells):
            # NumPy runs down long columns ten times as fast if each is contiguous in memory.
            columns = np.asfortranarray(batch.values) if len(numeric) < 100 else batch.values
            if "NA" not in self.table.heading.codes:
                check_codes(self.name, names, columns)
            with np.errstate(all="ignore"):
                totals += moments(columns)
            self._check_summaries(batch, totals, self._labelled_rows() if opening is None else [])
            opening = opening or Batch(batch.values[: 2 * EDGE_ROWS].copy(), batch.places, [])
            yield batch
        if opening and opening.places is not batch.places:
            self._check_summaries(opening, totals, [])
        for labels in map(self._last.labels, self.having(Role.TEXT, Role.DATES)[:2]):
            # A word that recurs, such as a rating of "average", is a category.
            if _is_word(labels[-1], TOTALS) and labels.count(labels[-1]) == 1:
                raise InputError(f"{self._last.place(-1)}: this row sums up the others; remove it")

    def _joined(
        self, numeric: Sequence[int], textual: Sequence[int], cells: float
    ) -> Iterator[Batch]:
        def read(frame: Frame) -> tuple[Frame, Batch]:
            values = frame.block(numeric, allow_missing=True)
            frame.refuse(np.isinf(values), numeric)
            return frame, Batch(values, frame.places(), list(map(frame.labels, textual)))

        held: list[Batch] = []
        size = 0
        for frame, batch in ordered_map(read, chain([self.first], self._frames), None):
            if len(batch.values):
                if size >= cells:
                    yield _concatenated(held)
                    held, size = [], 0
                held.append(batch)
                self._last, size = frame, size + batch.values.size
                limits.check_limit(self.name, "the number of values", size, limits.DATASET_CELLS)
        yield _concatenated(held)

    def _labelled_rows(self) -> list[int]:
        """The rows of the first frame whose label, such as Total, suggests a summary."""
        found = []
        for column in self.having(Role.TEXT, Role.DATES)[:2]:
            cells = self.first.labels(column)
            words = {cell for cell, count in Counter(cells).items() if count == 1 or "tal" in cell}
            plain = {cell for cell in words if not re.search(r"\d", cell)}
            # Among codes or dates, a rare label without a digit may mean "total" in any language.
            odd = plain if 5 * len(plain) < len(words) else set()
            words = odd | {cell for cell in words if _is_word(cell, SUMMARIES)}
            found += [row for row, cell in enumerate(cells) if cell in words]
        return sorted(set(found))

    def _check_summaries(self, batch: Batch, totals: Array, labelled: list[int]) -> None:
        if (row := find_summary(batch.values, totals, np.array(labelled, int))) is not None:
            place = f"{self.name}, {self.table.heading.unit} {batch.places[row]}"
            raise InputError(f"{place}: this row sums up the others; remove it")


def _is_word(cell: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, cell.lower().strip(" :")))


def _concatenated(batches: Sequence[Batch]) -> Batch:
    values, places, labels = zip(*batches, strict=True)
    columns = [list(chain(*cells)) for cells in zip(*labels, strict=True)]
    return Batch(np.concatenate(values), np.concatenate(places), columns)
