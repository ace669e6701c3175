import numpy as np
import pytest
from scipy import stats

from simulated_draws import FAULTS, SCALE, bartlett, chained, correlated, printed, with_repeat
from variate import InputError
from variate.validate.draws import validate_draws

UNEQUAL = SCALE * np.outer([1, 2, 3], [1, 2, 3])


@pytest.fixture
def rng():
    return np.random.default_rng(2)


def failed(verdict):
    return {check.name for check in verdict.checks if not check.ok}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_promised_faults_are_caught_and_named(fault, rng):
    make, words = FAULTS[fault]
    verdicts = [validate_draws(make(rng), 6, SCALE) for _ in range(5)]
    assert not any(verdict.ok for verdict in verdicts)
    assert sum(words in verdict.cause for verdict in verdicts) >= 4


@pytest.mark.parametrize(
    ("df", "inverse", "form"), [(6, False, ".17g"), (2.1, False, ".6g"), (2.1, True, ".6g")]
)
def test_false_alarms_stay_below_alpha(df, inverse, form, rng):
    samples = printed(bartlett(rng, 150 * 30, df, SCALE, inverse), form).reshape(150, 30, 3, 3)
    alarms = sum(not validate_draws(x, df, SCALE, inverse=inverse, alpha=0.2).ok for x in samples)
    assert 5 <= alarms <= stats.binom.ppf(0.99, 150, 0.2)


@pytest.mark.parametrize("inverse", [False, True])
@pytest.mark.parametrize(
    ("scale", "df", "count", "form"),
    [
        (correlated(1), 0.1, 5000, ".6g"),
        (correlated(2), 1.1, 5000, ".6g"),
        (correlated(30), 29.1, 60, ".6g"),
        (correlated(70), 90, 6, ".17g"),
        (correlated(70), 69.2, 6, ".6g"),
        (correlated(4, 0.9999), 7, 1000, ".6g"),
        (SCALE * np.outer([1e-140, 1, 1e140], [1e-140, 1, 1e140]), 6, 1000, ".6g"),
        (SCALE, 1e6, 1000, ".6g"),
        (SCALE, 1e10, 1000, ".6g"),
        (SCALE, 1e10, 1000, ".17g"),
        (SCALE, 6, 1000, ".4f"),
        (SCALE, 6, 17, ".6g"),
    ],
)
def test_correct_draws_pass_however_they_are_printed(scale, df, count, form, inverse, rng):
    draws = printed(bartlett(rng, count, df, scale, inverse), form)
    assert failed(validate_draws(draws, df, scale, inverse=inverse)) == set()


@pytest.mark.parametrize("df", [2.1, 6])
@pytest.mark.parametrize("law", [stats.wishart, stats.invwishart])
@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_scipy_s_draws_pass(law, df, precision, rng):
    draws = law.rvs(df, UNEQUAL, size=1000, random_state=rng)
    draws = draws[np.abs(draws).max(axis=(1, 2)) < 1e38] if precision is np.float32 else draws
    assert validate_draws(draws.astype(precision), df, UNEQUAL, inverse=law is stats.invwishart).ok


@pytest.mark.parametrize("inverse", [False, True])
@pytest.mark.parametrize(
    ("df", "scale", "words"),
    [
        (6, UNEQUAL / 6, "the scale seems divided by df"),
        (6, np.linalg.inv(UNEQUAL), "the scale seems inverted"),
        (6, UNEQUAL @ UNEQUAL, "the scale seems squared"),
        (6, UNEQUAL * 3e250, "e+250 times the one given"),
        (6, UNEQUAL * 3e-250, "e-250 times the one given"),
        (8, UNEQUAL, "these look like df = 8"),
        (20, SCALE * 7, "another scale"),
    ],
)
def test_a_wrong_parameter_is_named(df, scale, words, inverse, rng):
    draws = bartlett(rng, 500, df, scale, inverse)
    assert words in validate_draws(draws, 6, UNEQUAL, inverse=inverse).cause


def test_the_other_law_is_recognised(rng):
    assert "add `inverse`" in validate_draws(bartlett(rng, 300, 6, SCALE, True), 6, SCALE).cause
    draws = bartlett(rng, 300, 6, SCALE)
    assert "drop `inverse`" in validate_draws(draws, 6, SCALE, inverse=True).cause


def from_factors(rng, spoil):
    low = np.linalg.cholesky(bartlett(rng, 3000, 6, np.eye(3)))
    spoil(low)
    return validate_draws(low @ low.mT, 6, np.eye(3))


def test_variates_of_the_wrong_shape_are_caught(rng):
    def uniform(low):
        low[:, 2, 0] = rng.uniform(-(3**0.5), 3**0.5, len(low))

    verdict = from_factors(rng, uniform)
    assert "each variable" in failed(verdict) and "variates" in verdict.cause


def test_dependence_between_entries_is_caught(rng):
    def mix(low):
        low[:, 2, 0] = 0.96 * low[:, 2, 0] + 0.28 * low[:, 2, 1]

    assert "independent entries" in failed(from_factors(rng, mix))


def test_dependence_between_draws_is_caught_across_chunks(rng):
    draws = bartlett(rng, 8000, 6, SCALE)
    verdict = validate_draws(iter(draws[np.argsort(draws[:, 0, 0])]), 6, SCALE)
    assert failed(verdict) == {"independent draws"} and "Markov" in verdict.cause


