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
from variate_cli.input.numerals import NO_VALUE, quoted
from variate_cli.input.shapes.observations import Batch, Observations
from variate_cli.input.shapes.roles import Role, is_numeric, sample_of
from variate_cli.input.table import InputTable

BLOCK_CELLS = 2**20  # In each block of a stream, which is checked for suspect values by itself.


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


class DataBlocks(NamedTuple):
    name: str
    columns: Labels
    blocks: Iterator[Array]

    def place(self, row: int) -> str:
        return f"{self.name}, data row {row + 1}"


def read_dataset(
    opened: Observations,
    columns: Sequence[str] = (),
    predictors: Sequence[str] = (),
    by: str | None = None,
) -> Dataset:
    """The named `columns`, which must be numeric, or else every measurement not named otherwise.

    A predictor such as a:b, if no column has that name, stands for the columns a and b.
    """
    table = opened.table
    named = (name.split(":") if table.find(name) is None else [name] for name in predictors)
    terms = list(dict.fromkeys(table.require(name.strip()) for name in chain(*named)))
    group = [] if by is None else [table.require(by)]
    chosen = list(map(table.require, columns)) or opened.measurements(terms + group)
    slopes = [term for term in terms if is_numeric(sample_of(opened.first, term))]
    textual = [term for term in terms if term not in slopes] + group
    (batch,) = opened.batches(chosen + slopes, textual, np.inf)
    data = as_dataset(
        opened, chosen, batch._replace(values=batch.values[:, : len(chosen)]), not columns
    )
    factors = [levels(table, *column) for column in zip(textual, batch.labels, strict=True)]
    read = dict(zip(textual, factors, strict=True))
    read.update(zip(slopes, batch.values.T[len(chosen) :], strict=True))
    used = [c for c in chosen if opened.roles[c] != Role.EMPTY] + terms + group
    return data._replace(
        notes=() if columns else opened.left_out(used),
        predictors={table.columns[term]: read[term] for term in terms},
        groups=factors[-1] if group else None,
    )


def read_blocks(opened: Observations, columns: Sequence[str]) -> tuple[Dataset, Iterator[Array]]:
    """The first block as a data set, and an iterator over all blocks, in constant memory."""
    chosen = list(map(opened.table.require, columns)) or opened.measurements()
    batches = opened.batches(chosen, (), BLOCK_CELLS)
    first = next(batches)
    # A column that is empty so far may yet hold values, unless the file has ended.
    whole = first.values.size < BLOCK_CELLS
    data = as_dataset(opened, chosen, first, drop_empty=whole and not columns)
    notes = () if columns else opened.left_out(opened.having(Role.NUMBERS))
    rest = (np.ascontiguousarray(batch.values) for batch in batches)
    return data._replace(notes=notes), chain([data.values], rest)


def levels(table: InputTable, column: int, cells: Sequence[str]) -> Any:
    """A factor, as an array of text with None for a missing value."""
    gaps = NO_VALUE | {code.lower() for code in table.heading.codes}
    counts = Counter(cells)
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


def as_dataset(
    opened: Observations, columns: Sequence[int], batch: Batch, drop_empty: bool
) -> Dataset:
    kept = np.ones(len(columns), bool)
    if drop_empty and np.isnan(batch.values[0]).any():
        kept[:] = ~np.isnan(batch.values).all(axis=0)
    for column in compress(columns, ~kept):
        opened.roles[column] = Role.EMPTY
    names = tuple(opened.table.columns[column] for column in compress(columns, kept))
    check_distinct(opened.name, names)
    if not names:
        raise InputError(
            f"{opened.name} has no numeric column among {listed(opened.table.columns)}"
        )
    values = np.ascontiguousarray(batch.values if kept.all() else batch.values[:, kept])
    return Dataset(opened.name, names, values, batch.places, opened.table.heading.unit)
