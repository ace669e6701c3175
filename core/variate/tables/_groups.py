"""The groups of a table's rows: by some of its columns, or by values given beside it."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from variate.errors import InputError
from variate.tables._choices import matching_columns
from variate.tables._factors import Factor, as_factor
from variate.tables._selection import Selection
from variate.tables._source import RowBatch


class Grouping:
    """`by` is None, names of columns, or a value for each row."""

    def __init__(self, selection: Selection, by: Any) -> None:
        self.selection = selection
        is_names = isinstance(by, str | Integral) or _is_list_of_names(by, selection)
        self.columns = selection.required(by) if is_names else []
        self.given = None if by is None or is_names else as_factor(by, "`by`")

    def factor(self, batch: RowBatch) -> Factor | None:
        if self.given and len(self.given.codes) != len(batch.values):
            found = f"{len(self.given.codes):,} values for {len(batch.values):,} rows"
            raise InputError(f"`by` has {found}")
        parts = [self.selection.factor(column, batch.cells[column]) for column in self.columns]
        return crossed(parts) if parts else self.given


def crossed(factors: Sequence[Factor]) -> Factor:
    """A level for each combination that occurs, named like F:old."""
    combined, *others = factors
    for factor in others:
        known = (combined.codes >= 0) & (factor.codes >= 0)
        width = len(factor.levels)
        cells = combined.codes[known] * width + factor.codes[known]
        found, places = np.unique(cells, return_inverse=True)
        codes = np.full(len(known), -1)
        codes[known] = places
        pairs = (divmod(cell, width) for cell in found.tolist())
        levels = tuple(f"{combined.levels[i]}:{factor.levels[j]}" for i, j in pairs)
        combined = Factor(levels, codes)
    return combined


def _is_list_of_names(by: Any, selection: Selection) -> bool:
    """Values for the rows would repeat, or else no group would have two."""
    if type(by) not in (list, tuple) or not 0 < len(by) <= len(selection.names):
        return False
    if not all(isinstance(name, str) for name in by) or len(set(by)) < len(by):
        return False
    return len(by) == 1 or any(matching_columns(selection.names, name) for name in by)
