"""The density and distribution function of a law, for one or several sets of its parameters."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError
from variate.univariate.base import ScalarLaw
from variate_cli.output.figures import save_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POINTS = 400
HEAVY_TAIL = 4  # Interquartile ranges past a quartile at which a tail is cut off.
FARTHEST = 1e300  # matplotlib needs room for its margins.
MOST_CURVES = 10  # With more, the colours would repeat.


def save_densities(path: str, title: str, laws: Mapping[str, ScalarLaw]) -> None:
    """Several laws are told apart by their labels. A single one has its median marked."""
    if len(laws) > MOST_CURVES:
        raise InputError(f"--plot draws up to {MOST_CURVES} curves, not {len(laws):,}")

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(9, 3.8)
        figure.suptitle(title)
        left, right = figure.subplots(1, 2)
        top = 0.0
        for label, law in laws.items():
            x = _body(law)
            density = law.pdf(x).clip(max=FARTHEST)
            left.plot(x, density)
            left.fill_between(x, density, alpha=0.15)
            right.plot(x, law.cdf(x), label=label)
            # A pole at an end of the support would flatten the rest.
            top = max(top, density[2:-2].max())
            if len(laws) == 1:
                median = min(max(law.median(), -FARTHEST), FARTHEST)
                for axes in (left, right):
                    axes.axvline(median, color="grey", linestyle=":", label=f"median {median:.6g}")
        left.set(xlabel="x", ylabel="density", ylim=(0, 1.1 * top or 1))
        right.set(xlabel="x", ylabel="cdf", ylim=(0, 1.02))
        right.legend(loc="lower right")

    save_figure(path, draw)


def _body(law: ScalarLaw) -> Array:
    """Points over the central 99.9% of the law, with any heavy tail cut short."""
    lowest, lower, upper, highest = law.ppf([0.0005, 0.25, 0.75, 0.9995]).clip(-FARTHEST, FARTHEST)
    reach = HEAVY_TAIL * (upper - lower) or np.inf
    points: Array = np.linspace(max(lowest, lower - reach), min(highest, upper + reach), POINTS)
    return points
