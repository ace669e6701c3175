"""Matrices as people type them: 2,0.5;0.5,1, or in the brackets of MATLAB, NumPy or JSON."""

import os
import re

from variate_cli.input.complex_cells import complex_parts, joined_parts
from variate_cli.input.numerals import POINT

# How JSON or a literal starts: NumPy's array( or matrix([, an object, or a bracket that is followed
# by another bracket, a string or a number.
BRACKETED = (
    r"""(np\.)?array\(|matrix\(\[|\{\s*(["'}]|$)|\[\s*([][{"']|$)"""
    r"|\[\s*[-+−]?([.\d]+([eE][-+]?\d+)?|NaN|nan|[Ii]nf(inity)?|null|true|false)([-+ij\]\s,;]|$)"
)
R_LABEL = r"\[\d+,?\][ \t]*[^\s,;\]]"  # R's row label, [1] or [1,], with a value after it.


def is_literal(argument: str) -> bool:
    """Whether an argument is itself the numbers, and not a path."""
    if is_numbers(argument):
        return True
    _, dot, extension = argument.rpartition(".")
    has_extension = bool(dot) and extension.isalpha() and len(extension) > 1
    if os.path.lexists(argument) or has_extension:
        return False
    # What is left is a faulty literal or a missing file, and the message should fit.
    words = _words(argument.replace("=", " "))
    has_entries = "/" not in argument and len(words) > 1 and any(map(_is_entry, words))
    return has_entries or argument.lstrip().startswith(
        ("[", "{", "array(", "np.array(", "matrix([")
    )


def is_numbers(text: str) -> bool:
    """Whether there are numbers, and nothing else but separators and brackets."""
    words = _words(text)
    return bool(words) and all(map(_is_entry, words))


def is_bracketed(opening: str) -> bool:
    """Whether text starts as JSON or a literal does. Labels such as [Na] and R's [1,] do not."""
    start = opening[:200]
    return bool(re.match(BRACKETED, start)) and not re.match(R_LABEL, start)


def literal_table(text: str) -> tuple[list[list[str]], list[str]] | None:
    """The rows and names of a literal. None if it has quotes, or brackets that do not pair up."""
    text = text.strip().rstrip(";")
    pairs = [item.rpartition("=") for item in text.split(",")] if text[:1] not in "[{" else []
    if pairs and all(name.strip() for name, _, _ in pairs):  # As in gold=0.1,bond=0.9.
        return [[cell for _, _, cell in pairs]], [name for name, _, _ in pairs]
    if text.endswith(")") and "([" in text:
        text = text[text.index("([") + 1 : text.rfind("]") + 1]
    if '"' in text or "{" in text or text.count("[") != text.count("]"):
        return None
    if text.count("[") > 1:  # NumPy folds long rows, so here only a bracket ends a row.
        parts = re.split(r"\[([^][]*)\]", text)
        if not re.fullmatch(r"\[[\s,;]*\]|[\s,;]*", "".join(parts[::2])):
            return None
        rows = parts[1::2]
    else:
        is_one_folded_row = text.startswith("[") and ";" not in text and ",\n" in text
        rows = (text if is_one_folded_row else text.replace("\n", ";")).strip("[]").split(";")
    rows = [row.strip().removesuffix(",") for row in rows if row.strip()]
    return [row.split(",") if "," in row else joined_parts(row).split() for row in rows], []


def _is_entry(word: str) -> bool:
    return bool(POINT.numeral(word) or complex_parts(word))


def _words(text: str) -> list[str]:
    return text.translate(str.maketrans(",;[]", "    ")).split()
