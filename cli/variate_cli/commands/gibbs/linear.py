"""`variate gibbs covariance` and `regression`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from variate_cli.commands.gibbs.options import (
    Columns,
    Data,
    NoIntercept,
    Predict,
    PriorOptions,
    RunOptions,
)
from variate_cli.framework.options import Output
from variate_cli.input.options import ReadOptions
from variate_cli.output.results import Report, Section, Table, matrix_table

if TYPE_CHECKING:
    from variate.gibbs import Posterior

MOST_COEFFICIENTS_SHOWN = 30
ON_THE_MEAN = {
    "flat": "flat",
    "conjugate": "normal given Sigma (conjugate)",
    "independent": "normal, independent of Sigma",
}


def covariance(
    data: Data,
    options: RunOptions,
    prior: PriorOptions,
    reading: ReadOptions,
    output: Output,
    columns: Columns = None,
) -> Report:
    """The posterior of a table's means, covariances and correlations.

    The prior on the covariance is inverse Wishart; by default it is worth one row and does not
    depend on units. Missing cells are drawn in each sweep, so incomplete rows still count.

    Example: variate gibbs covariance examples/data/airquality.csv --seed 1
    """
    from variate import gibbs
    from variate_cli.commands.data_sets import blamed_on, column_names, load

    table = load(data, reading, column_names("--columns", columns))
    given = prior.read(reading)
    with blamed_on(table), options.sampling() as sampling:
        run = gibbs.covariance(table.labelled, prior=given, **sampling)
    return _report(run, table.name, options, output)


def regression(
    data: Data,
    y: Annotated[str, Option("--y", metavar="A,B", help="The responses.")],
    x: Annotated[str, Option("--x", metavar="C,D", help="The predictors; C:D is their product.")],
    options: RunOptions,
    prior: PriorOptions,
    reading: ReadOptions,
    output: Output,
    no_intercept: NoIntercept = False,
    predict: Predict = None,
) -> Report:
    """The posterior of a regression with one response or several.

    B has a row for the intercept and each predictor, and a column for each response. A predictor
    of text is a factor, with a row for each level but the first. Missing responses are drawn in
    each sweep; a row that lacks a predictor is left out, with a note.

    Example: variate gibbs regression examples/data/mtcars.csv --y mpg --x wt,hp,wt:hp --seed 1
    """
    from variate import gibbs
    from variate_cli.commands.data_sets import column_names
    from variate_cli.commands.gibbs.model_data import model_data

    terms = column_names("--x", x)
    given = prior.read(reading)
    with (
        model_data(data, reading, column_names("--y", y), terms, predict) as (table, new),
        options.sampling() as sampling,
    ):
        run = gibbs.regression(
            table.labelled,
            table.predictors,
            terms=terms,
            intercept=not no_intercept,
            prior=given,
            predict=new.predictors,
            **sampling,
        )
    return _report(run, table.name, options, output)


def _report(run: "Posterior", name: str, options: RunOptions, output: Output) -> Report:
    from variate.gibbs import Prior
    from variate_cli.commands.gibbs.run_report import run_report, subject_of

    prior = {field: getattr(run.prior, field) for field in Prior._fields}
    fields = {"prior": prior, "columns": run.responses, "rows": run.rows}
    subject = subject_of(run.rows, name)
    return run_report(run, subject, options, output, fields, partial(_details, run))


def _details(run: "Posterior", whole: bool) -> Iterator[Section]:
    if run.direct:
        drawn = any("q50" not in row.exact for row in run.summary)
        but = ", except for Cor and for the quantiles off Sigma's diagonal" if drawn else ""
        yield f"Means, sds and quantiles are exact, from the closed form{but}."
    prior, coefficients = run.prior, run.quantities[0]
    law = f"Prior: Sigma ~ IW({prior.df:g}, scale); {coefficients.name} {ON_THE_MEAN[prior.kind]}."
    if not whole or coefficients.size > MOST_COEFFICIENTS_SHOWN:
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
