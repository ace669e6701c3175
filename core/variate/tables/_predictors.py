"""Whether each predictor is a number or a factor."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import listed
from variate.tables._choices import (
    find_column,
    matching_columns,
    names_in,
    required_columns,
    to_paste,
)
from variate.tables._codes import MissingCodes, split_codes
from variate.tables._columns import DataError
from variate.tables._factors import Factor
from variate.tables._frames import as_table
from variate.tables._groups import crossed
from variate.tables._selection import Selection
from variate.tables._source import Kind, RowBatch

FEWEST_CODES, MOST_CODES = 3, 8  # Two codes give the same fit either way, and more are a scale.


class Predictors(dict[str, Array | Factor]):
    """The variables of a model's terms by name, each settled as numbers or as a factor."""


def expand_terms(terms: Any, names: Sequence[str]) -> list[str]:
    """Write out each product of a model's terms.

    Parameters
    ----------
    terms : sequence of str, or names between commas
        Such as "a", "a:b" and "a*b". The last stands for a, b and a:b.
    names : sequence of str
        The table's columns. One whose own name holds a colon or a star is one variable.

    Returns
    -------
    list of str
        The terms. One that a product repeats is given once.

    Examples
    --------
    >>> expand_terms(["dose*sex", "age"], ["age", "dose", "sex"])
    ['dose', 'sex', 'dose:sex', 'age']
    """
    expanded: list[str] = []
    from_products: set[frozenset[str]] = set()
    for term in map(str, names_in(terms, names)):
        is_product = "*" in term and find_column(names, term) is None
        parts = [part.strip() for part in term.split("*")] if is_product else [term]
        for size in range(1, len(parts) + 1):
            for chosen in map(":".join, combinations(parts, size)):
                key = frozenset(chosen.split(":"))
                is_known = any(key == frozenset(other.split(":")) for other in expanded)
                if not (is_known and (is_product or key in from_products)):
                    expanded.append(chosen)
                if is_product:
                    from_products.add(key)
    return expanded


def variables_of(term: str, names: Sequence[str]) -> list[int]:
    """The columns of a term. A column whose own name holds a colon is one variable."""
    if (whole := find_column(names, term)) is not None:
        return [whole]
    columns = []
    for part in term.split(":"):
        if (column := find_column(names, part.strip())) is None:
            needed = "" if part == term else f" for the term {term}"
            raise DataError(f"there is no column {part}{needed}; the columns are {listed(names)}")
        columns.append(column)
    return columns


class PredictorColumns:
    """The columns that some terms need: the `slopes` to read as numbers, and the `factors`."""

    def __init__(self, selection: Selection, terms: Any) -> None:
        self.selection, names = selection, selection.names
        needed = (c for term in expand_terms(terms, names) for c in variables_of(term, names))
        self.columns = list(dict.fromkeys(needed))
        self.factors = list(filter(self._is_factor, self.columns))
        self.slopes = [column for column in self.columns if column not in self.factors]

    def read(self, batch: RowBatch) -> Predictors:
        """The slopes are the batch's last values."""
        selection = self.selection
        first = batch.values.shape[1] - len(self.slopes)
        numbers = dict(zip(self.slopes, batch.values.T[first:], strict=True))
        self._refuse_codes(numbers)
        factors = {column: selection.factor(column, batch.cells[column]) for column in self.factors}
        read = {**numbers, **factors}
        return Predictors((selection.names[column], read[column]) for column in self.columns)

    def _is_factor(self, column: int) -> bool:
        selection, table = self.selection, self.selection.table
        if column in selection.numeric or column in selection.factors:
            return column in selection.factors
        if table.kinds[column] is not Kind.NUMBERS:
            return table.kinds[column] is Kind.TEXT
        return table.is_quoted(column) and all(map(str.isdecimal, table.sample(column)))

    def _refuse_codes(self, numbers: dict[int, Array]) -> None:
        selection = self.selection
        if selection.table.is_plain:
            return
        coded = {
            selection.names[column]: codes
            for column, values in numbers.items()
            if column not in selection.numeric and (codes := _consecutive_codes(values))
        }
        if coded:
            found = [f"{name} holds only {c[0]} to {c[-1]}" for name, c in coded.items()]
            raise DataError(
                f"{listed(found)}, which may be codes of categories. Add "
                f"{to_paste('factors', coded)} for an effect of each code, or "
                f"{to_paste('numeric', coded)} for a slope"
            )


def _consecutive_codes(values: Array) -> range | None:
    """The codes, if the values are a few whole numbers from 0 or 1 that recur."""
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    if least not in (0, 1) or not FEWEST_CODES <= most - least + 1 <= MOST_CODES:
        return None
    codes = range(int(least), int(most) + 1)
    known = values[~np.isnan(values)]
    return codes if len(known) >= 2 * len(codes) and set(known.tolist()) == set(codes) else None


def rows_like(
    data: Any, predictors: Mapping[str, Any], by: str | None = None, na: Any = None
) -> tuple[dict[str, Any], Any]:
    """Read new rows of a model's predictors, each as the kind of variable that it was.

    Parameters
    ----------
    data : data frame or mapping of columns
        The new rows. Other columns are ignored.
    predictors : mapping
        The model's own, as `observations` gave them.
    by : str, optional
        The column of the groups, which the new rows need not have.
    na : codes, optional
        See `Choices`. A code of a column that the new rows lack is ignored.

    Returns
    -------
    predictors : dict
        Each as an array or a `Factor`.
    groups : ndarray or None
        With `by`, the name of each row's group, or None where it has none.

    Examples
    --------
    >>> from variate.tables import observations
    >>> fitted = observations({"y": [1.5, 2.5], "diet": ["1", "2"]}, predictors=["diet"])
    >>> rows_like({"diet": [2]}, fitted.predictors)[0]["diet"].levels
    ('2',)
    """
    table = as_table(data, None, "the new rows")
    columns = dict(zip(predictors, required_columns(table.names, list(predictors)), strict=True))
    keys = [find_column(table.names, name) for name in names_in(by, table.names)]
    groups = [key for key in keys if key is not None] if None not in keys else []
    factors = [columns[name] for name, own in predictors.items() if isinstance(own, Factor)]
    slopes = [column for column in columns.values() if column not in factors]
    known = [(n, code) for n, code in split_codes(na) if not n or matching_columns(table.names, n)]
    codes = MissingCodes([f"{name or ''}={code}" for name, code in known], table.names)
    (batch,) = table.batches(slopes, [*dict.fromkeys(factors + groups)], codes.words, math.inf)
    read = dict(zip(slopes, codes.blanked(batch.values, slopes).T, strict=True))
    levels = {c: codes.blanked_levels(table.factor(cells), c) for c, cells in batch.cells.items()}
    variables = {name: (levels | read)[column] for name, column in columns.items()}
    if not groups:
        return variables, None if by is None else np.full(len(batch.values), None)
    factor = crossed([levels[column] for column in groups])
    return variables, np.array([*factor.levels, None], object)[factor.codes]
