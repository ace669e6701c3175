"""Find the block of numbers in some frames, and take what borders it as its labels."""

import math
from collections.abc import Iterator, Sequence

from variate._support.labels import counts_up
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import (
    Commented,
    Row,
    as_row,
    clean_label,
    count_numbers,
    filled_width,
    holds_text,
    is_comment,
    is_names,
    is_note,
    is_prose,
    same_labels,
)
from variate_cli.input.frame import ANOTHER_TABLE, HEAD_ROWS, Frame, Heading, peeked, whole_array
from variate_cli.input.header import find_header
from variate_cli.input.numerals import STARS, is_number, is_text
from variate_cli.input.shapes.block import Block, array_block
from variate_cli.input.shapes.pairs import long_form
from variate_cli.input.shapes.printout import rejoin_printout

KEPT_CELLS = 32  # This many cells of a long row stay text: its labels, and a sample of its numbers.
ELLIPSES = frozenset({"...", "…", "⋯", "⋮"})


def read_block(frames: Iterator[Frame]) -> Block:
    first, frames = peeked(frames)
    heading = first.heading
    if first.array is not None:
        return _only_array(heading, frames)
    rows, header = _gather(heading, frames), list(heading.columns)
    body = [row for row in rows if not row.commented]
    while len(body) > 1 and _is_remark(body[-1], body[-2], heading):
        body.pop()
    if not heading.keyed:
        body = rejoin_printout(body) if heading.spaced else body
        joined = list(map(_join_label, body)) if heading.spaced else body
        header, start, _ = find_header(
            heading, sorted([*joined, *(r for r in rows if r.commented)])
        )
        body = [row for row in body if row.number >= start]
        if heading.spaced and heading.purpose.streamed:
            # R prints ", , 2" and a header above each draw.
            body = [row for row in body if row.cells[:2] != [",", ","] and row.cells != header]
    if heading.purpose.square and (pairs := long_form(heading, body)):
        return pairs
    if not body:
        raise InputError(f"{heading.name} is empty")
    for row in body[2:]:
        if is_names(row.cells) and not heading.spaced and row.cells[1:] == header[1:]:
            raise InputError(f"{heading.name}, line {row.number}: a second header{ANOTHER_TABLE}")
    return _labelled(heading, header, list(map(_join_label, body)) if heading.spaced else body)


def _only_array(heading: Heading, frames: Iterator[Frame]) -> Block:
    limits.check_dimension(heading.name, max((1, *(heading.shape or ()))[-2:]))
    values = whole_array(heading, frames)
    shape: tuple[int, ...] = heading.shape or values.shape
    *stack, rows, columns = (1, 1, *shape)
    if math.prod(stack) != 1 or not rows:
        count = math.prod(stack) * bool(rows)
        raise InputError(f"{heading.name} holds {count:,} matrices, but one is needed")
    block = array_block(heading, values.reshape(rows, columns))
    return block._replace(column_labels=tuple(heading.columns) or None)


def _gather(heading: Heading, frames: Iterator[Frame]) -> list[Row]:
    """The rows that hold something, without the empty columns to their left."""
    rows: list[Row] = []
    name, purpose = heading.name, heading.purpose
    for number, cells in (record for frame in frames for record in frame.rows()):
        if not (filled := filled_width(cells)):
            continue
        # Draws may stand side by side, and a matrix in long form has a row for each entry.
        if not purpose.streamed or len(rows) > 5 * HEAD_ROWS:
            limits.check_dimension(name, filled - 2 * (not rows or not is_number(rows[0].cells[0])))
        most = limits.HELD_CELLS // 20 if purpose.square and filled in (3, 4) else limits.DIMENSION
        limits.check_limit(name, "the number of rows", len(rows) - limits.PREAMBLE_ROWS, most)
        kept = KEPT_CELLS + cells[:filled].count("")
        long = len(rows) >= HEAD_ROWS // 2 and filled >= kept + KEPT_CELLS
        tail = heading.notation.numbers(cells[kept:filled]) if long else ()
        packed = long and math.isfinite(sum(tail))
        row = as_row(number, cells[:kept])._replace(tail=tail) if packed else as_row(number, cells)
        if is_comment(cells[0]):
            row = row._replace(commented=not _is_labelled_row(cells, rows))
        if not (row.commented or ELLIPSES.isdisjoint(row.cells)):
            raise InputError(
                f"{name} holds '...': the printout is shortened, and numbers are missing; "
                "save with to_csv, numpy.savetxt or write.csv instead"
            )
        if purpose.square and any(map("".join(row.cells).__contains__, STARS)):
            row.cells[:] = (
                cell.rstrip(STARS).rstrip() if is_number(cell) else cell for cell in row.cells
            )
        rows.append(row)
    table = [] if heading.keyed else [row for row in rows if row.width > 1 and not row.commented]
    left = min((next(i for i, cell in enumerate(row.cells) if cell) for row in table), default=0)
    return [row if any(row.cells[:left]) else row._replace(cells=row.cells[left:]) for row in rows]


