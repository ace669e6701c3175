"""The build's own logic, on inputs that take no time to compile."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from setuptools import Distribution, Extension

SETUP = runpy.run_path(str(Path(__file__).parents[2] / "setup.py"))

PROBE = """
double lost(double a, double b) { return (a + b) - a; }
double product_error(double a) { return a * a - 1; }
int is_nan(double a) { return a != a; }
"""
CALLS = """
import ctypes, math, sys
probe, double = ctypes.CDLL(sys.argv[1]), ctypes.c_double
probe.lost.restype = probe.product_error.restype = double
print(probe.lost(double(1e20), double(1)), probe.product_error(double(1 + 2**-30)) == 2**-29)
print(probe.is_nan(double(math.nan)), sys.float_info.min / 2 > 0)
"""


@pytest.mark.parametrize("flags", ["-ffast-math -march=native", "-Ofast -ffp-contract=fast"])
def test_fast_math_in_cflags_changes_nothing(flags, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CFLAGS", flags)
    Path("probe.c").write_text(PROBE)
    build = SETUP["BuildKernels"](Distribution({"ext_modules": [Extension("probe", ["probe.c"])]}))
    build.ensure_finalized()
    build.run()
    printed = subprocess.check_output(
        [sys.executable, "-c", CALLS, *build.get_outputs()], text=True
    )
    assert printed.split() == ["0.0", "True", "1", "True"]


def test_two_kernels_may_not_define_one_name(tmp_path):
    (tmp_path / "subject").mkdir()
    for name in ("first", "second"):
        (tmp_path / "subject" / f"{name}.py").write_text("def _step(): ...\n")
        (tmp_path / "subject" / f"{name}.pxd").touch()
    with pytest.raises(SystemExit, match="both define _step"):
        SETUP["join"](tmp_path, SETUP["find_kernels"](tmp_path))
