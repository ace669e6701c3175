"""What every command shares: its help, its messages and the way it ends."""

import os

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
    marks = ["--prices", "Reading options:", "--delimiter", "Output options:", "--format"]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("add `prior_df` or `Prior.df`", "add --prior-df or --prior-df"),
        ('use `method="shrink"`', "use --method shrink"),
        ("pass `allow_singular=True`", "pass --allow-singular"),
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
