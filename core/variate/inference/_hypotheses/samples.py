"""What a test is given: complete rows in their groups, or matrices that stand for them."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import Labelled, are_automatic, matched
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.inference._hypotheses.residuals import Residuals, centred, in_units, offsets
from variate.tables import (
    Choices,
    DataError,
    Factor,
    OpenTable,
    check_rank,
    observations,
    present,
    stated_covariance,
)


class ObservedSample(NamedTuple):
    """Complete rows, with those of each group together. Ungrouped rows are one unnamed group.

    With `totals`, only each group's covariance matrix is known, and that it came from so many rows.
    Its `values` are then a square root of its sums of squares and products.
    """

    values: Array
    labels: tuple[str, ...]
    levels: tuple[str, ...]
    sizes: tuple[int, ...]
    left_out: int = 0
    notes: tuple[str, ...] = ()
    totals: tuple[int, ...] = ()
    is_correlation: bool = False

    @property
    def rows(self) -> int:
        return sum(self.totals or self.sizes)

    @property
    def dim(self) -> int:
        return len(self.labels)

    @property
    def description(self) -> dict[str, Any]:
        """The fields in which every result says what it used."""
        counts = {"rows": self.rows, "rows_left_out": self.left_out}
        return {**counts, "columns": self.labels, "notes": self.notes}

    def require_columns(self, least: int, subject: str) -> None:
        if self.dim < least:
            raise DataError(f"{subject} needs at least {least} columns, not {self.dim}")

    def require_rows(self, least: int, where: str = "") -> None:
        if self.rows < least:
            raise DataError(
                f"too few rows{where}: {counted(self.dim, 'column')} need at least {least:,} "
                f"complete rows, and there are {self.rows:,}; add rows, or test fewer columns"
            )

    def groups(self) -> list["ObservedSample"]:
        parts = np.split(self.values, np.cumsum(self.sizes[:-1]))
        return [
            ObservedSample(part, self.labels, (level,), (len(part),), totals=self.totals[g : g + 1])
            for g, (level, part) in enumerate(zip(self.levels, parts, strict=True))
        ]

    def contrasts(self) -> "ObservedSample":
        """Helmert's contrasts of the columns, in an arbitrary unit."""
        values = in_one_unit(self.values)
        labels = tuple(f"{label} less the columns before it" for label in self.labels[1:])
        return self._replace(values=(values - values[:, :1]) @ helmert(self.dim), labels=labels)

    def deviations(self) -> tuple[Array, Array]:
        """Rows whose sums of squares and products are those within the groups, and their units."""
        return in_units(self.values) if self.totals else centred(self.values, self.sizes)

    def residuals(self) -> Residuals:
        """Raises DataError unless their covariance is of full rank."""
        where = ""
        if self.levels:
            where = " within the groups" if len(self.levels) > 1 else f" in {self.levels[0]}"
        self.require_rows(self.dim + len(self.sizes), where)
        residuals = Residuals(*self.deviations(), self.sizes, self.rows - len(self.sizes))
        check_rank(residuals.factor, self.labels, offsets(residuals.centred), where=where)
        return residuals


def sample_of(
    data: Any,
    choices: Choices,
    by: Any = None,
    total: int | None = None,
    sd: Any = None,
    needs_variances: bool = True,
) -> ObservedSample:
    """The complete rows of `data` in the groups of `by`, or with a `total` its matrix."""
    if total is not None:
        if by is not None:
            raise InputError("`by` needs the rows themselves, and `total` stands for a matrix")
        return _stated_sample(data, choices, total, sd, needs_variances)
    if sd is not None:
        raise InputError("`sd` goes with a correlation matrix; give its number of rows as `total`")
    table = observations(data, by=by, independent=True, takes_total=True, **choices)
    complete = complete_rows(table.values)
    if table.groups is not None:
        grouped = _grouped(table.values, table.labels, table.groups, complete)
        return grouped._replace(notes=table.notes)
    values = table.values if complete.all() else table.values[complete]
    left_out = len(complete) - len(values)
    return ObservedSample(values, table.labels, (), (len(values),), left_out, table.notes)


def groups_of_tables(tables: Any) -> dict[str, Any]:
    """A list or a mapping that has a table for each group, by the groups' names."""
    if isinstance(tables, list | tuple):
        tables = {f"table {number}": table for number, table in enumerate(tables, start=1)}
    if not isinstance(tables, Mapping) or len(tables) < 2 or any(map(_is_flat, tables.values())):
        raise InputError("name the groups with `by`, or give a table for each group")
    return {str(name): table for name, table in tables.items()}