def _is_labelled_row(cells: list[str], above: Sequence[Row]) -> bool:
    """Whether a row that starts with # or % is a label and its numbers, and not a comment."""
    if not count_numbers(cells[1:2]) or any(map(is_text, cells[2:])):
        return False
    named_above = any(cells[0] in row.cells for row in above[:HEAD_ROWS] if not row.commented)
    return named_above or not (isinstance(cells, Commented) or is_number(cells[0][1:]))


def _is_remark(row: Row, above: Row, heading: Heading) -> bool:
    """Whether the last row is a note. A label beside a mistyped number is a fault instead."""
    note = is_note(row.cells, max(above.width, 2)) or (row.filled == 1 < above.filled - 1)
    return not heading.keyed and is_text(row.cells[0]) and (note or is_prose(row.cells[1:] or [""]))


def _join_label(row: Row) -> Row:
    """Join a label of several words, which arrives as several cells where spaces separate them."""
    words = next((i for i, cell in enumerate(row.cells) if not is_text(cell)), 0)
    return row._replace(cells=[" ".join(row.cells[:words]), *row.cells[words:]]) if words else row


def _labelled(heading: Heading, header: list[str], body: list[Row]) -> Block:
    square = heading.purpose.square
    width = body[0].filled
    ends = (row.filled == width and not row.tail and is_text(row.cells[width - 1]) for row in body)
    if len(header) >= width - 1 > 0 and (len(body) > 1 or heading.keyed) and all(ends):
        header, body = _without_last_text(header, body, width)
    if body[0].filled == 1 < len(body) and header and is_text(body[0].cells[0]):
        # pandas prints the name of the index on a line of its own.
        others = [row.cells[0] for row in body[1:]]
        if same_labels(header[-len(others) :], others) and (
            body[0].cells[0] not in header or body[1].filled == len(header) > 2
        ):
            body = body[1:]
    depth = _label_depth(heading, header, body)
    width = max(row.filled for row in body) - depth
    row_labels = tuple(clean_label(row.cells[depth - 1]) for row in body) if depth else None
    # R leaves the corner out, and a triangle without its diagonal is narrower than its header.
    lacks_corner = header[:1] == [body[0].cells[0]] != header[1:2] or header[:1] == ["1"]
    has_corner = len(header) > width + (lacks_corner and body[0].filled == 1) or header[:1] == [""]
    column_labels = tuple(header[depth * has_corner :]) or None
    width = max(width, len(column_labels or ()))
    rows = [row._replace(cells=row.cells[depth : depth + width]) for row in body]
    if heading.spaced and square and [r.width for r in rows] == [*range(max(len(rows), 3), 0, -1)]:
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
    side = [row.cells[0] for row in body]
    second = ["".join(row.cells[1:2]) for row in body]
    named = all(map(is_text, second)) or same_labels(header[2:], second)
    if width > 2 and counts_up([cell.rstrip(".") for cell in side]) and named:
        return 2
    if stated or all(map(is_text, side)):
        return 1
    if header and (not header[0] or len(header) == width - 1 or same_labels(header[1:], side)):
        return 1
    if heading.purpose.square:  # With no column to spare, text here is a mistyped number.
        return width > len(body) > 1 and (counts_up(side) or holds_text(side))
    return holds_text(side)
