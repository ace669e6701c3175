"""The moments of Pearson's r, where doubles are too coarse for r itself."""

import math

import pytest
from scipy import special

from variate import pearson


@pytest.mark.parametrize(("total", "rho"), [(1e8, 0.999999), (1e12, -1 + 1e-15), (1e9, 0.5)])
def test_many_pairs_give_the_leading_terms_of_hotelling(total, rho):
    found = pearson(total, rho).stats()
    narrowing = (1 - rho) * (1 + rho)
    assert found.mean == pytest.approx(rho - rho * narrowing / (2 * total), rel=2e-16)
    assert found.variance == pytest.approx(narrowing**2 / total, rel=1e-6, abs=0)
    assert found.skewness == pytest.approx(-6 * rho / math.sqrt(total), rel=1e-6)
    assert found.kurtosis == pytest.approx(6 * (12 * rho**2 - 1) / total, rel=1e-5, abs=1e-14)


@pytest.mark.parametrize(("total", "rho"), [(3, 0.999), (4, -0.5), (30, 0.9)])
def test_few_pairs_give_the_hypergeometric_forms(total, rho):
    half, narrowing = (total - 1) / 2, 1 - rho**2
    mean = rho * special.poch(half, 0.5) ** 2 / half * special.hyp2f1(0.5, 0.5, half + 1, rho**2)
    square = 1 - (total - 2) / (total - 1) * narrowing * special.hyp2f1(1, 1, half + 1, rho**2)
    assert pearson(total, rho).mean() == pytest.approx(mean, rel=1e-13)
    assert pearson(total, rho).var() == pytest.approx(square - mean**2, rel=1e-10)
