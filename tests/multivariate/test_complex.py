"""The complex Wishart law and its inverse.

reference/spectra/complex_wishart.json was computed in ball arithmetic, by make_spectra.py.
"""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from command import run, run_json
from variate import InputError, invwishart, lkj, matrixf, wishart
from variate.scale import Scale, as_scale

CASES = json.loads(
    (Path(__file__).parents[1] / "reference/spectra/complex_wishart.json").read_text()
)
SCALE = np.array([[2, 0.5 + 1j, -0.3j], [0.5 - 1j, 1.5, 0.2], [0.3j, 0.2, 1]])
LITERAL = "2,0.5+1j,-0.3j;0.5-1j,1.5,0.2;0.3j,0.2,1"


def matrix(case, name):
    return np.array(case[f"{name}_re"]) + 1j * np.array(case[f"{name}_im"])


def outer_products(df, scale, count, seed=1):
    normals = np.random.default_rng(seed).standard_normal((count, len(scale), df, 2)) / 2**0.5
    vectors = np.linalg.cholesky(scale) @ normals.view(complex)[..., 0]
    return vectors @ vectors.conj().mT


def least_p_value(first, second):
    """Of Smirnov's test, over the parts of some entries and the extreme eigenvalues."""

    def figures(draws):
        entries, spectra = draws[:, [0, -1, -1, 1], [0, -1, 0, 0]], np.linalg.eigvalsh(draws)
        return [*entries.real.T, *entries.imag.T[2:], spectra[:, 0], spectra[:, -1]]

    return stats.ks_2samp(figures(first), figures(second), axis=1, method="asymp").pvalue.min()


@pytest.mark.parametrize("case", CASES)
def test_reference_values(case):
    scale, x = matrix(case, "scale"), matrix(case, "x")
    law, logpdf = wishart(case["df"], scale), float(case["logpdf"])
    assert law.logpdf(x) == pytest.approx(logpdf, rel=1e-11)
    assert law.logpdf([x] * 20) == pytest.approx([logpdf] * 20, rel=1e-11)
    assert law.entropy() == pytest.approx(float(case["entropy"]), rel=1e-11)
    assert law.stats().expected_logdet == pytest.approx(float(case["mean_logdet"]), rel=1e-11)
    # The Jacobian of the inverse of a Hermitian matrix is its determinant to the power 2p.
    jacobian = 2 * len(x) * np.linalg.slogdet(x).logabsdet
    found = invwishart.logpdf(as_scale(x).inverse().matrix, case["df"], precision=scale)
    assert found == pytest.approx(logpdf + jacobian, rel=1e-9)


@pytest.mark.parametrize(("dim", "count"), [(3, 6000), (34, 400)])
def test_draws_are_sums_of_outer_products(dim, count):
    scale = SCALE if dim == 3 else outer_products(2 * dim, np.eye(dim), 1)[0]
    sums = outer_products(dim + 2, scale, count, seed=2)
    draws = wishart.sample(dim + 2, scale, count, seed=1)
    assert least_p_value(draws, sums) > 1e-3
    inverses = invwishart.sample(dim + 2, precision=scale, n=count, seed=1)
    assert least_p_value(inverses, np.linalg.inv(sums)) > 1e-3
    # The planted faults: a conjugate scale, and one df too few.
    assert least_p_value(draws.conj(), sums) < 1e-6
    assert least_p_value(wishart.sample(dim + 1, scale, count, seed=1), sums) < 1e-6


@pytest.mark.parametrize("law", [wishart(4.5, SCALE), invwishart(14, SCALE)])
def test_moments_are_those_of_the_draws(law):
    draws = law.sample(100_000, seed=1)
    np.testing.assert_allclose(draws.mean(axis=0), law.mean(), atol=0.015 * law.std().max())
    np.testing.assert_allclose(draws.var(axis=0), law.var(), rtol=0.04)
    assert -law.logpdf(draws).mean() == pytest.approx(law.entropy(), abs=0.05)
    for row in law.summary(100_000, seed=1, emit="matrix,sd,trace,logdet"):
        assert abs(row["mean"] - row["expected_mean"]) < 4.5 * row["mcse_mean"]
        assert row["sd"] == pytest.approx(row["expected_sd"], rel=0.02)
    assert (law.logpdf(law.mode()) > law.logpdf([0.99 * law.mode(), 1.01 * law.mode()])).all()
    scores = law.normal_scores(draws[:20_000])
    assert scores.shape[1] == len(law.score_names) == 9
    np.testing.assert_allclose(np.cov(scores.T), np.eye(9), atol=0.04)


@pytest.mark.parametrize("family", [wishart, invwishart])
def test_the_fit_is_the_maximum(family):
    draws = family.sample(6.5, SCALE, 3000, seed=1)
    fit = family.fit(draws)
    assert fit.df == pytest.approx(6.5, abs=0.15)
    assert fit.loglik == pytest.approx(family.logpdf(draws, fit.df, fit.scale).sum())
    for df, scale in ((fit.df + 1e-3, fit.scale), (fit.df, fit.scale + 1e-3 * SCALE.conj())):
        assert family.logpdf(draws, df, scale).sum() < fit.loglik


