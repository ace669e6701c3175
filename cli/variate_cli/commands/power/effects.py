"""`variate effect`: an effect size and its interval, for one result or for a table of them."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from typer import Option

from variate._support.wording import counted, listed
from variate.errors import InputError, located
from variate.inference import effects
from variate_cli.commands.misspelt import refuse_misspelt
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.results import Converted, Report, RowBlock, Rows, Section, Table

Given = Mapping[str, float | None]

# What a table may call a size, with the name that is preferred first.
COLUMN_NAMES = {"n": ["n1", "n"], "total": ["total", "n"]}
OPTIONAL = ("t", "d", "n2", "level")
ASSUMED_DESIGN = "one sample or pairs"


def _number(*names: str, help: str) -> Any:
    return Option(*names, metavar="X", help=help)


class EffectOptions(NamedTuple):
    level: Annotated[float | None, _number("--level", help="The confidence level.")] = None
    input_file: Annotated[
        str | None,
        Option(
            "--input",
            metavar="FILE",
            help="A table of results, with columns named like the options.",
        ),
    ] = None


Total = Annotated[float | None, _number("--total", help="The total size, N.")]


def d(
    *,
    t: Annotated[float | None, _number("--t", help="The t statistic.")] = None,
    d: Annotated[float | None, _number("--d", help="Cohen's d, in place of --t.")] = None,
    n: Annotated[float | None, _number("-n", "--n", help="The (first) group's size.")] = None,
    n2: Annotated[float | None, _number("--n2", help="The second group's size, if any.")] = None,
    kind: Annotated[
        Literal["one", "paired", "two"] | None,
        Option(help="One sample, pairs, or two groups. Default: two if there is an n2."),
    ] = None,
    common: EffectOptions,
    reading: ReadOptions,
) -> Report | Rows:
    """Cohen's d and Hedges' g, from a t test.

    Without --n2 the test is of one sample or of n pairs, and for pairs d is in standard deviations
    of the differences. The interval is that of d, by default at the level 0.95.

    Example: variate effect d --t 2.6 --n 10 --n2 10
    """
    given = {"t": t, "d": d, "n": n, "n2": n2}
    function = partial(effects.d, kind=kind)
    if common.input_file:
        return _answer_table(function, given, common, reading, knows_design=bool(kind))
    return _answer("Cohen's d", function, given, common, reading)


def eta2(
    *,
    f: Annotated[float | None, _number("--F", help="The F statistic.")] = None,
    df1: Annotated[float | None, _number("--df1", help="The term's degrees of freedom.")] = None,
    df2: Annotated[float | None, _number("--df2", help="The error's degrees of freedom.")] = None,
    common: EffectOptions,
    reading: ReadOptions,
) -> Report | Rows:
    """(Partial) eta^2, from an F test.

    The limits are ncp / (ncp + df1 + df2 + 1), which is exact for one factor. The default level is
    0.95; the level 0.9 matches an F test at 0.05.

    Example: variate effect eta2 --F 5 --df1 3 --df2 76
    """
    return _answer("Eta squared", effects.eta2, {"F": f, "df1": df1, "df2": df2}, common, reading)


def r(
    *,
    r: Annotated[float | None, _number("--r", help="The sample's correlation.")] = None,
    total: Total = None,
    common: EffectOptions,
    reading: ReadOptions,
) -> Report | Rows:
    """A correlation of N normal pairs.

    The interval comes from the exact law, and not from Fisher's z. The default level is 0.95.

    Example: variate effect r --r 0.45 --total 30
    """
    return _answer("Correlation", effects.r, {"r": r, "total": total}, common, reading)


def r2(
    *,
    r2: Annotated[float | None, _number("--r2", help="The sample's R^2, not adjusted.")] = None,
    predictors: Annotated[
        float | None, _number("--predictors", help="How many, apart from the intercept.")
    ] = None,
    total: Total = None,
    common: EffectOptions,
    reading: ReadOptions,
) -> Report | Rows:
    """A regression's R^2, with random normal predictors.

    The default level is 0.95. If the study fixed the predictors, give its F to `effect eta2`.

    Example: variate effect r2 --r2 0.25 --predictors 5 --total 100
    """
    given = {"r2": r2, "predictors": predictors, "total": total}
    return _answer("R squared", effects.r2, given, common, reading)


def rmsea(
    *,
    chisq: Annotated[float | None, _number("--chisq", help="The model's chi-square.")] = None,
    df: Annotated[float | None, _number("--df", help="Its degrees of freedom.")] = None,
    total: Total = None,
    common: EffectOptions,
    reading: ReadOptions,
) -> Report | Rows:
    """The root mean square error of approximation of a structural model.

    The default level is 0.9. The interval is approximate, since the statistic follows the
    chi-square law only in large samples.

    Example: variate effect rmsea --chisq 214 --df 35 --total 400
    """
    given = {"chisq": chisq, "df": df, "total": total}
    return _answer("RMSEA", effects.rmsea, given, common, reading)


def _answer(
    title: str,
    function: Callable[..., effects.EffectSize],
    given: Given,
    common: EffectOptions,
    reading: ReadOptions,
) -> Report | Rows:
    if common.input_file:
        return _answer_table(function, given, common, reading)
    if missing := [f"`{name}`" for name in given if given[name] is None and name not in OPTIONAL]:
        raise InputError(f"give {listed(missing)}, or a table with --input")
    found = function(**_without_none({**given, "level": common.level}))
    record = found.record()
    if found.design:
        title += f", for {found.design}"
    if found.approximate:
        title += " (approximate interval)"

    def view() -> Iterator[Section]:
        yield Table([], [item for item in record.items() if isinstance(item[1], float)], title)
        if found.design == ASSUMED_DESIGN:
            yield "For two groups, give the second group's size as --n2."
        if found.note:
            yield found.note

    return Report(record, view=view)


def _without_none(given: Given) -> Given:
    return {name: value for name, value in given.items() if value is not None}


def _answer_table(
    function: Callable[..., effects.EffectSize],
    given: Given,
    common: EffectOptions,
    reading: ReadOptions,
    knows_design: bool = True,
) -> Rows:
    import numpy as np

    from variate_cli.input.table import open_table
    from variate_cli.output.rows import ExtendedRows

    table = open_table(str(common.input_file), reading)
    given = {**given, "level": common.level}
    fixed, columns = _without_none(given), _columns(table, given)
    used = list(columns.values())
    absent = [name for name in given if name not in fixed and name not in columns]
    refuse_misspelt(table, [name for name in absent if name != "n2"], used)
    if "n2" in absent and not knows_design:
        _assume_one_sample(table, used)
    results = (
        ["estimate", "lower", "upper", "g"] if "d" in given else ["estimate", "lower", "upper"]
    )

    def blocks(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        missing = collapsed = 0
        for frame in table.frames():
            values = dict(zip(columns, frame.block(used, allow_missing=True).T, strict=True))
            with located(partial(_place, frame)):
                found = function(**fixed, **values)
            missing += int(np.isnan(found.estimate).sum())
            collapsed += int(found.collapsed.sum())
            yield convert(ExtendedRows(frame, used, [getattr(found, name) for name in results]))
        if missing:
            note(f"note: {counted(missing, 'row')} with a missing value got no result")
        if collapsed:
            note(f"note: in {counted(collapsed, 'row')}: {effects.COLLAPSED}")

    return Rows([*table.columns, *results], blocks)


def _place(frame: Any, row: int) -> str:
    return f"{frame.place(row)}: "


def _assume_one_sample(table: Any, used: list[int]) -> None:
    """Say so, unless the table's columns suggest that it has two groups."""
    remedy = "give --kind one or --kind paired"
    refuse_misspelt(table, ["n2"], used, remedy)
    if table.find("n1") is not None:
        raise InputError(
            f"{table.name} has a column n1, but no n2; name the second group's size n2, or {remedy}"
        )
    note(f"note: {table.name} has no column n2, so each test is taken to be of {ASSUMED_DESIGN}")


def _columns(table: Any, given: Given) -> dict[str, int]:
    """The column of each argument that has one."""
    columns = {}
    for name, value in given.items():
        if name == "level" and value is not None:
            continue  # A column of that name is then something else, such as a level of schooling.
        found = map(table.find, COLUMN_NAMES.get(name, [name]))
        column = next((column for column in found if column is not None), None)
        if column is not None and value is not None:
            raise InputError(f"`{name}` is also a column of {table.name}; leave one of them out")
        if column is not None:
            columns[name] = column
        elif value is None and name not in OPTIONAL:
            raise InputError(
                f"{table.name} has no column {name}, only {listed(table.columns)}; "
                f"add one, or give `{name}`"
            )
    if not columns:
        raise InputError(
            f"no column of {table.name} is named like an option, so none would be used"
        )
    return columns
