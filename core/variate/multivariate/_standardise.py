"""From a stack of matrices to the triangular factors that Bartlett's method would have drawn."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from variate._kernels.linalg import dense, screening, whitening
from variate._support.arrays import Array, ArrayLike
from variate._support.hermitian import as_doubles, complex_factors, is_complex, real_form
from variate._support.labelled_lists import first_labels
from variate.errors import InputError
from variate.multivariate import _products
from variate.scale import SYMMETRY_TOLERANCE, Labels, Scale, in_order_of, labels_of, symmetrised

LANES_DIM = 96  # Up to here, lanes are faster than LAPACK.
STRIPS_DIM = 600  # Up to here, the kernel divides one triangle by another faster than BLAS.
KERNEL_CHUNK = 2**16  # Entries. A chunk and its factors stay in the cache.
BLAS_CHUNK = 2**18  # Larger, to spread the cost of the many calls.

# One matrix, an array of shape (..., p, p), or an iterator of such arrays.
Matrices = ArrayLike | Iterator[ArrayLike]


class MatrixError(InputError):
    """A fault in matrix number `index` of a stack or stream, counted from 0."""

    def __str__(self) -> str:
        return f"matrix {(self.index or 0) + 1:,}: {self.reason}"


def as_stack(values: Array, dim: int | None = None) -> Array:
    """Matrices, with the shape (n, p, p)."""
    rows, columns = (1, 1, *values.shape)[-2:]
    if rows != columns or rows == 0:
        raise InputError(f"expected square matrices, not an array of shape {values.shape}")
    if dim not in (None, rows):
        raise InputError(f"the matrices are {rows} x {rows}, but the first are {dim} x {dim}")
    return values.reshape(-1, rows, rows)


def chunk_length(dim: int) -> int:
    if dim <= LANES_DIM:
        return 16 * max(KERNEL_CHUNK // (16 * dim**2), 3)  # At least three whole groups of lanes.
    return max(BLAS_CHUNK // dim**2, 1)


def even_chunks(matrices: Matrices, as_complex: bool = False) -> Iterator[tuple[int, Array]]:
    """Stacks of a fixed length, each after its first index, however the matrices were batched."""
    blocks = iter(matrices if isinstance(matrices, Iterator) else [matrices])
    if (block := next(blocks, None)) is None:
        return iter(())
    labels = first_labels(block) or labels_of(block, None)
    first = as_stack(in_order_of(labels, block, "matrices"))
    if as_complex:
        first = first.astype(complex)
    rest = (as_stack(in_order_of(labels, each, "matrices"), first.shape[1]) for each in blocks)
    return rebatched(chain([first], rest), chunk_length(first.shape[1]))


def rebatched(blocks: Iterable[Array], length: int) -> Iterator[tuple[int, Array]]:
    """The rows of the blocks in copies of `length`, each after the index of its first row."""
    start, filled, chunk = 0, 0, np.empty(0)
    dtype = None
    for block in blocks:
        dtype = block.dtype if dtype is None else dtype
        if is_complex(block) and dtype != block.dtype:
            raise InputError("complex matrices follow real ones; make the first complex too")
        while len(block):
            if not filled:
                chunk = np.empty((length, *block.shape[1:]), dtype)
            taken, block = block[: length - filled], block[length - filled :]
            chunk[filled : filled + len(taken)] = taken
            filled += len(taken)
            if filled == length:
                yield start, chunk
                start, filled = start + length, 0
    if filled:
        yield start, chunk[:filled]


def check_sound(
    stack: Array, start: int, labels: Labels, tolerance: float = SYMMETRY_TOLERANCE
) -> None:
    """Refuse a matrix that is not finite and Hermitian. `start` matrices came before the stack."""
    index = screening.first_unsound(real_form(stack), tolerance)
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
        if not (is_complex(stack) or self.scale.is_complex):
            return self._of_real(stack, self.scale.factor)
        return complex_factors(
            self._of_real(real_form(np.asarray(stack, complex)), self._real_form)
        )

    @cached_property
    def _real_form(self) -> Array:
        return real_form(self.scale.as_complex().factor)

    def _of_real(self, stack: Array, low: Array) -> Array:
        if len(low) > LANES_DIM:
            try:
                return self._by_blas(stack, low)
            except np.linalg.LinAlgError:  # Only the kernel keeps what it had factored by then.
                if len(stack) > 1:
                    return np.concatenate([self._of_real(matrix[None], low) for matrix in stack])
        factors = np.empty(stack.shape)
        whitening.bartlett_factors(stack, low, self.inverse, factors)
        return factors

    def _by_blas(self, stack: Array, low: Array) -> Array:
        if screening.first_unsound(stack, 0.0) >= 0:
            stack = stack / 2 + stack.mT / 2
        with _products.blas():
            # LAPACK wants columns, which are quicker to copy from the transpose.
            roots = np.ascontiguousarray(np.linalg.cholesky(stack.mT))
            if self.scale.is_diagonal and not self.inverse:
                return np.divide(roots, low.diagonal()[:, None], out=roots)
            if len(low) > STRIPS_DIM:
                divisors, dividends = (roots, low[None]) if self.inverse else (low[None], roots)
                return _products.solve(divisors, dividends)
        factors = np.tile(low, (len(roots), 1, 1)) if self.inverse else roots
        for root, factor in zip(roots, factors, strict=True):
            dense.divide_in_place(root if self.inverse else low, factor)
        return factors


def deviances(standardiser: Standardiser, stack: Array, df: float) -> tuple[Array, Array]:
    """Each matrix's deviance tr B - p - log|B|, infinite outside the support, and log|B|."""
    return factor_deviances(standardiser(stack), df)


def factor_deviances(factors: Array, df: float) -> tuple[Array, Array]:
    """The same, from the standardised factors A of B = A A' / df."""
    deviance, log_ratio = np.empty(len(factors)), np.empty(len(factors))
    whitening.deviances(as_doubles(factors), df, deviance, log_ratio)
    return deviance, log_ratio


def summed_gram(factors: Array, inverse: bool) -> Array:
    """The sum of the whitened matrices: A A' for each factor A, or A'A if `inverse`."""
    rows = (factors if inverse else factors.conj().mT).reshape(-1, factors.shape[1])
    return rows.conj().T @ rows
