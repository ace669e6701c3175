"""A repeated-measures table, long or wide, as one row for each subject."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.labels import folded
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.inference._hypotheses.samples import by_name, complete_rows
from variate.tables import (
    MOST_COLUMNS,
    Choices,
    DataError,
    Factor,
    Kind,
    Observations,
    OpenTable,
    RepeatedRows,
    as_table,
    crossed,
    expand_terms,
    observations,
    present,
    to_paste,
)

WIDE_FACTOR = "within"  # The name of the factor whose levels are a wide table's columns.
OTHER_DESIGNS = (
    "For times that differ between subjects use variate gibbs hierarchical (gibbs.hierarchical in "
    "Python). Nested factors, and crossed random groups such as subjects and items, are outside "
    "this program; lme4 fits them"
)


class Subjects(NamedTuple):
    """The subjects who have every value. The last factor's levels change fastest along a row."""

    values: Array
    within: dict[str, tuple[str, ...]]  # The levels of each factor.
    between: dict[str, Factor]
    left_out: int
    columns: tuple[str, ...]
    notes: tuple[str, ...]
    caveats: tuple[str, ...] = ()

    @property
    def conditions(self) -> list[str]:
        return list(map(":".join, product(*self.within.values())))


def wide_subjects(data: Any, between: Any, choices: Choices) -> Subjects:
    source = as_table(data)
    names = _column_names(source, between)
    settings = _as_factors(source, names, choices)
    try:
        table = observations(source, predictors=names, independent=True, **settings)
    except RepeatedRows as repeats:
        raise DataError(
            f"the same {repeats.key} has several rows, so this is a long table; give `y`, `within` "
            f"and {to_paste('subject', [repeats.key])}, or `trust_rows=True` if each row is a "
            "subject"
        ) from None
    if len(table.labels) < 2:
        raise DataError(
            f"there is only the column {table.labels[0]} to compare. A wide table has a column for "
            "each condition; for a long one, give `y`, `subject` and `within`"
        )
    if WIDE_FACTOR in names:
        raise DataError(f"the columns' factor is named {WIDE_FACTOR}; rename that between factor")
    return _complete(table.values, {WIDE_FACTOR: table.labels}, _factors(table, names), table)


def long_subjects(
    data: Any, y: Any, roles: Sequence[Any], average: bool, choices: Choices
) -> Subjects:
    """`roles` has the columns of the subject, of the factors within, and of those between."""
    source = as_table(data)
    y, subject, within, between = (_column_names(source, names) for names in (y, *roles))
    if len(y) != 1 or choices.get("columns") is not None:
        raise InputError("a long table has one column of measurements; name only that, as `y`")
    # A group may be part of what tells the subjects apart. No other column has two jobs.
    jobs = Counter([*y, *within, *{*subject, *between}])
    if twice := [name for name, count in jobs.items() if count > 1]:
        raise InputError(
            f"{listed(twice)} can be only one of `y`, `subject`, `within` and `between`"
        )
    names = list(dict.fromkeys([*subject, *within, *between]))
    settings = _as_factors(source, names, choices) | {"columns": y}
    table = observations(source, predictors=names, **settings)
    factors = _factors(table, names)
    known = np.logical_and.reduce([present(factors[name]) for name in subject + within])
    factors = {name: _of_rows(factor, known) for name, factor in factors.items()}
    who = crossed([factors[name] for name in subject])
    levels = {name: factors[name].levels for name in within}
    groups = {name: _of_subjects(factors[name], name, who, subject) for name in between}
    values = _spread(table.values[known, 0], who, {name: factors[name] for name in within}, average)
    subjects = _complete(values, levels, groups, table)
    if unplaced := int((~known & present(table.values[:, 0])).sum()):
        lacking = " or ".join(subject + within)
        caveat = f"left out {counted(unplaced, 'measurement')} with no {lacking}"
        return subjects._replace(caveats=(caveat,))
    return subjects


def _column_names(table: OpenTable, given: Any) -> list[str]:
    """As the table spells them. All factors are crossed anyway, so a*b means a and b."""
    if given is None:
        return []
    spellings = {folded(name): name for name in table.names}
    names = expand_terms(by_name(given, table), table.names)
    crossings = {name for name in names if set(name.split(":")) <= set(names) - {name}}
    return [
        name if name in table.names else spellings.get(folded(name), name)
        for name in names
        if name not in crossings
    ]


