"""The kernels and products under the matrix laws, against NumPy's dense arithmetic."""

import numpy as np
import pytest
from numpy.random import PCG64, SFC64

from variate import ncbeta, ncf, nct, ncx2, wishart
from variate._kernels.linalg import dense, forms, scoring, screening, stacks, whitening
from variate._kernels.linalg.eigenvalues import eigenvalues_each
from variate._kernels.random import bartlett, bulk, noncentral_bartlett, noncentral_variates
from variate._kernels.random.variates import Bits, chi_square, normal
from variate.multivariate._standardise import Standardiser
from variate.scale import as_scale

BITS = Bits(SFC64(0))
SMALL, WIDE, STACK, VECTOR = np.eye(2), np.ones((2, 3)), np.ones((20, 3, 3)), np.ones(4)


@pytest.mark.parametrize(
    ("kernel", "arguments"),
    [
        (dense.cholesky_into, (SMALL, np.eye(3))),
        (dense.divide_in_place, (np.eye(3), SMALL)),
        (forms.multiply_each, (SMALL, False, STACK)),
        (forms.finish_each, (STACK, 1, STACK[:5])),
        (screening.asymmetry, (WIDE,)),
        (screening.first_unsound, (WIDE[None], 0.0)),
        (screening.is_diagonal, (WIDE.T.copy(),)),
        (screening.least_eigenvalue, (np.eye(4), SMALL, VECTOR)),
        (scoring.add_scores, (WIDE, SMALL)),
        (stacks.mirror, (WIDE[None],)),
        (stacks.gram, (STACK, STACK[:5])),
        (stacks.multiply_fused, (SMALL, STACK, STACK)),
        (stacks.flip_triangles, (WIDE[None],)),
        (stacks.row_lengths, (STACK, WIDE)),
        (whitening.bartlett_factors, (STACK, SMALL, False, STACK)),
        (whitening.deviances, (STACK, 1.0, VECTOR, VECTOR)),
        (eigenvalues_each, (STACK, WIDE)),
        (bartlett.bartlett, (BITS, BITS, VECTOR, 0.0, 0, STACK)),
        (bartlett.draw_in_lanes, (BITS, BITS, VECTOR, 0.0, np.eye(3), False, 1, STACK)),
        (noncentral_bartlett.noncentral_rows, (BITS, 9.0, 0, VECTOR, STACK, VECTOR[:0])),
        (noncentral_variates.draw_ncf, (BITS, SMALL, VECTOR)),
    ],
)
def test_a_kernel_refuses_arrays_that_do_not_fit(kernel, arguments):
    with pytest.raises(ValueError, match="shapes do not agree"):
        kernel(*arguments)


@pytest.mark.parametrize("kind", [SFC64, PCG64])
def test_long_runs_are_the_same_as_one_variate_after_another(kind):
    run, single, out = Bits(kind(1)), Bits(kind(1)), np.empty(3000)
    bulk.fill_normals(run, out)
    assert out.tolist() == [normal(single) for _ in out]
    rows = np.array([[1, 2], [1.5, 0], [3, 7], [40, 1.0]])
    noncentral_variates.draw_ncx2(run, rows, out)
    for value, (df, ncp) in zip(out, np.resize(rows, (len(out), 2)), strict=True):
        z = normal(single) + np.sqrt(ncp)
        assert value == z * z + (chi_square(single, df - 1) if df > 1 else 0)


@pytest.mark.parametrize(
    ("law", "parameters"),
    [
        (ncx2, ([0, 0.4, 1, 2.5, 9], [1, 2, 0, 3, 50])),
        (ncf, ([0.5, 2, 7, 0.5, 3], [4, 0.7, 1.5, np.inf, np.inf], 2)),
        (nct, ([0.5, 1, 8, np.inf], [1, -2, 3, 4])),
        (ncbeta, ([0.2, 1, 6], [3, 0.8, 2], [1, 0, 30])),
    ],
)
def test_each_draw_follows_its_own_parameters(law, parameters):
    frozen, levels = law(*parameters), np.array([[0.7], [0.95]])
    shares = (frozen.sample(10_000, seed=1)[:, None] <= frozen.ppf(levels)).mean(axis=0)
    assert np.abs(shares - levels).max() < 0.02  # Over four standard errors.


@pytest.mark.parametrize("inverse", [False, True])
@pytest.mark.parametrize("dim", [1, 6, 37, 130])
def test_factors_are_right_whatever_their_neighbours(dim, inverse):
    scale = as_scale(np.eye(dim) + 0.5)
    draws, standardise = wishart.sample(2 * dim, scale, 19, seed=1), Standardiser(scale, inverse)
    roots, low = np.linalg.cholesky(draws), scale.factor
    expected = np.linalg.solve(roots, low[None]) if inverse else np.linalg.solve(low, roots)
    draws[7, dim // 2, dim // 2] = -1
    factors = standardise(draws)
    assert np.delete(np.abs(factors - expected), 7, axis=0).max() < 1e-12
    assert not factors[7].diagonal()[dim // 2 :].any()
    assert np.array_equal(factors[6:8], standardise(draws[6:8]))


@pytest.mark.parametrize("dim", [1, 2, 3, 10, 32])
def test_eigenvalues_agree_with_lapack(dim):
    rng = np.random.default_rng(dim)
    roots = rng.standard_normal((200, dim, dim)) * 10.0 ** rng.uniform(-4, 4, (200, dim, 1))
    ties = [np.eye(dim), np.ones((dim, dim)), np.zeros((dim, dim)), np.eye(dim) + 1e-9]
    stack = np.concatenate([roots @ roots.mT, ties]) * 10.0 ** rng.uniform(-290, 290, (204, 1, 1))
    expected, found = np.linalg.eigvalsh(stack), np.empty((len(stack), dim))
    eigenvalues_each(stack, found)
    assert (np.abs(np.sort(found) - expected) <= 1e-14 * expected[:, -1:]).all()
