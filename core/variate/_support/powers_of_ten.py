"""The table that the kernels for decimal text multiply by."""

from functools import cache

import numpy as np

from variate._kernels.text.decimals import LARGEST_POWER
from variate._support.arrays import Array


@cache
def powers_of_ten() -> Array:
    """Each power, from the lowest on, as the nearest double and what that leaves."""
    powers = []
    for exponent in range(-LARGEST_POWER, LARGEST_POWER + 1):
        up, down = 10 ** max(exponent, 0), 10 ** max(-exponent, 0)
        top, bottom = (up / down).as_integer_ratio()
        powers.append((up / down, (up * bottom - top * down) / (down * bottom)))
    return np.array(powers)
