import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from variate import InputError, diagnostics
from variate.diagnostics._batch import sort_with_order

CHAINS = Path(__file__).parents[1] / "reference" / "chains"
EXPECTED = pd.read_csv(CHAINS / "expected.csv").to_dict("records")


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: f"{case['file']}-{case['variable']}")
def test_diagnostics_match_r_posterior(case):
    draws = pd.read_csv(CHAINS / case["file"])[case["variable"]].to_numpy().reshape(4, -1)
    for name in ("rhat", "ess_bulk", "ess_tail", "mcse_mean", "ess_mean", "rhat_basic"):
        found = getattr(diagnostics, name)(draws)
        assert found == pytest.approx(case[name], rel=1e-7, abs=0, nan_ok=True), name
    (row,) = diagnostics.summarize(draws[:, :, None])
    assert (row.mean, row.sd) == pytest.approx((case["mean"], case["sd"]), rel=1e-10, abs=0)


def plain_rhat(draws):
    half = draws.shape[1] // 2
    halves = np.vstack([draws[:, :half], draws[:, -half:]])
    z = stats.norm.ppf((stats.rankdata(halves) - 3 / 8) / (halves.size + 1 / 4)).reshape(-1, half)
    return math.sqrt(z.mean(axis=1).var(ddof=1) / z.var(axis=1, ddof=1).mean() + 1 - 1 / half)


@given(st.integers(1, 5), st.integers(12, 61), st.sampled_from([1, 12]), st.integers(0, 999))
def test_any_shape_agrees_with_the_definitions(chains, n, decimals, seed):
    draws = np.random.default_rng(seed).normal(size=(chains, n)).round(decimals)
    (row,) = diagnostics.summarize(draws[:, :, None])
    folded = abs(draws - np.median(draws))
    assert row.rhat == pytest.approx(max(plain_rhat(draws), plain_rhat(folded)), rel=1e-12)
    assert row[3:6] == pytest.approx(np.quantile(draws, [0.025, 0.5, 0.975]))


@pytest.mark.parametrize("rho", [0.5, 0.995])
def test_effective_size_of_an_autoregression(rho):
    noise = np.random.default_rng(1).normal(size=(4, 100_000))
    draws = signal.lfilter([1], [1, -rho], noise)
    assert diagnostics.ess_bulk(draws) == pytest.approx(4e5 * (1 - rho) / (1 + rho), rel=0.15)


@pytest.mark.parametrize("unit", [2.0**-1000, 2.0**1021])
def test_units_change_nothing_else(unit):
    draws = np.random.default_rng(2).normal(size=(4, 100, 1))
    (plain,), (scaled,) = diagnostics.summarize(draws), diagnostics.summarize(draws * unit)
    assert [value / unit for value in scaled[1:7]] == pytest.approx(plain[1:7])
    assert scaled[7:10] == pytest.approx(plain[7:10])


@pytest.mark.parametrize("gap", [0, 1e10, 1e14])
def test_sorting_values_that_differ_only_in_their_last_bits(gap):
    values = np.random.default_rng(3).normal(size=3000) + gap * (np.arange(3000) > 5)
    ordered, order = np.empty(3000), np.empty(3000, np.int64)
    sort_with_order(values[None], ordered[None], order[None])
    assert np.array_equal(ordered, np.sort(values))
    assert np.array_equal(values[order], ordered)
    assert len(set(order)) == len(values)


def test_degenerate_draws():
    assert math.isnan(diagnostics.rhat([[1, 2, 3, math.inf]]))
    assert math.isnan(diagnostics.rhat([[1, 2, 3]]))
    assert math.isnan(diagnostics.ess_bulk([[1, 2, 3, 5]]))
    assert diagnostics.rhat([[0] * 10, [1] * 10]) > 1e6


@pytest.mark.parametrize("draws", [[1, 2, 3], [[1, 2], [3]], [[]], [["a"]]])
def test_unusable_draws(draws):
    with pytest.raises(InputError, match="draws must"):
        diagnostics.rhat(draws)


@pytest.mark.parametrize("n", [3, 5, 301])
def test_a_variable_gets_the_same_figures_in_any_company(n):
    noise = np.random.default_rng(4).normal(size=(3, n))
    kinds = [noise, noise.cumsum(axis=1), noise * 0, noise.round(), noise * 1e200, noise + np.inf]
    together = diagnostics.summarize(np.stack(kinds, axis=-1))
    alone = [diagnostics.summarize(draws[:, :, None])[0] for draws in kinds]
    np.testing.assert_allclose([r[1:-1] for r in together], [r[1:-1] for r in alone], rtol=1e-13)


def test_long_runs_and_slow_chains_take_other_routes_to_the_same_figures(monkeypatch):
    draws = signal.lfilter([1], [1, -0.9], np.random.default_rng(5).normal(size=(3, 777)))
    (expected,) = diagnostics.summarize(draws[:, :, None])
    monkeypatch.setattr(diagnostics._batch, "MOST_TABULATED", 100)
    monkeypatch.setattr(diagnostics._batch, "DIRECT_LAGS", 4)
    assert diagnostics.summarize(draws[:, :, None])[0][1:-1] == pytest.approx(expected[1:-1], 1e-11)
