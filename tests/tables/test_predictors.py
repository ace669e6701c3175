"""Whether a predictor is a slope or a factor, and what a product of terms stands for."""

import csv

import numpy as np
import pandas as pd
import pytest

from variate import InputError
from variate.tables import Factor, expand_terms, model_columns, observations, rows_like
from variate_cli.commands.data_sets import opened
from variate_cli.input.options import ReadOptions

Y = np.random.default_rng(2).normal(size=36)


def coded(first, count):
    return pd.DataFrame({"y": Y, "diet": first + np.arange(36) % count})


@pytest.mark.parametrize(("first", "count"), [(0, 3), (1, 3), (1, 8)])
def test_a_few_consecutive_codes_are_asked_about(first, count):
    frame = coded(first, count)
    with pytest.raises(InputError, match=f'only {first} to {first + count - 1}.*`factors="diet"`'):
        model_columns(frame, ["diet"])
    assert model_columns(frame, ["diet"], numeric="diet").labels == ("diet",)
    assert len(model_columns(frame, ["diet"], factors="diet").labels) == count - 1
    settled = observations(frame, predictors=["diet"], numeric="diet").predictors
    assert np.array_equal(model_columns(settled).values[:, 0], frame.diet)


@pytest.mark.parametrize(
    "x", [coded(0, 2), coded(1, 9), coded(2, 4), coded(0, 3) * 2, coded(1, 4)[:7]]
)
def test_other_numbers_are_slopes(x):
    assert model_columns(x, ["diet"]).labels == ("diet",)


def test_codes_that_are_quoted_or_categories_are_a_factor(as_file):
    text = coded(1, 9).astype({"diet": str})
    with opened(str(as_file(text, quoting=csv.QUOTE_NONNUMERIC)), ReadOptions()) as file:
        for table in (file, text, coded(1, 9).astype({"diet": "category"})):
            assert isinstance(observations(table, predictors="diet").predictors["diet"], Factor)


def test_a_code_for_missing_in_a_predictor():
    x = pd.DataFrame({"age": [*(30 + 3 * Y).round(), -99]})
    with pytest.raises(InputError, match='`na="-99"`'):
        model_columns(x)
    assert np.isnan(model_columns(x, na=-99).values[-1, 0])


@pytest.mark.parametrize(
    ("terms", "expanded"),
    [
        ("a*b", "a b a:b"),
        ("b,a * b,a", "b a a:b"),
        ("a*b*c", "a b c a:b a:c b:c a:b:c"),
        ("a*b,c*b,b:a", "a b a:b c c:b"),
        ("w*h,a", "w*h a"),
        ("a,a", "a a"),
    ],
)
def test_products_of_terms(terms, expanded):
    assert expand_terms(terms, ["a", "b", "c", "w*h"]) == expanded.split()


def test_a_product_is_coded_as_its_terms():
    x = {"g": [*"pq"] * 18, "w": Y}
    found = model_columns(x, ["g*w"])
    assert found.labels == ("g=q", "w", "g=q:w")
    assert np.array_equal(found.values[:, 2], Y * (np.arange(36) % 2))


def test_new_rows_are_read_as_the_old_were():
    old = observations(coded(1, 4).assign(w=Y), columns="y", predictors="diet,w", factors="diet")
    new = {"W": [0.5, -9], "diet": [4, 2], "pen": ["north", None]}
    variables, groups = rows_like(new, old.predictors, "pen", na="w=-9,y=99")
    assert (variables["diet"].levels, groups.tolist()) == (("2", "4"), ["north", None])
    np.testing.assert_array_equal(variables["w"], [0.5, np.nan])
    assert rows_like(new, old.predictors, "farm")[1].tolist() == [None, None]
