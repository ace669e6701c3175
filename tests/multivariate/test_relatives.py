"""LKJ, the matrix beta and F, and the two vector laws."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from variate import InputError, lkj, matrixbeta, matrixf, mvnormal, mvt, wishart

CASES = json.loads((Path(__file__).parents[1] / "reference" / "matrix_laws.json").read_text())
BY_NAME = {
    "lkj": lkj,
    "matrix-beta": matrixbeta,
    "matrix-f": matrixf,
    "multivariate-normal": mvnormal,
    "multivariate-t": mvt,
}
SCALE = np.array([[2, 0.9, 0.3], [0.9, 1, -0.2], [0.3, -0.2, 4]])
MEAN = np.array([10.0, -3, 0])
N = 8000
LAWS = {
    "lkj": lkj(3, 0.7),
    "matrixbeta": matrixbeta(3, 3.5, 9),
    "matrixf": matrixf(4.5, 21, SCALE),
    "mvnormal": mvnormal(SCALE, mean=MEAN),
    "mvt": mvt(11, SCALE, mean=MEAN),
}
LARGE = [lkj(70, 2), matrixbeta(70, 75, 90.5), matrixf(75, 90.5, np.eye(70) + 1)]
EACH = pytest.mark.parametrize("name", LAWS)
EACH_OF_MATRICES = pytest.mark.parametrize("name", ["lkj", "matrixbeta", "matrixf"])


def textbook_draws(name, rng):
    """Each law by its definition, from SciPy's draws."""

    def wisharts(df, scale=np.eye(3)):  # noqa: B008
        return stats.wishart.rvs(df, scale, N, rng)

    if name == "lkj":
        matrices = wisharts(2 * 0.7 + 2)
        deviations = np.sqrt(matrices.diagonal(axis1=1, axis2=2))
        return matrices / deviations[:, None] / deviations[:, :, None]
    if name == "matrixbeta":
        first = wisharts(3.5)
        values, vectors = np.linalg.eigh(first + wisharts(9))
        root = vectors / np.sqrt(values)[:, None] @ vectors.mT
        return root @ first @ root
    if name == "matrixf":
        root = np.linalg.cholesky(wisharts(4.5, SCALE))
        return root @ np.linalg.inv(wisharts(21)) @ root.mT
    return stats.multivariate_t.rvs(MEAN, SCALE, 11 if name == "mvt" else np.inf, N, rng)


def are_standard_normals(scores):
    """Each column is normal, and neither the columns nor their squares are correlated."""
    both = np.hstack([scores, scores**2])
    correlations = np.corrcoef(both.T) - np.eye(both.shape[1])
    worst = min(stats.kstest(column, "norm").pvalue for column in scores.T)
    spread = np.abs(scores.var(axis=0) - 1).max() * np.sqrt(len(scores) / 2)
    return worst > 1e-4 and spread < 4.5 and np.abs(correlations).max() < 6.5 / np.sqrt(len(scores))


@pytest.mark.parametrize("case", CASES, ids=[case["law"] for case in CASES])
def test_reference_values(case):
    law, expected = BY_NAME[case["law"]](**case["parameters"]), float(case["logpdf"])
    allowed = 1e-12 + 20 * case["rounding"]
    assert law.logpdf(case["x"]) == pytest.approx(expected, abs=allowed, rel=1e-15)
    for found, exact in ((law.mean(), case["mean"]), (law.var(), case["variance"])):
        assert (found is None or not np.isfinite(found).any()) == (exact is None)
        if exact:
            np.testing.assert_allclose(found, np.array(exact, dtype=float), rtol=1e-14)


@EACH
def test_draws_agree_with_the_definition_and_the_summaries(name):
    law, theirs = LAWS[name], textbook_draws(name, np.random.default_rng(1))
    ours = law.sample(N, seed=1)
    for index in np.ndindex(law.shape):
        if law.var()[index]:
            assert stats.ks_2samp(ours[:, *index], theirs[:, *index]).pvalue > 1e-4
        if cdf := law.marginal(index):
            assert stats.kstest(ours[:, *index], cdf).pvalue > 1e-4
    logpdf = law.logpdf(theirs)
    assert abs(logpdf.mean() + law.entropy()) < 4 * stats.sem(logpdf)
    assert law.mode() is None or law.logpdf(law.mode()) > logpdf.max()


