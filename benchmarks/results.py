"""The results of every run so far, and the tables that they make.

Runs are pooled, so that a table's ranges show how far a rerun may fall from its ratios.
"""

import json
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from harness import ROOT, Measurement

STORE = ROOT / "build" / "benchmarks.jsonl"
HEADER = "| Work | Ratio | Range | Each peer |\n|---|---|---|---|"


class Row(NamedTuple):
    """One run of one job. A comparison has `rounds`, each with our cost and each peer's."""

    subject: str
    work: str
    rounds: list[dict[str, float]] = []  # noqa: RUF012
    missing: list[str] = []  # noqa: RUF012
    target: float | None = None
    measurement: Measurement | None = None


def save(row: Row) -> None:
    STORE.parent.mkdir(exist_ok=True)
    with STORE.open("a", encoding="utf-8") as file:
        print(json.dumps(row), file=file)


def saved_rows() -> list[Row]:
    """One for each job, with the rounds of all its runs, and the latest of any measurement."""
    rows: dict[tuple[str, str], Row] = {}
    for line in STORE.read_text(encoding="utf-8").splitlines():
        row = Row(*json.loads(line))
        earlier = rows.get((row.subject, row.work), row._replace(rounds=[]))
        rows[row.subject, row.work] = row._replace(
            rounds=earlier.rounds + row.rounds,
            measurement=row.measurement and Measurement(*row.measurement),
        )
    return list(rows.values())


def tables(rows: list[Row]) -> Iterator[str]:
    by_subject = defaultdict(list)
    for row in rows:
        by_subject[row.subject].append(table_line(row))
    for subject, lines in by_subject.items():
        yield "\n".join([f"### {subject}", "", HEADER, *lines, ""])


def table_line(row: Row) -> str:
    if row.measurement:
        return f"| {row.work} | {row.measurement.figure} | | {row.measurement.remark} |"
    ratios = _peer_ratios(row)
    peers = [f"{name} {_shown(ratio)}x" for name, ratio in ratios.items()]
    peers += [f"{name} missing" for name in row.missing]
    if not ratios:
        return f"| {row.work} | | | {', '.join(peers)} |"
    fastest = min(ratios, key=ratios.__getitem__)
    low, high = _usual_range([costs[fastest] / costs["ours"] for costs in row.rounds])
    named = ", ".join(peers) if len(peers) > 1 else fastest
    return (
        f"| {row.work} | {_shown(ratios[fastest])}x | {_shown(low)} to {_shown(high)} | {named} |"
    )


def miss(row: Row) -> str | None:
    """What to report, if the row is short of its target."""
    if row.measurement:
        return None if row.measurement.met else f"{row.work}: {row.measurement.figure}"
    ratio = min(_peer_ratios(row).values(), default=math.inf)
    is_short = row.target is not None and ratio < row.target
    return f"{row.work}: {ratio:.2f}x, for a target of {row.target:g}x" if is_short else None


def _peer_ratios(row: Row) -> dict[str, float]:
    """The median, over the rounds, of each peer's cost over ours."""
    peers = set.intersection(*map(set, row.rounds)) - {"ours"}
    return {
        peer: statistics.median(costs[peer] / costs["ours"] for costs in row.rounds)
        for peer in row.rounds[0]
        if peer in peers
    }


def _usual_range(ratios: list[float]) -> tuple[float, float]:
    """Without the tenth at each end, in which something else on the machine got in the way."""
    ordered, skipped = sorted(ratios), len(ratios) // 10
    return ordered[skipped], ordered[-1 - skipped]


def _shown(ratio: float) -> str:
    """Two digits are all that a rerun reproduces."""
    if ratio >= 10:
        return f"{float(f'{ratio:.2g}'):,.0f}"
    return f"{ratio:.1f}" if ratio >= 1 else f"{ratio:.2f}"
