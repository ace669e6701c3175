"""Grids of the scalar commands: lists with tables, impossible cells, and one shape in a pipe."""

import csv
import io
import json
import shlex

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

from command import run
from variate import InputError, nct, ncx2
from variate_cli.app import app


def command(line, status=0):
    """In this process, which is far quicker than starting one."""
    done = CliRunner().invoke(app, shlex.split(line))
    assert done.exit_code == status, (done.output, done.exception)
    return done


def table(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def column(rows, name):
    return np.array([float(row[name] or "nan") for row in rows])


@pytest.mark.parametrize("values", [2, 1500])
def test_an_impossible_cell_is_left_empty_and_counted(values):
    done = command(f"nct sf 1:{values} --df 0:2 --ncp 0", status=1)
    rows = table(done)
    expected = stats.t.sf(column(rows, "x"), column(rows, "df"))
    np.testing.assert_allclose(column(rows, "sf"), expected, rtol=1e-10)
    assert [row["sf"] for row in rows[::3]] == [""] * values
    assert "value 2: df = 0: df must be positive" in done.stderr
    assert f"{values:,} of {3 * values:,} rows have no answer" in done.stderr
    assert len(done.stderr.splitlines()) <= 11


def test_a_value_without_a_solution_keeps_the_others():
    first, second = command("ncx2 ncp 1 9 --df 3 --p 0.5", status=1).stdout.splitlines()
    assert first == ""
    assert stats.ncx2.cdf(9, 3, float(second)) == pytest.approx(0.5)


def test_stats_leaves_an_impossible_row_empty():
    line = "rsquared stats --total 4:6 --predictors 3 --rho2 0 --format json"
    means = [row["mean"] for row in json.loads(command(line, status=1).stdout)]
    assert means == [None, pytest.approx(3 / 4), pytest.approx(3 / 5)]


def test_a_file_is_kept_although_it_has_an_empty_cell(tmp_path):
    command(f"nct cdf 0 --df 0,1 --ncp 0 -o {tmp_path}/out.csv", status=1)
    assert (tmp_path / "out.csv").read_text() == "x,df,cdf\n0.0,0.0,\n0.0,1.0,0.5\n"


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("text", ["id,x\na,1.5\nb,4\n", 'id;x\n"a";1,5\nb;4\n'])
def test_a_table_combines_with_lists(tmp_path, text, form):
    import pandas as pd

    source, target = tmp_path / "in.csv", tmp_path / f"out.{form}"
    source.write_text(text)
    command(f"ncx2 sf --input {source} --df 2,3 --ncp 1:3 -o {target}")
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet}.get(form)
    found = read(target) if read else pd.read_json(target, lines=True)
    assert list(found) == ["id", "x", "df", "ncp", "sf"]
    cells = [(x, df, ncp) for x in (1.5, 4) for df in (2, 3) for ncp in (1, 2, 3)]
    assert list(zip(found.x, found.df, found.ncp, strict=True)) == cells
    assert "".join(found.id) == "aaaaaabbbbbb"
    np.testing.assert_allclose(found.sf, stats.ncx2.sf(*np.transpose(cells)))


def test_thresholds_feed_a_table_of_detection_probabilities():
    thresholds = command("ncx2 isf 1e-4 1e-6 --df 2,20 --ncp 0").stdout
    rows = table(run("ncx2", "sf", "--input", "-", "--ncp", "10,40", stdin=thresholds))
    false_alarm, df, ncp = (column(rows, name) for name in ("p", "df", "ncp"))
    expected = stats.ncx2.sf(stats.chi2.isf(false_alarm, df), df, ncp)
    assert len(rows) == 8 and column(rows, "sf") == pytest.approx(expected)


