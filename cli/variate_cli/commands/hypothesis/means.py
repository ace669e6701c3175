"""`variate test mean` and `manova`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from variate import inference
from variate_cli.commands.data_sets import DataOptions, ModelOptions, Total, column_names, opened
from variate_cli.commands.hypothesis.options import By, Data, FailBelow, Sd, vector
from variate_cli.commands.hypothesis.reports import (
    data_used,
    fields_of,
    gated_report,
    hypothesis_line,
    means_table,
    record_of,
    shown,
    shown_p,
)
from variate_cli.output.results import Report, Section, Table

if TYPE_CHECKING:
    from variate.inference import ManovaTest, MeanTest


def mean(
    *,
    data: Data = "-",
    mu: Annotated[
        str | None, Option(metavar="V", help="The mean under the hypothesis. Default: zero.")
    ] = None,
    by: By = None,
    total: Total = None,
    mean: Annotated[
        str | None, Option(metavar="V", help="With --total: the means that were observed.")
    ] = None,
    sd: Sd = None,
    fail_below: FailBelow = None,
    table: DataOptions,
) -> Report:
    """Is the mean a given one, or the same in every group?

    With --mu this is Hotelling's T² test. With --by it is a one-way MANOVA, whose leading p-value
    holds even if the groups' covariances differ. For paired rows, use `test repeated`.

    Example: variate test mean examples/data/iris.csv --by Species
    """
    centre, observed, sds = (vector(text, table.reading) for text in (mu, mean, sd))
    with table.opened(data, total) as source:
        test = inference.mean_test(
            source, centre, by=by, total=total, mean=observed, sd=sds, **table.choices
        )

    def view() -> Iterator[Section]:
        if isinstance(test, inference.ManovaTest):
            yield from _term_view("One-way MANOVA", test)
        else:
            yield from _hotelling_view(test)
        yield data_used(test)

    document = {"test": "mean", **fields_of(test)}
    return gated_report(document, view, [test.leading_p_value], fail_below, [record_of(test)])


def manova(
    *,
    data: Data = "-",
    y: Annotated[str, Option("--y", metavar="A,B", help="The responses.")],
    x: Annotated[
        str,
        Option(
            "--x", metavar="C,D", help="The terms: numbers, factors, C:D, or C*D for all three."
        ),
    ],
    total: Total = None,
    fail_below: FailBelow = None,
    table: ModelOptions,
) -> Report:
    """Which predictors affect several responses?

    Each term is adjusted for the others, apart from the interactions that contain it. A column of
    text is a factor, and its leading p-value holds even if the groups' covariances differ.
    --fail-below applies to every term.

    Example: variate test manova examples/data/mtcars.csv --y mpg,qsec --x wt,hp
    """
    responses, terms = column_names("--y", y), column_names("--x", x)
    with opened(data, table.reading, total) as source:
        tests = inference.manova(source, responses, terms, total=total, **table.choices)
    first = next(iter(tests.values()))

    def view() -> Iterator[Section]:
        for term, test in tests.items():
            yield from _term_view(f"MANOVA: {term}", test)
        yield data_used(first)

    document = {
        "test": "manova",
        "terms": {term: fields_of(test) for term, test in tests.items()},
        "rows": first.rows,
        "rows_left_out": first.rows_left_out,
        "columns": first.columns,
    }
    records = [{"term": term, **record_of(test)} for term, test in tests.items()]
    p_values = [test.leading_p_value for test in tests.values()]
    return gated_report(document, view, p_values, fail_below, records)


def _hotelling_view(test: "MeanTest") -> Iterator[Section]:
    yield f"Hotelling's T² test\n{hypothesis_line(test.hypothesis)}"
    figures = [
        ("exact p-value", shown_p(test.log_p_value)),
        ("T²", test.statistic),
        (f"F({test.df1}, {test.df2})", test.F),
        ("partial η²", test.partial_eta2),
    ]
    yield Table([], figures)
    yield f"The p-value assumes {test.assumes}."


def _term_view(title: str, test: "ManovaTest") -> Iterator[Section]:
    yield f"{title}, on {test.df1} and {test.df2} df\n{hypothesis_line(test.hypothesis)}"
    is_adjusted, has_one_root = test.leading != "exact", min(test.dim, test.df1) == 1
    rows: list[tuple[str, Any, Any]] = []
    if is_adjusted:
        rows.append(
            ("For unequal covariances", None, shown_p(test.leading_log_p_value, rough=True))
        )
    rows.append(("Wilks' lambda", test.statistic, shown_p(test.log_p_value)))
    if not has_one_root:
        rows += [
            ("Roy's largest root", test.roy, shown(test.roy_p_value)),
            ("Pillai's trace", test.pillai, shown(test.pillai_p_value)),
            ("Hotelling-Lawley trace", test.hotelling_lawley, shown(test.hotelling_lawley_p_value)),
        ]
    yield Table(["", "statistic", "p-value"], rows)
    yield "\n".join(_sentences(test, is_adjusted, has_one_root))
    if test.dim > 1:
        yield _responses_table(test, is_adjusted)
    if test.groups:
        yield means_table(test.groups)


def _sentences(test: "ManovaTest", is_adjusted: bool, has_one_root: bool) -> Iterator[str]:
    yield f"F({test.F_df1}, {test.F_df2:.6g}) = {test.F:.6g}, partial η² = {test.partial_eta2:.3g}."
    if has_one_root:
        yield "Wilks', Roy's, Pillai's and Hotelling and Lawley's tests are the same here."
    if is_adjusted:
        rest = "The other is" if has_one_root else "The others are"
        yield (
            f"The first p-value leads. It is approximate, and assumes only {test.assumes}. "
            f"{rest} exact if the groups also have one covariance matrix."
        )
    else:
        leads = "" if has_one_root else " Wilks' leads."
        yield f"Exact for {test.assumes}.{leads}"
    yield from (f"Note: {caveat}." for caveat in test.caveats)


def _responses_table(test: "ManovaTest", is_adjusted: bool) -> Table:
    f = f"F({test.df1}, {test.df2})"
    title = "Each response by itself, with no allowance for their number"
    rows = [
        [name, own.statistic, own.partial_eta2, shown(own.leading_p_value), shown(own.p_value)]
        for name, own in test.responses.items()
    ]
    if is_adjusted:
        return Table(["", f, "partial η²", "p-value", "if variances are equal"], rows, title, 4)
    return Table(["", f, "partial η²", "p-value"], [row[:-1] for row in rows], title, 4)
