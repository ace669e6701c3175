"""A validated scale matrix, which carries its factor and its labels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._kernels.linalg import screening
from variate._support import triangular
from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate.errors import InputError, about

# Mirror entries may differ by this much, as correlations: half a double's digits, which is what
# inverting an ill-conditioned matrix can leave.
SYMMETRY_TOLERANCE = 1.5e-8
# R and Excel save 15 digits, so an entry is known to this relative error and an eigenvalue of the
# correlation matrix to p times it. A smaller eigenvalue counts as zero.
ENTRY_ERROR = 5e-15
ESTIMATE_MARGIN = 100  # How far `screening.least_eigenvalue` is allowed to be too high.
LEAST_DF = 1e-100
SINGULAR_REMEDY = "only Wishart draws can be singular, with --allow-singular"

Labels = tuple[str, ...] | None


class Scale(NamedTuple):
    """A symmetric positive semidefinite matrix. Make one with `as_scale`."""

    matrix: Array
    factor: Array  # Lower triangular L with L L' = matrix. Columns past the rank are zero.
    labels: Labels
    rank: int
    is_diagonal: bool

    @property
    def dim(self) -> int:
        return len(self.matrix)

    @property
    def logdet(self) -> float:
        return 2 * math.fsum(map(math.log, self.factor.diagonal().tolist()))

    def inverse(self) -> "Scale":
        # Factoring from the last row up gives matrix = U U', and U⁻ᵀ is the inverse's own lower
        # factor. Factoring the computed inverse would lose digits a second time.
        reverse = triangular.cholesky(self.matrix[::-1, ::-1]) if self.rank == self.dim else None
        if reverse is None:
            raise InputError(f"a singular matrix (rank {self.rank} of {self.dim}) has no inverse")
        with np.errstate(over="ignore", invalid="ignore"):
            factor = triangular.invert_lower(reverse.T[::-1, ::-1])
            matrix = triangular.gram(factor)
        if not np.isfinite(matrix).all():
            raise InputError("the matrix's inverse is too large for a double; change its units")
        return self._replace(matrix=matrix, factor=factor)


ScaleLike = Scale | ArrayLike


def as_scale(
    matrix: ScaleLike,
    *,
    labels: Sequence[str] | None = None,
    name: str = "scale",
    allow_singular: bool = False,
    rounding: ArrayLike | None = None,
    jitter: float = 0.0,
) -> Scale:
    """Validate and factor `matrix`, or raise an InputError that says what is wrong with it.

    `rounding` is half a unit in the last digit that each entry was saved with. It only serves to
    say whether rounding could be why a matrix is indefinite. `jitter` is added to the diagonal
    before the checks.
    """
    if not 0 <= jitter < math.inf:
        raise InputError(f"jitter must be a finite number from 0 up, not {jitter}")
    if isinstance(matrix, Scale):
        if jitter == 0 and (allow_singular or matrix.rank == matrix.dim):
            return matrix
        labels = matrix.labels
        matrix = matrix.matrix
    labels = labels_of(matrix, labels)
    with about(name):
        values = square_matrix(matrix, labels)
        if jitter:
            np.fill_diagonal(values, [variance + jitter for variance in values.diagonal().tolist()])
        values = symmetrised(values, labels)
        factor, rank = _factorise(values, labels, allow_singular, rounding)
    return Scale(values, factor, labels, rank, screening.is_diagonal(values))


def identity(dim: int, labels: Labels = None) -> Scale:
    matrix = np.eye(dim)
    return Scale(matrix, matrix, labels, dim, is_diagonal=True)


def check_df(df: float, dim: int, allow_singular: bool = False) -> float:
    """`df` as a float, if a Wishart law in `dim` dimensions has that many degrees of freedom."""
    if not (math.isfinite(df) and df > 0):
        raise InputError(f"df must be a finite positive number, not {df:.15g}")
    if df < LEAST_DF:
        raise InputError(f"df must be at least {LEAST_DF:g}, not {df:.15g}")
    if df > dim - 1 or (allow_singular and df % 1 == 0):
        return float(df)
    rule = f"df must exceed p - 1 = {dim - 1}, not {df:.15g}"
    if df % 1 == 0:
        raise InputError(f"{rule}; {SINGULAR_REMEDY}")
    raise InputError(f"{rule}; below that, --allow-singular has a law only for a whole number")


def labels_of(matrix: object, labels: Sequence[str] | None) -> Labels:
    """`labels`, or else the column names of a data frame."""
    names = getattr(matrix, "columns", None) if labels is None else labels
    return None if names is None else tuple(map(str, names))


def in_order_of(scale: Scale, matrix: ArrayLike) -> Array:
    """`matrix` as an array. A data frame of the scale's variables is put in the scale's order."""
    values, labels = real_array(matrix), labels_of(matrix, None)
    if not (labels and scale.labels) or values.shape != scale.matrix.shape:
        return values
    if sorted(labels) != sorted(set(scale.labels)):
        return values
    order = [labels.index(label) for label in scale.labels]
    return values[np.ix_(order, order)]


def variable_name(index: int, labels: Labels) -> str:
    return labels[index] if labels else f"variable {index + 1}"


def entry_name(row: int, column: int, labels: Labels) -> str:
    return f"[{labels[row]},{labels[column]}]" if labels else f"[{row + 1},{column + 1}]"


def square_matrix(matrix: ArrayLike, labels: Labels) -> Array:
    """A copy of `matrix` as a square array. A single number is a 1 x 1 matrix."""
    values = real_array(matrix).copy()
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
    return values


def check_finite(values: Array, labels: Labels) -> None:
    for row, column in np.argwhere(~np.isfinite(values))[:1]:
        value = "NaN" if np.isnan(values[row, column]) else values[row, column]
        raise InputError(f"entry {entry_name(row, column, labels)} is {value}; all must be finite")


def symmetrised(values: Array, labels: Labels) -> Array:
    """`values` with a rounding-level asymmetry averaged away. A real one is an error."""
    gap, row, column = screening.asymmetry(values)
    if gap == 0:
        return values
    check_finite(values, labels)
    if gap > SYMMETRY_TOLERANCE:
        raise InputError(
            f"not symmetric: entry {entry_name(column, row, labels)} is {values[column, row]} "
            f"but {entry_name(row, column, labels)} is {values[row, column]}; correct one of them"
        )
    return np.where(values == values.T, values, values / 2 + values.T / 2)


def _factorise(
    values: Array, labels: Labels, allow_singular: bool, rounding: ArrayLike | None
) -> tuple[Array, int]:
    dim = len(values)
    if screening.is_diagonal(values) and values.diagonal().min() > 0:
        return np.diag(np.sqrt(values.diagonal())), dim
    factor = triangular.cholesky(values)
    if factor is not None:
        least = screening.least_eigenvalue(values, factor, np.empty(dim))
        if least > ESTIMATE_MARGIN * dim * ENTRY_ERROR:
            return factor, dim

    from variate.spectrum import Spectrum

    spectrum = Spectrum(values, labels)
    if spectrum.is_indefinite:
        raise InputError(spectrum.explain_indefinite(rounding))
    if spectrum.rank < dim and not allow_singular:
        raise InputError(f"{spectrum.explain_singular()}; {SINGULAR_REMEDY}")
    if factor is None or spectrum.rank < dim:
        factor = spectrum.factor()
    return factor, spectrum.rank
