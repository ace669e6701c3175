"""Answers for the rows of a table, whose columns are named like the options."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from variate._support.arrays import Array, Indices
from variate._support.wording import listed
from variate.errors import InputError, located
from variate.univariate.base import Parameter
from variate_cli.commands.misspelt import refuse_misspelt
from variate_cli.commands.univariate.grid import Grid, GridRows, Part, VerbCall
from variate_cli.commands.univariate.options import SYNONYMS, OptionValues, Settings
from variate_cli.input.frame import Frame
from variate_cli.input.table import InputTable
from variate_cli.output.results import Rows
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
# One verb's answers are the next one's arguments: a threshold, and then the chance of passing it.
EARLIER_ANSWERS = {"x": ("isf", "ppf")}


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


def bind(
    table: InputTable,
    argument: str,
    settings: Settings,
    last_resorts: Mapping[str, Sequence[str]] | None = None,
) -> Binding:
    """The argument from its column, and each parameter from a column, an option or a default.

    `last_resorts` are further names for a column, tried where there is none of the usual ones.
    """
    if several := settings.varying:
        raise InputError(f"with a table, --{several[0]} takes one value; put others in a column")
    sources = []
    for parameter in (Parameter(argument), *settings.parameters):
        name = parameter.name
        choices = settings.given.get(name)
        guesses = [OTHER_NAMES.get(name, ()), (last_resorts or {}).get(name, ())]
        column = _find(table, name, [] if choices else guesses)
        if column is not None and parameter.switch:
            raise InputError(f"{name} cannot be a column of {table.name}; give --{name} or not")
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
    defaulted = [
        each.name for each, column, _ in sources if column is None and not settings.given[each.name]
    ]
    refuse_misspelt(table, defaulted, [source.column for source in sources])
    return Binding(sources)


def _find(table: InputTable, name: str, guesses: Sequence[Sequence[str]]) -> int | None:
    for names in ((name, *SYNONYMS.get(name, ())), *guesses):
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


def answer_table(call: VerbCall, table: InputTable, threads: int | None) -> Rows:
    """Each row is copied once for each combination of the options."""
    options = {name: choices for name, choices in call.settings.given.items() if choices}
    firsts = {name: OptionValues(choices[:1]) for name, choices in options.items()}
    one_combination = call.settings._replace(given={**call.settings.given, **firsts})
    binding = bind(table, call.argument, one_combination, EARLIER_ANSWERS)
    grid = Grid(call, call.settings._replace(given=options))
    columns = [*table.columns, *grid.varying, *call.answers]
    if grid.varying:
        return GridRows(columns, _pieces(grid, binding, table), partial(_swept_part, grid), threads)
    return GridRows(columns, table.frames(), partial(_part, grid, binding), threads)


def _part(grid: Grid, binding: Binding, frame: Frame, _bare: bool) -> Part:
    arguments, place = binding.arguments(frame), partial(grid.place, frame.place)
    with located(place):
        answers, failures = grid.answers(arguments, range(len(frame)), threads=1)
    return Part(ExtendedRows(frame, binding.columns, answers), failures, place)


class TablePiece(NamedTuple):
    """Some of the cells that a frame's rows make with the options."""

    frame: Frame
    binding: Binding
    arguments: Sequence[Any]  # For the frame's own rows.
    cells: range


def _pieces(grid: Grid, binding: Binding, table: InputTable) -> Iterator[TablePiece]:
    for frame in table.frames():
        arguments = binding.arguments(frame)
        for cells in grid.spans(len(frame)):
            yield TablePiece(frame, binding, arguments, cells)


def _swept_part(grid: Grid, piece: TablePiece, _bare: bool) -> Part:
    frame, binding, arguments, cells = piece
    rows, swept = grid.value_rows(cells), grid.swept(cells)
    arguments = [
        swept.get(source.parameter.name, argument) if source.column is None else _at(argument, rows)
        for source, argument in zip(binding.sources, arguments, strict=True)
    ]
    place = partial(grid.place, frame.place)
    with located(place):
        answers, failures = grid.answers(arguments, cells, threads=1)
    block = ExtendedRows(TiledRows(frame, rows), binding.columns, [*swept.values(), *answers])
    return Part(block, failures, place)


class TiledRows(Frame):
    """The rows of a frame that `picks` numbers, as far as `ExtendedRows` reads them."""

    def __init__(self, frame: Frame, picks: Indices) -> None:
        super().__init__(frame.heading)
        self.frame, self.picks = frame, picks

    def __len__(self) -> int:
        return len(self.picks)

    def plain_csv(self) -> bytes | None:
        return self._lines(self.frame.plain_csv())

    def open_jsonl(self) -> bytes | None:
        return self._lines(self.frame.open_jsonl())

    def cells(self, column: int) -> list[str]:
        return list(_at(self.frame.cells(column), self.picks))

    def stored(self, column: int) -> Any:
        return _at(self.frame.stored(column), self.picks)

    def block(self, columns: Sequence[int], allow_missing: bool = False) -> Array:
        return self.frame.block(columns, allow_missing)[self.picks]

    def _lines(self, text: bytes | None) -> bytes | None:
        return text and b"\n".join([*_at(text.split(b"\n"), self.picks), b""])


def _at(column: Any, rows: Indices) -> Any:
    """A column is a list, or an array of NumPy's or pyarrow's."""
    if isinstance(column, list):
        return list(map(column.__getitem__, rows.tolist()))
    return column.take(rows)
