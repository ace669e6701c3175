"""`variate gibbs normal`, `covariance` and `regression`."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from variate_cli.commands.gibbs.options import Columns, PriorOptions, RunOptions
from variate_cli.framework.options import Output
from variate_cli.input.options import ReadOptions
from variate_cli.output.results import Report, Section, Table, axis_names

if TYPE_CHECKING:
    from variate._support.arrays import Array
    from variate._support.labels import NamedArrayLike
    from variate.gibbs import NormalRun

MOST_DIMENSIONS_SHOWN = 20

Data = Annotated[str, Argument(metavar="DATA", help="A table with a header, or - for stdin.")]


def normal(
    cov: Annotated[str, Option(metavar="M", help="The covariance: a file, - or '1,0.8;0.8,1'.")],
    options: RunOptions,
    reading: ReadOptions,
    output: Output,
    mean: Annotated[str | None, Option(metavar="V", help="Default: zero.")] = None,
    lower: Annotated[str | None, Option(metavar="V", help="Lower bounds; -inf for none.")] = None,
    upper: Annotated[str | None, Option(metavar="V", help="Upper bounds; inf for none.")] = None,
    init: Annotated[
        str | None, Option(metavar="V", help="Where the chains start. Default: widely scattered.")
    ] = None,
) -> Report:
    """Sample a multivariate normal, one coordinate at a time.

    --lower and --upper truncate it to a box. A single number stands for every coordinate.
    Exits with 1 if R-hat shows that the chains have not converged.

    Example: variate gibbs normal --cov '1,0.8;0.8,1' --mean 1,2 --seed 1
    """
    from variate import gibbs
    from variate_cli.commands.gibbs.run_report import run_report
    from variate_cli.input.shapes.matrix import read_matrix, read_vector

    scale = read_matrix(cov, reading).as_scale()

    def vector(source: str | None, default: float, infinite: bool = False) -> "NamedArrayLike":
        if source is None:
            return default
        return read_vector(source, reading, infinite).labelled

    with options.sampling() as sampling:
        run = gibbs.normal(
            scale,
            vector(mean, 0.0),
            lower=vector(lower, -math.inf, infinite=True),
            upper=vector(upper, math.inf, infinite=True),
            init=None if init is None else vector(init, 0.0),
            **sampling,
        )
    sample_cov = run.sample_covariance()
    fields = {
        "prior": None,
        "target": {"mean": run.mean, "cov": scale.matrix, "bounds": run.box},
        "sample": {"mean": [row.mean for row in run.full_summary], "cov": sample_cov},
    }
    subject = "Truncated normal" if run.is_truncated else "Normal"
    return run_report(
        run, subject, options, output, fields, partial(_beside_target, run, sample_cov)
    )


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
    from variate_cli.commands.gibbs.run_report import posterior_report

    table = load(data, reading, column_names("--columns", columns))
    given = prior.read(reading)
    with blamed_on(table), options.sampling() as sampling:
        run = gibbs.covariance(table.values, labels=table.columns, prior=given, **sampling)
    return posterior_report(run, table.name, options, output)


def regression(
    data: Data,
    y: Annotated[str, Option("--y", metavar="A,B", help="The responses.")],
    x: Annotated[str, Option("--x", metavar="C,D", help="The predictors.")],
    options: RunOptions,
    prior: PriorOptions,
    reading: ReadOptions,
    output: Output,
    no_intercept: Annotated[bool, Option("--no-intercept", help="Fit through zero.")] = False,
) -> Report:
    """The posterior of a regression with one response or several.

    B has a row for the intercept and each predictor, and a column for each response. Missing
    responses are drawn in each sweep; a row that lacks a predictor is left out, with a note.

    Example: variate gibbs regression examples/data/mtcars.csv --y mpg,qsec --x wt,hp --seed 1
    """
    from variate import gibbs
    from variate._support.terms import term_variables
    from variate_cli.commands.data_sets import blamed_on, column_names, load
    from variate_cli.commands.gibbs.run_report import posterior_report

    terms = column_names("--x", x)
    table = load(data, reading, column_names("--y", y), term_variables(terms))
    given = prior.read(reading)
    with blamed_on(table), options.sampling() as sampling:
        run = gibbs.regression(
            table.labelled,
            table.predictors,
            terms=terms,
            intercept=not no_intercept,
            prior=given,
            **sampling,
        )
    return posterior_report(run, table.name, options, output)


def _beside_target(run: "NormalRun", sample_cov: "Array") -> Iterator[Section]:
    """Each sample moment with the target's in the next column."""
    from variate_cli.output.summary import digits_needed

    dim = run.cov.dim
    names = axis_names(run.cov.labels, dim)
    target = "untruncated" if run.is_truncated else "target"
    rows = [[f"mean[{names[i]}]", run.full_summary[i].mean, run.mean[i]] for i in range(dim)]
    for i in range(dim):
        for j in range(i, dim if dim <= MOST_DIMENSIONS_SHOWN else i + 1):
            rows.append([f"cov[{names[i]},{names[j]}]", sample_cov[i, j], run.cov.matrix[i, j]])
    yield Table(["", "sample", target], rows, "Moments", max(map(digits_needed, run.full_summary)))
    if dim > MOST_DIMENSIONS_SHOWN:
        yield "The other covariances are too many to show; --format json has them."
