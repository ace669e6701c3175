"""One matrix, from a path, standard input or a literal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import Labelled, align, are_automatic, folded
from variate.errors import InputError
from variate.scale import Scale, as_scale
from variate_cli.input.labels import Labels, check_distinct
from variate_cli.input.layout.block import Block, check_square
from variate_cli.input.layout.forms import open_argument, read_block
from variate_cli.input.options import ReadOptions
from variate_cli.input.text.numerals import Precision


class Matrix(NamedTuple):
    """Square and finite. Whether it is symmetric or definite is for the library to judge."""

    values: Array
    labels: Labels | None
    name: str
    precision: Precision

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.values, self.labels, self.labels)

    @property
    def rounding(self) -> Array:
        """Half a unit in the last printed digit of each entry."""
        return self.precision.rounding(self.values)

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


def read_matrix(source: str, options: ReadOptions) -> Matrix:
    return as_matrix(read_block(open_argument(source, options), square=True))


def read_rectangle(source: str, options: ReadOptions) -> Rectangle:
    block = read_block(open_argument(source, options), square=False)
    values = block.rectangle()
    for labels in (block.row_labels, block.column_labels):
        check_distinct(block.name, labels or ())
    return Rectangle(values, block.row_labels, block.column_labels, block.name)


def as_matrix(block: Block) -> Matrix:
    check_square(block)
    labels = _shared_labels(block)
    return Matrix(block.square(), labels, block.name, block.precision())


def _shared_labels(block: Block) -> Labels | None:
    """The one list of names that the rows and the columns must agree on."""
    rows, columns = block.row_labels, block.column_labels
    for labels in (columns, rows):
        check_distinct(block.name, labels or ())
    if rows and columns and rows != columns:
        if are_automatic(rows):
            return None if columns[0] == "[,1]" else columns
        if are_automatic(columns):
            return tuple(_unnumbered(label, number) for number, label in enumerate(rows, 1))
        _check_same_order(block.name, rows, columns)
    labels = rows or columns
    return None if labels and labels[0] in ("[1,]", "[,1]") else labels


def _unnumbered(label: str, number: int) -> str:
    """A paper numbers its columns, and writes `2. bond` or `(2) bond` beside the rows."""
    first, _, rest = label.partition(" ")
    return rest.strip() if rest and first.strip("().") == str(number) else label


def _check_same_order(name: str, rows: Labels, columns: Labels) -> None:
    reordered = sorted(rows) == sorted(columns)
    for number, (row, column) in enumerate(zip(rows, columns, strict=True), 1):
        if row != column and (reordered or folded(column) not in (folded(row), _as_r_name(row))):
            raise InputError(
                f"{name}: row {number} is {row}, but column {number} is {column}; "
                "rows and columns must have the same labels in the same order"
            )


def _as_r_name(label: str) -> str:
    """What R's `make.names` does to a column's name, while leaving the row's alone."""
    name = "".join(c if c.isalnum() or c == "_" else "." for c in label)
    return folded(name if label[0].isalpha() else f"X{name}")


class Vector(NamedTuple):
    values: Array
    labels: Labels | None
    name: str

    @property
    def labelled(self) -> Labelled:
        return Labelled(self.values, self.labels)

    def aligned(self, labels: Sequence[str] | None, name: str) -> "Vector":
        """In the order of the `labels` of the input called `name`."""
        order = align(self.labels, self.name, labels, name)
        return self if order is None else Vector(self.values[order], tuple(labels or ()), self.name)


def read_vector(source: str, options: ReadOptions, allow_infinite: bool = False) -> Vector:
    block = read_block(open_argument(source, options), square=False)
    values = block.rectangle(allow_infinite)
    rows, columns = values.shape
    if min(rows, columns) > 1:
        raise InputError(
            f"{block.name} has {rows} rows and {columns} columns, but one row or one column is "
            "needed; for labels that are numbers use --header or --row-labels, "
            "and for decimal commas --decimal ,"
        )
    labels = block.column_labels if columns > 1 else block.row_labels
    check_distinct(block.name, labels or ())
    return Vector(values.ravel(), labels, block.name)
