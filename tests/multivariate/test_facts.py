import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from reference import make_wishart
from simulated_draws import bartlett, correlated
from variate import InputError, NoSolutionError, invwishart, wishart

LAWS = {"wishart": wishart, "invwishart": invwishart}
SCALE = correlated(3) * np.outer([1, 2, 3], [1, 2, 3])
each_law = pytest.mark.parametrize("name", LAWS)


def simulate(name, count, df, scale=SCALE):
    return bartlett(np.random.default_rng(1), count, df, scale, inverse=name == "invwishart")


@pytest.fixture(scope="module")
def cases():
    stored = json.loads(Path(make_wishart.__file__).with_name("wishart.json").read_text())
    with make_wishart.mp.workdps(make_wishart.DIGITS):
        return stored + make_wishart.make_cases(seed=7)


@each_law
def test_densities_and_entropies_match_50_digits(name, cases):
    for case in cases:
        df, scale, expected = case["df"], case["scale"], case[f"{name}_logpdf"]
        limit = 1e-13 * max(1, abs(expected)) + 20 * case["sensitivity"][f"{name}_logpdf"]
        assert abs(LAWS[name].logpdf(case["x"], df, scale) - expected) <= limit, case["regime"]
        if case["regime"] != "ill_conditioned":
            entropy = LAWS[name].stats(df, scale).entropy
            assert entropy == pytest.approx(case[f"{name}_entropy"], rel=1e-13, abs=1e-13)


def test_log_multigamma_and_expected_logdet_match_50_digits(cases):
    for case in cases:
        found = wishart.log_multigamma(case["df"] / 2, case["p"])
        assert found == pytest.approx(case["log_multigamma"], rel=1e-14, abs=1e-14)
        if case["regime"] != "ill_conditioned":
            found = wishart.stats(case["df"], case["scale"]).expected_logdet
            assert found == pytest.approx(case["wishart_expected_logdet"], rel=1e-13, abs=1e-13)
    with pytest.raises(InputError, match="exceed"):
        wishart.log_multigamma(1, 3)


@each_law
@pytest.mark.parametrize(("dim", "count"), [(1, 6), (20, 400), (64, 6), (65, 70), (150, 6)])
def test_stacks_of_any_size_match_scipy_and_go_on_past_the_support(name, dim, count):
    df, scale = dim + 4.5, correlated(dim)
    draws = simulate(name, count, df, scale)
    expected = getattr(stats, name).logpdf(draws.T, df, scale)
    draws[1, -1, -1], draws[2] = 0, -draws[2]
    expected[1:3] = -np.inf
    found = LAWS[name].logpdf(draws.reshape(2, -1, dim, dim), df, scale, threads=2)
    np.testing.assert_allclose(found, expected.reshape(2, -1), rtol=1e-11)


@settings(max_examples=40)
@given(st.sampled_from(list(LAWS)), st.lists(st.integers(-450, 450), min_size=3, max_size=3))
def test_a_change_of_units_only_adds_its_jacobian(name, powers):
    x, units = simulate(name, 1, 5)[0], np.outer(*[2.0 ** np.array(powers)] * 2)
    expected = LAWS[name].logpdf(x, 5, SCALE) - 4 * sum(powers) * math.log(2)
    assert LAWS[name].logpdf(x * units, 5, SCALE * units) == pytest.approx(expected, abs=1e-11)


def test_data_frames_are_matched_by_name():
    scale, x = (pd.DataFrame(m, columns=list("abc")) for m in (SCALE, SCALE + np.eye(3)))
    shuffled = x.iloc[[2, 0, 1], [2, 0, 1]]
    assert wishart.logpdf(shuffled, 5, scale) == wishart.logpdf(x.to_numpy(), 5, SCALE)
    assert wishart.cf(shuffled, 5, scale) == wishart.cf(x.to_numpy(), 5, SCALE)


def test_a_density_below_the_double_range_is_minus_infinity():
    assert wishart.logpdf(1e280 * SCALE, 5, 1e-280 * SCALE) == -np.inf
    assert invwishart.logpdf(1e-280 * SCALE, 5, 1e280 * SCALE) == -np.inf
    assert np.isfinite(wishart.logpdf(1e-280 * SCALE, 5, 1e280 * SCALE))


