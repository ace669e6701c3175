"""Find the block of numbers in some frames, and take what borders it as its labels."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from variate._support.labels import counts_up
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import (
    Commented,
    Row,
    as_row,
    check_not_shortened,
    clean_label,
    filled_width,
    has_number,
    holds_text,
    is_comment,
    is_names,
    is_note,
    is_prose,
    same_labels,
)
from variate_cli.input.frame import ANOTHER_TABLE, HEAD_ROWS, Frame, peeked
from variate_cli.input.header import find_header
from variate_cli.input.numerals import STARS, is_number, is_text
from variate_cli.input.shapes.block import Block, array_block
from variate_cli.input.shapes.printout import join_label, rejoin_panels
from variate_cli.input.source import Heading

KEPT_CELLS = 32  # This many cells of a long row stay text: its labels, and a sample of its numbers.


def read_block(frames: Iterator[Frame]) -> Block:
    first, frames = peeked(frames)
    heading, header = first.heading, list(first.heading.columns)
    if first.array is not None:
        return _only_array(heading, frames)
    rows = _gather(heading, frames)
    body = [row for row in rows if not row.commented]
    while len(body) > 1 and not heading.keyed and _is_remark(*body[-2:]):
        body.pop()
    if heading.spaced:
        body = list(map(join_label, rejoin_panels(body)))
    if not heading.keyed:
        found = find_header(heading, sorted([*body, *(row for row in rows if row.commented)]))
        header, body = found.names, found.body
    if heading.spaced and heading.purpose.streamed:  # R prints ", , 2" and a header above a draw.
        body = [row for row in body if row.cells[0] != ", ," and row.cells != header]
    if not body:
        raise InputError(f"{heading.name} is empty")
    for row in body[2:]:
        if is_names(row.cells) and not heading.spaced and row.cells[1:] == header[1:]:
            raise InputError(f"{heading.place(row.number)}: a second header{ANOTHER_TABLE}")
    return _labelled(heading, header, body)


def _only_array(heading: Heading, frames: Iterator[Frame]) -> Block:
    limits.check_dimension(heading.name, max((1, *heading.shape)[-2:]))
    arrays = []
    for array in (frame.array for frame in frames if frame.array is not None and len(frame)):
        arrays.append(array)
        if array.ndim > 2 and (len(arrays) > 1 or math.prod(array.shape[:-2]) > 1):
            raise InputError(f"{heading.name} holds several matrices, but one is needed")
    if not arrays:
        raise InputError(f"{heading.name} is empty")
    values = np.concatenate(arrays)
    return array_block(heading, values.reshape((1, 1, *(heading.shape or values.shape))[-2:]))


def _gather(heading: Heading, frames: Iterator[Frame]) -> list[Row]:
    """The rows that hold something, without the empty columns to their left."""
    rows: list[Row] = []
    for number, cells in (record for frame in frames for record in frame.rows()):
        if not (filled := filled_width(cells)):
            continue
        if not heading.purpose.streamed or len(rows) > 5 * HEAD_ROWS:  # Draws may be side by side.
            labelled = not rows or not is_number(rows[0].cells[0])
            labels = labelled * (1 + is_text("".join(cells[1:2])))
            limits.check_dimension(heading.name, filled - labels)
        limits.check(heading.name, "rows", len(rows) - limits.PREAMBLE_ROWS, limits.DIMENSION)
        below_header = len(rows) >= HEAD_ROWS // 2
        row = _packed(heading, number, cells) if below_header else as_row(number, cells)
        if is_comment(cells[0]):
            row = row._replace(commented=not _is_labelled_row(cells, rows))
        check_not_shortened(heading.name, row)
        # A paper marks significant correlations with stars.
        if heading.purpose.square and any(map("".join(row.cells).__contains__, STARS)):
            row.cells[:] = (c.rstrip(STARS).rstrip() if is_number(c) else c for c in row.cells)
        rows.append(row)
    table = [] if heading.keyed else [row for row in rows if row.width > 1 and not row.commented]
    left = min((next(i for i, cell in enumerate(row.cells) if cell) for row in table), default=0)
    return [row if any(row.cells[:left]) else row._replace(cells=row.cells[left:]) for row in rows]


def _packed(heading: Heading, number: int, cells: list[str]) -> Row:
    """A long row keeps its end as numbers, which take an eighth of the memory of text."""
    filled = filled_width(cells)
    kept = KEPT_CELLS + cells[:filled].count("")
    long, rows = filled >= kept + KEPT_CELLS, filled if heading.purpose.square else 1
    tail = heading.notation.numbers(cells[kept:filled], rows) if long else ()
    if tail and math.isfinite(sum(tail)):
        return as_row(number, cells[:kept])._replace(tail=tail)
    return as_row(number, cells)


def _is_labelled_row(cells: list[str], above: Sequence[Row]) -> bool:
    """Whether a row that starts with # or % is a label and its numbers, and not a comment."""
    if not has_number(cells[1:2]) or any(map(is_text, cells[2:])):
        return False
    named_above = any(cells[0] in row.cells for row in above[:HEAD_ROWS] if not row.commented)
    return named_above or not (isinstance(cells, Commented) or is_number(cells[0][1:]))


