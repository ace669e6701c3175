"""Which mark separates the cells of a text file, and how it writes its numbers."""

import csv
import re
from collections.abc import Sequence
from itertools import islice

from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import is_comment
from variate_cli.input.numerals import Notation, find_notation, is_number
from variate_cli.input.options import ReadOptions

SPACE = " "  # Stands for any run of spaces and tabs.
MARKS = "\t;,|"  # If two marks get equal votes, the earlier one wins.
NAMES = {"tab": "\t", "\\t": "\t", "space": SPACE, "comma": ",", "semicolon": ";"}
DECISIVE_VOTES = 5
SAMPLE_CHARACTERS = 1000  # Only this much of each line is examined.
PROVING_CELLS = 500  # How many cells with a point, and with a comma, may prove the decimal mark.
# Two or more names with one mark between them, and no spaces. Group 1 is that mark.
PLAIN_HEADER = r"[A-Za-z]\w*([\t;,|])[A-Za-z]\w*(\1[A-Za-z]\w*)*"


def find_dialect(name: str, head: str, options: ReadOptions) -> tuple[str, Notation, ReadOptions]:
    """The delimiter, the notation and the options. A row of quoted numbers turns `header` on."""
    lines = (line[:SAMPLE_CHARACTERS] for line in head.split("\n", limits.PREAMBLE_LINES)[:-1])
    kept = [line for line in lines if line[:1].isdigit() or _is_sampled(line)]
    sample = kept[: limits.PREAMBLE_ROWS] or [head[:SAMPLE_CHARACTERS].strip()]
    delimiter = stated_delimiter(options) or _declared(head) or _voted(name, sample, options)
    proving: list[str] = []
    for mark in ".," if delimiter != "," or '"' in head else "":
        telling = '"' if mark == delimiter else mark
        cells = (c for line in kept if telling in line for c in split_line(line, delimiter))
        proving += islice((cell for cell in cells if mark in cell), PROVING_CELLS)
    if options.header is None and _quotes_numbers_as_names(sample, delimiter):
        options = options._replace(header=True)
    return delimiter, find_notation(proving, options, "," if delimiter == ";" else "."), options


def stated_delimiter(options: ReadOptions) -> str | None:
    if options.delimiter is None:
        return None
    delimiter = NAMES.get(options.delimiter.lower(), options.delimiter)
    if len(delimiter) != 1 or delimiter.isalnum() or delimiter in '"\r\n.+-':
        raise InputError(
            "--delimiter must be one mark such as ',' or ';', or the word tab or space, "
            f"not '{options.delimiter}'"
        )
    return delimiter


def holds_cells(line: str) -> bool:
    """False for a blank line, a code fence, a rule and Excel's `sep=;`."""
    text = line.strip()
    if text.startswith(("```", "sep=", '"sep=')):
        return False
    return bool(text.strip("-+=|:_ ")) or len(text) in (1, 2)


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of one line, even if a quotation mark in it stays open."""
    if '"' in line:
        text = line.replace("\n", " ")[: csv.field_size_limit()]
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    if delimiter != SPACE:
        return line.split(delimiter)
    # Stata draws a bar between labels and numbers.
    return [word for word in line.split() if word != "|"] if "|" in line else line.split()


def _is_sampled(line: str) -> bool:
    return holds_cells(line) and not is_comment(line)


def _declared(head: str) -> str | None:
    start = head[:10].lstrip('\n"')
    return next((mark for mark in MARKS if start.startswith(f"sep={mark}")), None)


def _voted(name: str, sample: Sequence[str], options: ReadOptions) -> str:
    """The mark that turns most of the first lines into numbers."""
    if _is_column_of_decimals(sample, options.decimal):
        return ";"
    # A header without a space, and as wide as every row, shows that spaces lie within cells.
    header = re.fullmatch(PLAIN_HEADER, sample[0])
    if header and len({len(split_line(line, header[1])) for line in sample[:20]}) == 1:
        return header[1]
    votes = dict.fromkeys(MARKS + SPACE, 0.0)
    for line in sample:
        if mark := _favourite(line, options.decimal):
            votes[mark] += _numeric_share(line, mark)
        if sum(votes.values()) >= DECISIVE_VOTES:
            break
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    comma_header = "," in sample[0] and not any(map(is_number, sample[0].split(",")))
    if not _favourite(sample[-1], options.decimal) and not comma_header:
        raise InputError(
            f"{name}: '{sample[-1].strip()}' has two readings; use --delimiter , or --decimal ,"
        )
    return max(",\t;|", key=sample[-1].count)


def _favourite(line: str, decimal: str | None) -> str | None:
    """The mark that turns most of the line into numbers. None for `a 1,5`, which is undecided."""
    shares = {mark: _numeric_share(line, mark) for mark in MARKS if mark in line}
    if not any(shares.values()):
        return ";" if ";" in shares else SPACE
    best = max(shares, key=shares.__getitem__)
    words = line.split()
    if best != "," or decimal == "." or len(words) < 2:
        return best
    if not all(is_number(word) for word in words if "," in word):
        return best
    return SPACE if decimal == "," or sum(map(is_number, words)) > 1 else None


def _numeric_share(line: str, delimiter: str) -> float:
    cells = split_line(line, delimiter)
    numeric = sum(len(cell.strip()) for cell in cells if is_number(cell))
    return numeric / len("".join(line.split())) if numeric and len(cells) > 1 else 0


def _is_column_of_decimals(sample: Sequence[str], decimal: str | None) -> bool:
    """Whether each line is one number such as 0,25, below a single name or with --decimal."""
    named = sample[0].strip('"').replace(".", "_").isidentifier()
    body = sample[named:]
    if not (decimal == "," or (named and decimal is None)):
        return False
    return all(is_number(line) and "." not in line for line in body) and "," in "".join(body)


def _quotes_numbers_as_names(sample: list[str], delimiter: str) -> bool:
    """Whether the first line is like R's "2","5","10", above numbers without quotation marks."""
    cells = sample[0].split(delimiter)
    quoted = all(cell.startswith('"') and cell[1:-1].replace(".", "").isdigit() for cell in cells)
    return quoted and len(sample) > 1 and '"' not in sample[1].rpartition(delimiter)[2]
