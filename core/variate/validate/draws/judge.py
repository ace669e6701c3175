"""Run the battery over a stream of draws, and put its outcome into words."""

import math
from itertools import chain
from typing import NamedTuple

import numpy as np

from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arrays import Array
from variate.errors import InputError
from variate.multivariate.standardise import Matrices, MatrixError, even_chunks
from variate.scale import ScaleLike, as_scale, check_df
from variate.validate._verdict import Check, all_ok
from variate.validate.draws.battery import DEPENDENCE, LARGEST_DF, REPEATS, TESTS_OF_A_LAW, findings
from variate.validate.draws.blur import Claim
from variate.validate.draws.causes import likely_mistake
from variate.validate.draws.rounding import FULL_DIGITS, Rounding, infer_rounding
from variate.validate.draws.scores import Scorer
from variate.validate.draws.tally import Tally

KEPT_ENTRIES = 2**21  # The first draws are kept, to look for a cause if a test fails.
DIGITS = "digits"
ENOUGH_DIGITS = 6  # These are never held against draws, however little they show.
POWER = 0.99
LARGEST_LOG_FAULT = 7  # Past a thousandfold fault, the draws reveal next to nothing.


class Sensitivity(NamedTuple):
    """The smallest faults that this many draws reveal 99 times in 100."""

    scale: float  # Relative.
    df: float


class DrawsVerdict(NamedTuple):
    checks: list[Check]
    p_value: float  # Of all the tests together. They fail if it is below alpha.
    draws: int | None  # None if a fault ended the reading early.
    cause: str | None  # In words, if a check failed.
    detectable: Sensitivity | None

    @property
    def ok(self) -> bool:
        return all_ok(self.checks)


def validate_draws(
    matrices: Matrices, df: float, scale: ScaleLike, *, inverse: bool = False, alpha: float = 1e-3
) -> DrawsVerdict:
    """Test draws against W(df, scale), or IW(df, scale) if `inverse`.

    `matrices` has shape (n, p, p), or is an iterator of such arrays. Correct draws fail with a
    probability of at most `alpha`, even if they were rounded.
    """
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha}")
    scale = as_scale(scale)
    claim = Claim(check_df(df, scale.dim), scale, inverse)
    if df * scale.dim > LARGEST_DF:
        raise InputError(f"df times p may be at most {LARGEST_DF:g}, not {df * scale.dim:g}")
    chunks = even_chunks(matrices, scale.dim)
    first = next(chunks, None)
    if first is None:
        raise InputError("there are no draws to validate")
    rounding = infer_rounding(first[1])
    scorer, tally, kept = Scorer(claim, rounding), Tally(claim), []
    for start, stack in chain([first], chunks):
        try:
            scores = scorer(stack, start)
        except MatrixError as fault:
            cause = "not every matrix is symmetric and positive semidefinite"
            return DrawsVerdict([Check("support", False, str(fault))], 0.0, None, cause, None)
        tally.add(stack, scores)
        if start * scale.dim**2 < KEPT_ENTRIES:
            kept.append(stack.copy())
    return _verdict(tally, rounding, alpha, kept)


def _verdict(tally: Tally, rounding: Rounding, alpha: float, kept: list[Array]) -> DrawsVerdict:
    hidden = tally.hidden / (tally.count * tally.claim.df * tally.claim.scale.dim)
    checks = [
        Check("support", True, "every matrix is symmetric and positive semidefinite"),
        _check_digits(rounding, hidden, tally.blind),
    ]
    found = findings(tally)
    limit = alpha / len(found)
    for name, (p_value, seen) in found.items():
        checks.append(
            Check(name, p_value >= limit, f"p = {p_value:.2g}, limit {limit:.2g}; {seen}")
        )
    failed = [check.name for check in checks if not check.ok]
    cause = _cause(failed, kept, tally.claim) if failed else None
    p_value = min(1.0, len(found) * min(finding.p_value for finding in found.values()))
    return DrawsVerdict(checks, p_value, tally.count, cause, _sensitivity(tally, limit, 1 - hidden))


def _check_digits(rounding: Rounding, hidden: float, blind: bool) -> Check:
    digits = "full precision" if rounding.digits == FULL_DIGITS else f"{rounding.digits} digits"
    effect = f"rounding hides {100 * hidden:.3g}% of the variation" if hidden else "nothing hidden"
    return Check(DIGITS, rounding.digits >= ENOUGH_DIGITS or not blind, f"{digits}; {effect}")


def _cause(failed: list[str], kept: list[Array], claim: Claim) -> str:
    if failed == [DIGITS]:
        return "the draws are rounded too coarsely to be judged; save more digits"
    causes = []
    if REPEATS in failed:
        causes.append("matrices recur, as when a seed is used twice or a chain stands still")
    if failed != [REPEATS]:
        dependent = DEPENDENCE in failed
        if mistake := likely_mistake(np.concatenate(kept), claim, dependent):
            causes.append(mistake)
        elif dependent:
            causes.append("draws depend on earlier ones, as in a Markov chain or a sorted file")
    return "; ".join(causes) or (
        "no other df or scale fits much better, so suspect the normal and chi-square variates"
    )


def _sensitivity(tally: Tally, limit: float, visible_share: float) -> Sensitivity | None:
    """What the test of the trace's location alone would reveal."""
    df, scale, _ = tally.claim
    needed = normal_quantile(POWER) - normal_quantile(limit / TESTS_OF_A_LAW / 2)
    # Scaling a gamma(a) variable by exp(t) moves its normal score by about t a / sqrt(a + 1).
    shape = df * scale.dim / 2
    slope = visible_share * math.sqrt(tally.count) * shape / math.sqrt(shape + 1)
    if needed > LARGEST_LOG_FAULT * slope:
        return None
    relative = math.expm1(needed / slope)
    return Sensitivity(relative, relative * df)
