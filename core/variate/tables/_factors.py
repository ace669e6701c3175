"""The columns of a table that holds both numbers and factors: text, categories or booleans."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from variate._support.arguments import real_array
from variate._support.arrays import Array, Indices
from variate._support.labels import column_labels
from variate._support.wording import listed
from variate.errors import InputError, about
from variate.tables._columns import DataError, axis_labels, series_label


class Factor(NamedTuple):
    levels: tuple[str, ...]
    codes: Indices  # Each row's place in `levels`, or -1 where it is missing.

    def within(self, rows: Any) -> "Factor":
        """With only the levels that occur in `rows`, a mask. The others become missing."""
        occurs = np.bincount(self.codes[rows] + 1, minlength=len(self.levels) + 1)[1:] > 0
        return self.recoded([self.levels[code] for code in np.flatnonzero(occurs)])

    def recoded(self, levels: Sequence[str]) -> "Factor":
        """With these levels. A row that has any other becomes missing."""
        places = {level: place for place, level in enumerate(levels)}
        codes = np.array([*(places.get(level, -1) for level in self.levels), -1], np.int64)
        return Factor(tuple(levels), codes[self.codes])

    def spelled_like(self, known: Sequence[str]) -> "Factor":
        """With the spellings of `known`, where another program wrote 1.0 for 1 or TRUE for True."""
        alike: dict[str, list[str]] = {}
        for level in known:
            alike.setdefault(_plain(level), []).append(level)
        matches = [alike.get(_plain(level), []) for level in self.levels]
        pairs = zip(self.levels, matches, strict=True)
        return self._replace(levels=tuple(own[0] if len(own) == 1 else old for old, own in pairs))


def as_factor(column: Any, name: str = "the groups") -> Factor:
    """Any column as a factor. Its levels are sorted, unless pandas gives them an order."""
    if isinstance(column, Factor):
        return column
    if (quick := _factor_of_codes(column)) is not None:
        return quick
    if hasattr(column, "factorize") and column.dtype != object:  # pandas finds the distinct cells.
        places, distinct = column.factorize()
        levels, codes = _factor_of_cells(distinct, name)
        return Factor(levels, np.append(codes, -1)[places])  # It gives a gap the place -1.
    return _factor_of_cells(column, name)


def _factor_of_cells(column: Any, name: str) -> Factor:
    cells = cells_of(column, name)
    distinct = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    spellings = {cell: spelled(cell) for cell in distinct}
    categories = getattr(getattr(column, "dtype", None), "categories", None)
    if categories is not None and hasattr(column, "isna"):
        levels = [spellings[cell] for cell in categories if cell in spellings]
    else:
        try:
            levels = sorted(sorted(set(spellings.values())), key=float)
        except ValueError:
            levels = sorted(set(spellings.values()))
    places = {level: place for place, level in enumerate(levels)}
    code = {cell: places[level] for cell, level in spellings.items()}.get
    return Factor(tuple(levels), np.fromiter(map(code, cells, repeat(-1)), np.int64, len(cells)))


def _factor_of_codes(column: Any) -> Factor | None:
    """A column of integers needs no look at each cell."""
    dtype = getattr(column, "dtype", None)
    if not (isinstance(dtype, np.dtype) and dtype.kind in "iu"):
        return None
    if np.ndim(column) != 1 or hasattr(column, "filled"):  # A masked array has gaps.
        return None
    levels, codes = np.unique(np.asarray(column), return_inverse=True)
    return Factor(tuple(map(str, levels.tolist())), codes)


def named_columns(table: Any, labels: Sequence[str] | None) -> dict[str, Any]:
    """The columns of a data frame, a mapping, a Series or an array, as they came."""
    if hasattr(table, "collect_schema") and hasattr(table, "collect"):  # A polars LazyFrame.
        table = table.collect()
    names = column_labels(table)
    if isinstance(table, Mapping):
        columns = list(table.values())
    elif hasattr(table, "iloc") and hasattr(table, "columns"):
        columns = [column for _, column in table.items()]
    elif hasattr(table, "columns") and hasattr(table, "__getitem__"):
        columns = [table[name] for name in names or ()]
    elif hasattr(table, "name") and np.ndim(table) == 1:
        names, columns = series_label(table), [table]
    else:
        array = table  # A masked array keeps its mask, and a list keeps the type of each cell.
        if not hasattr(table, "mask"):
            array = np.asarray(table, None if hasattr(table, "__array__") else object)
        if array.ndim not in (1, 2):
            raise InputError(f"x must be a table with rows and columns, not shape {array.shape}")
        columns = list(array.T) if array.ndim == 2 else [array]
    if not columns:
        raise InputError("x has no columns")
    names = axis_labels(names if labels is None else labels, len(columns))
    return dict(zip(names, columns, strict=True))


def read_variables(
    source: Mapping[str, Any], names: Iterable[str], factors: Collection[str] = ()
) -> dict[str, Array | Factor]:
    """The named columns as numbers or factors. Those in `factors` are factors in any case."""
    variables: dict[str, Array | Factor] = {}
    for name in names:
        if name in factors or isinstance(source[name], Factor) or _is_factor(source[name], name):
            variables[name] = as_factor(source[name], name)
        else:
            variables[name] = _numbers(source[name], name)
    lengths = {name: len(present(column)) for name, column in variables.items()}
    if not lengths:
        raise InputError("`terms` is empty; name at least one predictor")
    if len(set(lengths.values())) > 1:
        sizes = [f"{name} has {length:,}" for name, length in lengths.items()]
        raise DataError(f"the columns must have the same number of rows, but {listed(sizes)}")
    return variables


def _is_factor(column: Any, name: str) -> bool:
    if str(getattr(column, "dtype", "")) == "category":
        return True
    kind = np.asarray(column).dtype.kind
    if kind in "mM":
        raise DataError(f"{name} holds dates or times; turn them into numbers, such as days")
    if kind != "O" and (kind not in "UST" or hasattr(column, "dtype")):
        return kind in "bUST"
    cells = [cell for cell in dict.fromkeys(cells_of(column, name)) if not is_missing(cell)]
    text = [cell for cell in cells if isinstance(cell, str | bool | np.bool_)]
    if 0 < len(text) < len(cells):
        raise DataError(f"{name} holds both numbers and text, such as {text[0]}; correct it")
    return bool(text)


def _numbers(column: Any, name: str) -> Array:
    if np.asarray(column).dtype.kind in "OUST":
        column = [math.nan if is_missing(cell) else cell for cell in cells_of(column, name)]
    with about(name):
        values = real_array(column)
    if values.ndim != 1:
        raise InputError(f"{name} must be one column, not shape {values.shape}")
    return values


def cells_of(column: Any, name: str) -> list[Any]:
    """As Python values. Masked ones are None."""
    array = column if isinstance(column, np.ndarray) else np.asarray(column, dtype=object)
    cells: list[Any] = array.tolist()
    if array.ndim != 1 or (array.dtype == object and {list, dict} & set(map(type, cells))):
        raise InputError(f"{name} must be one column, with one value in each row")
    return cells


def is_missing(cell: Any) -> bool:
    """None, empty text, or what is not equal to itself: NaN, and pandas' NA and NaT."""
    return not cell if isinstance(cell, str | None) else str(cell == cell) != "True"


def spelled(cell: Any) -> str:
    """A whole number has one spelling, although a column with gaps holds it as a float."""
    is_whole = isinstance(cell, float) and cell.is_integer()
    return str(int(cell) if is_whole else cell)


def _plain(level: str) -> str:
    """One spelling for each whole number, and for true and false."""
    if whole := re.fullmatch(r"(-?)0*(\d+)(\.0*)?", level):
        return whole[1] + whole[2]
    return level.lower() if level.lower() in ("true", "false") else level


def present(column: Array | Factor) -> Any:
    return column.codes >= 0 if isinstance(column, Factor) else ~np.isnan(column)
