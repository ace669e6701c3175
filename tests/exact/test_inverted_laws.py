"""wilks, gchisq and rsquared, against 20-digit values and against laws that they reduce to."""

import csv
import math
import runpy
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from command import run, run_json
from variate import InputError, gchisq, rsquared, wilks

REFERENCE = Path(__file__).parents[1] / "reference" / "exact"
LAWS = {"wilks": wilks, "gchisq": gchisq, "rsquared": rsquared}
SWEEPS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "special_cases.py"))
TOLERANCE = 2e-12
EXAMPLES = [wilks(4, 3, 9), wilks(2, 1.5, 1.2), gchisq([2, -1], [3, 0.5], [1, 0], 0.3)]
EXAMPLES += [gchisq([-1, -0.01]), rsquared(12, 3, 0.4), rsquared(3, 1, 0)]


def reference_rows(name):
    with (REFERENCE / f"{name}.csv").open() as file:
        for row in csv.DictReader(file):
            cells = list(row.values())[2:-6]
            vectors = 3 if name == "gchisq" else 0
            lists = [list(map(float, cell.split())) for cell in cells[:vectors]]
            yield row, LAWS[name](*lists, *map(float, cells[vectors:])), float(row["x"])


@pytest.mark.parametrize("name", LAWS)
def test_reference_values(name):
    for row, law, x in reference_rows(name):
        for verb in ("cdf", "sf", "pdf"):
            if Decimal(row[verb]) > Decimal("1e-307"):
                assert getattr(law, verb)(x) == pytest.approx(float(row[verb]), TOLERANCE, 0), row
            logarithm, floor = float(row[f"log{verb}"]), TOLERANCE if verb == "pdf" else 1e-307
            assert getattr(law, verb)(x, log=True) == pytest.approx(logarithm, TOLERANCE, floor), (
                row
            )


@pytest.mark.parametrize("name", LAWS)
def test_quantiles_return_the_reference_points(name):
    for row, law, x in list(reference_rows(name))[::3]:
        verb, tail = min(("ppf", "cdf"), ("isf", "sf"), key=lambda pair: Decimal(row[pair[1]]))
        # What the tail's tolerance allows, through the slope of its logarithm.
        log_tail = float(row[f"log{tail}"])
        room = TOLERANCE * max(1, -log_tail) * math.exp(log_tail - float(row["logpdf"]))
        assert getattr(law, verb)(log_tail, log=True) == pytest.approx(x, 1e-14, room), row


sizes = st.floats(-2, 5).map(lambda power: 10.0**power)
probabilities = st.floats(1e-9, 1 - 1e-9)


@settings(max_examples=60)
@given(probabilities, sizes, st.floats(0, 300), st.floats(-30, 30))
def test_equal_weights_give_a_noncentral_chi_square(p, df, ncp, power):
    peer, weight = stats.ncx2(2 * df, ncp + 1e-3), 10.0**power
    x = peer.ppf(p)
    if x > 1e-250:
        ours = gchisq([-weight, -weight], df, [ncp, 1e-3]).sf(-weight * x)
        assert ours == pytest.approx(peer.cdf(x), rel=1e-9)


@settings(max_examples=60)
@given(st.floats(1e-12, 1 - 1e-12), sizes, sizes)
def test_one_response_gives_a_beta(x, df1, df2):
    if (expected := stats.beta.cdf(x, df2 / 2, df1 / 2)) > 1e-250:
        assert wilks.cdf(x, 1, df1, df2) == pytest.approx(expected, rel=1e-9)


@settings(max_examples=60)
@given(st.floats(1e-300, 1 - 1e-12), st.integers(1, 50), st.integers(1, 10**4))
def test_no_signal_gives_a_beta(x, predictors, spare):
    expected = stats.beta.logpdf(x, predictors / 2, spare / 2)
    ours = rsquared.pdf(x, predictors + 1 + spare, predictors, 0, log=True)
    assert ours == pytest.approx(expected, rel=1e-10, abs=1e-10)


