"""`covariance`, and its result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from variate._support.arrays import Array, ArrayLike, Indices
from variate._support.blas import single_threaded
from variate._support.labels import Labels, align, column_labels
from variate._support.parallel import ordered_map
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.inference._covariance.em import maximum_likelihood, shrunk_fit
from variate.inference._covariance.fixed_point import Progress, UnsettledError
from variate.inference._covariance.gaps import GappyRows
from variate.inference._covariance.shrinkage import ledoit_wolf, shrunk
from variate.inference._covariance.sums import RowSums
from variate.scale import as_scale
from variate.tables import SIZE_RANGE, DataError, as_columns, check_sizes

METHODS = "sample", "ml", "shrink", "ledoit-wolf"
COMPLETE_ROWS_ONLY = "sample", "ledoit-wolf"
MOST_COLUMNS = 5000  # One matrix of this size takes 200 MB.
VALUES_PER_TASK, LEAST_ROWS_PER_TASK = 2**18, 1024
USE_SHRINK = 'use `method="shrink"`'


@dataclass(frozen=True, eq=False)
class Covariance:
    """An estimated covariance matrix. It passes, with its labels, wherever a scale does.

    Attributes
    ----------
    matrix : ndarray
        The covariances, or the correlations if those were asked for.
    labels : tuple of str or None
        The columns' names.
    mean : ndarray
        The columns' means, from the same rows and model.
    rows : int
        How many rows were used.
    method : str
        The method that was used.
    shrinkage : float
        The weight of the target, from 0 to 1. It is 0 for "sample" and "ml".
    incomplete_rows : int
        How many rows have some values but not all, whether or not the method used them.

    Examples
    --------
    >>> from variate import wishart
    >>> estimate = covariance([[1, 2], [2, 1], [3, 6]], labels=["a", "b"])
    >>> estimate.rank, wishart.sample(5, estimate, 10, seed=1).shape
    (2, (10, 2, 2))
    """

    matrix: Array
    labels: Labels
    mean: Array
    rows: int
    method: str
    shrinkage: float
    incomplete_rows: int

    @property
    def rank(self) -> int:
        """Below the number of columns, the matrix is singular."""
        return as_scale(self.matrix, allow_singular=True).rank

    @property
    def columns(self) -> Sequence[str]:
        """The labels, or else numbers from 1, under the name that a data frame gives them."""
        return self.labels or [str(j + 1) for j in range(len(self.matrix))]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.matrix, dtype, copy=copy)


def covariance(
    data: ArrayLike | Iterator[ArrayLike],
    method: str | None = None,
    *,
    correlation: bool = False,
    labels: Sequence[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Covariance:
    """Estimate the covariance matrix of a table's columns.

    Parameters
    ----------
    data : array_like, or an iterator of them
        A row for each observation. NaN, a masked value and pandas' NA are missing. An iterator
        gives the rows in blocks, and then only the rows with gaps are kept in memory.
    method : {"sample", "ml", "shrink", "ledoit-wolf"}, optional
        "sample" has the divisor n - 1. "ml" maximises the normal likelihood, so its divisor is n.
        "shrink" pulls the correlations towards those of one common factor, and "ledoit-wolf" pulls
        the matrix towards a multiple of the identity. "ml" and "shrink" use every value, and the
        others only the complete rows. The default is "sample", or "ml" if a row has gaps.
    correlation : bool
        Scale the result to a unit diagonal.
    labels : sequence of str, optional
        The columns' names. By default those of a data frame.
    threads : int, optional
        By default every usable CPU. The result does not depend on it.
    progress : callable, optional
        Called with the share of the work just done, while gaps are being filled.

    Returns
    -------
    Covariance

    Examples
    --------
    >>> covariance([[1, 2], [2, 1], [3, 6]]).matrix
    array([[1., 2.],
           [2., 7.]])
    >>> estimate = covariance([[1, 2], [2, 1], [3, 6], [6, float("nan")]])
    >>> estimate.method, estimate.mean.round(6)
    ('ml', array([3., 5.]))
    """
    if method not in (None, *METHODS):
        raise InputError(f"`method` must be one of {', '.join(METHODS)}, not {method!r}")
    blocks = data if isinstance(data, Iterator) else iter([data])
    first = next(blocks, ())
    values, names = as_columns("data", first, labels)
    if blocks is data and np.ndim(first) == 1:  # It may be a row, or part of a column.
        raise InputError("each block of `data` must be a table; give a single row as [row]")
    check_width(len(names))
    own = column_labels(first)
    parts: Iterable[Array] = chain(_tasks(values), _later_tasks(blocks, own, names, len(values)))
    if blocks is not data:
        parts = list(parts)
    with single_threaded():
        complete, incomplete, gappy = _gather(parts, method, names, threads)
        method = method or ("ml" if gappy else "sample")
        if len(incomplete):
            mean, matrix, shrinkage = _with_gaps(complete, incomplete, method, names, progress)
        else:
            mean, matrix, shrinkage = _without_gaps(complete, method, gappy)
    rows = complete.size + len(incomplete)
    named = names if labels is not None or own else None
    estimate = Covariance(matrix, named, mean, rows, method, shrinkage, gappy)
    return replace(estimate, matrix=_correlation(matrix, names)) if correlation else estimate


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise DataError(f"{columns:,} columns are past the limit of {MOST_COLUMNS:,}; choose fewer")


def check_counts(counts: Indices, names: Sequence[str]) -> None:
    if short := [names[j] for j in np.flatnonzero(counts < 2).tolist()]:
        raise DataError(
            f"a variance needs two values, and there are fewer in {listed(short)}; "
            "add rows, or choose other columns"
        )


def _tasks(rows: Array) -> list[Array]:
    step = max(VALUES_PER_TASK // rows.shape[1], LEAST_ROWS_PER_TASK)
    return np.array_split(rows, len(rows) // step) if len(rows) >= 2 * step else [rows]


def _later_tasks(
    blocks: Iterator[ArrayLike], labels: Labels, names: Sequence[str], start: int
) -> Iterator[Array]:
    """The blocks after the first, whose own `labels` they must match."""
    for block in blocks:
        if not np.size(block):
            continue
        try:
            values, _ = as_columns("data", block, None if labels else names)
        except DataError as fault:
            raise DataError(fault.reason, start + (fault.index or 0)) from None
        if values.shape[1] != len(names):
            raise DataError(f"a block has {values.shape[1]} columns, not {len(names)}", start)
        order = align(column_labels(block), "a later block", labels, "the first")
        yield from _tasks(values if order is None else values[:, order])
        start += len(values)


def _gather(
    parts: Iterable[Array], method: str | None, names: Sequence[str], threads: int | None
) -> tuple[RowSums, Array, int]:
    """The complete rows' sums, the rows with gaps if the method uses them, and their number."""

    def split(rows: Array) -> tuple[RowSums, Array]:
        gaps, incomplete = np.isnan(rows), rows[:0]
        if gaps.any():
            some = gaps.any(axis=1)
            rows, incomplete = rows[~some], rows[some & ~gaps.all(axis=1)]
        with single_threaded(), np.errstate(over="ignore", invalid="ignore"):
            sums = RowSums.of(rows, fourth_powers=method == "ledoit-wolf")
        # Ordinary sums of squares prove the units usable, and spare a pass over the rows.
        lengths, (least, most) = np.sqrt(sums.products.diagonal()), SIZE_RANGE
        if not ((least < lengths) & (lengths < most)).all():
            check_sizes(names, rows, incomplete)
        return sums, incomplete.copy()

    results = ordered_map(split, parts, threads)
    complete, first = next(results)
    kept, count = [first[:0] if method in COMPLETE_ROWS_ONLY else first], len(first)
    for sums, incomplete in results:
        complete, count = complete.plus(sums), count + len(incomplete)
        if len(incomplete) and method not in COMPLETE_ROWS_ONLY:
            kept.append(incomplete)
    return complete, np.concatenate(kept), count


