"""The test of whether a draw recurs anywhere in the stream, even with other last digits.

Two independent standard normals differ by less than d with a chance below d / √π. One score alone
is no evidence, since sound generators make variates from as few as 24 bits.
"""

import math

import numpy as np

from variate._kernels.linalg.scoring import NEIGHBOURS, SINGLE_SPACING, find_closest
from variate._support.arrays import Array
from variate.validate.draws._scorer import Finding
from variate.validate.draws._tally import DrawsTally

USUAL_SCORE = 5.0  # Past this, the scores of a wrong law pile up at the largest one possible.
PART = 2**15  # Draws that are handled at once, and stay in the cache.


def repeats(tally: DrawsTally, variables: int, resolution: float) -> Finding:
    """`resolution` is the spacing of a lattice on which the scores may lie."""
    leads, order = tally.first_scores, _sorted_places(tally.first_scores)
    if variables > 1:
        return _closest(order, leads, tally.next_scores, min(variables, 3), resolution)
    # A draw of one number is compared together with the two that follow it.
    runs = np.lib.stride_tricks.sliding_window_view(leads.astype(np.float32), min(3, len(leads)))
    resolution = max(resolution, SINGLE_SPACING)
    views = [_ties(leads.take(order), resolution)]
    if len(runs) > 1:
        views.append(_closest(order[order < len(runs)], leads, runs[:, 1:], 3, resolution))
    return min(views).allowing_for(len(views))


def _sorted_places(leads: Array) -> np.ndarray:
    """The places of the usual scores, in their order.

    A key holds a score in its high bits and the place in its low ones. Sorting those is five times
    as quick as `argsort`.
    """
    place_bits = len(leads).bit_length()
    per_unit = 2.0 ** (62 - place_bits) / USUAL_SCORE
    keys = np.empty(len(leads), np.int64)
    for start in range(0, len(leads), PART):
        scores = leads[start : start + PART].clip(-USUAL_SCORE, USUAL_SCORE)
        part = keys[start : start + PART]
        np.left_shift((scores * per_unit).astype(np.int64), place_bits, out=part)
        part |= np.arange(start, start + len(part))
    keys.sort()
    limit = (int(USUAL_SCORE * per_unit) - 2) << place_bits
    usual = keys[slice(*np.searchsorted(keys, [-limit, limit]))]
    usual &= 2**place_bits - 1
    return usual


def _closest(
    order: np.ndarray, leads: Array, others: np.ndarray, scores: int, resolution: float
) -> Finding:
    """The two draws that lie closest together, in their first two scores or their first three."""
    seen = [leads[:PART].std(), *others[:PART].std(axis=0, dtype=float)]
    spreads = np.clip(seen, 1e-300, 1)
    found = np.array([[math.inf, 0, 0]] * 2)
    for start in range(0, len(order), PART):
        places = order[start : start + PART + NEIGHBOURS]
        find_closest(places, leads, others.take(places, axis=0), spreads, found)
    if found[0, 0] == math.inf:
        return Finding(1.0, "none")
    candidates = []
    for used, (gap, *pair) in enumerate(found[: scores - 1].tolist(), start=2):
        side = min(max(gap, resolution), 2.0)
        volume = side * max(side, 2 * SINGLE_SPACING) ** (used - 1)
        one, other = (int(place) + 1 for place in sorted(pair))
        words = f"the closest are draws {one:,} and {other:,}, {gap:.2g} apart in their scores"
        candidates.append(Finding(volume / math.pi ** (used / 2), words))
    return min(candidates).allowing_for(2 * math.comb(len(leads), 2))


def _ties(rising: Array, resolution: float) -> Finding:
    """Whether too many numbers recur, in whatever order, by Chernoff's bound on a Poisson tail."""
    ties = int(np.count_nonzero(np.diff(rising) <= resolution))
    # On a lattice as coarse as the resolution, up to twice as many pairs are this close.
    most = 2 * math.comb(len(rising), 2) * resolution / math.sqrt(math.pi)
    log_p = ties - most - ties * math.log(ties / most) if ties > most else 0.0
    return Finding(math.exp(log_p), f"{ties:,} draws nearly equal another, for at most {most:.3g}")
