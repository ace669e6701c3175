"""The responses and predictors of a model, read and judged as every table is."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from variate._support.labels import are_automatic, column_labels, folded
from variate.errors import InputError
from variate.gibbs._schedule import Sampling
from variate.tables import (
    Choices,
    Columns,
    DataError,
    Kind,
    Observations,
    Predictors,
    as_columns,
    as_table,
    named_columns,
    observations,
    refuse_shuffled_rows,
    series_label,
    to_paste,
)

FEWEST_BINARY_ROWS = 10  # Fewer measurements may take just two values by chance.
NOT_NORMAL = "responses that are not normal are outside this product"
ONE_GROUPING = (
    "`by` takes one column, because nested and crossed groups are outside this product; "
    "put the other grouping in `fixed`, or use a package for mixed models, such as lme4"
)


class SamplingAndChoices(Sampling, Choices, total=False):
    """The keywords of a sampler that takes data: those of `Sampling` and `variate.tables.Choices`.

    Examples
    --------
    >>> from variate import gibbs
    >>> data = {"a": [1.5, 2.5, -9, 4.0], "b": [0.2, 0.1, 0.7, 0.4]}
    >>> gibbs.covariance(data, **SamplingAndChoices(na=-9, n=100)).rows.incomplete
    1
    """


class ModelTable(NamedTuple):
    """The responses, and the arguments with which `model_columns` codes the predictors."""

    y: Columns
    x: Any
    x_labels: Sequence[str] | None
    choices: Choices
    notes: tuple[str, ...]


def split_keywords(keywords: Mapping[str, Any]) -> tuple[Sampling, Choices]:
    """A keyword of neither kind is refused along with those of the sampling."""
    choices: Any = {k: v for k, v in keywords.items() if k in Choices.__annotations__}
    sampling: Any = {k: v for k, v in keywords.items() if k not in choices}
    return sampling, choices


def model_observations(
    data: Any,
    responses: Sequence[str],
    terms: Sequence[str],
    choices: Choices,
    by: str | None = None,
) -> Observations:
    """Read a model's named columns from one table."""
    table, wanted = as_table(data), set(map(folded, responses))
    for name, kind in zip(table.names, table.kinds, strict=True):
        if folded(name) in wanted and kind is Kind.TEXT:
            raise DataError(f"the response {name} holds categories, and {NOT_NORMAL}")
    if by is not None and folded(by) not in map(folded, table.names) and set(by) & set(",/+"):
        raise InputError(ONE_GROUPING)
    named: Choices = {"prices": False, **choices, "columns": responses}
    found = observations(table, by=by, predictors=terms, **named)
    if both := [name for name in found.labels if name in found.predictors]:
        raise DataError(f"{both[0]} is a response, so it cannot be in a term too")
    _refuse_binary(Columns(found.values, found.labels), choices)
    return found


def model_table(
    y: Any,
    x: Any,
    terms: Sequence[str] | None,
    y_labels: Sequence[str] | None,
    x_labels: Sequence[str] | None,
    choices: Choices,
) -> ModelTable:
    """Tables with names are judged side by side, as the columns of one file would be."""
    if isinstance(y, Observations):
        return ModelTable(Columns(y.values, y.labels), x, x_labels, {}, y.notes)
    refuse_shuffled_rows(y=y, x=x)
    responses, predictors = _named(y, y_labels), {} if x is None else _named(x, x_labels)
    if responses and predictors is not None and _can_be_joined(responses, predictors):
        excluded = _listed(choices.get("exclude"))
        wanted = [name for name in predictors if name not in excluded] if terms is None else terms
        found = model_observations(responses | predictors, list(responses), wanted, choices)
        # With terms, the unused columns keep their places, by which an array of new rows is read.
        unused = dict.fromkeys(() if terms is None else predictors, np.empty(0))
        variables = Predictors(unused | found.predictors)
        columns = Columns(found.values, found.labels)
        return ModelTable(columns, variables or None, None, {}, found.notes)
    own: Choices = {"prices": False, "trust_rows": True, "na": choices.get("na")}
    columns = as_columns("y", y, y_labels)
    if own["na"] is not None:
        columns = columns._replace(values=observations(columns.values, **own).values)
    _refuse_binary(columns, choices)
    others: Any = {name: value for name, value in choices.items() if name != "numeric"}
    if numeric := [name for name in _listed(choices.get("numeric")) if name not in columns.labels]:
        others["numeric"] = numeric
    return ModelTable(columns, x, x_labels, others, ())


def _named(table: Any, labels: Sequence[str] | None) -> dict[str, Any] | None:
    """The columns of a table that has names of its own."""
    is_column = hasattr(table, "name") and np.ndim(table) == 1
    own = series_label(table) if is_column else column_labels(table)
    return named_columns(table, labels) if own and not are_automatic(own) else None


def _can_be_joined(responses: dict[str, Any], predictors: dict[str, Any]) -> bool:
    lengths = {np.shape(column)[:1] for column in (*responses.values(), *predictors.values())}
    return len(lengths) == 1 and not responses.keys() & predictors.keys()


def _listed(names: Any) -> list[Any]:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return [names] if isinstance(names, int) else list(names or ())


def _refuse_binary(responses: Columns, choices: Choices) -> None:
    numeric = {folded(str(name)) for name in _listed(choices.get("numeric"))}
    for name, column in zip(responses.labels, responses.values.T, strict=True):
        low, high = np.fmin.reduce(column), np.fmax.reduce(column)
        at_ends = np.count_nonzero((column == low) | (column == high))
        is_binary = low < high and at_ends == np.count_nonzero(~np.isnan(column))
        if is_binary and at_ends >= FEWEST_BINARY_ROWS and folded(name) not in numeric:
            raise DataError(
                f"the response {name} is always {low:g} or {high:g}, and {NOT_NORMAL}; "
                f"to fit a normal model all the same, add {to_paste('numeric', [name])}"
            )
