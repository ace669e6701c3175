import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from variate import InputError
from variate_cli.input import frame as framing
from variate_cli.input.options import ReadOptions
from variate_cli.input.table import open_table
from variate_cli.output.rows import ExtendedRows

DATA = Path(__file__).parents[2] / "examples" / "data"


@pytest.fixture(params=[False, True], ids=["small", "large"])
def any_size(request, monkeypatch):
    """Large tables take another way to the same numbers."""
    if request.param:
        monkeypatch.setattr(framing, "LARGE_BYTES", 0)
        monkeypatch.setattr(framing, "COLUMNAR_CELLS", 0)


def numbers(path, *names, **options):
    opened = open_table(path, ReadOptions(**options))
    columns = list(map(opened.require, names))
    return [row for part in opened.frames() for row in part.block(columns).tolist()]


def copied(path, form):
    """The table with twice its column x appended."""
    opened = open_table(path, ReadOptions())
    x = opened.require("x")
    blocks = (ExtendedRows(part, [x], [2 * part.numbers(x)]) for part in opened.frames())
    names = [*opened.columns, "y"]
    return b"".join(b.csv() if form == "csv" else b.jsonl(names) for b in blocks).decode()


@pytest.mark.usefixtures("any_chunking", "any_size")
@pytest.mark.parametrize(
    "text",
    [
        "x,a\n0.5,1\n0.25,2\n",
        " X , A \r\n 0.5 , 1\r\n\r\n0.25, 2",
        "x;a\n0,5;1\n0,25;2\n;\n",
        "x,a\n(m),(s)\n0.5,1\n# 9,9\n0.25,2\nSource: our own\n",
        "x,a\n-,-\n0.5,1\n0.25,2\n",
        "x,a\n50%,$1\n0x1p-2,2\n",
        "s,x,a,note,\nu,0.5,1,first of two,\nv,0.25,2,the last one,\n",
        "sep=;\na;x\n1;0.5\n2;0.25\n",
        "x\ta\t\n0,5\t1\t\n  \n0,25\t2\t\n",
        "x   a\n0.5 1\n.25 2\n",
        '"x","a"\n"0,5","1"\n"0,25","2"\n',
        '"x" "a"\n"1" 0.5 1\n"2" 0.25 2\n',
        "Run 7 of 2024\n\nx,a\n0.5,1\n0.25,2\n",
        "Exported:,2024-01-01\nRows:,2\n\nx,a,note\n0.5,1,\n0.25,2,ok\n",
        "inputs,,notes\nx,a,note\n0.5,1,\n0.25,2,ok\n",
        "# model = m\nx,a\n# Adaptation terminated\n# 1, 2\n0.5,1\n0.25,2\n# \n#  Elapsed: 1 s\n",
        "# x,a\n0.5,1\n0.25,2\n",
        'id,x,a\n#1,0.5,1\n# off\n"two\nlines, one cell",0.25,2\n',
        'size,x,a\n5" disk,0.5,1\nItem 1,0.25,2\n',
        '[{"x": 0.5, "a": 1, "s": "}, {"}, {"a": "2", "x": 0.25, "n": [{"k": 1}, {"k": 2}]}]',
        '{"x": 0.5, "a": 1}\n\n{"a": 2, "x": 0.25}\n',
        '{"x": [0.5, 0.25], "a": [1, 2]}',
        '{"x": {"0": 0.5, "1": 0.25}, "a": {"0": 1, "1": 2}}',
        '{"columns": ["x", "a"], "index": [0, 1], "data": [[0.5, 1], [0.25, 2]]}',
        '[["x", "a"], [0.5, 1], [0.25, 2]]',
    ],
)
def test_dialects(text, saved):
    assert numbers(saved(text), "x", "a") == [[0.5, 1], [0.25, 2]]


@pytest.mark.usefixtures("any_chunking", "any_size")
@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("x,a\n1,2\n\n3,oops\n", "line 4, column a: 'oops' is not a number"),
        ("x,a\noops,2\n3,4\n", "line 2, column x"),
        ("x,a\nNA,NA\n3,4\n", "line 2, column x"),
        ("x,a\nm,s\n3,4\n", "line 2, column x"),
        ("x,a\n1,\n3,4\n", "line 2, column a: the cell is empty"),
        ("x,a\n1,2\n3,nan\n", "line 3, column a"),
        ("x,a\n1,2\n3,1e999\n", "line 3, column a"),
        ("x,a\n1,2\n3\n", "line 3: 1 cell found, but the header has 2"),
        ("x,a\n1,2\n0,5,4\n", "line 3: 3 cells found"),
        ("x,a\n0,5,1\n0,25,2\n", "line 2: 3 cells found"),
        ('x,a,s\n1,2,"open\n3,4,b\n', "line 2: a quotation mark is never closed"),
        ('x,a,s\n1,2,b\n3,4,"open\n', "line 3: a quotation mark is never closed"),
        ("x\ta\n1,250\t2\n", "--decimal"),
        ("x,x,a\n1,2,3\n", "2 columns named x"),
        ("x,b\n1,2\n", "no column a, only x and b"),
        ("2,5\n0.1,0.2\n", "--header or --no-header"),
        ('{"x": 1, "a": 2}\n{"x": 1, "a": true}\n', "line 2, column a: 'true'"),
        ('{"x": 1, "a": 2}\n{"x": 1,\n', "line 2: the JSON ends early"),
        ('[{"x": 1, "a": 2},\n{"x": 1}]', "record 2, column a"),
        ('[{"x": 1, "a": 2},\n{"x": 1, "a": 2},\n{"x" 1}]', "line 3: the JSON is not valid"),
        (" \n", "is empty"),
    ],
)
def test_faults_are_placed(text, fact, saved):
    with pytest.raises(InputError, match=fact):
        numbers(saved(text), "x", "a")


