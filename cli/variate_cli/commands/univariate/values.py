"""Answers for values on the command line or on standard input. A few of them need no NumPy."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from variate.errors import located
from variate_cli.commands.univariate.grid import (
    BLOCK_CELLS,
    Failure,
    Grid,
    GridRows,
    Part,
    VerbCall,
)
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.results import Cells, Rows

# Importing NumPy takes as long as this many quick answers one by one, or about this many seconds.
FEW, PATIENCE = 4000, 0.1


class Piece(NamedTuple):
    """Some of the cells of a run of values, and the words that place a value in a message."""

    values: Sequence[float]
    place: Callable[[int], str]
    cells: range


def answer_values(call: VerbCall, values: Sequence[float], threads: int | None) -> Rows:
    def place(index: int) -> str:
        return f"value {index + 1}" if len(values) > 1 else ""

    grid = Grid(call, call.settings)
    pieces = [Piece(values, place, cells) for cells in grid.spans(len(values))]
    return _rows(grid, pieces, threads, len(values) * len(grid.combinations))


def answer_stream(call: VerbCall, reading: ReadOptions, threads: int | None) -> Rows:
    from variate_cli.input.shapes.values import Values, read_values

    def place(batch: Values, index: int) -> str:
        return f"{batch.name}, line {batch.lines[index]}"

    grid = Grid(call, call.settings)
    pieces = (
        Piece(batch.values, partial(place, batch), cells)
        for batch in read_values("-", reading)
        for cells in grid.spans(len(batch.values))
    )
    if os.isatty(0):
        note("Type the values, one per line, and end with Ctrl-D.")
    return _rows(grid, pieces, threads, None)


def _rows(grid: Grid, pieces: Iterable[Piece], threads: int | None, total: int | None) -> Rows:
    """If no option varies, the answers need no other column, and a pipe gets them alone."""
    columns = [grid.call.argument, *grid.varying, *grid.call.answers]
    is_one_block = total is not None and total <= BLOCK_CELLS
    work = partial(_part, grid, threads if is_one_block else 1)
    return GridRows(columns, pieces, work, threads, total, may_be_bare=not grid.varying)


def _part(grid: Grid, threads: int | None, piece: Piece, bare: bool) -> Part:
    place = partial(grid.place, piece.place)
    with located(place):
        if len(piece.cells) <= FEW:
            rows, failures = _few(grid, piece, threads)
            return Part(Cells([row[1:] for row in rows] if bare else rows), failures, place)
        columns, failures = _many(grid, piece, threads)
    from variate_cli.output.numbers import Numbers

    return Part(Numbers(*(columns[1:] if bare else columns)), failures, place)


def _few(grid: Grid, piece: Piece, threads: int | None) -> tuple[list[Any], list[Failure]]:
    """The rows, one by one. If the law proves slow, the rest go together, on threads."""
    count = len(grid.combinations)
    cells = [(piece.values[cell // count], grid.combinations[cell % count]) for cell in piece.cells]
    deadline = time.monotonic() + PATIENCE

    def asked() -> Iterator[tuple[int, Sequence[Any]]]:
        for cell, (value, combination) in zip(piece.cells, cells, strict=True):
            yield cell, (value, *combination.values())
            if time.monotonic() > deadline:
                return

    answers, failures = grid.one_by_one(asked())
    if rest := piece.cells[len(answers) :]:
        columns, later = _many(grid, piece._replace(cells=rest), threads)
        answers += zip(*(c.tolist() for c in columns[-len(grid.call.answers) :]), strict=True)
        failures += later
    rows = [
        (value, *(combination[name] for name in grid.varying), *answer)
        for (value, combination), answer in zip(cells, answers, strict=True)
    ]
    return rows, failures


def _many(grid: Grid, piece: Piece, threads: int | None) -> tuple[list[Any], list[Failure]]:
    """The columns of the value, of the options that vary, and of the answers."""
    import numpy as np

    rows = grid.value_rows(piece.cells)
    x = np.asarray(piece.values[rows[0] : rows[-1] + 1])[rows - rows[0]]
    swept = grid.swept(piece.cells)
    answers, failures = grid.answers(
        [x, *(grid.combinations[0] | swept).values()], piece.cells, threads
    )
    return [x, *swept.values(), *answers], failures
