"""A table of nothing but numbers, with its labels."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from variate._support.arguments import real_array
from variate._support.arrays import Array, Indices
from variate._support.labelled_lists import as_rows
from variate._support.labels import column_labels
from variate._support.wording import listed
from variate.errors import InputError, about

INTERCEPT = "Intercept"
MOST_COLUMNS = 2000


class DataError(InputError):
    """The fault is in the data, not in an option."""


@contextmanager
def at_rows(rows: Indices | None) -> Iterator[None]:
    """Turn the row of a DataError into its entry of `rows`."""
    try:
        yield
    except DataError as fault:
        if rows is None or fault.index is None or type(fault) is not DataError:
            raise
        raise DataError(fault.reason, int(rows[fault.index])) from None


class Columns(NamedTuple):
    """A table of numbers, in which NaN marks a missing cell."""

    values: Array
    labels: tuple[str, ...]


def as_columns(name: str, data: Any, labels: Sequence[str] | None = None) -> Columns:
    """An array, a data frame, a named Series or a mapping of columns. Messages call it `name`."""
    if hasattr(data, "collect_schema") and hasattr(data, "collect"):  # A polars LazyFrame.
        data = data.collect()
    if hasattr(data, "with_columns"):  # polars would turn its dates into numbers.
        for column in data:
            if column.dtype.is_temporal():
                _numeric(name, column.name, column)
    if isinstance(data, Mapping):
        refuse_shuffled_rows(**{name: data})
        columns = [_numeric(name, label, column) for label, column in data.items()]
        with about(name):
            values = real_array(columns).T
    else:
        data = as_rows(data, name)
        try:
            with about(name):
                values = real_array(data)
        except InputError:
            for label in getattr(data, "column_names", getattr(data, "columns", ())):
                _numeric(name, label, data[label])  # Blames the column, if one is at fault.
            raise
    if values.ndim not in (1, 2) or values.size == 0:
        raise InputError(f"{name} must be a table with rows and columns, not shape {values.shape}")
    if labels is None and (values.ndim == 2 or isinstance(data, Mapping)):
        labels = column_labels(data)
    elif labels is None:
        labels = series_label(data)
    values = values.reshape(len(values), -1)
    return refuse_infinite(Columns(values, axis_labels(labels, values.shape[1])))


def _numeric(name: str, label: object, column: object) -> Array:
    with suppress(InputError):
        values = real_array(column)
        if np.asarray(column).dtype.kind != "M":  # Dates would become counts of their ticks.
            return values
    raise DataError(
        f"{name}: the column {label} does not hold only numbers; leave it out, or convert it"
    )


def refuse_shuffled_rows(**tables: Any) -> None:
    """Rows are paired in order, which is wrong if pandas labels them alike but in another order."""
    parts = [
        (f"{name}[{label!r}]" if isinstance(table, Mapping) else name, part)
        for name, table in tables.items()
        for label, part in (table if isinstance(table, Mapping) else {name: table}).items()
    ]
    labelled = [(name, part.index) for name, part in parts if hasattr(part, "iloc")]
    for (name, index), (other, other_index) in pairwise(labelled):
        if not index.equals(other_index) and Counter(index) == Counter(other_index):
            raise InputError(
                f"{name} and {other} have the same row labels in different orders; "
                "sort them alike, or pass arrays to pair the rows as they stand"
            )


def series_label(column: object) -> tuple[str] | None:
    """The name of a Series, as the labels of a table with that one column."""
    name = getattr(column, "name", None)
    return (name,) if name and isinstance(name, str) else None


def refuse_infinite(table: Columns) -> Columns:
    if (infinite := np.isinf(table.values)).any():
        row, column = np.argwhere(infinite)[0].tolist()
        found = f"column {table.labels[column]} holds {table.values[row, column]}"
        raise DataError(f"{found}; mark it as missing instead", row)
    return table


def axis_labels(labels: Sequence[str] | None, size: int) -> tuple[str, ...]:
    """`labels`, which must be distinct, or else numbers from 1."""
    if labels is None:
        return tuple(str(index + 1) for index in range(size))
    if len(labels) != size:
        raise InputError(f"{len(labels)} labels were given for {size} columns")
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise InputError(f"more than one column is named {listed(repeated)}; rename or drop one")
    return tuple(map(str, labels))
