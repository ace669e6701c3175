"""A covariance matrix where data were expected: by mistake, or with the number of its rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np

from variate._support.arguments import whole_number
from variate._support.arrays import Array
from variate._support.labels import Labelled, folded
from variate.errors import InputError
from variate.tables._choices import Choices, by_position, check_keywords, required_columns
from variate.tables._columns import DataError, axis_labels

PRINTED_ERROR = 1e-3  # Mirror entries may have been rounded differently, by this share.
FEWEST_LABELS = 3  # Two rows may be named like the columns by chance.


class StatedCovariance(NamedTuple):
    """A covariance or correlation matrix that stands for the rows from which it was computed.

    Attributes
    ----------
    matrix : ndarray
        Symmetric and positive semidefinite. Its divisor is taken to be `total` - 1.
    labels : tuple of str
        The variables' names, or else numbers from 1.
    total : int
        The number of rows.
    is_correlation : bool
        Whether the diagonal is all ones.
    """

    matrix: Array
    labels: tuple[str, ...]
    total: int
    is_correlation: bool


def stated_covariance(
    data: Any, total: int, *, labels: Sequence[str] | None = None, **choices: Unpack[Choices]
) -> StatedCovariance:
    """Take a published matrix in place of its data.

    Parameters
    ----------
    data : array_like or data frame
        The covariances or correlations.
    total : int
        The number of rows from which they were computed.
    labels : sequence of str, optional
        The variables' names, in place of the matrix's own.
    **choices
        `columns` and `exclude` choose among the variables. See `Choices`.

    Returns
    -------
    StatedCovariance

    Examples
    --------
    >>> stated = stated_covariance([[1, 0.3], [0.3, 1]], 120, labels=["calm", "focus"])
    >>> stated.labels, stated.is_correlation
    (('calm', 'focus'), True)
    """
    from variate.scale import as_scale

    check_keywords(choices)
    total = whole_number("`total`", total, 2)
    if choices.get("prices"):
        raise InputError("`prices` goes with a table of prices, and `total` with a matrix")
    scale = as_scale(_without_row_labels(data), allow_singular=True)
    names = axis_labels(scale.labels if labels is None else labels, scale.dim)
    excluded = required_columns(names, by_position(choices.get("exclude"), names))
    named = required_columns(names, by_position(choices.get("columns"), names))
    chosen = named or range(len(names))
    if not (kept := [column for column in chosen if column not in excluded]):
        raise DataError("`exclude` leaves no variable")
    matrix = np.array(scale.matrix)[np.ix_(kept, kept)]
    is_correlation = np.allclose(matrix.diagonal(), 1, 0, 1e-9)
    return StatedCovariance(matrix, tuple(names[j] for j in kept), total, is_correlation)


def _without_row_labels(data: Any) -> Any:
    """A frame that was read from a file has the rows' labels as its first column."""
    names = list(getattr(data, "columns", ()))
    if not (hasattr(data, "shape") and len(names) == data.shape[0] + 1):
        return data
    rows, *columns = (np.asarray(data[name]) for name in names)
    return Labelled(np.column_stack(columns), list(map(str, rows)), list(map(str, names[1:])))


def is_covariance(values: Array) -> bool:
    """Whether the table is square and symmetric, or one triangle, with a positive diagonal."""
    size = len(values)
    if size != values.shape[1] or size < 2 or not (values.diagonal() > 0).all():
        return False
    above, below = (side[np.triu_indices(size, 1)] for side in (values, values.T))
    if np.isnan(above).all() or np.isnan(below).all():
        return size > 2 and not np.isnan(np.fmax(above, below)).any()
    if not np.allclose(above, below, PRINTED_ERROR, 0):
        return False
    # Any 2 x 2 table with two equal cells is symmetric, but a covariance must also be possible.
    return size > 2 or bool(above[0] ** 2 <= values[0, 0] * values[1, 1])


def rows_are_variables(row_labels: Sequence[str], names: Sequence[str]) -> bool:
    """Whether the rows are named like the columns, as in a paper's table beside means and sds."""
    rows = set(map(folded, row_labels))
    return len(rows) == len(row_labels) >= FEWEST_LABELS and rows <= set(map(folded, names))


def not_observations(remedy: str) -> DataError:
    return DataError(
        f"this looks like a symmetric matrix, and not like rows of observations; {remedy}, "
        "or add `trust_rows=True` if they are observations"
    )
