"""A linear model with several responses, and what each of its terms explains."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.triangular import invert_lower
from variate.inference._hypotheses.residuals import offsets
from variate.inference._hypotheses.samples import by_group
from variate.inference._hypotheses.unequal import Spreads, Weights
from variate.tables import Factor, ModelColumns, check_rank, crossed, upper_factor

MOST_CELLS = 2000  # Their weights are a square matrix.
LEAST_CELL_DF = 0.5  # With fewer, the model has all but fitted a cell's rows exactly.


class ModelTerm(NamedTuple):
    variables: frozenset[str]
    columns: range


def terms_of(design: ModelColumns) -> dict[str, ModelTerm]:
    places = range(len(design.labels))
    return {
        name: ModelTerm(frozenset(part.variable for part in parts), places[columns])
        for (name, columns), parts in zip(design.terms.items(), design.coding.terms, strict=True)
    }


def small_cell(term: str) -> str:
    """The caveat of a term that has factors, but no `cells`."""
    return f"a group of {term} is too small for a covariance of its own, so all are taken as equal"


class FactorCells(NamedTuple):
    """The combinations of some factors' levels, each of which may have its own covariance."""

    order: Indices  # Of the rows, so that each cell's are together.
    sizes: list[int]
    dfs: Array


class ManovaModel:
    """The `table` has the centred columns of the terms, and then those of the responses."""

    def __init__(
        self, table: Array, terms: Mapping[str, ModelTerm], factors: Mapping[str, Factor], rows: int
    ) -> None:
        self.table, self.terms, self.factors = table, terms, factors
        self.width = sum(len(term.columns) for term in terms.values())
        self.df = rows - self.width - 1
        self.root = upper_factor(table)
        self.error = self.root[self.width :, self.width :]  # E is its sums of squares and products.

    def check_rank(self, labels: Sequence[str]) -> None:
        """Of the first columns, which have these labels."""
        size = len(labels)
        lost = offsets(self.table[:, :size])
        check_rank(self.root[:size, :size], labels, lost, predictors=self.width)

    def adjusted_for(self, term: str) -> list[str]:
        """The other terms, but for the interactions that contain this one: a type II test."""
        own = self.terms[term].variables
        return [name for name, other in self.terms.items() if not own <= other.variables]

    def explained(self, term: str) -> Array:
        """A row for each degree of freedom. H is their sums of squares and products."""
        columns, own = self._columns(term), len(self.terms[term].columns)
        reordered = upper_factor(self.root[:, [*columns, *range(self.width, len(self.root))]])
        return reordered[len(columns) - own : len(columns), len(columns) :]

    def cells(self, term: str) -> FactorCells | None:
        """Those of all the factors, or if one of those is too small, those of the term's own."""
        own = [name for name in self.factors if name in self.terms[term].variables]
        if not own:
            return None
        return self._finest_cells or self._cells_of(own)

    def spreads(self, cells: FactorCells, combinations: Array | None = None) -> Spreads:
        """Of the residuals, or of their `combinations`, which has a column for each."""
        residuals = self._residuals if combinations is None else combinations.T @ self._residuals
        return Spreads.of(residuals.take(cells.order, axis=1).T, cells.sizes, cells.dfs)

    def weights(self, term: str, cells: FactorCells) -> Weights:
        columns, own = self._columns(term), len(self.terms[term].columns)
        whitening = np.zeros((self.width, own))
        whitening[columns] = invert_lower(upper_factor(self.root[:, columns]).T).T[:, -own:]
        basis = (whitening.T @ self.table[:, : self.width].T).take(cells.order, axis=1)
        return Weights.of_basis(basis.T, cells.sizes)

    def _columns(self, term: str) -> list[int]:
        names = [*self.adjusted_for(term), term]
        return [column for name in names for column in self.terms[name].columns]

    @cached_property
    def _basis(self) -> Array:
        """Orthonormal columns that span the terms."""
        k = self.width
        return (invert_lower(self.root[:k, :k].T) @ self.table[:, :k].T).T

    @cached_property
    def _residuals(self) -> Array:
        """A row for each response, since long rows are quicker to work on than many short ones."""
        k = self.width
        fitted = self.root[:k, k:].T @ self._basis.T
        return np.subtract(self.table[:, k:].T, fitted, out=fitted)

    @cached_property
    def _finest_cells(self) -> FactorCells | None:
        return self._cells_of(self.factors)

    def _cells_of(self, names: Collection[str]) -> FactorCells | None:
        """None unless each cell has residuals from which to estimate a covariance."""
        codes = crossed([self.factors[name] for name in names]).codes
        sizes = np.bincount(codes)
        if len(sizes) > MOST_CELLS or sizes.min() < 2:
            return None
        leverages = 1 / len(codes) + np.einsum("ij,ij->i", self._basis, self._basis)
        # Rounded, so that whole numbers compare as such.
        dfs = np.bincount(codes, 1 - leverages).astype(float).round(9)
        if dfs.min() < LEAST_CELL_DF:
            return None
        return FactorCells(by_group(codes, len(sizes)), sizes.tolist(), dfs)
