"""`variate risk`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.commands.gibbs.options import Columns, PriorOptions, RunOptions
from variate_cli.framework.options import Output
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note
from variate_cli.output.results import Report, Section, Table

if TYPE_CHECKING:
    from variate._support.arrays import Array
    from variate.risk import Risk
    from variate_cli.input.shapes.dataset import Dataset

LONGEST_WINNING_STREAK = 20  # Values. Past it, a table without one loss is taken for prices.
SURPRISE = 0.01


def risk(
    data: Annotated[
        str, Argument(metavar="RETURNS", help="A column for each asset and a row for each period.")
    ],
    options: RunOptions,
    prior: PriorOptions,
    reading: ReadOptions,
    output: Output,
    prices: Annotated[
        bool | None,
        Option("--prices/--returns", help="Prices are turned into log returns. Default: returns."),
    ] = None,
    weights: Annotated[
        str | None, Option(metavar="V", help="Shares or amounts held. Default: equal shares.")
    ] = None,
    level: Annotated[float, Option(metavar="P", help="Of VaR and expected shortfall.")] = 0.99,
    columns: Columns = None,
) -> Report:
    """A portfolio's volatility, VaR and expected shortfall, and the minimum-variance weights.

    The model is normal, with unknown mean and covariance. Its VaR is shown beside the historical
    one, because real returns have heavier tails. Figures are for one period; a loss is positive.

    Example: variate risk examples/data/eustock_prices.csv --prices --seed 1
    """
    from variate.risk import portfolio
    from variate_cli.commands.data_sets import blamed_on, column_names, load
    from variate_cli.commands.gibbs.run_report import posterior_report
    from variate_cli.input.shapes.matrix import read_vector

    table = load(data, reading, column_names("--columns", columns))
    held = None
    if weights is not None:
        held = read_vector(weights, reading).aligned(table.columns, table.name).values
        if abs(held.sum() - 1) > 1e-3:
            note(f"note: the weights sum to {held.sum():g}, and are used as they are")
    given = prior.read(reading)
    with blamed_on(table), options.sampling() as sampling:
        returns = _returns(table, prices)
        run = portfolio(returns, held, level=level, labels=table.columns, prior=given, **sampling)
    fields = {
        "level": level,
        "weights": dict(zip(table.columns, run.weights.tolist(), strict=True)),
        "backtest": run.backtest,
    }
    return posterior_report(run, table.name, options, output, fields, partial(_backtest, run))


def _returns(table: "Dataset", prices: bool | None) -> "Array":
    from variate.risk import log_returns

    values = table.values
    if prices:
        returns = log_returns(values, table.columns)
        if not table.newest_first:
            return returns
        note("note: the dates run from newest to oldest, so the prices are read from the bottom up")
        return -returns[::-1]
    gains = (values > 0).sum()
    if prices is None and gains > LONGEST_WINNING_STREAK and not (values <= 0).any():
        raise InputError(
            "every value is positive, so these look like prices; "
            "add --prices, or --returns if they are returns"
        )
    return values


def _backtest(run: "Risk") -> Iterator[Section]:
    test, (_, var, es, *minimum) = run.backtest, run.full_summary
    rows = [
        ["VaR", var.mean, test.historical_var],
        ["ES", es.mean, test.historical_es],
        ["breaches", round(test.expected_breaches, 1), test.breaches],
    ]
    title = f"Losses at the {100 * run.level:.10g}% level, over {test.periods:,} periods"
    yield Table(["", "normal model", "historical"], rows, title)
    verdict = (
        f"The loss exceeded the model's VaR {test.breaches:,} times, "
        f"against {test.expected_breaches:,.1f} expected"
    )
    yield verdict + (": the normal model understates the risk." if test.p_value < SURPRISE else ".")
    holdings = [f"{name} {w:.7g}" for name, w in zip(run.responses, run.weights, strict=True)]
    yield f"Portfolio: {listed(holdings)}. " + (
        "weight[…] is the minimum-variance portfolio, with exact t intervals that use no prior."
        if minimum
        else "The complete rows do not determine the minimum-variance weights."
    )
