"""A pipeline never loses a file, and ends cleanly when its reader or the disk does."""

import os
import resource
import signal
import stat
import subprocess
import time
from functools import cache

import pytest

from command import EXECUTABLE, run

SAMPLE = ["wishart", "sample", "--df", "5", "--dim", "3", "--seed", "1"]
ENDLESS = [*SAMPLE, "-n", "1e12"]
CDF = ["ncx2", "cdf", "--df", "2", "--ncp", "0"]


@pytest.fixture(autouse=True, params=["", "1"], ids=["buffered", "unbuffered"])
def buffering(request, monkeypatch):
    """Many Docker images and CI jobs set this, which makes Python's standard output raw."""
    monkeypatch.setenv("PYTHONUNBUFFERED", request.param)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("precious\n")
    return path


def assert_untouched(old):
    assert old.read_text() == "precious\n"
    assert list(old.parent.iterdir()) == [old]


def test_success_replaces_the_file_behind_a_link_and_keeps_its_mode(old):
    old.chmod(0o640)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    run(*SAMPLE, "-o", link)
    assert old.read_text() == run(*SAMPLE).stdout
    assert link.is_symlink()
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


def test_a_late_error_keeps_the_old_file(old):
    done = run(*CDF, "-o", old, stdin="1\n" * 200_000 + "oops\n", status=2)
    assert "200001" in done.stderr
    assert_untouched(old)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_keeps_the_old_file(old, number):
    with subprocess.Popen(
        [EXECUTABLE, *ENDLESS, "-o", old],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not unfinished_bytes(old):
            time.sleep(0.01)
        process.send_signal(number)
        assert process.communicate(timeout=30)[1] == b""
    assert process.returncode == -number
    assert_untouched(old)


def unfinished_bytes(old):
    try:
        return sum(path.stat().st_size for path in old.parent.iterdir() if path != old)
    except FileNotFoundError:
        return 0


def test_running_out_of_room_keeps_the_old_file(old):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = run(*ENDLESS, "-o", old, status=2, preexec_fn=limit_file_size)
    assert f"cannot write {old}" in done.stderr
    assert_untouched(old)


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="only Linux has /dev/full")
def test_a_full_disk_exits_2():
    assert "No space left" in run(*SAMPLE, "-o", "/dev/full", status=2).stderr
    done = subprocess.run(["bash", "-c", '"$@" >/dev/full', "-", EXECUTABLE, *CDF, "1"])
    assert done.returncode == 2


@pytest.mark.parametrize(("descriptor", "status"), [(1, 2), (2, 0)])
def test_closed_standard_streams(descriptor, status):
    run(*SAMPLE[:-2], status=status, preexec_fn=lambda: os.close(descriptor))


@pytest.mark.parametrize(
    ("name", "reason"),
    [("absent/out.csv", "does not exist"), (".", "folder"), ("out.xlsx", "not an output format")],
)
def test_a_bad_destination_is_refused_before_the_work(tmp_path, name, reason):
    assert reason in run(*ENDLESS, "-o", tmp_path / name, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_two_outputs_cannot_share_a_file(tmp_path):
    path = tmp_path / "both.svg"
    done = run(*SAMPLE, "--plot", path, "-o", path, "--format", "csv", status=2)
    assert "two outputs" in done.stderr


def test_a_closed_pipe_ends_the_program_quietly():
    with subprocess.Popen(
        [EXECUTABLE, *ENDLESS], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().startswith(b'"W[1,1]"')
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 128 + signal.SIGPIPE


def test_dev_stdout_appends_to_a_redirected_file(old):
    with old.open("a") as file:
        subprocess.run([EXECUTABLE, *SAMPLE, "-o", "/dev/stdout"], stdout=file, check=True)
    assert old.read_text() == "precious\n" + run(*SAMPLE).stdout


def test_a_named_pipe_is_written_to(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with subprocess.Popen([EXECUTABLE, *SAMPLE, "-o", pipe]):
        assert pipe.read_text() == run(*SAMPLE).stdout
    assert pipe.is_fifo()


def test_the_input_may_be_the_output(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("x\n" + "0\n" * 100_000)
    run(*CDF, "--input", path, "-o", path)
    assert path.read_text() == "x,cdf\n" + "0,0.0\n" * 100_000


@cache
def whole_output(count):
    return run(*SAMPLE, "-n", count, "--threads", 1).bytes


@pytest.mark.parametrize("count", [1000, 60_000], ids=["one process", "two"])
def test_a_write_that_is_cut_short_exits_2(tmp_path, count):
    """The limit falls within the last write, so no later one can fail in its place."""
    size = len(whole_output(count)) - 10
    with (tmp_path / "a.csv").open("wb") as file:
        done = subprocess.run(
            [EXECUTABLE, *SAMPLE, "-n", str(count), "--threads", "2"],
            stdout=file,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        )
    assert done.returncode == 2
    assert b"cannot write standard output" in done.stderr


def test_stopping_and_continuing_loses_no_byte():
    with subprocess.Popen([EXECUTABLE, *SAMPLE, "-n", "5000"], stdout=subprocess.PIPE) as process:
        received = process.stdout.read(100_000)  # The rest of that write waits for room.
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        process.send_signal(signal.SIGCONT)
        received += process.stdout.read()
    assert (process.returncode, received) == (0, whole_output(5000))


def test_a_non_blocking_pipe_gets_every_byte():
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    command = [EXECUTABLE, *SAMPLE, "-n", "60000", "--threads", "2"]
    with subprocess.Popen(command, stdout=writing) as process, os.fdopen(reading, "rb") as pipe:
        os.close(writing)
        received = pipe.read()
    assert (process.returncode, received) == (0, whole_output(60_000))


def test_an_empty_non_blocking_pipe_is_not_the_end_of_the_input():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with subprocess.Popen([EXECUTABLE, *CDF], stdin=reading, stdout=subprocess.PIPE) as process:
        os.write(writing, b"0.0\n")
        assert process.stdout.readline() == b"0.0\n"
        time.sleep(0.1)
        os.write(writing, b"inf\n")
        os.close(writing)
        assert process.stdout.read() == b"1.0\n"
    os.close(reading)
