"""Undo what a printout does to a matrix: panels, and labels that hold spaces."""

import re
from collections.abc import Sequence
from itertools import takewhile

from variate_cli.input.cells import Row
from variate_cli.input.numerals import is_text

MOST_TITLES = 2  # Above the first panel.
LOWEST_PANEL = 3  # A header and two rows.


def join_label(row: Row) -> Row:
    """Join a label such as `Real estate` or `2. gold`, where spaces separate the cells."""
    cells = row.cells
    is_numbered = len(cells) > 1 and bool(re.fullmatch(r"\d+\.", cells[0])) and is_text(cells[1])
    first_word = 1 if is_numbered else 0
    end = first_word + len(list(takewhile(is_text, cells[first_word:])))
    is_header = end == len(cells) and not is_numbered
    if end == 0 or is_header:
        return row
    return row._replace(cells=[" ".join(cells[:end]), *cells[end:]])


def rejoin_panels(rows: list[Row]) -> list[Row]:
    """One header and a row for each label, if the rows' leading words spell the panels' headers."""
    if any(len(row.tail) for row in rows):
        return rows
    for titles in range(MOST_TITLES + 1):
        panels = rows[titles:]
        for height in range(LOWEST_PANEL, len(panels) + 1):
            if len(panels) % height == 0 and (joined := _joined(panels, height)):
                return joined
    return rows


def _joined(panels: Sequence[Row], height: int) -> list[Row] | None:
    """The rows side by side, if they are panels of this height, each with its header."""
    headers, *bands = (panels[offset::height] for offset in range(height))
    joined = [row for band in bands if (row := _side_by_side(band, len(bands)))]
    labels = [row.cells[0] for row in joined]
    # pandas ends a panel's header with a backslash, and R turns [1,] into [,1].
    names = [cell for row in headers for cell in row.cells if cell != "\\"]
    spell_the_labels = " ".join(names).replace(",", "") == " ".join(labels).replace(",", "")
    needs_joining = len(headers) > 1 or len(names) > len(labels)
    if spell_the_labels and needs_joining and len(joined) == len(bands):
        return [Row(headers[0].number, ["", *labels]), *joined]
    return None


def _side_by_side(band: Sequence[Row], count: int) -> Row | None:
    """One row of the panels, if each part has the same label, and all have `count` numbers."""
    words, surplus = divmod(sum(row.width for row in band) - count, len(band))
    label = band[0].cells[:words]
    if surplus or words < 1 or any(row.cells[:words] != label for row in band):
        return None
    return Row(band[0].number, [" ".join(label), *(c for row in band for c in row.cells[words:])])
