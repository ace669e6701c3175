"""A stream of draws in even chunks, and the scorer that suits its law."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from variate._random.streams import generator
from variate._support.arguments import real_array
from variate._support.arrays import Array
from variate._support.blas import single_threaded
from variate._support.labels import Labels, align
from variate.errors import InputError, about
from variate.multivariate.construction import Bartlett
from variate.multivariate.parts import rebatched
from variate.validate.draws import _factors
from variate.validate.draws._bartlett import BartlettScorer
from variate.validate.draws._forms import FormScorer
from variate.validate.draws._ranks import RankScorer
from variate.validate.draws._relatives import RelativeScorer
from variate.validate.draws._rounding import Rounding, infer_rounding
from variate.validate.draws._scalars import ScalarScorer
from variate.validate.draws._scorer import Opening, Scorer
from variate.validate.draws._tally import DrawsTally

# A chunk has about this many entries, which stay in the cache. Large draws need longer chunks to
# spread the cost of their tally, within a limit on memory.
CHUNK_ENTRIES, FEWEST_IN_CHUNK, MOST_CHUNK_ENTRIES = 2**16, 128, 2**20
SCALAR_CHUNK = 2**13  # Even the slowest cdf takes under a second for so many.
NOUNS = ("draw", "row", "matrix")  # By the number of a draw's axes.

Chunk = tuple[int, Array]  # The number of draws before it, and its draws.


class Outside(NamedTuple):
    """A draw that the law could not give."""

    detail: str
    cause: str


class Stream:
    """Any number of threads may tally its chunks at once."""

    def __init__(
        self, law: Any, chunks: Iterator[Chunk], first: Chunk, labels: Labels, are_factors: bool
    ) -> None:
        self.chunks = chain([first], chunks)
        self.noun = NOUNS[len(law.shape)]
        self._labels, self._are_factors = labels, are_factors
        own_labels = getattr(law, "labels", None)
        self._order = align(labels, "`labels`", own_labels, "the law")
        draws = first[1]
        rounding = _factors.rounding_of_matrices(draws) if are_factors else _rounding(law, draws)
        is_long = len(draws) == _chunk_length(law)
        opening = Opening(self._as_the_law_has_them(draws), rounding, own_labels or labels, is_long)
        self.scorer = _scorer_for(law, opening)

    def tally(self, chunk: Chunk) -> DrawsTally | Outside:
        start, draws = chunk
        support = _factors.FACTOR
        try:
            if self._are_factors:
                _factors.check_factors(draws, self._labels)
            support, stack = self.scorer.support, self._as_the_law_has_them(draws)
            # What rounding hides is redrawn from a fixed seed, so that the verdict is repeatable.
            with single_threaded():
                return DrawsTally(stack, self.scorer(stack, generator(0, start)), start)
        except InputError as fault:
            if fault.index is None:
                raise
            mistake = _factors.mistaken_form(draws, self._are_factors)
            detail = f"{self.noun} {start + fault.index + 1:,}: {fault.reason}"
            return Outside(detail, mistake or f"not every {self.noun} is {support}")

    def _as_the_law_has_them(self, draws: Array) -> Array:
        stack = _factors.matrices_of(draws) if self._are_factors else draws
        if self._order:
            for axis in range(1, stack.ndim):
                stack = stack.take(self._order, axis)
        return stack


def even_chunks(draws: Any, law: Any) -> Iterator[Chunk]:
    """The same chunks, however the draws were batched."""
    blocks = draws if isinstance(draws, Iterator) else [draws]
    stacks = (law.stacked(block)[0] if law.shape else _numbers(block) for block in blocks)
    return rebatched(_of_one_kind(stacks), _chunk_length(law))


def _of_one_kind(stacks: Iterator[Array]) -> Iterator[Array]:
    """The first stack settles whether the draws are real or complex."""
    kind = None
    for stack in stacks:
        kind = stack.dtype if kind is None else kind
        if not np.can_cast(stack.dtype, kind):
            raise InputError("the first draws are real, but later ones are complex; add `complex`")
        yield stack.astype(kind, copy=False)


def _numbers(block: Any) -> Array:
    with about("the draws"):
        numbers = real_array(block)
    if sum(length > 1 for length in numbers.shape) > 1:
        raise InputError(f"a scalar law's draws are one column, not of shape {numbers.shape}")
    return numbers.reshape(-1)


def _chunk_length(law: Any) -> int:
    if not law.shape:
        return SCALAR_CHUNK
    entries = math.prod(law.shape)
    length = max(CHUNK_ENTRIES // entries, min(FEWEST_IN_CHUNK, MOST_CHUNK_ENTRIES // entries), 1)
    return length - length % 16 if length > 16 else length  # Whole groups of lanes.


def _rounding(law: Any, draws: Array) -> Rounding:
    if draws.ndim < 3:
        return infer_rounding(draws)
    if law.of_correlations:
        return infer_rounding(draws[:, ~np.eye(law.dim, dtype=bool)])
    return infer_rounding(draws.diagonal(axis1=1, axis2=2))


def _scorer_for(law: Any, opening: Opening) -> Scorer:
    if not law.shape:
        return ScalarScorer(law, opening)
    construction = law.construction
    if isinstance(construction, Bartlett):
        df, scale = construction[:2]
        if construction.noncentrality or scale.rank < scale.dim or df <= scale.dim - 1:
            return FormScorer(construction, opening)
        return BartlettScorer(law, construction, opening)
    try:
        law.normal_scores(np.nan_to_num(opening.draws[:1]))
    except (NotImplementedError, InputError):  # The law has no scores, or is singular.
        return RankScorer(law, construction, opening)
    return RelativeScorer(law, construction, opening)
