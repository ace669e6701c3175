"""`variate test repeated`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from variate import inference
from variate._support.wording import counted, listed
from variate_cli.commands.data_sets import Columns, Exclude, ModelOptions
from variate_cli.commands.hypothesis.options import Data, FailBelow
from variate_cli.commands.hypothesis.reports import fields_of, gated_report, means_table, shown
from variate_cli.output.results import Report, Section, Table

if TYPE_CHECKING:
    from variate.inference import RepeatedTest

# The mark of each kind of leading p-value, and what the marks mean.
MARKS = {"exact": "exact", "greenhouse-geisser": "G-G", "unequal-cov": "unequal"}
MEANINGS = {
    "G-G": "Greenhouse and Geisser's correction, which needs no sphericity",
    "unequal": "an approximation that lets each group have its own covariance matrix",
}


def repeated(
    *,
    data: Data = "-",
    y: Annotated[
        str | None, Option("--y", metavar="SCORE", help="A long table's column of measurements.")
    ] = None,
    subject: Annotated[
        str | None, Option(metavar="ID,...", help="The column that tells its subjects apart.")
    ] = None,
    within: Annotated[
        str | None, Option(metavar="A,B", help="Its factors whose levels every subject meets.")
    ] = None,
    between: Annotated[
        str | None, Option(metavar="G,H", help="The factors that put the subjects in groups.")
    ] = None,
    average: Annotated[
        bool, Option("--average", help="Use the mean of a subject's rows for one condition.")
    ] = False,
    columns: Columns = None,
    exclude: Exclude = None,
    fail_below: FailBelow = None,
    table: ModelOptions,
) -> Report:
    """Do the means differ between conditions that every subject meets?

    This is a repeated-measures or mixed ANOVA, with type II tests. A long table has a row for each
    measurement, and needs --y, --subject and --within. A wide one has a column for each condition,
    and its factor is named `within`. --fail-below applies to every term.

    Example: variate test repeated examples/data/dental.csv --between Sex
    """
    choices = table.choices | {"columns": columns, "exclude": exclude}
    with table.opened(data) as source:
        test = inference.repeated_test(
            source, y=y, subject=subject, within=within, between=between, average=average, **choices
        )
    document = {"test": "repeated", **fields_of(test)}
    records = [{"term": name, **term._asdict()} for name, term in test.items()]
    p_values = [term.leading_p_value for term in test.values()]
    return gated_report(document, lambda: _view(test), p_values, fail_below, records)


def _view(test: "RepeatedTest") -> Iterator[Section]:
    yield "Repeated-measures ANOVA, with type II tests"
    rows = [
        [
            name,
            term.statistic,
            term.df1,
            term.df2,
            term.partial_eta2,
            shown(term.leading_p_value),
            MARKS[term.leading],
        ]
        for name, term in test.items()
    ]
    yield Table(["", "F", "df1", "df2", "partial η²", "p-value", ""], rows, digits=4)
    yield _assumptions(test)
    sphericity = [
        [
            name,
            term.epsilon,
            shown(term.p_value),
            shown(term.uncorrected_p_value),
            term.mauchly,
            shown(term.mauchly_p_value),
        ]
        for name, term in test.items()
        if term.epsilon is not None
    ]
    if sphericity:
        headings = ["", "epsilon", "G-G p", "uncorrected p", "Mauchly's W", "its p"]
        yield Table(headings, sphericity, "Sphericity", 4)
    # With one contrast, Wilks' test is the F test itself.
    multivariate = [
        [name, term.wilks, shown(term.wilks_p_value)]
        for name, term in test.items()
        if term.epsilon is not None and term.wilks is not None
    ]
    if multivariate:
        title = "Multivariate tests, which are exact with or without sphericity"
        yield Table(["", "Wilks' lambda", "p-value"], multivariate, title, 4)
    yield means_table(test.groups)
    used = f"Tested: {listed(test.columns)}.\n{counted(test.subjects, 'subject')} used"
    if test.subjects_left_out:
        used += f"; {test.subjects_left_out:,} left out for a missing value"
    yield "\n".join([f"{used}.", *(f"Note: {caveat}." for caveat in test.caveats)])


def _assumptions(test: "RepeatedTest") -> str:
    marks = {MARKS[term.leading] for term in test.values()}
    lines = ["The p-values assume independent normal subjects."]
    if len(test.groups) > 1:
        which = "All but those marked unequal" if "unequal" in marks else "They"
        lines[0] += f" {which} also assume that the groups have one covariance matrix."
    lines += [f"{mark}: {meaning}." for mark, meaning in MEANINGS.items() if mark in marks]
    return "\n".join(lines)
