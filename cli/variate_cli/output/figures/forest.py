"""The figure of many variables: the median and 95% interval of each, in a panel for each kind."""

import math
from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from variate.diagnostics import Summary
from variate.gibbs import Run

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_PANELS = 18
MOST_COLUMNS = 3
MOST_LABELS = 50  # In one panel. A longer one has every row, and names only some.
LONGEST_LABEL = 40
ROWS_PER_COLUMN = 30
ROW_INCHES, MARGIN_ROWS = 0.17, 4  # The margin holds a panel's title and its axis.
COLOURS = {False: "C0", True: "C3"}


def draw_forest(run: Run, title: str, figure: "Figure") -> None:
    panels = _panels(run)
    if len(panels) > MOST_PANELS:
        title += f" ({MOST_PANELS} of {len(panels)} panels)"
        panels = dict(list(panels.items())[:MOST_PANELS])
    heights = {name: min(len(rows), MOST_LABELS) + MARGIN_ROWS for name, rows in panels.items()}
    columns = _columns(heights)
    tallest = max(sum(heights[name] for name in column) for column in columns)
    figure.set_size_inches(max(4.4 * len(columns), 8), 0.9 + ROW_INCHES * tallest)
    grid = figure.add_gridspec(1, len(columns))
    unconverged = {row.variable for row in run.unconverged}
    for number, column in enumerate(columns):
        ratios = [heights[name] - MARGIN_ROWS + 1 for name in column]
        cells = grid[number].subgridspec(len(column), 1, height_ratios=ratios)
        for place, name in enumerate(column):
            _intervals(figure.add_subplot(cells[place]), name, panels[name], unconverged)
    figure.suptitle(title)
    key = "Medians and 95% intervals." + (" Red ones have not converged." if unconverged else "")
    figure.supxlabel(f"{key} For traces, choose up to 8 with --variables.", size=9, color="0.4")


def _panels(run: Run) -> dict[str, list[Summary]]:
    """A panel for each quantity, or for each column of a matrix whose columns differ in units."""
    whole, by_column = [], []
    for quantity in run.quantities:
        names = [quantity.name] * quantity.size
        whole += names
        if len(quantity.shape) == 2 and quantity.layout in ("rows", "columns"):
            _, labels = quantity.axes.values()
            for label, places in zip(labels, quantity.places(0).T, strict=True):
                for place in places:
                    names[place] = f"{quantity.name}[*,{label}]"
        by_column += names
    places = run.chosen or range(len(run.variables))
    titles = by_column if len({by_column[place] for place in places}) <= MOST_PANELS else whole
    panels = defaultdict(list)
    for place, row in zip(places, run.summary, strict=True):
        panels[titles[place]].append(row)
    return panels


def _columns(heights: dict[str, int]) -> list[list[str]]:
    """The panels in their order, in columns of like height."""
    total = sum(heights.values())
    count = min(math.ceil(total / ROWS_PER_COLUMN), MOST_COLUMNS)
    columns, above = defaultdict(list), 0
    for name, height in heights.items():
        columns[int(count * (above + height / 2) / total)].append(name)
        above += height
    return list(columns.values())


def _intervals(axes: "Axes", title: str, rows: list[Summary], unconverged: set[str]) -> None:
    low, median, high = np.array([(row.q2_5, row.q50, row.q97_5) for row in rows]).T
    places = np.arange(len(rows))
    colours = [COLOURS[row.variable in unconverged] for row in rows]
    step = math.ceil(len(rows) / MOST_LABELS)
    width, crowded = max(1.5 / step, 0.2), step > 20
    axes.hlines(places, low, high, colors=colours, linewidth=width, rasterized=crowded)
    dots = colours if step == 1 else "0.1"
    axes.scatter(
        median, places, max(14 / step, 1), dots, linewidths=0, zorder=3, rasterized=crowded
    )
    if low.min() < 0 < high.max():
        axes.axvline(0, color="0.7", linewidth=0.8, zorder=0)
    axes.set_yticks(places[::step], [_label(row.variable) for row in rows[::step]], size=8)
    axes.set_ylim(len(rows) - 1 + 0.7 * step, -0.7 * step)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=5)
    axes.set_title(_label(title), loc="left", fontweight="bold", size=10)


def _label(name: str) -> str:
    keep = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[:keep]}…{name[-keep:]}"
