"""Histograms of Wishart draws' entries and eigenvalues, under the curves of theory."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from variate._random.streams import Draws
from variate._support.arrays import Array
from variate.errors import about
from variate.multivariate.law import Law
from variate.multivariate.marginals import Cdf, eigenvalue_cdf, entry_cdf
from variate.multivariate.sampling import Emit, sampler
from variate.scale import identity
from variate_cli.output.figures import save_figure
from variate_cli.output.results import axis_names
from variate_cli.output.wishart_view import describe

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

SHOWN_VARIABLES = 4
FEWEST_BINS, MOST_BINS = 8, 50
DEFAULT_DRAWS = 10_000  # For the default -n 1, of which no histogram can be made.
MOST_DRAWS = 100_000
MOST_ENTRIES = 10_000_000  # In all the matrices together, which bounds the time.
BAR_COLOUR, THEORY_COLOUR = "#9db8d6", "#b5312c"


def save_plot(path: str, law: Law, draws: Draws, threads: int | None) -> None:
    """Plot the first of `draws`, whatever is emitted of them."""
    wanted = draws.count if draws.count > 1 else DEFAULT_DRAWS
    count = min(wanted, MOST_DRAWS, MOST_ENTRIES // law.scale.dim**2 + 1)

    def values(law: Law, emit: Emit) -> Array:
        """Every eigenvalue, or the leading corner of every matrix."""
        again = Draws(sampler(law, emit), count, draws.seed, draws.start)
        if emit == "eigenvalues":
            return again.collect(threads)
        corner = np.s_[:, :SHOWN_VARIABLES, :SHOWN_VARIABLES]
        return np.concatenate(list(again.map(lambda block: block[corner].copy(), threads)))

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(12, 6.5)
        figure.suptitle(f"{count:,} draws: {describe(law)}, seed {draws.seed}")
        halves = figure.add_gridspec(1, 2, width_ratios=(2, 1))
        left, right = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
        _entries(left, law, values(law, "matrix"))
        _spectra(right, law, lambda law: values(law, "eigenvalues"))

    with about("--plot"), np.errstate(all="ignore"):
        save_figure(path, draw)


def _entries(panel: "SubFigure", law: Law, corners: Array) -> None:
    shown = corners.shape[1]
    names = axis_names(law.scale.labels, shown)
    grid = panel.add_gridspec(shown, shown)
    for row, column in np.argwhere(np.tri(shown)).tolist():
        axes = panel.add_subplot(grid[row, column])
        axes.set_title(f"W[{names[row][:14]},{names[column][:14]}]", fontsize=9)
        _histogram(axes, corners[:, row, column], entry_cdf(law, row, column))
    panel.legend(*panel.axes[0].get_legend_handles_labels(), loc="upper right")


def _spectra(panel: "SubFigure", law: Law, eigenvalues: Callable[[Law], Array]) -> None:
    """The eigenvalues as they are, and relative to the scale, where their law is known."""
    dim = law.scale.dim
    has_theory = law.scale.rank == dim and not law.noncentrality
    raw, *rest = panel.subplots(1 + has_theory, squeeze=False)[:, 0]
    _ranked(raw, eigenvalues(law))
    for axes in rest:
        # With the same seed, the identity gives the same draws in units of the scale.
        relative = eigenvalues(law._replace(scale=identity(dim)))
        nonzero = 1 / relative if law.inverse else relative[:, -min(math.ceil(law.df), dim) :]
        axes.set_title(f"All eigenvalues of {'W⁻¹S' if law.inverse else 'S⁻¹W'}", fontsize=9)
        _histogram(axes, nonzero.ravel(), eigenvalue_cdf(law.df, dim))


def _ranked(axes: "Axes", eigenvalues: Array) -> None:
    axes.set_title("Eigenvalues of W: median and 95% range", fontsize=9)
    positive = eigenvalues[:, np.flatnonzero(eigenvalues.any(axis=0))[::-1]]
    low, median, high = np.log10(np.quantile(positive, [0.025, 0.5, 0.975], axis=0))
    ranks = np.arange(1, len(median) + 1)
    axes.vlines(ranks, low, high, color=BAR_COLOUR, linewidth=4)
    axes.plot(ranks, median, ".", color="black")
    axes.set(xlabel="rank, from the largest", ylabel="log10")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)


def _histogram(axes: "Axes", values: Array, cdf: Cdf | None) -> None:
    """Bars and curve both give each bin's share of all the draws, so that clipping is harmless."""
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=4)
    axes.ticklabel_format(axis="x", scilimits=(-3, 4))
    bins = min(max(math.isqrt(len(values)), FEWEST_BINS), MOST_BINS)
    edges = np.linspace(*_window(values), bins + 1)
    if not (np.diff(edges) > 0).all():
        axes.axvline(values[0], color=BAR_COLOUR, label="draws")
        return
    shares = np.histogram(values, edges)[0] / len(values)
    axes.stairs(shares, edges, fill=True, color=BAR_COLOUR, label="draws")
    if cdf:
        centres = edges[:-1] / 2 + edges[1:] / 2
        axes.plot(centres, np.diff(cdf(edges)), color=THEORY_COLOUR, linewidth=1.2, label="theory")


def _window(values: Array) -> tuple[float, float]:
    """The range of the values, less the far ends of a heavy tail."""
    least, lower, upper, most = np.quantile(values, [0.0005, 0.25, 0.75, 0.9995])
    reach = 4 * (upper - lower)
    return max(least, lower - reach), min(most, upper + reach)
