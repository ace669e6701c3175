"""The checks of a matrix's entries: that it is square, finite, and symmetric or Hermitian."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from variate._kernels.linalg import screening
from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.hermitian import is_complex, real_form
from variate._support.labelled_lists import first_labels
from variate._support.labels import Labelled, Labels, are_automatic, axes_of, folded, matched
from variate.errors import InputError, about

# Mirror entries may differ by this much, as correlations: half a double's digits, which is what
# inverting an ill-conditioned matrix can leave.
SYMMETRY_TOLERANCE = 1.5e-8
# R and Excel save 15 digits, so an entry is known to this relative error and an eigenvalue of the
# correlation matrix to p times it. A smaller eigenvalue counts as zero.
ENTRY_ERROR = 5e-15


def labels_of(matrix: object, labels: Sequence[str] | None) -> Labels:
    """`labels`, or else a data frame's: those of its columns, unless only its rows have names."""
    if labels is not None:
        return tuple(map(str, labels))
    if type(matrix) in (np.ndarray, list):
        return None
    rows, columns = (None, None, *axes_of(matrix))[-2:]
    if rows and not are_automatic(rows) and (not columns or are_automatic(columns)):
        return columns if sorted(rows) == sorted(columns or ()) else rows
    return columns


def variable_name(index: int, labels: Labels) -> str:
    return labels[index] if labels else f"variable {index + 1}"


def entry_name(row: int, column: int, labels: Labels) -> str:
    return f"[{labels[row]},{labels[column]}]" if labels else f"[{row + 1},{column + 1}]"


def square_matrix(matrix: ArrayLike, labels: Labels) -> Array:
    """A copy of `matrix` as a square array. A single number is a 1 x 1 matrix.

    The rows of a data frame are put in the order of its columns.
    """
    values = real_array(matrix, allow_complex=True).copy()
    if values.size == 0:
        raise InputError("the matrix is empty")
    if values.ndim < 2 and values.size == 1:
        values = values.reshape(1, 1)
    if values.ndim != 2:
        raise InputError(f"expected a square matrix, not an array of shape {values.shape}")
    rows, columns = values.shape
    if rows != columns:
        raise InputError(f"the matrix must be square, but has {rows} rows and {columns} columns")
    if labels is not None and len(labels) != rows:
        raise InputError(f"{len(labels)} labels were given for a {rows} x {rows} matrix")
    own = axes_of(matrix) if labels else ()
    if len(own) == 2 and _name_the_same_things(*own):
        table = Labelled(values, *own)
        return matched(table, "its rows", own[1], None, to="its columns", allow_complex=True)
    return values


def in_order_of(wanted: Labels, matrices: Any, name: str) -> Array:
    """`matrices`, called `name`, as an array. A data frame is put in the `wanted` order.

    So is each in a list of them. If no order is wanted, they take that of the first.
    """
    if first := first_labels(matrices):
        matrices = [in_order_of(wanted or first, each, name) for each in matrices]
    labels = labels_of(matrices, None)
    with about(name):
        if not labels:
            return real_array(matrices, allow_complex=True)
        values = Labelled(square_matrix(matrices, labels), labels, labels)
    return matched(values, name, wanted, wanted, to="the scale", allow_complex=True)


def _name_the_same_things(rows: Labels, columns: Labels) -> bool:
    """Rows that share no label with the columns, such as numbered ones, say nothing of order."""
    return rows != columns and bool(set(map(folded, rows or ())) & set(map(folded, columns or ())))


def check_finite(values: Array, labels: Labels) -> None:
    finite = np.isfinite(values)
    if not finite.all():
        row, column = np.argwhere(~finite)[0]
        value = "NaN" if np.isnan(values[row, column]) else _spelled(values[row, column])
        raise InputError(f"entry {entry_name(row, column, labels)} is {value}; all must be finite")


def symmetrised(values: Array, labels: Labels) -> Array:
    """`values` with an asymmetry as small as rounding averaged away. A larger one is an error."""
    gap, row, column = screening.asymmetry(real_form(values))
    if gap == 0:
        return values
    check_finite(values, labels)
    if gap > SYMMETRY_TOLERANCE:
        raise InputError(_asymmetry_in_words(values, row, column, labels))
    mirrored = values.conj().T
    return np.ascontiguousarray(np.where(values == mirrored, values, values / 2 + mirrored / 2))


def _asymmetry_in_words(values: Array, row: int, column: int, labels: Labels) -> str:
    """The `row` and `column` are those of the matrix's real form."""
    if is_complex(values):
        row, column = row // 2, column // 2
    above = f"{entry_name(column, row, labels)} is {_spelled(values[column, row])}"
    below = f"{entry_name(row, column, labels)} is {_spelled(values[row, column])}"
    if not is_complex(values):
        return f"not symmetric: entry {above} but {below}; correct one of them"
    if row == column:
        return f"not Hermitian: entry {above}, but the diagonal must be real"
    return f"not Hermitian: entry {above} and {below}, but each must be the other's conjugate"


def _spelled(entry: complex) -> str:
    return str(entry).strip("()")
