"""Pieces of the sentences in messages."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 8) -> str:
    """As in "a, b and c", or past `most` names, "a, b and 7 more"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return "".join(names) if len(names) < 2 else f"{', '.join(names[:-1])} and {names[-1]}"


def counted(count: int, noun: str) -> str:
    """As in "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
