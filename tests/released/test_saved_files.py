"""Files that release 0.1.0 saved open whole. The expected values are read by NumPy."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from command import run, run_json

FILES = Path(__file__).with_name("files")
TEXT_FORMATS = ("csv", "json", "jsonl")


@pytest.mark.parametrize("extension", [*TEXT_FORMATS, "npy"])
@pytest.mark.parametrize("stem", ["draws", "triangles"])
def test_draws(stem, extension):
    scale = [[2, 0.5, 0.1], [0.5, 1, 0.3], [0.1, 0.3, 4]]
    expected = [stats.wishart.logpdf(draw, 6, scale) for draw in np.load(FILES / "draws.npy")]
    path = FILES / f"{stem}.{extension}"
    printed = run("wishart", "logpdf", path, "--df", 6, "--scale", FILES / "scale.csv").stdout
    assert list(map(float, printed.split())) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("extension", ["csv", "json", "npy"])
def test_matrices(extension):
    report = run_json("validate", "matrix", FILES / f"repaired.{extension}")
    assert report["matrix"] == np.load(FILES / "repaired.npy").tolist()
    assert report["labels"] == (None if extension == "npy" else ["a", "b", "c"])


@pytest.mark.parametrize("extension", TEXT_FORMATS)
def test_chains(extension):
    report = run_json("validate", "chains", FILES / f"chains.{extension}", status=1)
    assert "2 chains of 12 draws" in report["checks"][0]["detail"]
    means = {row["variable"]: row["mean"] for row in report["summary"]}
    expected = np.load(FILES / "chains.npy").mean(axis=(0, 1))
    assert [means["mu[Sepal.Length]"], means["mu[Sepal.Width]"]] == pytest.approx(expected[:2])


@pytest.mark.parametrize("extension", TEXT_FORMATS)
def test_values(extension):
    report = run_json("validate", "values", FILES / f"values.{extension}", "--distribution", "ncf")
    assert "2 rows" in report["checks"][0]["detail"]
