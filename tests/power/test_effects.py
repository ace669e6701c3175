"""Effect sizes on arrays and tables. Single results are checked against designs.csv."""

import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from command import run
from variate import InputError
from variate.inference import effects


@pytest.mark.parametrize(
    ("function", "columns"),
    [
        (effects.d, {"t": [2.6, 1, -4], "n": [10, np.nan, 3], "n2": [10, 5, 40]}),
        (effects.eta2, {"F": [5, np.nan, 0.01], "df1": [3, 1, 4], "df2": [76, 9, 50]}),
        (effects.r, {"r": [0.9, np.nan, -0.1], "total": [3, 9, 5000]}),
        (effects.r2, {"r2": [0.99, 0.2, 0.001], "predictors": [1, np.nan, 5], "total": [4, 9, 60]}),
        (effects.rmsea, {"chisq": [214, 1, 15], "df": [35, np.nan, 24], "total": [400, 9, 99]}),
    ],
)
def test_arrays_match_single_rows_and_skip_missing_values(function, columns):
    together = np.array(function(**columns)[:3])
    assert np.isnan(together[:, 1]).all()
    for row in (0, 2):
        alone = function(**{name: column[row] for name, column in columns.items()})
        assert together[:, row] == pytest.approx(alone[:3], rel=1e-12)


def test_an_error_names_its_row_among_all_rows():
    with pytest.raises(InputError, match="row 3: `r` must lie"):
        effects.r(r=[np.nan, 0.5, 1.5], total=30)


def test_intervals_cover_the_true_correlation_at_their_level():
    x, noise = np.random.default_rng(1).normal(size=(2, 4000, 4))
    x, y = (v - v.mean(axis=1, keepdims=True) for v in (x, 0.8 * x + 0.6 * noise))
    r = (x * y).sum(axis=1) / np.sqrt((x * x).sum(axis=1) * (y * y).sum(axis=1))
    found = effects.r(r=r, total=4, level=0.6)
    # The margin is four standard errors.
    assert np.mean(found.lower > 0.8) == pytest.approx(0.2, abs=0.025)
    assert np.mean(found.upper < 0.8) == pytest.approx(0.2, abs=0.025)


def test_a_collapsed_interval_says_why(variate):
    assert "lower tail even with no effect" in variate("effect eta2 --F 0.01 --df1 4 --df2 50")
    assert "[0, 0]" in variate("effect r2 --r2 0 --predictors 4 --total 50 --format json")["note"]
    assert variate("effect eta2 --F 1 --df1 4 --df2 50 --format json")["note"] is None


def test_a_table_keeps_its_rows_and_counts_those_with_missing_values():
    table = "study,t,d,n1,n2\nA,2.6,,10,10\nB,,0.0217,687954,50000\nC,1.2,,12,NA\n"
    done = run("effect", "d", "--input", "-", stdin=table)
    a, b, c = csv.DictReader(io.StringIO(done.stdout))
    assert [float(a["lower"]), float(b["lower"])] == pytest.approx([0.194986295, 0.01262176093])
    assert (c["study"], c["estimate"], c["upper"], c["g"]) == ("C", "", "", "")
    assert "1 row with a missing value" in done.stderr


@pytest.mark.parametrize(
    ("options", "table", "reason"),
    [
        ("d --t 2", None, "give --n"),
        ("d --t 2 --d 1 --n 9", None, "either --t or --d"),
        ("r --r 0.5 --total 30 --level 95", None, "between 0 and 1"),
        ("r2 --r2 0.5 --predictors 9 --total 10", None, "--predictors + 2"),
        ("r", "r,n\n0.5,30\n1.5,30\n", "line 3"),
        ("r", "r,size\n0.5,30\n", "no column total"),
        ("r --total 9", "r,total\n0.5,30\n", "also a column"),
    ],
)
def test_bad_input_is_refused(variate, tmp_path, options, table, reason):
    if table:
        (tmp_path / "results.csv").write_text(table)
        options += f" --input {tmp_path}/results.csv"
    assert reason in variate(f"effect {options}", status=2)


def test_series_are_matched_by_their_labels():
    found = effects.d(t=pd.Series({"a": 2.0, "b": 3.0}), n=pd.Series({"b": 9, "a": 16}))
    assert found.estimate.tolist() == [0.5, 1]


def test_one_answer_needs_no_numpy():
    lines = [
        "effect d --t 2 --n 9",
        "effect r --r 0.5 --total 9",
        "effect r2 --r2 0.5 --predictors 2 --total 9",
        "power ttest --kind welch --delta 1 --sd 1 --sd2 2 --ratio 2 --power 0.8 --dropout 0.1",
        "power tost --kind two --cv 0.2 --gmr 1 --power 0.8 --explain",
        "power correlation --r 0.5 --r0 0.1 --power 0.8",
        "power manova --means 0,0;1,0;0,1 --cov 4,1;1,4 --term all --power 0.8",
    ]
    code = (
        "import sys; from variate_cli.app import app\n"
        f"for line in {lines}: app(line.split(), standalone_mode=False)\n"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.mark.parametrize("form", ["json", "table"])
def test_missing_values_suit_every_format(variate, tmp_path, form):
    (tmp_path / "results.csv").write_text("r,total\n0.5,30\nNA,9\n0.1,\n")
    found = variate(f"effect r --input {tmp_path}/results.csv --format {form}")
    assert "0.1 - - - -" in found if form == "table" else found[1]["lower"] is None


def test_d_states_the_design_that_it_assumed(variate):
    shown = variate("effect d --t 2.6 --n 40")
    assert "for one sample or pairs" in shown and "--n2" in shown
    assert "--n2" not in variate("effect d --t 2.6 --n 40 --kind paired")
    assert variate("effect d --t 2.6 --n 20 --n2 20 --format json")["design"] == "two groups"
    assert "need --n2" in variate("effect d --t 2.6 --n 40 --kind two", status=2)
    assert "has none" in variate("effect d --t 2.6 --n 40 --n2 9 --kind one", status=2)


@pytest.mark.parametrize("header", ["t,n,n_2", "t,n_1,N.2", "t,n,n_control", "t,n1,others"])
def test_a_second_group_is_never_passed_over(variate, tmp_path, header):
    (tmp_path / "in.csv").write_text(f"{header}\n2,16,16\n")
    line = f"effect d --input {tmp_path}/in.csv"
    if "n_1" in header:
        assert "no column n" in variate(line, status=2)
    else:
        assert "--kind one" in variate(line, status=2)
        assert variate(f"{line} --kind one --format json")[0]["estimate"] == 0.5


def test_a_table_without_n2_is_noted_and_a_misspelt_level_stops(variate, tmp_path):
    (tmp_path / "in.csv").write_text("id,label,t,n,levle\n1,a,2,16,0.9\n")
    line = f"effect d --input {tmp_path}/in.csv"
    assert "levle looks like level" in variate(line, status=2)
    assert "taken to be of one sample or pairs" in variate(f"{line} --level 0.95")
