"""`variate gibbs covariance` and `regression`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from variate_cli.commands.data_sets import DataOptions, ModelOptions, Total, column_names
from variate_cli.commands.gibbs.options import (
    Data,
    NoIntercept,
    Predict,
    PriorOptions,
    RunOptions,
)
from variate_cli.output.console import note
from variate_cli.output.delivery import Output
from variate_cli.output.results import Record, Report, Section, Table, matrix_table

if TYPE_CHECKING:
    from variate.gibbs import Posterior

MOST_COEFFICIENTS_SHOWN = 30
ON_THE_MEAN = {
    "flat": "flat",
    "conjugate": "normal given Sigma (conjugate)",
    "independent": "normal, independent of Sigma",
}


def covariance(
    data: Data = "-",
    total: Total = None,
    mean: Annotated[
        str | None, Option(metavar="V", help="With --total, the means of those rows.")
    ] = None,
    *,
    table: DataOptions,
    options: RunOptions,
    prior: PriorOptions,
    output: Output,
) -> Report:
    """The posterior of a table's means, covariances and correlations.

    The prior on the covariance is inverse Wishart; by default it is worth one row and does not
    depend on units. Missing cells are drawn in each sweep, so incomplete rows still count.
    With --total, DATA is a published covariance or correlation matrix.

    Example: variate gibbs covariance examples/data/airquality.csv --seed 1
    """
    from variate import gibbs
    from variate_cli.input.shapes.matrix import read_vector

    keywords: Any = {**table.choices, **options.keywords()}
    given = prior.read(table.reading)
    means = None if mean is None else read_vector(mean, table.reading)
    with table.opened(data, total) as source:
        run = gibbs.covariance(source, total=total, mean=means, prior=given, **keywords)
    if total is not None:  # A table gives its own notes as it is read.
        for remark in run.notes:
            note(f"note: {remark}")
    return _report(run, source.name, options, output)


def regression(
    data: Data = "-",
    *,
    y: Annotated[str, Option("--y", metavar="A,B", help="The responses.")],
    x: Annotated[
        str,
        Option("--x", metavar="C,D", help="The predictors. C:D is a product; C*D adds C and D."),
    ],
    no_intercept: NoIntercept = False,
    predict: Predict = None,
    table: ModelOptions,
    options: RunOptions,
    prior: PriorOptions,
    output: Output,
) -> Report:
    """The posterior of a regression with one response or several.

    B has a row for the intercept and each predictor, and a column for each response. A predictor
    of text is a factor, with a row for each level but the first. Missing responses are drawn in
    each sweep; a row that lacks a predictor is left out, with a note.

    Example: variate gibbs regression examples/data/mtcars.csv --y mpg --x wt,hp,wt:hp --seed 1
    """
    from variate import gibbs
    from variate_cli.commands.gibbs.model_data import model_data

    responses, terms = column_names("--y", y), column_names("--x", x)
    given, sampling = prior.read(table.reading), options.keywords()
    with model_data(data, table, responses, terms, predict) as (name, found, new):
        run = gibbs.regression(
            found,
            found.predictors,
            terms=terms,
            intercept=not no_intercept,
            prior=given,
            predict=new.predictors,
            **sampling,
        )
    return _report(run, name, options, output)


def _report(run: "Posterior", name: str, options: RunOptions, output: Output) -> Report:
    from variate.gibbs import Prior
    from variate_cli.commands.gibbs.run_report import run_report, subject_of

    def parts(law: Any) -> Record | None:
        return law and {field: getattr(law, field) for field in Prior._fields}

    fields = {
        "prior": parts(run.prior),
        "posterior": parts(run.posterior),
        "columns": run.responses,
        "predictors": run.predictors,
        "rows": run.rows,
    }
    subject = subject_of(run.rows, name)
    return run_report(run, subject, options, output, fields, partial(_details, run))


def _details(run: "Posterior", whole: bool) -> Iterator[Section]:
    if run.direct:
        drawn = any("q50" not in row.exact for row in run.summary)
        but = ", except for Cor and for the quantiles off Sigma's diagonal" if drawn else ""
        yield f"Means, sds and quantiles are exact, from the closed form{but}."
    prior, coefficients = run.prior, run.quantities[0]
    law = f"Prior: Sigma ~ IW({prior.df:g}, scale)"
    has_means = coefficients.name != "Sigma"
    law += f"; {coefficients.name} {ON_THE_MEAN[prior.kind]}." if has_means else "."
    if not whole or len(run.responses) * len(run.predictors) > MOST_COEFFICIENTS_SHOWN:
        yield f"{law} --format json has its matrices."
        return
    yield law
    yield matrix_table("Prior scale", prior.scale, run.responses)
    if prior.mean is not None:
        rows = [[name, *row] for name, row in zip(run.predictors, prior.mean.tolist(), strict=True)]
        yield Table(["", *run.responses], rows, "Prior mean")
    if prior.kappa is not None:
        yield matrix_table("Prior kappa", prior.kappa, run.predictors)
    if prior.cov is not None:
        yield matrix_table("Prior cov", prior.cov, coefficients.variables())
