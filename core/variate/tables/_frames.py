"""Data frames, mappings and arrays as tables."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import filterfalse, islice
from typing import Any

import numpy as np

from variate._support.arguments import real_array
from variate._support.arrays import Array
from variate._support.labelled_lists import as_rows
from variate._support.labels import column_labels
from variate._support.wording import listed
from variate.errors import InputError, about
from variate.tables._columns import DataError, axis_labels, refuse_shuffled_rows, series_label
from variate.tables._factors import Factor, as_factor, cells_of, is_missing, named_columns, spelled
from variate.tables._source import SAMPLED_CELLS, Kind, OpenTable, RowBatch, number_or_nan
from variate.tables._streams import StreamedTable

OPENING_ROWS = 10_000
GAP_WORDS = frozenset({"", "na", "nan", "n/a", "null", "."})  # Which polars leaves as text.
UNNAMED = re.compile(r"Unnamed: \d+|_duplicated_\d+")  # pandas' and polars' words for no name.


def as_table(data: Any, labels: Sequence[str] | None = None, name: str = "data") -> OpenTable:
    """Whatever a caller gives as data. `labels` replace the names of its columns."""
    if isinstance(data, OpenTable):
        return data
    if isinstance(data, Iterator):
        return _streamed_table(data, labels, name)
    if hasattr(data, "collect") and hasattr(data, "collect_schema"):  # A polars LazyFrame.
        data = data.collect()
    if hasattr(data, "to_pandas") and hasattr(data, "dims") and data.ndim in (1, 2):  # xarray.
        data = data.to_pandas()
    is_frame = hasattr(data, "columns") and hasattr(data, "shape")
    if isinstance(data, Mapping) or is_frame or hasattr(data, "iloc"):
        return _frame_table(data, labels, name)
    return _array_table(as_rows(data, name), labels, name)


def _streamed_table(blocks: Iterator[Any], labels: Sequence[str] | None, name: str) -> OpenTable:
    first = next(blocks, ())
    table = as_table(first, None, name)
    if np.ndim(first) == 1:  # It may be a row, or part of a column.
        raise InputError(f"each block of `{name}` must be a table; give a single row as [row]")
    later = (as_table(block, None, name) for block in blocks if len(block))
    return StreamedTable(table, later, labels)


def _array_table(data: Any, labels: Sequence[str] | None, name: str) -> OpenTable:
    try:
        with about(name):
            values = real_array(data, contiguous=False)
    except InputError:
        cells = np.asarray(data, object)
        if cells.ndim != 2 or np.iscomplexobj(data):
            raise
        columns = named_columns(cells, labels)
        return MemoryTable(list(columns), list(columns.values()), is_plain=True)
    if values.ndim not in (1, 2) or values.size == 0:
        raise InputError(f"{name} must be a table with rows and columns, not shape {values.shape}")
    if labels is None:
        labels = column_labels(data) if values.ndim == 2 else series_label(data)
    values = values.reshape(len(values), -1)
    return MemoryTable(axis_labels(labels, values.shape[1]), (), values, is_plain=True)


def _frame_table(data: Any, labels: Sequence[str] | None, name: str) -> OpenTable:
    is_series = hasattr(data, "iloc") and data.ndim == 1
    if isinstance(data, Mapping):
        refuse_shuffled_rows(**{name: data})
    if 0 in getattr(data, "shape", [len(data)]):
        raise InputError(f"{name} must be a table with rows and columns, but it is empty")
    block, columns, header_rows = None, [], []
    if hasattr(data, "iloc") and not is_series and all(map(_is_real, set(data.dtypes))):
        block = data.to_numpy(float)  # Much quicker than a column at a time.
    elif hasattr(data, "with_columns") and all(kind.is_numeric() for kind in data.dtypes):
        block = np.asarray(data.to_numpy(), float)
    if block is not None:
        own = column_labels(data) if labels is None else labels
        headings = list(axis_labels(own, block.shape[1]))
    else:
        named = named_columns(data, labels)
        headings, columns = list(named), list(named.values())
        _check_lengths(named)
        if not len(columns[0]):
            raise InputError(f"{name} must be a table with rows and columns, but it is empty")
    if labels is None and getattr(getattr(data, "columns", None), "nlevels", 1) > 1:
        header_rows = [list(map(str, row)) for row in zip(*data.columns, strict=True)]
        headings = [" ".join(parts).strip() for parts in zip(*header_rows, strict=True)]
    headings = ["" if UNNAMED.fullmatch(h) else h.strip() for h in headings]
    return MemoryTable(headings, columns, block, _index_of(data), header_rows, is_series)


def _is_real(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiu"


def _check_lengths(columns: Mapping[str, Any]) -> None:
    if scalars := [name for name, column in columns.items() if not hasattr(column, "__len__")]:
        raise InputError(f"{scalars[0]} must be one column, with one value in each row")
    if len(set(map(len, columns.values()))) > 1:
        sizes = [f"{name} has {len(column):,}" for name, column in columns.items()]
        raise DataError(f"the columns must have the same number of rows, but {listed(sizes)}")


def _index_of(data: Any) -> list[Any]:
    """The levels of a pandas index, unless it only counts the rows."""
    if not hasattr(data, "iloc"):
        return []
    index = data.index
    if getattr(index, "start", None) == 0 and index.name is None:
        return []
    return [index.get_level_values(level) for level in range(index.nlevels)]


class MemoryTable(OpenTable):
    """Columns that are all at hand: each by itself, or side by side in one `block` of numbers.

    The levels of an index come after the others, so that a position means what the caller sees.
    """

    def __init__(
        self,
        headings: Sequence[str],
        columns: Sequence[Any],
        block: Array | None = None,
        index: Sequence[Any] = (),
        header_rows: Sequence[Sequence[str]] = (),
        is_plain: bool = False,
    ) -> None:
        self.block, self.header_rows, self.is_plain = block, header_rows, is_plain
        self.width = len(headings)
        self.index = range(self.width, self.width + len(index))
        taken = set(headings)
        labels = ["" if level.name is None else str(level.name) for level in index]
        self.headings = [*headings, *("" if label in taken else label for label in labels)]
        self._apart = dict(enumerate(columns)) | dict(zip(self.index, index, strict=True))
        self.rows = len(columns[0] if block is None else block)
        self._converted: dict[int, Array] = {}
        self.kinds = [Kind.NUMBERS] * len(self.headings)
        for place, column in self._apart.items():
            self.kinds[place] = _kind_of(column, self.headings[place])

    @cached_property
    def head(self) -> Array:  # type: ignore[override]
        head = np.full((min(self.rows, SAMPLED_CELLS), len(self.headings)), np.nan)
        if self.block is not None:
            head[:, : self.width] = self.block[:SAMPLED_CELLS]
        for column in self._apart:
            if self.kinds[column] is Kind.NUMBERS:
                head[:, column] = self._leniently(column)[:SAMPLED_CELLS]
        return head

    def sample(self, column: int) -> list[str]:
        cells = self.text(_first(self._column(column), 2 * SAMPLED_CELLS))
        if sum(map(bool, cells)) < SAMPLED_CELLS:
            cells = self.opening_text(column)
        return list(islice(filter(None, cells), SAMPLED_CELLS))

    def opening_text(self, column: int) -> list[str]:
        return self.text(_first(self._column(column), OPENING_ROWS))

    def opening_numbers(self, column: int) -> Array:
        values = self._leniently(column)[:OPENING_ROWS]
        return values[np.isfinite(values)]

    def is_quoted(self, column: int) -> bool:
        if column not in self._apart or _dtype_kind(self._apart[column]) in "fiu":
            return False
        cells = cells_of(self._apart[column], self.headings[column])
        filled = filterfalse(is_missing, set(cells))
        return all(isinstance(cell, str) and cell.lower() not in GAP_WORDS for cell in filled)

    def batches(
        self, numeric: Sequence[int], others: Sequence[int], words: Collection[str], size: float
    ) -> Iterator[RowBatch]:
        blanked: Counter[tuple[int, str]] = Counter()
        if self.block is not None and list(numeric) == list(range(self.width)):
            values = self.block
        else:
            values = np.empty((self.rows, len(numeric)), order="F")
            for place, column in enumerate(numeric):
                values[:, place] = self._strictly(column, words, blanked)
        yield RowBatch(values, {column: self._column(column) for column in others}, blanked)

    def last_cell(self, column: int) -> str:
        cells = self._column(column)
        return self.text(getattr(cells, "iloc", cells)[self.rows - 1 :])[0]

    def factor(self, cells: Any) -> Factor:
        return as_factor(cells)

    def text(self, cells: Any) -> list[str]:
        if str(getattr(cells, "dtype", "")).startswith("period"):
            cells = getattr(cells, "dt", cells).to_timestamp()
        if (array := np.asarray(cells)).dtype.kind == "M":
            return _iso_dates(array)
        listed_cells = cells_of(array if array.dtype == object else cells, "a column")
        return [cell.strip() if type(cell) is str else _as_text(cell) for cell in listed_cells]

    def _column(self, column: int) -> Any:
        if column in self._apart or self.block is None:
            return self._apart[column]
        return self.block[:, column]

    def _leniently(self, column: int) -> Array:
        """With NaN for whatever is not a number."""
        if column not in self._converted:
            cells, values = self._column(column), None
            if _dtype_kind(cells) in "fiub":
                with suppress(InputError):
                    values = real_array(cells, contiguous=False)
            if values is None or values.ndim != 1:
                listed_cells = cells_of(cells, self.names[column])
                values = np.array(list(map(number_or_nan, listed_cells)))
            self._converted[column] = values
        return self._converted[column]

    def _strictly(
        self, column: int, words: Collection[str], blanked: Counter[tuple[int, str]]
    ) -> Array:
        if self.kinds[column] is Kind.DATES:
            name = self.names[column]
            raise DataError(f"{name} holds dates or times; turn them into numbers, such as days")
        values, cells = self._leniently(column), self._column(column)
        if _dtype_kind(cells) in "fiub" or not (gaps := np.flatnonzero(np.isnan(values))).size:
            return values
        cells = cells_of(cells, self.names[column])
        for row in gaps.tolist():
            word = "" if is_missing(cells[row]) else str(cells[row]).strip()
            if word in words:
                blanked[column, word] += 1
            elif word.lower() not in GAP_WORDS:
                raise DataError(
                    f"the column {self.names[column]} does not hold only numbers, but also "
                    f"'{word}'; correct it, or if it means missing, name it with `na`"
                    + self.way_out(column),
                    row,
                )
        return values


def _as_text(cell: Any) -> str:
    return "" if is_missing(cell) else spelled(cell).strip()


def _first(column: Any, count: int) -> Any:
    return column if len(column) <= count else getattr(column, "iloc", column)[:count]


def _dtype_kind(column: Any) -> str:
    """NumPy's letter for the type of the cells. Categories count as objects."""
    dtype = getattr(column, "dtype", None)
    return str(getattr(dtype, "kind", None) or np.asarray(_first(column, OPENING_ROWS)).dtype.kind)


def _kind_of(column: Any, name: str) -> Kind:
    dtype = str(getattr(column, "dtype", ""))
    if dtype == "category":
        return Kind.TEXT
    if (letter := _dtype_kind(column)) in "fiu":
        return Kind.NUMBERS
    if letter in "Mm" or dtype.startswith("period"):
        return Kind.DATES
    filled = filterfalse(is_missing, cells_of(_first(column, OPENING_ROWS), name))
    cells = list(islice((c for c in filled if str(c).lower() not in GAP_WORDS), SAMPLED_CELLS))
    if not cells:
        return Kind.EMPTY
    if isinstance(cells[0], date):
        return Kind.DATES
    numbers = sum(map(_is_number, cells))
    return Kind.NUMBERS if 2 * numbers >= len(cells) else Kind.TEXT


def _is_number(cell: Any) -> bool:
    return not (isinstance(cell, bool | np.bool_) or np.isnan(number_or_nan(cell)))


def _iso_dates(moments: Any) -> list[str]:
    known = ~np.isnat(moments)
    days = moments.astype("M8[D]")
    is_daily = (days == moments)[known].all()
    text: list[str] = np.where(known, (days if is_daily else moments).astype(str), "").tolist()
    return text
