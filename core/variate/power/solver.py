"""One solver for every design: of size, effect, power and alpha, find the one left out."""

import math
from typing import NamedTuple

from variate import ncf, nct, ncx2
from variate._kernels.mixture.power import Layout, Outcome, information, law_at, least_size, outcome
from variate._kernels.mixture.verbs import ISF, NCP_OF_SF, SF, evaluate
from variate._support.arguments import whole_number
from variate.errors import InputError, NoSolutionError
from variate.power.designs import Design

DEFAULT_ALPHA = 0.05
# A two-sided t test is the F test of t², and "less" is "greater" of −t.
LAWS = {
    "F": ncf.frozen.family,
    "chi-square": ncx2.frozen.family,
    "two-sided": ncf.frozen.family,
    "greater": nct.frozen.family,
    "less": nct.frozen.family,
}


class Answer(NamedTuple):
    """`n` is per group: where a total does not divide evenly, the largest group's.

    `power` is the one achieved. In a t test `ncp` and `critical` are those of t, on `df2`.
    """

    n: int
    total: int
    effect: float
    power: float
    alpha: float
    ncp: float
    df1: int
    df2: int | None
    critical: float


def solve(
    design: Design,
    *,
    size: int | None = None,
    effect: float | None = None,
    power: float | None = None,
    alpha: float | None = None,
) -> Answer:
    """Leave out one of size, effect and power; alpha is then 0.05 unless given. Or leave out alpha.

    `size` is per group or in total, as `design.size_name` says. A solved size is the smallest
    legal integer that reaches the power.
    """
    _check(design, size, effect, power, alpha)
    family = LAWS[design.statistic]
    layout = design.df1, design.groups, design.further, design.fitted, design.compared
    if size is not None and effect is not None and power is not None:
        alpha = _alpha(design, layout, size, effect, power)
    elif alpha is None:
        alpha = DEFAULT_ALPHA
    if size is None:
        assert effect is not None and power is not None
        size, found = _size(design, layout, effect, power, alpha)
    else:
        if effect is None:
            assert power is not None
            effect = _effect(design, layout, size, power, alpha)
        found = outcome(family, layout, size, _signal(design, effect), alpha)
    return _answer(design, int(size), effect, alpha, found)


def _check(
    design: Design, size: int | None, effect: float | None, power: float | None, alpha: float | None
) -> None:
    unknowns = (size is None) + (effect is None) + (power is None)
    if unknowns > 1 or (unknowns == 0 and alpha is not None):
        names = f"{design.size_name}, {design.effect_name} and power"
        raise InputError(f"give two of {names} to find the third, or all three to find alpha")
    if size is not None:
        whole_number(design.size_name, size, design.smallest, design.largest)
    if effect is not None and not math.isfinite(effect):
        raise InputError(f"{design.effect_name} must be finite, not {effect}")
    if effect is not None and effect < 0 and design.effect_name != "d":
        raise InputError(f"{design.effect_name} cannot be negative, but is {effect}")
    for name, value in (("power", power), ("alpha", alpha)):
        if value is not None and not 0 < value < 1:
            raise InputError(f"{name} must lie strictly between 0 and 1, not {value:.15g}")


def _signal(design: Design, effect: float) -> float:
    """The squared effect, negative if it lies in the tail that is not tested."""
    square = effect if design.effect_name == "f2" else effect * effect
    return -square if design.statistic == ("greater" if effect < 0 else "less") else square


def _size(
    design: Design, layout: Layout, effect: float, power: float, alpha: float
) -> tuple[int, Outcome]:
    family, signal = LAWS[design.statistic], _signal(design, effect)
    name, smallest, largest = design.size_name, design.smallest, design.largest
    if signal <= 0:
        highest = outcome(family, layout, smallest, signal, alpha)[2]
        fault = f"lies in the wrong tail for {design.statistic!r}" if signal else "is no effect"
        reason = f"{design.effect_name} = {effect:g} {fault}"
    else:
        _require_above_alpha(power, alpha)
        size, found = least_size(family, layout, signal, alpha, power, smallest, largest)
        highest = found[2]
        if not highest < power:
            return int(size), found
        reason = f"the effect is too small for any {name} up to {largest:g}"
        if design.further:
            reason = f"n2 = {design.further} is too small"
    raise NoSolutionError(
        f"no {name} gives power {power:g}: {reason}; the highest power reachable is {highest:.6g}"
    )


def _effect(design: Design, layout: Layout, size: int, power: float, alpha: float) -> float:
    _require_above_alpha(power, alpha)
    law = LAWS[design.statistic]
    first, second, _ = law_at(law, layout, size, 0.0)
    critical = evaluate(law, ISF, alpha, first, second, 0.0, False)
    ncp = evaluate(law, NCP_OF_SF, critical, first, second, power, False)
    if ncp == math.inf:
        highest = evaluate(law, SF, critical, first, second, law.greatest_ncp, False)
        raise NoSolutionError(
            f"no {design.effect_name} in the supported range gives power {power:g}; "
            f"the highest power reachable is {highest:.6g}"
        )
    # Power is at least alpha here, so only rounding can put the ncp below zero.
    signal: float = max(ncp, 0.0) ** (2 if law is nct.frozen.family else 1) / information(
        layout, size
    )
    effect = signal if design.effect_name == "f2" else math.sqrt(signal)
    return -effect if design.statistic == "less" else effect


def _alpha(design: Design, layout: Layout, size: int, effect: float, power: float) -> float:
    law = LAWS[design.statistic]
    first, second, ncp = law_at(law, layout, size, _signal(design, effect))
    critical = evaluate(law, ISF, power, first, second, ncp, False)
    alpha: float = evaluate(law, SF, critical, first, second, 0.0, False)
    if not 1e-300 < alpha < 1:
        end = "every alpha from 1e-300 up gives more" if alpha < 1 else "every alpha gives less"
        raise NoSolutionError(f"no alpha gives power {power:g}: {end}")
    return alpha


def _require_above_alpha(power: float, alpha: float) -> None:
    if power < alpha:
        raise NoSolutionError(
            f"power {power:g} is below alpha {alpha:g}, which is the power with no effect at all; "
            f"the power reachable runs from {alpha:g} to the highest, 1"
        )


def _answer(design: Design, size: int, effect: float, alpha: float, found: Outcome) -> Answer:
    critical, ncp, power = found
    if math.isnan(power):
        raise InputError(
            f"at {design.size_name} = {size}, the critical value {critical:g} or the noncentrality "
            f"{ncp:g} lies outside the supported range; use a less extreme alpha or effect"
        )
    if design.statistic == "two-sided":
        critical, ncp = math.sqrt(critical), math.copysign(math.sqrt(ncp), effect)
    elif design.statistic == "less":
        critical, ncp = -critical, 0.0 - ncp
    total = design.groups * size + design.further
    df2 = None if design.statistic == "chi-square" else total - design.fitted
    n = -(-size // design.cells)
    return Answer(n, total, float(effect), power, alpha, ncp, design.df1, df2, critical)
