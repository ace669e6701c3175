"""What the user and the command say about a file, to settle how it is read."""

from typing import Annotated, NamedTuple

from typer import Option


class ReadOptions(NamedTuple):
    """None leaves the choice to the file."""

    delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="The input's separator: , ; | tab or space.")
    ] = None
    decimal: Annotated[
        str | None, Option(metavar="CHAR", help="The input's decimal mark: . or ,")
    ] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether its first row holds names.")
    ] = None
    header_row: Annotated[
        int | None, Option(metavar="N", min=1, help="Which line holds the names, from 1.")
    ] = None
    row_labels: Annotated[
        bool | None,
        Option("--row-labels/--no-row-labels", help="Whether its first column holds names."),
    ] = None
    no_diagonal: Annotated[
        bool, Option("--no-diagonal", help="A triangle of correlations leaves out its ones.")
    ] = False
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Its encoding, such as cp1252. Default: UTF-8.")
    ] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None
    table: Annotated[
        int | None, Option(metavar="N", min=1, help="Which of several tables in one file.")
    ] = None
    na: Annotated[
        str | None,
        Option(metavar="CODES", help="More codes for a missing value: -99, or age=-99."),
    ] = None
    date_format: Annotated[
        str | None, Option(metavar="F", help="How dates are written, such as %d/%m/%Y, or none.")
    ] = None


class Purpose(NamedTuple):
    """What the command expects the file to hold."""

    table: bool = False  # Named columns, and not one block of numbers.
    square: bool = False
    streamed: bool = False  # Each row is answered as it arrives, without waiting for later ones.
    complex: bool = False  # The entries of a matrix may be complex.
    non_finite: bool = False  # Draws may hold NaN and infinities, for the command to judge.
    factors: bool = False  # Draws are Cholesky factors, so a lone triangle is not mirrored.
    variable: str | None = None  # Which matrix to take from a table of draws.
