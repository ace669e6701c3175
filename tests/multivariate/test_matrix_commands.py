import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from command import run, run_json
from simulated_draws import bartlett
from variate import invwishart

NAMES = ["equity", "bond", "gold"]
SCALE = pd.DataFrame([[4, 1.25, -0.6], [1.25, 2.5, 0.375], [-0.6, 0.375, 1.5]], NAMES, NAMES)
INDEFINITE = ",equity,bond,gold\nequity,1,0.9,-0.9\nbond,0.9,1,0.9\ngold,-0.9,0.9,1\n"
DRAWS = bartlett(np.random.default_rng(3), 400, 7, SCALE.to_numpy())


@pytest.fixture
def shuffled(tmp_path):
    """The scale in a file, with its variables in another order."""
    path = tmp_path / "scale.csv"
    SCALE.iloc[[2, 0, 1], [2, 0, 1]].to_csv(path)
    return path


def as_csv(draws):
    columns = [f"W[{row},{column}]" for row in NAMES for column in NAMES]
    return pd.DataFrame(draws.reshape(len(draws), -1), columns=columns).to_csv(index=False)


def test_validate_matrix_reports_what_it_read():
    report = run_json("validate", "-", "--df", 5, stdin=SCALE.to_csv())
    assert report["ok"] and report["labels"] == NAMES
    assert report["matrix"] == SCALE.to_numpy().tolist()
    np.testing.assert_allclose(report["eigenvalues"], np.linalg.eigvalsh(SCALE))
    assert [check["name"] for check in report["checks"]][-3:] == ["rank", "condition", "df"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (INDEFINITE, "smallest eigenvalue -0.8, mostly along equity, bond and gold"),
        (",a,b,total\na,4,1,5\nb,1,2,3\ntotal,5,3,8\n", "rank 2 of 3: total depends on the others"),
        (",a,b\na,4,-0.6\nb,0.6,1\n", "[a,b] is -0.6 but [b,a] is 0.6"),
    ],
)
def test_an_invalid_matrix_fails_validate_and_stops_other_commands(text, words, tmp_path):
    path = tmp_path / "bad.csv"
    path.write_text(text)
    report = run("validate", "matrix", path, status=1)
    refusal = run("wishart", "stats", "--df", 5, "--scale", path, status=2)
    assert words in report.stdout
    assert all(words in done.stderr and "bad.csv" in done.stderr for done in (report, refusal))


@pytest.mark.parametrize("name", ["fixed.csv", "fixed.json", "fixed.npy"])
def test_a_repair_passes_validate(name, tmp_path):
    path = tmp_path / name
    repair = run_json("validate", "-", "--repair", path, stdin=INDEFINITE, status=1)["repair"]
    # By symmetry every correlation shrinks alike, to the 1/2 at which the matrix is singular.
    assert repair["largest_change"] == pytest.approx(0.4)
    assert run_json("validate", path)["labels"] == (None if name.endswith("npy") else NAMES)


def test_exactly_one_scale_is_needed():
    done = run("wishart", "stats", "--df", 5, "--dim", 2, "--scale", "1,0;0,1", status=2)
    assert "only one of --scale and --dim" in done.stderr


def test_stats_takes_a_precision_and_gives_infinity_for_what_diverges():
    report = run_json("invwishart", "stats", "--df", 5, "--precision", "4,0;0,2")
    np.testing.assert_allclose(report["mean"], [[0.125, 0], [0, 0.25]])
    assert report["variance"] == [["Infinity"] * 2] * 2


def test_a_summary_of_draws_shows_the_sd_and_not_the_variance():
    # W(8, 1) is a chi-square with mean 8, variance 16 and sd 4.
    law = ("--df", 8, "--dim", 1)
    done = run("wishart", "sample", *law, "-n", 1e5, "--seed", 1, "--format", "table")
    moments = done.stdout.partition("Quantiles")[0]
    shown = [float(number) for number in re.findall(r"\b\d+(?:\.\d+)?\b", moments)]
    assert 4 in shown and any(0 < abs(number - 4) < 0.05 for number in shown)
    assert not any(15 < number < 17 for number in shown)
    assert run_json("wishart", "stats", "--df", 8, "--dim", 1)["variance"] == [[16]]


def test_validate_matrix_limits_the_condition_number():
    done = run("validate", "matrix", "1,0.8;0.8,1", "--max-condition", 5, status=1)
    assert "9 as a correlation matrix, limit 5" in done.stderr


def test_logpdf_matches_draws_to_the_scale_by_name_and_goes_on(shuffled):
    draws = np.array([DRAWS[0], -DRAWS[1], DRAWS[2]])
    done = run("wishart", "logpdf", "--df", 7, "--scale", shuffled, stdin=as_csv(draws))
    first, last = stats.wishart.logpdf(draws[::2].T, 7, SCALE)
    np.testing.assert_allclose(np.loadtxt(io.StringIO(done.stdout)), [first, -np.inf, last])


@pytest.mark.parametrize("form", ["csv", "json", "jsonl", "npy"])
def test_sample_feeds_logpdf_in_every_format(form):
    law = ("--df", 4, "--scale", "2,0.5;0.5,1")
    draws = run("invwishart", "sample", *law, "-n", 3, "--seed", 1, "--format", form).bytes
    found = run("invwishart", "logpdf", *law, stdin=draws).stdout.split()
    scale = [[2, 0.5], [0.5, 1]]
    expected = stats.invwishart.logpdf(invwishart.sample(4, scale, 3, seed=1).T, 4, scale)
    np.testing.assert_allclose(np.array(found, dtype=float), expected)


def test_cf_matches_theta_by_name(shuffled):
    theta = pd.DataFrame(np.diag([0.1, 0, 0]), NAMES, NAMES)
    value = run_json("wishart", "cf", "-", "--df", 5, "--scale", shuffled, stdin=theta.to_csv())
    assert complex(value["real"], value["imag"]) == pytest.approx((1 - 0.8j) ** -2.5)


def test_fit_keeps_the_labels_and_names_a_bad_matrix():
    report = run_json("wishart", "fit", "--df", 7, stdin=as_csv(DRAWS))
    np.testing.assert_allclose(report["scale"], DRAWS.mean(axis=0) / 7)
    assert report["labels"] == NAMES
    done = run("wishart", "fit", stdin=as_csv(np.array([DRAWS[0], -DRAWS[1]])), status=2)
    assert "standard input, matrix 2: not positive definite" in done.stderr


def test_validate_draws_gives_a_verdict_in_words(shuffled):
    command = ("validate", "draws", "--scale", shuffled, "--df")
    assert "99 times in 100" in run(*command, 7, stdin=as_csv(DRAWS)).stdout
    assert "these look like df = 7" in run(*command, 6, stdin=as_csv(DRAWS), status=1).stdout
