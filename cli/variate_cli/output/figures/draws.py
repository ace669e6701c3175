"""Histograms of what a matrix or vector law emits, under the curves of theory where it has them."""

import math
from typing import TYPE_CHECKING

import numpy as np

from variate._support.arrays import Array
from variate.errors import about
from variate.multivariate.base import Cdf, MultivariateLaw
from variate_cli.output.draws_view import Emitted, Index
from variate_cli.output.figures import save_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

SHOWN_VARIABLES = 4
SHOWN_EIGENVALUES = 6
LONGEST_LABEL = 14
FEWEST_BINS, MOST_BINS = 8, 50
DEFAULT_DRAWS = 10_000  # For the default -n 1, of which no histogram can be made.
MOST_DRAWS = 100_000
MOST_ENTRIES = 10_000_000  # In all the draws together, which bounds the time.
MOST_POINTS = 2000  # In a scatter plot.
MARKED_LEVELS = (0.025, 0.5, 0.975)
BAR_COLOUR, POINT_COLOUR, THEORY_COLOUR = "#9db8d6", "#3b6ea5", "#b5312c"


def save_plot(path: str, emitted: Emitted) -> None:
    """Plot the first draws of the stream."""
    count = _count(emitted)

    def draw(figure: "Figure") -> None:
        figure.suptitle(f"{emitted.title(count)}, seed {emitted.draws.seed}")
        if not emitted.draws.shape:
            return _number(figure.add_subplot(), emitted)
        has_spectra = emitted.emit in ("matrix", "eigenvalues")
        figure.set_size_inches(12 if has_spectra else 8, 6.5)
        widths = (2, 1) if has_spectra else (1,)
        parts = figure.add_gridspec(1, len(widths), width_ratios=widths)
        main = _eigenvalues if emitted.emit in ("eigenvalues", "shares") else _triangle
        main(figure.add_subfigure(parts[0]), emitted)
        return _spectra(figure.add_subfigure(parts[1]), emitted) if has_spectra else None

    with about("--plot"), np.errstate(all="ignore"):
        save_figure(path, draw)


def _count(emitted: Emitted) -> int:
    wanted = emitted.draws.count if emitted.draws.count > 1 else DEFAULT_DRAWS
    return min(wanted, MOST_DRAWS, MOST_ENTRIES // math.prod(emitted.law.shape) + 1)


def _again(emitted: Emitted, law: MultivariateLaw, emit: str | None) -> Array:
    """The first draws with the same seed. Of a matrix, only a corner's real part is kept."""
    draws = law.draws(
        _count(emitted), seed=emitted.draws.seed, start=emitted.draws.start, emit=emit
    )
    if len(draws.shape) < 2:
        return draws.collect(emitted.threads)
    corner = np.s_[:, : SHOWN_VARIABLES + 1, : SHOWN_VARIABLES + 1]
    return np.concatenate(list(draws.map(lambda block: block[corner].real.copy(), emitted.threads)))


def _number(axes: "Axes", emitted: Emitted) -> None:
    values = _again(emitted, emitted.law, emitted.emit)
    _entry(axes, emitted, values, ())
    quantiles = np.quantile(values, MARKED_LEVELS, method="inverted_cdf")
    for level, quantile, style in zip(MARKED_LEVELS, quantiles, (":", "-", "--"), strict=True):
        label = f"{100 * level:g}%: {quantile:.4g}"
        axes.axvline(quantile, color="black", linewidth=0.8, linestyle=style, label=label)
    axes.legend()


def _triangle(panel: "SubFigure", emitted: Emitted) -> None:
    """A matrix's lower triangle. For vectors, the pairs of variables stand below the diagonal."""
    values = _again(emitted, emitted.law, emitted.emit)
    below = int(emitted.has_unit_diagonal)
    shown = min(emitted.law.dim - below, SHOWN_VARIABLES)
    grid = panel.add_gridspec(shown, shown)
    for row, column in np.argwhere(np.tri(shown)).tolist():
        axes = panel.add_subplot(grid[row, column])
        if values.ndim == 3:
            _entry(axes, emitted, values, (row + below, column))
        elif row == column:
            _entry(axes, emitted, values, (row,))
        else:
            x, y = values[:MOST_POINTS, [column, row]].T
            axes.plot(x, y, ".", color=POINT_COLOUR, markersize=2, alpha=0.4)
            names = [emitted.entry_name((index,), LONGEST_LABEL) for index in (column, row)]
            axes.set(xlabel=names[0] if row == shown - 1 else "", ylabel="" if column else names[1])
            for limit, own in ((axes.set_xlim, x), (axes.set_ylim, y)):
                if (window := _window(own))[0] < window[1]:
                    limit(window)
    if shown > 1:
        panel.legend(*panel.axes[0].get_legend_handles_labels(), loc="upper right")
    else:
        panel.axes[0].legend()


def _eigenvalues(panel: "SubFigure", emitted: Emitted) -> None:
    """One histogram for each. Of many, the smallest and the largest are shown."""
    values, half = _again(emitted, emitted.law, emitted.emit), SHOWN_EIGENVALUES // 2
    ranks = range(emitted.law.dim)
    shown = sorted({*ranks[:half], *ranks[-half:]})
    grid = panel.add_gridspec(math.ceil(len(shown) / 2), min(len(shown), 2))
    for place, rank in enumerate(shown):
        _entry(panel.add_subplot(grid[place]), emitted, values, (rank,))


def _entry(axes: "Axes", emitted: Emitted, values: Array, index: Index) -> None:
    axes.set_title(emitted.entry_name(index, LONGEST_LABEL), fontsize=9)
    _histogram(axes, np.moveaxis(values, 0, -1)[index], emitted.law.marginal(index, emitted.emit))


def _spectra(panel: "SubFigure", emitted: Emitted) -> None:
    """The eigenvalues as they are, and relative to the scale where their law is known."""
    relative = getattr(emitted.law, "relative_spectrum", None)
    raw, *rest = panel.subplots(2 if relative else 1, squeeze=False)[:, 0]
    _ranked(raw, _again(emitted, emitted.law, "eigenvalues"))
    if relative:
        values = _again(emitted, relative.standard, "eigenvalues")
        rest[0].set_title(f"All eigenvalues of {relative.matrix}", fontsize=9)
        nonzero = values[:, values.any(axis=0)]
        _histogram(rest[0], nonzero.ravel() ** relative.power, relative.cdf)


def _ranked(axes: "Axes", eigenvalues: Array) -> None:
    axes.set_title("Eigenvalues of W: median and 95% range", fontsize=9)
    nonzero = np.flatnonzero(eigenvalues.any(axis=0))
    low, median, high = np.log10(np.quantile(eigenvalues[:, nonzero], MARKED_LEVELS, axis=0))
    ranks = nonzero + 1
    axes.vlines(ranks, low, high, color=BAR_COLOUR, linewidth=4)
    axes.plot(ranks, median, ".", color="black")
    axes.set(xlabel="rank, from the smallest", ylabel="log10")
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
