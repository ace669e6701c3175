"""Jobs that have no fast peer, against release 0.2.0.

VARIATE_EARLIER names the `python` of an environment in which that release is installed.
"""

import os
import subprocess
import sys

from harness import Comparison, process, scratch, variate

EARLIER = os.environ.get("VARIATE_EARLIER")
BULK = """
import time, numpy as np, variate
law = variate.{law}
x = np.tile(law.ppf(np.linspace(0.001, 0.999, 200)), 50)
start = time.perf_counter()
law.sf(x, threads=1)
print(time.perf_counter() - start)
"""


def _reported(python, code):
    return python and (lambda: float(subprocess.check_output([python, "-c", code])))


def inverted_laws():
    for law in (
        "gchisq([0.6, 0.3, 0.1])",
        "gchisq([7, 3, 1, -0.5, -2, -4], [6, 2, 1, 3, 1, 2], [1] * 6)",
        "gchisq(1 / np.arange(1, 51))",
        "wilks(4, 5, 42)",
        "wilks(20, 12, 150)",
        "rsquared(80, 6, 0.3)",
    ):
        ours, earlier = (
            _reported(python, BULK.format(law=law)) for python in (sys.executable, EARLIER)
        )
        yield Comparison(f"`{law}`, 10,000 values", ours, {"0.2.0": earlier}, 4, rounds=3)


def validation_of_draws():
    path = scratch("draws.npy")
    for dim, count in ((3, 3_000_000), (12, 200_000)):
        law = "--df", dim + 3, "--dim", dim
        variate("wishart", "sample", *law, "-n", count, "--seed", 1, "-o", path)()
        words = "validate", "draws", path, *law
        earlier = EARLIER and process(EARLIER, "-m", "variate_cli", *words)
        work = f"`validate draws`, {count:,} at p = {dim} from npy, whole process"
        yield Comparison(work, variate(*words), {"0.2.0": earlier}, 2.5, rounds=3)


def start_up():
    for command in (
        "ncbeta cdf 0.4 --a 2 --b 3 --ncp 5",
        "wishart sample --df 5 --dim 2",
        "power ttest --kind two --d 0.5 --power 0.8",
    ):
        ours, earlier = (
            python and process(python, "-m", "variate_cli", *command.split())
            for python in (sys.executable, EARLIER)
        )
        work = f"`{' '.join(command.split()[:2])}`, whole process"
        yield Comparison(work, ours, {"0.2.0": earlier}, 0.95, rounds=21)


JOBS = [inverted_laws, validation_of_draws, start_up]
