"""Every kind of draw against an independent construction or an exact law."""

import numpy as np
import pytest
from scipy import stats

from variate import InputError, invwishart, wishart

ALPHA = 1e-4
N = 20_000


def correlated(dim):
    spread = 1 + np.arange(dim) / dim
    return 0.6 ** np.abs(np.subtract.outer(range(dim), range(dim))) * np.outer(spread, spread)


def outer_products(df, root, means=0, count=N):
    """Sums of df outer products of normal vectors: the definition."""
    noise = np.random.default_rng(0).standard_normal((count, root.shape[1], df))
    vectors = root @ noise + means
    return vectors @ vectors.mT


def same_law(first, second):
    """Whether corner entries and random linear, quadratic and cubic functions are alike."""
    weights = np.random.default_rng(1).standard_normal((3, *first.shape[1:]))

    def features(draws):
        linear = [(draws * weight).sum(axis=(1, 2)) for weight in weights]
        mixed = draws @ weights[0]
        powers = [np.trace(power, axis1=1, axis2=2) for power in (mixed @ mixed, mixed @ draws)]
        corners = [draws[:, 0, 0], draws[:, -1, 0], draws[:, -1, -1]]
        return np.round([*corners, *linear, *powers, np.prod(linear, axis=0)], 10)

    tests = stats.ks_2samp(features(first), features(second), axis=1, method="asymp")
    return tests.pvalue.min() > ALPHA


def padded(means, df):
    return np.pad(means, [(0, 0), (0, df - means.shape[1])])


@pytest.mark.parametrize(("dim", "df", "count"), [(1, 1, N), (3, 3, N), (6, 9, N), (53, 54, 1500)])
def test_both_laws_match_their_definition(dim, df, count):
    scale = correlated(dim)
    defined = outer_products(df, np.linalg.cholesky(scale), count=count)
    assert same_law(wishart.sample(df, scale, count, seed=1), defined)
    inverse = invwishart.sample(df, np.linalg.inv(scale), count, seed=2)
    assert same_law(np.linalg.inv(inverse), defined)


def test_the_comparison_catches_planted_faults():
    scale = correlated(3)
    root = np.linalg.cholesky(scale)
    defined = outer_products(5, root)
    assert not same_law(wishart.sample(5.3, scale, N, seed=1), defined)
    assert not same_law(wishart.sample(5, root.T @ root, N, seed=1), defined)
    means = padded(np.array([[2.0], [0], [1]]), 5)
    shifted = defined + means @ means.T  # The right mean, but not the noncentral law.
    assert not same_law(wishart.sample(5, scale, N, seed=1, noncentrality=means @ means.T), shifted)


@pytest.mark.parametrize("df", [2.3, 4.5])
def test_a_fractional_df_matches_scipy(df):
    scale = correlated(3)
    for ours, theirs in ((wishart, stats.wishart), (invwishart, stats.invwishart)):
        assert same_law(ours.sample(df, scale, N, seed=3), theirs.rvs(df, scale, N, random_state=4))


@pytest.mark.parametrize(("dim", "rank", "df"), [(4, 4, 2), (4, 2, 5), (4, 3, 1), (40, 20, 17)])
def test_singular_draws_match_the_definition(dim, rank, df):
    count = N if dim < 10 else 2000
    root = np.random.default_rng(2).standard_normal((dim, rank))
    draws = wishart.sample(df, root @ root.T, count, seed=5, allow_singular=True)
    assert same_law(draws, outer_products(df, root, count=count))
    assert np.median(np.linalg.matrix_rank(draws[:20], rtol=1e-11)) == min(rank, df)


def test_a_semidefinite_scale_takes_any_df_above_its_rank_less_one():
    root = np.array([[1.0, 0], [2, 1], [0, 3], [0, 0]])
    draws = wishart.sample(1.5, root @ root.T, N, seed=6, allow_singular=True)
    assert same_law(draws, root @ stats.wishart.rvs(1.5, np.eye(2), N, random_state=1) @ root.T)


