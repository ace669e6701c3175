"""`covariance`: from rows, with or without gaps or groups, to an estimate."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

import numpy as np

from variate._support.arguments import choice
from variate._support.arrays import Array, Indices
from variate._support.blas import single_threaded
from variate._support.labels import are_automatic
from variate._support.parallel import ordered_map
from variate._support.progress import tracked
from variate._support.wording import counted, listed
from variate.inference._covariance.em import LEAST_RESIDUAL, maximum_likelihood, shrunk_fit
from variate.inference._covariance.fixed_point import Progress, UnsettledError
from variate.inference._covariance.gaps import GappyRows
from variate.inference._covariance.result import Covariance as Covariance
from variate.inference._covariance.shrinkage import ledoit_wolf, shrunk
from variate.inference._covariance.sums import RowSums
from variate.tables import (
    SIZE_RANGE,
    Choices,
    DataError,
    Observations,
    as_table,
    check_sizes,
    observation_blocks,
    observations,
    to_paste,
)

METHODS = "sample", "ml", "shrink", "ledoit-wolf"
COMPLETE_ROWS_ONLY = "sample", "ledoit-wolf"
MOST_COLUMNS = 5000  # One matrix of this size takes 200 MB.
VALUES_PER_TASK, LEAST_ROWS_PER_TASK = 2**18, 1024
GLANCED_ROWS = 64
LEAST_PART = 1e-4  # Of a column in a linear relation, for it to be named.
USE_SHRINK = 'use `method="shrink"`'


def covariance(
    data: Any,
    method: str | None = None,
    *,
    by: Any = None,
    correlation: bool = False,
    labels: Sequence[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    **choices: Unpack[Choices],
) -> Covariance:
    """Estimate the covariance matrix of a table's columns.

    Parameters
    ----------
    data : data frame, mapping of columns or array_like, or an iterator of them
        A row for each observation. NaN, a masked value and pandas' NA are missing. An iterator
        gives the rows in blocks, and then only the rows with gaps are kept in memory.
    method : {"sample", "ml", "shrink", "ledoit-wolf"}, optional
        "sample" has the divisor n - 1. "ml" maximises the normal likelihood, so its divisor is n.
        "shrink" pulls the correlations towards those of one common factor, and "ledoit-wolf" pulls
        the matrix towards a multiple of the identity. "ml" and "shrink" use every value, and the
        others only the complete rows. The default is "sample", or "ml" if a row has gaps.
    by : names or array_like, optional
        Pool within the groups that these columns, or these values, name. Each row is measured from
        its group's mean, and n - 1 becomes n less the number of groups. Only complete rows are
        used, and the default method is "sample".
    correlation : bool
        Scale the result to a unit diagonal.
    labels : sequence of str, optional
        The columns' names. By default those of a data frame.
    threads : int, optional
        By default every usable CPU. The result does not depend on it.
    progress : callable, optional
        Called with the share of the work just done, while gaps are being filled.
    **choices
        See `variate.tables.Choices`.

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
    if method is not None:
        choice("`method`", method, METHODS)
    table = as_table(data, labels)
    with single_threaded():
        if by is None:
            blocks, names, notes = observation_blocks(table, **choices)
            check_width(len(names))
            tasks: Iterable[Array] = chain.from_iterable(map(_tasks, blocks))
            if table.block_cells == np.inf:  # Known to be alone, one task needs no thread.
                tasks = list(tasks)
            estimate = _of_rows(tasks, method, names, threads, progress)
        else:
            grouped = observations(table, by=by, **choices)
            names, notes = grouped.labels, list(grouped.notes)
            check_width(len(names))
            estimate = _pooled(grouped, method or "sample", threads)
    for remark in estimate.notes:
        table.note(remark)
        notes.append(remark)
    is_named = labels is not None or not (table.is_plain and are_automatic(names))
    matrix = _correlation(estimate.matrix, names) if correlation else estimate.matrix
    return replace(estimate, matrix=matrix, labels=names if is_named else None, notes=tuple(notes))


def _of_rows(
    tasks: Iterable[Array],
    method: str | None,
    names: Sequence[str],
    threads: int | None,
    progress: Progress | None,
) -> Covariance:
    complete, incomplete, gappy = _gather(tasks, method, names, threads)
    method = method or ("ml" if gappy else "sample")
    if len(incomplete):
        with tracked("percent", 100) as advance:

            def report(share: float) -> None:
                advance(100 * share)
                if progress:
                    progress(share)

            mean, matrix, shrinkage = _with_gaps(complete, incomplete, method, names, report)
    else:
        mean, matrix, shrinkage = _without_gaps(complete, method, gappy)
    return Covariance(matrix, None, mean, complete.size + len(incomplete), method, shrinkage, gappy)


