"""The names of variables, as a file spells them."""

from collections.abc import Sequence
from itertools import pairwise

from variate.errors import InputError
from variate_cli.input.text.numerals import quoted, value_of

Labels = tuple[str, ...]


def clean_label(cell: str) -> str:
    """Without the spaces around it, or the apostrophe that kept it from being a formula."""
    label = cell.strip()
    if label.startswith(("'=", "'+", "'-", "'@", "'\t", "'\n")):
        label = label[1:]
    return _normalized("NFC", label)


def check_distinct(name: str, labels: Sequence[str]) -> None:
    seen = set()
    for position, label in enumerate(labels, 1):
        if not label:
            raise InputError(f"{name}: label {position} is empty; name every variable")
        if label in seen:
            raise InputError(f"{name}: the label {quoted(label)} appears twice; rename one")
        seen.add(label)


def _normalized(form: str, label: str) -> str:
    if label.isascii():
        return label
    import unicodedata

    return unicodedata.normalize(form, label)  # type: ignore[arg-type]


def could_be_labels(numbers: Sequence[str]) -> bool:
    """Whether numbers look like names: distinct and whole, or positive and rising."""
    if len(numbers) == 1:
        return numbers[0] == "0"
    if all(map(str.isdigit, numbers)):
        return len(set(numbers)) == len(numbers)
    return all(low < high for low, high in pairwise([0, *map(value_of, numbers)]))
