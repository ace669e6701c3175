"""Which terms of a hierarchical regression vary by group, and which are the same in all."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.wording import listed
from variate.errors import InputError
from variate.gibbs._tables import ModelTable
from variate.tables import Factor, ModelColumns, model_columns


class GroupedTerms(NamedTuple):
    """The columns of a model, numbered from the intercept if there is one."""

    x: ModelColumns | None
    intercept: bool
    varying: list[int]
    fixed: list[int]
    lower: list[list[int]]  # For each column, those of the varying terms that its own contains.
    made_fixed: tuple[str, ...]  # The terms that were to vary, but cannot.


def grouped_terms(
    table: ModelTable,
    terms: Sequence[str] | None,
    fixed: Sequence[str],
    groups: Factor,
    intercept: bool,
) -> GroupedTerms:
    """Code the `terms` that are to vary, by default each predictor that is not `fixed`."""
    if table.x is None or not (terms is None or terms or fixed):
        return GroupedTerms(None, intercept, [0] if intercept else [], [], [[]], ())
    if both := [term for term in terms or () if term in fixed]:
        raise InputError(
            f"{listed(both)} cannot both vary by group and be fixed; leave it out of `fixed`, "
            "since a term that varies has its mean in B too"
        )
    used = ~np.isnan(table.y.values[:, 0]) & (groups.codes >= 0)

    def code(some: Sequence[str] | None) -> ModelColumns:
        return model_columns(
            table.x, some, labels=table.x_labels, intercept=intercept, used=used, **table.choices
        )

    # Coding a list of terms writes out its products, and spells each name as the table does.
    fixed = list(code(fixed).terms) if fixed else []
    if terms is None:
        terms = [name for name in code(None).terms if name not in fixed] if fixed else None
    elif terms and fixed:
        terms = list(code(terms).terms)
    asked_fixed = [name for name in fixed if name not in (terms or ())]
    x = code(None if terms is None else [*terms, *asked_fixed])
    variables = {
        name: Counter(part.variable for part in parts)
        for name, parts in zip(x.terms, x.coding.terms, strict=True)
    }
    to_vary = {name: own for name, own in variables.items() if name not in asked_fixed}

    def is_of_groups(variable: str) -> bool:
        own = x if variable in x.terms else code([variable])
        return _is_constant_within(own.values[:, own.terms[variable]], groups.codes, used)

    of_groups = set(filter(is_of_groups, set().union(*to_vary.values())))
    made_fixed = [name for name in to_vary if _repeats_another(name, to_vary, of_groups)]
    varying = {name: own for name, own in to_vary.items() if name not in made_fixed}

    def places(name: str) -> list[int]:
        return [place + intercept for place in range(len(x.labels))[x.terms[name]]]

    constant = [0] if intercept else _levels_of_first_factor(x, varying)
    lower: list[list[int]] = [[]] if intercept else []
    for name, own in variables.items():
        contained = [place for other in varying if varying[other] < own for place in places(other)]
        lower += [
            [] if place in constant else sorted({*constant, *contained}) for place in places(name)
        ]
    first = ([0] if intercept else []) + [place for name in varying for place in places(name)]
    rest = [place for name in variables if name not in varying for place in places(name)]
    return GroupedTerms(x, intercept, first, rest, lower, tuple(made_fixed))


def _is_constant_within(values: Array, groups: Indices, used: Any) -> bool:
    rows = np.flatnonzero(used & ~np.isnan(values).any(axis=1))
    one_row_of = np.zeros(groups.max() + 1, np.int64)
    one_row_of[groups[rows]] = rows
    return bool((values[rows] == values[one_row_of[groups[rows]]]).all())


def _repeats_another(name: str, terms: dict[str, Counter[str]], of_groups: set[str]) -> bool:
    """Whether, within each group, the term is just a multiple of a constant or of another term.

    So it is with `sex`, and with `sex:age` beside `age`. No group has an effect of its own there.
    """
    rest = Counter({part: power for part, power in terms[name].items() if part not in of_groups})
    return rest != terms[name] and (not rest or rest in terms.values())


def _levels_of_first_factor(x: ModelColumns, varying: dict[str, Counter[str]]) -> list[int]:
    """In a model with no intercept, the columns that vary and that add up to one."""
    for name, (first, *others) in zip(x.terms, x.coding.terms, strict=True):
        has_every_level = first.coded is not None and first.coded == x.coding.levels[first.variable]
        if name in varying and has_every_level and not others:
            return list(range(len(x.labels))[x.terms[name]])
    return []
