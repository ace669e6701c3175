"""The limits of boxes, from literals, vectors or tables with a row for each box."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import align, are_automatic
from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.commands.data_sets import PointBlocks, PointOptions
from variate_cli.commands.multivariate.matrix_stream import blocks_for
from variate_cli.input.cells import count_numbers
from variate_cli.input.frame import Frame, peeked
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.dataset import table_frames
from variate_cli.input.shapes.matrix import as_vector
from variate_cli.input.table import numbered


def read_boxes(
    law: Any, upper: str, lower: str | None, reading: ReadOptions, choice: PointOptions
) -> tuple[str, Iterator[tuple[Array, Array]]]:
    """A name for them, and blocks of lower and upper limits. One row may stand for every box."""
    highs = _read_limits(upper, law.dim, reading, choice)
    if lower is None:
        unbounded = np.full((1, law.dim), -np.inf)
        return highs.name, _paired(unbounded, highs.name, blocks_for(law, highs))
    lows = _read_limits(lower, law.dim, reading, choice)
    all_lows = np.vstack(list(blocks_for(law, lows)))
    if not law.labels and not are_automatic(highs.labels):
        order = align(lows.labels, lows.name, highs.labels, highs.name)
        all_lows = all_lows[:, order] if order else all_lows
    return highs.name, _paired(all_lows, highs.name, blocks_for(law, highs))


def _read_limits(source: str, dim: int, reading: ReadOptions, choice: PointOptions) -> PointBlocks:
    """A lone column is one box, written downwards. A lone number is the limit of every variable."""
    first, frames = peeked(table_frames(source, reading, may_be_vector=True))
    if dim == 1 or not _is_one_column(first):
        return choice.read(frames, reading, dim, any_value=True)
    name, vector = first.heading.name, as_vector(frames, allow_infinite=True)
    limits, labels = vector.values, vector.axes[0]
    if len(limits) == 1 and not labels:
        limits = np.repeat(limits, dim)
    if len(limits) != dim:
        raise InputError(
            f"{name} has {counted(len(limits), 'limit')} in one column, but the law has "
            f"{dim:,} variables; give a column for each variable, and a row for each box"
        )
    return PointBlocks(name, tuple(labels or numbered(dim)), iter([limits[None]]))


def _is_one_column(frame: Frame) -> bool:
    if frame.array is not None:
        return frame.array.size == len(frame.array)
    return all(count_numbers(row.cells) + len(row.tail) <= 1 for row in frame.head)


def _paired(lows: Array, name: str, highs: Iterator[Array]) -> Iterator[tuple[Array, Array]]:
    if len(lows) == 1:
        yield from ((lows, block) for block in highs)
        return
    upper = np.vstack(list(highs))
    if len(upper) not in (1, len(lows)):
        raise InputError(
            f"{name} has {len(upper):,} rows of upper limits, and --lower has {len(lows):,}; "
            "give both a row for each box, or one of them a single row"
        )
    yield lows, np.broadcast_to(upper, lows.shape)
