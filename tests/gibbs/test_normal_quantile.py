import math

import mpmath
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from variate._kernels.special.normal_quantile import normal_quantile, normal_quantile_from_log


def error(x, log_p):
    """The Newton step from x to the true quantile, relative to x once that exceeds 1."""
    with mpmath.workdps(60):
        cdf = mpmath.ncdf(x)
        log_cdf = mpmath.log(cdf) if x < 0 else mpmath.log1p(-mpmath.ncdf(-x))
        return abs((log_cdf - log_p) * cdf / mpmath.npdf(x)) / max(abs(x), 1)


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
@example(0.075)
@example(5e-324)
def test_quantile(p):
    with mpmath.workdps(60):
        assert error(normal_quantile(p), mpmath.log(p)) < 1e-15


@given(st.floats(-12, 12))
@example(math.log10(729.01))
@example(math.log10(2.5901))
@example(math.log10(0.0781))
@example(-300)
def test_quantile_from_a_logarithm(exponent):
    log_p = -(10.0**exponent)
    assert error(normal_quantile_from_log(log_p), log_p) < 1e-15


def test_edges():
    assert (normal_quantile(0), normal_quantile(0.5)) == (-math.inf, 0)
    assert normal_quantile(1) == normal_quantile_from_log(0) == math.inf
    assert normal_quantile_from_log(-math.inf) == -math.inf
    assert normal_quantile_from_log(-1.62e308) == pytest.approx(-1.8e154)
    assert math.isnan(normal_quantile(1.5))
    assert math.isnan(normal_quantile_from_log(0.1))