@EACH
def test_normal_scores_pass_true_draws_and_fail_those_of_a_nearby_law(name):
    law = LAWS[name]
    scores = law.normal_scores(textbook_draws(name, np.random.default_rng(2)))
    assert scores.shape[1] == len(law.score_names)
    assert are_standard_normals(scores)
    assert are_standard_normals(law.normal_scores(law.sample(N, seed=2)))
    nearby = {
        "lkj": lkj(3, 1),
        "matrixbeta": matrixbeta(3, 3.5, 10),
        "matrixf": matrixf(4.5, 23, SCALE),
        "mvnormal": LAWS["mvt"],
        "mvt": mvt(5, SCALE, mean=MEAN),
    }
    assert not are_standard_normals(law.normal_scores(nearby[name].sample(N, seed=2)))


@pytest.mark.parametrize("law", LARGE, ids=lambda law: law.name)
def test_large_matrices_have_the_law_too(law):
    draws = law.sample(8, seed=1)
    assert stats.kstest(law.normal_scores(draws).ravel(), "norm").pvalue > 1e-3
    assert np.array_equal(law.sample(2, seed=1, start=3), draws[3:5])


def test_the_large_density_is_the_plain_formula():
    law, dim = LARGE[2], 70
    x, scale = law.sample(seed=1)[0], law.scale.matrix
    logdet_x, logdet_scale, logdet_sum = np.linalg.slogdet([x, scale, x + scale])[1]
    gammas = [wishart.log_multigamma(df / 2, dim) for df in (75, 90.5, 165.5)]
    kernel = (75 - dim - 1) * logdet_x + 90.5 * logdet_scale - 165.5 * logdet_sum
    assert law.logpdf(x) == pytest.approx(kernel / 2 - gammas[0] - gammas[1] + gammas[2], abs=1e-8)


@EACH_OF_MATRICES
def test_every_emit_describes_the_same_draws(name):
    law = LAWS[name]
    matrices, *emitted = (
        law.sample(N, seed=3, emit=emit)
        for emit in ("matrix", "cholesky", "eigenvalues", "logdet", "trace")
    )
    factors, eigenvalues, logdets, traces = emitted
    assert np.array_equal(matrices, matrices.mT)
    np.testing.assert_allclose(factors @ factors.mT, matrices, atol=1e-13)
    np.testing.assert_allclose(eigenvalues, np.linalg.eigvalsh(matrices), atol=1e-13)
    np.testing.assert_allclose(logdets, np.linalg.slogdet(matrices)[1], atol=1e-7)
    np.testing.assert_allclose(traces, np.linalg.trace(matrices))
    mean, deviation = law.expected("logdet")
    assert abs(logdets.mean() - mean) < 4 * stats.sem(logdets)
    assert logdets.std() == pytest.approx(deviation, rel=0.05)


@EACH
def test_a_part_of_a_stream_is_the_same_to_the_bit(name):
    law = LAWS[name]
    total = law.draws(0).sampler.block_size + 40
    whole = law.sample(total, seed=1, threads=1)
    assert np.array_equal(law.sample(50, seed=1, start=total - 50, threads=2), whole[-50:])
    assert np.array_equal(law.sample(1, seed=1), whole[:1])


@pytest.mark.parametrize(
    ("name", "pinned"),
    [
        ("lkj", -0.4491507183037394),
        ("matrixbeta", 0.11815281304605996),
        ("matrixf", -0.056965039254475734),
        ("mvnormal", -4.2073151517801595),
        ("mvt", -5.1530859639271975),
    ],
)
def test_a_seed_keeps_its_draws(name, pinned):
    """These pin the stream, well past its first block. Other tests show that it has the law."""
    assert LAWS[name].sample(seed=1, start=100_000).flat[-2] == pytest.approx(pinned, rel=1e-13)


