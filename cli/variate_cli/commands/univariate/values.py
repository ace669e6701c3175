"""Answers for values on the command line or on standard input. A few of them need no NumPy."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from variate.errors import NoSolutionError, located
from variate_cli.commands.univariate.options import Given, required
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.results import Cells, Converted, RowBlock, RowMap, Rows

FEW = 4000  # Answering this many one by one takes as long as importing NumPy.


class Question(NamedTuple):
    """A verb of the library, called with the argument and then the `given` parameters."""

    function: Callable[..., Any]
    argument: str  # "x" or "p".
    given: Given
    answers: tuple[str, ...]  # The names of its results.
    defaults: Mapping[str, float] = {}

    def with_defaults(self) -> Given:
        return {k: self.defaults.get(k) if v is None else v for k, v in self.given.items()}

    def check_options(self) -> None:
        """Refuse a bad option before any input is read, so that no row takes the blame."""
        stand_ins = (0.5 if value is None else value for value in self.given.values())
        with suppress(NoSolutionError):
            self.function(0.0, *stand_ins)

    def ask(self, *arguments: Any, place: Callable[[int], str]) -> tuple[Any, ...]:
        """The results, on this thread. An error starts with the `place` of its row."""
        with located(place):
            result = self.function(*arguments, threads=1)
        return result if isinstance(result, tuple) else (result,)


def answer_values(question: Question, values: Sequence[float]) -> Rows:
    parameters = required(question.with_defaults())

    def place(index: int) -> str:
        return f"value {index + 1}: " if len(values) > 1 else ""

    def blocks(bare: bool) -> RowMap:
        return lambda convert: iter([convert(_block(question, values, parameters, place, bare))])

    return Rows([question.argument, *question.answers], blocks(False), blocks(True), len(values))


def answer_stream(question: Question, reading: ReadOptions, threads: int | None) -> Rows:
    from variate_cli.input.pipeline import map_ahead
    from variate_cli.input.shapes.values import Values, read_values

    parameters = required(question.with_defaults())
    if os.isatty(0):
        note("Type the values, one per line, and end with Ctrl-D.")

    def blocks(bare: bool) -> RowMap:
        def run(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
            def work(batch: Values) -> Converted:
                def place(index: int) -> str:
                    return f"{batch.name}, line {batch.line(index)}: "

                return convert(_block(question, batch.values, parameters, place, bare))

            return map_ahead(work, read_values("-", reading), threads)

        return run

    return Rows([question.argument, *question.answers], blocks(False), blocks(True))


def _block(
    question: Question,
    values: Sequence[float],
    parameters: Sequence[float],
    place: Callable[[int], str],
    bare: bool,
) -> RowBlock:
    if len(values) > FEW:
        import numpy as np

        from variate_cli.output.numbers import Numbers

        array = np.asarray(values)
        columns = (array, *question.ask(array, *parameters, place=place))
        return Numbers(*columns[bare:])
    rows: list[tuple[float, ...]] = []
    for value in values:
        row = (value, *question.ask(value, *parameters, place=lambda _: place(len(rows))))
        rows.append(row[bare:])
    return Cells(rows)
