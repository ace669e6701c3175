"""Which mark separates the cells of a text file, and how it writes its numbers."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import is_comment
from variate_cli.input.complex_cells import joined_parts
from variate_cli.input.numerals import find_notation, is_number
from variate_cli.input.options import ReadOptions
from variate_cli.input.source import Heading

MARKS = "\t;,|"  # If two marks get equal votes, the earlier one wins.
NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
DECISIVE_VOTES = 5
COMPARED_LINES = 20  # So many lines of one width confirm the mark in a plain header.
SAMPLE_CHARACTERS = 1000  # Only this much of each line is examined.
PROVING_CELLS = 500  # How many cells with a point, and with a comma, may prove the decimal mark.
# Two or more names with one mark between them, and no spaces. Group 1 is that mark.
PLAIN_HEADER = r"[A-Za-z]\w*([\t;,|])[A-Za-z]\w*(\1[A-Za-z]\w*)*"


def find_dialect(heading: Heading, head: str) -> Heading:
    """The heading, with the delimiter and the notation that the opening text shows."""
    options = heading.options
    lines = (line[:SAMPLE_CHARACTERS] for line in head.split("\n", limits.PREAMBLE_LINES)[:-1])
    kept = [line for line in lines if _is_row(line)] or [""]
    declared = re.match(r'\n*"?sep=([\t;,|])', head)  # Excel's own first line.
    delimiter = stated_delimiter(options) or (declared[1] if declared else _voted(heading, kept))
    if options.header is None and _has_quoted_names(kept, delimiter):
        options = options._replace(header=True)
    # Between commas, only a quoted cell can hold a decimal comma.
    may_have_commas = delimiter != "," or '"' in head
    proving = _cells_with_marks(kept, delimiter) if may_have_commas else ()
    notation = find_notation(proving, options, "," if delimiter == ";" else ".")
    return heading._replace(options=options, notation=notation, delimiter=delimiter)


def stated_delimiter(options: ReadOptions) -> str | None:
    mark = options.delimiter and NAMES.get(options.delimiter.lower(), options.delimiter)
    if mark is not None and (len(mark) != 1 or mark.isalnum() or mark in '"\r\n.+-'):
        raise InputError(f"--delimiter must be one mark such as ';', or tab or space, not '{mark}'")
    return mark


def holds_cells(line: str) -> bool:
    """False for a blank line, a code fence, a rule and Excel's `sep=;`."""
    text = line.strip()
    may_be_missing_value = len(text) in (1, 2)  # As - and -- are.
    is_blank_or_rule = not text.strip("-+=|:_ ") and not may_be_missing_value
    return not (is_blank_or_rule or text.startswith(("```", "sep=", '"sep=')))


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of one line, even if a quotation mark in it stays open."""
    if '"' in line:
        text = line.replace("\n", " ")[: csv.field_size_limit()]
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    if delimiter != " ":
        return line.split(delimiter)
    words = joined_parts(line).split()
    # Stata draws a bar between labels and numbers.
    return [word for word in words if word != "|"] if "|" in line else words


def _is_row(line: str) -> bool:
    return line[:1].isdigit() or (holds_cells(line) and not is_comment(line))


def _has_quoted_names(lines: Sequence[str], delimiter: str) -> bool:
    """R writes names that are numbers as "2","5","10", and the numbers below them bare."""
    are_quoted = all(re.fullmatch(r'"[\d.]+"', cell) for cell in lines[0].split(delimiter))
    return are_quoted and len(lines) > 1 and not lines[1].endswith('"')


def _cells_with_marks(lines: Sequence[str], delimiter: str) -> Iterator[str]:
    """The first cells that hold a point, and the first that hold a comma."""
    for mark in ".,":
        sign = '"' if mark == delimiter else mark  # Only lines with this are worth splitting.
        cells = (cell for line in lines if sign in line for cell in split_line(line, delimiter))
        yield from islice((cell for cell in cells if mark in cell), PROVING_CELLS)


def _voted(heading: Heading, lines: Sequence[str]) -> str:
    """The mark that turns most of the first lines into numbers."""
    decimal = heading.options.decimal
    if _is_one_column_with_decimal_commas(lines, decimal):
        return ";"  # Any mark that the lines do not hold would do.
    # A header without a space, and as wide as every row, shows that spaces lie within cells.
    header = re.fullmatch(PLAIN_HEADER, lines[0])
    if header and len({len(split_line(line, header[1])) for line in lines[:COMPARED_LINES]}) == 1:
        return header[1]
    votes = dict.fromkeys(MARKS + " ", 0.0)
    for line in lines:
        if mark := _favourite(line, decimal):
            votes[mark] += _numeric_share(line, mark)
        if sum(votes.values()) >= DECISIVE_VOTES:
            break
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    last = lines[-1]
    has_comma_header = "," in lines[0] and not any(map(is_number, lines[0].split(",")))
    if not (_favourite(last, decimal) or has_comma_header):
        problem = f"'{last.strip()}' has two readings; use --delimiter , or --decimal ,"
        raise InputError(f"{heading.name}: {problem}")
    return max(",\t;|", key=last.count)


def _is_one_column_with_decimal_commas(lines: Sequence[str], decimal: str | None) -> bool:
    """Below a single name, or with --decimal, lines such as 0,25 are one number each."""
    has_single_name = lines[0].strip('"').replace(".", "_").isidentifier()
    if not (decimal == "," or (has_single_name and decimal is None)):
        return False
    body = lines[1 if has_single_name else 0 : limits.PREAMBLE_ROWS]
    return all(is_number(line) and "." not in line for line in body) and "," in "".join(body)


def _favourite(line: str, decimal: str | None) -> str | None:
    """The mark that turns most of the line into numbers. None for `a 1,5`, which is undecided."""
    shares = {mark: _numeric_share(line, mark) for mark in MARKS if mark in line}
    if not any(shares.values()):
        return ";" if ";" in shares else " "
    best, words = max(shares, key=shares.__getitem__), line.split()
    with_commas = [word for word in words if "," in word]
    are_within_numbers = all(is_number(word) and not word.endswith(",") for word in with_commas)
    commas_may_be_decimal = decimal != "." and are_within_numbers
    if best != "," or len(words) < 2 or not commas_may_be_decimal:
        return best
    return " " if decimal == "," or sum(map(is_number, words)) > 1 else None


def _numeric_share(line: str, delimiter: str) -> float:
    cells = split_line(line, delimiter)
    numeric = sum(len(cell.strip()) for cell in cells if is_number(cell))
    return numeric / len("".join(line.split())) if numeric and len(cells) > 1 else 0
