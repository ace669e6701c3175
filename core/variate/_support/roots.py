"""The root of a function of one variable, without NumPy."""

import math
from collections.abc import Callable

from variate._kernels.special.bracket import close_bracket
from variate.errors import NoSolutionError


def find_root(function: Callable[[float], float], low: float, high: float) -> float:
    """The point between finite `low` and `high` where `function` changes sign, within 1e-15."""

    def checked(x: float) -> float:
        value = function(x)
        if math.isnan(value):
            raise NoSolutionError(f"the equation is undefined at {x:.15g}")
        return value

    at_low, at_high = checked(low), checked(high)
    if min(at_low, at_high) > 0 or max(at_low, at_high) < 0:
        raise NoSolutionError(f"there is no solution between {low:.15g} and {high:.15g}")
    return close_bracket(checked, low, at_low, high, at_high)
