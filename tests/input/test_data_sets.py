"""Which columns and rows of a data set are observations."""

import math
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from loading import load, load_blocks
from variate import InputError
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes import dataset

DATA = Path(__file__).parents[2] / "examples" / "data"
NORMAL = np.random.default_rng(4).normal(5, 1, (40, 2)).round(3)


def cells(factor):
    return [factor.levels[code] if code >= 0 else None for code in factor.codes]


def as_text(rows, header="a,b"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


@pytest.mark.parametrize("name", ["airquality", "longley", "mtcars", "eustock_prices"])
def test_data_sets_agree_with_pandas(name):
    path = DATA / f"{name}.csv"
    expected = pd.read_csv(path).select_dtypes("number").drop(columns="Year", errors="ignore")
    data = load(str(path), ReadOptions())
    assert data.columns == tuple(expected.columns)
    np.testing.assert_array_equal(data.values, expected)


@pytest.mark.parametrize("corner", ["who", ""])
def test_missing_values_in_the_first_rows_are_not_a_header(corner, saved):
    data = load(saved(f"{corner},a\nx,NA\ny,NA\nz,0.5\n"), ReadOptions())
    assert data.columns == ("a",)
    np.testing.assert_array_equal(data.values[:, 0], [math.nan, math.nan, 0.5])


def test_columns_that_are_not_measurements_are_left_out(saved):
    text = ",Date,who,a,b,c,\n1,2024-03-01,x,1,NA,,\n2,2024-02-01,y,5,2,,\n3,2024-01-01,z,2,,,\n"
    data = load(saved(text), ReadOptions())
    assert data.notes == (
        "left out column 1 (row labels), Date (dates), who (text) and c (empty); used a and b",
    )
    np.testing.assert_array_equal(data.values, [[1, math.nan], [5, 2], [2, math.nan]])
    assert load(saved(text), ReadOptions(), ["B", "a"]).columns == ("b", "a")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("0.5,0.2\n0.1,0.7\n", ("1", "2")),
        ("0,1\n0.5,0.2\n0.1,0.7\n", ("0", "1")),
        (",0,1\n0,0.5,0.2\n1,0.1,0.7\n", ("0", "1")),
        ("date,2,10\n2024-01-01,0.5,0.2\n2024-01-02,0.1,0.7\n", ("2", "10")),
        ("5%,95%\n0.5,0.2\n0.1,0.7\n", ("5%", "95%")),
        ("a,b\n50%,20 %\n10%,70 %\n", ("a", "b")),
        ("a;b\n0,50 €;$0,2\n0,10 €;$0,7\n", ("a", "b")),
        ("a,b\n0.5,0.2\n0.1,0.7\n\nSource: our own\nCopyright 2024, by us, too\n", ("a", "b")),
        ("a,b\n,-\n0.5,0.2\n0.1,0.7\n", ("a", "b")),
        ("a,b,\n0.5,0.2,x\n0.1,0.7,y\n", ("a", "b")),
        ("# of eggs,b\n0.5,0.2\n0.1,0.7\n", ("# of eggs", "b")),
        ("a,b\nUSD 0.5,0.2 EUR\nUSD 0.1,0.7 EUR\n", ("a", "b")),
        ("  a b\n0 0.5 0.2\n1 0.1 0.7\n\n[2 rows x 2 columns]\n", ("a", "b")),
        ('{"labels": ["a", "b"], "draws": [[0.5, 0.2], [0.1, 0.7]]}', ("a", "b")),
    ],
)
def test_headers_and_spellings(text, columns, saved):
    data = load(saved(text), ReadOptions())
    assert (data.columns, data.values.tolist()) == (columns, [[0.5, 0.2], [0.1, 0.7]])


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("a,b\n1,2\n3,4x\n5,6\n", "line 3, column b: '4x'"),
        ("a,b\n1,(2)\n3,(4)\n", "line 2, column b"),
        ("a,b\n1,2\n3,inf\n", "line 3: column b holds inf.*--na inf"),
        ("s,a\nx,1\ny,4\nTotal,3\n", "line 4: this row sums up"),
        ("a,b\n" + "1.5,2\n" * 6 + "9,12\n", "line 8: this row sums up"),
        ("s,a\nx,1\ny,4\nx Total,5\nz,3\nw,3\n", "line 4: this row sums up"),
        ("s,a\nx,1\n# y,4\nz,2\n", r"line 3 starts with #.*--row-labels"),
        ("a,b\n5,2\n3,4\na,b\n5,6\n", "line 4.*--table"),
        ("a,b\n1,2\nn.d.,n.d.\n5,6\n6,1\n", "line 3, column a.*--na"),
        ("  a ... z\n0 0.5 ... 0.2\n1 0.1 ... 0.7\n", "printout is shortened"),
        ("Index,b\n100,2\n104,3\n111,1\n", "Index rises.*--columns"),
        ("a,b\n", "no rows"),
        ("a,b\nx,y\n", "no numeric column"),
    ],
)
def test_faulty_data_sets(text, fact, saved):
    with pytest.raises(InputError, match=fact):
        load(saved(text), ReadOptions())


