"""Which usual mistake explains noncentral or singular Wishart draws, which have no known density.

A suspect is judged by the means and variances that it gives some quadratic forms z'Wz.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate.multivariate.construction import Bartlett
from variate.validate.draws._causes import mistaken_scales

MOST_AXES, MOST_DRAWS = 6, 2**14
FITS = 5.0  # A suspect is dropped if a mean or a variance is this many standard errors off.
CONVINCING = 12.0  # What it must gain on the claimed law, in the sum of those errors' squares.
FITTED_COST = 8.0  # For each number that was fitted to the draws.


class Suspect(NamedTuple):
    df: float
    scale: Array
    shift: Array  # The noncentrality.
    is_added: bool = False  # To a central draw, in which case it adds no variance.
    cost: float = 0.0


def likely_mistake(draws: Array, claim: Bartlett, axes: Array) -> str | None:
    """The best explanation in words, unless none fits. The rows of `axes` whiten the scale."""
    axes = axes[:MOST_AXES]
    ones, others = np.tril_indices(len(axes), -1)
    turns = (1, -1, 1j) if claim.is_complex else (1, -1)
    vectors = np.vstack([axes, *(axes[ones] + turn * axes[others] for turn in turns)])

    def along(matrices: Array) -> Array:
        return np.asarray(np.einsum("ki,...ik->...k", vectors, matrices @ vectors.conj().T).real)

    def errors(suspect: Suspect) -> Array:
        scale, shift = along(suspect.scale), along(suspect.shift)
        variance = 2 * suspect.df * scale**2 + (0 if suspect.is_added else 4 * scale * shift)
        expected = np.append(suspect.df * scale + shift, variance / parts)
        return np.asarray((moments.mean(axis=0) - expected) / standard_errors)

    parts = 2 if claim.is_complex else 1
    shift = claim.noncentrality.matrix if claim.noncentrality else 0 * claim.scale.matrix
    claimed = Suspect(claim.df, claim.scale.matrix, shift)
    with np.errstate(all="ignore"):
        forms = along(draws[:MOST_DRAWS])
        moments = np.hstack([forms, (forms - forms.mean(axis=0)) ** 2])
        standard_errors = moments.std(axis=0) / np.sqrt(len(forms))
        means = [forms.mean(axis=0).sum(), along(claimed.scale).sum(), along(shift).sum()]
        misfits = [
            (float((found**2).sum()) + suspect.cost, words)
            for words, suspect in _suspects(claim, claimed, *means)
            if np.abs(found := errors(suspect)).max() < FITS
        ]
        bar = float((errors(claimed) ** 2).sum()) - CONVINCING
    return min(misfits)[1] if misfits and min(misfits)[0] < bar else None


def _suspects(
    claim: Bartlett, claimed: Suspect, mean: float, of_scale: float, of_shift: float
) -> Iterator[tuple[str, Suspect]]:
    """The last three are the forms' summed mean, and their sums for the two matrices."""
    df, scale, shift = claimed[:3]
    for words, matrix in mistaken_scales(claim.scale, "scale").items():
        yield words, claimed._replace(scale=matrix)
    yield "the scale seems divided by df", claimed._replace(scale=scale / df)
    yield "the draws seem divided by df", claimed._replace(scale=scale / df, shift=shift / df)
    for other in (df - 1, df + 1):
        yield f"these look like df = {other:g}", claimed._replace(df=other)
    factor = (mean - of_shift) / (df * of_scale)
    fitted = claimed._replace(cost=FITTED_COST)
    yield f"the scale seems {factor:.3g} times the one given", fitted._replace(scale=factor * scale)
    yield f"these look like df = {factor * df:.3g}", fitted._replace(df=factor * df)
    if not claim.noncentrality:
        return
    low = claim.scale.factor
    shifts = {
        "seems ignored": 0 * shift,
        "seems halved": shift / 2,
        "seems doubled": 2 * shift,
        "seems multiplied by df, as when it is given to every term": df * shift,
        "seems to have lost its off-diagonal entries": np.diag(shift.diagonal()),
        "seems taken in the units of the scale": low @ shift @ low.conj().T,
    }
    for words, matrix in shifts.items():
        yield f"the noncentrality {words}", claimed._replace(shift=matrix)
    factor = (mean - df * of_scale) / of_shift
    words = f"the noncentrality seems {factor:.3g} times the one given"
    yield words, fitted._replace(shift=factor * shift)
    yield "the noncentrality seems added to central draws", claimed._replace(is_added=True)
    central = claimed._replace(scale=scale + shift / df, shift=0 * shift)
    yield "these look like central draws that have the same mean", central
