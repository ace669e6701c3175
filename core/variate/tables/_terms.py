"""The columns of a linear model, from a table of numbers and factors and terms such as `wt:hp`.

A column of text, categories or true and false is a factor. Its first level is the baseline, and
each other level has a column of zeros and ones, named like `plot=south`.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from itertools import product
from typing import Any, NamedTuple, Unpack

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import align, folded
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.tables._choices import Choices
from variate.tables._columns import (
    MOST_COLUMNS,
    Columns,
    DataError,
    axis_labels,
    refuse_infinite,
)
from variate.tables._factors import Factor, named_columns, present, read_variables
from variate.tables._frames import as_table
from variate.tables._observations import read_predictors
from variate.tables._predictors import Predictors, expand_terms, variables_of

MOST_CELLS = 250_000_000  # 2 GB, which a factor with very many levels reaches from a small file.


class TermPart(NamedTuple):
    """A variable within a term. A factor has a column for each of its `coded` levels."""

    variable: str
    coded: tuple[str, ...] | None


class Coding(NamedTuple):
    """How terms became columns, so that new rows can be coded in the same way."""

    table: tuple[str, ...]  # The labels of the table, by which an array of new rows is read.
    terms: tuple[tuple[TermPart, ...], ...]
    levels: Mapping[str, tuple[str, ...]]  # Of each factor, with its baseline.


class ModelColumns(NamedTuple):
    values: Array  # Without the intercept. NaN marks a row that lacks a variable of the term.
    labels: tuple[str, ...]
    terms: dict[str, slice]  # The columns of each term.
    coding: Coding


def model_columns(
    table: Any,
    terms: Sequence[str] | None = None,
    *,
    labels: Sequence[str] | None = None,
    intercept: bool = True,
    used: Any = None,
    **choices: Unpack[Choices],
) -> ModelColumns:
    """Code `terms`, by default each column of `table`: a data frame, a mapping or an array.

    `used` marks the rows that have a response. A level that occurs only in other rows, or only in
    rows that lack another variable, gets no column.
    """
    if isinstance(table, Predictors):
        names, variables = list(table), dict(table)
    else:
        source = as_table(table, labels, "x")
        names = [name for place, name in enumerate(source.names) if place not in source.index]
        variables = dict(read_predictors(source, terms, None, choices))
    if terms is None:
        chosen = [[name] for name in variables]
    else:
        written = expand_terms(terms, names)
        chosen = [[names[column] for column in variables_of(term, names)] for term in written]
    if not chosen:
        raise InputError("`terms` is empty; name at least one predictor")
    variables = {name: variables[name] for term in chosen for name in term}
    complete = np.logical_and.reduce([present(column) for column in variables.values()])
    if used is not None and len(used) != len(complete):
        raise DataError(f"x has {counted(len(complete), 'row')} but y has {len(used):,}")
    levels = {}
    for name, column in variables.items():
        if isinstance(column, Factor):
            variables[name] = factor = column.within(complete if used is None else complete & used)
            levels[name] = factor.levels
            if len(factor.levels) < 2:
                found = counted(len(factor.levels), "level")
                raise DataError(f"{name} has {found} in the usable rows; leave it out")
    return _coded(variables, Coding(tuple(names), _parts(chosen, levels, intercept), levels))


def code_new_rows(table: Any, coding: Coding) -> Array:
    """The model's columns for other rows, which must be complete and have no new level."""
    source = named_columns(table, None)
    needed = dict.fromkeys(part.variable for term in coding.terms for part in term)
    if all(_find(name, source) for name in needed):
        source = {name: source[_find(name, source) or name] for name in needed}
    else:  # Only unlabelled columns pass, and those are taken in order.
        align(list(source), "the new rows", coding.table, "the predictors")
        if len(source) != len(coding.table):
            raise DataError(f"the new rows need a column for each of {listed(coding.table)}")
        source = dict(zip(coding.table, source.values(), strict=True))
    variables = read_variables(source, needed, coding.levels)
    for name, column in variables.items():
        if not (is_present := present(column)).all():
            row = int(is_present.argmin())
            raise DataError(f"{name} is missing, and a prediction needs every predictor", row)
        if isinstance(column, Factor):
            known = coding.levels.get(name, ())
            variables[name] = factor = column.spelled_like(known).recoded(known)
            if (is_new := factor.codes < 0).any():
                row = int(is_new.argmax())
                fitted = f"only {listed(known)}" if known else "numbers there"
                level = column.levels[column.codes[row]]
                raise DataError(f"{name} is {level}, but the model's data have {fitted}", row)
    return _coded(variables, coding).values


def _find(name: str, names: Collection[str]) -> str | None:
    """`name` as the table spells it."""
    if name in names:
        return name
    alike = [other for other in names if folded(other) == folded(name)]
    return alike[0] if len(alike) == 1 else None


def _parts(
    terms: list[list[str]], levels: Mapping[str, tuple[str, ...]], intercept: bool
) -> tuple[tuple[TermPart, ...], ...]:
    """A factor keeps its baseline's column if the rest of its term is not in the model.

    That is R's rule (Chambers and Hastie 1992, Statistical Models in S). So `plot:wt` without `wt`
    has a slope for each plot, and without an intercept the first factor has a mean for each level.
    """
    in_model = {tuple(sorted(term)) for term in terms}
    if len(in_model) < len(terms):
        raise InputError(f"a term is given twice in {listed([':'.join(term) for term in terms])}")
    if intercept:
        in_model.add(())
    coded = []
    for term in terms:
        parts = []
        for place, name in enumerate(term):
            rest = tuple(sorted(term[:place] + term[place + 1 :]))
            first_coded = 1 if rest in in_model else 0
            parts.append(TermPart(name, levels[name][first_coded:] if name in levels else None))
            if name in levels and not rest:
                in_model.add(())  # This factor's columns add up to an intercept.
        coded.append(tuple(parts))
    return tuple(coded)


def _coded(variables: Mapping[str, Array | Factor], coding: Coding) -> ModelColumns:
    rows = len(present(next(iter(variables.values()))))
    widths = [math.prod(len(part.coded or "1") for part in term) for term in coding.terms]
    names = [":".join(part.variable for part in term) for term in coding.terms]
    if sum(widths) > min(MOST_COLUMNS, MOST_CELLS // max(rows, 1)):
        raise DataError(
            f"the terms make {sum(widths):,} columns, {max(widths):,} of them for "
            f"{names[widths.index(max(widths))]}; a model can have at most {MOST_COLUMNS:,} "
            f"columns and {MOST_CELLS:,} cells, so choose fewer terms or levels"
        )
    values = np.empty((sum(widths), rows))
    labels: list[str] = []
    slices = {}
    for name, term in zip(names, coding.terms, strict=True):
        first = len(labels)
        for cell in product(*(_part_columns(part, variables[part.variable]) for part in term)):
            with np.errstate(over="ignore", invalid="ignore"):
                values[len(labels)] = reduce(np.multiply, (column for _, column in cell))
            labels.append(":".join(label for label, _ in cell))
        slices[name] = slice(first, len(labels))
    table = refuse_infinite(Columns(values.T, axis_labels(labels, len(labels))))
    return ModelColumns(*table, slices, coding)


def _part_columns(part: TermPart, column: Array | Factor) -> list[tuple[str, Array]]:
    if not isinstance(column, Factor):
        return [(part.variable, column)]
    gaps = np.where(column.codes < 0, np.nan, 0.0)
    return [
        (f"{part.variable}={level}", gaps + (column.codes == code))
        for code, level in enumerate(column.levels)
        if level in (part.coded or ())
    ]
