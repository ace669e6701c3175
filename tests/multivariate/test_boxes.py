"""The probabilities of boxes, against ball arithmetic and low-dimensional integrals."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from command import run, run_json
from variate import InputError, NoSolutionError, mvnormal, mvt
from variate_cli.output.estimates import rounded

FILES = Path(__file__).parents[1] / "reference" / "boxes"
BOXES = json.loads((FILES / "boxes.json").read_text())
QUANTILES = json.loads((FILES / "quantiles.json").read_text())
LABELLED = ",a,b\na,1,0\nb,0,4\n"


def law_of(case):
    return mvnormal(case["scale"]) if case["df"] is None else mvt(case["df"], case["scale"])


def errors_of(case):
    """The true relative error of the smaller tail, and the reported one."""
    lower = [-math.inf if limit is None else limit for limit in case["lower"]]
    upper = [math.inf if limit is None else limit for limit in case["upper"]]
    found = law_of(case).box(upper, lower=lower, threads=1)
    if case["p"] > 0.5:
        return abs(found.outside / case["outside"] - 1), found.relative_error
    if case["p"] > 1e-300:
        return abs(found.cdf / case["p"] - 1), found.relative_error
    return abs(found.logcdf / case["logp"] - 1), found.relative_error


def test_two_and_three_variables_are_exact():
    errors = [errors_of(case)[0] for case in BOXES if len(case["scale"]) <= 3]
    assert len(errors) == 60 and max(errors) < 1e-12


def test_more_variables_are_within_the_tolerance_and_their_reported_error():
    true, reported = np.transpose([errors_of(case) for case in BOXES if len(case["scale"]) > 3])
    assert true.max() < 1e-3 and reported.max() <= 1e-3
    assert np.mean(true <= reported) >= 0.97


def test_equicoordinate_quantiles():
    for case in QUANTILES:
        found = law_of(case).box_quantile(case["p"], tails=case["tails"])
        assert abs(found.x - case["x"]) <= found.error + 1e-8 < 1e-3 * abs(case["x"]), case


@given(st.integers(0, 2**32), st.sampled_from([2, 3]), st.sampled_from([0.5, 4, math.inf]))
def test_the_parts_of_a_box_add_up(seed, dim, df):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(dim, dim + 1))
    law, (lower, middle, upper) = mvt(df, root @ root.T), np.sort(rng.normal(0, 3, (3, dim)), 0)
    below, above = law.cdf([middle[0], *upper[1:]], lower=lower), [middle[0], *lower[1:]]
    whole = law.box(upper, lower=lower)
    assert below + law.cdf(upper, lower=above) == pytest.approx(whole.cdf, rel=1e-11, abs=1e-300)
    assert whole.cdf + whole.outside == pytest.approx(1, abs=1e-14)


@pytest.mark.parametrize("dim", [4, 30, 1000])
def test_an_orthant_with_correlations_of_a_half(dim):
    found = mvnormal((np.eye(dim) + 1) / 2).box(0, rtol=0.02 if dim > 100 else 1e-3)
    assert abs(found.cdf - 1 / (dim + 1)) <= found.error


def test_the_answer_does_not_depend_on_the_threads():
    law = mvt(7, np.eye(40) + 0.3)
    assert law.box(2, threads=1) == law.box(2, threads=3)


def test_a_singular_law_has_the_box_of_its_free_variables():
    law = mvnormal(np.ones((5, 5)), allow_singular=True)
    assert law.cdf([3, 1, 2, 5, 4], lower=-1) == pytest.approx(math.erf(math.sqrt(0.5)))


def test_a_tolerance_out_of_reach_is_an_error_with_the_best_estimate():
    with pytest.raises(NoSolutionError, match=r"best estimate is 0\.111"):
        mvnormal(np.eye(8) + 1).cdf(0, rtol=1e-12)


def test_limits_are_matched_by_name():
    law = mvnormal(pd.DataFrame(np.diag([1, 4]), ["a", "b"], ["a", "b"]))
    assert law.cdf({"b": 2, "a": 0}) == pytest.approx(stats.norm.cdf(1) / 2)
    with pytest.raises(InputError, match="lower limit of b, 3, is above"):
        law.cdf({"b": 2, "a": 0}, lower={"b": 3, "a": -1})


@pytest.mark.parametrize(
    "limits", ["0,2", "b=2,a=0", "b,2\na,0\n", "0\n2\n", "id,b,a\n7,2,0\n", '{"b": 2, "a": 0}']
)
def test_the_command_takes_one_box_in_any_shape(limits, tmp_path):
    (tmp_path / "cov.csv").write_text(LABELLED)
    given = {"stdin": limits} if "\n" in limits else {}
    done = run("mvnormal", "cdf", "-" if given else limits, "--cov", tmp_path / "cov.csv", **given)
    assert float(done.stdout) == pytest.approx(stats.norm.cdf(1) / 2, rel=1e-14)


def test_the_rows_of_a_table_are_many_boxes():
    table = "x,y\n" + "".join(f"{x},inf\n" for x in range(8))
    rows = run_json(
        "mvt", "outside", "--df", 3, "--dim", 2, "--lower", "-inf", "--log", stdin=table
    )
    assert [row["logoutside"] for row in rows] == pytest.approx(stats.t.logsf(range(8), 3))


def test_a_sampled_answer_has_its_error_and_few_digits():
    scale = json.dumps((np.eye(9) + 1).tolist())
    (row,) = run_json("mvnormal", "cdf", 0, "--cov", scale)
    assert abs(row["cdf"] - 0.1) <= row["error"] < 2e-4 and len(str(row["cdf"])) < 10
    assert "the error is at most" in run("mvnormal", "cdf", 0, "--cov", scale).stderr


def test_dunnetts_critical_value():
    options = "--df", 15, "--scale", "1,.5,.5;.5,1,.5;.5,.5,1", "--tails", "both"
    assert float(run("mvt", "ppf", 0.95, *options).stdout) == pytest.approx(2.6100320944)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a=1"], "the law has 2 variables"),
        (["1,2,3"], "the law has 2 variables"),
        (["1,2", "--lower", "a=0"], "1 limit in one column"),
        (["1,1;2,2;3,3", "--lower", "0,0;0,0"], "a row for each box"),
    ],
)
def test_limits_that_do_not_fit(arguments, message):
    done = run("mvnormal", "cdf", *arguments, "--cov", "-", stdin=LABELLED, status=2)
    assert message in done.stderr


@given(st.floats(-1e6, 1e6), st.floats(1e-9, 10))
def test_a_rounded_answer_is_covered_by_its_error(value, error):
    shown, stated = rounded(value, error)
    assert abs(shown - value) + error <= stated * (1 + 1e-6) < 1.5 * error
