"""Both ends of the spectrum, real and complex, against ball arithmetic and NumPy's eigenvalues."""

import csv
import math
import pickle
import runpy
import threading
from pathlib import Path

import numpy as np
import pytest

from variate import InputError, maxeig, mineig, roy
from variate._kernels import compiled

ROOT = Path(__file__).parent.parent.parent
SWEEP = runpy.run_path(str(ROOT / "benchmarks" / "root_sweeps.py"))
TABLES = {
    "mineig": (mineig, False),
    "mineig_complex": (mineig, True),
    "maxeig_complex": (maxeig, True),
}


def table(name):
    family, complex = TABLES[name]
    text = (ROOT / "tests" / "reference" / "spectra" / f"{name}.csv").read_text()
    rows = list(csv.DictReader(text.splitlines()))
    columns = {key: np.array([float(row[key]) for row in rows]) for key in list(rows[0])[1:]}
    return family(columns["dim"], columns["df"], complex=complex), columns


@pytest.mark.parametrize("name", TABLES)
def test_every_row_of_the_tables(name):
    law, columns = table(name)
    for verb in ("cdf", "sf", "pdf"):
        np.testing.assert_allclose(getattr(law, verb)(columns["x"]), columns[verb], rtol=1e-11)
        found = getattr(law, verb)(columns["x"], log=True)
        np.testing.assert_allclose(found, columns[f"log{verb}"], rtol=1e-11, atol=1e-12)


@pytest.mark.parametrize("name", TABLES)
def test_quantiles_recover_the_tables_x(name):
    law, columns = table(name)
    lower, upper = law.ppf(columns["logcdf"], log=True), law.isf(columns["logsf"], log=True)
    found = np.where(columns["cdf"] < 0.5, lower, upper)
    # With df barely above dim - 1, the tail hardly moves with x.
    leverage = np.minimum(columns["cdf"], columns["sf"]) / (columns["pdf"] * columns["x"])
    assert (abs(found / columns["x"] - 1) < 1e-12 * (1 + leverage)).all()


@pytest.mark.parametrize("name", SWEEP["SWEEPS"])
def test_special_cases_and_identities_over_the_whole_range(name):
    sweep, share = SWEEP["SWEEPS"][name]
    size, errors = sweep(np.random.default_rng(5), int(share * (1500 if compiled() else 100)))
    assert (errors <= SWEEP["stated_error"](size)).all()


def test_a_small_cdf_of_roy_next_to_one():
    """From `largest_root` in reference/exact/make_roots.py."""
    assert roy.cdf(0.99999, 2, 2, 1.000001) == pytest.approx(5.0633378920091786e-06, rel=1e-12)


def test_moments_of_an_exponential_smallest_root():
    assert mineig.stats(7, 8)[:4] == pytest.approx((2 / 7, 4 / 49, 2, 6), rel=1e-9)


def test_a_row_among_others_has_the_bits_that_it_has_alone():
    x, dim, df = [-1, 0, 0.01, 3, 80, math.inf], [3, 3, 40, 2, 9, 4], [3, 4, 40, 9, 5, 4]
    for verb in (mineig.cdf, mineig.logsf, mineig.pdf, maxeig.logcdf):
        assert verb(x, dim, df).tolist() == list(map(verb, x, dim, df))


@pytest.mark.parametrize("complex", [False, True])
@pytest.mark.parametrize(("dim", "df"), [(4, 4), (3, 20), (9, 2)])
def test_the_laws_are_those_of_numpys_eigenvalues(dim, df, complex):
    real, imaginary = np.random.default_rng(2).standard_normal((2, 10_000, df, dim))
    rows = (real + 1j * imaginary) / math.sqrt(2) if complex else real
    roots = np.linalg.svd(rows, compute_uv=False) ** 2
    for family, sample in ((maxeig, roots[:, 0]), (mineig, roots[:, -1])):
        assert fits(sample, family(dim, df, complex=complex))
        assert not fits(sample, family(dim, df, complex=not complex))


@pytest.mark.parametrize("complex", [False, True])
@pytest.mark.parametrize("family", [maxeig, mineig])
@pytest.mark.parametrize(("dim", "df"), [(1, 3), (2, 1e12), (30, 29.02), (12, 5)])
def test_draws_follow_the_law(family, dim, df, complex):
    law = family(dim, df, complex=complex)
    draws = law.sample(10_000, seed=4)
    assert fits(draws, law)
    assert not fits(draws, family(dim, df, complex=not complex))


def fits(sample, law):
    levels = np.linspace(0.02, 0.98, 49)
    distance = abs(law.cdf(np.quantile(sample, levels)) - levels).max()
    return distance < 1.95 / math.sqrt(len(sample))  # Kolmogorov's limit, at the level 0.001.


def test_the_kernel_fits_a_small_stack():
    found, usual = [], threading.stack_size(128 * 1024)
    try:
        worker = threading.Thread(target=lambda: found.extend(mineig.sf([0.01, 1], 300, 301)))
        worker.start()
    finally:
        threading.stack_size(usual)
    worker.join()
    assert found == pytest.approx([math.exp(-1.5), math.exp(-150)], rel=1e-10)


def test_a_complex_law_can_be_pickled():
    law = mineig(3, 3, complex=True)
    assert pickle.loads(pickle.dumps(law)).sf(1) == pytest.approx(math.exp(-3))


def test_a_fractional_df_below_the_dimension_is_refused():
    with pytest.raises(InputError, match="df must be a whole number, or above dim - 1 = 4"):
        mineig(5, 2.5, complex=True)


def test_moments_of_one_root_with_few_degrees_of_freedom():
    expected = (0.22, 0.44, math.sqrt(8 / 0.22), 12 / 0.22)  # Those of a chi-square.
    assert maxeig.stats(1, 0.22)[:4] == pytest.approx(expected, rel=1e-9)
    expected = (0.001, 0.001, 2 / math.sqrt(0.001), 6 / 0.001)  # Those of a gamma law.
    assert mineig.stats(1, 0.001, complex=True)[:4] == pytest.approx(expected, rel=1e-9)
