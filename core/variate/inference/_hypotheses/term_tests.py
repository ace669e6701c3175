"""The tests of one term of a MANOVA, from what it explains and from the error."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.triangular import invert_lower
from variate.errors import NoSolutionError
from variate.inference._hypotheses import unequal
from variate.inference._hypotheses.null_laws import wilks_log_p
from variate.inference._hypotheses.results import (
    EQUAL_COVARIANCES,
    NORMAL_ROWS,
    GroupSummary,
    ManovaTest,
    ResponseTest,
)
from variate.inference._hypotheses.traces.hotelling_lawley import hotelling_lawley_p
from variate.inference._hypotheses.traces.pillai import pillai_p
from variate.inference._hypotheses.traces.roots import DIGITS, MOST_ROOTS, Roots
from variate.inference._hypotheses.unequal import Spreads, Weights
from variate.univariate.ncf import ncf
from variate.univariate.roy import roy

# Past this eigenvalue λ of H E⁻¹, the root λ/(1 + λ) loses more digits to rounding than the tail's
# leading power of 1 + λ is in error.
HUGE_ROOT = 2.0**30 - 1


class Effect(NamedTuple):
    """H is explained'explained, and E is error'error, for an upper triangular `error`."""

    explained: Array
    error: Array
    df1: int
    df2: int

    def whitened(self) -> Array:
        """`explained`, for combinations of the responses whose E is the identity."""
        return self.explained @ invert_lower(self.error.T).T

    def eigenvalues(self) -> Array:
        """Those of H E⁻¹ that can differ from 0, in falling order."""
        return np.asarray(np.linalg.svd(self.whitened(), compute_uv=False)[: self.df1] ** 2)


class Groups(NamedTuple):
    """What allows for unequal covariances. The `spreads` are of the whitened responses."""

    spreads: Spreads
    weights: Weights


def term_test(
    hypothesis: str,
    effect: Effect,
    groups: Groups | None,
    summaries: dict[str, GroupSummary],
    description: dict[str, Any],
) -> ManovaTest:
    """`description` has the fields that say what was tested."""
    dim, df1, df2 = len(effect.error), effect.df1, effect.df2
    roots, odds = Roots(dim, df1, df2), effect.eigenvalues()
    minus_log_lambda = float(np.log1p(odds).sum())
    log_p = leading_log_p = wilks_log_p(minus_log_lambda, dim, df1, df2)
    caveats: list[str] = []

    if groups and not unequal.should_adjust(groups.spreads):
        groups = None
    if groups:
        leading_log_p = float(unequal.adjusted_log_p(effect.whitened(), *groups, log_p))
        if not unequal.can_invert(*groups):
            caveats.append(
                "a group has too few rows to estimate its own covariance matrix, so only its "
                "overall size is allowed for; fewer responses would give a surer p-value"
            )

    roy_p = pillai = hotelling_lawley = math.exp(log_p)  # With one root, the four tests are one.
    if len(odds) > 1:
        roy_p = _roy_p(float(odds[0]), roots)
        pillai = _trace_p(pillai_p, "Pillai's trace", odds, roots, caveats)
        hotelling_lawley = _trace_p(
            hotelling_lawley_p, "the Hotelling-Lawley trace", odds, roots, caveats
        )
    rao = _rao(minus_log_lambda, roots)
    return ManovaTest(
        hypothesis=hypothesis,
        statistic=math.exp(-minus_log_lambda),
        dim=dim,
        df1=df1,
        df2=df2,
        p_value=math.exp(log_p),
        log_p_value=log_p,
        roy=float(odds[0]),
        roy_p_value=roy_p,
        pillai=float(np.sum(odds / (1 + odds))),
        pillai_p_value=pillai,
        hotelling_lawley=float(odds.sum()),
        hotelling_lawley_p_value=hotelling_lawley,
        approximate=("leading_p_value",) if groups else (),
        leading=unequal.UNEQUAL if groups else "exact",
        leading_p_value=math.exp(leading_log_p),
        leading_log_p_value=leading_log_p,
        assumes=NORMAL_ROWS if groups else EQUAL_COVARIANCES,
        F=rao.F,
        F_df1=dim * df1,
        F_df2=rao.df2,
        partial_eta2=rao.partial_eta2,
        responses=_response_tests(effect, groups, description["columns"]),
        groups=summaries,
        caveats=tuple(caveats),
        **description,
    )


class _Rao(NamedTuple):
    F: float
    df2: float
    partial_eta2: float


def _rao(minus_log_lambda: float, roots: Roots) -> _Rao:
    """Wilks' lambda as the F that papers report (Rao 1951). No p-value is taken from it."""
    p, q, error_df = roots
    power = math.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)) if min(p, q) > 1 else 1.0
    df2 = (error_df - (p - q + 1) / 2) * power - p * q / 2 + 1
    root = minus_log_lambda / power
    return _Rao(math.expm1(root) * df2 / (p * q), df2, -math.expm1(-root))


def _roy_p(largest: float, roots: Roots) -> float:
    near = min(largest, HUGE_ROOT)
    decay = ((1 + near) / (1 + largest)) ** (roots.shapes[2] + 1)
    return float(roy.sf(near / (1 + near), *roots) * decay)


def _trace_p(
    tail: Callable[[Array, Roots], float], name: str, odds: Array, roots: Roots, caveats: list[str]
) -> float:
    """To the digits that hold. Where it cannot be had it is NaN, and `caveats` gains the reason."""
    try:
        if len(odds) > MOST_ROOTS:
            raise NoSolutionError(f"there are more than {MOST_ROOTS} responses and df")
        return float(f"{tail(odds, roots):.{DIGITS}g}")
    except NoSolutionError as failure:
        caveats.append(f"the p-value of {name} was not computed, because {failure}")
        return math.nan


def _response_tests(
    effect: Effect, groups: Groups | None, labels: Sequence[str]
) -> dict[str, ResponseTest]:
    """The analysis of variance of each response by itself."""
    explained, error = (np.sum(part**2, axis=0) for part in (effect.explained, effect.error))
    statistics = (explained / effect.df1) / (error / effect.df2)
    p_values = leading = ncf.sf(statistics, effect.df1, effect.df2, 0)
    if groups:  # Each response is a study in a stack. For one, its trace is all there is.
        variances = np.sum((groups.spreads.covariances @ effect.error) * effect.error, axis=1)
        spreads = groups.spreads._replace(covariances=variances.T[:, :, None, None])
        alone = effect.explained.T[:, :, None]
        leading = np.exp(unequal.trace_log_p(alone, spreads, groups.weights))
    table = np.column_stack([statistics, p_values, leading, explained / (explained + error)])
    return {
        label: ResponseTest(statistic, effect.df1, effect.df2, *rest)
        for label, (statistic, *rest) in zip(labels, table.tolist(), strict=True)
    }
