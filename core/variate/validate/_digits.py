"""How a number was printed, judged from its value."""

import numpy as np


def digits_and_place(value: float) -> tuple[int, int]:
    """How many digits a positive value's shortest form has, and the power of ten of the last."""
    mantissa, exponent = np.format_float_scientific(value).split("e")
    digits = len(mantissa) - 1
    return digits, int(exponent) + 1 - digits
