import math

import pytest

from variate import InputError
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.matrix import read_vector


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("0.25,0.75", None),
        ("0.25\n0.75\n", None),
        ("0,25;0,75\n", None),
        ("[0.25, 0.75]", None),
        ("[0.25 0.75]", None),
        ("[1] 0.25 0.75\n", None),
        ("weight\n0.25\n0.75\n", None),
        ("weight\n0,25\n0,75\n", None),
        ("a,b\n0.25,0.75\n", ("a", "b")),
        (",a,b\n0,0.25,0.75\n", ("a", "b")),
        ("   a    b\n0.25 0.75\n", ("a", "b")),
        ("a,0.25\nb,0.75\n", ("a", "b")),
        ("a;0,25\nb;0,75\n", ("a", "b")),
        ("asset,weight\na,0.25\nb,0.75\n", ("a", "b")),
        ("Fund 1,0.25\nFund 2,0.75\n", ("Fund 1", "Fund 2")),
        (",0\na,0.25\nb,0.75\n", ("a", "b")),
        ('"","x"\n"1",0.25\n"2",0.75\n', ("1", "2")),
        ('"x"\n"a" 0.25\n"b" 0.75\n', ("a", "b")),
        ("a    0.25\nb    0.75\ndtype: float64\n", ("a", "b")),
        ('{"a": 0.25, "b": 0.75}', ("a", "b")),
        ('{"w": {"a": 0.25, "b": 0.75}}', ("a", "b")),
        ('{"name": null, "index": ["a", "b"], "data": [0.25, 0.75]}', ("a", "b")),
        ('[{"asset": "a", "w": 0.25}, {"asset": "b", "w": 0.75}]', ("a", "b")),
    ],
)
def test_rows_and_columns(text, labels, saved):
    vector = read_vector(saved(text), ReadOptions())
    assert (vector.values.tolist(), vector.axes[0]) == ([0.25, 0.75], labels)


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("a 0,25\nb 0,75\n", "two readings"),
        ("0,25\n0,75\n", "--decimal"),
        ("1,2\n3,4\n", "one row or one column"),
        ("a,0.25\nb,\nc,0.75\n", "line 2"),
        ("0.25\nO.5\n0.75\n", "line 2"),
        ("O.5\n0.25\n0.75\n", "line 1"),
        ("NA\n0.25\n0.75\n", "line 1"),
        ("O.5,0.25,0.75\n", "column 1"),
        ("a,0.25\na,0.75\n", "twice"),
    ],
)
def test_faults(text, fact, saved):
    with pytest.raises(InputError, match=fact):
        read_vector(saved(text), ReadOptions())


@pytest.mark.parametrize("literal", ["-inf,0,inf", "[-Infinity, 0, Inf]", '["-Infinity",0,"inf"]'])
def test_infinities_where_allowed(literal):
    assert read_vector(literal, ReadOptions(), True).values.tolist() == [-math.inf, 0, math.inf]
    with pytest.raises(InputError, match="not a finite number"):
        read_vector(literal, ReadOptions())


@pytest.mark.parametrize("literal", ["gold=0.25", '{"gold": 0.25}', "gold = 25%,S&P 500=0.75"])
def test_labels_in_a_literal(literal):
    vector = read_vector(literal, ReadOptions())
    assert (vector.axes[0][0], vector.values[0]) == ("gold", 0.25)
