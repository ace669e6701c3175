"""Answers for the rows of a table, whose columns are named like the options."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.commands.univariate.options import SYNONYMS, Given
from variate_cli.commands.univariate.values import Question
from variate_cli.input.frame import Frame
from variate_cli.input.options import ReadOptions
from variate_cli.input.pipeline import map_ahead
from variate_cli.input.table import InputTable, open_table
from variate_cli.output.results import Converted, RowBlock, Rows
from variate_cli.output.rows import ExtendedRows

# What tables commonly call a quantity, tried in order where no column has its own name.
OTHER_NAMES = {"x": ("t", "f", "q"), "ncp": ("delta", "nc")}


class Binding(NamedTuple):
    """Where each argument of a verb comes from: a column's index, or a fixed value."""

    sources: Sequence[int | float]

    @property
    def columns(self) -> list[int]:
        return [source for source in self.sources if isinstance(source, int)]

    def arguments(self, batch: Frame) -> list[Any]:
        read = iter(batch.block(self.columns).T)
        return [next(read) if isinstance(source, int) else source for source in self.sources]


def bind(
    table: InputTable, names: Sequence[str], given: Given, defaults: Mapping[str, float]
) -> Binding:
    """Each of the `names` from its column, or else from the options `given` or their defaults."""
    sources: list[int | float] = []
    for name in names:
        value = given.get(name)
        column = _find(table, name, guess=value is None)
        if column is not None and value is not None:
            raise InputError(
                f"{name} is given twice, as --{name} and as the column {table.columns[column]} "
                f"of {table.name}; leave one out"
            )
        source = next((s for s in (column, value, defaults.get(name)) if s is not None), None)
        if source is None:
            remedy = f"add one, or give --{name}" if name in given else "add one"
            raise InputError(
                f"{table.name} has no column {name}, only {listed(table.columns)}; {remedy}"
            )
        sources.append(source)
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


def answer_table(
    question: Question, source: str, reading: ReadOptions, threads: int | None
) -> Rows:
    table = open_table(source, reading)
    binding = bind(table, [question.argument, *question.given], question.given, question.defaults)

    def blocks(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        def work(batch: Frame) -> Converted:
            arguments = binding.arguments(batch)
            results = question.ask(*arguments, place=lambda row: f"{batch.place(row)}: ")
            return convert(ExtendedRows(batch, binding.columns, results))

        return map_ahead(work, table.frames(), threads)

    return Rows([*table.columns, *question.answers], blocks)
