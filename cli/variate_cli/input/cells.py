"""Rows of cells, and the questions asked of them: is this a label, a note or data?"""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from variate._support.labels import folded
from variate.errors import InputError
from variate_cli.input.numerals import (
    SPREADSHEET_ERRORS,
    STARS,
    is_missing,
    is_number,
    is_text,
    quoted,
    value_of,
)

Record = tuple[int, list[str]]  # A line's number and its cells, as they were written.
Labels = tuple[str, ...]

INSPECTED_CELLS = 24  # A row is judged by this many of its first filled cells.


class Commented(list[str]):
    """The cells of a line of text that starts with a # and a space."""


class Row(NamedTuple):
    """A record with its cells stripped. A long row may keep its end as numbers, in `tail`."""

    number: int
    cells: list[str]
    tail: Sequence[float] = ()
    commented: bool = False

    @property
    def width(self) -> int:
        return len(self.cells) + len(self.tail)

    @property
    def filled(self) -> int:
        return self.width if len(self.tail) else filled_width(self.cells)

    def texts(self, decimal: str) -> list[str]:
        """Every cell as text, with the tail's numbers in the file's own `decimal` mark."""
        return [*self.cells, *(str(value).replace(".", decimal) for value in self.tail)]


def as_row(number: int, cells: list[str]) -> Row:
    return Row(number, list(map(str.strip, cells)), (), isinstance(cells, Commented))


def filled_width(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that holds something."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def count_numbers(cells: Iterable[str]) -> int:
    """How many of the first filled cells are numbers."""
    return sum(is_number(cell) and not is_missing(cell) for cell in _leading(cells))


def holds_text(column: Sequence[str]) -> bool:
    return 2 * sum(map(is_text, column)) > len(column)


def is_comment(cell: str) -> bool:
    """Whether a row that starts with this cell may be a comment."""
    return cell.lstrip().startswith(("#", "%")) and not cell.startswith(SPREADSHEET_ERRORS)


def is_prose(cells: Iterable[str]) -> bool:
    """Whether a row reads as a title or a note: mostly words, and not a label and its numbers."""
    filled = _leading(cells)
    if any(cell.endswith((":", "=")) for cell in filled[:-1]):
        return count_numbers(filled) < 2
    words = sum(len(cell.split()) for cell in filled if is_text(cell))
    return words > max(1, count_numbers(filled) - 1) and is_text(filled[-1])


def is_note(cells: Sequence[str], width: int) -> bool:
    """Whether a row reads as a note under a table of this width, such as `Source: our own`."""
    filled = _leading(cells)
    if not filled or not is_text(filled[0]) or filled[0][0].isdigit():
        return False
    if not filled[0].strip(STARS):
        return True
    numbers, marked = count_numbers(filled), ":" in filled[0] or filled[0][0] in STARS
    if filled_width(cells) <= width <= len(cells):  # A full row is data, unless it has no value.
        return width > 1 and not numbers and is_prose(cells) and (marked or len(filled) == 1)
    return marked or filled[0].startswith("Note") or (is_prose(cells) and not numbers)


def is_names(cells: Sequence[str]) -> bool:
    """Whether a row could be a header: several cells, and all of them text."""
    filled = _leading(cells)
    return len(filled) > 1 and all(map(is_text, filled))


def could_be_labels(numbers: Sequence[str]) -> bool:
    """Whether numbers look like names: distinct and whole, or positive and rising."""
    if len(numbers) == 1:
        return numbers[0] == "0"
    if all(map(str.isdigit, numbers)):
        return len(set(numbers)) == len(numbers)
    return all(low < high for low, high in pairwise([0, *map(value_of, numbers)]))


def same_labels(names: Sequence[str], others: Sequence[str]) -> bool:
    return len(names) == len(others) and all(
        folded(name) == folded(other) or value_of(name) == value_of(other)
        for name, other in zip(names, others, strict=True)
    )


def clean_label(cell: str) -> str:
    """The cell without outer spaces, or the apostrophe that kept it from being a formula."""
    label = cell.strip()
    if label.startswith(("'=", "'+", "'-", "'@", "'\t", "'\n")):
        label = label[1:]
    if label.isascii():
        return label
    import unicodedata

    return unicodedata.normalize("NFC", label)


def check_distinct(name: str, labels: Sequence[str]) -> None:
    seen = set()
    for position, label in enumerate(labels, 1):
        if not label:
            raise InputError(f"{name}: label {position} is empty; name every variable")
        if label in seen:
            raise InputError(f"{name}: the label {quoted(label)} appears twice; rename one")
        seen.add(label)


def _leading(cells: Iterable[str]) -> list[str]:
    return list(islice(filter(None, map(str.strip, cells)), INSPECTED_CELLS))
