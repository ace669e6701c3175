"""Between doubles and their decimal digits, by products with powers of ten in double length.

Such a product (Dekker 1971) errs by less than 2^-100 of itself. Where that leaves a rounding in
doubt, these functions say so, and their callers turn to a library.
"""

from typing import Final

from variate._kernels.libm import bits_of, double_of, floor, fma, nan
from variate._support.arrays import Array

LARGEST_POWER: Final = 280  # Up to here, the low half of a power of ten is a normal double.
DOUBT: Final = 1e-9  # In units of the last digit.


def nearest_double(whole: int, exponent: int, powers: Array) -> float:
    """whole × 10^exponent, correctly rounded, or NaN if it is too near a tie to tell.

    Row LARGEST_POWER + k of `powers` holds the double nearest to 10^k, and what that leaves.
    """
    power, power_rest = powers[LARGEST_POWER + exponent, 0], powers[LARGEST_POWER + exponent, 1]
    upper, lower = (whole >> 32) * 4294967296.0, (whole - (whole >> 32 << 32)) * 1.0
    high = upper + lower
    low = lower - (high - upper)
    product = high * power
    rest = fma(high, power, -product) + (high * power_rest + low * power)
    # If both ends of a margin far wider than the error round alike, the exact product does too.
    margin = 1e-27 * product
    value = product + (rest + margin)
    return value if value == product + (rest - margin) else nan


def last_place(value: float) -> int:
    """The k for which the gap above a positive double lies between 10^k and 10^(k + 1)."""
    twos = bits_of(value) >> 52
    return ((twos - 1075) * 315653) >> 20  # 315653 / 2^20 is log10(2).


def shortest_digits(value: float, place: int, powers: Array) -> int:
    """The whole number of units 10^place, with most zeros at its end, that reads back as `value`.

    As in Giulietti's Schubfach (2020), at most one multiple of ten reads back so, and if none does
    the nearest whole number is taken. It is 0 if the choice is in doubt.
    """
    power = powers[LARGEST_POWER - place, 0]
    product = value * power  # A whole number, since it is at least 2^52.
    rest = fma(value, power, -product) + value * powers[LARGEST_POWER - place, 1]
    carried = floor(rest)
    whole, carry, fraction = int(product), int(carried), rest - carried
    whole += carry
    above = (double_of(bits_of(value) + 1) - value) * power / 2
    below = (value - double_of(bits_of(value) - 1)) * power / 2
    units = whole % 10
    down, up = units + fraction - below, 10 - units - fraction - above
    brief = (down < 0) | (up < 0)
    tied = (abs(fraction - 0.5) < DOUBT) | (below < above)  # The gap below a power of two is half.
    sure = (abs(down) > DOUBT) & (abs(up) > DOUBT) & (tied <= brief)
    whole += brief * (10 * (up < 0) - units) + (1 - brief) * (fraction > 0.5)
    digits: int = sure * whole
    return digits