@pytest.mark.parametrize(
    "law",
    [lkj(1, 1e-9), lkj(3, 1e-9), matrixbeta(1, 1e-6, 3e-6), matrixbeta(2, 1 + 1e-6, 1 + 1e-6)],
    ids=repr,
)
def test_parameters_at_their_limit_give_finite_draws_and_exact_logdets(law):
    draws, logdets = (law.sample(N, seed=1, emit=emit) for emit in ("matrix", "logdet"))
    assert (np.abs(draws.mean(axis=0) - law.mean()) <= 4 * law.std() / np.sqrt(N)).all()
    mean, deviation = law.expected("logdet")
    assert abs(logdets.mean() - mean) <= 4 * deviation / np.sqrt(N)


def test_only_a_correlation_matrix_has_an_lkj_density():
    assert (lkj.sample(4, 1, 50, seed=1).diagonal(axis1=1, axis2=2) == 1).all()
    assert lkj.logpdf(SCALE, 3, 1) == -np.inf
    assert np.isnan(lkj.normal_scores(SCALE, 3, 1)).all()


@pytest.mark.parametrize("dim", [1, 2, 17, 40])
def test_vector_densities_are_scipys(dim):
    scale, x = np.eye(dim) + 0.5, np.random.default_rng(dim).normal(size=(37, dim))
    found = mvnormal.logpdf(x, scale, mean=x[0]), mvt.logpdf(x, 2.5, scale, mean=x[0])
    np.testing.assert_allclose(found[0], stats.multivariate_normal.logpdf(x, x[0], scale))
    np.testing.assert_allclose(found[1], stats.multivariate_t.logpdf(x, x[0], scale, 2.5))


def test_a_mean_and_a_table_are_matched_by_name():
    names = ["a", "b", "c"]
    law = mvnormal(pd.DataFrame(SCALE, names, names), mean=pd.Series(MEAN, names)[::-1])
    assert np.array_equal(law.mean(), MEAN)
    table = pd.DataFrame(law.sample(4, seed=1), columns=names)
    assert np.array_equal(law.logpdf(table[["c", "a", "b"]]), law.logpdf(table.to_numpy()))
    assert np.array_equal(mvnormal.mean(law.cov, mean=table[["c", "a", "b"]]), table)
    shuffled = mvnormal.sample(law.cov, mean=table[["c", "a", "b"]], seed=1)
    assert np.array_equal(shuffled, mvnormal.sample(law.cov, mean=table, seed=1))


def test_a_singular_normal_stays_in_its_subspace():
    draws = mvnormal.sample([[1, 2], [2, 4]], 9, seed=1, allow_singular=True)
    np.testing.assert_allclose(draws[:, 1], 2 * draws[:, 0])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: lkj(3, 0), "eta must be positive"),
        (lambda: lkj(2.5, 1), "dim must be a whole number"),
        (lambda: matrixbeta(3, 5, 2), "df2 must exceed p - 1 = 2"),
        (lambda: matrixf(np.inf, 5, SCALE), "df1 must lie between"),
        (lambda: mvnormal(SCALE, mean=[1, 2]), "the mean has the length 2"),
        (lambda: mvnormal(SCALE, mean=[1, np.nan, 2]), "mean of variable 2 is nan"),
        (lambda: mvnormal.logpdf([1, 2], SCALE), "last axis must hold 3 variables"),
        (lambda: mvt.logpdf([MEAN, [1, np.nan, 2]], 3, SCALE), "row 2: variable 2 is missing"),
        (lambda: mvnormal.logpdf([1, 1], np.ones((2, 2)), allow_singular=True), "no density"),
        (lambda: mvnormal.sample(SCALE, emit="trace"), "is for matrices"),
        (lambda: mvt.sample(1e-4, SCALE, 50, seed=1), "overflows a double; use a larger df"),
    ],
)
def test_bad_requests_are_refused(call, words):
    with pytest.raises(InputError, match=words):
        call()
