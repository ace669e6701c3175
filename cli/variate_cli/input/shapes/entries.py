"""Matrices as the rows of a table: under names such as W[1,2] or CmdStan's W.1.2, or unnamed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.labels import folded
from variate._support.parallel import ordered_map
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import has_number
from variate_cli.input.frame import Frame, TypedFrame, peeked
from variate_cli.input.numerals import value_of
from variate_cli.input.table import InputTable, numbered

# A column's name that ends in two equal indices, as W[a,a] does, or in CmdStan's .1.1.
DIAGONAL_ENTRY = r"(?m)(^|,)[A-Za-z][\w()]*(\[(.{1,300}),\3\]|\.1\.1\.?(,|$))"
REAL_PART = r"Re(?:\((.+)\))?"  # Re[i,j], or Re(W)[i,j] where the matrix has a name.
SEARCHED_NAMES = 10_000  # The first diagonal entry comes early in any order of the columns.
TRIED_ROWS = 8  # How many rows of unnamed columns must each look like a matrix.

EntryColumns = dict[str, int]  # The column of each entry of one matrix, by its index, as in "a,b".


class Positions(NamedTuple):
    """Which column of a table holds each entry of a matrix."""

    labels: list[str]
    real: Indices
    is_triangle: bool = False  # The other triangle has no columns of its own.
    imaginary: Indices | None = None
    signs: Array | None = None  # Of the imaginary parts: -1 where mirrored, and 0 where left out.


def as_stack(frames: Iterator[Frame], threads: int | None = 1) -> Iterator[Frame]:
    """If each row is a matrix, frames of those, whose columns are the labels. Others pass on."""
    first, frames = peeked(frames)
    purpose, is_text = first.heading.purpose, first.array is None
    if is_text and _names_entries(first):
        table = InputTable(frames)
        positions = _named_positions(table, purpose.variable)
    elif purpose.variable is not None:
        needed = f"columns such as {purpose.variable}[1,1]"
        raise InputError(f"{first.heading.name} has no {needed}; leave out `variable`")
    elif is_text and purpose.streamed and (dim := _flat_dimension(first)):
        table = InputTable(frames)
        first_entry = len(table.columns) > dim * dim  # A label may stand before it.
        positions = Positions([], first_entry + np.arange(dim * dim).reshape(dim, dim))
    else:
        return frames
    parts = [part for part in (positions.real, positions.imaginary) if part is not None]
    distinct, order = np.unique(np.ravel(parts), return_inverse=True)
    used, dim = distinct.tolist(), len(positions.real)
    heading = table.heading._replace(columns=positions.labels, purpose=purpose)

    def matrices(frame: Frame) -> Frame:
        values = frame.block(used, allow_missing=purpose.non_finite)
        if not purpose.non_finite:
            frame.refuse(np.isinf(values), used)
        planes = np.take(values, order, axis=1).reshape(-1, len(parts), dim, dim)
        stack: Any = planes[:, 0]
        if positions.signs is not None:
            stack = stack.astype(complex)
            stack.imag = np.where(positions.signs == 0, 0.0, planes[:, 1]) * positions.signs
        if purpose.factors and positions.is_triangle:
            stack = np.tril(stack)
        return TypedFrame(heading, stack)

    return ordered_map(matrices, table.frames(), threads)


def look_like_draws(matrices: Array) -> bool:
    """Whether all are symmetric (or Hermitian), or all are Cholesky factors.

    One with an entry that is not finite is no evidence either way.
    """
    finite = matrices[np.isfinite(matrices).all(axis=(1, 2))]
    with np.errstate(all="ignore"):
        are_symmetric = np.allclose(finite, finite.transpose(0, 2, 1).conj(), atol=0)
    are_factors = not np.triu(finite, 1).any() and bool((finite.diagonal(0, 1, 2).real > 0).all())
    return len(finite) > 0 and (are_symmetric or are_factors)


def _names_entries(first: Frame) -> bool:
    """Whether a name above the first numbers is like W[1,1] or W.1.1."""
    rows = (row.cells for row in (() if first.heading.keyed else first.uncommented_head))
    above = list(takewhile(lambda cells: not has_number(cells), rows))
    above = above[-1:] if first.heading.spaced else above  # Stata's title is "symmetric C[3,3]".
    text = "\n".join(",".join(cells[:SEARCHED_NAMES]) for cells in (first.heading.columns, *above))
    return bool(re.search(DIAGONAL_ENTRY, text))


def _flat_dimension(first: Frame) -> int:
    """p, if each of the first rows is a matrix of p² numbers, perhaps behind a label; or else 0."""
    rows = [row for row in first.uncommented_head if has_number(row.cells)]
    width = rows[-1].filled if rows else 0
    dim = math.isqrt(width)
    size, tried = dim * dim, rows[-TRIED_ROWS:]
    may_be_one_matrix = len(rows) in (1, size, size + 1)
    if dim < 2 or width > size + 1 or may_be_one_matrix or any(r.filled != width for r in tried):
        return 0
    cells = chain.from_iterable(row.cells[width - size : width] for row in tried)
    return dim if look_like_draws(np.reshape(list(map(value_of, cells)), (-1, dim, dim))) else 0


def _named_positions(table: InputTable, wanted: str | None) -> Positions:
    """One triangle is enough."""
    variables = _entry_columns(table)
    variable = _chosen_variable(table, variables, wanted)
    entries = variables[variable]
    labels = _diagonal(entries)
    limits.check_dimension(table.name, dim := len(labels))
    is_numbered = set(labels) == set(numbered(dim))
    keys = numbered(dim) if is_numbered else labels

    def found_in(part: str) -> Indices:
        """-1 where there is no column."""
        columns = variables[part]
        if 2 * len(columns) >= dim * (dim - 1):  # Fewer would not be worth dim² look-ups.
            found = np.array([[columns.get(f"{i},{j}", -1) for j in keys] for i in keys])
            off_diagonal = ~np.eye(dim, dtype=bool)
            mirrors = ((found >= 0).astype(int) + (found.T >= 0))[off_diagonal]
            is_whole_or_half = (mirrors == 2).all() or (mirrors == 1).all()
            if is_whole_or_half and (found >= 0).sum() == len(columns):
                return found
        problem = f"do not make a square matrix or a triangle of {listed(labels)}"
        raise InputError(f"{table.name}: the {len(columns)} columns {part}[…] {problem}")

    real = found_in(variable)
    names = [] if is_numbered else list(map(str.strip, labels))
    positions = Positions(names, np.where(real < 0, real.T, real), bool((real < 0).any()))
    if (part := _imaginary_part(variable)) not in variables:
        return positions
    found = found_in(part)
    signs = np.select([found >= 0, found.T >= 0], [1.0, -1.0], 0.0)
    imaginary = np.select([found >= 0, found.T >= 0], [found, found.T], positions.real)
    return positions._replace(imaginary=imaginary, signs=signs)


def _entry_columns(table: InputTable) -> dict[str, EntryColumns]:
    variables: defaultdict[str, EntryColumns] = defaultdict(dict)
    for position, column in enumerate(table.columns):
        variable, _, index = column.partition("[")
        if not index and (dotted := re.fullmatch(r"([^.]+)\.(\d+)\.(\d+)\.?", column)):
            variable, index = dotted[1], f"{dotted[2]},{dotted[3]}]"
        is_entry = "," in index and index.endswith("]")
        if is_entry and variables[variable].setdefault(index[:-1], position) != position:
            raise InputError(f"{table.name}: the column {column} appears twice")
    return dict(variables)


def _chosen_variable(
    table: InputTable, variables: dict[str, EntryColumns], wanted: str | None
) -> str:
    """The name of the one square matrix, or of its real part."""
    imaginary = set(map(_imaginary_part, variables))
    square = {
        _shown_name(name): name
        for name, entries in variables.items()
        if name not in imaginary and _diagonal(entries)
    }
    if not square:
        needed = "the columns of a matrix are needed, such as W[1,1], W[1,2], …"
        raise InputError(f"{table.name}: {needed}, but it has {listed(table.columns)}")
    chosen = list(square)
    if wanted in square:
        return square[wanted]
    if wanted is not None:
        chosen = [name for name in square if folded(name) == folded(wanted)]
    if len(chosen) == 1:
        return square[chosen[0]]
    holds = f"has no matrix {wanted}, only" if wanted else "holds the matrices"
    remedy = f'choose one, as in `variable="{next(iter(square))}"`'
    raise InputError(f"{table.name} {holds} {listed(list(square))}; {remedy}")


def _shown_name(variable: str) -> str:
    named = re.fullmatch(REAL_PART, variable)
    return (named and named[1]) or variable


def _imaginary_part(variable: str) -> str:
    """The name that goes with that of a real part. Any other name gives ""."""
    return f"Im{variable[2:]}" if re.fullmatch(REAL_PART, variable) else ""


def _diagonal(entries: EntryColumns) -> list[str]:
    """The labels of the entries `a,a`. A label may hold commas, so each is cut at its middle."""
    halves = ((index[: len(index) // 2], index) for index in entries)
    return [half for half, index in halves if index == f"{half},{half}"]
