"""The tests on data: their reference results, their size, and what they refuse."""

import json
import math
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from command import run, run_json
from variate import InputError, inference
from variate_cli.app import app
from variate_cli.commands.hypothesis.reports import shown_p

REFERENCE = Path(__file__).parents[1] / "reference" / "exact"
CASES = json.loads((REFERENCE / "tests.json").read_text())
IRIS = pd.read_csv(REFERENCE / "iris.csv")
FLOWERS = IRIS.drop(columns="Species")
MTCARS = pd.read_csv(REFERENCE / "mtcars.csv")


def heavy_rows(rng, rows, dim):
    """Multivariate t on 6 df, with the identity as its covariance."""
    return rng.normal(size=(rows, dim)) / np.sqrt(rng.chisquare(6, (rows, 1)) / 4)


COVARIANCE_TESTS = {
    "equal-cov": lambda rows, **o: inference.equal_cov_test(np.split(rows, 2), **o),
    "sphericity": inference.sphericity_test,
    "independence": inference.independence_test,
    "cov": lambda rows, **o: inference.cov_test(rows, np.eye(rows.shape[1]), **o),
}


def assert_agrees(found, expected):
    for key, value in expected.items():
        if isinstance(value, dict):
            assert_agrees(found[key], value)
        elif key not in ("command", "approximate_p"):
            assert found[key] == pytest.approx(value, rel=1e-9, abs=0), key


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["command"][1:4]))
def test_reference_results(case, monkeypatch, tmp_path):
    """The command runs in this process, which is ten times as fast as starting another."""
    monkeypatch.chdir(REFERENCE)
    report = tmp_path / "report.json"
    assert not app([*case["command"], "-o", str(report)], standalone_mode=False)
    assert_agrees(json.loads(report.read_text()), case)


def test_one_numeric_term_is_its_multiple_correlation_with_the_responses():
    correlations = MTCARS[["wt", "mpg", "hp"]].corr()
    unexplained = 1 / np.linalg.inv(correlations)[0, 0]
    assert inference.manova(MTCARS, ["mpg", "hp"], ["wt"])["wt"].statistic == pytest.approx(
        unexplained
    )


def test_main_effects_do_not_depend_on_the_baseline():
    renamed = MTCARS.replace({"automatic": "z"})
    tests = [inference.manova(t, ["mpg", "hp"], ["am", "wt", "am:wt"]) for t in (MTCARS, renamed)]
    for term in tests[0]:
        assert tests[0][term].statistic == pytest.approx(tests[1][term].statistic, rel=1e-12)


@pytest.mark.parametrize("name", COVARIANCE_TESTS)
def test_p_values_are_uniform_with_barely_enough_rows(name):
    rng, rows = np.random.default_rng(1), 12 if name == "equal-cov" else 6
    tests = [COVARIANCE_TESTS[name](rng.normal(size=(rows, 4)), resamples=1) for _ in range(400)]
    assert stats.kstest([test.p_value for test in tests], "uniform").pvalue > 1e-3
    if name in ("equal-cov", "cov"):  # The limiting chi-square, as a planted fault, is caught.
        limits = [stats.chi2.sf(test.statistic, test.df) for test in tests]
        assert stats.kstest(limits, "uniform").pvalue < 1e-9


def test_roy_p_values_are_uniform():
    rng, groups = np.random.default_rng(2), np.arange(12) // 3
    tests = [inference.mean_test(rng.normal(size=(12, 4)), by=groups) for _ in range(300)]
    assert stats.kstest([test.roy_p_value for test in tests], "uniform").pvalue > 1e-3


@pytest.mark.parametrize("name", COVARIANCE_TESTS)
def test_heavy_tails_mislead_only_the_exact_p_value(name):
    rng = np.random.default_rng(3)
    tests = [COVARIANCE_TESTS[name](heavy_rows(rng, 100, 4), resamples=79) for _ in range(80)]
    assert np.mean([test.p_value < 0.05 for test in tests]) > 0.15
    assert np.mean([test.leading_p_value < 0.05 for test in tests]) < 0.11


@pytest.mark.parametrize("name", COVARIANCE_TESTS)
def test_resampling_finds_a_real_departure_whatever_the_threads(name):
    rows = heavy_rows(np.random.default_rng(4), 300, 4)
    rows[:150, 0] += 3 * rows[:150, 1]
    one, two = (COVARIANCE_TESTS[name](rows, threads=threads) for threads in (1, 2))
    assert one == two == pickle.loads(pickle.dumps(one))
    assert one.leading != "exact" and one.leading_p_value < 0.01


def test_kurtosis_is_mardias():
    rows = FLOWERS.to_numpy() - FLOWERS.to_numpy().mean(axis=0)
    distances = np.diag(rows @ np.linalg.inv(rows.T @ rows / 150) @ rows.T)
    test = inference.independence_test(FLOWERS)
    assert test.kurtosis == pytest.approx(np.mean(distances**2), rel=1e-12)
    assert test.normal_kurtosis == pytest.approx(24 * 149 / 151)


