"""`maxeig`, `roy` and `pearson` against ball arithmetic, closed forms and plain simulation."""

import csv
import math
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats

import variate
from variate import InputError, maxeig, pearson, roy
from variate.validate.values import compare_values

REFERENCE = Path(__file__).parent.parent / "reference" / "exact"
sys.path.insert(0, str(REFERENCE))
from make_roots import largest_root  # noqa: E402

QUANTITIES = ("cdf", "sf", "pdf", "logcdf", "logsf", "logpdf")


def table(name):
    law = getattr(variate, name)
    rows = list(csv.DictReader((REFERENCE / f"{name}.csv").read_text().splitlines()))
    columns = {key: np.array([float(row[key]) for row in rows]) for key in list(rows[0])[1:]}
    names = [parameter.name for parameter in law.frozen.parameters if not parameter.switch]
    return law, columns, [columns[name] for name in names]


@pytest.mark.parametrize("name", ["maxeig", "roy", "pearson"])
def test_every_row_of_the_tables(name):
    law, columns, parameters = table(name)
    for quantity in QUANTITIES:
        found = compare_values(law, quantity, [columns["x"], *parameters], columns[quantity])
        # The rounding in a lower tail grows with the number of roots, which reaches 200 here.
        limits = np.where((columns["cdf"] < 0.1) & (name != "pearson"), 1e-11, 2e-12)
        assert (found.errors < limits).all(), quantity


@pytest.mark.parametrize("name", ["maxeig", "roy", "pearson"])
def test_quantiles_recover_the_tables_x(name):
    law, columns, parameters = table(name)
    lower, upper = (
        inverse(np.maximum(columns[key], -1e300), *parameters, log=True)
        for inverse, key in ((law.ppf, "logcdf"), (law.isf, "logsf"))
    )
    found = np.where(columns["logcdf"] < columns["logsf"], lower, upper)
    np.testing.assert_allclose(found, columns["x"], rtol=1e-12)


@pytest.mark.parametrize(
    ("law", "arguments"),
    [
        (maxeig, (1e-40, 4, 9)),
        (maxeig, (3.0, 30, 700)),
        (maxeig, (2500.0, 7, 12)),
        (maxeig, (0.3, 3, 2.001)),
        (roy, (1e-30, 3, 5, 9)),
        (roy, (1 - 1e-15, 5, 2, 80)),
        (roy, (0.999, 6, 9, 5.01)),
    ],
)
def test_logarithms_beyond_the_doubles_and_odd_corners(law, arguments):
    expected = largest_root(*arguments)
    for quantity in ("logcdf", "logsf", "logpdf"):
        wanted = float(getattr(expected, quantity))
        assert getattr(law, quantity)(*arguments) == pytest.approx(wanted, rel=2e-12, abs=1e-300)


def test_a_quantile_where_the_logarithms_are_too_large_to_give_a_slope():
    """So far out, log sf is -x/2 to every digit."""
    assert maxeig.isf([-1e19, -1e300], 5, 9, log=True) == pytest.approx([2e19, 2e300], rel=1e-11)


def test_thousands_of_dimensions_reach_the_tracy_widom_limit():
    """Its 95th and 99th percentiles are 0.9793 and 2.0234 (Johnstone 2001, table 1)."""
    root = math.sqrt(2999.5) + math.sqrt(7999.5)
    x = root**2 + root * (2999.5**-0.5 + 7999.5**-0.5) ** (1 / 3) * np.array([0.9793, 2.0234])
    assert maxeig.sf(x, 8000, 3000) == pytest.approx([0.05, 0.01], rel=0.01)


def test_moments_against_closed_forms():
    """In two dimensions the root is T (1 + √B)/2, with T chi-square and B beta(1, (df - 1)/2)."""
    gap = special.beta(1.5, 3.5) / special.beta(1, 3.5)
    assert maxeig.mean(2, 8) == pytest.approx(8 * (1 + gap), rel=1e-12)
    assert roy.stats(1, 3, 1.8)[:4] == pytest.approx(stats.beta(1.5, 0.9).stats("mvsk"), rel=1e-9)
    mean = 0.6 * special.poch(4.5, 0.5) ** 2 / 4.5 * special.hyp2f1(0.5, 0.5, 5.5, 0.36)
    assert pearson.mean(10, 0.6) == pytest.approx(mean, rel=1e-12)
    null = stats.beta(4, 4, loc=-1, scale=2)
    assert pearson.stats(10, 0) == pytest.approx((*null.stats("mvsk"), 0), abs=1e-15)


@pytest.mark.parametrize(
    ("law", "parameters", "neighbour"),
    [
        (maxeig, (40, 6), (40, 7)),
        (maxeig, (3, 2.3), (3, 2.6)),
        (roy, (5, 2, 30), (5, 2, 32)),
        (roy, (4, 3.5, 3.9), (4, 3.5, 4.1)),
        (pearson, (4, -0.8), (5, -0.8)),
    ],
)
def test_draws_follow_the_law_and_not_a_neighbour(law, parameters, neighbour):
    draws = law.sample(*parameters, 40_000, seed=3)
    levels = np.linspace(0.02, 0.98, 49)
    limit = 1.95 / math.sqrt(len(draws))  # Kolmogorov's, at the level 0.001.
    assert abs(law.cdf(np.quantile(draws, levels), *parameters) - levels).max() < limit
    assert abs(law.cdf(np.quantile(draws, levels), *neighbour) - levels).max() > limit


def test_ends_of_the_support():
    assert pearson.cdf([-2, -1, 1, 2], 9, 0.3).tolist() == [0, 0, 1, 1]
    assert pearson.pdf(1, [3, 4, 5], 0) == pytest.approx([math.inf, 0.5, 0])
    assert maxeig.pdf(0, 1, [1, 2, 3]) == pytest.approx([math.inf, 0.5, 0])
    assert roy.ppf([0, 1], 3, 2, 9).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: maxeig(2.5, 9), "dim must be a whole number from 1"),
        (lambda: maxeig(5, [9, 2.5]), "row 2: df must be a whole number, or above dim - 1 = 4"),
        (lambda: maxeig(20_000, 30_000), "smaller of dim and df must be at most 10,000"),
        (lambda: roy(5, 2, 4), "df2 must be above dim - 1 = 4, not 4"),
        (lambda: pearson(2, 0), "total must be a whole number from 3"),
        (lambda: pearson(9, 1), "rho must lie strictly between -1 and 1, not 1"),
        (lambda: pearson.sf([0, math.nan], 9, 0), "row 2: x must be a number"),
    ],
)
def test_invalid_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
