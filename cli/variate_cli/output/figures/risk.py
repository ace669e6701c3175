"""A portfolio's backtest and losses, the assets' contributions, and the least risky weights."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from variate_cli.output.figures.correlations import shortened
from variate_cli.output.risk_view import amount, has_choice, largest, measure_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from variate.diagnostics import Summary
    from variate.risk import Risk

MOST_BARS = 15
MOST_BINS = 80
MOST_DATES = 7  # On the axis of time.
MOST_VECTOR_POINTS = 5000
REACH = 4  # The normal curve is drawn this many volatilities to each side.


def draw_risk(risk: "Risk", title: str, figure: "Figure") -> None:
    has_backtest = bool(risk.backtest and risk.backtest.periods)
    layout = [["losses", "losses"]]
    if has_backtest:
        layout.insert(0, ["backtest", "backtest"])
    if len(risk.columns) > 1:
        layout.append(["parts", "weights" if has_choice(risk) else "parts"])
    figure.set_size_inches(9, 0.8 + 3.1 * len(layout))
    figure.suptitle(title, wrap=True)
    axes = figure.subplot_mosaic(layout)  # type: ignore[arg-type]
    _draw_losses(axes["losses"], risk)
    if has_backtest:
        _draw_backtest(axes["backtest"], risk)
    if "parts" in axes:
        _draw_bars(axes["parts"], risk, "contribution", "Contributions to the volatility")
    if "weights" in axes:
        _draw_bars(axes["weights"], risk, "weight", "Minimum-variance weights")


def _draw_backtest(axes: "Axes", risk: "Risk") -> None:
    assert risk.record and risk.backtest
    losses, var, ends, dates = risk.record
    test, is_breach, is_crowded = risk.backtest, losses > var, len(losses) > MOST_VECTOR_POINTS
    axes.vlines(ends, 0, losses, color="0.7", lw=0.8, label="loss", rasterized=is_crowded)
    axes.plot(ends, var, color="C1", lw=1, label=f"{measure_names(risk)[1]} from the rows before")
    label = f"breaches: {test.breaches:,}, against {test.expected_breaches:,.1f} expected"
    axes.scatter(ends[is_breach], losses[is_breach], 14, "C3", zorder=3, label=label)
    if dates:
        ticks = np.linspace(0, len(ends) - 1, min(MOST_DATES, len(ends))).astype(int).tolist()
        axes.set_xticks(ends[ticks], [shortened(dates[tick]) for tick in ticks], size=8)
    axes.set(title="Backtest", xlabel="" if dates else "row", ylabel="loss")
    axes.margins(x=0.01)
    axes.legend(loc="lower left", ncols=3, fontsize=8)


def _draw_losses(axes: "Axes", risk: "Risk") -> None:
    """The past losses, against the figures for the coming period."""
    volatility, *measures = risk.estimates
    centre, test = -risk.mean_return, risk.backtest
    if risk.losses is not None and len(risk.losses):
        bins = min(math.ceil(2 * math.sqrt(len(risk.losses))), MOST_BINS)
        label = f"all {len(risk.losses):,} past losses"
        axes.hist(risk.losses, bins, density=True, color="0.8", label=label)
    if volatility and risk.model == "normal":
        scores = np.linspace(-REACH, REACH, 200)
        density = np.exp(-(scores**2) / 2) / (volatility * math.sqrt(2 * math.pi))
        axes.plot(centre + volatility * scores, density, color="C0", label="normal model")
    past = (test.historical_var, test.historical_es) if test else (math.nan, math.nan)
    for name, value, historical, colour in zip(
        measure_names(risk)[1:], measures, past, ("C1", "C3"), strict=True
    ):
        axes.axvline(value, color=colour, label=f"{name} ahead: {amount(risk, value)}")
        if not math.isnan(historical):
            label = f"of the past losses: {amount(risk, historical)}"
            axes.axvline(historical, color=colour, ls=":", label=label)
    axes.set(xlabel="loss (a gain is negative)", ylabel="density", yticks=[])
    axes.legend(loc="upper left")


def _draw_bars(axes: "Axes", risk: "Risk", quantity: str, title: str) -> None:
    places, others = largest(risk, quantity, MOST_BARS)
    rows: Sequence[Summary] = [risk.figure(f"{quantity}[{risk.columns[j]}]") for j in places]
    heights = range(len(rows))
    axes.barh(heights, [row.q50 for row in rows], color="C0", alpha=0.6)
    axes.hlines(
        heights, [row.q2_5 for row in rows], [row.q97_5 for row in rows], color="black", lw=1
    )
    axes.axvline(0, color="0.5", lw=0.8)
    axes.set_yticks(heights, [shortened(risk.columns[j]) for j in places])
    axes.invert_yaxis()
    axes.locator_params(axis="x", nbins=5)
    axes.set_title(
        title + (f"\n(the largest {len(places)} of {len(places) + others:,})" if others else "")
    )
    if risk.rows:
        axes.set_xlabel("with 95% intervals")
