"""Which columns of a table of draws tell the chains apart, weigh the rows, or are variables."""

import numpy as np
import pandas as pd
import pytest

from variate import InputError
from variate.tables import chains

RNG = np.random.default_rng(13)
MU = RNG.normal(size=60)
RUNS, TURNS = np.arange(60) // 20, np.arange(60) % 3
BY_RUNS, BY_TURNS = MU.reshape(3, 20), MU.reshape(20, 3).T


@pytest.mark.parametrize(("codes", "expected"), [(RUNS, BY_RUNS), (TURNS, BY_TURNS)])
@pytest.mark.parametrize("spelled", [np.asarray, np.array([*"ABC"]).take])
def test_a_column_that_divides_the_rows(codes, expected, spelled):
    for name in ("chain", "Replicate_ID", "walker"):
        assert np.array_equal(chains({"mu": MU, name: spelled(codes)}).draws[..., 0], expected)
    table = {"mu": MU, "k": spelled(codes)}
    with pytest.raises(InputError, match='`chain_column="k"`'):
        chains(table)
    assert np.array_equal(chains(table, chain_column="k").draws[..., 0], expected)
    assert chains(table, exclude="k").draws.shape == (1, 60, 1)


def test_a_discrete_parameter_is_a_variable():
    assert chains({"mu": MU, "run": RNG.integers(0, 3, 60)}).variables == ["mu", "run"]
    assert chains({"mu": MU, "k": RUNS}, numeric="k").variables == ["mu", "k"]
    assert chains({"mu": MU, "k": RUNS, "chain": TURNS}).variables == ["mu", "k"]


def test_other_text_is_left_out_with_a_note():
    found = chains({"mu": MU, "tree": RNG.choice(["p.q", "q.p"], 60)})
    assert (found.variables, found.notes) == (["mu"], ("left out tree (text)",))


def test_weights_repeat_the_rows():
    counts = RNG.integers(1, 9, 60)
    table = {"weight": counts, "mu": MU}
    with pytest.raises(InputError, match=r'`weight_column="weight"`.*`numeric="weight"`'):
        chains(table)
    assert np.array_equal(chains(table, weight_column="weight").draws.ravel(), MU.repeat(counts))
    assert chains(table, numeric="weight").variables == ["weight", "mu"]
    with pytest.raises(InputError, match='`exclude="weight"`'):
        chains({"weight": counts / 7, "mu": MU})
    with pytest.raises(InputError, match="no number of draws"):
        chains({"w": counts + 0.5, "mu": MU}, weight_column="w")
    assert chains({"mu": MU, "weight": counts / 7}).variables == ["mu", "weight"]


def test_chains_of_different_lengths_are_cut_to_the_shortest():
    frame = pd.DataFrame({"chain": RUNS, "mu": MU})[:55]
    for data in (frame, [part[["mu"]] for _, part in frame.groupby("chain")]):
        found = chains(data, warm_up=2)
        assert np.array_equal(found.draws[..., 0], BY_RUNS[:, 2:15])
        assert "have 13 to 18 draws" in found.notes[-1] and "left out 10" in found.notes[-1]


def test_variables_are_chosen_by_pattern():
    first = {"b[1]": MU, "b[2]": -MU, "sigma": MU**2}
    second = {"sigma": MU, "b[2]": MU, "b[1]": 2 * MU, "extra": MU}
    with pytest.raises(InputError, match='`exclude="extra"`'):
        chains([first, second])
    assert chains([first, second], exclude="extra,b*").variables == ["sigma"]
    assert np.array_equal(chains([first, second], columns="b*").draws[1, :, 0], 2 * MU)
