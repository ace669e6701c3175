"""`validate values`."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Annotated, Any

from typer import Argument, Option

from variate._support.parallel import ordered_map
from variate._support.progress import tracked
from variate._support.wording import listed
from variate.errors import InputError
from variate.validate.values import Findings, ValuesJudge
from variate_cli.commands.univariate.options import Settings, distribution, spelled
from variate_cli.commands.validate.laws import ScalarLawName, ScalarParameters, scalar_parameters
from variate_cli.commands.validate.result_columns import (
    ResultColumn,
    refuse_unknown,
    result_columns,
)
from variate_cli.framework.options import Threads, count_option
from variate_cli.input.frame import Frame
from variate_cli.input.options import ReadOptions
from variate_cli.input.table import open_table
from variate_cli.output.flags import with_flags
from variate_cli.output.results import Section, Table, Validation

NOT_ARGUMENTS = ("line", "quantity", "theirs", "ours", "error")  # Among the fields of a worst row.


def values(
    file: Annotated[
        str, Argument(metavar="[FILE]", show_default=False, help="Default: standard input.")
    ] = "-",
    *,
    law: ScalarLawName,
    rtol: Annotated[float, Option(metavar="X", help="The relative error allowed.")] = 1e-9,
    atol: Annotated[float, Option(metavar="X", help="An absolute error allowed on top.")] = 0.0,
    worst: Annotated[int, count_option("--worst", least=1, help="How many rows to list.")] = 5,
    ignore: Annotated[
        str | None, Option(metavar="A,B", help="Columns of numbers that are not to be checked.")
    ] = None,
    parameters: ScalarParameters,
    threads: Threads = None,
    reading: ReadOptions,
) -> Validation:
    """Compare another implementation's values with ours.

    The table has a column x (p for quantiles), one for each parameter that is not given as an
    option, and one or more of cdf, sf, pdf, logcdf, logsf, logpdf, ppf and isf. SciPy's and R's
    names serve too. A NaN fails, and so does a number for parameters that define no law. At most
    a tenth of the rows may lie outside our range. The report names the likely cause of a failure.

    Example: variate validate values examples/data/ncf_from_r.csv --law ncf --rtol 1e-5
    """
    given = scalar_parameters(law, parameters)
    settings = Settings.of(distribution(law), given)
    judge = ValuesJudge(distribution(law), rtol, atol, worst)
    table = open_table(file, reading)
    ignored = [table.require(name) for name in ignore.split(",")] if ignore else []
    columns = result_columns(table, law, settings, ignored)
    frames = (frame for frame in table.frames() if len(frame))
    if (first := next(frames, None)) is None:
        raise InputError(f"{table.name} has no rows to check")
    refuse_unknown(first, columns, ignored)

    def examine(frame: Frame) -> list[Findings]:
        return [_examine(judge, frame, column) for column in columns]

    totals = [Findings()] * len(columns)
    with tracked("rows", None) as advance:
        for parts in ordered_map(examine, chain([first], frames), threads):
            totals = list(map(judge.joined, totals, parts))
            advance(parts[0].rows)
    return _report(table.name, judge, list(zip(columns, totals, strict=True)))


def _examine(judge: ValuesJudge, frame: Frame, column: ResultColumn) -> Findings:
    arguments = column.binding.arguments(frame, allow_missing=True)
    theirs = frame.numbers(column.position, allow_missing=True)
    return judge.examine(column.quantity, arguments, theirs, lambda row: {"line": frame.line(row)})


def _report(
    subject: str, judge: ValuesJudge, results: list[tuple[ResultColumn, Findings]]
) -> Validation:
    causes = {column.name: judge.cause(column.quantity, found) for column, found in results}
    cause = _joined_causes(causes)
    fields = {
        "cause": cause,
        "worst": [row for _, found in results for row in found.worst[: judge.shown]],
        "impossible": [row for _, found in results for row in found.impossible_rows],
        "unsupported": [row for _, found in results for row in found.unchecked_rows],
    }

    def sections() -> Iterator[Section]:
        for column, found in results:
            yield from _tables(column.name, found, judge.shown)
        if cause:
            yield f"Likely cause: {cause}."

    return Validation(
        subject,
        [judge.check(column.name, found) for column, found in results],
        fields,
        sections,
        evidence={column.name: _evidence(found, causes[column.name]) for column, found in results},
    )


def _joined_causes(causes: Mapping[str, str | None]) -> str | None:
    """Each cause once, after the columns that it explains if the columns' causes differ."""
    columns: dict[str, list[str]] = {}
    for name, cause in causes.items():
        if cause:
            columns.setdefault(with_flags(cause), []).append(name)
    if len(columns) <= 1:
        return next(iter(columns), None)
    return "; ".join(f"for {listed(names)}, {cause}" for cause, names in columns.items())


def _tables(name: str, found: Findings, shown: int) -> Iterator[Section]:
    if found.beyond:
        fields = [field for field in found.worst[0] if field not in ("quantity", "error")]
        rows = [
            [*(_cell(record[field]) for field in fields), float(f"{record['error']:.2g}")]
            for record in found.worst[: min(found.beyond, shown)]
        ]
        yield Table([*fields, "error"], rows, f"The worst {name} rows", 12)
    for records, title in (
        (found.impossible_rows, f"The {name} rows that are impossible"),
        (found.unchecked_rows, f"The {name} rows that were not checked"),
    ):
        if records:
            rows = [[record["line"], with_flags(record["reason"])] for record in records[:shown]]
            yield Table(["line", "reason"], rows, title)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):  # A table would show it as a check's outcome.
        return "yes" if value else "no"
    return " ".join(f"{each:g}" for each in value) if isinstance(value, tuple) else value


def _evidence(found: Findings, cause: str | None) -> list[str]:
    """A line for each row that failed or was not checked."""
    lines = [
        f"line {row['line']}: {spelled(row, [name for name in row if name not in NOT_ARGUMENTS])}: "
        f"theirs {float(row['theirs'])!r}, ours {float(row['ours'])!r}, error {row['error']:.2g}"
        for row in found.worst[: found.beyond]
    ]
    if found.beyond > len(lines):
        lines.append(f"and {found.beyond - len(lines):,} more; raise --worst to list them")
    lines += [f"line {row['line']}: {row['reason']}" for row in found.impossible_rows]
    lines += [f"line {row['line']}: not checked: {row['reason']}" for row in found.unchecked_rows]
    if cause:
        lines.append(f"Likely cause: {with_flags(cause)}.")
    return lines
