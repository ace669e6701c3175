"""The base of the laws of vectors, each of which is a centre plus a scale's factor times noise."""

import math
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from variate._kernels.random.variates import Bits
from variate._kernels.relatives.vectors import draw_rows, whiten_rows
from variate._random.streams import Sampler
from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.labelled_lists import as_rows
from variate._support.labels import Labels, NamedArrayLike, align, column_labels, matched
from variate.errors import InputError, about
from variate.multivariate import _marginals
from variate.multivariate._box_verbs import BoxVerbs
from variate.multivariate._sampling import Emit
from variate.multivariate._stacks import StackedVectorLaws
from variate.multivariate.base import Cdf, LawParameter, MultivariateLaw
from variate.scale import Scale, ScaleLike, as_real_scale, scale_or_precision, variable_name

BLOCK_ENTRIES = 2**17  # A megabyte, which stays in the cache.
GROUP = 32  # Rows that the kernel draws together.

MEAN = LawParameter("mean", "vector", "The centre: a file, - or '1,2'. Default: 0.")
SINGULAR = LawParameter(
    "allow_singular", "switch", "Accept a matrix that is only semidefinite.", has_density=False
)


class VectorLaw(MultivariateLaw, BoxVerbs):
    """The law of centre + L z / √(chi-square / df), for a scale L L' and normal z."""

    df: float = math.inf
    centre: Array
    _scale: Scale
    _array_class = StackedVectorLaws
    _overflow_remedy: ClassVar[str | None] = None  # A normal draw cannot overflow.

    def _define(self, scale: Scale, mean: "NamedArrayLike | None", /, **attributes: object) -> None:
        if mean is None:
            centre, labels = np.zeros(scale.dim), scale.labels
        else:
            centre, labels = _checked_mean(mean, scale)
        self._freeze(
            dim=scale.dim,
            shape=(scale.dim,),
            labels=labels,
            centre=centre,
            _scale=scale,
            **attributes,
        )

    @property
    def settings(self) -> dict[str, Any]:
        return super().settings | {"mean": self.centre}

    def _marginal(self, feature: str, /, *index: int) -> Cdf | None:
        unit = math.sqrt(self._scale.matrix.diagonal()[index])
        return _marginals.student(self.df, self.centre[index], unit)

    # Sampling.

    def _fill(self, rng: Generator, out: Array) -> None:
        draw_rows(Bits(rng.bit_generator), self.df, self._scale.factor, self.centre, out)

    def _sampler(self, emit: Emit | None) -> Sampler:
        if emit is not None:
            raise InputError(f"`emit` is for matrices, and the draws of {self.name} are vectors")
        block_size = GROUP * max(BLOCK_ENTRIES // GROUP // self.dim, 1)
        return Sampler(self._fill, self.shape, block_size, self._overflow_remedy)

    # The density.

    def _require_density(self) -> None:
        if self._scale.rank < self.dim:
            raise InputError(
                f"a singular law (rank {self._scale.rank} of {self.dim}) has no density"
            )

    def _table(self, x: NamedArrayLike, name: str, labels: Labels) -> Array:
        rows = as_rows(x, name)
        with about(name):
            table = real_array(rows)
        if order := align(column_labels(rows), name, labels, "the law" if self.labels else "upper"):
            table = table.take(order, axis=-1)
        if self.dim == 1 and table.shape[-1:] != (1,):
            table = table[..., None]
        return table

    def _points(self, x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        table = self._table(x, "x", self.labels)
        if table.shape[-1:] != self.shape:
            raise InputError(
                f"x has the shape {table.shape}, but its last axis must hold {self.dim} variables"
            )
        return table.reshape(-1, self.dim), table.shape[:-1]

    def _check_points(self, stack: Array) -> None:
        if not np.isfinite(stack).all():
            row, column = np.argwhere(~np.isfinite(stack))[0].tolist()
            value = "missing" if np.isnan(stack[row, column]) else stack[row, column]
            name = variable_name(column, self.labels)
            raise InputError(f"{name} is {value}, but a density needs every value finite", row)

    def _distances(self, stack: Array, centre: Array) -> Array:
        """(x - centre)' scale⁻¹ (x - centre) for each row. An overflow gives inf or NaN."""
        out = np.empty(len(stack))
        whiten_rows(self._scale.factor, centre, stack, np.empty((0, self.dim)), out)
        return out

    def _whitened(self, stack: Array) -> Array:
        out = np.empty(stack.shape)
        whiten_rows(self._scale.factor, self.centre, stack, out, np.empty(len(stack)))
        return out

    @property
    def score_names(self) -> list[str]:
        return [variable_name(index, self.labels) for index in range(self.dim)]


def checked_scale(
    name: str,
    matrix: ScaleLike | None,
    precision: ScaleLike | None,
    allow_singular: bool,
    jitter: float,
) -> Scale:
    scale = scale_or_precision(
        name, matrix, precision, allow_singular=allow_singular, jitter=jitter
    )
    return as_real_scale(scale, name=name, allow_singular=True) if scale.is_complex else scale


def _checked_mean(mean: NamedArrayLike, scale: Scale) -> tuple[Array, Labels]:
    """The mean in the scale's order, and the labels that either gives to the variables."""
    centre, labels = matched(mean, "the mean", scale.labels, to="the matrix"), scale.labels
    if centre.ndim == 0:
        centre = np.full(scale.dim, centre.item())
    elif centre.shape == (scale.dim,):
        labels = labels or column_labels(mean)
    else:
        size = f"{scale.dim} x {scale.dim}"
        raise InputError(f"the mean has the length {centre.size}, but the matrix is {size}")
    if not (finite := np.isfinite(centre)).all():
        index = int(finite.argmin())
        name = variable_name(index, labels)
        raise InputError(f"the mean of {name} is {centre[index]}; all must be finite")
    return centre, labels
