"""The usual ways to get a law's parameters wrong, which are told from their names alone."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np

# Laws that have one of these pairs of parameters are often given them in the other order.
PAIRS = ({"a", "b"}, {"df1", "df2"})

Mistake = tuple[str, dict[str, Any]]  # Its words, and the values that it changes.


def wrong_parameters(settings: Mapping[str, Any]) -> Iterator[Mistake]:
    """Each value is a number, a tuple of them, or an array of either with one for each row."""
    for one, other in combinations(settings, 2):
        if {one, other} in PAIRS:
            yield f"{one} and {other} seem swapped", {one: settings[other], other: settings[one]}
    for name, value in settings.items():
        if isinstance(value, bool):
            state = "ignored" if value else "assumed"
            yield f"`{name}` seems {state}", {name: not value}
            continue
        changes: dict[str, Any] = {
            f"these look like half the {name}": lambda v: v / 2,
            f"these look like twice the {name}": lambda v: v * 2,
        }
        if name.startswith(("ncp", "rho", "sd")):
            changes[f"the {name} seems ignored"] = lambda v: v * 0
            changes[f"the {name} seems to have the other sign"] = lambda v: -v
            changes[f"the {name} seems squared"] = lambda v: v * v
            changes[f"these look like the square root of the {name}"] = lambda v: abs(v) ** 0.5
        else:
            changes[f"these look like {name} + 1"] = lambda v: v + 1
            changes[f"these look like {name} - 1"] = lambda v: v - 1
        for words, change in changes.items():
            yield words, {name: _changed(change, value)}


def _changed(change: Any, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(change, value))
    if getattr(value, "dtype", None) == "O":
        return np.fromiter((_changed(change, each) for each in value), object)
    return change(value)
