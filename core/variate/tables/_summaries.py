"""Rows that sum up the others, such as a total or a mean below a spreadsheet's data."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from variate._support.arrays import Array, Indices
from variate.tables._columns import DataError

# The labels of such rows. The first kind needs no other evidence in a last row.
TOTALS = r"(.* )?(sub-?)?totals?|sum|mean|average|range|cv"
SPREADS = r"s\.?d\.?|sem?|std?\.? ?(dev\w*)?|standard dev\w*|var\w*"
SUMMARIES = f"{TOTALS}|{SPREADS}|avg|median|min|max|count|n|all"
EDGE_ROWS = 8  # Summaries are sought this far from either end. pandas' `describe` has eight rows.
MOST_COLUMNS = 8  # More would add time, and no certainty.
COINCIDENCE = 1e-6  # A match that is less likely than this by chance is taken to be a summary.
MOST_LABELLED = 100
MOST_DECIMALS = 12


class SummaryWatch:
    """Looks at the blocks of a table in turn. `labels` are cells beside the first block's rows."""

    def __init__(self, labels: Sequence[Sequence[str]]) -> None:
        self.labelled = sorted({row for cells in labels for row in _labelled_rows(cells)})
        self.totals: Array | None = None
        self.opening: Array | None = None
        self.rows = 0

    def check(self, values: Array) -> None:
        # NumPy runs down long columns ten times as fast if each is contiguous in memory.
        values = np.asfortranarray(values[:, :MOST_COLUMNS])
        labelled = [] if self.rows else [row for row in self.labelled if row < len(values)]
        with np.errstate(all="ignore"):
            self.totals = _moments(values) + (0 if self.totals is None else self.totals)
            row = _labelled_summary(values, self.totals, np.array(labelled, int))
            if row is None:
                row = _unlabelled_summary(values, self.totals)
        if row is not None:
            raise sums_up(self.rows + row)
        if self.opening is None:
            self.opening = values[: 2 * EDGE_ROWS].copy()
        self.last_size, self.rows = len(values), self.rows + len(values)

    def finish(self, last_labels: Sequence[str]) -> None:
        """Only now can a total at the top of a long table be told."""
        if self.opening is not None and self.totals is not None and self.rows > self.last_size:
            with np.errstate(all="ignore"):
                row = _unlabelled_summary(self.opening, self.totals)
            if row is not None:
                raise sums_up(row)
        if any(_is_word(label, TOTALS) for label in last_labels):
            raise sums_up(self.rows - 1)


def sums_up(row: int) -> DataError:
    remedy = "remove it, or add `trust_rows=True` if it is an observation"
    return DataError(f"this row sums up the others; {remedy}", row)


def _labelled_rows(labels: Sequence[str]) -> list[int]:
    """The rows whose label suggests a summary. One that recurs, as a rating does, is a category."""
    rare = {cell for cell, count in Counter(labels).items() if count == 1 or "tal" in cell}
    has_digit = re.compile(r"\d").search
    words = {cell for cell in rare if not has_digit(cell)}
    # Among codes or dates, a rare label without a digit may mean "total" in any language.
    found = set(words) if 5 * len(words) < len(rare) else set()
    candidates = words.union(cell for cell in rare if "tal" in cell.lower())
    found |= {cell for cell in candidates if _is_word(cell, SUMMARIES)}
    return [row for row, cell in enumerate(labels) if cell in found] if found else []


def _is_word(label: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, label.lower().strip(" :")))


def _moments(values: Array) -> Array:
    """The count, sum and sum of squares of each column."""
    counts, sums = np.full(values.shape[1], len(values)), values.sum(axis=0)
    if np.isnan(sums).any():
        known = ~np.isnan(values)
        values = np.where(known, values, 0)
        counts, sums = known.sum(axis=0), values.sum(axis=0)
    return np.array([counts, sums, np.einsum("ij,ij->j", values, values)])


