"""Each design against its real test, run here on raw data, and against its own `simulate`."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

from variate import power

RUNS = 20_000
COV = np.array([[4, 3.4, 1, 0.5], [3.4, 4, 2, 1], [1, 2, 5, 4], [0.5, 1, 4, 6]])
SPHERICAL = 2 * np.eye(4) + 2
MEANS = np.array([[0, 0, 0.5, 0], [0, 1.5, 2, 3], [2, 0.5, 2, 1]])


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


def welch(rng):
    groups = rng.normal(3, 3, (5, RUNS)), rng.normal(0, 1, (12, RUNS))
    found = stats.ttest_ind(*groups, equal_var=False)
    return power.ttest("welch", sd=3, sd2=1, n2=12), 5, 3, found.pvalue


def non_inferiority(rng):
    groups = rng.normal(-1, 2, (12, RUNS)) - 0.5, rng.normal(0, 2, (18, RUNS))
    found = stats.ttest_ind(*groups, alternative="less")
    return power.ttest("two", "less", ratio=1.5, sd=2, margin=0.5), 12, -1, found.pvalue


def clusters(rng):
    people = rng.normal(0, 0.2**0.5, (2, 5, 1, RUNS)) + rng.normal(0, 0.8**0.5, (2, 5, 4, RUNS))
    first, second = people.mean(axis=2)
    design = power.ttest("two", cluster_size=4, icc=0.2)
    return design, 5, 1, stats.ttest_ind(first + 1, second).pvalue


def crossover(rng):
    subjects, periods = rng.normal(size=(2, 9, 1, RUNS)), np.array([[0], [0.3]])
    logs = subjects + periods + rng.normal(0, np.log(1 + 0.2**2) ** 0.5, (2, 9, 2, RUNS))
    logs[0, :, 0] += np.log(1.12)
    logs[1, :, 1] += np.log(1.12)
    first, second = (logs[:, :, 0] - logs[:, :, 1]) / 2
    above = stats.ttest_ind(first - np.log(0.8), second, alternative="greater").pvalue
    below = stats.ttest_ind(first - np.log(1.25), second, alternative="less").pvalue
    return power.tost("crossover", cv=0.2), 9, 1.12, np.maximum(above, below)


def correlation(rng):
    x, noise = rng.normal(size=(2, RUNS, 11))
    return power.correlation(), 11, -0.6, stats.pearsonr(x, 0.8 * noise - 0.6 * x, axis=1).pvalue


def random_increment(rng):
    x = np.concatenate([np.ones((RUNS, 14, 1)), rng.normal(size=(RUNS, 14, 3))], axis=2)
    y = x @ [1, 2, 0.6, 0.6] + rng.normal(size=(RUNS, 14))
    parts = np.linalg.qr(np.dstack([x, y]), mode="r")[:, :, -1] ** 2
    p_values = stats.f.sf(parts[:, 2:4].sum(axis=1) / 2 / (parts[:, 4] / 10), 2, 10)
    return power.regression(3, 2, random=True), 14, 0.72 / 1.72, p_values


def contrast(rng):
    y = rng.normal([[3], [1], [0.5]], 2, (RUNS, 3, 6))
    t = y.mean(axis=2) @ [2, -1, -1] / np.sqrt(y.var(axis=2, ddof=1).mean(axis=1))
    return power.contrast([2, -1, -1], sd=2), 6, 4.5, 2 * stats.t.sf(abs(t), 15)


def sums_of_squares(rng, cov, term, n=5):
    """The hypothesis and error matrices of a mixed design, and the hypothesis's df."""
    y = MEANS[:, None] + rng.normal(size=(RUNS, 3, n, 4)) @ np.linalg.cholesky(cov).T
    basis = np.linalg.qr(np.vander(range(4), increasing=True))[0]
    y = y @ {"between": basis[:, :1], "all": basis}.get(term, basis[:, 1:])
    means = y.mean(axis=2)
    grand, residuals = (
        means.mean(axis=1, keepdims=True),
        (y - means[:, :, None]).reshape(RUNS, 3 * n, -1),
    )
    effects = grand * 3**0.5 if term == "within" else means - grand
    return n * effects.mT @ effects, residuals.mT @ residuals, 1 if term == "within" else 2


