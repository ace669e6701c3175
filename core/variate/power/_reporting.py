"""A sentence that reports an answer, and a simulation that checks it."""

import math
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from variate import __version__
from variate._support.arguments import whole_number
from variate._support.arrays import Array
from variate._support.progress import tracked
from variate._support.wording import listed
from variate.errors import InputError
from variate.power._answer import Answer

if TYPE_CHECKING:
    from numpy.random import Generator

# A block of simulated studies holds about this many numbers, and at most this many studies.
BLOCK_NUMBERS, BLOCK_STUDIES = 1 << 19, 1 << 12
SIDEDNESS = {
    "two-sided": "a two-sided ",
    "greater": "an upper one-sided ",
    "less": "a lower one-sided ",
}


def explain(answer: Answer) -> str:
    """Describe an answer for a methods section, with its assumptions and this library's version.

    Parameters
    ----------
    answer : Answer
        One answer of `solve`.

    Returns
    -------
    str

    Examples
    --------
    >>> from variate.power import solve, ttest
    >>> explain(solve(ttest("two"), effect=0.5, power=0.8))[:62]
    'With 64 subjects in each of 2 groups (128 in all), a two-sided'
    """
    _require_single(answer)
    design = answer.design
    test = SIDEDNESS.get(design.alternative, "") + design.test
    aim = "to show equivalence at" if design.shows_equivalence else "at"
    text = (
        f"With {_sample(answer)}, {test} at alpha = {answer.alpha:.4g} "
        f"{'have' if design.shows_equivalence else 'has'} {_percent(answer.power)} power {aim} "
        f"a true {design.effect_name} of {answer.effect:.4g}, assuming {design.assumptions}."
    )
    if answer.solved == design.size_name:
        text += f" This is the smallest size that reaches {100 * answer.target:.10g}% power."
    elif answer.solved != "power":
        text += f" The {answer.solved} was chosen to give this power."
    if answer.dropout is not None:
        text += (
            f" To allow for {100 * answer.dropout:.10g}% dropout, "
            f"{answer.enrolled_total:,} {design.subjects} will be enrolled in all."
        )
    version = f"variate {__version__}"
    if design.approximation:
        return f"{text} The power, from {version}, is approximate: {design.approximation}."
    return f"{text} The power was computed exactly with {version}."


def _sample(answer: Answer) -> str:
    design, total = answer.design, f"{answer.total:,}"
    groups = design.allocation.groups
    if groups == 1:
        cells = f" in {design.cells} cells" if design.cells > 1 else ""
        return f"{total} {design.subjects}{cells}"
    if design.allocation.equal:
        return (
            f"{answer.n:,} {design.subjects} in each of {groups} {design.group}s ({total} in all)"
        )
    sizes = listed([f"{size:,}" for size in answer.sizes], most=groups)
    return f"{design.group}s of {sizes} {design.subjects} ({total} in all)"


def _percent(power: float) -> str:
    """Rounded down, so that it never claims a power that the study lacks."""
    if power > 0.999:
        return "over 99.9%"
    return f"{math.floor(1000 * power + 1e-9) / 10:g}%" if power >= 0.001 else "under 0.1%"


class SimulatedPower(NamedTuple):
    """The share of simulated studies in which the test rejected.

    Attributes
    ----------
    power, standard_error : float
    studies, seed : int

    Examples
    --------
    >>> from variate.power import anova, solve
    >>> simulate(solve(anova(3), size=20, effect=0.4), 1000, seed=1).studies
    1000
    """

    power: float
    standard_error: float
    studies: int
    seed: int


def simulate(
    answer: Answer,
    studies: int,
    *,
    seed: int | None = None,
    rng: "Generator | None" = None,
    threads: int | None = None,
) -> SimulatedPower:
    """Run the real test on simulated studies. Where the formula is approximate, trust this.

    A study is drawn as its means and sums of squares, from their exact laws, so the time does not
    grow with the study's size.

    Parameters
    ----------
    answer : Answer
        One answer of `solve`, which gives the design, size, effect and alpha.
    studies : int
        How many studies to simulate.
    seed : int, optional
        Fixes the result, whatever the number of threads.
    rng : numpy.random.Generator, optional
        A generator to advance, in place of `seed`.
    threads : int, optional
        By default, every usable CPU.

    Returns
    -------
    SimulatedPower

    Examples
    --------
    >>> from variate.power import solve, ttest
    >>> answer = solve(ttest("two"), effect=0.5, power=0.8)
    >>> abs(simulate(answer, 100_000, seed=1).power - answer.power) < 0.005
    True
    """
    from variate._random.streams import Draws, Sampler

    _require_single(answer)
    studies = whole_number("the number of studies", studies, 1)
    block = min(BLOCK_NUMBERS // answer.design.draws_per_study + 1, BLOCK_STUDIES)
    draws = Draws(Sampler(partial(_fill, answer, block), (), block), studies, seed, rng=rng)
    rejected = 0.0
    with tracked("studies", studies) as advance:
        for count in draws.map(lambda rejections: float(rejections.sum()), threads):
            rejected += count
            advance(block)
    power = rejected / studies
    return SimulatedPower(power, math.sqrt(power * (1 - power) / studies), studies, draws.seed)


def _fill(answer: Answer, block: int, rng: "Generator", out: Array) -> None:
    """A whole block is drawn, so that a study's result does not depend on how many are wanted."""
    out[:] = answer.design.rejections(rng, block, answer)[: len(out)]


def _require_single(answer: Answer) -> None:
    if not isinstance(answer.power, float):
        raise InputError("give one solved answer; `grid` gives a row for each of many questions")
