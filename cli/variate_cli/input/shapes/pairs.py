"""A symmetric matrix in long form: a row for each pair of variables."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from variate._support.arrays import Indices
from variate._support.labels import counts_up
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Row, clean_label, has_number, holds_text
from variate_cli.input.frame import Frame
from variate_cli.input.numerals import is_text, most_digits, value_of
from variate_cli.input.shapes.block import Block, array_block
from variate_cli.input.shapes.papers import check_correlations
from variate_cli.input.table import InputTable, conflict

FEWEST_PAIRS = 3  # Those of a 2×2 matrix.
FEWEST_NUMBERED_PAIRS = 6  # Five rows of whole numbers may be a header and a small matrix.
NARROW_PAIR = 4  # A row number, two labels and a value.
WIDEST_PAIR = 12  # A row in long form may have remarks, but a row of a large matrix is no pair.


def pair_columns(first: Frame) -> tuple[int, int] | None:
    """In long form, the two columns of labels. Most rows give a new pair of them."""
    head = [] if first.array is not None else first.uncommented_head
    found = [(row.cells, columns) for row in head if (columns := _labels_in(row))]
    pairs = {(cells[a], cells[b]) for cells, (a, b) in found}
    are_numbered = any(map(str.isdigit, chain(*pairs)))
    least = FEWEST_NUMBERED_PAIRS if are_numbered else FEWEST_PAIRS
    if len(pairs) < least or 2 * len(pairs) <= len(head):
        return None
    cells, columns = found[-1]
    if not any(cells[NARROW_PAIR:]):
        return columns
    # A wider row may be a matrix's, between its label and a remark, unless both sides share labels.
    # In a printout, the two would be the words of one label.
    firsts, seconds = map(set, zip(*pairs, strict=True))
    share_labels = bool(firsts & seconds) and any(a != b for a, b in pairs)
    return columns if share_labels and not first.heading.spaced else None


def long_form(first: Frame, frames: Iterator[Frame], columns: tuple[int, int]) -> Block:
    top, *others = (row.cells[columns[0] : columns[1] + 1] for row in first.uncommented_head)
    # The labels of a pair would recur, and a header's do not.
    table = InputTable(frames, has_header={*top}.isdisjoint(chain(*others)))
    name, rest = table.name, (c for c in range(len(table.columns)) if c not in columns)
    numeric = [c for c in rest if table.first.sample(c) and not holds_text(table.first.sample(c))]
    if len(numeric) > 1 and numeric[0] == 0:  # The first column numbers the rows.
        del numeric[0]
    if len(numeric) != 1:
        names = listed([table.columns[column] for column in numeric]) or "nothing"
        raise InputError(f"{name} gives {names} for each pair, but one column of numbers is needed")
    values, places, sides = next(table.batches(numeric, columns, limits.PAIRS + 1))
    limits.check(name, "rows of a matrix in long form", len(values), limits.PAIRS)
    labels, (i, j) = _positions(*sides)
    limits.check_dimension(name, len(labels))
    if rows := conflict(i * len(labels) + j, values):
        pair = f"{labels[i[rows[1]]]} and {labels[j[rows[1]]]}"
        raise InputError(f"{table.heading.place(places[rows[1]])}: {pair} come twice")
    matrix = np.full((len(labels), len(labels)), np.nan)
    matrix[i, j] = values[:, 0]
    matrix = np.where(np.isnan(matrix), matrix.T, matrix)
    if np.isnan(matrix.diagonal()).all():
        check_correlations(name, values.ravel())
        np.fill_diagonal(matrix, 1)
    if np.isnan(matrix).any():
        pair = " and ".join(labels[k] for k in divmod(np.isnan(matrix).argmax(), len(labels)))
        raise InputError(f"{name} is not square, and as a list of pairs it lacks {pair}")
    digits = most_digits(table.first.sample(numeric[0]), table.heading.notation)
    named = () if counts_up(labels) else labels
    return array_block(table.heading._replace(columns=named, digits=digits), matrix)


def _labels_in(row: Row) -> tuple[int, int] | None:
    """The first two cells of text beside a number, or else two whole numbers just before it."""
    width = row.filled
    if not (3 <= width <= WIDEST_PAIR and has_number(row.cells)):
        return None
    cells = row.cells[:width]
    texts = [column for column, cell in enumerate(cells) if is_text(cell)]
    if len(texts) > 1:
        return texts[0], texts[1]
    is_label_and_three_numbers = width == NARROW_PAIR and texts == [0]
    if width > NARROW_PAIR or is_label_and_three_numbers:
        return None
    are_indices = all(cell.isdigit() or is_text(cell) for cell in cells[-3:-1])
    return (width - 3, width - 2) if are_indices else None


def _positions(firsts: list[str], seconds: list[str]) -> tuple[list[str], list[Indices]]:
    """The labels in their order, and the position of each cell's label."""
    # A triangle without its diagonal names its first variable on one side only.
    cells = dict.fromkeys(firsts + seconds if seconds[0] in firsts else seconds + firsts)
    labels = list(dict.fromkeys(map(clean_label, cells)))
    labels = sorted(labels, key=value_of) if all(map(str.isdigit, labels)) else labels
    position = {label: place for place, label in enumerate(labels)}
    position = {cell: position[clean_label(cell)] for cell in cells}
    return labels, [np.array(list(map(position.get, side))) for side in (firsts, seconds)]
