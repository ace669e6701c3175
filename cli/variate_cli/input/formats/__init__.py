"""One module for each format. Its `read` turns a source into one or more frames.

A format is known by its content, never by a file's name.
"""

import re
from collections.abc import Iterator
from importlib import import_module
from io import BytesIO

from variate.errors import InputError
from variate_cli.input.formats.literal import is_bracketed, is_literal, is_numbers
from variate_cli.input.frame import Frame, peeked
from variate_cli.input.numerals import quoted
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.sections import chosen_table
from variate_cli.input.source import Heading, Source, open_source, reading

# A pattern for the first bytes of each binary format.
SIGNATURES = {
    rb"\x93NUMPY": "npy",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook",
    rb"PAR1\x15": "parquet",
    # SPSS; Stata from version 13; and older Stata, with its release and its byte order.
    rb"\$FL[23]@|<stata_dta>|[\x68-\x73][\x01\x02]\x01": "stat_packages",
}
UNREADABLE = {
    (b"X\n\0\0", b"RDX3\n", b"RDX2\n"): "is R's own format; save it with write.csv",
    (b"MATLAB 5.0 MAT",): "is a MAT-file; save it with writematrix",
    (b"%PDF-",): "is a PDF file; save the numbers as CSV",
}


def read_frames(source: Source, form: str | None = None) -> Iterator[Frame]:
    with reading(source.name):
        module = import_module(f"{__name__}.{form or _format_of(source)}")
        first, frames = peeked(module.read(source))
        chosen = first.heading.options.table and not first.heading.keyed
        yield from chosen_table(first.heading, frames) if chosen else frames


def read_argument(argument: str, options: ReadOptions, purpose: Purpose) -> Iterator[Frame]:
    """The frames of an argument, which is a path, `-`, or a literal."""
    if not is_literal(argument):
        return read_frames(open_source(argument, options, purpose))
    # The options describe the command's files, so they do not apply to a literal.
    heading = Heading(quoted(argument), ReadOptions(), purpose)
    return read_frames(Source(heading, BytesIO(argument.encode(errors="replace"))), "json_stream")


def _format_of(source: Source) -> str:
    for signatures, problem in UNREADABLE.items():
        if source.head.startswith(signatures):
            raise InputError(f"{source.name} {problem}")
    for signature, form in SIGNATURES.items():
        if re.match(signature, source.head):
            return form
    purpose, options = source.heading.purpose, source.heading.options
    opening = source.peek(r"^[^\[{]|[\]}]")
    if opening.startswith("%%MatrixMarket"):
        return "matrix_market"
    if is_bracketed(opening) and not (purpose.table and options.delimiter):
        return "json_stream"
    # A single line such as 2,0.5;0.5,1 is a typed matrix, since one row of cells is not square.
    typed = ";" in opening and "\n" not in opening.rstrip() and not options.decimal
    if purpose.square and typed and is_numbers(opening):
        return "delimited" if "\n" in source.peek(r"\n\s*\S").rstrip() else "document"
    return "delimited"
