"""The Wishart part of `validate engine`."""

import math
from collections.abc import Iterator

import numpy as np

from variate import invwishart, ncx2, wishart
from variate._support.arrays import Array
from variate.multivariate.parts import KERNEL_DIM
from variate.validate.draws import validate_draws
from variate.validate.verdict import Check, at_most

# Correlated, with unequal variances, because a diagonal scale would hide a transposed factor.
SCALE = np.array([[4, 1.25, -0.75], [1.25, 2.5, 0.375], [-0.75, 0.375, 1.5]])
HERMITIAN = SCALE + 0.5j * np.array([[0, 1, 1], [-1, 0, 1], [-1, -1, 0]])
POINT = np.array([[3.5, 1, -0.5], [1, 3, 0.25], [-0.5, 0.25, 1.25]])
NEAR_SCALE = SCALE + POINT / 2**15
DF = 6.5
DRAWS = 20_000

# Each statistical check fails a sound engine for about one seed in a million.
FALSE_ALARM = 1e-6
STANDARD_ERRORS = 5.5

# Law, df, x, log density and entropy, from `values` in tests/reference/make_wishart.py.
STORED = (
    (wishart, 6, 8 * POINT, -19.898509085043429997, 18.407125394360185016),
    (wishart, 2.001, POINT, -18.219754266880317786, -1980.4610446937545895),
    (wishart, 40.5, POINT / 1024, -542.5484938328103901, 25.120017441667118113),
    (wishart, 2**30, NEAR_SCALE * 2**30, -74.432298281344031122, 76.538640957376483992),
    (invwishart, 6, 8 * POINT, -45.241507665069197857, 1.8944579842721314389),
    (invwishart, 2.001, POINT, -18.278466670960897339, 6023.6765160323575435),
    (invwishart, 40.5, POINT / 1024, -1251.0224241741671537, -18.686532426577935013),
    (invwishart, 2**30, NEAR_SCALE / 2**30, 175.10070859394084252, -172.99434402185208558),
)
DENSITY_LIMIT = 1e-11  # One rounding of x moves the rows with df = 2^30 by 3e-13.
ENTROPY_LIMIT = 1e-13


def checks(seed: int) -> list[Check]:
    draws = wishart.sample(DF, SCALE, DRAWS, seed=seed)
    return [*_stored_values(), *_moments(draws), _quadratic_form(draws), *_batteries(draws, seed)]


def _stored_values() -> Iterator[Check]:
    found = [(law.logpdf(x, df, SCALE), law.stats(df, SCALE).entropy) for law, df, x, *_ in STORED]
    density, entropy = np.abs(np.divide(found, [row[3:] for row in STORED]) - 1).max(axis=0)
    yield at_most("Wishart stored densities", "relative error", density, DENSITY_LIMIT)
    yield at_most("Wishart stored entropies", "relative error", entropy, ENTROPY_LIMIT)


def _moments(draws: Array) -> Iterator[Check]:
    exact = wishart.stats(DF, SCALE)
    deviations = draws - np.asarray(exact.mean)
    for name, errors in (("means", deviations), ("variances", deviations**2 - exact.variance)):
        scores = errors.mean(axis=0) / errors.std(axis=0) * math.sqrt(len(draws))
        worst = np.abs(scores).max()
        yield at_most(f"Wishart {name}", "worst gap in standard errors", worst, STANDARD_ERRORS)


def _quadratic_form(draws: Array) -> Check:
    """z'Wz / z'Sz is chi-square. The limit is Massart's, on Kolmogorov's distance."""
    z = np.array([1.0, -1.0, 2.0])
    ratios = np.sort(np.nan_to_num(draws @ z @ z / (z @ SCALE @ z)))
    midpoints = (np.arange(len(draws)) + 0.5) / len(draws)
    distance = np.abs(ncx2.cdf(ratios, DF, 0.0) - midpoints).max() + 0.5 / len(draws)
    limit = math.sqrt(math.log(2 / FALSE_ALARM) / (2 * len(draws)))
    return at_most("Wishart z'Wz is chi-square", "largest gap between the CDFs", distance, limit)


def _batteries(draws: Array, seed: int) -> Iterator[Check]:
    """`validate draws` on each path through the sampler."""
    dim = KERNEL_DIM + 8  # Smaller products never reach BLAS.
    large = 0.5 ** np.abs(np.subtract.outer(range(dim), range(dim)))
    yield _battery("Wishart draws", draws[:5000], DF, SCALE, inverse=False)
    for name, law, df, scale, count in (
        ("Wishart draws near df = p - 1", wishart, 2.1, SCALE, 1000),
        ("Wishart draws through BLAS", wishart, dim + 4, large, 100),
        ("complex Wishart draws", wishart, DF, HERMITIAN, 1000),
        ("inverse Wishart draws", invwishart, DF, SCALE, 3000),
        ("inverse Wishart draws through BLAS", invwishart, dim + 4, large, 100),
    ):
        yield _battery(name, law.sample(df, scale, count, seed=seed), df, scale, law is invwishart)


def _battery(name: str, draws: Array, df: float, scale: Array, inverse: bool) -> Check:
    verdict = validate_draws(draws, df, scale, inverse=inverse, alpha=FALSE_ALARM)
    detail = f"family-wise p = {verdict.p_value:.2g}, limit {FALSE_ALARM:g}"
    return Check(name, verdict.ok, f"{detail}; {verdict.cause}" if verdict.cause else detail)
