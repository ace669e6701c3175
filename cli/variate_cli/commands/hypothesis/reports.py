"""What the tests' reports share: their p-values, their tables of means, and the gate."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any

from variate._support.wording import counted, listed
from variate_cli.output.results import Record, Report, Section, Table, View

if TYPE_CHECKING:
    from variate.inference import GroupSummary

LEAST_LOG_P = -700  # Below this, a p-value is near the end of the doubles' range.
ROUGH_DIGITS = 3  # Of a p-value that is an approximation.
MOST_GROUPS_SHOWN = 50


def shown(p_value: float | None) -> float | str | None:
    """A p-value for a table. One that has underflowed is not 0."""
    return "< 1e-300" if p_value is not None and p_value < 1e-300 else p_value


def shown_p(log_p: float, rough: bool = False) -> float | str | None:
    """As `shown`, from a logarithm, which also gives a p-value below the range of a double."""
    if not -math.inf < log_p < LEAST_LOG_P:
        return shown(float(f"{math.exp(log_p):.{ROUGH_DIGITS}g}") if rough else math.exp(log_p))
    power, fraction = divmod(log_p / math.log(10), 1)
    digits, carried = f"{10**fraction:.3e}".split("e")  # 9.9999 rounds up to the next power.
    return f"{digits}e{power + int(carried):.0f}"


def fields_of(result: Any) -> Any:
    """A result and the results within it as dicts, for JSON."""
    if is_dataclass(result):
        result = vars(result)
    elif hasattr(result, "_asdict"):
        result = result._asdict()
    if isinstance(result, dict):
        return {key: fields_of(value) for key, value in result.items()}
    return result


def record_of(test: Any) -> Record:
    """The fields of a result that fit in one row of a table."""
    fields = test._asdict()
    if "approximate" in fields:
        fields["approximate"] = " ".join(test.approximate)
    return {
        key: value for key, value in fields.items() if not isinstance(value, dict | tuple | None)
    }


def means_table(groups: "Mapping[str, GroupSummary]") -> Section:
    """A column for each group, as papers have it."""
    if len(groups) > MOST_GROUPS_SHOWN:
        return f"The means of the {len(groups):,} groups are in --format json."
    rows = [["n", *(str(group.rows) for group in groups.values())]]
    for name in next(iter(groups.values())).mean:
        cells = (_mean_and_sd(group.mean[name], group.sd[name]) for group in groups.values())
        rows.append([name, *cells])
    return Table(["", *groups], rows, "Means (standard deviations)")


def _mean_and_sd(mean: float, sd: float) -> str:
    """The mean has digits enough to show differences of a hundredth of the sd."""
    if math.isnan(sd):
        return f"{mean:.6g}"
    leading_digits = math.log10(abs(mean)) - math.log10(sd) if mean and sd else 0
    return f"{mean:.{min(max(4, math.ceil(leading_digits) + 2), 17)}g} ({sd:.3g})"


def data_used(test: Any) -> str:
    used = f"Tested: {listed(test.columns)}.\n{counted(test.rows, 'row')} used"
    if test.rows_left_out:
        used += f"; {test.rows_left_out:,} left out for a missing value"
    return f"{used}."


def hypothesis_line(hypothesis: str) -> str:
    return f"Null hypothesis: {hypothesis}."


def gated_report(
    document: Mapping[str, Any],
    view: View,
    p_values: Iterable[float],
    fail_below: float | None,
    records: Sequence[Record],
) -> Report:
    """A report that fails if one of the p-values is below `fail_below`."""
    ok = fail_below is None or min(p_values) >= fail_below

    def with_verdict() -> Iterator[Section]:
        yield from view()
        if not ok:
            yield f"FAIL: the leading p-value is below {fail_below:g}."

    gate = {} if fail_below is None else {"fail_below": fail_below, "ok": ok}
    return Report({**document, **gate}, records=lambda: records, view=with_verdict, ok=ok)
