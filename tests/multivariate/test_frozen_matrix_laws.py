"""Frozen matrix laws, generators, and arrays of parameters."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from variate import InputError, invwishart, mvnormal, wishart

SCALE = np.array([[2, 0.5], [0.5, 1]])
SCALES = np.array([SCALE, [[1, -0.8], [-0.8, 3]], 100 * np.eye(2)])
POINT = np.array([[9.0, 2], [2, 4]])
BOTH = pytest.mark.parametrize(
    ("law", "peer"), [(wishart, stats.wishart), (invwishart, stats.invwishart)], ids=["W", "IW"]
)


@BOTH
def test_scipys_names_mean_what_scipys_mean(law, peer):
    ours, theirs = law(7.5, SCALE), peer(7.5, SCALE)
    for name in ("mean", "mode", "var"):
        np.testing.assert_allclose(getattr(ours, name)(), getattr(theirs, name)())
    assert ours.pdf(POINT) == pytest.approx(theirs.pdf(POINT))
    assert ours.entropy() == pytest.approx(-theirs.logpdf(theirs.rvs(3000, 1).T).mean(), abs=0.15)


def test_a_frozen_law_keeps_its_parameters_and_pickles():
    matrix = SCALE.copy()
    law = wishart(5, matrix, noncentrality=POINT)
    draws = law.sample(3, seed=1)
    matrix *= 2
    with pytest.raises(AttributeError):
        law.df = 6
    for each in (law, pickle.loads(pickle.dumps(law))):
        assert np.array_equal(each.sample(3, seed=1), draws)
    assert np.array_equal(pickle.loads(pickle.dumps(law.draws(3, seed=1))).collect(1), draws)


@pytest.mark.parametrize("df", [5, [5, 6]])
def test_a_generator_is_advanced_and_excludes_a_seed(df):
    rng = np.random.default_rng(1)
    first, second = (invwishart.sample(df, SCALE, rng=rng) for _ in range(2))
    assert not np.array_equal(first, second)
    assert np.array_equal(first, invwishart.sample(df, SCALE, rng=np.random.default_rng(1)))
    with pytest.raises(InputError, match="not both"):
        invwishart.sample(df, SCALE, rng=rng, seed=1)


@BOTH
def test_each_law_of_an_array_has_its_own_independent_draws(law, peer):
    dfs = np.array([[12], [30.5]])
    draws = law.sample(dfs, SCALES, 4000, seed=1)
    assert draws.shape == (4000, 2, 3, 2, 2)
    means = np.array([[peer.mean(df, scale) for scale in SCALES] for df in dfs.ravel()])
    assert (np.abs(draws.mean(axis=0) - means) < 4.5 * stats.sem(draws)).all()
    np.testing.assert_allclose(law.mean(dfs, SCALES), means)
    assert np.abs(np.corrcoef(draws[..., 0, 0].reshape(4000, 6).T) - np.eye(6)).max() < 0.07
    assert np.array_equal(law.sample(dfs, SCALES, 2, seed=1, start=3998), draws[-2:])
    logdets = law.sample(dfs, SCALES, 5, seed=1, emit="logdet")
    np.testing.assert_allclose(logdets, np.linalg.slogdet(draws[:5])[1])


@BOTH
def test_densities_broadcast_with_the_parameters(law, peer):
    points, dfs = np.array([POINT, SCALE]), [4, 5, 6.5]
    expected = [[peer.logpdf(x, *pair) for pair in zip(dfs, SCALES, strict=True)] for x in points]
    np.testing.assert_allclose(law.logpdf(points[:, None], dfs, SCALES), expected)
    with pytest.raises(InputError, match=r"\(2,\) for x and \(3,\) for the parameters"):
        law.logpdf(points, dfs, SCALES)
    with pytest.raises(InputError, match="matrix 2: not symmetric"):
        law.logpdf(np.array([POINT, np.triu(POINT)])[:, None], dfs, SCALES)


def test_each_law_of_an_array_has_its_own_moments():
    assert np.isinf(invwishart.mean([3, 4], SCALE)[:, 0, 0]).tolist() == [True, False]
    assert np.isnan(invwishart.var([3, 4], SCALE)[:, 0, 1]).tolist() == [True, False]


@pytest.mark.parametrize(
    ("df", "scale", "words"),
    [
        ([5, 0.5], SCALE, "row 2: df must exceed"),
        (5, [SCALE, SCALE, -SCALE], "row 3: scale: not positive definite"),
        (5, [SCALE, np.triu(SCALE)], "row 2: scale: not symmetric"),
        (5, [SCALE, np.ones((2, 2))], "row 2: scale: singular"),
        ([5, 6], SCALES, "do not broadcast"),
        ([], SCALE, "holds no law"),
        (None, SCALE, "df must be a number, not None"),
    ],
)
def test_a_bad_element_is_named(df, scale, words):
    with pytest.raises(InputError, match=words):
        wishart(df, scale)


def test_a_list_of_data_frames_is_matched_by_name():
    frame = pd.DataFrame(SCALE, ["a", "b"], ["a", "b"])
    laws = wishart(5, [frame, frame.iloc[::-1, ::-1]])
    assert laws.labels == ("a", "b")
    assert np.array_equal(laws.mean(), [5 * SCALE, 5 * SCALE])


def test_the_noncentral_characteristic_function_is_that_of_outer_products():
    means = np.array([[1.0, 0, 0], [2, 1, 0]])
    normals = np.random.default_rng(1).standard_normal((100_000, 2, 3))
    vectors, theta = np.linalg.cholesky(SCALE) @ normals + means, POINT / 200
    expected = np.exp(1j * (theta * (vectors @ vectors.mT)).sum(axis=(1, 2))).mean()
    law = wishart(3, SCALE, noncentrality=means @ means.T)
    assert law.cf(theta) == pytest.approx(expected, abs=0.005)
    with pytest.raises(InputError, match="central and not singular"):
        law.logpdf(POINT)


@pytest.mark.parametrize("dim", [2, 40])
@pytest.mark.parametrize("law", [wishart, invwishart])
@pytest.mark.parametrize("varying", ["df", "scale", "both"])
def test_draws_in_bulk_have_each_elements_own_law(law, dim, varying):
    count = 8000 // dim**2
    dfs = dim + np.linspace(-0.5, 20, count) if varying != "scale" else dim + 1
    scales = stats.wishart.rvs(2 * dim, np.eye(dim), count, 1)
    scales = scales[0] if varying == "df" else scales
    draws = law.sample(dfs, scales, 2, seed=1)
    pairs = zip(np.broadcast_to(dfs, count), np.broadcast_to(scales, draws.shape[1:]), strict=True)
    scores = [law.normal_scores(draws[1, k], *pair) for k, pair in enumerate(pairs) if k % 4 == 0]
    assert stats.kstest(np.ravel(scores), "norm").pvalue > 1e-3
    logdets = law.sample(dfs, scales, seed=1, emit="logdet", threads=1)
    np.testing.assert_allclose(logdets[0], np.linalg.slogdet(draws[0])[1], atol=1e-3)


def test_each_row_can_have_its_own_mean_and_covariance():
    means = np.array([[0, 1], [10, 20], [-5, 5]])
    for cov in (SCALE, SCALES):
        law = mvnormal(cov, mean=means)
        draws = law.sample(5000, seed=1)
        assert (np.abs(draws.mean(axis=0) - means) < 4 * stats.sem(draws)).all()
        for k, own in enumerate(np.broadcast_to(cov, SCALES.shape)):
            np.testing.assert_allclose(np.cov(draws[:, k].T), own, atol=0.06 * own.max())
            expected = stats.multivariate_normal.logpdf(draws[:4, k], means[k], own)
            np.testing.assert_allclose(law.logpdf(draws[:4])[:, k], expected)


def test_a_long_array_of_laws_keeps_its_order_on_any_number_of_threads():
    variances = np.arange(1.0, 40_001).reshape(-1, 1, 1)
    draws = [wishart.sample(1e12, variances, seed=1, threads=count)[0] for count in (1, 2)]
    assert np.array_equal(*draws)
    np.testing.assert_allclose(draws[0], 1e12 * variances, rtol=1e-5)


def test_options_apply_to_each_law_of_an_array():
    draws = wishart.sample(9, SCALES, 4000, seed=1, project=[1, 1], jitter=1)
    expected = 9 * (SCALES.sum(axis=(1, 2)) + 2)
    np.testing.assert_allclose(draws.mean(axis=0).ravel(), expected, rtol=0.03)
