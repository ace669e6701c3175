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
    width = previous = 0  # The width of the row above (0 unless it was data), and its number.
    above: list[str] = []
    for number, cells in rows:
        if isinstance(cells, Commented) or not any(map(str.strip, cells)):
            continue
        apart = number > previous + 1
        # Among words, a number belongs to a title, unless the row fits the header or row above.
        headed = is_names(above) and not apart and len(cells) - len(above) in (0, 1)
        alike = len(cells) == width and is_text(cells[0]) == is_text(above[0])
        fits = headed or alike or (width and not apart) or not holds_text(cells)
        numeric = fits and has_number(cells) and not is_note(cells, width)
        if is_names(cells) or (apart and not numeric) or (len(cells) < width and not numeric):
            width = 0
        elif numeric:
            tables, width = tables + (not width), len(cells)
        if tables + (not width) > wanted:
            return
        if tables + (not width) == wanted:
            yield number, cells
        previous, above = number, cells
    if tables < wanted:
        raise InputError(f"{heading.name} has no table {wanted}, only {counted(tables, 'table')}")
