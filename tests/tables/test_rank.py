"""Columns that cannot be fitted: constant, collinear, or in impossible units."""

import numpy as np
import pytest

from variate import InputError
from variate.tables import check_rank, check_sizes, upper_factor

X, Y, Z, E = np.random.default_rng(5).normal(size=(4, 5000))
ONES = np.ones_like(X)


def finding(columns, offsets=0.0, **model):
    try:
        factor = upper_factor(np.transpose(columns))
        check_rank(factor, "abcd"[: len(columns)], np.full(len(columns), offsets), **model)
    except InputError as stop:
        return str(stop)
    return ""


def test_the_factor_is_cholesky_s():
    rows = np.transpose([X, Y - X, -Z])
    np.testing.assert_allclose(upper_factor(rows), np.linalg.cholesky(rows.T @ rows).T, atol=1e-10)


@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
@pytest.mark.parametrize(
    ("predictors", "error", "is_collinear"),
    [(0, 1e-7, True), (0, 1e-6, False), (4, 1e-11, True), (4, 1e-10, False)],
)
def test_a_response_needs_a_wider_margin_than_a_predictor(unit, predictors, error, is_collinear):
    columns = unit * np.array([X, Y, Z, X - 0.01 * Z + error * E])
    found = finding(columns, predictors=predictors)
    assert ("d is a linear function of a and c;" in found) == bool(found) == is_collinear
    assert ('`exclude="d"`' in found) == (is_collinear and not predictors)


def test_constants():
    assert finding([X, 0 * Y], where=" here").startswith("b is constant here; leave it out")
    assert finding([ONES, 3 * ONES, X, 0 * X], intercept=True, predictors=4) == (
        "b and d are constant; leave them out"
    )
    assert not finding([ONES, X], intercept=True, predictors=2)
    # A spread that is no more than the rounding of a mean which was taken away.
    assert "constant" in finding([X], offsets=1e18) and not finding([X], offsets=1e17)


@pytest.mark.parametrize(
    ("size", "fits"), [(1e-61, False), (1e-60, True), (0, True), (1e60, True), (1e61, False)]
)
def test_units(size, fits):
    tables = np.array([[1, np.nan]]), np.array([[2, -size], [3, size / 1e9]])
    if fits:
        check_sizes("ab", *tables)
    else:
        with pytest.raises(InputError, match=r"column b reaches 1e[-+]61"):
            check_sizes("ab", *tables)
