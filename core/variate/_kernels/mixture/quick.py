"""The way in for a single call. In Python, choosing this way would take as long as the cdf."""

from collections.abc import Callable

from variate._kernels.libm import isnan
from variate._kernels.mixture.family import Family
from variate._kernels.mixture.verbs import evaluate_if_numbers


class QuickVerb:
    """Answers valid numbers itself, and passes arrays and faults on to a general function."""

    def __init__(self, family: Family, verb: int, general: Callable[..., object]) -> None:
        self.family, self.verb, self.general = family, verb, general

    def answer(
        self, x: object, first: object, second: object, last: object, as_log: bool, threads: object
    ) -> object:
        if threads is None or threads == 1:
            value = evaluate_if_numbers(self.family, self.verb, x, first, second, last, as_log)
            if not isnan(value):
                return value
        return self.general(x, first, second, last, as_log, threads)
