"""Doubles as the shortest text that reads back as them, spelled as orjson spells them."""

from typing import Final

from variate._kernels.libm import copysign, fabs
from variate._kernels.text.decimals import last_place, shortest_digits
from variate._kernels.text.fields import DIGIT_ZERO, LETTER_E, MINUS_SIGN
from variate._kernels.text.splice import OVERRUN, copy_run
from variate._support.arrays import Array, Bytes, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

LONGEST_NUMBER: Final = 25  # In bytes, with the one left free after it.
FULL_STOP: Final = 46
# The digits of a run of numbers are all found before any is placed, so that the processor can work
# on several at once. Each has a cell of scratch: zeros, its 17 digits, and how many of them count.
RUN: Final = 128
CELL: Final = 32
FIRST_DIGIT: Final = 7
COUNTED: Final = 24


def spell_numbers(
    values: Array, powers: Array, quads: Bytes, scratch: Bytes, out: Bytes, edges: Indices
) -> bool:
    """Write value k strictly between `edges` k and k + 1 of `out`. The first edge is given.

    `quads` is the text 000000010002…9999, and `scratch` the text of (RUN + 2) × CELL zeros.
    False if a value is one of the rare ones that are left to orjson.
    """
    count: int = values.shape[0]
    room = out.shape[0] - edges[0] - LONGEST_NUMBER * count - OVERRUN
    if room <= 0 or edges.shape[0] <= count or scratch.shape[0] < (RUN + 2) * CELL:
        raise ValueError("`out`, `edges` or `scratch` is too short")
    with cython.nogil:
        for run in range((count + RUN - 1) // RUN):
            first, stop = run * RUN, min(run * RUN + RUN, count)
            for index in range(first, stop):
                value, cell = fabs(values[index]), (index - first) * CELL
                place = last_place(value) if value else -16
                digits = shortest_digits(value, place, powers) if 1e-260 < value < 1e15 else 0
                if digits == 0 and value != 0:
                    return False
                padded = (digits // 100000000 < 100000000) & (digits > 0)  # From 16 digits to 17.
                _write_digits(digits * (1 + 9 * padded), quads, scratch, cell)
                edges[index + 1] = 17 + place - padded  # For now, the digits before the point.
            for index in range(first, stop):
                at = edges[index] + 1
                out[at] = MINUS_SIGN
                at += copysign(1.0, values[index]) < 0
                cell, before = (index - first) * CELL, edges[index + 1]
                edges[index + 1] = _place_digits(scratch, cell, before, quads, out, at)
    return True


def _write_digits(digits: int, quads: Bytes, scratch: Bytes, cell: int) -> None:
    high, low, at = digits // 100000000, digits % 100000000, cell + FIRST_DIGIT
    scratch[at] = DIGIT_ZERO + high // 100000000
    high %= 100000000
    copy_run(quads, 4 * (high // 10000), scratch, at + 1, 4)
    copy_run(quads, 4 * (high % 10000), scratch, at + 5, 4)
    copy_run(quads, 4 * (low // 10000), scratch, at + 9, 4)
    copy_run(quads, 4 * (low % 10000), scratch, at + 13, 4)
    counted = 17 - (low % 10 == 0) - (low % 100 == 0)  # No branch for the usual lengths.
    while low % 1000 == 0 and counted > 1 and scratch[at + counted - 1] == DIGIT_ZERO:
        counted -= 1
    scratch[cell + COUNTED] = counted


def _place_digits(scratch: Bytes, cell: int, before: int, quads: Bytes, out: Bytes, at: int) -> int:
    """Write a number that has so many digits `before` its point, and return where it ends."""
    counted: int = scratch[cell + COUNTED]
    exponent = 0
    if before <= -5:
        before, exponent = 1, 1 - before
    point, fraction = at + max(before, 1), cell + FIRST_DIGIT + before
    copy_run(scratch, fraction - (point - at), out, at, OVERRUN)
    out[point] = FULL_STOP
    copy_run(scratch, fraction, out, point + 1, OVERRUN)
    if exponent == 0:
        return point + 1 + max(counted - before, 1)
    end = point + counted - (counted == 1)
    length = 1 + (exponent > 9) + (exponent > 99)
    out[end], out[end + 1] = LETTER_E, MINUS_SIGN
    copy_run(quads, 4 * exponent + 4 - length, out, end + 2, 4)
    return end + 2 + length
