"""A law written outside the project gets every verb, in the library and as a command."""

import json
import math
import pickle

import numpy as np
import pytest
import typer
from scipy import stats
from typer.testing import CliRunner

import variate
from variate.multivariate.base import LawParameter, MatrixLaw, MatrixStats, Unfrozen
from variate.scale import as_scale
from variate_cli.commands import multivariate as commands
from variate_cli.framework.dispatch import lazy_root


class ScaledGamma(MatrixLaw):
    """A fixed matrix times one gamma variate. Its density is that of the multiplier."""

    name = "scaledgamma"
    title = "scaled gamma"
    parameters = (
        LawParameter("alpha", "number", "The gamma's shape.", "3"),
        LawParameter("scale", "scale", "The matrix", "'2,1;1,2'"),
    )

    def __init__(self, alpha, scale):
        scale = as_scale(scale)
        self._define(scale.dim, scale.labels, alpha=float(alpha), scale=scale)

    def _draw_factors(self, rng, stack):
        return np.sqrt(rng.gamma(self.alpha, size=(len(stack), 1, 1))) * self.scale.factor

    def _logpdf(self, stack):
        multiplier = stack[:, 0, 0] / self.scale.matrix[0, 0]
        return (self.alpha - 1) * np.log(multiplier) - multiplier - math.lgamma(self.alpha)

    def _stats(self):
        matrix = self.scale.matrix
        return MatrixStats(self.alpha * matrix, None, self.alpha * matrix**2, None, None)


scaledgamma = Unfrozen("scaledgamma", ScaledGamma)
SCALE = np.array([[2.0, 1], [1, 2]])


def test_it_gets_the_library():
    law = pickle.loads(pickle.dumps(scaledgamma(3, SCALE)))
    draws = law.sample(20_000, seed=1)
    np.testing.assert_allclose(draws.std(axis=0), law.std(), rtol=0.03)
    np.testing.assert_allclose(law.logpdf(draws), stats.gamma.logpdf(draws[:, 0, 0] / 2, 3))
    np.testing.assert_allclose(
        law.sample(9, seed=1, emit="logdet"), np.log(np.linalg.det(draws[:9]))
    )
    assert np.array_equal(scaledgamma.sample(3, SCALE, 5, seed=1, start=4), draws[4:9])
    assert scaledgamma.mean([1, 2, 3], SCALE)[:, 0, 1].tolist() == [1, 2, 3]


@pytest.fixture
def command(monkeypatch, tmp_path):
    monkeypatch.setattr(variate, "scaledgamma", scaledgamma, raising=False)
    monkeypatch.setitem(commands.COMMANDS, "scaledgamma", commands.family("scaledgamma", "New."))
    app = typer.Typer(cls=lazy_root({"Laws": ("multivariate",)}))
    app.callback()(lambda: None)

    def run(verb, *arguments):
        path = tmp_path / f"{verb}.json"
        law = ["--alpha", "3", "--scale", "2,1;1,2", "-o", str(path)]
        done = CliRunner().invoke(app, ["scaledgamma", verb, *law, *arguments])
        assert done.exit_code == 0, done.output
        return json.loads(path.read_text())

    return run


def test_it_gets_the_commands(command):
    draws = command("sample", "-n", "2", "--seed", "1")["draws"]
    assert draws == scaledgamma.sample(3, SCALE, 2, seed=1).tolist()
    assert command("stats")["mean"] == [[6, 3], [3, 6]]
    assert command("logpdf", "2,1;1,2")[0]["logpdf"] == pytest.approx(-1 - math.log(2))