def _without_gaps(sums: RowSums, method: str, left_out: int) -> tuple[Array, Array, float]:
    if sums.size < 2:
        remedy = f"; {USE_SHRINK}, which takes rows with gaps too" if left_out else ""
        raise DataError(f"a covariance needs two complete rows, not {sums.size}{remedy}")
    if method == "ledoit-wolf":
        return sums.mean, *ledoit_wolf(sums)
    df = sums.size - (method != "ml")
    matrix = sums.scatter()
    matrix /= df
    if method != "shrink" or not matrix.any():
        return sums.mean, matrix, 0.0
    varies = matrix.diagonal() > 0
    block = slice(None) if varies.all() else np.ix_(varies, varies)
    matrix[block], prior_rows = shrunk(matrix[block], df)
    return sums.mean, matrix, prior_rows / (df + prior_rows)


def _with_gaps(
    complete: RowSums,
    incomplete: Array,
    method: str,
    names: Sequence[str],
    progress: Progress | None,
) -> tuple[Array, Array, float]:
    check_sizes(names, complete.origin[None], incomplete)
    data = GappyRows(complete, incomplete)
    check_counts(data.counts, names)
    if not len(data.order):
        return data.centre, np.zeros((len(names), len(names))), 0.0
    if method == "shrink":
        fit = shrunk_fit(data, progress=progress)
        return *fit.estimate(), fit.prior_rows / (data.size - 1 + fit.prior_rows)
    _check_identified(data, [names[j] for j in data.order])
    try:
        return *maximum_likelihood(data, progress).estimate(), 0.0
    except UnsettledError:
        raise DataError(
            "the maximum-likelihood estimate is singular: some columns are collinear, or too few "
            f"rows have them together; {USE_SHRINK}"
        ) from None


def _check_identified(data: GappyRows, names: Sequence[str]) -> None:
    """Refuse the gaps for which the likelihood plainly has no single maximum."""
    if (fewest := data.counts[data.order[-1]]) <= len(names):
        raise DataError(
            f"the maximum-likelihood estimate is singular: {names[-1]} has "
            f"{counted(fewest, 'value')} for {counted(len(names), 'column')}; {USE_SHRINK}"
        )
    if data.size == len(data.rows):
        seen = np.float32(1) - data.gaps[:, 1:]
        for i, j in np.argwhere(seen.T @ seen == 0)[:1]:
            raise DataError(
                f"no row has both {names[i]} and {names[j]}, so the likelihood says nothing of "
                f"their covariance; {USE_SHRINK}"
            )


def _correlation(matrix: Array, names: Sequence[str]) -> Array:
    deviations = np.sqrt(matrix.diagonal())
    if constant := [names[j] for j in np.flatnonzero(deviations == 0).tolist()]:
        raise DataError(f"a constant has no correlations; leave out {listed(constant)}")
    scaled = (matrix / np.outer(deviations, deviations)).clip(-1, 1)
    np.fill_diagonal(scaled, 1)
    return np.asarray(scaled)
