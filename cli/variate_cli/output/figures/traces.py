"""The figure of a few variables: traces, marginal histograms and joint scatter plots."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import counted
from variate.diagnostics import Summary
from variate.gibbs import NormalRun, Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_CHAINS = 8
TRACE_POINTS = 2000
SCATTER_POINTS = 4000
BINS = 40
GRID = 8 * BINS


class _Panel(NamedTuple):
    """One variable's row of the figure."""

    place: int
    name: str
    draws: Array
    summary: Summary


def draw_traces(run: Run, title: str, figure: "Figure") -> None:
    places = run.chosen or range(len(run.variables))
    panels = [
        _Panel(place, row.variable, run.draws[:, :, place], row)
        for place, row in zip(places, run.summary, strict=True)
    ]
    count = len(panels)
    figure.set_size_inches(12, 1 + max(1.6 * count, 3.2))
    widths = (2.2, 1, 1.7 if count == 2 else 1)[: 2 + (count > 1)]
    grid = figure.add_gridspec(count, len(widths), width_ratios=widths)
    for row, panel in enumerate(panels):
        trace, marginal = figure.add_subplot(grid[row, 0]), figure.add_subplot(grid[row, 1])
        _trace(trace, run, panel)
        _marginal(marginal, run, panel)
        if count > 2:
            _joint(figure.add_subplot(grid[row, 2]), panel, panels[(row + 1) % count])
    if count == 2:
        _joint(figure.add_subplot(grid[:, 2]), *panels)
    trace.set_xlabel("sweep")
    keys = [*trace.get_legend_handles_labels()[0], *marginal.get_legend_handles_labels()[0]]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))
    if count < len(run.variables):
        title += f" ({count} of {len(run.variables):,} variables)"
    if run.schedule.chains > MOST_CHAINS:
        title += f"; traces of the first {counted(MOST_CHAINS, 'chain')}"
    figure.suptitle(title)


def _trace(axes: "Axes", run: Run, panel: _Panel) -> None:
    schedule = run.schedule
    step = -(-schedule.n // TRACE_POINTS)
    sweeps = np.array([*schedule.warm_up, *schedule.kept[::step]]) + 1
    values = np.hstack([run.warm_up[:, :, panel.place], panel.draws[:, ::step]])
    for number, chain in enumerate(values[:MOST_CHAINS], 1):
        axes.plot(sweeps, chain, linewidth=0.5, alpha=0.7, label=f"chain {number}")
    if schedule.burn_in:
        axes.axvspan(0, schedule.burn_in + 0.5, color="0.88", zorder=0, label="burn-in")
        axes.axvline(schedule.burn_in + 0.5, color="0.3", linestyle="--", linewidth=0.8)
    axes.margins(x=0.01)
    rhat = panel.summary.rhat
    axes.set_title(panel.name, loc="left", fontweight="bold")
    axes.set_title("" if np.isnan(rhat) else f"R-hat {rhat:.3f}", loc="right", color="0.4")


def _marginal(axes: "Axes", run: Run, panel: _Panel) -> None:
    row = panel.summary
    low, high = np.quantile(panel.draws, [0.001, 0.999])
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    axes.set_xlabel(panel.name)
    axes.locator_params(axis="x", nbins=4)
    if low == high:
        axes.axvline(low, color="C0")
        return
    scaled = panel.draws - low
    scaled /= high - low
    counts, edges = np.histogram(scaled, GRID, (0, 1))
    edges = low + edges * (high - low)
    density = counts * GRID / (panel.draws.size * (high - low))
    axes.stairs(
        density.reshape(BINS, -1).mean(axis=1), edges[:: GRID // BINS], fill=True, color="#a9c6e2"
    )
    x = (edges[1:] + edges[:-1]) / 2
    if isinstance(run, NormalRun) and not run.is_truncated:
        sd = np.sqrt(run.cov.matrix[panel.place, panel.place])
        curve = np.exp(-0.5 * ((x - run.mean[panel.place]) / sd) ** 2) / (sd * np.sqrt(2 * np.pi))
        axes.plot(x, curve, color="0.15", linewidth=1.2, label="target density")
    else:
        curve = _smoothed(density, panel.draws.size)
        axes.plot(x, curve, color="0.15", linewidth=1.2, label="density estimate")
    axes.plot(
        [row.q2_5, row.q97_5], [0, 0], color="C3", linewidth=3, clip_on=False, label="95% interval"
    )


def _smoothed(density: Array, draws: int) -> Array:
    """A Gaussian kernel estimate, reflected at the ends so that it holds up at a bound."""
    lower, upper = np.searchsorted(np.cumsum(density) / density.sum(), [0.25, 0.75])
    width = max(0.9 * (upper - lower) / 1.34 * draws**-0.2, 1.0)  # Silverman's rule, in bins.
    reach = int(4 * width)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    return np.convolve(np.pad(density, reach, "symmetric"), kernel / kernel.sum(), "valid")


def _joint(axes: "Axes", across: _Panel, up: _Panel) -> None:
    chains, n = across.draws.shape
    step = -(-chains * n // SCATTER_POINTS)
    colours = [f"C{chain}" for chain in range(chains)] * len(range(0, n, step))
    x, y = (panel.draws[:, ::step].T.ravel() for panel in (across, up))
    axes.scatter(x, y, s=3, c=colours, alpha=0.35, linewidths=0, rasterized=True)
    axes.set_xlabel(across.name)
    axes.set_ylabel(up.name)
    axes.locator_params(nbins=4)
