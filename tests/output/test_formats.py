"""Other programs read what the command writes, and labels stay text."""

import io
import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from command import run, run_json
from variate import wishart

SCALE = [[2, 0.5], [0.5, 1]]
SAMPLE = ["wishart", "sample", "--df", 4.5, "--scale", SCALE, "--seed", 7]
COUNT = 30_000  # Several blocks.
HOSTILE = ["=cmd()", "[red]<b>&$x^$", 'a,"b"\x1b[31m']

READERS = {
    "csv": lambda data: pd.read_csv(io.BytesIO(data), dtype=str).map(float).to_numpy(float),
    "json": lambda data: json.loads(data)["draws"],
    "jsonl": lambda data: [json.loads(line) for line in data.splitlines()],
    "npy": lambda data: np.load(io.BytesIO(data)),
}


@pytest.fixture
def hostile(tmp_path):
    path = tmp_path / "hostile.json"
    pd.DataFrame(np.eye(3), HOSTILE, HOSTILE).to_json(path, orient="split")
    return path


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("count", [0, COUNT])
def test_every_format_holds_the_library_draws(tmp_path, name, count):
    path = tmp_path / f"draws.{name}"
    run(*SAMPLE, "-n", count, "-o", path)
    found = np.reshape(READERS[name](path.read_bytes()), (count, 2, 2))
    assert np.array_equal(found, wishart.sample(4.5, SCALE, count, seed=7))


def test_a_triangle_is_the_lower_one_row_by_row():
    (a, _), (b, c) = wishart.sample(4.5, SCALE, 1, seed=7)[0]
    written = {name: run(*SAMPLE, "--triangle", "--format", name).bytes for name in READERS}
    assert written["csv"].startswith(b'"W[1,1]","W[2,1]","W[2,2]"\n')
    for name in ("csv", "npy"):
        assert READERS[name](written[name]).tolist() == [[a, b, c]]
    for name in ("json", "jsonl"):
        assert READERS[name](written[name]) == [[[a], [b, c]]]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_reads_the_csv(tmp_path):
    run(*SAMPLE, "-n", 5, "-o", tmp_path / "w.csv")
    code = 'w <- read.csv("w.csv", check.names = FALSE); cat(sprintf("%.17g", w[["W[2,1]"]]))'
    found = subprocess.check_output(["Rscript", "-e", code], cwd=tmp_path, text=True).split()
    expected = wishart.sample(4.5, SCALE, 5, seed=7)[:, 1, 0]
    # R's own parser can be one unit off in the last place.
    np.testing.assert_allclose(np.array(found, float), expected, rtol=2.3e-16)


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
def test_jq_reads_the_json():
    written = run(*SAMPLE, "-n", 5, "--format", "json").bytes
    found = subprocess.check_output(["jq", ".draws[4][1][0]"], input=written)
    assert float(found) == wishart.sample(4.5, SCALE, 5, seed=7)[4, 1, 0]


def test_a_format_that_cannot_hold_the_result_is_refused():
    assert "table, csv, json, jsonl, npy" in run(*SAMPLE, "--format", "junit", status=2).stderr


def test_junit_counts_the_failures_and_escapes_labels(tmp_path):
    path = tmp_path / "a<&b.json"
    pd.DataFrame(2 - np.eye(3), HOSTILE, HOSTILE).to_json(path, orient="split")
    checks = run_json("validate", path, status=1)["checks"]
    report = ElementTree.fromstring(run("validate", path, "--format", "junit", status=1).bytes)
    failures = report.findall("testsuite/testcase/failure")
    assert len(report.findall("testsuite/testcase")) == len(checks)
    assert len(failures) == int(report.get("failures")) == sum(not c["ok"] for c in checks) > 0
    assert report[0].get("name").endswith("a<&b.json")


def test_labels_stay_text_in_tables(hostile):
    shown = run("wishart", "sample", "--df", 5, "--scale", hostile, "--format", "table").stdout
    assert "[red]<b>&$x^$" in shown
    assert "\x1b" not in shown


def test_labels_stay_text_in_figures(hostile, tmp_path):
    figure = tmp_path / "draws.svg"
    run("wishart", "sample", "--df", 5, "--scale", hostile, "-n", 50, "--plot", figure)
    assert ElementTree.parse(figure).getroot().tag.endswith("svg")
    assert "$x^$" in figure.read_text()


def test_labels_survive_a_pipeline(hostile):
    law = ["--df", 5, "--scale", hostile]
    draws = run("wishart", "sample", *law, "-n", 3, "--seed", 1).bytes
    assert run_json("wishart", "fit", stdin=draws)["labels"] == HOSTILE
