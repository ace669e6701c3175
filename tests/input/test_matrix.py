import json
import os
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from variate import InputError
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.matrix import read_matrix, read_rectangle

FIXTURES = Path(__file__).parent.parent / "fixtures" / "matrices"
GOOD = json.loads((FIXTURES / "good" / "expected.json").read_text())
SETTLED_BY = {
    "pandas_tenors_noindex.csv": ReadOptions(header=True),
    "tenors_zero_corner.csv": ReadOptions(header=True, row_labels=True),
}
SMALL = [[2, 0.5], [0.5, 1]]


def read(source, **options):
    return read_matrix(str(source), ReadOptions(**options))


def message(source, **options):
    with pytest.raises(InputError) as caught:
        read(source, **options)
    return str(caught.value)


@pytest.mark.usefixtures("any_chunking")
@pytest.mark.parametrize("name", GOOD["files"])
def test_one_matrix_saved_in_many_ways(name):
    matrix = read_matrix(str(FIXTURES / "good" / name), SETTLED_BY.get(name, ReadOptions()))
    assert matrix.values.tolist() == GOOD["matrix"]
    assert (matrix.labels and list(matrix.labels)) == GOOD["files"][name]["labels"]


@pytest.mark.parametrize("name", SETTLED_BY)
def test_a_file_with_two_readings_is_refused(name):
    assert "--header" in message(FIXTURES / "good" / name)


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("ragged.csv", ["line 3 (bond)", "2 values found, 3 expected"]),
        ("non_square.csv", ["2 rows", "3 columns", "must be square"]),
        ("missing_last_row.csv", ["2 rows", "3 columns", "gold has no row"]),
        ("nan_cell.csv", ["line 3", "column bond", "NaN"]),
        ("blank_cell.csv", ["line 3", "column equity", "empty"]),
        ("text_cell.csv", ["line 3", "column gold", "#DIV/0!"]),
        ("typo_first_row.csv", ["line 1", "column 3", "-O.6"]),
        ("empty.csv", ["is empty"]),
        ("row_order.csv", ["row 1 is bond", "column 1 is equity"]),
        ("duplicate_labels.csv", ["bond", "appears twice"]),
        ("truncated.json", ["JSON", "line 3", "ends early"]),
        ("pandas_print_elided.txt", ["...", "printout is shortened", "save with to_csv"]),
    ],
)
def test_ordinary_mistakes_are_named(name, facts):
    text = message(FIXTURES / "bad" / name)
    assert [fact for fact in [name, *facts] if fact not in text] == []


@pytest.mark.parametrize(
    "literal",
    [
        "[[2,0.5],[0.5,1]]",
        "2,0.5;0.5,1",
        "2 .5; .5 1",
        "[2, 0.5; 0.5, 1];",
        "[2 0.5\n0.5 1]",
        "2;0.5,1",
        "np.array([[2, 0.5], [0.5, 1]], dtype=float)",
        '[["2", "0.5"], ["0.5", "1"]]',
    ],
)
def test_literals(literal, saved):
    assert read(literal).values.tolist() == SMALL
    assert read(saved(literal + "\n")).values.tolist() == SMALL


@pytest.mark.parametrize("literal", ["4", "[4]", "[[4]]", "4e0"])
def test_one_by_one(literal):
    assert read(literal).values.tolist() == [[4]]


def test_reading_options_leave_a_literal_alone():
    assert read("2,0.5;0.5,1", decimal=",", delimiter=";", header=True).values.tolist() == SMALL


