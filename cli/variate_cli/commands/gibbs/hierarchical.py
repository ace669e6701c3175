"""`variate gibbs hierarchical`."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from variate._support.wording import counted, listed
from variate_cli.commands.data_sets import ModelOptions, column_names
from variate_cli.commands.gibbs.options import Data, NoIntercept, Predict, RunOptions
from variate_cli.output.console import note
from variate_cli.output.delivery import Output
from variate_cli.output.results import Report, Section


def hierarchical(
    data: Data = "-",
    *,
    y: Annotated[str, Option("--y", metavar="Y", help="The response.")],
    by: Annotated[str, Option(metavar="GROUP", help="The column that names each row's group.")],
    x: Annotated[
        str | None,
        Option("--x", metavar="A,B", help="Terms whose slopes vary by group; A:B is a product."),
    ] = None,
    fixed: Annotated[
        str | None, Option(metavar="C,D", help="Terms whose slopes are the same in every group.")
    ] = None,
    no_intercept: NoIntercept = False,
    predict: Predict = None,
    table: ModelOptions,
    options: RunOptions,
    output: Output,
) -> Report:
    """The posterior of a regression in which some coefficients vary by group.

    The intercept and the slopes of --x vary: each group's b is normal about B, with covariance D.
    Those of --fixed do not. The residuals are normal, with the sd sigma. Groups may be of any size,
    but there is one grouping: nested and crossed groups are outside this product.

    Example: variate gibbs hierarchical examples/data/chickweight.csv --y weight --x Time --by Chick
    """
    from variate import gibbs
    from variate_cli.commands.gibbs.model_data import model_data
    from variate_cli.commands.gibbs.run_report import run_report, subject_of

    varying, constant = column_names("--x", x), column_names("--fixed", fixed)
    terms, sampling = list(dict.fromkeys(varying + constant)), options.keywords()
    with model_data(data, table, column_names("--y", y), terms, predict, by) as (name, found, new):
        run = gibbs.hierarchical(
            found,
            found.predictors or None,
            found.groups,
            terms=varying,
            fixed=constant,
            intercept=not no_intercept,
            predict=new.predictors,
            predict_by=new.groups,
            **sampling,
        )
    for term in run.made_fixed:
        note(f"note: {term} is fixed, since it only tells one {by} from another")
    if run.rows_in_new_groups:
        rows = counted(run.rows_in_new_groups, "row")
        note(f"note: {new.name} has {rows} whose {by} is not in the data, predicted as new groups")

    def details(_whole: bool) -> Iterator[Section]:
        scales = zip(run.predictors, run.prior.sd_scales, strict=True)
        yield (
            "Prior: B flat; p(sigma) ∝ 1/sigma; in D for centred predictors, uniform correlations "
            f"and half-t sds with {run.prior.df:g} df, "
            f"of scale {listed([f'{s:.4g} for {x}' for x, s in scales])}."
        )

    fields = {
        "prior": run.prior,
        "columns": [run.response],
        "predictors": run.predictors,
        "fixed": run.fixed,
        "groups": run.groups,
        "rows": run.rows,
    }
    subject = subject_of(run.rows, name, lacking="predictor or group")
    subject += f", in {counted(len(run.groups), 'group')}"
    return run_report(run, subject, options, output, fields, details)
