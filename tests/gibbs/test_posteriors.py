"""The commands against closed forms, JAGS and bayesm."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

from command import run_json

ROOT = Path(__file__).parents[2]
DATA = ROOT / "examples" / "data"
CASES = json.loads((ROOT / "tests" / "reference" / "posteriors.json").read_text())
OPTIONS = {
    "--prior-df": ("nu0",),
    "--prior-scale": ("Psi0",),
    "--prior-mean": ("mu0", "B0", "vecB0"),
    "--prior-kappa": ("kappa0", "A"),
    "--prior-cov": ("V0",),
}
FIELDS = "mean", "sd", "q2.5", "q50", "q97.5"


def summary_of(case, *options):
    """The rows, under the reference's names, which count from 1."""
    columns, predictors = case["columns"], case.get("rows_of_B")
    model = ["covariance", "--columns", ",".join(columns)]
    if predictors:
        model = ["regression", "--y", ",".join(columns), "--x", ",".join(predictors[1:])]
    report = run_json("gibbs", *model, DATA / Path(case["data"]).name, "--seed", 1, *options)
    numbers = {name: i for names in (columns, predictors or ()) for i, name in enumerate(names, 1)}

    def numbered(name):
        renamed = re.sub(r"(?<=[\[,])[^,\]]+", lambda label: str(numbers[label[0]]), name)
        return renamed.replace("Cor[", "Corr[")

    return {numbered(row["variable"]): row for row in report["summary"]}, report


def assert_agrees(summary, posterior):
    for name, expected in posterior.items():
        row = summary[name]
        if expected["mcse_mean"] == 0:
            for field in expected.keys() & FIELDS:
                assert row[field] == pytest.approx(expected[field], rel=1e-8, abs=0), (name, field)
                assert field in row["exact"].split()
            continue
        error = math.hypot(row["mcse_mean"], expected["mcse_mean"])
        assert abs(row["mean"] - expected["mean"]) < 4 * error, name
        # Our run is at least as long as the reference's, so its sd is as precise.
        assert abs(row["sd"] - expected["sd"]) < 4 * math.sqrt(2) * expected["mcse_sd"], name
        assert row["q50"] == pytest.approx(expected["q50"], abs=0.05 * expected["sd"]), name


@pytest.mark.parametrize("name", [name for name in CASES if name[:2] in ("a_", "b_", "c_")])
def test_reference_posteriors(name):
    case = CASES[name]
    prior = {} if "default" in name else case["prior"]
    options = [
        word
        for option, keys in OPTIONS.items()
        for key in prior.keys() & keys
        for word in (option, json.dumps(prior[key]))
    ]
    n = 100 if case["method"] == "closed form" else 25_000
    assert_agrees(summary_of(case, "-n", n, *options)[0], case["posterior"])


def test_the_default_independent_prior_is_the_reference_one():
    case = CASES["b_missing"]
    _, report = summary_of(case, "--prior", "independent", "-n", 100)
    for ours, theirs in (("scale", "Psi0"), ("cov", "V0")):
        np.testing.assert_allclose(report["prior"][ours], case["prior"][theirs], rtol=1e-12)
    assert report["prior"]["mean"][0] == pytest.approx(case["prior"]["mu0"], rel=1e-12)
    assert (report["rows"]["complete"], report["rows"]["incomplete"]) == (111, 42)