def univariate_p(rng, cov, term, corrected=False):
    hypothesis, error, df = sums_of_squares(rng, cov, term)
    top, bottom = (matrix.trace(axis1=1, axis2=2) for matrix in (hypothesis, error))
    rank = bottom**2 / (error**2).sum(axis=(1, 2)) if corrected else error.shape[1]
    return stats.f.sf(top / df / (bottom / 12), df * rank, 12 * rank)


def repeated(rng, term):
    effect = power.repeated(term, means=MEANS, cov=SPHERICAL).effect
    return power.repeated(term, 3, 4, rho=0.5), 5, effect, univariate_p(rng, SPHERICAL, term)


def standard_errors(rate, expected):
    return abs(rate - expected) / np.sqrt(rate * (1 - rate) / RUNS)


@pytest.mark.parametrize(
    "simulate",
    [
        *(one_sample, paired, unequal_groups, one_way, ancova_interaction, r2_increment),
        *(goodness_of_fit, hotelling_one, hotelling_two, welch, non_inferiority, clusters),
        *(crossover, correlation, random_increment, contrast),
        *(partial(repeated, term=term) for term in ("within", "between", "interaction")),
    ],
)
def test_power_is_the_rate_at_which_the_test_rejects(simulate):
    design, size, effect, p_values = simulate(np.random.default_rng(1))
    rate, answer = np.mean(p_values < 0.05), power.solve(design, size=size, effect=effect)
    assert standard_errors(rate, answer.power) < 4
    # The margin is narrow enough to reveal an effect that is a tenth too large.
    assert standard_errors(rate, power.solve(design, size=size, effect=1.1 * effect).power) > 4
    if simulate is not ancova_interaction:  # Its covariate is fixed, and `simulate` draws one.
        assert standard_errors(power.simulate(answer, RUNS, seed=1).power, answer.power) < 4


def assert_simulated_like(answer, p_values):
    rate = np.mean(p_values < 0.05)
    assert standard_errors(rate, power.simulate(answer, 5 * RUNS, seed=1).power) < 4
    assert (standard_errors(rate, answer.power) > 2.5) == bool(answer.design.approximation)


@pytest.mark.parametrize(
    ("term", "test"),
    [("within", "wilks"), ("all", "wilks"), ("all", "pillai"), ("all", "hotelling-lawley")],
)
def test_simulated_manova_is_right_where_the_formula_is_not(term, test):
    hypothesis, error, _ = sums_of_squares(np.random.default_rng(1), COV, term, n=4)
    roots = np.linalg.eigvals(np.linalg.solve(error, hypothesis)).real
    trace, pillai = roots.sum(axis=1), (roots / (1 + roots)).sum(axis=1)
    # The F statistics of SAS's manual, for 4 measures, 2 df and 9 error df.
    df1, df2, f = {
        "wilks": (8, 12, (np.sqrt((1 + roots).prod(axis=1)) - 1) * 12 / 8),
        "pillai": (8, 14, pillai / (2 - pillai) * 14 / 8),
        "hotelling-lawley": (8, 4 + 100 / 38, trace * 4 / (2 + 100 / 38) * (4 + 100 / 38) / 8),
    }[test]
    p_values = stats.f.sf(f, df1, df2) if term == "all" else stats.f.sf(trace * 7 / 3, 3, 7)
    assert_simulated_like(power.solve(power.manova(MEANS, COV, term, test), size=4), p_values)


def test_simulated_repeated_measures_run_the_corrected_test():
    p_values = univariate_p(np.random.default_rng(1), COV, "interaction", corrected=True)
    answer = power.solve(power.repeated("interaction", means=MEANS, cov=COV), size=5)
    assert_simulated_like(answer, p_values)


def test_simulated_ancova_draws_its_covariates():
    rng, group = np.random.default_rng(1), np.tile([-1.0, 1.0], (RUNS, 6))
    covariates = rng.normal(size=(RUNS, 12, 3))
    y = 0.5 * group + covariates @ [0.6, 0.4, 0.2] + rng.normal(0, 0.44**0.5, (RUNS, 12))
    parts = (
        np.linalg.qr(np.dstack([np.ones_like(y), covariates, group, y]), mode="r")[:, :, -1] ** 2
    )
    answer = power.solve(power.factorial(1, 2, 3, covariate_r2=0.56), size=12, effect=0.5)
    assert answer.ncp == pytest.approx(12 * 0.25 / 0.44)
    assert_simulated_like(answer, stats.f.sf(parts[:, 4] / (parts[:, 5] / 7), 1, 7))
