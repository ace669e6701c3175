"""The noncentral verbs through the command. The library's accuracy is tested elsewhere."""

import csv
import io
import json
import math
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from command import EXECUTABLE, run, run_json
from variate import nct

REFERENCE = Path(__file__).parent.parent / "reference"
EXPONENTIAL = ["--df", 2, "--ncp", 0]  # sf(x) = exp(-x/2)


def numbers(done):
    return [float(line) for line in done.stdout.splitlines()]


def records(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("cdf 2 -1e-3 inf", [-math.expm1(-1), 0, 1]),
        ("sf 4000 --log", [-2000]),
        ("cdf -inf --log", [-math.inf]),
        ("pdf 2", [math.exp(-1) / 2]),
        ("ppf 0.5", [2 * math.log(2)]),
        ("isf -5000 --log", [10_000]),
    ],
)
def test_values_print_bare(words, expected):
    assert numbers(run("ncx2", *words.split(), *EXPONENTIAL)) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("count", [3, 50_000])
def test_values_from_standard_input(count):
    x = np.linspace(0, 50, count)
    done = run("ncx2", "sf", *EXPONENTIAL, stdin="".join(f"{value}\n" for value in x))
    np.testing.assert_allclose(numbers(done), np.exp(-x / 2), rtol=1e-14)


def test_json_names_the_argument_and_the_answer():
    found = run_json("ncbeta", "cdf", 0, 1, "--a", 1, "--b", 1, "--lambda", 2, "--log")
    assert found == [{"x": 0, "logcdf": "-Infinity"}, {"x": 1, "logcdf": 0}]


@pytest.mark.parametrize("option", [[], ["--input", "-"]])
def test_a_slow_producer_gets_each_answer_at_once(option):
    command = [EXECUTABLE, "ncx2", "sf", "--log", *map(str, EXPONENTIAL), "--format", "jsonl"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*command, *option], **pipes) as process:
        process.stdin.write(b"x\n")
        for x in (2, 4, 6):
            process.stdin.write(b"%d\n" % x)
            assert json.loads(process.stdout.readline())["logsf"] == pytest.approx(-x / 2)


def test_a_table_is_copied_out_with_the_answer():
    table = "Study 7\n\nid;X;DF\n007;2,5;2\nb;4;2\n"
    found = records(run("ncx2", "sf", "--input", "-", "--ncp", 0, "--log", stdin=table))
    assert [list(row.values())[:3] for row in found] == [["007", "2.5", "2"], ["b", "4", "2"]]
    assert [float(row["logsf"]) for row in found] == pytest.approx([-1.25, -2], rel=1e-14)


def test_ncp_and_interval_take_tables():
    table = f"x,p\n3,{stats.nct.cdf(3, 10, 1.5):.17g}\n"
    (row,) = records(run("nct", "ncp", "--input", "-", "--df", 10, stdin=table))
    assert float(row["ncp"]) == pytest.approx(1.5, rel=1e-10)
    (row,) = records(run("nct", "interval", "--input", "-", "--df", 10, stdin=table))
    tails = stats.nct.cdf(3, 10, [float(row["lower"]), float(row["upper"])])
    assert tails == pytest.approx([0.975, 0.025], rel=1e-10)


@pytest.mark.parametrize(
    ("words", "stdin", "reason"),
    [
        ("cdf 1 --df 2", "", "--ncp is required"),
        ("cdf 1 --df nan --ncp 0", "", "df must"),
        ("cdf --df -1 --ncp 0", "", "error: df must lie"),
        ("cdf --df -1 --ncp 0 --input -", "x\n1\n", "error: df must lie"),
        ("ppf 0.5 2 --df 2 --ncp 0", "", "value 2: p must"),
        ("ppf --df 2 --ncp 0", "0.5\n\n2\n", "line 3: p must"),
        ("cdf --ncp 0 --input -", "x,df\n1,2\n\n1,-2\n", "line 4: df must"),
        ("cdf --ncp 0 --input -", "x,df\n1,two\n", "line 2, column df"),
        ("cdf --ncp 0 --input -", "x,dof\n1,2\n", "give --df"),
        ("cdf --df 2 --ncp 0 --input -", "x,lambda\n1,2\n", "given twice"),
    ],
)
def test_errors_name_the_place(words, stdin, reason):
    done = run("ncx2", *words.split(), stdin=stdin, status=2)
    assert reason in done.stderr
    assert done.stdout == ""


def test_no_ncp_exits_1():
    assert "no ncp" in run("ncx2", "ncp", 1, "--df", 9, "--p", 0.5, status=1).stderr


def test_stats_gives_null_for_a_missing_moment_and_plots(tmp_path):
    found = run_json(
        "ncf", "stats", "--df1", 2, "--df2", 4, "--ncp", 3, "--plot", tmp_path / "f.png"
    )
    assert (found["mean"], found["variance"]) == (5, None)
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")


def test_a_reported_seed_repeats_the_draws():
    done = run("nct", "sample", "--df", 3, "--ncp", -1, "-n", 4, "--start", 2)
    expected = nct.sample(3, -1, 6, seed=int(done.stderr.split()[-1]))[2:]
    assert [float(row["x"]) for row in records(done)] == expected.tolist()


@pytest.mark.parametrize("family", ["ncbeta", "ncf", "ncx2", "nct"])
def test_validate_values_accepts_the_reference_tables(family):
    options = ["--distribution", family, "--rtol", 1e-13]
    assert run_json("validate", "values", REFERENCE / f"{family}.csv", *options)["ok"]


def test_validate_values_lists_the_worst_rows():
    rows = [(2, math.exp(-1)), (4, math.exp(-2) * (1 + 1e-6)), (6, "NaN"), (4000, 0)]
    table = "x,df,ncp,sf\n" + "".join(f"{x},2,0,{sf}\n" for x, sf in rows)
    found = run_json("validate", "values", "-", "--distribution", "ncx2", stdin=table, status=1)
    assert "2 of 4 rows" in found["checks"][0]["detail"]
    errors = [(row["line"], row["error"]) for row in found["worst"][:2]]
    assert errors == [(4, "Infinity"), (3, pytest.approx(1e-6))]


def test_validate_engine_passes_and_names_its_limits():
    report = run_json("validate", "engine")
    assert report["ok"]
    assert all("limit" in check["detail"] for check in report["checks"])
