"""`validate draws` on factors, on noncentral, singular and scalar laws, and on outside ones."""

import math
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from scipy import stats

import variate
from command import run, run_json
from simulated_draws import (
    FLAT,
    HERMITIAN,
    OTHERS,
    OTHERS_FAULTS,
    SCALE,
    SHIFT,
    bartlett,
    noncentral,
    onion,
    outer_products,
    printed,
    student,
    with_repeat,
)
from variate import InputError, invwishart, lkj, mvnormal, ncx2, wishart
from variate.multivariate.construction import Construction
from variate.univariate import LAWS
from variate.univariate.base import Parameter, ScalarLaw
from variate.validate import hard_points, nearest_valid, validate_draws, validate_matrix
from variate.validate.draws._score_map import ScoreMap


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def failed(verdict):
    return {check.name for check in verdict.failures}


@pytest.mark.parametrize("name", OTHERS)
def test_correct_draws_pass_in_full_and_rounded(name, rng):
    law, make = OTHERS[name]
    draws = make(rng, 9000)
    single = draws.astype(np.complex64 if np.iscomplexobj(draws) else np.float32)
    for saved in (draws, single, draws.round(4)):
        assert validate_draws(saved, law)


@pytest.mark.parametrize("fault", OTHERS_FAULTS)
def test_a_planted_fault_is_caught_and_named(fault, rng):
    name, make, words = OTHERS_FAULTS[fault]
    verdict = validate_draws(make(rng, 2000), OTHERS[name][0])
    assert not verdict and words in verdict.cause


@pytest.mark.parametrize("name", ["singular wishart(1)", "ncbeta(0.02, 0.05, 1)"])
def test_false_alarms_stay_below_alpha(name, rng):
    law, make = OTHERS[name]
    samples = np.split(printed(make(rng, 60 * 100), ".6g"), 60)
    alarms = sum(not validate_draws(x, law, alpha=0.3) for x in samples)
    assert 1 <= alarms <= stats.binom.ppf(0.99, 60, 0.3)


@pytest.mark.parametrize("name", LAWS)
def test_every_scalar_law_is_judged(name):
    family = getattr(variate, name)
    _, *columns = hard_points(family, 1).items()
    law = family(**{key: column[0] for key, column in columns})
    draws = law.sample(300, seed=1)
    assert validate_draws(draws, law)
    assert "each variable" in failed(validate_draws(draws[draws < law.median()].repeat(2), law))


def test_numbers_from_uniforms_of_24_bits_are_not_taken_for_repeats(rng):
    uniforms = (rng.integers(2**24, size=200_000) + 0.5) / 2**24
    assert "repeats" not in failed(validate_draws(-2 * np.log(uniforms), ncx2(2, 0), alpha=0.2))


@pytest.mark.parametrize(
    ("law", "peer"),
    [
        (ncx2(2, 0), stats.chi2(2)),
        (ncx2(1e6, 0), stats.chi2(1e6)),
        (variate.nct(3, 0), stats.t(3)),
        (variate.ncbeta(2, 3, 0), stats.beta(2, 3)),
    ],
)
def test_tabulated_scores_agree_with_scipy(law, peer):
    scores = np.linspace(-6, 5.5, 2001)
    score = ScoreMap(lambda _: law, 1, is_long=True)
    assert all(score.tables) and score.tables
    np.testing.assert_allclose(score(peer.ppf(stats.norm.cdf(scores))[None])[0], scores, atol=1e-7)


def test_a_singular_draw_must_lie_where_the_scale_and_the_means_put_it(rng):
    elsewhere = outer_products(rng, 100, 6, FLAT[::-1, ::-1])
    verdict = validate_draws(elsewhere, wishart(6, FLAT, allow_singular=True))
    assert "noise in a direction" in verdict.failures[0].detail
    added = outer_products(rng, 300, 6, FLAT) + SHIFT
    law = wishart(6, FLAT, noncentrality=SHIFT, allow_singular=True)
    assert "fixed axes" in failed(validate_draws(added, law))


@pytest.mark.parametrize(
    ("law", "make"),
    [
        (wishart(6, SCALE), lambda rng: bartlett(rng, 3000, 6, SCALE)),
        (invwishart(4, SCALE), lambda rng: bartlett(rng, 3000, 4, SCALE, inverse=True)),
        (lkj(3, 2), lambda rng: onion(rng, 3000, 3, 2)),
        (OTHERS["noncentral wishart(6)"][0], lambda rng: noncentral(rng, 3000)),
    ],
)
def test_cholesky_factors_are_judged(law, make, rng):
    factors = np.linalg.cholesky(make(rng))
    for saved in (factors, factors.astype(np.float32), factors.round(5)):
        assert validate_draws(saved, law, emit="cholesky")
    factors[:, 2, 0] *= 0.5
    assert not validate_draws(factors, law, emit="cholesky")


def test_factors_and_matrices_are_not_mistaken_for_each_other(rng):
    matrices = bartlett(rng, 100, 6, SCALE)
    factors = np.linalg.cholesky(matrices)
    assert 'add `emit="cholesky"`' in validate_draws(factors, 6, SCALE).cause
    assert "drop `emit`" in validate_draws(matrices, 6, SCALE, emit="cholesky").cause
    assert "upper triangular" in validate_draws(factors.mT, 6, SCALE, emit="cholesky").cause
    factors[41, :, 1] *= -1
    verdict = validate_draws(factors, 6, SCALE, emit="cholesky")
    assert "matrix 42: entry [2,2] is -" in verdict.failures[0].detail


