"""Made-up files whose meaning is easy to get wrong, through the command and as data frames.

Both must give the same answer or the same stop. After a stop, its advice must give the answer.
"""

import json
import re
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from variate import InputError, gibbs, inference, risk
from variate.validate.chains import validate_chains
from variate_cli.output.flags import with_flags

FILES = Path(__file__).with_name("cases")
CASES = json.loads((FILES / "expected.json").read_text())
READING = {
    "code_labels": {"index_col": 0},
    "date_and_time": {"sep": ";"},
    "replicate_id": {"sep": "\t"},
    "weighted_chain": {"sep": r"\s+"},
}


class Job(NamedTuple):
    """A library function, and the figures to compare: from its result, and from the JSON."""

    call: Callable
    of_result: Callable
    of_report: Callable


def cov(**given):
    call = partial(inference.covariance, **given)
    return Job(call, lambda found: found.matrix, lambda report: report["matrix"])


def p_value(function, **given):
    return Job(partial(function, **given), lambda test: test.p_value, lambda r: r["p_value"])


def summary_means(call):
    """But for those of the correlations, which come from random draws."""
    return Job(
        call,
        lambda found: [row.mean for row in found.summary if "Cor[" not in row.variable],
        lambda report: [row["mean"] for row in report["summary"] if "Cor[" not in row["variable"]],
    )


def portfolio(**given):
    call = partial(risk.portfolio, prices=True, **given)
    return Job(call, lambda found: found.mean_return, lambda report: report["mean_return"])


def regression(frame, **choices):
    return gibbs.regression(frame.gain, frame, terms=["x", "diet"], **choices)


JOBS = dict.fromkeys(CASES, cov()) | {
    "date_and_time": cov(prices=True, columns="<CLOSE>"),
    **dict.fromkeys(("ohlc_short", "thin_ticker"), cov(prices=True)),
    "na_everywhere": cov(na={"schooling": 99}),
    "id_kept": p_value(inference.mean_test, by="arm"),
    "paired_as_groups": p_value(inference.mean_test, by="drug"),
    "matrix_as_data_spikes": p_value(inference.spikes_test),
    "matrix_as_data_gibbs": summary_means(gibbs.covariance),
    "coded_factor": summary_means(regression),
    **dict.fromkeys(("split", "stale"), portfolio()),
    "delisted": portfolio(holdings=[10, 10, 10]),
    "seven_days": portfolio(weights={"ash": 0.5, "elm": 0.5}),
    **dict.fromkeys(
        ("chain_text", "replicate_id", "uneven_chains", "weighted_chain"),
        summary_means(validate_chains),
    ),
}


def returns(frame):
    return np.log(frame.select_dtypes("number")).diff()


def least_squares(frame):
    design = np.column_stack([np.ones(len(frame)), frame.x, *(frame.diet == k for k in (2, 3, 4))])
    return np.linalg.lstsq(design, frame.gain)[0]


def sample(table):
    return table.dropna().cov()


def wide(frame):
    return frame.pivot(index="date", columns="tic", values="price")


