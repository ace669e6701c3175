"""`validate values`, as a library's maintainer would use it."""

import math
from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from scipy import stats

from command import run, run_json
from variate import InputError, ncx2
from variate.validate.values import compare_values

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


def test_a_row_outside_our_range_is_named_and_the_rest_are_judged():
    options = ["validate", "values", "-", "--distribution", "ncx2", "--df", 2]
    table = "x,ncp,logsf\n1,1e20,0\n2,0,-1\nnan,0,0\n"
    found = run_json(*options, stdin=table)
    assert "1 row within" in found["checks"][0]["detail"]
    assert "2 rows outside our range" in found["checks"][0]["detail"]
    reasons = [(row["line"], row["reason"][:8]) for row in found["unsupported"]]
    assert reasons == [(2, "ncp must"), (4, "x must b")]
    run(*options, stdin="x,ncp,logsf\n1,1e20,0\n", status=1)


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
