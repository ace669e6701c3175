"""Summaries of chains, as records and as a table with a small histogram in each row."""

import math
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import TextIO

import numpy as np

from variate._support.arrays import Array
from variate.diagnostics import Summary
from variate_cli.output.delivery import Output
from variate_cli.output.results import Record, Table

# Each field's name in the output: q2_5 becomes q2.5, which cannot be a name in Python.
KEYS = {field: field.replace("_5", ".5") for field in Summary._fields if field != "exact"}
BARS = " ▁▂▃▄▅▆▇█"
BINS = 10
HISTOGRAM_DRAWS = 100_000  # From each chain. More would not change ten bars.
ONE_PANEL = 130  # A terminal narrower than this folds the table in two.
OTHER_LINES = 10  # The lines of the report that are not rows: titles, notes and the prior.
FEWEST_ROWS, NEVER_CUT = 16, 24
MOST_DIGITS = 15  # With up to this many digits, a rounded figure prints back unchanged.


def summary_records(summary: Sequence[Summary]) -> list[Record]:
    """`exact` lists, between spaces, the fields that come from a closed form."""
    return [
        dict(
            zip(KEYS.values(), row, strict=False), exact=" ".join(map(KEYS.__getitem__, row.exact))
        )
        for row in summary
    ]


def terminal_size(output: Output, stream: TextIO) -> os.terminal_size | None:
    """The size of the terminal, if the table is bound for `stream` and that is one."""
    if output.path not in (None, "-") or not stream.isatty():
        return None
    columns, lines = os.get_terminal_size(stream.fileno())
    return os.terminal_size((columns or 80, lines or 24))


def screenful(
    summary: Sequence[Summary], size: os.terminal_size, first: Sequence[str]
) -> list[int]:
    """The rows to show on a terminal: the variables in `first`, and some of each quantity."""
    panels = 1 if size.columns >= ONE_PANEL else 2
    room = max((size.lines - OTHER_LINES) // panels, FEWEST_ROWS)
    if len(summary) <= max(room, NEVER_CUT):
        return list(range(len(summary)))
    urgent = set(first[: room // 2])
    shown = [place for place, row in enumerate(summary) if row.variable in urgent]
    quantities = defaultdict(list)
    for place, row in enumerate(summary):
        if row.variable not in urgent:
            quantities[row.variable.partition("[")[0]].append(place)
    # Small quantities come first, and pass on the part of their share that they do not need.
    for done, places in enumerate(sorted(quantities.values(), key=len)):
        shown += places[: math.ceil((room - len(shown)) / (len(quantities) - done))]
    return sorted(shown)


def summary_table(
    summary: Sequence[Summary], title: str, output: Output, draws: Sequence[Array] | None = None
) -> Table:
    """With the `draws` of each row, it has small histograms too."""
    columns = list(KEYS.values())
    rows = [list(row[: len(KEYS)]) if output.digits else _rounded(row) for row in summary]
    interval = range(columns.index("q2.5"), columns.index("q97.5") + 1)
    if draws is not None:
        columns.insert(interval.stop, "histogram")
        for cells, row, own in zip(rows, summary, draws, strict=True):
            cells.insert(interval.stop, _histogram(own, row))
    return Table(columns, rows, title, MOST_DIGITS, interval)


def digits_needed(row: Summary) -> int:
    """Four, or as many as tell the ends of the interval apart when it lies far from zero."""
    width = row.q97_5 - row.q2_5
    distance = abs(row.q50) / width if width > 0 else 0
    return min(3 + int(math.log10(max(10, distance))), MOST_DIGITS)


def _rounded(row: Summary) -> list[object]:
    """Each figure to the digits that it merits."""
    digits = digits_needed(row)
    figures = (row.mean, row.sd, row.q2_5, row.q50, row.q97_5, row.mcse_mean)
    precisions = (digits, 4, digits, digits, digits, 2)
    return [
        row.variable,
        *(float(f"{value:.{kept}g}") for value, kept in zip(figures, precisions, strict=True)),
        *(round(size, 0) for size in (row.ess_bulk, row.ess_tail)),
        None if math.isnan(row.rhat) else f"{row.rhat:.3f}",
    ]


def _histogram(draws: Array, row: Summary) -> str:
    """Bars for the central 95% and a margin, so a long tail cannot squeeze them into one."""
    if math.isnan(row.q50):
        return ""
    draws = draws[:, :: math.ceil(draws.shape[1] / HISTOGRAM_DRAWS)]
    margin = (row.q97_5 - row.q2_5) / 4
    low, high = max(row.q2_5 - margin, draws.min()), min(row.q97_5 + margin, draws.max())
    if not 0 < margin < math.inf or low >= high:
        return BARS[-1].center(BINS)
    counts, _ = np.histogram((draws - low) / (high - low), BINS, (0, 1))
    return "".join(BARS[math.ceil(8 * count / max(counts.max(), 1))] for count in counts)
