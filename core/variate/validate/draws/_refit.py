"""Which change to one parameter of a law makes the draws most likely."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate.errors import VariateError
from variate.scale import Scale
from variate.validate.draws._causes import Explanation, mistaken_scales, needed_gain, penalty_for

MOST_ENTRIES = 2**16  # Only the first draws are used, up to about this many entries in all.
REACH = 9.0  # A parameter is sought within exp(±REACH) times the value given.
POINTS, ROUNDS = 9, 6  # Each round narrows the search fourfold.


def likely_mistake(draws: Array, law: Any, dependent: bool) -> str | None:
    """The best explanation in words, unless none beats the claimed law."""
    draws = draws[: MOST_ENTRIES // draws[0].size + 1]
    with np.errstate(all="ignore"):
        draws = draws[np.isfinite(law.logpdf(draws, threads=1))]

        def loglik(**changed: object) -> float:
            try:
                total = float(type(law)(**law.settings | changed).logpdf(draws, threads=1).sum())
            except VariateError:
                return -math.inf
            return total if total < math.inf else -math.inf

        bar = loglik() + needed_gain(len(draws), dependent)
        better = [each for each in _explanations(draws, law, loglik) if each[0] > bar]
    return max(better)[1] if better else None


def _explanations(draws: Array, law: Any, loglik: Callable[..., float]) -> Iterator[Explanation]:
    settings = law.settings
    for name, value in settings.items():
        if isinstance(value, Scale):
            noun = "covariance" if name == "cov" else name
            for words, suspect in mistaken_scales(value, noun).items():
                yield loglik(**{name: suspect}), words
            best, factor = _best_multiple(loglik, name, value.matrix)
            yield best - penalty_for(1), f"the {noun} seems {factor:.3g} times the one given"
        elif isinstance(value, float):
            best, factor = _best_multiple(loglik, name, value)
            yield best - penalty_for(1), f"these look like {name} = {factor * value:.3g}"
    if "df1" in settings:
        yield loglik(df1=law.df2, df2=law.df1), "df1 and df2 seem swapped"
    if law.name == "mvt" and law.df > 2:
        shrunk = law.scale.matrix * (1 - 2 / law.df)
        yield loglik(scale=shrunk), "the scale seems taken for the covariance"
    if "mean" in settings and len(draws):
        yield loglik(mean=0.0), "the mean seems ignored"
        centre = draws.mean(axis=0) if law.name == "mvnormal" else np.median(draws, axis=0)
        yield loglik(mean=centre) - penalty_for(law.dim), "the draws seem centred on another mean"


def _best_multiple(loglik: Callable[..., float], name: str, value: Any) -> tuple[float, float]:
    """The highest log likelihood among multiples of one parameter, and the multiplier."""
    best, centre, reach = -math.inf, 0.0, REACH
    for _ in range(ROUNDS):
        grid = np.linspace(centre - reach, centre + reach, POINTS).tolist()
        best, centre = max((loglik(**{name: value * math.exp(at)}), at) for at in grid)
        reach /= POINTS // 2
    return best, math.exp(centre)
