"""Maximum likelihood for the scale and the degrees of freedom, in one pass over the matrices."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import Labels
from variate._support.parallel import ordered_map
from variate._support.roots import find_root
from variate.errors import InputError, NoSolutionError
from variate.multivariate import _products
from variate.multivariate._density import BartlettDensity
from variate.multivariate._multigamma import expected_log_ratio
from variate.multivariate._standardise import (
    Matrices,
    MatrixError,
    Standardiser,
    check_sound,
    deviances,
    even_chunks,
    factor_deviances,
    summed_gram,
)
from variate.scale import Scale, ScaleLike, as_scale, check_df, identity

LEAST_SPREAD = 1e-24  # Equal matrices leave a spread of about their rounding error squared.


class LawFamily(Protocol):
    """The class of the Wishart laws, or that of their inverses."""

    is_inverse: bool


class WishartFit(NamedTuple):
    """The estimates, the log likelihood there, and how many matrices were fitted."""

    df: float
    scale: Array
    loglik: float
    matrices: int


class Likelihood(NamedTuple):
    """All that the likelihood of some matrices depends on, under the laws of one family."""

    law: LawFamily
    matrices: int
    centre: Scale  # The mean, or for the inverse law the harmonic mean.
    spread: float  # The mean deviance from the centre: the gap between log|centre| and mean log|X|.

    def loglik(self, df: float, scale: ScaleLike) -> float:
        scale = as_scale(scale).as_complex() if self.centre.is_complex else as_scale(scale)
        density = BartlettDensity(check_df(df, scale.dim), scale, self.law.is_inverse)
        deviance, log_ratio = deviances(density.standardiser, self.centre.matrix[None], density.df)
        mean = density.from_deviance(deviance.item() + self.spread, log_ratio.item() - self.spread)
        return self.matrices * mean

    def fit(self, df: float | None) -> WishartFit:
        df = self._best_df() if df is None else check_df(df, self.centre.dim)
        with np.errstate(over="ignore", invalid="ignore"):
            scale = self.centre.matrix * df if self.law.is_inverse else self.centre.matrix / df
        loglik = self.loglik(df, as_scale(scale, name="the fit"))
        return WishartFit(df, scale, loglik, self.matrices)

    def _best_df(self) -> float:
        if self.matrices < 2 or self.spread < LEAST_SPREAD:
            raise NoSolutionError("estimating df takes two different matrices; give `df`")
        dim, parts = self.centre.dim, self.centre.parts
        # -E log|W/df| lies between 1/(parts (df - p + 1)) and p (p + 1)/(df - p + 1).
        excess = find_root(
            lambda excess: expected_log_ratio(dim - 1 + excess, dim, parts) + self.spread,
            0.5 / parts / self.spread,
            2 * dim * (dim + 1) / self.spread,
        )
        return dim - 1 + excess


class Totals(NamedTuple):
    matrices: int
    summed: Array  # The matrices, or for the inverse law their inverses.
    deviance: float

    def centre(self, inverse: bool, labels: Labels) -> Scale:
        """The matrix at which the deviance is 0, under the law that fits best."""
        mean = as_scale(self.summed / self.matrices, labels=labels, name="the matrices' mean")
        return mean.inverse() if inverse else mean


def likelihood_of(
    family: LawFamily,
    matrices: Matrices,
    labels: Labels = None,
    threads: int | None = 1,
    as_complex: bool = False,
) -> Likelihood:
    """The laws are complex if the matrices are, or if `as_complex`."""
    chunks, inverse = even_chunks(matrices, as_complex), family.is_inverse
    first = next(chunks, None)
    if first is None:
        raise InputError("there are no matrices to fit")
    # Deviances from a nearby matrix are small, so their mean keeps the digits that a difference of
    # log determinants would lose at a large df. The first chunk's centre is that matrix.
    plain = Standardiser(identity(first[1].shape[1]), inverse)
    nearby = Standardiser(_totals(plain, labels, first).centre(inverse, labels), inverse)
    work, every = partial(_totals, nearby, labels), chain([first], chunks)
    # An iterator may reuse its buffer, so only an array is read ahead by threads.
    is_stream = isinstance(matrices, Iterator)
    count, summed, deviance = 0, np.zeros_like(first[1][0]), 0.0
    for part in map(work, every) if is_stream else ordered_map(work, [*every], threads):
        count, deviance = count + part.matrices, deviance + part.deviance
        with np.errstate(over="ignore", invalid="ignore"):
            summed += part.summed
    centre = Totals(count, summed, deviance).centre(inverse, labels)
    offset = deviances(nearby, centre.matrix[None], 1.0)[0][0]
    return Likelihood(family, count, centre, float(deviance / count - offset))


def _totals(standardiser: Standardiser, labels: Labels, chunk: tuple[int, Array]) -> Totals:
    start, stack = chunk
    check_sound(stack, start, labels)
    factors = standardiser(stack)
    failed = factors[:, -1, -1] == 0
    if failed.any():
        raise MatrixError(
            "not positive definite, so its likelihood is zero; if it was rounded, save more digits",
            start + int(failed.argmax()),
        )
    with np.errstate(over="ignore", invalid="ignore"):
        summed = _summed_inverses(stack) if standardiser.inverse else np.einsum("nij->ij", stack)
        return Totals(len(stack), summed, factor_deviances(factors, 1.0)[0].sum())


def _summed_inverses(stack: Array) -> Array:
    factors = Standardiser(identity(stack.shape[1]), inverse=True)(stack)
    with _products.blas():
        return summed_gram(factors, inverse=True)
