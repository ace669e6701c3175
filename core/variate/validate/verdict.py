"""What every validator returns."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

__all__ = ["Check", "Verdict"]


class Check(NamedTuple):
    """One question, its answer, and what was measured beside its limit. It is true if `ok`."""

    name: str
    ok: bool
    detail: str

    def __bool__(self) -> bool:
        return bool(self.ok)


class Verdict:
    """The outcome of some checks. It is true only if all of them passed, so it can be asserted.

    Its text shows the checks that failed. A loop over it gives every check.

    Attributes
    ----------
    ok : bool
    checks, failures : list of Check
        All of them, and those that failed.
    cause : str or None
        The likely mistake in words, if a check failed and its cause can be told.

    Examples
    --------
    >>> from variate.validate import validate_matrix
    >>> validate_matrix([[1, 0.99], [0.99, 1]], max_condition=100)
    1 of 6 checks failed.
    FAIL  condition: 199 as a correlation matrix, limit 100
    """

    def __init__(self, checks: Iterable[Check], cause: str | None = None) -> None:
        self.checks = list(checks)
        self.cause = cause

    @property
    def ok(self) -> bool:
        return all(self.checks)

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if not check]

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)

    def __len__(self) -> int:
        return len(self.checks)

    def __getitem__(self, index: int) -> Check:
        return self.checks[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Verdict):
            return NotImplemented
        return (self.checks, self.cause) == (other.checks, other.cause)

    def __repr__(self) -> str:
        lines = [self._headline()]
        lines += [f"FAIL  {check.name}: {check.detail}" for check in self.failures]
        if self.cause:
            lines.append(f"Likely cause: {self.cause}.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from html import escape

        rows = "".join(
            f"<tr><th>{'pass' if check else 'FAIL'}</th><td>{escape(check.name)}</td>"
            f'<td style="text-align: left">{escape(check.detail)}</td></tr>'
            for check in self.checks
        )
        cause = f" Likely cause: {escape(self.cause)}." if self.cause else ""
        return f"<table>{rows}</table><p>{self._headline()}{cause}</p>"

    def _headline(self) -> str:
        if self.ok:
            return "All checks passed."
        return f"{len(self.failures)} of {len(self.checks)} checks failed."


def at_most(name: str, measure: str, value: float, limit: float) -> Check:
    """A check that fails past `limit`, and on NaN."""
    return Check(name, bool(value <= limit), f"{measure} {value:.2g}, limit {limit:.2g}")
