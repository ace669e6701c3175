"""Undo what R and pandas do when they print a matrix: panels, and labels that hold spaces."""

from collections.abc import Sequence

from variate_cli.input.cells import Row

MOST_TITLES = 2


def rejoin_printout(rows: list[Row]) -> list[Row]:
    """One header and one row per label, if the rows' leading words spell the headers exactly."""
    if any(len(row.tail) for row in rows):
        return rows
    stop = len(rows)
    for start in range(MOST_TITLES + 1):
        for height in range(3, stop - start + 1):
            if (stop - start) % height == 0:
                panels = [rows[top : top + height] for top in range(start, stop, height)]
                if joined := _side_by_side(panels):
                    return joined
    return rows


def _side_by_side(panels: Sequence[list[Row]]) -> list[Row] | None:
    headers, *bands = zip(*panels, strict=True)
    joined = []
    for band in bands:
        words, surplus = divmod(sum(row.width for row in band) - len(bands), len(band))
        label = band[0].cells[:words]
        if surplus or words < 1 or any(row.cells[:words] != label for row in band):
            return None
        numbers = [cell for row in band for cell in row.cells[words:]]
        joined.append(Row(band[0].number, [" ".join(label), *numbers]))
    labels = [row.cells[0] for row in joined]
    # pandas ends a panel's header with a backslash, and R turns [1,] into [,1].
    names = [cell for row in headers for cell in row.cells if cell != "\\"]
    spelled = " ".join(names).replace(",", "") == " ".join(labels).replace(",", "")
    if not spelled or (len(panels) == 1 and len(names) == len(labels)):
        return None
    return [Row(headers[0].number, ["", *labels]), *joined]
