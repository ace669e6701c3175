"""What is emitted of a draw describes the matrix of the same seed, up to the ends of the range."""

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from variate import InputError, invwishart, wishart

SCALE = np.array([[2, 0.5, 0.3], [0.5, 1, -0.2], [0.3, -0.2, 4]])


@st.composite
def samplers(draw):
    """A function from `emit` to draws, for any combination of options."""
    dim = draw(st.sampled_from([1, 2, 3, 7, 32, 33, 70]))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))

    def semidefinite(rank):
        root = rng.standard_normal((dim, rank))
        return root @ root.T

    law = draw(st.sampled_from([wishart, invwishart]))
    df, options = dim + draw(st.floats(1, 9)), {}
    scale = draw(st.sampled_from([semidefinite(2 * dim), np.diag(1 + rng.random(dim))]))
    if draw(st.booleans()):
        options["project"] = rng.standard_normal((dim // 2 + 1, dim))
    if law is wishart and draw(st.booleans()):
        df, options["allow_singular"] = draw(st.integers(1, dim + 1)), True
        scale = draw(st.sampled_from([scale, semidefinite(dim // 3 + 1)]))
    if law is wishart and draw(st.booleans()):
        options["noncentrality"] = semidefinite(draw(st.integers(0, int(df))))
    return lambda emit: law.sample(df, scale, 4, seed=1, start=2, emit=emit, **options)


@settings(max_examples=150)
@given(samplers())
def test_every_emit_describes_the_same_draws(sample):
    matrices, factors, correlations = sample("matrix"), sample("cholesky"), sample("correlation")
    close = {"rtol": 0, "atol": 1e-12 * np.abs(matrices).max()}
    assert np.array_equal(matrices, matrices.mT)
    assert np.array_equal(factors, np.tril(factors))
    assert (factors.diagonal(axis1=1, axis2=2) >= 0).all()
    np.testing.assert_allclose(factors @ factors.mT, matrices, **close)
    np.testing.assert_allclose(sample("trace"), np.trace(matrices, axis1=1, axis2=2), rtol=1e-13)
    eigenvalues = sample("eigenvalues")
    np.testing.assert_allclose(eigenvalues, np.linalg.eigvalsh(matrices), **close)
    with np.errstate(divide="ignore"):
        np.testing.assert_allclose(sample("logdet"), np.log(eigenvalues).sum(axis=1), atol=1e-8)
    roots = np.sqrt(matrices.diagonal(axis1=1, axis2=2))
    np.testing.assert_allclose(correlations, matrices / roots[:, None] / roots[..., None], 0, 1e-13)
    assert np.array_equal(correlations, correlations.mT)
    assert (correlations.diagonal(axis1=1, axis2=2) == 1).all()
    assert np.abs(correlations).max() == 1


@pytest.mark.parametrize("law", [wishart, invwishart])
@pytest.mark.parametrize("dim", [5, 32, 33, 101, 260])
def test_the_scale_enters_through_its_cholesky_factor(law, dim):
    root = np.linalg.cholesky(np.eye(dim) + np.fromfunction(np.minimum, (dim, dim)))
    standard = law.sample(dim + 2, np.eye(dim), 9, seed=1, emit="cholesky")
    scaled = law.sample(dim + 2, root @ root.T, 9, seed=1, emit="cholesky")
    np.testing.assert_allclose(scaled, root @ standard, rtol=0, atol=1e-11 * scaled.max())


@pytest.mark.parametrize(("law", "sign"), [(wishart, 1), (invwishart, -1)])
def test_logdet_keeps_its_law_where_the_determinant_underflows(law, sign):
    df = 2.001
    logs = sign * (
        law.sample(df, SCALE, 50_000, seed=2, emit="logdet") - np.log(np.linalg.det(SCALE))
    )
    halves = (df - np.arange(3)) / 2
    mean, variance = (special.digamma(halves) + np.log(2)).sum(), special.polygamma(1, halves).sum()
    assert logs.min() < -10_000
    assert abs(logs.mean() - mean) < 4 * np.sqrt(variance / len(logs))
    assert logs.var() == pytest.approx(variance, rel=0.05)


def test_noncentral_logdet_keeps_its_law_where_the_draw_underflows():
    logs = wishart.sample(0.002, 1, 50_000, seed=3, noncentrality=1, emit="logdet")
    # Only the Poisson mixture's central term reaches so far down, with P(X < x) ∝ x^(df/2).
    chance = np.exp(-0.5 + 0.001 * (-2000 - np.log(2))) / special.gamma(1.001)
    assert stats.binomtest(int((logs < -2000).sum()), len(logs), chance).pvalue > 1e-4


@pytest.mark.parametrize("law", [wishart, invwishart])
@pytest.mark.parametrize(("df", "units"), [(2.05, [1, 1, 1]), (5, [1e-6, 1e6, 1])])
def test_small_eigenvalues_keep_their_digits(law, df, units):
    scale = SCALE * np.outer(units, units)
    factors = law.sample(df, scale, 30, seed=4, emit="cholesky")
    found = law.sample(df, scale, 30, seed=4, emit="eigenvalues")
    assert (found[:, 0] / found[:, -1]).min() < 1e-20
    with mpmath.workdps(200):
        for factor, values in zip(map(mpmath.matrix, factors), found, strict=True):
            exact = mpmath.eigsy(factor * factor.T, eigvals_only=True)
            np.testing.assert_allclose(values, [float(value) for value in exact], rtol=1e-9)


@pytest.mark.parametrize("dim", [3, 40])
@pytest.mark.parametrize("emit", ["matrix", "cholesky", "sd", "eigenvalues", "trace"])
def test_an_inverse_draw_that_overflows_is_an_error(dim, emit):
    with pytest.raises(InputError, match=r"draw \d+ overflows.*emit=.logdet"):
        invwishart.sample(dim - 0.999, np.eye(dim) + 1, 50, seed=5, emit=emit)


def test_only_a_draw_that_is_asked_for_can_overflow():
    logs = invwishart.sample(0.01, 1, 200, seed=6, emit="logdet")
    first, second = np.flatnonzero(logs > np.log(np.finfo(float).max))[:2]
    between = invwishart.sample(0.01, 1, second - first - 1, seed=6, start=first + 1)
    np.testing.assert_allclose(np.log(between.ravel()), logs[first + 1 : second], rtol=1e-12)
    with pytest.raises(InputError, match=f"draw {second + 1} overflows"):
        invwishart.sample(0.01, 1, 200, seed=6, start=first + 1)


@pytest.mark.parametrize("unit", [2.0**-1020, 2.0**1020])
def test_correlations_do_not_depend_on_the_units(unit):
    scaled = wishart.sample(50, SCALE * unit, 20, seed=7, emit="correlation")
    np.testing.assert_allclose(scaled, wishart.sample(50, SCALE, 20, seed=7, emit="correlation"))


def test_a_wishart_draw_that_overflows_is_an_error():
    with pytest.raises(InputError, match="draw 1 overflows"):
        wishart.sample(1e10, SCALE * 1e300, seed=1)
