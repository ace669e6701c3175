"""`gibbs.normal`, the handling of chains, and the caller's own conditionals."""

import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from variate import InputError, gibbs

COV = [[1, 0.8], [0.8, 1]]


def test_moments_in_seven_dimensions():
    cov = stats.wishart.rvs(20, np.eye(7) / 20, random_state=1)
    run = gibbs.normal(cov, np.arange(7), n=20_000, seed=1)
    assert all(abs(row.mean - i) < 4 * row.mcse_mean for i, row in enumerate(run.summary))
    assert run.sample_covariance() == pytest.approx(cov, abs=0.03)


def test_it_is_a_gibbs_chain():
    x = gibbs.normal(COV, n=50_000, chains=1, seed=1)["x[1]"][0]
    assert np.corrcoef(x[1:], x[:-1])[0, 1] == pytest.approx(0.64, abs=0.015)


@pytest.mark.parametrize(
    ("mean", "lower", "upper"),
    [
        (0, -1, 0.3),
        (0, 40, math.inf),
        (0, -40.01, -40),
        (0, -math.inf, -900),
        (-1e9, 0, math.inf),
        (3, 0, 1e-14),
        (2e4, -5e-5, 0),
    ],
)
def test_truncation_is_exact(mean, lower, upper):
    run = gibbs.normal(1, mean, lower=lower, upper=upper, n=100, seed=2)
    assert lower <= run.draws.min() and run.draws.max() <= upper
    with mpmath.workdps(60):
        side = 1 if mean > upper else -1
        a, b, *tails = (
            mpmath.ncdf(side * (mpmath.mpf(x) - mean)) for x in (lower, upper, *run.draws.flat)
        )
        uniforms = [float((tail - a) / (b - a)) for tail in tails]
    assert stats.kstest(uniforms, "uniform").pvalue > 0.001


@settings(max_examples=25)
@given(st.integers(1, 3000), st.integers(0, 5000), st.integers(1, 9), st.integers(1, 3))
def test_burn_in_and_thinning_select_from_one_stream(n, burn_in, thin, threads):
    whole = gibbs.normal(COV, n=32_000, chains=3, burn_in=0, seed=3, threads=1).draws
    run = gibbs.normal(COV, n=n, chains=2, burn_in=burn_in, thin=thin, seed=3, threads=threads)
    assert np.array_equal(run.draws, whole[:2, burn_in + thin - 1 :: thin][:, :n])
    assert np.array_equal(run.warm_up, whole[:2, list(run.schedule.warm_up)])


def test_chains_start_where_they_are_told():
    starts = [[0, 1000], [0, -1000]]
    run = gibbs.normal(COV, init=starts, chains=2, n=1, burn_in=0, seed=1)
    assert run["x[1]"].ravel() == pytest.approx([800, -800], abs=3)


@pytest.mark.parametrize(("n", "chains"), [(4, 4), (10, 4), (50, 2), (50, 4), (200, 1), (500, 4)])
def test_a_sound_short_run_is_not_called_unconverged(n, chains):
    runs = (gibbs.normal(COV, n=n, chains=chains, seed=seed) for seed in range(100))
    assert not any(run.unconverged for run in runs)


def test_a_stuck_run_is():
    stuck = [[1, 0.99999], [0.99999, 1]]
    assert all(gibbs.normal(stuck, n=200, seed=seed).unconverged for seed in range(20))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mean": [1, 2, 3]}, "`mean` has 3 values for 2 variables"),
        ({"mean": [1, math.nan]}, "`mean` cannot hold nan"),
        ({"lower": [0, 2], "upper": 1}, "variable 2 has lower 2 and upper 1"),
        ({"lower": 0, "init": [1, -1]}, "variable 2 at -1, outside its bounds"),
        ({"lower": 1e200}, "standard deviations from the mean"),
        ({"n": 0}, "`n` must be a whole number"),
        ({"thin": 1.5}, "`thin` must be a whole number"),
        ({"n": 10**9}, "past the limit"),
        ({"thin": 2**62}, "too many"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        gibbs.normal(COV, **options)


def test_own_conditionals_give_the_beta_binomial():
    conditionals = {
        "count": lambda state, rng: rng.binomial(10, state["rate"]),
        "rate": lambda state, rng: rng.beta(2 + state["count"], 14 - state["count"]),
        "pair": lambda state, rng: state["rate"] * np.array([[1, -1]]),
    }
    init = {"count": 0, "rate": 0.5, "pair": [[0, 0]]}
    run = gibbs.sample(conditionals, init, n=1500, seed=1)
    assert run.variables == ("count", "rate", "pair[1,1]", "pair[1,2]")
    for row, mean in zip(run.summary, [10 / 3, 1 / 3, 1 / 3, -1 / 3], strict=True):
        assert abs(row.mean - mean) < 4 * row.mcse_mean
    assert np.array_equal(
        gibbs.sample(conditionals, init, n=9, seed=1, threads=2).draws, run.draws[:, :9]
    )


@pytest.mark.parametrize(
    ("value", "init", "message"),
    [
        (math.nan, {"x": 0}, "x returned nan in sweep 1 of chain 1"),
        (1.0, {"x": [0, 0]}, "returned shape"),
        (1.0, {"y": 0}, "x and y must be in both"),
    ],
)
def test_faulty_conditionals(value, init, message):
    with pytest.raises(InputError, match=message):
        gibbs.sample({"x": lambda state, rng: value}, init)
