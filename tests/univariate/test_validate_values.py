"""`validate values`, as a library's maintainer would use it."""

import math
from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from scipy import stats

import variate
from command import run, run_json
from simulated_values import FAULTS, modest_points, right, scaled_ncp
from variate import InputError, maxeig, ncx2, pearson, wilks
from variate.univariate import LAWS
from variate.validate.values import compare_values, hard_points, validate_values

REFERENCE = Path(__file__).parent.parent / "reference"
EXPONENTIAL = ["validate", "values", "-", "--distribution", "ncx2", "--df", 2, "--ncp", 0]


@pytest.mark.parametrize("family", ["ncbeta", "nct", "exact/gchisq"])
def test_it_accepts_the_reference_tables(family):
    options = ["--distribution", Path(family).name, "--rtol", 2e-12]
    assert run_json("validate", "values", REFERENCE / f"{family}.csv", *options)["ok"]


def test_it_lists_the_worst_rows():
    rows = [(2, math.exp(-1)), (4, math.exp(-2) * (1 + 1e-6)), (6, "NaN"), (4000, 0)]
    table = "x,df,ncp,sf\n" + "".join(f"{x},2,0,{sf}\n" for x, sf in rows)
    found = run_json("validate", "values", "-", "--distribution", "ncx2", stdin=table, status=1)
    assert "2 of 4 rows" in found["checks"][0]["detail"]
    errors = [(row["line"], row["error"]) for row in found["worst"][:2]]
    assert errors == [(4, "Infinity"), (3, pytest.approx(1e-6))]


def test_no_column_of_numbers_is_passed_over():
    table = f"id,note,x,cdf,{{}}\n7,a,2,{-math.expm1(-1)},0.9\n"
    found = run_json(*EXPONENTIAL, stdin=table.format("ccdf"), status=1)
    assert [(check["name"], check["ok"]) for check in found["checks"]] == [
        ("cdf", True),
        ("ccdf", False),
    ]
    mostly_empty = table.format("upper") + "8,b,0,0,\n9,c,0,0,\n"
    assert "--ignore upper" in run(*EXPONENTIAL, stdin=mostly_empty, status=2).stderr
    assert run_json(*EXPONENTIAL, "--ignore", "upper", stdin=table.format("upper"))["ok"]


@pytest.mark.parametrize(
    ("family", "table"),
    [
        ("ncf", f"q,dfn,dfd,nc,ppf\n0.3,3,9,2,{stats.ncf.ppf(0.3, 3, 9, 2)}\n"),
        ("ncbeta", f"q,shape1,shape2,ncp,pbeta\n0.5,1,1,2,{0.5 * math.exp(-0.5)}\n"),
        ("ncx2", f"x,df,nc,sf\n0x1p+1,2,0,{math.exp(-1).hex()}\n"),
    ],
    ids=["SciPy", "R", "hex floats"],
)
def test_other_libraries_spellings(family, table):
    assert run_json("validate", "values", "-", "--distribution", family, stdin=table)["ok"]


def test_an_absolute_error_may_be_allowed():
    table = "x,sf\n100,0\n"  # The true value is 1.9e-22.
    run(*EXPONENTIAL, "--atol", 1e-22, stdin=table, status=1)
    run(*EXPONENTIAL, "--atol", 2e-22, stdin=table)


def test_a_tenth_of_the_rows_may_lie_outside_our_range():
    options = ["validate", "values", "--law", "ncx2", "--df", 2]
    table = "x,ncp,logsf\n1,1e20,0\n" + "2,0,-1\n" * 8
    found = run_json(*options, stdin=table + "4,0,-2\n")
    assert "9 rows within" in found["checks"][0]["detail"]
    assert [(row["line"], row["reason"][:8]) for row in found["unsupported"]] == [(2, "ncp must")]
    assert "at most 10% may go unchecked" in run(*options, stdin=table, status=1).stdout


def test_impossible_parameters_and_a_cdf_of_17_fail():
    table = f"x,df,ncp,cdf\n2,2,0,{-math.expm1(-1)}\n1,-3,0,0.5\n1,2,-1,17\n"
    found = run_json("validate", "values", "-", "--distribution", "ncx2", stdin=table, status=1)
    assert [row["line"] for row in found["impossible"]] == [3, 4]


def among_right_rows(law, ordinary, row, value):
    arguments = np.array([*[ordinary] * 20, row]).T
    return validate_values(law, "cdf", arguments, [*[law.cdf(*ordinary)] * 20, value])


