"""Cells to numbers: decimal marks, signs, missing values, and how many digits were printed."""

import re
import struct
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from variate.errors import InputError
from variate_cli.input.complex_cells import complex_parts, may_hold_complex
from variate_cli.input.options import ReadOptions

NO_VALUE = frozenset({"", "na", "nan", "-nan", "n/a", "n.a.", "#n/a", "<na>", "null", "."})
# Where a number is expected, a few more are missing. In a text column, those may be categories.
MISSING = NO_VALUE | {"none", "missing", "-", "--", "---", "–", "—"}
# The spellings of a missing value that the fast readers know.
USUAL_GAPS = frozenset({"", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "."})
UNSTORED = "#UNSTORED!"  # Stands for a workbook's formula that was saved without its value.
SPREADSHEET_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", UNSTORED)
TYPOGRAPHIC = str.maketrans("−–－．’\u00a0\u2009\u202f", "---.'   ")
SWAPPED_MARKS = str.maketrans(",.", ".,")
CURRENCY = r"[A-Z]{0,2}[$€£¥₹]|(USD|EUR|GBP|CHF|JPY)\b"
# A sign, a currency such as US$, digits that may be grouped in thousands, and a unit after them.
AMOUNT = (
    rf"(?P<sign>[-+]?)(({CURRENCY}) ?)?"
    r"(?P<digits>[-+]?(\d*|[1-9]\d{0,2}(?P<mark>[ ',])\d{3}((?P=mark)\d{3})*)(\.\d*)?)"
    rf" ?(?P<unit>%|{CURRENCY})?"
)
STARS = "*∗†‡\\"  # The marks of significance in a paper's table, and Markdown's escape of them.
SAMPLED_CELLS = 400  # Enough to show how many digits a writer printed.
BULK = 1000  # From this many cells on, orjson saves more time than its import takes.


class Notation(NamedTuple):
    """How a file writes numbers. The other mark is read too, where it has only one meaning."""

    decimal: str = "."
    settled: bool = False  # Whether the mark is certain, so the other one can only group thousands.

    def numeral(self, cell: str) -> str | None:
        """The cell as `float` reads it, or None if it is not one definite number."""
        text = cell.strip()
        if text.removeprefix("-").replace(self.decimal, "", 1).isdecimal():  # The usual case.
            return text.replace(",", ".")
        text = text if text.isascii() else text.translate(TYPOGRAPHIC)
        own = _as_python(text, self.decimal)
        other = "," if self.decimal == "." else "."
        rival = _as_python(text, other) if other in text and not self.settled else None
        return None if own and rival else own or rival

    def numbers(self, cells: Sequence[str], rows: int = 1) -> "array[float]":
        """Each cell's number, or NaN where it has none. So many `rows` like it are expected."""
        if self.decimal == ".":
            text = ",".join(cells)
        else:
            text = ";".join(cells)
            text = "?" if "." in text else text.replace(",", ".").replace(";", ",")
        values = plain_numbers(text, len(cells), rows)
        if values is None and text.count(",") < len(cells):
            filled = ("nan" if cell in USUAL_GAPS else cell for cell in text.split(","))
            values = plain_numbers(",".join(filled), len(cells))
        if values is None:
            values = array("d", [float(self.numeral(cell) or "nan") for cell in cells])
        return values

    def entries(self, cells: Sequence[str], rows: int = 1) -> "array[float] | list[complex]":
        """As `numbers`, for the entries of a matrix. It gives a list if any of them is complex."""
        if may_hold_complex("".join(cells)) and any(map(complex_parts, cells)):
            return list(map(self._complex, cells))
        return self.numbers(cells, rows)

    def _complex(self, cell: str) -> complex:
        numerals = map(self.numeral, complex_parts(cell) or (cell, "0"))
        return complex(*(float(numeral or "nan") for numeral in numerals))

    def complaint(self, cell: str) -> str:
        """Why the cell is not a finite number."""
        text = cell.strip()
        if not text:
            return "the cell is empty; a number is needed"
        if text == UNSTORED:
            return "this formula has no stored value; open the workbook and save it again"
        if self.numeral(text):
            return f"{quoted(text)} is not a finite number"
        if complex_parts(text):
            return f"{quoted(text)} is complex, but only real numbers will do here"
        if not is_number(text) or text[-1] in STARS:
            return f"{quoted(text)} is not a number"
        if self.settled:
            return f"{quoted(text)} is not a number with --decimal '{self.decimal}'"
        return f"{quoted(text)} has two readings; name the decimal mark with --decimal"


