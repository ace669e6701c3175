"""The names of variables, and the one way in which two labelled inputs are matched by them."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.wording import listed
from variate.errors import InputError, about

Labels: TypeAlias = tuple[str, ...] | None

# What R, pandas, polars and MATLAB put before the number of an unnamed variable.
AUTOMATIC_PREFIXES = ("", "V", "X", "Var", "column_", "[,", "[")


class Labelled:
    """An array with the labels of each axis. It passes wherever a Series or a data frame does."""

    def __init__(self, values: Array, *axes: Sequence[str] | None) -> None:
        self.values = values
        self.axes = axes

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.values.astype(dtype or self.values.dtype, copy=bool(copy))


NamedArrayLike: TypeAlias = "ArrayLike | Labelled | Mapping[str, float]"


def indexes_of(values: Any) -> tuple[Any, ...]:
    """What labels each axis, as the object itself holds it, or None. It is () without labels."""
    if hasattr(values, "dims") and hasattr(values, "indexes"):  # xarray.
        return tuple(values.indexes.get(dimension) for dimension in values.dims)
    if hasattr(values, "axes"):  # pandas, and `Labelled`.
        return tuple(values.axes)
    if hasattr(values, "columns"):  # polars, and Arrow, whose `columns` hold the values.
        return None, getattr(values, "column_names", values.columns)
    return ()


def axes_of(values: object) -> tuple[Labels, ...]:
    """The labels along each axis of a labelled array, a table or a mapping; otherwise ()."""
    indexes = (values,) if isinstance(values, Mapping) else indexes_of(values)
    return tuple(map(_spelled, indexes))


def column_labels(values: object) -> Labels:
    """The labels of the last axis: a table's columns, or a vector's entries."""
    indexes = (values,) if isinstance(values, Mapping) else indexes_of(values)
    return _spelled(indexes[-1]) if indexes else None


def _spelled(index: Any) -> Labels:
    return None if index is None else tuple(map(str, index))


def matched(
    values: NamedArrayLike,
    name: str,
    *wanted: Sequence[str] | None,
    to: str,
    allow_complex: bool = False,
) -> Array:
    """`values` as an array, with the labels of each axis put in the order `wanted` for that axis.

    `name` and `to` are what a message calls the two inputs. A symmetric matrix that has labels on
    its columns alone has them on its rows too, and a table of one row or column may be a vector.
    """
    entries = list(values.values()) if isinstance(values, Mapping) else values
    with about(name):
        array = real_array(entries, allow_complex=allow_complex)
    axes = axes_of(values)
    if len(wanted) == 1 and len(axes) == 2 and 1 in array.shape:
        axes, array = (axes[0] if len(array) > 1 else axes[1],), array.ravel()
    if len(axes) != len(wanted):
        return array
    if len(axes) == 2 and wanted[0] is wanted[1] and array.shape[0] == array.shape[1]:
        named = [labels for labels in axes if labels and not are_automatic(labels)]
        axes = (named[0], named[0]) if len(named) == 1 else axes
    for axis, (labels, order_wanted) in enumerate(zip(axes, wanted, strict=True)):
        if order := align(labels, name, order_wanted, to):
            array = array.take(order, axis)
    return array


def align(
    labels: Sequence[str] | None, name: str, wanted: Sequence[str] | None, wanted_name: str
) -> list[int] | None:
    """Where each of `wanted` stands in `labels`, or None if the order is already right.

    An input without labels, or with a program's own numbering, is taken in the order given.
    """
    if not labels or not wanted or list(labels) == list(wanted):
        return None
    for key in (str, folded):
        positions = {key(label): position for position, label in enumerate(labels)}
        order = [positions.get(key(label), -1) for label in wanted]
        if sorted(order) == list(range(len(labels))):
            return None if order == sorted(order) else order
    if are_automatic(labels) or are_automatic(wanted):
        return None
    lacks = [
        f"{listed(absent)} {'is' if len(absent) == 1 else 'are'} not in {where}"
        for absent, where in (
            (_absent(wanted, labels), name),
            (_absent(labels, wanted), wanted_name),
        )
        if absent
    ]
    repeats = len(set(labels)) < len(labels) or len(set(wanted)) < len(wanted)
    detail = "; ".join(lacks) or ("some repeat" if repeats else "some differ only in letter case")
    raise InputError(f"the labels of {name} and {wanted_name} do not match: {detail}")


def _absent(labels: Sequence[str], others: Sequence[str]) -> list[str]:
    known = set(map(folded, others))
    return [label for label in labels if folded(label) not in known]


def folded(label: str) -> str:
    """What is left to compare when letter case and spaces do not count."""
    if not label.isascii():
        import unicodedata

        label = unicodedata.normalize("NFKC", label)
    return "".join(label.casefold().split())


def counts_up(cells: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2, … or 1, 2, 3, …"""
    first = 0 if cells and cells[0] == "0" else 1
    return bool(cells) and all(cell == str(number) for number, cell in enumerate(cells, first))


def are_automatic(labels: Sequence[str]) -> bool:
    """Whether a program numbered these, so that they name nothing."""
    return any(
        counts_up([label.removeprefix(prefix).rstrip(",]") for label in labels])
        for prefix in AUTOMATIC_PREFIXES
        if labels[0].startswith(prefix)
    )
