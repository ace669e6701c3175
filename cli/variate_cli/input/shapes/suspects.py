"""Numbers in a data set that are not observations: codes for a missing value, and summary rows."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from variate._support.arrays import Array, Indices
from variate.errors import InputError

# Codes such as -99.99, 999 and 777, which need less evidence than other values. The last pattern
# is for the fill values of scientific formats, such as 1e+36.
USUAL_CODES = r"-9+(\.9+)?|-0\.999+|99+(\.9+)?|-?(777+|888+)|-?[\d.]+e\+3\d"
# The labels of rows that sum up the others. The first kind needs no other evidence in a last row.
TOTALS = r"(.* )?(sub-?)?totals?|sum|mean|average|range|cv"
SPREADS = r"s\.?d\.?|sem?|std?\.? ?(dev\w*)?|standard dev\w*|var\w*"
SUMMARIES = f"{TOTALS}|{SPREADS}|avg|median|min|max|count|n|all"
EDGE_ROWS = 8  # Summaries are sought this far from either end. pandas' `describe` has eight rows.
COINCIDENCE = 1e-6  # A match that is less likely than this by chance is taken to be a summary.


def check_codes(name: str, columns: Sequence[str], values: Array) -> None:
    """Refuse a value that lies far outside all the others of its column, as a code does."""
    for extremes in (np.fmin.reduce(values), np.fmax.reduce(values)):
        counts = (values == extremes).sum(axis=0)
        for label, column, code, count in zip(columns, values.T, extremes, counts, strict=True):
            if _is_code(code, count, column):
                raise InputError(
                    f"{name}: in column {label}, {code:.10g} lies far from all other values. "
                    f"If it means missing, add --na {code:.10g}; if not, add --na NA"
                )


def labelled_rows(labels: Sequence[str]) -> list[int]:
    """The rows whose label suggests a summary. One that recurs, as a rating does, is a category."""
    rare = {cell for cell, count in Counter(labels).items() if count == 1 or "tal" in cell}
    words = {cell for cell in rare if not re.search(r"\d", cell)}
    # Among codes or dates, a rare label without a digit may mean "total" in any language.
    found = words if 5 * len(words) < len(rare) else set()
    found |= {cell for cell in rare if is_word(cell, SUMMARIES)}
    return [row for row, cell in enumerate(labels) if cell in found]


def is_word(label: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, label.lower().strip(" :")))


def moments(values: Array) -> Array:
    """The count, sum and sum of squares of each column."""
    known = ~np.isnan(values)
    filled = values if known.all() else np.where(known, values, 0)
    return np.array([known.sum(axis=0), filled.sum(axis=0), np.einsum("ij,ij->j", filled, filled)])


def find_summary(values: Array, totals: Array, labelled: Indices) -> int | None:
    """A row that is the sum, mean, sd or count of the rest. `totals` is the `moments` of all rows.

    A row that is `labelled` as a summary need only match. Others must match too well for chance:
    they are runs at either end, the largest row as a total, and the most central as a mean.
    """
    every, sizes = np.arange(len(values)), range(1, min(EDGE_ROWS, len(values) // 2) + 1)
    largest = np.fmax(np.abs(values[:, 0]), 0).argmax(axis=0, keepdims=True)
    distances = np.abs(values[:, -1] - totals[1, -1] / totals[0, -1])
    central = np.fmin(distances, np.inf).argmin(axis=0, keepdims=True)
    runs = (run for size in sizes for run in (every[-size:], every[:size]))
    for rows in filter(len, (labelled, largest, central, *runs)):
        chances = _chances(values[rows], totals - moments(values[rows]), rows is labelled)
        tries = len(values) if rows is central else 1  # Some row is bound to lie near the mean.
        unlikely = tries * chances[chances <= 1].prod() < COINCIDENCE
        if (chances <= 1).any() and (rows is labelled or unlikely):
            return int(rows[chances.argmin()])
    if 0 < len(labelled) < len(values) - 1:
        rest = np.sort(np.delete(values, labelled, axis=0), axis=0)
        last = (~np.isnan(rest)).sum(axis=0) - 1
        places = np.array([0 * last, last // 2, (last + 1) // 2, last])
        least, lower, upper, most = np.take_along_axis(rest, places, axis=0)
        for row in labelled[:100].tolist():
            subtotals = np.nancumsum(values[:row][::-1], axis=0)[1:]  # Of some rows just above.
            candidates = np.vstack([subtotals, least, most, (lower + upper) / 2])
            if np.isclose(candidates, values[row], 1e-9, 0).all(axis=1).any():
                return int(row)
    return None


def _is_code(code: float, count: int, column: Array) -> bool:
    usual = bool(re.fullmatch(USUAL_CODES, f"{code:.10g}"))
    if not (usual or (count > 2 and code != 0)):
        return False
    others = column[~np.isnan(column) & (column != code)]
    gap = np.abs(others - code).min(initial=np.inf)
    if len(set(others[:1000].tolist())) < 10:  # Too few distinct values to judge by their range.
        return usual and abs(code) > 10 and gap > 0.8 * abs(code) and len(column) > 5
    # The more that it looks like a code, and recurs, the fewer ranges away it need be.
    return bool(gap > (3 if not usual else 0.5 if count > 1 else 2) * np.ptp(others))


def _chances(rows: Array, rest: Array, labelled: bool) -> Array:
    """For each row, roughly how likely it is to match the rest by chance; infinite for no match."""
    count, total, squares = rest
    mean = total / count
    sd = np.sqrt(np.maximum(squares - total * mean, 0) / (count - 1))
    statistics = np.array(
        [total, mean, sd, sd * np.sqrt(1 - 1 / count), sd / count**0.5, sd**2, count]
    )
    scaled = rows * 10.0 ** np.arange(12)[:, None, None]
    places = (np.abs(scaled - np.rint(scaled)) > 1e-13 * np.abs(scaled)).sum(axis=0)
    # A published total is often that of the values before they were rounded.
    rounding = 0.5 * 10.0**-places + (1e-3 if labelled else 1e-12) * np.abs(rows)
    matches = (np.abs(statistics[:, None] - rows) <= rounding).any(axis=0) & (count > 1)
    # The normal density there, times the width of the matches, with a floor for heavy tails.
    density = np.fmax(np.exp(-(np.nan_to_num((rows - mean) / sd) ** 2) / 2), 1e-5)
    chances = np.where(matches, np.fmin(6 * rounding / sd, 1) * density, np.inf)
    given = ~np.isnan(rows)
    return np.where(given.any(axis=1), chances.prod(axis=1, where=given), np.inf)
