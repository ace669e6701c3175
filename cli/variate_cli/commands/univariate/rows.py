"""Answers for the rows of a table, whose columns are named like the options."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from variate._support.parallel import ordered_map
from variate._support.wording import listed
from variate.errors import InputError, VariateError, located
from variate.univariate.base import Parameter
from variate_cli.commands.univariate.options import SYNONYMS, Settings
from variate_cli.commands.univariate.values import VerbCall
from variate_cli.input.frame import Frame
from variate_cli.input.options import ReadOptions
from variate_cli.input.table import InputTable, open_table
from variate_cli.output.results import Converted, RowBlock, Rows
from variate_cli.output.rows import ExtendedRows

# What tables, SciPy and R call a quantity. These are tried where no column has its own name.
OTHER_NAMES = {
    "x": ("t", "f", "q"),
    "p": ("q",),
    "ncp": ("delta", "nc"),
    "df1": ("dfn",),
    "df2": ("dfd",),
    "a": ("shape1",),
    "b": ("shape2",),
}


class ArgumentSource(NamedTuple):
    """Where an argument of a verb comes from: a column of the table, or else a fixed value."""

    parameter: Parameter
    column: int | None
    value: Any


class Binding(NamedTuple):
    sources: Sequence[ArgumentSource]

    @property
    def columns(self) -> list[int]:
        """Those that hold one number in each row."""
        return [c for each, c, _ in self.sources if c is not None and not each.vector]

    def arguments(self, frame: Frame, allow_missing: bool = False) -> list[Any]:
        """An array for a column of numbers, and a list of tuples for a column of vectors."""
        numbers = iter(frame.block(self.columns, allow_missing).T)
        return [
            value if column is None else _vectors(frame, column) if each.vector else next(numbers)
            for each, column, value in self.sources
        ]


def bind(table: InputTable, argument: str, settings: Settings) -> Binding:
    """The argument from its column, and each parameter from a column, an option or a default."""
    if several := settings.varying:
        raise InputError(f"with a table, --{several[0]} takes one value; put others in a column")
    sources = []
    for parameter in (Parameter(argument), *settings.parameters):
        name = parameter.name
        choices = settings.given.get(name)
        column = _find(table, name, guess=choices is None)
        if column is not None and choices:
            raise InputError(
                f"{name} is given twice, as --{name} and as the column {table.columns[column]} "
                f"of {table.name}; leave one out"
            )
        if column is None and not choices and name not in settings.defaults:
            remedy = f"add one, or give --{name}" if name in settings.given else "add one"
            raise InputError(
                f"{table.name} has no column {name}, only {listed(table.columns)}; {remedy}"
            )
        value = choices[0] if choices else settings.defaults.get(name)
        sources.append(ArgumentSource(parameter, column, value))
    return Binding(sources)


def _find(table: InputTable, name: str, guess: bool) -> int | None:
    for names in ((name, *SYNONYMS.get(name, ())), OTHER_NAMES.get(name, ()) if guess else ()):
        found = [column for column in map(table.find, names) if column is not None]
        if len(found) > 1:
            both = listed([table.columns[column] for column in found])
            raise InputError(f"{table.name}: the columns {both} may each be {name}; keep one")
        if found:
            return found[0]
    return None


def _vectors(frame: Frame, column: int) -> list[tuple[float, ...]]:
    """Cells such as `1 0.5` or `[1, 0.5]`. Commas alone separate only if nothing else does."""
    vectors = []
    for row, cell in enumerate(frame.numerals(column)):
        parts = re.split(r"[,;]?\s+|;", cell.strip("[]() "))
        try:
            vectors.append(tuple(map(float, parts if parts[1:] else parts[0].split(","))))
        except ValueError:
            reason = f"{cell!r} is not a list of numbers; write one like 1 0.5 2"
            raise InputError(f"{frame.place(row, column)}: {reason}") from None
    return vectors


def row_of(arguments: Sequence[Any], row: int) -> list[Any]:
    return [each[row] if isinstance(each, list | np.ndarray) else each for each in arguments]


def over_rows(function: Callable[..., Sequence[Any]], arguments: Sequence[Any]) -> Sequence[Any]:
    """The function's columns of results. A vector in each row means one call for each row."""
    if not any(isinstance(each, list) for each in arguments):
        return function(*arguments)
    results: list[Sequence[Any]] = []
    try:
        for row in range(len(arguments[0])):
            results.append(function(*row_of(arguments, row)))
    except VariateError as error:
        raise type(error)(error.reason, len(results)) from None
    return [np.hstack(column) for column in zip(*results, strict=True)] or [np.empty(0)]


def answer_table(call: VerbCall, source: str, reading: ReadOptions, threads: int | None) -> Rows:
    table = open_table(source, reading)
    binding = bind(table, call.argument, call.settings)

    def blocks(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        def work(frame: Frame) -> Converted:
            arguments = binding.arguments(frame)
            with located(lambda row: f"{frame.place(row)}: "):
                results = over_rows(call.ask, arguments)
            return convert(ExtendedRows(frame, binding.columns, results))

        return ordered_map(work, table.frames(), threads)

    return Rows([*table.columns, *call.answers], blocks)
