"""Quick checks of the Gibbs samplers and the diagnostics, against answers known in closed form."""

import math
from collections.abc import Iterable

import numpy as np

from variate import gibbs
from variate._random.streams import generator
from variate.diagnostics import Summary, summarize
from variate.validate.verdict import Check

LIMIT = 5.5  # In Monte Carlo standard errors, which are themselves estimates.
ESS_TOLERANCE = 0.25


def checks(seed: int) -> list[Check]:
    return [*_correlated_normal(seed), _far_tail(seed), _independent_prior(seed), _gaps(seed)]


def _correlated_normal(seed: int) -> list[Check]:
    """Each coordinate is an autoregression with coefficient ρ²."""
    rho = 0.6
    run = gibbs.normal([[1, rho], [rho, 1]], [1, -2], n=10_000, seed=seed, threads=1)
    x, y = run["x[1]"] - 1, run["x[2]"] + 2
    moments = summarize(np.stack([x, y, x * x, x * y], axis=-1), threads=1)
    expected = x.size * (1 - rho**2) / (1 + rho**2)
    error = abs(moments[0].ess_bulk / expected - 1)
    detail = f"{moments[0].ess_bulk:.0f} against {expected:.0f}: off by {error:.1%}"
    return [
        _means("Gibbs normal moments", moments, [0, 0, 1, rho]),
        Check(
            "effective sample size", error < ESS_TOLERANCE, f"{detail}, limit {ESS_TOLERANCE:.0%}"
        ),
    ]


def _far_tail(seed: int) -> Check:
    """Beyond a, the mean is a + 1/a - 2/a³ + ..."""
    run = gibbs.normal(1.0, lower=40, seed=seed, threads=1)
    return _means("Gibbs normal 40 sd out", run.summary, [40 + 1 / 40 - 2 / 40**3])


def _independent_prior(seed: int) -> Check:
    """A prior that pins the mean leaves Σ inverse Wishart, about that mean."""
    data = generator(0).normal(size=(14, 2))
    prior = gibbs.Prior(df=4, scale=np.eye(2), mean=[1, 0], cov=1e-14)
    run = gibbs.covariance(data, prior=prior, seed=seed, threads=1)
    offsets = data - [1, 0]
    mean = (np.eye(2) + offsets.T @ offsets) / (4 + len(data) - 3)
    return _means("Gibbs independent prior", run.summary[:5], [1, 0, *mean[np.triu_indices(2)]])


def _gaps(seed: int) -> Check:
    """With gaps in one column, the posterior factors into two regressions (Anderson 1957)."""
    data = generator(0).normal(size=(24, 2)) @ [[1, 0.8], [0, 0.6]]
    data[16:, 1] = math.nan
    run = gibbs.covariance(data, prior=gibbs.Prior(2, np.eye(2)), seed=seed, threads=1)
    first, (x, y) = data[:, 0], data[:16].T
    slope = (x - x.mean()) @ y / (1 + len(x) * x.var())
    variance = (1 + len(first) * first.var()) / (len(first) - 2)
    means = [first.mean(), y.mean() + slope * (first.mean() - x.mean()), variance, slope * variance]
    return _means("Gibbs missing data", run.summary[:4], means)


def _means(name: str, rows: list[Summary], truths: Iterable[float]) -> Check:
    errors = [
        abs(row.mean - truth) / row.mcse_mean for row, truth in zip(rows, truths, strict=True)
    ]
    worst = float(np.max(errors))
    return Check(name, worst < LIMIT, f"largest error {worst:.2f} standard errors, limit {LIMIT}")