def test_a_path_that_dips_and_climbs_again_is_given_up():
    f_tail = stats.f.sf(10192 * 540 / (540 * 9800), 9800, 540)
    assert gchisq.sf(0, [540, -10192], [9800, 540]) == pytest.approx(f_tail, rel=1e-11)
    law, beta = rsquared(9628, 9128, 0), stats.beta(9128 / 2, 499 / 2)
    x = np.linspace(0.94, 0.956, 161)
    assert law.sf(0.9512) == pytest.approx(0.1715929389376, rel=1e-11)
    assert law.sf(x) == pytest.approx(beta.sf(x), rel=1e-10)
    assert law.pdf(x) == pytest.approx(beta.pdf(x), rel=1e-10)


@pytest.mark.parametrize("count", [100, 1000])
def test_weights_may_fall_without_end(count):
    assert gchisq.sf(10, 0.3 ** np.arange(count)) == pytest.approx(0.00205357224, rel=1e-9)
    alternating = (-0.3) ** np.arange(count)
    assert gchisq.cdf(0, alternating) == pytest.approx(gchisq.cdf(0, alternating[:40]), rel=1e-13)


def test_weights_far_apart_next_to_zero():
    """Two exponentials: the small one has the tail exp(-x/2w), and the other a flat density."""
    law, x = gchisq([1, 1e-300], 2), 3e-300
    assert law.cdf(x) == pytest.approx(x / 2 + 1e-300 * math.expm1(-1.5), rel=1e-12, abs=0)
    assert law.pdf(x) == pytest.approx(-math.expm1(-1.5) / 2, rel=1e-12)
    assert law.pdf(0) == 0


@pytest.mark.parametrize("x", [1e-300, -1e-300, 1e-29, 1e-31])
def test_both_signs_next_to_zero(x):
    law = gchisq([1, -2])
    assert law.cdf(x) == pytest.approx(stats.f.cdf(2, 1, 1), rel=1e-13)
    bessel = special.k0(3 * abs(x) / 8) / (2 * math.pi * math.sqrt(2))
    assert law.pdf(x) == pytest.approx(bessel, rel=1e-13)
    assert law.pdf([x, 1.0])[0] == law.pdf(x)


def test_few_df_put_mass_far_below_any_rounding():
    """χ² less χ², on 0.04 df each, has a density in closed form."""
    constant = 4**0.48 / (special.gamma(0.02) * math.sqrt(4 * math.pi))

    def in_log_x(t):
        return constant * math.exp(0.52 * t) * special.kv(0.48, math.exp(t) / 2)

    law = gchisq([1, -1], 0.04)
    assert law.median() == 0
    for x in (1e-20, 1e-100):
        mass = integrate.quad(in_log_x, -600, math.log(x), epsabs=1e-14)[0] + in_log_x(-600) / 0.04
        assert law.cdf(x) == pytest.approx(0.5 + mass, rel=1e-12)
        assert law.isf(0.5 + mass) == pytest.approx(-x, rel=1e-7, abs=0)
    assert law.cdf(law.ppf(0.5 - 1e-9)) == pytest.approx(0.5 - 1e-9, rel=1e-14, abs=0)


def test_a_noncentral_term_leaves_a_pole_at_zero():
    """With probability exp(-ncp/2) it is central, and near 0 that part is all the density."""
    central = gchisq.logpdf(1e-200, [1, -1], 0.1)
    assert gchisq.logpdf(1e-200, [1, -1], 0.1, 150) == pytest.approx(central - 150, rel=1e-13)
    central, noncentral = (gchisq.logpdf(0, [1e50, -1e50], 0.1, ncp, 1e-50) for ncp in (0, 100))
    assert noncentral == pytest.approx(central - 100, rel=1e-13)


