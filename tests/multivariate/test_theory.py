"""The theory shown beside draws, against SciPy's draws and sums of outer products."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from variate import invwishart, wishart
from variate._support.running import pooled, tally
from variate.multivariate import _marginals

SCALE = np.array([[2, 0.9, 0.3], [0.9, 1, -0.2], [0.3, -0.2, 4]])
MEANS = np.array([[0.0, 0, 0, 0], [0, 0, 0, 0], [1, 2, 0, 0]])
N = 40_000
FEATURES = {
    "matrix": np.copy,
    "trace": np.linalg.trace,
    "logdet": lambda w: np.linalg.slogdet(w)[1],
}


@pytest.fixture(scope="module", params=["wishart", "inverse", "noncentral"])
def case(request):
    rng = np.random.default_rng(1)
    if request.param == "wishart":
        return wishart(3.5, SCALE), stats.wishart.rvs(3.5, SCALE, N, rng)
    if request.param == "inverse":
        return invwishart(15, SCALE), stats.invwishart.rvs(15, SCALE, N, rng)
    vectors = np.linalg.cholesky(SCALE) @ rng.standard_normal((N, 3, 4)) + MEANS
    return wishart(4, SCALE, noncentrality=MEANS @ MEANS.T), vectors @ vectors.mT


def largest_gap(cdf, values):
    levels = np.linspace(0.02, 0.98, 25)
    return np.abs(cdf(np.quantile(values, levels)) - levels).max()


@pytest.mark.parametrize("emit", FEATURES)
def test_expected_moments(case, emit):
    law, draws = case
    values, theory = FEATURES[emit](draws), law.expected(emit)
    if "noncentrality" in law.settings and emit == "logdet":
        assert theory == (None, None)
    else:
        assert (np.abs(values.mean(axis=0) - theory.mean) < 4.5 * stats.sem(values)).all()
        np.testing.assert_allclose(values.std(axis=0), theory.deviation, rtol=0.03)


@pytest.mark.parametrize("make", [wishart, invwishart])
@pytest.mark.parametrize("emit", ["matrix", "trace"])
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_expected_moments_follow_the_units(make, emit, unit):
    plain = np.array(make(9, SCALE).expected(emit))
    np.testing.assert_allclose(make(9, SCALE * unit).expected(emit), plain * unit)


@pytest.mark.parametrize("emit", ["matrix", "trace"])
def test_moments_that_diverge_are_not_finite(emit):
    assert not np.isfinite(invwishart(4, SCALE).expected(emit)).any()
    mean, deviation = invwishart(6, SCALE).expected(emit)
    assert np.isposinf(deviation).all()
    np.testing.assert_allclose(mean, FEATURES[emit](SCALE / 2))


@pytest.mark.parametrize(("row", "column"), [(0, 0), (1, 0), (2, 2)])
def test_laws_of_entries(case, row, column):
    law, draws = case
    assert largest_gap(law.marginal((row, column)), draws[:, row, column]) < 0.01


def test_law_of_a_correlation(case):
    law, draws = case
    correlations = draws[:, 1, 0] / np.sqrt(draws[:, 0, 0] * draws[:, 1, 1])
    assert largest_gap(law.marginal((1, 0), "correlation"), correlations) < 0.01


@pytest.mark.parametrize(
    ("df", "dim"), [(0.5, 1), (1.4, 2), (6, 3), (1e6, 4), (11, 11), (40, 40), (1e4, 39), (200, 80)]
)
def test_law_of_an_eigenvalue(df, dim):
    draws = stats.wishart.rvs(df, np.eye(dim), N // dim**2 * 4, random_state=2)
    eigenvalues = np.linalg.eigvalsh(draws.reshape(-1, dim, dim)).ravel()
    assert largest_gap(_marginals.eigenvalue(df, dim), eigenvalues) < 0.012


def test_law_of_a_singular_draws_eigenvalue():
    normals = np.random.default_rng(3).standard_normal((N, 5, 2))
    eigenvalues = np.linalg.svd(normals, compute_uv=False) ** 2
    assert largest_gap(_marginals.eigenvalue(2, 5), eigenvalues) < 0.01


@given(st.lists(st.integers(1, 40), min_size=2, max_size=6), st.sampled_from([1e-300, 1, 1e300]))
def test_pooled_tallies_match_one_pass_in_any_units(sizes, unit):
    values = np.random.default_rng(4).normal(3, 1, (sum(sizes), 2))
    total = pooled(map(tally, np.split(values * unit, np.cumsum(sizes)[:-1])))
    np.testing.assert_allclose(total.mean, values.mean(axis=0) * unit, rtol=1e-13)
    np.testing.assert_allclose(total.deviation, values.std(axis=0, ddof=1) * unit, rtol=1e-12)
