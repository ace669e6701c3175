"""Tests that fit the study, against R's car and against simulation."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from command import run, run_json
from variate import InputError, gibbs, inference
from variate.inference._hypotheses.traces.hotelling_lawley import hotelling_lawley_p
from variate.inference._hypotheses.traces.pillai import pillai_p
from variate.inference._hypotheses.traces.roots import Roots

ROOT = Path(__file__).parents[2]
FILES = ROOT / "tests" / "reference" / "studies"
STUDIES = json.loads((FILES / "expected.json").read_text())
DENTAL = pd.read_csv(ROOT / "examples" / "data" / "dental.csv")
AGES = DENTAL.select_dtypes("number").iloc[:, -4:]
IRIS = pd.read_csv(FILES / "iris.csv")
OUR_NAMES = {
    "F": "statistic",
    "p_uncorrected": "uncorrected_p_value",
    "epsilon_gg": "epsilon",
    "p_gg": "p_value",
    "mauchly_w": "mauchly",
}


def cases(prefix):
    return pytest.mark.parametrize("name", [name for name in STUDIES if name.startswith(prefix)])


def report_of(name):
    return run_json(*STUDIES[name]["command"], cwd=FILES), STUDIES[name]["right"]


@cases("repeated")
def test_repeated_measures_agree_with_car(name):
    report, right = report_of(name)
    assert list(report["terms"]) == list(right["terms"])
    for term, figures in right["terms"].items():
        rao = figures.pop("wilks_p_rao")
        figures["p_gg"] = figures["p_gg"] or figures["p_uncorrected"]
        expected = {OUR_NAMES.get(key, key): value for key, value in figures.items()}
        found = report["terms"][term]
        for key, value in expected.items():
            assert found[key] == (value and pytest.approx(value, rel=1e-8, abs=0)), key
        assert found["wilks_p_value"] == (rao and pytest.approx(rao, rel=1e-3))


@cases("manova")
def test_a_manova_agrees_with_car(name):
    report, right = report_of(name)
    for term, expected in right["terms"].items():
        found = [
            report["terms"][term][k] for k in ("df1", "statistic", "pillai", "hotelling_lawley")
        ]
        assert found == pytest.approx(list(expected.values()), rel=1e-8)


@cases("traces")
def test_the_traces_of_real_studies(name):
    report, right = report_of(name)
    for key, expected in right.items():
        assert report[f"{key}_value"] == pytest.approx(expected, rel=0.01, abs=0)


@pytest.mark.parametrize("row", list(pd.read_csv(FILES / "traces.csv").itertuples()))
def test_the_tails_of_the_traces(row):
    count = min(row.dim, row.df1)
    share = row.value / count
    tail, odds = hotelling_lawley_p, share
    if row.statistic == "pillai":
        tail, odds = pillai_p, share / (1 - share)
    found = tail(np.full(count, odds), Roots(row.dim, row.df1, row.df2))
    assert found == pytest.approx(row.p, rel=0.01, abs=0)


def test_two_groups_and_one_response_get_welchs_test():
    rng = np.random.default_rng(1)
    few, many = rng.normal(0, 2, 15), rng.normal(1, 1, 60)
    test = inference.mean_test(np.append(few, many), by=np.repeat([0, 1], [15, 60]))
    assert test.p_value == pytest.approx(stats.ttest_ind(few, many).pvalue)
    assert test.leading_p_value == pytest.approx(stats.ttest_ind(few, many, equal_var=False).pvalue)


def test_two_groups_get_the_test_of_krishnamoorthy_and_yu():
    rng, dim = np.random.default_rng(2), 3
    groups = rng.normal(0, 2, (15, dim)), rng.normal(0.5, 1, (60, dim))
    errors = [np.cov(group.T) / len(group) for group in groups]
    gap, inverse = groups[0].mean(axis=0) - groups[1].mean(axis=0), np.linalg.inv(sum(errors))
    parts = [(inverse @ error, len(group) - 1) for error, group in zip(errors, groups, strict=True)]
    df = dim * (dim + 1) / sum((np.trace(m @ m) + np.trace(m) ** 2) / own for m, own in parts)
    f = gap @ inverse @ gap * (df - dim + 1) / (df * dim)
    test = inference.mean_test(np.vstack(groups), by=np.repeat([0, 1], [15, 60]))
    assert test.leading_p_value == pytest.approx(stats.f.sf(f, dim, df - dim + 1))


def test_the_leading_p_value_holds_where_wilks_fails():
    rng, sizes = np.random.default_rng(3), [10, 20, 40]
    sds, groups = np.repeat([2, 1.4, 1], sizes)[:, None], np.repeat(range(3), sizes)
    tests = [inference.mean_test(rng.normal(size=(70, 1)) * sds, by=groups) for _ in range(600)]
    assert np.mean([test.p_value < 0.05 for test in tests]) > 0.1
    assert 0.03 < np.mean([test.leading_p_value < 0.05 for test in tests]) < 0.075


def test_like_groups_of_one_size_keep_the_exact_test():
    test = inference.mean_test(np.random.default_rng(1).normal(size=(24, 3)), by=np.arange(24) % 3)
    assert (test.leading, test.leading_p_value) == ("exact", test.p_value)


def test_a_gate_uses_the_leading_p_value():
    rng = np.random.default_rng(4)
    table = pd.DataFrame({"y": np.append(rng.normal(1, 4, 8), rng.normal(0, 0.5, 60))})
    text = table.assign(arm=np.repeat(["a", "b"], [8, 60])).to_csv(index=False)
    report = run_json("test", "mean", "--by", "arm", stdin=text)
    between = math.sqrt(report["p_value"] * report["leading_p_value"])
    assert report["p_value"] < between
    run("test", "mean", "--by", "arm", "--fail-below", between, stdin=text)


def test_what_a_results_paragraph_needs():
    test = inference.mean_test(IRIS, by="Species")
    assert (test.F, test.F_df1, test.F_df2) == (pytest.approx(199.145, abs=5e-4), 8, 288)  # As R.
    assert test.partial_eta2 == pytest.approx(1 - math.sqrt(test.statistic))
    groups = IRIS.groupby("Species")
    assert test.groups["setosa"].mean == pytest.approx(groups.mean().loc["setosa"].to_dict())
    assert test.groups["virginica"].sd == pytest.approx(groups.std().loc["virginica"].to_dict())
    alone = stats.f_oneway(*(part["Sepal.Width"] for _, part in groups))
    response = test.responses["Sepal.Width"]
    assert (response.statistic, response.p_value) == pytest.approx(tuple(alone), rel=1e-9, abs=0)


def test_a_product_of_terms_and_several_grouping_columns():
    soils = pd.read_csv(FILES / "soils.csv")
    terms = inference.manova(soils, ["pH", "N"], ["Contour*Depth"])
    assert list(terms) == ["Contour", "Depth", "Contour:Depth"]
    cells = inference.mean_test(soils, by=["Contour", "Depth"], columns="pH,N")
    by_hand = inference.mean_test(soils[["pH", "N"]], by=soils.Contour + soils.Depth)
    assert (cells.df1, cells.p_value) == (11, pytest.approx(by_hand.p_value, rel=1e-9, abs=0))


def test_sphericity_sees_the_correlations_of_the_dental_data():
    assert inference.sphericity_test(AGES, by=DENTAL.iloc[:, 1]).leading_p_value < 0.002


@pytest.mark.parametrize(
    "test",
    [
        inference.sphericity_test,
        inference.independence_test,
        lambda data, **total: inference.cov_test(data, 4 * np.eye(4) + 1, **total),
    ],
)
def test_a_matrix_and_its_total_give_the_p_value_of_the_rows(test):
    expected = test(AGES).p_value
    assert test(AGES.cov(), total=27).p_value == pytest.approx(expected, rel=1e-8, abs=0)


def test_a_matrix_with_its_means_gives_the_test_and_the_posterior_of_the_rows():
    stated = {"total": 27, "mean": AGES.mean()[::-1]}
    expected = inference.mean_test(AGES, 24).statistic
    test = inference.mean_test(AGES.corr(), 24, sd=AGES.std(), **stated)
    assert test.statistic == pytest.approx(expected)
    of_rows, of_matrix = gibbs.covariance(AGES, n=5), gibbs.covariance(AGES.cov(), n=5, **stated)
    for one, other in zip(of_rows.summary[:14], of_matrix.summary, strict=False):
        assert (other.variable, other.mean) == (one.variable, pytest.approx(one.mean))
    with pytest.raises(InputError, match="standard deviations as `sd`"):
        inference.sphericity_test(AGES.corr(), total=27)


def test_slight_components_are_counted_but_parallel_analysis_passes_them_over():
    rng = np.random.default_rng(1)
    loadings = rng.normal(size=(6, 25)) * np.array([0.8, 0.8, 0.8, 0.15, 0.15, 0.15])[:, None]
    table = rng.normal(size=(3000, 6)) @ loadings + rng.normal(size=(3000, 25))
    test = inference.spikes_test(table)
    assert (test.count, test.parallel_count) == (6, 3)
    assert test.shares == pytest.approx(np.linalg.eigvalsh(np.corrcoef(table.T))[::-1] / 25)


def test_a_large_table_with_many_factors():
    rng = np.random.default_rng(1)
    table = rng.normal(size=(300, 20)) @ rng.normal(size=(20, 120)) + rng.normal(size=(300, 120))
    assert inference.spikes_test(table).count == 20


SLEEP = pd.read_csv(FILES / "sleep.csv")
LONG = {"y": "extra", "subject": "ID", "within": "group"}


def test_a_subject_with_a_gap_is_left_out_and_trials_can_be_averaged():
    complete = inference.repeated_test(SLEEP[SLEEP.ID != 1], **LONG)
    gappy = inference.repeated_test(SLEEP[1:], **LONG)
    assert (gappy.subjects_left_out, gappy["group"]) == (1, pytest.approx(complete["group"]))
    twice = pd.concat([SLEEP.assign(extra=SLEEP.extra + shift) for shift in (-1, 1)])
    with pytest.raises(InputError, match="add `average=True`"):
        inference.repeated_test(twice, **LONG)
    averaged = inference.repeated_test(twice, average=True, **LONG)["group"]
    assert averaged.p_value == pytest.approx(0.00283289019738427)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "so this is a long table"),
        ({"y": "extra", "subject": "ID"}, "also needs `within`"),
        (LONG | {"between": "ID"}, "need more than"),
        (LONG | {"between": "group"}, "only one of"),
    ],
)
def test_designs_that_cannot_be_tested(options, message):
    with pytest.raises(InputError, match=message):
        inference.repeated_test(SLEEP, **options)


def test_a_misspelt_group_of_repeated_measures_stops_until_it_is_called_a_level():
    table = DENTAL.copy()
    table.loc[0, "Sex"] = "male"
    with pytest.raises(InputError, match="both 'Male' and 'male'"):
        inference.repeated_test(table, between="Sex")
    assert inference.repeated_test(table, between="Sex", factors="Sex")["Sex"].df1 == 2


@pytest.mark.parametrize("levels", [["Jan", "Feb", "Mar", "Apr"], [f"week {k}" for k in range(4)]])
def test_the_conditions_of_a_long_table_may_look_like_dates(levels):
    long = AGES.set_axis(levels, axis=1).reset_index(names="child").melt("child", var_name="time")
    found = inference.repeated_test(long, y="value", subject="child", within="time")
    assert found["time"].statistic == pytest.approx(
        inference.repeated_test(AGES)["within"].statistic
    )
