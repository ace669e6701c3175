"""One matrix, rectangle or vector, from a path, standard input or a literal."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import Labelled, align, are_automatic, folded
from variate.errors import InputError
from variate.scale import Scale, as_scale
from variate_cli.input import limits
from variate_cli.input.cells import Labels, check_distinct
from variate_cli.input.formats import read_argument
from variate_cli.input.frame import Frame, peeked
from variate_cli.input.numerals import printed_digits
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.block import Block, array_block
from variate_cli.input.shapes.borders import read_block
from variate_cli.input.shapes.entries import names_entries, read_entries
from variate_cli.input.shapes.pairs import paper_table, unnumbered
from variate_cli.input.source import Purpose

TELLING_DIGITS = 3  # With fewer, two mirror entries could agree by chance.
LARGEST_PRINTED = 200  # No larger matrix comes from a printout or a paper.


class Matrix(NamedTuple):
    """Square and finite. Whether it is symmetric or definite is for the library to judge."""

    values: Array
    labels: Labels | None
    name: str
    digits: tuple[int, float]  # The most significant digits, and decimal places, that it shows.

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.values, self.labels, self.labels)

    @property
    def rounding(self) -> Array:
        """Half a unit in the last printed digit of each entry.

        Programs print either a fixed number of digits or of places, and many drop trailing zeros.
        So a cell's own length says little, and the coarser of the file's two limits is used.
        """
        with np.errstate(all="ignore"):
            last_place = np.floor(np.log10(np.abs(self.values))) + 1 - min(self.digits[0], 17)
            halves: Array = 0.5 * 10.0 ** np.maximum(last_place, -self.digits[1])
        return halves

    def as_scale(self, allow_singular: bool = False, jitter: float = 0.0) -> Scale:
        """Validated and factored, under its file's name."""
        return as_scale(
            self.values,
            labels=self.labels,
            name=self.name,
            allow_singular=allow_singular,
            rounding=self.rounding,
            jitter=jitter,
        )

    def aligned(self, labels: Sequence[str] | None, name: str) -> "Matrix":
        """In the order of the `labels` of the input called `name`."""
        order = align(self.labels, self.name, labels, name)
        if order is None:
            return self
        return self._replace(values=self.values[np.ix_(order, order)], labels=tuple(labels or ()))


class Rectangle(NamedTuple):
    values: Array
    row_labels: Labels | None
    column_labels: Labels | None
    name: str

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.values, self.row_labels, self.column_labels)


class Vector(NamedTuple):
    values: Array
    labels: Labels | None
    name: str

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.values, self.labels)


def read_matrix(source: str, options: ReadOptions) -> Matrix:
    first, frames = peeked(read_argument(source, options, Purpose(square=True)))
    return as_matrix(_only_draw(first, frames) if names_entries(first) else read_block(frames))


def read_rectangle(source: str, options: ReadOptions, allow_infinite: bool = False) -> Rectangle:
    block = read_block(read_argument(source, options, Purpose()))
    name, values = block.heading.name, block.rectangle(allow_infinite)
    limits.check_dimension(name, max(values.shape))
    for labels in (block.row_labels, block.column_labels):
        check_distinct(name, labels or ())
    return Rectangle(values, block.row_labels, block.column_labels, name)


def read_vector(source: str, options: ReadOptions, allow_infinite: bool = False) -> Vector:
    values, row_labels, column_labels, name = read_rectangle(source, options, allow_infinite)
    rows, columns = values.shape
    if min(rows, columns) > 1:
        raise InputError(
            f"{name} has {rows} rows and {columns} columns, but one row or one column is needed; "
            "for labels that are numbers use --header or --row-labels, "
            "and for decimal commas --decimal ,"
        )
    along_rows = rows > 1 or (columns == 1 and row_labels and not are_automatic(row_labels))
    return Vector(values.ravel(), row_labels if along_rows else column_labels, name)


