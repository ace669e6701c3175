"""Find a table's header among its first rows."""

from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

from variate._support.labels import counts_up
from variate.errors import InputError
from variate_cli.input.labels import clean_label, could_be_labels
from variate_cli.input.options import ReadOptions
from variate_cli.input.text.cells import Record, count_numbers, filled_width, is_prose
from variate_cli.input.text.dialect import is_comment
from variate_cli.input.text.numerals import is_missing, is_number, is_text

SAMPLE_ROWS = 8

Sample = Sequence[list[str]]  # The first rows of data.


class Header(NamedTuple):
    columns: list[str]
    start: int  # The number of the first line that may hold data.


def find_header(
    name: str, records: Sequence[Record], options: ReadOptions, comment: Sequence[str] = ()
) -> Header:
    """`comment` holds the words of the comment above the rows, where NumPy puts a header."""
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in records]
    rows = [row for row in rows if any(row[1]) and not row[1][0].startswith("sep=")]
    if not rows:
        raise InputError(f"{name} is empty")
    first = _first_data_row(rows)
    sample = [cells for _, cells in rows[first : first + SAMPLE_ROWS] if not is_comment(cells[0])]
    header = None if options.header is False else _best_text_row(rows[:first], sample)
    if header is None:
        if not sample:
            raise InputError(f"{name} holds no header and no numbers")
        width = max(map(filled_width, sample))
        if len(comment) == width and all(map(is_text, comment)) and options.header is not False:
            return Header(list(map(clean_label, comment)), rows[first][0])
        if not _is_header_of_numbers(name, sample, options):
            return Header([str(number + 1) for number in range(width)], rows[first][0])
        header, sample = rows[first], sample[1:]
    number, cells = header
    names = _fit_names(cells, sample, options)
    lines = 1 + sum("".join(raw).count("\n") for line, raw in records if line == number)
    return Header(list(map(clean_label, names)), number + lines)


def shows_data(records: Sequence[Record]) -> bool:
    """Whether enough has arrived: a row of text, and below it one as wide with a number."""
    header_width = 0
    for _, cells in records:
        if not count_numbers(cells):
            header_width = filled_width(cells)
        elif 0 < header_width <= len(cells) and not is_prose(cells):
            return True
    return False


def _first_data_row(rows: Sequence[Record]) -> int:
    """A row with a number, unless it is a title: short of the table's width, or a `key: value`."""
    numeric = [(i, c) for i, (_, c) in enumerate(rows) if count_numbers(c) and not is_comment(c[0])]
    width = filled_width(numeric[-1][1]) if numeric else 0
    for position, cells in numeric:
        several = count_numbers(cells) > 1 and not is_prose(cells)
        fits = filled_width(cells) >= width and not cells[0].endswith(":")
        if several or fits:
            return position
    return numeric[0][0] if numeric else len(rows)


def _best_text_row(above: Sequence[Record], sample: Sample) -> Record | None:
    """Of the rows that fit the data, the one with the most distinct names."""
    width = max(map(filled_width, sample), default=0)
    padded_width = max(map(len, sample), default=0)
    best, best_score, previous = None, (False, 0), 0
    for number, cells in above:
        names, size = set(filterfalse(is_missing, cells)), filled_width(cells)
        apart, previous = number > previous + 1, number
        if 2 * count_numbers(cells) >= len(names) or size == 1 < width - 1:
            continue
        if is_comment(cells[0]) and size != width:
            continue
        score = (width - 1 <= size <= padded_width, len(names) + (size >= width))
        # Of two like rows the upper is the header and the lower faulty data, unless it is a title.
        if score > best_score or (best and score == best_score and (apart or _is_title(best[1]))):
            best, best_score = (number, cells), score
    return best


def _is_title(cells: list[str]) -> bool:
    return is_comment(cells[0]) or (len(cells) == 1 and " " in cells[0])


def _is_header_of_numbers(name: str, sample: Sample, options: ReadOptions) -> bool:
    """Whether a first row with numbers in it is names, such as `date,2,5,10`."""
    if options.header is not None:
        return options.header
    numbers = list(filter(is_number, sample[0]))
    whole = "".join(numbers).isdigit()
    if not (could_be_labels(numbers) or (whole and len(numbers) == 1)):
        return False
    if numbers[:2] == ["0", "1"] and counts_up(numbers):
        return True
    for top, *below in zip(*sample, strict=False):
        if top.replace(" ", "").isalpha() and below and all(cell[:1].isdigit() for cell in below):
            return True
    raise InputError(
        f"{name}: the first row may be the names of the columns, or data; "
        "say which with --header or --no-header"
    )


def _fit_names(cells: list[str], sample: Sample, options: ReadOptions) -> list[str]:
    """With a blank above the row names that R writes, and none past the last filled column."""
    if sample and len(cells) > len(sample[0]):
        cells = _join_brackets(cells)
    short = all(len(row) == len(cells) + 1 for row in sample) and any(row[-1] for row in sample)
    if short and options.row_labels is not False:
        side = [row[0] for row in sample]
        numbered = side == ["1"] or (could_be_labels(side) and "".join(side).isdigit())
        if options.row_labels or all(map(is_text, side)) or (numbered and "0" not in side):
            return ["", *cells]
    return cells[: max(map(filled_width, [cells, *sample]))]


def _join_brackets(cells: list[str]) -> list[str]:
    """Mend names such as W[1,2] that were written without quotes."""
    joined: list[str] = []
    for cell in cells:
        if joined and joined[-1].count("[") > joined[-1].count("]") and cell.endswith("]"):
            joined[-1] += f",{cell}"
        else:
            joined.append(cell)
    return joined