@pytest.mark.parametrize(
    ("argument", "fact"),
    [
        ("covarience.csv", "does not exist"),
        ("data/2020,1", "does not exist"),
        ("run 1,2.csv", "does not exist"),
        ("[old] cov.csv", "does not exist"),
        (".", "Is a directory"),
        ("[[1,2],[3]]", "row 2: 1 value found, 2 expected"),
        ("1,2,3;4,5,6", "2 rows and 3 columns"),
        ("0,1;1,0;0,1", "3 rows and 2 columns"),
        ("1,O;0,1", "row 1, column 2: 'O' is not a number"),
        ("1,nan;0,1", "'nan' is not a finite number"),
        ("[[1,null],[0,1]]", "row 1, column 2"),
        ("[[1,true],[true,1]]", "'true' is not a number"),
        ("1e999", "not a finite number"),
        ("[[1_0]]", "not a number"),
        ("[[1,2],[3,4]", "ends early"),
        ("[]", "empty"),
        ('{"a": [1], "a": [2]}', "appears twice"),
    ],
)
def test_unusable_arguments(argument, fact):
    assert fact in message(argument)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("2,0 0,5\n0,5 1,0\n", None),
        ("2,0\t0,5\n0,5\t1,0\n", None),
        ('"2,0","0,5"\n"0,5","1,0"\n', None),
        ("2.0D+00 5.0D-01\n5.0D-01 1.0D+00\n", None),
        ("2,0.5\r0.5,1\r", None),
        ("Covariance, 2024\n\n2,0.5\n0.5,1\n", None),
        ("# sample covariance\n2 0.5\n0.5 1\n", None),
        ("Covariance matrix\n2 0.5\n0.5 1\n", None),
        ("C =\n\n  2.0  0.5\n  0.5  1.0\n", None),
        ("Rows:,2\nBy:,me\n\n,a,b\na,2,0.5\nb,0.5,1\nSource: our own\n", ("a", "b")),
        (",,,\n,,a,b\n,a,2,0.5\n,b,0.5,1\n", ("a", "b")),
        ("| | a | b |\n|---|--:|--:|\n| a | 2 | 0.5 |\n| b | 0.5 | 1 |\n", ("a", "b")),
        ("  a b\na 2 0.5\nb 0.5 1\n\n[2 rows x 2 columns]\n", ("a", "b")),
        ("   Real estate  Oil\nReal estate 2 0.5\nOil 0.5 1\n", ("Real estate", "Oil")),
        ("\tS&P 500\tDAX 40\nS&P 500\t2\t0.5\nDAX 40\t0.5\t1\n", ("S&P 500", "DAX 40")),
        (',"a,1","b\n2"\n"a,1",2,0.5\n"b\n2",0.5,1\n', ("a,1", "b\n2")),
        ("  S&P 500 DAX 40\nS&P 500 2 0.5\nDAX 40 0.5 1\n", ("S&P 500", "DAX 40")),
        ('"2","10"\n2,0.5\n0.5,1\n', ("2", "10")),
        (",#1,#2\n#1,2,0.5\n#2,0.5,1\n", ("#1", "#2")),
        (",'=a,'-b\n'=a,2,0.5\n'-b,0.5,1\n", ("=a", "-b")),
        (",0.25,0.5\n0.25,2,0.5\n0.5,0.5,1\n", ("0.25", "0.5")),
        (",6M,1\n6M,2,0.5\n1,0.5,1\n", ("6M", "1")),
        ("b,a,\n0.5,2,a\n1,0.5,b\n", ("a", "b")),
        (",a,b,Remarks\na,2,0.5,checked\nb,0.5,1,checked\n", ("a", "b")),
        (",NA,EU\nNA,2,0.5\nEU,0.5,1\n", ("NA", "EU")),
        (",A,B\n,(%),(%)\na,2,0.5\nb,0.5,1\n", ("a", "b")),
        ('"W[a,a]","W[b,a]","W[b,b]"\n2,0.5,1\n', ("a", "b")),
        ('{"labels": ["a", "b"], "matrix": [[2, 0.5], [0.5, 1]], "ok": true}', ("a", "b")),
    ],
)
def test_further_forms(text, labels, saved):
    matrix = read(saved(text))
    assert (matrix.values.tolist(), matrix.labels) == (SMALL, labels)


@pytest.mark.parametrize("fault", ["", "NaN", "x", "#N/A", "1.2.3", "#REF!"])
@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
def test_no_single_faulty_cell_gives_a_matrix(fault, labelled, delimiter, saved):
    for row, column in np.ndindex(3, 3):
        cells = [list(map(str, values)) for values in GOOD["matrix"]]
        cells[row][column] = fault
        if labelled:
            cells = [["", *"abc"], *([n, *line] for n, line in zip("abc", cells, strict=True))]
        assert message(saved("\n".join(map(delimiter.join, cells))))


def test_two_matrices_in_one_file_are_refused(saved):
    one = ",a,b\na,2,0.5\nb,0.5,1\n"
    assert message(saved(f"{one}\nCorrelation\n{one}"))


