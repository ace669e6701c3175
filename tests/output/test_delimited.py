"""TSV, bare output, complex numbers, and large arrays in JSON."""

import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from command import run
from variate_cli.output import json_text
from variate_cli.output.formats.tsv import from_csv
from variate_cli.output.text import csv_lines, inert

SAMPLE = ["wishart", "sample", "--df", 5, "--dim", 2, "-n", 3, "--seed", 1]


def test_tsv_has_as_many_names_as_numbers_and_reads_back(tmp_path):
    run(*SAMPLE, "-o", path := tmp_path / "draws.tsv")
    header, *rows = (line.split() for line in path.read_text().splitlines())
    assert header == ["W[1,1]", "W[1,2]", "W[2,1]", "W[2,2]"]
    as_csv = run(*SAMPLE).stdout
    assert rows == [line.split(",") for line in as_csv.splitlines()[1:]]
    logpdf = ["wishart", "logpdf", "--df", 5, "--dim", 2]
    assert run(*logpdf, path).stdout == run(*logpdf, stdin=as_csv).stdout


@given(st.lists(st.lists(st.text(',;"\t\n[=a1 '), min_size=2, max_size=4), max_size=4))
def test_tsv_keeps_every_cell(rows):
    text = from_csv(csv_lines(rows)).decode()
    assert list(csv.reader(io.StringIO(text), "excel-tab")) == [[*map(inert, r)] for r in rows]
    if not any(mark in cell for row in rows for cell in row for mark in '"\t\n'):
        assert '"' not in text


@pytest.mark.parametrize(
    "command",
    [
        SAMPLE,
        ["ncx2", "cdf", 1, "--df", "2,3", "--ncp", 0],
        ["ncx2", "stats", "--df", 2, "--ncp", 0],
    ],
    ids=["draws", "rows", "report"],
)
def test_bare_leaves_out_the_header_line(command):
    whole = run(*command, "--format", "csv").stdout
    assert run(*command, "--bare").stdout == whole.partition("\n")[2]


def test_bare_needs_a_format_with_a_header_line():
    assert "csv or tsv" in run(*SAMPLE, "--bare", "--format", "json", status=2).stderr


@pytest.mark.parametrize("shape", [(3000,), (50, 60), (2, 3, 700)])
@pytest.mark.parametrize("kind", [float, complex])
def test_a_large_array_goes_to_json_in_pieces(monkeypatch, shape, kind):
    monkeypatch.setattr(json_text, "NUMBERS_AT_ONCE", 500)
    array = np.random.default_rng(1).normal(size=(*shape, 2)).view(kind) * 1e-5
    pieces = list(json_text.json_pieces({"name": "x", "inner": {"array": array}}))
    assert max(map(len, pieces)) < 500 * 60
    cells = np.array(json.loads(b"".join(pieces))["inner"]["array"], object)
    assert np.array_equal(np.vectorize(kind)(cells), array)
