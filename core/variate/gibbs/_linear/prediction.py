"""New rows to predict, and their draws beside a model's own."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate.gibbs._running import block_sweeps
from variate.gibbs.models.base import Quantity
from variate.tables import SIZE_RANGE, DataError, ModelColumns, axis_labels, code_new_rows


class NewRowsError(DataError):
    """The fault is in the rows to predict, not in those that the model is fitted to."""


def new_rows(table: Any, x: ModelColumns, intercept: bool) -> Array:
    """The rows of X that `table` stands for."""
    try:
        rows = code_new_rows(table, x.coding)
    except DataError as fault:
        raise NewRowsError(fault.reason, fault.index) from None
    if len(rows) == 0:
        raise NewRowsError("there are no rows to predict")
    if (is_huge := np.abs(rows) > SIZE_RANGE[1]).any():
        row, column = np.argwhere(is_huge)[0].tolist()
        raise NewRowsError(f"{x.labels[column]} is past the limit of {SIZE_RANGE[1]:g}", row)
    return np.hstack([np.ones((len(rows), int(intercept))), rows])


def prediction_quantity(rows: int, responses: tuple[str, ...]) -> Quantity:
    return Quantity("y", {"row": axis_labels(None, rows), "response": responses})


def short_blocks(sweeps: int, values_per_sweep: int) -> Iterator[slice]:
    """Parts of a block, in each of which the predictions take little memory."""
    step = block_sweeps(values_per_sweep)
    return (slice(first, first + step) for first in range(0, sweeps, step))
