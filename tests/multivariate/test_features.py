"""Each feature of a draw is what NumPy finds from the same seed's matrix."""

import io

import numpy as np
import pandas as pd
import pytest

from command import run, run_json
from variate import InputError, invwishart, lkj, matrixbeta, matrixf, wishart


def scale(dim, phase=0.0):
    gaps = np.subtract.outer(range(dim), range(dim))
    spread = np.linspace(1, 30, dim)
    matrix = 0.6 ** np.abs(gaps) * np.outer(spread, spread)
    return matrix * np.exp(1j * phase * gaps) if phase else matrix


def deviations(matrices):
    return np.sqrt(matrices.diagonal(axis1=-2, axis2=-1).real)


def correlations(matrices):
    return matrices / deviations(matrices)[..., None] / deviations(matrices)[..., None, :]


def shares(matrices):
    values = np.linalg.eigvalsh(matrices)
    return values / values.sum(axis=-1, keepdims=True)


NUMPY = {
    "cholesky": np.linalg.cholesky,
    "correlation": correlations,
    "inverse": np.linalg.inv,
    "partial": lambda w: 2 * np.eye(w.shape[-1]) - correlations(np.linalg.inv(w)),
    "sd": deviations,
    "eigenvalues": np.linalg.eigvalsh,
    "shares": shares,
    "condition": np.linalg.cond,
    "logdet": lambda w: np.linalg.slogdet(w).logabsdet,
    "trace": lambda w: np.linalg.trace(w).real,
}
LAWS = {
    "wishart": lambda p: wishart(2 * p + 3.5, scale(p)),
    "invwishart": lambda p: invwishart(2 * p + 3.5, scale(p)),
    "complex": lambda p: wishart(2 * p + 3.5, scale(p, 0.7), complex=True),
    "complex inverse": lambda p: invwishart(2 * p + 3.5, scale(p, 0.7), complex=True),
    "noncentral": lambda p: wishart(2 * p + 3, scale(p), noncentrality=np.full((p, p), 40.0)),
    "lkj": lambda p: lkj(p, p + 2),
    "matrixbeta": lambda p: matrixbeta(p, 2 * p + 3, 3 * p),
    "matrixf": lambda p: matrixf(2 * p + 3, 3 * p + 2, scale(p)),
    "an array of df": lambda p: invwishart([2 * p + 3, 3 * p + 2], scale(p)),
    "an array of scales": lambda p: wishart(2 * p + 3, [scale(p), np.eye(p)]),
}


@pytest.mark.parametrize("dim", [1, 2, 5, 12, 37])
@pytest.mark.parametrize("name", LAWS)
def test_every_feature_agrees_with_numpy(name, dim):
    law = LAWS[name](dim)
    matrices = law.sample(19, seed=3)
    assert np.array_equal(matrices, matrices.conj().mT)
    for emit, feature in NUMPY.items():
        found, expected = law.sample(19, seed=3, emit=emit), feature(matrices)
        assert found.dtype == expected.dtype
        np.testing.assert_allclose(found, expected, 1e-10, 1e-13 * np.abs(expected).max() + 1e-15)
        if emit in ("inverse", "partial", "correlation"):
            assert np.array_equal(found, found.conj().mT)


@pytest.mark.parametrize("name", ["wishart", "complex", "lkj", "an array of df"])
def test_a_list_has_each_feature_side_by_side(name):
    law, names = LAWS[name](3), ["logdet", "partial", "shares", "matrix"]
    alone = [law.sample(40, seed=1, emit=each).reshape(40, *law.batch, -1) for each in names]
    expected = np.concatenate([each.view(float) for each in alone], axis=-1)
    assert np.array_equal(law.sample(40, seed=1, emit=names), expected)
    assert np.array_equal(law.sample(30, seed=1, start=10, emit=",".join(names)), expected[10:])


