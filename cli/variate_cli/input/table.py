"""A table with named columns, from delimited text, JSON or a workbook, read batch by batch."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame, Heading
from variate_cli.input.layout.literal import is_bracketed
from variate_cli.input.options import ReadOptions
from variate_cli.input.source import Lines, Source, open_source
from variate_cli.input.tables.delimited import DelimitedBatch, fit_records
from variate_cli.input.tables.header import find_header, shows_data
from variate_cli.input.text.cells import Record
from variate_cli.input.text.dialect import Dialect, commented_names, find_dialect, is_comment

PATIENCE_ROWS = 20  # After this many, a table that has shown no header is taken to have none.
SAMPLED_CELLS = 20_000


class InputTable:
    def __init__(
        self, heading: Heading, batches: Iterator[Frame], comments: Sequence[str] = ()
    ) -> None:
        self.name = heading.name
        self.columns = heading.columns
        self.comments = comments  # The lines starting with # above the first row.
        self._batches = batches

    def frames(self) -> Iterator[Frame]:
        """The rows, once, as they arrive. A batch may be empty."""
        return self._batches

    def find(self, name: str) -> int | None:
        """The column of that name; failing that, with letter case and spaces ignored."""
        for key in (str, folded):
            wanted = key(name)
            found = [index for index, column in enumerate(self.columns) if key(column) == wanted]
            if len(found) > 1:
                raise InputError(f"{self.name} has {len(found)} columns named {name}; keep one")
            if found:
                return found[0]
        return None

    def require(self, name: str) -> int:
        found = self.find(name)
        if found is None:
            raise InputError(f"{self.name} has no column {name}, only {listed(self.columns)}")
        return found


def open_table(source: str, options: ReadOptions) -> InputTable:
    return read_table(open_source(source, options))


def read_table(source: Source) -> InputTable:
    if source.kind == "npy":
        raise InputError(f"{source.name} is an npy file, which names no columns; save it as CSV")
    if source.kind == "workbook":
        return _sheet_table(source)
    if is_bracketed(source.opening) and source.options.delimiter is None:
        from variate_cli.input.formats.json_table import json_batches

        return InputTable(*json_batches(source))
    return _text_table(source)


def _sheet_table(source: Source) -> InputTable:
    from variate_cli.input.formats.workbook import read_sheet

    name, records, notation = read_sheet(source)
    header = find_header(name, records[: limits.PREAMBLE_ROWS], source.options)
    heading = Heading(name, header.columns, notation, "row")
    rows = fit_records(heading, [record for record in records if record[0] >= header.start])
    return InputTable(heading, iter([Frame(heading, rows)]))


def _text_table(source: Source) -> InputTable:
    blocks = source.lines()
    head, dialect, records = _read_head(source, blocks)
    commented = commented_names(head, records[0][0]) if records else ()
    header = find_header(source.name, records, dialect.options, commented)
    heading = Heading(source.name, header.columns, dialect.notation)

    def batches() -> Iterator[Frame]:
        size = 0
        for lines in dialect.whole_records(chain([head.since(header.start)], blocks)):
            size += len(lines.text)
            if lines.text:
                yield DelimitedBatch(heading, lines, max(size, source.size), dialect)

    return InputTable(heading, batches(), list(filter(is_comment, head.before(header.start))))


def _read_head(source: Source, blocks: Iterator[Lines]) -> tuple[Lines, Dialect, list[Record]]:
    """No more lines than it takes to see the header and a row, which a slow producer may await."""
    head = Lines(1, "", 0)
    for block in blocks:
        head = head.joined(block)
        limits.check_bytes(source.name, "the first rows", len(head.text))
        dialect = find_dialect(source.name, head, source.options)
        if not dialect.ends_in_quotes(head):
            records = _first_records(dialect, head)
            if shows_data(records) or len(records) >= PATIENCE_ROWS:
                return head, dialect, records
            what = "the number of lines above the data"
            limits.check_limit(source.name, what, head.length, limits.PREAMBLE_LINES)
    dialect = find_dialect(source.name, head, source.options)
    return head, dialect, _first_records(dialect, head)


def _first_records(dialect: Dialect, head: Lines) -> list[Record]:
    records, cells = [], 0
    for record in islice(dialect.split(head), limits.PREAMBLE_ROWS):
        records.append(record)
        cells += len(record[1])
        if cells > SAMPLED_CELLS and len(records) >= PATIENCE_ROWS:
            break
    return records
