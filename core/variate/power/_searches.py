"""The searches for a size, an effect and an alpha. Each yields trials and is sent their power."""

import math
from collections.abc import Callable, Generator, Iterable
from typing import TypeAlias

from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.rounds import Search, reach
from variate.errors import NoSolutionError
from variate.power._design import Design

Trial: TypeAlias = tuple[int, float]  # A size and its power.

# Alpha is sought by its normal score, from an alpha of 1e-300 to just below one half.
ALPHA_SCORES = -37.04, -1e-9
USUAL_ALPHA_SCORE = -1.645  # That of 0.05.
SECANT_TRIALS = 8  # After so many, the search for a size halves its bracket.


def size_search(design: Design, _size: None, effect: float, power: float, alpha: float) -> Search:
    """The least size that reaches the power."""
    distance = design.scale.distance(effect)
    if not design.shows_equivalence and distance > 0 and power < alpha:
        raise _below_alpha(power, alpha)
    if not design.shows_equivalence and distance <= 0:
        fault = f"lies in the wrong tail for {design.alternative!r}" if distance else "is no effect"
        reason = f"{design.effect_name} = {effect:g} {fault}"
        raise _unreachable(design, power, reason, (yield design.smallest))
    fails, reaches = design.smallest - 1, design.largest + 1
    if unsteady := design.unsteady_sizes(power, alpha):
        hopes = ((n, design.power_bound(n, effect, alpha) >= power) for n in unsteady)
        fails, reaches, _ = yield from _scan(design, hopes, power)
    # In a large study the power's normal score is almost linear in √size, so secants lead to the
    # answer. The search ends only when neighbouring sizes lie on either side of the power.
    estimate = design.guess_size(distance, power, alpha)
    last_size, last_power, trials = 0, 0.0, 0
    while reaches - fails > 1:
        if trials > SECANT_TRIALS or not estimate < math.inf:
            estimate = math.sqrt((fails + 1) * reaches)
        size = int(estimate) + 1
        if not fails < size < reaches:
            size = fails + 1 if size <= fails else reaches - 1
        found = yield size
        if found < power:
            fails = size
        else:  # A NaN too: the effect is then too large to compute at this size.
            reaches = size
        if not trials:
            estimate = size - 1  # The second trial is the neighbour on the open side.
        elif reaches - fails > 1:
            estimate = _secant((last_size, last_power), (size, found), power)
        last_size, last_power, trials = size, found, trials + 1
    if reaches <= design.largest:
        return reaches
    every_size = ((size, True) for size in design.unsteady_sizes(0.0, alpha))
    at_largest = yield design.largest
    _, _, at_peak = yield from _scan(design, every_size, power)
    raise _unreachable(design, power, _obstacle(design, distance), max(at_largest, at_peak))


def _secant(first: Trial, second: Trial, power: float) -> float:
    (size0, power0), (size1, power1) = first, second
    score = normal_quantile(power1)
    slope = (score - normal_quantile(power0)) / (math.sqrt(size1) - math.sqrt(size0))
    if not 0 < slope < math.inf:
        return math.inf
    root = max(math.sqrt(size1) + (normal_quantile(power) - score) / slope, 0.0)
    return root * root


def _scan(
    design: Design, hopes: Iterable[tuple[int, bool]], power: float
) -> Generator[int, float, tuple[int, int, float]]:
    """Try the unsteady sizes, and the top of any peak between them, until one reaches the power.

    Gives a size that fails, the first seen to reach the power (or one past the largest), and the
    highest power seen. `hopes` says of each size whether it is worth a trial.
    """
    before = middle = design.smallest - 1, 0.0
    highest = 0.0
    for size, has_hope in hopes:
        found = (yield size) if has_hope else 0.0
        passed_a_peak = before[1] < middle[1] > found + 1e-12  # A smaller fall may be rounding.
        if passed_a_peak:
            peak, height = yield from _peak(before[0], middle, size)
            if height >= power:
                return (before[0] if peak < middle[0] else middle[0]), peak, height
            highest = max(highest, height)
        if found >= power:
            return middle[0], size, found
        before, middle, highest = middle, (size, found), max(highest, found)
    return middle[0], design.largest + 1, highest