def test_ncp_finds_an_upper_tail_with_all_its_digits(tmp_path):
    tail = float(stats.ncx2.sf(200, 2, 3))  # About 1e-34, so 1 - tail is 1.
    assert float(command(f"ncx2 ncp 200 --df 2 --sf {tail}").stdout) == pytest.approx(3)
    (tmp_path / "in.csv").write_text(f"x,sf\n200,{tail}\n")
    (row,) = table(command(f"ncx2 ncp --df 2 --input {tmp_path}/in.csv"))
    assert float(row["ncp"]) == pytest.approx(3)
    with pytest.raises(InputError, match="either"):
        ncx2.ncp(200, 2)


@pytest.mark.parametrize("form", ["", "--format csv", "--format jsonl"])
def test_an_interval_has_one_shape_for_one_value_or_many(form):
    one, two = (command(f"nct interval {x} --df 9 {form}").stdout for x in ("2", "2 3"))
    assert two.splitlines()[:-1] == one.splitlines()


@pytest.mark.parametrize("name", ["npc", "NCP_", "dof", "s.d."])
def test_a_misspelt_column_is_not_passed_over_for_a_default(tmp_path, name):
    (tmp_path / "in.csv").write_text(f"id,x,{name}\n1,2,3\n")
    line = f"gchisq sf --weights 1 --input {tmp_path}/in.csv"
    assert f"{name} looks like" in str(command(line, status=1).exception)
    command(f"{line} --ncp 0 --df 1 --sd 0")


def test_a_summary_is_that_of_the_seed_s_own_draws():
    line = "nct sample --df 0,5,9 --ncp 1 -n 3000 --seed 4 --start 7 --quantiles 0.5,0.99"
    empty, *rows = json.loads(command(f"{line} --format json", status=1).stdout)["summary"]
    assert (empty["df"], empty["variable"], empty["q99"]) == (0, "x", None)
    for row, df in zip(rows, (5, 9), strict=True):
        draws = nct.sample(df, 1, 3000, seed=4, start=7)
        found = [row[key] for key in ("mean", "sd", "q50", "q99", "expected_sd")]
        quantiles = np.quantile(draws, [0.5, 0.99])
        assert found == pytest.approx(
            [draws.mean(), draws.std(ddof=1), *quantiles, stats.nct.std(df, 1)]
        )
    assert "99%" in command(line, status=1).stdout


def test_a_summary_of_an_array_of_laws_has_a_row_for_each():
    law = ncx2([[1], [2]], [0, 3])
    row = law.summary(500, seed=1)["x[2,1]"]
    assert (row["expected_mean"], row["mean"]) == pytest.approx(
        (2, law.sample(500, seed=1)[:, 1, 0].mean())
    )


def test_stats_gives_exact_quantiles():
    line = "ncx2 stats --df 3 --ncp 2 --quantiles 0.999 --format json"
    (row,) = json.loads(command(line).stdout)["summary"]
    assert (row["sd"], row["q99.9"]) == pytest.approx((14**0.5, stats.ncx2.ppf(0.999, 3, 2)))


@pytest.mark.parametrize("verb", ["stats", "sample", "sample --summary", "stats --quantiles 0.5"])
@pytest.mark.parametrize(
    "law",
    ["nct --df inf --ncp 1", "gchisq --weights 2,1 --sd 1", "mineig --dim 2 --df 9 --complex"],
)
def test_from_reads_back_the_law_that_was_saved(tmp_path, verb, law):
    name, options = law.split(" ", 1)
    command(f"{name} {verb} {options} -o {tmp_path}/law.json")
    saved = command(f"{name} cdf 2 --from {tmp_path}/law.json").stdout
    assert saved == command(f"{name} cdf 2 {options}").stdout


def test_an_option_replaces_part_of_a_saved_law_but_not_its_kind(tmp_path):
    command(f"ncx2 stats --df 2 --ncp 5 -o {tmp_path}/law.json")
    assert float(command(f"ncx2 sf 2 --ncp 0 --log --from {tmp_path}/law.json").stdout) == -1
    refusal = command(f"nct sf 2 --from {tmp_path}/law.json", status=1).exception
    assert "holds the parameters of ncx2" in str(refusal)
