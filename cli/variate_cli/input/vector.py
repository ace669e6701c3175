"""One vector: a row or a column, from a path, standard input or a literal."""

from collections.abc import Sequence
from typing import NamedTuple

from variate._support.arrays import Array
from variate._support.labels import align
from variate.errors import InputError
from variate_cli.input.labels import Labels, check_distinct
from variate_cli.input.layout.forms import open_argument, read_block
from variate_cli.input.options import ReadOptions


class Vector(NamedTuple):
    values: Array
    labels: Labels | None
    name: str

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
