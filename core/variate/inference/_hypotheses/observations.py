"""The rows that a test uses: the complete ones, in their groups."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.factors import Factor, as_factor, named_columns, present
from variate._support.labels import Labelled, are_automatic, folded, matched
from variate._support.tables import Columns, DataError, as_columns, check_rank, refuse_shuffled_rows
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.inference._hypotheses.residuals import Residuals, centred, offsets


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


def observations(
    data: Any, by: Any = None, columns: Sequence[str | int] | None = None
) -> CompleteRows:
    """The complete rows of `data`, in the groups of `by`, which is a column or a column's name."""
    parts = _by_name(data) if isinstance(data, Mapping) else {"`data`": data}
    refuse_shuffled_rows(**parts, **{"`by`": by})
    if isinstance(by, str | Integral):
        (name,) = column_names(data, [by])
        data = named_columns(data, None)
        by = data.pop(name)
    table = as_columns("`data`", data if columns is None else chosen_columns(data, columns))
    complete = complete_rows(table.values)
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
    tables = {name: as_columns(name, data) for name, data in _by_name(tables).items()}
    # The first table that names its columns sets their order.
    model = min(tables, key=lambda name: are_automatic(tables[name].labels))
    labels, parts = tables[model].labels, []
    for name, table in tables.items():
        labelled = Labelled(table.values, None, table.labels)
        parts.append(matched(labelled, name, None, labels, to=model))
        if len(table.labels) != len(labels):
            found = counted(len(table.labels), "column")
            raise InputError(f"{name} has {found}, but {model} has {len(labels):,}")
    values = np.vstack(parts)
    codes = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    return _grouped(Columns(values, labels), Factor(tuple(tables), codes), complete_rows(values))


def complete_rows(values: Array) -> Any:
    """A mask. Most tables have no gap, which is quicker to see than which rows have one."""
    gaps = np.isnan(values)
    return ~gaps.any(axis=1) if gaps.any() else np.ones(len(values), bool)


def chosen_columns(data: Any, columns: Sequence[str | int]) -> dict[str, Any]:
    names, source = column_names(data, columns), named_columns(data, None)
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"{listed(twice)} can be named only once")
    return {name: source[name] for name in names}


def column_names(data: Any, columns: Sequence[Any]) -> list[str]:
    """As `named_columns` spells them. A whole number that labels no column is a position."""
    names = list(named_columns(data, None))
    labels = list(data if isinstance(data, Mapping) else getattr(data, "columns", ()))

    def name_of(column: Any) -> str:
        if column in labels:
            return str(column)
        if isinstance(column, Integral) and -len(names) <= int(column) < len(names):
            return names[int(column)]
        alike = [
            name for name in names if isinstance(column, str) and folded(name) == folded(column)
        ]
        if len(alike) != 1:
            raise InputError(f"there is no column {column}; the columns are {listed(names)}")
        return alike[0]

    return list(map(name_of, columns))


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


def _by_name(parts: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key): part for key, part in parts.items()}


def _grouped(table: Columns, factor: Factor, used: Any) -> CompleteRows:
    if len(factor.levels) < 2:
        raise DataError(f"there is {counted(len(factor.levels), 'group')}; at least 2 are needed")
    sizes = group_sizes(factor, used)
    # NumPy sorts small integers in linear time.
    codes = factor.codes[used].astype(np.min_scalar_type(len(sizes)))
    values = table.values.take(np.flatnonzero(used)[np.argsort(codes, kind="stable")], axis=0)
    return CompleteRows(values, table.labels, factor.levels, sizes, len(used) - len(values))
