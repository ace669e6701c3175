"""Loading a data set for a model, and reporting its faults under its name."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from variate._support.wording import listed
from variate.errors import InputError
from variate.gibbs import DataError
from variate_cli.input.dataset import Dataset, read_dataset
from variate_cli.input.options import ReadOptions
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


def load(source: str, reading: ReadOptions, columns: Sequence[str]) -> Dataset:
    """The named columns, or with none named, every column of measurements."""
    if twice := [name for name, count in Counter(columns).items() if count > 1]:
        raise InputError(f"{listed(twice)} can be named only once")
    table = read_dataset(source, reading, columns or None)
    if table.left_out:
        reasons = [f"{name} ({reason})" for name, reason in table.left_out.items()]
        note(f"note: left out {listed(reasons)}")
    return table


@contextmanager
def blamed_on(table: Dataset) -> Iterator[None]:
    try:
        yield
    except DataError as fault:
        place = "" if fault.index is None else f", data row {fault.index + 1}"
        raise InputError(f"{table.name}{place}: {fault.reason}") from None
