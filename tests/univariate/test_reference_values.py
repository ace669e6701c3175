"""The four laws against Arb: the stored tables, public bug reports and generated cases."""

import csv
import math
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from mpmath import mp

import variate
from reference import oracle
from variate import ncbeta, ncf, nct, ncx2

REFERENCE = Path(__file__).parent.parent / "reference"
LIMITS = dict.fromkeys(["ncbeta", "ncf", "ncx2", "nct"], 1e-14)


def read(name):
    return list(csv.DictReader((REFERENCE / f"{name}.csv").read_text().splitlines()))


def evaluate(name, quantity, *arguments):
    verb = getattr(getattr(variate, name), quantity.removeprefix("log"))
    return verb(*arguments, log=quantity.startswith("log"))


def error(quantity, ours, truth):
    floor = 1 if quantity == "logpdf" else sys.float_info.min
    return np.abs(ours - truth) / np.maximum(np.abs(truth), floor)


def columns(name):
    """The arguments, and the tabled values by name."""
    rows = read(name)
    table = {key: np.array([float(row[key]) for row in rows]) for key in list(rows[0])[1:]}
    return [table.pop(key) for key in list(table)[: list(table).index("cdf")]], table


@pytest.mark.parametrize("name", LIMITS)
def test_every_row_of_the_tables(name):
    arguments, values = columns(name)
    for quantity, truth in values.items():
        errors = error(quantity, evaluate(name, quantity, *arguments), truth)
        assert errors.max() <= 4e-15, (quantity, errors.argmax())


@pytest.mark.parametrize("name", LIMITS)
def test_quantiles_recover_the_tables_x(name):
    (x, *parameters), values = columns(name)
    law = getattr(variate, name)
    for tail, inverse in (("cdf", law.ppf), ("sf", law.isf)):
        p, log_p = values[tail], values[f"log{tail}"]
        # How far a relative change in p moves x. Rounding p to a double is one such change.
        log_slope = np.log(np.abs(x)) + law.pdf(x, *parameters, log=True) - log_p
        condition = np.exp(np.minimum(-log_slope, 700))
        errors = np.abs(inverse(p, *parameters) / x - 1)
        assert (errors <= np.maximum(1e-13, 4e-15 * condition))[(p > 1e-300) & (p < 0.9)].all()
        errors = np.abs(inverse(log_p, *parameters, log=True) / x - 1)
        assert (errors <= np.maximum(1e-13, 4e-15 * condition * -log_p))[p < 0.9].all()


@pytest.mark.parametrize("row", read("reported"), ids=lambda row: row["source_url"])
def test_inputs_that_broke_other_libraries(row):
    name, quantity, truth = row["distribution"], row["function"], mp.mpf(row["true_value"])
    inputs = {k: float(v) for k, v in (pair.split("=") for pair in row["inputs"].split())}
    if float(truth) == 0:
        assert evaluate(name, quantity, *inputs.values()) == 0
        quantity, truth = f"log{quantity}", mp.log(truth)
    assert error(quantity, evaluate(name, quantity, *inputs.values()), float(truth)) <= LIMITS[name]


@pytest.mark.parametrize(
    "row",
    [row for row in read("power") if row["test"] == "F" or row["test"].startswith("ci-")],
    ids=lambda row: f"{row['inputs']} {row['solve_for']}",
)
def test_published_noncentralities_and_intervals(row):
    inputs = [float(pair.split("=")[1]) for pair in row["inputs"].split(";")]
    if row["test"] == "F":
        df1, df2, power, alpha = inputs
        found = ncf.ncp(ncf.isf(alpha, df1, df2, 0), df1, df2, 1 - power)
    else:
        law = {"ci-F": ncf, "ci-t": nct, "ci-chisq": ncx2}[row["test"]]
        found = getattr(
            law.interval(*inputs[:-1], level=inputs[-1]), row["solve_for"].removeprefix("ncp_")
        )
    assert found == pytest.approx(float(row["value"]), rel=1e-10, abs=0)


def powers_of_ten(low, high):
    return st.floats(low, high).map(lambda exponent: 10**exponent)


