"""The `power` commands. The values in tests/reference/power.csv were computed at 40 digits."""

import csv
from pathlib import Path

import pytest

from command import run
from variate import __version__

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
TTEST = "power ttest --kind two"
MEANS = "power anova --means 10,12,15"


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
    return " ".join(["power", COMMANDS.get(test, test), *options])


def rows(keep):
    return [pytest.param(row, id=f"{row['test']} {row['inputs']}") for row in ROWS if keep(row)]


@pytest.mark.parametrize("row", rows(lambda row: row["actual_power"]))
def test_reference_answers(variate, row):
    answer = variate(f"{arguments(row)} --format json")
    solved = answer[FIELDS.get(row["solve_for"], row["solve_for"])]
    if row["solve_for"] in ("n", "N"):
        assert solved == int(row["value"])
    assert solved == pytest.approx(float(row["value"]), rel=1e-10)
    assert answer["power"] == pytest.approx(float(row["actual_power"]), rel=1e-10)
    for name in ("df1", "df2", "ncp", "critical"):
        assert answer[name] == (pytest.approx(float(row[name]), rel=1e-10) if row[name] else None)


@pytest.mark.parametrize("row", rows(lambda row: row["test"].startswith("ci-")))
def test_reference_intervals(variate, row):
    (statistic, x), *parameters = inputs(row).items()
    family = {"F": "ncf", "t": "nct", "chisq": "ncx2"}[statistic]
    options = " ".join(f"--{name}={value}" for name, value in parameters)
    found = variate(f"{family} interval {x} {options} --format json")
    end = row["solve_for"].removeprefix("ncp_")
    assert found[end] == pytest.approx(float(row["value"]), rel=1e-10, abs=0)


@pytest.mark.parametrize("row", rows(lambda row: row["value"] == "no solution"))
def test_no_solution_gives_the_reason_and_the_highest_power(variate, row):
    message = variate(arguments(row), status=1)
    reasons = {"effect": "wrong tail", "power below": "below alpha", "power tends": "0.608779"}
    assert (
        next(words for start, words in reasons.items() if row["note"].startswith(start)) in message
    )
    assert "highest" in message


def test_a_lower_tail_has_a_negative_ncp_and_critical_value(variate):
    found = variate("power ttest --kind one --d -0.5 --n 25 --alternative less --format json")
    # R: qt(0.05, 24)
    assert (found["ncp"], found["critical"]) == pytest.approx((-2.5, -1.710882079909428))


@pytest.mark.parametrize(
    ("options", "key", "value"),
    [
        ("hotelling --kind two --dim 3 --distance 2 --n 10 --n2 40", "ncp", 4 * 10 * 40 / 50),
        ("factorial --df1 1 --groups 4 --eta2 0.2 --total 40", "ncp", 40 * 0.2 / 0.8),
        # With four pairs and no correlation, r is uniform between -1 and 1.
        ("correlation --r -0.5 --total 4", "critical", -0.95),
        ("correlation --r 0.5 --total 4 --alternative less", "critical", -0.9),
    ],
)
def test_the_statistic_follows_its_definition(variate, options, key, value):
    assert variate(f"power {options} --format json")[key] == pytest.approx(value)


def test_a_solved_alpha_of_a_half_or_more_is_refused():
    done = run(*f"{MEANS} --sd 5 --sizes 1,1,2 --power 0.8".split(), status=1)
    assert "0.5 or more" in done.stderr and "--ratio" in done.stderr and not done.stdout


@pytest.mark.parametrize(
    ("options", "key", "shown"),
    [
        ("--d 0.5 --power 0.8", "n", "n"),
        ("--d 0.5 --n 30", "power", "power"),
        ("--n 30 --power 0.8", "effect", "d"),
        ("--sd 2 --n 30,40 --power 0.8", "effect", "delta"),
        ("--d 0.5 --n 30 --power 0.8", "alpha", "alpha"),
    ],
)
def test_every_format_names_the_design_and_what_was_solved(variate, options, key, shown):
    assert f"t test (two, two-sided), solved for {shown} " in variate(f"{TTEST} {options}")
    written = variate(f"{TTEST} {options} --format csv")
    assert "design,alternative,solved" in written and f"ttest two,two-sided,{key}," in written


