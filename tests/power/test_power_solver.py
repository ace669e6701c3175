"""Properties of the solver, and each design against a simulation of its test."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from variate import NoSolutionError, power

COUNTS = st.integers(1, 40)
KINDS = st.sampled_from(["one", "two"])
DESIGNS = st.one_of(
    st.builds(power.ttest, KINDS, st.sampled_from(["two-sided", "greater", "less"])),
    st.builds(power.ttest, st.just("two"), n2=st.integers(1, 10**7)),
    st.builds(power.anova, st.integers(2, 300)),
    st.builds(lambda df1, more, c: power.factorial(df1, df1 + more, c), COUNTS, COUNTS, COUNTS),
    st.builds(lambda tested, more: power.regression(tested + more - 1, tested), COUNTS, COUNTS),
    st.builds(power.chisq, st.integers(1, 1000)),
    st.builds(power.hotelling, KINDS, COUNTS),
)
ALPHAS = st.floats(np.log(5e-8), np.log(0.3)).map(np.exp)
POWERS = st.floats(0.31, 0.999999)
EFFECTS = st.floats(np.log(1e-3), np.log(20)).map(np.exp)


@settings(max_examples=600)
@given(DESIGNS, EFFECTS, POWERS, ALPHAS)
def test_a_solved_size_reaches_the_power_and_one_less_does_not(design, effect, wanted, alpha):
    question = {"effect": -effect if design.alternative == "less" else effect, "alpha": alpha}
    try:
        size = getattr(power.solve(design, power=wanted, **question), design.size_name)
    except NoSolutionError:
        assert design.allocation.n2
        assert power.solve(design, size=design.largest, **question).power < wanted
        return
    assert power.solve(design, size=size, **question).power >= wanted
    if size > design.smallest:
        assert power.solve(design, size=size - 1, **question).power < wanted


@given(DESIGNS, st.integers(3, 10**6), POWERS, ALPHAS)
def test_solved_effects_and_alphas_lead_back(design, spare, wanted, alpha):
    assume(wanted < 0.999)  # Nearer 1, the power pins alpha down to fewer digits.
    size = design.smallest + spare
    answer = power.solve(design, size=size, power=wanted, alpha=alpha)
    assert answer.power == pytest.approx(wanted, rel=1e-12)
    again = power.solve(design, size=size, effect=answer.effect, power=wanted)
    assert again.alpha == pytest.approx(alpha, rel=1e-10)


RUNS = 20_000


def linear_model(rng, mean, full, reduced):
    """P-values of the F test between two nested design matrices."""
    y = mean[:, None] + rng.normal(size=(len(mean), RUNS))
    small, large = (np.linalg.lstsq(x, y)[1] for x in (reduced, full))
    df1, df2 = full.shape[1] - reduced.shape[1], len(mean) - full.shape[1]
    return stats.f.sf((small - large) / df1 / (large / df2), df1, df2)


def one_sample(rng):
    found = stats.ttest_1samp(rng.normal(-0.6, 1, (12, RUNS)), 0, alternative="less")
    return power.ttest("one", "less"), 12, -0.6, found.pvalue


def paired(rng):
    before = rng.normal(size=(10, RUNS))
    found = stats.ttest_rel(before + rng.normal(1.4, 2, (10, RUNS)), before)
    return power.ttest("paired"), 10, 0.7, found.pvalue


def unequal_groups(rng):
    found = stats.ttest_ind(rng.normal(1, 1, (6, RUNS)), rng.normal(0, 1, (15, RUNS)))
    return power.ttest("two", n2=15), 6, 1.0, found.pvalue


def one_way(rng):
    means = [0, 0.5, 2.5]
    found = stats.f_oneway(*(rng.normal(mean, 2, (8, RUNS)) for mean in means))
    return power.anova(3), 8, power.f_from_means(means, 2), found.pvalue


def ancova_interaction(rng):
    a, b, covariate = np.meshgrid([-1, 1], [-1, 1], [-2, -1, 0, 1, 2])
    full = np.column_stack([np.ones(20), *(x.ravel() for x in (a, b, covariate, a * b))])
    p_values = linear_model(rng, full @ [1, 2, 3, 4, 0.5], full, full[:, :-1])
    return power.factorial(1, 4, covariates=1), 20, 0.5, p_values


def r2_increment(rng):
    full = np.linalg.qr(np.column_stack([np.ones(14), rng.normal(size=(14, 5))]))[0] * 14**0.5
    p_values = linear_model(rng, full @ [1, 1, 0, 0, 0.6, 0.5], full, full[:, :-2])
    variance = 1 + 0.61 + 1
    f2 = power.f2_from_r2(1.61 / variance, 0.61 / variance)
    return power.regression(5, tested=2), 14, f2, p_values


def goodness_of_fit(rng):
    true = np.array([0.26, 0.24, 0.255, 0.245])
    found = stats.chisquare(rng.multinomial(6000, true, RUNS).T)
    return power.chisq(3), 6000, np.sqrt(np.sum((true - 0.25) ** 2 / 0.25)), found.pvalue


def hotelling(rng, kind, n=7, dim=3):
    groups = rng.normal(size=(1 if kind == "one" else 2, RUNS, n, dim))
    groups[0] += [1.2, 0, 0.9]
    means = groups.mean(axis=2, keepdims=True)
    df = len(groups) * (n - 1)
    covariance = np.einsum("grni,grnj->rij", groups - means, groups - means) / df
    gap = means[0] - means[1:].sum(axis=0)
    t2 = n / len(groups) * (gap @ np.linalg.solve(covariance, gap.mT)).ravel()
    p_values = stats.f.sf(t2 * (df - dim + 1) / (df * dim), dim, df - dim + 1)
    return power.hotelling(kind, dim), n, 1.5, p_values


def hotelling_one(rng):
    return hotelling(rng, "one")


def hotelling_two(rng):
    return hotelling(rng, "two")


@pytest.mark.parametrize(
    "simulate",
    [
        *(one_sample, paired, unequal_groups, one_way, ancova_interaction, r2_increment),
        *(goodness_of_fit, hotelling_one, hotelling_two),
    ],
)
def test_power_is_the_rate_at_which_the_test_rejects(simulate):
    design, size, effect, p_values = simulate(np.random.default_rng(1))
    rate = np.mean(p_values < 0.05)
    margin = 4 * np.sqrt(rate * (1 - rate) / RUNS)
    assert abs(power.solve(design, size=size, effect=effect).power - rate) < margin
    # The margin is narrow enough to reveal an effect that is a tenth too large.
    assert abs(power.solve(design, size=size, effect=1.1 * effect).power - rate) > margin