def _is_remark(above: Row, row: Row) -> bool:
    """Whether the last row is a note. A label beside a mistyped number is a fault instead."""
    label = row.cells[0]
    # In an upper triangle without its diagonal, the last label stands alone.
    if not is_text(label) or (label[0].isdigit() and above.cells[0][:1].isdigit()):
        return False
    lone = row.filled == 1 < above.filled - 1 and bool(above.cells[1])
    return lone or is_note(row.cells, max(above.width, 2)) or is_prose(row.cells[1:])


def _labelled(heading: Heading, header: list[str], body: list[Row]) -> Block:
    width, corner = body[0].filled, body[0].cells[0]
    ends = (row.filled == width and not row.tail and is_text(row.cells[width - 1]) for row in body)
    if len(header) >= width - 1 > 0 and (len(body) > 1 or heading.keyed) and all(ends):
        header, body = _without_last_text(header, body, width)
    # pandas prints the name of the index on a line of its own.
    if width == 1 < len(body) and is_text(corner):
        side = [row.cells[0] for row in body[1:]]
        named = corner not in header or body[1].filled == len(header) > 2
        body = body[1:] if named and same_labels(header[-len(side) :], side) else body
    depth = _label_depth(heading, header, body)
    width = max(row.filled for row in body) - depth
    row_labels = tuple(clean_label(row.cells[depth - 1]) for row in body if depth)
    # R leaves the corner out, and a triangle without its diagonal is narrower than its header.
    lacks_corner = header[:1] == [body[0].cells[0]] != header[1:2] or header[:1] == ["1"]
    has_corner = len(header) > width + (lacks_corner and body[0].filled == 1) or header[:1] == [""]
    column_labels = tuple(header[depth * has_corner :])
    rows = [r._replace(cells=r.cells[depth : depth + max(width, len(column_labels))]) for r in body]
    upper = heading.purpose.square and [r.width for r in rows] == [*range(max(len(rows), 3), 0, -1)]
    if upper and heading.spaced:  # Its empty cells cannot be seen.
        rows = [row._replace(cells=[""] * i + row.cells) for i, row in enumerate(rows)]
    return Block(heading, rows, row_labels, column_labels)


def _without_last_text(
    header: list[str], body: list[Row], width: int
) -> tuple[list[str], list[Row]]:
    """A last column of text is the labels of the rows, or remarks if they have labels already."""
    names, labels = header[: width - 1], [row.cells[width - 1] for row in body]
    if is_text(body[0].cells[0]) or not header[0]:
        return header[:-1], [row._replace(cells=row.cells[: width - 1]) for row in body]
    order = list(map(names.index, labels) if sorted(names) == sorted(labels) else range(len(names)))
    rows = [Row(row.number, [row.cells[width - 1], *(row.cells[i] for i in order)]) for row in body]
    return ["", *(names[i] for i in order)], rows


def _label_depth(heading: Heading, header: list[str], body: Sequence[Row]) -> int:
    """How many columns of labels stand left of the numbers. Two are row numbers, then names."""
    width, stated = max(row.filled for row in body), heading.options.row_labels
    if stated is False or width < 2:
        return 0
    side, second = [row.cells[0] for row in body], ["".join(row.cells[1:2]) for row in body]
    named = all(map(is_text, second)) or same_labels(header[2:], second)
    if width > 2 and counts_up([cell.rstrip(".") for cell in side]) and named:
        return 2
    unnamed = header and (not header[0] or len(header) == width - 1)
    if stated or all(map(is_text, side)) or unnamed or same_labels(header[1:], side):
        return 1
    if heading.purpose.square:  # With no column to spare, text here is a mistyped number.
        return width > len(body) > 1 and (counts_up(side) or holds_text(side))
    return holds_text(side)
