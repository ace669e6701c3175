"""The data of a multivariate regression, checked and reduced to a triangle."""

from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.scale import as_real_scale
from variate.tables import (
    INTERCEPT,
    MOST_COLUMNS,
    Columns,
    DataError,
    ModelColumns,
    StatedCovariance,
    axis_labels,
    check_rank,
    check_sizes,
    upper_factor,
)


class RowCounts(NamedTuple):
    complete: int
    incomplete: int  # Some responses are missing. These rows are used.
    empty: int  # Every response is missing, so the row says nothing.
    lacking_predictors: int  # Left out: the model is conditional on the predictors.


def coefficient_names(predictors: tuple[str, ...], responses: tuple[str, ...]) -> list[str]:
    """In the order of vec(B)."""
    if predictors == (INTERCEPT,):
        return [f"mu[{response}]" for response in responses]
    return [f"B[{x},{y}]" for y in responses for x in predictors]


class RegressionData:
    """[X Y], with k and p columns, measured from `origin` if X begins with an intercept.

    The rows of `triangle` stand in for all the complete rows. `incomplete` holds the others.
    They must determine every coefficient, unless the prior already does.
    """

    def __init__(
        self, y: Columns, x: ModelColumns | None, intercept: bool, prior_suffices: bool = False
    ) -> None:
        names = ([INTERCEPT] if intercept else []) + list(x.labels if x else ())
        if not names:
            raise InputError("without an intercept, the model needs at least one predictor")
        self.responses, self.predictors = y.labels, axis_labels(names, len(names))
        self.k, self.p = len(self.predictors), len(self.responses)
        if self.k + self.p - intercept > MOST_COLUMNS:
            raise DataError(f"a model can have at most {MOST_COLUMNS:,} columns; choose fewer")
        self.intercept = intercept
        ones = np.ones((len(y.values), int(intercept)))
        rows = np.empty((len(y.values), self.k + self.p), order="F")  # Most passes are by column.
        np.concatenate([ones, *([x.values] if x else []), y.values], axis=1, out=rows)
        complete, incomplete = self._sort_rows(rows)
        self.observed = len(complete) + np.isfinite(incomplete[:, self.k :]).sum(axis=0)
        if self.observed.min() < (1 if prior_suffices else self.k):
            j = int(self.observed.argmin())
            found = counted(self.observed[j], "usable value")
            needed = counted(self.k, "coefficient")
            raise DataError(f"too few rows: {self.responses[j]} has {found} for {needed}")
        check_sizes(self.predictors + self.responses, complete, incomplete)
        self.origin = np.zeros(self.k + self.p)
        if intercept:
            totals = np.einsum("ij->j", complete) + np.nansum(incomplete, axis=0)
            self.origin[1:] = (totals / [*[self.count] * self.k, *self.observed])[1:]
        complete -= self.origin
        self.triangle = upper_factor(complete)
        self.incomplete = incomplete - self.origin
        self.predictor_factor = upper_factor(self.stacked()[:, : self.k])
        if not prior_suffices:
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

    def uncentred_root(self, root: Array) -> Array:
        """From a root R of X'X = R'R for the centred predictors, that for the caller's."""
        return np.asarray(root + np.outer(root[:, 0], self.origin[: self.k]))

    def estimate(self, factor: Array) -> Array:
        """The least-squares coefficients, from the upper factor of some rows of [X Y]."""
        k = self.k
        coefficients = self.uncentred(np.linalg.solve(factor[:k, :k], factor[:k, k:]))
        coefficients[0] += self.origin[k:]
        return coefficients

    def complete_estimate(self) -> Array:
        """Least squares on the complete rows."""
        self._require_complete(self.k, "the default prior mean", "`Prior.mean`")
        self._check_rank(self.triangle[: self.k, : self.k], " in the complete rows")
        return self.estimate(self.triangle)

    def residual_factor(self) -> Array:
        """The lower factor of the complete rows' residual covariance."""
        self._require_complete(self.k + self.p, "the default prior", "`Prior.scale`")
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

    def _require_complete(self, needed: int, purpose: str, parameter: str) -> None:
        if self.rows.complete >= needed:
            return
        gappy = [
            self.responses[j] for j in np.argsort(self.observed) if self.observed[j] < self.count
        ]
        raise DataError(
            f"too few rows: {purpose} for {listed(self.responses)} needs {needed} complete rows, "
            f"and there {'is' if self.rows.complete == 1 else 'are'} {self.rows.complete}"
            + (f" (values are missing in {listed(gappy)})" if gappy else "")
            + f"; add rows, use fewer columns, or give {parameter}"
        )

    def _check_rank(self, factor: Array, where: str = "") -> None:
        size = len(factor)
        names = (self.predictors + self.responses)[:size]
        offsets = factor[0, 0] * self.origin[:size]
        check_rank(factor, names, offsets, intercept=self.intercept, predictors=self.k, where=where)


class StatedData(RegressionData):
    """Complete rows of which only the number, the covariance and perhaps the means are known."""

    def __init__(self, stated: StatedCovariance, means: Array) -> None:
        self.responses, self.predictors, self.intercept = stated.labels, (INTERCEPT,), True
        self.k, self.p = 1, len(stated.labels)
        if self.p > MOST_COLUMNS:
            raise DataError(f"a model can have at most {MOST_COLUMNS:,} columns; choose fewer")
        self.rows = RowCounts(stated.total, 0, 0, 0)
        self.observed = np.full(self.p, stated.total)
        self.origin = np.append(0.0, means)
        root = as_real_scale(stated.matrix, allow_singular=True).factor.T
        check_sizes(self.responses, root, means[None])
        self.triangle = np.zeros((self.p + 1, self.p + 1))
        self.triangle[0, 0] = np.sqrt(stated.total)
        self.triangle[1:, 1:] = np.sqrt(stated.total - 1) * upper_factor(root)
        self.incomplete = np.empty((0, self.p + 1))
        self.predictor_factor = self.triangle[:1, :1]
