"""`validate values`."""

import heapq
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
from typer import Argument, Option

from variate import NONCENTRAL
from variate.errors import InputError, located
from variate.validate.values import QUANTITIES, compare_values, judge_errors
from variate_cli.commands.univariate.options import distribution
from variate_cli.commands.univariate.rows import Binding, bind
from variate_cli.framework.options import Threads, count_option
from variate_cli.input.frame import Frame
from variate_cli.input.options import ReadOptions
from variate_cli.input.pipeline import map_ahead
from variate_cli.input.table import open_table
from variate_cli.output.results import Section, Table, Validation

FAMILIES = ", ".join(NONCENTRAL)


class Column(NamedTuple):
    quantity: str
    position: int
    names: tuple[str, ...]  # Of the arguments.
    binding: Binding


class Findings(NamedTuple):
    rows: int = 0
    beyond: int = 0
    worst: tuple[dict[str, Any], ...] = ()


def values(
    file: Annotated[str, Argument(metavar="FILE", help="A table, or - for standard input.")],
    family_name: Annotated[
        str, Option("--distribution", metavar="NAME", help=f"One of {FAMILIES}.")
    ],
    rtol: Annotated[float, Option(metavar="X", help="The relative error allowed.")] = 1e-9,
    worst: Annotated[int, count_option("--worst", least=1, help="How many rows to list.")] = 5,
    threads: Threads = None,
    *,
    reading: ReadOptions,
) -> Validation:
    """Compare another implementation's values with ours.

    The table has a column x (p for quantiles), one for each parameter, and one or more of cdf,
    sf, pdf, logcdf, logsf, logpdf, ppf and isf. A NaN or an empty cell among those fails.

    Example: variate validate values examples/data/ncf_from_r.csv --distribution ncf --rtol 1e-5
    """
    if family_name not in NONCENTRAL:
        raise InputError(f"--distribution must be one of {FAMILIES}, not {family_name}")
    if not 0 <= rtol < np.inf:
        raise InputError(f"--rtol must be a finite number from 0 up, not {rtol}")
    law, table = distribution(family_name), open_table(file, reading)
    parameters = [parameter.name for parameter in law.LAW.parameters]
    columns = []
    for quantity in QUANTITIES:
        if (index := table.find(quantity)) is not None:
            names = ("p" if quantity in ("ppf", "isf") else "x", *parameters)
            columns.append(Column(quantity, index, names, bind(table, names, {}, {})))
    if not columns:
        raise InputError(f"{table.name} has no results; name a column {', '.join(QUANTITIES)}")

    def examine(batch: Frame, column: Column) -> Findings:
        arguments = column.binding.arguments(batch)
        theirs = batch.numbers(column.position, allow_missing=True)
        with located(lambda row: f"{batch.place(row)}: "):
            ours, errors = compare_values(law, column.quantity, arguments, theirs, threads=1)
        records = (
            {"line": batch.line(row), "quantity": column.quantity}
            | {name: values[row] for name, values in zip(column.names, arguments, strict=True)}
            | {"theirs": theirs[row], "ours": ours[row], "error": errors[row]}
            for row in np.argsort(-errors, kind="stable")[:worst].tolist()
        )
        return Findings(len(errors), int((errors > rtol).sum()), tuple(records))

    largest = partial(heapq.nlargest, worst, key=lambda record: record["error"])
    totals = [Findings()] * len(columns)
    for found in map_ahead(lambda b: [examine(b, c) for c in columns], table.frames(), threads):
        totals = [
            Findings(a.rows + b.rows, a.beyond + b.beyond, tuple(largest(a.worst + b.worst)))
            for a, b in zip(totals, found, strict=True)
        ]
    if not totals[0].rows:
        raise InputError(f"{table.name} has no rows to check")
    checks = [
        judge_errors(column.quantity, total.rows, total.beyond, total.worst[0]["error"], rtol)
        for column, total in zip(columns, totals, strict=True)
    ]

    def worst_rows() -> Iterator[Section]:
        for column, total in zip(columns, totals, strict=True):
            if total.beyond:
                names = ["line", *column.names, "theirs", "ours"]
                rows = [
                    [*(record[name] for name in names), float(f"{record['error']:.2g}")]
                    for record in total.worst[: total.beyond]
                ]
                yield Table([*names, "error"], rows, f"The worst {column.quantity} rows", 12)

    listing = [record for total in totals for record in total.worst]
    return Validation(table.name, checks, {"worst": listing}, worst_rows)
