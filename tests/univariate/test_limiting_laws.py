"""ncx2 with no degrees of freedom, and nct and ncf with infinitely many, against mpmath."""

import math

import numpy as np
import pytest
from mpmath import mp

from variate import ncf, nct, ncx2

inf = math.inf


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(50):
        yield


def close(truth):
    return pytest.approx(float(truth), rel=5e-15, abs=0)


def mixture_sf(x, df, ncp):
    a, half, mu = mp.mpf(df) / 2, mp.mpf(x) / 2, mp.mpf(ncp) / 2
    total, tail = 0, mp.gammainc(a, half, regularized=True) if df else 0
    for j in range(120):
        total += mu**j / mp.factorial(j) * tail
        tail += half ** (a + j) * mp.exp(-half) / mp.gamma(a + j + 1)
    return total * mp.exp(-mu)


def quantile_of(law, sf, *parameters):
    return law.isf(float(sf), *parameters) if sf < 0.5 else law.ppf(float(1 - sf), *parameters)


@pytest.mark.parametrize("ncp", [1e-200, 0.3, 2, 40])
@pytest.mark.parametrize("x", [1e-250, 1e-5, 0.7, 3, 90])
def test_chi_square_with_no_degrees_of_freedom(x, ncp):
    x, ncp = mp.mpf(x), mp.mpf(ncp)
    sf = mixture_sf(x, 0, ncp)
    log_pdf = mp.log(mp.sqrt(ncp / x) * mp.besseli(1, mp.sqrt(ncp * x)) / 2) - (x + ncp) / 2
    row = float(x), 0, float(ncp)
    assert (ncx2.sf(*row), ncx2.cdf(*row)) == (close(sf), close(1 - sf))
    assert ncx2.pdf(*row) == close(mp.exp(log_pdf))
    if x > 0.1:
        assert quantile_of(ncx2, sf, 0, float(ncp)) == pytest.approx(float(x), rel=1e-13)


def test_the_mass_at_zero():
    mass = math.exp(-1.5)
    assert (ncx2.cdf(0, 0, 3), ncx2.cdf(-1e-300, 0, 3), ncx2.pdf(0, 0, 3)) == (mass, 0, inf)
    assert ncx2.sf(0, 0, 1e-30) == 5e-31
    assert ncx2.ppf([0, mass / 2, mass, 1], 0, 3).tolist() == [0, 0, 0, inf]
    assert ncx2.isf([0, 1 - mass / 2, 1], 0, 3).tolist() == [inf, 0, 0]
    assert ncx2.ppf(mass + 1e-9, 0, 3) == pytest.approx(1e-9 / (0.75 * mass), rel=1e-6)
    assert ncx2.ncp(0, 0, mass) == close(3)
    assert ncx2.ncp(2, 0, float(1 - mixture_sf(mp.mpf(2), 0, 3))) == pytest.approx(3, rel=1e-13)


def test_no_degrees_of_freedom_and_no_noncentrality_is_all_at_zero():
    assert ncx2.cdf([0, 1e-300, 2, 1e300], 0, 0).tolist() == [1, 1, 1, 1]
    assert ncx2.pdf([1e-300, 2, 1e300], 0, 0).tolist() == [0, 0, 0]
    assert ncx2.sf([1e-300, 2, 1e300], 0, 0, log=True).tolist() == [-inf] * 3
    assert ncx2.ppf([0, 0.5, 1], 0, 0).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("x", "df1", "ncp"), [(0.1, 3, 0), (2.5, 3, 8), (40, 7.5, 1), (1, 0.1, 30)]
)
def test_f_with_an_infinite_denominator(x, df1, ncp):
    sf = mixture_sf(mp.mpf(x) * df1, mp.mpf(df1), ncp)
    assert (ncf.sf(x, df1, inf, ncp), ncf.cdf(x, df1, inf, ncp)) == (close(sf), close(1 - sf))
    assert quantile_of(ncf, sf, df1, inf, ncp) == pytest.approx(x, rel=1e-13)


def test_f_with_an_infinite_denominator_is_a_scaled_chi_square_everywhere():
    x = 10.0 ** np.arange(-300, 301, 10)
    for verb, shift in (("cdf", 0), ("sf", 0), ("pdf", math.log(4))):
        expected = getattr(ncx2, verb)(4 * x, 4, 9, log=True) + shift
        np.testing.assert_allclose(getattr(ncf, verb)(x, 4, inf, 9, log=True), expected, rtol=2e-15)


@pytest.mark.parametrize(("t", "ncp"), [(0, 0), (0.1, 30.7), (-3, -1), (2, -2), (1e12 + 3, 1e12)])
def test_t_with_infinite_degrees_of_freedom_is_normal(t, ncp):
    z = mp.mpf(t) - ncp
    assert (nct.cdf(t, inf, ncp), nct.sf(t, inf, ncp)) == (close(mp.ncdf(z)), close(mp.ncdf(-z)))
    assert nct.pdf(t, inf, ncp) == close(mp.npdf(z))
    assert nct.ppf(float(mp.ncdf(z)), inf, ncp) == pytest.approx(t, rel=1e-12, abs=0)


def test_t_with_infinite_degrees_of_freedom_far_out():
    for verb in (nct.sf, nct.pdf):
        logs = verb([1e90, 1e120, 1e200], inf, 1, log=True)
        assert logs.tolist() == [close(-5e179), close(-5e239), -inf]
    assert nct.isf(-5e239, inf, 1, log=True) == close(1e120)
