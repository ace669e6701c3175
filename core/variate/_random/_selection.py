"""Exact order statistics of a stream that is too long to keep, after Floyd and Rivest (1975).

The order statistics of the stream's first part put a window around each rank that is wanted. One
pass then counts the values below each window, and keeps only those inside it. Their number grows
as the square root of the stream's length. The first part is treated in the same way.
"""

import copy
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from variate._kernels.streams.sifting import AT_HIGH, AT_LOW, BELOW_LOW, append_kept, sift_block
from variate._random.streams import Draws
from variate._support.arrays import Array, Indices
from variate._support.hermitian import as_doubles
from variate._support.running import RunningTally, pooled

KEPT_WHOLE = 2**14  # A stream of up to this many draws needs no windows.
PILOT_SHARE = 16  # The first part is this many times shorter than the stream.
# A window reaches this many standard errors to each side. If it misses its rank, as the first does
# about once in two million times, the pass is repeated with the next.
MARGINS = (5.0, 50.0, math.inf)


class Selected(NamedTuple):
    values: Array  # With the shape (columns, *ranks.shape).
    tally: RunningTally


class StreamEntries(NamedTuple):
    """Some entries of a stream's draws, at these `places` of their flat view in doubles."""

    draws: Draws
    places: Indices
    threads: int | None
    advance: Callable[[float], None] = lambda _: None

    def select(self, ranks: Indices) -> Selected:
        """The values at these ranks, counted from 0. Each row holds ranks that are neighbours."""
        for margin in MARGINS:
            selected, all_found = self._select_within(self._windows(ranks, margin), ranks)
            if all_found:
                break
        return selected

    def _windows(self, ranks: Indices, margin: float) -> Array:
        """The ends of each column's windows, with the shape (columns, 2, windows)."""
        count = self.draws.count
        if count <= KEPT_WHOLE or margin == math.inf:
            return np.tile([[-np.inf], [np.inf]], (len(self.places), 1, 1))
        pilot = copy.copy(self.draws)
        pilot.count = count // PILOT_SHARE
        reach = margin * (rank_errors(ranks[:, 0] / count, pilot.count) + 1)
        lows, highs = (end * (pilot.count / count) for end in (ranks.min(1), ranks.max(1)))
        wanted = np.column_stack([np.floor(lows - reach), np.ceil(highs + reach)]).astype(np.int64)
        first_part = StreamEntries(pilot, self.places, self.threads)
        ends = first_part.select(wanted.clip(0, pilot.count - 1)).values
        ends[:, wanted < 0], ends[:, wanted >= pilot.count] = -np.inf, np.inf
        return np.ascontiguousarray(ends.mT)

    def _select_within(self, ends: Array, ranks: Indices) -> tuple[Selected, bool]:
        """And whether every rank lay in its window."""
        held, counts, tally = self._sift(ends)
        starts, stops = np.empty((2, *ends[:, AT_LOW].shape), np.int64)
        for column, values in enumerate(held):
            starts[column] = values.searchsorted(ends[column, AT_LOW], "right")
            stops[column] = values.searchsorted(ends[column, AT_HIGH], "left")

        # From here, the axes are the column, the window and the rank within its row.
        below, at_low, at_high = (counts[:, at, :, None] for at in (BELOW_LOW, AT_LOW, AT_HIGH))
        inside = np.maximum(stops - starts, 0)[..., None]
        offsets = (ranks - below - at_low).astype(np.int64)
        positions = (starts[..., None] + offsets).clip(0, held.shape[1] - 1)
        values = held[np.arange(len(held))[:, None, None], positions]
        values = np.where(offsets < 0, ends[:, AT_LOW, :, None], values)
        values = np.where(offsets >= inside, ends[:, AT_HIGH, :, None], values)
        found = (offsets >= -at_low) & (offsets < inside + at_high)
        return Selected(values, tally), bool(found.all())

    def _sift(self, ends: Array) -> tuple[Array, Array, RunningTally]:
        """The values inside the windows, in order and padded with inf; their counts; the tally."""
        columns = len(self.places)
        counts, filled = np.zeros((columns, 3, ends.shape[2])), np.zeros(columns, np.int64)
        held = np.full((columns, 1), np.inf)

        def sift(block: Array) -> tuple[RunningTally, Array, Array, Indices]:
            table = as_doubles(block.reshape(len(block), -1))
            moments, own_counts = np.empty((2, columns)), np.zeros_like(counts)
            kept, sizes = np.empty((columns, len(block))), np.empty_like(filled)
            sift_block(table, self.places, ends, moments, own_counts, kept, sizes)
            return RunningTally(len(block), *moments), own_counts, kept, sizes

        def tallies() -> Iterator[RunningTally]:
            nonlocal held, counts
            for tally, own_counts, kept, sizes in self.draws.map(sift, self.threads):
                if (needed := (filled + sizes).max()) > held.shape[1]:
                    wider = np.full((columns, min(2 * needed, self.draws.count)), np.inf)
                    wider[:, : held.shape[1]] = held
                    held = wider
                append_kept(kept, sizes, held, filled)
                counts += own_counts
                self.advance(tally.size)
                yield tally

        tally = pooled(tallies())
        held = held[:, : max(filled.max(), 1)]
        held.sort(axis=1)
        return held, counts, tally


def values_held(count: int, levels: Array) -> float:
    """About how many values of one column are held at once, for quantiles at these levels."""
    widths = 2 * MARGINS[0] * PILOT_SHARE * (rank_errors(levels, count // PILOT_SHARE) + 1)
    return min(count, max(KEPT_WHOLE, float(widths.sum())))


def rank_errors(levels: Array, count: int) -> Array:
    """The standard deviation of how many draws fall below a law's quantile."""
    return np.asarray(np.sqrt(count * levels * (1 - levels)))
