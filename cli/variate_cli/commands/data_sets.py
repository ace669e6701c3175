"""Loading a data set for a model, and reporting its faults under its name."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.tables import DataError
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.dataset import Dataset, Observations, read_blocks, read_dataset
from variate_cli.input.shapes.history import is_long_form, read_history
from variate_cli.input.shapes.timeline import holes
from variate_cli.output.console import note

LONGEST_WINNING_STREAK = 20  # Values. Past it, a table with hardly a loss is taken for prices.


class DataBlocks(NamedTuple):
    name: str
    columns: tuple[str, ...]
    blocks: Iterator[Array]

    def place(self, row: int) -> str:
        return f"{self.name}, data row {row + 1}"


def column_names(option: str, text: str | None) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    if text is None:
        return []
    names = [
        name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row
    ]
    if not (names and all(names)):
        raise InputError(f"{option} needs column names between commas, not {text!r}")
    return names


def load(
    source: str,
    reading: ReadOptions,
    columns: Sequence[str] = (),
    predictors: Sequence[str] = (),
    by: str | None = None,
) -> Dataset:
    """The named columns, or with none named, every column of measurements."""
    opened = _open(source, reading, [*columns, *predictors])
    if not (columns or predictors or by) and is_long_form(opened):
        return _noted(read_history(opened, (), None, prices=False)[0])
    return _noted(read_dataset(opened, columns, predictors, by))


def load_blocks(source: str, reading: ReadOptions, columns: Sequence[str] = ()) -> DataBlocks:
    """As `load`, a block of rows at a time."""
    opened = _open(source, reading, columns)
    if not columns and is_long_form(opened):
        data = read_history(opened, (), None, prices=False)[0]
        blocks = iter([data.values])
    else:
        data, blocks = read_blocks(opened, columns)
    return DataBlocks(_noted(data).name, data.columns, blocks)


def load_returns(
    source: str,
    reading: ReadOptions,
    columns: Sequence[str] = (),
    prices: bool | None = None,
    by: str | None = None,
) -> Dataset:
    """Returns, oldest first. Prices are turned into log returns."""
    from variate.risk import log_returns

    data, days = read_history(_open(source, reading, columns, True), columns, by, bool(prices))
    gains, losses = (_noted(data).values > 0).sum(), (data.values < 0).sum()
    if prices is None and gains > max(LONGEST_WINNING_STREAK, 100 * losses):
        raise InputError(
            f"{'nearly ' * bool(losses)}every value is positive, so these look like prices; "
            "add --prices, or --returns if they are returns"
        )
    if not prices:
        return data
    data = data.rows(~np.isnan(data.values).all(axis=1))
    with blamed_on(data):
        returns = np.asarray(log_returns(data.values, data.columns))
    latest = len(data.values) - 1 - np.isnan(data.values[::-1]).argmin(axis=0)
    last_prices = data.values[latest, np.arange(len(latest))]
    across = np.zeros(len(returns), bool) if days is None else holes(days)
    if count := int(across.sum()):
        note(f"note: left out {counted(count, 'return')} across a long hole in the dates")
    data = data.rows(slice(1, None))._replace(values=returns, last_prices=last_prices)
    return data.rows(~across)._replace(across_holes=count)


@contextmanager
def blamed_on(data: Dataset | DataBlocks) -> Iterator[None]:
    try:
        yield
    except DataError as fault:
        place = data.name if fault.index is None else data.place(fault.index)
        raise InputError(f"{place}: {fault.reason}") from None


def _open(
    source: str, reading: ReadOptions, names: Sequence[str], dated: bool = False
) -> Observations:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{listed(twice)} can be named only once")
    return Observations(source, reading, dated)


def _noted(data: Dataset) -> Dataset:
    for remark in data.notes:
        note(f"note: {remark}")
    return data
