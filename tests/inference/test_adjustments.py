"""The parts of the p-values that allow for unequal covariances and heavy tails, and the traces."""

from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from variate import InputError, inference
from variate.inference import effects
from variate.inference._hypotheses import heavy_tails, resamplers, spikes, unequal
from variate.inference._hypotheses.parallel_analysis import parallel_analysis
from variate.inference._hypotheses.traces.collocation import NODES, _radau_rule
from variate.inference._hypotheses.traces.pillai import pillai_p
from variate.inference._hypotheses.traces.roots import Roots

IRIS = pd.read_csv(Path(__file__).parents[1] / "reference" / "studies" / "iris.csv")


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def spreads_of(groups):
    sizes = [len(group) for group in groups]
    covariances = np.array([np.cov(group, rowvar=False) for group in groups])
    return unequal.Spreads(covariances, np.subtract(sizes, 1.0), sizes)


def test_boxs_approximation_for_the_irises():
    """The package heplots gives a chi-square of 140.94 on 20 df."""
    spreads = spreads_of([rows.select_dtypes("number") for _, rows in IRIS.groupby("Species")])
    assert stats.chi2.isf(unequal._box_p(spreads), 20) == pytest.approx(140.94, abs=0.005)


def test_a_singular_covariance_is_not_inverted(rng):
    groups, weights = rng.standard_normal((2, 30, 3)), unequal.Weights.one_way([30, 30])
    assert unequal.can_invert(spreads_of(groups), weights)
    groups[..., 2] = groups[..., 0]
    assert not unequal.can_invert(spreads_of(groups), weights)


def test_repeated_measures_of_unlike_groups_get_the_test_of_their_traces(rng):
    """For two groups it is that of Brunner, Dette and Munk (1997), with Satterthwaite's df2."""
    groups = 4 * rng.standard_normal((8, 4)) + np.arange(4), rng.standard_normal((25, 4))
    table = pd.DataFrame(np.vstack(groups), columns=[*"abcd"]).assign(arm=[*"x" * 8, *"y" * 25])
    found = inference.repeated_test(table, between="arm")

    centring = np.eye(4) - 1 / 4
    gap = centring @ (groups[0].mean(axis=0) - groups[1].mean(axis=0))
    parts = [centring @ np.cov(group.T) @ centring / len(group) for group in groups]
    total = np.trace(sum(parts))
    df1 = total**2 / np.sum(sum(parts) ** 2)
    df2 = total**2 / (np.sum(parts[0] ** 2) / 7 + np.sum(parts[1] ** 2) / 24)
    assert found["arm:within"].leading == "unequal-cov"
    expected = stats.f.sf(gap @ gap / total, df1, df2)
    assert found["arm:within"].leading_p_value == pytest.approx(expected)
    welch = stats.ttest_ind(*(group.mean(axis=1) for group in groups), equal_var=False)
    assert found["arm"].leading_p_value == pytest.approx(welch.pvalue)


def test_a_manova_of_one_factor_leads_as_the_test_of_means_does(rng):
    table = pd.DataFrame(rng.standard_normal((60, 2)), columns=["u", "v"])
    table["arm"] = np.repeat([*"abc"], [10, 20, 30])
    table.iloc[:10, :2] *= 3
    found, expected = inference.manova(table, "u,v", "arm"), inference.mean_test(table, by="arm")
    assert found["arm"].leading == "unequal-cov"
    assert found["arm"].leading_p_value == pytest.approx(expected.leading_p_value)


def test_the_p_value_of_kurtosis_is_from_its_mean_and_sd_in_normal_samples(rng):
    rows = rng.standard_normal((40_000, 30, 3))
    basis = np.linalg.qr(rows - rows.mean(axis=1, keepdims=True)).Q
    leverages = np.sum(basis**2, axis=2) * 30 / 29  # As shares of their greatest value.
    simulated = 29**2 * np.mean(leverages**2, axis=1)
    found = heavy_tails.mardia_kurtosis([leverages[simulated.argmax()]], 3, [29])
    score = (simulated.max() - simulated.mean()) / simulated.std()
    assert stats.norm.isf(found.p_value / 2) == pytest.approx(score, rel=0.015)


def test_a_resample_that_equals_the_data_counts_as_beyond_them():
    def p_value(statistic):
        resampling = heavy_tails.Resampling(99, 1, 1)
        return heavy_tails.resampled_p_value(5.0, lambda _, n: np.full(n, statistic), 9, resampling)

    assert p_value(5 - 1e-12)[0] == 1 and p_value(4.999)[0] == 0.01


def test_one_mean_is_tested_in_any_units(rng):
    rows, centre = 300 + 40 * rng.standard_normal((20, 2)), np.array([310, 280])
    gap = rows.mean(axis=0) - centre
    t_squared = 20 * gap @ np.linalg.solve(np.cov(rows.T), gap)
    expected = stats.f.sf(t_squared * 18 / 38, 2, 18)
    assert inference.mean_test(rows, centre).p_value == pytest.approx(expected)


@pytest.mark.parametrize("from_matrix", [False, True])
def test_skipping_the_obvious_components_gives_the_same_count(from_matrix, rng, monkeypatch):
    loadings = rng.standard_normal((12, 40)) * np.geomspace(3, 0.15, 12)[:, None]
    table = rng.standard_normal((300, 12)) @ loadings + rng.standard_normal((300, 40))
    data, options = (np.cov(table.T), {"total": 300}) if from_matrix else (table, {})
    monkeypatch.setattr(spikes, "LARGE", 10**9)
    careful = inference.spikes_test(data, **options)
    monkeypatch.setattr(spikes, "LARGE", 1)
    quick = inference.spikes_test(data, **options)
    assert len(quick.steps) == len(careful.steps) > 8
    assert quick.steps[1].statistic < careful.steps[1].statistic


