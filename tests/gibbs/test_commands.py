import contextlib
import io
import math
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from command import EXECUTABLE, run, run_json
from variate import InputError, gibbs
from variate.diagnostics import summarize
from variate.validate.chains import validate_chains
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.chains import read_chains
from variate_cli.output.delivery import Output
from variate_cli.output.summary import summary_table

ROOT = Path(__file__).parents[2]
DATA, CHAINS = ROOT / "examples" / "data", ROOT / "tests" / "reference" / "chains"


def test_saved_draws_are_the_librarys_with_whole_matrices():
    done = run(
        "gibbs", "covariance", DATA / "airquality.csv", "-n", 600, "--seed", 2, "--draws", "-"
    )
    table = pd.read_csv(io.StringIO(done.stdout))
    expected = gibbs.covariance(pd.read_csv(DATA / "airquality.csv"), n=600, seed=2)
    assert table.shape == (2400, 2 + 4 + 16 + 16)
    assert table.iloc[600, :2].to_dict() == {".chain": 2, ".iteration": 1}
    assert table["Sigma[Wind,Ozone]"].tolist() == pytest.approx(
        expected["Sigma[Ozone,Wind]"].ravel()
    )
    assert (table["Cor[Temp,Temp]"] == 1).all()
    assert "Prior: Sigma ~ IW(4, scale); mu flat" in done.stderr
    checked = run_json("validate", "chains", "-", stdin=done.stdout)
    assert checked["summary"][0]["rhat"] == expected.summary[0].rhat


def test_draws_as_npy_keep_their_chains(tmp_path):
    options = "-n", 9, "--thin", 3, "--burn-in", 5, "--chains", 3, "--seed", 2
    run("gibbs", "normal", "--cov", "2,1;1,2", *options, "--draws", tmp_path / "d.npy")
    expected = gibbs.normal([[2, 1], [1, 2]], n=32, burn_in=0, seed=2).draws[:3, 7::3]
    assert np.array_equal(np.load(tmp_path / "d.npy"), expected)


def test_an_unconverged_run_exits_1_with_its_output_written(tmp_path):
    draws, figure = tmp_path / "draws.csv", tmp_path / "run.svg"
    cov = tmp_path / "cov.csv"
    cov.write_text("$a$,<b>\n1,0.99999\n0.99999,1\n")
    done = run(
        "gibbs",
        "normal",
        "--cov",
        cov,
        "-n",
        300,
        "--seed",
        1,
        "--draws",
        draws,
        "--plot",
        figure,
        status=1,
    )
    assert "not converged" in done.stderr
    assert "cov[$a$,<b>]" in done.stdout
    assert len(pd.read_csv(draws)) == 1200
    assert ElementTree.parse(figure).getroot().tag.endswith("svg")


def test_a_short_run_gets_a_note_and_reports_its_seed():
    done = run("gibbs", "normal", "--cov", "1,0;0,1", "--lower", "-inf,40", "-n", 20)
    assert "ESS" in done.stderr and "seed: " in done.stderr
    assert "untruncated" in done.stdout


def test_labelled_priors_are_matched_by_name(tmp_path):
    mean, kappa = tmp_path / "mean.csv", tmp_path / "kappa.csv"
    mean.write_text(",qsec,mpg\nwt,1,2\nIntercept,3,4\n")
    kappa.write_text("wt,Intercept\n5,0\n0,7\n")
    model = "regression", DATA / "mtcars.csv", "--y", "MPG, qsec", "--x", "wt"
    prior = run_json("gibbs", *model, "--prior-mean", mean, "--prior-kappa", kappa)["prior"]
    assert (prior["mean"], prior["kappa"]) == ([[4, 3], [2, 1]], [[7, 0], [0, 5]])


def test_a_text_column_is_left_out_with_a_note():
    done = run("gibbs", "covariance", DATA / "mtcars.csv", "-n", 10)
    assert "left out model (text)" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["gibbs", "regression", DATA / "mtcars.csv", "--y", "wt", "--x", "wt"], "", "a response"),
        (["gibbs", "normal", "--cov", 1, "--draws", "draws.xml"], "", "cannot write junit"),
    ],
)
def test_refusals(arguments, stdin, message, tmp_path):
    assert message in run(*arguments, stdin=stdin, status=2, cwd=tmp_path).stderr


