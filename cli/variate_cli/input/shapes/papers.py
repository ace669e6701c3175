"""Correlations as a paper prints them: beside means and sds, and often without a diagonal."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from variate._support.arrays import ArrayLike
from variate._support.labels import are_automatic, counts_up, folded
from variate.errors import InputError
from variate_cli.input.cells import Labels, Row
from variate_cli.input.numerals import is_missing, is_number, is_text, value_of
from variate_cli.input.shapes.block import Block

Grid = list[list[str]]


def paper_table(block: Block) -> Block:
    """The block without any columns of means and sds, and with ones on a diagonal that it lacks."""
    names, columns = block.row_labels or block.column_labels, block.column_labels
    bare = [label.strip("().") for label in columns]
    has_statistics = "1" in bare and is_text(bare[0]) and names != columns  # As in M, SD, 1, 2, 3.
    start = bare.index("1") if has_statistics else 0
    grid = [block.texts(index)[start:] for index in range(len(block.rows))]
    is_numbered = not columns or counts_up(bare[start:])
    if is_numbered:
        names = unnumbered(names)
    elif completed := _with_empty_edges(names, columns, grid):
        names, grid = completed
    elif has_statistics or [*map(folded, names[: len(columns)])] != [*map(folded, columns)]:
        return block
    size = len(grid)
    if size < 2 or len(names) not in (0, size) or any(any(cells[size:]) for cells in grid):
        return block
    grid = [_padded(cells, size) for cells in grid]
    if _lacks_ones(grid, has_last_column=len(columns) - start != size - 1):
        check_correlations(block.heading.name, list(map(value_of, chain(*grid))))
        grid = [[*cells[:i], "1", *cells[i + 1 :]] for i, cells in enumerate(grid)]
    elif not has_statistics:
        rows_have_names = bool(block.row_labels) and not are_automatic(names)
        if is_numbered and rows_have_names and len(columns) == size:
            return block._replace(row_labels=names, column_labels=names)
        return block
    return _from_grid(block, grid, names)


def with_diagonal(block: Block) -> Block:
    """A triangle with ones added, as --no-diagonal asks. Any other matrix stays as it is."""
    grid = [block.texts(index) for index in range(len(block.rows))]
    size = len(grid)
    filled = [[cell for cell in cells if not is_missing(cell)] for cells in grid]
    lengths = list(map(len, filled))
    is_lower, is_upper = lengths == [*range(1, size + 1)], lengths == [*range(size, 0, -1)]
    diagonal = [cells[-1 if is_lower else 0] for cells in filled] if is_lower or is_upper else []
    if not diagonal or all(value_of(cell) == 1 for cell in diagonal):
        return block
    check_correlations(block.heading.name, list(map(value_of, chain(*filled))))
    if is_lower:
        grid = [[*cells, "1"] for cells in [[], *filled]]
    else:
        grid = [[""] * i + ["1", *cells] for i, cells in enumerate([*filled, []])]
    names = max(block.column_labels, block.row_labels, key=len)
    if names and len(names) != size + 1 and not are_automatic(names):
        problem = f"with its diagonal it has {size + 1} variables, but it names {len(names)}"
        raise InputError(f"{block.heading.name}: {problem}; name them all, or none")
    return _from_grid(block, grid, names if len(names) == size + 1 else ())


def unnumbered(labels: Sequence[str]) -> Labels:
    """The labels without the numbers that a paper puts before them: `2. bond`, `(2) bond`."""
    return tuple(re.sub(rf"^\(?{n}[.)]* +", "", label) for n, label in enumerate(labels, 1))


def check_correlations(name: str, values: ArrayLike) -> None:
    """Only correlations have a diagonal that goes without saying."""
    if (np.abs(values) > 1).any():
        raise InputError(f"{name} lacks its diagonal; add the variances")


def _with_empty_edges(rows: Labels, columns: Labels, grid: Grid) -> tuple[Labels, Grid] | None:
    """All the names and rows, where the labels show that an empty row or column was left out."""
    if len(rows) > 1 and rows[:-1] == columns[1:]:  # A lower triangle, as R prints distances.
        return (columns[0], *rows), [[], *grid]
    if len(rows) > 1 and rows[1:] == columns[:-1]:  # An upper one.
        return (*rows, columns[-1]), [*(["", *cells] for cells in grid), []]
    if rows == columns[:-1]:
        return columns, [*grid, []]
    return None


def _lacks_ones(grid: Grid, has_last_column: bool) -> bool:
    diagonal = [cells[i] for i, cells in enumerate(grid)]
    # In brackets on the diagonal, papers give a scale's reliability.
    blank = [is_missing(cell) or (cell[0] == "(" and not is_number(cell)) for cell in diagonal]
    lacks_only_the_last = blank[-1] and all(value_of(cell) == 1 for cell in diagonal[:-1])
    return all(blank) or (lacks_only_the_last and not has_last_column)


def _padded(cells: list[str], size: int) -> list[str]:
    return cells[:size] + [""] * (size - len(cells))


def _from_grid(block: Block, grid: Grid, names: Labels) -> Block:
    rows = [Row(number, cells) for number, cells in enumerate(grid, 1)]
    return Block(block.heading._replace(unit="row"), rows, names, names)
