"""The one rule that finds a header, in a table or above a matrix. docs/input.md states it.

Find the first row of data. Of the rows above it, the header is the one that best names the
columns. If none does, the first row of data is the header only if something shows it to be names.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse, pairwise, takewhile, zip_longest
from typing import NamedTuple

from variate._support.labels import counts_up, folded
from variate.errors import InputError
from variate.tables.dates import looks_like_date
from variate_cli.input import limits
from variate_cli.input.cells import (
    Row,
    clean_label,
    could_be_labels,
    count_numbers,
    has_number,
    holds_text,
    is_comment,
    is_names,
    is_note,
    is_prose,
    same_labels,
)
from variate_cli.input.frame import HEAD_ROWS, SEARCHED_ROWS
from variate_cli.input.numerals import is_missing, is_number, is_text, value_of
from variate_cli.input.source import Heading

# Where spaces separate cells, a title may have one word for each column. Such a word marks it.
TITLE_WORD = r"(?i)=|.*:|matrix|covariances?|correlations?"
LONGEST_SENTENCE = 20  # A comment with more plain words than this is taken for names.
UNIT_CELL = r"\((?!\d*\.\d+\)).*\)|\[.*\]|"  # In a row of units: (kg), [kg] or empty, not (.88).


class Header(NamedTuple):
    names: list[str]  # Empty if there is no header.
    start: int  # The number of the first line that may hold data.
    body: list[Row]  # The rows from there on, without comments and notes.
    levels: Sequence[list[str]] = ()  # Each row of a header that has several.


def find_header(heading: Heading, head: Sequence[Row]) -> Header:
    """`head` is the first rows of a table, or all the rows of a matrix."""
    rows, stated = [row for row in head if not row.commented], heading.options.header
    if not rows:
        raise InputError(f"{heading.name} is empty")
    first = _first_data_row(rows)
    above, body = rows[:first], rows[first:]
    limits.check(heading.name, "lines above the data", first * bool(body), limits.PREAMBLE_ROWS)
    if heading.purpose.table:  # Notes below a short table say nothing of its width.
        body[1:] = [r for r in body[1:] if not is_note(r.cells, body[0].width, heading.spaced)]
    if stated is not False and (best := _best_text_row(heading, above, body)) is not None:
        return _whole_header(heading, above, best, body)
    if not body:
        remedy = "if another mark separates its cells, name it with --delimiter"
        raise InputError(f"{heading.name} holds no numbers; {remedy}")
    if stated is not False and (names := _commented_names(heading, head, body)):
        return Header(names, body[0].number, body)
    if _is_header_of_numbers(heading, body[0], body[1:]) if stated is None else stated:
        return _whole_header(heading, body[:1], 0, body[1:])
    return Header([], body[0].number, body)


def _first_data_row(rows: Sequence[Row]) -> int:
    numeric = [i for i, row in enumerate(rows[:SEARCHED_ROWS]) if has_number(row.cells)]
    if not numeric:
        return len(rows)
    # A long title may be wider than the data, but it is prose and has few rows of its width.
    counts = Counter(rows[i].filled for i in numeric)
    usual = [rows[i] for i in numeric if counts[rows[i].filled] > 2 or not is_prose(rows[i].cells)]
    widest = max(usual or [rows[numeric[-1]]], key=lambda row: (row.filled, row.number))
    data = (i for i in numeric if not _is_title(rows[i], rows[i + 1 : i + 5], widest))
    first = next(data, numeric[0])
    # Rows of nothing but missing or mistyped values are data too.
    while first and any(cells := rows[first - 1].cells[1:] or rows[first - 1].cells):
        if (
            any(map(is_text, cells))
            or has_number(cells)
            or (first > 1 and _is_units(rows[first - 1]))
        ):
            break
        first -= 1
    return first


def _is_title(row: Row, below: Sequence[Row], widest: Row) -> bool:
    """Whether a row with a number in it stands above the data, as `Rows:,20` does."""
    label = row.cells[0]  # In a sentence, a word such as "Missing" is no missing value.
    if not below or not (is_text(label) or (label.isalpha() and is_prose(row.cells))):
        return bool(below) and row.filled == 1 and is_names(below[0].cells)
    if label.endswith(":") and not widest.cells[0].endswith(":"):
        return True
    apart, headed = below[0].number > row.number + 1, is_names(below[0].cells)
    several = count_numbers(row.cells) > 1 and not is_prose(row.cells)
    if row.filled == widest.filled:
        signs = apart, headed, not is_text(widest.cells[0])  # The last: the data have no labels.
        return not several and sum(signs) >= 2
    # The row may be the tip of a triangle, or start a run of numeric rows of its own width.
    tip = row.filled == below[0].filled - 1 and not (headed or is_text(row.cells[row.filled - 1]))
    run = [other.filled for other in below if has_number(other.cells)] == [row.filled] * 4
    return (apart and headed) or not (several or tip or run) or (is_comment(label) and not tip)


def _best_text_row(heading: Heading, above: Sequence[Row], body: Sequence[Row]) -> int | None:
    """Of the rows that fit the data, the one with the most distinct names."""
    width = max((row.filled for row in body), default=0)
    padded_width = max((row.width for row in body), default=0)
    side = [row.cells[0] for row in body]
    spelled = folded("".join(side)) if not heading.purpose.table and holds_text(side) else None
    best, best_score = None, (False, False, 0)
    for index, row in enumerate(above):
        names, size = set(filterfalse(is_missing, row.cells)), row.filled
        repeats_side = bool(spelled and size >= len(side) and spelled in folded("".join(row.cells)))
        mostly_text = 2 * count_numbers(row.cells) < len(names)
        fits = width - 1 <= size <= padded_width
        score = (repeats_side, fits, len(names) + (size >= width))
        if not (repeats_side or (mostly_text and _may_name(heading, row, side, width))):
            continue
        # In a printout, a title just above the header may have a word for each column.
        upper, printed = above[index - 1], heading.spaced and heading.purpose.table
        nearer = printed and fits and upper.filled != size
        # In a tie the upper row is the header and the lower is faulty data, unless they are apart.
        if score > best_score or nearer or (score == best_score and _are_apart(upper, row)):
            best, best_score = index, score
    return best


def _are_apart(upper: Row, lower: Row) -> bool:
    """Whether a blank line stands between two rows, or the upper one is a title."""
    label = upper.cells[0]
    title = is_comment(label) or label.endswith(":") or (upper.width == 1 and " " in label)
    return title or upper.number + 1 < lower.number


def _may_name(heading: Heading, row: Row, side: Sequence[str], width: int) -> bool:
    """Whether a row may be the header. A table needs one, so there a misfit is reported later."""
    size = row.filled
    if size == 1 < width - 1 or (is_comment(row.cells[0]) and size != width):
        return False
    if heading.purpose.table:
        return True
    if heading.spaced and (size > width or any(re.fullmatch(TITLE_WORD, c) for c in row.cells)):
        return False
    # R's header has no cell above the row names.
    labelled = holds_text(side) or counts_up(side) or width == len(side) + 1
    return size >= width - labelled


def _whole_header(heading: Heading, above: list[Row], best: int, body: list[Row]) -> Header:
    """The best row, with the rows beside it that belong to it: groups, units, an index's name."""
    top, stop, width = best, best + 1, max(row.filled for row in [above[best], *body])
    while top and above[top - 1].number + 1 == above[top].number and above[top - 1].filled > 1:
        top -= 1
    stop += len(
        [*takewhile(lambda r: r.filled == width and is_text(r.cells[width - 1]), above[stop:])]
    )
    names, last = above[best].cells[:width], best
    levels: list[list[str]] = []
    # Below a header of several rows, pandas names the index in a row of its own.
    indexed = [row.filled for row in above[stop:]] == [1] and width > 1
    if stop - top > 1 and (indexed or len(set(names[1:])) < len(names[1:])):
        levels, last = [_spread(row.cells, width) for row in above[top:stop]], stop - 1 + indexed
        joined = [" ".join(dict.fromkeys(cells)) for cells in zip(*levels, strict=True)]
        names = next((n for n in levels[::-1] if len(set(n[1:])) == width - 1), joined)
        names = [above[stop].cells[0], *names[1:]] if indexed else names
    last += len([*takewhile(lambda row: _describes(heading, row, body), above[last + 1 :])])
    start = above[last].number + 1 + "".join(above[last].cells).count("\n")
    return Header(list(map(clean_label, names)), start, above[last + 1 :] + body, levels)


