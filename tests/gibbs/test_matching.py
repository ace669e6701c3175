"""Rows, levels and bounds are matched by what they name, however they are written."""

import numpy as np
import pandas as pd
import pytest

from command import run
from variate import InputError, gibbs

SHORT = {"n": 10, "chains": 1, "burn_in": 5, "seed": 1}
DATA = pd.DataFrame(np.random.default_rng(1).normal(size=(12, 2)), columns=["y", "t"])


def test_shuffled_series_in_a_mapping_are_refused():
    with pytest.raises(InputError, match=r"y and x\['t'\] have the same row labels"):
        gibbs.regression(DATA.y, {"t": DATA.t[::-1]}, **SHORT)
    with pytest.raises(InputError, match="the same row labels in different orders"):
        gibbs.covariance({"y": DATA.y, "t": DATA.t[::-1]}, **SHORT)


def test_a_list_of_records_is_a_table():
    records = DATA.to_dict("records")
    records[3] = dict(reversed(records[3].items()))
    found, expected = (gibbs.covariance(table, **SHORT) for table in (records, DATA))
    assert found.variables == expected.variables
    np.testing.assert_allclose(found.draws, expected.draws)


def test_bounds_are_matched_with_the_mean_if_the_matrix_has_no_labels():
    draws = gibbs.normal(np.eye(2), {"b": 0, "a": 0}, lower={"a": 20, "b": -9}, **SHORT)["x"]
    assert (draws[..., 0] < 9).all() and (draws[..., 1] > 20).all()


@pytest.mark.parametrize(
    "mean",
    [
        {"z": [3, 4], "y": [1, 2]},
        {"z": {"t": 4, "Intercept": 3}, "y": {"Intercept": 1, "t": 2}},
        [pd.Series({"z": 3, "y": 1}), pd.Series({"y": 2, "z": 4})],
    ],
)
def test_a_prior_mean_may_be_labelled_columns_or_rows(mean):
    responses = {"y": DATA.y, "z": DATA.t**2}
    run = gibbs.regression(responses, DATA.t, prior=gibbs.Prior(mean=mean), **SHORT)
    assert run.prior.mean.tolist() == [[1, 3], [2, 4]]


def test_new_rows_may_spell_levels_and_groups_in_another_way():
    x, groups = {"flag": [True, False] * 6}, ["1", "2", "02"] * 4

    def predicted(flag, group):
        new = {"predict": {"flag": [flag]}, "predict_by": [group]}
        return gibbs.hierarchical(DATA.y, x, groups, **new, **SHORT)

    assert (predicted("TRUE", "1.0")["y"] == predicted(True, "1")["y"]).all()
    assert predicted(True, "02").rows_in_new_groups == 0
    assert predicted(True, "2.0").rows_in_new_groups == 1  # It could be either 2 or 02.


def test_a_response_cannot_be_part_of_a_term(tmp_path):
    DATA.to_csv(path := tmp_path / "data.csv", index=False)
    result = run("gibbs", "regression", str(path), "--y", "y", "--x", "y:t", status=2)
    assert "y is a response" in result.stderr


def test_a_loop_over_a_run_gives_its_quantities():
    assert list(gibbs.covariance(DATA, **SHORT)) == ["mu", "Sigma", "Cor"]


def test_a_code_in_a_named_response_stops_as_it_does_in_a_file():
    rng = np.random.default_rng(1)
    gain, dose = pd.Series(rng.normal(size=40), name="gain"), pd.DataFrame({"dose": rng.random(40)})
    gain[7] = -999
    with pytest.raises(InputError, match="-999"):
        gibbs.regression(gain, dose)
