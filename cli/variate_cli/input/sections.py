"""Where a table ends: at the notes below it, or where another table starts."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.input.cells import (
    Commented,
    Record,
    has_number,
    holds_text,
    is_comment,
    is_names,
    is_note,
)
from variate_cli.input.frame import Frame
from variate_cli.input.numerals import is_text
from variate_cli.input.source import Heading

FRAME_ROWS = 5000


def above_notes(heading: Heading, frames: Iterable[Frame]) -> Iterator[Frame]:
    """The frames, under this heading, without the notes that end the file."""
    width = len(heading.columns)

    def is_aside(cells: list[str]) -> bool:
        blank = not any(map(str.strip, cells))
        return (
            blank
            or is_note(cells, width, heading.spaced)
            or (is_comment(cells[0]) and len(cells) != width)
        )

    held: list[Record] = []
    for frame in frames:
        frame.heading, notes = heading, []
        if not heading.keyed and is_aside(frame.last_cells()):
            rows = list(frame.rows())
            while rows and is_aside(rows[-1][1]):
                notes.append(rows.pop())
            frame = Frame(heading, rows) if notes else frame
        if held and any(frame.rows()):  # More data follow, so those rows did not end the file.
            yield Frame(heading, held)
            held = []
        held += reversed(notes)
        yield frame


def chosen_table(heading: Heading, frames: Iterable[Frame]) -> Iterator[Frame]:
    """The rows of the table that --table names, with its titles and header."""
    rows = _rows_of_table(heading, chain.from_iterable(frame.rows() for frame in frames))
    while some := list(islice(rows, FRAME_ROWS)):
        yield Frame(heading, some)


def _rows_of_table(heading: Heading, rows: Iterable[Record]) -> Iterator[Record]:
    """A table ends where its numbers give way to a header, or to text that is set apart."""
    wanted, tables = heading.options.table or 1, 0
    data_width = 0  # That of the last row of data, or 0 between two tables.
    previous, above = 0, list[str]()
    for number, cells in rows:
        if isinstance(cells, Commented) or not any(map(str.strip, cells)):
            continue
        is_apart = number > previous + 1
        is_data = _is_data(cells, above, data_width, is_apart)
        if is_names(cells) or (not is_data and (is_apart or len(cells) < data_width)):
            data_width = 0
        elif is_data:
            tables += 0 if data_width else 1
            data_width = len(cells)
        table = tables if data_width else tables + 1  # Text belongs to the table below it.
        if table > wanted:
            return
        if table == wanted:
            yield number, cells
        previous, above = number, cells
    if tables < wanted:
        raise InputError(f"{heading.name} has no table {wanted}, only {counted(tables, 'table')}")


def _is_data(cells: list[str], above: list[str], data_width: int, is_apart: bool) -> bool:
    """Among words, a number belongs to a title, unless the row fits the header or row above."""
    if not has_number(cells) or is_note(cells, data_width):
        return False
    fits_header = is_names(above) and not is_apart and len(cells) - len(above) in (0, 1)
    is_like_above = len(cells) == data_width and is_text(cells[0]) == is_text(above[0])
    follows_data = data_width > 0 and not is_apart
    return fits_header or is_like_above or follows_data or not holds_text(cells)