@pytest.mark.parametrize(
    ("value", "words"), [(np.nan, "entry .1,3. is NaN"), (99, "not symmetric")]
)
def test_a_malformed_matrix_is_named(value, words):
    draws = simulate("wishart", 9000, 5)
    draws[8000, 0, 2] = value
    with pytest.raises(InputError, match=f"matrix 8,001: {words}"):
        wishart.logpdf(draws, 5, SCALE)
    with pytest.raises(InputError, match="2 x 2, but the scale is 3 x 3"):
        wishart.logpdf(np.eye(2), 5, SCALE)


@each_law
def test_moments_match_scipy_and_simulation(name):
    found, peer = LAWS[name].stats(9.5, SCALE), getattr(stats, name)(9.5, SCALE)
    np.testing.assert_allclose(found[:3], [peer.mean(), peer.mode(), peer.var()], rtol=1e-14)
    logdets = np.linalg.slogdet(simulate(name, 20_000, 9.5)).logabsdet
    assert abs(logdets.mean() - found.expected_logdet) < 4 * stats.sem(logdets)


def test_a_moment_that_diverges_is_inf_and_one_that_is_undefined_is_nan():
    assert wishart.stats(3.9, SCALE).mode is None
    divergent = np.where(np.eye(3), np.inf, np.nan)
    np.testing.assert_array_equal(invwishart.stats(4, SCALE).mean, divergent)
    np.testing.assert_array_equal(invwishart.stats(4, SCALE).variance, divergent)
    assert np.isposinf(invwishart.stats(6, SCALE).variance).all()
    assert np.isfinite(invwishart.stats(6.01, SCALE).variance).all()


def test_cf_matches_simulation_beyond_the_principal_branch():
    df, theta = 2.5, 1.2 * np.linalg.inv(SCALE) + 0.02
    waves = np.exp(1j * np.einsum("ij,nij->n", theta, simulate("wishart", 200_000, df)))
    principal = np.linalg.det(np.eye(3) - 2j * theta @ SCALE) ** (-df / 2)
    assert abs(wishart.cf(theta, df, SCALE) - waves.mean()) < 0.007
    assert abs(principal - waves.mean()) > 0.02


@given(st.floats(-1e6, 1e6), st.floats(0.1, 50))
@settings(max_examples=40)
def test_cf_in_one_dimension_is_the_chi_square_s(t, df):
    expected = (1 - 6j * t) ** (-df / 2)
    assert wishart.cf([[t]], df, [[3]]) == pytest.approx(expected, rel=1e-12, abs=0)


def test_cf_refuses_an_asymmetric_argument():
    with pytest.raises(InputError, match="theta: not symmetric"):
        wishart.cf([[1, 1], [0, 1]], 3, np.eye(2))


@each_law
def test_fit_finds_what_a_general_optimiser_finds(name):
    draws = simulate(name, 12, 5, correlated(2))

    def misfit(parameters):
        root = np.array([[parameters[1], 0], parameters[2:]])
        return -getattr(stats, name).logpdf(draws.T, parameters[0], root @ root.T).sum()

    best = optimize.minimize(
        misfit, [5, 1, 0.5, 1], bounds=[(2, 50)] + [(None, None)] * 3, tol=1e-13
    )
    fit = LAWS[name].fit(draws)
    root = np.linalg.cholesky(fit.scale)
    np.testing.assert_allclose([fit.df, *root[np.tril_indices(2)]], best.x, rtol=1e-4)
    assert fit.loglik == pytest.approx(-best.fun, rel=1e-9)


@each_law
@pytest.mark.parametrize("df", [2.9, 30, 1e10, 1e14])
def test_fit_recovers_df_from_a_stream_however_it_is_batched(name, df):
    draws = simulate(name, 10_000, df)
    fit = LAWS[name].fit(iter(np.array_split(draws, 7)))
    assert fit.df == LAWS[name].fit(draws).df == pytest.approx(df, rel=0.03)
    assert fit.loglik == pytest.approx(LAWS[name].logpdf(draws, fit.df, fit.scale).sum(), rel=1e-9)


def test_fit_says_why_it_cannot():
    np.testing.assert_allclose(wishart.fit(SCALE, df=4).scale, SCALE / 4)
    for alike in (SCALE, [SCALE] * 5):
        with pytest.raises(NoSolutionError, match="two different matrices"):
            wishart.fit(alike)
    with pytest.raises(InputError, match="matrix 2: not positive definite"):
        wishart.fit([SCALE, -SCALE])
