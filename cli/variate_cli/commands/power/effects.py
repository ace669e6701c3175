"""`variate effect`: an effect size and its interval, for one result or for a table of them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, NamedTuple

from typer import Option

from variate._support.wording import counted, listed
from variate.errors import InputError, located
from variate.inference import effects
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.results import Converted, Report, RowBlock, Rows, Section, Table

Given = Mapping[str, float | None]

# What a table may call a size, with the name that is preferred first.
COLUMN_NAMES = {"n": ["n1", "n"], "total": ["total", "n"]}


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
    common: EffectOptions,
    reading: ReadOptions,
) -> Report | Rows:
    """Cohen's d and Hedges' g, from a t test.

    Without --n2 the test is of one sample or of n pairs, and for pairs d is in standard deviations
    of the differences. The interval is that of d, by default at the level 0.95.

    Example: variate effect d --t 2.6 --n 10 --n2 10
    """
    given = {"t": t, "d": d, "n": n, "n2": n2}
    return _answer("Cohen's d", effects.d, given, common, reading, optional=("t", "d", "n2"))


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
    optional: tuple[str, ...] = (),
) -> Report | Rows:
    required = [name for name in given if name not in optional]
    given = {**given, "level": common.level}
    if common.input_file:
        return _answer_table(function, given, required, common.input_file, reading)
    if missing := [f"`{name}`" for name in required if given[name] is None]:
        raise InputError(f"give {listed(missing)}, or a table with --input")
    found = function(**{name: value for name, value in given.items() if value is not None})
    record = found.record()

    def view() -> Iterator[Section]:
        numbers = [(key, value) for key, value in record.items() if isinstance(value, float)]
        yield Table([], numbers, title + " (approximate interval)" * found.approximate)
        if found.note:
            yield found.note

    return Report(record, view=view)


def _answer_table(
    function: Callable[..., effects.EffectSize],
    given: Given,
    required: list[str],
    source: str,
    reading: ReadOptions,
) -> Rows:
    import numpy as np

    from variate_cli.input.table import open_table
    from variate_cli.output.rows import ExtendedRows

    table = open_table(source, reading)
    fixed = {name: value for name, value in given.items() if value is not None}
    columns = _columns(table, given, required)
    used = list(columns.values())
    results = ["estimate", "lower", "upper", *["g"] * (function is effects.d)]

    def blocks(convert: Callable[[RowBlock], Converted]) -> Iterator[Converted]:
        missing = collapsed = 0
        for frame in table.frames():
            values = dict(zip(columns, frame.block(used, allow_missing=True).T, strict=True))
            with located(lambda row, frame=frame: f"{frame.place(row)}: "):  # type: ignore[misc]
                found = function(**fixed, **values)
            missing += int(np.isnan(found.estimate).sum())
            collapsed += int(found.collapsed.sum())
            yield convert(ExtendedRows(frame, used, [getattr(found, name) for name in results]))
        if missing:
            note(f"note: {counted(missing, 'row')} with a missing value got no result")
        if collapsed:
            note(f"note: in {counted(collapsed, 'row')}: {effects.COLLAPSED}")

    return Rows([*table.columns, *results], blocks)


def _columns(table: Any, given: Given, required: list[str]) -> dict[str, int]:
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
        elif value is None and name in required:
            raise InputError(
                f"{table.name} has no column {name}, only {listed(table.columns)}; "
                f"add one, or give `{name}`"
            )
    if not columns:
        raise InputError(
            f"no column of {table.name} is named like an option, so none would be used"
        )
    return columns
