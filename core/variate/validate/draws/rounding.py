"""How coarsely draws were saved, judged from the values themselves."""

import sys
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array

INSPECTED = 1024  # Diagonal entries.
FULL_DIGITS = 15  # Past this, a sampler's own arithmetic matters more than the printing.
# Single precision prints with up to nine digits, but its arithmetic is good to seven.
SINGLE_PRINTED, SINGLE_GOOD = 9, 7


class Rounding(NamedTuple):
    """A value was cut to `digits` significant digits or to a fixed place, whichever is coarser."""

    digits: int
    absolute: float  # Half a unit in that place.

    @property
    def relative(self) -> float:
        return 5 * 10.0**-self.digits

    def bound(self, size: Array) -> Array:
        """The most that rounding can change a value up to this size."""
        return np.maximum(self.relative * size, self.absolute)

    def dither(self, stack: Array, rng: np.random.Generator) -> Array:
        """Move each entry to a random place among the values that round to it.

        Rounded values lie on a lattice, which a test on enough draws would detect.
        """
        with np.errstate(divide="ignore"):
            decades = 10 ** np.floor(np.log10(np.abs(stack)))
        noise = np.tril(rng.uniform(-1, 1, stack.shape))
        noise += np.tril(noise, -1).transpose(0, 2, 1)
        return stack + noise * self.bound(decades)


def infer_rounding(stack: Array) -> Rounding:
    """The coarsest rounding that the diagonals of `stack` agree with."""
    diagonals = stack.diagonal(axis1=1, axis2=2).ravel()[:INSPECTED]
    values = np.abs(diagonals[np.isfinite(diagonals) & (diagonals != 0)])
    printed = [_digits_and_place(value) for value in values.tolist()] or [(FULL_DIGITS, -308)]
    digits, place = max(digits for digits, _ in printed), min(place for _, place in printed)
    with np.errstate(over="ignore"):
        if digits <= SINGLE_PRINTED or (values.astype(np.float32) == values).all():
            digits = min(digits, SINGLE_GOOD)
    return Rounding(min(digits, FULL_DIGITS), max(0.5 * 10.0**place, sys.float_info.min))


def _digits_and_place(value: float) -> tuple[int, int]:
    """How many digits the shortest decimal form has, and the power of ten of its last one."""
    mantissa, exponent = np.format_float_scientific(value).split("e")
    digits = len(mantissa) - 1
    return digits, int(exponent) + 1 - digits
