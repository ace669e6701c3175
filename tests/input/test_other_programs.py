"""Files from spreadsheets, statistics packages and pandas, with what they keep beside the cells."""

import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
import xlwt

from variate import InputError
from variate_cli.input.formats import read_argument
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.shapes.matrix import read_matrix, read_rectangle
from variate_cli.input.table import InputTable

FRAME = pd.DataFrame({"calm": [1.5, 2.25, np.nan], "focus": [-3.0, 4.0, 5.5]})


def table(path, **options):
    return InputTable(read_argument(str(path), ReadOptions(**options), Purpose(table=True)))


def numbers(opened, *names):
    return next(opened.batches(list(map(opened.require, names)), ())).values


def write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([frame.columns, *frame.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, None if pd.isna(cell) else cell)
    book.save(path)


WRITERS = {
    "a.sav": pyreadstat.write_sav,
    "a.zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "old.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=114),
    "new.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "a.ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    "a.xls": write_xls,
}


@pytest.mark.parametrize("name", WRITERS)
def test_formats_are_known_by_their_content(tmp_path, name):
    WRITERS[name](FRAME, path := tmp_path / name)
    data = path.read_bytes()
    (path := tmp_path / "data").write_bytes(data)
    np.testing.assert_array_equal(numbers(table(path), "calm", "focus"), FRAME)
    path.write_bytes(data[:200])
    with pytest.raises(InputError, match="not a readable"):
        table(path)


@pytest.mark.parametrize("engine", ["odf", "openpyxl"])
def test_a_cell_merged_downwards_holds_for_its_rows(tmp_path, engine):
    index = pd.MultiIndex.from_arrays([["x", "y", "y"], ["p", "q", "r"]], names=["site", "plot"])
    with pd.ExcelWriter(path := tmp_path / "book", engine=engine) as book:
        FRAME.set_axis(index).to_excel(book)
    assert table(path).first.cells(0) == ["x", "y", "y"]


def test_a_small_ods_file_that_stands_for_a_vast_sheet_is_refused(tmp_path):
    WRITERS["a.ods"](FRAME, small := tmp_path / "a.ods")
    repeated = b'<table:table-row table:number-rows-repeated="9000000">'
    with zipfile.ZipFile(small) as old, zipfile.ZipFile(vast := tmp_path / "b.ods", "w") as new:
        for member in old.namelist():
            new.writestr(member, old.read(member).replace(b"<table:table-row>", repeated))
    with pytest.raises(InputError, match="cells is above the limit"):
        table(vast)


def test_spss_keeps_its_missing_values_categories_and_dates(tmp_path):
    frame = pd.DataFrame({"score": [1, -9, 5.0], "arm": [1.0, 2, 1], "day": [date(2020, 1, 2)] * 3})
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "a.sav",
        missing_ranges={"score": [-9]},
        variable_value_labels={"arm": {1: "placebo", 2: "drug"}, "score": {1: "never"}},
    )
    first = table(path).first
    np.testing.assert_array_equal(numbers(table(path), "score")[:, 0], [1, np.nan, 5])
    assert first.labels(1) == ["placebo", "drug", "placebo"]
    assert [first.is_quoted(0), first.is_quoted(1)] == [False, True]
    assert first.cells(2) == ["2020-01-02"] * 3


@pytest.mark.parametrize("value", [0, 5.4])
def test_a_formula_that_was_never_calculated_is_not_zero(tmp_path, value):
    with xlsxwriter.Workbook(path := tmp_path / "m.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", [4, 0])
        sheet.write_row("A2", [0])
        sheet.write_formula("B2", "=0.9*2*3", value=value)
    if value:
        assert read_matrix(str(path), ReadOptions()).values.tolist() == [[4, 0], [0, 5.4]]
    else:
        with pytest.raises(InputError, match="row 2, column 2: this formula has no stored value"):
            read_matrix(str(path), ReadOptions())


