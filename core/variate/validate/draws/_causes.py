"""Which usual mistake makes Wishart or inverse Wishart draws most likely."""

import math
from collections.abc import Iterator

import numpy as np

from variate._support.arrays import Array
from variate._support.roots import find_root
from variate.errors import VariateError
from variate.multivariate.construction import Bartlett
from variate.multivariate.invwishart import InverseWishart
from variate.multivariate.parts import Likelihood, Standardiser, expected_log_ratio, likelihood_of
from variate.multivariate.wishart import Wishart
from variate.scale import Scale, as_scale
from variate.validate.draws._blur import pivot_dfs

CONVINCING = 4.0  # The gain in log likelihood that an explanation needs over the claimed law.
EXCESS_RANGE = (1e-9, 1e15)  # Where df - (p - 1) is sought.

Explanation = tuple[float, str]  # A penalised log likelihood, and its words.


def likely_mistake(draws: Array, claim: Bartlett, dependent: bool) -> str | None:
    """The best explanation in words, unless none beats the claimed law."""
    needed = needed_gain(len(draws), dependent)
    try:
        with np.errstate(all="ignore"):
            suspects = _Suspects(draws, claim)
            bar = suspects.loglik(claim.df, claim.scale.matrix) + needed
            better = [each for each in suspects.explanations() if each[0] > bar]
    except VariateError:  # No law of the family fits: the draws are all alike, or all singular.
        return None
    return max(better)[1] if better else None


def mistaken_scales(scale: Scale, noun: str) -> dict[str, Array]:
    """What samplers use in place of a scale matrix, under the words for each mistake."""
    matrix, low, deviations = scale.matrix, scale.factor, np.sqrt(scale.variances)
    units = np.where(deviations > 0, deviations, 1)
    mistakes = {
        " seems ignored: these look like the identity's draws": np.eye(scale.dim, dtype=low.dtype),
        " seems to have lost its off-diagonal entries": np.diag(matrix.diagonal()),
        " seems replaced by its correlation matrix": matrix / units / units[:, None],
        " seems squared, as when it is used in place of its factor": matrix @ matrix,
        "'s Cholesky factor seems transposed": low.conj().T @ low,
    }
    if scale.rank == scale.dim:
        mistakes[" seems inverted, as when a precision is taken for it"] = scale.inverse().matrix
    if np.iscomplexobj(matrix):
        mistakes[" seems conjugated, as when zᴴ and z change places"] = matrix.conj()
    return {f"the {noun}{words}": suspect for words, suspect in mistakes.items()}


def needed_gain(count: int, dependent: bool) -> float:
    """Dependent draws overstate the evidence, so their gain must show in the average draw."""
    return CONVINCING + (count / 2 if dependent else 0)


