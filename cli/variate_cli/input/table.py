"""A table with named columns, from any format, read frame by frame."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.labels import folded
from variate._support.parallel import ordered_map
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import check_not_shortened, could_be_labels, is_comment
from variate_cli.input.formats import read_frames
from variate_cli.input.frame import HEAD_ROWS, Frame
from variate_cli.input.header import Header, find_header
from variate_cli.input.numerals import is_text
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.sections import above_notes
from variate_cli.input.source import EmptyInput, Heading, open_source


class Batch(NamedTuple):
    values: Array  # With NaN for a missing value.
    places: Indices  # The number of each row's line.
    labels: list[list[str]]  # The cells of each column that is read as text.


class InputTable:
    comments: Sequence[str] = ()  # The comment lines above the data.
    levels: Sequence[list[str]] = ()  # The rows of a header that has several.
    last: Frame  # The latest frame with rows that `batches` has read.

    def __init__(self, frames: Iterator[Frame], has_header: bool | None = None) -> None:
        """A shape that can tell whether the first row is names says so, as --header would."""
        first = next(frames)
        purpose = Purpose(table=True, streamed=first.heading.purpose.streamed)
        heading = first.heading._replace(purpose=purpose)
        if has_header is not None:
            heading = heading._replace(options=heading.options._replace(header=has_header))
        if first.array is not None and first.array.ndim > 2:
            raise InputError(f"{heading.name} holds a stack of matrices, but a table is needed")
        if not heading.keyed:
            header = find_header(heading, first.head)
            for row in header.body if heading.spaced else ():
                check_not_shortened(heading.name, row)
            above = (row.cells for row in first.head if row.number < header.start)
            self.comments = [" ".join(cells) for cells in above if is_comment(cells[0])]
            self.levels = header.levels
            heading, first = _named(heading, header), first.since(header.start)
        elif not heading.columns:
            width = len(first.last_cells()) if first.array is None else first.array.shape[1]
            heading = heading._replace(columns=numbered(width))
        elif not heading.purpose.streamed and heading.columns[0].startswith("('"):
            # Where a header cannot have several rows, pandas writes names like ('Close', 'AAA').
            parts = [re.findall(r"'([^']*)'", name) or [name] for name in heading.columns]
            self.levels = [list(level) for level in zip_longest(*parts, fillvalue="")]
            heading = heading._replace(columns=list(map(" ".join, parts)))
        heading.check_coded_columns()
        self.heading, self.name, self.columns = heading, heading.name, heading.columns
        self._frames = above_notes(heading, chain([first], frames))

    def frames(self) -> Iterator[Frame]:
        """The rows, once, as they arrive. A frame may be empty."""
        return self._frames

    @cached_property
    def first(self) -> Frame:
        """The first frame with rows. `frames` still begins with it."""
        for frame in self._frames:
            if frame.first_records or len(frame):
                self._frames = chain([frame], self._frames)
                return frame
        raise EmptyInput(f"{self.name} has a header but no rows")

    def batches(
        self,
        numeric: Sequence[int],
        textual: Sequence[int],
        rows: float = np.inf,
        finite: bool = True,
    ) -> Iterator[Batch]:
        """Those columns, in batches that have at least this many `rows` until the last."""

        def read(frame: Frame) -> tuple[Frame, Batch]:
            values = frame.block(numeric, allow_missing=True)
            if finite:
                frame.refuse(np.isinf(values), numeric)
            return frame, Batch(values, frame.places(), list(map(frame.labels, textual)))

        held: list[Batch] = []
        self.last, count = self.first, 0
        for frame, batch in ordered_map(read, self._frames, None):
            if len(batch.values):
                held.append(batch)
                self.last, count = frame, count + len(batch.values)
                limits.check(self.name, "values", count * len(numeric), limits.DATASET_CELLS)
            if count >= rows:
                batch, held, count = _concatenated(held), [], 0
                yield batch
        if held:
            yield _concatenated(held)

    def find(self, name: str) -> int | None:
        return find_column(self.name, self.columns, name)

    def require(self, name: str) -> int:
        if (found := self.find(name)) is None:
            raise InputError(f"{self.name} has no column {name}, only {listed(self.columns)}")
        return found


def open_table(source: str, options: ReadOptions) -> InputTable:
    """A table whose rows are handed on as they arrive."""
    return InputTable(read_frames(open_source(source, options, Purpose(table=True, streamed=True))))


def find_column(file: str, columns: Sequence[str], name: str) -> int | None:
    """The column of that name; failing that, with letter case and spaces ignored."""
    for key in (str, folded):
        if found := [index for index, column in enumerate(columns) if key(column) == key(name)]:
            if len(found) > 1:
                raise InputError(f"{file} has {len(found)} columns named {name}; keep one")
            return found[0]
    return None


def conflict(keys: Indices, values: Array) -> tuple[int, int] | None:
    """The first two rows that have the same key, but other values."""
    _, firsts, own = np.unique(keys, return_index=True, return_inverse=True)
    for row in np.flatnonzero(firsts[own] != np.arange(len(keys))).tolist():
        if not np.array_equal(values[firsts[own[row]]], values[row], equal_nan=True):
            return firsts[own[row]], row
    return None


def numbered(count: int) -> list[str]:
    return [str(number + 1) for number in range(count)]


def _named(heading: Heading, header: Header) -> Heading:
    """The heading, with a name for each column. Without a header, the columns are numbered."""
    sample = [row for row in header.body[:HEAD_ROWS] if not is_comment(row.cells[0])]
    options, names, side = heading.options, header.names, [row.cells[0] for row in sample]
    width = max((row.filled for row in sample), default=0)
    if sample and len(names) > sample[0].width:
        names = _join_brackets(names)
    lacks_one_name = width == len(names) + 1 and all(row.width == width for row in sample)
    if names and lacks_one_name and _are_row_names(heading, side):
        names = ["", *names]  # R's header has no cell above the row names.
    # Among numbers or dates, a full row that starts with "# " is one that was commented out.
    # Among labels it may be data, which a copy of the rows must not lose.
    is_numeric = bool(side) and all(cell[:1].isdigit() or not is_text(cell) for cell in side)
    if options.row_labels is None and (is_numeric or heading.purpose.streamed):
        options = options._replace(row_labels=not is_numeric)
    return heading._replace(
        columns=names or numbered(width),
        options=options,
        header_line=header.row.number,
        header_cells=header.row.width,
    )


def _are_row_names(heading: Heading, side: Sequence[str]) -> bool:
    if heading.options.row_labels is not None:
        return heading.options.row_labels
    are_row_numbers = could_be_labels(side) and "".join(side).isdigit()
    # R counts from 1. Only in a printout does pandas, which counts from 0, leave out the corner.
    return all(map(is_text, side)) or (are_row_numbers and (heading.spaced or "0" not in side))


def _join_brackets(cells: list[str]) -> list[str]:
    """Mend names such as W[1,2] that were written without quotes."""
    joined: list[str] = []
    for cell in cells:
        if joined and joined[-1].count("[") > joined[-1].count("]") and cell.endswith("]"):
            joined[-1] += f",{cell}"
        else:
            joined.append(cell)
    return joined


def _concatenated(batches: Sequence[Batch]) -> Batch:
    values, places, labels = zip(*batches, strict=True)
    columns = [list(chain(*cells)) for cells in zip(*labels, strict=True)]
    return Batch(np.concatenate(values), np.concatenate(places), columns)
