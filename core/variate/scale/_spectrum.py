"""Definiteness and rank, judged on the correlation matrix so that units do not matter."""

import numpy as np

from variate._support import triangular
from variate._support.arrays import Array, ArrayLike
from variate._support.blas import single_threaded
from variate._support.hermitian import as_doubles, squared_sizes
from variate._support.labels import Labels
from variate._support.wording import listed
from variate.scale._entries import ENTRY_ERROR, entry_name, variable_name

EXPLAINED_SHARE = 0.9  # Of an eigenvector's squared length, by the variables that are named.
LARGEST_CORRELATION = 1e100  # Beyond any doubt, and still safe to square.
LEAST_WEIGHT = 1e-6  # In a unit null vector, a smaller entry is rounding noise.
LEAST_PIVOT = 1e-10  # A unit row that sticks out less from the rows above it depends on them.
# Eigenvalues or singular values that differ by less than this share are equal but for rounding, at
# any condition number that a scale may have.
TIE_SHARE = 1e-9


class Spectrum:
    """The eigendecomposition of a symmetric or Hermitian matrix, scaled to a unit diagonal."""

    def __init__(self, matrix: Array, labels: Labels = None) -> None:
        self.matrix = matrix
        self.labels = labels
        self.dim = len(matrix)
        self.deviations = np.sqrt(np.abs(matrix.diagonal()))
        self.correlation = self.in_correlation_units(matrix)
        with single_threaded():
            self.values, self.vectors = np.linalg.eigh(self.correlation)
        self.zero = self.dim * ENTRY_ERROR
        self.rank = int(np.count_nonzero(np.abs(self.values) > self.zero))
        self.is_indefinite = bool(self.values[0] < -self.zero or self._bad_variance())

    def in_correlation_units(self, entries: ArrayLike) -> Array:
        units = np.where(self.deviations > 0, self.deviations, 1.0)
        with np.errstate(over="ignore", invalid="ignore"):
            scaled: Array = np.ascontiguousarray(np.divide(entries, units) / units[:, None])
        doubles = as_doubles(scaled)
        doubles.clip(-LARGEST_CORRELATION, LARGEST_CORRELATION, out=doubles)
        return scaled

    def factor(self) -> Array:
        """A lower triangular factor of a semidefinite matrix, with `rank` columns in use."""
        kept = self.values > self.zero
        root = self.vectors[:, kept] * np.sqrt(self.values[kept])
        factor = np.zeros((self.dim, self.dim), self.matrix.dtype)
        factor[:, : self.rank] = self.deviations[:, None] * echelon(root)
        return factor

    def eigenvalues(self) -> Array:
        """Those of the matrix itself, in rising order."""
        # LAPACK keeps the small eigenvalues of a graded matrix when the large entries come first.
        order = np.argsort(-self.deviations, kind="stable")
        graded = self.matrix[np.ix_(order, order)]
        factor = triangular.cholesky(graded)
        if factor is None:
            return np.asarray(np.linalg.eigvalsh(graded))
        with np.errstate(over="ignore"):
            return np.asarray(np.linalg.svdvals(factor)[::-1] ** 2)

    def explain_indefinite(self, rounding: ArrayLike | None) -> str:
        smallest = self.eigenvalues()[0]
        figure = f"{self.values[0]:.6g}"
        if not smallest < 0:
            figure += " as a correlation matrix"
        elif figure != f"{smallest:.6g}":
            figure = f"{smallest:.6g} ({self.values[0]:.3g} as a correlation matrix)"
        if fault := self._bad_variance():
            figure = f"smallest eigenvalue {figure}; " if self.values[0] < -self.zero else ""
            return f"not positive definite: {figure}{fault}"
        verdict = "" if rounding is None else f"; {self._blame_rounding(rounding)}"
        return (
            f"not positive definite: smallest eigenvalue {figure}, "
            f"mostly along {self._names(_leading(self.vectors[:, 0]))}{verdict}; "
            "`nearest_valid` gives the nearest valid matrix"
        )

    def explain_singular(self) -> str:
        summary = f"singular, rank {self.rank} of {self.dim}"
        if constant := np.flatnonzero(self.deviations == 0).tolist():
            return f"{summary}: the variance of {self._names(constant)} is 0"
        null = self.vectors[:, : self.dim - self.rank]
        *others, last = np.flatnonzero(np.linalg.norm(null, axis=1) > LEAST_WEIGHT).tolist()
        dependent = variable_name(last, self.labels)
        if null.shape[1] == 1:
            return f"{summary}: {dependent} depends on the others ({self._names(others)})"
        return f"{summary}: {dependent} and {null.shape[1] - 1} more depend on the others"

    def _bad_variance(self) -> str | None:
        variances = self.matrix.diagonal().real
        for row in np.flatnonzero(variances <= 0).tolist():
            name = variable_name(row, self.labels)
            if variances[row] < 0:
                return f"the variance of {name} is negative, {variances[row]}"
            if self.matrix[row].any():
                column = int(np.flatnonzero(self.matrix[row])[0])
                entry = entry_name(row, column, self.labels)
                return f"the variance of {name} is 0 but {entry} is {self.matrix[row, column]}"
        return None

    def _blame_rounding(self, rounding: ArrayLike) -> str:
        # Errors E with |E| ≤ rounding move v'Rv by at most |v|' rounding |v|. If that cannot lift
        # some eigenvector's value above zero, no valid matrix rounds to this one.
        negative = self.values < -self.zero
        weights = np.abs(self.vectors[:, negative])
        reach = ((self.in_correlation_units(rounding) @ weights) * weights).sum(axis=0)
        if (self.values[negative] + reach > self.zero).all():
            return "rounding of the file's digits could explain it"
        return "rounding of the file's digits cannot explain it"

    def _names(self, indices: list[int]) -> str:
        if self.labels or len(indices) == 1:
            return listed([variable_name(index, self.labels) for index in indices])
        return f"variables {listed([str(index + 1) for index in indices])}"


