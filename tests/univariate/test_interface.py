"""Edges, errors, broadcasting, moments and draws."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from mpmath import mp
from scipy import stats

from variate import InputError, NoSolutionError, ncbeta, ncf, nct, ncx2

INF = math.inf


def test_numbers_give_a_float_without_numpy():
    code = """
import sys
from variate import ncbeta
from variate import ncf
from variate import nct
from variate import ncx2
values = ncbeta.cdf(0.4, 2, 3, 5), nct.isf(0.1, 4, 1), ncx2.ncp(9, 2, 0.3), *ncf.interval(5, 3, 76)
assert all(type(value) is float for value in (*values, *nct.stats(9, 1)))
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_arrays_broadcast_to_the_values_of_single_calls():
    x, ncp = np.linspace(0.1, 0.9, 3, dtype=np.float32), [[0], [4]]
    expected = [[ncbeta.sf(float(value), a=2, b=3, ncp=row[0]) for value in x] for row in ncp]
    assert ncbeta.sf(x, 2, np.int64(3), ncp).tolist() == expected
    assert ncbeta.sf([], 2, 3, 1).shape == (0,)
    assert type(ncbeta.sf(np.array(0.5), 2, 3, 1)) is float
    lower, upper = ncx2.interval([0, 30], 15, level=[[0.9], [0.95]])
    assert (lower[1, 1], upper[1, 1]) == ncx2.interval(30, 15)
    assert lower[0, 0] == upper[0, 0] == 0


def test_threads_change_nothing():
    x = np.random.default_rng(1).random(20_000)
    assert np.array_equal(ncf.cdf(x, 2, 3, 4, threads=1), ncf.cdf(x, 2, 3, 4, threads=3))


def test_ends_of_the_support():
    assert ncbeta.cdf([-INF, -1, 0, 1, 2, INF], 2, 3, 4).tolist() == [0, 0, 0, 1, 1, 1]
    assert nct.sf([-INF, INF], 2, 3, log=True).tolist() == [0, -INF]
    assert nct.ppf([0, 1], 2, 3).tolist() == nct.isf([0, -INF], 2, 3, log=True).tolist()
    assert ncx2.isf([0, 1], 2, 3).tolist() == [INF, 0]
    assert ncf.pdf([-1, INF], 2, 3, 4).tolist() == [0, 0]
    assert ncbeta.pdf(0, [0.5, 1, 2], 3, 4) == pytest.approx([INF, 3 * math.exp(-2), 0])
    assert ncbeta.pdf(1, 3, [0.5, 1, 2], 4).tolist() == [INF, 5, 0]
    assert ncf.pdf(0, 2, 7, 4000, log=True) == -2000
    assert ncx2.pdf(0, 2, 0) == 0.5


def test_quantiles_beyond_the_doubles_round_to_the_ends():
    assert ncx2.ppf(1e-300, 0.5, 1) == 0
    assert nct.isf(1e-300, 0.5, 1) == INF
    assert ncbeta.isf(1e-300, 2, 3, 1) == 1


def test_central_t_keeps_its_digits_next_to_the_median():
    offsets = np.array([0, 2.0**-50, -(2.0**-20), 0.125])
    assert nct.ppf(0.5 + offsets, 1, 0) == pytest.approx(np.tan(np.pi * offsets), rel=1e-14, abs=0)
    assert nct.cdf(0, 3, 0) == 0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ncbeta.cdf(0.5, 0, 3, 1), "a must be positive, not 0"),
        (lambda: ncbeta.cdf(0.5, 2, math.nan, 1), "b must lie between 1e-100 and 1e.15, not nan"),
        (lambda: ncf.pdf(1, INF, 2, 1), "df1 must lie between"),
        (lambda: ncx2.sf(1, 2, -1), "ncp must lie between 0 and 1e.15, not -1"),
        (lambda: nct.cdf(1, 2, -2e12), "ncp must lie between -1e.12 and 1e.12"),
        (lambda: nct.cdf(math.nan, 2, 1), "x must be a number"),
        (lambda: nct.cdf(1, 10**400, 1), "too large"),
        (lambda: nct.ppf(1.5, 2, 1), "p must lie between 0 and 1, not 1.5"),
        (lambda: nct.isf(0.5, 2, 1, log=True), "log p must lie between -inf and 0"),
        (lambda: ncx2.ncp(3, 2, 1), "p must lie strictly between 0 and 1"),
        (lambda: ncx2.interval(3, 2, level=95), "level must lie strictly between 0 and 1, not 95"),
        (lambda: ncf.interval(-3, 2, 9), "x must be finite and at least 0, not -3"),
        (lambda: ncx2.cdf([1, 2], [1, 2, 3], 0), "do not broadcast"),
        (lambda: ncx2.cdf("one", 2, 0), "real numbers"),
        (lambda: ncx2.cdf([1j], 2, 0), "real numbers"),
        (lambda: ncx2.cdf(1, 2, 0, threads=0), "threads must be at least 1"),
        (lambda: ncx2.cdf(None, 3, 2), "x must be a number, not None"),
        (lambda: ncx2.sample(None, 2), "df must be a number, not None"),
        (lambda: ncx2.ppf([0.5, None], 3, 2), "row 2: p must lie between 0 and 1, not nan"),
        (lambda: ncx2(3, [1, -2]), "row 2: ncp must lie between"),
        (lambda: ncf.sample(2, -1, 0, 10), "df2 must be positive"),
        (lambda: nct.sample(1e-3, 0, 100, seed=1), "overflows"),
    ],
)
def test_invalid_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_an_error_in_an_array_names_its_row():
    with pytest.raises(InputError, match="row 4: df must be positive, not -1") as caught:
        nct.cdf([1, 2, 3], [[2], [-1]], 0)
    assert caught.value.index == 3