@pytest.mark.parametrize(
    "command",
    [
        f"{MEANS} --sd 4,5,6 --power 0.8",
        f"{MEANS} --sd 5 --n 10,20,30",
        "power repeated --term within --means 1,2,4 --sd 4,5,6 --rho 0.5 --n 9",
        "power manova --means '0,0;1,0;0,1' --cov '4,1;1,4' --term all --n 5,6,7",
    ],
)
def test_a_value_for_each_mean_is_not_taken_for_a_grid(variate, command):
    assert "3 values, as if one for each" in variate(command, status=2)


def test_a_range_beside_the_means_is_a_grid(variate):
    for sd in ("4:6", "4:4,5,6"):
        found = variate(f"{MEANS} --sd {sd} --power 0.8 --format json")
        assert [row["sd"] for row in found] == [4, 5, 6]


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        (f"{MEANS} --sd 5 --sizes 5,9,7", "n in group 1 5 n in group 2 9 n in group 3 7 total 21"),
        (f"{TTEST} --d 1 --n 8 --n2 20", "n in group 1 8 n in group 2 20 total 28"),
        (
            "power factorial --df1 2 --groups 6 --f 0.25 --power 0.8",
            "total 158 total for 6 equal cells 162 n in each equal cell 27",
        ),
    ],
)
def test_only_equal_groups_have_an_n_per_group(variate, command, lines):
    shown = variate(command)
    assert lines in shown and "per group" not in shown


def test_approximate_figures_say_so(variate):
    repeated = "power repeated --term within --measures 4 --f 0.2 --rho 0.5 --n 20"
    assert "approximate" not in variate(repeated)
    assert "approximate" in variate(f"{repeated} --epsilon 0.6")
    assert variate(f"{repeated} --epsilon 0.6 --format json")["approximate"] is True


def test_explain_states_the_answer_its_assumptions_and_the_version(variate):
    text = variate(f"{TTEST} --d 0.5 --power 0.8 --dropout 0.1 --explain --format json")
    parts = "64 subjects in each of 2", "two-sided", "80.1% power", "normal", "144", __version__
    assert [part for part in parts if part not in text["explanation"]] == []


def test_each_group_is_enrolled_by_itself(variate):
    found = variate(f"{MEANS} --sd 5 --ratio 1:1:2 --n 15 --dropout 0.2 --format json")
    assert (found["sizes"], found["enrolled"], found["enrolled_total"]) == ([15, 15, 30], 19, 76)


def test_a_seed_fixes_a_simulation_whatever_the_threads(variate):
    question = f"{TTEST} --d 0.5 --n 30 --simulate 30000"
    first, again, other = (
        variate(f"{question} {options} --format json")["simulated_power"]
        for options in ("--seed 1 --threads 1", "--seed 1 --threads 2", "--seed 2")
    )
    assert first == again != other


def test_labelled_files_are_matched_by_name(variate, tmp_path):
    (tmp_path / "means.csv").write_text("group,late,early\na,3,0\nb,0,1\nc,1,0\n")
    (tmp_path / "cov.csv").write_text(",early,late\nearly,2,1\nlate,1,9\n")
    question = "--term all --n 9 --format json"
    files = variate(
        f"power manova --means {tmp_path}/means.csv --cov {tmp_path}/cov.csv {question}"
    )
    literals = variate(f"power manova --means '0,3;1,0;0,1' --cov '2,1;1,9' {question}")
    assert files["power"] == pytest.approx(literals["power"], rel=1e-13)


def test_lists_and_ranges_give_a_row_per_combination(variate):
    found = variate(f"{TTEST} --d 0.1:0.3:0.1 --n 10,20:30:10 --format json")
    pairs = [(row["effect"], row["n"]) for row in found]
    assert pairs == [(d, n) for d in (0.1, 0.2, 0.3) for n in (10, 20, 30)]


def test_a_grid_keeps_its_other_rows_when_one_has_no_solution(variate):
    first, second = variate(f"{TTEST} --d 0.5 --n2 20,64 --power 0.8 --format json", status=1)
    assert (first["n2"], first["n"], second["n2"], second["n"]) == (20, None, 64, 64)
    assert list(first) == list(second)


