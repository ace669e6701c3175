"""Normal and chi-square variates in bulk, from the bits of a NumPy generator.

Each call continues the generator's stream, so filling an array in parts gives the same values as
filling it at once. `out` is a C-contiguous array of doubles, of any shape.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from variate._kernels.random.bulk import fill_chi_squares, fill_normals
from variate._kernels.random.variates import Bits
from variate._random.streams import split
from variate._support.arrays import Array
from variate.errors import InputError


def normals(rng: np.random.Generator, out: Array) -> Array:
    """Fill `out` with standard normals, and return it."""
    with rng.bit_generator.lock:
        fill_normals(Bits(rng.bit_generator), _flat(out))
    return out


def chi_squares(rng: np.random.Generator, df: float, out: Array) -> Array:
    """Fill `out` with chi-squares on `df` degrees of freedom, and return it."""
    if not 0 < df < math.inf:
        raise InputError(f"df must be a finite positive number, not {df:.15g}")
    with rng.bit_generator.lock:
        fill_chi_squares(Bits(rng.bit_generator), df, _flat(out))
    return out


def independent_draws(
    kernel: Callable[[Bits, Array, Array], None],
    parameters: Sequence[float],
    rng: np.random.Generator,
    out: Array,
) -> Array:
    """Fill `out` from a stream of its own, so that its length does not move what `rng` gives next.

    The draws are those of a law's `sample(rng=Generator(split(rng)))`, without its checks.
    """
    kernel(Bits(split(np.random.Generator(split(rng)))), np.array([parameters], float), _flat(out))
    return out


def _flat(out: Array) -> Array:
    if not (out.flags.c_contiguous and out.dtype == np.float64):
        raise InputError("out must be a C-contiguous array of doubles")
    return out.reshape(-1)
