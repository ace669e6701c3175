"""A verb's answers for each value and each combination of the options, with gaps where it fails."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from variate._support.parallel import ordered_map
from variate.errors import NoSolutionError, VariateError
from variate_cli.commands.univariate.options import Settings, spelled
from variate_cli.output.gaps import Gaps
from variate_cli.output.results import Converted, RowBlock, Rows

BLOCK_CELLS = 1 << 17
PIECES = 32  # A run of cells that holds a failure is cut into this many, to find the others.


class VerbCall(NamedTuple):
    """A verb of the library, called with the argument and then the parameters by name."""

    function: Callable[..., Any]
    argument: str  # "x" or "p".
    settings: Settings
    answers: tuple[str, ...]  # The names of its results.
    domain: tuple[float, float] = (-math.inf, math.inf)  # Of the argument.

    def ask(self, x: Any, *parameters: Any, threads: int | None = 1) -> tuple[Any, ...]:
        named = dict(zip(self.settings.given, parameters, strict=True))
        result = self.function(x, **named, threads=threads)
        return result if isinstance(result, tuple) else (result,)


class Failure(NamedTuple):
    cell: int
    error: VariateError


class Part(NamedTuple):
    """Some rows of the output, and those of its cells that have no answer."""

    block: RowBlock
    failures: Sequence[Failure]
    place: Callable[[int], str]  # What a message about a cell starts with.


class Grid:
    """Cell k holds value k // len(combinations), with combination k % len(combinations)."""

    def __init__(self, call: VerbCall, settings: Settings) -> None:
        self.call = call
        self.combinations = settings.combinations()
        self.varying = settings.varying

    def spans(self, values: int) -> list[range]:
        """The cells of so many values, in blocks."""
        cells = range(values * len(self.combinations))
        return [cells[start : start + BLOCK_CELLS] for start in cells[::BLOCK_CELLS]]

    def value_rows(self, cells: range) -> Any:
        import numpy as np

        return np.arange(cells.start, cells.stop) // len(self.combinations)

    def swept(self, cells: range) -> dict[str, Any]:
        """The column of each option that varies."""
        import numpy as np

        picks = np.arange(cells.start, cells.stop) % len(self.combinations) if self.varying else ()
        return {name: column[picks] for name, column in self._columns.items()}

    @cached_property
    def _columns(self) -> dict[str, Any]:
        import numpy as np

        return {n: np.array([each[n] for each in self.combinations], float) for n in self.varying}

    def place(self, place_value: Callable[[int], str], cell: int) -> str:
        value, combination = divmod(cell, len(self.combinations))
        parts = place_value(value), spelled(self.combinations[combination], self.varying)
        return "".join(f"{part}: " for part in parts if part)

    def answers(
        self, arguments: Sequence[Any], cells: range, threads: int | None
    ) -> tuple[Sequence[Any], list[Failure]]:
        """The columns of results for these cells, from a column or a value for each argument."""
        import numpy as np

        if len(cells) <= PIECES:
            rows, failures = self.one_by_one(zip(cells, rows_of(arguments), strict=False))
            return list(np.array(rows).reshape(len(cells), len(self.call.answers)).T), failures
        try:
            return over_rows(partial(self.call.ask, threads=threads), arguments), []
        except VariateError:
            size = math.ceil(len(cells) / PIECES)
        pieces = [slice(start, start + size) for start in range(0, len(cells), size)]
        found = [self.answers(row_of(arguments, piece), cells[piece], threads) for piece in pieces]
        columns = np.concatenate([columns for columns, _ in found], axis=1)
        return list(columns), [failure for _, failures in found for failure in failures]

    def one_by_one(
        self, asked: Iterable[tuple[int, Sequence[Any]]]
    ) -> tuple[list[tuple[float, ...]], list[Failure]]:
        """The results for each cell and its arguments, without NumPy."""
        rows, failures = [], []
        for cell, arguments in asked:
            try:
                rows.append(self.call.ask(*arguments))
            except VariateError as error:
                if not self._leaves_empty(error, arguments[0]):
                    raise error.at_row(cell) from None
                rows.append((math.nan,) * len(self.call.answers))
                failures.append(Failure(cell, error.at_row(None)))
        return rows, failures

    def _leaves_empty(self, error: VariateError, value: float) -> bool:
        """Whether the cell is only impossible. Bad data, such as a p of 2, stop the command."""
        least, most = self.call.domain
        return isinstance(error, NoSolutionError) or bool(self.varying and least <= value <= most)


class GridRows(Rows):
    """Rows whose `ok` turns false if any was left empty. That is known once they are written."""

    ok = True

    def __init__(
        self,
        columns: Sequence[str],
        tasks: Iterable[Any],
        work: Callable[[Any, bool], Part],  # From a task, and whether to give the answers alone.
        threads: int | None,
        total: int | None = None,
        may_be_bare: bool = False,
    ) -> None:
        bare = partial(self._blocks, True) if may_be_bare else None
        super().__init__(columns, partial(self._blocks, False), bare, total)
        self._tasks, self._work, self._threads = tasks, work, threads

    def _blocks(self, bare: bool, convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        def converted(task: Any) -> tuple[Part, Converted]:
            part = self._work(task, bare)
            if len(part.failures) == self.total and part.failures:  # There is no table to keep.
                cell, error = part.failures[0]
                raise type(error)(part.place(cell) + error.reason)
            return part, convert(part.block)

        gaps, cells = Gaps(), 0
        for part, result in ordered_map(converted, self._tasks, self._threads):
            cells += len(part.block)
            for cell, error in part.failures:
                gaps.add(part.place(cell) + error.reason if gaps.wants_reasons else "")
            yield result
        gaps.report(cells)
        self.ok = not gaps.count


def row_of(arguments: Sequence[Any], row: int | slice) -> list[Any]:
    """An argument is an array, a list with a vector for each row, or one value for all rows."""
    return [each[row] if _is_column(each) else each for each in arguments]


def rows_of(arguments: Sequence[Any]) -> Iterator[list[Any]]:
    return (row_of(arguments, row) for row in range(len(arguments[0])))


def over_rows(function: Callable[..., Sequence[Any]], arguments: Sequence[Any]) -> Sequence[Any]:
    """The function's columns of results. A vector in each row means one call for each row."""
    if not any(isinstance(each, list) for each in arguments):
        return function(*arguments)
    import numpy as np

    results: list[Sequence[Any]] = []
    try:
        results.extend(function(*row) for row in rows_of(arguments))
    except VariateError as error:
        raise error.at_row(len(results)) from None
    return [np.hstack(column) for column in zip(*results, strict=True)] or [np.empty(0)]


def _is_column(argument: object) -> bool:
    return isinstance(argument, list) or bool(getattr(argument, "ndim", 0))
