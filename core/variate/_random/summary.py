"""The summary of any stream of draws: its moments and quantiles, with their Monte Carlo errors."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from variate._random._selection import StreamEntries, rank_errors, values_held
from variate._random.streams import Draws
from variate._support.arguments import PROBABILITY
from variate._support.arrays import Array, ArrayLike
from variate._support.progress import tracked
from variate.errors import InputError

LEVELS = (0.01, 0.025, 0.05, 0.5, 0.95, 0.975, 0.99)
SUMMARY_DRAWS = 10_000  # How many are made for a summary, unless another number is asked for.
MOST_HELD = 2**24  # Values. Past this, the variables take turns, and the stream is drawn for each.
# A quantile's error comes from the draws that are this many standard errors of its rank to each
# side. One would be noisy, and more would feel the curvature of the tail.
ERROR_REACH = 2

Row = dict[str, Any]
Theory = tuple[float | None, float | None]  # A mean and an sd. None is one that is not known.


class SummaryTable(Sequence[Row]):
    """A row for each variable, which can be taken by its place or by its name.

    Each row is a dict, with keys such as `variable`, `mean`, `sd` and `q97.5`. So
    `pandas.DataFrame(summary)` is the whole table.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = list(rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return self.rows[key]
        named = [row for row in self.rows if row["variable"] == key]
        if len(named) != 1:
            raise KeyError(f"{len(named)} rows are named {key!r}")
        return named[0]

    def __repr__(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in cells)

    def _repr_html_(self) -> str:
        from html import escape

        lines = ("".join(f"<td>{escape(cell)}</td>" for cell in line) for line in self._cells())
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"

    def _cells(self) -> list[list[str]]:
        keys = list(dict.fromkeys(key for row in self.rows for key in row))
        return [keys, *([_cell(row.get(key)) for key in keys] for row in self.rows)]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "-" if math.isnan(value) else f"{value:.4g}"
    return "-" if value is None else str(value)


def quantile_levels(quantiles: ArrayLike | None) -> Mapping[str, float]:
    """The checked levels under their keys, such as 0.999 under q99.9."""
    given = LEVELS if quantiles is None else quantiles
    try:
        levels = np.ravel(PROBABILITY.each("each of `quantiles`", given)).tolist()
    except InputError as error:
        raise error.at_row(None) from None
    if not levels:
        raise InputError("`quantiles` is empty")
    return {f"q{100 * level:.15g}": level for level in levels}


def summarise(
    draws: Draws,
    names: Sequence[str],
    quantiles: ArrayLike | None = None,
    *,
    places: Sequence[int] | None = None,
    theory: Sequence[Theory] | None = None,
    threads: int | None = None,
) -> SummaryTable:
    """A row for each of `names`, from every draw and in bounded memory.

    The variables stand at `places` in a draw's flat view in doubles, and by default at its start.
    A quantile is that of `numpy.quantile`. Where `theory` says that a variable has no finite sd,
    its mean is given no standard error.
    """
    levels = quantile_levels(quantiles)
    if draws.count == 0:
        raise InputError("a summary needs draws, so `n` must be at least 1")
    chosen = np.array(range(len(names)) if places is None else places, np.int64)
    figures = _figures(draws, chosen, np.array(list(levels.values())), threads)
    keys = ["mean", "sd", *levels, "mcse_mean", *(f"mcse_{key}" for key in levels)]
    rows = [
        {"variable": name, **dict(zip(keys, own, strict=True))}
        for name, own in zip(names, figures.tolist(), strict=True)
    ]
    for row, (mean, deviation) in zip(rows, theory or [(None, None)] * len(rows), strict=True):
        row["expected_mean"], row["expected_sd"] = mean, deviation
        if deviation is not None and not math.isfinite(deviation):
            row["mcse_mean"] = math.nan
    return SummaryTable(rows)


def _figures(draws: Draws, places: Any, levels: Array, threads: int | None) -> Array:
    """For each variable: its mean, sd and quantiles, then the errors of its mean and quantiles."""
    last = draws.count - 1
    positions, errors = levels * last, rank_errors(levels, draws.count)
    reach = ERROR_REACH * errors
    wanted = np.column_stack(
        [
            np.floor(positions),
            np.ceil(positions),
            np.floor(positions - reach),
            np.ceil(positions + reach),
        ]
    )
    # Too near an end of the draws, there is no telling how far off a quantile is.
    has_error = (wanted[:, 2] >= 0) & (wanted[:, 3] <= last) & (last > 0)
    ranks = wanted.clip(0, last).astype(np.int64)
    at_once = max(int(MOST_HELD / values_held(draws.count, levels)), 1)
    turns = range(0, len(places), at_once)
    parts = []
    with tracked("draws", len(turns) * draws.count) as advance:
        for first in turns:
            values, tally = StreamEntries(
                draws, places[first : first + at_once], threads, advance
            ).select(ranks)
            under, over, low, high = np.moveaxis(values, -1, 0)
            with np.errstate(all="ignore"):
                between = under + (positions - wanted[:, 0]) * (over - under)
                slopes = np.where(high == low, 0.0, high - low) / (wanted[:, 3] - wanted[:, 2])
            found = np.where((under == over) | np.isinf(under), under, between)
            found_errors = np.where(has_error, slopes * errors, np.nan)
            mean_errors = tally.deviation / math.sqrt(draws.count)
            parts.append(
                np.column_stack([tally.mean, tally.deviation, found, mean_errors, found_errors])
            )
    return np.concatenate(parts) if parts else np.empty((0, 0))
