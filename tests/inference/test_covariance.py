"""`variate.inference.covariance`."""

import json
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, optimize, special

from markets import simulate
from variate import InputError, wishart
from variate._kernels.gaps.filling import fill_gaps
from variate.inference import covariance

REFERENCE = Path(__file__).parents[1] / "reference" / "covariance"
CASES = json.loads((REFERENCE / "covariances.json").read_text())
METHODS = "sample", "ml", "shrink", "ledoit-wolf"
NAN = np.nan


def gappy_table(seed, rows=120, columns=5):
    """Correlated columns with scattered gaps. One starts late, and one ends early."""
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1)) + rng.normal(size=columns)
    table[rng.random(table.shape) < 0.08] = NAN
    late, early = rng.permutation(columns)[:2]
    table[: rows // 2, late] = table[-rows // 5 :, early] = NAN
    return table


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["command"][1::2]))
def test_reference_estimates(case):
    _, name, _, method = case["command"]
    table = pd.read_csv(REFERENCE / name, dtype=str).astype(float)
    estimate = covariance(table, method)
    np.testing.assert_allclose(estimate.matrix, case["matrix"], rtol=1e-11)
    np.testing.assert_allclose(estimate.mean, case.get("mean", table.dropna().mean()), rtol=1e-11)
    assert estimate.shrinkage == pytest.approx(case.get("shrinkage", 0), rel=1e-11)
    assert estimate.rows == len(table if case["rows"] == "all" else table.dropna())
    assert estimate.labels == tuple(table.columns)


def test_the_default_is_ml_only_where_a_row_has_gaps():
    rows = [[1, 2], [2, 1], [3, 6]]
    assert covariance([*rows, [NAN, NAN]]).method == "sample"
    assert covariance([*rows, [4, NAN]]).method == "ml"


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 7))
def test_ml_makes_the_gradient_of_the_likelihood_vanish(seed, columns):
    table = gappy_table(seed, columns=columns)
    estimate = covariance(table, "ml")
    by_mean, by_matrix = np.zeros(columns), np.zeros((columns, columns))
    for row in table:
        seen = ~np.isnan(row)
        precision = np.linalg.inv(estimate.matrix[np.ix_(seen, seen)])
        score = precision @ (row - estimate.mean)[seen]
        by_mean[seen] += score
        by_matrix[np.ix_(seen, seen)] += np.outer(score, score) - precision
    assert max(np.abs(by_mean).max(), np.abs(by_matrix).max()) < 1e-8


@pytest.mark.parametrize("method", METHODS)
def test_blocks_and_threads_change_nothing(method):
    table = gappy_table(1, rows=3000, columns=70)
    table[::2] = np.nan_to_num(table[::2]) + np.linspace(0, 9, 1500)[:, None]
    table[:40, 0] = NAN  # The first blocks have no complete row.
    whole = covariance(table, method, threads=1)
    np.testing.assert_array_equal(covariance(table, method, threads=2).matrix, whole.matrix)
    streamed = covariance(iter(np.split(table, [7, 7, 30, 41, 900, 2000])), method)
    np.testing.assert_allclose(streamed.matrix, whole.matrix, rtol=1e-9)
    np.testing.assert_allclose(streamed.mean, whole.mean, rtol=1e-9)
    assert (streamed.rows, streamed.incomplete_rows) == (whole.rows, whole.incomplete_rows)


def test_blocks_are_matched_by_name():
    table = pd.read_csv(REFERENCE / "tall.csv")
    estimate = covariance(iter([table[:9], table[9:][table.columns[::-1]]]))
    np.testing.assert_allclose(estimate.matrix, table.cov())


