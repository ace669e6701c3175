"""Tables for people. They round, and fold to fit a terminal, but never crop."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from variate_cli.output.results import Report, RowBlock, Rows, Sample, Section, Table
from variate_cli.output.sink import Sink
from variate_cli.output.typeset import Page

VALUE_DIGITS = 10


def write_view(result: Report | Sample, sink: Sink) -> None:
    _write_sections(result.view(), sink)


def write_rows(rows: Rows, sink: Sink) -> None:
    """Each block is aligned by itself, so that a slow producer sees its answers as they come."""
    blocks = rows.map(_cells)
    tables = (Table(rows.columns, cells, digits=VALUE_DIGITS) for cells in blocks if cells)
    _write_sections(tables, sink)


def _cells(block: RowBlock) -> list[tuple[Any, ...]]:
    return list(zip(*map(_as_list, block.columns()), strict=True))


def _as_list(column: Any) -> Any:
    """A column is a sequence, or an array of NumPy's or pyarrow's."""
    if hasattr(column, "to_pylist"):
        return [v if isinstance(v, float | int | None) else str(v) for v in column.to_pylist()]
    return column.tolist() if hasattr(column, "tolist") else column


def _write_sections(sections: Iterable[Section], sink: Sink) -> None:
    terminal = sink.is_terminal
    width = (os.get_terminal_size(sink.file.fileno()).columns or 80) if terminal else sys.maxsize
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    page = Page(width, colour, sink.digits)
    for position, section in enumerate(sections):
        text = "".join(f"{line}\n" for line in page.lines(section))
        # The cells are printable already, and `sink.write` would spell out our own colours.
        write = sink.write_as_it_is if terminal else sink.write
        write((f"\n{text}" if position else text).encode())


WRITERS = {Report: write_view, Sample: write_view, Rows: write_rows}
