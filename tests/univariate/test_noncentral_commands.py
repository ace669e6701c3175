"""The noncentral verbs through the command. The library's accuracy is tested elsewhere."""

import csv
import io
import json
import math
import subprocess

import numpy as np
import pytest
from scipy import stats

from command import EXECUTABLE, run, run_json
from variate import nct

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
        ("cdf 0,5 --df 2 --ncp 0", "", "use a decimal point"),
        ("ncp 9 -1 --df 2 --p 0.5,2", "", "error: p must lie strictly"),
        ("ppf 0.5 2 --df 2,3 --ncp 0", "", "value 2: df = 2: p must"),
        ("cdf --df 1:2000 --ncp 1:2000", "", "4,000,000 combinations"),
        ("cdf 1 --df -2,-1 --ncp 0", "", "error: df must lie"),
        ("ncp 1 --df 2 --p 0.1 --sf 0.9", "", "give either --p"),
        ("interval --df 2 --input -", "x,conf_level\n1,0.9\n", "conf_level looks like level"),
        ("cdf --df 2 --ncp 0 --input -", "x,lambda\n1,2\n", "given twice"),
    ],
)
def test_errors_name_the_place(words, stdin, reason):
    done = run("ncx2", *words.split(), stdin=stdin, status=2)
    assert reason in done.stderr
    assert done.stdout == ""


def test_no_ncp_exits_1():
    assert "no ncp" in run("ncx2", "ncp", 1, "--df", 9, "--p", 0.5, status=1).stderr


def test_stats_gives_infinity_for_a_moment_that_diverges_and_plots(tmp_path):
    found = run_json(
        "ncf", "stats", "--df1", 2, "--df2", 4, "--ncp", 3, "--plot", tmp_path / "f.png"
    )
    assert (found["mean"], found["variance"]) == (5, "Infinity")
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")


def test_a_reported_seed_repeats_the_draws():
    done = run("nct", "sample", "--df", 3, "--ncp", -1, "-n", 4, "--start", 2)
    expected = nct.sample(3, -1, 6, seed=int(done.stderr.split()[-1]))[2:]
    assert [float(row["x"]) for row in records(done)] == expected.tolist()


def test_stats_shows_the_variance_and_a_summary_of_draws_the_sd():
    options = ["--df", 3, "--ncp", 2, "--format", "table"]
    shown = dict(line.split()[-2:] for line in run("ncx2", "stats", *options).stdout.splitlines())
    assert (shown["mean"], shown["variance"]) == ("5", "14")
    summary = run("ncx2", "sample", *options, "-n", 20_000, "--seed", 1).stdout.splitlines()
    sd = summary[2].split()[-2:]
    assert list(map(float, sd)) == pytest.approx([14**0.5] * 2, rel=0.03)


@pytest.mark.parametrize("last", [2, 1500])
def test_lists_and_ranges_give_a_row_for_each_combination(last):
    rows = records(run("nct", "cdf", "1:2", "--df", "4,inf", "--ncp", f"0:{last / 500}:0.002"))
    assert list(rows[0]) == ["x", "df", "ncp", "cdf"]
    x, df, ncp, found = np.array([list(row.values()) for row in rows], float).T
    assert len({*zip(x, df, ncp, strict=True)}) == len(rows) == 4 * (last + 1)
    expected = np.where(df == 4, stats.nct.cdf(x, 4, ncp), stats.norm.cdf(x, ncp))
    np.testing.assert_allclose(found, expected, rtol=1e-10)


def test_stats_and_draws_take_lists():
    found = run_json("ncx2", "stats", "--df", "1,2", "--ncp", 3)
    assert [(row["df"], row["mean"]) for row in found] == [(1, 4), (2, 5)]
    rows = records(run("nct", "sample", "--df", 3, "--ncp", "0,1", "-n", 2, "--seed", 1))
    expected = nct.sample(3, [0, 1], 2, seed=1)[:, 1].tolist()
    assert [float(row["x[ncp=1]"]) for row in rows] == expected


def test_a_table_may_hold_a_vector_in_each_row():
    table = 'x,weights\n3,1 1\n3,"[2, 2]"\n3,0.5\n'
    found = [float(row["sf"]) for row in records(run("gchisq", "sf", "--input", "-", stdin=table))]
    assert found == pytest.approx(stats.chi2.sf([3, 1.5, 6], [2, 2, 1]), rel=1e-12)


def test_validate_engine_passes_and_names_its_limits():
    report = run_json("validate", "engine")
    assert report["ok"]
    assert all("limit" in check["detail"] for check in report["checks"])
