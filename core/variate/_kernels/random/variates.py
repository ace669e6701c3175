"""Uniform, normal and chi-square variates, made from the words of a NumPy bit generator.

Any generator works, through NumPy's C interface. The streams of seeds use SFC64, whose step is so
short that a call would double its cost, so its state is stepped in place.
"""

from math import pi
from typing import TYPE_CHECKING

from variate._kernels.libm import erfc, exp, fabs, log, log1p, sqrt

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
    SPACINGS = [0.0] * LAYERS

if TYPE_CHECKING:
    from numpy.random import BitGenerator as NumpyBits

# For each class of generator, whether its state was found to lie in memory as SFC64's four words.
STEPS_IN_PLACE: dict[type, bool] = {}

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
    for layer in range(LAYERS):
        SPACINGS[layer] = EDGES[layer] * 2.0**-52


_build_ziggurat()


class Bits:
    """A source of words, for one thread at a time. Each word read advances `owner`."""

    def __init__(self, owner: "NumpyBits") -> None:
        self.owner = owner
        if cython.compiled:
            address = PyCapsule_GetPointer(owner.capsule, "BitGenerator")
            self.source = cython.cast("BitGenerator *", address)
            self.state = cython.cast("uint64_t *", self.source.state)
            if type(owner) not in STEPS_IN_PLACE:
                STEPS_IN_PLACE[type(owner)] = _holds_sfc64(self)
            self.in_place = STEPS_IN_PLACE[type(owner)]
        else:
            self.source, self.in_place = owner.ctypes, False


def _holds_sfc64(bits: Bits) -> bool:
    """NumPy does not promise the layout, so it is compared with the state that NumPy reports."""
    reported = bits.owner.state
    if reported["bit_generator"] != "SFC64":
        return False
    return list(reported["state"]["state"]) == [bits.state[i] for i in range(4)]


def sfc64_step(a: int, b: int, c: int, counter: int) -> tuple[int, int, int, int]:
    """A word, and the next a, b and c. Only C runs this, where the sums wrap around."""
    word = a + b + counter
    return word, b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + word


def next_word(bits: Bits) -> int:
    if not bits.in_place:
        word: int = bits.source.next_uint64(bits.source.state)
        return word
    state = bits.state
    word, state[0], state[1], state[2] = sfc64_step(state[0], state[1], state[2], state[3])
    state[3] += 1
    return word


def seed_words(bits: Bits) -> tuple[int, int, int]:
    """The next three words, which are enough to seed an SFC64 generator."""
    first = next_word(bits)
    second = next_word(bits)
    return first, second, next_word(bits)


def uniform(bits: Bits) -> float:
    """Uniform on (0, 1), never an end point."""
    return uniform_from(next_word(bits))


def uniform_from(word: int) -> float:
    top = word >> 12
    return (top + 0.5) * 2.0**-52


def normal(bits: Bits) -> float:
    """A standard normal."""
    layer, x = ziggurat_point(next_word(bits))
    return x if in_core(layer, x) else normal_outside_core(bits, layer, x)


def ziggurat_point(word: int) -> tuple[int, float]:
    """The low 10 bits of a word pick the layer, and the high 53 a point in it."""
    layer = word & (LAYERS - 1)
    top = word >> 11
    return layer, (top - (2.0**52 - 0.5)) * SPACINGS[layer]


def in_core(layer: int, x: float) -> bool:
    """Whether the whole height of the layer is under the curve at x."""
    return fabs(x) < EDGES[layer + 1]


def normal_outside_core(bits: Bits, layer: int, x: float) -> float:
    """Finish the one draw in 230 that falls in a wedge or in the tail."""
    if layer > 0:
        height = HEIGHTS[layer] + uniform(bits) * (HEIGHTS[layer + 1] - HEIGHTS[layer])
        return x if height < exp(-0.5 * x * x) else normal(bits)
    while True:  # Marsaglia (1964): exact, by rejection from an exponential.
        excess = -log(uniform(bits)) / TAIL_START
        if excess * excess < -2 * log(uniform(bits)):
            return TAIL_START + excess if x > 0 else -TAIL_START - excess


def marsaglia_tsang(bits: Bits, df: float) -> float:
    """A chi-square with df >= 2, as 2d(1 + t)³ for a normal t (Marsaglia and Tsang 2000)."""
    d, spread = cube_constants(df)
    while True:
        t = spread * normal(bits)
        u = uniform(bits)
        if surely_accepted(t, u, d) or (
            t > -1 and log1p(-u) < 3 * (log1p(t) - t + t * t * (0.5 - t / 3)) * d
        ):
            return cubed(t, d)


def cube_constants(df: float) -> tuple[float, float]:
    """d, and the standard deviation of t."""
    d = 0.5 * df - 1.0 / 3.0
    return d, (1.0 / 3.0) / sqrt(d)


def surely_accepted(t: float, u: float, d: float) -> bool:
    """A test that spares nearly every draw the logarithms.

    The log of the chance to accept is 3d(log(1 + t) - t + t²/2 - t³/3). Taylor's remainder bounds
    it below by -3d t⁴ / (4 min(1, 1 + t)).
    """
    least = 1 + 0.5 * (t - fabs(t))  # min(1, 1 + t), without a branch to mispredict.
    return u * least > 0.75 * d * (t * t) * (t * t)


def cubed(t: float, d: float) -> float:
    root = 1 + t
    return 2 * d * (root * root * root)


# Below df = 2, chi2(df) = chi2(df + 2) U^(2/df), and the second factor can leave the range of a
# double. The next three functions give one and the same variate from the same words.


def chi_square(bits: Bits, df: float) -> float:
    if df >= 2:
        return marsaglia_tsang(bits, df)
    return exp(log_chi_square(bits, df))


def chi(bits: Bits, df: float) -> float:
    if df >= 2:
        return sqrt(marsaglia_tsang(bits, df))
    return exp(0.5 * log_chi_square(bits, df))


def log_chi_square(bits: Bits, df: float) -> float:
    if df >= 2:
        return log(marsaglia_tsang(bits, df))
    boosted = marsaglia_tsang(bits, df + 2)
    return log_unboosted(boosted, uniform(bits), df)


def log_unboosted(boosted: float, u: float, df: float) -> float:
    return log(boosted) + 2 * log(u) / df
