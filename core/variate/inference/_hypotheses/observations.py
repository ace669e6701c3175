"""The rows that a test uses, and their residuals about the groups' means."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.factors import Factor, as_factor, named_columns, present
from variate._support.labels import Labelled, folded, matched
from variate._support.tables import Columns, DataError, as_columns, check_rank, upper_factor
from variate._support.triangular import invert_lower
from variate._support.wording import counted, listed
from variate.errors import InputError


class Residuals:
    """Rows less their groups' means, as Q R times the columns' `units`."""

    def __init__(self, centred: Array, units: Array, sizes: Sequence[int]) -> None:
        self.centred, self.units, self.sizes = centred, units, sizes
        self.df = len(centred) - len(sizes)
        self.factor: Array = upper_factor(centred)

    @cached_property
    def whitened(self) -> Array:
        """Q, whose columns are orthonormal."""
        return self.centred @ invert_lower(self.factor.T).T

    @cached_property
    def leverages(self) -> Array:
        """Each row's share of Q, out of the most that centring its group leaves it."""
        room = np.repeat([1 - 1 / size for size in self.sizes], self.sizes)
        return np.asarray(np.einsum("ij,ij->i", self.whitened, self.whitened) / room)

    def log_det(self, units: Array | float) -> float:
        """Of the covariance, measured in other units. Near ones keep large logs from cancelling."""
        with np.errstate(over="ignore", divide="ignore"):
            return 2 * math.fsum(np.log(self.conditional_sds() / units).tolist())

    def conditional_sds(self) -> Array:
        """Of each column, given those before it."""
        return np.asarray(self.factor.diagonal() / math.sqrt(self.df) * self.units)


class CompleteRows(NamedTuple):
    """Complete rows, with those of each group together. Ungrouped rows are one unnamed group."""

    values: Array
    labels: tuple[str, ...]
    levels: tuple[str, ...]
    sizes: tuple[int, ...]
    left_out: int

    @property
    def rows(self) -> int:
        return len(self.values)

    @property
    def dim(self) -> int:
        return len(self.labels)

    def require_columns(self, least: int, subject: str) -> None:
        if self.dim < least:
            raise DataError(f"{subject} needs at least {least} columns, not {self.dim}")

    def require_rows(self, least: int, where: str = "") -> None:
        if self.rows < least:
            raise DataError(
                f"too few rows{where}: {counted(self.dim, 'column')} need at least {least:,} "
                f"complete rows, and there are {self.rows:,}; add rows, or test fewer columns"
            )

    def groups(self) -> list["CompleteRows"]:
        parts = np.split(self.values, np.cumsum(self.sizes[:-1]))
        return [
            CompleteRows(part, self.labels, (level,), (len(part),), 0)
            for level, part in zip(self.levels, parts, strict=True)
        ]

    def contrasts(self) -> "CompleteRows":
        """Helmert's orthonormal contrasts: each column against the mean of those before it."""
        before = np.arange(1, self.dim)
        differences = self.values[:, 1:] - self.values[:, :1]
        means = (differences.cumsum(axis=1) - differences) / before
        labels = tuple(f"{label} less the columns before it" for label in self.labels[1:])
        values = (differences - means) * np.sqrt(before / (before + 1))
        return self._replace(values=values, labels=labels)

    def residuals(self) -> Residuals:
        """Raises DataError unless their covariance is of full rank."""
        where = " within the groups" if len(self.levels) > 1 else ""
        where = where or "".join(f" in {level}" for level in self.levels)
        self.require_rows(self.dim + len(self.sizes), where)
        residuals = Residuals(*centred(self.values, self.sizes), self.sizes)
        check_rank(residuals.factor, self.labels, offsets(residuals.centred), where=where)
        return residuals

    def standardised(self) -> Array:
        """Centred columns of length 1. Only with enough rows can they be checked for their rank."""
        self.require_rows(3)
        table = self.residuals().centred if self.rows > self.dim else centred(self.values)[0]
        lengths = np.linalg.norm(table, axis=0)
        least = int(lengths.argmin())
        check_rank(np.full((1, 1), lengths[least]), [self.labels[least]], offsets(table[:, :1]))
        return np.asarray(table / lengths)


