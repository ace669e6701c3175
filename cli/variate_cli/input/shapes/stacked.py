"""A long stream of matrices that are printed one below another."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, starmap

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import are_automatic
from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import Labels, Row, as_row, clean_label, is_comment
from variate_cli.input.frame import Frame
from variate_cli.input.sections import above_notes
from variate_cli.input.shapes.block import Block
from variate_cli.input.shapes.borders import R_SLICE, read_block
from variate_cli.input.shapes.entries import look_like_draws
from variate_cli.input.shapes.printout import join_label
from variate_cli.input.table import numbered

WIDEST = 2000  # The opening rows are held as text, which for this width takes about 700 MB.


def find_stack(frames: Iterator[Frame]) -> tuple["Stack | None", Iterator[Frame]]:
    """The stack, if the file is long and starts as one; and all the frames, to read either way."""
    held = [next(frames)]
    heading = held[0].heading
    width = max((row.filled for row in held[0].head), default=0)
    if heading.keyed or width > WIDEST:
        return None, chain(held, frames)
    needed = 2 * (width + limits.PREAMBLE_ROWS)  # Enough for the titles, and for two matrices.

    def arriving() -> Iterator[Frame]:
        yield held[0]
        for frame in frames:
            held.append(frame)
            yield frame

    rows = (row for frame in arriving() for row in frame.rows() if any(map(str.strip, row[1])))
    opening, stack = list(islice(rows, needed)), None
    if len(opening) == needed:
        with suppress(InputError):  # Whatever is wrong is reported when the whole is read.
            block = read_block(iter([Frame(heading, opening)]))
            if _starts_with_two_matrices(block):
                stack = Stack(block, list(starmap(as_row, opening)))
    return stack, chain(held, frames)


def _starts_with_two_matrices(block: Block) -> bool:
    rows, dim = block.shape
    if dim < 2 or rows < 2 * dim:
        return False
    two = block._replace(rows=block.rows[: 2 * dim])
    return look_like_draws(two.rectangle(True, True).reshape(2, dim, dim))


class Stack:
    """The layout that the opening rows show, which the rest must keep."""

    def __init__(self, opening: Block, rows: list[Row]) -> None:
        self.dim = opening.shape[1]
        self.start = opening.rows[0].number
        above = [row for row in rows if row.number < self.start]
        self.header = above[-1].cells if above and opening.column_labels else None
        first = next(row for row in rows if row.number == self.start)
        first = join_label(first) if opening.heading.spaced else first
        self.margin = first.filled - self.dim  # The columns of labels, and any empty ones.
        self.heading = opening.heading._replace(columns=numbered(first.filled))
        names, side = opening.column_labels, opening.row_labels
        self.labels = () if not names or are_automatic(names) else names
        repeats = side[: self.dim] == side[self.dim : 2 * self.dim]
        self.side: Labels = side[: self.dim] if repeats else ()

    def matrices(self, frames: Iterator[Frame]) -> Iterator[Array]:
        """Blocks of shape (n, dim, dim)."""
        spare = np.empty((0, self.dim))  # The first rows of a matrix that the next frame finishes.
        for frame in above_notes(self.heading, frames):
            rows = np.concatenate([spare, self._values(frame, len(spare))])
            whole = len(rows) - len(rows) % self.dim
            spare = rows[whole:]
            if whole:
                yield rows[:whole].reshape(-1, self.dim, self.dim)
        if len(spare):
            found = f"{counted(len(spare), 'row')} of {self.dim}"
            raise InputError(f"{self.heading.name} ends early: its last matrix has {found}")

    def _values(self, frame: Frame, first_row: int) -> Array:
        """The frame's rows of numbers. It starts at this row of a matrix."""
        is_past_header = next(iter(frame.rows()), (self.start,))[0] >= self.start
        if is_past_header and not self.side:
            plain = frame.typed(range(self.margin, self.margin + self.dim))
            if plain is not None and np.isfinite(plain).all():
                return plain
        rows = [row for row in starmap(as_row, frame.rows()) if row.cells != self.header]
        rows = list(filter(self._is_data, map(join_label, rows) if self.heading.spaced else rows))
        for place, row in enumerate(rows if self.side else (), first_row):
            expected = self.side[place % self.dim]
            if clean_label("".join(row.cells[self.margin - 1 : self.margin])) != expected:
                raise InputError(f"{self.heading.place(row.number)}: the row {expected} is needed")
        if not rows:
            return np.empty((0, self.dim))
        end = self.margin + self.dim
        cut = [Row(row.number, row.cells[self.margin : max(row.filled, end)]) for row in rows]
        block = Block(self.heading, cut, (), tuple(numbered(self.dim)))
        return block.rectangle(self.heading.purpose.non_finite, self.heading.purpose.non_finite)

    def _is_data(self, row: Row) -> bool:
        if row.number < self.start or not row.filled:
            return False
        is_label = clean_label(row.cells[0]) in self.side
        return is_label or not (is_comment(row.cells[0]) or row.cells[0] == R_SLICE)