def echelon(root: Array) -> Array:
    """The one rotation of `root` in which each column starts, positive, below the one before it.

    It depends only on root root', so an eigenvector's arbitrary sign, or LAPACK's arbitrary basis
    for equal eigenvalues, never reaches a draw. The rows of `root` have a length of at most 1.
    """
    with single_threaded():
        pivots = _independent_rows(root)
        order = [*pivots, *sorted(set(range(len(root))) - set(pivots))]
        low = _trapezoid(root[order])[np.argsort(order)]
    return np.where(np.arange(len(root))[:, None] < pivots, 0.0, low)


def _trapezoid(root: Array) -> Array:
    """A rotation of `root` with zeros above its diagonal, and nothing negative on it."""
    low = np.linalg.qr(root.T).R.T
    return np.asarray(low * np.copysign(1, low.diagonal().real))


def ties(values: Array) -> set[int]:
    """The positions at which these falling values equal the one before."""
    return {k for k in range(1, len(values)) if values[k] >= (1 - TIE_SHARE) * values[k - 1]}


def _independent_rows(root: Array) -> list[int]:
    """Those that are no combination of the rows above them, found by Gram and Schmidt's method."""
    pivots: list[int] = []
    basis = np.empty((root.shape[1], root.shape[1]), root.dtype)
    for index, row in enumerate(root):
        found = basis[: len(pivots)]
        for _ in range(2):  # The second pass removes the rounding errors of the first.
            row = row - (found.conj() @ row) @ found
        if (length := np.linalg.norm(row)) > LEAST_PIVOT:
            basis[len(pivots)] = row / length
            pivots.append(index)
    return pivots


def _leading(vector: Array) -> list[int]:
    """The variables that make up most of a unit vector, the weightiest first."""
    shares = squared_sizes(vector).round(12)
    order = np.argsort(-shares, kind="stable")
    count = np.searchsorted(shares[order].cumsum(), EXPLAINED_SHARE) + 1
    return list(order[:count].tolist())
