"""Every law works in a thread with musl's stack of 128 KiB. A crash would end the process."""

import subprocess
import sys

SCRIPT = """
import threading
import numpy as np
import variate as v
from variate import gibbs, power

P = np.r_[1e-200, np.linspace(0.01, 0.99, 9)]
LAWS = [v.nct(5, 2), v.nct(0.5, 400), v.ncf(3e4, 9e4, 2e5), v.ncbeta(0.2, 0.3, 2), v.ncx2(1e5, 1e6)]
LAWS += [v.gchisq([1, -2]), v.wilks(3, 4, 9), v.rsquared(20, 2, 0.3), v.pearson(9, 0.3)]
LAWS += [v.roy(3, 4, 20), v.maxeig(5, 9), v.mineig(5, 9), v.maxeig(40, 60, complex=True)]
S = np.eye(40) + 0.2
MATRIX_LAWS = [v.wishart(44, S), v.invwishart(44, S), v.lkj(40, 2), v.matrixf(44, 45, S)]
MATRIX_LAWS += [v.matrixbeta(40, 44, 45), v.mvnormal(S), v.mvt(4, S)]

def answers():
    found = [v.nct.cdf(1, 5, 2), *v.nct.interval(2, 9)]
    found += [v.ncf.cdf(np.ones(20_000), 3, 9, 2, threads=2)]
    for law in LAWS:
        x = law.ppf(P)
        found += [x, law.cdf(x), law.pdf(x), law.median(), law.sample(9, seed=1)]
    found += [law.logpdf(law.sample(9, seed=1)) for law in MATRIX_LAWS]
    found.append(power.solve(power.ttest("welch", sd=8, sd2=12), effect=5, power=0.8).n)
    rows = v.mvnormal.sample(S[:3, :3], 30, seed=1)
    found.append(gibbs.covariance(rows, n=9, seed=1).draws.ravel())
    return np.hstack(found)

expected, found = answers(), []
threading.stack_size(128 * 1024)
thread = threading.Thread(target=lambda: found.append(answers()))
thread.start()
thread.join()
assert np.array_equal(found[0], expected)
"""


def test_every_law_gives_the_same_answers_on_a_small_stack():
    done = subprocess.run([sys.executable, "-X", "faulthandler", "-c", SCRIPT], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
