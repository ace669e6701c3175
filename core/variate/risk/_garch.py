"""The posterior of a GARCH law with skewed t shocks, as a weighted sample of laws.

A row's variance is (1 - share) usual + share recent. Here `recent` is a mean of the past squared
deviations, whose weights fade by `memory` in each row and may favour falls or rises. The sample
comes of adaptive importance sampling on fixed points, so a series always gives the same one.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from variate._kernels.series.garch import garch_log_sums, garch_variances
from variate._random import variates
from variate._random.streams import generator
from variate._support.arrays import Array, Indices
from variate.risk._shocks import SkewedT

# Each parameter but the usual variance is a function of a normal with this prior mean and sd.
# benchmarks/risk_calibration.py measures what they do.
FADING = -2.7, 0.5  # The log odds of 1 - memory: 95% of the memories are from 0.85 to 0.98.
SHARE = 2.0, 3.5  # Its log odds. It is under 0.2 for a sixth of the laws, and over 0.9 for half.
LEVERAGE = 0.0, 0.6  # Its inverse tanh.
HEAVINESS = 0.0, 3.0  # The log odds of LEAST_DF / df: a quarter of the laws have over 30 df.
SKEW = 0.0, 0.1  # Its inverse tanh.
PRIOR_MEANS, PRIOR_SDS = np.array([FADING, SHARE, LEVERAGE, HEAVINESS, SKEW]).T[:, :, None]
# Where volatility clusters, tails tend to be heavy too: this correlates the share and heaviness.
TOGETHER = 0.7
# The log of the usual variance over the sample's has the prior variance first + second / rows.
USUAL_SPREAD = 0.4, 70.0
LEAST_DF = 4.0  # Heavier tails have no kurtosis, and are left to the shocks themselves.
LEAST_VARIANCE = 1e-9  # Of a row, over the sample's. The kernel's products need this bound.
LARGEST_LOG_ODDS = 20.0  # Within it, no share rounds to 0 or 1.
PARAMETERS = 6

SEARCH_POINTS, FINAL_POINTS = 512, 1024
MOST_ROUNDS = 40
LEAST_EFFECTIVE_SHARE = 0.15  # Of the points. With fewer, the weights are tempered.
TEMPERING = 0.7  # They are raised to this power until enough are effective.
WIDENING = 1.15  # A proposal must be wider than its target.


class Proposal(NamedTuple):
    """A normal law of the coordinates: centre + factor z."""

    centre: Array
    factor: Array


PRIOR = Proposal(np.zeros((PARAMETERS, 1)), np.eye(PARAMETERS))


class Laws(NamedTuple):
    """GARCH laws, side by side. Variances are in units of the sample's."""

    usual: Array
    memory: Array
    share: Array
    leverage: Array  # A fall's square counts 1 + leverage times, and a rise's 1 - leverage.
    shocks: SkewedT

    def recursions(self, imbalance: float) -> Array:
        """The kernel's coefficients, for deviations of which this is the `imbalance_of`."""
        reaction = self.share * (1 - self.memory) / (1 + self.leverage * imbalance)
        floor = (1 - self.memory) * ((1 - self.share) * self.usual + LEAST_VARIANCE)
        falls, rises = reaction * (1 + self.leverage), reaction * (1 - self.leverage)
        return np.array([floor, self.memory, falls, rises])

    def first_variances(self) -> Array:
        return (1 - self.share) * self.usual + self.share + LEAST_VARIANCE

    def lasting(self, horizon: int) -> Array:
        """The mean, over the horizon's rows, of what is left of today's distance from usual."""
        decay = (1 - self.share) * (1 - self.memory)
        return np.asarray(-np.expm1(horizon * np.log1p(-decay)) / (horizon * decay))

    def mean_variances(self, today: Array, horizon: int) -> Array:
        """Of the horizon's rows, given the variance of the first."""
        return self.usual + self.lasting(horizon) * (today - self.usual)

    def summed_shocks(self, horizon: int) -> SkewedT:
        """The laws with about the kurtosis and skewness that a sum of `horizon` rows has.

        A shock's square comes back `echo` times in the variances of the later rows.
        """
        echo = self.share / (1 - self.share) * (1 - self.lasting(horizon))
        heaviness, skew = self.shocks
        excess = 6 * heaviness / (1 - 4 * heaviness)
        excess = (excess + 3 * (excess + 2) * echo * (echo + 2)) / horizon
        lean = (np.arctanh(skew) - 2 * echo * self.leverage) / math.sqrt(horizon)
        return SkewedT(excess / (4 * excess + 6), np.tanh(lean))


