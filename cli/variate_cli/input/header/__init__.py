"""The one rule that finds a header, in a table or above a matrix. docs/input.md states it.

Find the first row of data (`first_row`). Of the rows above it, the header is the one that best
names the columns (`text_rows`). If none does, the first row of data is the header only if
something shows it to be names (`number_row`).
"""

from collections.abc import Sequence

from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Row, clean_label, is_note
from variate_cli.input.header.first_row import first_data_row
from variate_cli.input.header.number_row import holds_names
from variate_cli.input.header.text_rows import (
    Header,
    best_text_row,
    commented_names,
    line_after,
    whole_header,
)
from variate_cli.input.source import EmptyInput, Heading

__all__ = ["Header", "find_header"]


def find_header(heading: Heading, head: Sequence[Row]) -> Header:
    """`head` is the first rows of a table, or all the rows of a matrix."""
    options = heading.options
    if options.header_row is not None:
        return _stated_header(heading, head, options.header_row)
    above, body = _split_at_data(heading, head)
    if not (above or body):
        raise EmptyInput(f"{heading.name} is empty")
    if options.header is not False and (header := _header_of_text(heading, head, above, body)):
        return header
    if not body:
        remedy = "if another mark separates its cells, name it with --delimiter"
        raise InputError(f"{heading.name} holds no numbers; {remedy}")
    first, rest = body[0], body[1:]
    starts_with_names = (
        holds_names(heading, first, rest) if options.header is None else options.header
    )
    return (
        whole_header(heading, [first], 0, rest)
        if starts_with_names
        else Header([], first.number, body)
    )


def _split_at_data(heading: Heading, head: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The rows above the data, and the data. Comments are in neither."""
    rows = [row for row in head if not row.commented]
    first = first_data_row(rows)
    above, body = rows[:first], rows[first:]
    if body:
        limits.check(heading.name, "lines above the data", first, limits.PREAMBLE_ROWS)
    if heading.purpose.table:  # Notes below a short table say nothing of its width.
        body[1:] = [r for r in body[1:] if not is_note(r.cells, body[0].width, heading.spaced)]
    return above, body


def _header_of_text(
    heading: Heading, head: Sequence[Row], above: list[Row], body: list[Row]
) -> Header | None:
    if (best := best_text_row(heading, above, body)) is not None:
        return whole_header(heading, above, best, body)
    if body and (names := commented_names(heading, head, body)):
        return Header(names, body[0].number, body)
    return None


def _stated_header(heading: Heading, head: Sequence[Row], line: int) -> Header:
    """The names on the line that --header-row gives. Text between it and the data is skipped."""
    if heading.options.header is False:
        raise InputError(f"{heading.name}: give --header-row or --no-header, not both")
    row = next((row for row in head if row.number == line), None)
    if row is None:
        reason = f"it is empty, or not among the first {len(head)} rows"
        raise InputError(f"{heading.place(line)} cannot be the header: {reason}")
    _, body = _split_at_data(heading, [other for other in head if other.number > line])
    names = row.cells[: max(other.filled for other in [row, *body])]
    if row.commented:  # Between spaces, the # is a cell of its own.
        first = names[0].lstrip("#")
        names = names[1:] if heading.spaced and not first else [first, *names[1:]]
    start = body[0].number if body else line_after(row)
    return Header(list(map(clean_label, names)), start, body, row=row)