def test_ncp_without_a_solution_says_why():
    with pytest.raises(NoSolutionError, match=r"row 2: .* is 0\.39346.* when ncp is 0"):
        ncx2.ncp([9, 1], 2, 0.5)
    with pytest.raises(NoSolutionError, match="supported range ends"):
        nct.ncp(-1e30, 2, 0.5)
    with pytest.raises(NoSolutionError, match="largest supported ncp"):
        ncf.interval(1e30, 2, 5)


@pytest.mark.parametrize(
    ("law", "parameters"), [(ncf, (3, 19, 2.5)), (ncx2, (0.7, 40)), (nct, (5.5, -1.5))]
)
def test_stats_agree_with_scipy(law, parameters):
    peer = getattr(stats, law.__name__)(*parameters)
    assert law.stats(*parameters) == pytest.approx((*peer.stats("mvsk"), peer.median()), rel=1e-12)


def standardised(raw):
    mean, second, third, fourth = raw
    variance = second - mean**2
    skewness = (third - 3 * mean * variance - mean**3) / variance**1.5
    central = fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4
    return [float(value) for value in (mean, variance, skewness, central / variance**2 - 3)]


@pytest.mark.parametrize("parameters", [(2, 3, 4), (1e-8, 1e-8, 30), (1e12, 3e12, 7), (1, 2, 900)])
def test_beta_moments_against_the_hypergeometric_form(parameters):
    with mp.workdps(120):
        a, b, ncp = map(mp.mpf, parameters)
        raw = [
            mp.rf(a, k) / mp.rf(a + b, k) * mp.hyper([a + b, a + k], [a, a + b + k], ncp / 2)
            for k in range(1, 5)
        ]
        expected = standardised([moment * mp.exp(-ncp / 2) for moment in raw])
    assert ncbeta.stats(*parameters)[:4] == pytest.approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize("parameters", [(4.001, 2), (201, 1e12), (1e15, 1e12), (1e15, 1e-3)])
def test_t_moments_keep_their_digits(parameters):
    with mp.workdps(200):
        df, ncp = map(mp.mpf, parameters)
        normal = ncp, ncp**2 + 1, ncp**3 + 3 * ncp, ncp**4 + 6 * ncp**2 + 3
        inverse = [(df / 2) ** (k / 2) * mp.rf(df / 2, -k / 2) for k in range(1, 5)]
        expected = standardised([top * bottom for top, bottom in zip(normal, inverse, strict=True)])
    assert nct.stats(*parameters)[:4] == pytest.approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize("existing", range(5))
def test_moments_that_do_not_exist_are_not_finite(existing):
    for found in (nct.stats(existing + 1, 1), ncf.stats(3, 2 * existing + 2, 1)):
        assert [math.isfinite(moment) for moment in found[:4]] == [k < existing for k in range(4)]


@pytest.mark.parametrize(
    ("law", "parameters"),
    [
        (ncbeta, (2, 3, 4)),
        (ncbeta, (0.05, 0.4, 1)),
        (ncf, (1, 7, 1e9)),
        (ncf, (0.3, 0.2, 2)),
        (ncx2, (1.001, 3)),
        (ncx2, (0.1, 1.5)),
        (nct, (4, -2)),
        (nct, (0.3, 1)),
    ],
)
def test_draws_follow_the_law_and_not_a_neighbour(law, parameters):
    draws = law.sample(*parameters, 40_000, seed=5)
    *shapes, ncp = parameters
    assert stats.kstest(law.cdf(draws, *parameters), "uniform").pvalue > 1e-3
    assert stats.kstest(law.cdf(draws, *shapes, 1.15 * ncp), "uniform").pvalue < 1e-6


def test_a_draw_depends_only_on_the_seed_and_its_place():
    whole = ncf.sample(3, 9, 2, 40_000, seed=7, threads=1)
    assert np.array_equal(ncf.sample(3, 9, 2, 20_000, seed=7, start=15_000), whole[15_000:35_000])
    assert np.array_equal(np.hstack(list(ncf.draws(3, 9, 2, 40_000, seed=7).map(abs, 2))), whole)


