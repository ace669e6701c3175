"""Properties of the solver."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from variate import InputError, NoSolutionError, power
from variate._support.progress import Task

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


@settings(max_examples=300)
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


PROFILES = [[0, 0, 1], [1, 0, 0], [0, 2, 0]], [[4, 1, 0], [1, 4, 2], [0, 2, 5]]
EVERY_KIND = [
    (power.ttest("two", "less", ratio=1.1, sd=2, margin=0.5), -0.4),
    (power.ttest("welch", sd=1, sd2=2, n2=40), 1.4),
    (power.tost("crossover", cv=0.2), 1.04),
    (power.correlation(0.2), 0.6),
    (power.regression(3, random=True), 0.25),
    (power.anova(ratio=[1, 2, 2], effect_name="eta2"), 0.06),
    (power.anova(means=[0, 1, 1.5], sd=2, ratio=[2, 1, 1]), None),
    (power.chisq(4), 0.5),
    (power.hotelling("two", 3, n2=50), 0.8),
    (power.repeated("interaction", 2, 4, rho=0.3, epsilon=0.8), 0.17),
    (power.manova(*PROFILES, "all", "hotelling-lawley"), None),
]


@pytest.mark.parametrize(("design", "effect"), EVERY_KIND, ids=repr)
def test_arrays_give_the_answers_of_single_numbers(design, effect):
    powers = np.array([[0.7, 0.75], [0.8, 0.85]])
    questions = [{"effect": effect}, {"effect": effect, "size": 25}]
    for question in questions + [{"size": 40}] * (effect is not None):
        together = power.solve(design, power=powers, **question)
        for index in np.ndindex(powers.shape):
            alone = power.solve(design, power=powers[index].item(), **question)
            found = [column[index] for column in together[:9] if column is not None]
            assert found == pytest.approx([x for x in alone[:9] if x is not None], rel=1e-11)
        assert together.n.dtype == np.int64
    assert pickle.loads(pickle.dumps(alone)).record() == alone.record()


def test_an_array_names_the_row_at_fault():
    with pytest.raises(NoSolutionError, match=r"row 2: .* no effect"):
        power.solve(power.anova(3), effect=[0.2, 0, 0.3], power=0.8)
    with pytest.raises(InputError, match=r"row 2: .* whole number"):
        power.solve(power.anova(3), effect=0.2, size=[5, 7.5, 9])
    with pytest.raises(InputError, match=r"row 3: .* finite"):
        power.solve(power.anova(3), effect=[1, 2, np.nan, 0.5], size=5)


def test_a_grid_in_bulk_equals_one_solved_row_by_row(monkeypatch):
    question = {"kind": "two", "n2": [20, 90], "effect": np.arange(30) / 20, "power": [0.8, 0.9]}
    by_row = power.grid(power.ttest, **question)
    monkeypatch.setattr("variate.power._grids.FEW", 0)
    in_bulk = power.grid(power.ttest, **question)
    assert 0 < sum(row.problem is not None for row in by_row) < len(by_row) == 120
    assert [row.problem for row in in_bulk] == [row.problem for row in by_row]
    assert [row.record() for row in in_bulk] == [pytest.approx(row.record()) for row in by_row]


@pytest.mark.parametrize(
    ("design", "effect"),
    [
        (power.ttest("welch", sd=1, sd2=1, n2=3), 2.06),
        (power.ttest("welch", sd=3, sd2=1, n2=2), 9),
        (power.ttest("welch", sd=1, sd2=1, ratio=0.1), 2),
        (power.ttest("welch", sd=1, sd2=0.75, n2=3), 1.3),  # It peaks between two rungs.
        (power.tost("crossover", cv=0.5), 0.95),
        (power.tost("two", cv=0.3), 1.27),
    ],
    ids=repr,
)
def test_the_least_size_is_found_where_power_falls_as_well_as_rises(design, effect):
    sizes = np.arange(design.smallest, 45)
    powers = power.solve(design, size=sizes, effect=effect).power
    peaks = powers[:-1][(powers[:-1] > powers[1:]) & (np.diff(powers, prepend=0)[:-1] > 0)]
    assert len(peaks)
    for wanted in (*(peaks - 1e-9), powers[-1]):
        found = power.solve(design, effect=effect, power=wanted)
        assert found.n == sizes[np.argmax(powers >= wanted)]


def test_the_highest_power_reachable_is_the_peak():
    design = power.ttest("welch", sd=1, sd2=1, n2=3)
    peak = power.solve(design, size=np.arange(2, 40), effect=2.06).power.max()
    with pytest.raises(NoSolutionError, match=f"reachable is {peak:.6g}"):
        power.solve(design, effect=2.06, power=0.9)


def test_ratios_mean_the_fractions_that_were_written():
    for ratio, sizes in [(1.1, (90, 99)), (5 / 3, (3, 5)), (0.1234567, (10**7, 1234567))]:
        assert power.solve(power.ttest("two", ratio=ratio), size=sizes[0], effect=1).sizes == sizes


def test_labelled_weights_and_sizes_are_matched_to_the_means():
    means = pd.Series({"placebo": 1.0, "low": 2.0, "high": 5.0})
    assert power.contrast({"high": 1, "placebo": -1, "low": 0}, means=means, sd=1).effect == 4
    sizes = pd.Series({"high": 9, "low": 3, "placebo": 4})
    assert power.solve(power.anova(means=means, sd=1, sizes=sizes)).sizes == (4, 3, 9)


def test_a_critical_correlation_that_rounds_to_one_costs_no_digits():
    # With three pairs the tail of r next to 1 is a multiple of the null's, in closed form.
    rho = 0.6
    multiple = 1 + rho * np.arccos(-rho) / np.sqrt(1 - rho**2)
    found = power.solve(power.correlation(0, "greater"), size=3, effect=rho, alpha=[1e-7, 1e-12])
    assert found.power == pytest.approx(multiple * found.alpha, rel=1e-10, abs=0)


def test_an_effect_outside_the_bounds_has_no_size():
    with pytest.raises(NoSolutionError, match=r"inside the bounds; .* is 0\.0[1-4]"):
        power.solve(power.tost("two", cv=0.2, ratio=0.6), effect=0.78, power=0.8)


def test_welchs_bound_is_never_below_his_power():
    for n, n2, sd2 in product((2, 4, 12), (2, 30), (0.1, 1, 10)):
        design = power.ttest("welch", sd=1, sd2=sd2, n2=n2)
        assert design.power_bound(n, sd2, 0.05) >= power.solve(design, size=n, effect=sd2).power


def test_a_design_takes_single_numbers_and_says_what_takes_several():
    with pytest.raises(InputError, match=r"`sd` must be one number.*power\.grid"):
        power.ttest("two", sd=np.array([1, 2]))


def test_long_grids_and_simulations_count_their_progress(monkeypatch):
    steps = []
    monkeypatch.setattr(Task, "advance", lambda task, step: steps.append((task.unit, step)))
    rows = power.grid(power.ttest("two"), size=range(1, 201), effect=np.linspace(0, 1, 60))
    assert steps == [("rows", 8192), ("rows", 12_000 - 8192)]
    assert [row.answer.n for row in rows if row.problem] == [1] * 60
    power.simulate(rows[-1].answer, 10_000, seed=1)
    assert steps.count(("studies", 4096)) == 3