@settings(max_examples=15)
@given(st.lists(st.integers(-250, 250), min_size=4, max_size=4), st.permutations(list(FLOWERS)))
def test_units_and_order_change_nothing(powers, order):
    def answers(table, units):
        scale = pd.DataFrame(np.diag(units.clip(1e-150, 1e150) ** 2), columns=list(FLOWERS))
        tests = [
            inference.mean_test(table, 3 * units),
            inference.mean_test(table, by=IRIS.Species),
            inference.equal_cov_test(table, by=IRIS.Species, resamples=1),
            inference.independence_test(table, resamples=1),
            inference.spikes_test(table),
            inference.cov_test(table / units * units.clip(1e-150, 1e150), scale, resamples=1),
        ]
        return [test.log_p_value for test in tests]

    units = pd.Series(10.0 ** np.array(powers), list(FLOWERS))
    rescaled = (FLOWERS * units)[order]
    assert answers(rescaled, units) == pytest.approx(answers(FLOWERS, units / units), rel=1e-9)


def test_large_samples_keep_their_digits():
    """With one column, the statistic is a function of a chi-square, whose two tails give p."""
    from scipy.optimize import brentq

    rows = np.random.default_rng(5).normal(size=10**6)
    df, ratio = len(rows) - 1, rows.var(ddof=1) / 1.004
    level = ratio - math.log(ratio)
    twin = brentq(lambda q: q - math.log(q) - level, 1, 2, xtol=1e-15)
    expected = stats.chi2.cdf(df * ratio, df) + stats.chi2.sf(df * twin, df)
    assert inference.cov_test(rows, 1.004, resamples=1).p_value == pytest.approx(expected, rel=1e-7)


def test_tables_are_matched_by_name_although_the_first_has_no_names():
    tables = {1: FLOWERS[:50].to_numpy(), 2: FLOWERS[50:100], 3: FLOWERS[100:].iloc[:, ::-1]}
    assert inference.equal_cov_test(tables).statistic == pytest.approx(146.663249)


def test_a_number_is_a_columns_label_or_else_its_position():
    expected = 1 - FLOWERS.corr().iloc[2, 3] ** 2
    numbered = FLOWERS.set_axis([3, 2, 1, 0], axis=1)
    for table, blocks in (numbered, [[0], [1]]), (FLOWERS, [[2], [-1]]):
        test = inference.independence_test(table, blocks=blocks, resamples=1)
        assert test.statistic == pytest.approx(expected)
    assert inference.mean_test(IRIS, by=4).statistic == pytest.approx(0.02343863)
    (test,) = inference.manova(IRIS.to_numpy(), [0, 1, 2, 3], [4]).values()
    assert test.statistic == pytest.approx(0.02343863)


def test_a_statistic_may_overflow():
    assert inference.mean_test(FLOWERS, 1e300).p_value == 0


def test_a_very_large_table_gets_fewer_resamples(monkeypatch):
    monkeypatch.setattr("variate.inference._hypotheses.heavy_tails.VALUES_RESAMPLED", 1000)
    rows = heavy_rows(np.random.default_rng(4), 300, 4) * [1, 1, 1, 9]
    assert inference.sphericity_test(rows).leading_p_value == 1 / 200


def test_rows_with_gaps_are_left_out_and_counted():
    gaps = IRIS.copy()
    gaps.iloc[3, 0], gaps.iloc[70, 4] = np.nan, None
    test, whole = (inference.mean_test(t, by="species") for t in (gaps, IRIS.drop([3, 70])))
    assert (test.rows, test.rows_left_out, test.statistic) == (148, 2, whole.statistic)


@pytest.mark.parametrize(
    ("test", "table", "options", "message"),
    [
        ("mean_test", FLOWERS[:4], {}, "4 columns need at least 5 complete rows, and there are 4"),
        ("mean_test", FLOWERS.assign(k=0.1), {}, "k is constant"),
        ("mean_test", IRIS[:101], {"by": "Species"}, "virginica has 1 complete row"),
        ("mean_test", FLOWERS, {"mu": [1, 2]}, "`mu` needs a finite number for each"),
        ("mean_test", FLOWERS, {"mu": [[1, 2], [3, 4]]}, "`mu` needs a finite number for each"),
        ("mean_test", FLOWERS, {"by": IRIS.Species[::-1]}, "same row labels in different orders"),
        ("manova", {"a": MTCARS.mpg, "b": MTCARS.wt[::-1]}, {"y": "a", "x": "b"}, "row labels"),
        ("manova", MTCARS, {"y": ["mpg"], "x": []}, "at least one column"),
        ("independence_test", FLOWERS, {"blocks": [0, 1]}, "two or more lists"),
        ("independence_test", FLOWERS, {"blocks": [[0], [1.5]]}, "no column 1.5"),
        ("spikes_test", FLOWERS, {"alpha": None}, "`alpha` must be a number"),
        ("equal_cov_test", IRIS[:104], {"by": "Species"}, "too few rows in virginica"),
        ("equal_cov_test", FLOWERS, {}, "name the groups with `by`"),
        ("sphericity_test", FLOWERS.iloc[:, :2], {"contrasts": True}, "at least 3 columns"),
        ("independence_test", FLOWERS.assign(s=FLOWERS.sum(axis=1)), {}, "s is a linear function"),
        ("independence_test", FLOWERS, {"blocks": [[0, 1], [1]]}, "Sepal.Width can be named only"),
        ("cov_test", FLOWERS, {"scale": np.eye(3)}, "3 x 3, but the data have 4 columns"),
        ("spikes_test", FLOWERS[:3].assign(k=0.1).iloc[:, [0, 1, 4]], {}, "k is constant"),
        ("manova", MTCARS, {"y": ["mpg"], "x": ["gear"]}, "gear"),
    ],
)
def test_unusable_data_are_named(test, table, options, message):
    with pytest.raises(InputError, match=message):
        getattr(inference, test)(table, **options)