def test_scipy_s_call_of_interval_is_an_error():
    with pytest.raises(TypeError, match="positional"):
        nct.interval(0.95, 10, 0.5)
    with pytest.raises(TypeError, match="missing"):
        nct(10, 0.5).interval(0.95)


@pytest.mark.parametrize(("law", "parameters"), [(ncf, (3, 19, 2.5)), (nct, (5.5, [-1.5, 2]))])
def test_a_frozen_law_has_scipy_s_methods(law, parameters):
    frozen, peer = pickle.loads(pickle.dumps(law(*parameters))), getattr(stats, law.__name__)
    for verb in ("cdf", "sf", "pdf", "logcdf", "logsf", "logpdf", "ppf", "isf"):
        expected = getattr(peer, verb)(0.7, *parameters)
        assert getattr(frozen, verb)(0.7) == pytest.approx(expected, rel=1e-10)
        assert getattr(law, verb)(0.7, *parameters) == pytest.approx(expected, rel=1e-10)
    for verb in ("mean", "var", "std", "median", "support"):
        np.testing.assert_allclose(getattr(frozen, verb)(), getattr(peer, verb)(*parameters))


def test_a_frozen_law_keeps_its_own_parameters():
    ncp = np.ones(3)
    law = ncx2(2, np.broadcast_to(ncp, (2, 3)))
    ncp[:] = 5
    assert (law.mean() == 3).all()


def test_each_draw_may_have_its_own_parameters():
    ncp = np.linspace(0, 60, 12_000).reshape(2, -1)
    draws = ncx2.sample([[0.4], [3]], ncp, 3, seed=2)
    assert draws.shape == (3, 2, 6000)
    assert stats.kstest(stats.ncx2.cdf(draws, [[0.4], [3]], ncp).ravel(), "uniform").pvalue > 1e-3
    assert np.array_equal(ncx2.sample([[0.4], [3]], ncp, 1, seed=2, start=2), draws[2:])
    assert ncx2.sample(3, [], 2).shape == (2, 0)


def test_a_generator_is_advanced():
    rng, twin = np.random.default_rng(4), np.random.default_rng(4)
    first, second = nct.sample(3, 1, 2, rng=rng), nct.sample(3, 1, 2, rng=rng)
    assert np.array_equal(first, nct(3, 1).sample(2, rng=twin))
    assert not np.isin(first, second).any()
    with pytest.raises(InputError, match="not both"):
        nct.sample(3, 1, seed=1, rng=rng)


def test_no_degrees_of_freedom_leave_an_atom_at_zero():
    law = ncx2(0, 3)
    assert law.cdf(0) == pytest.approx(math.exp(-1.5), rel=1e-15)
    assert (law.sample(40_000, seed=1) == 0).mean() == pytest.approx(math.exp(-1.5), abs=0.007)
    assert law.stats()[:2] == (3, 12)
    assert ncx2.interval(0, 0) == pytest.approx((0, -2 * math.log(0.025)))
    np.testing.assert_equal(tuple(ncx2.stats(0, 0)), (0, 0, math.nan, math.nan, 0))


@pytest.mark.parametrize(
    ("law", "limit"),
    [(nct(INF, 1.5), stats.norm(1.5)), (ncf(3, INF, 2), stats.ncx2(3, 2, scale=1 / 3))],
)
def test_an_infinite_denominator_gives_the_limit(law, limit):
    assert law.stats() == pytest.approx((*limit.stats("mvsk"), limit.median()), rel=1e-12)
    assert stats.kstest(law.sample(20_000, seed=1), limit.cdf).pvalue > 1e-3


def test_series_in_different_orders_are_matched_by_name():
    x, df = pd.Series({"a": 1.0, "b": 9.0}), pd.Series({"b": 2.0, "a": 5.0})
    expected = stats.chi2.cdf([1, 9], [5, 2])
    assert ncx2.cdf(x, df, 0) == pytest.approx(expected)
    assert ncx2.cdf(pd.DataFrame([x, x]), df, 0)[1] == pytest.approx(expected)
    assert stats.ncx2.cdf(x, [5, 2], ncx2.ncp(x, df, 0.01)) == pytest.approx([0.01, 0.01])
    upper = ncx2.interval(x, 1, level=pd.Series({"b": 0.5, "a": 0.9})).upper
    assert stats.ncx2.cdf(x, 1, upper) == pytest.approx([0.05, 0.25])
    with pytest.raises(InputError, match="do not match"):
        ncx2.cdf(x, df.rename({"a": "c"}), 0)
    assert ncx2.cdf(x, df.reindex(x.index), 0) == pytest.approx(stats.chi2.cdf([1, 9], [5, 2]))
