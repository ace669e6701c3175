"""The options that several `power` commands have, and the reading of their vectors and matrices."""

from collections.abc import Callable, Sized
from typing import Annotated, Any, NamedTuple

from typer import Option

from variate.errors import InputError
from variate.power import Alternative
from variate_cli.framework.options import Plot, Seed, Threads, count_option, parser
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import Sweep, read_sweep


class PlainList(Sweep):
    """Values that were written with commas alone, and so may have been meant one to a group."""


def _read_grid(text: str) -> Sweep:
    return read_sweep(text) if ":" in text else PlainList(read_sweep(text))


def _read_ratios(text: str) -> Sweep:
    """Trials write an allocation as 1:2, which as a range would be the two ratios 1 and 2."""
    for part in text.split(","):
        if part.count(":") == 1:
            (first,), (second,) = map(read_sweep, part.split(":"))
            if (first, second) != (1, 1):  # Both readings of 1:1 are the ratio 1.
                ratio = f"{second / first:g}" if first else "their quotient"
                raise InputError(
                    f"{part} could be an allocation or a range; for groups in that proportion "
                    f"write {ratio}, and for a range give its step, as in 1:3:0.5"
                )
    return _read_grid(text)


def read_bounds(text: str) -> Sweep:
    """L:U means L,U. As a range it would step by 1, and so would end short of U."""
    return read_sweep(text.replace(":", ","))


def grid_option(*names: str, help: str, read: Callable[[str], Sweep] = _read_grid) -> Any:
    return Option(*names, parser=parser(read), metavar="X", help=help)


class Goal(NamedTuple):
    power: Annotated[
        Sweep | None,
        grid_option(
            "--power",
            help="Give two of size, effect and power to find the third, or all three to find "
            "alpha. Any X may be a list (0.8,0.9) or a range (10:100:10).",
        ),
    ] = None
    alpha: Annotated[
        Sweep | None, grid_option("--alpha", help="The significance level. Default: 0.05.")
    ] = None
    dropout: Annotated[
        Sweep | None,
        grid_option("--dropout", help="The share expected to leave. Adds how many to enrol."),
    ] = None
    explain: Annotated[
        bool, Option("--explain", help="Add a paragraph fit for a methods section.")
    ] = False
    plot: Plot = None
    simulate: Annotated[
        int | None,
        count_option("--simulate", least=1, help="Also run the real test on N simulated studies."),
    ] = None
    seed: Seed = None
    threads: Threads = None


PerGroup = Annotated[
    Sweep | None, grid_option("-n", "--n", help="The size of each group, or of the first.")
]
Total = Annotated[Sweep | None, grid_option("--total", help="The total size, N.")]
SecondSize = Annotated[Sweep | None, grid_option("--n2", help="The second group's size.")]
SizeRatio = Annotated[
    Sweep | None,
    grid_option(
        "--ratio", help="The second group's size over the first's: 2 for 1:2.", read=_read_ratios
    ),
]
Groups = Annotated[Sweep | None, grid_option("--groups", help="How many groups.")]
CohensF = Annotated[Sweep | None, grid_option("--f", help="The effect size, Cohen's f.")]
Tail = Annotated[Alternative, Option(help="Where the test rejects.")]

EQUAL_GROUPS = "this design has equal groups"


def one_of(**effects: object) -> None:
    """Refuse an effect that is stated in two ways."""
    given = [f"`{name}`" for name, value in effects.items() if value is not None]
    if len(given) > 1:
        raise InputError(f"{given[0]} and {given[1]} each state the effect; give only one of them")


def refuse_one_per_mean(means: Any, **lists: tuple[Sweep | None, str]) -> None:
    """Refuse a list that would make a grid, but may mean a value for each row or column of means.

    Each option comes with its remedy.
    """
    table = [] if means is None else getattr(means, "values", means)
    lengths = [len(table), *(len(row) for row in table[:1] if isinstance(row, Sized))]
    for name, (values, remedy) in lists.items():
        # Sizes could only belong to the rows, which are the groups.
        suspect = lengths[:1] if name == "n" else lengths
        if isinstance(values, PlainList) and len(values) > 1 and len(values) in suspect:
            first, *others = (f"{value:g}" for value in values)
            raise InputError(
                f"`{name}` has {len(values)} values, as if one for each of the means, but all the "
                f"means share it; {remedy}. For a grid, write a range or include one: "
                f"{','.join([f'{first}:{first}', *others])}"
            )


def vector(source: str | None, reading: ReadOptions) -> Any:
    if source is None:
        return None
    if (rows := _plain_rows(source, reading)) and len(rows) == 1:
        return rows[0]
    from variate_cli.input.shapes.matrix import read_vector

    return read_vector(source, reading)


def mean_table(source: str | None, reading: ReadOptions) -> Any:
    if source is None:
        return None
    if rows := _plain_rows(source, reading):
        return rows
    from variate_cli.input.shapes.matrix import read_rectangle

    return read_rectangle(source, reading)


def covariance(source: str | None, reading: ReadOptions) -> Any:
    if source is None:
        return None
    rows = _plain_rows(source, reading)
    if rows and rows == [list(column) for column in zip(*rows, strict=True)]:
        return rows
    from variate_cli.input.shapes.matrix import read_matrix

    return read_matrix(source, reading).as_scale()


def _plain_rows(source: str, reading: ReadOptions) -> list[list[float]] | None:
    """A literal such as '1,2;3,4'. The full reader needs NumPy, which would double the time."""
    if reading != ReadOptions() or source.strip("0123456789+-.eE,; "):
        return None
    try:
        rows = [[float(cell) for cell in row.split(",")] for row in source.split(";")]
    except ValueError:
        return None
    return rows if all(len(row) == len(rows[0]) for row in rows) else None
