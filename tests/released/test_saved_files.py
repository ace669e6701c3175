"""Files that earlier releases saved open whole. The expected values are read by NumPy."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

import variate
from released import save_files
from variate_cli.app import app

FIRST = Path(__file__).with_name("files") / "0.1.0"
SECOND = FIRST.with_name("0.2.0")
SCALE = [[2, 0.5, 0.1], [0.5, 1, 0.3], [0.1, 0.3, 4]]
MATRIX_LAWS = {
    "wishart": lambda draw: stats.wishart.logpdf(draw, 6, SCALE),
    "invwishart": lambda draw: stats.invwishart.logpdf(draw, 6, SCALE),
    "lkj": variate.lkj(3, 2).logpdf,
    "matrixbeta": variate.matrixbeta(3, 4, 9).logpdf,
    "matrixf": variate.matrixf(4, 9, SCALE).logpdf,
    "mvnormal": stats.multivariate_normal(cov=SCALE).logpdf,
    "mvt": stats.multivariate_t(shape=SCALE, df=5).logpdf,
}


def each_file(*patterns):
    paths = [path for pattern in patterns for path in sorted(FIRST.parent.glob(pattern))]
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: "/".join(path.parts[-2:]))


def report(*words, status=0):
    done = CliRunner().invoke(app, [*map(str, words), "--format", "json"])
    assert done.exit_code == status, done.exception or done.output
    return json.loads(done.stdout)


def stem_of(path):
    return path.name.partition(".")[0]


def test_the_last_release_left_every_file():
    names = {f"{stem}.{suffix}" for stem, formats, _ in save_files.jobs() for suffix in formats}
    assert {path.name for path in SECOND.iterdir()} == names


@each_file("0.1.0/draws.*", "*/triangles.*", *(f"0.2.0/{law}.*" for law in MATRIX_LAWS))
def test_draws_of_matrices_and_rows(path):
    law = stem_of(path) if stem_of(path) in MATRIX_LAWS else "wishart"
    draws = np.load(FIRST / "draws.npy" if path.parent == FIRST else SECOND / f"{law}.npy")
    rows = report(law, "logpdf", path, *save_files.MATRIX_LAWS[law])
    expected = [MATRIX_LAWS[law](draw) for draw in draws]
    assert [row["logpdf"] for row in rows] == pytest.approx(expected, rel=1e-12)


@each_file(*(f"0.2.0/{law}.[cp]*" for law in save_files.SCALAR_LAWS))
def test_draws_of_numbers(path):
    law = stem_of(path)
    rows = report(law, "cdf", "--input", path, *save_files.SCALAR_LAWS[law])
    assert [row["x"] for row in rows] == np.load(SECOND / f"{law}.npy").ravel().tolist()


@each_file("0.1.0/repaired.*", "0.2.0/matrix.*")
def test_matrices(path):
    found = report("validate", "matrix", path)
    assert found["matrix"] == np.load(path.with_name(f"{stem_of(path)}.npy")).tolist()
    labels = ["a", "b", "c"] if path.parent == FIRST else ["Sepal.Length", "Sepal.Width"]
    assert found["labels"] == (None if path.suffix == ".npy" else labels)


@each_file("*/chains.*")
def test_chains(path):
    found = report("validate", "chains", path, status=1)
    assert "2 chains of 12 draws" in found["checks"][0]["detail"]
    expected = np.load(path.with_name("chains.npy")).mean(axis=(0, 1))
    assert [row["mean"] for row in found["summary"][:2]] == pytest.approx(expected[:2])
    if path.suffix != ".npy":
        assert found["summary"][1]["variable"] == "mu[Sepal.Width]"


@each_file("*/values.*")
def test_values(path):
    options = save_files.SCALAR_LAWS["ncf"] if path.parent == SECOND else []
    found = report("validate", "values", path, "--distribution", "ncf", *options)
    assert "2 rows" in found["checks"][0]["detail"]