# For each stop: the option that it advises, as typed and as keywords, and the right figures.
ADVICE = [
    ("collinear_gap", "--exclude both", {"exclude": "both"}, None),
    ("counts_up", "--exclude Dish", {"exclude": "Dish"}, lambda f: sample(f[["calm", "focus"]])),
    ("counts_up", "--numeric Dish", {"numeric": "Dish"}, sample),
    ("minus_nine", "--na -9", {"na": -9}, None),
    ("minus_nine", "--na NA", {"na": "NA"}, sample),
    ("mixed_marks", "--exclude refs", {"exclude": "refs"}, lambda f: sample(f.iloc[:, :2])),
    (
        "ohlc_short",
        "--columns Закрытие",
        {"columns": "Закрытие"},
        lambda f: returns(f).var().iloc[0],
    ),
    (
        "thin_ticker",
        "--exclude OAK.PB",
        {"exclude": "OAK.PB"},
        lambda f: sample(returns(wide(f).iloc[:, :2])),
    ),
    (
        "unnamed_column",
        "--exclude 'column 3'",
        {"exclude": "column 3"},
        lambda f: sample(f.iloc[:, :2]),
    ),
    ("price_levels", "--prices", {"prices": True}, lambda f: sample(returns(f))),
    ("price_levels", "--no-prices", {"prices": False}, lambda f: sample(f.iloc[:, 1:])),
    ("matrix_as_data_cov", "--trust-rows", {"trust_rows": True}, lambda f: sample(f.iloc[:, 1:])),
    ("matrix_as_data_spikes", "--total 100", {"total": 100}, None),
    ("matrix_as_data_gibbs", "--total 100", {"total": 100}, None),
    ("split", "--trust-prices", {"trust_prices": True}, None),
    ("split", "--exclude elm", {"exclude": "elm"}, None),
    ("stale", "--trust-prices", {"trust_prices": True}, None),
    ("delisted", "--trust-prices", {"trust_prices": True}, None),
    ("coded_factor", "--factors diet", {"factors": "diet"}, least_squares),
    ("coded_factor", "--numeric diet", {"numeric": "diet"}, None),
    (
        "paired_as_groups",
        "--trust-rows",
        {"trust_rows": True},
        lambda f: stats.f_oneway(*(part.extra for _, part in f.groupby("drug"))).pvalue,
    ),
    (
        "weighted_chain",
        "--weight-column '#weight'",
        {"weight_column": "#weight"},
        lambda f: np.average(f.iloc[:, 1:], axis=0, weights=f["#weight"]),
    ),
]
STOPS = {name for name, *_ in ADVICE}


def command_and_frame(name):
    words = [FILES / word if (FILES / word).is_file() else word for word in CASES[name]["command"]]
    file = next(word for word in words if isinstance(word, Path))
    return words, pd.read_csv(file, **READING.get(name, {}))


def at_path(report, path):
    for key in path.split("/"):
        if isinstance(report, list) and not key.isdigit():
            report = {row["variable"]: row for row in report}
        report = report[int(key) if key.isdigit() else key]
    return report


@pytest.mark.parametrize("name", sorted({*CASES} - STOPS))
def test_the_command_and_a_frame_give_the_right_answer(name, variate):
    (command, frame), job = command_and_frame(name), JOBS[name]
    report = variate(*command)
    assert report["exit"] == CASES[name].get("exit", 0)
    for path, right in CASES[name]["right"].items():
        if path == "labels":
            assert report["labels"] == right
        else:
            np.testing.assert_allclose(at_path(report, path), right, rtol=1e-7, atol=1e-15)
    np.testing.assert_allclose(job.of_result(job.call(frame)), job.of_report(report), atol=1e-13)


@pytest.mark.parametrize(
    ("name", "option", "keywords", "right"), ADVICE, ids=lambda v: v if isinstance(v, str) else ""
)
def test_both_stop_alike_and_the_advice_gives_the_answer(name, option, keywords, right, variate):
    (command, frame), job = command_and_frame(name), JOBS[name]
    with pytest.raises(InputError) as of_command:
        variate(*command)
    with pytest.raises(InputError) as of_frame:
        job.call(frame)
    message, advised = str(of_command.value), re.sub(r" (100|Закрытие)$", "", option)
    assert all(word in message for word in [*CASES[name]["refusal_names"], advised])
    # In a frame, 3,7 is plain text. In the file it is a number with another decimal mark.
    same_words = advised if name == "mixed_marks" else message.split(": ", 1)[1]
    assert same_words in with_flags(of_frame.value.reason)

    figures = job.of_report(variate(*command, *shlex.split(option)))
    np.testing.assert_allclose(job.of_result(job.call(frame, **keywords)), figures, atol=1e-13)
    if right:
        expected = np.ravel(right(frame))
        np.testing.assert_allclose(np.ravel(figures)[: len(expected)], expected, rtol=1e-9)


def test_the_test_that_a_paired_design_is_sent_to(variate):
    path = FILES / "paired_as_groups.csv"
    pairs = pd.read_csv(path).pivot(index="ID", columns="drug", values="extra")
    report = variate(
        "test", "repeated", path, "--y", "extra", "--subject", "ID", "--within", "drug"
    )
    expected = stats.ttest_rel(pairs.old, pairs.new).pvalue
    assert report["terms"]["drug"]["p_value"] == pytest.approx(expected)