@pytest.mark.parametrize(
    ("dim", "scale_rank", "mean_rank", "df"),
    [
        (1, 1, 1, 1),
        (3, 3, 1, 4),
        (3, 3, 3, 3),
        (5, 5, 4, 7),
        (4, 4, 2, 2),
        (4, 2, 1, 3),
        (4, 3, 3, 3),
        (5, 2, 4, 6),
        (3, 0, 2, 2),
        (26, 26, 5, 27),
    ],
)
def test_noncentral_draws_match_the_definition(dim, scale_rank, mean_rank, df):
    rng, count = np.random.default_rng(3), N if dim < 10 else 2000
    root, means = rng.standard_normal((dim, scale_rank)), rng.standard_normal((dim, mean_rank))
    options = {"noncentrality": means @ means.T, "allow_singular": True}
    draws = wishart.sample(df, root @ root.T, count, seed=7, **options)
    assert same_law(draws, outer_products(df, root, padded(means, df), count))


@pytest.mark.parametrize("df", [2.05, 2.6, 4.4])
def test_noncentral_draws_have_the_exact_laplace_transform_at_a_fractional_df(df):
    scale, shift = correlated(3), np.diag([0.5, 2, 6]) + 0.3
    draws = wishart.sample(df, scale, 400_000, seed=8, noncentrality=shift)
    for root in np.random.default_rng(4).standard_normal((6, 3, 3)) / 5:
        theta = root @ root.T
        spread = np.eye(3) + 2 * scale @ theta
        exponent = np.trace(theta @ np.linalg.solve(spread, shift))
        exact = np.linalg.det(spread) ** (-df / 2) * np.exp(-exponent)
        found = np.exp(-np.tensordot(draws, theta))
        assert abs(found.mean() - exact) < 4 * stats.sem(found)


def test_a_projection_has_the_law_of_projected_draws():
    scale, rows = correlated(4), np.array([[1, -1, 0, 2], [0.5, 0, 3, 1]])
    root, means = np.linalg.cholesky(scale), padded(np.ones((4, 1)), 6)
    noncentral = wishart.sample(6, scale, N, seed=9, project=rows, noncentrality=means @ means.T)
    assert same_law(noncentral, rows @ outer_products(6, root, means) @ rows.T)
    inverse = stats.invwishart.rvs(6, scale, N, random_state=2)
    assert same_law(invwishart.sample(6, scale, N, seed=9, project=rows), rows @ inverse @ rows.T)
    tall = np.vstack([rows, np.eye(4)])
    singular = wishart.sample(6, scale, N, seed=9, project=tall, allow_singular=True)
    assert same_law(singular, tall @ outer_products(6, root) @ tall.T)


def test_jitter_is_added_before_the_scale_is_judged():
    ones = np.ones((2, 2))
    for law in (wishart, invwishart):
        jittered = law.sample(4, ones, 5, seed=1, jitter=0.25)
        assert np.array_equal(jittered, law.sample(4, ones + np.eye(2) / 4, 5, seed=1))


@pytest.mark.parametrize(
    ("df", "scale", "options", "message"),
    [
        (2, np.eye(3), {}, "allow_singular"),
        (1.5, np.eye(3), {"allow_singular": True}, "whole number"),
        (5, np.ones((2, 2)), {}, "allow_singular"),
        (np.nan, np.eye(2), {}, "finite"),
        (1, np.eye(3), {"allow_singular": True, "noncentrality": np.eye(3)}, "at most 1, not 3"),
        (0.5, np.diag([1, 0]), {"allow_singular": True, "noncentrality": np.eye(2)}, "whole"),
        (5, np.eye(2), {"noncentrality": np.eye(3)}, "3 x 3"),
        (5, np.eye(2), {"noncentrality": -np.eye(2)}, "noncentrality: not positive"),
        (5, 1e-300, {"noncentrality": 1e300}, "more than a double"),
        (5, np.eye(2), {"project": [1, 2, 3]}, "1 x 3"),
        (5, np.eye(2), {"project": [1, np.inf]}, r"\[1,2\] of the projection"),
        (5, np.eye(2), {"project": [[1, 1], [2, 2]]}, "projected scale.*singular"),
        (5, np.eye(2), {"project": [1e200, 1]}, "range of a double"),
        (5, np.eye(2), {"project": [1e-200, 0]}, "range of a double"),
        (5, np.eye(2), {"emit": "det"}, "logdet"),
        (5, np.diag([1, 0]), {"allow_singular": True, "emit": "correlation"}, "variable 2"),
        (5, np.eye(2), {"n": 2.5}, "n must be a whole number"),
        (5, np.eye(2), {"seed": -1}, "seed must be a whole number"),
        (5, np.eye(2), {"threads": 0}, "at least 1"),
    ],
)
def test_bad_parameters_are_refused(df, scale, options, message):
    with pytest.raises(InputError, match=message):
        wishart.sample(df, scale, **options)
