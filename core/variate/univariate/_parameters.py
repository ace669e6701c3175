"""The parameters of scalar laws, and their ranges. Only an array makes this import NumPy."""

import math
from typing import Any, NamedTuple, TypeAlias

from variate._support.arguments import NUMBER, Ends, Range, as_numbers, switch
from variate.errors import InputError

# A float if every argument is a number, and else an array of their broadcast shape.
Values: TypeAlias = Any


class Parameter(NamedTuple):
    """A parameter of a law, named like the constructor's argument and the command's option."""

    name: str
    least: float = -math.inf
    most: float = math.inf
    ends: Ends = "[]"  # Which limits are allowed, as an interval is written.
    whole: bool = False
    vector: bool = False  # It is a list of numbers for one law, so it does not broadcast.
    also: float = math.nan  # One more allowed value, such as an infinite df.
    example: str = "3"  # For the examples in the command's help.
    switch: bool = False  # It is True or False for one law, and an option without a value.

    @property
    def range(self) -> Range:
        return Range(self.least, self.most, self.ends, self.whole, self.also)

    def allows(self, value: Values) -> Values:
        """Whether a number is allowed, or which elements of an array are."""
        return self.range.allows(value)

    def complaint(self, value: float) -> str:
        """Why a value is not allowed."""
        return self.range.complaint(self.name, value)

    def checked(self, given: Any) -> Values:
        """A float or an array of them; for a vector, a tuple of floats; for a switch, a bool."""
        if self.vector:
            return self._checked_vector(given)
        if self.switch:
            return switch(self.name, given)
        # The usual case comes first, because a law may be made for each value that is wanted.
        is_inside = isinstance(given, NUMBER) and self.least < given < self.most
        if is_inside and abs(given) < 1e308 and not (self.whole and given % 1):
            return float(given)
        return self.range.each(self.name, given)

    def _checked_vector(self, given: object) -> tuple[float, ...]:
        if isinstance(given, list | tuple) and all(isinstance(each, NUMBER) for each in given):
            values = [as_numbers(self.name, each) for each in given]
        elif isinstance(numbers := as_numbers(self.name, given), float):
            values = [numbers]
        else:
            values = numbers.tolist() if numbers.ndim == 1 else []
        if not values:
            raise InputError(f"{self.name} must be a number, or a flat list of one or more")
        allows = self.range.allows
        for place, value in enumerate(values, start=1):
            if not allows(value):
                where = f" (entry {place})" if len(values) > 1 else ""
                raise InputError(self.complaint(value) + where)
        return tuple(values)


def check_argument(verb: str, x: float, log: bool) -> None:
    """Refuse what is no point, or for a quantile no probability."""
    if verb in ("ppf", "isf"):
        if log and not x <= 0:
            raise InputError(f"log p must lie between -inf and 0, not {x:.15g}")
        if not (log or 0 <= x <= 1):
            raise InputError(Range(0, 1).complaint("p", x))
    elif math.isnan(x):
        raise InputError("x must be a number, not nan")
