"""A whole table of observations, as one array of its numeric columns."""

from collections.abc import Iterable, Sequence
from itertools import chain, compress, filterfalse, islice
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.labels import Labels, check_distinct
from variate_cli.input.options import ReadOptions
from variate_cli.input.table import Table, open_table
from variate_cli.input.tables.batch import Batch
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


def read_dataset(
    source: str, options: ReadOptions, columns: Sequence[str] | None = None
) -> Dataset:
    """The named `columns`, which must be numeric, or else all that are."""
    table = open_table(source, options)
    batches = table.batches()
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
    chosen = [index for index, kind in enumerate(kinds) if kind == "numbers"]
    values = _read_columns(table, chain([first], batches), chosen)
    for index, column in zip(chosen, values.T, strict=True):
        kinds[index] = _numeric_kind(table.columns[index], column)
    kept = [kinds[index] == "numbers" for index in chosen]
    left_out = {
        name or f"column {index + 1}": kind
        for index, (name, kind) in enumerate(zip(table.columns, kinds, strict=True))
        if kind != "numbers" and (name or kind != "empty")
    }
    names = _names(table, list(compress(chosen, kept)))
    return Dataset(table.name, names, values.compress(kept, axis=1), left_out, backwards)


def _sample(batch: Batch, column: int) -> list[str]:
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


def _names(table: Table, chosen: Sequence[int]) -> Labels:
    if not chosen:
        raise InputError(f"{table.name} has no numeric column among {listed(table.columns)}")
    names = tuple(table.columns[index] for index in chosen)
    check_distinct(table.name, names)
    return names


def _read_columns(table: Table, batches: Iterable[Batch], chosen: Sequence[int]) -> Array:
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


def _is_summary(last: Batch, values: Array) -> bool:
    """Whether the last row is a spreadsheet's totals, by its name or by its values."""
    for column, cell in enumerate(last.records()[-1][1][:2]):
        # A word that recurs, such as a rating of "average", is a category.
        if folded(cell).rstrip(":") in SUMMARY_NAMES and last.cells(column).count(cell) == 1:
            return True
    given = ~np.isnan(values[-1]) & (values[-1] != 0)
    with np.errstate(all="ignore"):
        sums = np.nansum(values[:-1, given], axis=0)
        return len(values) > 5 and given.sum() > 1 and np.allclose(values[-1, given], sums, 1e-6, 0)
