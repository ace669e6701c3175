"""Options that mean the same in every command."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar

import typer

from variate.errors import InputError
from variate_cli.output.destination import writable
from variate_cli.output.formats import FORMATS

MAX_THREADS = 1024
READING_HELP = "--help-reading"  # Lists the reading options, which would fill half of each help.

Value = TypeVar("Value")


def whole_number(least: int, most: float = 2**63 - 1) -> Callable[[Any], int]:
    """A parser that also takes 1e6, as people write large counts."""

    def parse(text: Any) -> int:
        digits, _, exponent = str(text).lower().partition("e")
        try:
            number = float(text) if exponent or "." in digits else int(digits)
        except ValueError:
            number = 0.5
        if not (number % 1 == 0 and least <= number):
            raise typer.BadParameter(f"{text!r} is not a whole number from {least} up")
        if number > most:
            raise typer.BadParameter(f"{text} is above the limit, {most}")
        return int(number)

    return parse


def count_option(*names: str, help: str, least: int = 0, most: float = 2**63 - 1) -> Any:
    return typer.Option(*names, parser=whole_number(least, most), metavar="N", help=help)


def parser(read: Callable[[str], Value]) -> Callable[[str], Value]:
    """`read` for typer, which would otherwise drop the reason that an InputError gives."""

    def parse(text: str) -> Value:
        try:
            return read(text)
        except InputError as error:
            raise typer.BadParameter(str(error)) from error

    return parse


def file_option(*names: str, help: str) -> Any:
    """An option that names a file to write, which is checked before the work."""
    return typer.Option(*names, parser=parser(writable), metavar="FILE", help=help)


def _figure_path(path: str) -> str:
    from variate_cli.output.figures import check_figure

    return check_figure(path)


def _format_name(name: str) -> str:
    if name.lower() not in FORMATS:
        raise typer.BadParameter(f"{name!r} is not one of {', '.join(FORMATS)}")
    return name.lower()


Count = Annotated[int, count_option("-n", help="How many draws.")]
Start = Annotated[int, count_option("--start", help="Skip this many draws, in constant time.")]
Seed = Annotated[
    int | None,
    count_option("--seed", most=2**128, help="Fixes the draws. Default: made and reported."),
]
Threads = Annotated[
    int | None,
    count_option("--threads", least=1, most=MAX_THREADS, help="Default: every usable CPU."),
]
Plot = Annotated[
    str | None,
    typer.Option(
        "--plot", parser=parser(_figure_path), metavar="FILE", help="Draw a .png or .svg figure."
    ),
]


class OutputOptions(NamedTuple):
    """The fields of an `Output`. Every command has these options."""

    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            parser=_format_name,
            metavar="FORMAT",
            autocompletion=lambda: list(FORMATS),
            help="table, csv, tsv, json, jsonl, parquet, npy or junit.",
        ),
    ] = None
    path: Annotated[
        str | None,
        file_option(
            "-o", "--output", help="Write here, in the extension's format; .gz compresses."
        ),
    ] = None
    digits: Annotated[
        int | None, count_option("--digits", least=1, most=17, help="Significant digits in tables.")
    ] = None
    bare: Annotated[bool, typer.Option("--bare", help="Write CSV or TSV with no header line.")] = (
        False
    )