def _spread(cells: Sequence[str], width: int) -> list[str]:
    """A group's name stands above the first of its columns, and holds for the others."""
    level = [*cells, *[""] * width][:width]
    for column in range(1, width):
        level[column] = level[column] or level[column - 1]
    return level


def _describes(heading: Heading, row: Row, body: Sequence[Row]) -> bool:
    """Whether a row of text below the header describes the columns, and is not faulty data."""
    label, *rest = row.cells
    # In a printout, pandas gives the name of the index a line of its own.
    index = heading.spaced and heading.purpose.table and not rest and any(r.cells[1:] for r in body)
    undated = bool(body) and looks_like_date(body[0].cells[0]) and not looks_like_date(label)
    return _is_units(row) or index or undated


def _is_units(row: Row) -> bool:
    """Units in brackets, or nothing but dashes for quantities that have none."""
    bracketed = all(re.fullmatch(UNIT_CELL, cell) for cell in row.cells[1:])
    return any(row.cells[1:]) and (bracketed or {*row.cells} <= {"", "-"})


def _commented_names(heading: Heading, head: Sequence[Row], body: Sequence[Row]) -> list[str]:
    """The header that `numpy.savetxt` writes as a comment. A sentence is not one."""
    cells = next((row.cells for row in reversed(head) if row.number < body[0].number), [""])
    text = (" " if heading.spaced else ",").join(cells) if is_comment(cells[0]) else ""
    names, width = re.findall(r"[^\s,;|]+", text.lstrip("#%")), max(row.filled for row in body)
    if text and heading.purpose.table and len(names) > len(cells) == width and is_names(cells):
        return cells  # Its first name starts with a #, as in "# of eggs".
    words = all(name.isalpha() and name[1:].islower() for name in names)
    if words and len(re.split("[,;|]", text)) < len(names) <= LONGEST_SENTENCE:
        return []
    fits = len(set(names)) == len(names) == width
    return names if fits and all(name.replace(".", "_").isidentifier() for name in names) else []


