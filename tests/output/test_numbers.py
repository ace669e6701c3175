"""Whatever we write reads back as the same doubles."""

import csv
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from variate_cli.output.json_text import BULK, json_text
from variate_cli.output.numbers import Numbers
from variate_cli.output.results import Cells
from variate_cli.output.text import csv_line

TABLES = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=6))
BLOCKS = pytest.mark.parametrize("block", [Numbers, lambda table: Cells(table.tolist())])


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def assert_same_doubles(found, table):
    np.testing.assert_equal([[float(cell) for cell in row] for row in found], table.tolist())


@BLOCKS
@given(table=TABLES)
def test_csv_round_trip(block, table):
    lines = bytes(block(table).csv()).decode().split("\n")[:-1]
    assert_same_doubles([[cell or "nan" for cell in line.split(",")] for line in lines], table)


@BLOCKS
@given(table=TABLES, stem=st.text())
def test_jsonl_round_trip(block, table, stem):
    names = [f"{stem}{index}" for index in range(table.shape[1])]
    records = [strict_json(line) for line in bytes(block(table).jsonl(names)).splitlines()]
    assert all(list(record) == names for record in records)
    found = [["nan" if cell is None else cell for cell in record.values()] for record in records]
    assert_same_doubles(found, table)


def test_integer_columns_stand_beside_doubles():
    block = Numbers(np.array([[1, 1], [1, 20]]), np.array([0.5, -np.inf]), np.array([7, 8]))
    assert bytes(block.csv()) == b"1,1,0.5,7\n1,20,-inf,8\n"


@pytest.mark.parametrize("repeats", [1, BULK])
def test_json_is_strict(repeats):
    values = np.tile([math.inf, -math.inf, math.nan, 0.1], (repeats, 1))
    assert strict_json(json_text({"m": values})) == {
        "m": [["Infinity", "-Infinity", None, 0.1]] * repeats
    }


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=2))
def test_csv_text_is_kept_but_never_a_formula(labels):
    (cells,) = csv.reader([csv_line(labels).decode()])
    for label, cell in zip(labels, cells, strict=True):
        assert cell in (label, f"'{label}")
        assert not cell.startswith(("=", "@"))


def test_only_formulas_get_an_apostrophe():
    assert csv_line(["-1.5", "-A1", "+cmd|x", "a=b"]) == b"-1.5,'-A1,'+cmd|x,a=b\n"
