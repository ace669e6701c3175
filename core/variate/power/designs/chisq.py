"""Pearson's chi-square test."""

import math
from typing import TYPE_CHECKING, Any

from variate._support.arguments import Numbers
from variate.errors import InputError
from variate.power._checks import count
from variate.power._design import Design, Outcome, Study
from variate.power._scales import EffectScale
from variate.power._tails import CHI_SQUARE, critical_value, upper_tail

if TYPE_CHECKING:
    from numpy.random import Generator

MOST_SIMULATED_CELLS = 100_000


def chisq(df: int) -> Design:
    """A test of fit, or of independence in a table. The size is the total.

    The effect is Cohen's w, where w² = Σ (p1 - p0)² / p0 over the cells.

    Parameters
    ----------
    df : int
        The test's degrees of freedom.

    Returns
    -------
    Design
        `simulate` tests the fit of counts in df + 1 cells, equally likely under the null.

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(chisq(2), effect=0.3, power=0.8).total
    108
    """
    return ChiSquareTest(count("`df`", df, 1))


class ChiSquareTest(Design):
    name, title, size_name = "chisq", "Chi-square test", "total"
    assumptions = "independent observations"
    approximation = "the statistic follows the chi-square law only in large samples"
    scale, error_df_each = EffectScale("w"), math.inf

    def __init__(self, df: int) -> None:
        self.df1, self.draws_per_study = df, df + 1
        self.test = f"a chi-square test on {df} df"

    def outcome(self, size: Numbers, effect: Numbers, alpha: Numbers) -> Outcome:
        df, ncp = self.df1, effect * effect * size
        critical = critical_value(CHI_SQUARE, alpha, df, df)
        return Outcome(upper_tail(CHI_SQUARE, critical, df, df, ncp), ncp, df, None, critical)

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        """Half of the cells gain and the others lose, or fewer gain if the effect is too large."""
        cells, w = self.draws_per_study, study.effect
        if cells > MOST_SIMULATED_CELLS:
            raise InputError(f"at most {MOST_SIMULATED_CELLS:,} cells can be simulated")
        gaining = min(cells // 2, int(cells / (1 + w * w)))
        if not gaining:
            raise InputError(f"{cells} equally likely cells cannot be simulated with w = {w:g}")
        odds = (gaining / (cells - gaining)) ** 0.5
        chances = [(1 + w / odds) / cells] * gaining
        chances += [max(1 - w * odds, 0) / cells] * (cells - gaining)
        counts, expected = rng.multinomial(study.total, chances, studies), study.total / cells
        return ((counts - expected) ** 2).sum(axis=1) / expected > study.critical
