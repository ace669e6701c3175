"""Rows of cells, and the questions asked of them: is this a label, a note or data?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import dropwhile, islice, pairwise
from typing import NamedTuple

from variate._support.labels import folded
from variate.errors import InputError
from variate_cli.input.numerals import SPREADSHEET_ERRORS, STARS, is_text, is_value, value_of

Record = tuple[int, list[str]]  # A line's number and its cells, as they were written.
Labels = tuple[str, ...]

INSPECTED_CELLS = 24  # A row is judged by this many of its first filled cells.
ELLIPSES = frozenset({"...", "…", "⋯", "⋮"})


class Commented(list[str]):
    """The cells of a line of text that starts with a # and a space."""


class Row(NamedTuple):
    """A record with its cells stripped. A long row may keep its end as numbers, in `tail`."""

    number: int
    cells: list[str]
    tail: Sequence[complex] = ()
    commented: bool = False

    @property
    def width(self) -> int:
        return len(self.cells) + len(self.tail)

    @property
    def filled(self) -> int:
        return self.width if len(self.tail) else filled_width(self.cells)


def as_row(number: int, cells: list[str]) -> Row:
    return Row(number, list(map(str.strip, cells)), (), isinstance(cells, Commented))


def filled_width(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that holds something."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def count_numbers(cells: Iterable[str]) -> int:
    """How many of the first filled cells are numbers."""
    return sum(map(is_value, _leading(cells)))


def has_number(cells: Iterable[str]) -> bool:
    return any(map(is_value, _leading(cells)))


def holds_text(column: Sequence[str]) -> bool:
    return 2 * sum(map(is_text, column)) > len(column)


def is_comment(cell: str) -> bool:
    """Whether a row that starts with this cell may be a comment."""
    return cell.lstrip().startswith(("#", "%")) and not cell.startswith(SPREADSHEET_ERRORS)


def is_prose(cells: Iterable[str]) -> bool:
    """Whether a row reads as a title or a note: mostly words, and not a label and its numbers."""
    filled = _leading(cells)
    numbers = count_numbers(filled)
    if any(cell.endswith((":", "=")) for cell in filled[:-1]):  # As in `Rows: 20`.
        return numbers < 2
    words = sum(len(cell.split()) for cell in filled if is_text(cell))
    after_label = list(dropwhile(is_text, filled)) or filled
    has_text_after_label = any(map(is_text, after_label))
    return has_text_after_label and words >= max(2, numbers)


def is_note(cells: Sequence[str], width: int, spaced: bool = False) -> bool:
    """Whether a row reads as a note under a table of this width, such as `Source: our own`."""
    filled = _leading(cells)
    if not filled or not is_text(first := filled[0]):
        return False
    if first[0].isdigit() and len(filled) > 1:  # A date or a code, and its values.
        return False
    is_marked = ":" in first or first[0] in STARS
    could_be_data = filled_width(cells) <= width <= len(cells) and bool(first.strip(STARS))
    if could_be_data:
        is_all_words = is_prose(cells) and not has_number(cells)
        return width > 1 and is_all_words and (is_marked or len(filled) == 1)
    # Where spaces separate the cells, a year in a sentence is a cell of its own.
    is_sentence = is_prose(cells) and count_numbers(cells) <= (1 if spaced else 0)
    return is_marked or is_sentence or first.startswith("Note")


def is_names(cells: Sequence[str]) -> bool:
    """Whether a row could be a header: several cells, and all of them text."""
    return len(filled := _leading(cells)) > 1 and all(map(is_text, filled))


def could_be_labels(numbers: Sequence[str]) -> bool:
    """Whether numbers look like names: distinct and whole, or positive and rising."""
    if all(map(str.isdigit, numbers)):
        return len(set(numbers)) == len(numbers)
    return len(numbers) > 1 and all(a < b for a, b in pairwise([0, *map(value_of, numbers)]))


def same_labels(names: Sequence[str], others: Sequence[str]) -> bool:
    pairs = zip(names, others, strict=False)
    alike = (folded(a) == folded(b) or value_of(a) == value_of(b) for a, b in pairs)
    return len(names) == len(others) and all(alike)


def clean_label(cell: str) -> str:
    """The cell without outer spaces, or the apostrophe that kept it from being a formula."""
    if not (label := cell.strip()).isascii():
        import unicodedata

        label = unicodedata.normalize("NFC", label)
    return label[1:] if label.startswith(("'=", "'+", "'-", "'@", "'\t", "'\n")) else label


def check_distinct(name: str, labels: Sequence[str]) -> None:
    if "" in labels:
        raise InputError(f"{name}: label {labels.index('') + 1} is empty; name every variable")
    if twice := [label for label, count in Counter(labels).items() if count > 1]:
        raise InputError(f"{name}: the label '{twice[0]}' appears twice; rename one")


def check_not_shortened(name: str, row: Row) -> None:
    if not (row.commented or ELLIPSES.isdisjoint(row.cells)):
        problem = "holds '...': the printout is shortened, and numbers are missing"
        raise InputError(f"{name} {problem}; save with to_csv, numpy.savetxt or write.csv instead")


def _leading(cells: Iterable[str]) -> list[str]:
    return list(islice(filter(None, map(str.strip, cells)), INSPECTED_CELLS))
