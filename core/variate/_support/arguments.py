"""What callers pass, as the types that the library works with."""

import math

from variate._support.arrays import Array
from variate.errors import InputError


def whole_number(name: str, value: float, least: int = 0, most: float = math.inf) -> int:
    """`value` as an int. A count may be written as 1e6."""
    if not (hasattr(value, "__float__") and least <= value < math.inf and value % 1 == 0):
        raise InputError(f"{name} must be a whole number from {least} up, not {value}")
    if value > most:
        raise InputError(f"{name} is {value}, above the limit of {most:,}")
    return int(value)


def real_array(values: object, contiguous: bool = True) -> Array:
    """`values` as doubles, without a copy if they are that already. A missing value becomes NaN."""
    import numpy as np

    try:
        array = np.asarray(values)
        if hasattr(values, "filled"):  # A masked array.
            array = np.where(np.ma.getmaskarray(values), np.nan, array)  # type: ignore[call-overload]
        elif array.dtype == object and hasattr(values, "isna"):  # pandas, which may hold pd.NA.
            array = np.where(values.isna(), np.nan, array)
        if array.dtype.kind != "c":
            return np.asarray(array, dtype=float, order="C" if contiguous else "K")
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError("expected real numbers, in rows of equal length")