@pytest.mark.parametrize("law", [ncbeta, ncf, ncx2, nct], ids=LIMITS)
@settings(max_examples=150)
@given(
    shapes=st.tuples(*[powers_of_ten(-9, 8) | powers_of_ten(-1, 2)] * 2),
    ncp=powers_of_ten(-3, 3.7),
    p=st.floats(0.01, 0.99) | powers_of_ten(-300, -2),
    upper=st.booleans(),
)
def test_generated_cases_against_the_oracle(law, shapes, ncp, p, upper):
    name = law.__name__
    parameters = (*shapes[: len(law.frozen.parameters) - 1], ncp**0.4 if law is nct else ncp)
    x = (law.isf if upper else law.ppf)(p, *parameters)
    assume(law.frozen.family.lowest < x < law.frozen.family.highest)
    for quantity, truth in getattr(oracle, name)(x, *parameters)._asdict().items():
        if math.isfinite(float(truth)):
            ours = evaluate(name, quantity, x, *parameters)
            assert error(quantity, ours, float(truth)) <= LIMITS[name], quantity


@pytest.mark.parametrize(
    ("name", "x", "parameters"),
    [
        ("ncf", 2.5, (3, 11, 4)),
        ("ncf", 1e200, (3, 0.7, 40)),
        ("ncx2", 1e-250, (0.3, 2)),
        ("ncx2", 9000, (7, 8000)),
        ("nct", 1.5, (6, 2)),
        ("nct", -0.2, (6, 0.5)),
        ("nct", -4, (1.5, 12)),
        ("nct", 1e-120, (3, -2)),
        ("nct", -1e120, (0.4, 3)),
        ("nct", 95, (2000, 100)),
    ],
)
def test_densities_are_the_slopes_of_the_oracles_tails(name, x, parameters):
    # Richardson's extrapolation of two central differences, over steps that are exact in binary.
    step = 2.0 ** (math.frexp(x if name != "nct" else max(abs(x), 1))[1] - 22)
    centre = 0.0 if abs(x) < step else x
    tails = [getattr(oracle, name)(centre + k * step, *parameters) for k in (-2, -1, 1, 2)]
    side = "cdf" if tails[0].cdf < 0.5 else "sf"
    with mp.workdps(40):
        a, b, c, d = (mp.mpf(oracle.digits(getattr(tail, side), 35)) for tail in tails)
        truth = abs(8 * (c - b) - (d - a)) / (12 * step)
        assert abs(evaluate(name, "logpdf", x, *parameters) / mp.log(truth) - 1) <= LIMITS[name]


@pytest.mark.parametrize("df", [1e-30, 0.02, 0.7, 3, 25, 400, 1e5, 1e7])
def test_t_densities_against_a_quadrature_in_many_digits(df):
    for t, ncp in [(0.4, 0), (1.5, 2), (9, 7), (30, 11), (2, -3)]:
        with mp.workdps(30):
            nu, total = mp.mpf(df), mp.mpf(df) + mp.mpf(t) ** 2
            shift = ncp * t / mp.sqrt(total)
            peak = (shift + mp.sqrt(shift**2 + 4 * nu + 4)) / 2

            def integrand(s, nu=nu, shift=shift, peak=peak):
                return mp.exp(nu * mp.log(s / peak) - ((s - shift) ** 2 - (peak - shift) ** 2) / 2)

            area = mp.quad(integrand, [max(peak - 14, 0), peak, peak + 14])
            log_scale = nu / 2 * mp.log(nu * peak**2 / (2 * total)) - mp.loggamma(nu / 2)
            log_scale -= (nu * ncp**2 / total + (peak - shift) ** 2) / 2
            truth = area * mp.exp(log_scale) * mp.sqrt(2 / (mp.pi * total))
        assert nct.pdf(t, df, ncp) == pytest.approx(float(truth), rel=2e-15, abs=0)


@pytest.mark.parametrize(("x", "ncp"), [(1e15 + 3e7, 1e15), (1e12 - 5e7, 1e12), (4e9, 1e15)])
def test_huge_noncentralities_against_a_shifted_normal(x, ncp):
    with mp.workdps(50):
        root, shift = mp.sqrt(x), mp.sqrt(ncp)
        truth = mp.log(mp.ncdf(root - shift) - mp.ncdf(-root - shift))
    assert ncx2.cdf(x, 1, ncp, log=True) == pytest.approx(float(truth), rel=1e-14)


@pytest.mark.parametrize("ncp", [3e4, 1e8, 1e12])
@pytest.mark.parametrize("ratio", [0.06, 0.9, 40])
def test_huge_t_against_the_closed_form_for_two_degrees_of_freedom(ncp, ratio):
    with mp.workdps(60):
        t, shift = mp.mpf(ncp * ratio), mp.mpf(ncp)
        share = t / mp.sqrt(t * t + 2)
        truth = share * mp.exp(-(shift**2) / (t * t + 2)) * mp.ncdf(shift * share)
    assert nct.cdf(ncp * ratio, 2, ncp) == pytest.approx(float(truth), rel=1e-13, abs=0)
