"""Draws of a matrix or vector law for a terminal: a few in full, many as a summary."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from variate._random.streams import Draws
from variate._support.arrays import Array, Indices
from variate._support.parallel import ordered_map
from variate.multivariate._sampling import Emit
from variate.multivariate.base import MultivariateLaw
from variate_cli.output.console import progress
from variate_cli.output.results import Section, Table, matrix_table

if TYPE_CHECKING:
    from variate._support.running import RunningTally

COLUMN_NAMES = {"matrix": "W", "cholesky": "L", "correlation": "Cor", "eigenvalues": "eigenvalue"}
FEW_DRAWS = 10
WIDEST_SUMMARY = 30  # For more variables than this, a summary keeps to one entry of each row.
LEVELS = (0.01, 0.025, 0.05, 0.5, 0.95, 0.975, 0.99)
MOST_SORTED = 10_000_000  # Values that are kept for the quantiles, which bounds the memory.

Index = tuple[int, ...]


class Emitted(NamedTuple):
    """A law's stream of draws, or of one feature of each."""

    law: MultivariateLaw
    emit: Emit | None  # None for vectors.
    draws: Draws
    threads: int | None

    @property
    def name(self) -> str:
        """What the columns' names start with. Vectors have no prefix, only their labels."""
        return COLUMN_NAMES.get(self.emit, self.emit) if self.emit else ""

    @property
    def labels(self) -> Sequence[str] | None:
        if self.emit is None:
            return self.law.labels or [f"V{index + 1}" for index in range(self.law.dim)]
        return self.law.labels if len(self.draws.shape) == 2 else None

    @property
    def has_unit_diagonal(self) -> bool:
        correlations = self.emit == "matrix" and self.law.of_correlations
        return (correlations or self.emit == "correlation") and self.law.dim > 1

    def title(self, count: int) -> str:
        numbers = [f"{k} = {v:.15g}" for k, v in self.law.settings.items() if isinstance(v, float)]
        return f"{count:,} draws: " + ", ".join([self.law.title, f"p = {self.law.dim}", *numbers])

    def entry_name(self, index: Index, longest: int | None = None) -> str:
        axis = self.labels
        place = ",".join(axis[k][:longest] if axis else str(k + 1) for k in index)
        return f"{self.name}[{place}]" if self.name and index else self.name or place

    def entries(self) -> list[Index]:
        """The entries to show. For a matrix, the lower triangle without a diagonal of ones."""
        if len(self.draws.shape) < 2:
            return list(np.ndindex(self.draws.shape))
        below, dim = int(self.has_unit_diagonal), self.law.dim
        if dim > WIDEST_SUMMARY:
            return [(row, row - below) for row in range(below, dim)]
        return [(row, column) for row in range(dim) for column in range(row + 1 - below)]


def view(emitted: Emitted) -> Iterator[Section]:
    draws = emitted.draws
    if draws.count > FEW_DRAWS:
        yield from _summary(emitted)
        return
    numbered = enumerate(draws.collect(emitted.threads), draws.start + 1)
    if len(draws.shape) == 2:
        for number, matrix in numbered:
            yield matrix_table(f"Draw {number}", matrix, emitted.labels)
    else:
        rows = [[str(number), *np.ravel(draw).tolist()] for number, draw in numbered]
        yield Table(["draw", *map(emitted.entry_name, emitted.entries())], rows)


def _summary(emitted: Emitted) -> Iterator[Section]:
    law, draws, entries = emitted.law, emitted.draws, emitted.entries()
    places = np.array([np.ravel_multi_index(at, draws.shape) if at else 0 for at in entries])
    names = list(map(emitted.entry_name, entries))
    found, kept = _tally_and_keep(emitted, places)
    theory = law.expected(emitted.emit)
    figures = {
        "mean": found.mean,
        "expected mean": None if theory.mean is None else np.ravel(theory.mean)[places],
        "sd": found.deviation,
        "expected sd": None if theory.deviation is None else np.ravel(theory.deviation)[places],
    }
    known = {title: values.tolist() for title, values in figures.items() if values is not None}
    rows = list(zip(names, *known.values(), strict=True))
    yield Table(["", *known], rows, emitted.title(draws.count))
    if law.moments_exist and emitted.emit in ("matrix", "trace", None) and law.var() is None:
        yield law.moments_exist

    # Each quantile is one of the draws, so a -inf or a huge value needs no arithmetic.
    list(ordered_map(np.ndarray.sort, list(kept), emitted.threads))  # Faster than np.quantile.
    quantiles = kept[:, [math.ceil(level * kept.shape[1]) - 1 for level in LEVELS]].T
    some = f" of the first {kept.shape[1]:,} draws" if kept.shape[1] < draws.count else ""
    rows = list(zip(names, *quantiles.tolist(), strict=True))
    yield Table(["", *(f"{100 * level:g}%" for level in LEVELS)], rows, f"Quantiles{some}", 4)
    if len(draws.shape) == 2 and law.dim > WIDEST_SUMMARY:
        shown = "correlations of neighbours are" if emitted.has_unit_diagonal else "diagonal is"
        yield f"Only the {shown} shown."
    yield "For the draws themselves, add --format csv or -o FILE."


def _tally_and_keep(emitted: Emitted, places: Indices) -> tuple["RunningTally", Array]:
    """The tally of these entries of every draw, and their first values, a row for each entry."""
    from variate._support.running import pooled, tally

    kept = np.empty((len(places), min(emitted.draws.count, MOST_SORTED // len(places))))

    def work(block: Array) -> tuple["RunningTally", Array]:
        chosen = block.reshape(len(block), -1).T[places]
        return tally(chosen.T), chosen

    def tallies() -> Iterator["RunningTally"]:
        seen = 0
        with progress("draws", emitted.draws.count) as advance:
            for part, chosen in emitted.draws.map(work, emitted.threads):
                room = kept[:, seen : seen + part.size]
                room[...] = chosen[:, : room.shape[1]]
                seen += part.size
                advance(part.size)
                yield part

    return pooled(tallies()), kept