class Garch:
    """The posterior for a series that varies.

    Each row counts as `worth` of one. The search begins at `start`, such as the `proposal` of a
    fit to most of the same rows.
    """

    def __init__(
        self, series: Array, worth: float = 1.0, start: Proposal = PRIOR, points: int = FINAL_POINTS
    ) -> None:
        self.size = len(series)
        self.mean, self.unit = float(series.mean()), float(series.std(ddof=1))
        # The mean has taken one row's worth of the squares, and of the evidence.
        self.deviations = self.standardised(series) * math.sqrt(self.size / (self.size - 1))
        self.evidence = worth * (self.size - 1)
        self.imbalance = imbalance_of(self.deviations)
        self.proposal = self._search(start)
        self.coordinates, log_weights = self._weighed(self.proposal, points)
        self.weights = _normalised(log_weights)
        self.laws = self._laws(self.coordinates)[0]
        self.central = self._laws(self.coordinates @ self.weights[:, None])[0]

    def standardised(self, series: Array) -> Array:
        return (series - self.mean) / self.unit

    def variances(self, laws: Laws, deviations: Array, rows: Indices) -> Array:
        """For each of `rows`, each law's forecast from the deviations before it."""
        out = np.empty((len(rows), len(laws.usual)))
        recursions = laws.recursions(self.imbalance)
        garch_variances(deviations, recursions, laws.first_variances(), rows, out)
        return out

    def shocks(self) -> Array:
        """Each row's deviation over the volatility that the central law forecast for it."""
        variances = self.variances(self.central, self.deviations, np.arange(self.size))
        return np.asarray(self.deviations / np.sqrt(variances[:, 0]))

    def row_weights(self, horizon: int) -> Array:
        """The central law's forecast over the horizon, as weights on the rows' squares."""
        law = self.central
        _, memory, after_fall, after_rise = law.recursions(self.imbalance)[:, 0]
        reactions = np.where(self.deviations < 0, after_fall, after_rise)
        lasting = law.lasting(horizon)
        recent = lasting * reactions * memory ** np.arange(self.size)[::-1]
        return np.asarray(recent + (1 - lasting * law.share) * law.usual / self.size)

    def _search(self, proposal: Proposal) -> Proposal:
        """Move the proposal towards the posterior, by steps that leave many points some weight."""
        for _ in range(MOST_ROUNDS):
            coordinates, log_weights = self._weighed(proposal, SEARCH_POINTS)
            power, weights = 1.0, _normalised(log_weights)
            while _effective_share(weights) < LEAST_EFFECTIVE_SHARE:
                power *= TEMPERING
                weights = _normalised(power * log_weights)
            centre = coordinates @ weights[:, None]
            spread = (coordinates - centre) * np.sqrt(weights)
            proposal = Proposal(centre, WIDENING * np.linalg.cholesky(spread @ spread.T))
            if power == 1:
                break
        return proposal

    def _weighed(self, proposal: Proposal, count: int) -> tuple[Array, Array]:
        """Points of the proposal, and the log of the posterior's density over the proposal's."""
        normals = _fixed_normals(count)
        coordinates = proposal.centre + proposal.factor @ normals
        laws, log_prior = self._laws(coordinates)
        log_likelihood = self._log_likelihood(laws) * (self.evidence / self.size)
        return coordinates, log_prior + log_likelihood + 0.5 * np.square(normals).sum(axis=0)

    def _laws(self, coordinates: Array) -> tuple[Laws, Array]:
        """The laws at these coordinates, and their log prior."""
        standard, level = coordinates[:-1], coordinates[-1]
        scores = standard.copy()
        scores[3] = TOGETHER * standard[1] + math.sqrt(1 - TOGETHER**2) * standard[3]
        fading, share, leverage, heaviness, skew = PRIOR_MEANS + PRIOR_SDS * scores
        share = _logistic(share)
        # The larger the share, the less the rows say of the usual variance. In units of this
        # width its coordinate has about the same spread at every share, as a normal proposal needs.
        spread = USUAL_SPREAD[0] + USUAL_SPREAD[1] / self.evidence
        width = (1 / spread + self.evidence * (1 - share) ** 2 / 3) ** -0.5
        log_usual = level * width
        shocks = SkewedT(_logistic(heaviness) / LEAST_DF, np.tanh(skew))
        laws = Laws(np.exp(log_usual), _logistic(-fading), share, np.tanh(leverage), shocks)
        squares = np.square(standard).sum(axis=0) + np.square(log_usual) / spread
        return laws, np.log(width) - 0.5 * squares

    def _log_likelihood(self, laws: Laws) -> Array:
        log_height, shapes = laws.shocks.density_terms()
        sums = np.empty((2, len(log_height)))
        recursions = laws.recursions(self.imbalance)
        garch_log_sums(self.deviations, recursions, laws.first_variances(), shapes, sums)
        df = 1 / laws.shocks.heaviness
        return np.asarray(self.size * log_height + 0.5 * (df * sums[0] - (df + 1) * sums[1]))


def imbalance_of(deviations: Array) -> float:
    """The falls' share of the squares, less the rises'."""
    return -float(deviations @ np.abs(deviations) / (deviations @ deviations))


def _logistic(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-x.clip(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS))))


def _normalised(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())


def _effective_share(weights: Array) -> float:
    return 1 / float(weights @ weights) / len(weights)


@cache
def _fixed_normals(count: int) -> Array:
    """Columns of standard normals, whose mean is exactly 0 and whose covariance is exactly I."""
    half = variates.normals(generator(0), np.empty((PARAMETERS, count // 2)))
    half = np.linalg.solve(np.linalg.cholesky(half @ half.T / (count // 2)), half)
    return np.hstack([half, -half])
