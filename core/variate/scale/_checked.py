"""A checked scale matrix, which carries its factor and its labels."""

import math
from collections.abc import Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np

from variate._kernels.linalg import screening
from variate._support import triangular
from variate._support.arguments import within
from variate._support.arrays import Array, ArrayLike
from variate._support.hermitian import as_doubles, is_complex, real_form
from variate._support.labels import Labels, align
from variate.errors import InputError, about
from variate.scale._degrees import SINGULAR_REMEDY
from variate.scale._entries import ENTRY_ERROR, labels_of, square_matrix, symmetrised
from variate.scale._spectrum import Spectrum

ESTIMATE_MARGIN = 100  # How far `screening.least_eigenvalue` is allowed to be too high.


class Scale:
    """A symmetric positive semidefinite matrix with its factor. `as_scale` makes one.

    It cannot be changed, and its arrays are read-only, so the factor always fits the matrix. A
    complex one is Hermitian, and L' is then the conjugate transpose.

    Attributes
    ----------
    matrix : ndarray, shape (p, p)
    factor : ndarray, shape (p, p)
        The lower triangular L with L L' = matrix. Its columns past the rank are zero.
    labels : tuple of str, or None
        The names of the variables.
    dim, rank : int

    Examples
    --------
    >>> scale = as_scale([[4, 2], [2, 2]], labels=["stock", "bond"])
    >>> scale.inverse().matrix.round(12).tolist()
    [[0.5, -0.5], [-0.5, 1.0]]
    """

    matrix: Array
    factor: Array
    labels: Labels
    dim: int
    rank: int

    ndim = 2

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Scale with as_scale(matrix), which checks the matrix")

    @staticmethod
    def from_factor(factor: Array, labels: Labels = None) -> "Scale":
        """L L', for a lower triangular L with a positive diagonal. L keeps all its digits."""
        low = square_matrix(factor, labels)
        if (
            np.triu(low, 1).any()
            or low.diagonal().imag.any()
            or not (low.diagonal().real > 0).all()
        ):
            raise InputError("a factor must be lower triangular, with a positive diagonal")
        with np.errstate(over="ignore", invalid="ignore"):
            return _sealed(triangular.gram(low), low, labels, len(low))

    @property
    def logdet(self) -> float:
        """The logarithm of the determinant."""
        if self.rank < self.dim:
            return -math.inf
        return 2 * math.fsum(map(math.log, self.factor.diagonal().real.tolist()))

    @property
    def is_complex(self) -> bool:
        """Whether it is held as complex numbers, and so is Hermitian."""
        return is_complex(self.matrix)

    @property
    def parts(self) -> int:
        """How many real numbers make an entry: 1, or 2 if it is complex."""
        return 2 if is_complex(self.matrix) else 1

    @property
    def variances(self) -> Array:
        """The diagonal, as real numbers."""
        return self.matrix.diagonal().real

    @property
    def is_diagonal(self) -> bool:
        """Whether every covariance is 0."""
        return screening.is_diagonal(as_doubles(self.matrix))

    @property
    def axes(self) -> tuple[Labels, Labels]:
        """The labels of the rows and of the columns, as a data frame gives them."""
        return self.labels, self.labels

    def inverse(self) -> "Scale":
        """The inverse matrix, with the same labels."""
        # Factoring from the last row up gives matrix = U U', and U⁻ᵀ is the inverse's own lower
        # factor. Factoring the computed inverse would lose digits a second time.
        reverse = triangular.cholesky(self.matrix[::-1, ::-1]) if self.rank == self.dim else None
        if reverse is None:
            raise InputError(f"a singular matrix (rank {self.rank} of {self.dim}) has no inverse")
        with np.errstate(over="ignore", invalid="ignore"):
            factor = triangular.invert_lower(reverse.conj().T[::-1, ::-1])
            matrix = triangular.gram(factor)
        if not np.isfinite(matrix).all():
            raise InputError("the matrix's inverse is too large for a double; change its units")
        return _sealed(matrix, factor, self.labels, self.rank)

    def as_complex(self) -> "Scale":
        """The same matrix, held as complex numbers."""
        matrix, factor = (np.asarray(each, complex) for each in (self.matrix, self.factor))
        return _sealed(matrix, factor, self.labels, self.rank)

    def with_labels(self, labels: Sequence[str] | None) -> "Scale":
        """The same matrix, with other names for its variables."""
        if labels is not None and len(labels) != self.dim:
            size = f"{self.dim} x {self.dim}"
            raise InputError(f"{len(labels)} labels were given for a {size} matrix")
        return _sealed(self.matrix, self.factor, labels_of(None, labels), self.rank)

    def aligned(self, name: str, labels: Labels, to: str) -> "Scale":
        """This matrix, called `name`, in the order of the `labels` of the input called `to`."""
        order = align(self.labels, name, labels, to)
        if order is None:
            return self
        return as_scale(self.matrix[np.ix_(order, order)], labels=labels, allow_singular=True)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.matrix, dtype, copy=copy)

    def __setattr__(self, name: str, _: object = None) -> NoReturn:
        raise AttributeError(f"a Scale's {name} cannot be changed; make another with as_scale")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return _sealed, (self.matrix, self.factor, self.labels, self.rank)

    def __repr__(self) -> str:
        return f"Scale({np.array2string(self.matrix, separator=', ')}, labels={self.labels})"