def _labelled_summary(values: Array, totals: Array, labelled: Indices) -> int | None:
    """A row that is labelled as a summary need only match a statistic of the rest."""
    if not len(labelled):
        return None
    rest = (totals - _moments(values[labelled]))[:, None]
    # A published total is often that of the values before they were rounded.
    chances = _row_chances(_cell_chances(values[labelled], rest, slack=1e-3), values[labelled])
    if np.isfinite(chances).any():
        return int(labelled[chances.argmin()])
    if len(labelled) >= len(values) - 1:
        return None
    ordered = np.sort(np.delete(values, labelled, axis=0), axis=0)
    last = (~np.isnan(ordered)).sum(axis=0) - 1
    places = np.array([np.zeros_like(last), last // 2, (last + 1) // 2, last])
    least, lower, upper, most = np.take_along_axis(ordered, places, axis=0)
    for row in labelled[:MOST_LABELLED].tolist():
        subtotals = np.nancumsum(values[:row][::-1], axis=0)[1:]  # Of some rows just above.
        candidates = np.vstack([subtotals, least, most, (lower + upper) / 2])
        if np.isclose(candidates, values[row], 1e-9, 0).all(axis=1).any():
            return int(row)
    return None


def _unlabelled_summary(values: Array, totals: Array) -> int | None:
    """Other rows must match too well for chance.

    The candidates are the largest row as a total, the most central as a mean, and the runs of rows
    at either end. `totals` is the `_moments` of all rows.
    """
    count = len(values)
    largest = int(np.fmax(np.abs(values[:, 0]), 0).argmax())
    central = int(np.fmin(np.abs(values[:, -1] - totals[1, -1] / totals[0, -1]), np.inf).argmin())
    runs = [range(largest, largest + 1), range(central, central + 1)]
    for size in range(1, min(EDGE_ROWS, count // 2) + 1):
        runs += [range(count - size, count), range(size)]
    sizes = list(map(len, runs))
    rows, starts = np.array([row for run in runs for row in run]), np.cumsum([0, *sizes[:-1]])
    cells = values[rows]
    filled = np.where(np.isnan(cells), 0, cells)
    own = np.add.reduceat([~np.isnan(cells), filled, filled * filled], starts, axis=1)
    cell_chances = _cell_chances(cells, (totals[:, None] - own).repeat(sizes, axis=1), slack=1e-12)
    matching = np.flatnonzero(np.isfinite(_row_chances(cell_chances, cells)))
    for place in matching.tolist():
        # A whole number that other rows hold too, as in a table of 0 and 1, is no evidence. Nor is
        # a lone 0, which is the sd of a column that is otherwise constant.
        recurs = (values == cells[place]).sum(axis=0) > 1
        is_common = (recurs & (cells[place] % 1 == 0)) | (cells[place] == 0)
        cell_chances[place, is_common] = 1
    chances = _row_chances(cell_chances, cells)
    evidence = np.multiply.reduceat(np.fmin(chances, 1), starts)
    evidence[1] *= count  # Some row is bound to lie near the mean.
    if evidence.min() >= COINCIDENCE:
        return None
    run = int((evidence < COINCIDENCE).argmax())
    return runs[run][int(chances[starts[run] :][: sizes[run]].argmin())]


def _cell_chances(cells: Array, rest: Array, slack: float) -> Array:
    """Roughly how likely each cell is to match a statistic of the `rest` by chance.

    It is infinite where there is no match. `slack` is a relative error to allow, beside rounding.
    """
    count, total, squares = rest
    mean = total / count
    sd = np.sqrt(np.maximum(squares - total * mean, 0) / (count - 1))
    population_sd, standard_error = sd * np.sqrt(1 - 1 / count), sd / np.sqrt(count)
    statistics = np.array([total, mean, sd, population_sd, standard_error, sd**2, count])
    scaled = cells * 10.0 ** np.arange(MOST_DECIMALS)[:, None, None]
    decimals = (np.abs(scaled - np.rint(scaled)) > 1e-13 * np.abs(scaled)).sum(axis=0)
    rounding = 0.5 * 10.0**-decimals
    # A value in tiny units has more decimals than are counted, and is taken to have six digits.
    has_more = decimals == MOST_DECIMALS
    rounding = np.where(has_more, np.fmin(rounding, 1e-6 * np.abs(cells)), rounding)
    rounding += slack * np.abs(cells)
    matches = (np.abs(statistics - cells) <= rounding).any(axis=0) & (count > 1)
    # The density of a further value there, which is a t, times the width of the matches. It has a
    # floor for heavy tails.
    scores = np.where(cells == mean, 0, (cells - mean) / sd)
    density = np.fmax((1 + scores**2 / count) ** (-count / 2), 1e-5)
    return np.where(matches, np.fmin(6 * rounding / sd, 1) * density, np.inf)


def _row_chances(cell_chances: Array, cells: Array) -> Array:
    """A row matches if it has values, and all of them match."""
    given = ~np.isnan(cells)
    return np.where(given.any(axis=1), cell_chances.prod(axis=1, where=given), np.inf)
