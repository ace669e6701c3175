"""Undo what a printout does to a matrix: panels, and labels that hold spaces."""

import re
from collections.abc import Sequence

from variate_cli.input.cells import Row
from variate_cli.input.numerals import is_text

MOST_TITLES = 2  # Above the first panel.


def join_label(row: Row) -> Row:
    """Join a label such as `Real estate` or `2. gold`, where spaces separate the cells."""
    cells = row.cells
    start = len(cells) > 1 and bool(re.fullmatch(r"\d+\.", cells[0])) and is_text(cells[1])
    words = next((i for i in range(start, len(cells)) if not is_text(cells[i])), start * len(cells))
    return row._replace(cells=[" ".join(cells[:words]), *cells[words:]]) if words else row


def rejoin_panels(rows: list[Row]) -> list[Row]:
    """One header and a row for each label, if the rows' leading words spell the panels' headers."""
    if any(len(row.tail) for row in rows):
        return rows
    for start in range(MOST_TITLES + 1):
        for height in (h for h in range(3, len(rows) - start + 1) if (len(rows) - start) % h == 0):
            headers, *bands = (rows[start + offset :: height] for offset in range(height))
            joined = [row for band in bands if (row := _side_by_side(band, len(bands)))]
            labels = [row.cells[0] for row in joined]
            # pandas ends a panel's header with a backslash, and R turns [1,] into [,1].
            names = [cell for row in headers for cell in row.cells if cell != "\\"]
            spelled = " ".join(names).replace(",", "") == " ".join(labels).replace(",", "")
            if spelled and len(joined) == len(bands) and (headers[1:] or len(names) > len(labels)):
                return [Row(headers[0].number, ["", *labels]), *joined]
    return rows


def _side_by_side(band: Sequence[Row], count: int) -> Row | None:
    """One row of the panels, if each part has the same label, and all have `count` numbers."""
    words, surplus = divmod(sum(row.width for row in band) - count, len(band))
    label = band[0].cells[:words]
    if surplus or words < 1 or any(row.cells[:words] != label for row in band):
        return None
    return Row(band[0].number, [" ".join(label), *(c for row in band for c in row.cells[words:])])
