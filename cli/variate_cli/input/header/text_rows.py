"""A header among the rows of text above the data."""

import re
from collections.abc import Sequence
from itertools import filterfalse, takewhile
from typing import NamedTuple

from variate._support.labels import counts_up, folded
from variate.tables.dates import looks_like_date
from variate_cli.input.cells import (
    Row,
    clean_label,
    count_numbers,
    holds_text,
    is_comment,
    is_names,
)
from variate_cli.input.header.first_row import is_units
from variate_cli.input.numerals import is_missing, is_text
from variate_cli.input.source import Heading

# Where spaces separate cells, a title may have one word for each column. Such a word marks it.
TITLE_WORD = r"(?i)=|.*:|matrix|covariances?|correlations?"
LONGEST_SENTENCE = 20  # A comment with more plain words than this is taken for names.


class Header(NamedTuple):
    names: list[str]  # Empty if there is no header.
    start: int  # The number of the first line that may hold data.
    body: list[Row]  # The rows from there on, without comments and notes.
    levels: Sequence[list[str]] = ()  # Each row of a header that has several.
    row: Row = Row(0, [])  # The one that holds the names, if it is a row of the table.


class Merit(NamedTuple):
    """How well a row names the columns. The fields are compared in this order."""

    repeats_row_labels: bool
    fits_the_data: bool
    distinct_names: int


def best_text_row(heading: Heading, above: Sequence[Row], body: Sequence[Row]) -> int | None:
    """Of the rows that fit the data, the one with the most distinct names."""
    width = max((row.filled for row in body), default=0)
    padded_width = max((row.width for row in body), default=0)
    side = [row.cells[0] for row in body]
    is_labelled_matrix = not heading.purpose.table and holds_text(side)
    spelled_side = folded("".join(side)) if is_labelled_matrix else ""
    is_printed_table = heading.spaced and heading.purpose.table
    best, best_merit = None, Merit(False, False, 0)
    for index, row in enumerate(above):
        names, size = set(filterfalse(is_missing, row.cells)), row.filled
        repeats_side = bool(spelled_side) and size >= len(side)
        repeats_side = repeats_side and spelled_side in folded("".join(row.cells))
        is_mostly_text = 2 * count_numbers(row.cells) < len(names)
        if not (repeats_side or (is_mostly_text and _may_name(heading, row, side, width))):
            continue
        fits = width - 1 <= size <= padded_width
        has_corner = size >= width
        merit = Merit(repeats_side, fits, len(names) + has_corner)
        upper = above[index - 1]
        # In a printout, a title higher up may have a word for each column by chance.
        is_nearer = is_printed_table and fits and upper.filled != size
        # In a tie the upper row is the header and the lower is faulty data, unless they are apart.
        wins_tie = merit == best_merit and _are_apart(upper, row)
        if merit > best_merit or is_nearer or wins_tie:
            best, best_merit = index, merit
    return best


def whole_header(heading: Heading, above: list[Row], best: int, body: list[Row]) -> Header:
    """The best row, with the rows beside it that belong to it: groups, units, an index's name."""
    width = max(row.filled for row in [above[best], *body])
    top, stop = _rows_around(above, best, width)
    names, last = above[best].cells[:width], best
    levels: list[list[str]] = []
    # Below a header of several rows, pandas names the index in a row of its own.
    names_index = [row.filled for row in above[stop:]] == [1] and width > 1
    if metadata := [i for i in range(best + 1, stop) if _is_metadata(above[i])]:
        last = metadata[-1]
    elif stop - top > 1 and (names_index or not _are_distinct(names[1:])):
        levels = [_spread(row.cells, width) for row in above[top:stop]]
        joined = [" ".join(dict.fromkeys(cells)) for cells in zip(*levels, strict=True)]
        names = next((level for level in reversed(levels) if _are_distinct(level[1:])), joined)
        last = stop - 1
        if names_index:
            names, last = [above[stop].cells[0], *names[1:]], stop
    while last + 1 < len(above) and _describes(heading, above[last + 1], body):
        last += 1
    start, rows = line_after(above[last]), above[last + 1 :] + body
    return Header(list(map(clean_label, names)), start, rows, levels, above[best])


