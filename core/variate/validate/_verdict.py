"""What every validation returns."""

from collections.abc import Iterable
from typing import NamedTuple


class Check(NamedTuple):
    """One question, its answer, and what was measured beside its limit."""

    name: str
    ok: bool
    detail: str


def at_most(name: str, measure: str, value: float, limit: float) -> Check:
    """A check that fails past `limit`, and on NaN."""
    return Check(name, bool(value <= limit), f"{measure} {value:.2g}, limit {limit:.2g}")


def all_ok(checks: Iterable[Check]) -> bool:
    return all(check.ok for check in checks)
