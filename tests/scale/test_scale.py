import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulated_draws import correlated
from variate import InputError
from variate.scale import as_scale, check_df
from variate.validate.matrix import validate_matrix

SINGULAR = [[4, 1, 5], [1, 2, 3], [5, 3, 8]]
INDEFINITE = [[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]
SEEDS = st.integers(0, 2**32)


def random_gram(rng, dim, rank, decades):
    root = rng.standard_normal((dim, rank)) * 10 ** rng.uniform(-decades, decades, (dim, 1))
    return root @ root.T


def assert_close_as_correlations(found, expected, tolerance):
    deviations = np.sqrt(expected.diagonal())
    assert np.abs((found - expected) / deviations / deviations[:, None]).max() < tolerance


@settings(max_examples=40)
@given(SEEDS, st.sampled_from([1, 2, 3, 7, 64, 65, 131]), st.sampled_from([0, 6, 140]))
def test_factor_and_inverse_hold_in_any_units(seed, dim, decades):
    matrix = random_gram(np.random.default_rng(seed), dim, 2 * dim + 3, decades)
    scale = as_scale(matrix)
    assert scale.rank == dim
    assert_close_as_correlations(scale.factor @ scale.factor.T, matrix, 1e-14)
    units = np.outer(*[np.sqrt(matrix.diagonal())] * 2)
    inverse = scale.inverse()
    assert_close_as_correlations(inverse.matrix, np.linalg.inv(matrix / units) / units, 1e-12)
    assert np.array_equal(inverse.matrix, inverse.matrix.T)
    assert not np.triu(inverse.factor, 1).any()


@settings(max_examples=60)
@given(SEEDS, st.sampled_from([2, 3, 5, 12, 70]), st.integers(1, 3), st.booleans())
def test_rank_is_found_even_when_a_cholesky_goes_through(seed, dim, lacking, saved):
    rank = max(1, dim - lacking)
    matrix = random_gram(np.random.default_rng(seed), dim, rank, 6)
    if saved:
        matrix = np.vectorize(lambda value: float(f"{value:.15g}"))(matrix)
    with pytest.raises(InputError, match=f"singular, rank {rank} of {dim}.*allow_singular"):
        as_scale(matrix)
    factor = as_scale(matrix, allow_singular=True).factor
    assert not np.triu(factor, 1).any() and not factor[:, rank:].any()
    assert_close_as_correlations(factor @ factor.T, matrix, 1e-12)


@pytest.mark.parametrize(
    "matrix", [correlated(3), correlated(300, 0.99), [[1e-12, 0.5], [0.5, 1e12]]]
)
def test_a_valid_matrix_needs_no_eigenvalues(matrix, monkeypatch):
    monkeypatch.delattr(np.linalg, "eigh")
    assert as_scale(matrix).rank == len(matrix)


@pytest.mark.parametrize(
    ("matrix", "check", "words"),
    [
        ([[1, 2, 3], [4, 5, 6]], "shape", "square, but has 2 rows and 3 columns"),
        ([[1, 2], [3]], "shape", "rows of equal length"),
        ([["one"]], "shape", "real numbers"),
        ([], "shape", "empty"),
        ([[1, np.nan], [0, 1]], "finite", r"\[1,2\] is NaN"),
        ([[np.inf]], "finite", r"\[1,1\] is inf"),
        ([[2, 9], [0.5, 1]], "symmetric", r"\[1,2\] is 9.0 but \[2,1\] is 0.5"),
        ([[2e-200, 9e-200], [5e-201, 1e-200]], "symmetric", "not symmetric"),
        (INDEFINITE, "definite", "not positive definite: smallest eigenvalue -0.8,"),
        ([[1e-12, 2], [2, 1e12]], "definite", r"-3e-12 \(-1 as a correlation matrix\)"),
        ([[1e-280, 1e200], [1e200, 1e-280]], "definite", "not positive definite"),
        ([[1, 0], [0, -2]], "definite", "variance of variable 2 is negative"),
        ([[0, 1e-20], [1e-20, 1]], "definite", r"is 0 but \[1,2\] is 1e-20"),
        ([[0, 0], [0, 1]], "rank", "variance of variable 1 is 0"),
        (SINGULAR, "rank", "rank 2 of 3: variable 3 depends on the others"),
    ],
)
def test_every_command_and_the_report_give_the_same_reason(matrix, check, words):
    with pytest.raises(InputError, match=words) as refusal:
        as_scale(matrix, name="prior")
    last = validate_matrix(matrix).checks[-1]
    assert (last.name, last.ok, f"prior: {last.detail}") == (check, False, str(refusal.value))


def test_a_rounding_level_asymmetry_is_averaged():
    matrix = as_scale([[2, 0.5], [0.5000000000001, 1]]).matrix
    assert 0.5 < matrix[0, 1] == matrix[1, 0] < 0.5000000000001


def test_only_the_variables_behind_a_negative_eigenvalue_are_named():
    matrix = np.eye(5)
    matrix[np.ix_([0, 2, 4], [0, 2, 4])] = INDEFINITE
    frame = pd.DataFrame(matrix, columns=list("abcde"))
    with pytest.raises(InputError, match="mostly along a, c and e;"):
        as_scale(frame)


@settings(max_examples=30)
@given(SEEDS)
def test_rounding_is_blamed_when_it_is_the_cause(seed):
    matrix = random_gram(np.random.default_rng(seed), 12, 4, 0).round(3)
    with pytest.raises(InputError, match="could explain it"):
        as_scale(matrix, rounding=5e-4)
    with pytest.raises(InputError, match="cannot explain it"):
        as_scale(matrix, rounding=5e-7)


def test_small_eigenvalues_keep_their_digits():
    eigenvalues = validate_matrix([[1e-12, 0.5], [0.5, 1e12]]).eigenvalues
    np.testing.assert_allclose(eigenvalues, [7.5e-13, 1e12], rtol=1e-14)


def test_jitter_is_added_before_the_checks_and_to_a_copy():
    matrix = np.array(SINGULAR, dtype=float)
    assert np.array_equal(as_scale(matrix, jitter=0.5).matrix, matrix + 0.5 * np.eye(3))
    with pytest.raises(InputError, match="singular"):
        as_scale(as_scale(matrix, allow_singular=True))


@pytest.mark.parametrize(
    ("df", "definite", "singular"),
    [(2.001, 1, 1), (2, 0, 1), (1, 0, 1), (1.5, 0, 0), (0, 0, 0), (np.nan, 0, 0), (np.inf, 0, 0)],
)
def test_df_must_belong_to_a_law(df, definite, singular):
    for allow_singular, valid in ((False, definite), (True, singular)):
        if valid:
            assert check_df(df, 3, allow_singular) == df
        else:
            with pytest.raises(InputError, match="df must"):
                check_df(df, 3, allow_singular)


@pytest.mark.parametrize("copy", [lambda s: s, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_scale_cannot_be_changed(copy):
    scale = copy(as_scale([[4, 2], [2, 2]]))
    for array in (scale.matrix, scale.factor, scale.inverse().factor):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 9
    with pytest.raises(AttributeError):
        scale.factor = np.eye(5)
    with pytest.raises(TypeError, match="as_scale"):
        type(scale)(np.eye(2), np.eye(5), None, 2, False)
    assert not hasattr(scale, "_replace")


def test_the_condition_number_can_be_limited():
    matrix = [[1e-8, 0.8], [0.8, 1e8]]  # As a correlation matrix: (1 + 0.8) / (1 - 0.8) = 9.
    assert validate_matrix(matrix, max_condition=9.1).ok
    assert not validate_matrix(matrix, max_condition=8.9).ok
    assert not validate_matrix(SINGULAR, allow_singular=True, max_condition=1e300).ok
    with pytest.raises(InputError, match="at least 1"):
        validate_matrix(matrix, max_condition=np.nan)
