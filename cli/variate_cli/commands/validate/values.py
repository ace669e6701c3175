"""`validate values`."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Annotated, Any, NamedTuple

import numpy as np
from typer import Argument, Option

from variate._support.parallel import ordered_map
from variate._support.wording import counted, listed
from variate.errors import InputError, VariateError
from variate.univariate import LAWS
from variate.univariate.base import Parameter
from variate.validate._verdict import Check
from variate.validate.values import compare_values
from variate_cli.commands.univariate.options import (
    Settings,
    distribution,
    flags,
    read_choices,
    spelled,
)
from variate_cli.commands.univariate.rows import over_rows, row_of
from variate_cli.commands.validate.result_columns import (
    ResultColumn,
    refuse_unknown,
    result_columns,
)
from variate_cli.framework.bundles import FamilyOptions, PerFamily
from variate_cli.framework.options import Threads, count_option
from variate_cli.input.frame import Frame
from variate_cli.input.options import ReadOptions
from variate_cli.input.table import open_table
from variate_cli.output.results import Record, Section, Table, Validation

FAMILIES = ", ".join(LAWS)
JUNIT_ROWS = 1000  # The most rows of one column that JUnit lists, unless --worst asks for more.


class Findings(NamedTuple):
    """About one column. Only the first `skipped` rows and the `worst` ones are kept."""

    rows: int = 0
    beyond: int = 0
    unsupported: int = 0
    worst: Sequence[Record] = ()
    skipped: Sequence[Record] = ()

    def joined(self, later: "Findings", kept: int) -> "Findings":
        return Findings(
            self.rows + later.rows,
            self.beyond + later.beyond,
            self.unsupported + later.unsupported,
            heapq.nlargest(kept, [*self.worst, *later.worst], key=lambda row: row["error"]),
            [*self.skipped, *later.skipped][:kept],
        )


class Judge(NamedTuple):
    law: Any
    rtol: float
    atol: float
    shown: int  # Rows that the report shows.

    def examine(self, frame: Frame, column: ResultColumn) -> Findings:
        arguments = column.binding.arguments(frame, allow_missing=True)
        theirs = frame.numbers(column.position, allow_missing=True)
        compare = partial(compare_values, atol=self.atol, skip_unsupported=True, threads=1)
        ours, errors = over_rows(
            lambda *row: compare(self.law, column.quantity, row[:-1], row[-1]), [*arguments, theirs]
        )
        names = [source.parameter.name for source in column.binding.sources]
        unsupported, beyond = np.flatnonzero(np.isnan(errors)), int((errors > self.rtol).sum())
        checked = len(errors) - len(unsupported)
        order = np.argsort(-errors, kind="stable")[:checked]
        worst = [
            {"line": frame.line(row), "quantity": column.quantity}
            | dict(zip(names, row_of(arguments, row), strict=True))
            | {"theirs": theirs[row], "ours": ours[row], "error": errors[row]}
            for row in order[: max(self.shown, min(beyond, JUNIT_ROWS))].tolist()
        ]
        skipped = [
            {"line": frame.line(row), "quantity": column.quantity}
            | {"reason": self._refusal(column.quantity, row_of(arguments, row))}
            for row in unsupported[:JUNIT_ROWS].tolist()
        ]
        return Findings(checked, beyond, len(unsupported), worst, skipped)

    def check(self, column: ResultColumn, found: Findings) -> Check:
        rows = counted(found.rows, "row")
        detail = f"{found.beyond:,} of {rows} past" if found.beyond else f"{rows} within"
        detail += f" {self.rtol:g}" + (f" and an absolute {self.atol:g}" if self.atol else "")
        if found.rows:
            detail += f"; largest relative error {found.worst[0]['error']:.2g}"
        if found.unsupported:
            detail += f"; {counted(found.unsupported, 'row')} outside our range"
            detail += f", starting at line {found.skipped[0]['line']}"
        return Check(column.name, found.rows > 0 and not found.beyond, detail)

    def sections(self, column: ResultColumn, found: Findings) -> Iterator[Section]:
        if found.beyond:
            names = [name for name in found.worst[0] if name not in ("quantity", "error")]
            rows = [
                [*(_cell(record[name]) for name in names), float(f"{record['error']:.2g}")]
                for record in found.worst[: min(found.beyond, self.shown)]
            ]
            yield Table([*names, "error"], rows, f"The worst {column.name} rows", 12)
        if found.unsupported:
            rows = [[record["line"], record["reason"]] for record in found.skipped[: self.shown]]
            yield Table(["line", "reason"], rows, f"The {column.name} rows that were not checked")

    def _refusal(self, quantity: str, row: Sequence[Any]) -> str:
        try:
            getattr(self.law, quantity)(*row)
        except VariateError as error:
            return error.reason
        raise AssertionError("a row was refused among others, but not by itself")


def _cell(value: Any) -> Any:
    return " ".join(f"{each:g}" for each in value) if isinstance(value, tuple) else value


def _evidence(found: Findings) -> list[str]:
    """A line for each row that failed or was not checked."""
    lines = [
        f"line {row['line']}: {spelled(row, list(row)[2:-3])}: theirs {float(row['theirs'])!r}, "
        f"ours {float(row['ours'])!r}, error {row['error']:.2g}"
        for row in found.worst[: found.beyond]
    ]
    if found.beyond > len(lines):
        lines.append(f"and {found.beyond - len(lines):,} more; raise --worst to list them")
    return lines + [f"line {row['line']}: not checked: {row['reason']}" for row in found.skipped]


def _parameter_options(_: str) -> FamilyOptions:
    """Every law's parameters. They stay text until --distribution says which are vectors."""
    users: dict[str, list[str]] = {}
    for family in LAWS:
        for parameter in distribution(family).frozen.parameters:
            users.setdefault(parameter.name, []).append(family)
    options = {
        name: Option(*flags(name), metavar="X", help=f"In place of a column, for {listed(laws)}.")
        for name, laws in users.items()
    }
    return FamilyOptions({name: Annotated[str | None, o] for name, o in options.items()}, {})


