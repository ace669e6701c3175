"""Every validator returns one kind of verdict, which an `assert` can judge."""

import pickle

import numpy as np
import pytest

from simulated_draws import SCALE, bartlett
from variate import ncx2, validate

rng = np.random.default_rng(1)
DRAWS, CHAINS = bartlett(rng, 300, 6, SCALE), rng.normal(size=(4, 500, 1))
# For each validator, a call that passes and one that fails, and the check that it fails.
CASES = {
    "matrix": (([[2, 1], [1, 2]],), ([[1, 2], [2, 1]],), "definite"),
    "draws": ((DRAWS, 6, SCALE), (DRAWS, 9, SCALE), "trace"),
    "chains": ((CHAINS,), (CHAINS[[0, 1, 2, 2]],), "separate chains"),
    "values": ((ncx2, "logsf", (2, 2, 0), -1), (ncx2, "logsf", (2, 2, 0), -1.1), "logsf"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_verdict_is_true_only_if_it_is_ok_and_shows_its_failures(name):
    right, wrong, check = CASES[name]
    passed, failed = (getattr(validate, f"validate_{name}")(*each) for each in (right, wrong))
    assert isinstance(passed, validate.Verdict) and isinstance(failed, validate.Verdict)
    assert passed and passed.ok and all(passed) and repr(passed) == "All checks passed."
    assert not failed and not failed.ok and not all(failed)
    assert f"FAIL  {check}: " in str(failed) and str(failed).count("FAIL") == len(failed.failures)
    assert pickle.loads(pickle.dumps(failed)) == failed != passed


def test_a_failed_engine_is_false(monkeypatch):
    for part in ("scalar", "noncentral", "wishart", "gibbs"):
        checks = [validate.Check(part, part != "gibbs", "<b>")]
        monkeypatch.setattr(f"variate.validate._{part}_checks.checks", lambda _, c=checks: c)
    verdict = validate.validate_engine()
    assert not verdict and [check.ok for check in verdict] == [True, True, True, False]
    assert "&lt;b&gt;" in verdict._repr_html_()


def test_a_comparison_is_false_if_the_values_differ():
    assert validate.compare_values(ncx2, "logsf", (2, 2, 0), -1)
    assert not validate.compare_values(ncx2, "logsf", (2, 2, 0), -1.1)
