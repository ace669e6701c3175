import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from variate import NoSolutionError
from variate.validate.matrix import validate_matrix
from variate.validate.repair import nearest_valid


def test_the_published_example():
    """The 3 x 3 example of Higham (2002)."""
    repair = nearest_valid([[1, 1, 0], [1, 1, 1], [0, 1, 1]])
    np.testing.assert_allclose(repair.matrix[0], [1, 0.7607, 0.1573], atol=5e-5)
    assert repair.distance == pytest.approx(0.5278, abs=5e-5)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(2, 15), st.sampled_from([1.1, 90]))
def test_a_repair_is_valid_and_optimal_in_any_units(seed, dim, mistake):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.uniform(-1, 1, (dim, dim)), 1)
    upper[0, 1] = mistake
    correlation = upper + upper.T + np.eye(dim)
    units = np.outer(*[10 ** rng.uniform(-100, 100, dim)] * 2)
    repaired = nearest_valid(correlation * units).matrix
    assert validate_matrix(repaired).ok
    assert np.array_equal(repaired.diagonal(), units.diagonal())
    # At the optimum, the change plus some diagonal is a semidefinite Z with Z X = 0.
    nearest = repaired / units
    change = nearest - correlation
    multiplier = change - np.diag((change @ nearest).diagonal())
    assert np.abs(multiplier @ nearest).max() < 1e-6 * mistake
    assert np.linalg.eigvalsh(multiplier)[0] > -1e-6 * mistake


def test_a_valid_matrix_is_kept():
    repair = nearest_valid([[2, 0.3], [0.3, 1]])
    assert (repair.matrix.tolist(), repair.distance) == ([[2, 0.3], [0.3, 1]], 0)


def test_a_negative_variance_has_no_repair():
    with pytest.raises(NoSolutionError, match="variance of b is -1"):
        nearest_valid([[1, 0], [0, -1]], labels=["a", "b"])
