"""Every check of an argument. Each gives the value in the type that the library works with.

`name` is what the message calls the argument. Write a parameter between backticks, as "`alpha`",
and the command shows it as its option. Only an array makes these import NumPy.
"""

import math
from collections.abc import Collection
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from variate._support.arrays import Array
from variate.errors import InputError, about

Numbers: TypeAlias = Any  # One number, or an array with a number for each row.
Ends: TypeAlias = Literal["[]", "[)", "(]", "()"]  # A square bracket allows the limit itself.
Choice = TypeVar("Choice", bound=str)

NUMBER = (float, int)


class Range(NamedTuple):
    """The values that an argument may take. They are finite, unless `also` is not."""

    least: float = -math.inf
    most: float = math.inf
    ends: Ends = "[]"
    whole: bool = False
    also: float = math.nan  # One more allowed value, such as an infinite df.

    def one(self, name: str, given: object) -> float:
        """One number in the range."""
        least, most, _, whole, _ = self
        if type(given) is float and least < given < most and (not whole or given.is_integer()):
            return given  # The usual case, spared the calls below.
        value = _as_float(name, given)
        if not self.allows(value):
            raise InputError(self.complaint(name, value))
        return value

    def each(self, name: str, given: object) -> Numbers:
        """A number or an array of them. The error has the row of the first that is out of range."""
        values = given if type(given) is float else as_numbers(name, given)
        if isinstance(values, float):
            return self.one(name, values)
        if (row := first_false(self.allows(values))) is not None:
            raise InputError(self.complaint(name, float(values.flat[row])), row)
        return values

    def allows(self, value: Numbers) -> Numbers:
        """Whether a number is allowed, or which elements of an array are."""
        above = value >= self.least if self.ends[0] == "[" else value > self.least
        below = value <= self.most if self.ends[1] == "]" else value < self.most
        allowed = above & below & (abs(value) < math.inf)
        if self.whole:
            allowed &= value == (value // 1 if isinstance(value, NUMBER) else value.round())
        return allowed | (value == self.also)

    def complaint(self, name: str, value: float) -> str:
        """Why a value is not allowed."""
        is_a_tiny_limit = 0 < self.least < 1e-6
        if is_a_tiny_limit and value <= 0 and self.also != 0:
            return f"{name} must be positive, not {_shown(value)}"
        exception = "" if math.isnan(self.also) else f", or be {self.also:g}"
        return f"{name} must {self._rule()}{exception}, not {_shown(value)}"

    def _rule(self) -> str:
        least, most = f"{self.least:g}", f"{self.most:g}"
        if self.whole:
            limit = f"to {self.most:,.0f}" if self.most < math.inf else "up"
            return f"be a whole number from {least} {limit}"
        lower = f"at least {least}" if self.ends[0] == "[" else f"above {least}"
        upper = f"at most {most}" if self.ends[1] == "]" else f"below {most}"
        if self.least == -math.inf:
            return "be a finite number" if self.most == math.inf else f"be finite and {upper}"
        if self.most == math.inf:
            return "be a finite positive number" if lower == "above 0" else f"be finite and {lower}"
        if self.ends == "[]":
            return f"lie between {least} and {most}"
        if self.ends == "()":
            return f"lie strictly between {least} and {most}"
        return f"be {lower} and {upper}"


FINITE = Range()
POSITIVE = Range(0, ends="()")
PROBABILITY = Range(0, 1, "()")


def number(name: str, value: object) -> float:
    """One real number, which may be infinite."""
    found = _as_float(name, value)
    if math.isnan(found):
        raise InputError(f"{name} must be a number, not nan")
    return found


def finite(name: str, value: object) -> float:
    return FINITE.one(name, value)


def positive(name: str, value: object) -> float:
    """One finite number above 0."""
    return POSITIVE.one(name, value)


def probability(name: str, value: object) -> float:
    """One number strictly between 0 and 1, such as a level or an alpha."""
    return PROBABILITY.one(name, value)


def within(
    name: str, value: object, least: float, most: float = math.inf, ends: Ends = "[]"
) -> float:
    """One finite number between these limits."""
    return Range(least, most, ends).one(name, value)


def whole_number(name: str, value: Any, least: int = 0, most: float = math.inf) -> int:
    """`value` as an int. A count may be written as 1e6, and a seed keeps all its digits."""
    if type(value) is int and least <= value <= most:
        return value
    if not (_is_one_real(value) and least <= value < math.inf and value % 1 == 0):
        raise InputError(f"{name} must be a whole number from {least} up, not {_shown(value)}")
    if value > most:
        raise InputError(f"{name} is {_shown(value)}, above the limit of {most:,}")
    return int(value)


def choice(name: str, value: Choice, choices: Collection[str]) -> Choice:
    if not (isinstance(value, str) and value in choices):
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def switch(name: str, value: object) -> bool:
    """True or False. The text "no" would otherwise count as true."""
    if not (_is_one_real(value) and value in (0, 1)):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def require(holds: Any, rule: str, values: Numbers) -> None:
    """Stop with "`rule`, not `value`", at the first row for which `holds` is false."""
    if not getattr(holds, "ndim", 0):
        if not holds:
            raise InputError(f"{rule}, not {_shown(values)}")
    elif (row := first_false(holds)) is not None:
        import numpy as np

        raise InputError(
            f"{rule}, not {_shown(np.broadcast_to(values, holds.shape).flat[row])}", row
        )


def first_false(flags: Any) -> int | None:
    """Its flat position in an array, or None if all are true."""
    return None if flags.all() else int(flags.argmin())


def as_numbers(name: str, given: object) -> Numbers:
    """A float, or an array of doubles with at least one axis. Any value is let through."""
    if given is None or isinstance(given, NUMBER):
        return _as_float(name, given)
    with about(name):
        array = real_array(given, contiguous=False)
    return array if array.ndim else float(array)


def real_array(values: object, contiguous: bool = True, allow_complex: bool = False) -> Array:
    """`values` as doubles, without a copy if they are that already. A missing value becomes NaN.

    With `allow_complex`, complex values stay so.
    """
    import numpy as np

    try:
        array = np.asarray(values)
        if hasattr(values, "filled"):  # A masked array.
            array = np.where(np.ma.getmaskarray(values), np.nan, array)  # type: ignore[call-overload]
        elif array.dtype == object and hasattr(values, "isna"):  # pandas, which may hold pd.NA.
            array = np.where(values.isna(), np.nan, array)
        kind = complex if array.dtype.kind == "c" else float
        array = np.asarray(array, dtype=kind, order="C" if contiguous else "K")
    except (TypeError, ValueError, OverflowError):
        raise InputError("expected real numbers, in rows of equal length") from None
    if kind is complex and not allow_complex:
        raise InputError("expected real numbers, not complex ones")
    return array


def _is_one_real(value: object) -> bool:
    if isinstance(value, NUMBER):
        return True
    is_real = getattr(getattr(value, "dtype", None), "kind", "f") in "biuf"
    return is_real and hasattr(value, "__float__") and not getattr(value, "shape", ())


def _as_float(name: str, value: Any) -> float:
    if not _is_one_real(value):
        is_several = isinstance(value, list | tuple) or bool(getattr(value, "shape", None))
        found = "one number, not several" if is_several else f"a number, not {value!r}"
        raise InputError(f"{name} must be {found}")
    try:
        return float(value)
    except OverflowError:
        raise InputError(f"{name} is too large for a double") from None


def _shown(value: Any) -> str:
    """With every digit, so that a value just past a limit is not shown as the limit."""
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)
