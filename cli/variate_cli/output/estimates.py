"""Answers that have an error, written with only the digits that hold."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate_cli.output.console import note
from variate_cli.output.numbers import Numbers
from variate_cli.output.results import Converted, RowBlock, Rows


class Estimates(NamedTuple):
    """A block of answers. Those that are not `sampled` keep every digit."""

    values: Array
    errors: Array
    sampled: Any
    arguments: tuple[Array, ...] = ()

    def rounded(self) -> "Estimates":
        values, errors = self.values.copy(), self.errors.copy()
        for row in np.flatnonzero(self.sampled & (errors > 0) & np.isfinite(values)).tolist():
            values[row], errors[row] = rounded(float(values[row]), float(errors[row]))
        return self._replace(values=values, errors=errors)


def rounded(value: float, error: float) -> tuple[float, float]:
    """The value to the last place that is at most half its error, and an error that covers that."""
    places = -math.floor(math.log10(error / 2 or error))
    shown = round(value, places)
    error += abs(shown - value)
    digits, _, exponent = f"{error:.6e}".partition("e")
    return shown, float(f"{math.ceil(10 * float(digits)) / 10}e{exponent}")


def estimate_rows(columns: Sequence[str], blocks: Iterator[Estimates]) -> Rows:
    """A pipe gets the answers alone, and then a note of their largest error."""

    def with_errors(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        for block in map(Estimates.rounded, blocks):
            yield convert(Numbers(*block.arguments, block.values, block.errors))

    def alone(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        largest = 0.0
        for block in map(Estimates.rounded, blocks):
            largest = block.errors.max(where=block.sampled, initial=largest)
            yield convert(Numbers(block.values))
        if largest:
            note(f"note: the error is at most {largest:.2g}; --format csv gives it as a column")

    return Rows([*columns, "error"], with_errors, bare=alone)
