"""The root of a function of one variable, without NumPy."""

import math
from collections.abc import Callable

from variate._kernels.special.bracket import Sample, best_point, is_tight, narrow, next_point
from variate.errors import NoSolutionError


def find_root(function: Callable[[float], float], low: float, high: float) -> float:
    """The point between finite `low` and `high` where `function` changes sign, within 1e-15."""

    def sample(x: float) -> Sample:
        value = function(x)
        if math.isnan(value):
            raise NoSolutionError(f"the equation is undefined at {x:.15g}")
        return x, value

    first, second = sample(low), sample(high)
    if min(first[1], second[1]) > 0 or max(first[1], second[1]) < 0:
        raise NoSolutionError(f"there is no solution between {low:.15g} and {high:.15g}")
    bracket = (first, second, first)
    while not is_tight(bracket):
        bracket = narrow(bracket, sample(next_point(bracket)))
    return best_point(bracket)
