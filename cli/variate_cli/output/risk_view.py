"""A portfolio's risk on one screen: the figures first, then the largest positions."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from variate._support.wording import counted, listed
from variate.risk import estimate
from variate_cli.output.results import Section, Table

if TYPE_CHECKING:
    from variate.diagnostics import Summary
    from variate.risk import Backtest, Risk

MOST_ASSETS_SHOWN = 8
SIGNIFICANCE = 0.01  # Below this p-value, the breaches count against the model.
ESTIMATE = ["estimate", "2.5%", "97.5%"]


def risk_view(risk: "Risk", title: str) -> Iterator[Section]:
    yield _measures(risk, title)
    if risk.backtest:
        yield " ".join(_context(risk, risk.backtest))
        yield " ".join(_verdict(risk, risk.backtest))
    if len(risk.columns) > 1 or risk.weights[0] != 1:
        yield _positions(risk)
    if np.isnan(risk.minimum_variance).any():
        yield "The covariance is singular, so the minimum-variance weights are not defined."
        return
    if has_choice(risk):
        yield _minimum_variance(risk)
    if remarks := " ".join(_remarks(risk)):
        yield remarks


def has_choice(risk: "Risk") -> bool:
    """Whether there are assets for the minimum-variance portfolio to choose between."""
    return len(risk.columns) - len(risk.left_out) > 1


def chosen_view(risk: "Risk", title: str) -> Iterator[Section]:
    """Just the variables that were asked for."""
    rows = [[row.variable, *_figures(risk, row)] for row in risk.summary]
    yield Table(["", *_headings(risk)], rows, title, _digits(risk))


def measure_names(risk: "Risk") -> list[str]:
    return ["volatility", *(f"{name} {100 * risk.level:.10g}%" for name in ("VaR", "ES"))]


def amount(risk: "Risk", value: float) -> str:
    return f"{value:.{_digits(risk)}g}"


def largest(risk: "Risk", quantity: str, most: int) -> tuple[list[int], int]:
    """The assets with the largest contribution or weight, and how many others have one."""
    is_weight = quantity == "weight"
    sizes = np.abs(risk.minimum_variance if is_weight else risk.contributions)
    order = np.argsort(-sizes, kind="stable")
    order = order[(sizes > 0 if is_weight else risk.weights != 0)[order]]
    return order[:most].tolist(), len(order[most:])


def _measures(risk: "Risk", title: str) -> Table:
    pairs = zip(measure_names(risk), risk.full_summary, strict=False)
    rows = [[name, *_figures(risk, row)] for name, row in pairs]
    return Table(["", *_headings(risk)], rows, title, _digits(risk))


def _context(risk: "Risk", test: "Backtest") -> Iterator[str]:
    """The figures of the whole history, which are not those of the coming period."""
    if risk.model == "normal" and risk.heavy_tail_interval:
        low, high = (amount(risk, end) for end in risk.heavy_tail_interval)
        yield "These figures take all the rows alike, calm or not."
        yield f"Allowing for heavy tails, the volatility is {low} to {high}."
    elif risk.average_volatility:
        ratio = risk.estimates[0] / risk.average_volatility
        yield f"This volatility is {ratio:.2f} times the average of all the rows."
    if test.historical_periods * (1 - risk.level) >= 1:
        yield (
            f"Over all {counted(test.historical_periods, 'past period')}, the "
            f"historical VaR was {amount(risk, test.historical_var)} and ES "
            f"{amount(risk, test.historical_es)}."
        )


def _verdict(risk: "Risk", test: "Backtest") -> Iterator[str]:
    if not test.periods:
        yield "The whole portfolio has too little history without a gap for a backtest."
        return
    too_many, clustered = test.p_value < SIGNIFICANCE, test.cluster_p_value < SIGNIFICANCE
    yield (
        f"Backtest: in {counted(test.periods, 'period')}, each forecast from the rows before it, "
        f"the loss exceeded VaR {counted(test.breaches, 'time')}, against "
        f"{test.expected_breaches:,.1f} expected. That is {'' if too_many else 'not '}too many "
        f"(p = {test.p_value:.2g})."
    )
    if test.breaches > 1:
        yield (
            f"The breaches {'' if clustered else 'do not clearly '}cluster: {test.close_breaches} "
            f"came within {counted(test.close_periods, 'period')} of the one before "
            f"(p = {test.cluster_p_value:.2g})."
        )
    if too_many or clustered:
        yield f"The {risk.model} model has understated this portfolio's risk at times."
    if risk.prior:
        yield "The backtest uses the default prior."


def _positions(risk: "Risk") -> Table:
    places, others = largest(risk, "contribution", MOST_ASSETS_SHOWN)
    volatility = risk.estimates[0]

    def cells(held: float, contribution: float) -> list[Any]:
        share = round(100 * contribution / volatility, 1) if volatility else None
        return [held, contribution, share]

    weights, parts = risk.weights, risk.contributions
    columns = ["", "held", "contribution", "%", *(["rows"] if risk.rows else [])]
    rows = [[risk.columns[j], *cells(weights[j], parts[j]), *_rows(risk, j)] for j in places]
    if others:
        rest = cells(np.delete(weights, places).sum(), np.delete(parts, places).sum())
        rows.append([f"{others:,} more", *rest, *([None] if risk.rows else [])])
    return Table(columns, rows, "Positions, by their contribution to the volatility", _digits(risk))


def _minimum_variance(risk: "Risk") -> Table:
    places, others = largest(risk, "weight", MOST_ASSETS_SHOWN)
    names = [f"weight[{risk.columns[j]}]" for j in places]
    rows = [
        [name, *_figures(risk, risk.figure(name)), *_rows(risk, j)]
        for name, j in zip(names, places, strict=True)
    ]
    columns = ["", *_headings(risk), *(["rows"] if risk.rows else [])]
    if others:
        rest = float(np.delete(risk.minimum_variance, places).sum())
        rows.append([f"{others:,} more", rest, *[None] * (len(columns) - 2)])
    title = "The minimum-variance portfolio"
    if not math.isnan(volatility := risk.out_of_sample_volatility):
        period = " over all the rows, out of sample," if risk.rows else ""
        title += f", whose volatility{period} is {volatility:.4g}"
    return Table(columns, rows, title, 4)


def _remarks(risk: "Risk") -> Iterator[str]:
    if risk.left_out and has_choice(risk):
        names = listed(risk.left_out, 4)
        yield f"It leaves out {names}, whose returns are constant, too few or doubtful."
    if risk.rows and risk.rows.incomplete and risk.effective_rows:
        yield (
            f"Values are missing in {counted(risk.rows.incomplete, 'row')}. For this portfolio, "
            f"the data are worth {counted(round(risk.effective_rows), 'complete row')}."
        )
    if risk.asset_rows is not None and has_choice(risk):
        counts = risk.asset_rows[risk.minimum_variance != 0]
        if short := int(np.count_nonzero(counts < counts.max() / 2)):
            yield (
                f"With short histories ({counted(short, 'asset')} here), the volatility out of "
                "sample tends to come out too low"
                + (", and a prior makes their risk unreliable." if risk.prior else ".")
            )
    if risk.prior:
        yield f"The prior is {risk.prior.kind}, with {risk.prior.df:g} df; the weights use none."
    if len(risk.columns) > MOST_ASSETS_SHOWN:
        yield "--format csv lists every asset."


def _headings(risk: "Risk") -> list[str]:
    return ESTIMATE if risk.rows else ["value"]


def _figures(risk: "Risk", row: "Summary") -> list[Any]:
    return [estimate(row), row.q2_5, row.q97_5] if risk.rows else [estimate(row)]


def _rows(risk: "Risk", asset: int) -> list[int]:
    return [] if risk.asset_rows is None else [int(risk.asset_rows[asset])]


def _digits(risk: "Risk") -> int:
    """Four, or as many as show an amount of money without an exponent."""
    size = max(np.abs(risk.weights).sum(), *map(abs, risk.estimates), 1)
    return min(max(4, 1 + int(math.log10(size))), 15)
