"""Run the battery over a stream of draws, and put its outcome into words."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from variate import invwishart, wishart
from variate._kernels.special.normal_quantile import normal_quantile
from variate._random.streams import generator
from variate._support.arrays import Array
from variate._support.blas import single_threaded
from variate._support.labels import Labels
from variate._support.parallel import ordered_map
from variate._support.wording import counted
from variate.errors import InputError
from variate.multivariate._standardise import Matrices, rebatched
from variate.multivariate.base import MultivariateLaw
from variate.scale import ScaleLike
from variate.validate.draws._bartlett import BartlettScorer
from variate.validate.draws._battery import DEPENDENCE, REPEATS, TESTS_OF_A_LAW, findings
from variate.validate.draws._blur import Claim
from variate.validate.draws._relatives import RelativeScorer
from variate.validate.draws._rounding import FULL_DIGITS
from variate.validate.draws._scorer import Scorer
from variate.validate.draws._tally import DrawsTally
from variate.validate.verdict import Check, Verdict

DIGITS, ENOUGH = "digits", "enough draws"
# With fewer scores than this, even variates with twice the right spread can pass. With fewer
# draws, so can almost any dependence between them.
FEWEST_SCORES, FEWEST_DRAWS = 100, 5
POWER = 0.99
# A chunk has about this many entries, which stay in the cache. Large draws need longer chunks to
# spread the cost of their tally, within a limit on memory.
CHUNK_ENTRIES, FEWEST_IN_CHUNK, MOST_CHUNK_ENTRIES = 2**16, 128, 2**20


class Sensitivity(NamedTuple):
    """The smallest faults that this many draws reveal 99 times in 100."""

    scale: float | None  # A relative error. Only the two Wishart laws have this and `df`.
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
    df: float | MultivariateLaw | None = None,
    scale: ScaleLike | None = None,
    *,
    inverse: bool = False,
    law: MultivariateLaw | None = None,
    alpha: float = 1e-3,
    threads: int | None = None,
    labels: Labels = None,
) -> DrawsVerdict:
    """Test whether matrices or vectors are independent draws of a law.

    The law's construction is undone, which turns correct draws into independent standard normal
    scores, and those are tested. Rounded draws are allowed for.

    Parameters
    ----------
    matrices : array_like, data frame, or an iterator of arrays
        The draws, with shape (n, p, p), or (n, p) for a law of vectors. They are read once.
    df, scale : float and array_like, optional
        The parameters of a Wishart law.
    inverse : bool
        With `df` and `scale`, test against the inverse Wishart law.
    law : frozen law, optional
        Any matrix or vector law, such as `lkj(3, 2)`, in place of those three. It may also be
        given as the second argument.
    alpha : float
        The most that enough correct draws may fail by chance.
    threads : int, optional
        By default, every CPU is used. The verdict is the same for any number.
    labels : tuple of str, optional
        The names of the variables, for the report on a Wishart law that has none.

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
    if not 0 < alpha < 1:
        raise InputError(f"`alpha` must lie between 0 and 1, not {alpha}")
    claimed = _claimed_law(df, scale, inverse, law)
    blocks = matrices if isinstance(matrices, Iterator) else [matrices]
    stacks = (claimed._points(block)[0] for block in blocks)
    chunks = rebatched(stacks, _chunk_length(math.prod(claimed.shape)))
    first = next(chunks, None)
    if first is None:
        raise InputError("there are no draws to validate")
    with single_threaded():
        scorer = _scorer_for(claimed, claimed.labels or labels, first[1])
        tallies = ordered_map(partial(_tally_of, scorer), chain([first], chunks), threads)
        return _verdict(tallies, scorer, alpha, "matrix" if len(claimed.shape) == 2 else "row")


def _claimed_law(df: Any, scale: ScaleLike | None, inverse: bool, law: Any) -> Any:
    if law is None and hasattr(df, "sample"):
        df, law = None, df
    if law is None and df is not None and scale is not None:
        law = (invwishart if inverse else wishart)(df, scale)
    elif law is None or df is not None or scale is not None or inverse:
        raise InputError("give either `df` and `scale`, or a `law` such as lkj(3, 2)")
    if not isinstance(law, MultivariateLaw):
        raise InputError("`law` must be one matrix or vector law with its parameters, as lkj(3, 2)")
    if getattr(law, "noncentrality", None) is not None:
        raise InputError("the draws of a noncentral Wishart law cannot be validated")
    return law


