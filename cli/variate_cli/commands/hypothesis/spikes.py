"""`variate test spikes`."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from typer import Option

from variate._support.wording import counted
from variate.inference import spikes_test
from variate_cli.commands.data_sets import blamed_on
from variate_cli.commands.hypothesis.options import Data, FailBelow, Variables, level
from variate_cli.commands.hypothesis.reports import (
    data_used,
    gated_report,
    hypothesis_line,
    shown_p,
)
from variate_cli.framework.options import Plot
from variate_cli.output.results import Report, Section, Table


def spikes(
    *,
    data: Data = "-",
    variables: Variables,
    alpha: Annotated[
        float, Option(parser=level, metavar="ALPHA", help="The level of each step.")
    ] = 0.05,
    fail_below: FailBelow = None,
    plot: Plot = None,
) -> Report:
    """How many eigenvalues stand above noise?

    The principal components are tested in turn, until one is not significant. There may be more
    columns than rows. --plot draws the eigenvalues over the Marchenko-Pastur law of noise.

    Example: variate test spikes examples/data/eustock_prices.csv --prices
    """
    table = variables.load(data)
    with blamed_on(table):
        test = spikes_test(table.labelled, alpha=alpha)
    if plot:
        from variate_cli.output.figures import save_figure
        from variate_cli.output.figures.spikes import draw_spikes

        save_figure(plot, partial(draw_spikes, test))
    eigenvalues = test.eigenvalues.tolist()
    steps = [{**step._asdict(), "eigenvalue": eigenvalues[i]} for i, step in enumerate(test.steps)]

    def view() -> Iterator[Section]:
        stand = "stands" if test.count == 1 else "stand"
        yield (
            f"{counted(test.count, 'eigenvalue')} {stand} above the noise, at level {alpha:g}.\n"
            + hypothesis_line("at each step, what the earlier components leave is noise")
        )
        keys = ["component", "eigenvalue", "statistic", "dim", "df"]
        rows = [[*(step[key] for key in keys), shown_p(step["log_p_value"])] for step in steps]
        yield Table([*keys, "p-value"], rows)
        used = data_used(table.columns, test.rows, test.rows_left_out)
        yield f"{used} The p-values are conservative."

    document = {"test": "spikes", **test._asdict(), "steps": steps, "columns": table.columns}
    return gated_report(document, view, [test.p_value], fail_below, steps)
