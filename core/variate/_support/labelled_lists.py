"""Lists of Series and mappings of columns, whose labels NumPy would drop when it stacks them."""

from collections.abc import Mapping
from typing import Any

from variate._support.arguments import real_array
from variate._support.labels import Labelled, Labels, column_labels, matched
from variate.errors import about

UNLABELLED = {int, float, list, tuple}


def first_labels(given: Any) -> Labels:
    """Those of the first labelled item, if `given` is a list."""
    if not isinstance(given, list | tuple) or set(map(type, given)) <= UNLABELLED:
        return None
    return next(filter(None, map(column_labels, given)), None)


def as_rows(given: Any, name: str) -> Any:
    """A list of labelled vectors, or a mapping of columns, as one table that keeps the labels.

    Anything else is left as it is.
    """
    if isinstance(given, Mapping):
        columns = as_rows(list(given.values()), name)
        with about(name):
            values = real_array(columns).T
        row_labels = [column_labels(columns)] * (values.ndim - 1)
        return Labelled(values, *row_labels, column_labels(given))
    if not (labels := first_labels(given)):
        return given
    rows = given
    # Labels may repeat, as an index's often do, as long as nothing has to move.
    if any(isinstance(row, Mapping) or column_labels(row) != labels for row in given):
        rows = [matched(row, name, labels, to="the first of the list") for row in given]
    with about(name):
        return Labelled(real_array(rows), None, labels)
