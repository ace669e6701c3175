"""`variate cov`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from variate._support.wording import counted, listed
from variate_cli.commands.data_sets import DataOptions
from variate_cli.framework.options import Plot, Threads
from variate_cli.output.console import note
from variate_cli.output.results import MatrixReport, Section, matrix_table

if TYPE_CHECKING:
    from variate.inference import Covariance


def cov(
    data: Annotated[
        str, Argument(metavar="[DATA]", help="A table with a header, or - for stdin.")
    ] = "-",
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            autocompletion=lambda: ["sample", "ml", "shrink", "ledoit-wolf"],
            help="sample, ml, shrink or ledoit-wolf. Default: sample, or ml if there are gaps.",
        ),
    ] = None,
    correlation: Annotated[
        bool, Option("--correlation", help="Give the correlations instead.")
    ] = False,
    by: Annotated[
        str | None, Option(metavar="A,B", help="Pool within the groups that these columns name.")
    ] = None,
    plot: Plot = None,
    threads: Threads = None,
    *,
    table: DataOptions,
) -> MatrixReport:
    """Estimate the covariance matrix of a table's columns.

    In a pipe or a file the result is a labelled matrix, which --scale and --cov read. The methods
    ml and shrink use every value, and the other two only the complete rows. With about as many
    columns as rows, or more, use shrink. --plot draws the correlations.

    Example: variate cov examples/data/airquality.csv --correlation
    """
    from variate.inference import covariance

    with table.opened(data) as source:
        estimate = covariance(
            source,
            method and method.lower(),
            by=by,
            correlation=correlation,
            threads=threads,
            **table.choices,
        )
    rank = estimate.rank
    for message in _notes(estimate, rank, pooled=bool(by)):
        note(f"note: {message}")
    subject = f"{counted(estimate.rows, 'row')} of {source.name} ({estimate.method})"
    if by:
        subject += f", pooled within {counted(estimate.groups, 'group')}"
    if plot:
        from variate_cli.output.figures import save_figure
        from variate_cli.output.figures.correlations import draw_correlations

        save_figure(plot, partial(draw_correlations, estimate, f"Correlations in {subject}"))
    title = f"{'Correlations' if correlation else 'Covariances'} in {subject}"
    fields = ("matrix", "labels", "mean", "rows", "method", "shrinkage", "incomplete_rows")
    document = {field: getattr(estimate, field) for field in fields}
    document |= {"labels": estimate.columns, "rank": rank, "groups": estimate.groups}
    return MatrixReport(
        estimate.matrix, estimate.columns, document, partial(_view, estimate, title)
    )


def _notes(estimate: "Covariance", rank: int, pooled: bool) -> Iterator[str]:
    gappy = counted(estimate.incomplete_rows, "row")
    if estimate.incomplete_rows and pooled:
        yield f"left out {gappy} with missing values"
    elif estimate.incomplete_rows and estimate.method == "ml":
        yield f"values are missing in {gappy}; this maximum-likelihood estimate uses every value"
    elif estimate.incomplete_rows and estimate.method != "shrink":
        yield f"left out {gappy} with missing values; --method ml and shrink use every value"
    if rank < (size := len(estimate.matrix)):
        pairs = zip(estimate.columns, estimate.matrix.diagonal(), strict=True)
        if constant := [name for name, variance in pairs if variance == 0]:
            remedy = (
                f"--method shrink can mend that once the constant {listed(constant)} is left out"
            )
        else:
            remedy = "--method shrink gives one that can be inverted"
        yield f"the matrix is singular, with rank {rank} of {size}; {remedy}"


def _view(estimate: "Covariance", title: str) -> Iterator[Section]:
    yield matrix_table(title, estimate.matrix, estimate.columns)
    if estimate.shrinkage:
        yield f"The target of the shrinkage has a weight of {estimate.shrinkage:.3g}."
