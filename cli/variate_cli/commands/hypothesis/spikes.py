"""`variate test spikes`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from variate import inference
from variate._support.wording import counted
from variate_cli.commands.data_sets import DataOptions, Total
from variate_cli.commands.hypothesis.options import Data, FailBelow, level
from variate_cli.commands.hypothesis.reports import data_used, fields_of, gated_report, shown_p
from variate_cli.framework.options import Plot
from variate_cli.output.results import Record, Report, Section, Table

if TYPE_CHECKING:
    from variate.inference import SpikesTest


def spikes(
    *,
    data: Data = "-",
    alpha: Annotated[
        float, Option(parser=level, metavar="ALPHA", help="The level of each step.")
    ] = 0.05,
    total: Total = None,
    fail_below: FailBelow = None,
    plot: Plot = None,
    table: DataOptions,
) -> Report:
    """How many eigenvalues stand above noise?

    The principal components are tested in turn, until one is not significant. That count grows
    with the rows, so each one's share of the variance and the count of parallel analysis stand
    beside it. --plot draws the eigenvalues over the Marchenko-Pastur law of noise.

    Example: variate test spikes examples/data/eustock_prices.csv --prices
    """
    with table.opened(data, total) as source:
        test = inference.spikes_test(source, alpha=alpha, total=total, **table.choices)
    if plot:
        from variate_cli.output.figures import save_figure
        from variate_cli.output.figures.spikes import draw_spikes

        save_figure(plot, partial(draw_spikes, test))
    steps = [{**step._asdict(), **_sizes(test, k)} for k, step in enumerate(test.steps)]
    document = {"test": "spikes", **fields_of(test), "steps": steps}
    return gated_report(document, partial(_view, test), [test.p_value], fail_below, steps)


def _sizes(test: "SpikesTest", k: int) -> Record:
    return {
        "eigenvalue": float(test.eigenvalues[k]),
        "share": float(test.shares[k]),
        "cumulative_share": float(test.shares[: k + 1].sum()),
        "parallel_eigenvalue": float(test.parallel_eigenvalues[k]),
    }


def _view(test: "SpikesTest") -> Iterator[Section]:
    def with_share(count: int) -> str:
        share = f", with {test.shares[:count].sum():.0%} of the variance" if count else ""
        return counted(count, "component") + share

    counts = [
        (f"Above noise, at level {test.alpha:g}:", with_share(test.count)),
        ("By parallel analysis:", with_share(test.parallel_count)),
    ]
    yield Table([], counts)
    rows = []
    for k in range(min(max(len(test.steps), test.parallel_count + 1), len(test.shares))):
        eigenvalue, share, cumulative, parallel = _sizes(test, k).values()
        p_value = shown_p(test.steps[k].log_p_value, rough=True) if k < len(test.steps) else None
        percents = (round(100 * part, 1) for part in (share, cumulative))
        rows.append([k + 1, eigenvalue, parallel, *percents, p_value])
    headings = ["component", "eigenvalue", "parallel", "% of variance", "cumulative", "p-value"]
    yield Table(headings, rows, digits=4)
    yield (
        "Each p-value asks whether what the earlier components leave is only noise. It is "
        f"approximate, and assumes {test.assumes}. With more rows, slighter components are found. "
        "Parallel analysis keeps those that exceed the eigenvalues of uncorrelated columns."
    )
    yield "\n".join([data_used(test), *(f"Note: {caveat}." for caveat in test.caveats)])
