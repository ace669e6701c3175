"""Running totals of the scores. Apart from a fingerprint per draw, their size is fixed."""

import math

import numpy as np

from variate._random.streams import generator
from variate._support.arrays import Array
from variate.multivariate.standardise import summed_gram
from variate.validate.draws.blur import Claim
from variate.validate.draws.scores import Scores, chi_square_scores

EDGES = np.linspace(-5, 5, 41)  # Of the histograms.
MOST_WATCHED = 500  # Pivots, and normals, that are also tested one by one: all of them to p = 32.
LAGS = (1, 2, 3, 4)


class Moments:
    """The sums, sums of squares and histograms of some columns of scores."""

    def __init__(self, columns: int) -> None:
        self.count = 0
        self.sums, self.squares = np.zeros((2, columns))
        self.histograms = np.zeros((columns, len(EDGES) + 1))

    def add(self, scores: Array) -> None:
        self.count += len(scores)
        self.sums += scores.sum(axis=0)
        self.squares += np.einsum("ij,ij->j", scores, scores)
        positions = (scores - EDGES[0]) / (EDGES[1] - EDGES[0]) + 1
        bins = positions.clip(0, len(EDGES)).astype(np.intp)
        bins += np.arange(scores.shape[1]) * (len(EDGES) + 1)
        counts = np.bincount(bins.ravel(), minlength=self.histograms.size)
        self.histograms += counts.reshape(self.histograms.shape)


class Tally:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        dim = claim.scale.dim
        self.count, self.hidden, self.blind = 0, 0.0, False
        self.variances: Array | None = None  # The least and most that their scores can sum to.
        self.total = np.zeros((dim, dim))  # Of the whitened draws.
        self.pivots, self.normals, self.trace = Moments(1), Moments(1), Moments(1)
        self.directions = _directions(dim)
        self.forms = Moments(len(self.directions))

        self._pivots, self._normals = _spread_over(dim), _spread_over(dim * (dim - 1) // 2)
        size = len(self._pivots) + len(self._normals)
        self.watched = Moments(size)
        self.products = np.zeros((size, size))
        self.lagged = np.zeros((len(LAGS), size))
        self._recent = np.zeros((max(LAGS), size))

        self.fingerprints: list[np.ndarray] = []
        self.log_chances: list[np.ndarray] = []
        self._multipliers = generator(0).bit_generator.random_raw(dim * dim) | np.uint64(1)

    def add(self, stack: Array, scores: Scores) -> None:
        self.count += len(stack)
        self.hidden += scores.hidden
        self.blind = scores.blind
        if scores.variances is not None:
            before = 0 if self.variances is None else self.variances
            self.variances = before + scores.variances.sum(axis=1)
        self.pivots.add(scores.pivots.reshape(-1, 1))
        self.normals.add(scores.normals.reshape(-1, 1))
        self._add_watched(
            np.hstack([scores.pivots[:, self._pivots], scores.normals[:, self._normals]])
        )
        self._add_whitened(scores.factors)
        words = stack.reshape(len(stack), -1).view(np.uint64)
        self.fingerprints.append((words ^ (words >> np.uint64(29))) @ self._multipliers)
        self.log_chances.append(scores.log_chance.astype(np.float32))

    def position(self, watched: int) -> tuple[int, int]:
        """The row and column in the factor of a watched variable."""
        if watched < len(self._pivots):
            return self._pivots[watched], self._pivots[watched]
        index = self._normals[watched - len(self._pivots)]
        row = (1 + math.isqrt(8 * index + 1)) // 2
        return row, index - row * (row - 1) // 2

    def _add_watched(self, scores: Array) -> None:
        self.watched.add(scores)
        self.products += scores.T @ scores
        joined = np.vstack([self._recent, scores])
        for sums, lag in zip(self.lagged, LAGS, strict=True):
            sums += np.einsum("ij,ij->j", scores, joined[max(LAGS) - lag : -lag])
        self._recent = joined[-max(LAGS) :]

    def _add_whitened(self, factors: Array) -> None:
        df, scale, inverse = self.claim
        self.total += summed_gram(factors, inverse)
        traces = np.einsum("nij,nij->n", factors, factors)
        self.trace.add(chi_square_scores(traces, df * scale.dim)[:, None])
        images = np.tensordot(factors, self.directions, axes=(2 if inverse else 1, 1))
        self.forms.add(chi_square_scores(np.einsum("nik,nik->nk", images, images), df))


def _directions(dim: int) -> Array:
    """Unit vectors z, in whitened coordinates, that mix all the variables."""
    return np.array([np.ones(dim), (-1.0) ** np.arange(dim)]) / math.sqrt(dim)


def _spread_over(count: int) -> list[int]:
    """At most MOST_WATCHED evenly spaced indices, with the first and the last."""
    return list(np.linspace(0, count - 1, min(count, MOST_WATCHED)).round().astype(int).tolist())
