"""The parts of the estimators, against the same formulas written row by row with dense algebra."""

import numpy as np
import pytest
from scipy import optimize, special

from variate import InputError
from variate.inference import covariance
from variate.inference._covariance.factor import fit_one_factor
from variate.inference.estimators import GappyRows, RowSums, shrunk_fit, unshrunk_along

RNG = np.random.default_rng(21)
WHOLE = RNG.normal(size=(150, 5)) + RNG.normal(size=(150, 2)) @ RNG.normal(0.8, 1, (2, 5)) + 3
TABLE = np.where(RNG.random(WHOLE.shape) < 0.08, np.nan, WHOLE)
TABLE[:90, 3] = np.nan  # A late column.
WEIGHTS = np.array([1.0, -0.5, 0.3, 2.0, 0.7])


def conditional(row, mean, matrix):
    """The mean and covariance of the whole row, given the values that it has."""
    seen = ~np.isnan(row)
    slopes = np.linalg.solve(matrix[np.ix_(seen, seen)], matrix[seen]).T
    return mean + slopes @ (row - mean)[seen], matrix - slopes @ matrix[seen]


def test_a_combination_given_each_row():
    fit = shrunk_fit(GappyRows.of(TABLE))
    laws = [conditional(row, *fit.estimate()) for row in TABLE]
    means, variances = fit.combination(TABLE, WEIGHTS)
    np.testing.assert_allclose(means, [mean @ WEIGHTS for mean, _ in laws])
    np.testing.assert_allclose(variances, [WEIGHTS @ own @ WEIGHTS for _, own in laws], atol=1e-10)


def test_a_shrunk_fit_is_the_weighted_mean_of_the_filled_rows_and_the_target():
    table = np.delete(TABLE, 3, axis=1)
    fit = shrunk_fit(GappyRows.of(table), prior_rows=30, tolerance=1e-12)
    filled, hidden = zip(*(conditional(row, *fit.estimate()) for row in table), strict=True)
    sample = np.cov(np.transpose(filled)) + np.sum(hidden, axis=0) / 149
    target = fit.data.in_data_units(np.zeros(4), fit.target)[1]
    np.testing.assert_allclose(fit.estimate()[0], np.mean(filled, axis=0))
    np.testing.assert_allclose(fit.estimate()[1], (149 * sample + 30 * target) / 179)
    np.testing.assert_allclose(fit.expected_sample()[1], sample)


def test_with_gaps_the_target_is_worth_what_the_likelihood_says():
    rows = WHOLE + RNG.normal(size=(150, 1)) * [3, -3, 0, 1, 2]
    rows[:100, 0][rows[:100, 1] > 6] = np.nan  # The values that remain have a biased mean.
    fit = shrunk_fit(GappyRows.of(rows))
    order, sds = fit.data.order, fit.data.deviations
    filled, hidden = zip(*(conditional(row, *fit.estimate()) for row in rows), strict=True)
    df = len(rows) - 1
    scatter = (df * np.cov(np.transpose(filled)) + np.sum(hidden, axis=0)) / np.outer(sds, sds)

    def loss(k):
        before, after = (k + 6) / 2, (k + 6 + df) / 2
        posterior = np.linalg.slogdet(k * fit.target + scatter[np.ix_(order, order)])[1]
        gammas = special.multigammaln(before, 5) - special.multigammaln(after, 5)
        return after * posterior - before * np.linalg.slogdet(k * fit.target)[1] + gammas

    assert fit.data.widths == [6]
    likeliest = optimize.minimize_scalar(loss, bounds=(1, 49)).x
    assert fit.prior_rows == pytest.approx(likeliest, rel=1e-3)


def test_one_factor_is_a_fixed_point_of_its_regressions():
    data = GappyRows.of(TABLE)
    mean, (loadings, noise) = fit_one_factor(data)
    scores = ((TABLE - np.nanmean(TABLE, axis=0)) / np.nanstd(TABLE, axis=0))[:, data.order]
    seen = ~np.isnan(scores)
    variances = 1 / (1 + seen @ (loadings**2 / noise))
    factors = variances * np.nansum((scores - mean) * loadings / noise, axis=1)
    level, spread = factors.mean(), np.sqrt(factors.var() + variances.mean())
    for column, rows in enumerate(seen.T):
        own, count = scores[rows, column], rows.sum()
        joint = np.mean(own * factors[rows])
        slope = joint / (factors[rows].var() + variances[rows].mean())
        residual = (count * (1 - slope * joint) + 1) / (count - 1)
        expected = slope * (level - factors[rows].mean()), slope * spread, residual
        assert (mean[column], loadings[column], noise[column]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("weights", [WEIGHTS, WEIGHTS * [1, 1, 1, 0, 1]])
def test_a_combination_can_be_freed_from_the_prior(weights):
    table = WHOLE.copy()
    table[:90, 3] = np.nan
    matrix = unshrunk_along(shrunk_fit(GappyRows.of(table), 80), weights).estimate()[1]
    long = weights * [1, 1, 1, 0, 1]
    assert long @ matrix @ long == pytest.approx(np.var(WHOLE @ long, ddof=1), rel=1e-4)
    assert weights @ matrix @ weights == pytest.approx(np.var(WHOLE @ weights), rel=0.15)


def test_rows_can_be_taken_out_of_their_sums():
    rest = RowSums.of(WHOLE).without(WHOLE[:40])
    np.testing.assert_allclose(rest.mean, WHOLE[40:].mean(axis=0))
    np.testing.assert_allclose(rest.scatter(), 109 * np.cov(WHOLE[40:].T))


def test_ledoit_and_wolf_by_their_lemmas_in_blocks():
    rows = RNG.normal(size=(30_000, 3)) * [1, 1.01, 0.99] + np.linspace(0, 0.1, 30_000)[:, None]
    centred = rows - rows.mean(axis=0)
    sample = centred.T @ centred / len(rows)
    noise = np.square(centred[:, :, None] * centred[:, None] - sample).sum() / len(rows) ** 2
    weight = noise / np.square(sample - np.eye(3) * sample.trace() / 3).sum()
    estimate = covariance(iter(np.split(rows, 30)), "ledoit-wolf")
    assert weight < 1 and estimate.shrinkage == pytest.approx(weight, rel=1e-9)


def test_collinear_columns_are_named():
    table = {"a": WHOLE[:, 0], "b": WHOLE[:, 1], "c": TABLE[:, 2], "s": WHOLE[:, :2].sum(axis=1)}
    with pytest.raises(InputError, match='a, b and s are collinear; add `exclude="s"`'):
        covariance(table)
    assert covariance(table, exclude="s").method == "ml"


def test_progress_adds_up_to_the_whole():
    shares = []
    covariance(TABLE, progress=shares.append)
    assert sum(shares) == pytest.approx(1) and min(shares) >= 0


@pytest.mark.parametrize("row", [0, 149])
def test_a_gap_is_found_in_any_row(row):
    table = WHOLE.copy()
    table[row, 2] = np.nan
    expected = np.cov(np.delete(WHOLE, row, axis=0).T)
    np.testing.assert_allclose(covariance(table, "sample").matrix, expected)


def test_sums_describe_the_same_rows_from_any_origin():
    shifted = RowSums.of(WHOLE).shifted(WEIGHTS)
    np.testing.assert_allclose(shifted.mean, WHOLE.mean(axis=0))
    np.testing.assert_allclose(shifted.scatter(), 149 * np.cov(WHOLE.T))
