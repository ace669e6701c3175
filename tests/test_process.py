"""What every command shares: its help, its messages and the way it ends."""

import os
import signal
import subprocess
import sys

import pytest

from command import run
from variate import InputError
from variate_cli.output.flags import use_flags, with_flags


def test_top_help_groups_commands_by_purpose():
    text = run("-h").stdout
    marks = ["Matrix and vector", "wishart", "Scalar", "ncbeta", "Analyse", "risk", "Check:"]
    places = [text.index(mark, text.index("Options:")) for mark in marks]
    assert places == sorted(places)


def test_help_puts_own_options_first():
    text = run("risk", "-h").stdout.partition("Options:")[2]
    marks = ["--prices", "--help-reading", "Output options:", "--format"]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("add `prior_df` or `Prior.df`", "add --prior-df or --prior-df"),
        ('use `method="shrink"`', "use --method shrink"),
        ("pass `allow_singular=True`", "pass --allow-singular"),
        ("pass `method=False`", "pass --no-method"),
        ('use `method="a b,Q*"`', "use --method 'a b,Q*'"),
        ("`rng` has no option", "rng has no option"),
    ],
)
def test_parameters_are_shown_as_options(message, shown):
    use_flags(
        {name: "--" + name.replace("_", "-") for name in ("prior_df", "method", "allow_singular")}
    )
    assert with_flags(message) == shown


def test_error_carries_its_parameters():
    assert InputError('`df` needs `method="ml"`, as `df` is small').parameters == ("df", "method")


def test_figure_leaves_no_temporary_folder(tmp_path):
    """matplotlib makes one where its own folder cannot be written."""
    scratch, blocked = tmp_path / "scratch", tmp_path / "a file"
    scratch.mkdir()
    blocked.touch()
    environment = os.environ | {"TMPDIR": str(scratch), "MPLCONFIGDIR": str(blocked / "config")}
    run("ncx2", "stats", "--df", 3, "--ncp", 1, "--plot", tmp_path / "law.png", env=environment)
    assert list(scratch.iterdir()) == []


def test_reading_options_are_listed_on_request():
    text = run("ncbeta", "cdf", "-h", env=os.environ | {"COLUMNS": "80"}).stdout
    assert len(text.splitlines()) <= 32
    assert "--help-reading" in text and "--delimiter" not in text
    assert "--delimiter" in run("ncbeta", "cdf", "--help-reading").stdout


def test_a_mistyped_verb_is_not_taken_for_a_matrix(tmp_path):
    assert "'draws'" in run("validate", "draw", status=2, cwd=tmp_path).stderr
    (tmp_path / "draw").write_text("2,1\n1,2\n")
    run("validate", "draw", cwd=tmp_path)


@pytest.mark.parametrize(
    ("twice", "once"),
    [
        ("cov - --columns a --columns=b", "cov - --columns a,b"),
        ("ncx2 cdf 1 --df 2 --ncp 0 --df 3:4", "ncx2 cdf 1 --df 2,3,4 --ncp 0"),
        ("gchisq cdf 1 --weights 1 --weights -2", "gchisq cdf 1 --weights 1,-2"),
        ("test independence - --blocks a --blocks b,c", "test independence - --blocks a:b,c"),
    ],
)
def test_a_list_given_twice_is_joined(twice, once):
    rows = "a,b,c\n-1.5,2.5,.3\n.2,-1.1,.9\n.7,.1,-2.2\n1.9,-.4,.5\n-.3,.8,1.4\n.6,1.7,-.1\n"
    assert run(*twice.split(), stdin=rows).stdout == run(*once.split(), stdin=rows).stdout


def test_reading_options_without_a_file():
    sample = ["wishart", "sample", "--df", 5, "--scale", "2,1;1,2", "--seed", 1]
    assert "--bare" in run(*sample, "--no-header", status=2).stderr
    assert "--format tsv" in run(*sample, "--delimiter", "tab", status=2).stderr
    assert "reads no file" in run(*sample, "--encoding", "cp1252").stderr
    assert not run("ncx2", "cdf", "--df", 2, "--ncp", 0, "--no-header", stdin="1\n").stderr


# Stands for a kernel or a factorisation: one call that frees the GIL and never looks at signals.
ONE_ENDLESS_CALL = """
import hashlib, variate_cli.main

def endless():
    print("started", flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1, 10_000)

variate_cli.main._run = endless
variate_cli.main.main()
"""


def test_ctrl_c_does_not_wait_for_a_long_call():
    with subprocess.Popen(
        [sys.executable, "-c", ONE_ENDLESS_CALL],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == b"started\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == -signal.SIGINT
        finally:
            process.kill()
