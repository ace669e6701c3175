"""Which change to one parameter of a law makes the draws most likely."""

import math
from collections.abc import Callable, Iterator, Mapping
from operator import itemgetter
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate.errors import InputError, VariateError
from variate.scale import Scale
from variate.validate._mistakes import wrong_parameters
from variate.validate.draws._causes import Explanation, mistaken_scales, needed_gain, penalty_for

MOST_ENTRIES = 2**16  # Only the first draws are used, up to about this many entries in all.
KNOTS = 80  # Numbers that stand for all the draws of a scalar law, whose density may be slow.
REACH = 9.0  # A parameter is sought within exp(±REACH) times the value given.
POINTS, ROUNDS = 9, 6  # Each round narrows the search fourfold.

Changes = Mapping[str, Mapping[str, Any]]  # Under the words for a mistake, what it changes.


def likely_mistake(draws: Array, law: Any, dependent: bool, own: Changes) -> str | None:
    """The best explanation in words, unless none beats the claimed law.

    `own` holds the mistakes that are peculiar to this law.
    """
    draws = draws[: MOST_ENTRIES // draws[0].size + 1] if len(draws) else draws
    points, weights = _knots(draws) if draws.ndim == 1 else (draws, np.ones(len(draws)))
    with np.errstate(all="ignore"):
        try:
            usable = np.isfinite(law.logpdf(points, threads=1))
        except InputError:  # A singular law has no density by which to compare explanations.
            return None
        points, weights = points[usable], weights[usable]

        def loglik(**changed: object) -> float:
            try:
                suspect = type(law)(**law.settings | changed)
                total = float(suspect.logpdf(points, threads=1) @ weights)
            except VariateError:
                return -math.inf
            return total if total < math.inf else -math.inf

        bar = loglik() + needed_gain(len(draws), dependent)
        explanations = [(loglik(**changed), words) for words, changed in own.items()]
        explanations += _explanations(points, law.settings, loglik)
    better = [each for each in explanations if each[0] > bar]
    return max(better, key=itemgetter(0))[1] if better else None  # The first of equals.


def _knots(numbers: Array) -> tuple[Array, Array]:
    """The means of runs of the sorted numbers, which are shortest in the tails, and their sizes."""
    if len(numbers) <= KNOTS:
        return numbers, np.ones(len(numbers))
    reach = math.log(len(numbers))
    cuts = np.unique((len(numbers) / (1 + np.exp(np.linspace(-reach, reach, KNOTS)))).round())
    cuts = np.r_[0, cuts[(cuts > 0) & (cuts < len(numbers))], len(numbers)].astype(int)
    weights = np.diff(cuts).astype(float)
    return np.add.reduceat(np.sort(numbers), cuts[:-1]) / weights, weights


def _explanations(
    draws: Array, settings: Mapping[str, Any], loglik: Callable[..., float]
) -> Iterator[Explanation]:
    for name, value in settings.items():
        if isinstance(value, Scale):
            noun = "covariance" if name == "cov" else name
            for words, suspect in mistaken_scales(value, noun).items():
                yield loglik(**{name: suspect}), words
            best, factor = _best_multiple(loglik, name, value.matrix)
            yield best - penalty_for(1), f"the {noun} seems {factor:.3g} times the one given"
        elif isinstance(value, float) and 0 < abs(value) < math.inf:
            best, factor = _best_multiple(loglik, name, value)
            yield best - penalty_for(1), f"these look like {name} = {factor * value:.3g}"
    if draws.ndim == 1:
        for words, changed in wrong_parameters(settings):
            yield loglik(**changed), words
    elif "df1" in settings and "df2" in settings:
        yield loglik(df1=settings["df2"], df2=settings["df1"]), "df1 and df2 seem swapped"
    if draws.ndim == 2 and "mean" in settings and len(draws):
        yield loglik(mean=0.0), "the mean seems ignored"
        best = max(loglik(mean=centre(draws, axis=0)) for centre in (np.mean, np.median))
        yield best - penalty_for(draws.shape[1]), "the draws seem centred on another mean"


def _best_multiple(loglik: Callable[..., float], name: str, value: Any) -> tuple[float, float]:
    """The highest log likelihood among multiples of one parameter, and the multiplier."""
    best, centre, reach = -math.inf, 0.0, REACH
    for _ in range(ROUNDS):
        grid = np.linspace(centre - reach, centre + reach, POINTS).tolist()
        best, centre = max((loglik(**{name: value * math.exp(at)}), at) for at in grid)
        reach /= POINTS // 2
    return best, math.exp(centre)
