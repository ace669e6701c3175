"""The data of a multivariate regression, checked and reduced to a triangle.

Nothing here forms X'X: QR keeps the digits that it would lose on data such as longley's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._support import triangular
from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.wording import counted, listed
from variate.errors import InputError, about
from variate.gibbs.inputs import axis_labels
from variate.scale import labels_of

INTERCEPT = "Intercept"
# A column is collinear if earlier ones explain all but this share of its length. Responses need
# the larger margin because their covariance squares it.
COLLINEAR, COLLINEAR_RESPONSE = 1e-11, 1e-7
SIZE_RANGE = 1e-60, 1e60  # The variance of a variance is a fourth power, and must fit a double.
MOST_COLUMNS = 2000
ROWS_PER_QR = 4096


class DataError(InputError):
    """The fault is in the data, not in an option."""


class Columns(NamedTuple):
    values: Array
    labels: tuple[str, ...]


class RowCounts(NamedTuple):
    complete: int
    incomplete: int  # Some responses are missing. These rows are used.
    empty: int  # Every response is missing, so the row says nothing.
    lacking_predictors: int  # Left out: the model is conditional on the predictors.


def as_columns(name: str, data: ArrayLike, labels: Sequence[str] | None) -> Columns:
    """A table in which NaN marks a missing cell."""
    with about(name):
        values = real_array(data)
    if values.ndim not in (1, 2) or values.size == 0:
        raise InputError(f"{name} must be a table with rows and columns, not shape {values.shape}")
    values = values.reshape(len(values), -1)
    names = axis_labels(labels_of(data, labels), values.shape[1])
    for cell in np.flatnonzero(np.isinf(values))[:1].tolist():
        row, column = divmod(cell, len(names))
        raise DataError(
            f"column {names[column]} holds {values[row, column]}; mark it as missing instead", row
        )
    return Columns(values, names)


def upper_factor(rows: Array) -> Array:
    """The square upper triangular R, with no negative diagonal, for which R'R = rows'rows."""
    width = rows.shape[1]
    factor = np.zeros((width, width))
    step = max(ROWS_PER_QR, 4 * width)  # Pieces that stay in the cache are faster than the whole.
    for first in range(0, len(rows), step):
        factor[:] = np.linalg.qr(np.vstack([rows[first : first + step], factor]), mode="r")
    return factor * np.where(factor.diagonal() < 0, -1.0, 1.0)[:, None]


class Design:
    """[X Y], with k and p columns, measured from `origin` if X begins with an intercept.

    The rows of `triangle` stand in for all the complete rows. `incomplete` holds the others.
    """

    def __init__(self, y: Columns, x: Columns | None, intercept: bool) -> None:
        if x is not None and len(x.values) != len(y.values):
            raise DataError(f"x has {len(x.values)} rows but y has {len(y.values)}")
        names = [INTERCEPT] * intercept + list(x.labels if x else ())
        if not names:
            raise InputError("without an intercept, the model needs at least one predictor")
        self.responses, self.predictors = y.labels, axis_labels(names, len(names))
        self.k, self.p = len(self.predictors), len(self.responses)
        if self.k + self.p - intercept > MOST_COLUMNS:
            raise DataError(f"a model can have at most {MOST_COLUMNS:,} columns; choose fewer")
        self.intercept = intercept
        ones = np.ones((len(y.values), int(intercept)))
        rows = np.hstack([ones, *([x.values] if x else []), y.values])
        complete, incomplete = self._sort_rows(rows)
        self.observed = len(complete) + np.isfinite(incomplete[:, self.k :]).sum(axis=0)
        for j in np.flatnonzero(self.observed < self.k)[:1]:
            found = counted(self.observed[j], "usable value")
            needed = counted(self.k, "coefficient")
            raise DataError(f"too few rows: {self.responses[j]} has {found} for {needed}")
        self._check_sizes(complete, incomplete)
        self.origin = np.zeros(self.k + self.p)
        if intercept:
            totals = np.einsum("ij->j", complete) + np.nansum(incomplete, axis=0)
            self.origin[1:] = (totals / [*[self.count] * self.k, *self.observed])[1:]
        complete -= self.origin
        self.triangle = upper_factor(complete)
        self.incomplete = incomplete - self.origin
        self.predictor_factor = upper_factor(self.stacked()[:, : self.k])
        self._check_rank(self.predictor_factor)

    @property
    def count(self) -> int:
        return self.rows.complete + self.rows.incomplete

    def stacked(self) -> Array:
        return np.vstack([self.triangle, self.incomplete])

    def uncentred(self, coefficients: ArrayLike) -> Array:
        """The map of coefficients from centred predictors to the caller's."""
        raw = np.array(coefficients, dtype=float)
        raw[0] -= self.origin[1 : self.k] @ raw[1:]
        return raw

    def estimate(self, factor: Array) -> Array:
        """The least-squares coefficients, from the upper factor of some rows of [X Y]."""
        k = self.k
        coefficients = self.uncentred(np.linalg.solve(factor[:k, :k], factor[:k, k:]))
        coefficients[0] += self.origin[k:]
        return coefficients

    def complete_estimate(self) -> Array:
        """Least squares on the complete rows."""
        self._require_complete(self.k, "the default prior mean", "--prior-mean")
        self._check_rank(self.triangle[: self.k, : self.k], " in the complete rows")
        return self.estimate(self.triangle)

    def residual_factor(self) -> Array:
        """The lower factor of the complete rows' residual covariance."""
        self._require_complete(self.k + self.p, "the default prior", "--prior-scale")
        self._check_rank(self.triangle, " in the complete rows" if self.rows.incomplete else "")
        residuals = self.triangle[self.k :, self.k :]
        return np.ascontiguousarray(residuals.T / np.sqrt(self.rows.complete - self.k))

    def filled(self, rows: Array) -> Array:
        """`rows`, with each gap set to the least-squares prediction from its column's values."""
        filled, k = rows.copy(), self.k
        for j in np.flatnonzero(np.isnan(rows).any(axis=0)):
            gaps = np.isnan(rows[:, j])
            factor = upper_factor(rows[:, [*range(k), j]][~gaps])
            self._check_rank(factor[:k, :k], f" in the rows that have {self.responses[j - k]}")
            filled[gaps, j] = rows[gaps, :k] @ np.linalg.solve(factor[:k, :k], factor[:k, k])
        return filled

    def _sort_rows(self, rows: Array) -> tuple[Array, Array]:
        gaps = np.isnan(rows)
        if not gaps.any():
            self.rows = RowCounts(len(rows), 0, 0, 0)
            return rows, rows[:0]
        missing = gaps[:, self.k :].sum(axis=1)
        empty = missing == self.p
        lacking = gaps[:, : self.k].any(axis=1) & ~empty
        complete = ~lacking & (missing == 0)
        incomplete = ~(lacking | empty | complete)
        self.rows = RowCounts(*(int(kind.sum()) for kind in (complete, incomplete, empty, lacking)))
        return rows[complete], rows[incomplete]

    def _require_complete(self, needed: int, purpose: str, option: str) -> None:
        if self.rows.complete >= needed:
            return
        gappy = [
            self.responses[j] for j in np.argsort(self.observed) if self.observed[j] < self.count
        ]
        raise DataError(
            f"too few rows: {purpose} for {listed(self.responses)} needs {needed} complete rows, "
            f"and there {'is' if self.rows.complete == 1 else 'are'} {self.rows.complete}"
            + (f" (values are missing in {listed(gappy)})" if gappy else "")
            + f"; add rows, use fewer columns, or give {option}"
        )

    def _check_sizes(self, complete: Array, incomplete: Array) -> None:
        parts = [np.fmax.reduce(np.abs(rows), initial=0) for rows in (complete, incomplete)]
        sizes = np.max(parts, axis=0)
        least, most = SIZE_RANGE
        for j in np.flatnonzero((sizes > most) | ((sizes < least) & (sizes > 0)))[:1]:
            raise DataError(
                f"column {(self.predictors + self.responses)[j]} reaches {sizes[j]:.3g}, outside "
                f"the range {least:g} to {most:g}; change its units"
            )

    def _check_rank(self, factor: Array, where: str = "") -> None:
        """Name the columns that are constant, or the first that earlier ones determine."""
        size = len(factor)
        names = (self.predictors + self.responses)[:size]
        lengths = np.linalg.norm(factor[int(self.intercept) :], axis=0)
        # What rounding leaves of a column: in its offset, and in the arithmetic.
        noise = np.finfo(float).eps * factor[0, 0] * np.abs(self.origin[:size])
        noise += COLLINEAR * np.linalg.norm(factor, axis=0)
        noise += COLLINEAR_RESPONSE * np.linalg.norm(factor[self.k :], axis=0)
        if constant := [names[j] for j in range(self.intercept, size) if lengths[j] <= noise[j]]:
            verb, them = ("is", "it") if len(constant) == 1 else ("are", "them")
            raise DataError(f"{listed(constant)} {verb} constant{where}; leave {them} out")
        # Row j of the inverse weighs the columns so as to cancel all it can of column j.
        low = factor.T.copy()
        np.fill_diagonal(low, np.maximum(factor.diagonal(), noise / 2))
        with np.errstate(all="ignore"):
            weights = np.abs(triangular.invert_lower(low))
            dependent = np.flatnonzero(weights @ noise >= 1)
        for j in dependent[:1]:
            shares = weights[j, :j] * lengths[:j]
            others = [names[i] for i in np.flatnonzero(shares > 1e-4 * shares.max())]
            raise DataError(
                f"collinear columns: {names[j]} is a linear function of {listed(others)}{where}; "
                "leave one of them out"
            )
