"""Summaries of chains, as records and as a table with a small histogram in each row."""

import math
from collections.abc import Sequence
from typing import TextIO

import numpy as np

from variate._support.arrays import Array
from variate.diagnostics import Summary
from variate_cli.framework.options import Output
from variate_cli.output.results import Record, Table

# q2.5 is no Python name.
KEYS = {field: field.replace("_5", ".5") for field in Summary._fields if field != "exact"}
BARS = " ▁▂▃▄▅▆▇█"
BINS = 10
MOST_DIGITS = 15  # A rounded figure prints as itself up to here.


def summary_records(summary: Sequence[Summary]) -> list[Record]:
    """`exact` lists, between spaces, the fields that come from a closed form."""
    return [
        dict(
            zip(KEYS.values(), row, strict=False), exact=" ".join(map(KEYS.__getitem__, row.exact))
        )
        for row in summary
    ]


def summary_table(
    summary: Sequence[Summary], draws: Array, title: str, output: Output, stream: TextIO
) -> Table:
    """If the table is bound for `stream` and that is a terminal, each row gets a histogram."""
    columns = list(KEYS.values())
    rows = [list(row[: len(KEYS)]) if output.digits else _rounded(row) for row in summary]
    if output.path in (None, "-") and stream.isatty():
        columns.insert(1, "histogram")
        for index, (cells, row) in enumerate(zip(rows, summary, strict=True)):
            cells.insert(1, _histogram(draws[:, :, index], row))
    return Table(columns, rows, title, MOST_DIGITS)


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
    """Over the central 95% and a margin, so that a long tail cannot squeeze it into one bar."""
    if math.isnan(row.q50):
        return ""
    margin = (row.q97_5 - row.q2_5) / 4
    low, high = max(row.q2_5 - margin, draws.min()), min(row.q97_5 + margin, draws.max())
    if not 0 < margin < math.inf or low >= high:
        return BARS[-1].center(BINS)
    counts, _ = np.histogram((draws - low) / (high - low), BINS, (0, 1))
    return "".join(BARS[math.ceil(8 * count / max(counts.max(), 1))] for count in counts)
