"""Whether a first row with numbers in it is names, such as maturities of 2, 5 and 10."""

import re
from collections.abc import Sequence
from itertools import filterfalse, pairwise, zip_longest
from typing import NamedTuple

from variate._support.labels import counts_up
from variate.errors import InputError
from variate_cli.input.cells import Row, could_be_labels, same_labels
from variate_cli.input.frame import HEAD_ROWS
from variate_cli.input.numerals import is_missing, is_number, is_text, value_of
from variate_cli.input.source import Heading

STEADY_STEPS = 4  # So many equal steps from the corner down show that it is the first of a count.


class RowAndRest(NamedTuple):
    """The first row, and the rows below it."""

    top: list[str]
    rest: Sequence[Row]

    @property
    def corner(self) -> str:
        return self.top[0]

    @property
    def names(self) -> list[str]:
        """The first row without its corner."""
        return self.top[1:]

    @property
    def side(self) -> list[str]:
        """The first column without its corner."""
        return [row.cells[0] for row in self.rest]

    @property
    def could_be_labels(self) -> bool:
        return could_be_labels(list(filter(is_number, self.top)))

    @property
    def is_mirrored(self) -> bool:
        return bool(self.names) and _names_both_sides(self.names, self.side)


def holds_names(heading: Heading, row: Row, rest: Sequence[Row]) -> bool:
    """Where the row could be either names or data, it stops and asks."""
    layout, purpose = RowAndRest(row.cells[: row.filled], rest), heading.purpose
    width = max((other.filled for other in rest), default=0)
    if len(layout.top) < width or not (rest or purpose.table):
        # Only a header that lacks its corner, as R writes it, is shorter than the data.
        lacks_corner = len(layout.top) == width - 1
        return lacks_corner and len(rest) > 1 and _names_both_sides(layout.top, layout.side)
    if _stands_out(heading, layout):
        return True
    # With a corner of 0, it may be labels 0, 1, 2, … or a matrix whose first variance is 0.
    has_doubtful_corner = layout.corner == "0" and layout.is_mirrored and len(layout.names) > 1
    if purpose.square and not has_doubtful_corner:
        return _labels_a_square(layout, width)
    if not (purpose.square or layout.could_be_labels) or _continues(layout.corner, layout.side):
        return False
    return _is_numbering_or_ask(heading, layout)


def _stands_out(heading: Heading, layout: RowAndRest) -> bool:
    """Whether its cells differ in kind from those below, or stand beside an empty corner."""
    columns = zip_longest(*(row.cells for row in layout.rest[:HEAD_ROWS]), fillvalue="")
    unlike = sum(map(_is_name_above, layout.top, columns))
    expects_names = heading.purpose.table or heading.purpose.square
    if unlike > 1 or (unlike and expects_names and layout.could_be_labels):
        return True
    if layout.corner:
        return False
    side_is_labels = all(map(is_text, layout.side)) or counts_up(layout.side)
    if side_is_labels and layout.could_be_labels:
        return True
    return unlike > 0 or layout.is_mirrored or counts_up(layout.names)


def _labels_a_square(layout: RowAndRest, width: int) -> bool:
    if not is_text(layout.corner):
        return counts_up(layout.top) and len(layout.rest) == width
    numbers_the_columns = counts_up(layout.names) and len(layout.rest) >= len(layout.names) > 1
    return layout.is_mirrored or numbers_the_columns


def _is_numbering_or_ask(heading: Heading, layout: RowAndRest) -> bool:
    top, purpose = layout.top, heading.purpose
    is_numbering = top[:2] == ["0", "1"] and counts_up(top)  # As pandas writes unnamed columns.
    below = (cell for row in layout.rest[:HEAD_ROWS] for cell in row.cells)
    is_above_fractions = any(value_of(cell) % 1 > 0 for cell in below)
    if purpose.table and is_numbering and (is_above_fractions or len(top) > 2):
        return True
    if purpose.table or purpose.square or (is_numbering and is_above_fractions):
        also = ", and --row-labels if so" if layout.is_mirrored else ""
        raise InputError(
            f"{heading.name}: the first row may be the names of the columns, or data; "
            f"say which with --header or --no-header{also}"
        )
    return False


def _is_name_above(top: str, column: Sequence[str]) -> bool:
    """Whether a cell differs in kind from all below it, as a word does from numbers or dates."""
    below = list(filterfalse(is_missing, column))
    if not below:
        return False
    if top.replace(" ", "").isalpha() and is_text(top):
        return all(cell[0].isdigit() or is_number(cell) for cell in below)
    are_plain_numbers = all(is_number(cell) and "%" not in cell for cell in below)
    return are_plain_numbers and (is_text(top) or "%" in top)


def _names_both_sides(names: Sequence[str], side: Sequence[str]) -> bool:
    """A symmetric matrix has the same numbers on both sides, so they must also look like labels."""
    return same_labels(names, side) and (any(map(is_text, names)) or could_be_labels(names))


def _continues(corner: str, side: Sequence[str]) -> bool:
    """Whether the corner is the first of the dates, codes or counts below it."""
    if is_text(corner):
        return bool(side) and all(re.search(r"\d", cell) for cell in (corner, side[0]))
    steps = {b - a for a, b in pairwise(map(value_of, [corner, *side[:STEADY_STEPS]]))}
    return len(side) >= STEADY_STEPS and len(steps) == 1 and 0 not in steps
