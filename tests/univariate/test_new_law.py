"""A law that supplies only a tail and a density gets every verb, in the library and the command."""

import json
import math
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import variate.univariate
from variate import InputError, NoSolutionError, validate
from variate.univariate.base import Parameter, ScalarLaw

FOLDER = Path(__file__).parent
variate.univariate.__path__.append(str(FOLDER))
lomax = import_module("variate.univariate.lomax").lomax

# What adding the file to univariate/, and its line to LAWS, amounts to.
INSTALLED = f"""
import variate.univariate
variate.univariate.__path__.append({str(FOLDER)!r})
variate.univariate.LAWS["lomax"] = "The Lomax distribution."
from variate.univariate.lomax import lomax
variate.lomax = lomax
from variate_cli.main import main
main()
"""


def command(words, stdin=""):
    arguments = [sys.executable, "-c", INSTALLED, *words.split()]
    return subprocess.run(arguments, input=stdin, capture_output=True, text=True, check=True).stdout


def test_the_law_is_short():
    assert len((FOLDER / "lomax.py").read_text().splitlines()) < 60


@pytest.mark.parametrize("verb", ["cdf", "sf", "pdf", "logcdf", "logsf", "logpdf", "ppf", "isf"])
def test_every_verb_broadcasts_and_agrees_with_scipy(verb):
    x, power = [0, 1e-200, 1e-9, 0.3, 0.5, 0.99, 1], np.array([[0.8], [5], [40]])
    expected = getattr(stats.lomax, verb)(x, power, scale=3e-7)
    np.testing.assert_allclose(getattr(lomax, verb)(x, power, 3e-7), expected, rtol=1e-12)
    assert getattr(lomax(5, 3e-7), verb)(0.3) == pytest.approx(expected[1, 3], rel=1e-12, abs=0)


@pytest.mark.parametrize("existing", range(5))
def test_moments_are_integrated_as_far_as_they_exist(existing):
    found = lomax.stats(existing + 0.6, 2)
    expected = stats.lomax.stats(existing + 0.6, scale=2, moments="mvsk")[:existing]
    assert found[:existing] == pytest.approx(expected, rel=1e-10)
    assert not any(map(math.isfinite, found[existing:4]))
    assert lomax.var([0.5, 1.5, 3]) == pytest.approx([math.inf, math.inf, 0.75], rel=1e-12)


def test_draws_follow_each_column_s_law_whatever_their_number():
    draws = lomax.sample([2, 3], 1, 1500, seed=1)
    assert stats.kstest(draws[:, 0], stats.lomax(2).cdf).pvalue > 0.01
    assert stats.kstest(draws[:, 1], stats.lomax(2).cdf).pvalue < 1e-6
    assert np.array_equal(lomax.sample([2, 3], 1, 2, seed=1, start=3), draws[3:5])


def test_it_pickles_and_names_a_bad_row():
    assert pickle.loads(pickle.dumps(lomax(2, 3))).sf(3) == pytest.approx(0.25)
    with pytest.raises(InputError, match="row 200: p must lie between 0 and 1, not 2"):
        lomax.ppf([0.5] * 199 + [2, 3], 2, threads=2)


def test_its_draws_are_validated_and_a_nearby_law_s_are_not():
    draws = stats.lomax(3, scale=2).rvs(5000, random_state=1)
    assert validate.validate_draws(draws, law=lomax(3, 2))
    assert not validate.validate_draws(draws, law=lomax(3, 2.4))
    assert lomax(3, 2).summary(100, seed=1)["x"]["expected_mean"] == pytest.approx(1)


def test_it_is_a_command():
    assert float(command("lomax isf 0.25 --power 2 --scale 3")) == pytest.approx(3)
    table = command("lomax sf --input - --power 2", "x,scale\n3,3\n1,2\n")
    assert [float(line.split(",")[2]) for line in table.split()[1:]] == pytest.approx(
        [1 / 4, 4 / 9]
    )
    assert "passed" in command("validate values - --distribution lomax --power 2", table)
    assert json.loads(command("lomax stats --power 3 --format json"))["mean"] == pytest.approx(0.5)
    drawn = command("lomax sample --power 3 -n 2 --seed 1").split()[1:]
    assert list(map(float, drawn)) == lomax.sample(3, n=2, seed=1).tolist()
    assert "The unit of x. Default: 1." in command("lomax cdf --help")


