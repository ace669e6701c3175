"""Complex matrices in the two shapes that the real kernels take. Real ones pass unchanged.

The real form of a complex matrix has the block [[a, -b], [b, a]] for each entry a + bi. It keeps
sums, products and inverses. A Hermitian matrix becomes symmetric, and its Cholesky factor, whose
diagonal is real, becomes the Cholesky factor of that.
"""

import numpy as np

from variate._support.arrays import Array


def is_complex(array: Array) -> bool:
    return array.dtype.kind == "c"


def as_doubles(array: Array) -> Array:
    """A view in which the two parts of each complex entry stand side by side."""
    return array.view(float) if array.dtype.kind == "c" else array


def real_form(matrices: Array) -> Array:
    """Of a matrix, or of each in a stack."""
    if not is_complex(matrices):
        return matrices
    *around, rows, columns = matrices.shape
    form = np.empty((*around, 2 * rows, 2 * columns))
    form[..., ::2, ::2] = form[..., 1::2, 1::2] = matrices.real
    form[..., 1::2, ::2] = matrices.imag
    form[..., ::2, 1::2] = -matrices.imag
    return form


def complex_factors(forms: Array) -> Array:
    """The triangular matrices, with a real diagonal, that have these real forms."""
    dim = forms.shape[-1] // 2
    factors = np.empty((*forms.shape[:-2], dim, dim), complex)
    factors.real, factors.imag = forms[..., ::2, ::2], forms[..., 1::2, ::2]
    # Of the two copies of a pivot, the later is the one that shows every failure as a zero.
    np.einsum("...ii->...i", factors)[...] = forms.diagonal(axis1=-2, axis2=-1)[..., 1::2]
    return factors


def squared_sizes(array: Array) -> Array:
    """|x|² for each entry."""
    return np.asarray(array.real**2 + array.imag**2 if is_complex(array) else array**2)
