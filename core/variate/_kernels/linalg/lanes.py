"""Products of small lower triangular matrices, done in place on each matrix of a stack.

Eight matrices at a time are laid along the last axis of `work`, whose shape is (p, p, 8), so that
the innermost loops vectorise. Each product runs from the last row up, and so replaces an entry
only after its last use.
"""

from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def multiply_each(low: Array, stack: Array, work: Array) -> None:
    """Replace each A by low A."""
    with cython.nogil:
        for first in range(0, stack.shape[0], 8):
            _gather(stack, first, work)
            for i in range(work.shape[0] - 1, -1, -1):
                for j in range(i + 1):
                    total = [0.0] * 8
                    for k in range(i, j - 1, -1):  # A rising k is vectorised worse.
                        for lane in range(8):
                            total[lane] += low[i, k] * work[k, j, lane]
                    for lane in range(8):
                        work[i, j, lane] = total[lane]
            _scatter(work, stack, first, False)


def divide_each(low: Array, stack: Array, work: Array) -> None:
    """Replace each A by low A⁻¹, solving F A = low by substitution."""
    with cython.nogil:
        for first in range(0, stack.shape[0], 8):
            _gather(stack, first, work)
            for i in range(work.shape[0]):
                for lane in range(8):
                    work[i, i, lane] = 1 / work[i, i, lane]
            for i in range(work.shape[0] - 1, -1, -1):
                for j in range(i, -1, -1):
                    total = [0.0] * 8
                    for k in range(i, j, -1):
                        for lane in range(8):
                            total[lane] += work[i, k, lane] * work[k, j, lane]
                    for lane in range(8):
                        total[lane] = (low[i, j] - total[lane]) * work[j, j, lane]
                    for lane in range(8):
                        work[i, j, lane] = total[lane]
            _scatter(work, stack, first, False)


def gram_each(stack: Array, work: Array) -> None:
    """Replace each F by F F'."""
    with cython.nogil:
        for first in range(0, stack.shape[0], 8):
            _gather(stack, first, work)
            for i in range(work.shape[0] - 1, -1, -1):
                for j in range(i, -1, -1):
                    total = [0.0] * 8
                    for k in range(j + 1):
                        for lane in range(8):
                            total[lane] += work[i, k, lane] * work[j, k, lane]
                    for lane in range(8):
                        work[i, j, lane] = total[lane]
            _scatter(work, stack, first, True)


def _gather(stack: Array, first: int, work: Array) -> None:
    """Lanes past the end of the stack repeat its last matrix."""
    last = stack.shape[0] - 1
    for i in range(work.shape[0]):
        for j in range(i + 1):
            for lane in range(8):
                work[i, j, lane] = stack[min(first + lane, last), i, j]


def _scatter(work: Array, stack: Array, first: int, symmetric: bool) -> None:
    last = stack.shape[0] - 1
    for i in range(work.shape[0]):
        for j in range(i + 1):
            for lane in range(8):
                draw = min(first + lane, last)
                stack[draw, i, j] = work[i, j, lane]
                if symmetric:
                    stack[draw, j, i] = work[i, j, lane]