@pytest.mark.parametrize("place", [0, 17, 40])
@pytest.mark.parametrize("summary", [NORMAL.sum(axis=0).round(3), NORMAL.mean(axis=0).round(6)])
def test_a_summary_without_a_label_is_found_wherever_it_stands(place, summary, saved):
    rows = np.insert(NORMAL, place, summary, axis=0)
    with pytest.raises(InputError, match=f"line {place + 2}: this row sums up"):
        load(saved(as_text(rows)), ReadOptions())


@pytest.mark.parametrize("statistic", ["median", "min", "max", "sem", "mean"])
def test_a_labelled_summary_row(statistic, saved):
    rows = pd.DataFrame(NORMAL, [f"s{i}" for i in range(40)], ["a", "b"])
    summary = rows.agg([statistic]).round(4).rename({"mean": "Mittelwert"})
    with pytest.raises(InputError, match="line 12: this row sums up"):
        load(saved(pd.concat([rows[:10], summary, rows[10:]]).to_csv()), ReadOptions())


def test_ordinary_data_raise_no_alarm(saved):
    rng = np.random.default_rng(5)
    for _ in range(25):
        shape = rng.integers(6, 60), rng.integers(1, 4)
        for rows in (rng.standard_t(3, shape).round(2), rng.poisson(2, shape) + 2):
            header = ",".join("abc"[: shape[1]])
            assert np.array_equal(load(saved(as_text(rows, header)), ReadOptions()).values, rows)


def test_a_category_named_like_a_summary_is_data(saved):
    path = saved("rating,score\naverage,5\ngood,8\naverage,6\n")
    assert load(path, ReadOptions()).values.ravel().tolist() == [5, 8, 6]


@pytest.mark.parametrize(("code", "count"), [(-999, 1), (99, 2), (-77, 3), (-99.99, 31)])
def test_a_code_for_missing_is_asked_about(code, count, saved):
    rows = NORMAL.copy()
    rows[9 : 9 + count, 1] = code
    path = saved(as_text(rows))
    with pytest.raises(InputError, match=f"column b.*--na {code}"):
        load(path, ReadOptions())
    assert np.isnan(load(path, ReadOptions(na=f"?,{code}")).values).sum() == count
    assert np.array_equal(load(path, ReadOptions(na="NA")).values, rows)


def test_measurements_that_resemble_times_counters_and_codes(saved):
    rows = np.column_stack([2e8 * 1.01 ** np.arange(40), np.arange(40) % 30 + 1, NORMAL + 45])
    rows[::3, 2] = 0
    data = load(saved(as_text(rows.round(2), "people,days,rain,b")), ReadOptions())
    assert data.columns == ("people", "days", "rain", "b")


def test_each_of_several_tables(saved):
    path = saved("First\na,b\n5,2\n3,4\n\nSecond\nc,e,d\n7,8,9\n6,1,1\n\nThe end\n")
    assert load(path, ReadOptions(table=1)).values.tolist() == [[5, 2], [3, 4]]
    assert load(path, ReadOptions(table=2)).columns == ("c", "e", "d")
    with pytest.raises(InputError, match="only 2 tables"):
        load(path, ReadOptions(table=3))


def test_factors_and_groups(saved):
    text = "y,dose,sick,site\n1.5,none,TRUE,01\n2.5,low,FALSE,02\n0.5,NA,TRUE,01\n"
    data = load(saved(text), ReadOptions(), (), ["dose", "sick"], "site")
    assert data.columns == ("y",)
    assert cells(data.predictors["dose"]) == ["none", "low", None]
    assert (cells(data.predictors["sick"])[0], cells(data.groups)) == ("TRUE", ["01", "02", "01"])
    with pytest.raises(InputError, match="both 'north' and 'North'"):
        load(saved("y,g\n5,north\n2,north\n3,North\n"), ReadOptions(), ["y"], ["g"])


def test_merged_cells_and_formulas(tmp_path):
    book, path = openpyxl.Workbook(), str(tmp_path / "book.xlsx")
    header = [["site", "left", None, "right", None], [None, "x", "y", "x", "y"]]
    for row in [*header, ["n", 5, 2, 3, 4], [None, 6, 7, 8, 1], ["s", 2, 2, 9, "=B5+1"]]:
        book.active.append(row)
    for span in ("A1:A2", "B1:C1", "D1:E1", "A3:A4"):
        book.active.merge_cells(span)
    book.save(path)
    data = load(path, ReadOptions(), ["left y", "right x"], by="site")
    assert (data.values.tolist(), cells(data.groups)) == ([[2, 3], [7, 8], [2, 9]], [*"nns"])
    with pytest.raises(InputError, match="row 5, column right y: this formula has no stored value"):
        load(path, ReadOptions())


@pytest.mark.usefixtures("any_chunking")
def test_blocks_are_the_whole_and_are_checked_too(saved, monkeypatch):
    monkeypatch.setattr(dataset, "BLOCK_CELLS", (40, 40))
    blocks = load_blocks(saved(as_text(NORMAL)), ReadOptions())
    assert np.array_equal(np.concatenate(list(blocks)), NORMAL)
    total = NORMAL.sum(axis=0).round(3)
    for rows in ([*NORMAL, total], [total, *NORMAL]):
        with pytest.raises(InputError, match="sums up"):
            load_blocks(saved(as_text(rows)), ReadOptions())
