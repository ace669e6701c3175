"""The matrix C of the law of C W C'."""

from typing import NamedTuple

import numpy as np

from variate._support import triangular
from variate._support.arrays import Array
from variate._support.blas import single_threaded
from variate._support.hermitian import is_complex
from variate._support.labelled_lists import as_rows
from variate._support.labels import Labelled, Labels, NamedArrayLike, axes_of, matched
from variate.errors import InputError
from variate.scale import Scale, as_scale


class Projection(NamedTuple):
    rows: Array  # With the columns in the scale's order.
    labels: Labels  # Of the rows, which become the law's variables.

    @classmethod
    def of(cls, project: NamedArrayLike, scale: Scale) -> "Projection":
        project = as_rows(project, "the projection")
        axes = axes_of(project)
        if len(axes) == 2:
            table = matched(project, "the projection", to="the scale", allow_complex=True)
            is_one_column = table.shape[1] == 1 and scale.dim > 1
            if is_one_column:  # A vector of weights is often saved that way.
                table, axes = table.T, axes[::-1]
            project = Labelled(table, *axes)
        wanted = (None, scale.labels) if len(axes) == 2 else (scale.labels,)
        rows = np.atleast_2d(
            matched(project, "the projection", *wanted, to="the scale", allow_complex=True)
        )
        if rows.ndim != 2 or rows.shape[1] != scale.dim or len(rows) == 0:
            raise InputError(
                f"the projection needs one column for each of the scale's {scale.dim} variables, "
                f"but it is {' x '.join(map(str, rows.shape))}"
            )
        if not np.isfinite(rows).all():
            row, column = np.argwhere(~np.isfinite(rows))[0]
            raise InputError(
                f"entry [{row + 1},{column + 1}] of the projection is {rows[row, column]}; "
                "all must be finite"
            )
        return cls(rows, axes[0] if len(axes) == 2 else None)

    def apply(self, scale: Scale, allow_singular: bool) -> Scale:
        """C S C'."""
        if is_complex(self.rows) and not scale.is_complex:
            raise InputError("a complex projection needs a complex law; add `complex=True`")
        with single_threaded(), np.errstate(all="ignore"):
            root = self.rows @ scale.factor
            matrix = triangular.gram(root)
        lost = (matrix.diagonal().real < np.finfo(float).tiny) & root.any(axis=1)
        if lost.any() or not np.isfinite(matrix).all():
            raise InputError(
                "the projected matrix is outside the range of a double; change its units"
            )
        name = "the projected scale C S C'"
        return as_scale(matrix, labels=self.labels, name=name, allow_singular=allow_singular)