def _is_header_of_numbers(heading: Heading, row: Row, rest: Sequence[Row]) -> bool:
    """Whether a first row with numbers in it is names, such as maturities of 2, 5 and 10."""
    (table, square, _), top = heading.purpose, row.cells[: row.filled]
    corner, *names = top
    side, width = [r.cells[0] for r in rest], max((r.filled for r in rest), default=0)
    if len(top) < width or not (rest or table):
        return len(side) > 1 and len(top) == width - 1 and _names_both_sides(top, side)
    plausible = could_be_labels(list(filter(is_number, top)))
    columns = zip_longest(*(r.cells for r in rest[:HEAD_ROWS]), fillvalue="")
    unlike = sum(map(_is_name_above, top, columns))
    mirrored, word = bool(names) and _names_both_sides(names, side), is_text(corner)
    if unlike > 1 or (unlike and plausible and (table or square)):
        return True
    labelled = plausible and (all(map(is_text, side)) or counts_up(side))
    if not corner and (mirrored or unlike or counts_up(names) or labelled):
        return True
    if square and not (corner == "0" and mirrored and len(names) > 1):
        numbered = word and counts_up(names) and len(rest) >= len(names) > 1
        return (word and mirrored) or numbered or (counts_up(top) and len(rest) == width)
    if not (square or plausible) or _continues(corner, side):
        return False
    default = top[:2] == ["0", "1"] and counts_up(top)  # What pandas writes for unnamed columns.
    fractions = any(value_of(cell) % 1 > 0 for r in rest[:HEAD_ROWS] for cell in r.cells)
    if table and default and (fractions or len(top) > 2):
        return True
    if table or square or (default and fractions):
        raise InputError(
            f"{heading.name}: the first row may be the names of the columns, or data; say which "
            f"with --header or --no-header{', and --row-labels if so' * mirrored}"
        )
    return False


def _is_name_above(top: str, column: Sequence[str]) -> bool:
    """Whether a cell differs in kind from all below it, as a word does from numbers or dates."""
    below = list(filterfalse(is_missing, column))
    if top.replace(" ", "").isalpha() and is_text(top):
        return bool(below) and all(cell[0].isdigit() or is_number(cell) for cell in below)
    plain = bool(below) and all(is_number(cell) and "%" not in cell for cell in below)
    return plain and (is_text(top) or "%" in top)


def _names_both_sides(names: Sequence[str], side: Sequence[str]) -> bool:
    """A symmetric matrix has the same numbers on both sides, so they must also look like labels."""
    return same_labels(names, side) and (any(map(is_text, names)) or could_be_labels(names))


def _continues(corner: str, side: Sequence[str]) -> bool:
    """Whether the corner is the first of the dates, codes or counts below it."""
    if is_text(corner):
        return bool(side) and all(re.search(r"\d", cell) for cell in (corner, side[0]))
    steps = {b - a for a, b in pairwise(map(value_of, [corner, *side[:4]]))}
    return len(side) > 3 and len(steps) == 1 and 0 not in steps