@pytest.mark.usefixtures("any_chunking", "any_size")
@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_json_lines_are_read_by_key(separators, saved):
    records = [{"df1": 1, "df2": 2.5}] * 3 + [{"df2": 3, "df1": 4}, {"df1": -5e-9, "df2": 6}]
    text = "".join(json.dumps(record, separators=separators) + "\n" for record in records)
    assert numbers(saved(text), "df1", "df2") == [[r["df1"], r["df2"]] for r in records]
    with pytest.raises(InputError, match="line 5"):
        numbers(saved(text[:-1] + "0\n"), "df1", "df2")


def test_no_row_is_lost_without_a_header(saved):
    assert numbers(saved("a,0.5\nb,0.25\n"), "2") == [[0.5], [0.25]]


def test_a_workbook(tmp_path):
    sheet = pd.DataFrame({"X": [0.1, 1 / 4], "a": ["1", "2,5"]})
    sheet.to_excel(tmp_path / "book.xlsx", startrow=1)
    assert numbers(str(tmp_path / "book.xlsx"), "x", "a") == [[0.1, 1], [0.25, 2.5]]


def test_numbers_below_the_double_range_keep_their_digits(saved):
    for text in ("x;a\n1,5e-400;1\n", '[{"x": 1.5e-400}]'):
        assert next(open_table(saved(text), ReadOptions()).frames()).numerals(0) == ["1.5e-400"]


@pytest.mark.usefixtures("any_size")
def test_unused_cells_are_copied_as_they_were(saved):
    path = saved('id,x,v,s\n007,0.50,1.10,"a, b"\n8,-1,-2,\n')
    assert copied(path, "csv") == '007,0.50,1.10,"a, b",1.0\n8,-1,-2,,-2.0\n'
    assert copied(path, "jsonl") == (
        '{"id": "007", "x": 0.50, "v": 1.10, "s": "a, b", "y": 1.0}\n'
        '{"id": 8, "x": -1, "v": -2, "s": null, "y": -2.0}\n'
    )
    assert copied(saved("x;v\n0,5;1,10\n"), "csv") == '0.5,"1,10",1.0\n'


@pytest.mark.usefixtures("any_size")
@pytest.mark.parametrize("formula", ["=1+1", "@a", "-2+3", "+a", "-A1"])
def test_a_formula_is_copied_as_text(formula, saved):
    assert copied(saved(f"s,x\n{formula},1\n"), "csv") == f"'{formula},1,2.0\n"
    assert copied(saved(f'x,s\n1,"{formula}"\n'), "csv") == f"1,'{formula},2.0\n"


@pytest.mark.usefixtures("any_size")
def test_json_lines_are_copied(saved):
    path = saved('{"x": 0.50, "n": 1.10}\n{"x": -1, "n": 2}\n')
    assert copied(path, "csv") == "0.50,1.10,1.0\n-1,2,-2.0\n"
    assert (
        copied(path, "jsonl") == '{"x": 0.50, "n": 1.10, "y": 1.0}\n{"x": -1, "n": 2, "y": -2.0}\n'
    )
    assert copied(saved('{"x": 1, "n": 2}\n{"n": 3, "x": 4}\n'), "csv") == "1,2,2.0\n4,3,8.0\n"
    assert copied(saved('{"x": 1, "n": NaN}\n'), "jsonl") == '{"x": 1, "n": "NaN", "y": 2.0}\n'
    assert copied(saved('{"x": 1, "y": 5}\n'), "jsonl") == '{"x": 1, "y.2": 5, "y": 2.0}\n'


def test_json_values_keep_their_types(saved):
    record = {"x": "Infinity", "s": "12", "t": True, "n": None, "deep": {"k": [1.5, "a"]}}
    assert json.loads(copied(saved(json.dumps(record)), "jsonl")) == {**record, "y": "Infinity"}


@pytest.mark.usefixtures("any_size")
@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.floats(-1e300, 1e300), st.text('ab1,;"\n# é|', max_size=6).map(str.strip)),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_comes_back(saved, rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("x", "note"), *rows])
    text = copied(saved(file.getvalue()), "csv")
    back = [(float(x), note, float(y)) for x, note, y in csv.reader(io.StringIO(text))]
    assert back == [(x, note, 2 * x) for x, note in rows]


def test_nested_lists_of_numbers_are_rows(saved):
    assert numbers(saved("[[2, 0.5], [0.5, 1]]"), "1", "2") == [[2, 0.5], [0.5, 1]]


def test_a_comma_before_a_space_is_no_decimal_mark(tmp_path):
    (tmp_path / "t.csv").write_text('.chain, .iteration, "x[1]"\n1, 1, 1.25\n1, 2, -0.5\n')
    (frame,) = open_table(str(tmp_path / "t.csv"), ReadOptions()).frames()
    assert frame.numbers(2).tolist() == [1.25, -0.5]
