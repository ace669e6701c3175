"""The limits of each design, and what its answers and simulations do next to them."""

import math

import numpy as np
import pytest
from scipy import stats

from variate import InputError, NoSolutionError, power
from variate.inference import effects

IDENTITY = np.eye(3).tolist()
THREE_GROUPS = [[0, 0, 1], [1, 0, 0], [0, 2, 0]]
RUNS = 40_000


@pytest.mark.parametrize(
    ("make", "allowed", "refused"),
    [
        (lambda x: power.anova(x), [2], [1, 2.5]),
        (lambda x: power.anova(x, ratio=[1, 2]), [2], [3]),
        (lambda x: power.anova(means=[0, 1], sd=1, sizes=[1, x]), [2], [1, 0]),
        (lambda x: power.anova(means=[0] * x, sd=1), [2], [1]),
        (lambda x: power.chisq(x), [1, 10**12], [0, 10**12 + 1]),
        (lambda x: power.contrast([x, 0], sd=1), [1], [0, math.inf]),
        (lambda x: power.correlation(x), [-0.99, 0.99], [-1, 1]),
        (lambda x: power.factorial(x, 3), [1, 2], [0, 3]),
        (lambda x: power.factorial(1, x), [2], [1]),
        (lambda x: power.factorial(1, 2, x, covariate_r2=0.5), [1], [0, -1]),
        (lambda x: power.factorial(1, 2, 1, covariate_r2=x), [0, 0.99], [-0.1, 1]),
        (lambda x: power.hotelling("two", x), [1], [0]),
        (lambda x: power.regression(x), [1], [0]),
        (lambda x: power.regression(3, x), [1, 3], [0, 4]),
        (lambda x: power.regression(3, 1, r2=0.5, r2_change=x), [0, 0.5], [-0.1, 0.6, None]),
        (lambda x: power.regression(3, x, r2=0.5, r2_change=0.1), [1], [None]),
        (lambda x: power.repeated("within", x, 2, rho=0), [1, None], [0]),
        (lambda x: power.repeated("between", x, 2, rho=0), [2], [1, None]),
        (lambda x: power.repeated("within", 1, x, rho=0), [2], [1, None]),
        (lambda x: power.repeated("within", 1, 3, rho=x), [-0.49, 0.99], [-0.5, 1, None]),
        (lambda x: power.repeated("within", 1, 3, rho=0, epsilon=x), [0.5, 1], [0.49, 1.01]),
        (lambda x: power.repeated("within", measures=x, cov=IDENTITY), [3, None], [2]),
        (lambda x: power.manova([[0], [1]], [[1]], x), ["all", "between"], ["within"]),
        (lambda x: power.manova([[0, 1]], np.eye(2), x), ["within"], ["all", "interaction"]),
        (lambda x: power.manova([[0]] * x, [[1]], "all"), [2, 100], [1, 101]),
        (lambda x: power.manova([[0, 1], x], np.eye(2), "all"), [[1, 0]], [1, [1], [1, math.nan]]),
        (lambda x: power.manova([[0, 1], [1, 0]], [[1, x], [x, 1]], "all"), [0.9999999], [1, 2]),
        (lambda x: power.manova([[0, 1], [1, 0]], [[1, x], [0, 1]], "all"), [0], [0.5]),
        (lambda x: power.tost("two", cv=x), [4.9], [0, 5]),
        (lambda x: power.tost("two", cv=1, bounds=x), [(0.1, 9)], [(0, 2), (5, 9), (1, 1), 1, [1]]),
        (lambda x: power.tost("two", sd=1, bounds=x), [(0, 1)], [(1, 0), [1], None]),
        # The weights' rounding changes the contrast by 0.01 times the means' level, 0.25 + x.
        (
            lambda x: power.contrast([1, -0.33, -0.33, -0.33], means=[1 + x, x, x, x], sd=1),
            [-0.16],
            [-0.14],
        ),
        (lambda x: power.grid(power.anova(2), size=range(x), effect=range(9901)), [0], [101]),
        (lambda x: power.ttest("two", n2=x), [1], [0]),
        (lambda x: power.ttest("two", ratio=x), [1e-5, 1e6], [0, 1e-7, 1e6 + 1]),
        (lambda x: power.ttest("two", ratio=x, n2=9), [None], [2]),
        (lambda x: power.ttest("two", cluster_size=x, icc=0.1), [1], [0.9, None]),
        (lambda x: power.ttest("two", cluster_size=9, icc=x), [0, 1], [-0.1, 1.1, None]),
        (lambda x: power.ttest("welch", sd=1, sd2=1, n2=x), [2], [1]),
        (lambda x: power.ttest("welch", sd=1, sd2=x), [1e-49, 1e49], [1e-51, 1e51, None]),
        (lambda x: power.solve(power.tost("two", cv=1), size=9, effect=1, alpha=x), [0.49], [0.5]),
        (lambda x: power.solve(power.tost("two", cv=1), size=9, effect=x), [0.1], [0]),
        (lambda x: power.solve(power.correlation(), size=9, effect=x), [-0.99, 0.99], [-1, 1]),
        (lambda x: power.solve(power.anova(2, effect_name="eta2"), size=9, effect=x), [0], [1]),
        (lambda x: power.solve(power.anova(2), size=9, effect=x), [0], [-0.1]),
        (lambda x: power.solve(power.anova(means=[0, 1], sd=1), size=9, effect=x), [None], [1]),
        (lambda x: power.f_from_means([0, 1], 1, [x, 1]), [1], [0]),
        (lambda x: effects.d(t=1, n=x), [2, 1e10], [1, 2.5, 1e10 + 1, None]),
        (lambda x: effects.d(t=1, n=x, n2=1), [2], [1]),
        (lambda x: effects.d(t=1, n=x, n2=3), [1], [0]),
        (lambda x: effects.eta2(F=x, df1=1, df2=1), [0], [-0.1]),
        (lambda x: effects.r(r=x, total=9), [-0.99, 0.99], [-1, 1]),
        (lambda x: effects.r(r=0, total=x), [3], [2]),
        (lambda x: effects.r2(r2=x, predictors=1, total=3), [0, 0.99], [-0.1, 1]),
        (lambda x: effects.r2(r2=0.5, predictors=x, total=5), [1, 3], [0, 4]),
        (lambda x: effects.rmsea(chisq=x, df=1, total=9), [0], [-0.1]),
        (lambda x: effects.rmsea(chisq=1, df=1, total=x), [2], [1]),
    ],
)
def test_each_argument_is_allowed_up_to_its_limits_and_no_further(make, allowed, refused):
    for value in allowed:
        make(value)
    for value in refused:
        with pytest.raises(InputError):
            make(value)


