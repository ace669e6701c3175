"""Files as people save them. Each is read right, or refused with the option that settles it."""

import json
from pathlib import Path

import numpy as np
import pytest

from loading import load, load_returns
from variate import InputError
from variate.tables import DataError
from variate_cli.commands.data_sets import column_names
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.chains import read_chains
from variate_cli.input.shapes.matrix import read_matrix, read_rectangle
from variate_cli.input.table import open_table

FILES = Path(__file__).parent.parent / "fixtures" / "files"
CASES = json.loads((FILES / "expected.json").read_text())
# What the refusal must name, and the options or columns with which the file is then read.
REFUSED = {
    "sentinel_a.csv": ("--na -99.99", ReadOptions(na="-99.99"), ()),
    "sections_a.csv": ("--table", ReadOptions(table=1), ()),
    "ohlcv_a.csv": ("--columns", ReadOptions(), ["Close"]),
    "dose_counts_up.csv": ("--columns", ReadOptions(), ["dose", "len", "wid"]),
}


def cases(key):
    return [name for name, case in CASES.items() if key in case["right"]]


def read(name, reader):
    command, path = CASES[name]["command"], str(FILES / name)
    named = command[command.index("--columns") + 1] if "--columns" in command else None
    options, columns = ReadOptions(), column_names("--columns", named)
    if name in REFUSED:
        remedy, settled, columns = REFUSED[name]
        with pytest.raises(InputError, match=remedy):
            reader(path, options, ())
        options = settled
    return reader(path, options, columns)


@pytest.mark.usefixtures("any_chunking")
@pytest.mark.parametrize("name", cases("historical_var"))
def test_prices_and_returns(name):
    prices, right = "--prices" in CASES[name]["command"] or None, CASES[name]["right"]
    data = read(name, lambda *arguments: load_returns(*arguments, prices))
    assert list(data.columns) == right.get("columns", list(data.columns))
    losses = -data.values.mean(axis=1)
    assert np.nanquantile(losses, 0.99) == pytest.approx(right["historical_var"], rel=1e-9)


@pytest.mark.usefixtures("any_chunking")
@pytest.mark.parametrize("name", cases("means"))
def test_data_sets(name):
    if "summary" in CASES[name]["kind"]:
        line = 2 if name == "total_first.csv" else "2[78]"
        with pytest.raises(InputError, match=f"line {line}: this row sums up"):
            read(name, load)
    else:
        data = read(name, load)
        means = dict(zip(data.columns, data.values.mean(axis=0), strict=True))
        assert means == pytest.approx(CASES[name]["right"]["means"])


@pytest.mark.parametrize("name", cases("matrix"))
def test_matrices(name):
    matrix, right = read_matrix(str(FILES / name), ReadOptions()), CASES[name]["right"]
    assert list(matrix.labels) == right["labels"]
    np.testing.assert_allclose(matrix.values, right["matrix"], rtol=1e-7)
    assert np.array_equal(matrix.values, matrix.values.T)


def chains_of(*names):
    return read_chains([str(FILES / name) for name in names], ReadOptions())


@pytest.mark.parametrize("name", cases("rhat"))
def test_chains(name):
    from variate.validate.chains import validate_chains

    chains = chains_of(*CASES[name]["command"][2:])
    summary = validate_chains(chains.draws, chains.variables).summary
    assert {row.variable: row.rhat for row in summary} == pytest.approx(
        CASES[name]["right"]["rhat"]
    )


def test_a_parameter_named_like_a_counter_is_a_variable():
    chains = chains_of("parameter_named_like_a_counter_1.csv")
    assert chains.variables == ["lp__", "mu", "draw"]
    assert chains.draws[0, :2, 2].tolist() == [-0.4579612, 0.9786188]


def test_a_column_for_each_chain():
    assert chains_of("a_column_per_chain.csv").draws[:, 0, 0].tolist() == [
        -0.432,
        -1.903,
        -0.689,
        5.264,
    ]


def test_prices_with_a_zero_are_not_returns():
    with pytest.raises(InputError, match="--prices"):
        load_returns(str(FILES / "prices_with_a_zero.csv"), ReadOptions())
    with pytest.raises(InputError, match="line 9: the price of B is 0") as caught:
        load_returns(str(FILES / "prices_with_a_zero.csv"), ReadOptions(), prices=True)
    assert not isinstance(caught.value, DataError)


def test_full_rows_that_start_with_a_hash_are_kept():
    (frame,) = open_table(str(FILES / "hash_labels.csv"), ReadOptions()).frames()
    assert frame.cells(0) == ["a", "# of visits", "# 3", "b"]


def test_a_first_row_like_the_header_of_pandas_is_not_guessed():
    path = str(FILES / "default_header_row.csv")
    with pytest.raises(InputError, match="--header"):
        read_rectangle(path, ReadOptions())
    assert read_rectangle(path, ReadOptions(header=True)).values.tolist() == [[0.5, 0.3, 0.2]]


def test_a_text_predictor_is_a_factor():
    data = load(str(FILES / "categorical_a.csv"), ReadOptions(), ["crop"], ["water:plot"])
    levels, codes = data.predictors["plot"]
    assert [levels[code] for code in codes[:3]] == ["north", "south", "west"]
    assert data.predictors["water"][:3].tolist() == [8.9, 10.5, 11.5]
