"""Parquet, gzip and npy, as other programs read them."""

import errno
import gzip
import io
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from command import run
from variate_cli.output.delivery import Output, deliver
from variate_cli.output.destination import open_destination
from variate_cli.output.results import Cells, MatrixReport, Report, Rows

SAMPLE = "wishart", "sample", "--df", 5, "--dim", 2, "-n", 70_000, "--seed", 1
MATRIX = np.array([[2, 0.5], [0.5, 1]])


def test_draws_are_the_same_in_parquet_and_gzip(tmp_path):
    for name in ("a.parquet", "a.csv.gz"):
        run(*SAMPLE, "-o", tmp_path / name)
    text = run(*SAMPLE).bytes
    assert gzip.decompress((tmp_path / "a.csv.gz").read_bytes()) == text
    expected = pd.read_csv(io.BytesIO(text), dtype=str).map(float)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "a.parquet"), expected)


def test_parquet_rows_keep_their_types(tmp_path):
    path = tmp_path / "rows.parquet"
    days = pd.date_range("2020-01-01", periods=2)
    rows = pd.DataFrame({"id": [2**60 + 1, 3], "day": days, "s": ["=a", "007"], "x": [1.0, 2.0]})
    rows.to_parquet(path)
    run("ncx2", "sf", "--df", 2, "--ncp", 0, "--input", path, "-o", path)
    pd.testing.assert_frame_equal(pd.read_parquet(path), rows.assign(sf=np.exp(-rows.x / 2)))


@pytest.mark.parametrize("name", ["a.parquet", "a.json.gz", "a.jsonl.gz", "a.csv.gz"])
def test_records_and_blocks(name, tmp_path):
    records = [{"name": f"n{i}", "value": i / 8 + 0.5} for i in range(1500)]
    blocks = [
        Cells([list(record.values()) for record in records[i : i + 500]]) for i in (0, 500, 1000)
    ]
    rows = Rows(["name", "value"], lambda convert: map(convert, blocks))
    for result in (Report(records, records=lambda: records), rows):
        deliver(result, Output(path=str(path := tmp_path / name)))
        if "json" in name:
            found = pd.read_json(path, lines="jsonl" in name)
        else:
            found = pd.read_csv(path) if "csv" in name else pd.read_parquet(path)
        assert found.to_dict("records") == records


@pytest.mark.parametrize("command", ["repair", "draws"])
def test_npy_reaches_a_named_pipe(command, tmp_path):
    os.mkfifo(pipe := tmp_path / "p.npy")
    arguments, shape = {
        "repair": (("validate", "matrix", "2,0.5;0.5,1", "--repair"), (2, 2)),
        "draws": (("gibbs", "normal", "--cov", 1, "-n", 500, "--seed", 1, "--draws"), (4, 500, 1)),
    }[command]
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_bytes)
        run(*arguments, pipe)
        assert np.load(io.BytesIO(received.result())).shape == shape


def test_a_matrix_in_parquet(tmp_path):
    deliver(MatrixReport(MATRIX, ["a", "b"]), Output(path=str(tmp_path / "m.parquet")))
    frame = pd.read_parquet(tmp_path / "m.parquet").set_index("")
    assert frame.loc[["a", "b"], ["a", "b"]].to_numpy().tolist() == MATRIX.tolist()


def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(BrokenPipeError), open_destination(None):
        raise OSError(errno.EINVAL, "Invalid argument")