@pytest.mark.parametrize("method", [None, "ledoit-wolf"])
def test_a_stream_of_complete_rows_is_not_kept(method):
    rng = np.random.default_rng(1)
    tracemalloc.start()
    estimate = covariance((rng.random((2000, 5)) for _ in range(200)), method, threads=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert estimate.rows == 400_000 and peak < 2e6  # The rows take 16 MB.


def test_shrink_takes_the_likeliest_weight():
    """Against the marginal likelihood written out with determinants, on data with two factors."""
    rng = np.random.default_rng(2)
    table = rng.normal(size=(60, 8)) + rng.normal(size=(60, 2)) @ rng.normal(0.8, 1, (2, 8))
    df, dim, correlation = 59, 8, np.corrcoef(table.T)
    values, vectors = linalg.eigh(correlation)
    target = (values[-1] - values[:-1].mean()) * np.outer(vectors[:, -1], vectors[:, -1])
    np.fill_diagonal(target, 1)

    def loss(k):
        before, after = (k + dim + 1) / 2, (k + dim + 1 + df) / 2
        return (
            after * np.linalg.slogdet(k * target + df * correlation)[1]
            - before * np.linalg.slogdet(k * target)[1]
            + special.multigammaln(before, dim)
            - special.multigammaln(after, dim)
        )

    k = optimize.minimize_scalar(loss, bounds=(1, 80)).x
    estimate = covariance(table, "shrink", correlation=True)
    assert 2 < k < 70 and estimate.shrinkage == pytest.approx(k / (k + df), rel=1e-4)
    expected = (df * correlation + k * target) / (df + k)
    np.testing.assert_allclose(estimate.matrix, expected, atol=1e-5)
    np.testing.assert_allclose(covariance(table, "shrink").matrix.diagonal(), table.var(0, ddof=1))


@pytest.mark.parametrize("method", ["ml", "shrink"])
def test_units_signs_and_order_do_not_matter(method):
    table, units, order = gappy_table(3), np.array([1e-9, -3, 1e7, 1, -1e-2]), [3, 0, 4, 1, 2]
    plain = covariance(table, method)
    changed = covariance((table * units + 5 * units)[::-1, order], method)
    expected = (plain.matrix * np.outer(units, units))[np.ix_(order, order)]
    np.testing.assert_allclose(changed.matrix, expected, rtol=1e-4)


def test_shrink_learns_a_late_column_from_the_others():
    market = simulate(4, 30, 400, late=1, gaps=0.02)
    errors = covariance(market.returns, "shrink").matrix / market.covariance - 1
    assert np.abs(errors.diagonal()).max() < 0.3 and abs(errors[0].mean()) < 0.3


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("gap", [0.1, NAN])
def test_a_constant_column_has_a_variance_of_exactly_zero(method, gap):
    table = np.column_stack([np.full(30, 0.1), np.random.default_rng(1).normal(size=(30, 2))])
    table[4, 0] = table[9, 2] = gap
    estimate = covariance(table, method)
    assert not estimate.matrix[0, 1:].any() and estimate.mean[0] == 0.1
    assert estimate.rank == (3 if method == "ledoit-wolf" else 2)


def test_the_result_is_a_labelled_scale_and_pickles():
    table = pd.read_csv(REFERENCE / "tall.csv")
    estimate = pickle.loads(pickle.dumps(covariance(table)))
    backwards = table.cov().iloc[::-1, ::-1]
    assert wishart.logpdf(backwards, 9, estimate) == pytest.approx(
        wishart.logpdf(table.cov().to_numpy(), 9, table.cov().to_numpy())
    )


def test_masks_and_pandas_na_are_gaps():
    table = gappy_table(5)
    masked = np.ma.array(np.nan_to_num(table, nan=1e6), mask=np.isnan(table))
    for data in (masked, pd.DataFrame(table).astype("Float64")):
        np.testing.assert_array_equal(covariance(data).matrix, covariance(table).matrix)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([[1, 2]], {}, "two complete rows, not 1"),
        ([[1, NAN], [2, NAN], [3, 4]], {}, "fewer in 2"),
        ([[1, 2, NAN], [2, 5, 1], [3, 4, 2], [7, 1, NAN]], {}, "3 has 2 values.*shrink"),
        ([[1, NAN], [2, NAN], [4, NAN], [NAN, 1], [NAN, 2], [NAN, 4]], {}, "no row has both"),
        ([[1, 2], [2, 4], [4, 8], [3, NAN], [NAN, 5]], {}, "singular.*shrink"),
        (simulate(0, 20, 32, gaps=0.03).returns, {}, "singular.*shrink"),
        ([[1, 2], [1, 3]], {"correlation": True}, 'exclude="1"'),
        ([[1e200, 2], [-1e200, 3]], {}, "change its units"),
        ([[1e-200, 2], [-1e-200, 3]], {}, "change its units"),
        ([[1, 2], [np.inf, 3]], {}, "row 2: column 1 holds inf"),
        ([[1, 2], [2, 3]], {"method": "pairwise"}, "one of sample, ml"),
        (np.ones((2, 5001)), {}, "limit of 5,000"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(InputError, match=message):
        covariance(table, **options)


def test_the_kernel_checks_shapes():
    square, gaps, places = np.eye(3), np.ones((3, 3), np.uint8), np.empty(4, np.int64)
    with pytest.raises(ValueError, match="scratch"):
        fill_gaps(square, gaps, square, np.eye(3), np.eye(3), places, np.empty((3, 2)))
    with pytest.raises(ValueError, match="narrower"):
        fill_gaps(np.eye(2), gaps, square, np.eye(3), np.eye(3), places, np.empty((4, 3)))


def test_an_iterator_of_bare_rows_is_not_taken_for_one_column():
    with pytest.raises(InputError, match="must be a table"):
        covariance(iter([[1, 2], [2, 1], [3, 6]]))


@pytest.mark.parametrize("rows", [12, 200])
def test_shrinkage_with_gaps_is_the_weight_that_it_is_without_them(rows):
    """One gap in the table moves the target's worth in rows, k, by little."""
    table = np.random.default_rng(3).normal(size=(rows, 8))
    whole = covariance(table, "shrink").shrinkage
    table[0, 0] = np.nan
    assert whole == pytest.approx(min(3 * (rows - 1), 80) / (min(3 * (rows - 1), 80) + rows - 1))
    assert covariance(table, "shrink").shrinkage == pytest.approx(whole, abs=1e-9)


@pytest.mark.parametrize(("method", "lost"), [(None, 6), ("ml", 0)])
def test_pooling_is_the_covariance_of_the_residuals(method, lost):
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(rng.normal(size=(90, 2)), columns=["u", "v"])
    frame = frame.assign(sex=rng.choice([*"FM"], 90), site=rng.integers(1, 4, 90))
    frame["u"] += 1e6 * frame.site
    frame.loc[0, "v"], frame.loc[1, "sex"] = np.nan, None
    cells = frame.dropna().groupby(["sex", "site"])
    scatter = sum(cell[["u", "v"]].cov() * (len(cell) - 1) for _, cell in cells)
    pooled = covariance(frame, method, by="sex,site")
    np.testing.assert_allclose(pooled.matrix, scatter / (88 - lost), rtol=1e-9)
    np.testing.assert_allclose(pooled.mean, frame.dropna()[["u", "v"]].mean())
    assert (pooled.rows, pooled.groups, pooled.incomplete_rows) == (88, 6, 2)


def test_pooling_needs_a_group_of_two():
    with pytest.raises(InputError, match="3 complete rows in 3 groups"):
        covariance([[1, 2], [2, 1], [3, 6]], by=[7, 8, 9])
    assert covariance([1, 2, 4], by=[*"aab"]).notes == (
        "a group of one row adds nothing, as for b",
    )
    assert not covariance([[0.1, 2], [0.1, 1], [0.7, 6], [0.7, 3]], by=[*"aabb"]).matrix[0].any()


def test_an_estimate_shows_its_labels_as_text():
    estimate = covariance({"<b>": [1, 2, 3], "v": [2, 1, 6], "who": [*"xyz"]})
    assert repr(estimate).splitlines()[1:4] == ["     <b>  v", "<b>    1  2", "  v    2  7"]
    assert "left out who" in repr(estimate) and "<b>" not in estimate._repr_html_()
