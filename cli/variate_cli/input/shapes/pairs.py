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

WIDEST_PAIR = 12  # A row in long form may have remarks, but a row of a large matrix is no pair.


def pair_columns(first: Frame) -> tuple[int, int] | None:
    """In long form, the two columns of labels. Most rows give a new pair of them."""
    head = [] if first.array is not None else first.uncommented_head
    found = [(row.cells, columns) for row in head if (columns := _labels_in(row))]
    pairs = {(cells[a], cells[b]) for cells, (a, b) in found}
    # Five rows of whole numbers may be a header and a small matrix.
    least = 6 if any(map(str.isdigit, chain(*pairs))) else 3
    if len(pairs) < max(least, (len(head) + 1) / 2):
        return None
    # A wider row may be a matrix's, between its label and a remark, unless both sides share labels.
    shared = {a for a, _ in pairs} & {b for _, b in pairs} and any(a != b for a, b in pairs)
    cells, columns = found[-1]
    # In a printout, the two would be the words of one label.
    return columns if (shared and not first.heading.spaced) or not any(cells[4:]) else None


def long_form(first: Frame, frames: Iterator[Frame], columns: tuple[int, int]) -> Block:
    top, *others = (row.cells[columns[0] : columns[1] + 1] for row in first.uncommented_head)
    # The labels of a pair would recur, and a header's do not.
    table = InputTable(frames, has_header={*top}.isdisjoint(chain(*others)))
    name, rest = table.name, (c for c in range(len(table.columns)) if c not in columns)
    numeric = [c for c in rest if table.first.sample(c) and not holds_text(table.first.sample(c))]
    numeric = numeric[1:] if numeric[:1] == [0] and numeric[1:] else numeric  # Row numbers.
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
    cells = row.cells[:width] if 3 <= width <= WIDEST_PAIR and has_number(row.cells) else []
    if len(texts := [column for column, cell in enumerate(cells) if is_text(cell)]) > 1:
        return texts[0], texts[1]
    numbered = 0 < len(cells) <= 4 and all(c.isdigit() or is_text(c) for c in cells[-3:-1])
    return (width - 3, width - 2) if numbered and not (width == 4 and 0 in texts) else None


def _positions(firsts: list[str], seconds: list[str]) -> tuple[list[str], list[Indices]]:
    """The labels in their order, and the position of each cell's label."""
    # A triangle without its diagonal names its first variable on one side only.
    cells = dict.fromkeys(firsts + seconds if seconds[0] in firsts else seconds + firsts)
    labels = list(dict.fromkeys(map(clean_label, cells)))
    labels = sorted(labels, key=value_of) if all(map(str.isdigit, labels)) else labels
    position = {label: place for place, label in enumerate(labels)}
    position = {cell: position[clean_label(cell)] for cell in cells}
    return labels, [np.array(list(map(position.get, side))) for side in (firsts, seconds)]
