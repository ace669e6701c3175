"""A matrix or vector in JSON, with the labels that its layout gives it."""

from variate._support.labels import counts_up
from variate.errors import InputError
from variate_cli.input.formats.json_frames import as_frame, parse_document
from variate_cli.input.labels import clean_label
from variate_cli.input.layout.block import Block, numbered_rows
from variate_cli.input.text.numerals import is_text


def json_block(name: str, text: str) -> Block:
    rows, columns, index = as_frame(name, parse_document(name, text))
    if not columns and len(rows) > 1 and rows[0] and all(map(is_text, rows[0][1:] or rows[0])):
        columns, *rows = rows
    if index and len(rows) == 1 < len(index):  # A pandas Series.
        columns, index = index, None
    position = _label_position(rows, columns or [])
    if position is not None and (not index or counts_up(index)):
        index = [cells.pop(position) for cells in rows]
        if columns and len(columns) > len(rows[0]):
            del columns[position]
    if index and len(index) != len(rows):
        raise InputError(f"{name} has {len(index)} row labels for {len(rows)} rows")
    if index and columns and index != columns and sorted(index) == sorted(columns):
        # The members of a JSON object have no order of their own.
        by_label = dict(zip(index, rows, strict=True))
        rows, index = [by_label[label] for label in columns], columns
    return Block(
        name,
        numbered_rows(rows),
        tuple(map(clean_label, index)) if index else None,
        tuple(map(clean_label, columns)) if columns else None,
    )


def _label_position(rows: list[list[str]], columns: list[str]) -> int | None:
    """The first or last column, if it holds text in every row or repeats the other names."""
    if not rows or min(map(len, rows)) < 2 or (len(rows) == 1 and all(map(is_text, rows[0]))):
        return None
    for position, others in ((0, columns[1:]), (-1, columns[:-1])):
        side = [cells[position] for cells in rows]
        if side == others or all(map(is_text, side)):
            return position
    return None