class _Suspects:
    """The usual mistakes, each with the log likelihood that it gives the draws.

    They are judged on the largest leading block that is positive definite in every draw.
    That block has the same kind of law, with the same block of the scale.
    """

    def __init__(self, draws: Array, claim: Bartlett) -> None:
        self.claim = claim
        pivots = Standardiser(claim.scale, claim.inverse)(draws).diagonal(axis1=1, axis2=2) ** 2
        self.size = int(np.logical_and.accumulate((pivots > 0).all(axis=0)).sum())
        self.log_pivots = np.log(pivots[:, : self.size]).mean(axis=0)
        block = draws[:, : self.size, : self.size]
        self.block = block / 2 + block.transpose(0, 2, 1) / 2
        self.summary = likelihood_of(InverseWishart if claim.inverse else Wishart, self.block)

    def loglik(self, df: float, scale: Array, summary: Likelihood | None = None) -> float:
        summary = summary or self.summary
        try:
            return summary.loglik(df - self._lost_df(summary), scale[: self.size, : self.size])
        except VariateError:
            return -math.inf

    def explanations(self) -> Iterator[Explanation]:
        yield from self._wrong_scales()
        yield from self._wrong_pivots()
        yield from self._wrong_law()
        yield from self._wrong_size()
        fit = self.summary.fit(None)
        family = "invwishart" if self.claim.inverse else "wishart"
        yield (
            fit.loglik - penalty_for(1 + self.size * (self.size + 1) // 2),
            f"the nearest such law has df = {fit.df + self._lost_df(self.summary):.4g} and "
            f"another scale, which `variate {family} fit` gives",
        )

    def _wrong_scales(self) -> Iterator[Explanation]:
        df, scale = self.claim[:2]
        matrix = scale.matrix
        scales = {
            "the scale seems divided by df": matrix / df,
            "the scale seems multiplied by df": matrix * df,
            "the scale seems multiplied by df - p - 1, as if it were the mean": (
                matrix * (df - scale.dim - 1)
            ),
        }
        for words, suspect in (scales | mistaken_scales(scale, "scale")).items():
            yield self.loglik(df, suspect), words

    def _wrong_pivots(self) -> Iterator[Explanation]:
        claimed = pivot_dfs(self.claim)
        mistakes = {
            "every chi-square seems to have the full df, which should fall by one each row": (
                np.full(len(claimed), self.claim.df)
            ),
            "the chi-squares' df seem to be in reverse order": claimed[::-1],
        }
        baseline = self.loglik(self.claim.df, self.claim.scale.matrix)
        for words, dfs in mistakes.items():
            gain = sum(
                (new - old) / 2 * (log_pivot - math.log(2))
                - math.lgamma(new / 2)
                + math.lgamma(old / 2)
                for new, old, log_pivot in zip(dfs, claimed, self.log_pivots, strict=False)
            )
            yield baseline + len(self.block) * gain, words

    def _wrong_law(self) -> Iterator[Explanation]:
        df, scale, inverse = self.claim[:3]
        other = likelihood_of(Wishart if inverse else InverseWishart, self.block)
        words = (
            "Wishart draws: drop `inverse`" if inverse else "inverse Wishart draws: add `inverse`"
        )
        yield self.loglik(df, scale.matrix, other), f"these look like {words}"
        yield (
            self.loglik(df, scale.inverse().matrix, other),
            f"these look like {words}, and give the matrix as `precision`",
        )

    def _wrong_size(self) -> Iterator[Explanation]:
        df, scale, inverse = self.claim[:3]
        lost = self._lost_df(self.summary)
        block_scale = as_scale(scale.matrix[: self.size, : self.size])
        centre = Standardiser(block_scale, inverse)(self.summary.centre.matrix[None])
        ratio = float((centre**2).sum()) / (self.size * (df - lost))
        factor = 1 / ratio if inverse else ratio
        yield (
            self.loglik(df, factor * scale.matrix) - penalty_for(1),
            f"the scale seems {factor:.4g} times the one given",
        )
        best_df = self._df_with_mean_logdet(float(self.log_pivots.sum())) + lost
        for suspect, penalty in ((round(best_df), penalty_for(1) / 3), (best_df, penalty_for(1))):
            yield (
                self.loglik(suspect, scale.matrix) - penalty,
                f"these look like df = {round(suspect, 2):.10g}",
            )

    def _df_with_mean_logdet(self, logdet: float) -> float:
        """The maximum likelihood df when the scale is known."""

        def excess_logdet(log_excess: float) -> float:
            df = self.size - 1 + math.exp(log_excess)
            return expected_log_ratio(df, self.size) + self.size * math.log(df) - logdet

        low, high = map(math.log, EXCESS_RANGE)
        if not excess_logdet(low) < 0 < excess_logdet(high):
            return self.claim.df
        return self.size - 1 + math.exp(find_root(excess_logdet, low, high))

    def _lost_df(self, summary: Likelihood) -> int:
        """A block of an inverse Wishart matrix has one df less for each row left out."""
        return self.claim.scale.dim - self.size if summary.law is InverseWishart else 0


def penalty_for(parameters: int) -> float:
    """A log likelihood above what fitting this many needless parameters would gain by chance."""
    return parameters / 2 + 3 * math.sqrt(parameters)