def test_an_uncalculated_array_formula_covers_its_whole_range(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "m.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["a", "b", "c"])
        sheet.write_column("A2", [1.5, 2.5])
        sheet.write_array_formula("B2:C3", "{=A2:A3*{1,2}}")
    with pytest.raises(InputError, match="column c: this formula"):
        numbers(table(path), "c")


def test_a_range_index_comes_back_unless_it_is_the_default(tmp_path):
    FRAME.set_axis(pd.RangeIndex(2019, 2016, -1, name="year")).to_parquet(path := tmp_path / "a")
    assert numbers(table(path), "year").ravel().tolist() == [2019, 2018, 2017]
    FRAME[:2].set_axis(pd.RangeIndex(5, 7, name="k")).to_parquet(path)
    assert read_rectangle(str(path), ReadOptions()).axes == (("5", "6"), ("calm", "focus"))
    FRAME.to_parquet(path)
    assert table(path).columns == ["calm", "focus"]


@pytest.mark.parametrize("frequency", ["Y", "Q", "M", "2M", "W", "W-WED", "D", "h", "min", "s"])
@pytest.mark.parametrize("start", ["1965-11-17", "2021-03-04"])
def test_periods_are_dates(tmp_path, frequency, start):
    periods = pd.period_range(start, periods=3, freq=frequency)[::-1]
    FRAME.set_axis(periods).to_parquet(path := tmp_path / "a.parquet")
    opened = table(path)
    assert opened.heading.index_columns == (2,)
    assert [pd.Period(cell, frequency) for cell in opened.first.cells(2)] == list(periods)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('"diet","gain"\n"1",2.5\nNA,3\n"2",3.5\n', True),
        ('"diet","gain"\n"1","2.5"\n"2","3.5"\n', False),
        ('diet,note,gain\n1,"a,""b",2.5\n2,"c",3.5\n', False),
        ('[{"diet": "1", "gain": 2.5}, {"diet": "2", "gain": 3}]', True),
        ('[{"diet": 1, "gain": 2.5}, {"diet": 2, "gain": 3}]', False),
    ],
)
def test_quoted_codes_are_known(saved, text, quoted):
    opened = table(saved(text))
    assert opened.first.is_quoted(0) == quoted
    assert not opened.first.is_quoted(opened.require("gain"))


@pytest.mark.parametrize("encoding", ["utf-32", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_utf_32(saved, any_chunking, encoding, mark):
    text = "é,b\r\n2,1\r\n1,2\r\n"
    path = saved((text if encoding == "utf-32" else mark + text).encode(encoding))
    matrix = read_matrix(path, ReadOptions(encoding=encoding))
    assert (matrix.labels, matrix.values.tolist()) == (("é", "b"), [[2, 1], [1, 2]])


def test_a_header_of_two_rows_asks_and_takes_either_answer(saved):
    path = saved("V1,V2\nCalm,Focus\n1.5,2\n3,4.5\n")
    with pytest.raises(InputError, match="--header-row 1 or --header-row 2"):
        numbers(table(path), "V1")
    assert numbers(table(path, header_row=1), "V2").tolist() == [[2], [4.5]]
    assert numbers(table(path, header_row=2), "Focus").tolist() == [[2], [4.5]]
    with pytest.raises(InputError, match="line 9 cannot be the header"):
        table(path, header_row=9)


def test_a_header_row_may_be_a_comment_or_numbers(saved):
    assert table(saved("# pond notes\n1.5 2\n3 4.5\n"), header_row=1).columns == ["pond", "notes"]
    assert table(saved("Yields\n2,10\n1.5,2\n3,4.5\n"), header_row=2).columns == ["2", "10"]


def test_a_survey_export_is_named_by_its_first_row(saved):
    ids = ",".join(f'"{{""ImportId"":""Q{n}""}}"' for n in range(4))
    path = saved(f"calm,focus,note,note\nHow?,How?,More?,More?\n{ids}\n1.5,2,a,b\n3,4.5,a,b\n")
    assert numbers(table(path), "calm", "focus").tolist() == [[1.5, 2], [3, 4.5]]


def test_a_missing_code_for_one_column(saved):
    path = saved("age,years\n99,99\n50,?\n")
    expected = [[99, np.nan], [50, np.nan]]
    np.testing.assert_array_equal(
        numbers(table(path, na="Years=99,years=?"), "age", "years"), expected
    )
    with pytest.raises(InputError, match="no column school for --na school=99"):
        table(path, na="school=99")


CORRELATIONS = [[1, 0.2, 0.6], [0.2, 1, -0.1], [0.6, -0.1, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "0.2\n0.6 -0.1\n",
        "0.2,0.6\n,-0.1\n",
        "0.2 0.6\n-0.1\n",
        "1\n.2 1\n.6 -.1 1\n",
        "a,b,c\n.2\n.6,-.1\n",
    ],
)
def test_no_diagonal(saved, text):
    assert read_matrix(saved(text), ReadOptions(no_diagonal=True)).values.tolist() == CORRELATIONS


def test_a_triangle_below_its_standard_deviations_is_refused(saved):
    with pytest.raises(InputError, match="standard deviations"):
        read_matrix(saved("1.9 1.6 2.3\n1\n.2 1\n.6 -.1 1\n"), ReadOptions())


def test_a_rare_remark_under_a_blank_name_is_passed_over(saved):
    rows = "calm,focus, \n" + "1.5,2,\n" * 300
    assert numbers(table(saved(rows + "3,4,#\n")), "focus")[-1].tolist() == [4]
    with pytest.raises(InputError, match=r"line 302: 3 cells found.*give a name"):
        numbers(table(saved(rows + "3,4,5\n")), "focus")