def as_matrix(block: Block) -> Matrix:
    limits.check_dimension(block.heading.name, max(block.shape))
    rows, columns = block.row_labels or (), block.column_labels or ()
    if (
        block.heading.keyed
        and rows
        and sorted(rows) == sorted(columns)
        and len({*rows}) == len(rows)
    ):
        by_label = dict(zip(rows, block.rows, strict=True))  # JSON's keys have no order.
        block = block._replace(rows=list(map(by_label.__getitem__, columns)), row_labels=columns)
    printed = len(block.rows) <= LARGEST_PRINTED and block.heading.digits is None
    block = (paper_table(block) if printed else None) or block
    values, triangle = block.square()
    matrix = Matrix(values, _shared_labels(block), block.heading.name, block.digits())
    if printed and triangle:
        _check_has_diagonal(matrix)
    elif printed:
        _settle_rounded_mirrors(values, block)
    return matrix


def _only_draw(first: Frame, frames: Iterator[Frame]) -> Block:
    labels, blocks = read_entries(frames, threads=1)
    matrices = list(islice(chain.from_iterable(blocks), 2))
    if len(matrices) != 1:
        found = "several" if matrices else "no"
        raise InputError(f"{first.heading.name} holds {found} draws, but one matrix is needed")
    return array_block(first.heading, matrices[0])._replace(column_labels=labels)


def _check_has_diagonal(matrix: Matrix) -> None:
    """Refuse a triangle that is valid only as correlations whose diagonal of ones is left out."""
    values, size = matrix.values, len(matrix.values)
    if np.abs(values).max() >= 1 or np.linalg.eigvalsh(values)[0] > -size * matrix.rounding.max():
        return
    correlations = np.eye(size + 1)
    correlations[1:, :-1] += np.tril(values)
    if np.linalg.eigvalsh(correlations)[0] > 0:
        raise InputError(
            f"{matrix.name}: this triangle is no covariance matrix, and may lack its diagonal; if "
            "it holds correlations, add the diagonal of ones"
        )


def _settle_rounded_mirrors(values: Array, block: Block) -> None:
    """Where mirror entries differ only by rounding, as in R's printouts, keep the longer one."""
    mark = block.heading.notation.decimal
    for row, column in np.argwhere(np.tril(values != values.T)).tolist():
        cells = block.rows[row].texts(mark)[column], block.rows[column].texts(mark)[row]
        numerals = (block.heading.notation.numeral(cell) or "" for cell in cells)
        (places, digits, coarse), (more_places, _, fine) = sorted(
            (*printed_digits(numeral)[::-1], float(numeral)) for numeral in numerals
        )
        slack = (10 ** -max(places, -300) + 10 ** -max(more_places, -300)) / 2
        if places == more_places or digits < TELLING_DIGITS or abs(coarse - fine) > slack:
            return
        values[row, column] = values[column, row] = fine


def _shared_labels(block: Block) -> Labels | None:
    """The one list of names that the rows and the columns must agree on."""
    name, rows, columns = block.heading.name, block.row_labels, block.column_labels
    for labels in (columns, rows):
        check_distinct(name, labels or ())
    if rows and columns and rows != columns:
        if are_automatic(rows):
            return None if columns[0] == "[,1]" else columns
        if are_automatic(columns):
            return unnumbered(rows)
        reordered = sorted(rows) == sorted(columns)
        for number, (row, column) in enumerate(zip(rows, columns, strict=True), 1):
            if row != column and (reordered or folded(column) not in _spellings(row)):
                raise InputError(
                    f"{name}: row {number} is {row}, but column {number} is {column}; "
                    "rows and columns must have the same labels in the same order"
                )
    labels = rows or columns
    return None if labels and labels[0] in ("[1,]", "[,1]") else labels


def _spellings(label: str) -> tuple[str, str]:
    """A row's label as it is, and as R's `make.names` would change it for the column."""
    name = "".join(c if c.isalnum() or c == "_" else "." for c in label)
    return folded(label), folded(name if label[0].isalpha() else f"X{name}")