def _chunk_length(entries: int) -> int:
    length = max(CHUNK_ENTRIES // entries, min(FEWEST_IN_CHUNK, MOST_CHUNK_ENTRIES // entries), 1)
    return length - length % 16 if length > 16 else length  # Whole groups of lanes.


def _scorer_for(law: Any, labels: Labels, first_draws: Array) -> Scorer:
    if law.name in ("wishart", "invwishart"):
        if law.scale.rank < law.dim or law.df <= law.dim - 1:
            raise InputError("the draws of a singular law cannot be validated")
        claim = Claim(law.df, law.scale.with_labels(labels), law.name == "invwishart")
        return BartlettScorer(claim, first_draws)
    return RelativeScorer(law, first_draws)


def _tally_of(scorer: Scorer, chunk: tuple[int, Array]) -> DrawsTally | InputError:
    """A chunk's tally. A draw outside the support fails a check, so its error is returned."""
    start, stack = chunk
    try:
        # What rounding hides is redrawn from a fixed seed, so the same draws get the same verdict.
        with single_threaded():
            return DrawsTally(stack, scorer(stack, generator(0, start)), start)
    except InputError as fault:
        if fault.index is None:
            raise
        return InputError(fault.reason, start + fault.index)


def _verdict(
    tallies: Iterable[DrawsTally | InputError], scorer: Scorer, alpha: float, noun: str
) -> DrawsVerdict:
    tally = None
    for part in tallies:
        if isinstance(part, InputError):
            check = Check("support", False, f"{noun} {(part.index or 0) + 1:,}: {part.reason}")
            return DrawsVerdict([check], 0.0, None, f"not every {noun} is {scorer.support}", None)
        tally = part if tally is None else tally.joined(part)
    assert tally is not None
    found = findings(tally, scorer)
    limit = alpha / max(len(found), 1)
    checks = [
        Check("support", True, f"every {noun} is {scorer.support}"),
        _check_count(tally.count, scorer.size),
        _check_digits(tally, scorer),
        *(
            Check(name, p_value >= limit, f"p = {p_value:.2g}, limit {limit:.2g}; {seen}")
            for name, (p_value, seen) in found.items()
        ),
    ]
    failed = [check.name for check in checks if not check.ok]
    cause = _cause(failed, tally, scorer) if failed else None
    p_value = min([1.0, *(len(found) * finding.p_value for finding in found.values())])
    return DrawsVerdict(checks, p_value, tally.count, cause, _sensitivity(tally, scorer, limit))


def _fewest_draws(scores_each: int) -> int:
    return max(math.ceil(FEWEST_SCORES / scores_each), FEWEST_DRAWS)


def _check_count(count: int, scores_each: int) -> Check:
    fewest = _fewest_draws(scores_each)
    return Check(ENOUGH, count >= fewest, f"{counted(count, 'draw')}, of at least {fewest}")


def _check_digits(tally: DrawsTally, scorer: Scorer) -> Check:
    digits, hidden = scorer.rounding.digits, tally.hidden / tally.count
    written = "full precision" if digits == FULL_DIGITS else counted(digits, "digit")
    if scorer.is_too_coarse(tally.count, hidden):
        return Check(DIGITS, False, f"{written}; rounding leaves too little to test")
    effect = f"rounding hides {100 * hidden:.3g}% of the variation" if hidden else "nothing hidden"
    return Check(DIGITS, True, f"{written}; {effect}")


def _cause(failed: list[str], tally: DrawsTally, scorer: Scorer) -> str:
    causes = []
    if REPEATS in failed:
        causes.append("draws recur, as when a seed is used twice or a chain stands still")
    if set(failed) - {REPEATS, DIGITS, ENOUGH}:
        dependent = DEPENDENCE in failed
        if mistake := scorer.likely_mistake(np.concatenate(tally.early_draws), dependent):
            causes.append(mistake)
        elif dependent and not causes:
            causes.append("draws depend on earlier ones, as in a Markov chain or a sorted file")
        return "; ".join(causes) or scorer.unexplained
    if ENOUGH in failed:
        fewest = _fewest_draws(scorer.size)
        causes.append(f"so few draws can show next to nothing; give {fewest}, or better thousands")
    if DIGITS in failed:
        causes.append("the draws are rounded too coarsely to be judged; save more digits")
    return "; ".join(causes)


def _sensitivity(tally: DrawsTally, scorer: Scorer, limit: float) -> Sensitivity | None:
    """What the test of one score's location alone would reveal."""
    visible = 1 - tally.hidden / tally.count
    if visible < 1e-9 or not scorer.can_test(tally.count):
        return None
    standard_error = 1 / (visible * math.sqrt(tally.count))

    def shift(columns: int) -> float:
        quantile = normal_quantile(limit / (2 * TESTS_OF_A_LAW * columns))
        return (normal_quantile(POWER) - quantile) * standard_error

    return Sensitivity(*scorer.parameter_errors(shift(1)), shift(len(tally.products)))
