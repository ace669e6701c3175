"""From values of scalar laws to the standard normal values that have the same probabilities."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from variate import ncx2
from variate._kernels.linalg.scoring import look_up_scores, to_normal_scores
from variate._support.arrays import Array
from variate.errors import VariateError
from variate.univariate.base import ScalarLaw

MOST_CELLS, MOST_TABLES = 1024, 100
MANTISSA_BITS = 52
LEAST_TAIL = 1e-7  # A table reaches this far into each tail.
TABLE_ERROR = 1e-7  # In a score. It would take 10¹⁴ draws to show.
NODES = np.array([0, 0.25, 0.75, 1])  # Where in a cell its cubic is exact. It errs most at 0.5.

Transform = Callable[[Array], Array]


class ScoreTable(NamedTuple):
    """The arguments of `look_up_scores`, for one law."""

    cubics: Array
    first: int
    shift: int


class ScoreMap:
    """Scores rows of values, each row by its own law.

    For a long stream, the scores are interpolated in tables. A table is used only if it is within
    TABLE_ERROR in the middle of every cell, and a value beyond its ends is scored by the law.
    """

    def __init__(self, laws: Callable[[Any], ScalarLaw], rows: int, is_long: bool) -> None:
        """`laws` gives those of a row or an array of rows, as one law. They share their support."""
        self._laws, self._rows = laws, np.arange(rows)[:, None]
        self.tables: list[ScoreTable | None] = []
        if is_long and rows <= MOST_TABLES:
            with suppress(VariateError), np.errstate(all="ignore"):
                self._forward, backward = _onto_positives(laws(0))
                self.tables = [_table(laws(row), self._forward, backward) for row in range(rows)]

    def __call__(self, values: Array) -> Array:
        if not any(self.tables):
            return _exact_scores(self._laws(self._rows), values)
        with np.errstate(all="ignore"):
            bits = np.ascontiguousarray(self._forward(values)).view(np.int64)
        scores = np.empty(values.shape)
        for row, table in enumerate(self.tables):
            if table is None:
                scores[row] = _exact_scores(self._laws(row), values[row])
            elif look_up_scores(bits[row], *table, scores[row]):
                missed = np.isnan(scores[row])
                scores[row, missed] = _exact_scores(self._laws(row), values[row, missed])
        return scores


def _exact_scores(law: ScalarLaw, values: Array) -> Array:
    return scores_of_probabilities(law.cdf(values, threads=1))


def _table(law: ScalarLaw, forward: Transform, backward: Transform) -> ScoreTable | None:
    ends = forward(np.array([law.ppf(LEAST_TAIL), law.isf(LEAST_TAIL)]))
    if not 0 < ends[0] < ends[1] < math.inf:
        return None
    lowest, highest = ends.view(np.int64).tolist()
    shift = ((highest - lowest) // MOST_CELLS).bit_length()
    if shift > MANTISSA_BITS:  # A cell would span several powers of 2.
        return None
    edges = (np.arange(lowest >> shift, (highest >> shift) + 2) << shift).view(float)
    places = edges[:-1, None] + np.diff(edges)[:, None] * np.append(NODES, 0.5)
    scores = _exact_scores(law, backward(places))
    cubics = scores[:, :4] @ np.linalg.inv(np.vander(NODES, increasing=True)).T
    errors = np.abs(cubics @ 0.5 ** np.arange(4) - scores[:, 4])
    return ScoreTable(cubics, lowest >> shift, shift) if errors.max() <= TABLE_ERROR else None


def _onto_positives(law: ScalarLaw) -> tuple[Transform, Transform]:
    """A smooth map from the support to the positive numbers, and its inverse."""
    lowest, highest = law.support()
    if lowest == 0 and highest == math.inf:
        return np.asarray, np.asarray
    if math.isfinite(highest - lowest):
        return (
            lambda x: (x - lowest) / (highest - x),
            lambda odds: lowest + (highest - lowest) * (odds / (1 + odds)),
        )
    lower, centre, upper = law.ppf([0.25, 0.5, 0.75], threads=1)
    return (
        lambda x: np.exp(np.arcsinh((x - centre) / (upper - lower))),
        lambda t: centre + (upper - lower) * (t - 1 / t) / 2,
    )


def chi_square_map(dfs: Array, ncps: Array | float = 0.0, is_long: bool = False) -> ScoreMap:
    noncentralities = np.broadcast_to(ncps, dfs.shape)
    return ScoreMap(lambda rows: ncx2(dfs[rows], noncentralities[rows]), len(dfs), is_long)


def scores_of_chi_squares(values: Array, df: float | Array) -> Array:
    return scores_of_probabilities(ncx2.cdf(values, df, 0.0, threads=1))


def scores_of_probabilities(probabilities: Array | float) -> Array:
    scores = np.array(probabilities, order="C")
    to_normal_scores(scores.reshape(-1))
    return scores
