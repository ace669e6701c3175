"""Loading a data set for a model, and reporting its faults under its name."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.dataset import DataBlocks, Dataset, read_dataset
from variate_cli.output.console import note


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
    if twice := [name for name, count in Counter([*columns, *predictors]).items() if count > 1]:
        raise InputError(f"{listed(twice)} can be named only once")
    table = read_dataset(source, reading, columns or None, predictors, by)
    if table.left_out:
        reasons = [f"{name} ({reason})" for name, reason in table.left_out.items()]
        note(f"note: left out {listed(reasons)}")
    return table


def load_blocks(source: str, reading: ReadOptions, columns: Sequence[str] = ()) -> DataBlocks:
    """As `load`, a block of rows at a time."""
    data = load(source, reading, columns)
    return DataBlocks(data.name, data.columns, iter([data.values]))


def load_returns(
    source: str,
    reading: ReadOptions,
    columns: Sequence[str] = (),
    prices: bool | None = None,
    by: str | None = None,
) -> Dataset:
    """Returns, oldest first. Prices are turned into log returns."""
    import numpy as np

    from variate.risk import log_returns

    data = load(source, reading, columns, by=by)
    step = -1 if data.newest_first else 1
    values, groups = data.values[::step], None if by is None else data.groups[::step]
    if not prices:
        if prices is None and (values > 0).sum() > 20 and not (values < 0).any():
            raise InputError(
                "every value is positive, so these look like prices; "
                "add --prices, or --returns if they are returns"
            )
        return data._replace(values=values, groups=groups)
    with blamed_on(data):
        returns = np.asarray(log_returns(data.values, data.columns))[::step] * step
    return data._replace(
        values=returns, groups=None if groups is None else groups[1:], last_prices=values[-1]
    )


@contextmanager
def blamed_on(table: Dataset | DataBlocks) -> Iterator[None]:
    from variate.gibbs import DataError

    try:
        yield
    except DataError as fault:
        place = "" if fault.index is None else f", data row {fault.index + 1}"
        raise InputError(f"{table.name}{place}: {fault.reason}") from None
