"""The commands of the Wishart's relatives, and summaries and figures that follow --emit."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from command import run, run_json
from variate import lkj, mvt

NAMES = ["a, b", "c"]
SCALE = pd.DataFrame([[2, 0.5], [0.5, 1]], NAMES, NAMES)


@pytest.fixture
def scale(tmp_path):
    SCALE.to_csv(tmp_path / "scale.csv")
    return tmp_path / "scale.csv"


def test_a_vector_law_writes_a_table_that_logpdf_and_cov_read(scale):
    law = ("--df", 30, "--scale", scale, "--mean", "10,20")
    text = run("mvt", "sample", *law, "-n", 50, "--seed", 1).stdout
    table = pd.read_csv(io.StringIO(text))
    assert list(table) == NAMES
    np.testing.assert_allclose(table, mvt.sample(30, SCALE, 50, mean=[10, 20], seed=1), rtol=1e-14)
    found = run("mvt", "logpdf", *law, stdin=table[NAMES[::-1]].to_csv(index=False)).stdout
    expected = stats.multivariate_t.logpdf(table, [10, 20], SCALE, 30)
    np.testing.assert_allclose(np.loadtxt(io.StringIO(found)), expected)
    np.testing.assert_allclose(run_json("cov", "-", stdin=text)["matrix"], table.cov())


def test_rows_as_json_lines_keep_their_names():
    line = run("mvnormal", "sample", "--dim", 2, "--seed", 1, "--format", "jsonl").stdout
    assert list(json.loads(line)) == ["V1", "V2"]


def test_json_records_the_law_and_the_librarys_draws():
    document = run_json("lkj", "sample", "--dim", 3, "--eta", 2, "-n", 2, "--seed", 1)
    assert [document[key] for key in ("distribution", "dim", "eta")] == ["lkj", 3, 2]
    assert document["draws"] == lkj.sample(3, 2, 2, seed=1).tolist()


def test_a_missing_parameter_is_named():
    assert (
        "--df2 is required" in run("matrixbeta", "stats", "--dim", 2, "--df1", 3, status=2).stderr
    )


def test_the_summary_gives_the_quantiles_of_what_is_emitted():
    # The trace of W(4, I) in 3 dimensions is a chi-square with 12 degrees of freedom.
    law = ("wishart", "sample", "--df", 4, "--dim", 3, "-n", 2e5, "--seed", 1)
    text = run(*law, "--emit", "trace", "--format", "table").stdout.partition("Quantiles\n")[2]
    levels, quantiles = (line.split() for line in text.splitlines()[:2])
    expected = stats.chi2.ppf([float(level[:-1]) / 100 for level in levels], 12)
    np.testing.assert_allclose(np.array(quantiles[1:], dtype=float), expected, rtol=0.015)


def test_the_figure_shows_what_is_emitted(tmp_path):
    path = tmp_path / "prior.svg"
    law = ("invwishart", "sample", "--df", 3, "--dim", 2, "-n", 50, "--seed", 1)
    run(*law, "--emit", "correlation", "--plot", path)
    assert "Cor[2,1]" in path.read_text() and "W[1,1]" not in path.read_text()
