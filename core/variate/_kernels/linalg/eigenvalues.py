"""The eigenvalues of small symmetric matrices, which LAPACK finds slowly and behind a lock.

Like LAPACK's, each errs by a few roundings of the largest.
"""

from typing import Final

from variate._kernels.libm import copysign, fabs, sqrt
from variate._kernels.linalg.shapes import require_shapes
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

    dim = stack.shape[1]
    require_shapes(stack.shape[0] == out.shape[0] and dim == stack.shape[2] == out.shape[1])
    diagonal, squares, image = np.zeros((3, dim))
    with cython.nogil:
        for draw in range(stack.shape[0]):
            largest = 5e-324
            for i in range(dim):
                largest = max(largest, stack[draw, i, i])
            for i in range(dim):
                for j in range(dim):
                    stack[draw, i, j] /= largest
            for i in range(dim - 1, 0, -1):
                squares[i - 1] = _reflect_row(stack, draw, i, image)
            for i in range(dim):
                diagonal[i] = stack[draw, i, i]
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