@pytest.mark.parametrize("lag", [1, 5, 100, 997])
def test_correlation_is_caught_at_any_lag(lag, rng):
    verdict = validate_draws(chained(rng, 2000, lag, 0.99), 6, SCALE)
    check = next(check for check in verdict.checks if check.name == "independent draws")
    assert not check.ok and f"at lag {lag}" in check.detail


def test_the_searches_over_lags_and_pairs_allow_for_their_size(rng):
    verdicts = [validate_draws(x, 6, SCALE) for x in np.split(bartlett(rng, 12_000, 6, SCALE), 40)]
    for name in ("independent draws", "repeats"):
        details = [c.detail for verdict in verdicts for c in verdict.checks if c.name == name]
        small = sum(float(detail.split()[2].rstrip(",")) < 0.3 for detail in details)
        assert len(details) == 40 and small <= stats.binom.ppf(0.9, 40, 0.3)


def test_correlation_is_caught_beyond_the_draws_that_are_kept(monkeypatch, rng):
    monkeypatch.setattr("variate.validate.draws._tally.EARLY_SCORES", 1)
    monkeypatch.setattr("variate.validate.draws._dependence.LONGEST_SERIES", 3000)
    draws = np.concatenate([bartlett(rng, 8000, 6, SCALE), chained(rng, 8000, 4000, 0.9)])
    assert failed(validate_draws(draws, 6, SCALE)) == {"independent draws"}


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_half_that_repeats_to_twelve_digits_is_caught(shuffled, rng):
    half = bartlett(rng, 500, 6, SCALE)
    again = printed(rng.permutation(half) if shuffled else half, ".12g")
    verdict = validate_draws(np.concatenate([half, again]), 6, SCALE)
    assert "repeats" in failed(verdict) and "recur" in verdict.cause


def test_variates_of_few_bits_are_not_taken_for_repeats(rng):
    low = np.linalg.cholesky(bartlett(rng, 20_000, 6, np.eye(3))).astype(np.float32)
    roots = np.linalg.cholesky(SCALE) @ low
    assert validate_draws(roots @ roots.mT, 6, SCALE).ok


@pytest.mark.parametrize("count", [1, 3, 16])
def test_too_few_draws_do_not_pass(count, rng):
    verdict = validate_draws(bartlett(rng, count, 6, SCALE), 6, SCALE)
    assert failed(verdict) == {"enough draws"} and "give 17" in verdict.cause


def test_a_repeat_is_told_from_a_coincidence_of_rounding(rng):
    scalars = printed(bartlett(rng, 10_000, 6, np.eye(1)), ".6g")
    assert len(np.unique(scalars)) < len(scalars) and validate_draws(scalars, 6, 1).ok
    draws = printed(with_repeat(rng, bartlett(rng, 10_000, 6, correlated(2))), ".6g")
    assert failed(validate_draws(draws, 6, correlated(2))) == {"repeats"}


def test_rounding_does_not_hide_a_gross_fault(rng):
    draws = printed(bartlett(rng, 300, 6, SCALE), ".6g")
    assert "variances" in failed(validate_draws(draws, 6, correlated(3, 0.99999)))
    assert "digits" in failed(validate_draws([6 * SCALE] * 50, 6, SCALE))


def test_a_fault_near_the_boundary_is_caught_in_six_digits(rng):
    draws = printed(bartlett(rng, 1000, 2.3, SCALE), ".6g")
    assert "df = 2.3" in validate_draws(draws, 2.1, SCALE).cause.replace("2.29", "2.3")


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [(0, -1, "negative eigenvalue"), (1, 50, "not symmetric"), (1, np.nan, "NaN")],
)
def test_a_matrix_outside_the_support_fails(column, value, words, rng):
    draws = bartlett(rng, 8000, 6, SCALE)  # The fault is in the second chunk.
    draws[7941, 0, column] = value
    (check,) = validate_draws(draws, 6, SCALE).checks
    assert not check.ok and "matrix 7,942" in check.detail and words in check.detail


def test_the_fault_said_to_be_detectable_is_detected(rng):
    detectable = validate_draws(bartlett(rng, 300, 6, SCALE), 6, SCALE).detectable
    for df, factor in ((6 + detectable.df, 1), (6, 1 + detectable.scale)):
        draws = bartlett(rng, 20 * 300, df, factor * SCALE).reshape(20, 300, 3, 3)
        assert sum(not validate_draws(x, 6, SCALE).ok for x in draws) >= 19
    assert detectable.df < 1


def test_the_verdict_does_not_depend_on_batching_or_threads(rng):
    draws, buffer = bartlett(rng, 24_000, 2.1, SCALE), np.empty((8000, 3, 3))
    reusing_one_buffer = (np.positive(part, out=buffer) for part in np.split(draws, 3))
    batched = validate_draws(reusing_one_buffer, 2.1, SCALE, threads=3)
    assert batched == validate_draws(draws, 2.1, SCALE, threads=1)


@pytest.mark.parametrize("alpha", [0, 1, np.nan])
def test_alpha_must_be_a_probability(alpha):
    with pytest.raises(InputError, match="alpha"):
        validate_draws([SCALE], 6, SCALE, alpha=alpha)
