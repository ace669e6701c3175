"""A portfolio's risk on one screen: the figures first, then the largest positions."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from variate._support.wording import counted, listed
from variate.risk._result import estimate
from variate_cli.output.results import Section, Table

if TYPE_CHECKING:
    from variate.diagnostics import Summary
    from variate.risk import Backtest, Risk

MOST_ASSETS_SHOWN = 8
SIGNIFICANCE = 0.01  # Below this p-value, the breaches count against the model.
ESTIMATE = ["estimate", "2.5%", "97.5%"]


def risk_view(risk: "Risk", title: str) -> Iterator[Section]:
    yield _measures(risk, title)
    if risk.backtest and risk.heavy_tail_interval:
        low, high = (amount(risk, end) for end in risk.heavy_tail_interval)
        verdict = _verdict(risk.backtest)
        yield f"Allowing for heavy tails, the volatility is {low} to {high}. {verdict}"
    yield _positions(risk)
    if np.isnan(risk.minimum_variance).any():
        yield "The covariance is singular, so the minimum-variance weights are not defined."
        return
    yield _minimum_variance(risk)
    if remarks := " ".join(_remarks(risk)):
        yield remarks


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
    columns = ["", *_headings(risk)]
    pairs = zip(measure_names(risk), risk.full_summary, strict=False)
    rows = [[name, *_figures(risk, row)] for name, row in pairs]
    if risk.backtest and risk.effective_rows:
        columns += ["rows", "historical"]
        past = None, risk.backtest.historical_var, risk.backtest.historical_es
        for row, historical in zip(rows, past, strict=True):
            row += [round(risk.effective_rows), historical]
    return Table(columns, rows, title, _digits(risk))


def _verdict(test: "Backtest") -> str:
    if not test.periods:
        return "There is no history of the whole portfolio, without a gap, to test VaR against."
    return (
        f"In {counted(test.periods, 'past period')} the loss exceeded VaR "
        f"{counted(test.breaches, 'time')}, against {test.expected_breaches:,.1f} expected"
        + (": the normal model understates the risk." if test.p_value < SIGNIFICANCE else ".")
    )


def _positions(risk: "Risk") -> Table:
    places, others = largest(risk, "contribution", MOST_ASSETS_SHOWN)
    volatility = risk.estimates[0]

    def cells(held: float, contribution: float) -> list[Any]:
        share = round(100 * contribution / volatility, 1) if volatility else None
        return [held, contribution, share]

    weights, parts = risk.weights, risk.contributions
    rows = [[risk.columns[j], *cells(weights[j], parts[j]), *_rows(risk, j)] for j in places]
    if others:
        rest = cells(np.delete(weights, places).sum(), np.delete(parts, places).sum())
        rows.append([f"{others:,} more", *rest, *[None] * bool(risk.rows)])
    columns = ["", "held", "contribution", "%", *["rows"] * bool(risk.rows)]
    return Table(columns, rows, "Positions, by their contribution to the volatility", _digits(risk))


def _minimum_variance(risk: "Risk") -> Table:
    places, others = largest(risk, "weight", MOST_ASSETS_SHOWN)
    names = [f"weight[{risk.columns[j]}]" for j in places]
    rows = [
        [name, *_figures(risk, risk.figure(name)), *_rows(risk, j)]
        for name, j in zip(names, places, strict=True)
    ]
    columns = ["", *_headings(risk), *["rows"] * bool(risk.rows)]
    if others:
        rest = float(np.delete(risk.minimum_variance, places).sum())
        rows.append([f"{others:,} more", rest, *[None] * (len(columns) - 2)])
    title = "The minimum-variance portfolio"
    if not math.isnan(volatility := risk.out_of_sample_volatility):
        title += f", whose volatility{' out of sample' * bool(risk.rows)} is {volatility:.4g}"
    return Table(columns, rows, title, 4)


def _remarks(risk: "Risk") -> Iterator[str]:
    if risk.left_out:
        yield f"It leaves out {listed(risk.left_out, 4)}, whose returns are constant or too few."
    if risk.rows and risk.rows.incomplete and risk.effective_rows:
        yield (
            f"Values are missing in {counted(risk.rows.incomplete, 'row')}. For this portfolio, "
            f"the data are worth {counted(round(risk.effective_rows), 'complete row')}."
        )
    if risk.asset_rows is not None:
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
