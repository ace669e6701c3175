"""The data of a model with predictors, and the new rows that it is to predict."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from variate.errors import InputError
from variate.gibbs._linear.prediction import NewRowsError
from variate_cli.commands.data_sets import blamed_on, load
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.dataset import Dataset, levels
from variate_cli.input.table import open_table


class NewRows(NamedTuple):
    name: str = ""
    predictors: dict[str, Any] | None = None
    groups: Any = None


@contextmanager
def model_data(
    source: str,
    reading: ReadOptions,
    responses: Sequence[str],
    terms: Sequence[str],
    predict: str | None,
    by: str | None = None,
) -> Iterator[tuple[Dataset, NewRows]]:
    """Read both tables. A fault that the model then finds in one is reported under its name."""
    if source == predict == "-":
        raise InputError("only one of DATA and --predict can be standard input")
    data = load(source, reading, responses, terms, by)
    if both := [name for name in data.columns if name in data.predictors]:
        raise InputError(f"{both[0]} is a response, so it cannot be in a term of --x too")
    new = NewRows() if predict is None else _new_rows(predict, reading, data, by)
    with blamed_on(data):
        try:
            yield data, new
        except NewRowsError as fault:
            place = new.name if fault.index is None else f"{new.name}, data row {fault.index + 1}"
            raise InputError(f"{place}: {fault.reason}") from None


def _new_rows(source: str, reading: ReadOptions, data: Dataset, by: str | None) -> NewRows:
    """Each predictor is read as it was in `data`: as numbers, or as text whatever it looks like."""
    table = open_table(source, reading)
    places = {name: table.require(name) for name in data.predictors}
    frames = list(filter(len, table.frames()))
    if not frames:
        raise InputError(f"{table.name} has a header but no rows to predict")

    def text(place: int) -> Any:
        return levels(table, place, [cell for frame in frames for cell in frame.labels(place)])

    def numbers(place: int) -> Any:
        return np.concatenate([frame.numbers(place, allow_missing=True) for frame in frames])

    predictors = {
        name: text(place) if data.predictors[name].dtype == object else numbers(place)
        for name, place in places.items()
    }
    if by is None:
        return NewRows(table.name, predictors)
    place = table.find(by)
    groups = [None] * sum(map(len, frames)) if place is None else text(place)
    return NewRows(table.name, predictors or None, groups)
