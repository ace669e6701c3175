"""A regression in which some coefficients vary by group, about those of the population."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import are_automatic
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.gibbs._linear.data import RowCounts
from variate.gibbs._linear.grouped_data import GroupedData
from variate.gibbs._linear.grouped_model import (
    PRIOR_DF,
    PRIOR_REACH,
    HierarchicalModel,
    NewGroupedRows,
)
from variate.gibbs._linear.grouped_terms import GroupedTerms, grouped_terms
from variate.gibbs._linear.prediction import NewRowsError, new_rows
from variate.gibbs._run import Run
from variate.gibbs._running import run_model
from variate.gibbs._tables import ONE_GROUPING, SamplingAndChoices, model_table, split_keywords
from variate.tables import DataError, Factor, as_factor, named_columns, refuse_shuffled_rows


class SpreadPrior(NamedTuple):
    """Huang and Wand's prior on D: each sd is a half-t with this `df` and its own scale."""

    df: float
    sd_scales: Array


@dataclass(frozen=True, eq=False, repr=False)
class HierarchicalPosterior(Run):
    """A `Run` of `hierarchical`.

    Attributes
    ----------
    prior : named tuple
        The `df` and `sd_scales` of the half-t priors on the sds of the centred coefficients.
    rows : named tuple
        How many rows were `complete`, and how many were left out as `empty` of a response or as
        `lacking_predictors`, among which the group counts.
    response : str
    predictors, groups : tuple of str
        The labels of b's columns, which are the coefficients that vary, and of its rows.
    fixed : tuple of str
        The labels of the other coefficients, which follow those in B.
    made_fixed : tuple of str
        The terms that were to vary, but are fixed because no group has an effect of its own there.
    rows_in_new_groups : int
        How many rows of `predict` are in no group of the data.
    notes : tuple of str
        What was left out of the table, or changed.

    Examples
    --------
    >>> hierarchical([1, 2, 4, 6, 7, 9], None, [10, 10, 2, 2, 1, 1], seed=1).groups
    ('1', '2', '10')
    """

    prior: SpreadPrior
    rows: RowCounts
    response: str
    predictors: tuple[str, ...]
    fixed: tuple[str, ...]
    made_fixed: tuple[str, ...]
    groups: tuple[str, ...]
    rows_in_new_groups: int
    notes: tuple[str, ...]


