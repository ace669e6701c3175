"""Checks of the arguments that describe a design."""

import math
from collections.abc import Sequence
from typing import Any, Literal

from variate._support.arguments import NUMBER, POSITIVE, choice, whole_number, within
from variate._support.labels import matched
from variate.errors import InputError

Alternative = Literal["two-sided", "greater", "less"]

SIDES = {"two-sided": 0, "greater": 1, "less": -1}
MOST = 10**12  # Beyond this size, one more subject changes the power by less than its rounding.


def count(name: str, value: object, least: int) -> int:
    return whole_number(name, one_value(name, value), least, MOST)


def positive(name: str, value: object) -> float:
    return POSITIVE.one(name, one_value(name, value))


def share(name: str, value: object) -> float:
    return within(name, one_value(name, value), 0, 1, "[)")


def one_value(name: str, value: object) -> object:
    """For the shared checks, which cannot say what a design lacks, or what takes several values."""
    if value is None:
        raise InputError(f"this design needs {name}")
    if isinstance(value, list | tuple) or bool(getattr(value, "shape", None)):
        raise InputError(f"{name} must be one number; power.grid can try several")
    return value


def side_of(alternative: Alternative) -> int:
    choice("`alternative`", alternative, SIDES)
    return SIDES[alternative]


def refuse(reason: str, **arguments: object) -> None:
    """Stop at the first of these arguments that was given."""
    for name, value in arguments.items():
        if value is not None:
            raise InputError(f"`{name}` {reason}")


def is_plain(values: object) -> bool:
    """Whether this is a list or tuple of numbers, which can be used without NumPy."""
    return isinstance(values, list | tuple) and all(isinstance(x, NUMBER) for x in values)


def per_group(name: str, values: Any, groups: Sequence[str] | None = None) -> list[float]:
    """A number for each group. Labelled ones are put in the order of the means' `groups`."""
    if not is_plain(values):
        values = matched(values, f"`{name}`", groups, to="`means`").tolist()
    if not (is_plain(values) and values and all(map(math.isfinite, values))):
        raise InputError(f"`{name}` must be a list of finite numbers, one for each group")
    return list(values)
