"""Choose a result's format and write it to its destination."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import PurePath

from variate.errors import InputError
from variate_cli.framework.options import Output
from variate_cli.output.destination import open_destination
from variate_cli.output.formats import FORMATS, writer
from variate_cli.output.results import MatrixReport, Report, Result, Rows
from variate_cli.output.sink import Sink

# Text under one of these names would mislead the program that opens it.
FOREIGN_EXTENSIONS = frozenset(
    {".xlsx", ".xls", ".ods", ".tsv", ".npz", ".rds", ".mat", ".zip"} | {".png", ".svg", ".pdf"}
)


def chosen_format(output: Output) -> str | None:
    """The format that --format or the file's extension asks for."""
    if output.format or not output.path:
        return output.format
    extension = PurePath(output.path.lower().removesuffix(".gz")).suffix
    if extension in FOREIGN_EXTENSIONS:
        raise InputError(
            f"cannot write {output.path}: {extension} is not an output format; "
            "use .csv, .json, .jsonl or .parquet, or name one with --format"
        )
    return next((name for name, endings in FORMATS.items() if extension in endings), None)


def check_format(output: Output, kinds: Iterable[type]) -> None:
    """Refuse, before the work, a format that cannot hold such results."""
    name = chosen_format(output)
    if name == "parquet" and _is_gzip(output):
        raise InputError(f"cannot write {output.path}: no program reads Parquet inside gzip")
    for kind in kinds:
        if name and not writer(name, kind):
            usable = ", ".join(other for other in FORMATS if writer(other, kind))
            raise InputError(f"this command cannot write {name}; choose one of {usable}")


def deliver(result: Result, output: Output) -> None:
    check_format(output, [type(result)])
    aside = isinstance(result, Report) and result.aside and output.path in (None, "-")
    with nullcontext(sys.stderr.buffer) if aside else open_destination(output.path) as file:
        sink = Sink(file, output.digits, _is_gzip(output))
        name = chosen_format(output)
        is_data = isinstance(result, MatrixReport) or not isinstance(result, Report)
        if name is None and (sink.is_terminal or not is_data):
            name = "table"
        if name is None and isinstance(result, Rows) and result.bare:
            sink.stream(result.bare, lambda block: block.csv(), result.total)
            return
        write = writer(name or "csv", type(result))
        assert write, "check_format has passed"
        write(result, sink)
        file.flush()


def _is_gzip(output: Output) -> bool:
    return (output.path or "").lower().endswith(".gz")
