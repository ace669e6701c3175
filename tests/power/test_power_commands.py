"""The commands reproduce tests/reference/power.csv, whose values were computed at 40 digits."""

import csv
import io
from pathlib import Path

import pytest

from command import run, run_json

with (Path(__file__).parent.parent / "reference" / "power.csv").open() as file:
    ROWS = list(csv.DictReader(file))

COMMANDS = {
    "anova-means": "anova",
    "t-one": "ttest --kind one",
    "t-paired": "ttest --kind paired",
    "t-two": "ttest --kind two",
    "hotelling-one": "hotelling --kind one",
    "hotelling-two": "hotelling --kind two",
}
OPTIONS = {"N": "total", "D": "distance", "p": "dim", "r2_change": "r2-change"}
FIELDS = {"N": "total", "d": "effect", "f": "effect"}
TTEST = ["power", "ttest", "--kind", "two"]


def inputs(row):
    return dict(pair.split("=") for pair in row["inputs"].split(";"))


def arguments(row):
    test, given = row["test"], inputs(row)
    if test == "t":  # A bare t statistic is a one-sample test.
        n = int(given.pop("df")) + 1
        test, given = "t-one", given | {"n": n, "d": float(given.pop("ncp")) / n**0.5}
        given.pop("ncp", None)
    if test == "F":  # And a bare F statistic a regression.
        df1, df2 = int(given.pop("df1")), int(given.pop("df2"))
        test, given = "regression", given | {"predictors": df1, "N": df1 + df2 + 1}
    options = [f"--{OPTIONS.get(name, name)}={value}" for name, value in given.items()]
    return ["power", *COMMANDS.get(test, test).split(), *options]


def rows(keep):
    return [pytest.param(row, id=f"{row['test']} {row['inputs']}") for row in ROWS if keep(row)]


@pytest.mark.parametrize("row", rows(lambda row: row["actual_power"]))
def test_reference_answers(row):
    answer = run_json(*arguments(row))
    solved = answer[FIELDS.get(row["solve_for"], row["solve_for"])]
    if row["solve_for"] in ("n", "N"):
        assert solved == int(row["value"])
    assert solved == pytest.approx(float(row["value"]), rel=1e-10)
    assert answer["power"] == pytest.approx(float(row["actual_power"]), rel=1e-10)
    for name in ("df1", "df2", "ncp", "critical"):
        assert answer[name] == (pytest.approx(float(row[name]), rel=1e-10) if row[name] else None)


@pytest.mark.parametrize("row", rows(lambda row: row["test"].startswith("ci-")))
def test_reference_intervals(row):
    (statistic, x), *parameters = inputs(row).items()
    family = {"F": "ncf", "t": "nct", "chisq": "ncx2"}[statistic]
    found = run_json(family, "interval", x, *(f"--{name}={value}" for name, value in parameters))
    end = row["solve_for"].removeprefix("ncp_")
    assert found[end] == pytest.approx(float(row["value"]), rel=1e-10, abs=0)


@pytest.mark.parametrize("row", rows(lambda row: row["value"] == "no solution"))
def test_no_solution_gives_the_reason_and_the_highest_power(row):
    message = run(*arguments(row), status=1).stderr
    reasons = {"effect": "wrong tail", "power below": "below alpha", "power tends": "0.608779"}
    assert (
        next(words for start, words in reasons.items() if row["note"].startswith(start)) in message
    )
    assert "highest" in message


def test_lists_and_ranges_give_a_row_per_combination():
    written = run(*TTEST, "--d", "0.1:0.3:0.1", "--n", "10,20:30:10", "--format", "csv").stdout
    found = [(row["effect"], row["n"]) for row in csv.DictReader(io.StringIO(written))]
    assert found == [(d, n) for d in ("0.1", "0.2", "0.3") for n in ("10", "20", "30")]


def test_a_grid_keeps_its_other_rows_when_one_has_no_solution():
    first, second = run_json(*TTEST, "--d", 0.5, "--n2", "20,64", "--power", 0.8, status=1)
    assert (first["n2"], first["n"], second["n2"], second["n"]) == (20, None, 64, 64)


@pytest.mark.parametrize("options", ["--d 0.3,0.5 --n 10:90:20", "--d=-1:1:0.5 --n 9"])
def test_plot_draws_a_curve_per_setting(tmp_path, options):
    run(*TTEST, *options.split(), "--plot", tmp_path / "curves.svg")
    assert (tmp_path / "curves.svg").read_text().count("alpha = 0.05") == 1 + ("," in options)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("ttest --kind two --d 0.5", "give two of --n, --d and --power"),
        ("ttest --kind two --d 0.5 --n 9 --power 0.8 --alpha 0.1", "give two of"),
        ("ttest --kind two --d nan --n 9", "not a finite number"),
        ("ttest --kind two --d 1 --n 9.5", "whole number from 2 up"),
        ("ttest --kind two --d 1 --power 80", "between 0 and 1, not 80"),
        ("ttest --kind two --d 1 --n 2:1e12", "more than 1,000,000"),
        ("ttest --kind two --d 1 --n 9:2", "not a range"),
        ("ttest --kind one --d 1 --n 9 --n2 9", "second group"),
        ("anova --groups 3 --f -1 --n 9", "cannot be negative"),
        ("anova --means 1,2,3 --sd 1 --sizes 4,5", "3 means but 2 sizes"),
        ("factorial --df1 6 --groups 6 --f 1 --total 99", "only 5 to test"),
        ("regression --predictors 5 --tested 2 --r2 0.3 --total 99", "--r2-change"),
        ("regression --predictors 5 --f2 0.3 --total 6", "from 7 up"),
    ],
)
def test_bad_questions_are_refused(options, reason):
    assert reason in run("power", *options.split(), status=2).stderr
