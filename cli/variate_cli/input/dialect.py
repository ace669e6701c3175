"""Which mark separates the cells of a text file, and how it writes its numbers."""

import csv
import re
from collections.abc import Sequence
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
SAMPLE_CHARACTERS = 1000  # Only this much of each line is examined.
PROVING_CELLS = 500  # How many cells with a point, and with a comma, may prove the decimal mark.
# Two or more names with one mark between them, and no spaces. Group 1 is that mark.
PLAIN_HEADER = r"[A-Za-z]\w*([\t;,|])[A-Za-z]\w*(\1[A-Za-z]\w*)*"


def find_dialect(heading: Heading, head: str) -> Heading:
    """The heading, with the delimiter and the notation that the opening text shows."""
    options = heading.options
    lines = (line[:SAMPLE_CHARACTERS] for line in head.split("\n", limits.PREAMBLE_LINES)[:-1])
    kept = [t for t in lines if t[:1].isdigit() or (holds_cells(t) and not is_comment(t))] or [""]
    declared = re.match(r'\n*"?sep=([\t;,|])', head)  # Excel's own first line.
    delimiter = stated_delimiter(options) or (declared[1] if declared else _voted(heading, kept))
    proving: list[str] = []
    for mark in ".," if delimiter != "," or '"' in head else "":
        telling = '"' if mark == delimiter else mark
        cells = (c for line in kept if telling in line for c in split_line(line, delimiter))
        proving += islice((cell for cell in cells if mark in cell), PROVING_CELLS)
    # R writes names that are numbers as "2","5","10", and the numbers below them bare.
    quoted = all(re.fullmatch(r'"[\d.]+"', cell) for cell in kept[0].split(delimiter))
    if options.header is None and quoted and kept[1:] and not kept[1].endswith('"'):
        options = options._replace(header=True)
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
    drawn = not text.strip("-+=|:_ ") and len(text) not in (1, 2)
    return not (drawn or text.startswith(("```", "sep=", '"sep=')))


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of one line, even if a quotation mark in it stays open."""
    if '"' in line:
        text = line.replace("\n", " ")[: csv.field_size_limit()]
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    if delimiter != " ":
        return line.split(delimiter)
    line = joined_parts(line)
    # Stata draws a bar between labels and numbers.
    return [word for word in line.split() if word != "|"] if "|" in line else line.split()


def _voted(heading: Heading, lines: Sequence[str]) -> str:
    """The mark that turns most of the first lines into numbers."""
    decimal, named = heading.options.decimal, lines[0].strip('"').replace(".", "_").isidentifier()
    body = lines[named : limits.PREAMBLE_ROWS]
    # Below a single name, or with --decimal, lines such as 0,25 are one number each.
    single = decimal == "," or (named and decimal is None)
    if single and all(is_number(t) and "." not in t for t in body) and "," in "".join(body):
        return ";"
    # A header without a space, and as wide as every row, shows that spaces lie within cells.
    header = re.fullmatch(PLAIN_HEADER, lines[0])
    if header and len({len(split_line(line, header[1])) for line in lines[:20]}) == 1:
        return header[1]
    votes = dict.fromkeys(MARKS + " ", 0.0)
    for line in lines:
        if mark := _favourite(line, decimal):
            votes[mark] += _numeric_share(line, mark)
        if sum(votes.values()) >= DECISIVE_VOTES:
            break
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    comma_header = "," in lines[0] and not any(map(is_number, lines[0].split(",")))
    if not (_favourite(last := lines[-1], decimal) or comma_header):
        problem = f"'{last.strip()}' has two readings; use --delimiter , or --decimal ,"
        raise InputError(f"{heading.name}: {problem}")
    return max(",\t;|", key=last.count)


def _favourite(line: str, decimal: str | None) -> str | None:
    """The mark that turns most of the line into numbers. None for `a 1,5`, which is undecided."""
    shares = {mark: _numeric_share(line, mark) for mark in MARKS if mark in line}
    if not any(shares.values()):
        return ";" if ";" in shares else " "
    best, words = max(shares, key=shares.__getitem__), line.split()
    decimals = decimal != "." and all(is_number(word) for word in words if "," in word)
    if best != "," or len(words) < 2 or not decimals:
        return best
    return " " if decimal == "," or sum(map(is_number, words)) > 1 else None


def _numeric_share(line: str, delimiter: str) -> float:
    cells = split_line(line, delimiter)
    numeric = sum(len(cell.strip()) for cell in cells if is_number(cell))
    return numeric / len("".join(line.split())) if numeric and len(cells) > 1 else 0
