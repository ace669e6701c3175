"""The data of a model with predictors, and the new rows that it is to predict."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from variate.errors import InputError
from variate.gibbs.parts import NewRowsError, model_observations
from variate.tables import Observations
from variate_cli.commands.data_sets import ModelOptions, new_rows


class NewRows(NamedTuple):
    name: str = ""
    predictors: dict[str, Any] | None = None
    groups: Any = None


@contextmanager
def model_data(
    source: str,
    table: ModelOptions,
    responses: Sequence[str],
    terms: Sequence[str],
    predict: str | None,
    by: str | None = None,
) -> Iterator[tuple[str, Observations, NewRows]]:
    """Read both tables. A fault that the model then finds in one is reported under its name."""
    if source == predict == "-":
        raise InputError("only one of DATA and --predict can be standard input")
    with table.opened(source) as file:
        data = model_observations(file, responses, terms, table.choices, by)
        new = NewRows()
        if predict is not None:
            new = NewRows(*new_rows(predict, table.reading, data.predictors, by))
        try:
            yield file.name, data, new
        except NewRowsError as fault:
            place = new.name if fault.index is None else f"{new.name}, data row {fault.index + 1}"
            raise InputError(f"{place}: {fault.reason}") from None
