"""A correlation matrix as a grid of colours."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from variate.inference import Covariance

MOST_NUMBERED, MOST_NAMED = 12, 40  # The most columns that get printed values, and names.
LONGEST_NAME = 24
DARK = 0.6  # A cell with a stronger correlation needs white digits.


def draw_correlations(estimate: "Covariance", title: str, figure: "Figure") -> None:
    size = len(estimate.matrix)
    deviations = np.sqrt(estimate.matrix.diagonal())
    with np.errstate(invalid="ignore"):  # A constant has no correlations, and is left blank.
        correlations = estimate.matrix / np.outer(deviations, deviations)
    side = min(4.5 + size / 8, 8.5)
    figure.set_size_inches(side + 1.2, side)
    figure.suptitle(title, wrap=True)
    axes = figure.subplots()
    image = axes.imshow(correlations, cmap="RdBu_r", vmin=-1, vmax=1)
    figure.colorbar(image, shrink=0.7, label="correlation")
    ticks = range(0, size, -(-size // MOST_NAMED))
    names = [shortened(estimate.columns[j]) for j in ticks]
    axes.set_xticks(
        ticks,
        names,
        rotation=45 if size <= MOST_NUMBERED else 90,
        ha="right",
        rotation_mode="anchor",
    )
    axes.set_yticks(ticks, names)
    axes.spines[:].set_visible(False)
    if size <= MOST_NUMBERED:
        for (row, column), value in np.ndenumerate(correlations):
            colour = "white" if abs(value) > DARK else "black"
            text = "" if np.isnan(value) else f"{value:.2f}"
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=8)


def shortened(name: str) -> str:
    """The name, cut short if it would leave the plot no room."""
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
