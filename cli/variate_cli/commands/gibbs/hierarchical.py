"""`variate gibbs hierarchical`."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from variate._support.wording import counted, listed
from variate_cli.commands.gibbs.options import Data, NoIntercept, Predict, RunOptions
from variate_cli.framework.options import Output
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.results import Report, Section


def hierarchical(
    data: Data,
    y: Annotated[str, Option("--y", metavar="Y", help="The response.")],
    by: Annotated[str, Option(metavar="GROUP", help="The column that names each row's group.")],
    options: RunOptions,
    reading: ReadOptions,
    output: Output,
    x: Annotated[
        str | None,
        Option("--x", metavar="A,B", help="The predictors; A:B is their product. Default: none."),
    ] = None,
    no_intercept: NoIntercept = False,
    predict: Predict = None,
) -> Report:
    """The posterior of a regression whose coefficients vary by group.

    Each group has its own coefficients b, which are normal about B with covariance D. The residual
    sd is sigma. Groups may be of any size, and the prior does not depend on units.

    Example: variate gibbs hierarchical examples/data/chickweight.csv --y weight --x Time --by Chick
    """
    from variate import gibbs
    from variate_cli.commands.data_sets import column_names
    from variate_cli.commands.gibbs.model_data import model_data
    from variate_cli.commands.gibbs.run_report import run_report, subject_of

    terms = column_names("--x", x)
    with (
        model_data(data, reading, column_names("--y", y), terms, predict, by) as (table, new),
        options.sampling() as sampling,
    ):
        run = gibbs.hierarchical(
            table.labelled,
            table.predictors or None,
            table.groups,
            terms=terms or None,
            intercept=not no_intercept,
            predict=new.predictors,
            predict_by=new.groups,
            **sampling,
        )
    if run.rows_in_new_groups:
        rows = counted(run.rows_in_new_groups, "row")
        note(f"note: {new.name} has {rows} whose {by} is not in the data, predicted as new groups")

    def details(_whole: bool) -> Iterator[Section]:
        scales = zip(run.predictors, run.prior.sd_scales, strict=True)
        yield (
            "Prior: B flat; p(sigma) ∝ 1/sigma; in D, uniform correlations and half-t sds with "
            f"{run.prior.df:g} df, of scale {listed([f'{s:.4g} for {x}' for x, s in scales])}."
        )

    fields = {
        "prior": run.prior,
        "columns": [run.response],
        "predictors": run.predictors,
        "groups": run.groups,
        "rows": run.rows,
    }
    subject = subject_of(run.rows, table.name, lacking="predictor or group")
    subject += f", in {counted(len(run.groups), 'group')}"
    return run_report(run, subject, options, output, fields, details)
