"""A table of observations: its measurements as one array, and its factors beside them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.labels import Labelled, folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input.cells import Labels, check_distinct, clean_label
from variate_cli.input.formats import read_argument
from variate_cli.input.numerals import NO_VALUE, quoted
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.shapes import suspects
from variate_cli.input.shapes.roles import Role, is_numeric, roles_of
from variate_cli.input.table import Batch, InputTable

BLOCK_CELLS = 2**20  # In each block of a stream, which is checked for suspect values by itself.
OPENING_ROWS = 2 * suspects.EDGE_ROWS  # These are kept until the totals of a stream are known.
SUMS_UP = "this row sums up the others; remove it"


class Dataset(NamedTuple):
    name: str
    columns: Labels
    values: Array  # One row for each observation, with NaN for a missing value.
    places: Indices  # The number of each row's line.
    unit: str  # What a message calls a row, such as "line".
    notes: Sequence[str] = ()
    predictors: Mapping[str, Any] = {}  # Arrays of numbers, or of text with None for missing.
    groups: Any = None
    last_prices: Array | None = None
    across_holes: int = 0  # How many returns were left out because they span a hole in the dates.

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.values, None, self.columns)

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.places[row]}"

    def rows(self, kept: Any) -> "Dataset":
        groups = None if self.groups is None else self.groups[kept]
        return self._replace(values=self.values[kept], places=self.places[kept], groups=groups)


class Observations(InputTable):
    """An open data set, whose first rows have shown what each column holds."""

    def __init__(self, source: str, options: ReadOptions, dated: bool = False) -> None:
        super().__init__(read_argument(source, options, Purpose(table=True)))
        self.roles = roles_of(self.first, dated)

    def having(self, *roles: Role) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def measurements(self, taken: Sequence[int] = ()) -> list[int]:
        remedy = "name the columns to use with --columns"
        for column in {*self.having(Role.COUNTING)} - {*taken}:
            doubt = "counts up, so it may number the rows or be a measurement"
            raise InputError(f"{self.name}: the column {self.columns[column]} {doubt}; {remedy}")
        if chosen := [column for column in self.having(Role.NUMBERS) if column not in taken]:
            return chosen
        problem = f"has no numeric column of measurements among {listed(self.columns)}"
        hidden = self.having(Role.ROW_NUMBERS, Role.DATES)
        raise InputError(f"{self.name} {problem}{f'; {remedy}' if hidden else ''}")

    def left_out(self, used: Sequence[int]) -> list[str]:
        """The note on the other columns, if there are any."""
        others = sorted({*range(len(self.roles))} - {*used} | {*self.having(Role.EMPTY)})
        named = ((self.columns[i], i, self.roles[i]) for i in others)
        reasons = [f"{n or f'column {i + 1}'} ({r})" for n, i, r in named if n or r != Role.EMPTY]
        return [f"left out {listed(reasons)}"] * bool(reasons)

    def checked(
        self, numeric: Sequence[int], textual: Sequence[int], rows: float = np.inf
    ) -> Iterator[Batch]:
        """The `batches`, which must hold no code for a missing value and no summary row."""
        sides = self.having(Role.TEXT, Role.DATES)[:2]  # Where a summary would have its label.
        totals, opening = np.zeros((3, len(numeric))), None
        for batch in self.batches(numeric, textual, rows):
            # NumPy runs down long columns ten times as fast if each is contiguous in memory.
            columns = np.asfortranarray(batch.values) if len(numeric) < 100 else batch.values
            if "NA" not in self.heading.codes:
                suspects.check_codes(self.name, [self.columns[c] for c in numeric], columns)
            labels = map(self.first.labels, () if opening else sides)
            with np.errstate(all="ignore"):
                totals += suspects.moments(columns)
            self._check_summaries(batch, totals, {*chain(*map(suspects.labelled_rows, labels))})
            opening = opening or Batch(batch.values[:OPENING_ROWS].copy(), batch.places, [])
            yield batch
        if opening and opening.places is not batch.places:  # Only now are all the rows summed.
            self._check_summaries(opening, totals, set())
        for cells in map(self.last.labels, sides):
            if suspects.is_word(cells[-1], suspects.TOTALS) and cells.count(cells[-1]) == 1:
                raise InputError(f"{self.last.place(-1)}: {SUMS_UP}")

    def dataset(self, columns: Sequence[int], batch: Batch, drop_empty: bool) -> Dataset:
        """The first of the batch's columns are these."""
        values, kept = batch.values[:, : len(columns)], np.ones(len(columns), bool)
        if drop_empty and np.isnan(values[0]).any():
            kept[:] = ~np.isnan(values).all(axis=0)
            values = values[:, kept]
        for column in compress(columns, ~kept):
            self.roles[column] = Role.EMPTY
        if not (names := tuple(self.columns[column] for column in compress(columns, kept))):
            raise InputError(f"{self.name} has no numeric column among {listed(self.columns)}")
        check_distinct(self.name, names)
        values = np.ascontiguousarray(values)
        return Dataset(self.name, names, values, batch.places, self.heading.unit)

    def _check_summaries(self, batch: Batch, totals: Array, labelled: set[int]) -> None:
        with np.errstate(all="ignore"):
            row = suspects.find_summary(batch.values, totals, np.array(sorted(labelled), int))
        if row is not None:
            raise InputError(f"{self.heading.place(batch.places[row])}: {SUMS_UP}")