ScaleLike: TypeAlias = Scale | ArrayLike


def _sealed(matrix: Array, factor: Array, labels: Labels, rank: int) -> Scale:
    """The only maker of a Scale. It takes over the two arrays."""
    matrix.setflags(write=False)
    factor.setflags(write=False)
    scale = object.__new__(Scale)
    vars(scale).update(matrix=matrix, factor=factor, labels=labels, dim=len(matrix), rank=rank)
    return scale


def as_scale(
    matrix: ScaleLike,
    *,
    labels: Sequence[str] | None = None,
    name: str = "scale",
    allow_singular: bool = False,
    rounding: ArrayLike | None = None,
    jitter: float = 0.0,
) -> Scale:
    """Check and factor a matrix once, so that it can be used as a scale any number of times.

    Parameters
    ----------
    matrix : array_like, data frame or Scale
        A positive definite matrix: symmetric, or Hermitian if it is complex. A data frame gives its
        labels, and its rows are matched with its columns by name.
    labels : sequence of str, optional
        The names of the variables.
    name : str
        What an error message calls the matrix.
    allow_singular : bool
        Accept a matrix that is only semidefinite.
    rounding : array_like, optional
        Half a unit in the last digit that each entry was saved with. It only serves to say whether
        rounding could be why a matrix is indefinite.
    jitter : float
        Added to the diagonal before the checks.

    Returns
    -------
    Scale

    Raises
    ------
    InputError
        Says what is wrong with the matrix, and where.

    Examples
    --------
    >>> as_scale([[4, 2], [2, 2]]).factor.tolist()
    [[2.0, 0.0], [1.0, 1.0]]
    """
    if jitter != 0:
        jitter = within("`jitter`", jitter, 0)
    if isinstance(matrix, Scale) and jitter == 0 and (allow_singular or matrix.rank == matrix.dim):
        return matrix if labels is None else matrix.with_labels(labels)
    labels = labels_of(matrix, labels)
    with about(name):
        values = square_matrix(matrix, labels)
        if jitter:
            np.fill_diagonal(values, [variance + jitter for variance in values.diagonal().tolist()])
        values = symmetrised(values, labels)
        factor, rank = _factorise(values, labels, allow_singular, rounding)
    return _sealed(values, factor, labels, rank)


def as_real_scale(matrix: ScaleLike, *, name: str = "scale", allow_singular: bool = False) -> Scale:
    """`as_scale`, for all that has no complex form."""
    scale = as_scale(matrix, name=name, allow_singular=allow_singular)
    if scale.is_complex:
        raise InputError(f"{name} is complex, and only wishart and invwishart have a complex form")
    return scale


def identity(dim: int, labels: Labels = None) -> Scale:
    """The identity matrix of a size, which needs no checks."""
    matrix = np.eye(dim)
    return _sealed(matrix, matrix, labels, dim)


def _is_far_from_singular(values: Array, factor: Array) -> bool:
    form, low = real_form(values), real_form(factor)
    return screening.least_eigenvalue(form, low, np.empty(len(low))) > surely_positive(len(values))


def surely_positive(dim: int) -> float:
    """A correlation matrix whose smallest eigenvalue seems above this needs no closer look."""
    return ESTIMATE_MARGIN * dim * ENTRY_ERROR


def _factorise(
    values: Array, labels: Labels, allow_singular: bool, rounding: ArrayLike | None
) -> tuple[Array, int]:
    dim = len(values)
    if screening.is_diagonal(as_doubles(values)) and values.diagonal().real.min() > 0:
        return np.diag(np.sqrt(values.diagonal())), dim
    factor = triangular.cholesky(values)
    if factor is not None and _is_far_from_singular(values, factor):
        return factor, dim

    spectrum = Spectrum(values, labels)
    if spectrum.is_indefinite:
        raise InputError(spectrum.explain_indefinite(rounding))
    if spectrum.rank < dim and not allow_singular:
        raise InputError(f"{spectrum.explain_singular()}; {SINGULAR_REMEDY}")
    if factor is None or spectrum.rank < dim:
        factor = spectrum.factor()
    return factor, spectrum.rank
