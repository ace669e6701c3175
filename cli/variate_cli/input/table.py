"""A table with named columns, from any format, read frame by frame."""

from collections.abc import Iterator, Sequence
from itertools import chain

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input.cells import Row, could_be_labels, count_numbers, is_comment, is_note
from variate_cli.input.formats import read_frames
from variate_cli.input.frame import HEAD_ROWS, Frame, Heading
from variate_cli.input.header import find_header
from variate_cli.input.numerals import is_text
from variate_cli.input.options import ReadOptions
from variate_cli.input.sections import above_notes
from variate_cli.input.source import Purpose, open_source


class InputTable:
    def __init__(self, frames: Iterator[Frame]) -> None:
        first = next(frames)
        self.heading = first.heading._replace(
            purpose=first.heading.purpose._replace(table=True, square=False)
        )
        self.name = self.heading.name
        self.comments: Sequence[str] = ()  # The comment lines above the data.
        self.levels: Sequence[list[str]] = ()  # The rows of a header that has several.
        if first.array is not None and first.array.ndim > 2:
            raise InputError(f"{self.name} holds a stack of matrices, but a table is needed")
        if self.heading.keyed:
            if not self.heading.columns:
                width = len(first.last_cells()) if first.array is None else first.array.shape[1]
                self.heading = self.heading._replace(columns=_numbers(width))
            self._frames: Iterator[Frame] = (
                frame.under(self.heading) for frame in chain([first], frames)
            )
        else:
            names, start, self.levels = find_header(self.heading, first.head)
            above = (row.cells for row in first.head if row.number < start)
            self.comments = [" ".join(cells) for cells in above if is_comment(cells[0])]
            data = (row for row in first.head if row.number >= start)
            sample = [row for row in data if not _is_aside(row, len(names))][:HEAD_ROWS]
            self.heading = _named(self.heading, names, sample)
            self._frames = above_notes(self.heading, chain([first.since(start)], frames))
        self.columns = self.heading.columns

    def frames(self) -> Iterator[Frame]:
        """The rows, once, as they arrive. A frame may be empty."""
        return self._frames

    def find(self, name: str) -> int | None:
        """The column of that name; failing that, with letter case and spaces ignored."""
        return find_column(self.name, self.columns, name)

    def require(self, name: str) -> int:
        found = self.find(name)
        if found is None:
            raise InputError(f"{self.name} has no column {name}, only {listed(self.columns)}")
        return found


def open_table(source: str, options: ReadOptions) -> InputTable:
    """A table whose rows are handed on as they arrive."""
    purpose = Purpose(table=True, streamed=True)
    return InputTable(read_frames(open_source(source, options, purpose)))


def find_column(file: str, columns: Sequence[str], name: str) -> int | None:
    for key in (str, folded):
        wanted = key(name)
        found = [index for index, column in enumerate(columns) if key(column) == wanted]
        if len(found) > 1:
            raise InputError(f"{file} has {len(found)} columns named {name}; keep one")
        if found:
            return found[0]
    return None


def _named(heading: Heading, names: list[str], sample: Sequence[Row]) -> Heading:
    """The heading, with a name for each column. Without a header, the columns are numbered."""
    options, side = heading.options, [row.cells[0] for row in sample]
    width = max((row.filled for row in sample), default=0)
    if sample and len(names) > sample[0].width:
        names = _join_brackets(names)
    short = width == len(names) + 1 and all(row.width == width for row in sample)
    numbered = side == ["1"] or (could_be_labels(side) and "".join(side).isdigit())
    labelled = all(map(is_text, side)) or (numbered and (heading.spaced or "0" not in side))
    if not names:
        names = _numbers(width)
    elif short and (labelled if options.row_labels is None else options.row_labels):
        names = ["", *names]  # R's header has no cell above the row names.
    # Among numbers or dates, a full row that starts with "# " is one that was commented out.
    # Among labels it may be data, which a copy of the rows must not lose.
    counted = bool(side) and all(cell[:1].isdigit() or not is_text(cell) for cell in side)
    if options.row_labels is None and (counted or heading.purpose.streamed):
        options = options._replace(row_labels=not counted)
    return heading._replace(columns=names, options=options)


def _is_aside(row: Row, width: int) -> bool:
    return is_comment(row.cells[0]) or (is_note(row.cells, width) and not count_numbers(row.cells))


def _numbers(count: int) -> list[str]:
    return [str(number + 1) for number in range(count)]


def _join_brackets(cells: list[str]) -> list[str]:
    """Mend names such as W[1,2] that were written without quotes."""
    joined: list[str] = []
    for cell in cells:
        if joined and joined[-1].count("[") > joined[-1].count("]") and cell.endswith("]"):
            joined[-1] += f",{cell}"
        else:
            joined.append(cell)
    return joined