@pytest.mark.parametrize(
    ("law", "ordinary", "no_law", "beyond_us"),
    [
        (ncx2, (1, 2, 3), (1, -2, 3), (1, 1e-200, 3)),
        (ncx2, (1, 2, 3), (math.nan, 2, 3), (1, 2, 1e30)),
        (pearson, (0, 9, 0.5), (0, 9, 1.5), (0, 1e30, 0.5)),
        (wilks, (0.5, 3, 2, 9), (0.5, 3, 500, 1), (0.5, 1e6, 2, 1e7)),
        (maxeig, (5, 3, 4), (5, 2.5, 4), (5, 1e6, 1e7)),
    ],
)
def test_no_law_is_told_from_one_beyond_our_range(law, ordinary, no_law, beyond_us):
    assert not among_right_rows(law, ordinary, no_law, 0.5)
    assert among_right_rows(law, ordinary, no_law, math.nan)
    assert among_right_rows(law, ordinary, beyond_us, 0.5).unsupported[0]["row"] == 21
    assert among_right_rows(law, ordinary, beyond_us, 0.5)
    assert not among_right_rows(law, ordinary, beyond_us, 17)


def test_no_tolerance_excuses_an_impossible_value():
    assert not validate_values(ncx2, "cdf", (900, 2, 0), 1 + 1e-15)
    assert not validate_values(ncx2, "sf", (900, 2, 0), -1e-20, atol=1e-9)
    assert not validate_values(ncx2, "ppf", ([0, 1.5], 2, 0), [0, 3])


def test_a_table_with_nothing_to_compare_fails():
    assert not validate_values(ncx2, "cdf", (1, -2, 0), math.nan)
    assert not validate_values(ncx2, "cdf", ([], 2, 0), [])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_named(fault):
    name, make, words = FAULTS[fault]
    points = modest_points(name, 150, seed=2)
    verdict = validate_values(getattr(variate, name), "cdf", points, make(name, points))
    assert not verdict and words in verdict.cause


def test_right_values_pass_and_an_unknown_fault_gets_no_cause():
    points = modest_points("ncx2", 200, seed=2)
    assert validate_values(ncx2, "cdf", points, right("ncx2", points))
    verdict = validate_values(ncx2, "cdf", points, scaled_ncp(1.2)("ncx2", points))
    assert not verdict and verdict.cause is None


@pytest.mark.parametrize("name", LAWS)
def test_every_law_has_points_in_both_tails_that_it_can_answer(name):
    law = getattr(variate, name)
    points = hard_points(law, 60)
    cdf, sf = (compare_values(law, tail, points, 0).ours for tail in ("cdf", "sf"))
    assert len(cdf) == 60 and cdf[cdf > 0].min() < 1e-12 and sf[sf > 0].min() < 1e-8
    assert ((cdf > 0.03) & (sf > 0.03)).sum() > 5


def test_points_reach_small_and_large_parameters_and_the_edges():
    points = hard_points(ncx2, 1000)
    for name in ("df", "ncp"):
        assert (points[name] < 0.01).any() and (points[name] > 1e4).any()
    assert 0 in points["ncp"] and 0 in points["x"] and 1 in points["df"] and 0 not in points["df"]
    np.testing.assert_array_equal(hard_points(ncx2, 10)["x"], points["x"][:10])


@pytest.mark.parametrize(("law", "verb"), [("gchisq", "sf"), ("ncf --df1 3 --quantiles", "ppf")])
def test_points_go_through_a_library_and_into_the_gate(law, verb):
    name, *options = law.split()
    points = run("validate", "points", "--law", name, *options, "-n", 30).stdout
    answers = run(name, verb, "--input", "-", stdin=points).stdout
    assert run_json("validate", "values", "--law", name, stdin=answers)["cause"] is None
    other_tail = answers.replace(verb, {"sf": "cdf", "ppf": "isf"}[verb])
    found = run_json("validate", "values", "--law", name, stdin=other_tail, status=1)
    assert "other tail" in found["cause"]


def test_junit_lists_every_failing_row():
    table = "x,logsf\n2,-1\n" + "".join(f"{x},-7.25\n" for x in range(3, 11))
    report = fromstring(run(*EXPONENTIAL, "--format", "junit", stdin=table, status=1).bytes)
    places = {line.partition(":")[0] for line in report.find(".//failure").text.splitlines()[1:]}
    assert places == {f"line {line}" for line in range(3, 11)}


def test_the_library_skips_unsupported_rows_only_when_asked():
    arguments, theirs = (2, 2, [0, -1]), [1.5 * math.exp(-1), 0]
    with pytest.raises(InputError, match="row 2: ncp must"):
        compare_values(ncx2, "sf", arguments, theirs)
    errors = compare_values(ncx2, "sf", arguments, theirs, skip_unsupported=True).errors
    np.testing.assert_allclose(errors, [0.5, math.nan])
