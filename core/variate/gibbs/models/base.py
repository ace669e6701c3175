"""What a model supplies: the quantities that it draws, and a chain that draws them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from variate._kernels.mcmc.covariance_rows import write_covariance_rows
from variate._support.arrays import Array, Indices
from variate.multivariate.parts import gram

Known = Mapping[str, float]  # Fields of a variable's summary, from a closed form.

ALWAYS_ONE = -1  # Stands for the place of a correlation matrix's diagonal, which is not stored.


class Quantity(NamedTuple):
    """A number or an array that a model draws, such as the matrix `Sigma`.

    Each of its entries has a name, such as `Sigma[a,b]`. Those that are stored are its variables.
    The layout says which these are: all of them, by rows or by columns; the upper triangle of a
    symmetric matrix, by rows; or for a correlation matrix, that triangle without the diagonal.
    """

    name: str
    axes: Mapping[str, Sequence[str]] = {}  # What each axis is called, and its labels.
    layout: Literal["rows", "columns", "symmetric", "correlation"] = "rows"

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))

    @property
    def size(self) -> int:
        """The number of variables."""
        if self.layout in ("rows", "columns"):
            return math.prod(self.shape)
        dim = self.shape[0]
        return math.comb(dim + 1 if self.layout == "symmetric" else dim, 2)

    def variables(self) -> list[str]:
        if self.layout in ("rows", "columns"):
            return self.entries()
        labels, _ = self.axes.values()
        skipped = 1 if self.layout == "correlation" else 0
        return [
            f"{self.name}[{row},{column}]"
            for i, row in enumerate(labels)
            for column in labels[i + skipped :]
        ]

    def entries(self) -> list[str]:
        """The name of every entry, in the order of `entry_places`."""
        if not self.axes:
            return [self.name]
        step = -1 if self.layout == "columns" else 1
        cells = product(*list(self.axes.values())[::step])
        return [f"{self.name}[{','.join(cell[::step])}]" for cell in cells]

    def entry_places(self, first: int) -> Indices:
        return self.places(first).ravel("F" if self.layout == "columns" else "C")

    def places(self, first: int) -> Indices:
        """The variable that holds each entry, if the quantity's own are numbered from `first`."""
        own = np.arange(first, first + self.size)
        if self.layout in ("rows", "columns"):
            return own.reshape(self.shape, order="F" if self.layout == "columns" else "C")
        places = np.full(self.shape, ALWAYS_ONE)
        stored = np.triu_indices(len(places), int(self.layout == "correlation"))
        places[stored] = places.T[stored] = own
        return places


def covariance_quantities(name: str, axis: str, labels: Sequence[str]) -> list[Quantity]:
    """A covariance matrix, and its correlations `Cor`."""
    axes = {axis: labels, f"{axis}_2": labels}
    return [Quantity(name, axes, "symmetric"), Quantity("Cor", axes, "correlation")]


def covariance_rows(factors: Array, triangular: bool = True) -> Array:
    """A row of draws for each variable of `covariance_quantities`, from square roots."""
    count, dim, _ = factors.shape
    matrices, rows = np.empty_like(factors), np.empty((dim * dim, count))
    gram(factors, dim, triangular, matrices, 1)
    write_covariance_rows(matrices, np.empty((dim, count)), rows)
    return rows


class Model(ABC):
    """A target distribution with a way to sample it. `run_model` does the sampling."""

    quantities: Sequence[Quantity]
    direct = False  # True if the draws are independent, so that they need no burn-in.

    @property
    def variables(self) -> list[str]:
        return [name for quantity in self.quantities for name in quantity.variables()]

    @abstractmethod
    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        """Blocks of shape (sweeps, variables), without end, for the chain with this number.

        The draws may not depend on the length of the run, so that a longer one extends a shorter.
        """

    def known(self) -> Mapping[str, Known]:
        """The figures of each variable that need no draws."""
        return {}