def commented_names(heading: Heading, head: Sequence[Row], body: Sequence[Row]) -> list[str]:
    """The header that `numpy.savetxt` writes as a comment. A sentence is not one."""
    cells = next((row.cells for row in reversed(head) if row.number < body[0].number), [""])
    if not is_comment(cells[0]):
        return []
    text = (" " if heading.spaced else ",").join(cells)
    words, width = re.findall(r"[^\s,;|]+", text.lstrip("#%")), max(row.filled for row in body)
    if heading.purpose.table and len(words) > len(cells) == width and is_names(cells):
        return cells  # Its first name starts with a #, as in "# of eggs".
    are_plain = all(word.isalpha() and word[1:].islower() for word in words)
    are_between_spaces = len(re.split("[,;|]", text)) < len(words)
    if are_plain and are_between_spaces and len(words) <= LONGEST_SENTENCE:
        return []
    fit = len(words) == width and _are_distinct(words)
    return words if fit and all(word.replace(".", "_").isidentifier() for word in words) else []


def line_after(row: Row) -> int:
    """A quoted cell may span lines."""
    return row.number + 1 + "".join(row.cells).count("\n")


def _may_name(heading: Heading, row: Row, side: Sequence[str], width: int) -> bool:
    """Whether a row may be the header. A table needs one, so there a misfit is reported later."""
    size = row.filled
    is_lone_title = size == 1 and width > 2
    if is_lone_title or _is_metadata(row) or (is_comment(row.cells[0]) and size != width):
        return False
    if heading.purpose.table:
        return True
    if heading.spaced and (size > width or any(re.fullmatch(TITLE_WORD, c) for c in row.cells)):
        return False
    # R's header has no cell above the row names.
    has_row_names = holds_text(side) or counts_up(side) or width == len(side) + 1
    return size >= (width - 1 if has_row_names else width)


def _is_metadata(row: Row) -> bool:
    """A JSON object for each column, with which survey tools end their header."""
    return all(cell.startswith('{"') for cell in row.cells[: row.filled])


def _are_apart(upper: Row, lower: Row) -> bool:
    """Whether a blank line stands between two rows, or the upper one is a title."""
    label = upper.cells[0]
    is_title = is_comment(label) or label.endswith(":") or (upper.width == 1 and " " in label)
    return is_title or upper.number + 1 < lower.number


def _rows_around(above: Sequence[Row], best: int, width: int) -> tuple[int, int]:
    """The start and the stop of the run of rows that may all belong to the header."""
    top = best
    while top and above[top - 1].number + 1 == above[top].number and above[top - 1].filled > 1:
        top -= 1
    below = takewhile(
        lambda r: r.filled == width and is_text(r.cells[width - 1]), above[best + 1 :]
    )
    return top, best + 1 + len(list(below))


def _are_distinct(names: Sequence[str]) -> bool:
    return len(set(names)) == len(names)


def _spread(cells: Sequence[str], width: int) -> list[str]:
    """A group's name stands above the first of its columns, and holds for the others."""
    level = [*cells, *[""] * width][:width]
    for column in range(1, width):
        level[column] = level[column] or level[column - 1]
    return level


def _describes(heading: Heading, row: Row, body: Sequence[Row]) -> bool:
    """Whether a row of text below the header describes the columns, and is not faulty data."""
    if is_units(row):
        return True
    # In a printout, pandas gives the name of the index a line of its own.
    is_lone_word = row.width == 1 and any(other.cells[1:] for other in body)
    if is_lone_word and heading.spaced and heading.purpose.table:
        return True
    rows_are_dated = bool(body) and looks_like_date(body[0].cells[0])
    return rows_are_dated and not looks_like_date(row.cells[0])
