"""Print the level in use, and a digest of the bits of each kind of result:  digests.py ROWS"""

import hashlib
import json
import sys

import numpy as np

from variate import _kernels, invwishart, ncbeta, ncf, nct, ncx2, wishart

LAWS = [ncbeta, ncf, ncx2, nct]


def spread(rng, count, *ranges):
    """Log-uniform values, each from one of the ranges of powers of ten."""
    low, high = np.array(ranges)[rng.integers(len(ranges), size=count)].T
    return 10 ** rng.uniform(low, high)


def calls(law, count):
    """Each verb, with columns that mix every regime."""
    rng = np.random.default_rng(1)
    shapes = [
        spread(rng, count, (-100, 15), (-1, 2), (0, 4), (0, 0)) for _ in law.frozen.parameters[1:]
    ]
    ncp = spread(rng, count, (-400, 0), (-1, 2), (0, 5), (0, 12))
    if law is nct:
        ncp = np.sqrt(ncp) * rng.choice([-1, 1], count)
    p = spread(rng, count, (-300, 0), (-1, 0), (-1, 0))
    for quantile in (law.ppf, law.isf):
        yield quantile, (p, *shapes, ncp)
        x = quantile(p, *shapes, ncp)
        for verb in (law.cdf, law.sf, law.pdf):
            yield verb, (x, *shapes, ncp)
    shapes = [spread(rng, count, (0, 3)) for _ in shapes]
    p = rng.uniform(0.1, 0.9, count)
    yield law.ncp, (law.ppf(p, *shapes, spread(rng, count, (0, 2))), *shapes, p)


def results(count):
    for law in LAWS:
        for k, (verb, columns) in enumerate(calls(law, count)):
            yield f"{law.__name__} {verb.__name__} {k}", verb(*columns)
        yield (
            f"{law.__name__} draws",
            law.sample(*[3.5] * len(law.frozen.parameters), count, seed=1),
        )
    for law in (wishart, invwishart):
        for dim in (2, 7, 20):
            draws = law.sample(dim + 2.5, np.eye(dim) + 0.3, max(count // dim, 2), seed=1)
            yield f"{law.__name__} draws {dim}", draws


if __name__ == "__main__":
    digests = {
        name: hashlib.sha1(values.tobytes()).hexdigest()
        for name, values in results(int(sys.argv[1]))
    }
    print(json.dumps([_kernels.LEVEL, digests]))
