"""Choose a result's format and write it to its destination."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import PurePath
from typing import NamedTuple

from variate.errors import InputError
from variate_cli.output.destination import open_destination
from variate_cli.output.formats import FORMATS, writer
from variate_cli.output.results import MatrixReport, Report, Result, Rows
from variate_cli.output.sink import Sink

# Text under one of these names would mislead the program that opens it.
FOREIGN_EXTENSIONS = frozenset(
    {".xlsx", ".xls", ".ods", ".sav", ".dta", ".npz", ".rds", ".mat", ".zip"}
    | {".png", ".svg", ".pdf"}
)
DELIMITED = ("csv", "tsv")


class Output(NamedTuple):
    """Where a result goes, and in what form."""

    format: str | None = None
    path: str | None = None
    digits: int | None = None
    bare: bool = False  # No header line.

    @property
    def is_gzip(self) -> bool:
        return (self.path or "").lower().endswith(".gz")


def chosen_format(output: Output) -> str | None:
    """The format that --format or the file's extension asks for."""
    if output.format or not output.path:
        return output.format
    extension = PurePath(output.path.lower().removesuffix(".gz")).suffix
    if extension in FOREIGN_EXTENSIONS:
        raise InputError(
            f"cannot write {output.path}: {extension} is not an output format; "
            "use .csv, .tsv, .json, .jsonl or .parquet, or name one with --format"
        )
    return next((name for name, endings in FORMATS.items() if extension in endings), None)


def check_format(output: Output, kinds: Iterable[type]) -> None:
    """Refuse, before the work, a format that can hold none of these kinds of result."""
    name = chosen_format(output)
    if name is None:
        return
    if name == "parquet" and output.is_gzip:
        raise InputError(f"cannot write {output.path}: no program reads Parquet inside gzip")
    if output.bare and name not in DELIMITED:
        raise InputError(f"--bare leaves out the header line of csv or tsv, not of {name}")
    kinds = list(kinds)
    if not any(writer(name, kind) for kind in kinds):
        usable = (other for other in FORMATS if any(writer(other, kind) for kind in kinds))
        raise InputError(f"this command cannot write {name}; choose one of {', '.join(usable)}")


def deliver(result: Result, output: Output) -> None:
    check_format(output, [type(result)])
    aside = isinstance(result, Report) and result.aside and output.path in (None, "-")
    with nullcontext(sys.stderr.buffer) if aside else open_destination(output.path) as file:
        sink = Sink(file, output.digits, output.is_gzip, output.bare)
        name = chosen_format(output) or _default_format(result, sink)
        if isinstance(result, Rows) and result.bare and name == "csv" and not chosen_format(output):
            sink.stream(result.bare, lambda block: block.csv(), result.total)
            return
        write = writer(name, type(result))
        assert write, "check_format has passed"
        write(result, sink)
        file.flush()


def _default_format(result: Result, sink: Sink) -> str:
    """Data go into a pipe as CSV. A report, and anything on a terminal, is for reading."""
    is_data = isinstance(result, MatrixReport) or not isinstance(result, Report)
    return "csv" if sink.bare or (is_data and not sink.is_terminal) else "table"