@pytest.mark.parametrize("rest", [2e-5, 1e-3])
def test_pillais_tail_next_to_its_end_is_the_integral_of_two_roots(rest):
    """With dim 2, df1 7 and df2 6 the density has x² (1 - x)^1.5 for each root x."""

    def mass(end):
        def density(total, share):  # Of the sum of the 1 - x, and the smaller one's share of it.
            small, large = total * share, total * (1 - share)
            weights = ((1 - small) * (1 - large)) ** 2 * (small * large) ** 1.5
            return total * (large - small) * weights

        return mpmath.quad(
            lambda u, share: end * density(end * u, share) / end**5, [0, 1], [0, 0.5]
        )

    def weight(x):
        return x**2 * (1 - x) ** 1.5

    whole = mpmath.quad(lambda x, u: x * (x - x * u) * weight(x) * weight(x * u), [0, 1], [0, 1])
    found = pillai_p(np.full(2, 2 / rest - 1), Roots(2, 7, 6))
    assert found == pytest.approx(float(mass(rest) * rest**5 / whole), rel=2e-6, abs=0)


def test_the_rule_of_the_traces_integrates_and_differentiates_polynomials():
    rule, degree = _radau_rule(), 2 * NODES - 2
    assert rule.weights @ rule.nodes**degree == pytest.approx(1 / (degree + 1), rel=1e-12)
    np.testing.assert_allclose(rule.derivative @ rule.nodes**5, 5 * rule.nodes**4, atol=1e-10)


def test_constant_columns_with_gaps_have_no_covariance_to_shrink():
    found = inference.covariance([[1, 2], [1, np.nan], [1, 2], [np.nan, 2]])
    assert not np.any(found.matrix) and found.shrinkage == 0


def test_an_exact_interval_says_so_and_a_negative_chi_square_is_refused():
    assert not effects.eta2(F=3, df1=4, df2=59).approximate
    with pytest.raises(InputError, match="`chisq`"):
        effects.rmsea(chisq=-0.5, df=4, total=100)


def test_rescaling_by_kurtosis_curbs_the_bootstrap_of_a_variance(rng):
    """On its hardest case, 30 rows of one t variable, it rejects 13% without the rescaling."""
    rejected = []
    for rows in rng.standard_t(6, (2000, 30, 1)) * np.sqrt(4 / 6):
        variance = rows.var(ddof=1)
        resampled = resamplers.turning_and_drawing(rows - rows.mean())(rng, 199)
        rejected.append(np.sum(resampled >= 29 * (variance - 1 - np.log(variance))) < 10)
    assert 0.03 < np.mean(rejected) < 0.11


def test_a_statistic_that_overflows_keeps_its_log_p_value(rng):
    """The tail of T² is a power, so a mean ten times as far lowers it by 10^(n - p)."""
    rows = 1e-100 * rng.standard_normal((20, 2))
    near, far = (inference.mean_test(rows, [size, size]).log_p_value for size in (1e10, 1e110))
    assert near - far == pytest.approx(18 * 100 * np.log(10))


def test_a_covariate_and_a_factor_with_large_groups_need_no_caveat(rng):
    table = pd.DataFrame(rng.standard_normal((30, 3)), columns=[*"uvx"])
    table["arm"] = [*"a" * 15, *"b" * 15]
    assert not any(test.caveats for test in inference.manova(table, "u,v", "x,arm").values())


def test_a_column_may_be_counted_from_the_end(rng):
    rows = rng.standard_normal((30, 3))
    by_end = inference.manova(rows, [-3, -2], [-1])
    assert [*by_end.values()] == [*inference.manova(rows, [0, 1], [2]).values()]


def test_parallel_analysis_settles_a_close_call_with_all_its_tables(rng):
    noise = np.linalg.eigvalsh([np.corrcoef(rng.standard_normal((60, 201))) for _ in range(600)])
    threshold = noise[:, -1].mean() + stats.norm.isf(0.05) * noise[:, -1].std()
    for factor, expected in ((1.02, 1), (0.99, 0)):
        eigenvalues = np.append(factor * threshold, np.full(59, 0.5))
        count, thresholds = parallel_analysis(eigenvalues, 200, 0.05)
        assert count == expected
    assert thresholds[0] == pytest.approx(threshold, rel=0.007)


def test_components_from_a_matrix_assume_normal_rows(rng):
    rows = rng.standard_normal((50, 4))
    assert "normal" in inference.spikes_test(np.cov(rows.T), total=50).assumes
    assert "normal" not in inference.spikes_test(rows).assumes


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"a": [1.5, 2.5, np.nan], "b": [0.5, np.nan, 4.5]}, "1 has a value in every condition"),
        ({"a": [1.5, 2.5, 7.5], "b": [2.5, 3.5, 8.5]}, "the effect of within is exactly the same"),
    ],
)
def test_repeated_measures_that_leave_no_error(table, message):
    with pytest.raises(InputError, match=message):
        inference.repeated_test(table)


def test_two_columns_that_never_meet_are_named(rng):
    rows = rng.standard_normal((40, 3))
    rows[:20, 0] = rows[20:, 2] = np.nan
    with pytest.raises(InputError, match=r"no row has both (1 and 3|3 and 1)"):
        inference.covariance(rows, method="ml")