def _pooled(data: Observations, method: str, threads: int | None) -> Covariance:
    """From the complete rows, each measured from the mean of its group."""
    assert data.groups
    gaps = np.isnan(data.values)
    used = ~gaps.any(axis=1) & (data.groups.codes >= 0)
    left_out = int(np.count_nonzero(~used & ~gaps.all(axis=1)))
    groups = data.groups.within(used)
    rows, codes, count = data.values[used], groups.codes[used], len(groups.levels)
    if len(rows) <= count:
        found = f"{counted(len(rows), 'complete row')} in {counted(count, 'group')}"
        raise DataError(f"pooling needs a group of two complete rows, but there are {found}")
    check_sizes(data.labels, rows)
    # Measured from one of its group's own rows, a column that is constant there is exactly zero.
    origins = np.empty((count, len(data.labels)))
    origins[codes] = rows
    residuals = rows - origins[codes]
    totals = np.column_stack([np.bincount(codes, column) for column in residuals.T])
    residuals -= (totals / np.bincount(codes)[:, None])[codes]
    sums = _gather(_tasks(residuals), method, data.labels, threads)[0]
    _, matrix, shrinkage = _without_gaps(sums, method, left_out, count)
    lone = [groups.levels[code] for code in np.flatnonzero(np.bincount(codes) == 1).tolist()]
    notes = (f"a group of one row adds nothing, as for {listed(lone)}",) if lone else ()
    mean = rows.mean(axis=0)
    return Covariance(matrix, None, mean, len(rows), method, shrinkage, left_out, count, notes)


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise DataError(f"{columns:,} columns are past the limit of {MOST_COLUMNS:,}; choose fewer")


def check_counts(counts: Indices, names: Sequence[str]) -> None:
    if short := [names[j] for j in np.flatnonzero(counts < 2).tolist()]:
        raise DataError(
            f"a variance needs two values, and there are fewer in {listed(short)}; "
            f"add rows, or add {to_paste('exclude', short)}"
        )


def _tasks(rows: Array) -> list[Array]:
    step = max(VALUES_PER_TASK // rows.shape[1], LEAST_ROWS_PER_TASK)
    return np.array_split(rows, len(rows) // step) if len(rows) >= 2 * step else [rows]


def _gather(
    parts: Iterable[Array], method: str | None, names: Sequence[str], threads: int | None
) -> tuple[RowSums, Array, int]:
    """The complete rows' sums, the rows with gaps if the method uses them, and their number."""

    def summed(rows: Array) -> RowSums:
        with single_threaded(), np.errstate(over="ignore", invalid="ignore"):
            return RowSums.of(rows, fourth_powers=method == "ledoit-wolf")

    def split(rows: Array) -> tuple[RowSums, Array]:
        # Most tables have no gap, which their sums show for nothing.
        sums = None if np.isnan(rows[:GLANCED_ROWS]).any() else summed(rows)
        incomplete = rows[:0]
        if sums is None or np.isnan(sums.totals).any():
            gaps = np.isnan(rows)
            some = gaps.any(axis=1)
            rows, incomplete = rows[~some], rows[some & ~gaps.all(axis=1)]
            sums = summed(rows)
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


def _without_gaps(
    sums: RowSums, method: str, left_out: int, groups: int = 1
) -> tuple[Array, Array, float]:
    if sums.size < 2:
        remedy = f"; {USE_SHRINK}, which takes rows with gaps too" if left_out else ""
        raise DataError(f"a covariance needs two complete rows, not {sums.size}{remedy}")
    if method == "ledoit-wolf":
        return sums.mean, *ledoit_wolf(sums)
    df = sums.size if method == "ml" else sums.size - groups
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
    _check_not_collinear(complete, names)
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
        if (are_apart := seen.T @ seen == 0).any():
            i, j = np.argwhere(are_apart)[0]
            raise DataError(
                f"no row has both {names[i]} and {names[j]}, so the likelihood says nothing of "
                f"their covariance; {USE_SHRINK}"
            )


def _check_not_collinear(complete: RowSums, names: Sequence[str]) -> None:
    """Name columns that determine one another in the complete rows, if those are enough to tell."""
    if complete.size <= 2 * len(names):
        return
    scatter = complete.scatter()
    varying = np.flatnonzero(scatter.diagonal() > 0)
    correlation = _correlation(
        scatter[np.ix_(varying, varying)], [names[j] for j in varying.tolist()]
    )
    roots, vectors = np.linalg.eigh(correlation)
    if len(roots) and roots[0] < LEAST_RESIDUAL:
        involved = [names[j] for j in varying[np.abs(vectors[:, 0]) > LEAST_PART].tolist()]
        raise DataError(
            f"the maximum-likelihood estimate is singular: {listed(involved)} are collinear; "
            f"add {to_paste('exclude', involved[-1:])}, or {USE_SHRINK}"
        )


def _correlation(matrix: Array, names: Sequence[str]) -> Array:
    deviations = np.sqrt(matrix.diagonal())
    if constant := [names[j] for j in np.flatnonzero(deviations == 0).tolist()]:
        raise DataError(f"a constant has no correlations; add {to_paste('exclude', constant)}")
    scaled = (matrix / np.outer(deviations, deviations)).clip(-1, 1)
    np.fill_diagonal(scaled, 1)
    return np.asarray(scaled)
