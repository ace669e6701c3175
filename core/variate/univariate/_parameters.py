"""The parameters of scalar laws, and their ranges. Only an array makes this import NumPy."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from variate._support.arguments import real_array
from variate.errors import InputError

# A float if every argument is a number, and else an array of their broadcast shape.
Values: TypeAlias = Any

NUMBER = (float, int)


class Parameter(NamedTuple):
    """A parameter of a law, named like the constructor's argument and the command's option."""

    name: str
    least: float = -math.inf
    most: float = math.inf
    ends: str = "[]"  # Which limits are allowed, as an interval is written. An infinite one is not.
    whole: bool = False
    vector: bool = False  # It is a list of numbers for one law, so it does not broadcast.
    also: float = math.nan  # One more allowed value, such as an infinite df.
    example: str = "3"  # For the examples in the command's help.

    def allows(self, value: Values) -> Values:
        """Whether a number is allowed, or which elements of an array are."""
        above = value >= self.least if self.ends[0] == "[" else value > self.least
        below = value <= self.most if self.ends[1] == "]" else value < self.most
        allowed = above & below & (abs(value) < math.inf)
        if self.whole:
            allowed &= value == (value // 1 if isinstance(value, float) else value.round())
        return allowed | (value == self.also)

    def checked(self, given: object) -> Values:
        """A float or an array of them; for a vector, a tuple of floats."""
        if self.vector:
            return self._checked_vector(given)
        value = as_numbers(self.name, given)
        if isinstance(value, float):
            plainly = self.least < value < self.most and not (self.whole and value % 1)
            if not (plainly or self.allows(value)):
                raise InputError(self.complaint(value))
        elif not (allowed := self.allows(value)).all():
            index = int(allowed.argmin())
            raise InputError(self.complaint(float(value.flat[index])), index)
        return value

    def complaint(self, value: float) -> str:
        """Why a value is not allowed."""
        if 0 < self.least < 1 and value <= 0 and self.also != 0:
            return f"{self.name} must be positive, not {value:.15g}"
        if self.whole:
            limit = f"to {self.most:,.0f}" if self.most < math.inf else "up"
            rule = f"be a whole number from {self.least:g} {limit}"
        elif self.ends in ("[]", "()"):
            strictly = "strictly " if self.ends == "()" else ""
            rule = f"lie {strictly}between {self.least:g} and {self.most:g}"
        else:
            rule = f"lie in {self.ends[0]}{self.least:g}, {self.most:g}{self.ends[1]}"
        if not math.isnan(self.also):
            rule += f", or be {self.also:g}"
        return f"{self.name} must {rule}, not {repr(value).removesuffix('.0')}"

    def _checked_vector(self, given: object) -> tuple[float, ...]:
        if isinstance(given, list | tuple) and all(isinstance(each, NUMBER) for each in given):
            values = [as_numbers(self.name, each) for each in given]
        elif isinstance(numbers := as_numbers(self.name, given), float):
            values = [numbers]
        else:
            values = numbers.tolist() if numbers.ndim == 1 else []
        if not values:
            raise InputError(f"{self.name} must be a number, or a flat list of one or more")
        for place, value in enumerate(values, start=1):
            if not self.allows(value):
                where = f" (entry {place})" if len(values) > 1 else ""
                raise InputError(self.complaint(value) + where)
        return tuple(values)


def as_numbers(name: str, given: object) -> Values:
    """A float, or an array of them with at least one axis."""
    if isinstance(given, NUMBER):
        try:
            return float(given)
        except OverflowError:
            raise InputError(f"{name} is too large for a double") from None
    if given is None:
        raise InputError(f"{name} must be a number, not None")
    array = real_array(given, contiguous=False)
    return array if array.ndim else float(array)


def shared_labels(given: Sequence[Any], earlier: tuple[Any, ...] = ()) -> tuple[Any, ...]:
    """The axes of the pandas arguments. Values go by position, so a reordered axis is refused."""
    for axes in (each.axes for each in given if hasattr(each, "iloc")):
        if any(not a.equals(b) and set(a) == set(b) for a in axes for b in earlier):
            raise InputError(
                "two arguments have the same labels in different orders; put them in one order "
                "with reindex, or pass arrays to pair them by position"
            )
        earlier += tuple(axes)
    return earlier


def check_argument(verb: str, x: float, log: bool) -> None:
    """Refuse what is no point, or for a quantile no probability."""
    if verb in ("ppf", "isf"):
        name, least, most = ("log p", -math.inf, 0) if log else ("p", 0, 1)
        if not least <= x <= most:
            raise InputError(Parameter(name, least, most).complaint(x))
    elif math.isnan(x):
        raise InputError("x must be a number, not nan")
