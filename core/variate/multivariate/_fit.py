"""Maximum likelihood for the scale and the degrees of freedom, in one pass over the matrices."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from variate._kernels.linalg import whitening
from variate._support.arrays import Array
from variate._support.labels import Labels
from variate._support.parallel import ordered_map
from variate._support.roots import find_root
from variate.errors import InputError, NoSolutionError
from variate.multivariate._multigamma import expected_log_ratio
from variate.multivariate._standardise import (
    Matrices,
    MatrixError,
    Standardiser,
    check_sound,
    even_chunks,
)
from variate.scale import Scale, ScaleLike, as_scale, check_df, identity

if TYPE_CHECKING:
    from variate.multivariate._bartlett_law import BartlettLaw

LEAST_SPREAD = 1e-24  # Equal matrices leave a spread of about their rounding error squared.


class WishartFit(NamedTuple):
    """The estimates, the log likelihood there, and how many matrices were fitted."""

    df: float
    scale: Array
    loglik: float
    matrices: int


class Likelihood(NamedTuple):
    """All that the likelihood of some matrices depends on, under the laws of one class."""

    law: "type[BartlettLaw]"
    matrices: int
    centre: Scale  # The mean, or for the inverse law the harmonic mean.
    spread: float  # The mean deviance from the centre: the gap between log|centre| and mean log|X|.

    def loglik(self, df: float, scale: ScaleLike) -> float:
        law = self.law(df, scale)
        deviance, log_ratio = deviances(law._standardiser, self.centre.matrix[None], law.df)
        mean = law._combined(deviance.item() + self.spread, log_ratio.item() - self.spread)
        return self.matrices * mean

    def fit(self, df: float | None) -> WishartFit:
        df = self._best_df() if df is None else check_df(df, self.centre.dim)
        with np.errstate(over="ignore"):
            scale = self.law._scale_around(self.centre.matrix, df)
        loglik = self.loglik(df, as_scale(scale, name="the fit"))
        return WishartFit(df, scale, loglik, self.matrices)

    def _best_df(self) -> float:
        if self.matrices < 2 or self.spread < LEAST_SPREAD:
            raise NoSolutionError("estimating df takes two different matrices; give `df`")
        dim = self.centre.dim
        # -E log|W/df| lies between 1/(df - p + 1) and p (p + 1)/(df - p + 1).
        excess = find_root(
            lambda excess: expected_log_ratio(dim - 1 + excess, dim) + self.spread,
            0.5 / self.spread,
            2 * dim * (dim + 1) / self.spread,
        )
        return dim - 1 + excess


def likelihood_of(
    law: "type[BartlettLaw]", matrices: Matrices, labels: Labels = None, threads: int | None = 1
) -> Likelihood:
    chunks = even_chunks(matrices)
    first = next(chunks, None)
    if first is None:
        raise InputError("there are no matrices to fit")

    def totals(standardiser: Standardiser, chunk: tuple[int, Array]) -> tuple[int, Array, float]:
        """How many matrices, their sum as the law forms it, and the sum of their deviances."""
        start, stack = chunk
        check_sound(stack, start, labels)
        factors = standardiser(stack)
        for index in np.flatnonzero(factors[:, -1, -1] == 0)[:1]:
            raise MatrixError(
                "not positive definite, so its likelihood is zero; "
                "if it was rounded, save more digits",
                start + int(index),
            )
        with np.errstate(over="ignore", invalid="ignore"):
            return len(stack), law._summed(stack), factor_deviances(factors, 1.0)[0].sum()

    def centre_of(count: int, total: Array) -> Scale:
        return law._centre(as_scale(total / count, labels=labels, name="the matrices' mean"))

    # Deviances from a nearby matrix are small, so their mean keeps the digits that a difference of
    # log determinants would lose at a large df. The first chunk's centre is that matrix.
    plain = law._standardiser_for(identity(first[1].shape[1], labels))
    nearby = law._standardiser_for(centre_of(*totals(plain, first)[:2]))
    # An iterator may reuse its buffer, so only an array is read ahead by threads.
    every = chain([first], chunks)
    work, is_stream = partial(totals, nearby), isinstance(matrices, Iterator)
    count, total, deviance = 0, np.zeros(first[1].shape[1:]), 0.0
    for size, summed, own in (
        map(work, every) if is_stream else ordered_map(work, [*every], threads)
    ):
        count, deviance = count + size, deviance + own
        with np.errstate(over="ignore", invalid="ignore"):
            total += summed
    centre = centre_of(count, total)
    offset = deviances(nearby, centre.matrix[None], 1.0)[0][0]
    return Likelihood(law, count, centre, float(deviance / count - offset))


def deviances(standardiser: Standardiser, stack: Array, df: float) -> tuple[Array, Array]:
    """Each matrix's deviance tr B - p - log|B|, infinite outside the support, and log|B|."""
    return factor_deviances(standardiser(stack), df)


def factor_deviances(factors: Array, df: float) -> tuple[Array, Array]:
    """The same, from the standardised factors A of B = A A' / df."""
    deviance, log_ratio = np.empty(len(factors)), np.empty(len(factors))
    whitening.deviances(factors, df, deviance, log_ratio)
    return deviance, log_ratio
