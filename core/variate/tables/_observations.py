"""A table of observations: its measurements as one array, and its factors beside them."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, Unpack

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.memory import let_malloc_reuse_memory
from variate.errors import InputError
from variate.tables._choices import Choices
from variate.tables._columns import at_rows, refuse_shuffled_rows
from variate.tables._factors import Factor, as_factor
from variate.tables._frames import as_table
from variate.tables._groups import Grouping, crossed
from variate.tables._history import returns_of
from variate.tables._levels import refuse_levels
from variate.tables._predictors import PredictorColumns, Predictors
from variate.tables._repeats import possible_keys, refuse_repeated_key
from variate.tables._selection import GIVE_ROWS, Selection
from variate.tables._series import is_long_form, read_series

GIVE_TOTAL = "if it is a covariance or correlation matrix, give the number of rows as `total`"


@dataclass(frozen=True, eq=False)
class Observations:
    """The measurements of a table. It passes, with its labels, wherever data do.

    Attributes
    ----------
    values : ndarray
        A row for each observation, with NaN for a missing value.
    labels : tuple of str
        The columns that were used. Those of an array are numbered from 1.
    notes : tuple of str
        What was left out or changed.
    groups : Factor or None
        Each row's group.
    predictors : dict
        The variables of the terms, by name, each as an array or a `Factor`.
    rows : ndarray or None
        Where each row stands in the table, if rows were moved or left out.
    """

    values: Array
    labels: tuple[str, ...]
    notes: tuple[str, ...] = ()
    groups: Factor | None = None
    predictors: Predictors = field(default_factory=Predictors)
    rows: Indices | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        """The labels, under the name that a data frame gives them."""
        return self.labels

    def located(self) -> AbstractContextManager[None]:
        """Within it, a `DataError` about a row of `values` is raised for that of the table."""
        return at_rows(self.rows)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype, copy=copy)


class ObservationBlocks(NamedTuple):
    """The measurements of a table that need not fit in memory.

    Attributes
    ----------
    blocks : iterator of ndarray
        The rows. A fault in a later block is raised when that is reached.
    labels : tuple of str
        The columns that are used.
    notes : list of str
        What was left out or changed. It is complete once the blocks have been read.
    """

    blocks: Iterator[Array]
    labels: tuple[str, ...]
    notes: list[str]


def observations(
    data: Any,
    *,
    by: Any = None,
    predictors: str | Sequence[str] = (),
    labels: Sequence[str] | None = None,
    independent: bool = False,
    takes_total: bool = False,
    **choices: Unpack[Choices],
) -> Observations:
    """Choose a table's measurements, and stop at anything that may not be one.

    Parameters
    ----------
    data : data frame, mapping of columns or array_like
        Every column of an array is used. Of the others, text, dates and identifiers are left out.
        An `Observations` has been checked already, and only `by` applies to it.
    by : names or array_like, optional
        The columns whose values, taken together, name each row's group; or those names themselves.
    predictors : sequence of str, optional
        A model's terms, such as "dose" or "dose*sex".
    labels : sequence of str, optional
        The columns' names, in place of the table's own.
    independent : bool
        Stop if some rows are of the same subject.
    takes_total : bool
        Whether the caller has a keyword `total`, to advise if the table is a covariance matrix.
    **choices
        See `Choices`.

    Returns
    -------
    Observations

    Examples
    --------
    >>> table = {"id": [7, 8, 9], "arm": ["a", "b", "a"], "gain": [0.4, -9, 1.1]}
    >>> data = observations(table, by="arm", na=-9)
    >>> data.labels, data.groups.levels
    (('gain',), ('a', 'b'))
    >>> data.notes
    ('left out id (identifier); used gain', 'the code -9 blanked 1 value in gain')
    """
    if isinstance(data, Observations):
        return data if by is None else _regrouped(data, by)
    let_malloc_reuse_memory()  # Reading and then analysing a table takes several copies of it.
    if hasattr(by, "iloc"):
        refuse_shuffled_rows(**{"`data`": data, "`by`": by})
    if_matrix = GIVE_TOTAL if takes_total else GIVE_ROWS
    selection = Selection(as_table(data, labels), choices, bool(choices.get("prices")), if_matrix)
    if choices.get("prices") and predictors:
        raise InputError("`prices` cannot go with predictors; turn the prices into returns first")
    if choices.get("prices") or (by is None and not predictors and is_long_form(selection)):
        return _dated(selection, by)
    selection.require_names()
    grouping, terms = Grouping(selection, by), PredictorColumns(selection, predictors)
    taken = [*grouping.columns, *terms.columns]
    candidates = selection.candidates(taken)
    keys = []
    if independent and not choices.get("trust_rows"):
        keys = possible_keys(selection, {*taken, *selection.named})
    textual = [*grouping.columns, *terms.factors, *keys]
    (batch,) = selection.blocks(candidates, terms.slopes, list(dict.fromkeys(textual)))
    groups, variables = grouping.factor(batch), terms.read(batch)
    values = np.ascontiguousarray(batch.values[:, : len(selection.used)])
    design = [part for part in (groups, *variables.values()) if isinstance(part, Factor)]
    for key in keys:
        if key not in selection.used:
            subjects = selection.table.factor(batch.cells[key])
            refuse_repeated_key(selection.names[key], subjects, crossed(design) if design else None)
    if choices.get("prices") is None and not predictors:
        refuse_levels(values, selection.labels, groups, selection.has_times)
    selection.note_columns(taken)
    selection.note_codes()
    return Observations(values, selection.labels, tuple(selection.notes), groups, variables)


def observation_blocks(
    data: Any,
    *,
    labels: Sequence[str] | None = None,
    as_drawn: bool = False,
    width: int | None = None,
    **choices: Unpack[Choices],
) -> ObservationBlocks:
    """As `observations`, a block of rows at a time. The first block settles the columns.

    Parameters
    ----------
    data : data frame, mapping of columns or array_like
        As for `observations`.
    labels : sequence of str, optional
        The columns' names, in place of the table's own.
    as_drawn : bool
        The rows are a sampler's draws, which the caller will judge. Only the columns are chosen
        here, and every row and value passes, even an infinite one.
    width : int, optional
        How many columns the caller needs. If just so many hold numbers, only a name can raise a
        doubt about one.
    **choices
        See `Choices`. Prices, and a table in long form, come as one block.

    Returns
    -------
    ObservationBlocks

    Examples
    --------
    >>> [block.shape for block in observation_blocks([[1, 2], [2, 1], [3, 6]]).blocks]
    [(3, 2)]
    """
    if as_drawn:
        choices |= {"prices": False, "trust_rows": True}
    selection = Selection(as_table(data, labels), choices, bool(choices.get("prices")))
    if choices.get("prices") or (not as_drawn and is_long_form(selection)):
        whole = _dated(selection, None)
        return ObservationBlocks(iter([whole.values]), whole.labels, selection.notes)
    selection.require_names()
    candidates = selection.candidates(())
    if len(candidates) == width:
        selection.trust_values(candidates)
    batches = selection.blocks(candidates, size=selection.table.block_cells, any_value=as_drawn)
    first = next(batches).values
    if choices.get("prices") is None:
        refuse_levels(first, selection.labels, None, selection.has_times)
    selection.note_columns()

    def later_blocks() -> Iterator[Array]:
        yield from (batch.values for batch in batches)
        selection.note_codes()

    return ObservationBlocks(chain([first], later_blocks()), selection.labels, selection.notes)


def read_predictors(
    data: Any, terms: Any, labels: Sequence[str] | None, choices: Choices
) -> Predictors:
    """The variables of the terms, by default every column, from a table of predictors alone."""
    selection = Selection(as_table(data, labels, "x"), choices | {"trust_rows": True})
    if terms is None:
        unwanted = {*selection.table.index, *selection.excluded}
        terms = [name for column, name in enumerate(selection.names) if column not in unwanted]
    wanted = PredictorColumns(selection, terms)
    if not wanted.columns:
        raise InputError("`terms` is empty; name at least one predictor")
    (batch,) = selection.blocks((), wanted.slopes, wanted.factors)
    return wanted.read(batch)


def _dated(selection: Selection, by: Any) -> Observations:
    """Returns from prices, or the wide form of a long table."""
    prices = selection.choices.get("prices")
    series = read_series(selection, by, needs_order=bool(prices))
    if prices:
        series = returns_of(selection, series)[1]
    elif prices is None:
        refuse_levels(series.values, series.labels, None, is_dated=True)
    notes = tuple(selection.notes)
    return Observations(series.values, series.labels, notes, series.groups, rows=series.rows)


def _regrouped(data: Observations, by: Any) -> Observations:
    groups = as_factor(by, "`by`")
    if len(groups.codes) != len(data.values):
        raise InputError(f"`by` has {len(groups.codes):,} values for {len(data.values):,} rows")
    return Observations(data.values, data.labels, data.notes, groups, data.predictors, data.rows)