def test_validate_chains_applies_its_limits():
    report = run_json("validate", "chains", CHAINS / "different_variances.csv", status=1)
    assert [check["name"] for check in report["checks"] if not check["ok"]] == ["R-hat", "tail ESS"]
    run("validate", "chains", CHAINS / "ar1_095.csv", "--max-rhat", 1.1, "--min-ess", 50)


@pytest.mark.parametrize(
    ("draws", "detail"),
    [
        (np.ones((2, 50, 1)), "no variable ever changes"),
        (np.arange(8.0).reshape(2, 4, 1), "at least 6"),
        (np.array([[[0, 1], [1, math.nan]] * 9]), "infinite values in x[2]"),
    ],
)
def test_draws_without_diagnostics_fail(draws, detail):
    report = validate_chains(draws)
    assert not report.ok and detail in report.checks[0].detail


def test_cmdstan_files(tmp_path):
    draws = np.random.default_rng(1).normal(size=(2, 10, 2))
    paths = [str(tmp_path / f"fit_{chain}.csv") for chain in (1, 2)]
    for path, chain in zip(paths, draws.tolist(), strict=True):
        Path(path).write_text(
            "# method = sample (Default)\n#     num_warmup = 3\n#     save_warmup = true\n"
            "#     thin = 2\nlp__,stepsize__,divergent__,theta.1.2\n-99,1,1,50\n-98,1,1,40\n"
            "# Adaptation terminated\n# Step size = 0.9\n# 0.5, 0.4\n"
            + "".join(f"{lp},0.9,0,{theta}\n" for lp, theta in chain)
            + "# \n#  Elapsed Time: 0.01 seconds (Warm-up)\n"
        )
    read = read_chains(paths, ReadOptions())
    assert read.variables == ["lp__", "theta[1,2]"]
    assert np.array_equal(read.draws, draws)
    assert not read.divergent.any()
    assert not validate_chains(draws, divergent=[0, 1]).checks[-1].ok


def test_rows_may_come_in_any_order(tmp_path):
    table = pd.read_csv(CHAINS / "ties.csv")
    table.sample(frac=1, random_state=1).to_csv(tmp_path / "shuffled.csv")
    read = read_chains([str(tmp_path / "shuffled.csv")], ReadOptions())
    assert np.array_equal(read.draws.reshape(2000, 3), table.iloc[:, 2:])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("draw,x\n1,5\n2,6\n1,7\n2,8\n", "draw 1 twice; .*chain_column"),
        ("chain,draw\n1,1\n", "no variable"),
    ],
)
def test_unusable_chain_files(text, message, tmp_path):
    (tmp_path / "draws.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_chains([str(tmp_path / "draws.csv")], ReadOptions())


def test_the_histogram_shows_the_shape_and_the_digits_the_spread():
    rng = np.random.default_rng(1)
    draws = np.stack([rng.exponential(size=(4, 2000)), rng.normal(1e9, 1, (4, 2000))], axis=-1)
    table = summary_table(summarize(draws), "", Output(), draws.transpose(2, 0, 1))
    falling, bell = (row[6] for row in table.rows)
    assert list(falling) == sorted(falling, reverse=True)
    assert (falling[0], bell[0], max(bell[4:6]), bell[-1]) == ("█", "▁", "█", "▁")
    assert table.rows[1][3] - 1e9 == pytest.approx(-1.96, abs=0.1)


def test_chain_files_are_matched_by_the_names_of_their_columns(tmp_path):
    paths = [tmp_path / "one.csv", tmp_path / "two.csv"]
    paths[0].write_text("a,b\n1.5,20\n2.5,10\n")
    paths[1].write_text("b,a\n30,4.5\n40,3.5\n")
    read = read_chains(list(map(str, paths)), ReadOptions())
    assert read.draws[:, :, 0].tolist() == [[1.5, 2.5], [4.5, 3.5]]


def test_a_terminal_gets_a_screenful(tmp_path):
    pty = pytest.importorskip("pty")
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(99, 50))).add_prefix("asset")
    table.to_csv(tmp_path / "wide.csv", index=False)
    screen, terminal = pty.openpty()
    command = [EXECUTABLE, "gibbs", "covariance", tmp_path / "wide.csv", "-n", "10"]
    with subprocess.Popen(command, stdout=terminal, stderr=subprocess.DEVNULL):
        os.close(terminal)
        text = b""
        with contextlib.suppress(OSError):  # How Linux says that the other end has closed.
            while piece := os.read(screen, 2**16):
                text += piece
    os.close(screen)
    assert text.count(b"\n") < 50 and b"16 of 2,550 variables" in text and b"--variables" in text
