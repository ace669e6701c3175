"""A chain that copies another with a lag, backwards or negated, however either was rounded.

Only the directions of a variable's steps are compared. The opening steps of each chain are slid
along every chain, its own included, and the best match is judged against chance.
"""

import numpy as np

from variate._support.arrays import Array

OPENING = 500  # Steps.
MOST_CHAINS, MOST_STEPS = 32, 2**15
MOST_COMPARISONS = 2**22  # Of an opening with a place. Past this, fewer variables are tried.
MEMORY = 50  # Directions further apart than this are taken to be independent.
# A match needs both. A cosine this many standard errors from 0 comes once in 10¹³ places, by
# Hoeffding's bound. The least cosine spares an ensemble's walkers, which do lean on each other.
STANDARD_ERRORS, LEAST_COSINE = 8.0, 0.5


def disguised_copy(draws: Array) -> str | None:
    """Which chain copies which, in words. `draws` has the shape (chains, n, variables)."""
    draws = draws[:MOST_CHAINS, : MOST_STEPS + 1]
    chains, length, _ = draws.shape
    if (length - 1) // 2 < STANDARD_ERRORS**2:
        return None
    variables = max(MOST_COMPARISONS // (chains**2 * length), 1)
    for values in draws.transpose(2, 0, 1)[:variables]:
        later, earlier = values[:, 1:], values[:, :-1]
        if fault := _match((later > earlier).astype(np.float32) - (later < earlier)):
            return fault
    return None


def _match(directions: Array) -> str | None:
    """`directions` has a row of -1, 0 and 1 for each chain."""
    steps = directions.shape[1]
    width = min(OPENING, steps // 2)
    size = 2 ** (steps - 1).bit_length()  # No place that is kept wraps around.
    spectra = np.fft.rfft(directions, size)
    moves_so_far = np.pad(np.abs(directions).cumsum(axis=1), ((0, 0), (1, 0)))
    moves = np.maximum(moves_so_far[:, width:] - moves_so_far[:, :-width], 1)
    for chain, opening in enumerate(directions[:, :width]):
        own_moves = moves[chain, 0]
        worth = np.minimum(moves, own_moves) / _inflation(opening)  # In independent steps.
        least_cosines = np.maximum(STANDARD_ERRORS / np.sqrt(worth), LEAST_COSINE)
        lengths = np.sqrt(moves * own_moves)
        for is_reversed in (False, True):
            pattern = -opening[::-1] if is_reversed else opening
            products = np.fft.irfft(spectra * np.fft.rfft(pattern, size).conj(), size)
            cosines = products[:, : steps - width + 1] / lengths
            cosines[chain, : width if is_reversed else MEMORY] = 0  # It overlaps itself there.
            excess = np.abs(cosines) - least_cosines
            other, place = divmod(int(excess.argmax()), excess.shape[1])
            if excess[other, place] > 0:
                return _described(chain, other, place, cosines[other, place] < 0, is_reversed)
    return None


def _inflation(opening: Array) -> float:
    """How many times its autocorrelations raise the variance of a cross-correlation.

    This is Bartlett's formula, for two independent series that are alike.
    """
    products = np.correlate(np.pad(opening, (0, MEMORY)), opening)
    return float(1 + 2 * np.sum((products[1:] / max(products[0], 1)) ** 2))


def _described(chain: int, other: int, place: int, is_negated: bool, is_reversed: bool) -> str:
    if place == 0 or is_reversed:  # Then each is a copy of the other.
        other, chain = sorted((chain, other))
    kind = ("negated " if is_negated else "") + ("reversed " if is_reversed else "")
    source = "itself" if chain == other else f"chain {other + 1}"
    start = f" from its draw {place + 1:,}" if place and not is_reversed else ""
    return f"chain {chain + 1} is a {kind}copy of {source}{start}"