def joined(samples: Mapping[str, ObservedSample]) -> ObservedSample:
    """The samples as the groups of one, with their columns matched by name."""
    # The first table that names its columns sets their order.
    model = min(samples, key=lambda name: are_automatic(samples[name].labels))
    labels, parts = samples[model].labels, []
    for name, sample in samples.items():
        labelled = Labelled(sample.values, None, sample.labels)
        parts.append(matched(labelled, name, None, labels, to=model))
        if sample.dim != len(labels):
            found = counted(sample.dim, "column")
            raise InputError(f"{name} has {found}, but {model} has {len(labels):,}")
    return ObservedSample(
        np.vstack(parts),
        labels,
        tuple(samples),
        tuple(map(len, parts)),
        sum(sample.left_out for sample in samples.values()),
        tuple(f"{name}: {note}" for name, sample in samples.items() for note in sample.notes),
        tuple(total for sample in samples.values() for total in sample.totals),
    )


def by_name(columns: Any, table: OpenTable) -> Any:
    """Some columns of the table. A whole number that labels none of them is a position from 0."""

    def name_of(column: Any) -> Any:
        names = table.names
        is_number = isinstance(column, Integral)
        is_position = is_number and (table.is_plain or str(column) not in names)
        return names[column] if is_position and -len(names) <= column < len(names) else column

    return (
        columns if isinstance(columns, str) else list(map(name_of, np.array(columns, object).flat))
    )


def complete_rows(values: Array) -> Any:
    """A mask. Most tables have no gap, which is quicker to see than which rows have one."""
    gaps = np.isnan(values)
    return ~gaps.any(axis=1) if gaps.any() else np.ones(len(values), bool)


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


def by_group(codes: Any, groups: int) -> Any:
    """The order that puts each group's rows together. NumPy sorts small integers in linear time."""
    return np.argsort(codes.astype(np.min_scalar_type(groups)), kind="stable")


def for_each_column(name: str, given: Any, labels: Sequence[str]) -> Array:
    """A vector that is matched with the columns by name, or one number for all of them."""
    values = matched(given, name, labels, to="the data")
    if values.squeeze().shape not in ((), (len(labels),)) or not np.isfinite(values).all():
        raise InputError(
            f"{name} needs a finite number for each of {listed(labels)}, or one for all"
        )
    return np.broadcast_to(values.ravel(), len(labels))


def in_one_unit(values: Array) -> Array:
    """The values over a power of two that puts all within ±2, so that no difference overflows."""
    largest = max(values.max(initial=0), -values.min(initial=0))
    return np.asarray(values / math.ldexp(0.5, math.frexp(largest)[1]))


def helmert(size: int) -> Array:
    """Orthonormal contrasts, as columns. Each sets one level against the mean of those before."""
    before = np.arange(1, size)
    level = np.arange(size)[:, None]
    weights = np.where(level == before, before, np.where(level < before, -1, 0))
    return np.asarray(weights / np.sqrt(before * (before + 1)))


def _stated_sample(
    data: Any, choices: Choices, total: int, sd: Any, needs_variances: bool
) -> ObservedSample:
    stated = stated_covariance(data, total, **choices)
    sds = np.sqrt(stated.matrix.diagonal())
    divisors = np.where(sds > 0, sds, 1)  # The check of the rank will name a constant column.
    squares, vectors = np.linalg.eigh(stated.matrix / divisors / divisors[:, None])
    if sd is not None:
        if not stated.is_correlation:
            raise DataError("`sd` goes with a correlation matrix, and this one has variances")
        sds = for_each_column("`sd`", sd, stated.labels)
        if sds.min() <= 0:
            raise InputError(f"`sd` must be positive, not {sds.min():g}")
    elif stated.is_correlation and needs_variances:
        raise DataError(
            "this is a correlation matrix, and the test depends on the variances; give the "
            "standard deviations as `sd`, or `sd=1` if the variances really are 1. Whether "
            "correlations are zero (Bartlett's test of sphericity) is asked by variate test "
            "independence (independence_test in Python)"
        )
    root = (vectors * np.sqrt(squares.clip(min=0) * (stated.total - 1))).T * sds
    sample = ObservedSample(root, stated.labels, (), (len(root),), totals=(stated.total,))
    return sample._replace(is_correlation=stated.is_correlation)


def _is_flat(table: Any) -> bool:
    """Flat lists may be the rows or the columns of one table, so they are not taken as groups."""
    if isinstance(table, list | tuple | np.ndarray) or hasattr(table, "ndim"):
        return np.ndim(table) < 2
    return bool(np.isscalar(table))


def _grouped(
    values: Array, labels: tuple[str, ...], factor: Factor, complete: Any
) -> ObservedSample:
    if len(factor.levels) < 2:
        raise DataError(f"there is {counted(len(factor.levels), 'group')}; at least 2 are needed")
    used = complete & present(factor)
    sizes = group_sizes(factor, used)
    rows = np.flatnonzero(used)[by_group(factor.codes[used], len(sizes))]
    return ObservedSample(
        values.take(rows, axis=0), labels, factor.levels, sizes, len(used) - len(rows)
    )
