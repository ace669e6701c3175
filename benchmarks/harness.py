"""Time the product and its peers in turn, and report ratios."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array

BLAS_SPIN = 0.15  # Seconds for which the last call's idle BLAS threads still take a core.
ROOT = Path(__file__).parent.parent
DATA = ROOT / "examples" / "data"
VARIATE = str(Path(sys.executable).with_name("variate"))

# One run, which returns its cost: seconds, or seconds per unit of work. None is a missing peer.
Timer = Callable[[], float] | None


class Comparison(NamedTuple):
    """`target` is the least ratio of the fastest peer's cost to ours that counts as met."""

    work: str
    ours: Callable[[], float]
    peers: Mapping[str, Timer]
    target: float | None = 2.0
    rounds: int = 5


class Measurement(NamedTuple):
    """A figure that has no peer, such as the growth of memory, and whether it meets its target."""

    work: str
    figure: str
    met: bool = True
    remark: str = ""


@cache
def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="variate-benchmark-")


def scratch(name: str) -> Path:
    """A path that is removed when the run ends."""
    return Path(_scratch_folder().name, name)


def correlated(dim: int) -> Array:
    """A dense scale matrix. `r_correlated` is the same in R."""
    return 0.5 ** np.abs(np.subtract.outer(range(dim), range(dim))) + 0.1


def r_correlated(dim: int) -> str:
    return f"0.5^abs(outer(1:{dim}, 1:{dim}, '-')) + 0.1"


def call(
    function: Callable[[], object], repeats: int = 1, rest: float = BLAS_SPIN
) -> Callable[[], float]:
    """Seconds per call of `function`, in this process."""

    def run() -> float:
        time.sleep(rest)
        start = time.perf_counter()
        for _ in range(repeats):
            function()
        return (time.perf_counter() - start) / repeats

    return run


def process(*command: object, stdin: Path | None = None) -> Callable[[], float]:
    """Seconds for a whole process, whose output is discarded."""

    def run() -> None:
        with (stdin or Path(os.devnull)).open("rb") as source:
            quiet = subprocess.DEVNULL
            words = list(map(str, command))
            subprocess.run(words, stdin=source, stdout=quiet, stderr=quiet, check=True)

    return call(run, rest=0)


def variate(*arguments: object, stdin: Path | None = None) -> Callable[[], float]:
    return process(VARIATE, *arguments, stdin=stdin)


def python(code: str, stdin: Path | None = None) -> Callable[[], float]:
    return process(sys.executable, "-c", code, stdin=stdin)


@cache
def has_r(*packages: str) -> str | None:
    """The first Rscript on the path that has these packages."""
    code = "".join(f"library({package});" for package in packages) + "1"
    for program in filter(
        None, (shutil.which("Rscript", path=path) for path in os.get_exec_path())
    ):
        if not subprocess.run([program, "-e", code], capture_output=True, check=False).returncode:
            return program
    return None


def r_output(code: str, *packages: str) -> str:
    loading = "".join(f"library({package})\n" for package in packages)
    command = [str(has_r(*packages)), "-"]
    return subprocess.run(
        command, input=loading + code, capture_output=True, text=True, check=True
    ).stdout


def rscript(code: str, *packages: str) -> Timer:
    """Seconds for a whole `Rscript -e` process."""
    return process(has_r(*packages), "-e", code) if has_r(*packages) else None


def r_reports(code: str, *packages: str) -> Timer:
    """The cost that R code prints as its last word."""

    return (lambda: float(r_output(code, *packages).split()[-1])) if has_r(*packages) else None


def r_call(setup: str, expression: str, *packages: str) -> Timer:
    """Seconds for `expression` inside R, after `setup` and one untimed evaluation."""
    code = f"""{setup}
    work <- function() {{ {expression} }}
    invisible(work()); invisible(gc())
    start <- Sys.time(); invisible(work())
    cat("\\n", as.numeric(Sys.time() - start, units = "secs"))
    """
    return r_reports(code, *packages)


def peak_megabytes(*arguments: object) -> float:
    """The peak resident memory of one `variate` process."""
    # A small parent, because a child's peak starts from the size of the process that forked it.
    code = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", code, VARIATE, *map(str, arguments)]
    peak = int(subprocess.run(command, capture_output=True, check=True).stdout)
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def timed_rounds(comparison: Comparison) -> list[dict[str, float]]:
    """Our cost and each peer's, in rounds in which they take turns, after a warm-up of ours."""
    timers = {"ours": comparison.ours} | {n: t for n, t in comparison.peers.items() if t}
    comparison.ours()
    return [{name: timer() for name, timer in timers.items()} for _ in range(comparison.rounds)]
