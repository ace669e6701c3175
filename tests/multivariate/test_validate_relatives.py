"""`validate draws --law`, on draws that NumPy alone has made."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from command import run, run_json
from simulated_draws import MEAN, RELATIVES, RELATIVES_FAULTS, SCALE, onion, printed
from variate import InputError, lkj, mvnormal, wishart
from variate.validate.draws import validate_draws


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def failed(verdict):
    return {check.name for check in verdict.checks if not check.ok}


@pytest.mark.parametrize("fault", RELATIVES_FAULTS)
def test_a_planted_fault_is_caught_and_named(fault, rng):
    name, make, words = RELATIVES_FAULTS[fault]
    verdict = validate_draws(make(rng, 2000), RELATIVES[name][0])
    assert not verdict.ok and words in verdict.cause


@pytest.mark.parametrize("name", RELATIVES)
def test_correct_draws_pass_in_full_and_rounded(name, rng):
    law, make = RELATIVES[name]
    draws = make(rng, 6000)
    for saved in (draws, draws.astype(np.float32), draws.round(4)):
        assert failed(validate_draws(saved, law=law)) == set()


def test_false_alarms_stay_below_alpha_at_the_edge_of_the_support(rng):
    samples = printed(onion(rng, 60 * 40, 3, 0.1), ".6g").reshape(60, 40, 3, 3)
    alarms = sum(not validate_draws(x, lkj(3, 0.1), alpha=0.3).ok for x in samples)
    assert 1 <= alarms <= stats.binom.ppf(0.99, 60, 0.3)


def test_a_fault_at_the_edge_is_caught_in_six_digits(rng):
    assert not validate_draws(printed(onion(rng, 2000, 3, 0.15), ".6g"), lkj(3, 0.1)).ok


@pytest.mark.parametrize(
    ("name", "entry", "value", "words"),
    [
        ("lkj(4, 2)", (1, 1), 0.99, "matrix 42: [2,2] is 0.99, not 1"),
        ("matrixbeta(3, 5, 8)", (0, 0), 1.001, "matrix 42: outside the support"),
        ("matrixf(5, 9)", (2, 2), -1, "matrix 42: outside the support"),
        ("mvt(4)", (1,), np.nan, "row 42: variable 2 is nan"),
    ],
)
def test_a_draw_outside_the_support_fails(name, entry, value, words, rng):
    law, make = RELATIVES[name]
    draws = make(rng, 50)
    draws[(41, *entry)] = value
    (check,) = validate_draws(draws, law).checks
    assert not check.ok and words in check.detail


def test_rows_too_coarse_to_judge_fail_for_their_digits_alone(rng):
    law, make = RELATIVES["mvnormal"]
    assert failed(validate_draws(make(rng, 5000).round(), law)) == {"digits"}


def test_columns_are_matched_by_name(rng):
    names = ["a", "b", "c"]
    table = pd.DataFrame(rng.multivariate_normal(MEAN, SCALE, 300), columns=names)
    law = mvnormal(pd.DataFrame(SCALE, names, names), mean=MEAN)
    assert validate_draws(table[["c", "a", "b"]], law).ok


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ((), {}, "give either"),
        ((6, SCALE), {"law": lkj(3, 1)}, "give either"),
        ((), {"law": "lkj"}, "must be one law with"),
        ((wishart([6, 7], SCALE),), {}, "must be one law"),
        ((mvnormal(SCALE),), {"emit": "cholesky"}, "is for matrices"),
    ],
)
def test_a_law_that_cannot_be_judged_is_refused(arguments, options, words):
    with pytest.raises(InputError, match=words):
        validate_draws([SCALE], *arguments, **options)


@pytest.mark.parametrize(
    ("law", "right", "wrong", "cause"),
    [
        ("lkj", "--dim 3 --eta 2", "--dim 3 --eta 4", "eta = "),
        ("mvt", "--df 4 --dim 2 --mean 1,2", "--df 4 --dim 2", "another mean"),
    ],
)
def test_the_command_judges_a_pipe(law, right, wrong, cause):
    draws = run(law, "sample", *right.split(), "-n", 1000, "--seed", 1).stdout
    assert run_json("validate", "draws", "--law", law, *right.split(), stdin=draws)["draws"] == 1000
    verdict = run_json("validate", "draws", "--law", law, *wrong.split(), stdin=draws, status=1)
    assert cause in verdict["cause"]
