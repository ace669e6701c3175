"""What the tests need of a law: a way from its draws to independent standard normal scores."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from variate._kernels.linalg.scoring import products_of_rows
from variate._support.arrays import Array
from variate._support.labels import Labels
from variate.validate.draws._rounding import Rounding

MARGIN = 50  # A variable is visible if its rounding error is this many times below its own size.
ARITHMETIC_ERROR = 1e-12  # The error that a sampler's own arithmetic may leave in a correlation.
NULL_ERROR = 1e-9  # The share of a draw that may show along a computed null vector.
LARGEST_SCORE = 1e50  # Stands for infinity: it fails every test, but its powers stay finite.
MOST_WATCHED = 500  # Scores of one kind that are also tested one by one.
MOST_HIDDEN = 0.99  # Draws fail if rounding hides more than this share of their variation.
PROBED_SCORES = 2**13  # Scored twice, to see how far rounding moves them.
USUAL_SHARE = 0.9  # The blur is this quantile of their moves. Larger ones lie at an edge.
TOLERATED_BIAS = 0.3  # In standard errors of the mean square of the scores.
FEW_ROWS = 12  # Up to here, our kernel multiplies long rows faster than BLAS does.
EACH = "each variable"


class Finding(NamedTuple):
    """A p-value that is exact or errs on the high side, and what the test saw."""

    p_value: float
    seen: str

    def allowing_for(self, tests: float) -> "Finding":
        """Bonferroni's bound, for the worst of several tests."""
        return self._replace(p_value=min(1.0, tests * self.p_value))


class Scores(NamedTuple):
    """What a chunk of draws shows."""

    tested: dict[str, Array]  # For each check, rows that should be standard normal.
    hidden: float  # How many draws' worth of variation rounding hides.
    sums: dict[str, Array]  # For the law's own tests, which get their totals over all chunks.


class Opening(NamedTuple):
    """What the first chunk says of a stream."""

    draws: Array
    rounding: Rounding
    labels: Labels
    is_long: bool  # Whether enough draws may follow to repay a table of scores.


class Scorer(ABC):
    """Undoes a law's construction. Any number of threads may call it at once."""

    rounding: Rounding
    size: int  # How many scores a draw has.
    names: dict[str, list[str]]  # Of the rows of `Scores.tested`.
    # Checks that pool these rows of `tested[EACH]`, and so need no scores of their own.
    pools: Mapping[str, np.ndarray] = MappingProxyType({})
    are_independent = True  # Whether the scores in `tested[EACH]` are, within one draw.
    resolution: float  # Scores may lie on a lattice up to this coarse.
    support: str  # What every draw must be.
    unexplained: str  # What to suspect when no wrong parameter explains a failure.

    @abstractmethod
    def __call__(self, stack: Array, rng: Generator) -> Scores:
        """Raises an InputError with its index for a draw that no rounding of a valid one gives.

        `tested[EACH]` holds some or all of each draw's scores, starting with its first three.
        """

    @abstractmethod
    def likely_mistake(self, draws: Array, dependent: bool) -> str | None:
        """The usual mistake that best explains the draws, unless none beats the claimed law."""

    @abstractmethod
    def can_test(self, count: int) -> bool:
        """Whether rounding leaves the scores of this many draws fit to be tested."""

    def is_too_coarse(self, count: int, hidden: float) -> bool:
        """Whether the draws fail for a rounding that hides this share of their variation."""
        return hidden > MOST_HIDDEN or not self.can_test(count)

    def findings(self, sums: Mapping[str, Array], count: int, testable: bool) -> dict[str, Finding]:
        """The law's own tests."""
        return {}

    def repeats(self, early_draws: Sequence[Array]) -> Finding | None:
        """The law's own test for draws that recur, if equal draws do not have equal scores."""
        return None

    def parameter_errors(self, shift: float) -> tuple[float | None, float | None]:
        """The relative error in the scale, and the error in df, that shift a score so far."""
        return None, None


def row_products(rows: Array) -> Array:
    """The sum of the products of each pair of rows. The second of a complex pair is conjugated."""
    if len(rows) > FEW_ROWS or np.iscomplexobj(rows):
        return np.asarray(rows @ rows.conj().T)
    products = np.empty((len(rows), len(rows)))
    products_of_rows(np.ascontiguousarray(rows), products)
    return products


def watched_among(*kinds: np.ndarray) -> np.ndarray:
    """The first three scores, and up to MOST_WATCHED evenly spaced ones of each kind."""
    spread = [
        kind[np.linspace(0, len(kind) - 1, min(len(kind), MOST_WATCHED)).round().astype(int)]
        for kind in kinds
    ]
    first = np.sort(np.concatenate(kinds))[:3]
    return np.array(sorted(set(np.concatenate([first, *spread]).tolist())), int)


def usual_blur(plain: Array, moved: Array) -> Array:
    """For each variable, how far a change within the rounding moves its scores as a rule.

    Both arrays have a row for each draw.
    """
    shifts = np.nan_to_num(np.abs(moved - plain) / np.maximum(np.abs(plain), 1))
    return np.asarray(np.sort(shifts, axis=0)[int(USUAL_SHARE * len(shifts))])


def blur_is_harmless(blur: Array, count: int) -> bool:
    """Rounding and dithering each add the square of the blur to a score's variance."""
    bias = 2 * blur**2
    worst = max(bias.max(), bias.mean() * math.sqrt(len(blur)))
    return bool(worst * math.sqrt(count / 2) < TOLERATED_BIAS)