def test_thousands_or_decimals(saved):
    path = saved("2,000\t1,250\n1,250\t3,000\n")
    assert "--decimal" in message(path)
    assert read(path, decimal=",").values.tolist() == [[2, 1.25], [1.25, 3]]
    assert read(path, decimal=".").values.tolist() == [[2000, 1250], [1250, 3000]]
    assert read(saved("2.000,5;0,5\n0,5;1\n")).values.tolist() == [[2000.5, 0.5], [0.5, 1]]
    assert read(saved("2 000,5;1'000\n1\u00a0000;1\n")).values.tolist() == [[2000.5, 1e3], [1e3, 1]]


def test_another_encoding_must_be_named(saved):
    path = saved(",é,b\né,2,0.5\nb,0.5,1\n".encode("cp1252"))
    assert "--encoding" in message(path)
    assert read(path, encoding="cp1252").labels == ("é", "b")
    assert "not known" in message(path, encoding="hex")


@pytest.mark.parametrize("part", [np.tril, np.triu, np.ones_like])
@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}])
def test_long_rows(part, dialect, saved):
    values = np.cov(np.random.default_rng(1).normal(size=(90, 200)))
    text = pd.DataFrame(values).where(part(values) != 0).to_csv(**dialect)
    assert np.array_equal(read(saved(text)).values, values)


def test_a_printout_that_wraps(saved):
    values = np.cov(np.random.default_rng(1).normal(size=(12, 50))).round(4)
    labels = tuple(f"fund {number}" for number in range(12))
    matrix = read(saved(pd.DataFrame(values, labels, labels).to_string(line_width=50)))
    assert (matrix.values.tolist(), matrix.labels) == (values.tolist(), labels)


def test_a_fault_far_along_a_long_row(saved):
    frame = pd.DataFrame(np.eye(90)).astype(object)
    frame.iloc[70, 80] = "oops"
    assert "line 72 (70), column 80: 'oops'" in message(saved(frame.to_csv()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,0.8\n0.8,12.25\n", [[0.005, 0.005], [0.005, 0.005]]),
        ("1.25e+02,3.00e-01\n3.00e-01,1.00e+00\n", [[0.5, 0.0005], [0.0005, 0.005]]),
    ],
)
def test_rounding_follows_the_habit_of_the_writer(text, expected, saved):
    np.testing.assert_allclose(read(saved(text)).rounding, expected)


def test_a_named_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_text, args=["2,0.5\n0.5,1\n"], daemon=True).start()
    assert read(pipe).values.tolist() == SMALL


