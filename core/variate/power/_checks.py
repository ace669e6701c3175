"""Checks of the arguments that describe a design."""

import math
from collections.abc import Collection, Sequence
from typing import Any, Literal

from variate._support.arguments import whole_number
from variate._support.labels import matched
from variate._support.rounds import NUMBER
from variate.errors import InputError

Alternative = Literal["two-sided", "greater", "less"]

SIDES = {"two-sided": 0, "greater": 1, "less": -1}
MOST = 10**12  # Beyond this size, one more subject changes the power by less than its rounding.


def count(name: str, value: int, least: int) -> int:
    return whole_number(f"`{name}`", value, least, MOST)


def number(name: str, value: Any) -> float:
    if value is None:
        raise InputError(f"this design needs `{name}`")
    if not hasattr(value, "__float__") or getattr(value, "shape", None):
        raise InputError(f"`{name}` must be one number, not {value!r}; power.grid can try several")
    if not math.isfinite(value):
        raise InputError(f"`{name}` must be finite, not {value}")
    return float(value)


def positive(name: str, value: Any) -> float:
    if number(name, value) <= 0:
        raise InputError(f"`{name}` must be positive, not {value}")
    return float(value)


def share(name: str, value: float) -> float:
    if not 0 <= number(name, value) < 1:
        raise InputError(f"`{name}` must be at least 0 and below 1, not {value}")
    return float(value)


def choice(name: str, value: str, choices: Collection[str]) -> None:
    if not (isinstance(value, str) and value in choices):
        raise InputError(f"`{name}` must be one of {', '.join(choices)}, not {value!r}")


def side_of(alternative: Alternative) -> int:
    choice("alternative", alternative, SIDES)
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
