"""From triangular factors, in lanes, to the matrices that they stand for.

A real entry has one part and a complex entry two, which take as many columns of an array.
"""

from typing import Final

from variate._kernels.libm import fabs, sqrt
from variate._kernels.linalg.complex_lanes import (
    divide_complex_lanes,
    load_complex_lanes,
    multiply_complex_lanes,
    square_complex_lanes,
    store_complex_lanes,
)
from variate._kernels.linalg.lanes import (
    MATRIX_LANES,
    divide_lanes,
    entry_at,
    load_lanes,
    multiply_lanes,
    room_for_lanes,
    square_lanes,
    store_lanes,
)
from variate._kernels.linalg.shapes import parts_of, require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

AS_FACTOR: Final = 0
AS_MATRIX: Final = 1
AS_CORRELATION: Final = 2
AS_INVERSE: Final = 3
AS_PARTIAL: Final = 4

# What a factor F can be written as: itself, or F F' with its correlations, inverse or partial ones.
FORMS = {
    "cholesky": AS_FACTOR,
    "matrix": AS_MATRIX,
    "correlation": AS_CORRELATION,
    "inverse": AS_INVERSE,
    "partial": AS_PARTIAL,
}

# In a row of length 1, every pivot below this gives the same partial correlations, to the last bit.
# It stands in for those, which may have underflowed, so that the factor can still be inverted.
LEAST_PARTIAL_PIVOT: Final = 1e-200


def scale_lanes(low: Array, inverse: bool, work: Array) -> None:
    """Replace each A by low A, or by low A⁻¹ if `inverse`."""
    if low.shape[1] == low.shape[0]:
        if inverse:
            divide_lanes(low, work)
        else:
            multiply_lanes(low, work)
    elif inverse:
        divide_complex_lanes(low, work)
    else:
        multiply_complex_lanes(low, work)


def is_inverted(form: int) -> bool:
    return form in (AS_INVERSE, AS_PARTIAL)


def identity_for(dim: int, parts: int) -> Array:
    """What `finish_lanes` divides to invert a factor."""
    import numpy as np

    identity = np.zeros((dim, parts * dim))
    for i in range(dim):
        identity[i, parts * i] = 1.0
    return identity


def finish_lanes(work: Array, form: int, identity: Array, out: Array, first: int) -> None:
    """Write each factor, in one of the `FORMS`, to `out` from `first` on.

    The inverse of F F' is G' G, for G = F⁻¹. Flipping G turns that into the usual kind of product.
    """
    dim, parts = out.shape[1], out.shape[2] // out.shape[1]
    inverted, standardised = is_inverted(form), form in (AS_CORRELATION, AS_PARTIAL)
    if form == AS_PARTIAL:
        _normalise_lanes(dim, parts, work)
        _keep_invertible(dim, parts, work)
    if inverted:
        scale_lanes(identity, True, work)
        _flip_lanes(dim, parts, work)
    if standardised:
        _normalise_lanes(dim, parts, work)
    if form != AS_FACTOR and parts == 1:
        square_lanes(dim, work)
    elif form != AS_FACTOR:
        square_complex_lanes(dim, work)
    if standardised:
        _tidy_correlations(dim, parts, form == AS_PARTIAL, work)
    if inverted:
        _flip_lanes(dim, parts, work)
    _store_parts(work, form != AS_FACTOR, out, first)


def _normalise_lanes(dim: int, parts: int, work: Array) -> None:
    """Scale every row to length 1, even where its squares would overflow or underflow."""
    for i in range(dim):
        start, stop = parts * entry_at(i, 0), parts * entry_at(i + 1, 0)
        largest, squares = [5e-324] * 16, [0.0] * 16
        for entry in range(start, stop):
            for lane in range(MATRIX_LANES):
                largest[lane] = max(largest[lane], fabs(work[entry, lane]))
        for entry in range(start, stop):
            for lane in range(MATRIX_LANES):
                work[entry, lane] /= largest[lane]
                squares[lane] += work[entry, lane] * work[entry, lane]
        shrink = [0.0] * 16
        for lane in range(MATRIX_LANES):
            shrink[lane] = 1 / sqrt(max(squares[lane], 1.0))
        for entry in range(start, stop):
            for lane in range(MATRIX_LANES):
                work[entry, lane] *= shrink[lane]


def _keep_invertible(dim: int, parts: int, work: Array) -> None:
    for i in range(dim):
        pivot = parts * entry_at(i, i)
        for lane in range(MATRIX_LANES):
            work[pivot, lane] = max(work[pivot, lane], LEAST_PARTIAL_PIVOT)


def _flip_lanes(dim: int, parts: int, work: Array) -> None:
    """Reflect each matrix in the diagonal that rises from its bottom left corner."""
    for i in range(dim):
        for j in range(min(i + 1, dim - 1 - i)):
            for part in range(parts):
                here = parts * entry_at(i, j) + part
                there = parts * entry_at(dim - 1 - j, dim - 1 - i) + part
                held = [0.0] * 16
                for lane in range(MATRIX_LANES):
                    held[lane] = work[here, lane]
                for lane in range(MATRIX_LANES):
                    work[here, lane] = work[there, lane]
                for lane in range(MATRIX_LANES):
                    work[there, lane] = held[lane]


def _tidy_correlations(dim: int, parts: int, negated: bool, work: Array) -> None:
    """Rounding can miss 1, or pass it, in the last place."""
    for i in range(dim):
        pivot = parts * entry_at(i, i)
        for entry in range(parts * entry_at(i, 0), pivot):
            for lane in range(MATRIX_LANES):
                value = max(min(work[entry, lane], 1.0), -1.0)
                work[entry, lane] = 0.0 - value if negated else value
        for lane in range(MATRIX_LANES):
            work[pivot, lane] = 1.0


def _load_parts(stack: Array, first: int, work: Array) -> None:
    if stack.shape[2] == stack.shape[1]:
        load_lanes(stack, first, work)
    else:
        load_complex_lanes(stack, first, work)


def _store_parts(work: Array, mirrored: bool, stack: Array, first: int) -> None:
    if stack.shape[2] == stack.shape[1]:
        store_lanes(work, mirrored, stack, first)
    else:
        store_complex_lanes(work, mirrored, stack, first)


def multiply_each(low: Array, inverse: bool, stack: Array) -> None:
    """Replace each A of a stack by low A, or by low A⁻¹ if `inverse`."""
    dim, parts = low.shape[0], parts_of(low.shape[0], low.shape[1])
    require_shapes(dim == stack.shape[1] and low.shape[1] == stack.shape[2])
    work = room_for_lanes(parts * entry_at(dim, 0))
    with cython.nogil:
        for first in range(0, stack.shape[0], 16):
            _load_parts(stack, first, work)
            scale_lanes(low, inverse, work)
            _store_parts(work, False, stack, first)


def finish_each(stack: Array, form: int, out: Array) -> None:
    """Write each factor of a stack in one of the `FORMS`. `out` may be the stack."""
    dim, parts = stack.shape[1], parts_of(stack.shape[1], stack.shape[2])
    require_shapes(stack.shape[0] == out.shape[0])
    require_shapes(dim == out.shape[1] and stack.shape[2] == out.shape[2])
    work, identity = room_for_lanes(parts * entry_at(dim, 0)), identity_for(dim, parts)
    with cython.nogil:
        for first in range(0, stack.shape[0], 16):
            _load_parts(stack, first, work)
            finish_lanes(work, form, identity, out, first)
