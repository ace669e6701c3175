"""An estimated covariance matrix, and how it shows itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import Labels
from variate._support.wording import counted

MOST_SHOWN = 10  # Columns.


@dataclass(frozen=True, eq=False, repr=False)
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
    groups : int
        How many groups were pooled. It is 1 without `by`.
    notes : tuple of str
        Which columns were left out, and what else was done to the data.

    Examples
    --------
    >>> from variate import wishart
    >>> from variate.inference import covariance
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
    groups: int = 1
    notes: tuple[str, ...] = ()

    @property
    def rank(self) -> int:
        """Below the number of columns, the matrix is singular."""
        from variate.scale import as_scale

        return as_scale(self.matrix, allow_singular=True).rank

    @property
    def columns(self) -> Sequence[str]:
        """The labels, or else numbers from 1, under the name that a data frame gives them."""
        return self.labels or [str(j + 1) for j in range(len(self.matrix))]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.matrix, dtype, copy=copy)

    def __repr__(self) -> str:
        rows = self._cells()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        return "\n".join([self._title(), *lines, *self.notes])

    def _repr_html_(self) -> str:
        from html import escape

        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in self._cells())
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        notes = "".join(f"<p>{escape(remark)}</p>" for remark in self.notes)
        return f"<table><caption>{self._title()}</caption>{body}</table>{notes}"

    def _title(self) -> str:
        size = counted(len(self.matrix), "column")
        shown = f", of which {MOST_SHOWN} are shown" if len(self.matrix) > MOST_SHOWN else ""
        return f"Covariance ({self.method}) from {counted(self.rows, 'row')} and {size}{shown}"

    def _cells(self) -> list[list[str]]:
        names, corner = self.columns[:MOST_SHOWN], self.matrix[:MOST_SHOWN, :MOST_SHOWN]
        rows = zip(names, corner, strict=True)
        return [["", *names], *([name, *(f"{value:.5g}" for value in row)] for name, row in rows)]
