"""Choosing some of a run's variables by names and patterns."""

import re
from collections.abc import Sequence
from fnmatch import translate

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate.gibbs.models.base import ALWAYS_ONE, Quantity


def entries_of(quantities: Sequence[Quantity]) -> tuple[list[str], list[int]]:
    """The name of every entry, and the place of the variable that holds it."""
    names: list[str] = []
    places: list[int] = []
    first = 0
    for quantity in quantities:
        names += quantity.entries()
        places += quantity.entry_places(first).tolist()
        first += quantity.size
    return names, places


def select(quantities: Sequence[Quantity], patterns: str | Sequence[str]) -> tuple[int, ...]:
    """The places of the variables that `patterns` name, in the order in which they are named.

    Letter case and spaces count only where that finds something, so `b` and `B` stay apart.
    """
    entries = dict(zip(*entries_of(quantities), strict=True))
    chosen: list[int] = []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        found = _matches(pattern, entries) or _matches(
            folded(pattern), {folded(name): place for name, place in entries.items()}
        )
        if not found:
            examples = [quantity.variables()[0] for quantity in quantities if quantity.size]
            raise InputError(
                f"`variables` has {pattern}, which matches no variable; "
                f"they are named like {listed(examples)}, and * stands for any text"
            )
        chosen += found
    if not chosen:
        raise InputError("`variables` is empty; name at least one")
    return tuple(dict.fromkeys(chosen))


def _matches(pattern: str, entries: dict[str, int]) -> list[int]:
    if pattern in entries:
        names = [pattern]
    else:
        literal = pattern.replace("[", "[[]")  # A bracket is part of a name, not a set of letters.
        either = re.compile(f"{translate(literal)}|{translate(literal + '[[]*')}")
        names = list(filter(either.match, entries))
    return sorted({entries[name] for name in names} - {ALWAYS_ONE})
