"""The groups' mean profiles and their covariance, for MANOVA and repeated measures.

These matrices are small, and importing NumPy would double the time that one answer takes. So they
are lists of rows.
"""

import math
from array import array
from collections.abc import Sequence
from itertools import chain, combinations
from operator import mul
from typing import Any, NamedTuple, TypeAlias

from variate._kernels.linalg.dense import cholesky_into
from variate._support.labels import Labels, axes_of, matched
from variate.errors import InputError
from variate.power._checks import is_plain

RowList: TypeAlias = list[list[float]]

MOST_ROWS = 100  # Groups or measures. At this size the rotations below take about a second.
LEAST_SHARE = 1e-6  # Of a variance. With less left, only `as_real_scale` can judge the matrix.


class FactoredCovariance(NamedTuple):
    matrix: RowList
    factor: RowList  # Row i holds the first i + 1 entries of the lower Cholesky factor's.
    labels: Labels

    def whitened(self, vector: Sequence[float]) -> list[float]:
        solution: list[float] = []
        for row, value in zip(self.factor, vector, strict=True):
            solution.append((value - dot(row, solution)) / row[-1])
        return solution


def read_covariance(cov: Any) -> FactoredCovariance:
    """Anything but a plain and clearly definite matrix is left for `as_real_scale` to judge."""
    if _is_plain_table(cov) and len(cov) <= MOST_ROWS:
        matrix = [list(row) for row in cov]
        if matrix == transposed(matrix) and (factor := _clear_factor(matrix)):
            return FactoredCovariance(matrix, factor, None)
    from variate.scale import as_real_scale

    scale = as_real_scale(cov, name="`cov`")
    _check_count("measures", scale.dim)
    return FactoredCovariance(
        scale.matrix.tolist(), _lower_rows(scale.factor.tolist()), scale.labels
    )


def read_means(means: Any, cov: FactoredCovariance | None) -> RowList:
    """A row for each group. Labelled columns are put in the covariance's order."""
    if not (is_plain(means) or _is_plain_table(means)):
        labels = cov and cov.labels
        wanted = (None, labels) if len(axes_of(means)) == 2 else (labels,)
        means = matched(means, "`means`", *wanted, to="`cov`").tolist()
    rows = [means] if is_plain(means) else means
    if not (_is_plain_table(rows) and all(math.isfinite(x) for row in rows for x in row)):
        raise InputError("`means` must be finite numbers, in a row of one length for each group")
    if cov and len(rows[0]) != len(cov.matrix):
        raise InputError(
            f"`means` has {len(rows[0])} columns, but `cov` has {len(cov.matrix)}; "
            "give a row for each group and a column for each measure"
        )
    _check_count("groups", len(rows))
    _check_count("measures", len(rows[0]))
    return [list(row) for row in rows]


def _is_plain_table(rows: Any) -> bool:
    if not (isinstance(rows, list | tuple) and rows and all(map(is_plain, rows))):
        return False
    return all(len(row) == len(rows[0]) > 0 for row in rows)


def _check_count(what: str, number: int) -> None:
    if number > MOST_ROWS:
        raise InputError(f"there are {number:,} {what}; the limit is {MOST_ROWS}")


def term_effects(means: RowList, term: str) -> RowList:
    """What the term adds to each cell's mean. "all" is the groups' differences in any measure."""
    if term == "within":
        return [centred([math.fsum(c) / len(means) for c in transposed(means)])] * len(means)
    differences = transposed([centred(column) for column in transposed(means)])
    if term == "between":
        return [[math.fsum(row) / len(row)] * len(row) for row in differences]
    return [centred(row) for row in differences] if term == "interaction" else differences


def require_term(term: str, groups: int, measures: int) -> None:
    if groups < 2 and term != "within":
        raise InputError(f'the term "{term}" compares groups, so it needs at least 2 of them')
    if measures < 2 and term in ("within", "interaction"):
        raise InputError(f'the term "{term}" compares measures, so it needs at least 2 of them')


def transposed(rows: RowList) -> RowList:
    return [list(column) for column in zip(*rows, strict=True)]


def centred(values: Sequence[float]) -> list[float]:
    shifted = [value - values[0] for value in values]  # Equal values then give exactly 0.
    mean = math.fsum(shifted) / len(shifted)
    return [value - mean for value in shifted]


def dot(first: Sequence[float], second: Sequence[float]) -> float:
    return sum(map(mul, first, second))  # type: ignore[no-any-return]


def _clear_factor(matrix: RowList) -> RowList | None:
    """The Cholesky factor, if each variable keeps enough of its variance, given those before it."""
    size = len(matrix)
    entries: Any = memoryview(array("d", chain(*matrix))).cast("B").cast("d", (size, size))
    if not cholesky_into(entries, entries):
        return None
    factor = _lower_rows(entries.tolist())
    is_clear = all(
        LEAST_SHARE * matrix[i][i] < row[i] ** 2 < math.inf for i, row in enumerate(factor)
    )
    return factor if is_clear else None


def _lower_rows(rows: RowList) -> RowList:
    return [row[: i + 1] for i, row in enumerate(rows)]


def squared_singular_values(rows: RowList) -> list[float]:
    """Largest first. Pairs of rows are rotated until all are orthogonal (Hestenes 1958)."""
    rows = transposed(rows) if len(rows) > len(rows[0]) else list(rows)
    negligible = 1e-15 * sum(dot(row, row) for row in rows)
    rotated = True
    while rotated:
        rotated = False
        for i, j in combinations(range(len(rows)), 2):
            first, second = rows[i], rows[j]
            if abs(overlap := dot(first, second)) > negligible:
                angle = math.atan2(2 * overlap, dot(first, first) - dot(second, second)) / 2
                cos, sin, rotated = math.cos(angle), math.sin(angle), True
                rows[i] = [cos * x + sin * y for x, y in zip(first, second, strict=True)]
                rows[j] = [cos * y - sin * x for x, y in zip(first, second, strict=True)]
    return sorted((dot(row, row) for row in rows), reverse=True)
