"""The options by which a command is told what a table means, and the opening of that table.

The library decides the meaning. These only hand it the file and the user's choices.
"""

import csv
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, cast

from typer import Option

from variate.errors import InputError
from variate_cli.framework.options import count_option
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note

if TYPE_CHECKING:
    from variate.tables import Choices
    from variate_cli.input.frame import Frame

Columns = Annotated[
    str | None,
    Option(metavar="A,B", help="The columns to use, or patterns: 'Q*'. Default: all measurements."),
]
Exclude = Annotated[str | None, Option(metavar="A,B", help="Columns to leave out, or patterns.")]
Numeric = Annotated[
    str | None, Option(metavar="A,B", help="These are measurements, although they look like codes.")
]
Factors = Annotated[
    str | None, Option(metavar="A,B", help="These hold categories, even if those are numbers.")
]
TrustRows = Annotated[
    bool,
    Option("--trust-rows", help="Each row is an independent observation, whatever it looks like."),
]
Total = Annotated[
    int | None,
    count_option("--total", least=2, help="DATA is a covariance or correlation matrix of N rows."),
]


class DataOptions(NamedTuple):
    """For a command that takes a table's measurements."""

    reading: ReadOptions
    columns: Columns = None
    exclude: Exclude = None
    numeric: Numeric = None
    factors: Factors = None
    prices: Annotated[
        bool | None,
        Option(
            "--prices/--no-prices",
            " /--returns",
            help="Whether the columns are prices, whose log returns are to be used.",
        ),
    ] = None
    trust_prices: Annotated[
        bool, Option("--trust-prices", help="A jump or a frozen price is real.")
    ] = False
    trust_rows: TrustRows = False

    @property
    def choices(self) -> "Choices":
        return _choices(self)

    def opened(self, source: str, total: int | None = None) -> AbstractContextManager[Any]:
        return opened(source, self.reading, total)


class ModelOptions(NamedTuple):
    """For a command whose responses and terms are all named."""

    reading: ReadOptions
    factors: Factors = None
    numeric: Numeric = None
    trust_rows: TrustRows = False

    @property
    def choices(self) -> "Choices":
        return _choices(self)

    def opened(self, source: str) -> AbstractContextManager[Any]:
        return opened(source, self.reading)


class PointOptions(NamedTuple):
    """For a command that answers each row by itself, so that the rows need be no sample."""

    columns: Columns = None
    exclude: Exclude = None
    numeric: Numeric = None

    def read(
        self, source: "str | Iterator[Frame]", reading: ReadOptions, width: int, any_value: bool
    ) -> "PointBlocks":
        """For a law of `width` variables. With `any_value`, the caller judges gaps and infinity."""
        from variate.tables import observation_blocks

        choices = DataOptions(reading, **self._asdict(), prices=False, trust_rows=True).choices
        with opened(source, reading) as table:
            found = observation_blocks(table, as_drawn=any_value, width=width, **choices)

        def blocks() -> Iterator[Any]:
            with table.blamed():
                yield from found.blocks

        return PointBlocks(table.name, found.labels, blocks())


class PointBlocks(NamedTuple):
    """A file's name, the columns that are used, and their rows in blocks."""

    name: str
    labels: tuple[str, ...]
    blocks: Iterator[Any]


class ChainOptions(NamedTuple):
    """For a command that takes the draws of Markov chains."""

    chain_column: Annotated[
        str | None, Option(metavar="NAME", help="The column that tells the chains apart.")
    ] = None
    weight_column: Annotated[
        str | None, Option(metavar="NAME", help="The column that says how often a row was drawn.")
    ] = None
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The variables to check, or patterns: 'beta*'.")
    ] = None
    exclude: Exclude = None
    numeric: Numeric = None

    @property
    def choices(self) -> dict[str, Any]:
        return self._asdict()


@contextmanager
def opened(
    source: "str | Iterator[Frame]", reading: ReadOptions, total: int | None = None
) -> Iterator[Any]:
    """The file as the library's `data`: a table, or with a `total` a matrix.

    Notes on it are printed, and a fault in it is reported under its name and line.
    """
    if total is None or not isinstance(source, str):
        from variate_cli.input.shapes.dataset import FileTable

        table = FileTable.open(source, reading, lambda remark: note(f"note: {remark}"))
        with table.blamed():
            yield table
        return
    from variate._support.labels import Labelled
    from variate.tables import DataError
    from variate_cli.input.shapes.matrix import read_matrix

    class NamedMatrix(Labelled):
        name: str

    file = read_matrix(source, reading)
    matrix = NamedMatrix(file.as_scale(allow_singular=True).matrix, file.labels, file.labels)
    matrix.name = file.name
    try:
        yield matrix
    except DataError as fault:
        raise InputError(f"{file.name}: {fault.reason}") from None


def new_rows(
    source: str, reading: ReadOptions, predictors: Mapping[str, Any], by: str | None = None
) -> tuple[str, dict[str, Any] | None, Any]:
    """The name, predictors and groups of rows to predict. A row's group may be None.

    Each predictor is read as it is in `predictors`: as numbers, or as text whatever it looks like.
    """
    from variate.tables import rows_like

    with opened(source, reading) as table:
        variables, groups = rows_like(table, predictors, by, reading.na)
    return table.name, variables or None, groups


def column_names(option: str, text: str | None) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    if text is None:
        return []
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    names = [name.strip() for row in rows for name in row]
    if not (names and all(names)):
        raise InputError(f"{option} needs column names between commas, not {text!r}")
    return names


def _choices(options: DataOptions | ModelOptions) -> "Choices":
    """The library's keywords. Those that the user left alone are left out."""
    given = options._asdict()
    reading = given.pop("reading")
    for name in ("columns", "exclude", "numeric", "factors"):
        column_names(f"--{name}", given.get(name))  # Refuses an empty name.
    given |= {"na": reading.na, "date_format": reading.date_format}
    defaults = options._field_defaults
    return cast(
        "Choices", {key: value for key, value in given.items() if value != defaults.get(key)}
    )
