"""Long runs of variates: the same values as one call after another, about twice as fast.

The inner loops keep SFC64's state in registers, which they can do only because they call nothing.
They leave every rare case, and every other generator, to the functions for one variate.
"""

from typing import Final

from variate._kernels.random.variates import (
    Bits,
    chi_square,
    cube_constants,
    cubed,
    in_core,
    log_unboosted,
    marsaglia_tsang,
    normal,
    normal_outside_core,
    sfc64_step,
    surely_accepted,
    uniform,
    uniform_from,
    ziggurat_point,
)
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# A recipe lists variates. Each takes three numbers: its df, and the two `cube_constants`.
# In place of a df, these ask for a standard normal, or for a 0 that uses no words.
A_NORMAL: Final = -1.0
A_ZERO: Final = 0.0


def normals_into(bits: Bits, out: Array, start: int, stop: int) -> None:
    """Fill `out[start:stop]` with standard normals."""
    while start < stop and bits.in_place:
        state = bits.state
        a, b, c, counter = state[0], state[1], state[2], state[3]
        while True:
            word, a, b, c = sfc64_step(a, b, c, counter)
            layer, x = ziggurat_point(word)
            out[start] = x
            start, counter = start + 1, counter + 1
            if start == stop or not in_core(layer, x):
                break
        state[0], state[1], state[2], state[3] = a, b, c, counter
        if not in_core(layer, x):
            out[start - 1] = normal_outside_core(bits, layer, x)
    for i in range(start, stop):
        out[i] = normal(bits)


def write_recipe(recipe: Array, place: int, df: float) -> None:
    recipe[3 * place] = df
    if df > 0:
        recipe[3 * place + 1], recipe[3 * place + 2] = cube_constants(df if df >= 2 else df + 2)


def follow_recipe(bits: Bits, recipe: Array, length: int, out: Array, count: int) -> None:
    """Write `count` variates, going round the first `length` of the recipe.

    A chi-square with a df below 2 may underflow, so its logarithm is written instead. Its uniform
    waits in the second half of `out`, which must have room for twice `count`.
    """
    done, place = 0, 0
    while done < count:
        if bits.in_place:
            done, place = _follow_while_easy(bits, recipe, length, out, count, done, place)
        if done < count:
            df = recipe[3 * place]
            if df <= 0:
                out[done] = normal(bits) if df == A_NORMAL else 0.0
            else:
                out[done] = marsaglia_tsang(bits, df if df >= 2 else df + 2)
                if df < 2:
                    out[count + done] = uniform(bits)
            done, place = done + 1, place + 1 if place + 1 < length else 0
    for place in range(length):  # Apart from the rest, many logarithms are under way at once.
        df, done = recipe[3 * place], place
        while 0 < df < 2 and done < count:
            out[done] = log_unboosted(out[done], out[count + done], df)
            done += length


def _follow_while_easy(
    bits: Bits, recipe: Array, length: int, out: Array, count: int, done: int, place: int
) -> tuple[int, int]:
    """Go on up to the first variate that needs a second look, and leave its words unread."""
    state = bits.state
    a, b, c, counter = state[0], state[1], state[2], state[3]
    while done < count:
        df, x = recipe[3 * place], 0.0
        if df != A_ZERO:
            word, a, b, c = sfc64_step(a, b, c, counter)
            counter += 1
            layer, x = ziggurat_point(word)
            if not in_core(layer, x):
                break
        if df > 0:
            word, a, b, c = sfc64_step(a, b, c, counter)
            counter += 1
            d, t = recipe[3 * place + 1], recipe[3 * place + 2] * x
            if not surely_accepted(t, uniform_from(word), d):
                break
            x = cubed(t, d)
            if df < 2:
                word, a, b, c = sfc64_step(a, b, c, counter)
                counter += 1
                out[count + done] = uniform_from(word)
        out[done] = x
        state[0], state[1], state[2], state[3] = a, b, c, counter
        done, place = done + 1, place + 1 if place + 1 < length else 0
    return done, place


def fill_normals(bits: Bits, out: Array) -> None:
    with cython.nogil:
        normals_into(bits, out, 0, out.shape[0])


def fill_chi_squares(bits: Bits, df: float, out: Array) -> None:
    with cython.nogil:
        for i in range(out.shape[0]):
            out[i] = chi_square(bits, df)