def _as_factors(table: OpenTable, names: list[str], choices: Choices) -> Choices:
    """The design's own columns are factors, even if they are coded as numbers.

    Text is one already, and naming it would turn off the check for a misspelt level.
    """
    kinds = dict(zip(table.names, table.kinds, strict=True))
    coded = [name for name in names if kinds.get(name) is not Kind.TEXT]
    factors = dict.fromkeys(coded + _column_names(table, choices.get("factors")))
    return choices | {"factors": list(factors)}


def _factors(table: Observations, names: Sequence[str]) -> dict[str, Factor]:
    return {name: part for name in names if isinstance(part := table.predictors[name], Factor)}


def _of_rows(factor: Factor, rows: Any) -> Factor:
    if rows.all():
        return factor
    factor = factor.within(rows)
    return factor._replace(codes=factor.codes[rows])


def _of_subjects(factor: Factor, name: str, who: Factor, subject: list[str]) -> Factor:
    """Each subject's level, which need not be written on each of its rows."""
    stated = present(factor)
    codes = np.full(len(who.levels), -1)
    codes[who.codes[stated]] = factor.codes[stated]
    if (differs := stated & (codes[who.codes] != factor.codes)).any():
        first = who.levels[who.codes[differs.argmax()]]
        raise DataError(
            f"{listed(subject)} {first} has more than one {name}. If {name} changes within a "
            f"subject, name it in `within`; if each group numbers its subjects afresh, give "
            f"{to_paste('subject', [*subject, name])}"
        )
    return factor._replace(codes=codes)


def _spread(values: Array, who: Factor, within: dict[str, Factor], average: bool) -> Array:
    """A row for each subject and a column for each condition, with NaN where there is no value."""
    shape = [len(factor.levels) for factor in within.values()]
    for name, size in zip(within, shape, strict=True):
        if size < 2:
            raise DataError(f"{name} has {counted(size, 'level')}; leave it out of `within`")
    subjects, width = len(who.levels), math.prod(shape)
    filled = ~np.isnan(values)
    # With under half of the cells filled, most subjects would be left out.
    if width > MOST_COLUMNS or 2 * np.count_nonzero(filled) < subjects * width:
        raise DataError(
            f"{listed(list(within))} would make {width:,} conditions, but there are only "
            f"{filled.sum():,} values for {counted(subjects, 'subject')}. Every subject needs a "
            f"value in each condition, of at most {MOST_COLUMNS:,}. If each subject has only one "
            f"level of a factor, name it in `between`. {OTHER_DESIGNS}"
        )
    conditions = np.ravel_multi_index([factor.codes for factor in within.values()], shape)
    cells: Indices = (who.codes * width + conditions)[filled]
    counts = np.bincount(cells, minlength=subjects * width)
    if counts.max() > 1 and not average:
        subject, condition = divmod(int(counts.argmax()), width)
        places = zip(within.items(), np.unravel_index(condition, shape), strict=True)
        where = listed([f"{name} {factor.levels[place]}" for (name, factor), place in places])
        raise DataError(
            f"the subject {who.levels[subject]} has {counts.max()} values for {where}; name any "
            "other factor in `within`, or add `average=True` to use the mean of such trials"
        )
    means = np.bincount(cells, values[filled] / counts[cells], len(counts))
    return np.where(counts > 0, means, np.nan).reshape(subjects, width)


def _complete(
    values: Array,
    within: dict[str, tuple[str, ...]],
    between: dict[str, Factor],
    table: Observations,
) -> Subjects:
    used = np.logical_and.reduce([complete_rows(values), *map(present, between.values())])
    if (kept := int(used.sum())) < 2:
        raise DataError(
            f"of {counted(len(used), 'subject')}, {kept or 'none'} has a value in every condition, "
            f"and at least 2 must. {OTHER_DESIGNS}"
        )
    between = {name: _of_rows(factor, used) for name, factor in between.items()}
    values = values if kept == len(used) else values[used]
    return Subjects(values, within, between, len(used) - kept, table.labels, table.notes)