def test_factors_in_another_order_are_matched_by_name(rng):
    import pandas as pd

    scale = SCALE * np.outer([1, 2, 3], [1, 2, 3])
    law = wishart(6, pd.DataFrame(scale, list("abc"), list("abc")))
    factors = np.linalg.cholesky(bartlett(rng, 300, 6, scale[::-1, ::-1]))
    assert validate_draws(factors, law, emit="cholesky", labels=("c", "b", "a"))
    assert not validate_draws(factors, law, emit="cholesky")


def test_complex_draws_imply_the_complex_law_and_real_ones_fail_it(rng):
    assert validate_draws(outer_products(rng, 500, 5, SCALE + 0j), 5, SCALE)
    real = outer_products(rng, 500, 5, SCALE)
    assert "are real" in validate_draws(real, wishart(5, SCALE, complex=True)).cause
    draws = outer_products(rng, 500, 5, HERMITIAN)
    assert validate_draws(np.linalg.cholesky(draws), 5, HERMITIAN, emit="cholesky")
    draws[9, 0, 1] = draws[9, 1, 0]
    assert "matrix 10: " in validate_draws(draws, 5, HERMITIAN).failures[0].detail


def test_a_complex_matrix_is_judged_and_repaired():
    verdict = validate_matrix([[2, 1j], [-1j, 2]], df=1.5)
    assert verdict and verdict.eigenvalues == pytest.approx([1, 3])
    assert failed(validate_matrix([[2, 1j], [1j, 2]])) == {"symmetric"}
    assert failed(validate_matrix([[1, 2j], [-2j, 1]])) == {"definite"}
    # Turning the variables' phases turns the nearest matrix, which Higham (2002) gives.
    phases = np.exp(1j * np.subtract.outer([0, 1, 2.5], [0, 1, 2.5]))
    repaired = nearest_valid(phases * [[1, 1, 0], [1, 1, 1], [0, 1, 1]]).matrix
    np.testing.assert_allclose((repaired / phases)[0], [1, 0.7607, 0.1573], atol=1e-4)


def test_a_stream_that_was_cut_short_fails(rng):
    draws = bartlett(rng, 300, 6, SCALE)
    assert validate_draws(draws, 6, SCALE, min_draws=300)
    for part in (draws[:299], iter(())):
        verdict = validate_draws(part, 6, SCALE, min_draws=300)
        assert failed(verdict) == {"enough draws"} and "cut short" in verdict.cause


def test_one_wild_matrix_among_many_fails(rng):
    draws = bartlett(rng, 50_000, 6, SCALE)
    draws[777] *= 30
    assert "extremes" in failed(validate_draws(draws, 6, SCALE))


class Rayleigh(ScalarLaw):
    parameters = (Parameter("sd", 1e-100, 1e100),)

    def __init__(self, sd):
        super().__init__(sd)

    def _tail(self, x):
        log_sf = -0.5 * (x / self.sd) ** 2
        return True, log_sf, log_sf + math.log(x / self.sd**2)


def test_a_scalar_law_from_outside_is_judged(rng):
    assert validate_draws(rng.rayleigh(2, 300), Rayleigh(2))
    assert "twice the sd" in validate_draws(rng.rayleigh(4, 150), Rayleigh(2)).cause
    with pytest.raises(InputError, match="one column"):
        validate_draws(rng.rayleigh(2, (300, 2)), Rayleigh(2))


class Unscored(wishart.frozen):
    """A law that says nothing of its construction, as one from outside need not."""

    construction = Construction()

    def _normal_scores(self, stack):
        raise NotImplementedError


def test_a_law_without_scores_is_judged_against_its_own_sampler(rng):
    law = Unscored(6, SCALE)
    assert validate_draws(printed(bartlett(rng, 2000, 6, SCALE), ".6g"), law)
    assert "df = " in validate_draws(bartlett(rng, 1000, 7, SCALE), law).cause
    assert not validate_draws(bartlett(rng, 1000, 6, SCALE, decrement=0), law)
    assert failed(validate_draws(with_repeat(rng, bartlett(rng, 500, 6, SCALE)), law)) == {
        "repeats"
    }


def test_a_singular_law_of_vectors_is_judged(rng):
    law = mvnormal(FLAT, allow_singular=True)
    mixing = np.array([[1, 1, 2], [1, 0, 1.0]])
    rows = rng.standard_normal((1000, 2)) @ mixing
    assert validate_draws(rows, law) and validate_draws(rows.round(5), law)
    assert not validate_draws(student(rng, 1000, 5, np.eye(2)) @ mixing, law)
    assert not validate_draws(rows + 1e-4 * rng.standard_normal(rows.shape), law)


def test_a_nan_among_the_draws_is_a_failed_check_with_a_junit_file(rng, tmp_path):
    draws = bartlett(rng, 50, 6, SCALE)
    draws[41, 1, 1] = np.nan
    np.save(tmp_path / "draws.npy", draws)
    options = "--df", 6, "--dim", 3, "-o", tmp_path / "report.xml"
    run("validate", "draws", tmp_path / "draws.npy", *options, status=1)
    (case,) = fromstring((tmp_path / "report.xml").read_bytes()).iter("testcase")
    assert case.get("name") == "support" and "matrix 42" in case.find("failure").get("message")


def test_the_command_judges_a_column_of_numbers(rng):
    text = "".join(f"{x:.6g}\n" for x in rng.noncentral_chisquare(3, 5, 500))
    words = "validate", "draws", "--distribution", "ncx2", "--df", 3, "--ncp", 5
    assert run_json(*words, stdin=text)["draws"] == 500
    assert "cut short" in run_json(*words, "--min-draws", 9, stdin="", status=1)["cause"]
    assert "draw 501: it is inf" in run(*words, stdin=text + "inf\n", status=1).stdout