def hierarchical(
    y: Any,
    x: Any,
    by: Any,
    *,
    terms: Sequence[str] | None = None,
    fixed: Any = None,
    x_labels: Sequence[str] | None = None,
    intercept: bool = True,
    predict: Any = None,
    predict_by: Any = None,
    **keywords: Unpack[SamplingAndChoices],
) -> HierarchicalPosterior:
    """The posterior of a regression in which some coefficients vary by group.

    Each group has its own intercept and its own coefficients of `terms`, b ~ N(B, D). Those of
    `fixed` are the same in every group. The residuals are normal, with the sd sigma.

    The prior depends on no unit and no origin. It is flat on B, and p(sigma) ∝ 1 / sigma. On D for
    the centred predictors, it is that of Huang and Wand (2013) with 2 df: uniform correlations, and
    half-t sds of scale 10 sd(y) / sd(x), or 10 sd(y) for the intercept. The results are for the
    predictors as they are given.

    Parameters
    ----------
    y : array_like
        The response. A row that lacks it, a predictor or its group is left out.
    x : array_like, data frame, mapping of columns, or None
        The predictors, as for `regression`. With None, only the intercept varies by group.
    by : array_like
        The group of each row, as numbers or text. A group may have fewer rows than coefficients.
    terms : sequence of str, optional
        The columns of `x` whose coefficients vary, and their products, written like "wt:hp". By
        default each column that is not in `fixed`. A term that is constant within each group is
        fixed in any case, and so is its product with another of these terms.
    fixed : sequence of str, or a table like `x`, optional
        The terms whose coefficients do not vary, or further columns that are all such terms.
    x_labels : sequence of str, optional
        The names of the columns of `x`, in place of its own.
    intercept : bool, default True
    predict : array_like, data frame or mapping of columns, optional
        New rows of `x`, for which to draw new responses.
    predict_by : array_like, optional
        Their groups. One that is not in `by` gets coefficients drawn from N(B, D), and so does each
        row whose group is missing or not given.
    **keywords
        See `Sampling` and `variate.tables.Choices`.

    Returns
    -------
    HierarchicalPosterior
        Its quantities are `B`; `D`, with its sds `sd` and its correlations `Cor`; `sigma`; and
        `b`, which has a row for each group. With `predict` there is also `y`, with a row for each
        new row.

    Examples
    --------
    >>> rng = np.random.default_rng(1)
    >>> group, time = np.divmod(np.arange(200), 10)
    >>> y = 5 + rng.normal(2, 0.5, 20)[group] * time + rng.normal(size=200)
    >>> run = hierarchical(y, {"time": time}, group, variables="B", seed=1)
    >>> {row.variable: round(row.mean) for row in run.summary}
    {'B[Intercept]': 5, 'B[time]': 2}
    >>> run["b"].shape
    (4, 2000, 20, 2)
    """
    sampling, choices = split_keywords(keywords)
    groups = _one_factor(by)
    refuse_shuffled_rows(y=y, x=x, by=by, fixed=fixed)
    refuse_shuffled_rows(predict=predict, predict_by=predict_by)
    x, x_labels, fixed_terms = _with_fixed(x, x_labels, fixed)
    if x is None and (terms or fixed_terms or predict is not None):
        raise InputError("`terms`, `fixed` and `predict` need predictors, but `x` is None")
    if isinstance(terms, str):
        terms = [terms]
    table = model_table(
        y, x, None if terms is None else [*terms, *fixed_terms], None, x_labels, choices
    )
    response = table.y
    rows, width = response.values.shape
    if width > 1:
        raise InputError(f"the hierarchical model has one response, but `y` has {width}")
    if len(groups.codes) != rows:
        raise DataError(f"by has {counted(len(groups.codes), 'row')} but y has {rows:,}")
    model_terms = grouped_terms(table, terms, fixed_terms, groups, intercept)
    data = GroupedData(response, model_terms, groups)
    new = None
    if predict is not None or predict_by is not None:
        new = _new_grouped_rows(predict, predict_by, model_terms, data)
    return HierarchicalPosterior(
        **vars(run_model(HierarchicalModel(data, new), sampling)),
        prior=SpreadPrior(PRIOR_DF, PRIOR_REACH * data.coefficient_units[: data.k]),
        rows=data.rows,
        response=data.response,
        predictors=data.varying,
        fixed=data.predictors[data.k :],
        made_fixed=model_terms.made_fixed,
        groups=data.groups,
        rows_in_new_groups=0 if new is None else int((new.groups >= len(data.groups)).sum()),
        notes=table.notes,
    )


def _one_factor(by: Any) -> Factor:
    if isinstance(by, Factor):
        return by
    is_table = isinstance(by, Mapping) or len(getattr(by, "shape", ())) > 1
    if not is_table:
        return as_factor(by, "`by`")
    first, *others = named_columns(by, None).values()
    if others:
        raise InputError(ONE_GROUPING)
    return as_factor(first, "`by`")


def _with_fixed(
    x: Any, labels: Sequence[str] | None, fixed: Any
) -> tuple[Any, Sequence[str] | None, list[str]]:
    """The table of all the predictors, any labels that it needs, and the fixed terms."""
    if fixed is None or isinstance(fixed, str):
        return x, labels, [fixed] if fixed else []
    if isinstance(fixed, list | tuple) and all(isinstance(term, str) for term in fixed):
        return x, labels, list(fixed)
    varying = {} if x is None else named_columns(x, labels)
    further = named_columns(fixed, None)
    if are_automatic(list(further)):
        further = {str(len(varying) + int(name)): column for name, column in further.items()}
    if both := [name for name in further if name in varying]:
        raise InputError(f"{listed(both)} cannot be a column of both `x` and `fixed`")
    return varying | further, None, list(further)


def _new_grouped_rows(
    table: Any, by: Any, terms: GroupedTerms, data: GroupedData
) -> NewGroupedRows:
    if terms.x is not None and table is None:
        raise InputError("`predict_by` needs `predict`, with the predictors of the same rows")
    groups = None if by is None else as_factor(by, "`predict_by`").spelled_like(data.groups)
    rows = new_rows(table, terms.x, terms.intercept) if terms.x else np.ones((len(by), 1))
    groups = groups or Factor((), np.full(len(rows), -1))
    if len(groups.codes) != len(rows) or len(rows) == 0:
        found = counted(len(groups.codes), "group")
        raise NewRowsError(f"there are {counted(len(rows), 'row')} to predict, and {found}")
    levels, codes = groups.recoded(list(dict.fromkeys(data.groups + groups.levels)))
    unnamed = codes < 0
    codes[unnamed] = len(levels) + np.arange(unnamed.sum())
    return NewGroupedRows(rows[:, data.order], codes)
