"""A symmetric matrix given pair by pair: in long form, or as a paper prints its correlations."""

import math
import re
from collections.abc import Sequence

from variate._support.labels import counts_up
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Labels, Row, clean_label
from variate_cli.input.frame import Heading
from variate_cli.input.numerals import is_missing, is_text, value_of
from variate_cli.input.shapes.block import Block

Pair = tuple[int, str, str, str]  # A line's number, two labels and their cell.


def long_form(heading: Heading, body: Sequence[Row]) -> Block | None:
    """The matrix, if each row is two labels and a number, perhaps after a row number."""
    width = max((row.filled for row in body), default=0)
    if width not in (3, 4) or len(body) < 3 or any(row.width < width for row in body):
        return None
    triples = ((row.number, row.cells[width - 3 : width]) for row in body)
    pairs = [(number, clean_label(a), clean_label(b), cell) for number, (a, b, cell) in triples]
    labels = {label for pair in pairs for label in pair[1:3]}
    numbered = len(body) > width + 1 and all(map(str.isdigit, labels))
    if not (numbered or all(map(is_text, labels))) or (width == 4 and is_text(body[0].cells[0])):
        return None
    return _from_pairs(heading, pairs)


def paper_table(block: Block) -> Block | None:
    """The full matrix, if a triangle lacks its diagonal or follows columns of means and sds."""
    numbers = tuple(str(number + 1) for number in range(block.shape[1]))
    rows, columns = block.row_labels or block.column_labels or numbers, block.column_labels or ()
    bare = [label.strip("().") for label in columns]
    start = bare.index("1") if "1" in bare and is_text(bare[0]) else 0
    if not columns or counts_up(bare[start:]):
        columns = rows = unnumbered(rows)
    elif start:
        return None
    # R prints distances with rows from the second label on, and columns up to the last but one.
    shifted = len(rows) > 1 and (rows[:-1] == columns[1:] or rows[1:] == columns[:-1])
    mark = block.heading.notation.decimal
    corner = "".join(block.rows[0].texts(mark)[:1])
    has_diagonal = not (is_missing(corner) or corner.startswith("("))
    if (has_diagonal and not (start or shifted)) or len(rows) != len(block.rows):
        return None
    pairs = [
        (row.number, label, other, cell)
        for label, row in zip(rows, block.rows, strict=True)
        for other, cell in zip(columns, row.texts(mark)[start:], strict=False)
        # In brackets on the diagonal, papers give a scale's reliability.
        if not (is_missing(cell) or (label == other and re.fullmatch(r"\(.*\)", cell)))
    ]
    fits = all(row.filled <= start + len(columns) for row in block.rows)
    return _from_pairs(block.heading, pairs, block, rows) if fits and len(rows) > 1 else None


def unnumbered(labels: Sequence[str]) -> Labels:
    """The labels without the numbers that a paper puts before them: `2. bond`, `(2) bond`."""
    return tuple(re.sub(rf"^\(?{n}[.)]* +", "", label) for n, label in enumerate(labels, 1))


def _from_pairs(
    heading: Heading, pairs: Sequence[Pair], table: Block | None = None, known: Labels = ()
) -> Block | None:
    """The matrix, or None if a pair has no number. Only correlations may lack a diagonal."""
    firsts, seconds = [*known, *(pair[1] for pair in pairs)], [pair[2] for pair in pairs]
    labels = tuple(
        dict.fromkeys(firsts + seconds if {*seconds[:1]} <= {*firsts} else seconds + firsts)
    )
    cells: dict[tuple[str, str], str] = {}
    for number, first, second, cell in pairs:
        if cells.setdefault((first, second), cell) != cell:
            if table:
                return None
            raise InputError(f"{heading.name}, line {number}: {first} and {second} come twice")
    apart = {frozenset(key) for key in cells if key[0] != key[1]}
    diagonal = sum((label, label) in cells for label in labels)
    if len(apart) != math.comb(len(labels), 2) or not apart or 0 < diagonal < len(labels):
        return None
    limits.check_dimension(heading.name, len(labels))
    if not diagonal:
        if any(abs(value_of(cell)) > 1 for cell in cells.values()):
            raise InputError(f"{heading.name} lacks its diagonal; add the variances")
        cells.update({(label, label): "1" for label in labels})
    if all(map(str.isdigit, labels)):
        labels = tuple(sorted(labels, key=int))
    grid = ([cells.get((a, b)) or cells.get((b, a), "") for b in labels] for a in labels)
    rows = [Row(number, row) for number, row in enumerate(grid, 1)]
    named = None if counts_up(labels) else labels
    return Block(heading._replace(unit="row"), rows, named, named)