@pytest.mark.parametrize("dim", [2, 3, 40])
@pytest.mark.parametrize(
    "make",
    [
        lambda p: invwishart(p - 0.998, scale(p)),
        lambda p: invwishart([p - 0.998] * 2, [scale(p)] * 2),
        lambda p: invwishart(p - 0.999, scale(p, 1.0)),
        lambda p: matrixf(p + 3, p - 0.998, scale(p)),
    ],
)
def test_ratios_do_not_overflow_with_their_matrix(make, dim):
    law = make(dim)
    with pytest.raises(InputError, match="overflows"):
        law.sample(40, seed=1)
    # A draw whose determinant is this large is one direction times a huge number.
    huge = law.sample(40, seed=1, emit="logdet") > 800
    assert huge.sum() > 5
    np.testing.assert_allclose(abs(law.sample(40, seed=1, emit="correlation")[huge]), 1, 1e-14)
    np.testing.assert_allclose(law.sample(40, seed=1, emit="shares")[huge, -1], 1, 1e-14)
    inverses = law.sample(40, seed=1, emit="inverse")
    expected = 2 * np.eye(dim) - correlations(inverses)
    np.testing.assert_allclose(law.sample(40, seed=1, emit="partial"), expected, atol=1e-9)


def test_the_inverse_of_a_draw_that_overflows_still_has_its_law():
    inverses = invwishart.sample(1.002, scale(2), 40_000, seed=2, emit="inverse")
    np.testing.assert_allclose(inverses.mean(axis=0), 1.002 * np.linalg.inv(scale(2)), rtol=0.05)


@pytest.mark.parametrize("dim", [2, 40])
@pytest.mark.parametrize("options", [{}, {"noncentrality": 1.0}])
def test_partial_correlations_of_a_draw_that_is_singular_once_rounded(dim, options):
    options = {name: np.ones((dim, dim)) for name in options}
    law = wishart(dim - 0.999, scale(dim), **options)
    singular = law.sample(30, seed=1, emit="logdet") < -1600
    assert singular.any()
    np.testing.assert_allclose(abs(law.sample(30, seed=1, emit="partial")[singular]), 1, 1e-14)


@pytest.mark.parametrize("unit", [1e-305, 1e305])
def test_features_do_not_depend_on_the_range_of_a_square(unit):
    for emit, factor in {"sd": unit**0.5, "shares": 1, "condition": 1, "partial": 1}.items():
        found = wishart.sample(5000, scale(3) / 900 * unit, 20, seed=1, emit=emit)
        expected = wishart.sample(5000, scale(3) / 900, 20, seed=1, emit=emit)
        np.testing.assert_allclose(found, factor * expected, rtol=1e-11)


@pytest.mark.parametrize(
    ("emit", "words"),
    [
        ("inverse", "rank 2 of 3"),
        (["trace", "partial"], "needs its inverse"),
        ("trace,trace", "trace twice"),
        ("determinant", "must be one of"),
        ([], "a list of them"),
    ],
)
def test_what_cannot_be_given_is_refused(emit, words):
    with pytest.raises(InputError, match=words):
        wishart.sample(2, np.eye(3), emit=emit, allow_singular=True)


def test_the_command_names_the_columns_of_a_list():
    law = ("wishart", "sample", "--df", 7, "--scale", "-", "-n", 5, "--seed", 1)
    labelled = ",a,b\na,2,0.5\nb,0.5,1\n"
    text = run(*law, "--emit", "sd,inverse", "--emit", "condition", "--triangle", stdin=labelled)
    table = pd.read_csv(io.StringIO(text.stdout))
    assert list(table) == [
        *("sd[a]", "sd[b]", "inverse[a,a]", "inverse[b,a]", "inverse[b,b]", "condition")
    ]
    matrices = wishart.sample(7, [[2, 0.5], [0.5, 1]], 5, seed=1)
    np.testing.assert_allclose(table["inverse[b,a]"], np.linalg.inv(matrices)[:, 1, 0])
    np.testing.assert_allclose(table["condition"], np.linalg.cond(matrices))


def test_the_command_gives_correlations_at_the_least_df():
    law = ("invwishart", "sample", "--df", 1.002, "--dim", 2, "-n", 100, "--seed", 1)
    found = np.array(run_json(*law, "--emit", "correlation")["draws"])[:, 0, 1]
    assert (abs(found) <= 1).all() and 30 < (found > 0).sum() < 70