@pytest.mark.parametrize(
    ("design", "smallest", "df2"),
    [
        (power.ttest("one"), 2, 1),
        (power.ttest("two", n2=2), 1, 1),
        (power.ttest("two", ratio=0.1), 2, 1),
        (power.anova(ratio=[1, 1, 2]), 1, 1),
        (power.factorial(1, 4, 2), 7, 1),
        (power.regression(3, random=True), 5, 1),
        (power.hotelling("two", 4), 3, 1),
        (power.correlation(), 3, 1),
        (power.ttest("welch", sd=1, sd2=1, ratio=0.1), 11, None),
        (power.manova([[0, 0, 1], [1, 0, 0]], IDENTITY, "all"), 3, 2),
        (power.manova([[0, 1], [1, 0]], np.eye(2), "all"), 2, 1),
        # With 3 error df for 3 measures, Pillai and Samson's df2 is s (3 - 3 - 1) + 2 = 0.
        (power.manova(THREE_GROUPS, IDENTITY, "all", "hotelling-lawley"), 3, 4),
        (power.manova([[0, 0], [1, 0], [0, 2]], np.eye(2), "all", "hotelling-lawley"), 2, 2),
        (power.manova([*THREE_GROUPS, [3, 1, 1]], IDENTITY, "all", "hotelling-lawley"), 2, 2),
    ],
    ids=repr,
)
def test_the_smallest_size_is_the_first_at_which_the_test_can_be_run(design, smallest, df2):
    effect = {} if design.effect else {"effect": 0.5}
    assert power.solve(design, size=smallest, **effect).df2 == df2
    with pytest.raises(InputError):
        power.solve(design, size=smallest - 1, **effect)


@pytest.mark.parametrize(
    ("design", "question", "reason"),
    [
        (power.ttest("two"), {"effect": 0, "power": 0.01}, "is no effect"),
        (power.ttest("two"), {"effect": 0.5, "power": 0.01}, "below alpha"),
        (power.ttest("two"), {"size": 9, "power": 0.01}, "below alpha"),
        (power.ttest("two", "less"), {"effect": 0.5, "power": 0.8}, "wrong tail"),
        (power.ttest("two"), {"effect": 1e-7, "power": 0.8}, "too small for any n up to 1e.12"),
        (power.ttest("two"), {"effect": 9, "size": 999, "power": 0.5}, "even 1e-300"),
        (power.ttest("two"), {"effect": 0.1, "size": 9, "power": 0.9}, "0.5 or more"),
        (power.tost("two", cv=0.2), {"effect": 1.25, "power": 0.8}, "inside the bounds"),
        (power.tost("two", cv=0.2), {"effect": 1.25 - 1e-9, "power": 0.8}, "too near a bound"),
        (power.tost("two", cv=0.5), {"size": 9, "power": 0.8}, "even midway"),
        (power.ttest("welch", sd=1, sd2=3, n2=2), {"size": 30, "power": 0.051}, "true level"),
    ],
)
def test_a_question_without_a_solution_gives_its_own_reason(design, question, reason):
    with pytest.raises(NoSolutionError, match=reason):
        power.solve(design, **question)


