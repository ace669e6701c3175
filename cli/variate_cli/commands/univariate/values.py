"""Answers for values on the command line or on standard input. A few of them need no NumPy."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from variate._support.parallel import ordered_map
from variate.errors import VariateError, located
from variate_cli.commands.univariate.options import Settings, spelled
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.results import Cells, Converted, RowBlock, Rows

FEW = 4000  # Answering this many one by one takes as long as importing NumPy.
BLOCK_ROWS = 1 << 17


class VerbCall(NamedTuple):
    """A verb of the library, called with the argument and then the parameters by name."""

    function: Callable[..., Any]
    argument: str  # "x" or "p".
    settings: Settings
    answers: tuple[str, ...]  # The names of its results.

    def ask(self, x: Any, *parameters: Any) -> tuple[Any, ...]:
        """The results, on this thread."""
        named = dict(zip(self.settings.given, parameters, strict=True))
        result = self.function(x, **named, threads=1)
        return result if isinstance(result, tuple) else (result,)


class Piece(NamedTuple):
    """Some of the values, and the words that place each of them in a message."""

    values: Sequence[float]
    place: Callable[[int], str]
    start: int = 0


def answer_values(call: VerbCall, values: Sequence[float], threads: int | None) -> Rows:
    whole = Piece(values, lambda index: f"value {index + 1}" if len(values) > 1 else "")
    return _rows(call, [whole], threads, len(values))


def answer_stream(call: VerbCall, reading: ReadOptions, threads: int | None) -> Rows:
    from variate_cli.input.shapes.values import Values, read_values

    def piece(batch: Values) -> Piece:
        return Piece(batch.values, lambda index: f"{batch.name}, line {batch.lines[index]}")

    rows = _rows(call, map(piece, read_values("-", reading)), threads, None)
    if os.isatty(0):
        note("Type the values, one per line, and end with Ctrl-D.")
    return rows


def _rows(call: VerbCall, pieces: Iterable[Piece], threads: int | None, count: int | None) -> Rows:
    """A row for each value and each combination of the options. A lone combination can go bare."""
    combinations, varying = call.settings.combinations(), call.settings.varying
    size = max(BLOCK_ROWS // len(combinations), 1)

    def blocks(bare: bool, convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        parts = (
            Piece(values[start : start + size], place, start)
            for values, place, _ in pieces
            for start in range(0, len(values), size)
        )
        tasks = parts if count is None else list(parts)
        return ordered_map(
            lambda piece: convert(_block(call, combinations, piece, bare)), tasks, threads
        )

    return Rows(
        [call.argument, *varying, *call.answers],
        partial(blocks, False),
        None if varying else partial(blocks, True),
        count and count * len(combinations),
    )


def _block(
    call: VerbCall, combinations: Sequence[dict[str, Any]], piece: Piece, bare: bool
) -> RowBlock:
    varying = call.settings.varying

    def place(row: int) -> str:
        value, combination = divmod(row, len(combinations))
        parts = piece.place(piece.start + value), spelled(combinations[combination], varying)
        return "".join(f"{part}: " for part in parts if part)

    if len(piece.values) * len(combinations) > FEW:
        import numpy as np

        from variate_cli.output.numbers import Numbers

        x = np.asarray(piece.values).repeat(len(combinations))
        swept = {n: np.resize([float(each[n]) for each in combinations], len(x)) for n in varying}
        with located(place):
            results = call.ask(x, *(combinations[0] | swept).values())
        return Numbers(*(x, *swept.values(), *results)[bare:])
    rows: list[tuple[float, ...]] = []
    try:
        for value in piece.values:
            for each in combinations:
                row = (value, *map(each.__getitem__, varying), *call.ask(value, *each.values()))
                rows.append(row[bare:])
    except VariateError as error:
        raise type(error)(f"{place(len(rows))}{error.reason}") from error
    return Cells(rows)
