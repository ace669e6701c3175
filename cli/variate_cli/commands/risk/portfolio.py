"""`variate risk`."""

import math
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

from variate._support.wording import counted
from variate.errors import InputError
from variate_cli.commands.data_sets import DataOptions
from variate_cli.commands.gibbs.options import PriorOptions, RunOptions, under_heading
from variate_cli.output.console import note, note_seed
from variate_cli.output.results import Record, Report

NORMAL_ONLY = "Options of --model normal"

if TYPE_CHECKING:
    from variate._support.labels import Labelled
    from variate.risk import Risk

    NormalPrior = PriorOptions
    NormalRun = RunOptions
else:
    NormalPrior = under_heading(PriorOptions, NORMAL_ONLY)
    NormalRun = under_heading(RunOptions, NORMAL_ONLY)

WHOLE_PORTFOLIO = 1e-3  # Fractions that were rounded sum to 1 within this.


class KnownLaw(NamedTuple):
    cov: Annotated[
        str | None,
        Option(
            metavar="M",
            help="A known covariance of returns, in place of RETURNS.",
            rich_help_panel=NORMAL_ONLY,
        ),
    ] = None
    mean: Annotated[
        str | None,
        Option(
            metavar="V",
            help="The mean returns that go with --cov. Default: zero.",
            rich_help_panel=NORMAL_ONLY,
        ),
    ] = None


def risk(
    data: Annotated[
        str | None,
        Argument(
            metavar="[RETURNS]",
            help="A column for each asset and a row for each period. Default: stdin.",
        ),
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
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            autocompletion=lambda: ["filtered", "normal"],
            help="filtered (the default) or normal, which --cov, a prior and --draws imply.",
        ),
    ] = None,
    log: Annotated[
        bool, Option("--log", help="The table holds log returns. Revalue as with --prices.")
    ] = False,
    *,
    table: DataOptions,
    known: KnownLaw,
    prior: NormalPrior,
    options: NormalRun,
) -> Report:
    """A portfolio's volatility, VaR and expected shortfall, and the minimum-variance weights.

    The figures start from today's volatility, and have the tails of the portfolio's own shocks.
    A backtest says how the same model fared on each past day. There may be gaps, late listings,
    and more assets than rows. A loss is positive.

    Example: variate risk examples/data/eustock_prices.csv --prices --weights DAX=6000,FTSE=4000
    """
    from variate.risk import from_covariance, portfolio
    from variate_cli.input.shapes.matrix import read_matrix, read_vector

    def vector(source: str | None) -> "Labelled | None":
        return None if source is None else read_vector(source, table.reading)

    model, sampling = model and model.lower(), options.keywords()
    if known.cov is not None:
        if data is not None:
            raise InputError("give either a table of RETURNS or a covariance with --cov")
        unused = {"--prices": table.prices, "--holdings": holdings, "--log": log}
        unused |= {"--columns": table.columns, "--exclude": table.exclude}
        unused |= {"--draws": options.draws, "a prior": any(part is not None for part in prior)}
        unused[f"--model {model}"] = model not in (None, "normal")
        _refuse("goes with RETURNS, not with --cov", unused)
        matrix = read_matrix(known.cov, table.reading)
        result = from_covariance(
            matrix.as_scale(allow_singular=True),
            vector(weights),
            mean=vector(known.mean) or 0.0,
            level=level,
            horizon=horizon,
            variables=sampling["variables"],
        )
        return _report(result, f"under the covariance in {matrix.name}", options)

    _refuse("goes with --cov; from RETURNS the mean is estimated", {"--mean": known.mean})
    if model == "filtered":
        _refuse("goes with --model normal", {"--draws": options.draws})
    elif options.draws and not model:
        note("note: the figures are those of --model normal, which alone has draws")
        model = "normal"
    held, shares, given = vector(weights), vector(holdings), prior.read(table.reading)
    with table.opened(data or "-") as source:
        result = portfolio(
            source,
            held,
            holdings=shares,
            level=level,
            horizon=horizon,  # type: ignore[arg-type]
            model=model,
            log=log,
            prior=given,
            **{**table.choices, **sampling},  # type: ignore[arg-type]
        )
    if holdings is None and abs((total := result.weights.sum()) - 1) > WHOLE_PORTFOLIO:
        note(
            f"note: the weights sum to {total:g}, and are not rescaled: the risk is in their units"
        )
    assert result.rows
    if result.rows.empty:
        note(f"note: left out {counted(result.rows.empty, 'row')} with no return of a held asset")
    used = counted(result.rows.complete + result.rows.incomplete, "row")
    return _report(result, f"from {used} of {source.name} ({result.model} model)", options)


def _refuse(reason: str, options: dict[str, Any]) -> None:
    for name, given in options.items():
        if given:
            raise InputError(f"{name} {reason}")


def _report(result: "Risk", source: str, options: RunOptions) -> Report:
    """Save the draws and the figure, and give the result in every format."""
    from variate_cli.commands.gibbs.run_report import note_advice, save_draws
    from variate_cli.output.risk_view import chosen_view, risk_view

    periods = "period" if result.horizon == 1 else f"{result.horizon:g} periods"
    span = f"the {periods} after {result.last_date}" if result.last_date else f"the next {periods}"
    title = f"Risk over {span}, {source}"
    has_draws = bool(options.draws) or not result.direct
    if has_draws and result.seed is not None:
        note_seed(options.seed, result.seed)
    if options.draws:
        save_draws(result.run, options.draws)
    if options.plot:
        from variate_cli.output.figures import save_figure
        from variate_cli.output.figures.risk import draw_risk

        save_figure(options.plot, partial(draw_risk, result, title))
    if not result.direct:
        note_advice(result.run)
    records = _records(result)
    return Report(
        {**_fields(result, has_draws or options.seed is not None), "summary": records},
        records=lambda: records,
        view=partial(chosen_view if options.variables else risk_view, result, title),
        ok=not result.unconverged,
        aside=options.draws == "-",
    )


def _records(result: "Risk") -> list[Record]:
    """Figures that come from no chain have no diagnostics."""
    from variate_cli.output.summary import summary_records

    absent = {"ess_bulk", "ess_tail", "rhat"} if result.direct else set()
    if result.direct and math.isnan(result.full_summary[0].mcse_mean):
        absent.add("mcse_mean")
    return [
        {key: value for key, value in record.items() if key not in absent}
        for record in summary_records(result.summary)
    ]


def _fields(result: "Risk", has_seed: bool) -> dict[str, Any]:
    from variate.gibbs import Prior

    def by_asset(values: Any) -> dict[str, Any] | None:
        return None if values is None else dict(zip(result.columns, values.tolist(), strict=True))

    plain = (
        *("model", "columns", "rows", "effective_rows", "last_date", "level", "horizon"),
        *("mean_return", "average_volatility", "heavy_tail_interval", "out_of_sample_volatility"),
        *("left_out", "backtest", "direct"),
    )
    schedule = result.schedule if has_seed else None
    return {
        **{name: getattr(result, name) for name in plain},
        "weights": by_asset(result.weights),
        "asset_rows": by_asset(result.asset_rows),
        "prior": result.prior and {name: getattr(result.prior, name) for name in Prior._fields},
        **{
            name: getattr(schedule, name, None)
            for name in ("seed", "chains", "n", "burn_in", "thin")
        },
        "converged": not result.unconverged,
    }
