"""What a column of someone else's values shows. A long table is judged a part at a time."""

import heapq
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from variate._support.arguments import whole_number, within
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate._support.wording import counted
from variate.univariate.base import ScalarLaw
from variate.validate.values._arguments import Given, TableOfArguments, read_question
from variate.validate.values._causes import Sampled, likely_cause
from variate.validate.values._compare import relative_errors
from variate.validate.values._refusals import refusal
from variate.validate.verdict import Check

MOST_LISTED = 1000  # Rows of each kind that are kept, unless more of the worst are asked for.
MOST_SAMPLED = 300  # Failing rows, and as many others, in which a cause is sought.
MOST_UNCHECKED = 0.1  # A column fails if a larger share of its rows is outside our range.
# What each quantity is, with its least and its greatest possible value.
POSSIBLE = {
    "cdf": ("probability", 0, 1),
    "sf": ("probability", 0, 1),
    "logcdf": ("log probability", -math.inf, 0),
    "logsf": ("log probability", -math.inf, 0),
    "pdf": ("density", 0, math.inf),
}

Record = dict[str, Any]


class Findings(NamedTuple):
    """Counts of rows, and the first or worst few of each kind."""

    rows: int = 0
    compared: int = 0
    beyond: int = 0  # Compared, and past the tolerance.
    impossible: int = 0  # With a number that cannot be right, whatever the tolerance.
    unchecked: int = 0  # Outside our range.
    worst: Sequence[Record] = ()
    impossible_rows: Sequence[Record] = ()
    unchecked_rows: Sequence[Record] = ()
    failing: Sequence[Sampled] = ()
    passing: Sequence[Sampled] = ()


class ValuesJudge:
    """Compares values with a law's. Any number of threads may use it at once."""

    def __init__(self, law: Unfrozen[ScalarLaw], rtol: float, atol: float, worst: int) -> None:
        self.law = law
        self.rtol = within("`rtol`", rtol, 0)
        self.atol = within("`atol`", atol, 0)
        self.shown = whole_number("`worst`", worst, 1)

    def examine(
        self,
        quantity: str,
        arguments: Given,
        theirs: ArrayLike,
        place: Callable[[int], Record],
        threads: int | None = 1,
    ) -> Findings:
        """`place` gives the field that says where a row stands, such as {"line": 7}."""
        question, found = read_question(self.law, quantity, arguments, theirs)
        found, ours = found.reshape(-1), question.answers(threads)
        errors = relative_errors(quantity, ours, found, self.atol)
        impossible, unchecked = _faults(question, ours, found)
        failing, passing = np.flatnonzero(errors > self.rtol), np.flatnonzero(errors <= self.rtol)
        compared = len(failing) + len(passing)
        listed = min(max(self.shown, min(len(failing), MOST_LISTED)), compared)

        def record(row: int, **fields: Any) -> Record:
            return {**place(row), "quantity": quantity, **fields}

        def compared_record(row: int) -> Record:
            results = {"theirs": found[row], "ours": ours[row], "error": errors[row]}
            return record(row, **question.row(row), **results)

        def with_reasons(reasons: dict[int, str]) -> list[Record]:
            return [record(row, reason=reasons[row]) for row in sorted(reasons)[:MOST_LISTED]]

        def sampled(rows: np.ndarray) -> list[Sampled]:
            first = rows[:MOST_SAMPLED].tolist()
            return [Sampled(question.row(row), found[row], ours[row]) for row in first]

        return Findings(
            rows=len(found),
            compared=compared,
            beyond=len(failing),
            impossible=len(impossible),
            unchecked=len(unchecked),
            worst=list(map(compared_record, np.argsort(-errors, stable=True)[:listed].tolist())),
            impossible_rows=with_reasons(impossible),
            unchecked_rows=with_reasons(unchecked),
            failing=sampled(failing),
            passing=sampled(passing),
        )

    def joined(self, first: Findings, later: Findings) -> Findings:
        kept = max(self.shown, MOST_LISTED)
        return Findings(
            first.rows + later.rows,
            first.compared + later.compared,
            first.beyond + later.beyond,
            first.impossible + later.impossible,
            first.unchecked + later.unchecked,
            heapq.nlargest(kept, [*first.worst, *later.worst], key=lambda row: row["error"]),
            [*first.impossible_rows, *later.impossible_rows][:MOST_LISTED],
            [*first.unchecked_rows, *later.unchecked_rows][:MOST_LISTED],
            [*first.failing, *later.failing][:MOST_SAMPLED],
            [*first.passing, *later.passing][:MOST_SAMPLED],
        )

    def check(self, name: str, found: Findings) -> Check:
        rows = counted(found.compared, "row")
        tolerance = f"{self.rtol:g}" + (f" and an absolute {self.atol:g}" if self.atol else "")
        if not found.compared:
            parts = ["no row could be compared"]
        else:
            outcome = f"{found.beyond:,} of {rows} past" if found.beyond else f"{rows} within"
            largest = found.worst[0]["error"]
            parts = [f"{outcome} {tolerance}", f"largest relative error {largest:.2g}"]
        if found.impossible:
            start = place_of(found.impossible_rows[0])
            parts.append(f"{counted(found.impossible, 'impossible value')}, starting at {start}")
        is_covered = found.unchecked <= MOST_UNCHECKED * found.rows
        if found.unchecked:
            start = place_of(found.unchecked_rows[0])
            parts.append(
                f"{counted(found.unchecked, 'row')} outside our range, starting at {start}"
                + ("" if is_covered else f"; at most {MOST_UNCHECKED:.0%} may go unchecked")
            )
        has_faults = found.beyond or found.impossible
        return Check(name, found.compared > 0 and is_covered and not has_faults, "; ".join(parts))

    def cause(self, quantity: str, found: Findings) -> str | None:
        return likely_cause(self.law, quantity, found.failing, found.passing, self.rtol)


def place_of(record: Record) -> str:
    """As in "line 7"."""
    noun, number = next(iter(record.items()))
    return f"{noun} {number}"


def _faults(
    question: TableOfArguments, ours: Array, theirs: Array
) -> tuple[dict[int, str], dict[int, str]]:
    """The reason for each row whose value is impossible, and for each that we cannot check.

    A NaN for arguments that define no law is neither, since it is the right answer.
    """
    noun, least, most = POSSIBLE.get(question.quantity, ("", -math.inf, math.inf))
    outside = np.flatnonzero((theirs < least) | (theirs > most)).tolist()
    impossible = {row: f"no {noun} is {float(theirs[row])!r}" for row in outside}
    unchecked = {}
    for row in np.flatnonzero(np.isnan(ours)).tolist():
        if row in impossible:
            continue
        reason, defines_no_law = refusal(question, question.row(row))
        if not defines_no_law:
            unchecked[row] = reason
        elif not math.isnan(theirs[row]):
            impossible[row] = (
                f"{float(theirs[row])!r} answers a question that has no answer: {reason}"
            )
    return impossible, unchecked
