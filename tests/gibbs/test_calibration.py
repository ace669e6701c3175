"""Simulation-based calibration (Talts et al. 2018).

Parameters are drawn from the prior by SciPy, and data from them. If a sampler is right, the rank
of the truth among its draws is uniform. Under a flat prior on the coefficients that holds for any
fixed truth, because the posterior moves with the data.
"""

import numpy as np
import pytest
from scipy import stats

from calibration import DRAWS, least_p_value
from variate import gibbs

REPLICATES = 300
DF, SCALE = 4, np.array([[2.0, 0.9], [0.9, 1.0]])
MEAN = np.array([[1.0, -1.0], [0.5, 2.0]])
KAPPA = np.array([[1.0, 0.4], [0.4, 2.0]])
COV = 0.3 * np.eye(4) + 0.2
X = np.linspace(0, 3, 8)
SAMPLERS = [
    ("flat", 0),
    ("flat", 1),
    ("conjugate", 0),
    ("conjugate", 1),
    ("independent", 0),
    ("independent", 1),
]


def regression_ranks(kind, gaps, df_error):
    rng = np.random.default_rng(5)
    extras = {
        "flat": {},
        "conjugate": {"mean": MEAN, "kappa": KAPPA},
        "independent": {"mean": MEAN, "cov": COV},
    }[kind]
    prior = gibbs.Prior(DF + df_error, SCALE, **extras)
    for seed, sigma in enumerate(stats.invwishart.rvs(DF, SCALE, REPLICATES, random_state=rng)):
        cov = np.kron(sigma, np.linalg.inv(KAPPA)) if kind == "conjugate" else COV
        stacked = rng.multivariate_normal(MEAN.T.ravel(), cov)
        b = stacked.reshape(2, 2).T
        y = b[0] + np.outer(X, b[1]) + rng.multivariate_normal([0, 0], sigma, len(X))
        if gaps:
            y[[0, 3], 0] = y[[2, 7], 1] = np.nan
        run = gibbs.regression(y, X, prior=prior, n=DRAWS, chains=1, burn_in=50, thin=8, seed=seed)
        correlation = sigma[0, 1] / np.sqrt(sigma[0, 0] * sigma[1, 1])
        yield (run.draws[0] < [*stacked, *sigma[np.triu_indices(2)], correlation]).sum(axis=0)


@pytest.mark.parametrize(("kind", "gaps"), SAMPLERS)
def test_regression_is_calibrated(kind, gaps):
    assert least_p_value(list(regression_ranks(kind, gaps, 0))) > 0.01


def test_calibration_catches_a_wrong_df():
    assert least_p_value(list(regression_ranks("independent", 1, 2))) < 1e-4


def normal_ranks(error):
    """The truths are exact draws of the truncated law, by rejection."""
    cov = np.array([[1, 0.7, 0.2], [0.7, 2, -0.5], [0.2, -0.5, 1]])
    lower, upper = [0.5, -np.inf, -1], [np.inf, 1.5, 0]
    exact = np.random.default_rng(6).multivariate_normal([0, 1, 0], cov, 100_000)
    exact = exact[((exact > lower) & (exact < upper)).all(axis=1)][:2000]
    run = gibbs.normal(
        cov * error, [0, 1, 0], lower=lower, upper=upper, n=500 * DRAWS, thin=4, seed=1
    )
    return (run.draws.reshape(2000, DRAWS, 3) < exact[:, None]).sum(axis=1)


def test_truncated_normal_is_calibrated_and_a_wrong_scale_is_not():
    assert least_p_value(normal_ranks(1)) > 0.01
    assert least_p_value(normal_ranks(1.3)) < 1e-4
