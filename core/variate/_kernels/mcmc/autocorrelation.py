"""The autocorrelation time of several chains: Vehtari et al. (2021), section 3.2."""

from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def add_lagged_products(centred: Array, first: int, sums: Array) -> None:
    """Add Σ x[i] x[i + lag], over all the chains, to sums[lag] for eight lags from `first`."""
    length = centred.shape[1]
    shared = max(length - first - 7, 0)
    with cython.nogil:
        for chain in range(centred.shape[0]):
            # Eight separate sums stay in vector registers.
            s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = 0.0
            for i in range(shared):
                x, j = centred[chain, i], i + first
                s0 += x * centred[chain, j]
                s1 += x * centred[chain, j + 1]
                s2 += x * centred[chain, j + 2]
                s3 += x * centred[chain, j + 3]
                s4 += x * centred[chain, j + 4]
                s5 += x * centred[chain, j + 5]
                s6 += x * centred[chain, j + 6]
                s7 += x * centred[chain, j + 7]
            sums[first] += s0
            sums[first + 1] += s1
            sums[first + 2] += s2
            sums[first + 3] += s3
            sums[first + 4] += s4
            sums[first + 5] += s5
            sums[first + 6] += s6
            sums[first + 7] += s7
            for i in range(shared, length):
                for j in range(i + first, length):
                    sums[j - i] += centred[chain, i] * centred[chain, j]


def autocorrelation_time(
    sums: Array, known: int, chains: int, length: int, between: float
) -> tuple[float, bool]:
    """Geyer's initial monotone sequence estimate, and whether the `known` lags sufficed.

    `between` is the variance of the chains' means. The last lag, and chains too short for a
    second pair of lags, are treated as in R's posterior, so that the two agree.
    """
    draws = 1.0 * chains * length
    within = sums[0] / (draws - chains)
    pooled = sums[0] / draws + between
    even = 1.0
    pair = smallest = 2.0 - (within - sums[1] / draws) / pooled
    total = 0.0
    lag = 0
    while lag < length - 5 and pair > 0.0:
        smallest = min(smallest, pair)
        total += smallest
        lag += 2
        if lag + 1 >= known:
            return 0.0, False
        even = 1.0 - (within - sums[lag] / draws) / pooled
        pair = even + 1.0 - (within - sums[lag + 1] / draws) / pooled
    if lag == 0:
        return 2.0, True
    return 2.0 * total - 1.0 + (even if even > 0.0 or pair >= 0.0 else 0.0), True