@pytest.mark.parametrize(
    ("command", "words", "count"),
    [
        (f"{TTEST} --d 0.3,0.5 --n 10:90:20", "alpha = 0.05", 2),
        (f"{TTEST} --d=-1:1:0.5 --n 9", "n = 9", 1),
        ("power tost --kind two --cv 0.1:0.4:0.01 --gmr 0.95 --power 0.8,0.9", "gmr = 0.95", 2),
        (f"{MEANS} --sd 5 --ratio 1,1.5,2 --n 5:25:5", "alpha = 0.05", 1),
    ],
)
def test_plot_draws_a_curve_per_setting(variate, tmp_path, command, words, count):
    variate(f"{command} --plot {tmp_path}/curves.svg")
    assert (tmp_path / "curves.svg").read_text().count(words) == count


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
        ("ttest --kind two --delta 3 --n 9", "--delta with --sd"),
        ("ttest --kind two --delta 3 --sd 1 --sd2 2 --n 9", "--kind welch"),
        ("ttest --kind two --d 0 --margin 1 --n 9", "--alternative greater"),
        ("ttest --kind two --d 1 --icc 0.1 --n 9", "--cluster-size"),
        ("ttest --kind two --d 1 --n 9 --dropout 1", "below 1"),
        ("ttest --kind one --d 1 --n 2 --alpha 1e-300", "outside the supported range"),
        ("tost --kind two --cv 0.2 --gmr 1 --bounds -0.2,0.2 --n 9", "ratios"),
        ("tost --kind two --cv 25 --gmr 1 --n 9", "0.25"),
        ("tost --kind two --cv 0.25 --gmr 1 --bounds 80,125 --n 9", "ratios"),
        ("anova --groups 3 --f -1 --n 9", "at least 0, not -1"),
        ("anova --means 1,2,3 --sd 1 --sizes 4,5", "3 means but 2 sizes"),
        ("contrast --means 91,90,90,90 --weights 1,-.33,-.33,-.33 --sd 1 --n 9", "rounding"),
        ("factorial --df1 6 --groups 6 --f 1 --total 99", "only 5 to test"),
        ("regression --predictors 5 --tested 2 --r2 0.3 --total 99", "--r2-change"),
        ("regression --predictors 5 --f2 0.3 --total 6", "from 7 up"),
        ("repeated --term within --measures 3 --f 1 --rho -0.5 --n 9", "between -0.5 and 1"),
        (
            "repeated --term within --measures 3 --f 1 --rho 0 --epsilon .6 --n 9 --simulate 9",
            "--cov",
        ),
        ("manova --means '1,2;3,4' --cov '1,2;2,1' --term all --n 9", "definite"),
        ("manova --means '1,2,3;3,4,5' --cov '1,0;0,1' --term all --n 9", "3 columns"),
    ],
)
def test_bad_questions_are_refused(variate, options, reason):
    assert reason in variate(f"power {options}", status=2)


@pytest.mark.parametrize(
    "design",
    ["ttest --d 0.5", "tost --cv 0.2 --gmr 1", "hotelling --dim 2 --distance 1"],
)
def test_a_ratio_that_could_be_an_allocation_or_a_range_is_refused(variate, design):
    question = f"power {design} --kind two --n 20 --ratio"
    assert "in that proportion write 2," in variate(f"{question} 1:2", status=2)
    assert "write 0.5," in variate(f"{question} 1,2:1", status=2)
    assert [row["n2"] for row in variate(f"{question} 1:2:0.5 --format json")] == [20, 30, 40]
    assert variate(f"{question} 1:1 --format json")["n2"] == 20


def test_bounds_with_a_colon_are_not_a_range_that_ends_short(variate):
    question = "power tost --kind two --delta 0 --sd 1 --n 40 --bounds"
    assert variate(f"{question} -0.5:1") == variate(f"{question} -0.5,1")


def test_an_impossible_row_of_a_grid_is_left_empty_and_counted(variate):
    line = "power regression --predictors 2,5 --tested 3 --f2 0.5 --total 6,30"
    rows = variate(f"{line} --format json", status=1)
    cells = [(row["predictors"], row["total"], row["power"] is None) for row in rows]
    assert cells == [(2, 6, True), (2, 30, True), (5, 6, True), (5, 30, False)]
    assert "3 of 4 rows have no answer" in variate(line, status=1)
    assert "from 7 up" in variate("power regression --predictors 5 --f2 1 --total 5,6", status=2)
    assert "not 90" in variate(f"{TTEST} --d 1 --power 0.8,90", status=2)


def test_a_row_without_a_design_shows_nothing_of_the_other_rows(variate):
    empty, _ = variate(f"{TTEST} --d 1 --n 9 --n2 0,9 --format json", status=1)
    assert (empty["n2"], empty["effect"]) == (0, 1)
    empty, _ = variate(f"{MEANS} --sd 0,5 --n 9 --format json", status=1)
    assert (empty["sd"], empty["effect"]) == (0, None)
