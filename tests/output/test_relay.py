"""Several processes print one stream, and it is as if one had."""

import gzip
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from command import EXECUTABLE, run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its printers")

SAMPLE = ["wishart", "sample", "--df", "5", "--dim", "3", "--seed", "1"]


@pytest.mark.parametrize("name", ["a.tsv", "a.json", "a.jsonl.gz"])
def test_the_number_of_processes_changes_no_byte(tmp_path, name):
    def written(threads):
        run(*SAMPLE, "-n", 90_001, "--start", 77, "--threads", threads, "-o", tmp_path / name)
        data = (tmp_path / name).read_bytes()
        return gzip.decompress(data) if name.endswith(".gz") else data

    assert written(3) == written(1)


def test_an_error_in_any_process_ends_the_stream_where_one_process_would():
    command = ["invwishart", "sample", "--df", 1.035, "--dim", 2, "--seed", 1, "-n", "1e8"]
    alone = run(*command, "--threads", 1, status=2)
    assert "overflows" in alone.stderr and alone.bytes
    for threads in (2, 3):
        together = run(*command, "--threads", threads, status=2)
        assert (together.bytes, together.stderr) == (alone.bytes, alone.stderr)


def printing_for_ever():
    command = [EXECUTABLE, *SAMPLE, "-n", "1e12", "--threads", "2"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()
    tasks = Path(f"/proc/{process.pid}/task").iterdir()
    (worker,) = (int(child) for task in tasks for child in (task / "children").read_text().split())
    return process, worker


def test_a_killed_worker_is_an_error():
    process, worker = printing_for_ever()
    os.kill(worker, signal.SIGKILL)
    assert b"was killed" in process.communicate(timeout=30)[1]
    assert process.returncode == 2


def test_no_worker_outlives_a_signal():
    process, worker = printing_for_ever()
    with process:
        process.terminate()
        process.wait(timeout=30)
        assert not Path(f"/proc/{worker}").exists()