def test_a_power_of_alpha_needs_no_effect_and_the_smallest_size():
    assert power.solve(power.anova(3), size=9, power=0.05).effect == 0
    assert power.solve(power.anova(3), effect=0.1, power=0.05).n == 2


def test_a_critical_r2_that_rounds_to_one_costs_no_digits():
    # With one predictor, the test of R² is the two-sided test of r.
    question = {"size": 3, "alpha": 1e-9}
    expected = power.solve(power.correlation(), effect=0.6, **question).power
    found = power.solve(power.regression(1, random=True), effect=0.36, **question).power
    assert found == pytest.approx(expected, rel=1e-9, abs=0)


def test_an_ncp_beyond_the_range_of_the_laws_still_has_a_power():
    found = power.solve(power.ttest("one", "greater"), size=10**12, effect=[-1e9, 1e9, 0])
    assert found.power == pytest.approx([0, 1, 0.05])


@pytest.mark.parametrize(
    ("design", "effects", "most"),
    [
        (power.ttest("two"), (0.1, 1), 2.3),
        (power.ttest("one", "less"), (-0.1, -1), 2.3),
        (power.ttest("two", n2=900), (0.2, 1), 4.5),
        (power.anova(5), (0.05, 0.5), 2.3),
        (power.chisq(4), (0.05, 0.5), 2.3),
        (power.tost("crossover", cv=0.3), (0.9, 1.1), 2.5),
    ],
    ids=repr,
)
def test_the_search_for_a_size_takes_few_trials(monkeypatch, design, effects, most):
    trials, outcome = [], design.outcome
    monkeypatch.setattr(design, "outcome", lambda *study: trials.append(1) or outcome(*study))
    for effect in np.linspace(*effects, 20).tolist():
        power.solve(design, effect=effect, power=0.8)
    assert len(trials) / 20 <= most


def assert_rejects_like(answer, rejected):
    """Within four standard errors of the difference."""
    rate = np.mean(rejected)
    simulated = power.simulate(answer, RUNS, seed=1)
    assert abs(simulated.power - rate) < 4 * math.sqrt(2 * rate * (1 - rate) / RUNS)
    assert simulated.standard_error == pytest.approx(math.sqrt(rate * (1 - rate) / RUNS), rel=0.05)


@pytest.mark.parametrize(
    ("sizes", "sd2", "alternative", "delta"),
    [((9, 3), 3, "two-sided", 6), ((3, 3), 1, "less", -1.5), ((2, 9), 1, "greater", 2)],
)
def test_welchs_simulation_in_tiny_groups(sizes, sd2, alternative, delta):
    rng = np.random.default_rng(2)
    groups = rng.normal(delta, 1, (sizes[0], RUNS)), rng.normal(0, sd2, (sizes[1], RUNS))
    p_values = stats.ttest_ind(*groups, equal_var=False, alternative=alternative).pvalue
    design = power.ttest("welch", alternative, sizes[1], sd=1, sd2=sd2)
    assert_rejects_like(power.solve(design, size=sizes[0], effect=delta), p_values < 0.05)


@pytest.mark.parametrize(
    ("chances", "total"), [([0.4, 0.4, 0.1, 0.1], 20), ([0.8, *[0.2 / 3] * 3], 5)]
)
def test_fewer_cells_gain_in_a_simulated_table_if_the_effect_is_large(chances, total):
    counts = np.random.default_rng(2).multinomial(total, chances, RUNS)
    w = math.sqrt(sum((chance - 0.25) ** 2 / 0.25 for chance in chances))
    answer = power.solve(power.chisq(3), size=total, effect=w)
    assert_rejects_like(answer, stats.chisquare(counts.T).pvalue < 0.05)
    with pytest.raises(InputError, match="cannot be simulated"):
        power.simulate(power.solve(power.chisq(3), size=total, effect=1.8), 9)


def test_unequal_groups_are_simulated_from_their_own_means():
    rng, means, sizes = np.random.default_rng(2), [0, 1, 3], [9, 2, 3]
    groups = (rng.normal(mean, 2, (size, RUNS)) for mean, size in zip(means, sizes, strict=True))
    answer = power.solve(power.anova(means=means, sd=2, sizes=sizes))
    assert_rejects_like(answer, stats.f_oneway(*groups).pvalue < 0.05)
    assert answer.effect == pytest.approx(power.f_from_means(means, 2, sizes))
    assert answer.effect == pytest.approx(np.repeat(means, sizes).std() / 2)


