"""The scores of noncentral and singular Wishart draws, which have no Bartlett factor to undo.

For any z, z'Wz / z'Sz is a chi-square with the law's df and the noncentrality z'Mz / z'Sz (Muirhead
1982, section 10.3). Along axes in which the scale S is the identity and the noncentrality M is
diagonal, these chi-squares are independent. Those along the bisectors of two axes then pin down the
entries off the diagonal. Each is linear in the entries, so no draw magnifies its rounding.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from variate import ncx2
from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate.construction import Bartlett
from variate.scale import Spectrum
from variate.validate.draws import _moment_causes, _possible
from variate.validate.draws._rounding import FULL_PRECISION
from variate.validate.draws._score_map import chi_square_map, scores_of_probabilities
from variate.validate.draws._scorer import (
    ARITHMETIC_ERROR,
    EACH,
    MARGIN,
    NULL_ERROR,
    Opening,
    Scorer,
    Scores,
    watched_among,
)

LARGEST_SIZE = 1e15  # Of a df or a noncentrality: the most that `ncx2` accepts.


class Axes(NamedTuple):
    """The rows z of `noisy` have z'Sz = 1, and those of `fixed` have z'Sz = 0."""

    noisy: Array
    fixed: Array


class FormScorer(Scorer):
    unexplained = "no usual mistake fits the means and variances, so suspect the construction"

    def __init__(self, claim: Bartlett, opening: Opening) -> None:
        self.claim, self.rounding, self._labels = claim, opening.rounding, opening.labels
        scale, shift = claim.scale, claim.noncentrality
        self._shift = shift.matrix if shift else np.zeros_like(scale.matrix)
        self._axes = _axes(claim, self._shift)
        self._parts = 2 if claim.is_complex else 1
        self.size = rank = len(self._axes.noisy)
        if not rank:
            raise InputError("the scale is 0, so every draw is the same and there is no test")
        self._mean_variances = (claim.df * scale.matrix + self._shift).diagonal().real
        span = Spectrum(claim.df * scale.matrix + self._shift).rank
        self._rank = int(claim.df) if claim.df <= span - 1 else span
        self.support = _possible.semidefinite_words(claim.is_complex)
        if self._rank < scale.dim:
            self.support += f", of rank {self._rank}"
        self._choose_forms(opening.is_long)

    def _choose_forms(self, is_long: bool) -> None:
        """Each is z'Wz for z = (one axis + turn × another) / length. The last is the trace."""
        rank, df = self.size, self._parts * self.claim.df
        rows, columns = np.tril_indices(rank, -1)
        pairs = watched_among(np.arange(len(rows)))
        turns = {1: "+", -1: "-", 1j: "+ i", -1j: "- i"}
        turns = dict(list(turns.items())[: 2 * self._parts])
        self._ones, self._others = (np.tile(each[pairs], len(turns)) for each in (columns, rows))
        self._turns = np.repeat(list(turns), len(pairs))
        self._watched = watched_among(np.arange(rank))
        self.names = {
            EACH: [f"axis {axis + 1}" for axis in self._watched],
            "z'Wz": [
                f"axis {one + 1} {turns[turn]} axis {other + 1}"
                for one, other, turn in zip(self._ones, self._others, self._turns, strict=True)
            ],
            "trace": ["whitened"],
            "chi-squares": ["pooled"],
            "fixed axes": [
                f"fixed axis {k + 1} with the others" for k in range(self.claim.scale.dim)
            ],
        }
        self._ncps = self._forms(self._shift[None])[:, 0].clip(min=0)
        self._dfs = np.append(np.full(len(self._ncps) - 1, df), df * rank)
        if max(self._dfs[-1], self._ncps[-1]) > LARGEST_SIZE:
            raise InputError(f"df times p, and the noncentrality, may be at most {LARGEST_SIZE:g}")
        self._score = chi_square_map(self._dfs, self._ncps, is_long)
        # A form is known only to lie below its floor, and not at all if that exceeds its spread.
        errors = self._reach(self._axes.noisy, self._mean_variances)
        errors = np.r_[errors, (errors[self._ones] + errors[self._others]) ** 2 / 2, 0]
        errors[:rank] **= 2
        errors[-1] = errors[:rank].sum()
        floors, spreads = MARGIN * self._parts * errors, np.sqrt(2 * self._dfs + 4 * self._ncps)
        self._floors = np.where(floors <= spreads, floors, np.inf)
        self._tails = ncx2.cdf(self._floors, self._dfs, self._ncps, threads=1)
        self.resolution = 2 * FULL_PRECISION * float(spreads[0] + self._ncps[0] / spreads[0])

    def __call__(self, stack: Array, rng: Generator) -> Scores:
        _possible.check_symmetric(stack, self.rounding, self._labels)
        _possible.check_semidefinite(stack, self.rounding, rank=self._rank)
        self._check_fixed(stack)
        dithered = stack if self.rounding.is_full else self.rounding.dither(stack, rng)
        forms = np.nan_to_num(self._forms(dithered))
        scores = self._score(forms)
        form, draw = np.nonzero(forms < self._floors[:, None])
        scores[form, draw] = scores_of_probabilities(self._tails[form] * rng.random(len(form)))
        rank = self.size
        tested = {EACH: scores[self._watched]}
        if rank > 1:
            pooled = scores[:rank].reshape(1, -1)
            tested = {
                "chi-squares": pooled,
                **tested,
                "trace": scores[-1:],
                "z'Wz": scores[rank:-1],
            }
        if len(crossed := self._crossed(dithered)):
            tested["fixed axes"] = crossed
        return Scores(tested, np.count_nonzero(form < rank) / rank, {})

    def can_test(self, count: int) -> bool:
        return bool(np.isfinite(self._floors[: self.size]).any())

    def likely_mistake(self, draws: Array, dependent: bool) -> str | None:
        return _moment_causes.likely_mistake(draws, self.claim, self._axes.noisy)

    def _forms(self, stack: Array) -> Array:
        """A row for each form, and a column for each draw."""
        with np.errstate(all="ignore"):
            whitened = _sandwiched(self._axes.noisy, stack, self._axes.noisy)
            axes = np.einsum("iin->in", whitened).real
            crossed = (self._turns[:, None] * whitened[self._ones, self._others]).real
            bisectors = (axes[self._ones] + axes[self._others]) / 2 + crossed
            return np.asarray(self._parts * np.vstack([axes, bisectors, axes.sum(axis=0)]))

    def _reach(self, vectors: Array, variances: Array) -> Array:
        """The root of the most that rounding adds to z'Wz, for a draw with these variances."""
        errors = self.rounding.bound(variances) + ARITHMETIC_ERROR * variances
        return np.asarray(np.sqrt(errors) @ np.abs(vectors.T))

    def _check_fixed(self, stack: Array) -> None:
        """Where the scale gives no noise, every draw agrees with the noncentrality."""
        fixed = self._axes.fixed
        if not len(fixed):
            return
        variances = np.abs(stack.diagonal(axis1=1, axis2=2))
        leaks = NULL_ERROR * (np.sqrt(variances) @ np.abs(fixed.T)) ** 2
        slack = np.sqrt(self._parts * self._reach(fixed, variances) ** 2 + leaks).T
        gaps = np.abs(_sandwiched(fixed, stack - self._shift, fixed))
        inside = (gaps <= slack[:, None] * slack).all(axis=(0, 1))
        _possible.check_each(inside, "it has noise in a direction in which the scale has none")

    def _crossed(self, stack: Array) -> Array:
        """For a fixed axis f that has a mean, and a noisy z, f'Wz is normal with variance f'Mf."""
        noisy, fixed = self._axes
        squares = np.einsum("ki,ij,kj->k", fixed, self._shift, fixed.conj()).real
        sizes = (np.sqrt(self._mean_variances) @ np.abs(fixed.T)) ** 2
        errors = self._reach(fixed, self._mean_variances)
        errors *= self._reach(noisy, self._mean_variances).max()
        visible = (squares > NULL_ERROR * sizes) & (squares > (MARGIN * errors) ** 2)
        if not visible.any():
            return np.empty((0, len(stack)))
        crossed = _sandwiched(fixed[visible], stack - self._shift, noisy).real.sum(axis=1)
        return np.asarray(crossed / np.sqrt(squares[visible] * len(noisy) / self._parts)[:, None])


def _axes(claim: Bartlett, shift: Array) -> Axes:
    spectrum = Spectrum(claim.scale.matrix)
    null = spectrum.dim - claim.scale.rank
    units = np.where(spectrum.deviations > 0, spectrum.deviations, 1)
    vectors = spectrum.vectors.conj().T / units
    noisy = vectors[null:] / np.sqrt(spectrum.values[null:, None])
    turned = []
    for rows in (noisy[::-1], vectors[:null]):  # Rounding blurs the first noisy rows least.
        if shift.any() and len(rows):
            rotation = np.linalg.eigh(rows @ shift @ rows.conj().T).eigenvectors
            rows = rotation.conj().T[::-1] @ rows
        turned.append(rows)
    return Axes(*turned)


def _sandwiched(left: Array, stack: Array, right: Array) -> Array:
    """left W rightᴴ for each W, with the draws along the last axis."""
    count, dim, _ = stack.shape
    half = (right.conj() @ stack.reshape(-1, dim).T).reshape(-1, dim)
    return np.asarray((left @ half.T).reshape(len(left), len(right), count))
