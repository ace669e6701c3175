"""A law given by its precision, by its mean, by a saved file, or by arrays of parameters."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

from command import run, run_json
from variate import InputError, invwishart, matrixf, mvt, wishart

SCALE = np.array([[2.0, 0.5], [0.5, 1]])
LABELLED = ",a,b\na,2,0.5\nb,0.5,1\n"


@pytest.mark.parametrize(
    "make",
    [
        lambda **way: wishart(49, **way),
        lambda **way: wishart(1, allow_singular=True, **way),
        lambda **way: wishart(7, noncentrality=np.full((2, 2), 0.2), **way),
        lambda **way: invwishart(3.5, **way),
        lambda **way: invwishart(2.5, complex=True, **way),
        lambda **way: matrixf(4, 9, **way),
        lambda **way: invwishart([4, 50], **way),
    ],
)
def test_a_law_has_the_mean_that_it_is_given(make):
    mean = make(mean=SCALE).mean()
    np.testing.assert_allclose(mean, np.broadcast_to(SCALE, mean.shape), rtol=1e-14)
    np.testing.assert_allclose(make(precision=np.linalg.inv(SCALE)).scale, SCALE, rtol=1e-14)


def test_a_stack_may_be_given_in_each_way():
    stack = np.array([SCALE, 3 * SCALE])
    np.testing.assert_allclose(wishart.mean(5, mean=stack), stack)
    np.testing.assert_allclose(wishart.mean(5, precision=np.linalg.inv(stack)), 5 * stack)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: wishart(5), "give one of `scale`, `precision` and `mean`$"),
        (lambda: wishart(5, SCALE, mean=SCALE), "not `scale` and `mean`"),
        (lambda: invwishart(3, mean=SCALE), "only if df exceeds 3"),
        (lambda: matrixf(5, 3, mean=SCALE), "only if df2 exceeds 3"),
        (lambda: wishart(5, mean=SCALE, noncentrality=np.eye(2)), "`mean` less `noncentrality`"),
        (lambda: wishart(5, SCALE, jitter=None), "`jitter` must be a number"),
    ],
)
def test_a_law_that_is_not_defined_is_refused(make, words):
    with pytest.raises(InputError, match=words):
        make()


def test_the_command_draws_sample_covariances():
    report = run_json("wishart", "sample", "--df", 49, "--mean", "-", "--seed", 1, stdin=LABELLED)
    assert report["labels"] == ["a", "b"]
    np.testing.assert_allclose(report["draws"], wishart.sample(49, SCALE, seed=1) / 49)


def test_the_help_does_not_lead_to_the_inverse_of_a_bugs_prior():
    text = " ".join(run("invwishart", "sample", "-h").stdout.split())
    assert "as in BUGS" not in text and "the covariance has df k and scale R" in text


@pytest.mark.parametrize(
    "law",
    [
        wishart([5, 6], SCALE),
        wishart([5, 6], SCALE, jitter=0.5),
        invwishart([[5], [6]], [SCALE, 2 * SCALE, 3 * SCALE]),
        mvt([5, 6], SCALE, mean=[1, 2]),
    ],
)
def test_an_array_of_laws_is_a_law(law):
    assert isinstance(law, wishart.frozen | invwishart.frozen | mvt.frozen)
    assert law.dim == 2 and law.df.shape == law.batch and set(law.df.flat) == {5, 6}
    with pytest.raises((AttributeError, ValueError)):
        law.df[0] = 7
    np.testing.assert_array_equal(type(law)(**law.settings).mean(), law.mean())
    again = pickle.loads(pickle.dumps(law))
    assert np.array_equal(again.sample(3, seed=1), law.sample(3, seed=1))


def test_labelled_parameters_of_an_array_are_matched_by_name():
    law = matrixf(pd.Series({"x": 4, "y": 5}), pd.Series({"y": 20, "x": 10}), SCALE)
    assert law.df2.tolist() == [10, 20]


def test_a_fit_of_one_matrix_among_several_is_the_next_law(tmp_path):
    draws, fit, saved = (tmp_path / name for name in ("draws.csv", "fit.json", "saved.json"))
    law = ("--df", 9, "--scale", "-", "-n", 300, "--seed", 1, "--emit", "inverse,matrix,trace")
    run("invwishart", "sample", *law, "-o", draws, stdin=LABELLED)
    run("invwishart", "fit", draws, "--variable", "W", "-o", fit)
    expected = invwishart.fit(invwishart.sample(9, SCALE, 300, seed=1))
    # The file of draws stands for the law too, and an option overrides what a file holds.
    run("invwishart", "sample", "--from", fit, "--df", 5, "-n", 3, "--seed", 1, "-o", saved)
    report = run_json("invwishart", "stats", "--from", saved)
    assert report["labels"] == ["a", "b"] and report["parameters"]["df"] == 5
    np.testing.assert_allclose(report["mean"], expected.scale / 2)


def test_a_posterior_is_a_law_to_draw_from():
    posterior = {"df": 8, "scale": SCALE.tolist(), "mean": [[0, 0]], "kappa": [[1]]}
    saved = json.dumps({"columns": ["a", "b"], "posterior": posterior})
    report = run_json("invwishart", "stats", "--from", "-", stdin=saved)
    np.testing.assert_allclose(report["mean"], SCALE / 5)


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ('{"distribution": "invwishart", "df": 5, "scale": [[1]]}', "parameters of invwishart"),
        ('{"posterior": null}', "no closed form"),
        ('{"df": 5}', "has no scale; give --scale"),
        ('{"df": [5, 6], "scale": [[1]]}', "its df is not one number"),
        ("df,5", "no JSON object"),
    ],
)
def test_a_file_that_does_not_hold_the_law_is_refused(saved, words):
    assert words in run("wishart", "stats", "--from", "-", stdin=saved, status=2).stderr