def test_the_hotelling_lawley_trace_is_simulated_where_it_has_no_mean():
    means = np.array([[0, 0], [6, 0], [0, 9]])
    y = means[:, None] + np.random.default_rng(2).normal(size=(RUNS, 3, 2, 2))
    between = y.mean(axis=2) - y.mean(axis=(1, 2))[:, None]
    within = (y - y.mean(axis=2, keepdims=True)).reshape(RUNS, 6, 2)
    trace = np.linalg.solve(within.mT @ within, 2 * between.mT @ between).trace(axis1=1, axis2=2)
    answer = power.solve(power.manova(means, np.eye(2), "all", "hotelling-lawley"), size=2)
    # SAS's manual: F = 2 (s n + 1) U / (s² (2 m + s + 1)), with s = 2, m = -1/2 and n = 0.
    assert_rejects_like(answer, stats.f.sf(trace / 4, 4, 2) < 0.05)


@pytest.mark.parametrize(
    ("design", "question", "words"),
    [
        (power.ttest("paired", "less"), {"size": 9, "effect": -9}, "9 pairs, a lower one-sided"),
        (power.ttest("one"), {"size": 9, "effect": 9}, "has over 99.9% power"),
        (power.ttest("one", "greater"), {"size": 9, "effect": -1}, "has under 0.1% power"),
        (power.ttest("one"), {"size": 9, "effect": 0}, "has 5% power"),
        (power.ttest("one"), {"size": 9, "power": 0.8}, "The effect was chosen"),
        (power.ttest("one"), {"effect": 1, "power": 0.8}, "smallest size that reaches 80% power"),
        (power.ttest("two", n2=4), {"size": 9, "effect": 1}, "groups of 9 and 4 subjects (13 in"),
        (power.factorial(1, 2), {"size": 9, "effect": 1}, "9 subjects in 2 cells,"),
        (power.regression(1), {"size": 9, "effect": 1}, "With 9 subjects, the F test"),
        (power.tost("paired", cv=0.1), {"size": 9, "effect": 1}, "of 0.1 within subjects"),
        (power.tost("paired", sd=1, bounds=(-1, 1)), {"size": 9, "effect": 0}, "the differences"),
        (power.ttest("two", "greater", margin=2), {"size": 9, "effect": 0}, "null value -2"),
    ],
)
def test_the_explanation_describes_this_study(design, question, words):
    assert words in power.explain(power.solve(design, **question))


def test_rows_of_d_may_give_either_statistic_but_not_both():
    found = effects.d(t=[2, math.nan], d=[math.nan, 0.3], n=16)
    assert found.estimate.tolist() == [0.5, 0.3]
    with pytest.raises(InputError, match="row 2: give either"):
        effects.d(t=[2, 1, 2], d=[math.nan, 0.3, math.nan], n=16)


def test_g_needs_two_degrees_of_freedom():
    assert math.isnan(effects.d(d=1, n=2).g)
    assert effects.d(d=1, n=3).g == pytest.approx(1 / math.sqrt(math.pi))


def test_only_an_interval_with_both_limits_at_zero_has_collapsed():
    found = effects.eta2(F=[0.01, 1, 9], df1=4, df2=50)
    assert found.collapsed.tolist() == [True, False, False]


@pytest.mark.parametrize("test", ["wilks", "pillai", "hotelling-lawley"])
@pytest.mark.parametrize(("groups", "measures"), [(3, 4), (4, 5), (3, 7), (5, 6), (2, 3)])
def test_a_manovas_least_size_has_error_df_to_spare(groups, measures, test):
    design = power.manova(np.eye(groups, measures), np.eye(measures), "all", test)
    dfs = {n: groups * (n - 1) for n in range(2, 9)}
    assert design.smallest == min(
        n for n, df in dfs.items() if df >= measures and design.df2(df) > 0
    )


@pytest.mark.parametrize("size", [3, 4, 10])
def test_the_hotelling_lawley_trace_has_mckeons_df(size):
    """Its df2 is 4 + (ab + 2) / (B - 1), for B = (v + a - b - 1)(v - 1) / ((v - b - 3)(v - b))."""
    a, b, v = 2, 4, 3 * (size - 1)
    design = power.manova(np.eye(3, b), np.eye(b), "all", "hotelling-lawley")
    mckeons_b = (v + a - b - 1) * (v - 1) / ((v - b - 3) * (v - b))
    assert power.solve(design, size=size).df2 == pytest.approx(4 + (a * b + 2) / (mckeons_b - 1))


def test_a_covariance_stands_for_its_sd_and_correlation():
    by_matrix = power.repeated("within", 2, 3, cov=4 * (0.3 + 0.7 * np.eye(3)))
    by_figures = power.repeated("within", 2, 3, rho=0.3)
    assert power.solve(by_matrix, size=12, effect=0.2).power == pytest.approx(
        power.solve(by_figures, size=12, effect=0.2).power
    )
