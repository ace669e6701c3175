"""`variate risk`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.commands.gibbs.options import Columns, PriorOptions, RunOptions
from variate_cli.framework.options import Output
from variate_cli.input.options import ReadOptions
from variate_cli.output.console import note, note_seed
from variate_cli.output.results import Report

if TYPE_CHECKING:
    from variate._support.labels import Labelled
    from variate.risk import Risk


def risk(
    data: Annotated[
        str | None,
        Argument(metavar="[RETURNS]", help="A column for each asset and a row for each period."),
    ] = None,
    prices: Annotated[
        bool | None,
        Option("--prices/--returns", help="Prices are turned into log returns. Default: returns."),
    ] = None,
    weights: Annotated[
        str | None,
        Option(
            metavar="V",
            help="Fractions or amounts of money, in order or by name. Default: equal fractions.",
        ),
    ] = None,
    holdings: Annotated[
        str | None, Option(metavar="V", help="Numbers of shares, valued at the latest prices.")
    ] = None,
    level: Annotated[float, Option(metavar="P", help="Of VaR and expected shortfall.")] = 0.99,
    horizon: Annotated[float, Option(metavar="H", help="The number of periods ahead.")] = 1,
    columns: Columns = None,
    cov: Annotated[
        str | None, Option(metavar="M", help="A known covariance of returns, in place of RETURNS.")
    ] = None,
    mean: Annotated[
        str | None, Option(metavar="V", help="The mean returns that go with --cov. Default: zero.")
    ] = None,
    *,
    options: RunOptions,
    prior: PriorOptions,
    reading: ReadOptions,
    output: Output,
) -> Report:
    """A portfolio's volatility, VaR and expected shortfall, and the minimum-variance weights.

    There may be gaps, late listings, and more assets than rows. The model is normal, and its VaR is
    shown beside the historical one because real returns have heavier tails. A loss is positive.
    It needs no prior, and makes random draws only for --draws or a prior of your own.

    Example: variate risk examples/data/eustock_prices.csv --prices --weights DAX=6000,FTSE=4000
    """
    from variate.risk import from_covariance, portfolio, positions
    from variate_cli.commands.data_sets import blamed_on, column_names, load_returns
    from variate_cli.input.shapes.matrix import read_matrix, read_vector

    def vector(source: str | None) -> "Labelled | None":
        return None if source is None else read_vector(source, reading)

    if (data is None) == (cov is None):
        raise InputError("give either a table of RETURNS or a covariance with --cov")
    if cov is not None:
        unused = {"--prices": prices, "--holdings": holdings, "--columns": columns}
        unused |= {"--draws": options.draws, "a prior": prior != PriorOptions()}
        _refuse("goes with RETURNS, not with --cov", unused)
        matrix = read_matrix(cov, reading)
        with options.sampling() as sampling:
            result = from_covariance(
                matrix.as_scale(allow_singular=True),
                vector(weights),
                mean=vector(mean) or 0.0,
                level=level,
                horizon=horizon,
                variables=sampling["variables"],
            )
        return _report(result, f"under the covariance in {matrix.name}", options)

    assert data is not None
    _refuse("goes with --cov; from RETURNS the mean is estimated", {"--mean": mean})
    if holdings is not None:
        _refuse("cannot go with --holdings", {"--weights": weights, "--returns": prices is False})
        prices = True
    held: Any = vector(weights if holdings is None else holdings)
    table = load_returns(data, reading, column_names("--columns", columns), prices)
    given = prior.read(reading)
    with blamed_on(table), options.sampling() as sampling:
        if holdings is not None:
            assert table.last_prices is not None
            held = positions(table.last_prices[None], held, table.columns)
        result = portfolio(
            table.values,
            held,
            level=level,
            horizon=horizon,  # type: ignore[arg-type]
            labels=table.columns,
            prior=given,
            **sampling,
        )
    if holdings is None and abs((total := result.weights.sum()) - 1) > 1e-3:
        note(
            f"note: the weights sum to {total:g}, and are not rescaled: the risk is in their units"
        )
    assert result.rows
    if result.rows.empty:
        note(f"note: left out {counted(result.rows.empty, 'row')} with no return")
    used = counted(result.rows.complete + result.rows.incomplete, "row")
    return _report(result, f"from {used} of {table.name}", options)


def _refuse(reason: str, options: dict[str, Any]) -> None:
    for name, given in options.items():
        if given:
            raise InputError(f"{name} {reason}")


def _report(result: "Risk", source: str, options: RunOptions) -> Report:
    """Save the draws and the figure, and give the result in every format."""
    from variate_cli.commands.gibbs.run_report import note_advice, save_draws
    from variate_cli.output.risk_view import chosen_view, risk_view
    from variate_cli.output.summary import summary_records

    title = f"Risk over {result.horizon:g} period{'s' * (result.horizon != 1)}, {source}"
    if result.seed is not None and (options.draws or not result.direct):
        note_seed(options.seed, result.seed)
    if options.draws:
        save_draws(result.run, options.draws)
    if options.plot:
        from variate_cli.output.figures import save_figure
        from variate_cli.output.figures.risk import draw_risk

        save_figure(options.plot, partial(draw_risk, result, title))
    if not result.direct:
        note_advice(result.run)
    records = summary_records(result.summary)
    return Report(
        {**_fields(result), "summary": records},
        records=lambda: records,
        view=partial(chosen_view if options.variables else risk_view, result, title),
        ok=not result.unconverged,
        aside=options.draws == "-",
    )


def _fields(result: "Risk") -> dict[str, Any]:
    from variate.gibbs import Prior

    def by_asset(values: Any) -> dict[str, Any] | None:
        return None if values is None else dict(zip(result.columns, values.tolist(), strict=True))

    plain = (
        *("columns", "rows", "effective_rows", "level", "horizon", "mean_return"),
        *("heavy_tail_interval", "out_of_sample_volatility", "left_out", "backtest", "direct"),
    )
    sizes = "seed", "chains", "n", "burn_in", "thin"
    return {
        **{name: getattr(result, name) for name in plain},
        "weights": by_asset(result.weights),
        "asset_rows": by_asset(result.asset_rows),
        "prior": result.prior and {name: getattr(result.prior, name) for name in Prior._fields},
        **{name: getattr(result.schedule, name, None) for name in sizes},
        "converged": not result.unconverged,
    }
