"""Take what borders a grid's numbers as their labels. docs/input.md gives the rules."""

from collections.abc import Sequence

from variate._support.labels import counts_up, folded
from variate.errors import InputError
from variate_cli.input.labels import Labels, clean_label, could_be_labels
from variate_cli.input.layout.block import Block, Row
from variate_cli.input.layout.grid import Grid
from variate_cli.input.layout.titles import holds_text, split_off_titles, text_header
from variate_cli.input.options import ReadOptions
from variate_cli.input.text.numerals import is_text, value_of


def find_block(grid: Grid, square: bool) -> Block:
    """Only where the block must be `square` can its shape show that plain numbers are labels."""
    options = grid.options
    header, body = _split_off_header(grid, square)
    depth = _label_depth(header, body, options, square)
    width = max(row.filled for row in body) - depth
    row_labels = tuple(clean_label(row.cells[depth - 1]) for row in body) if depth else None
    if header:
        has_corner = len(header) > width or not header[0]
        column_labels = tuple(map(clean_label, header[depth * has_corner :])) or None
    else:
        column_labels = _commented_names(grid.comment, width, options)
    width = max(width, len(column_labels or ()))
    rows = [row._replace(cells=row.cells[depth : depth + width]) for row in body]
    if grid.spaced and square:
        rows = _indent_upper_triangle(rows)
    hint = _hint(len(rows), width, bool(header), bool(depth)) if square else ""
    return Block(grid.name, rows, row_labels, column_labels, grid.notation, grid.unit, hint)


def _split_off_header(grid: Grid, square: bool) -> tuple[list[str], list[Row]]:
    above, body = split_off_titles(grid)
    if grid.options.header is False:
        return [], body
    header = text_header(grid, above, body)
    if header is None and len(body) > 1:
        first = body[0].cells[: body[0].filled]
        if grid.options.header or _is_header_of_numbers(grid.name, first, body[1:], square):
            header, *body = body
    return header.cells[: header.filled] if header else [], body


def _is_header_of_numbers(name: str, first: list[str], rest: Sequence[Row], square: bool) -> bool:
    """Whether the first row of numbers is really labels, such as maturities of 2, 5 and 10."""
    corner, *names = first
    side = [row.cells[0] for row in rest]
    width = max(row.filled for row in rest)
    if len(first) == width - 1:
        return len(side) > 1 and _names_both_sides(first, side)
    if len(first) != width or not names:
        return False
    if not corner:
        named = any(map(is_text, names)) or all(map(is_text, side))
        return named or counts_up(names) or _names_both_sides(names, side)
    if is_text(corner) and not any(map(str.isdigit, corner)):
        numbered = len(rest) == len(names) > 1 and counts_up(names)
        return numbered or _names_both_sides(names, side)
    if square and corner == "0" and len(names) > 1 and _names_both_sides(names, side):
        raise InputError(
            f"{name}: the first row and column may be labels around a corner of 0; "
            "if so use --header --row-labels, and if they are numbers, --no-header"
        )
    return square and len(rest) == width and (counts_up(first) or sum(map(is_text, first)) > 1)


def _names_both_sides(names: Sequence[str], side: Sequence[str]) -> bool:
    """A symmetric matrix also repeats its first row in its first column, so that is not enough."""
    return _repeats(names, side) and (any(map(is_text, names)) or could_be_labels(names))


def _repeats(names: Sequence[str], side: Sequence[str]) -> bool:
    return len(names) == len(side) and all(
        folded(name) == folded(label) or value_of(name) == value_of(label)
        for name, label in zip(names, side, strict=True)
    )


def _label_depth(header: list[str], body: Sequence[Row], options: ReadOptions, square: bool) -> int:
    """How many columns of labels stand left of the numbers: none, one, or an index and one."""
    width = max(row.filled for row in body)
    if options.row_labels is False or width < 2:
        return 0
    side = [row.cells[0] for row in body]
    second = [row.cells[1] if len(row.cells) > 1 else "" for row in body]
    named = all(map(is_text, second)) or _repeats(header[2:], second)
    if width > 2 and counts_up(side) and named:
        return 2
    if options.row_labels or all(map(is_text, side)):
        return 1
    if header and (not header[0] or len(header) == width - 1 or _repeats(header[1:], side)):
        return 1
    if square:  # With no column to spare, text here is a mistyped number.
        return width > len(body) > 1 and (counts_up(side) or holds_text(side))
    return holds_text(side)


def _commented_names(words: Sequence[str], count: int, options: ReadOptions) -> Labels | None:
    """The header that `numpy.savetxt` writes as a comment."""
    names = tuple(map(clean_label, words))
    return names if options.header is not False and len(set(names)) == len(names) == count else None


def _indent_upper_triangle(rows: list[Row]) -> list[Row]:
    if len(rows) < 3 or [row.width for row in rows] != list(range(len(rows), 0, -1)):
        return rows
    return [row._replace(cells=[""] * index + row.cells) for index, row in enumerate(rows)]


def _hint(rows: int, columns: int, has_header: bool, has_row_labels: bool) -> str:
    if rows == columns + 1 and not has_header:
        return "if the first row holds labels, use --header"
    if columns == rows + 1 and not has_row_labels:
        return "if the first column holds labels, use --row-labels"
    return "if these are observations, give their covariance instead" if rows > columns else ""
