"""Find the block of numbers in some frames, without the titles and notes around it."""

import cmath
import math
from collections.abc import Iterator, Sequence

import numpy as np

from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import (
    Commented,
    Row,
    as_row,
    check_not_shortened,
    filled_width,
    has_number,
    is_comment,
    is_names,
    is_note,
    is_prose,
)
from variate_cli.input.frame import ANOTHER_TABLE, HEAD_ROWS, Frame, peeked
from variate_cli.input.header import find_header
from variate_cli.input.numerals import STARS, is_number, is_text
from variate_cli.input.shapes.block import Block, array_block
from variate_cli.input.shapes.margins import labelled_block
from variate_cli.input.shapes.printout import join_label, rejoin_panels
from variate_cli.input.source import EmptyInput, Heading

R_SLICE = ", ,"  # R prints ", , 2" above the second matrix of an array.
KEPT_CELLS = 32  # This many cells of a long row stay text: its labels, and a sample of its numbers.
TEXT_ROWS = 10  # The first rows stay text altogether, as the header is among them.
MOST_ROWS_SIDE_BY_SIDE = 100  # Up to this dimension, a row may hold any number of draws.


def read_block(frames: Iterator[Frame]) -> Block:
    first, frames = peeked(frames)
    heading = first.heading
    if first.array is not None:
        return _only_array(heading, frames)
    rows = _gather(heading, frames)
    comments = [row for row in rows if row.commented]
    header, body = list(heading.columns), [row for row in rows if not row.commented]
    if not heading.keyed:
        header, body = _header_and_body(heading, body, comments)
    if not body:
        raise EmptyInput(f"{heading.name} is empty")
    for row in () if heading.spaced else body[2:]:
        if is_names(row.cells) and row.cells[1:] == header[1:]:
            raise InputError(f"{heading.place(row.number)}: a second header{ANOTHER_TABLE}")
    return labelled_block(heading, header, body)


def _header_and_body(
    heading: Heading, rows: list[Row], comments: list[Row]
) -> tuple[list[str], list[Row]]:
    while len(rows) > 1 and _is_remark(*rows[-2:]):
        rows.pop()
    if heading.spaced:
        rows = list(map(join_label, rejoin_panels(rows)))
    header = find_header(heading, sorted([*rows, *comments]))
    if (
        heading.spaced and heading.purpose.streamed
    ):  # R prints a title and a header above each draw.
        body = [r for r in header.body if r.cells[0] != R_SLICE and r.cells != header.names]
        return header.names, body
    return header.names, header.body


def _only_array(heading: Heading, frames: Iterator[Frame]) -> Block:
    limits.check_dimension(heading.name, max(heading.shape[-2:], default=1))
    arrays = []
    for array in (frame.array for frame in frames if frame.array is not None and len(frame)):
        arrays.append(array)
        if array.ndim > 2 and (len(arrays) > 1 or math.prod(array.shape[:-2]) > 1):
            raise InputError(f"{heading.name} holds several matrices, but one is needed")
    if not arrays:
        raise EmptyInput(f"{heading.name} is empty")
    values = np.concatenate(arrays)
    shape = heading.shape or values.shape
    return array_block(heading, values.reshape(-1, shape[-1]))  # A vector becomes one row.


def _gather(heading: Heading, frames: Iterator[Frame]) -> list[Row]:
    """The rows that hold something, without the empty columns to their left."""
    rows: list[Row] = []
    for number, cells in (record for frame in frames for record in frame.rows()):
        if not any(map(str.strip, reversed(cells))):
            continue
        _check_size(heading, cells, rows)
        row = _packed(heading, number, cells) if len(rows) >= TEXT_ROWS else as_row(number, cells)
        if is_comment(cells[0]):
            row = row._replace(commented=not _is_labelled_row(cells, rows))
        check_not_shortened(heading.name, row)
        rows.append(_without_stars(row) if heading.purpose.square else row)
    return rows if heading.keyed else _without_empty_margin(rows)


def _check_size(heading: Heading, cells: list[str], above: Sequence[Row]) -> None:
    may_be_side_by_side = heading.purpose.streamed and len(above) <= MOST_ROWS_SIDE_BY_SIDE
    if not may_be_side_by_side:
        labels = 0
        if not above or not is_number(above[0].cells[0]):
            labels = 2 if len(cells) > 1 and is_text(cells[1]) else 1
        limits.check_dimension(heading.name, filled_width(cells) - labels)
    limits.check(heading.name, "rows", len(above) - limits.PREAMBLE_ROWS, limits.DIMENSION)


def _packed(heading: Heading, number: int, cells: list[str]) -> Row:
    """A long row keeps its end as numbers, which take an eighth of the memory of text."""
    filled = filled_width(cells)
    kept = KEPT_CELLS + cells[:filled].count("")
    if filled >= kept + KEPT_CELLS:
        expected_rows = filled if heading.purpose.square else 1
        tail = heading.notation.entries(cells[kept:filled], expected_rows)
        if cmath.isfinite(sum(tail)):
            return as_row(number, cells[:kept])._replace(tail=tail)
    return as_row(number, cells)


def _without_stars(row: Row) -> Row:
    """A paper marks significant correlations with stars."""
    text = "".join(row.cells)
    if not any(star in text for star in STARS):
        return row
    return row._replace(cells=[c.rstrip(STARS).rstrip() if is_number(c) else c for c in row.cells])


def _without_empty_margin(rows: list[Row]) -> list[Row]:
    """A title that stands within the margin keeps its place."""
    table = [row for row in rows if row.width > 1 and not row.commented]
    left = min((next(i for i, cell in enumerate(row.cells) if cell) for row in table), default=0)
    return [row if any(row.cells[:left]) else row._replace(cells=row.cells[left:]) for row in rows]


def _is_labelled_row(cells: list[str], above: Sequence[Row]) -> bool:
    """Whether a row that starts with # or % is a label and its numbers, and not a comment."""
    if not has_number(cells[1:2]) or any(map(is_text, cells[2:])):
        return False
    is_named_above = any(cells[0] in row.cells for row in above[:HEAD_ROWS] if not row.commented)
    is_commented_out = isinstance(cells, Commented) or is_number(cells[0][1:])
    return is_named_above or not is_commented_out


def _is_remark(above: Row, row: Row) -> bool:
    """Whether the last row is a note. A label beside a mistyped number is a fault instead."""
    label = row.cells[0]
    continues_numbering = label[:1].isdigit() and above.cells[0][:1].isdigit()
    if not is_text(label) or continues_numbering:
        return False
    # A lone word is no note if it ends an upper triangle, whose rows dwindle to their labels.
    is_below_full_row = above.filled > 2 and bool(above.cells[1])
    if row.filled == 1 and is_below_full_row:
        return True
    return is_note(row.cells, max(above.width, 2)) or is_prose(row.cells[1:])
