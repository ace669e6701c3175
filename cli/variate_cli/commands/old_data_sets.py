"""The earlier way of loading a data set, for the commands that do not use `opened` yet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from variate import tables
from variate._support.labels import Labelled
from variate.errors import InputError
from variate_cli.commands.data_sets import opened
from variate_cli.input.options import ReadOptions


class Dataset(NamedTuple):
    table: Any
    columns: tuple[str, ...]
    values: Any
    places: Any
    notes: Sequence[str] = ()
    predictors: Any = None
    groups: Any = None
    last_prices: Any = None
    blocks: Any = None

    @property
    def name(self) -> str:
        return str(self.table.name)

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.values, None, self.columns)

    def rows(self, kept: Any) -> "Dataset":
        groups = None if self.groups is None else self.groups[kept]
        return self._replace(values=self.values[kept], places=self.places[kept], groups=groups)


def _cells(column: Any) -> Any:
    if not isinstance(column, tables.Factor):
        return column
    return np.array([*column.levels, None], object)[column.codes]


def load(
    source: str,
    reading: ReadOptions,
    columns: Sequence[str] = (),
    predictors: Sequence[str] = (),
    by: str | None = None,
    prices: bool = False,
) -> Dataset:
    with opened(source, reading) as table:
        data = tables.observations(
            table,
            by=by,
            predictors=predictors,
            columns=columns,
            prices=prices,
            na=reading.na,
            date_format=reading.date_format,
        )
    places = np.arange(len(data.values)) if data.rows is None else data.rows
    variables = {name: _cells(column) for name, column in data.predictors.items()}
    return Dataset(
        table, data.labels, data.values, places, data.notes, variables, _cells(data.groups)
    )


def load_blocks(source: str, reading: ReadOptions, columns: Sequence[str] = ()) -> Dataset:
    data = load(source, reading, columns)
    return data._replace(blocks=iter([data.values]))


def load_returns(
    source: str,
    reading: ReadOptions,
    columns: Sequence[str] = (),
    prices: bool | None = None,
    by: str | None = None,
) -> Dataset:
    if by:
        return load(source, reading, columns, by=by, prices=True)
    with opened(source, reading) as table:
        data = tables.history(
            table, columns=columns, prices=prices, na=reading.na, date_format=reading.date_format
        )
    last = data.latest_prices([False] * len(data.labels)) if prices else None
    return Dataset(table, data.labels, data.values, data.rows, data.notes, last_prices=last)


def levels(_table: Any, _column: int, cells: Sequence[str]) -> Any:
    gaps = ("", "na", "nan")
    return np.array([None if c.strip().lower() in gaps else c.strip() for c in cells], object)


@contextmanager
def blamed_on(data: Dataset) -> Iterator[None]:
    try:
        yield
    except tables.DataError as fault:
        row = fault.index
        place = "" if row is None else f", {data.table.where(data.places[row])}"
        raise InputError(f"{data.name}{place}: {fault.reason}") from None