def read_dataset(
    table: Observations, columns: Sequence[str], predictors: Sequence[str], by: str | None
) -> Dataset:
    """The named `columns`, which must be numeric, or else every measurement not named otherwise.

    A predictor such as a:b, if no column has that name, stands for the columns a and b.
    """
    named = (name.split(":") if table.find(name) is None else [name] for name in predictors)
    terms = list(dict.fromkeys(table.require(name.strip()) for name in chain(*named)))
    group = [] if by is None else [table.require(by)]
    chosen = list(map(table.require, columns)) or table.measurements(terms + group)
    slopes = [term for term in terms if is_numeric(table.first.sample(term))]
    textual = [term for term in terms if term not in slopes] + group
    (batch,) = table.checked(chosen + slopes, textual)
    data = table.dataset(chosen, batch, drop_empty=not columns)
    factors = {c: levels(table, c, cells) for c, cells in zip(textual, batch.labels, strict=True)}
    read = factors | dict(zip(slopes, batch.values.T[len(chosen) :], strict=True))
    return data._replace(
        notes=() if columns else table.left_out(chosen + terms + group),
        predictors={table.columns[term]: read[term] for term in terms},
        groups=factors[group[0]] if group else None,
    )


def read_blocks(table: Observations, columns: Sequence[str]) -> tuple[Dataset, Iterator[Array]]:
    """The first block as a data set, and an iterator over all blocks, in constant memory."""
    chosen = list(map(table.require, columns)) or table.measurements()
    first = next(batches := table.checked(chosen, (), BLOCK_CELLS / len(chosen)))
    # A column that is empty so far may yet hold values, unless the file has ended.
    data = table.dataset(chosen, first, first.values.size < BLOCK_CELLS and not columns)
    rest = (np.ascontiguousarray(batch.values) for batch in batches)
    return data._replace(notes=() if columns else table.left_out(chosen)), chain(
        [data.values], rest
    )


def levels(table: InputTable, column: int, cells: Sequence[str], gaps: Any = NO_VALUE) -> Any:
    """A factor, as an array of text with None for a missing value."""
    gaps, counts = {*gaps, *map(str.lower, table.heading.codes)}, Counter(cells)
    level = {cell: None if cell.strip().lower() in gaps else clean_label(cell) for cell in counts}
    spelled: dict[str, str] = {}
    for cell, count in counts.most_common():
        usual = spelled.setdefault(folded(cell), cell)
        if count == 1 and len(cell) > 3 and level[cell] and level[cell] != level[usual]:
            raise InputError(
                f"{table.name}: the column {table.columns[column]} has both {quoted(usual)} and "
                f"{quoted(cell)}; spell them alike, or make them differ by more than letter case"
            )
    return np.array(list(map(level.get, cells)), object)
