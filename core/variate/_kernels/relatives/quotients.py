"""Each lower triangular matrix of one stack, divided by its partner in another."""

from variate._kernels.linalg.dense import divide_lower
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def divide_pairs(divisors: Array, stack: Array) -> None:
    """Replace each A of the stack by D⁻¹ A."""
    for axis in range(3):
        if divisors.shape[axis] != stack.shape[axis] or stack.shape[1] != stack.shape[2]:
            raise ValueError("expected two stacks of square matrices, of one shape")
    with cython.nogil:
        for draw in range(stack.shape[0]):
            divide_lower(divisors[draw], stack[draw], stack[draw], stack.shape[1])
