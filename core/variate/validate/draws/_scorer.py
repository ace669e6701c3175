"""What the tests need of a law: a way from its draws to independent standard normal scores."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from variate import ncx2
from variate._kernels.linalg.scoring import to_normal_scores
from variate._support.arrays import Array
from variate.validate.draws._rounding import Rounding

MARGIN = 50  # A variable is visible if its rounding error is this many times below its own size.
ARITHMETIC_ERROR = 1e-12  # The error that a sampler's own arithmetic may leave in a correlation.
LARGEST_SCORE = 1e50  # Stands for infinity: it fails every test, but its powers stay finite.
MOST_WATCHED = 500  # Scores of one kind that are also tested one by one.
MOST_HIDDEN = 0.99  # Draws fail if rounding hides more than this share of their variation.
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

    tested: dict[str, Array]  # For each check, columns that should be standard normal.
    hidden: float  # How many draws' worth of variation rounding hides.
    sums: dict[str, Array]  # For the law's own tests, which get their totals over all chunks.


class Scorer(ABC):
    """Undoes a law's construction. Any number of threads may call it at once."""

    rounding: Rounding
    size: int  # How many scores a draw has.
    columns: dict[str, list[str]]  # The names of the columns of `Scores.tested`.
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

    def parameter_errors(self, shift: float) -> tuple[float | None, float | None]:
        """The relative error in the scale, and the error in df, that shift a score so far."""
        return None, None


def scores_of_chi_squares(values: Array, df: float | Array) -> Array:
    """The standard normal quantiles at the same probabilities."""
    return scores_of_probabilities(ncx2.cdf(values, df, 0.0, threads=1))


def scores_of_probabilities(probabilities: Array | float) -> Array:
    scores = np.array(probabilities, order="C")
    to_normal_scores(scores.reshape(-1))
    return scores


def watched_among(*kinds: np.ndarray) -> np.ndarray:
    """The first three scores, and up to MOST_WATCHED evenly spaced ones of each kind."""
    spread = [
        kind[np.linspace(0, len(kind) - 1, min(len(kind), MOST_WATCHED)).round().astype(int)]
        for kind in kinds
    ]
    return np.unique(np.concatenate([np.sort(np.concatenate(kinds))[:3], *spread]))
