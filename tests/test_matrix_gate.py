"""`validate matrix` on several files, and the pre-commit hook that calls it."""

import json
import re
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
import yaml

from command import run

(HOOK,) = yaml.safe_load((Path(__file__).parent.parent / ".pre-commit-hooks.yaml").read_text())
FILES = {"cov.csv": "2,1\n1,2\n", "corr.json": "[[1, 2], [2, 1]]", "scale.csv": "1,2,3\n2,5,x\n"}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_the_hook_judges_every_file_in_one_report(folder):
    program, *words = HOOK["entry"].split()
    done = run(*words, "cov.csv", "corr.json", "--format", "json", cwd=folder, status=1)
    report = json.loads(done.stdout)
    assert program == "variate" and not report["ok"]
    assert [(each["file"], each["ok"]) for each in report["files"]] == [
        ("cov.csv", True),
        ("corr.json", False),
    ]
    failed = [(check["file"], check["name"]) for check in report["checks"] if not check["ok"]]
    assert failed == [("corr.json", "definite")]


def test_a_file_that_cannot_be_read_hides_no_other(folder):
    done = run("validate", "matrix", *reversed(FILES), "--format", "junit", cwd=folder, status=2)
    suites = [(suite.get("name"), suite.get("failures")) for suite in fromstring(done.bytes)]
    assert suites == [("scale.csv", "1"), ("corr.json", "1"), ("cov.csv", "0")]


def test_the_hook_chooses_files_by_their_names():
    chosen = ["cov.csv", "data/eustock_covariance.csv", "priors/Scale-2.npy", "a.corr.json"]
    others = ["coverage.json", "discovery.csv", "cov/returns.csv", "cov.py", "grayscale.npy"]
    assert [name for name in chosen + others if re.search(HOOK["files"], name)] == chosen
