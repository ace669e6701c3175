"""A run as plain data: whole quantities, chosen variables, tables, pickles and ArviZ."""

import os
import pickle
import tracemalloc
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from variate import InputError, gibbs
from variate.diagnostics import Summary
from variate_cli.output.delivery import Output
from variate_cli.output.summary import screenful, summary_table
from variate_cli.output.typeset import Page

IRIS = pd.read_csv(Path(__file__).parents[2] / "examples" / "data" / "iris_setosa.csv")
SHORT = {"n": 20, "chains": 3, "seed": 1}
Y, X = IRIS.set_axis(list("abcd"), axis=1)[["a", "b", "c"]], {"x": IRIS["Petal.Width"]}
RUN = gibbs.regression(Y, X, **SHORT)


def test_whole_quantities_hold_their_entries():
    assert RUN["B"].shape == (3, 20, 2, 3)
    assert np.array_equal(RUN["B"][:, :, 1, 0], RUN["B[x,a]"])
    assert np.array_equal(RUN["B[x,a]"], RUN.draws[:, :, RUN.variables.index("B[x,a]")])
    sigma = RUN["Sigma"]
    assert np.array_equal(sigma[:, :, 2, 0], RUN.draws[:, :, RUN.variables.index("Sigma[a,c]")])
    sds = np.sqrt(sigma.diagonal(axis1=2, axis2=3))
    assert RUN["Cor"] == pytest.approx(sigma / sds[..., None] / sds[..., None, :])
    assert list(dict(RUN)) == ["B", "Sigma", "Cor"]
    with pytest.raises(KeyError, match="which has B, Sigma and Cor"):
        RUN["mu"]


def test_the_table_has_a_row_for_each_draw():
    table = pd.DataFrame(RUN.table()).set_index([".chain", ".iteration"])
    assert table.shape == (60, 6 + 9 + 9)
    assert table.loc[(2, 5), "Sigma[c,a]"] == RUN["Sigma"][1, 4, 0, 2]


@pytest.mark.parametrize(
    "make",
    [
        lambda **sampling: gibbs.normal([[2, 1], [1, 2]], lower=0, **sampling),
        lambda **sampling: gibbs.covariance(IRIS, **sampling),
        lambda **sampling: gibbs.hierarchical(Y["a"], X, np.arange(50) % 5, **sampling),
        lambda **sampling: gibbs.sample({"x": lambda _, rng: rng.random()}, {"x": 0}, **sampling),
    ],
)
def test_a_run_survives_pickling(make):
    run = make(progress=lambda share: None, **SHORT)
    copy = pickle.loads(pickle.dumps(run))
    assert np.array_equal(copy.draws, run.draws)
    assert repr(copy.summary) == repr(run.summary) and copy.advice == run.advice


def test_a_run_goes_into_arviz():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # ArviZ announces its next version.
        posterior = RUN.to_arviz().posterior
    assert np.array_equal(posterior["B"].sel(predictor="x", response="c"), RUN["B[x,c]"])
    assert posterior["Sigma"].dims == ("chain", "draw", "response", "response_2")


@pytest.mark.parametrize(
    ("patterns", "names"),
    [
        ("Cor", "Cor[a,b] Cor[a,c] Cor[b,c]"),
        (["Sigma[c,a]", "B[*,b]", "B[x,b]"], "Sigma[a,c] B[Intercept,b] B[x,b]"),
        (["sigma[c, *]"], "Sigma[a,c] Sigma[b,c] Sigma[c,c]"),
    ],
)
def test_chosen_variables(patterns, names):
    rows = {row.variable: row for row in RUN.summary}
    chosen = gibbs.regression(Y, X, variables=patterns, **SHORT).summary
    assert chosen == [rows[name] for name in names.split()]


def test_a_pattern_that_matches_nothing_is_refused_before_sampling():
    with pytest.raises(InputError, match="mu, which matches no variable"):
        gibbs.regression(Y, X, variables="mu", progress=pytest.fail)


def test_variables_that_are_not_shown_must_converge_too():
    cov = [[1, 0, 0], [0, 1, 0.99999], [0, 0.99999, 1]]
    run = gibbs.normal(cov, variables="x[1]", seed=1)
    assert len(run.summary) == 1 and run.advice.startswith("not converged")


def test_the_advice_follows_the_diagnostics():
    run = gibbs.normal(1.0, seed=1)
    assert run.advice is None
    assert "ESS of x[1] is below 400" in replace(run, draws=run.draws[:, :50]).advice
    one_wider = run.draws * np.array([1, 1, 1, 1.5])[:, None, None]
    wide = replace(run, draws=np.tile(one_wider, (3, 1, 1)))
    assert "R-hat of x[1] is above 1.01" in wide.advice


def test_a_screenful_has_some_of_each_quantity_and_the_doubtful():
    names = ["sigma", *(f"B[{i}]" for i in range(3)), *(f"b[{i}]" for i in range(500))]
    places = screenful(list(map(Summary, names)), os.terminal_size((80, 24)), ["b[400]"])
    assert [names[place] for place in places] == [*names[:15], "b[400]"]


@pytest.mark.parametrize("width", range(60, 100, 5))
def test_an_interval_stays_in_one_panel(width):
    table = summary_table(gibbs.covariance(IRIS, **SHORT).summary, "", Output())
    lines = list(Page(width, False, None).lines(table))
    assert any("q2.5" in line and "q97.5" in line for line in lines)
    assert max(map(len, lines)) <= max(width, 65)


def test_summarising_takes_no_more_memory_than_the_limit_counts():
    tracemalloc.start()
    run = gibbs.normal(1.0, n=250_000, seed=1)
    assert run.summary[0].sd == pytest.approx(run.sample_covariance().item() ** 0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * run.draws.nbytes
    with pytest.raises(InputError, match="lower `n` to 31249750 or less"):
        gibbs.normal(1.0, n=10**8)


def test_ones_own_conditionals_get_a_chain_for_each_start_or_else_four():
    conditionals = {"a": lambda state, rng: rng.normal()}
    assert gibbs.sample(conditionals, {"a": 0.0}, n=10, seed=1)["a"].shape == (4, 10)
    assert gibbs.sample(conditionals, [{"a": 0.0}] * 3, n=10, seed=1)["a"].shape == (3, 10)
