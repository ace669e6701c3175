"""Cells to numbers: decimal marks, missing values, and how many digits were printed."""

import math
from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input.options import ReadOptions

MISSING = frozenset(
    {"", "na", "nan", "-nan", "n/a", "#n/a", "<na>", "null", "none", "missing", ".", "-", "–", "—"}
)
TYPOGRAPHIC = str.maketrans("−–－．’\u00a0\u2009\u202f", "---.'   ")
EXACT_DIGITS = 17
BULK = 1000  # From this many cells, orjson's speed repays its import.


class Notation(NamedTuple):
    """How a file writes numbers. The other mark is read too, where it has only one meaning."""

    decimal: str = "."
    stated: bool = False  # By --decimal, so that the other mark can only group thousands.

    def numeral(self, cell: str) -> str | None:
        """The cell as `float` reads it, or None if it is not one definite number."""
        text = cell.strip()
        if not text.isascii():
            text = text.translate(TYPOGRAPHIC)
        if " " in text or "'" in text:
            whole = text.replace(",", ".").partition(".")[0].replace("'", " ")
            text = whole.replace(" ", "") + text[len(whole) :] if _is_grouped(whole, " ") else ""
        other = "," if self.decimal == "." else "."
        if other in text:
            whole, _, fraction = text.partition(self.decimal)
            if not _is_grouped(whole, other):
                return None if self.stated else Notation(other, stated=True).numeral(text)
            if not (self.stated or fraction or whole.count(other) > 1):
                return None
            text = whole.replace(other, "") + text[len(whole) :]
        text = text.replace(",", ".").replace("D", "e")  # Fortran writes 1.5D+00.
        try:
            float(text)
        except ValueError:
            return None
        return None if "_" in text else text

    def numbers(self, cells: Sequence[str]) -> "array[float]":
        """Each cell's number, or NaN where it has none."""
        if self.decimal == ".":
            text = ",".join(cells)
        else:
            text = ";".join(cells)
            text = "?" if "." in text else text.replace(",", ".").replace(";", ",")
        values = plain_numbers(text, len(cells))
        if values is None:
            values = array("d", [float(self.numeral(cell) or "nan") for cell in cells])
        return values

    def complaint(self, cell: str) -> str:
        """Why the cell is not a finite number."""
        text = cell.strip()
        if not text:
            return "the cell is empty; a number is needed"
        if self.numeral(text):
            return f"{quoted(text)} is not a finite number"
        if is_number(text) and self.stated:
            return f"{quoted(text)} is not a number with --decimal '{self.decimal}'"
        if is_number(text):
            return f"{quoted(text)} has two readings; name the decimal mark with --decimal"
        return f"{quoted(text)} is not a number"


POINT, COMMA = Notation(".", stated=True), Notation(",", stated=True)


def plain_numbers(text: str, count: int) -> "array[float] | None":
    """`count` numbers with decimal points between commas, or None if the text is anything else."""
    try:
        # Of JSON's other values, `array` refuses all but true and false.
        if count >= BULK and "u" not in text and "l" not in text:
            import orjson

            values = array("d", orjson.loads(f"[{text}]"))
        else:
            values = array("d", map(float, text.split(",")))
    except (ValueError, TypeError):
        return None
    return values if len(values) == count and "_" not in text else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return bool(POINT.numeral(cell) or (("," in cell or "." in cell) and COMMA.numeral(cell)))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_infinity(cell: str) -> bool:
    """Whether the cell says so. A number such as 1e999 is too large instead."""
    return (POINT.numeral(cell) or "").lower().lstrip("+-") in ("inf", "infinity")


def is_text(cell: str) -> bool:
    """Not a number, a missing value, or a decimal with a letter typed for a digit, such as O.5."""
    mended = cell.replace("O", "0").replace("l", "1") if "." in cell else cell
    return not (is_number(mended) or is_missing(cell))


def value_of(cell: str) -> float:
    """The cell's number with either decimal mark, or NaN."""
    return float(POINT.numeral(cell) or COMMA.numeral(cell) or "nan")


def skeleton(text: bytes, also: bytes = b"") -> bytes:
    """What is left of the text without its numbers."""
    return text.translate(None, b"0123456789.eE+-" + also)


def quoted(cell: str) -> str:
    """The cell as a message shows it."""
    return f"'{cell}'" if len(cell) <= 40 else f"'{cell[:37]}…'"


def find_notation(cells: Iterable[str], options: ReadOptions, usual: str = ".") -> Notation:
    """The decimal mark that --decimal names or the cells prove, or else the usual one."""
    if options.decimal not in (None, ".", ","):
        raise InputError(f"--decimal must be '.' or ',', not '{options.decimal}'")
    if options.decimal:
        return Notation(options.decimal, stated=True)
    # A cell counts for a mark if it is a number with that one and not with the other.
    marked = (cell for cell in cells if "," in cell or "." in cell)
    lead = sum(bool(POINT.numeral(cell)) - bool(COMMA.numeral(cell)) for cell in marked)
    return Notation("." if lead > 0 else "," if lead < 0 else usual)


def _is_grouped(whole: str, mark: str) -> bool:
    """Whether `mark` could separate thousands here."""
    first, *groups = whole.lstrip("+-").split(mark)
    sized = 0 < len(first) <= 3 and first[0] != "0" and all(len(group) == 3 for group in groups)
    return bool(groups) and sized and "".join([first, *groups]).isdecimal()


class Precision(NamedTuple):
    """The most significant digits, and the most decimal places, that a writer printed."""

    digits: int = EXACT_DIGITS
    decimals: float = math.inf

    def rounding(self, values: Array) -> Array:
        """Half a unit in each value's last place.

        Writers keep either a number of digits or a number of places, and many drop trailing zeros,
        so the coarser of the file's two habits tells more than a cell's own length does.
        """
        import numpy as np

        with np.errstate(all="ignore"):
            last_place = np.floor(np.log10(np.abs(values))) + 1 - self.digits
            halves: Array = 0.5 * 10.0 ** np.maximum(last_place, -self.decimals)
        return halves


def find_precision(cells: Iterable[str], notation: Notation) -> Precision:
    digits, decimals = 1, 0.0
    for numeral in filter(None, map(notation.numeral, cells)):
        mantissa, _, exponent = numeral.lower().lstrip("+-").partition("e")
        whole, _, fraction = mantissa.partition(".")
        if (whole + fraction).isdigit():
            digits = max(digits, len((whole + fraction).lstrip("0")))
            decimals = max(decimals, len(fraction) - float(exponent or 0))
    return Precision(min(digits, EXACT_DIGITS), decimals)
