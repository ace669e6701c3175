"""Matrices as people type them: 2,0.5;0.5,1, or in the brackets of MATLAB, NumPy or JSON."""

import os
import re

from variate_cli.input.numerals import POINT

# How JSON or a literal starts: NumPy's array( or matrix([, an object, or a bracket that is followed
# by another bracket, a string or a number.
BRACKETED = (
    r"""(np\.)?array\(|matrix\(\[|\{\s*(["'}]|$)|\[\s*([][{"']|$)"""
    r"|\[\s*[-+−]?([.\d]+([eE][-+]?\d+)?|NaN|nan|[Ii]nf(inity)?|null|true|false)([]\s,;]|$)"
)
R_LABEL = r"\[\d+,?\][ \t]*[^\s,;\]]"  # R's row label, [1] or [1,], with a value after it.


def is_literal(argument: str) -> bool:
    """Whether an argument is itself the numbers, and not a path."""
    if is_numbers(argument):
        return True
    if os.path.lexists(argument):
        return False
    extension = argument.rpartition(".")[2]
    if "." in argument and extension.isalpha() and len(extension) > 1:
        return False
    words = _words(argument.replace("=", " "))
    typed = "/" not in argument and len(words) > 1 and any(map(POINT.numeral, words))
    return typed or argument.lstrip().startswith(("[", "{", "array(", "np.array(", "matrix(["))


def is_numbers(text: str) -> bool:
    """Whether there are numbers, and nothing else but separators and brackets."""
    words = _words(text)
    return bool(words) and all(map(POINT.numeral, words))


def first_row_length(opening: str) -> int:
    """The length of the first row of nested lists, or 0. It lets a huge matrix be refused early."""
    before, _, row = opening.partition("]")[0].rpartition("[")
    return row.count(",") + 1 if before.rstrip().endswith("[") and "{" not in row else 0


def is_bracketed(opening: str) -> bool:
    """Whether text starts as JSON or a literal does. Labels such as [Na] and R's [1,] do not."""
    start = opening[:200]
    return bool(re.match(BRACKETED, start)) and not re.match(R_LABEL, start)


def named_values(text: str) -> list[tuple[str, str]]:
    """The labels and cells of a literal such as gold=0.1,bond=0.9. Empty for any other text."""
    pairs = [item.rpartition("=") for item in text.split(",")] if text[:1] not in "[{" else []
    named = all(name.strip() for name, _, _ in pairs)
    return [(name.strip(), cell) for name, _, cell in pairs] if named else []


def literal_rows(text: str) -> list[list[str]] | None:
    """The cells of a literal, or None if it has quotes, or brackets that do not pair up."""
    text = text.strip().rstrip(";")
    if text.endswith(")") and "([" in text:
        text = text[text.index("([") + 1 : text.rfind("]") + 1]
    if '"' in text or "{" in text or text.count("[") != text.count("]"):
        return None
    if text.count("[") > 1:
        # NumPy folds long rows, so here only a bracket ends a row.
        inner = text[1:-1] if text[1:].lstrip().startswith("[") else text
        rows = [row.strip().lstrip(",;").strip() for row in inner.split("]")]
        if rows.pop() or any(row.rfind("[") != 0 for row in rows):
            return None
        rows = [row[1:] for row in rows]
    elif text.startswith("["):
        inner = text[1:].removesuffix("]")
        folded = ";" not in inner and ",\n" in inner
        rows = [inner] if folded else inner.replace("\n", ";").split(";")
    else:
        rows = text.replace("\n", ";").split(";")
    return [_cells(row) for row in rows if row.strip()]


def _words(text: str) -> list[str]:
    return text.translate(str.maketrans(",;[]", "    ")).split()


def _cells(row: str) -> list[str]:
    if "," not in row:
        return row.split()
    cells = [cell.strip() for cell in row.split(",")]
    return cells if cells[-1] else cells[:-1]