def _peak(low: int, best: Trial, high: int) -> Generator[int, float, Trial]:
    """The greatest power strictly between two sizes, from a trial that beats both."""
    while high - low > 2:
        size = (low + best[0]) // 2 if best[0] - low > high - best[0] else (best[0] + high + 1) // 2
        found = yield size
        if found > best[1]:
            low, high = (low, best[0]) if size < best[0] else (best[0], high)
            best = size, found
        else:
            low, high = (size, high) if size < best[0] else (low, size)
    return best


def _obstacle(design: Design, distance: float) -> str:
    if design.shows_equivalence and distance >= design.scale.farthest:
        return f"{design.effect_name} does not lie inside the bounds"
    if design.allocation.n2:
        return f"n2 = {design.allocation.n2} is too small"
    fault = "too near a bound" if design.shows_equivalence else "too small"
    return f"the effect is {fault} for any {design.size_name} up to {design.largest:g}"


def _unreachable(design: Design, power: float, reason: str, highest: float) -> NoSolutionError:
    if not math.isnan(highest):
        reason += f"; the highest power reachable is {highest:.6g}"
    return NoSolutionError(f"no {design.size_name} gives power {power:g}: {reason}")


def _below_alpha(power: float, alpha: float) -> NoSolutionError:
    return NoSolutionError(
        f"power {power:g} is below alpha {alpha:g}, which is the power with no effect at all; "
        f"the power reachable runs from {alpha:g} to the highest, 1"
    )


def effect_search(design: Design, size: int, _effect: None, power: float, alpha: float) -> Search:
    """The distance that gives the power. An equivalence test's is negated, so that power rises."""
    farthest, error = design.scale.farthest, 1 / math.sqrt(size * design.information)
    start = design.guess_distance(size, power, alpha)
    if design.shows_equivalence:
        distance = yield from reach(power, -start, error, -farthest - 40 * error, 0.0)
    elif power < alpha:
        raise _below_alpha(power, alpha)
    else:
        distance = yield from reach(power, start, error, 0.0, farthest)
    if math.isfinite(distance):
        return distance
    if design.shows_equivalence:
        reason = f"even midway between the bounds, the highest power reachable is {(yield 0.0):.6g}"
    elif distance > 0 or math.isnan(level := (yield 0.0)):
        reason = "it would lie outside the supported range"
    elif math.isclose(level, power, rel_tol=1e-9):
        return 0.0
    else:
        reason = f"the test's true level, its power with no effect, is {level:.6g}"
    raise NoSolutionError(f"no {design.effect_name} gives power {power:g}: {reason}")


def alpha_search(design: Design, _size: int, _effect: float, power: float, _alpha: None) -> Search:
    """The normal score of the alpha that gives the power."""
    score = yield from reach(power, USUAL_ALPHA_SCORE, 1.0, *ALPHA_SCORES)
    if math.isfinite(score):
        return score
    if score < 0:
        raise NoSolutionError(f"no alpha gives power {power:g}: even 1e-300 gives more")
    remedy = "`power` to find the power"
    if design.size is None:
        remedy += f", or `{design.size_name}` to find the size"
    else:
        remedy += ", or give `ratio` in place of `sizes` to find the size"
    raise NoSolutionError(
        f"the size, effect and power are all given, so alpha was sought, but power {power:g} needs "
        f"an alpha of 0.5 or more, which is no test; leave out {remedy}"
    )


# Each takes the design and then the size, effect, power and alpha, of which its own is None.
SEARCHES: dict[str, Callable[..., Search]] = {
    "size": size_search,
    "effect": effect_search,
    "alpha": alpha_search,
}