def _settings(family: str, texts: Mapping[str, str | None]) -> Settings:
    if family not in LAWS:
        raise InputError(f"--distribution must be one of {FAMILIES}, not {family}")
    law = distribution(family)
    own = {parameter.name: parameter for parameter in law.frozen.parameters}
    for name, text in texts.items():
        if text is not None and name not in own:
            raise InputError(f"{family} has no parameter {name}, only {listed(list(own))}")
    given = {
        name: None if (text := texts[name]) is None else read_choices(text, each.whole, each.vector)
        for name, each in own.items()
    }
    return Settings.of(law, given)


def values(
    file: Annotated[str, Argument(metavar="FILE", help="A table, or - for standard input.")],
    family_name: Annotated[
        str, Option("--distribution", metavar="NAME", help=f"One of {FAMILIES}.")
    ],
    rtol: Annotated[float, Option(metavar="X", help="The relative error allowed.")] = 1e-9,
    atol: Annotated[float, Option(metavar="X", help="An absolute error allowed on top.")] = 0.0,
    worst: Annotated[int, count_option("--worst", least=1, help="How many rows to list.")] = 5,
    ignore: Annotated[
        str | None, Option(metavar="A,B", help="Columns of numbers that are not to be checked.")
    ] = None,
    *,
    parameters: Annotated[Mapping[str, str | None], PerFamily(_parameter_options)],
    threads: Threads = None,
    reading: ReadOptions,
) -> Validation:
    """Compare another implementation's values with ours.

    The table has a column x (p for quantiles), one for each parameter that is not given as an
    option, and one or more of cdf, sf, pdf, logcdf, logsf, logpdf, ppf and isf. SciPy's and R's
    names serve too. A NaN or an empty result fails. A row outside our range is counted and named.

    Example: variate validate values examples/data/ncf_from_r.csv --distribution ncf --rtol 1e-5
    """
    settings = _settings(family_name, parameters)
    tolerances = Parameter("--rtol", 0).checked(rtol), Parameter("--atol", 0).checked(atol)
    judge = Judge(distribution(family_name), *tolerances, worst)
    table = open_table(file, reading)
    ignored = [table.require(name) for name in ignore.split(",")] if ignore else []
    columns = result_columns(table, family_name, settings, ignored)
    frames = (frame for frame in table.frames() if len(frame))
    if (first := next(frames, None)) is None:
        raise InputError(f"{table.name} has no rows to check")
    refuse_unknown(first, columns, ignored)

    def examine(frame: Frame) -> list[Findings]:
        return [judge.examine(frame, column) for column in columns]

    totals = [Findings()] * len(columns)
    for found in ordered_map(examine, chain([first], frames), threads):
        totals = [a.joined(b, max(worst, JUNIT_ROWS)) for a, b in zip(totals, found, strict=True)]
    fields = {
        "worst": [row for total in totals for row in total.worst[:worst]],
        "unsupported": [row for total in totals for row in total.skipped],
    }
    return Validation(
        table.name,
        list(map(judge.check, columns, totals)),
        fields,
        lambda: chain.from_iterable(map(judge.sections, columns, totals)),
        evidence={c.name: _evidence(total) for c, total in zip(columns, totals, strict=True)},
    )
