"""Run the battery over a stream of draws, and put its outcome into words."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np

import variate
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arguments import choice, probability, whole_number
from variate._support.blas import single_threaded
from variate._support.labels import Labels
from variate._support.parallel import ordered_map
from variate._support.progress import tracked
from variate._support.wording import counted
from variate.errors import InputError
from variate.multivariate.base import MultivariateLaw
from variate.multivariate.parts import Matrices
from variate.scale import ScaleLike
from variate.univariate.base import ScalarLaw
from variate.validate.draws._battery import DEPENDENCE, EXTREMES, REPEATS, TESTS_OF_A_LAW, findings
from variate.validate.draws._scorer import Scorer
from variate.validate.draws._stream import Outside, Stream, even_chunks
from variate.validate.draws._tally import DrawsTally
from variate.validate.verdict import Check, Verdict

DIGITS, ENOUGH = "digits", "enough draws"
# With fewer scores than this, even variates with twice the right spread can pass. With fewer
# draws, so can almost any dependence between them.
FEWEST_SCORES, FEWEST_DRAWS = 100, 5
CUT_SHORT = "the stream was cut short, as when a sampler crashes or a pipe closes"
POWER = 0.99

Law = MultivariateLaw | ScalarLaw


class Sensitivity(NamedTuple):
    """The smallest faults that this many draws reveal 99 times in 100."""

    scale: float | None  # A relative error. Only the plain Wishart laws have this and `df`.
    df: float | None
    shift: float  # In the mean of one score, in standard deviations.


class DrawsVerdict(Verdict):
    """What `validate_draws` found.

    Attributes
    ----------
    p_value : float
        Of all the statistical tests together. They fail if it is below alpha.
    draws : int or None
        How many there were, or None if one outside the support ended the reading.
    detectable : Sensitivity or None
        The smallest errors that this many draws would reveal 99 times in 100.
    """

    def __init__(
        self,
        checks: list[Check],
        p_value: float,
        draws: int | None,
        cause: str | None,
        detectable: Sensitivity | None,
    ) -> None:
        super().__init__(checks, cause)
        self.p_value = p_value
        self.draws = draws
        self.detectable = detectable


def validate_draws(
    matrices: Matrices,
    df: float | Law | None = None,
    scale: ScaleLike | None = None,
    *,
    inverse: bool = False,
    law: Law | None = None,
    emit: Literal["matrix", "cholesky"] = "matrix",
    min_draws: int = 0,
    alpha: float = 1e-3,
    threads: int | None = None,
    labels: Labels = None,
) -> DrawsVerdict:
    """Test whether matrices, vectors or numbers are independent draws of a law.

    The law's construction is undone, which turns correct draws into independent standard normal
    scores, and those are tested. Rounded draws are allowed for.

    Parameters
    ----------
    matrices : array_like, data frame, or an iterator of arrays
        The draws, with shape (n, p, p), (n, p) or (n,). They are read once.
    df, scale : float and array_like, optional
        The parameters of a Wishart law.
    inverse : bool
        With `df` and `scale`, test against the inverse Wishart law.
    law : frozen law, optional
        Any law, such as `lkj(3, 2)` or `ncx2(3, 5)`, in place of those three. It may also be given
        as the second argument.
    emit : {"matrix", "cholesky"}
        Whether the draws are the matrices, or their lower Cholesky factors.
    min_draws : int
        Fail if there are fewer, as when a sampler has stopped early.
    alpha : float
        The most that enough correct draws may fail by chance.
    threads : int, optional
        By default, every CPU is used. The verdict is the same for any number.
    labels : tuple of str, optional
        The names of the variables in the draws. They are matched with the law's.

    Returns
    -------
    DrawsVerdict

    Examples
    --------
    >>> from variate import lkj, wishart
    >>> scale = [[2, 0.5], [0.5, 1]]
    >>> validate_draws(wishart.sample(7, scale, 1000, seed=1), 6, scale).cause
    'these look like df = 7'
    >>> validate_draws(lkj.sample(3, 2, 1000, seed=1), law=lkj(3, 2)).ok
    True
    """
    alpha, min_draws = probability("`alpha`", alpha), whole_number("`min_draws`", min_draws)
    claimed = _claimed_law(df, scale, inverse, law)
    are_factors = choice("`emit`", emit, ("matrix", "cholesky")) == "cholesky"
    if are_factors and len(claimed.shape) != 2:
        raise InputError(f"`emit` is for matrices, which {claimed.name} does not draw")
    if labels is not None and len(labels) != (claimed.shape or (1,))[0]:
        raise InputError(f"{len(labels)} labels were given for draws of shape {claimed.shape}")
    chunks = even_chunks(matrices, claimed)
    if (first := next(chunks, None)) is None:
        if not min_draws:
            raise InputError("there are no draws to validate")
        return DrawsVerdict([_check_count(0, min_draws)], 1.0, 0, CUT_SHORT, None)
    if np.iscomplexobj(first[1]):  # Complex matrices imply the complex law.
        claimed = type(claimed)(**claimed.settings | {"complex": True})
    with single_threaded(), tracked("draws", None) as advance:
        stream, tally = Stream(claimed, chunks, first, labels, are_factors), None
        for part in ordered_map(stream.tally, stream.chunks, threads):
            if isinstance(part, Outside):
                check = Check("support", False, part.detail)
                return DrawsVerdict([check], 0.0, None, part.cause, None)
            advance(part.count)
            tally = tally.joined(part) if tally else part
        assert tally, "there is a first chunk"
        return _verdict(tally, stream.scorer, stream.noun, alpha, min_draws)


def _claimed_law(df: Any, scale: ScaleLike | None, inverse: bool, law: Any) -> Any:
    if law is None and hasattr(df, "sample"):
        df, law = None, df
    if law is None and df is not None and scale is not None:
        law = (variate.invwishart if inverse else variate.wishart)(df, scale)
    elif law is None or df is not None or scale is not None or inverse:
        raise InputError("give either `df` and `scale`, or a `law` such as lkj(3, 2)")
    if not isinstance(law, Law):
        raise InputError("`law` must be one law with its parameters, as lkj(3, 2)")
    if law.shape if isinstance(law, ScalarLaw) else getattr(law, "batch", ()):
        raise InputError("`law` must be one law, not an array of them")
    return law


def _verdict(
    tally: DrawsTally, scorer: Scorer, noun: str, alpha: float, min_draws: int
) -> DrawsVerdict:
    found = findings(tally, scorer)
    limit = alpha / max(len(found), 1)
    checks = [
        Check("support", True, f"every {noun} is {scorer.support}"),
        _check_count(tally.count, max(_fewest_draws(scorer.size), min_draws)),
        _check_digits(tally, scorer),
        *(
            Check(name, p_value >= limit, f"p = {p_value:.2g}, limit {limit:.2g}; {seen}")
            for name, (p_value, seen) in found.items()
        ),
    ]
    failed = [check.name for check in checks if not check.ok]
    cause = _cause(failed, tally, scorer, min_draws) if failed else None
    p_value = min([1.0, *(len(found) * finding.p_value for finding in found.values())])
    return DrawsVerdict(checks, p_value, tally.count, cause, _sensitivity(tally, scorer, limit))


def _fewest_draws(scores_each: int) -> int:
    return max(math.ceil(FEWEST_SCORES / scores_each), FEWEST_DRAWS)


def _check_count(count: int, fewest: int) -> Check:
    return Check(ENOUGH, count >= fewest, f"{counted(count, 'draw')}, of at least {fewest:,}")


def _check_digits(tally: DrawsTally, scorer: Scorer) -> Check:
    digits, hidden = scorer.rounding.digits, tally.hidden / tally.count
    written = "full precision" if scorer.rounding.is_full else counted(digits, "digit")
    if scorer.is_too_coarse(tally.count, hidden):
        return Check(DIGITS, False, f"{written}; rounding leaves too little to test")
    effect = f"rounding hides {100 * hidden:.3g}% of the variation" if hidden else "nothing hidden"
    return Check(DIGITS, True, f"{written}; {effect}")


def _cause(failed: list[str], tally: DrawsTally, scorer: Scorer, min_draws: int) -> str:
    causes = []
    if REPEATS in failed:
        causes.append("draws recur, as when a seed is used twice or a chain stands still")
    if set(failed) - {REPEATS, DIGITS, ENOUGH}:
        dependent = DEPENDENCE in failed
        if mistake := scorer.likely_mistake(np.concatenate(tally.early_draws), dependent):
            causes.append(mistake)
        elif dependent and not causes:
            causes.append("draws depend on earlier ones, as in a Markov chain or a sorted file")
        elif failed == [EXTREMES]:
            causes.append("a few draws lie further out than the law ever goes")
        elif not causes:
            causes.append(scorer.unexplained)
    elif DIGITS in failed:
        causes.append("the draws are rounded too coarsely to be judged; save more digits")
    if tally.count < min_draws:
        causes.append(CUT_SHORT)
    elif ENOUGH in failed:
        fewest = _fewest_draws(scorer.size)
        causes.append(f"so few draws can show next to nothing; give {fewest}, or better thousands")
    return "; ".join(causes)


def _sensitivity(tally: DrawsTally, scorer: Scorer, limit: float) -> Sensitivity | None:
    """What the test of one score's location alone would reveal."""
    visible = 1 - tally.hidden / tally.count
    if visible < 1e-9 or not scorer.can_test(tally.count):
        return None
    standard_error = 1 / (visible * math.sqrt(tally.count))

    def shift(variables: int) -> float:
        quantile = normal_quantile(limit / (2 * TESTS_OF_A_LAW * variables))
        return (normal_quantile(POWER) - quantile) * standard_error

    return Sensitivity(*scorer.parameter_errors(shift(1)), shift(len(tally.products)))
