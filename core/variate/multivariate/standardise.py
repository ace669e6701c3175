"""From a stack of matrices to the triangular factors that Bartlett's method would have drawn."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from variate._kernels.linalg import screening, whitening
from variate._support import triangular
from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate.errors import InputError
from variate.multivariate import products
from variate.scale import SYMMETRY_TOLERANCE, Labels, Scale
from variate.scale._entries import symmetrised

LANES_DIM = 96  # Up to here, lanes are faster than LAPACK.
KERNEL_CHUNK = 2**16  # Entries. A chunk and its factors stay in the cache.
BLAS_CHUNK = 2**18  # Larger, to spread the cost of the many calls.

# One matrix, an array of shape (..., p, p), or an iterator of such arrays.
Matrices = ArrayLike | Iterator[ArrayLike]


class MatrixError(InputError):
    """A fault in matrix number `index` of a stack or stream, counted from 0."""

    def __str__(self) -> str:
        return f"matrix {(self.index or 0) + 1:,}: {self.reason}"


def as_stack(matrices: ArrayLike, dim: int | None = None) -> Array:
    """`matrices` with shape (n, p, p)."""
    values = real_array(matrices)
    rows, columns = (1, 1, *values.shape)[-2:]
    if rows != columns or rows == 0:
        raise InputError(f"expected square matrices, not an array of shape {values.shape}")
    if dim not in (None, rows):
        raise InputError(f"the matrices are {rows} x {rows}, but the scale is {dim} x {dim}")
    return values.reshape(-1, rows, rows)


def chunk_length(dim: int) -> int:
    if dim <= LANES_DIM:
        return 16 * max(KERNEL_CHUNK // (16 * dim**2), 1)  # Whole groups of lanes.
    return max(BLAS_CHUNK // dim**2, 1)


def even_chunks(matrices: Matrices, dim: int | None = None) -> Iterator[tuple[int, Array]]:
    """Stacks of a fixed length, each after its first index, however the matrices were batched."""
    blocks: Iterable[ArrayLike] = matrices if isinstance(matrices, Iterator) else [matrices]
    start, held = 0, np.empty(0)
    for block in blocks:
        stack = as_stack(block, dim)
        dim = stack.shape[1]
        held = np.concatenate([held, stack]) if len(held) else stack
        length = chunk_length(dim)
        while len(held) >= length:
            yield start, held[:length]
            start, held = start + length, held[length:]
        held = held.copy()  # The producer may reuse its buffer.
    if len(held):
        yield start, held


def check_sound(
    stack: Array, start: int, labels: Labels, tolerance: float = SYMMETRY_TOLERANCE
) -> None:
    """Refuse a matrix that is not finite and symmetric. `start` matrices came before the stack."""
    index = screening.first_unsound(stack, tolerance)
    if index >= 0:
        try:
            symmetrised(stack[index], labels)
        except InputError as fault:
            raise MatrixError(fault.reason, start + index) from None


class Standardiser:
    """Gives the lower triangular A with X = (LA)(LA)', or X = (LA⁻¹)(LA⁻¹)' if `inverse`.

    L is the scale's factor. Where X is not positive definite, A's last diagonal entry is zero.
    """

    def __init__(self, scale: Scale, inverse: bool) -> None:
        self.scale, self.inverse = scale, inverse

    def __call__(self, stack: Array) -> Array:
        if self.scale.dim > LANES_DIM:
            try:
                return self._by_blas(stack)
            except np.linalg.LinAlgError:  # Only the kernel keeps what it had factored by then.
                if len(stack) > 1:
                    return np.concatenate([self(matrix[None]) for matrix in stack])
        factors = np.empty(stack.shape)
        whitening.bartlett_factors(stack, self.scale.factor, self.inverse, factors)
        return factors

    @cached_property
    def whitener(self) -> Array:
        """L⁻¹."""
        with np.errstate(over="ignore", invalid="ignore"):
            return triangular.invert_lower(self.scale.factor)

    def _by_blas(self, stack: Array) -> Array:
        if screening.first_unsound(stack, 0.0) >= 0:
            stack = stack / 2 + stack.mT / 2
        with products.blas():
            roots = np.asarray(np.linalg.cholesky(stack))
            if self.inverse:
                return _reflect(products.divide(self._reflected_factor, _reflect(roots)))
            return products.multiply(self.whitener, roots, self.scale.dim)

    @cached_property
    def _reflected_factor(self) -> Array:
        return _reflect(self.scale.factor)


def _reflect(low: Array) -> Array:
    """The mirror image in the other diagonal: still lower triangular, but products reverse."""
    return np.ascontiguousarray(low.mT[..., ::-1, ::-1])


def summed_gram(factors: Array, inverse: bool) -> Array:
    """The sum of the whitened matrices: A A' for each factor A, or A'A if `inverse`."""
    rows = (factors if inverse else factors.transpose(0, 2, 1)).reshape(-1, factors.shape[1])
    return rows.T @ rows
