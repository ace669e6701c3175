"""Maximum likelihood for the scale and the degrees of freedom, in one pass over the matrices."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.roots import find_root
from variate.errors import InputError, NoSolutionError
from variate.multivariate.density import Density, deviances
from variate.multivariate.multigamma import expected_log_ratio
from variate.multivariate.standardise import (
    Matrices,
    MatrixError,
    Standardiser,
    check_sound,
    even_chunks,
    summed_gram,
)
from variate.scale import Labels, Scale, ScaleLike, as_scale, check_df, identity

LEAST_SPREAD = 1e-24  # Equal matrices leave a spread of about their rounding error squared.


class Fit(NamedTuple):
    df: float
    scale: Array
    loglik: float
    matrices: int


def wishart_fit(matrices: Matrices, df: float | None = None, *, labels: Labels = None) -> Fit:
    """The W(df, scale) most likely to give `matrices`. `df` is estimated unless it is given.

    `matrices` has shape (n, p, p), or is an iterator of such arrays. `labels` serve in messages.
    """
    return summarise(matrices, False, labels).fit(df)


def invwishart_fit(matrices: Matrices, df: float | None = None, *, labels: Labels = None) -> Fit:
    """The IW(df, scale) most likely to give `matrices`, which are as in `wishart.fit`."""
    return summarise(matrices, True, labels).fit(df)


class Summary(NamedTuple):
    """All that the likelihood depends on."""

    inverse: bool
    matrices: int
    centre: Scale  # The mean, or for the inverse law the harmonic mean.
    spread: float  # The mean deviance from the centre: the gap between log|centre| and mean log|X|.

    def loglik(self, df: float, scale: ScaleLike) -> float:
        density = Density(df, scale, self.inverse)
        deviance, logdet = density.terms(self.centre.matrix[None])
        mean_logdet = logdet + self.spread if self.inverse else logdet - self.spread
        return self.matrices * float(density.combine(deviance + self.spread, mean_logdet)[0])

    def fit(self, df: float | None) -> Fit:
        df = self._best_df() if df is None else check_df(df, self.centre.dim)
        with np.errstate(over="ignore"):
            scale = self.centre.matrix * df if self.inverse else self.centre.matrix / df
        return Fit(df, scale, self.loglik(df, as_scale(scale, name="the fit")), self.matrices)

    def _best_df(self) -> float:
        if self.matrices < 2 or self.spread < LEAST_SPREAD:
            raise NoSolutionError("estimating df takes two different matrices; give --df")
        dim = self.centre.dim
        # -E log|W/df| lies between 1/(df - p + 1) and p (p + 1)/(df - p + 1).
        excess = find_root(
            lambda excess: expected_log_ratio(dim - 1 + excess, dim) + self.spread,
            0.5 / self.spread,
            2 * dim * (dim + 1) / self.spread,
        )
        return dim - 1 + excess


def summarise(matrices: Matrices, inverse: bool, labels: Labels = None) -> Summary:
    chunks = even_chunks(matrices)
    first = next(chunks, None)
    if first is None:
        raise InputError("there are no matrices to fit")
    # Deviances from a nearby matrix are small, so their mean keeps the digits that a difference of
    # log determinants would lose at a large df. The first chunk's centre is that matrix.
    plain = Standardiser(identity(first[1].shape[1], labels), inverse)
    nearby = Standardiser(_centre(_total(*first, plain) / len(first[1]), inverse, labels), inverse)
    count, total, deviance = 0, np.zeros(first[1].shape[1:]), 0.0
    for start, stack in chain([first], chunks):
        total += _total(start, stack, plain)
        deviance += deviances(nearby(stack), 1.0)[0].sum()
        count += len(stack)
    centre = _centre(total / count, inverse, labels)
    offset = deviances(nearby(centre.matrix[None]), 1.0)[0][0]
    return Summary(inverse, count, centre, float(deviance / count - offset))


def _total(start: int, stack: Array, plain: Standardiser) -> Array:
    """The sum of the matrices, or of their inverses. `plain` has the identity for its scale."""
    check_sound(stack, start, plain.scale.labels)
    factors = plain(stack)
    for index in np.flatnonzero(factors[:, -1, -1] == 0)[:1]:
        raise MatrixError(
            "not positive definite, so its likelihood is zero; if it was rounded, save more digits",
            start + int(index),
        )
    with np.errstate(over="ignore", invalid="ignore"):
        return summed_gram(factors, inverse=True) if plain.inverse else stack.sum(axis=0)


def _centre(mean: Array, inverse: bool, labels: Labels) -> Scale:
    scale = as_scale(mean, labels=labels, name="the matrices' mean")
    return scale.inverse() if inverse else scale
