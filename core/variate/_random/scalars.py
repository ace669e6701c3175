"""Samplers of the scalar laws, whose parameters may differ from draw to draw."""

from collections.abc import Callable
from functools import partial

from numpy.random import Generator

from variate._kernels.random.variates import Bits
from variate._random.streams import Sampler
from variate._support.arrays import Array

# Given bits, rows of parameters and the number of its first draw, a kernel fills an array.
ScalarKernel = Callable[[Bits, Array, int, Array], None]

SCALARS_PER_BLOCK = 1 << 14


def scalar_sampler(kernel: ScalarKernel, rows: Array, overflow_remedy: str) -> Sampler:
    """A stream of numbers in which draw k takes its parameters from `rows[k % len(rows)]`."""
    fill = partial(_fill, kernel, rows)
    return Sampler(fill, (), SCALARS_PER_BLOCK, overflow_remedy, positioned=True)


def _fill(kernel: ScalarKernel, rows: Array, rng: Generator, out: Array, position: int) -> None:
    kernel(Bits(rng.bit_generator), rows, position % len(rows), out)
