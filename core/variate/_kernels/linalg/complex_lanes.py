"""What `lanes` does, for complex triangular matrices with a real diagonal.

A complex array comes as its view in doubles, so an entry takes two columns. In `work` it takes two
rows: its real part is at `pair_at(i, j)`, and its imaginary part is next.
"""

from variate._kernels.linalg.lanes import MATRIX_LANES, entry_at
from variate._support.arrays import Array


def pair_at(i: int, j: int) -> int:
    return 2 * entry_at(i, j)


def load_complex_lanes(stack: Array, first: int, work: Array) -> None:
    for i in range(stack.shape[1]):
        for lane in range(MATRIX_LANES):
            source = min(first + lane, stack.shape[0] - 1)
            for j in range(2 * (i + 1)):
                work[pair_at(i, 0) + j, lane] = stack[source, i, j]


def store_complex_lanes(work: Array, hermitian: bool, stack: Array, first: int) -> None:
    """Above the diagonal go the conjugates of the mirror images, or zeros."""
    dim = stack.shape[1]
    for lane in range(min(MATRIX_LANES, stack.shape[0] - first)):
        for i in range(dim):
            for j in range(i + 1):
                real, imag = work[pair_at(i, j), lane], work[pair_at(i, j) + 1, lane]
                stack[first + lane, j, 2 * i] = real if hermitian else 0.0
                stack[first + lane, j, 2 * i + 1] = 0.0 - imag if hermitian else 0.0
                stack[first + lane, i, 2 * j] = real
                stack[first + lane, i, 2 * j + 1] = imag


def multiply_complex_lanes(low: Array, work: Array) -> None:
    """Replace each A by low A."""
    for i in range(low.shape[0] - 1, -1, -1):
        for j in range(i + 1):
            real, imag = [0.0] * 16, [0.0] * 16
            for k in range(i, j - 1, -1):
                x, y, at = low[i, 2 * k], low[i, 2 * k + 1], pair_at(k, j)
                for lane in range(MATRIX_LANES):
                    real[lane] += x * work[at, lane] - y * work[at + 1, lane]
                    imag[lane] += x * work[at + 1, lane] + y * work[at, lane]
            for lane in range(MATRIX_LANES):
                work[pair_at(i, j), lane] = real[lane]
            for lane in range(MATRIX_LANES):
                work[pair_at(i, j) + 1, lane] = imag[lane]


def divide_complex_lanes(low: Array, work: Array) -> None:
    """Replace each A by the F that solves F A = low."""
    for i in range(low.shape[0]):
        for lane in range(MATRIX_LANES):
            work[pair_at(i, i), lane] = 1 / work[pair_at(i, i), lane]
    for i in range(low.shape[0] - 1, -1, -1):
        for j in range(i, -1, -1):
            real, imag = [0.0] * 16, [0.0] * 16
            for k in range(i, j, -1):
                a, b = pair_at(i, k), pair_at(k, j)
                for lane in range(MATRIX_LANES):
                    x, y = work[a, lane], work[a + 1, lane]
                    real[lane] += x * work[b, lane] - y * work[b + 1, lane]
                    imag[lane] += x * work[b + 1, lane] + y * work[b, lane]
            for lane in range(MATRIX_LANES):
                real[lane] = (low[i, 2 * j] - real[lane]) * work[pair_at(j, j), lane]
                imag[lane] = (low[i, 2 * j + 1] - imag[lane]) * work[pair_at(j, j), lane]
            for lane in range(MATRIX_LANES):
                work[pair_at(i, j), lane] = real[lane]
            for lane in range(MATRIX_LANES):
                work[pair_at(i, j) + 1, lane] = imag[lane] if j < i else 0.0


def square_complex_lanes(dim: int, work: Array) -> None:
    """Replace each F by F Fᴴ."""
    for i in range(dim - 1, -1, -1):
        for j in range(i, -1, -1):
            real, imag = [0.0] * 16, [0.0] * 16
            for k in range(j + 1):
                a, b = pair_at(i, k), pair_at(j, k)
                for lane in range(MATRIX_LANES):
                    x, y = work[a, lane], work[a + 1, lane]
                    real[lane] += x * work[b, lane] + y * work[b + 1, lane]
                    imag[lane] += y * work[b, lane] - x * work[b + 1, lane]
            for lane in range(MATRIX_LANES):
                work[pair_at(i, j), lane] = real[lane]
            for lane in range(MATRIX_LANES):
                work[pair_at(i, j) + 1, lane] = imag[lane]
