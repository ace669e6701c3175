"""A whole table of observations, as one array of its numeric columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, filterfalse, islice
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import Labelled, folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame
from variate_cli.input.labels import Labels, check_distinct
from variate_cli.input.options import ReadOptions
from variate_cli.input.table import InputTable, open_table
from variate_cli.input.text.dates import is_date, runs_backwards
from variate_cli.input.text.numerals import is_missing, is_number

SAMPLE_ROWS = 25
DATE_NAMES = frozenset({"date", "datetime", "timestamp", "datum"})
INDEX_NAMES = frozenset({"", "unnamed:0", "index", "row", "rownames", "_row", "id"})
SUMMARY_NAMES = frozenset({"total", "totals", "sum", "grandtotal", "mean", "average"})


class Dataset(NamedTuple):
    name: str
    columns: Labels
    values: Array  # One row per observation, with NaN for a missing value.
    left_out: dict[str, str]  # Why, for each other column: text, dates, row numbers or empty.
    newest_first: bool  # Whether a column of dates runs backwards.
    predictors: Mapping[str, Any] = {}
    groups: Any = None
    last_prices: Array | None = None
    across_holes: int = 0

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.values, None, self.columns)


class DataBlocks(NamedTuple):
    name: str
    columns: Labels
    blocks: Iterator[Array]


def read_dataset(
    source: str,
    options: ReadOptions,
    columns: Sequence[str] | None = None,
    predictors: Sequence[str] = (),
    by: str | None = None,
) -> Dataset:
    """The named `columns`, which must be numeric, or else all that are."""
    table = open_table(source, options)
    if not predictors and by is None:
        return _measurements(table, table.frames(), columns, ())
    frames = list(table.frames())
    terms = list(map(table.require, predictors))
    group = [] if by is None else [table.require(by)]
    data = _measurements(table, iter(frames), columns, terms + group)
    return data._replace(
        predictors={table.columns[term]: _predictor(table, frames, term) for term in terms},
        groups=_levels(frames, group[0]) if group else None,
    )


def _predictor(table: InputTable, frames: Sequence[Frame], column: int) -> Any:
    if _kind("", _sample(frames[0], column)) == "numbers":
        return _read_columns(table, frames, [column])[:, 0]
    return _levels(frames, column)


def _levels(frames: Sequence[Frame], column: int) -> Any:
    cells = (cell.strip() for frame in frames for cell in frame.cells(column))
    return np.array([None if is_missing(cell) else cell for cell in cells], object)


def _measurements(
    table: InputTable, batches: Iterator[Frame], columns: Sequence[str] | None, taken: Sequence[int]
) -> Dataset:
    first = next(filter(len, batches), None)
    if first is None:
        raise InputError(f"{table.name} has a header but no rows")
    samples = [_sample(first, index) for index in range(len(table.columns))]
    kinds = list(map(_kind, table.columns, samples))
    backwards = any(runs_backwards(s) for s, k in zip(samples, kinds, strict=True) if k == "dates")
    if columns is not None:
        chosen = list(map(table.require, columns))
        values = _read_columns(table, chain([first], batches), chosen)
        return Dataset(table.name, _names(table, chosen), values, {}, backwards)
    chosen = [index for index, kind in enumerate(kinds) if kind == "numbers" and index not in taken]
    values = _read_columns(table, chain([first], batches), chosen)
    for index, column in zip(chosen, values.T, strict=True):
        kinds[index] = _numeric_kind(table.columns[index], column)
    kept = [kinds[index] == "numbers" for index in chosen]
    left_out = {
        name or f"column {index + 1}": kind
        for index, (name, kind) in enumerate(zip(table.columns, kinds, strict=True))
        if kind != "numbers" and (name or kind != "empty") and index not in taken
    }
    names = _names(table, list(compress(chosen, kept)))
    return Dataset(table.name, names, values.compress(kept, axis=1), left_out, backwards)


def _sample(batch: Frame, column: int) -> list[str]:
    """The first cells of a column that hold something."""
    cells = (cells[column].strip() for _, cells in batch.records())
    return list(islice(filterfalse(is_missing, cells), SAMPLE_ROWS))


def _kind(name: str, sample: Sequence[str]) -> str:
    """Text among mostly numbers is a fault to report, not a reason to drop the column."""
    dates = sum(is_date(cell) and not is_number(cell) for cell in sample)
    if folded(name) in DATE_NAMES or 2 * dates > len(sample):
        return "dates"
    numeric = sum(is_number(cell.strip("%$€£()*-")) for cell in sample)
    return "numbers" if 2 * numeric >= len(sample) else "text"


def _numeric_kind(name: str, column: Array) -> str:
    if np.isnan(column).all():
        return "empty"
    steps = np.diff(column)
    counting = len(column) > 2 and column[0] in (0, 1) and (steps == 1).all()
    whole = (column == np.floor(column)).all()
    if counting or (whole and folded(name) in INDEX_NAMES):
        return "row numbers"
    return "numbers" if name else "unnamed"


def _names(table: InputTable, chosen: Sequence[int]) -> Labels:
    if not chosen:
        raise InputError(f"{table.name} has no numeric column among {listed(table.columns)}")
    names = tuple(table.columns[index] for index in chosen)
    check_distinct(table.name, names)
    return names


def _read_columns(table: InputTable, batches: Iterable[Frame], chosen: Sequence[int]) -> Array:
    blocks, size = [], 0
    for batch in batches:
        block = batch.block(chosen, allow_missing=True)
        batch.refuse(np.isinf(block), chosen)
        size += block.size
        limits.check_limit(table.name, "the number of values", size, limits.DATASET_CELLS)
        if len(block):
            blocks.append(block)
            last = batch
    values = np.concatenate(blocks)
    if _is_summary(last, values):
        raise InputError(f"{last.place(-1)}: this row sums up the others; remove it")
    return values


def _is_summary(last: Frame, values: Array) -> bool:
    """Whether the last row is a spreadsheet's totals, by its name or by its values."""
    for column, cell in enumerate(last.records()[-1][1][:2]):
        # A word that recurs, such as a rating of "average", is a category.
        if folded(cell).rstrip(":") in SUMMARY_NAMES and last.cells(column).count(cell) == 1:
            return True
    given = ~np.isnan(values[-1]) & (values[-1] != 0)
    with np.errstate(all="ignore"):
        sums = np.nansum(values[:-1, given], axis=0)
        return len(values) > 5 and given.sum() > 1 and np.allclose(values[-1, given], sums, 1e-6, 0)