@pytest.mark.parametrize(("rows", "dim"), [(250, 50), (40, 100)])
def test_spikes_counts_planted_factors_in_heavy_uneven_noise(rows, dim):
    rng = np.random.default_rng(6)
    noise = heavy_rows(rng, rows, dim)
    factors = (rng.normal(size=(rows, 3)) * [5, 1, 1]) @ rng.normal(size=(3, dim))
    units = rng.lognormal(size=dim)
    assert inference.spikes_test(noise * units).count == 0
    test = inference.spikes_test((noise + factors) * units)
    assert test.count == 3
    expected = np.linalg.eigvalsh(np.corrcoef((noise + factors).T))[::-1]
    assert test.eigenvalues == pytest.approx(expected, abs=1e-10)


def test_spikes_does_not_count_one_wild_row():
    rows = np.random.default_rng(1).normal(size=(50, 200))
    rows[0] *= 30
    assert inference.spikes_test(rows).count == 0


def test_spikes_does_not_count_uneven_noise_in_a_long_narrow_table():
    rng = np.random.default_rng(1)
    for _ in range(12):
        factors = rng.normal(size=(2000, 3)) @ rng.normal(0, 1.5, (3, 10))
        noise = rng.normal(size=(2000, 10)) * rng.lognormal(0, 0.5, 10)
        assert inference.spikes_test(factors + noise).count == 3


def test_two_files_of_prices_and_the_gate(tmp_path):
    """The files' columns are matched by name, and the gate reads the leading p-value."""
    returns = 0.01 * heavy_rows(np.random.default_rng(7), 400, 3)
    prices = pd.DataFrame(100 * np.exp(returns.cumsum(axis=0)) * [1, 5, 9], columns=list("abc"))
    files = [tmp_path / "before.csv", tmp_path / "after.csv"]
    prices[:200].to_csv(files[0], index=False)
    prices[200:][list("cab")].to_csv(files[1], index=False)
    report = run_json("test", "equal-cov", *files, "--prices", "--fail-below", 0.05)
    expected = inference.equal_cov_test([returns[1:200], returns[201:]])
    assert report["statistic"] == pytest.approx(expected.statistic, rel=1e-9)
    assert report["p_value"] < 0.05 < report["leading_p_value"]
    text = run("test", "equal-cov", *files, "--prices", "--fail-below", 0.9, status=1).stdout
    assert "Tested: a, b and c." in text
    assert text.index("permutation p-value") < text.index("if normal") < text.index("FAIL")


@pytest.mark.parametrize("alternating", [False, True])
def test_no_return_joins_two_series_of_prices(alternating):
    logs = np.random.default_rng(8).normal(0, 0.01, (60, 2)).cumsum(axis=0)
    groups = np.arange(60) % 2 if alternating else np.arange(60) // 30
    prices = pd.DataFrame(np.exp(logs), columns=["a", "b"]).assign(g=groups)
    report = run_json(
        "test", "equal-cov", "--by", "g", "--prices", stdin=prices.to_csv(index=False)
    )
    returns = np.diff(logs, axis=0)
    parts = [returns[::2], returns[1::2]] if alternating else [returns[:29], returns[30:]]
    assert report["statistic"] == pytest.approx(inference.equal_cov_test(parts).statistic)


def test_a_gate_that_resampling_cannot_reach_is_an_error():
    prices = Path(__file__).parents[2] / "examples" / "data" / "eustock_prices.csv"
    gate = ("--prices", "--fail-below", 0.001, "--resamples", 99)
    assert "--resamples" in run("test", "independence", prices, *gate, status=2).stderr


@pytest.mark.parametrize(("digits", "shown"), [(2.5, "2.500e-400"), (9.9999, "1.000e-399")])
def test_a_p_value_below_the_doubles_is_shown_from_its_logarithm(digits, shown):
    assert shown_p(math.log(digits) - 400 * math.log(10)) == shown


def test_data_come_from_standard_input_by_default():
    report = run_json("test", "equal-cov", "--by", "Species", stdin=IRIS.to_csv(index=False))
    assert report["rows"] == 150
