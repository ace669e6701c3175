"""The eigenvalues of a table, over the law that noise alone would give them."""

import math
from typing import TYPE_CHECKING

import numpy as np

from variate.inference import SpikesTest
from variate.multivariate.parts import marchenko_pastur

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_spikes(test: SpikesTest, figure: "Figure") -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

    bulk_axes, scree_axes = figure.subplots(1, 2)
    values, last = test.eigenvalues_over_noise, test.steps[-1]
    spikes, noise = values[: test.count], values[test.count :]
    root = math.sqrt(last.dim / last.df)
    edge = (1 + root) ** 2

    x = np.linspace((1 - root) ** 2, edge, 400)[1:]
    density = last.df * marchenko_pastur(x * last.df, last.df, last.dim)
    bins = np.linspace(min(x[0], noise.min()), max(edge, noise.max()), 4 + math.isqrt(len(noise)))
    heights, _, _ = bulk_axes.hist(noise, bins, density=True, color="0.8", label="the rest")
    bulk_axes.plot(x, density, color="C0", label="Marchenko–Pastur law")
    bulk_axes.set(xlabel="eigenvalue, in units of the noise", ylabel="density")
    bulk_axes.set_ylim(0, 1.5 * np.max(heights))
    bulk_axes.legend()

    numbers = np.arange(1, len(values) + 1)
    scree_axes.plot(numbers[: test.count], spikes, "o", color="C3", label="above the noise")
    scree_axes.plot(numbers[test.count :], noise, ".", color="0.5", label="the rest")
    scree_axes.axhline(edge, color="C0", label="edge of the law")
    scree_axes.set(xlabel="component", ylabel="eigenvalue, in units of the noise", yscale="log")
    scree_axes.set_ylim(bottom=max(values.min(), edge / 100) / 1.5)
    scree_axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if values[0] < 30 * edge:  # Powers of ten alone would be too few.
        scree_axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    scree_axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    scree_axes.yaxis.set_minor_formatter(NullFormatter())
    scree_axes.legend()
    figure.suptitle(f"{test.count} of {len(values)} eigenvalues above the noise")
