"""A symmetric matrix given pair by pair: in long form, or as a paper prints its correlations."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from variate._support.arrays import ArrayLike, Indices
from variate._support.labels import are_automatic, counts_up, folded
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Labels, Row, clean_label
from variate_cli.input.frame import Frame
from variate_cli.input.numerals import is_missing, is_text, is_value, most_digits, value_of
from variate_cli.input.shapes.block import Block, array_block
from variate_cli.input.table import InputTable, conflict


def is_long_form(first: Frame) -> bool:
    """Whether most rows are two labels and a number, perhaps after a row number."""
    head = [] if first.array is not None else [row for row in first.head if not row.commented]
    pairs = set(filter(None, map(_pair_in, head)))
    # Five rows of whole numbers may be a header and a small matrix.
    least = 6 if any(map(str.isdigit, chain(*pairs))) else 3
    return len(pairs) >= least and 2 * len(pairs) > len(head)


def long_form(first: Frame, frames: Iterator[Frame]) -> Block:
    top, *others = (_pair_in(row) or () for row in first.head if not row.commented)
    headed = {*top}.isdisjoint(chain(*others))  # The labels of a pair would recur.
    first.heading = first.heading._replace(options=first.heading.options._replace(header=headed))
    table = InputTable(frames)
    last, name = len(table.columns) - 1, table.name
    values, places, sides = next(table.batches([last], [last - 2, last - 1], limits.PAIRS + 1))
    limits.check(name, "rows of a matrix in long form", len(values), limits.PAIRS)
    labels, (i, j) = _positions(*sides)
    limits.check_dimension(name, len(labels))
    if rows := conflict(i * len(labels) + j, values):
        pair = f"{labels[i[rows[1]]]} and {labels[j[rows[1]]]}"
        raise InputError(f"{table.heading.place(places[rows[1]])}: {pair} come twice")
    matrix = np.full((len(labels), len(labels)), np.nan)
    matrix[i, j] = values[:, 0]
    matrix = np.where(np.isnan(matrix), matrix.T, matrix)
    if np.isnan(matrix.diagonal()).all():
        _check_correlations(name, values.ravel())
        np.fill_diagonal(matrix, 1)
    if np.isnan(matrix).any():
        pair = " and ".join(labels[k] for k in divmod(np.isnan(matrix).argmax(), len(labels)))
        raise InputError(f"{name} is not square, and as a list of pairs it lacks {pair}")
    digits = most_digits(table.first.sample(last), table.heading.notation)
    columns = () if counts_up(labels) else labels
    return array_block(table.heading._replace(columns=columns, digits=digits), matrix)


def paper_table(block: Block) -> Block:
    """The block without any columns of means and sds, and with ones on a diagonal that it lacks."""
    rows, columns = block.row_labels or block.column_labels, block.column_labels
    bare = [label.strip("().") for label in columns]
    start = bare.index("1") if "1" in bare and is_text(bare[0]) and rows != columns else 0
    grid = [block.texts(index)[start:] for index in range(len(block.rows))]
    if numbered := not columns or counts_up(bare[start:]):
        rows = unnumbered(rows)
    elif len(rows) > 1 and rows[:-1] == columns[1:]:  # R leaves out the empty row and column.
        rows, grid = (columns[0], *rows), [[], *grid]
    elif len(rows) > 1 and rows[1:] == columns[:-1]:
        rows, grid = (*rows, columns[-1]), [*(["", *cells] for cells in grid), []]
    elif rows == columns[:-1]:
        rows, grid = columns, [*grid, []]
    elif start or [*map(folded, rows[: len(columns)])] != [*map(folded, columns)]:
        return block
    size = len(grid)
    if size < 2 or len(rows) not in (0, size) or any(any(cells[size:]) for cells in grid):
        return block
    grid = [[*cells, *[""] * size][:size] for cells in grid]
    # In brackets on the diagonal, papers give a scale's reliability.
    blank = [is_missing(cells[i]) or cells[i].startswith("(") for i, cells in enumerate(grid)]
    ones = [value_of(cells[i]) == 1 for i, cells in enumerate(grid)]
    if all(blank) or (len(columns) - start == size - 1 and all(ones[:-1]) and blank[-1]):
        _check_correlations(block.heading.name, [value_of(c) for cells in grid for c in cells])
        grid = [[*cells[:i], "1", *cells[i + 1 :]] for i, cells in enumerate(grid)]
    elif not start:
        renamed = numbered and len(columns) == size and block.row_labels and not are_automatic(rows)
        return block._replace(row_labels=rows, column_labels=rows) if renamed else block
    filled = [Row(number, cells) for number, cells in enumerate(grid, 1)]
    return Block(block.heading._replace(unit="row"), filled, rows, rows)


def unnumbered(labels: Sequence[str]) -> Labels:
    """The labels without the numbers that a paper puts before them: `2. bond`, `(2) bond`."""
    return tuple(re.sub(rf"^\(?{n}[.)]* +", "", label) for n, label in enumerate(labels, 1))


def _pair_in(row: Row) -> tuple[str, str] | None:
    if row.filled not in (3, 4) or (row.filled == 4 and is_text(row.cells[0])):
        return None
    first, second, value = row.cells[row.filled - 3 : row.filled]
    labels = all(is_text(label) or label.isdigit() for label in (first, second))
    return (first, second) if labels and is_value(value) else None


def _positions(firsts: list[str], seconds: list[str]) -> tuple[list[str], list[Indices]]:
    """The labels in their order, and the position of each cell's label."""
    # A triangle without its diagonal names its first variable on one side only.
    cells = dict.fromkeys(firsts + seconds if seconds[0] in firsts else seconds + firsts)
    labels = list(dict.fromkeys(map(clean_label, cells)))
    labels = sorted(labels, key=value_of) if all(map(str.isdigit, labels)) else labels
    position = {label: place for place, label in enumerate(labels)}
    position = {cell: position[clean_label(cell)] for cell in cells}
    return labels, [np.array(list(map(position.get, side))) for side in (firsts, seconds)]


def _check_correlations(name: str, values: ArrayLike) -> None:
    if (np.abs(values) > 1).any():
        raise InputError(f"{name} lacks its diagonal; add the variances")
