"""Chains that copy each other, as when they share a seed.

Copies agree perfectly, so R-hat passes them and the ESS counts each draw several times. Half chains
are compared, so that a chain which repeats itself is caught too.
"""

import math
from collections.abc import Sequence

import numpy as np

from variate._support.arrays import Array
from variate.validate._disguised_copies import disguised_copy
from variate.validate.verdict import Check

MOST_VARIABLES, MOST_DRAWS = 16, 2000  # Of each half chain. A copy shows in any part of it.
MOST_HALVES = 2000
# The cosine between the directions of two chains' steps. Independent chains give about 0. Even if
# they agreed in two steps of three, 100 steps would reach this about once in 10¹¹ pairs.
IN_STEP, FEWEST_STEPS = 0.9, 100
# Where under 2% of a chain's values recur, two independent chains share about 4% of theirs at most.
# A copy shares a third, and at least 20; a shorter one shares them all, and at least 8.
RECURRING, SHARED, AMPLE, FEWEST_SHARED = 0.02, 1 / 3, 20, 8
# Even a variable with two values makes this many moves alike in two chains once in 10¹² pairs.
FEWEST_MOVES = 40

Pair = tuple[int, int]


def separate_chains(draws: Array, moving: Sequence[int]) -> Check:
    """Judge the `moving` variables of `draws`, which has shape (chains, n, variables)."""
    chosen = moving[:: math.ceil(len(moving) / MOST_VARIABLES)]
    watched = draws[: MOST_HALVES // 2, :, chosen]
    if fault := _copied_half(watched) or disguised_copy(watched):
        remedy = "give each chain its own seed, and each file only once"
        return Check("separate chains", False, f"{fault}; {remedy}")
    return Check("separate chains", True, "no chain copies another")


def _copied_half(draws: Array) -> str | None:
    """Which half chain copies which, in words."""
    half = draws.shape[1] // 2
    length = min(half, MOST_DRAWS)
    parts = [draws[:, first : first + length] for first in (0, draws.shape[1] - half)]
    halves = np.stack(parts, axis=1).reshape(-1, length, draws.shape[2])
    sizes = np.abs(halves).transpose(2, 0, 1)  # A negated copy has the same.
    if pair := _in_step(halves):
        relation = "rises and falls with"
    elif pair := next(filter(None, map(_same_values, sizes)), None):
        relation = "repeats the values of"
    elif pair := _identical(halves):
        relation = "is a copy of"
    else:
        return None
    earlier, later = (_name(number, pair) for number in sorted(pair))
    return f"{later} {relation} {earlier}"


def _name(number: int, pair: Pair) -> str:
    chain = f"chain {number // 2 + 1}"
    if pair[0] % 2 == pair[1] % 2:
        return chain
    return f"the {('first', 'second')[number % 2]} half of {chain}"


def _in_step(halves: Array) -> Pair | None:
    """Two half chains whose steps go the same way, whatever their offsets and rounding."""
    later, earlier = halves[:, 1:], halves[:, :-1]
    directions = (later > earlier).astype(np.float32) - (later < earlier)
    enough = directions.any(axis=2).sum(axis=1) >= FEWEST_STEPS
    directions = directions.reshape(len(halves), -1) * enough[:, None]
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1)
    pairs = np.argwhere(np.triu(directions @ directions.T, 1) > IN_STEP)
    return tuple(pairs[0].tolist()) if len(pairs) else None


def _same_values(halves: Array) -> Pair | None:
    """Two half chains with many values of a continuous variable in common, in whatever order."""
    visited = [np.unique(values) for values in halves]
    pooled = np.concatenate(visited)
    stays = np.count_nonzero(halves[:, 1:] == halves[:, :-1])  # As when a proposal is rejected.
    if len(pooled) < (1 - RECURRING) * (halves.size - stays) or not (pooled % 1).any():
        return None
    owners = np.repeat(np.arange(len(halves)), list(map(len, visited)))
    order = pooled.argsort(stable=True)
    shared = np.flatnonzero(pooled[order[1:]] == pooled[order[:-1]])
    keys = owners[order[shared]] * len(halves) + owners[order[shared + 1]]
    for key, count in zip(*np.unique(keys, return_counts=True), strict=True):
        first, second = divmod(int(key), len(halves))
        size = len(visited[first])
        if count >= max(FEWEST_SHARED, min(size, AMPLE), SHARED * size):
            return first, second
    return None


def _identical(halves: Array) -> Pair | None:
    """The first halves of two equal chains. Short ones with few values escape the other tests."""
    chains = halves.reshape(len(halves) // 2, -1, halves.shape[2])
    moves = (chains[:, 1:] != chains[:, :-1]).any(axis=2).sum(axis=1)
    seen: dict[bytes, int] = {}
    for number in np.flatnonzero(moves >= FEWEST_MOVES).tolist():
        if (first := seen.setdefault(chains[number].tobytes(), number)) != number:
            return 2 * first, 2 * number
    return None
