"""A value's bits depend on nothing but its own arguments."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import variate
from kernels import digests
from variate import _kernels

each_law = pytest.mark.parametrize("law", digests.LAWS, ids=lambda law: law.__name__)


def run_digests(count, **environment):
    command = [sys.executable, digests.__file__, str(count)]
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def test_every_level_of_this_machine_gives_the_same_bits():
    levels = _kernels.usable_levels()
    found = [run_digests(3000, VARIATE_KERNELS=level) for level in levels]
    assert levels and [level for level, _ in found] == levels
    for _, others in found[1:]:
        assert others == found[0][1]


def test_uncompiled_kernels_give_the_same_bits(tmp_path):
    ignore = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(variate.__file__).parent, tmp_path / "variate", ignore=ignore)
    (tmp_path / "cython.py").write_text("raise ImportError")  # It is no run-time dependency.
    level, uncompiled = run_digests(16, PYTHONPATH=str(tmp_path))
    assert level is None
    assert uncompiled == run_digests(16)[1]


@each_law
def test_neighbours_do_not_matter(law):
    order = np.random.default_rng(2).permutation(1000)
    for verb, columns in digests.calls(law, len(order)):
        together = verb(*columns)
        shuffled = verb(*(column[order] for column in columns))
        alone = np.array([verb(*row) for row in np.transpose(columns).tolist()])
        assert shuffled.tobytes() == together[order].tobytes(), verb
        assert alone.tobytes() == together.tobytes(), verb


@each_law
def test_threads_do_not_matter(law):
    rng = np.random.default_rng(3)
    columns = rng.random(70_001), *rng.uniform(1, 9, (len(law.frozen.parameters), 70_001))
    assert law.cdf(*columns, threads=1).tobytes() == law.cdf(*columns, threads=3).tobytes()


def test_an_unknown_level_is_refused():
    command = [sys.executable, "-c", "import variate._kernels"]
    environment = os.environ | {"VARIATE_KERNELS": "avx2"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert "VARIATE_KERNELS is 'avx2'; set it to one of x86-64-v4," in done.stderr