POINT, COMMA = Notation(".", settled=True), Notation(",", settled=True)


def find_notation(cells: Iterable[str], options: ReadOptions, usual: str = ".") -> Notation:
    """The decimal mark that --decimal names or the cells prove, or else the usual one."""
    if options.decimal not in (None, ".", ","):
        raise InputError(f"--decimal must be '.' or ',', not '{options.decimal}'")
    if options.decimal:
        return Notation(options.decimal, settled=True)
    # A cell proves a mark if it is a number with that one and not with the other.
    marked = (cell for cell in _parts(cells) if "," in cell or "." in cell)
    readings = Counter((bool(POINT.numeral(cell)), bool(COMMA.numeral(cell))) for cell in marked)
    points, commas = readings[True, False], readings[False, True]
    if points == commas:
        return Notation(usual)
    return Notation("." if points > commas else ",", settled=min(points, commas) == 0)


def plain_numbers(text: str, count: int, rows: int = 1) -> "array[float] | None":
    """`count` numbers with decimal points between commas, or None if the text is anything else."""
    try:
        # orjson would take true and false for numbers, and refuses nan.
        if count * rows >= BULK and not any(letter in text for letter in "uln"):
            import orjson

            # `array` itself takes three times as long to convert a list.
            values = array("d", struct.pack(f"{count}d", *orjson.loads(f"[{text}]")))
        else:
            values = array("d", map(float, text.split(",")))
    except (ValueError, struct.error):
        return None
    return values if len(values) == count and "_" not in text else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number: with either decimal mark, with stars, or complex."""
    cell = cell.rstrip().rstrip(STARS)
    if POINT.numeral(cell):
        return True
    has_mark = "," in cell or "." in cell
    return bool((has_mark and COMMA.numeral(cell)) or complex_parts(cell))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_value(cell: str) -> bool:
    """Whether the cell is a number other than NaN."""
    return is_number(cell) and not is_missing(cell)


def is_infinity(cell: str) -> bool:
    """Whether the cell spells out infinity. A number such as 1e999 is too large, not infinite."""
    return (POINT.numeral(cell) or "").lower().lstrip("+-") in ("inf", "infinity")


def is_text(cell: str) -> bool:
    """Whether the cell is not a number, a missing value, or a mistyped decimal such as O.5."""
    mended = cell.replace("O", "0").replace("l", "1") if "." in cell else cell
    return not (is_number(mended) or is_missing(cell) or cell == UNSTORED)


def value_of(cell: str) -> float:
    """The cell's number with either decimal mark, or NaN."""
    return float(POINT.numeral(cell) or COMMA.numeral(cell) or "nan")


def printed_digits(numeral: str) -> tuple[int, float]:
    """How many significant digits, and how many decimal places, a numeral shows."""
    mantissa, _, exponent = numeral.lower().lstrip("+-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    return len((whole + fraction).lstrip("0")), len(fraction) - float(exponent or 0)


def most_digits(cells: Iterable[str], notation: Notation) -> tuple[int, float]:
    """The most significant digits, and the most decimal places, that any of the cells shows."""
    shown = map(printed_digits, filter(None, map(notation.numeral, _parts(cells))))
    digits, places = map(max, zip((1, 0.0), *shown, strict=True))
    return digits, places


def skeleton(text: bytes, also: bytes = b"") -> bytes:
    """What is left of the text without its numbers."""
    return text.translate(None, b"0123456789.eE+-" + also)


def quoted(cell: str) -> str:
    """The cell as a message shows it."""
    return f"'{cell}'" if len(cell) <= 40 else f"'{cell[:37]}…'"


def _parts(cells: Iterable[str]) -> Iterator[str]:
    """The cells, with the two parts of a complex one in its place."""
    return chain.from_iterable(complex_parts(cell) or (cell,) for cell in cells)


def _as_python(text: str, decimal: str) -> str | None:
    """The text as `float` reads it, or None. Fortran writes 1.5D+00, and C writes 0x1.8p+0."""
    text = text if decimal == "." else text.translate(SWAPPED_MARKS)
    if amount := re.fullmatch(AMOUNT, text):
        digits = amount["digits"].replace(amount["mark"] or " ", "")
        text = amount["sign"] + digits + ("e-2" if amount["unit"] == "%" else "")
    try:
        if "x" in text.lower() and "p" in text.lower():
            return f"{float.fromhex(text):.16e}"
        float(text := text.replace("D", "e"))
    except (ValueError, OverflowError):
        return None
    return None if "_" in text else text
