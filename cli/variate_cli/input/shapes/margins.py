"""Take the text that borders a block of numbers as the labels of its rows and columns."""

from collections.abc import Sequence

from variate._support.labels import counts_up
from variate_cli.input.cells import Row, clean_label, holds_text, same_labels
from variate_cli.input.numerals import is_text
from variate_cli.input.shapes.block import Block
from variate_cli.input.source import Heading

SMALLEST_PRINTED_TRIANGLE = 3  # Rows of two numbers and of one are more likely a fault.


def labelled_block(heading: Heading, header: list[str], body: list[Row]) -> Block:
    if _ends_in_text(heading, header, body):
        header, body = _without_last_text(header, body)
    if _starts_with_index_name(header, body):
        body = body[1:]
    depth = _label_depth(heading, header, body)
    width = max(row.filled for row in body) - depth
    row_labels = tuple(clean_label(row.cells[depth - 1]) for row in body) if depth else ()
    column_labels = tuple(header[depth:] if _has_corner(header, body[0], width) else header)
    end = depth + max(width, len(column_labels))
    rows = [row._replace(cells=row.cells[depth:end]) for row in body]
    if heading.spaced and heading.purpose.square and _is_upper_triangle(rows):
        # Between spaces, its empty cells cannot be seen.
        rows = [row._replace(cells=[""] * i + row.cells) for i, row in enumerate(rows)]
    return Block(heading, rows, row_labels, column_labels)


def _ends_in_text(heading: Heading, header: list[str], body: list[Row]) -> bool:
    """Whether the last column is text, below a header that names the others."""
    width = body[0].filled
    if width < 2 or len(header) < width - 1 or not (len(body) > 1 or heading.keyed):
        return False
    return all(r.filled == width and not r.tail and is_text(r.cells[width - 1]) for r in body)


def _without_last_text(header: list[str], body: list[Row]) -> tuple[list[str], list[Row]]:
    """A last column of text is the labels of the rows, or remarks if they have labels already."""
    last = body[0].filled - 1
    if is_text(body[0].cells[0]) or not header[0]:
        return header[:-1], [row._replace(cells=row.cells[:last]) for row in body]
    names, labels = header[:last], [row.cells[last] for row in body]
    order = list(map(names.index, labels) if sorted(names) == sorted(labels) else range(last))
    rows = [Row(row.number, [row.cells[last], *(row.cells[i] for i in order)]) for row in body]
    return ["", *(names[i] for i in order)], rows


def _starts_with_index_name(header: list[str], body: list[Row]) -> bool:
    """pandas prints the name of the index on a line of its own."""
    word, side = body[0].cells[0], [row.cells[0] for row in body[1:]]
    if body[0].filled != 1 or not side or not is_text(word):
        return False
    # A variable's own name stands alone at the tip of a triangle without its diagonal.
    is_above_full_row = body[1].filled == len(header) > 2
    return (word not in header or is_above_full_row) and same_labels(header[-len(side) :], side)


def _has_corner(header: list[str], first: Row, width: int) -> bool:
    """Whether the header has a cell above the labels of the rows. R's has none."""
    if not header or not header[0]:
        return bool(header)
    # A triangle without its diagonal is one column narrower than its header, corner or no corner.
    repeats_first_label = header[0] == first.cells[0] and header[1:2] != [header[0]]
    starts_with_first_variable = repeats_first_label or header[0] == "1"
    lacks_diagonal = starts_with_first_variable and first.filled == 1
    return len(header) > (width + 1 if lacks_diagonal else width)


def _is_upper_triangle(rows: list[Row]) -> bool:
    size = len(rows)
    return size >= SMALLEST_PRINTED_TRIANGLE and [r.width for r in rows] == [*range(size, 0, -1)]


def _label_depth(heading: Heading, header: list[str], body: Sequence[Row]) -> int:
    """How many columns of labels stand left of the numbers. Two are row numbers, then names."""
    width, stated = max(row.filled for row in body), heading.options.row_labels
    if stated is False or width < 2:
        return 0
    side, second = [row.cells[0] for row in body], ["".join(row.cells[1:2]) for row in body]
    is_numbered = counts_up([cell.rstrip(".") for cell in side])
    if width > 2 and is_numbered and (all(map(is_text, second)) or same_labels(header[2:], second)):
        return 2
    is_unnamed = bool(header) and (not header[0] or len(header) == width - 1)
    is_index = stated or heading.index_columns == (0,) or is_unnamed
    if is_index or all(map(is_text, side)) or same_labels(header[1:], side):
        return 1
    if not heading.purpose.square:
        return int(holds_text(side))
    has_spare_column = width > len(body) > 1  # Without one, text here is a mistyped number.
    return int(has_spare_column and (counts_up(side) or holds_text(side)))