@pytest.mark.parametrize("sweep", SWEEPS["SWEEPS"], ids=lambda sweep: sweep.__name__)
def test_special_cases_over_the_whole_range(sweep):
    shares_of_bound, worst_place = SWEEPS["run"](sweep, 2000, seed=1)
    assert shares_of_bound.max() <= 1, worst_place


def test_the_sweeps_catch_a_small_fault():
    found = SWEEPS["rsquared_without_signal"](np.random.default_rng(1), 200)
    assert SWEEPS["errors"](found._replace(ours=found.ours + 1e-11)).max() > 1


def test_edges_of_gchisq():
    assert gchisq.cdf(0, [1, -1]) == pytest.approx(0.5, rel=1e-14)
    assert gchisq.pdf(0, [1, -1]) == math.inf
    assert gchisq.pdf(0, [1, -1], 2) == pytest.approx(0.25, rel=1e-14)  # A Laplace law.
    assert gchisq.sf(3, [0], sd=2) == pytest.approx(stats.norm.sf(1.5), rel=1e-14)
    assert gchisq.cdf(5e-324, [1], 2, log=True) == pytest.approx(-1075 * math.log(2), rel=1e-14)
    assert gchisq.sf(1e300, [1], 2, log=True) == pytest.approx(-5e299, rel=1e-14)
    assert gchisq.sf(1e200, [-1], sd=1, log=True) == -math.inf


@pytest.mark.parametrize("law", EXAMPLES, ids=repr)
def test_draws_follow_the_law(law):
    draws = law.sample(4000, seed=1)
    assert np.array_equal(law.sample(10, seed=1), draws[:10])
    assert stats.kstest(draws, law.cdf).pvalue > 1e-3
    assert abs(draws.mean() - law.mean()) < 4 * math.sqrt(law.var() / len(draws))
    assert draws.var() == pytest.approx(law.var(), rel=0.25)


def test_draws_of_a_neighbouring_law_are_caught():
    assert stats.kstest(wilks.sample(4, 3, 10, 4000, seed=1), wilks(4, 3, 9).cdf).pvalue < 1e-6


@pytest.mark.parametrize(
    ("law", "parameters", "message"),
    [
        (wilks, (3, 2, 2), "`df2` must exceed `dim` - 1, not 2"),
        (wilks, (3, 1.5, 9), "`df1` must be whole or exceed"),
        (gchisq, ([1, 2, 3], [1, 2]), "`df` has 2 values for 3 weights"),
        (gchisq, ([0, 0],), "every one of the `weights` is 0"),
        (gchisq, ([1e-60, 1e-70],), "the largest of the `weights` must be at least 1e-50"),
        (wilks, ([1, 3], 2, 2), "row 2: `df2` must exceed"),
        (rsquared, (4, 3, 0.5), "`total` must be at least `predictors` \\+ 2, not 4"),
    ],
)
def test_parameters_that_do_not_go_together(law, parameters, message):
    with pytest.raises(InputError, match=message):
        law(*parameters)


def test_labelled_terms_are_matched_by_name():
    weights, df = pd.Series({"a": 1, "b": 10}), pd.Series({"b": 3, "a": 2})
    assert gchisq(weights, df).mean() == 32
    assert gchisq(weights, ncp=df).mean() == 43


def test_labelled_files_are_matched_by_name(tmp_path):
    (tmp_path / "w.csv").write_text("term,weight\na,1\nb,10\n")
    (tmp_path / "df.csv").write_text("term,df\nb,3\na,2\n")
    found = run_json("gchisq", "stats", "--weights", "w.csv", "--df", "df.csv", cwd=tmp_path)
    assert found["mean"] == 32


def test_command_takes_vectors():
    printed = run("gchisq", "sf", "0x1.8p1", "--weights", "1,-1", "--df", 2).stdout
    assert float(printed) == pytest.approx(math.exp(-1.5) / 2, rel=1e-13)
