"""Summaries of every draw, and the exact quantiles of a law's entries."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from command import run, run_json
from variate import InputError, invwishart, lkj, matrixbeta, matrixf, mvt, wishart
from variate._random import _selection, summary
from variate._random.streams import Draws, Sampler

SCALE = np.array([[2, 0.5, 0], [0.5, 1, -0.3], [0, -0.3, 4]])
LEVELS = [1e-5, 0.025, 0.5, 0.5001, 0.999]
KEYS = ["q0.001", "q2.5", "q50", "q50.01", "q99.9"]


def awkward_columns(rng, out):
    uniforms = rng.random((len(out), 5))
    out[:, 0] = np.tan(np.pi * (uniforms[:, 0] - 0.5)) * 1e200
    out[:, 1] = np.floor(3 * uniforms[:, 1])
    out[:, 2] = 0.1
    out[:, 3] = np.maximum(uniforms[:, 3], 0.5)
    out[:, 4] = 1e9 + uniforms[:, 4]


def assert_is_numpys(rows, values):
    found = np.array([[row[key] for key in KEYS] for row in rows])
    np.testing.assert_allclose(found, np.quantile(values, LEVELS, axis=0).T, rtol=1e-13)


@settings(max_examples=12, deadline=None)
@given(
    count=st.sampled_from([1, 2, 17, 16_384, 16_385]) | st.integers(1, 300_000),
    start=st.integers(0, 5000),
    threads=st.integers(1, 2),
)
def test_a_summary_is_that_of_numpy_on_all_the_draws(count, start, threads):
    draws = Draws(Sampler(awkward_columns, (5,), 4099), count, 1, start)
    rows, values = summary.summarise(draws, "abcde", LEVELS, threads=threads), draws.collect()
    assert_is_numpys(rows, values)
    units = np.array([1e200, 1, 1, 1, 1])
    np.testing.assert_allclose([row["mean"] for row in rows], values.mean(axis=0), rtol=1e-10)
    if count > 1:
        expected = (values / units).std(axis=0, ddof=1) * units
        np.testing.assert_allclose([row["sd"] for row in rows], expected, 1e-6, 1e-12)


def test_windows_that_miss_are_widened_and_variables_take_turns(monkeypatch):
    monkeypatch.setattr(_selection, "MARGINS", (0.01, 0.1, np.inf))
    monkeypatch.setattr(summary, "MOST_HELD", 40_000)
    draws = Draws(Sampler(awkward_columns, (5,), 4099), 50_000, 1)
    assert_is_numpys(summary.summarise(draws, "abcde", LEVELS), draws.collect())


def test_memory_is_far_below_that_of_the_draws():
    draws = Draws(Sampler(awkward_columns, (5,), 4099), 2_000_000, 1)
    tracemalloc.start()
    summary.summarise(draws, "abcde", [0.5, 0.999], threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5 * draws.count / 10


def test_the_errors_are_those_of_theory():
    row = wishart.summary(7, [[1]], 400_000, quantiles=[0.5, 0.999], seed=1)["W[1,1]"]
    assert row["mcse_mean"] == pytest.approx((14 / 400_000) ** 0.5, rel=0.01)
    for key, level in {"q50": 0.5, "q99.9": 0.999}.items():
        exact = stats.chi2.ppf(level, 7)
        error = (level * (1 - level) / 400_000) ** 0.5 / stats.chi2.pdf(exact, 7)
        assert row[f"mcse_{key}"] == pytest.approx(error, rel=0.3)
        assert abs(row[key] - exact) < 4 * error


def test_no_error_is_claimed_where_there_is_none_to_be_had():
    row = invwishart.summary(4.5, SCALE, 500, quantiles=[0.5, 0.999], seed=1)["W[1,1]"]
    assert np.isnan([row["mcse_mean"], row["mcse_q99.9"]]).all() and row["mcse_q50"] > 0
    heavy = wishart.summary(5, SCALE, 500, seed=1, emit="condition,inverse")
    assert np.isnan([row["mcse_mean"] for row in heavy]).all()
    singular = wishart.summary(2, SCALE, 20_000, seed=1, emit="logdet", allow_singular=True)[0]
    assert singular["mean"] == singular["q50"] == -np.inf


@pytest.mark.parametrize(
    ("options", "words"),
    [({"quantiles": [0.5, 95]}, "strictly between 0 and 1, not 95"), ({"n": 0}, "at least 1")],
)
def test_a_bad_request_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        wishart.summary(5, SCALE, **options)


def test_a_summary_shows_itself_and_makes_a_data_frame():
    labelled = pd.DataFrame(SCALE, ["<a>", "b", "c"], ["<a>", "b", "c"])
    rows = wishart.summary([5, 6], labelled, 100, quantiles=0.5, emit="sd", seed=1)
    table = pd.DataFrame(rows)
    assert table[["df", "variable"]].to_numpy()[3].tolist() == [6, "sd[<a>]"]
    assert "sd[<a>]" in repr(rows) and "sd[&lt;a&gt;]" in rows._repr_html_()


def test_an_impossible_cell_of_a_grid_is_left_empty_and_counted():
    options = ("--emit", "trace", "--quantiles", 0.95, "-n", 5000, "--seed", 1, "--format", "csv")
    done = run("wishart", "sample", "--dim", 3, "--df", "2:8:3", "--summary", *options, status=1)
    table = pd.read_csv(io.StringIO(done.stdout))
    assert table["df"].tolist() == [2, 5, 8] and "1 of 3" in done.stderr
    assert np.isnan(table["q95"][0])
    alone = wishart.sample(8, np.eye(3), 5000, seed=1, emit="trace")
    assert table["q95"][2] == pytest.approx(np.quantile(alone, 0.95), rel=1e-13)


def test_exact_quantiles_exist_where_moments_do_not():
    levels = [1e-9, 0.5, 0.99]
    report = run_json("invwishart", "stats", "--df", 2.5, "--dim", 3, "--quantiles", "1e-9,.5,.99")
    rows = {row["variable"]: list(row.values())[1:] for row in report["summary"]}
    variances = stats.invgamma.ppf(levels, 0.25, scale=0.5)
    assert rows["W[2,2]"][:2] == rows["sd[2]"][:2] == ["Infinity", "Infinity"]
    np.testing.assert_allclose(rows["W[2,2]"][2:], variances, rtol=1e-11)
    np.testing.assert_allclose(rows["sd[2]"][2:], np.sqrt(variances), rtol=1e-11)


@pytest.mark.parametrize("df", [0.3, 59, 61, 1e9])
def test_the_moments_of_an_sd_keep_their_digits(df):
    import mpmath

    with mpmath.workdps(50):
        mean = mpmath.sqrt(2) * mpmath.gammaprod([mpmath.mpf(df) / 2 + 0.5], [mpmath.mpf(df) / 2])
        expected = [float(mean), float(mpmath.sqrt(df - mean**2))]
    row = wishart.quantiles(0.5, df, [[1]])["sd[1]"]
    np.testing.assert_allclose([row["mean"], row["sd"]], expected, rtol=1e-11)


@pytest.mark.parametrize(
    ("law", "emit", "count"),
    [
        (wishart(6, SCALE), "matrix,sd,correlation", 9),
        (wishart(6.5, SCALE, noncentrality=np.ones((3, 3))), "matrix,sd", 6),
        (invwishart(14, SCALE), "matrix,sd,correlation", 9),
        (invwishart(9.5, SCALE, complex=True), "matrix,sd", 6),
        (wishart(2.5, SCALE, complex=True), "matrix,sd", 6),
        (matrixf(4, 15, SCALE), "matrix,sd", 6),
        (matrixbeta(3, 4, 9), "matrix,sd", 6),
        (lkj(3, 0.7), "matrix", 3),
        (mvt(9, SCALE, mean=[1, 2, 3]), None, 3),
    ],
)
def test_exact_quantiles_are_those_of_the_draws(law, emit, count):
    drawn = law.summary(40_000, quantiles=[0.05, 0.9], emit=emit, seed=1)
    drawn = {row["variable"].replace("Re[", "W["): row for row in drawn}
    exact = law.quantiles([0.05, 0.9])
    assert len(exact) == count
    for row in exact:
        own = drawn[row["variable"]]
        for key in ("q5", "q90") if row["mean"] is None else ("q5", "q90", "mean"):
            assert abs(row[key] - own[key]) < 4.5 * own[f"mcse_{key}"]
        assert row["sd"] is None or row["sd"] == pytest.approx(own["sd"], rel=0.04)