def test_the_characteristic_function_is_that_of_the_draws():
    theta = 0.1 * SCALE.conj()
    waves = np.exp(1j * np.einsum("ij,nji->n", theta, outer_products(4, SCALE, 40_000)))
    assert wishart.cf(theta, 4, SCALE) == pytest.approx(waves.mean(), abs=0.015)


def test_a_complex_matrix_or_the_keyword_makes_the_law_complex():
    law = wishart(4, np.eye(3), complex=True)
    assert law.sample(seed=1).dtype == complex and law.complex
    assert wishart.logpdf(SCALE, 4, np.eye(3)) == law.logpdf(SCALE)
    assert law.logpdf(np.eye(3)) == law.logpdf(np.eye(3, dtype=complex))
    assert law.logpdf(np.eye(3)) != wishart.logpdf(np.eye(3), 4, np.eye(3))
    again = pickle.loads(pickle.dumps(type(law)(**law.settings)))
    assert np.array_equal(again.sample(3, seed=1), law.sample(3, seed=1))
    assert wishart([4, 5], SCALE).sample(2, seed=1).dtype == complex
    np.testing.assert_array_equal(wishart(4, [SCALE, SCALE.conj()]).mean()[1], 4 * SCALE.conj())


def test_singular_and_projected_laws():
    vectors = np.array([[1, 1j, 2], [0, 1, 1 - 1j]]).T
    low_rank = as_scale(vectors @ vectors.conj().T, allow_singular=True)
    assert low_rank.rank == 2
    np.testing.assert_allclose(low_rank.factor @ low_rank.factor.conj().T, low_rank, atol=1e-14)
    draws = wishart.sample(1, low_rank, 20_000, seed=1, allow_singular=True)
    assert (np.linalg.matrix_rank(draws[:50], tol=1e-9) == 1).all()
    np.testing.assert_allclose(draws.mean(axis=0), low_rank, atol=0.15)
    steering = np.array([1, 1j, -1])
    projected = wishart(4, SCALE, project=steering).mean()
    np.testing.assert_allclose(projected, [[4 * steering @ SCALE @ steering.conj()]])


@pytest.mark.parametrize("dim", [3, 70])
def test_a_hermitian_scale_is_factored_and_inverted(dim):
    values = outer_products(2 * dim, np.eye(dim), 1)[0]
    scale = as_scale(values)
    np.testing.assert_allclose(scale.factor, np.linalg.cholesky(values), atol=1e-12)
    np.testing.assert_allclose(scale.inverse().matrix, np.linalg.inv(values), atol=1e-13)
    np.testing.assert_allclose(Scale.from_factor(scale.factor).matrix, values, atol=1e-12)
    outside = values - 1.01 * np.linalg.eigvalsh(values)[0] * np.eye(dim)
    for family in (wishart, invwishart):
        found = family.logpdf([values, outside] * 3, dim + 1, values)
        assert np.isfinite(found[::2]).all() and np.isneginf(found[1::2]).all()


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (lambda: as_scale([[2, 1j], [1j, 2]]), r"not Hermitian: entry \[1,2\] is 1j and \[2,1\]"),
        (lambda: as_scale([[2 + 1j, 0], [0, 2]]), "diagonal must be real"),
        (lambda: as_scale([[1, 2j], [-2j, 1]]), "smallest eigenvalue -1"),
        (lambda: as_scale([[1, 1j], [-1j, 1]]), "singular, rank 1 of 2"),
        (lambda: wishart.logpdf([SCALE, SCALE.real + 1j], 4, SCALE), "matrix 2: not Hermitian"),
        (lambda: wishart(4, SCALE, noncentrality=np.eye(3)), "real only"),
        (lambda: wishart(4, np.eye(2), project=[1, 1j]), "needs a complex law"),
        (lambda: matrixf(4, 5, SCALE), "is complex"),
        (lambda: lkj.logpdf(SCALE, 3, 2), "lkj is real only"),
        (lambda: wishart.fit(iter([np.eye(3), SCALE])), "complex matrices follow real"),
    ],
)
def test_what_is_not_hermitian_or_has_no_complex_form_is_refused(request_, words):
    with pytest.raises(InputError, match=words):
        request_()


@pytest.mark.parametrize("name", ["w.csv", "w.json", "w.parquet", "w.npy"])
def test_draws_come_back_unchanged_from_every_format(name, tmp_path):
    law, path = ("--df", 5, "--scale", LITERAL), tmp_path / name
    run("wishart", "sample", *law, "-n", 7, "--seed", 1, "-o", path)
    expected = wishart.logpdf(wishart.sample(5, SCALE, 7, seed=1), 5, SCALE)
    assert [row["logpdf"] for row in run_json("wishart", "logpdf", path, *law)] == list(expected)
