"""A posterior as the next batch's prior, and as a law to draw from."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from command import EXECUTABLE, run, run_json
from variate import gibbs

EXAMPLES = Path(__file__).parents[2] / "examples"
FLOWERS = pd.read_csv(EXAMPLES / "data" / "iris_setosa.csv")
CARS = pd.read_csv(EXAMPLES / "data" / "mtcars.csv")


def test_three_batches_print_what_one_run_does():
    path = f"{EXECUTABLE.parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", EXAMPLES / "three_batches.sh"]
    batches = subprocess.check_output(command, env=os.environ | {"PATH": path}, text=True)
    source = EXAMPLES / "data" / "iris_setosa.csv"
    whole = run("gibbs", "covariance", source, "--prior-scale", 0.1, "--seed", 1).stdout

    def figures(report):
        return [line for line in report.splitlines() if line.startswith(("mu[", "Sigma["))]

    assert len(figures(whole)) == 14 and figures(batches) == figures(whole)


def test_batches_reach_the_textbook_posterior_of_a_regression():
    y, x, prior = CARS[["mpg", "qsec"]], CARS[["wt", "hp"]], gibbs.Prior(scale=2.0)
    for rows in (slice(0, 20), slice(20, 31), slice(31, 32)):
        prior = gibbs.regression(y[rows], x[rows], prior=prior, n=10, seed=1).posterior
    design = np.column_stack([np.ones(32), x])
    slopes = np.linalg.lstsq(design, y)[0]
    residuals = y.to_numpy() - design @ slopes
    assert prior.df == 2 + 32 - 3
    np.testing.assert_allclose(prior.mean, slopes, rtol=1e-9)
    np.testing.assert_allclose(prior.kappa, design.T @ design, rtol=1e-9)
    np.testing.assert_allclose(prior.scale, 2 * np.eye(2) + residuals.T @ residuals, rtol=1e-9)


def test_the_next_batch_is_matched_by_name_and_the_posterior_is_a_law(tmp_path):
    first, last = tmp_path / "first.json", tmp_path / "last.json"
    run("gibbs", "covariance", "--prior-scale", 1, "-o", first, stdin=FLOWERS[:30].to_csv())
    reordered = FLOWERS[30:].iloc[:, ::-1]
    run(
        "gibbs",
        "covariance",
        "--prior-from",
        first,
        "-o",
        last,
        stdin=reordered.to_csv(index=False),
    )
    scale = np.eye(4) + 49 * FLOWERS.cov().to_numpy()[::-1, ::-1]
    np.testing.assert_allclose(json.loads(last.read_text())["posterior"]["scale"], scale)
    mean = run_json("invwishart", "stats", "--from", last)["mean"]
    np.testing.assert_allclose(mean, scale / (4 + 49 - 4 - 1))


@pytest.mark.parametrize(
    ("document", "message"),
    [("{}", "holds no posterior"), ('{"posterior": null}', "has no closed form")],
)
def test_a_file_without_a_closed_form(document, message):
    source = EXAMPLES / "data" / "iris_setosa.csv"
    done = run("gibbs", "covariance", source, "--prior-from", "-", stdin=document, status=2)
    assert message in done.stderr
