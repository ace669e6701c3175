"""Set a grid's rows of numbers apart from the titles, the header and the notes around them."""

from collections.abc import Sequence

from variate._support.labels import counts_up, folded
from variate.errors import InputError
from variate_cli.input.layout.block import Row
from variate_cli.input.layout.grid import Grid
from variate_cli.input.text.cells import count_numbers, is_prose
from variate_cli.input.text.numerals import is_text, quoted

# Between spaces, a title may have just as many words as there are columns.
TITLE_WORDS = frozenset({"=", "matrix", "covariance", "covariances", "correlation", "correlations"})


def split_off_titles(grid: Grid) -> tuple[list[Row], list[Row]]:
    """The rows above the numbers, and the rows of numbers. Notes below them are dropped."""
    rows = [_join_label(row) for row in grid.rows] if grid.spaced else grid.rows
    start = _first_numbers(grid.name, rows)
    while start and _continues_upwards(rows[start - 1], rows[start]):
        start -= 1
    stop = len(rows)
    while stop > start + 1 and is_prose(rows[stop - 1].cells):
        stop -= 1
    return grid.rows[:start], rows[start:stop]


def text_header(grid: Grid, above: Sequence[Row], body: Sequence[Row]) -> Row | None:
    """The row above the numbers that names their columns. Other rows there are titles."""
    side = [row.cells[0] for row in body]
    if holds_text(side):
        for row in reversed(above):
            if row.filled >= len(side) and folded("".join(side)) in folded("".join(row.cells)):
                return row
    fitting = [row for row in above[-2:] if _fits_above(row, body, grid.spaced)]
    if len(fitting) == 2 and fitting[0].filled == fitting[1].filled > 1 and not grid.spaced:
        distinct = [row for row in fitting if len(set(row.cells[: row.filled])) == row.filled]
        if len(distinct) != 1:
            raise InputError(
                f"{grid.name}: {grid.unit}s {fitting[0].number} and {fitting[1].number} both look "
                "like a header; remove one, or skip both with --no-header"
            )
        return distinct[0]
    return fitting[-1] if fitting else None


def holds_text(column: Sequence[str]) -> bool:
    return 2 * sum(map(is_text, column)) > len(column)


def _join_label(row: Row) -> Row:
    """Between spaces, a label of several words arrives as several cells."""
    words = next((i for i, cell in enumerate(row.cells) if not is_text(cell)), 0)
    if words < 2:
        return row
    return row._replace(cells=[" ".join(row.cells[:words]), *row.cells[words:]])


def _first_numbers(name: str, rows: Sequence[Row]) -> int:
    """The first row with two numbers or, in a single column, with one."""
    for least, prose_too in ((2, False), (1, False), (1, True)):
        for index, row in enumerate(rows):
            if count_numbers(row.cells) >= least and (prose_too or not is_prose(row.cells)):
                return index
    raise InputError(
        f"{name} holds no numbers; it starts with {quoted(rows[0].cells[0])}. "
        "If another mark separates the cells, name it with --delimiter"
    )


def _continues_upwards(row: Row, below: Row) -> bool:
    """Whether `row` is the tip of a triangle, or a row of numbers with faults in it."""
    cells = row.cells[: row.filled]
    if row.number + 1 < below.number and is_text(cells[0]) and not is_text(below.cells[0]):
        return False
    if not count_numbers(cells):
        return all(cells) and not any(map(is_text, cells[1:] or cells))
    tip = row.filled == below.filled - 1 and not is_text(cells[-1])
    return tip or (row.filled == below.filled and 2 * sum(map(is_text, cells)) <= row.filled + 1)


def _fits_above(row: Row, body: Sequence[Row], spaced: bool) -> bool:
    width = max(line.filled for line in body)
    if spaced and any(cell.lower() in TITLE_WORDS or cell.endswith(":") for cell in row.cells):
        return False
    if row.number + 1 < body[0].number and row.cells[0] and count_numbers(row.cells):
        return False
    if row.filled == width - 1:  # R writes no corner above row names.
        side = [line.cells[0] for line in body]
        labelled = holds_text(side) or counts_up(side) or width == len(body) + 1
        return labelled and (row.filled > 1 or width == 2)
    if row.filled > width:  # Too many names are a fault, but a title may have many words.
        return not spaced
    return row.filled == width and all(row.cells[1:width])
