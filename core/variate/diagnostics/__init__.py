"""Summaries and convergence diagnostics of Markov chains.

They follow Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), Rank-normalization, folding,
and localization, Bayesian Analysis 16, 667-718. The draws of one variable have shape (chains, n),
and those of several (chains, n, variables). A diagnostic is NaN where it is undefined: for draws
that are constant, not finite, or too few.
"""

from variate.diagnostics._batch import FEWEST_FOR_ESS, QUANTILES
from variate.diagnostics._summary import (
    MAX_RHAT,
    MIN_ESS,
    Summary,
    ess_bulk,
    ess_mean,
    ess_tail,
    mcse_mean,
    rhat,
    rhat_basic,
    summarize,
)

__all__ = [
    "FEWEST_FOR_ESS",
    "MAX_RHAT",
    "MIN_ESS",
    "QUANTILES",
    "Summary",
    "ess_bulk",
    "ess_mean",
    "ess_tail",
    "mcse_mean",
    "rhat",
    "rhat_basic",
    "summarize",
]
