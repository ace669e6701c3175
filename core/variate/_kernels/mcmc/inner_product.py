"""The inner product that the sweeps and the diagnostics spend their time in."""

from variate._support.arrays import Array


def inner_product(left: Array, i: int, right: Array, j: int, length: int) -> float:
    """Σ left[i + t] right[j + t] for t below `length`.

    Sixteen separate sums fill the vector registers, and fix the order of the additions.
    """
    sums = [0.0] * 16
    rounds = length // 16
    for t in range(rounds):
        for lane in range(16):
            sums[lane] += left[i + 16 * t + lane] * right[j + 16 * t + lane]
    for lane in range(4):
        sums[lane] = (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12])
    total = (sums[0] + sums[1]) + (sums[2] + sums[3])
    for t in range(16 * rounds, length):
        total += left[i + t] * right[j + t]
    return total
