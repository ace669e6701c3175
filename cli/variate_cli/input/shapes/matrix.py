"""One matrix, rectangle or vector, from a path, standard input or a literal."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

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
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.shapes.block import Block, real_unless_allowed
from variate_cli.input.shapes.borders import read_block
from variate_cli.input.shapes.entries import as_stack
from variate_cli.input.shapes.pairs import long_form, pair_columns
from variate_cli.input.shapes.papers import paper_table, unnumbered, with_diagonal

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
            return np.asarray(0.5 * 10.0 ** np.maximum(last_place, -self.digits[1]))

    def as_scale(self, **options: Any) -> Scale:
        """Validated and factored, under its file's name."""
        return as_scale(self.labelled, name=self.name, rounding=self.rounding, **options)

    def aligned(self, labels: Sequence[str] | None, name: str) -> "Matrix":
        """In the order of the `labels` of the input called `name`."""
        if (order := align(self.labels, self.name, labels, name)) is None:
            return self
        return self._replace(values=self.values[np.ix_(order, order)], labels=tuple(labels or ()))


def read_matrix(source: str, options: ReadOptions, *, allow_complex: bool = False) -> Matrix:
    purpose = Purpose(square=True, complex=allow_complex)
    return as_matrix(square_block(as_stack(read_argument(source, options, purpose))))


def read_rectangle(source: str, options: ReadOptions, *, allow_complex: bool = False) -> Labelled:
    block = _checked(read_block(read_argument(source, options, Purpose(complex=allow_complex))))
    values = real_unless_allowed(block.heading, block.rectangle())
    return Labelled(values, block.row_labels or None, block.column_labels or None)


def read_vector(source: str, options: ReadOptions, allow_infinite: bool = False) -> Labelled:
    return as_vector(read_argument(source, options, Purpose()), allow_infinite)


def as_vector(frames: Iterator[Frame], allow_infinite: bool) -> Labelled:
    block = _checked(read_block(frames))
    values = real_unless_allowed(block.heading, block.rectangle(allow_infinite))
    (rows, columns), side = block.shape, block.row_labels
    if min(rows, columns) > 1:
        raise InputError(
            f"{block.heading.name} has {rows} rows and {columns} columns, but one row or one "
            "column is needed; for labels that are numbers use --header or --row-labels, "
            "and for decimal commas --decimal ,"
        )
    along_rows = rows > 1 or (columns == 1 and side and not are_automatic(side))
    return Labelled(values.ravel(), (side if along_rows else block.column_labels) or None)


def square_block(frames: Iterator[Frame]) -> Block:
    first, frames = peeked(frames)
    columns = pair_columns(first)
    return long_form(first, frames, columns) if columns else read_block(frames)


def as_matrix(block: Block) -> Matrix:
    heading = block.heading
    limits.check_dimension(heading.name, max(block.shape))
    is_printed = len(block.rows) <= LARGEST_PRINTED and heading.digits is None
    block = _rows_in_order_of_columns(block) if heading.keyed else block
    if is_printed:
        block = paper_table(block)
    if heading.options.no_diagonal:
        block = with_diagonal(block)
    values, is_triangle = block.square()
    values = real_unless_allowed(heading, values)
    matrix = Matrix(values, _shared_labels(_checked(block)) or None, heading.name, block.digits())
    if is_printed and not np.iscomplexobj(values):
        if is_triangle:
            _check_has_diagonal(matrix)
        else:
            _settle_rounded_mirrors(values, block)
    return matrix


def _rows_in_order_of_columns(block: Block) -> Block:
    """JSON's keys have no order."""
    rows, columns = block.row_labels, block.column_labels
    if not (rows and sorted(set(rows)) == sorted(rows) == sorted(columns)):
        return block
    by_label = dict(zip(rows, block.rows, strict=True))
    return block._replace(rows=[by_label[label] for label in columns], row_labels=columns)


def _checked(block: Block) -> Block:
    limits.check_dimension(block.heading.name, max(block.shape))
    for labels in (block.column_labels, block.row_labels):
        check_distinct(block.heading.name, labels)
    return block


def _check_has_diagonal(matrix: Matrix) -> None:
    """Refuse a triangle that is valid only as correlations whose diagonal of ones is left out."""
    values, size = matrix.values, len(matrix.values)
    if np.abs(values).max() >= 1 or np.linalg.eigvalsh(values)[0] > -size * matrix.rounding.max():
        return
    below_ones = np.eye(size + 1) + np.pad(np.tril(values), ((1, 0), (0, 1)))
    if np.linalg.eigvalsh(below_ones)[0] > 0:
        problem = "this triangle is no covariance matrix, and may lack its diagonal"
        remedy = "if it holds correlations, add the ones or give --no-diagonal"
        raise InputError(f"{matrix.name}: {problem}; {remedy}")


def _settle_rounded_mirrors(values: Array, block: Block) -> None:
    """Where mirror entries differ only by rounding, as in R's printouts, keep the longer one."""
    for row, column in np.argwhere(np.tril(values != values.T)).tolist():
        cells = block.texts(row)[column], block.texts(column)[row]
        numerals = (block.heading.notation.numeral(cell) or "" for cell in cells)
        (places, digits, coarse), (more_places, _, fine) = sorted(
            (*printed_digits(numeral)[::-1], float(numeral)) for numeral in numerals
        )
        # Each may be off by half a unit in its last place. The bound keeps the power finite.
        slack = (10 ** -max(places, -300) + 10 ** -max(more_places, -300)) / 2
        if places == more_places or digits < TELLING_DIGITS or abs(coarse - fine) > slack:
            return
        values[row, column] = values[column, row] = fine


def _shared_labels(block: Block) -> Labels:
    """The one list of names that the rows and the columns must agree on."""
    rows, columns = block.row_labels or block.column_labels, block.column_labels or block.row_labels
    if rows != columns and (are_automatic(rows) or are_automatic(columns)):
        rows = columns = columns if are_automatic(rows) else unnumbered(rows)
    are_reordered = sorted(rows) == sorted(columns)
    for number, (row, column) in enumerate(zip(rows, columns, strict=True), 1):
        is_respelled = not are_reordered and folded(column) in (folded(row), folded(_in_r(row)))
        if row != column and not is_respelled:
            raise InputError(
                f"{block.heading.name}: row {number} is {row}, but column {number} is {column}; "
                "rows and columns must have the same labels in the same order"
            )
    are_r_indices = bool(rows) and rows[0] in ("[1,]", "[,1]")
    return () if are_r_indices else rows


def _in_r(label: str) -> str:
    """What R's `make.names` turns a label into when it becomes a column's name."""
    name = re.sub(r"\W", ".", label)
    return name if label[0].isalpha() else f"X{name}"
