"""Tables of observations, as the models and tests take them, and the checks of their columns.

Nothing here forms X'X: QR keeps the digits that it would lose on data such as longley's.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from variate._support import triangular
from variate._support.arguments import real_array
from variate._support.arrays import Array
from variate._support.labelled_lists import as_rows
from variate._support.labels import column_labels
from variate._support.wording import listed
from variate.errors import InputError, about

INTERCEPT = "Intercept"
MOST_COLUMNS = 2000
SIZE_RANGE = 1e-60, 1e60  # The variance of a variance is a fourth power, and must fit a double.
# A column is collinear if earlier ones explain all but this share of its length. Responses need
# the larger margin because their covariance squares it.
COLLINEAR, COLLINEAR_RESPONSE = 1e-11, 1e-7
ROWS_PER_QR = 4096


class DataError(InputError):
    """The fault is in the data, not in an option."""


class Columns(NamedTuple):
    """A table of numbers, in which NaN marks a missing cell."""

    values: Array
    labels: tuple[str, ...]


def as_columns(name: str, data: Any, labels: Sequence[str] | None = None) -> Columns:
    """An array, a data frame, a named Series or a mapping of columns. Messages call it `name`."""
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
    for cell in np.flatnonzero(np.isinf(table.values))[:1].tolist():
        row, column = divmod(cell, len(table.labels))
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


def upper_factor(rows: Array) -> Array:
    """The square upper triangular R, with no negative diagonal, for which R'R = rows'rows."""
    width = rows.shape[1]
    factor = np.zeros((width, width))
    step = max(ROWS_PER_QR, 4 * width)  # Pieces that stay in the cache are faster than the whole.
    for first in range(0, len(rows), step):
        factor[:] = np.linalg.qr(np.vstack([rows[first : first + step], factor]), mode="r")
    return factor * np.where(factor.diagonal() < 0, -1.0, 1.0)[:, None]


def check_sizes(names: Sequence[str], *tables: Array) -> None:
    """Refuse a column, of these parts of one table, whose units put it outside `SIZE_RANGE`."""
    sizes = np.max([np.fmax.reduce(np.abs(rows), initial=0) for rows in tables], axis=0)
    least, most = SIZE_RANGE
    for j in np.flatnonzero((sizes > most) | ((sizes < least) & (sizes > 0)))[:1]:
        raise DataError(
            f"column {names[j]} reaches {sizes[j]:.3g}, outside the range {least:g} to {most:g}; "
            "change its units"
        )


def check_rank(
    factor: Array,
    names: Sequence[str],
    offsets: Array,
    *,
    intercept: bool = False,
    predictors: int = 0,
    where: str = "",
) -> None:
    """Name the columns that are constant, or the first that earlier ones determine.

    `factor` is the `upper_factor` of the columns, and `offsets` the length of what centring took
    from each: its mean times √rows. The first `predictors` columns are not responses, and with
    `intercept` the very first is all ones. `where` follows the finding in a message.
    """
    lengths = np.linalg.norm(factor[int(intercept) :], axis=0)
    # What rounding leaves of a column: in its offset, and in the arithmetic.
    noise = np.finfo(float).eps * np.abs(offsets) + COLLINEAR * np.linalg.norm(factor, axis=0)
    noise += COLLINEAR_RESPONSE * np.linalg.norm(factor[predictors:], axis=0)
    if constant := [names[j] for j in range(intercept, len(names)) if lengths[j] <= noise[j]]:
        verb, them = ("is", "it") if len(constant) == 1 else ("are", "them")
        raise DataError(f"{listed(constant)} {verb} constant{where}; leave {them} out")
    # Row j of the inverse weighs the columns so as to cancel all it can of column j.
    low = factor.T.copy()
    np.fill_diagonal(low, np.maximum(factor.diagonal(), noise / 2))
    with np.errstate(all="ignore"):
        weights = np.abs(triangular.invert_lower(low))
        dependent = np.flatnonzero(weights @ noise >= 1)
    for j in dependent[:1].tolist():
        shares = weights[j, :j] * lengths[:j]
        others = [names[i] for i in np.flatnonzero(shares > 1e-4 * shares.max()).tolist()]
        raise DataError(
            f"collinear columns: {names[j]} is a linear function of {listed(others)}{where}; "
            "leave one of them out"
        )
