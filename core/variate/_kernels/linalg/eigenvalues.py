"""The eigenvalues of small Hermitian matrices, which LAPACK finds slowly and behind a lock.

Like LAPACK's, each errs by a few roundings of the largest. A complex matrix comes as its view in
doubles.
"""

from typing import Final

from variate._kernels.libm import copysign, fabs, hypot, sqrt
from variate._kernels.linalg.shapes import parts_of, require_shapes
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

SQUARED_ROUNDING: Final = 1.2e-32
NEGLIGIBLE_SQUARE: Final = 1e-60  # Of an entry, in a matrix whose largest is 1.


def eigenvalues_each(stack: Array, out: Array) -> None:
    """Write those of each finite semidefinite matrix, in no order. The stack is overwritten."""
    import numpy as np

    dim, parts = stack.shape[1], parts_of(stack.shape[1], stack.shape[2])
    require_shapes(stack.shape[0] == out.shape[0] and dim == out.shape[1])
    diagonal, squares = np.zeros((2, dim))
    image = np.zeros(parts * dim)
    with cython.nogil:
        for draw in range(stack.shape[0]):
            largest = 5e-324
            for i in range(dim):
                largest = max(largest, stack[draw, i, parts * i])
            for i in range(dim):
                for j in range(parts * dim):
                    stack[draw, i, j] /= largest
            for i in range(dim - 1, 0, -1):
                if parts == 1:
                    squares[i - 1] = _reflect_row(stack, draw, i, image)
                else:
                    squares[i - 1] = _reflect_complex_row(stack, draw, i, image)
            for i in range(dim):
                diagonal[i] = stack[draw, i, parts * i]
            _diagonalise(diagonal, squares)
            for i in range(dim):
                out[draw, i] = diagonal[i] * largest


def _reflect_row(stack: Array, draw: int, row: int, image: Array) -> float:
    """Householder's step, which leaves one entry before a row's diagonal. Returns its square.

    The row is replaced by the reflection's vector v, and the block A above it by A - vw' - wv'.
    """
    square = 0.0
    for j in range(row):
        square += stack[draw, row, j] * stack[draw, row, j]
        image[j] = 0.0
    if row == 1 or square < NEGLIGIBLE_SQUARE:
        return square
    length = copysign(sqrt(square), stack[draw, row, row - 1])
    stack[draw, row, row - 1] += length
    weight = 1 / (length * stack[draw, row, row - 1])  # 2 / v'v.
    for i in range(row):
        part = weight * stack[draw, row, i]
        for j in range(row):
            image[j] += part * stack[draw, i, j]
    overlap = 0.0
    for j in range(row):
        overlap += image[j] * stack[draw, row, j]
    for j in range(row):
        image[j] -= 0.5 * weight * overlap * stack[draw, row, j]
    for i in range(row):
        v, w = stack[draw, row, i], image[i]
        for j in range(row):
            stack[draw, i, j] -= v * image[j] + w * stack[draw, row, j]
    return square


def _reflect_complex_row(stack: Array, draw: int, row: int, image: Array) -> float:
    """The same step on the conjugate matrix, which has this row for a column."""
    square, last = 0.0, 2 * (row - 1)
    for j in range(2 * row):
        square += stack[draw, row, j] * stack[draw, row, j]
        image[j] = 0.0
    if row == 1 or square < NEGLIGIBLE_SQUARE:
        return square
    # The last entry grows by the row's length, and keeps its phase.
    length, size = sqrt(square), hypot(stack[draw, row, last], stack[draw, row, last + 1])
    if size > NEGLIGIBLE_SQUARE:
        stack[draw, row, last] *= 1 + length / size
        stack[draw, row, last + 1] *= 1 + length / size
    else:
        stack[draw, row, last] = length
    weight = 1 / (length * (length + size))
    for i in range(row):
        x, y = weight * stack[draw, row, 2 * i], weight * stack[draw, row, 2 * i + 1]
        for j in range(row):
            image[2 * j] += x * stack[draw, i, 2 * j] - y * stack[draw, i, 2 * j + 1]
            image[2 * j + 1] += x * stack[draw, i, 2 * j + 1] + y * stack[draw, i, 2 * j]
    overlap = 0.0
    for j in range(2 * row):
        overlap += image[j] * stack[draw, row, j]
    for j in range(2 * row):
        image[j] -= 0.5 * weight * overlap * stack[draw, row, j]
    for i in range(row):
        vx, vy = stack[draw, row, 2 * i], stack[draw, row, 2 * i + 1]
        wx, wy = image[2 * i], image[2 * i + 1]
        for j in range(row):
            x, y = stack[draw, row, 2 * j], stack[draw, row, 2 * j + 1]
            real, imag = image[2 * j], image[2 * j + 1]
            stack[draw, i, 2 * j] -= (x * wx + y * wy) + (real * vx + imag * vy)
            stack[draw, i, 2 * j + 1] -= (y * wx - x * wy) + (imag * vx - real * vy)
    return square


def _diagonalise(diagonal: Array, squares: Array) -> None:
    """Of a tridiagonal matrix, given the squares of the entries beside its diagonal."""
    first = 0
    while first < diagonal.shape[0] - 1:
        last = first
        while last < diagonal.shape[0] - 1 and squares[last] > (
            SQUARED_ROUNDING * fabs(diagonal[last] * diagonal[last + 1]) + NEGLIGIBLE_SQUARE
        ):
            last += 1
        if last == first:
            first += 1
        else:
            _ql_sweep(diagonal, squares, first, last)


def _ql_sweep(diagonal: Array, squares: Array, first: int, last: int) -> None:
    """Pal, Walker and Kahan's QL step without square roots.

    With Wilkinson's shift, two such steps usually make `squares[first]` negligible.
    """
    half_gap = 0.5 * (diagonal[first + 1] - diagonal[first])
    reach = copysign(sqrt(half_gap * half_gap + squares[first]), half_gap)
    shift = diagonal[first] - squares[first] / (half_gap + reach)
    cosine, sine, gamma = 1.0, 0.0, diagonal[last] - shift  # The first two are squared.
    pivot = gamma * gamma
    for i in range(last - 1, first - 1, -1):
        total = pivot + squares[i]
        squares[i + 1] = sine * total
        earlier_cosine, earlier_gamma = cosine, gamma
        cosine, sine = pivot / total, squares[i] / total
        gamma = cosine * (diagonal[i] - shift) - sine * gamma
        diagonal[i + 1] = earlier_gamma + (diagonal[i] - gamma)
        pivot = gamma * gamma * (total / pivot) if pivot > 1e-290 else earlier_cosine * squares[i]
    squares[first], diagonal[first] = sine * pivot, shift + gamma
