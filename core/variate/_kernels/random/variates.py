"""Uniform, normal and chi-square variates, made from the words of a NumPy bit generator."""

from math import pi
from typing import TYPE_CHECKING

from variate._kernels.libm import erfc, exp, fabs, log, log1p, sqrt
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

if cython.compiled:
    from cython.cimports.cpython.pycapsule import PyCapsule_GetPointer
else:  # Compiled, these are C declarations in the .pxd.
    LAYERS = 1024
    EDGES = [0.0] * (LAYERS + 1)
    HEIGHTS = [0.0] * (LAYERS + 1)

if TYPE_CHECKING:
    from numpy.random import BitGenerator as NumpyBits

# The ziggurat (Marsaglia and Tsang 2000) covers exp(-x²/2) with layers of equal area. Layer i is
# EDGES[i] wide and lies between HEIGHTS[i] and HEIGHTS[i + 1]; the lowest includes the tail.
# TAIL_START is the one value for which the highest layer ends at height 1.
TAIL_START = 4.0388498461095045


def _build_ziggurat() -> None:
    EDGES[1] = TAIL_START
    HEIGHTS[1] = exp(-0.5 * TAIL_START * TAIL_START)
    area = TAIL_START * HEIGHTS[1] + sqrt(0.5 * pi) * erfc(TAIL_START * sqrt(0.5))
    EDGES[0] = area / HEIGHTS[1]
    for layer in range(2, LAYERS):
        HEIGHTS[layer] = HEIGHTS[layer - 1] + area / EDGES[layer - 1]
        EDGES[layer] = sqrt(-2 * log(HEIGHTS[layer]))
    HEIGHTS[LAYERS] = 1.0


_build_ziggurat()


class Bits:
    """The words of a generator, readable without the GIL by one thread at a time."""

    def __init__(self, owner: "NumpyBits") -> None:
        self.owner = owner
        if cython.compiled:
            address = PyCapsule_GetPointer(owner.capsule, "BitGenerator")
            self.source = cython.cast("BitGenerator *", address)
        else:
            self.source = owner.ctypes


def next_word(bits: Bits) -> int:
    word: int = bits.source.next_uint64(bits.source.state)
    return word


def seed_words(bits: Bits) -> tuple[int, int, int]:
    """The next three words, which are enough to seed an SFC64 generator."""
    first = next_word(bits)
    second = next_word(bits)
    return first, second, next_word(bits)


def uniform(bits: Bits) -> float:
    """Uniform on (0, 1), never an end point."""
    top = next_word(bits) >> 12
    return (top + 0.5) * 2.0**-52


def normal(bits: Bits) -> float:
    """A standard normal. The low 10 bits of a word pick the layer, the high 53 a point in it."""
    word = next_word(bits)
    layer: int = word & (LAYERS - 1)
    top: int = word >> 11
    x = (top - (2.0**52 - 0.5)) * 2.0**-52 * EDGES[layer]
    return x if fabs(x) < EDGES[layer + 1] else _normal_outside_core(bits, layer, x)


def _normal_outside_core(bits: Bits, layer: int, x: float) -> float:
    """Finish the one draw in 230 that falls in a wedge or in the tail."""
    if layer > 0:
        height = HEIGHTS[layer] + uniform(bits) * (HEIGHTS[layer + 1] - HEIGHTS[layer])
        return x if height < exp(-0.5 * x * x) else normal(bits)
    while True:  # Marsaglia (1964): exact, by rejection from an exponential.
        excess = -log(uniform(bits)) / TAIL_START
        if excess * excess < -2 * log(uniform(bits)):
            return TAIL_START + excess if x > 0 else -TAIL_START - excess


def _marsaglia_tsang(bits: Bits, df: float) -> float:
    """A chi-square with df >= 2, as 2d(1 + t)³ for a normal t (Marsaglia and Tsang 2000).

    The log of the chance to accept is 3d(log(1 + t) - t + t²/2 - t³/3). Taylor's remainder bounds
    it below by -3d t⁴ / (4 min(1, 1 + t)), which spares nearly every draw the logarithms.
    """
    d = 0.5 * df - 1.0 / 3.0
    c = (1.0 / 3.0) / sqrt(d)
    while True:
        t = c * normal(bits)
        root = 1 + t
        least = 1 + 0.5 * (t - fabs(t))  # min(1, 1 + t), without a branch to mispredict.
        u = uniform(bits)
        if u * least > 0.75 * d * (t * t) * (t * t) or (
            root > 0 and log1p(-u) < 3 * (log1p(t) - t + t * t * (0.5 - t / 3)) * d
        ):
            return 2 * d * (root * root * root)


# Below df = 2, chi2(df) = chi2(df + 2) U^(2/df), and the second factor can leave the range of a
# double. The next three functions give one and the same variate from the same words.


def chi_square(bits: Bits, df: float) -> float:
    if df >= 2:
        return _marsaglia_tsang(bits, df)
    return exp(log_chi_square(bits, df))


def chi(bits: Bits, df: float) -> float:
    if df >= 2:
        return sqrt(_marsaglia_tsang(bits, df))
    return exp(0.5 * log_chi_square(bits, df))


def log_chi_square(bits: Bits, df: float) -> float:
    if df >= 2:
        return log(_marsaglia_tsang(bits, df))
    boosted = log(_marsaglia_tsang(bits, df + 2))
    return boosted + 2 * log(uniform(bits)) / df


def fill_normals(bits: Bits, out: Array) -> None:
    with cython.nogil:
        for i in range(out.shape[0]):
            out[i] = normal(bits)


def fill_below_diagonal(bits: Bits, first_row: int, columns: int, stack: Array) -> None:
    """Normals for part of each matrix. The loop is here because only here is `normal` inlined."""
    for draw in range(stack.shape[0]):
        for i in range(first_row, stack.shape[1]):
            for j in range(min(i, columns)):
                stack[draw, i, j] = normal(bits)


def fill_chi_squares(bits: Bits, df: float, out: Array) -> None:
    with cython.nogil:
        for i in range(out.shape[0]):
            out[i] = chi_square(bits, df)
