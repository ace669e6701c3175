"""`wishart sample` and `invwishart sample`, through the installed command."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest

from command import run, run_json
from variate import invwishart, wishart

SCALE = np.array([[2, 0.5], [0.5, 1]])
LAW = ("--df", 7, "--scale", "2,0.5;0.5,1")
LABELLED = ",equity,bond\nequity,2,0.5\nbond,0.5,1\n"


def table_of(done):
    return pd.read_csv(io.StringIO(done.stdout), dtype=str).map(float)


PARSERS = {
    "csv": lambda done: table_of(done).to_numpy().reshape(-1, 2, 2),
    "json": lambda done: json.loads(done.stdout)["draws"],
    "jsonl": lambda done: [json.loads(line) for line in done.stdout.splitlines()],
    "npy": lambda done: np.load(io.BytesIO(done.bytes)),
}


@pytest.mark.parametrize("form", PARSERS)
def test_every_format_holds_the_librarys_draws(form):
    done = run("wishart", "sample", *LAW, "-n", 9, "--start", 16380, "--seed", 1, "--format", form)
    assert np.array_equal(PARSERS[form](done), wishart.sample(7, SCALE, 16389, seed=1)[16380:])
    assert done.stderr == ""


@pytest.mark.parametrize(("name", "law"), [("wishart", wishart), ("invwishart", invwishart)])
def test_large_draws_are_the_librarys_to_the_bit(name, law, tmp_path):
    scale = np.eye(300) + np.fromfunction(np.minimum, (300, 300))
    np.save(tmp_path / "scale.npy", scale)
    options = "--df", 303, "--scale", tmp_path / "scale.npy", "-n", 7, "--seed", 2, "--threads", 1
    done = run(name, "sample", *options, "--format", "npy")
    assert np.array_equal(PARSERS["npy"](done), law.sample(303, scale, 7, seed=2, threads=2))


def test_a_generated_seed_is_reported_and_repeats_the_run():
    first = run("wishart", "sample", *LAW)
    seed = re.fullmatch(r"seed: (\d+)\n", first.stderr)[1]
    assert run("wishart", "sample", *LAW, "--seed", seed).stdout == first.stdout


def test_json_describes_the_law():
    document = run_json(
        "invwishart", "sample", "--df", 7, "--scale", "-", "--seed", 3, stdin=LABELLED
    )
    assert document == {
        "distribution": "invwishart",
        "df": 7,
        "scale": SCALE.tolist(),
        "labels": ["equity", "bond"],
        "seed": 3,
        "draws": invwishart.sample(7, SCALE, seed=3).tolist(),
    }


@pytest.mark.parametrize(
    ("emit", "columns"),
    [
        ("matrix", ["W[equity,equity]", "W[equity,bond]", "W[bond,equity]", "W[bond,bond]"]),
        ("cholesky", ["L[equity,equity]", "L[equity,bond]", "L[bond,equity]", "L[bond,bond]"]),
        ("eigenvalues", ["eigenvalue[1]", "eigenvalue[2]"]),
        ("logdet", ["logdet"]),
    ],
)
def test_columns_name_what_is_emitted(emit, columns):
    options = "--df", 7, "--scale", "-", "-n", 3, "--seed", 4, "--emit", emit
    table = table_of(run("wishart", "sample", *options, stdin=LABELLED))
    assert list(table) == columns
    assert np.array_equal(table, wishart.sample(7, SCALE, 3, seed=4, emit=emit).reshape(3, -1))


def test_precision_jitter_and_triangle_combine():
    options = "--df", 7, "--precision", "2,0.5;0.5,1", "--jitter", 0.5, "--seed", 5, "--triangle"
    table = table_of(run("invwishart", "sample", *options))
    (draw,) = invwishart.sample(7, np.linalg.inv(SCALE) + np.eye(2) / 2, seed=5)
    assert list(table) == ["W[1,1]", "W[2,1]", "W[2,2]"]
    np.testing.assert_allclose(table.iloc[0], draw[np.tril_indices(2)], rtol=1e-13)


def test_a_projection_and_a_noncentrality_are_matched_by_name(tmp_path):
    (tmp_path / "c.csv").write_text(",bond,equity\nspread,-1,1\nmix,0.4,0.6\n")
    (tmp_path / "m.csv").write_text(",bond,equity\nbond,9,0\nequity,0,0\n")
    options = "--df", 7, "--scale", "-", "--project", "c.csv", "--noncentrality", "m.csv"
    document = run_json("wishart", "sample", *options, "--seed", 6, stdin=LABELLED, cwd=tmp_path)
    law = {"project": [[1, -1], [0.6, 0.4]], "noncentrality": np.diag([0, 9])}
    assert document["labels"] == ["spread", "mix"]
    assert document["draws"] == wishart.sample(7, SCALE, seed=6, **law).tolist()


def test_a_column_of_weights_is_one_projection(tmp_path):
    (tmp_path / "w.csv").write_text("asset,weight\nbond,1\nequity,0\n")
    options = "--df", 7, "--scale", "-", "--project", tmp_path / "w.csv"
    assert run_json("wishart", "sample", *options, stdin=LABELLED)["scale"] == [[1]]


def test_a_few_draws_are_shown_as_labelled_matrices():
    options = "--df", 7, "--scale", "-", "-n", 2, "--start", 4, "--seed", 7, "--format", "table"
    lines = run("wishart", "sample", *options, stdin=LABELLED).stdout.splitlines()
    last = wishart.sample(7, SCALE, 6, seed=7)[-1, 1]
    assert [lines[0], lines[1].split()] == ["Draw 5", ["equity", "bond"]]
    assert lines[-1].split() == ["bond", f"{last[0]:.6g}", f"{last[1]:.6g}"]


def test_many_draws_are_summarised_beside_theory():
    text = run("wishart", "sample", *LAW, "-n", 40_000, "--seed", 8, "--format", "table").stdout
    entry = wishart.sample(7, SCALE, 40_000, seed=8)[:, 1, 0]
    row, *_ = (line.split()[1:] for line in text.splitlines() if line.startswith("W[2,1]"))
    figures = [entry.mean(), round(entry.std() / 200, 3), 3.5, entry.std(ddof=1), np.sqrt(7 * 2.25)]
    np.testing.assert_allclose(np.array(row, dtype=float), figures, rtol=1e-5)


@pytest.mark.parametrize(
    ("family", "options", "has_theory"),
    [
        ("invwishart", LAW, True),
        ("wishart", ("--df", 1, "--scale", "0,0;0,0", "--allow-singular"), False),
    ],
)
def test_a_plot_is_drawn_beside_the_draws(family, options, has_theory, tmp_path):
    done = run(family, "sample", *options, "-n", 500, "--seed", 9, "--plot", tmp_path / "w.svg")
    figure = (tmp_path / "w.svg").read_text()
    assert (len(table_of(done)), done.stderr) == (500, "")
    assert "W[2,1]" in figure
    assert ("theory" in figure) == has_theory


def test_draws_too_near_singular_for_doubles_are_announced():
    assert "--emit logdet" in run("wishart", "sample", "--df", 1.01, "--dim", 2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("wishart sample --df 1 --dim 3", "--allow-singular"),
        ("wishart sample --df 5 --dim 2 --emit trace --triangle", "--triangle needs matrices"),
        ("wishart sample --df 5 --dim 2 --project 1,2,3", "one column for each"),
        ("invwishart sample --df 1.001 --dim 2 -n 50 --seed 1", "--emit logdet"),
    ],
)
def test_refusals_write_nothing(words, message):
    done = run(*words.split(), status=2)
    assert message in done.stderr
    assert done.stdout == ""