class Counted(ScalarLaw):
    """One of SciPy's laws, as far as `limit`, with a count of its evaluations."""

    parameters = (Parameter("limit", also=math.inf),)

    def __init__(self, peer, limit=math.inf):
        super().__init__(limit)
        self._freeze(peer=peer, points=[], _bounds=tuple(map(float, peer.support())))

    def _tail(self, x):
        self.points.append(x)
        with np.errstate(all="ignore"):
            lower, upper = self.peer.logcdf(x), self.peer.logsf(x)
            density = self.peer.logpdf(x) if x <= self.limit else math.nan
        return bool(upper < lower), float(min(lower, upper)), float(density)


@pytest.mark.parametrize(
    "peer",
    [
        stats.norm(1e9, 1e-2),
        stats.norm(0, 1e-200),
        stats.cauchy(),
        stats.gamma(0.3),
        stats.beta(400, 2),
        stats.weibull_max(3),
        stats.dgamma(0.2),
    ],
    ids=lambda peer: peer.dist.name,
)
def test_quantiles_are_found_on_any_support_without_a_guess(peer):
    law, p = Counted(peer), [1e-30, 0.01, 0.49, 0.9]
    np.testing.assert_allclose(law.ppf(p), peer.ppf(p), rtol=1e-12)
    assert len(law.points) < 45 * len(p)


def test_a_fair_guess_takes_few_evaluations():
    law = Counted(stats.gamma(2))
    law.ppf(np.linspace(0.05, 0.95, 10))
    assert len(law.points) <= 4.5 * 10


def test_the_search_retreats_from_points_that_cannot_be_evaluated():
    law = Counted(stats.expon(), limit=21)
    assert law.isf(-20, log=True) == pytest.approx(20, rel=1e-14)
    with pytest.raises(NoSolutionError, match="did not converge"):
        law.isf(-30, log=True)


def test_the_density_at_an_end_is_its_limit():
    found = [Counted(stats.beta(2, b)).pdf(1) for b in (0.5, 1, 1.5)]
    assert found == pytest.approx([math.inf, 2, 0])


class Exponential(ScalarLaw):
    """Its support moves with a parameter, and its tails come in columns."""

    parameters = (Parameter("start"), Parameter("mirrored", switch=True))

    def __init__(self, start, *, mirrored=False):
        super().__init__(start, mirrored)

    def _check(self):
        self._freeze(_bounds=(-math.inf, self.start) if self.mirrored else (self.start, math.inf))

    def _tail(self, x):
        return not self.mirrored, -abs(x - self.start), -abs(x - self.start)

    def _tails(self, columns):
        x, start = columns
        return np.full(len(x), not self.mirrored), -abs(x - start), -abs(x - start)


@pytest.mark.parametrize("verb", ["cdf", "sf", "pdf", "logcdf", "logsf", "ppf", "isf"])
def test_tails_in_columns_give_every_verb_with_the_bits_of_single_calls(verb):
    x, start = np.linspace(0, 1, 450), np.array([[-2.0], [0.3]])
    found = getattr(Exponential(start), verb)(x)
    np.testing.assert_allclose(found, getattr(stats.expon(start), verb)(x), rtol=1e-11, atol=1e-15)
    assert found[1].tolist() == [getattr(Exponential(0.3), verb)(point) for point in x]


def test_a_switch_holds_for_every_row_and_survives_a_pickle():
    law = pickle.loads(pickle.dumps(Exponential([0, 1], mirrored=True)))
    assert law.ppf(0.5) == pytest.approx([-math.log(2), 1 - math.log(2)])
    with pytest.raises(InputError, match="row 2: p must"):
        law.ppf([0.5, 2])
    with pytest.raises(InputError, match="True or False"):
        Exponential(0, mirrored="no")


@pytest.mark.parametrize(
    "peer",
    [stats.chi2(0.22), stats.chi2(0.01), stats.beta(2.5, 0.05), stats.beta(0.005, 0.005)],
    ids=["chi2 0.22", "chi2 0.01", "a spike at 1", "a spike at each end"],
)
def test_moments_are_found_beside_a_spike_at_an_end(peer):
    assert Counted(peer)._moments() == pytest.approx(peer.stats("mvsk"), rel=1e-9, abs=1e-12)


def test_stats_of_the_largest_eigenvalue_with_a_fraction_of_a_degree_of_freedom():
    assert variate.maxeig.stats(1, 0.22)[:4] == pytest.approx(
        stats.chi2.stats(0.22, moments="mvsk")
    )
