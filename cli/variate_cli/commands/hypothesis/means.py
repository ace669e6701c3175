"""`variate test mean` and `manova`."""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option

from variate import inference
from variate.inference import ManovaTest
from variate_cli.commands.data_sets import blamed_on, column_names, load
from variate_cli.commands.hypothesis.options import By, Data, FailBelow, Variables
from variate_cli.commands.hypothesis.reports import (
    data_used,
    gated_report,
    hypothesis_line,
    shown_p,
)
from variate_cli.input.options import ReadOptions
from variate_cli.output.results import Report, Section, Table


def mean(
    *,
    data: Data = "-",
    variables: Variables,
    mu: Annotated[
        str | None, Option(metavar="V", help="The mean under the hypothesis. Default: zero.")
    ] = None,
    by: By = None,
    fail_below: FailBelow = None,
) -> Report:
    """Is the mean a given one, or the same in every group?

    With --mu this is Hotelling's T² test. With --by it is a one-way MANOVA.

    Example: variate test mean examples/data/iris.csv --by Species
    """
    table, centre = variables.load(data, by), None
    if mu is not None:
        from variate_cli.input.shapes.matrix import read_vector

        centre = read_vector(mu, variables.reading)
    with blamed_on(table):
        test = inference.mean_test(table.labelled, centre, by=table.groups)

    def view() -> Iterator[Section]:
        if isinstance(test, ManovaTest):
            yield from _term_view("One-way MANOVA", test)
        else:
            yield "Hotelling's T² test\n" + hypothesis_line(test.hypothesis)
            figures = [("T²", test.statistic), ("F", test.F), ("df1", test.df1), ("df2", test.df2)]
            yield Table([], [*figures, ("exact p-value", shown_p(test.log_p_value))])
        yield data_used(table.columns, test.rows, test.rows_left_out)

    document = {"test": "mean", **test._asdict(), "columns": table.columns}
    records = [_record(test) if isinstance(test, ManovaTest) else test._asdict()]
    return gated_report(document, view, [test.p_value], fail_below, records)


def manova(
    *,
    data: Data = "-",
    y: Annotated[str, Option("--y", metavar="A,B", help="The responses.")],
    x: Annotated[
        str, Option("--x", metavar="C,D", help="The terms: numbers, factors, or both as in C:D.")
    ],
    reading: ReadOptions,
    fail_below: FailBelow = None,
) -> Report:
    """Which predictors affect several responses?

    Each term is adjusted for the others, apart from the interactions that contain it. A column of
    text is a factor. --fail-below applies to Wilks' p-value of every term.

    Example: variate test manova examples/data/mtcars.csv --y mpg,qsec --x wt,hp
    """
    terms = column_names("--x", x)
    table = load(data, reading, column_names("--y", y), terms)
    columns = {**dict(zip(table.columns, table.values.T, strict=True)), **table.predictors}
    with blamed_on(table):
        tests = inference.manova(columns, table.columns, terms)
    first = next(iter(tests.values()))

    def view() -> Iterator[Section]:
        for term, test in tests.items():
            yield from _term_view(f"MANOVA: {term}", test)
        yield data_used(table.columns, first.rows, first.rows_left_out)

    document = {
        "test": "manova",
        "terms": {term: test._asdict() for term, test in tests.items()},
        "rows": first.rows,
        "rows_left_out": first.rows_left_out,
        "columns": table.columns,
    }
    records = [{"term": term, **_record(test)} for term, test in tests.items()]
    p_values = [test.p_value for test in tests.values()]
    return gated_report(document, view, p_values, fail_below, records)


def _record(test: ManovaTest) -> dict[str, Any]:
    return test._asdict() | {"approximate": " ".join(test.approximate)}


def _term_view(title: str, test: ManovaTest) -> Iterator[Section]:
    yield f"{title}, on {test.df1} and {test.df2} df\n" + hypothesis_line(test.hypothesis)
    traces = "approximate" if test.approximate else "exact"
    rows = [
        ("Wilks' lambda", test.statistic, shown_p(test.log_p_value), "exact"),
        ("Roy's largest root", test.roy, test.roy_p_value, "exact"),
        ("Pillai's trace", test.pillai, test.pillai_p_value, traces),
        ("Hotelling-Lawley trace", test.hotelling_lawley, test.hotelling_lawley_p_value, traces),
    ]
    yield Table(["", "statistic", "p-value", ""], rows)