def centred(values: Array, sizes: Sequence[int] = ()) -> tuple[Array, Array]:
    """Rows less the mean of their group, in units that put each column's values within ±2."""
    table = np.array(values, order="F")
    units = np.ldexp(1.0, np.frexp(np.maximum(table.max(axis=0), -table.min(axis=0)))[1] - 1)
    table /= units
    for part in np.split(table, np.cumsum(sizes[:-1], dtype=int)):
        for _ in range(2):  # The second pass removes the rounding of a large mean.
            part -= part.mean(axis=0)
    return table, units


def offsets(table: Array) -> Array:
    """About the most length that `centred` can have taken from each column."""
    return np.full(table.shape[1], math.sqrt(len(table)))


def observations(
    data: Any, by: Any = None, columns: Sequence[str | int] | None = None
) -> CompleteRows:
    """The complete rows of `data`, in the groups of `by`, which is a column or a column's name."""
    if isinstance(by, str) or columns is not None:
        source = named_columns(data, None)
        if isinstance(by, str):
            by = source.pop(_column_name(by, source))
        data = source if columns is None else chosen_columns(source, columns)
    table = as_columns("`data`", data)
    complete: Any = ~np.isnan(table.values).any(axis=1)
    if by is None:
        values = table.values if complete.all() else table.values[complete]
        return CompleteRows(values, table.labels, (), (len(values),), len(complete) - len(values))
    factor = as_factor(by, "`by`")
    if len(factor.codes) != len(complete):
        raise InputError(f"`by` has {len(factor.codes):,} values for {len(complete):,} rows")
    return _grouped(table, factor, complete & present(factor))


def observations_of_each(tables: Any) -> CompleteRows:
    """A group for each table of a list or a mapping, with their columns matched by name."""
    if isinstance(tables, list | tuple):
        tables = {f"table {number}": table for number, table in enumerate(tables, start=1)}
    if not isinstance(tables, Mapping) or len(tables) < 2 or _are_columns(tables):
        raise InputError("name the groups with `by`, or give a table for each group")
    (first_name, first), *others = ((name, as_columns(name, data)) for name, data in tables.items())
    parts = [first.values]
    for name, table in others:
        labelled = Labelled(table.values, None, table.labels)
        parts.append(matched(labelled, name, None, first.labels, to=first_name))
        if len(table.labels) != len(first.labels):
            found = counted(len(table.labels), "column")
            raise InputError(f"{name} has {found}, but {first_name} has {len(first.labels):,}")
    values = np.vstack(parts)
    codes = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    complete = ~np.isnan(values).any(axis=1)
    return _grouped(Columns(values, first.labels), Factor(tuple(tables), codes), complete)


def chosen_columns(source: Mapping[str, Any], columns: Sequence[str | int]) -> dict[str, Any]:
    names = [_column_name(column, source) for column in columns]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"{listed(twice)} can be named only once")
    return {name: source[name] for name in names}


def group_sizes(factor: Factor, used: Any) -> tuple[int, ...]:
    """How many of the `used` rows each level has. Every level needs two."""
    sizes = np.bincount(factor.codes[used], minlength=len(factor.levels)).tolist()
    for level, size in zip(factor.levels, sizes, strict=True):
        if size < 2:
            raise DataError(
                f"the group {level} has {counted(size, 'complete row')}, and a group needs at "
                "least 2; leave it out, or merge it with another"
            )
    return tuple(sizes)


def _are_columns(tables: Mapping[str, Any]) -> bool:
    """Flat lists may be the rows or the columns of one table, so they are not taken as groups."""
    return any(np.ndim(table) < 2 and not isinstance(table, Mapping) for table in tables.values())


def _grouped(table: Columns, factor: Factor, used: Any) -> CompleteRows:
    if len(factor.levels) < 2:
        raise DataError(f"there is {counted(len(factor.levels), 'group')}; at least 2 are needed")
    sizes = group_sizes(factor, used)
    order = np.flatnonzero(used)[np.argsort(factor.codes[used], kind="stable")]
    left_out = len(used) - len(order)
    return CompleteRows(table.values[order], table.labels, factor.levels, sizes, left_out)


def _column_name(column: str | int, source: Mapping[str, Any]) -> str:
    names = list(source)
    if not isinstance(column, str):
        found = names[column : column + 1]
    else:
        found = [column] if column in source else [n for n in names if folded(n) == folded(column)]
    if len(found) != 1:
        raise InputError(f"there is no column {column}; the columns are {listed(names)}")
    return found[0]