def test_sheets(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame(["a note"]).to_excel(book, sheet_name="Notes", header=False, index=False)
        pd.DataFrame(SMALL).to_excel(book, sheet_name="Cov", startrow=2, startcol=1)
    assert read(path).values.tolist() == SMALL
    with pd.ExcelWriter(path, mode="a", engine="openpyxl") as book:
        pd.DataFrame(np.eye(2)).to_excel(book, sheet_name="Cor")
    assert "--sheet" in message(path)
    assert read(path, sheet="cor").values.tolist() == [[1, 0], [0, 1]]
    assert "Notes, Cov and Cor" in message(path, sheet="Var")


def test_a_rectangle_keeps_both_kinds_of_label(saved):
    rectangle = read_rectangle(saved(",a,b,c\nsum,1,1,1\nspread,1,-1,0\n"), ReadOptions())
    assert rectangle.axes == (("sum", "spread"), ("a", "b", "c"))
    assert rectangle.values.tolist() == [[1, 1, 1], [1, -1, 0]]
    assert read_rectangle(saved("0,1,2\n1,0,0\n"), ReadOptions()).values.shape == (2, 3)


def test_matrices_are_matched_by_name(saved):
    matrix = read(saved("a,b\n2,0.5\n0.5,1\n"))
    assert matrix.aligned(["B", "A"], "data").values.tolist() == [[1, 0.5], [0.5, 2]]
    assert matrix.aligned(["V1", "V2"], "data").values.tolist() == SMALL
    with pytest.raises(InputError, match=r"c is not in .*in\.csv; b is not in data"):
        matrix.aligned(["a", "c"], "data")


CORRELATIONS = [[1, 0.42, -0.18], [0.42, 1, 0.25], [-0.18, 0.25, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "x,y,r\na,b,.42\na,c,-.18\nb,c,.25\n",
        '"","Var1","Var2","r"\n"1","a","a",1\n"2","b","a",.42\n"3","c","a",-.18\n'
        '"4","b","b",1\n"5","c","b",.25\n"6","c","c",1\n',
        "a b .42\na c -.18\nb c .25\n",
        ",a,b,c\na,,,\nb,.42**,,\nc,-.18,.25*,\nNote. * p < .05\n",
        ",a,b,c\na,-,.42,-.18\nb,,-,.25\nc,,,-\n",
        "Variable\t1\t2\n1. a\t\t\n2. b\t.42***\t\n3. c\t−.18†\t.25\n",
        "Variable,M,SD,1,2,3\n1. a,3.1,0.9,(.81),,\n2. b,4.2,1.1,.42**,(.77),\n"
        "3. c,2.5,1.3,-.18,.25*,(.90)\n",
        "a b c\na —\nb .42* —\nc -.18 .25 —\n\n* p < .05\n",
        "      a    b\nb  0.42\nc -0.18 0.25\n",
        "```\n##   a b c\n## a 1 .42 -.18\n## b .42 1 .25\n## c -.18 .25 1\n```\n",
        ",a,b,c\na,,.42,-.18\nb,,,.25\nc,,,\n",
        ",1,2,3\n1. a,,.42,-.18\n2. b,,,.25\n3. c,,,\n",
        ",(1),(2),(3)\n(1) a,1,,\n(2) b,.42‡,1,\n(3) c,-.18,.25∗,1\n",
        ",(1),(2),(3)\n(1) a,(.81),,\n(2) b,.42,(.77),\n(3) c,-.18,.25,(.90)\n",
        "Variable,1,2\n1. a,1,\n2. b,.42\\*\\*,1\n3. c,-.18,.25\n",
        "Variable 1 2 3\n1. a —\n2. b .42 —\n3. c -.18 .25 —\n",
        "r,x,y,remark\n.42,a,b,seen twice\n-.18,a,c,seen\n.25,b,c,\n",
        "level_0,level_1,0\nb,a,.42\nc,a,-.18\nc,b,.25\n",
    ],
)
def test_correlations_pair_by_pair(text, saved):
    matrix = read(saved(text))
    assert (matrix.values.tolist(), matrix.labels) == (CORRELATIONS, ("a", "b", "c"))


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        (".42\n-.18 .25\n.07 -.31 .12\n", "may lack its diagonal"),
        (",a,b\na,,\nb,2.5,\n", "lacks its diagonal"),
        ("a,b,.42\na,c,-.18\nb,c,.25\na,b,.5\n", "line 4: a and b come twice"),
        ("a,b,.42\na,c,-.18\na,d,.25\n", "lacks b and c"),
        ("a,b,4.2\na,c,-.18\nb,c,.25\n", "lacks its diagonal"),
        ("x,y,r,p\n" + "a,a,1,0\na,b,.4,.1\nb,a,.4,.1\nb,b,1,0\n", "gives r and p for each pair"),
    ],
)
def test_faulty_pairs(text, fact, saved):
    assert fact in message(saved(text))


@pytest.mark.parametrize("mirror", ["0.4567", "0.46", "0.458"])
def test_only_entries_that_agree_as_printed_are_one(mirror, saved):
    values = read(saved(f"1 {mirror}\n0.456789 1\n")).values
    assert values[0, 1] == float(mirror)
    assert read(saved("1 0.457\n0.456789 1\n")).values[0, 1] == 0.456789


def test_wide_rows_keep_their_decimal_commas(saved):
    matrix = np.full((64, 64), 0.1) + 0.9 * np.eye(64)
    matrix[41, 40] = 0.2
    text = pd.DataFrame(matrix).to_csv(sep=";", decimal=",", header=False, index=False)
    assert np.array_equal(read_matrix(saved(text), ReadOptions()).values, matrix)


@pytest.mark.usefixtures("any_chunking")
def test_a_long_form_of_many_rows_in_any_order(saved):
    labels = [f"v{number}" for number in range(30)]
    frame = pd.DataFrame(np.cov(np.random.default_rng(2).normal(size=(30, 50))), labels, labels)
    pairs = frame.stack().rename_axis(["x", "y"]).rename("cov").sample(frac=1, random_state=1)
    matrix = read(saved(pairs.to_csv())).aligned(labels, "data")
    assert np.array_equal(matrix.values, frame)


def test_labels_that_share_words_are_not_pairs(saved):
    labels = ("US Bonds", "US Stocks", "Non US")
    matrix = read(saved(pd.DataFrame(CORRELATIONS, labels, labels).to_string()))
    assert (matrix.values.tolist(), matrix.labels) == (CORRELATIONS, labels)
