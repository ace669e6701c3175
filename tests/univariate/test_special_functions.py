import math
import sys
from importlib import import_module
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp

from variate import NoSolutionError
from variate._kernels.special import gamma, normal
from variate._support.roots import find_root


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(80):
        yield


def powers_of_ten(low, high):
    return st.floats(low, high).map(lambda exponent: 10**exponent)


@given(powers_of_ten(-10, 15) | st.floats(0.5, 12))
def test_stirling_remainder(x):
    truth = mp.loggamma(x) - (mp.mpf(x) - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2
    assert abs(gamma.stirling_remainder(x) / truth - 1) < (1e-15 if x >= 1 else 5e-15)


@given(st.floats(-0.999, 5).filter(lambda x: abs(x) > 1e-20))
def test_x_minus_log1p(x):
    assert abs(gamma.x_minus_log1p(x) / (x - mp.log1p(x)) - 1) < 1e-15


@given(powers_of_ten(-10, 15), powers_of_ten(-20, 0))
def test_log_rising_excess(x, step):
    truth = mp.loggamma(mp.mpf(x) + step) - mp.loggamma(x) - step * mp.log(mp.mpf(x) + step)
    assert abs(gamma.log_rising_excess(x, step) - truth) < 2e-15 * max(step, abs(truth))


@given(st.floats(-37, 37) | powers_of_ten(0, 100).map(lambda z: -z))
def test_normal_cdf_and_its_log(x):
    log_truth = mp.log(mp.ncdf(x)) if x < 0 else mp.log1p(-mp.ncdf(-x))
    assert abs(normal.normal_log_cdf(x) / log_truth - 1) < 2e-15
    assert normal.normal_cdf(x) == pytest.approx(float(mp.ncdf(x)), rel=1e-15, abs=1e-308)


@pytest.fixture(scope="module")
def elementary():
    """The module's source, because compiled it shows Python nothing."""
    with patch.dict(sys.modules):
        for name in ("elementary", "pairs"):
            sys.modules.pop(f"variate._kernels.special.{name}", None)
        return import_module("variate._kernels.special.elementary")


@given(x=st.floats(5e-324, 1.7e308))
def test_precise_log(elementary, x):
    assert abs(mp.fsum(elementary.precise_log(x)) - mp.log(x)) < 1e-19


@given(top=powers_of_ten(-5, 15), change=powers_of_ten(-16, 1), sign=st.sampled_from([-1, 1]))
def test_log_quotient_keeps_its_digits_near_zero(elementary, top, change, sign):
    bottom = top * math.exp(sign * change)
    found = elementary.log_quotient(elementary.Pair(top, 0.0), elementary.Pair(bottom, 0.0))
    truth = mp.log(mp.mpf(top) / bottom)
    assert abs(mp.fsum(found) - truth) <= 1e-21 * abs(truth)


@given(log_value=st.floats(-700, 700), log_factor=st.floats(-600, 600))
def test_times_exp(elementary, log_value, log_factor):
    factor, exponent = math.exp(log_factor), log_value - log_factor
    truth = factor * mp.exp(mp.mpf(exponent) + 1e-14)
    assert abs(elementary.times_exp(factor, exponent, 1e-14) / truth - 1) < 2.5e-16


@pytest.mark.parametrize(
    ("function", "low", "high", "root"),
    [
        (lambda x: x * x - 2, 0, 9, math.sqrt(2)),
        (lambda x: math.log(x) + 1, 1e300, 1e-300, 1 / math.e),
        (lambda x: (x - 3) ** 9, -5, 4.1, 3),
        (lambda x: 1.0 if x > 0.1 else -1.0, 0, 1, 0.1),
        (lambda x: math.inf if x > 2 else x - 1, 0, 50, 1),
        (math.sin, 0, 1, 0),
    ],
)
def test_find_root(function, low, high, root):
    assert find_root(function, low, high) == pytest.approx(root, rel=1e-15, abs=0)


def test_find_root_refuses_what_it_cannot_solve():
    with pytest.raises(NoSolutionError, match="no solution between 1 and 2"):
        find_root(math.exp, 1, 2)
    with pytest.raises(NoSolutionError, match="undefined at 1"):
        find_root(lambda x: math.nan, 1, 2)
