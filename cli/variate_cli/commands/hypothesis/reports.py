"""What the tests' reports share: how a p-value is shown, and the gate."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from variate._support.wording import counted, listed
from variate_cli.output.results import Record, Report, Section, View


def shown_p(log_p: float) -> float | str:
    """A p-value for a table. One below the range of a double is written from its logarithm."""
    if not -math.inf < log_p < -700:
        return math.exp(log_p)
    power, fraction = divmod(log_p / math.log(10), 1)
    digits, carried = f"{10**fraction:.3e}".split("e")  # 9.9999 rounds up to the next power.
    return f"{digits}e{power + int(carried):.0f}"


def data_used(columns: Sequence[str], rows: int, left_out: int) -> str:
    missing = f"; {left_out:,} left out for a missing value" if left_out else ""
    return f"Tested: {listed(columns)}.\n{counted(rows, 'row')} used{missing}."


def hypothesis_line(hypothesis: str) -> str:
    return f"Null hypothesis: {hypothesis}."


def gated_report(
    document: Mapping[str, Any],
    view: View,
    p_values: Iterable[float],
    fail_below: float | None,
    records: Sequence[Record] | None = None,
) -> Report:
    """A report that fails if one of the p-values is below `fail_below`."""
    ok = fail_below is None or min(p_values) >= fail_below

    def with_verdict() -> Iterator[Section]:
        yield from view()
        if not ok:
            yield f"FAIL: the p-value is below {fail_below:g}."

    gate = {} if fail_below is None else {"fail_below": fail_below, "ok": ok}
    return Report(
        {**document, **gate}, records=lambda: records or [document], view=with_verdict, ok=ok
    )
