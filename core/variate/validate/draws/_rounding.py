"""How coarsely draws were saved, judged from the values themselves."""

from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.validate._digits import digits_and_place

INSPECTED = 1024  # The rounding is judged from this many values.
FULL_DIGITS = 15  # Past this, a sampler's own arithmetic matters more than the printing.
FULL_PRECISION = 5 * 10.0**-FULL_DIGITS
# Single precision prints with up to nine digits, but its arithmetic is good to seven.
SINGLE_PRINTED, SINGLE_GOOD = 9, 7


class Rounding(NamedTuple):
    """A value was cut to `digits` significant digits or to a fixed place, whichever is coarser."""

    digits: int
    relative: float  # The most that this changes a value, as a share of it.
    absolute: float  # Half a unit in that place.

    @property
    def is_full(self) -> bool:
        return self.digits >= FULL_DIGITS

    def bound(self, size: Array) -> Array:
        """The most that rounding can change a value up to this size."""
        return np.maximum(self.relative * size, self.absolute)

    def dither(self, stack: Array, rng: np.random.Generator) -> Array:
        """Move each entry to a random place among the values that round to it.

        Rounded values lie on a lattice, which a test on enough draws would detect.
        """
        if not np.iscomplexobj(stack):
            return stack + self._noise(stack, rng)
        below = np.tril(self._noise(stack.imag, rng), -1)
        return np.asarray(stack + self._noise(stack.real, rng) + 1j * (below - below.mT))

    def _noise(self, stack: Array, rng: np.random.Generator) -> Array:
        """That of matrices is symmetric."""
        with np.errstate(divide="ignore"):
            decades = 10 ** np.floor(np.log10(np.abs(stack)))
        noise = rng.uniform(-1, 1, stack.shape)
        if stack.ndim == 3:
            noise = np.where(np.tri(stack.shape[1], dtype=bool), noise, noise.mT)
        return noise * self.bound(decades)


def infer_rounding(entries: Array) -> Rounding:
    """The coarsest rounding that the first of these entries agree with."""
    first = entries.flat[:INSPECTED].real
    values = np.abs(first[np.isfinite(first) & (first != 0)])
    printed = [digits_and_place(value) for value in values.tolist()] or [(FULL_DIGITS, -308)]
    digits, place = max(digits for digits, _ in printed), min(place for _, place in printed)
    with np.errstate(over="ignore"):
        is_single = len(values) > 0 and (values.astype(np.float32) == values).all()
    digits = min(digits, SINGLE_GOOD if is_single or digits <= SINGLE_PRINTED else FULL_DIGITS)
    underflow = float(np.finfo(np.float32 if is_single else float).tiny)
    return Rounding(digits, 5 * 10.0**-digits, max(0.5 * 10.0**place, underflow))
